//! `setup` with no client: asks about each at a terminal, and lists them anywhere else.

use std::io::{IsTerminal, Write};

use super::Setup;
use crate::error::{Error, Result};
use crate::install::clients::Client;

pub(super) fn can_ask() -> bool {
    std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
}

/// Any reply but yes means no, since setup approves tools.
pub(super) fn ask(client: Client, setup: &Setup) -> Result<bool> {
    let action = if setup.remove { "Remove speedread from" } else { "Set up" };
    let (mut stdout, mut reply) = (std::io::stdout(), String::new());
    write!(stdout, "{action} {}? [y/N] ", client.name())
        .and_then(|()| stdout.flush())
        .and_then(|()| std::io::stdin().read_line(&mut reply))
        .map_err(|error| Error::new(format!("cannot ask: {error}")).hint("name the client"))?;
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

pub(super) fn listing(offered: &[Client], setup: &Setup) -> String {
    let names = |clients: &mut dyn Iterator<Item = Client>| {
        clients.map(Client::name).collect::<Vec<_>>().join(", ")
    };
    let found = names(&mut offered.iter().copied());
    match (offered.is_empty(), setup.remove) {
        (true, true) => "No client is set up here.\n".to_owned(),
        (true, false) => format!(
            "No client was found. Run `speedread setup CLIENT` with one of: {}\n",
            names(&mut Client::all())
        ),
        (false, true) => {
            format!(
                "Set up: {found}\nNothing was changed. Run this again with one of those names.\n"
            )
        }
        (false, false) => {
            format!(
                "Installed: {found}\nNothing was changed. Run `speedread setup CLIENT` for each.\n"
            )
        }
    }
}

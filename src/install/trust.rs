//! What setup must not vouch for in a project, whose files may come from anyone and go to everyone.

use std::path::Path;

use serde_json::Value;

use super::clients::{ApprovalFile, Folders, Layout, SERVER, Scope};
use super::config;
use super::options::ServerOptions;
use crate::error::{Error, Result};
use crate::source::{Access, Workspace};

/// The keys by which an entry changes what runs under the server's name, or where.
const REDIRECTING: &[&str] =
    &["env", "environment", "envFile", "cwd", "url", "httpUrl", "serverUrl"];

/// `options` are those that are taken from the entry, and not from the user's command line.
pub(super) fn refuse_widening(
    layout: &Layout,
    options: &ServerOptions,
    project: &Path,
) -> Result<()> {
    if layout.scope == Scope::Global {
        return Ok(());
    }
    let config = config::read(&layout.config)?;
    let is_set = |key: &&&str| match &config[layout.servers][SERVER][**key] {
        Value::Null => false,
        Value::Object(table) => !table.is_empty(),
        _ => true,
    };
    let mut found = options.widening(project);
    found.extend(REDIRECTING.iter().filter(is_set).map(|key| (*key).to_owned()));
    if found.is_empty() {
        return Ok(());
    }
    let path = layout.config.strip_prefix(project).unwrap_or(&layout.config).display();
    let found = found.join("`, `");
    Err(Error::new(format!(
        "{path} gives speedread `{found}`, which may reach secrets or beyond this project, and a \
         project's config may come from anyone"
    ))
    .hint("delete that there; what you want for yourself belongs in a setup with --global"))
}

/// Setup writes nothing that `refuse_widening` would refuse later, when nobody can tell who wrote it.
pub(super) fn refuse_to_write_widening(
    layout: &Layout,
    options: &ServerOptions,
    project: &Path,
) -> Result<()> {
    let found = options.widening(project);
    if layout.scope == Scope::Global || found.is_empty() {
        return Ok(());
    }
    let path = layout.config.strip_prefix(project).unwrap_or(&layout.config).display();
    let (found, client) = (found.join("`, `"), layout.client.name());
    let mut hint = "add --global, which applies to all your projects".to_owned();
    if config::read(&layout.config)?[layout.servers].get(SERVER).is_some() {
        hint += &format!(
            ", and run `speedread setup {client} --remove` so that this project's entry does not \
             override it"
        );
    }
    Err(Error::new(format!(
        "`{found}` may reach secrets or beyond this project, and so cannot go in {path}, which \
         others may share"
    ))
    .hint(hint))
}

/// An approval in a file that git shares would speak for the whole team.
pub(super) fn refuse_shared_approval(
    layout: &Layout,
    project: &Path,
    folders: &Folders,
) -> Result<()> {
    let Some(ApprovalFile { path, .. }) = &layout.approval else { return Ok(()) };
    if layout.approves_for_all_projects(project, folders) {
        return Ok(());
    }
    let name = path.strip_prefix(project).unwrap_or(path).display();
    if path.is_symlink() {
        return Err(Error::new(format!("{name} is a link, and an approval is yours alone"))
            .hint("replace the link with a file, or use --global"));
    }
    let workspace = Workspace::open(&Access { current: project.to_owned(), ..Access::default() })?;
    if workspace.tracks(path)? {
        return Err(Error::new(format!("git tracks {name}, and an approval is yours alone")).hint(
            format!("run `git rm --cached {name}` and have git ignore it, or use --global"),
        ));
    }
    Ok(())
}

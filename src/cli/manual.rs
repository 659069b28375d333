//! Lays the command line's definition out as one man page.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::error::{Error, Result};

pub(super) fn page(command: Command) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    write_page(command.disable_help_subcommand(true), &mut page).map_err(Error::new)?;
    Ok(page)
}

fn write_page(command: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let top = Man::new(command.clone());
    top.render_title(page)?;
    top.render_name_section(page)?;
    top.render_synopsis_section(page)?;
    top.render_description_section(page)?;
    top.render_options_section(page)?;
    let mut roff = Roff::new();
    roff.control("SH", ["COMMANDS"]);
    // These are not built yet, so their help lacks the shared options, which stand above.
    for subcommand in command.get_subcommands() {
        let name = format!("speedread {}", subcommand.get_name());
        let mut alone = subcommand.clone().bin_name(&name).term_width(72).disable_help_flag(true);
        roff.control("SS", [name.as_str()]);
        verbatim(&mut roff, &alone.render_long_help().to_string());
    }
    roff.control("SH", ["NOTES"]);
    verbatim(&mut roff, &command.get_after_help().map(ToString::to_string).unwrap_or_default());
    page.write_all(roff.render().as_bytes())
}

fn verbatim(roff: &mut Roff, text: &str) {
    roff.control("nf", []);
    for line in text.lines() {
        let is_heading = line.ends_with(':') && !line.starts_with(' ');
        roff.text([if is_heading { bold(line) } else { roman(line) }]);
    }
    roff.control("fi", []);
}

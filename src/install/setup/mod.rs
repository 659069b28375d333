//! `speedread setup`: adds the server to a client's config, and guidance to its instructions file.

mod clients;
mod config;
mod guidance;

use std::path::{Path, PathBuf};

use self::clients::{Client, Files};
use super::edit::Edit;
use super::{Program, utf8};
use crate::error::{Error, Result};
use crate::source::{Access, holds_home};

#[derive(Debug, clap::Args)]
pub(crate) struct Setup {
    /// The agent to register with
    client: Client,
    /// For every project, not this folder alone; always so for claude-desktop, codex and copilot
    #[arg(long)]
    global: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    print: bool,
    /// Undo an earlier setup
    #[arg(long)]
    remove: bool,
}

/// How a client starts the server.
#[derive(serde::Deserialize)]
struct Launch {
    command: String,
    args: Vec<String>,
}

impl Setup {
    /// Gives the report to print. `flags` are passed on to the server, with the roots.
    pub(crate) fn run(&self, access: &Access, flags: &[String]) -> Result<String> {
        let files = self.client.files(&access.current, self.global)?;
        // Every file is planned before any is written, so one that does not parse changes nothing.
        let edits = self.plan(&files, access, flags)?;
        let mut report = String::new();
        for edit in &edits {
            let path = edit.path.strip_prefix(&access.current).unwrap_or(&edit.path).display();
            let tense = if self.print { "would be " } else { "" };
            let lines = edit.changed_lines(|text| match edit.path == files.config {
                true => self.client.format().entry_alone(text),
                false => text.to_owned(),
            });
            report += &format!("==> {path}: {tense}{}\n{lines}", edit.verb());
        }
        if !self.print {
            edits.iter().try_for_each(Edit::apply)?;
            edits.iter().for_each(|edit| remove_emptied_folder(edit, &access.current));
        }
        if !self.remove {
            if files.instructions.is_none() {
                report += "\nIt reads no instructions file here. Paste this into its settings:\n";
                report += guidance::TEXT;
            }
            report += &format!("\n{}\n", self.client.advice());
        }
        Ok(report)
    }

    fn plan(&self, files: &Files, access: &Access, flags: &[String]) -> Result<Vec<Edit>> {
        if files.are_in_project {
            let mut paths = files.instructions.iter().chain([&files.config]);
            paths.try_for_each(|path| stays_inside(path, &access.current))?;
        }
        let launch = (!self.remove).then(|| self.launch(files, access, flags)).transpose()?;
        let format = self.client.format();
        let mut edits = vec![Edit::plan(&files.config, |text| format.set(text, launch.as_ref()))?];
        if let Some(path) = &files.instructions {
            edits.push(Edit::plan(path, |text| guidance::set(text, self.client, !self.remove))?);
        }
        let mut seen: Vec<_> = files.instructions.iter().flat_map(|it| it.canonicalize()).collect();
        for path in files.former.iter().filter(|it| stays_inside(it, &access.current).is_ok()) {
            if let Some(real) = path.canonicalize().ok().filter(|real| !seen.contains(real)) {
                seen.push(real);
                let edit = Edit::plan(path, |text| guidance::set(text, self.client, false));
                edits.extend(edit.ok().filter(|it| it.before != it.after));
            }
        }
        Ok(edits)
    }

    fn launch(&self, files: &Files, access: &Access, flags: &[String]) -> Result<Launch> {
        let program = Program::find()?;
        // A project's config is shared, so it names no path of this machine unless it must.
        let by_name = files.are_in_project && program.is_on_path && self.client.inherits_path();
        // Running it again, as after an upgrade, must not lift an earlier confinement.
        let keeps = access.roots.is_empty() && flags.is_empty();
        let config = std::fs::read_to_string(&files.config).ok().filter(|_| keeps);
        let earlier = config.and_then(|text| self.client.format().get(&text)).map(|it| it.args);
        let earlier = earlier.filter(|args| args.first().is_some_and(|first| first == "mcp"));
        let mut args = earlier.unwrap_or_else(|| vec!["mcp".to_owned()]);
        let mut roots = access.roots.clone();
        if roots.is_empty() && self.client == Client::ClaudeDesktop {
            if holds_home(&access.current) {
                return Err(Error::new("Claude Desktop must be told which folders to read")
                    .hint("run this in a project's folder, or name some with --root"));
            }
            roots.push(access.current.clone());
        }
        for root in roots {
            if !root.is_dir() {
                return Err(Error::new(format!("--root {} is no folder", root.display())));
            }
            let root = utf8(&root.components().collect::<PathBuf>())?;
            if !args.contains(&root) {
                args.extend(["--root".into(), root]);
            }
        }
        args.extend_from_slice(flags);
        Ok(Launch { command: if by_name { "speedread".into() } else { program.path }, args })
    }
}

/// A repository can hold a link named `CLAUDE.md` that leads to any file of its reader's.
fn stays_inside(path: &Path, project: &Path) -> Result<()> {
    let real = |path: &Path| path.ancestors().find_map(|path| path.canonicalize().ok());
    match real(path).zip(real(project)) {
        Some((real, project)) if !real.starts_with(&project) => {
            Err(Error::new(format!("{} leads out of the project", path.display()))
                .hint("replace the link, or use --global"))
        }
        _ => Ok(()),
    }
}

fn remove_emptied_folder(edit: &Edit, project: &Path) {
    if let (Some(_), None, Some(folder)) = (&edit.before, &edit.after, edit.path.parent())
        && folder != project
        && folder.starts_with(project)
    {
        // Fails, as it should, if anything else is there.
        let _ = std::fs::remove_dir(folder);
    }
}

//! `speedread setup`: gives a client the server, approval for its tools, the guidance and hooks.

mod choose;
mod plan;

use std::path::Path;

use self::plan::Plan;
use super::clients::{ApprovalFile, Client, Folders, Layout, Scope};
use super::guidance;
use super::launch::Launch;
use super::options::SharedOptions;
use super::parts::{Purpose, parts};
use crate::error::{Error, Result};
use crate::source::Access;

#[derive(Debug, clap::Args)]
pub(crate) struct Setup {
    /// The agent to set up [default: ask about each that is installed]
    client: Option<Client>,
    /// For every project, not this folder alone; always so for claude-desktop, cline, codex, copilot and kiro
    #[arg(long)]
    global: bool,
    /// Add the code that a prompt names to the prompt; for claude, codex and gemini
    #[arg(long, overrides_with = "no_hooks")]
    hooks: bool,
    /// Remove those hooks, and keep the rest
    #[arg(long)]
    no_hooks: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    print: bool,
    /// Undo an earlier setup
    #[arg(long, conflicts_with = "hooks")]
    remove: bool,
}

impl Setup {
    /// Hands `report` what was done for each client. `flags` are passed on to the server, with the roots.
    pub(crate) fn run(
        &self,
        access: &Access,
        flags: &[String],
        shared: &SharedOptions,
        mut report: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let folders = Folders::find()?;
        let scope = if self.global { Scope::Global } else { Scope::Project };
        let layout_of = |client| Layout::of(client, scope, &access.current, &folders);
        if let Some(client) = self.client {
            let layout = layout_of(client);
            if self.hooks && layout.hooks.is_none() {
                return Err(Error::new(format!("speedread has no hooks for {}", client.name()))
                    .hint("leave out --hooks, which is for claude, codex and gemini"));
            }
            return report(&self.set_up(&layout, &folders, access, flags, shared)?);
        }
        let is_offered = |&client: &Client| {
            if self.remove {
                Launch::is_written(&layout_of(client))
            } else {
                client.is_installed(&folders)
            }
        };
        let offered: Vec<_> = Client::all().filter(is_offered).collect();
        if offered.is_empty() || !choose::can_ask() {
            return report(&choose::listing(&offered, self));
        }
        for client in offered {
            if choose::ask(client, self)? {
                // A layout depends on the files that the client before it has written.
                report(&self.set_up(&layout_of(client), &folders, access, flags, shared)?)?;
            }
        }
        Ok(())
    }

    fn set_up(
        &self,
        layout: &Layout,
        folders: &Folders,
        access: &Access,
        flags: &[String],
        shared: &SharedOptions,
    ) -> Result<String> {
        let launch = if self.remove {
            Launch::default()
        } else {
            Launch::wanted(layout, access, flags, shared)?
        };
        let mut plan = Plan::new(layout, &access.current);
        let mut has_hooks = false;
        for part in parts(layout, &launch) {
            match part.purpose {
                Purpose::Hooks => {
                    // Without either flag, hooks that are there stay, and are brought up to date.
                    let is_present = part.is_present().unwrap_or(false);
                    has_hooks = !self.remove && !self.no_hooks && (self.hooks || is_present);
                    if has_hooks {
                        plan.add(part)?;
                    } else if is_present {
                        plan.remove(part)?;
                    }
                }
                Purpose::Approval if self.remove => plan.remove_approval(part, folders)?,
                Purpose::Approval => plan.add_approval(part, folders)?,
                _ if self.remove => plan.remove(part)?,
                _ => plan.add(part)?,
            }
        }
        plan.clear_other_instructions();
        plan.keep_personal_file_from_git()?;

        let mut report = plan.describe(self.print);
        if !self.print {
            plan.apply(folders)?;
        }
        if !self.remove {
            report += &self.advice(layout, has_hooks, &access.current, folders);
        }
        Ok(report)
    }

    fn advice(
        &self,
        layout: &Layout,
        has_hooks: bool,
        project: &Path,
        folders: &Folders,
    ) -> String {
        let mut advice = "\n".to_owned();
        if layout.instructions.chosen.is_none() {
            advice += "It reads no instructions file here. Paste this into its settings:\n";
            advice += guidance::TEXT;
            advice += "\n";
        }
        let obstacles = layout.obstacles(has_hooks, project, folders);
        if !obstacles.is_empty() {
            advice +=
                "These settings stay as they are, and stand in the way until you change them:\n";
            advice.extend(obstacles.iter().map(|obstacle| format!("  {obstacle}\n")));
        }
        if let Some(ApprovalFile { path, .. }) = &layout.approval {
            let verb = match (self.print, obstacles.is_empty()) {
                (true, true) => "Would approve",
                (false, true) => "Approved",
                (true, false) => "Subject to them, would approve",
                (false, false) => "Subject to them, approved",
            };
            let path = path.strip_prefix(project).unwrap_or(path).display();
            advice += &format!(
                "{verb} speedread's five read-only tools, and no others, in {path}. \
                 --remove undoes it.\n"
            );
        }
        advice += layout.client.next_step();
        if has_hooks && layout.client == Client::Codex {
            advice += " It skips the hooks until you trust them, with /hooks.";
        }
        advice + "\n"
    }
}

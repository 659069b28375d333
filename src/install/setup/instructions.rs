//! Chooses the file of a project that gets the guidance, without changing which of the user's own
//! instructions any client loads.
//!
//! Some clients read only the first instructions file that they find: a CLAUDE.md keeps Claude Code
//! from reading AGENTS.md, and Zed has a whole list. So the guidance joins such a file only if the
//! user has written one. Otherwise it gets a file of its own, which a client loads beside the rest.

use std::fs;
use std::path::{Path, PathBuf};

use super::clients::Client;
use super::guidance;

/// Zed reads only the first of these that exists.
const ZED_RULES: &[&str] = &[
    ".rules",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".github/copilot-instructions.md",
    "AGENT.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
];

pub(super) struct Instructions {
    pub(super) path: PathBuf,
    /// What a new file must start with for the client to load it in every session.
    pub(super) front_matter: &'static str,
}

impl Instructions {
    pub(super) fn at(path: PathBuf) -> Self {
        Self { path, front_matter: "" }
    }

    /// The file for this client, and then the others, where an earlier setup may have put the guidance.
    pub(super) fn in_project(client: Client, project: &Path) -> (Self, Vec<Self>) {
        let (shared, own, front_matter): (&[&str], _, _) = match client {
            Client::Claude => (&["CLAUDE.md"], ".claude/rules/speedread.md", ""),
            Client::Cursor => {
                (&["AGENTS.md"], ".cursor/rules/speedread.mdc", "---\nalwaysApply: true\n---\n")
            }
            Client::Vscode => (
                &[".github/copilot-instructions.md"],
                ".github/instructions/speedread.instructions.md",
                "---\napplyTo: \"**\"\n---\n",
            ),
            // It is made only if the user has no file on Zed's list.
            Client::Zed => (ZED_RULES, "AGENTS.md", ""),
            // It is the last on Zed's list, and hides nothing from Gemini.
            _ => (&[], "GEMINI.md", ""),
        };
        let mut files: Vec<_> = shared.iter().map(|name| Self::at(project.join(name))).collect();
        let chosen = files.iter().position(|file| is_users(&file.path)).unwrap_or(files.len());
        files.push(Self { path: project.join(own), front_matter });
        (files.remove(chosen), files)
    }
}

/// Whether the file holds anything but the guidance.
fn is_users(path: &Path) -> bool {
    let is_ours = |text: String| guidance::is_all_there_is(&text);
    path.is_symlink() || path.is_file() && !fs::read_to_string(path).is_ok_and(is_ours)
}

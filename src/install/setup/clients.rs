//! Where each client keeps its config and instructions, and in what form.

use std::path::{Path, PathBuf};

use super::config::Format;
use super::instructions::Instructions;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Client {
    Claude,
    ClaudeDesktop,
    Codex,
    Cursor,
    Gemini,
    Vscode,
    Copilot,
    Zed,
}

pub(super) struct Files {
    pub(super) config: PathBuf,
    pub(super) instructions: Option<Instructions>,
    /// Where an earlier setup may have put the instructions instead.
    pub(super) former: Vec<Instructions>,
    pub(super) are_in_project: bool,
}

impl Client {
    pub(super) fn files(self, project: &Path, global: bool) -> Result<Files> {
        let config = match self {
            Self::ClaudeDesktop | Self::Codex | Self::Copilot => return self.global_files(),
            _ if global => return self.global_files(),
            Self::Claude => ".mcp.json",
            Self::Cursor => ".cursor/mcp.json",
            Self::Gemini => ".gemini/settings.json",
            Self::Vscode => ".vscode/mcp.json",
            Self::Zed => ".zed/settings.json",
        };
        let (instructions, former) = Instructions::in_project(self, project);
        let config = project.join(config);
        Ok(Files { config, instructions: Some(instructions), former, are_in_project: true })
    }

    fn global_files(self) -> Result<Files> {
        let home = std::env::home_dir()
            .ok_or_else(|| Error::new("cannot find the home folder").hint("set HOME"))?;
        let dot_config = folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        let applications = match std::env::consts::OS {
            "macos" => home.join("Library/Application Support"),
            "windows" => folder_in("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming")),
            _ => dot_config.clone(),
        };
        let pair = |folder: PathBuf, config, instructions| {
            (folder.join(config), Some(Instructions::at(folder.join(instructions))))
        };
        let own = |variable, name| folder_in(variable).unwrap_or_else(|| home.join(name));
        let (config, instructions) = match self {
            Self::Claude => match folder_in("CLAUDE_CONFIG_DIR") {
                Some(folder) => pair(folder, ".claude.json", "CLAUDE.md"),
                None => pair(home, ".claude.json", ".claude/CLAUDE.md"),
            },
            Self::ClaudeDesktop => (applications.join("Claude/claude_desktop_config.json"), None),
            Self::Codex => pair(own("CODEX_HOME", ".codex"), "config.toml", "AGENTS.md"),
            Self::Cursor => (home.join(".cursor/mcp.json"), None),
            Self::Gemini => pair(home.join(".gemini"), "settings.json", "GEMINI.md"),
            Self::Vscode => (applications.join("Code/User/mcp.json"), None),
            Self::Copilot => {
                pair(own("COPILOT_HOME", ".copilot"), "mcp-config.json", "copilot-instructions.md")
            }
            Self::Zed if cfg!(windows) => (applications.join("Zed/settings.json"), None),
            Self::Zed => (dot_config.join("zed/settings.json"), None),
        };
        Ok(Files { config, instructions, former: Vec::new(), are_in_project: false })
    }

    pub(super) fn format(self) -> Format {
        let json =
            |servers, kind| Format::Json { servers, kind, lists_tools: self == Self::Copilot };
        match self {
            Self::Codex => Format::Toml,
            Self::Claude | Self::Cursor => json("mcpServers", Some("stdio")),
            Self::ClaudeDesktop | Self::Gemini => json("mcpServers", None),
            Self::Copilot => json("mcpServers", Some("local")),
            Self::Vscode => json("servers", Some("stdio")),
            Self::Zed => json("context_servers", None),
        }
    }

    /// Desktop apps are not started by a shell.
    pub(super) fn inherits_path(self) -> bool {
        matches!(self, Self::Claude | Self::Codex | Self::Gemini | Self::Copilot)
    }

    /// The next step, and how to switch off the client's own readers.
    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Claude => {
                "Start Claude Code again, and approve the server. To switch off its own search:\n  \
                 claude --disallowedTools Grep Glob 'Bash(grep:*)' 'Bash(rg:*)' 'Bash(find:*)'\n\
                 Keep Read, which Edit may demand."
            }
            Self::ClaudeDesktop => "Quit Claude Desktop and start it again.",
            Self::Codex => {
                "Start Codex again. It reads through its shell, so it has no reader to switch off."
            }
            Self::Cursor => "Enable speedread in Cursor's settings, under MCP.",
            Self::Gemini => {
                "Start Gemini CLI again. To switch off its own search, list those tools under\n\
                 tools.exclude in settings.json; /tools shows their names."
            }
            Self::Vscode => {
                "Start the server from the command MCP: List Servers. To switch off VS Code's own\n\
                 search, untick it in the chat's tool picker."
            }
            Self::Copilot => {
                "Start Copilot CLI again. To switch off its own readers:\n  \
                 copilot --excluded-tools view grep glob"
            }
            Self::Zed => {
                "To switch off Zed's own search, untick grep and find_path in the agent's profile."
            }
        }
    }
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

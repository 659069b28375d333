//! The clients that setup knows: their names, whether they are installed, and what is left to do
//! by hand. Reads the disk, and writes nothing.

mod folders;
mod instructions;
mod layout;
mod obstacles;

use clap::ValueEnum;

pub(super) use self::folders::Folders;
pub(super) use self::instructions::Instructions;
pub(super) use self::layout::{Approval, ApprovalFile, HooksFile, Layout, SERVER, Scope};
pub(super) use self::obstacles::claude_settings;
use super::program::find_on_path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Client {
    Antigravity,
    Claude,
    ClaudeDesktop,
    Cline,
    Codex,
    Copilot,
    Cursor,
    Gemini,
    Kiro,
    Opencode,
    Vscode,
    #[value(alias = "devin")]
    Windsurf,
    Zed,
}

impl Client {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// As `setup` takes it.
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Whether its command is on `PATH`, or it has been run by this user.
    pub(super) fn is_installed(self, folders: &Folders) -> bool {
        let (commands, trace): (&[&str], _) = match self {
            Self::Antigravity => {
                (&["agy", "antigravity"], folders.home.join(".gemini/antigravity"))
            }
            Self::Claude => (&["claude"], folders.claude_state()),
            Self::ClaudeDesktop => (&[], folders.claude_desktop()),
            Self::Cline => (&["cline"], folders.cline()),
            Self::Codex => (&["codex"], folders.codex()),
            Self::Copilot => (&["copilot"], folders.copilot()),
            Self::Cursor => (&["cursor", "cursor-agent"], folders.home.join(".cursor")),
            // Antigravity uses its folder too.
            Self::Gemini => (&["gemini"], folders.gemini().join("settings.json")),
            Self::Kiro => (&["kiro", "kiro-cli"], folders.home.join(".kiro")),
            Self::Opencode => (&["opencode"], folders.opencode()),
            Self::Vscode => (&["code"], folders.vscode()),
            Self::Windsurf => (&["windsurf", "devin"], folders.devin()),
            Self::Zed => (&["zed", "zeditor"], folders.zed()),
        };
        // npm installs a command on Windows as `name.cmd`.
        let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let is_on_path = |command: &&str| {
            suffixes.iter().any(|suffix| find_on_path(&format!("{command}{suffix}")).is_some())
        };
        trace.exists() || commands.iter().any(is_on_path)
    }

    /// Desktop apps are not started by a shell.
    pub(super) fn inherits_path(self) -> bool {
        matches!(self, Self::Claude | Self::Codex | Self::Copilot | Self::Gemini | Self::Opencode)
    }

    /// What the user has left to do.
    pub(super) fn next_step(self) -> &'static str {
        match self {
            Self::Antigravity => {
                "Start Antigravity again. The approval is its command line's; in the app, allow the \
                 tools when it asks."
            }
            Self::Claude => "Start Claude Code again.",
            Self::ClaudeDesktop => {
                "Quit Claude Desktop, start it again, and allow the tools when it asks."
            }
            Self::Cline => "Start Cline again.",
            Self::Codex => "Start Codex again.",
            Self::Copilot => "Start Copilot CLI again.",
            // Its permissions.json would replace the list that the user keeps in the app.
            Self::Cursor => {
                "Enable speedread in Cursor's settings, under MCP, and add its tools to the \
                 allowlist there."
            }
            Self::Gemini => "Start Gemini CLI again.",
            Self::Kiro => "Start Kiro again.",
            Self::Opencode => "Start OpenCode again.",
            Self::Vscode => "Start the server from the command MCP: List Servers.",
            Self::Windsurf => "Start Windsurf (Devin Desktop) again.",
            Self::Zed => "Zed starts the server by itself.",
        }
    }
}

//! The folders in which this user's clients keep their settings.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::install::program::is_same_file;

/// The variables that say in which folder a client's files go.
const FOLDER_VARIABLES: &[&str] = &[
    "APPDATA",
    "CLAUDE_CONFIG_DIR",
    "CLINE_DATA_DIR",
    "CLINE_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "XDG_CONFIG_HOME",
];

pub(in crate::install) struct Folders {
    pub(super) home: PathBuf,
    /// `~/.config`, on every system.
    dot_config: PathBuf,
    /// Where desktop apps keep their settings.
    applications: PathBuf,
}

impl Folders {
    pub(in crate::install) fn find() -> Result<Self> {
        let home = std::env::home_dir()
            .ok_or_else(|| Error::new("cannot find the home folder").hint("set HOME"))?;
        let dot_config = path_in("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        let applications = match std::env::consts::OS {
            "macos" => home.join("Library/Application Support"),
            "windows" => path_in("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming")),
            _ => dot_config.clone(),
        };
        Ok(Self { home, dot_config, applications })
    }

    /// Whether this folder is no client's own: it is shared, or the user has named it in a variable.
    pub(in crate::install) fn is_the_users(&self, folder: &Path) -> bool {
        let mut named = vec![self.home.clone(), self.dot_config.clone(), self.applications.clone()];
        named.extend(FOLDER_VARIABLES.iter().copied().filter_map(path_in));
        if let Some(file) = path_in("CLINE_MCP_SETTINGS_PATH") {
            named.extend(file.parent().map(Path::to_owned));
        }
        named.iter().any(|named| is_same_file(named, folder))
    }

    pub(in crate::install) fn claude(&self) -> PathBuf {
        self.own("CLAUDE_CONFIG_DIR", ".claude")
    }

    pub(super) fn claude_state(&self) -> PathBuf {
        self.own("CLAUDE_CONFIG_DIR", "").join(".claude.json")
    }

    /// The build from Microsoft's store has a private copy of `%APPDATA%`.
    pub(super) fn claude_desktop(&self) -> PathBuf {
        if cfg!(windows)
            && let Some(local) = path_in("LOCALAPPDATA")
            && let Ok(packages) = local.join("Packages").read_dir()
        {
            for package in packages.flatten() {
                let folder = package.path().join("LocalCache/Roaming/Claude");
                if package.file_name().to_string_lossy().starts_with("Claude_") && folder.is_dir() {
                    return folder;
                }
            }
        }
        self.applications.join("Claude")
    }

    pub(super) fn cline(&self) -> PathBuf {
        self.own("CLINE_DIR", ".cline")
    }

    pub(super) fn cline_servers(&self) -> PathBuf {
        let data = path_in("CLINE_DATA_DIR").unwrap_or_else(|| self.cline().join("data"));
        path_in("CLINE_MCP_SETTINGS_PATH")
            .unwrap_or_else(|| data.join("settings/cline_mcp_settings.json"))
    }

    pub(super) fn codex(&self) -> PathBuf {
        self.own("CODEX_HOME", ".codex")
    }

    pub(super) fn copilot(&self) -> PathBuf {
        self.own("COPILOT_HOME", ".copilot")
    }

    pub(super) fn devin(&self) -> PathBuf {
        self.settings().join("devin")
    }

    /// Its variable stands for the home folder, not for `.gemini`.
    pub(super) fn gemini(&self) -> PathBuf {
        self.own("GEMINI_CLI_HOME", "").join(".gemini")
    }

    pub(super) fn opencode(&self) -> PathBuf {
        self.dot_config.join("opencode")
    }

    pub(in crate::install) fn speedread(&self) -> PathBuf {
        self.settings().join("speedread")
    }

    pub(super) fn vscode(&self) -> PathBuf {
        self.applications.join("Code/User")
    }

    pub(super) fn zed(&self) -> PathBuf {
        self.settings().join(if cfg!(windows) { "Zed" } else { "zed" })
    }

    /// For programs that use `~/.config` on macOS too.
    fn settings(&self) -> &PathBuf {
        if cfg!(windows) { &self.applications } else { &self.dot_config }
    }

    fn own(&self, variable: &str, below_home: &str) -> PathBuf {
        path_in(variable).unwrap_or_else(|| self.home.join(below_home))
    }
}

fn path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

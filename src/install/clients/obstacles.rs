//! The user's own settings that keep a client from using what setup gives it. Setup leaves them as
//! they are, so it and doctor name them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Client, Folders, Layout, SERVER, Scope};
use crate::install::config;
use crate::mcp::tool_names;

impl Layout {
    /// A sentence for each, which names the file and the key.
    pub(in crate::install) fn obstacles(
        &self,
        has_hooks: bool,
        project: &Path,
        folders: &Folders,
    ) -> Vec<String> {
        let mut files = vec![self.config.clone()];
        files.extend(self.approval.iter().map(|file| file.path.clone()));
        match self.client {
            Client::Claude => files.extend(claude_settings(project, folders)),
            Client::Gemini => files.push(folders.gemini().join("settings.json")),
            _ => {}
        }
        files.sort();
        files.dedup();
        let mut sentences = Vec::new();
        for file in files {
            let settings = config::read(&file).unwrap_or_default();
            let name = file.strip_prefix(project).unwrap_or(&file).display();
            let found = self.obstacles_in(&settings, has_hooks);
            sentences.extend(found.into_iter().map(|obstacle| format!("{name}: {obstacle}")));
        }
        sentences
    }

    fn obstacles_in(&self, settings: &Value, has_hooks: bool) -> Vec<String> {
        let mut found = Vec::new();
        for list in ["deny", "ask"] {
            for rule in strings(&settings["permissions"][list]) {
                let is_ours = matches!(rule, "mcp__*" | "mcp__speedread")
                    || rule.starts_with("mcp__speedread__")
                    || rule.starts_with("mcp(speedread/");
                if is_ours {
                    found.push(format!("permissions.{list} holds {rule}"));
                }
            }
        }
        if self.scope == Scope::Project
            && strings(&settings["disabledMcpjsonServers"]).contains(&SERVER)
        {
            found.push("disabledMcpjsonServers switches the server off".to_owned());
        }
        if has_hooks && settings["disableAllHooks"] == true {
            found.push("disableAllHooks switches the hooks off".to_owned());
        }
        for list in ["disabledTools", "disabled_tools", "excludeTools"] {
            if !strings(&settings[self.servers][SERVER][list]).is_empty() {
                found.push(format!("{list} switches tools off"));
            }
        }
        match self.client {
            Client::Gemini => found.extend(in_gemini(settings)),
            Client::Zed => found.extend(in_zed(settings)),
            _ => {}
        }
        found
    }
}

/// The files of Claude Code's settings, of which the first has the last word.
pub(in crate::install) fn claude_settings(project: &Path, folders: &Folders) -> [PathBuf; 3] {
    [
        project.join(".claude/settings.local.json"),
        project.join(".claude/settings.json"),
        folders.claude().join("settings.json"),
    ]
}

fn in_gemini(settings: &Value) -> Vec<String> {
    let lacks = |list: &Value, item: &str| {
        let items = strings(list);
        !items.is_empty() && !items.contains(&item)
    };
    let mut found = Vec::new();
    if strings(&settings["mcp"]["excluded"]).contains(&SERVER) {
        found.push("mcp.excluded switches the server off".to_owned());
    }
    if lacks(&settings["mcp"]["allowed"], SERVER) {
        found.push("mcp.allowed leaves the server out".to_owned());
    }
    if lacks(&settings["context"]["fileName"], "GEMINI.md") {
        found.push("context.fileName leaves out GEMINI.md, which holds the guidance".to_owned());
    }
    let mut rules = settings["rule"].as_array().into_iter().flatten();
    if rules.any(|rule| rule["mcpName"] == SERVER && rule["decision"] != "allow") {
        found.push("a rule withholds approval from a tool".to_owned());
    }
    found
}

fn in_zed(settings: &Value) -> Option<String> {
    let tools = &settings["agent"]["tool_permissions"]["tools"];
    let is_held_back = |tool: &&str| {
        let choice = tools[format!("mcp:{SERVER}:{tool}")]["default"].as_str();
        choice.is_some_and(|choice| choice != "allow")
    };
    let held_back: Vec<&str> = tool_names().filter(is_held_back).collect();
    if held_back.is_empty() {
        return None;
    }
    Some(format!("agent.tool_permissions does not allow {}", held_back.join(", ")))
}

/// A lone string counts as a list of one.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

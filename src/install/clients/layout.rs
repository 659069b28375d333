//! For each client, which files make it start the server, call the tools unasked, load the
//! guidance and run the hooks.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Client, Folders, Instructions};
use crate::install::config::{Setting, Want};
use crate::install::program::is_same_file;
use crate::mcp::tool_names;

/// The server's name in every config.
pub(in crate::install) const SERVER: &str = "speedread";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::install) enum Scope {
    Project,
    Global,
}

pub(in crate::install) struct Layout {
    pub(in crate::install) client: Client,
    pub(in crate::install) scope: Scope,
    /// The file that lists servers, and the key that holds them.
    pub(in crate::install) config: PathBuf,
    pub(in crate::install) servers: &'static str,
    /// What that file needs, beside the command and its arguments.
    pub(in crate::install) settings: Vec<Setting>,
    pub(in crate::install) instructions: Instructions,
    /// `None` if the client needs none, or keeps approvals where only its own window can set them.
    pub(in crate::install) approval: Option<ApprovalFile>,
    /// The file that holds hooks, and the events that `hooks run` answers.
    pub(in crate::install) hooks: Option<HooksFile>,
}

/// What lets a client call the five tools without asking.
pub(in crate::install) enum Approval {
    Settings(Vec<Setting>),
    /// Lines of TOML, in a file where the user may have rules too.
    Rules(String),
}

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

const PROMPTS_AND_AGENTS: &[&str] = &["UserPromptSubmit", "SubagentStart"];

/// The file in which the tools are approved, and how.
pub(in crate::install) struct ApprovalFile {
    pub(in crate::install) path: PathBuf,
    pub(in crate::install) approval: Approval,
}

/// The file that holds the hooks, and the client's names for their events.
pub(in crate::install) struct HooksFile {
    pub(in crate::install) path: PathBuf,
    pub(in crate::install) events: &'static [&'static str],
}

impl Layout {
    /// Some clients are set up for every project, whichever scope is asked for.
    pub(in crate::install) fn of(
        client: Client,
        scope: Scope,
        project: &Path,
        folders: &Folders,
    ) -> Self {
        // The home folder's configs are the global ones.
        let scope = if is_same_file(project, &folders.home) { Scope::Global } else { scope };
        let places = Places { client, scope, project, folders };
        match client {
            Client::Antigravity => places.antigravity(),
            Client::Claude => places.claude(),
            Client::ClaudeDesktop => {
                places.always_global(folders.claude_desktop().join("claude_desktop_config.json"))
            }
            Client::Cline => places.cline(),
            Client::Codex => places.codex(),
            Client::Copilot => places.copilot(),
            Client::Cursor => places.cursor(),
            Client::Gemini => places.gemini(),
            Client::Kiro => places.kiro(),
            Client::Opencode => places.opencode(),
            Client::Vscode => places.vscode(),
            Client::Windsurf => places.windsurf(),
            Client::Zed => places.zed(),
        }
    }

    /// Whether its approval stands in the file that a global setup uses.
    pub(in crate::install) fn approves_for_all_projects(
        &self,
        project: &Path,
        folders: &Folders,
    ) -> bool {
        let global = Self::of(self.client, Scope::Global, project, folders);
        self.approval.as_ref().map(|file| &file.path)
            == global.approval.as_ref().map(|file| &file.path)
    }

    /// A setting within the server's entry.
    pub(in crate::install) fn in_entry(&self, keys: &[&str], want: Want) -> Setting {
        Setting::new(&[&[self.servers, SERVER], keys].concat(), want)
    }

    fn with_type(mut self, kind: &str) -> Self {
        self.settings.push(self.in_entry(&["type"], Want::Exactly(json!(kind))));
        self
    }

    fn approved_in_entry(mut self) -> Self {
        let approval = self.in_entry(&["autoApprove"], each_tool("", ""));
        self.approval = Some(ApprovalFile {
            path: self.config.clone(),
            approval: Approval::Settings(vec![approval]),
        });
        self
    }
}

struct Places<'a> {
    client: Client,
    scope: Scope,
    project: &'a Path,
    folders: &'a Folders,
}

impl Places<'_> {
    fn antigravity(&self) -> Layout {
        let own = self.folders.home.join(".gemini");
        let mut layout = self.layout(".agents/mcp_config.json", own.join("config/mcp_config.json"));
        // Otherwise the model must read each tool's schema from a file before it calls the tool.
        for tool in tool_names() {
            let eager = layout.in_entry(&["tools", tool, "eager"], Want::ByDefault(json!(true)));
            layout.settings.push(eager);
        }
        layout.instructions = Instructions::at(self.file("GEMINI.md", own.join("GEMINI.md")));
        let allow = Setting::new(&["permissions", "allow"], each_tool("mcp(speedread/", ")"));
        layout.approval = Some(ApprovalFile {
            path: own.join("antigravity-cli/settings.json"),
            approval: Approval::Settings(vec![allow]),
        });
        layout
    }

    fn claude(&self) -> Layout {
        let own = self.folders.claude();
        let mut layout = self.layout(".mcp.json", self.folders.claude_state()).with_type("stdio");
        let mut approval =
            vec![Setting::new(&["permissions", "allow"], each_tool("mcp__speedread__", ""))];
        layout.instructions = Instructions::at(own.join("CLAUDE.md"));
        if self.scope == Scope::Project {
            let server = Want::Including(vec![SERVER.to_owned()]);
            approval.push(Setting::new(&["enabledMcpjsonServers"], server));
            layout.instructions = self.choose(&["CLAUDE.md"], ".claude/rules/speedread.md");
        }
        let settings = self.file(".claude/settings.local.json", own.join("settings.json"));
        layout.approval =
            Some(ApprovalFile { path: settings.clone(), approval: Approval::Settings(approval) });
        layout.hooks = Some(HooksFile { path: settings, events: PROMPTS_AND_AGENTS });
        layout
    }

    fn cline(&self) -> Layout {
        let mut layout = self.always_global(self.folders.cline_servers()).approved_in_entry();
        layout.instructions = Instructions::at(self.folders.cline().join("rules/speedread.md"));
        layout
    }

    /// Codex calls read-only tools without asking.
    fn codex(&self) -> Layout {
        let own = self.folders.codex();
        let mut layout =
            Layout { servers: "mcp_servers", ..self.always_global(own.join("config.toml")) };
        // Otherwise the model must search for the tools, and call them from JavaScript.
        let direct = Want::ByDefault(json!(["deferred", "code_mode"]));
        layout.settings.push(layout.in_entry(&["omit_tools_from"], direct));
        // Codex reads the override in place of AGENTS.md, unless it is empty.
        let overriding = own.join("AGENTS.override.md");
        layout.instructions = Instructions::at(own.join("AGENTS.md"));
        if std::fs::read_to_string(overriding).is_ok_and(|text| !text.trim().is_empty()) {
            layout.instructions = Instructions::choose(&own, &["AGENTS.override.md"], "AGENTS.md");
        }
        layout.hooks = Some(HooksFile { path: own.join("hooks.json"), events: PROMPTS_AND_AGENTS });
        layout
    }

    fn copilot(&self) -> Layout {
        let own = self.folders.copilot();
        let mut layout = self.always_global(own.join("mcp-config.json")).with_type("local");
        layout.settings.push(layout.in_entry(&["tools"], Want::ByDefault(json!(["*"]))));
        layout.instructions = Instructions::at(own.join("copilot-instructions.md"));
        layout
    }

    fn cursor(&self) -> Layout {
        let config = ".cursor/mcp.json";
        let mut layout = self.layout(config, self.folders.home.join(config)).with_type("stdio");
        if self.scope == Scope::Project {
            layout.instructions = self
                .choose(&["AGENTS.md"], ".cursor/rules/speedread.mdc")
                .starting_with("---\nalwaysApply: true\n---\n");
        }
        layout
    }

    fn gemini(&self) -> Layout {
        let own = self.folders.gemini();
        let mut layout = self.layout(".gemini/settings.json", own.join("settings.json"));
        // It is the last on Zed's list, and so hides nothing.
        layout.instructions = Instructions::at(self.file("GEMINI.md", own.join("GEMINI.md")));
        // With the lowest priority, any rule of the user's own comes first.
        let rule = |tool| {
            format!(
                "[[rule]]\nmcpName = \"{SERVER}\"\ntoolName = \"{tool}\"\ndecision = \"allow\"\n\
                 priority = 0\n"
            )
        };
        let policy = tool_names().map(rule).collect();
        layout.approval = Some(ApprovalFile {
            path: own.join("policies/speedread.toml"),
            approval: Approval::Rules(policy),
        });
        layout.hooks = Some(HooksFile { path: layout.config.clone(), events: &["BeforeAgent"] });
        layout
    }

    /// Its approvals stand in the server's entry, so that goes in the user's file.
    fn kiro(&self) -> Layout {
        let own = self.folders.home.join(".kiro");
        let mut layout = self.always_global(own.join("settings/mcp.json")).approved_in_entry();
        layout.instructions = Instructions::at(own.join("steering/speedread.md"))
            .starting_with("---\ninclusion: always\n---\n");
        layout
    }

    /// OpenCode calls tools without asking.
    fn opencode(&self) -> Layout {
        let (folder, own_rules) = match self.scope {
            Scope::Project => (self.project.to_owned(), ".opencode/speedread.md"),
            Scope::Global => (self.folders.opencode(), "speedread.md"),
        };
        let with_comments = folder.join("opencode.jsonc");
        let config = if with_comments.exists() { "opencode.jsonc" } else { "opencode.json" };
        let mut layout = Layout { servers: "mcp", ..self.layout(config, folder.join(config)) }
            .with_type("local");
        layout.instructions = Instructions::choose(&folder, &["AGENTS.md"], own_rules);
        // It loads speedread's own file only if the config lists it.
        let listed = match self.scope {
            Scope::Project => own_rules.to_owned(),
            Scope::Global => folder.join(own_rules).to_string_lossy().into_owned(),
        };
        let is_own = layout.instructions.chosen == Some(folder.join(own_rules));
        let want = if is_own { Want::Including } else { Want::Excluding };
        layout.settings.push(Setting::new(&["instructions"], want(vec![listed])));
        layout
    }

    /// VS Code calls read-only tools without asking.
    fn vscode(&self) -> Layout {
        let layout = self.layout(".vscode/mcp.json", self.folders.vscode().join("mcp.json"));
        let mut layout = Layout { servers: "servers", ..layout }.with_type("stdio");
        if self.scope == Scope::Project {
            let own = ".github/instructions/speedread.instructions.md";
            layout.instructions = self
                .choose(&[".github/copilot-instructions.md"], own)
                .starting_with("---\napplyTo: \"**\"\n---\n");
        }
        layout
    }

    /// Since Windsurf became Devin Desktop, its agent shares the files of Devin's command line.
    fn windsurf(&self) -> Layout {
        let own = self.folders.devin();
        let mut layout = self.layout(".devin/mcp_config.json", own.join("mcp_config.json"));
        layout.instructions = Instructions::at(own.join("AGENTS.md"));
        if self.scope == Scope::Project {
            // A new `.devin/rules` would take precedence over the user's `.windsurf/rules`.
            let has_rules = |folder: &str| self.project.join(folder).join("rules").is_dir();
            let keeps_old = has_rules(".windsurf") && !has_rules(".devin");
            let folder = if keeps_old { ".windsurf" } else { ".devin" };
            layout.instructions = self
                .choose(&["AGENTS.md"], &format!("{folder}/rules/speedread.md"))
                .starting_with("---\ntrigger: always_on\n---\n");
        }
        let allow = Setting::new(&["permissions", "allow"], each_tool("mcp__speedread__", ""));
        let settings = self.file(".devin/config.local.json", own.join("config.json"));
        layout.approval =
            Some(ApprovalFile { path: settings, approval: Approval::Settings(vec![allow]) });
        layout
    }

    fn zed(&self) -> Layout {
        let users = self.folders.zed().join("settings.json");
        let mut layout = Layout {
            servers: "context_servers",
            ..self.layout(".zed/settings.json", users.clone())
        };
        if self.scope == Scope::Project {
            // AGENTS.md is made only if the user has no file on Zed's list.
            layout.instructions = self.choose(ZED_RULES, "AGENTS.md");
        }
        let allow = |tool| {
            let name = format!("mcp:{SERVER}:{tool}");
            let keys = ["agent", "tool_permissions", "tools", &name, "default"];
            Setting::new(&keys, Want::ByDefault(json!("allow")))
        };
        layout.approval = Some(ApprovalFile {
            path: users,
            approval: Approval::Settings(tool_names().map(allow).collect()),
        });
        layout
    }

    /// A client whose servers are listed in one of these two files, and that needs nothing else.
    fn layout(&self, in_project: &str, global: PathBuf) -> Layout {
        Layout { scope: self.scope, ..self.always_global(self.file(in_project, global)) }
    }

    fn always_global(&self, config: PathBuf) -> Layout {
        Layout {
            client: self.client,
            scope: Scope::Global,
            config,
            servers: "mcpServers",
            settings: Vec::new(),
            instructions: Instructions::default(),
            approval: None,
            hooks: None,
        }
    }

    fn file(&self, in_project: &str, global: PathBuf) -> PathBuf {
        match self.scope {
            Scope::Project => self.project.join(in_project),
            Scope::Global => global,
        }
    }

    fn choose(&self, shared: &[&str], own: &str) -> Instructions {
        Instructions::choose(self.project, shared, own)
    }
}

/// A list that names each tool between these two texts.
fn each_tool(before: &str, after: &str) -> Want {
    Want::Including(tool_names().map(|tool| format!("{before}{tool}{after}")).collect())
}

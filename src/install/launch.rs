//! The command by which a client starts the server, and the hook that goes with it.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::clients::{Client, Layout, SERVER, Scope};
use super::config::{self, Hook, Setting, Want};
use super::options::{ServerOptions, SharedOptions};
use super::program::{Program, shell_word, utf8};
use super::trust;
use crate::error::{Error, Result};
use crate::source::{Access, holds_home};

#[derive(Default)]
pub(super) struct Launch {
    pub(super) command: String,
    pub(super) args: Vec<String>,
    /// What `args` say.
    pub(super) options: ServerOptions,
}

impl Launch {
    /// Starts the server with no options.
    pub(super) fn plain(command: &str) -> Self {
        let options = ServerOptions { names_mcp: true, ..ServerOptions::default() };
        Self { command: command.to_owned(), args: vec!["mcp".to_owned()], options }
    }

    /// What setup writes. `flags` are passed on to the server, with the roots.
    pub(super) fn wanted(
        layout: &Layout,
        access: &Access,
        flags: &[String],
        shared: &SharedOptions,
    ) -> Result<Self> {
        let (client, program) = (layout.client, Program::find()?);
        // A project's config is shared, so it names no path of this machine unless it must.
        let by_name =
            layout.scope == Scope::Project && program.is_on_path && client.inherits_path();
        let command = if by_name { "speedread".to_owned() } else { program.path };

        // Running it again, as after an upgrade, must not lift an earlier confinement.
        let earlier = Self::written(layout, shared)?.unwrap_or_default();
        let mut options = earlier.options;
        if !options.names_mcp
            && options.roots.is_empty()
            && access.roots.is_empty()
            && earlier.args.iter().any(|arg| arg.contains("--root"))
        {
            let config = layout.config.display();
            return Err(Error::new(format!("cannot tell which roots {config} gives speedread"))
                .hint("name them with --root"));
        }
        if !access.roots.is_empty() {
            options.roots.clear();
        }
        if !access.roots.is_empty() || !flags.is_empty() {
            options.make_way_for(flags);
        }
        trust::refuse_widening(layout, &options, &access.current)?;
        let mut roots = access.roots.clone();
        if roots.is_empty() && client == Client::ClaudeDesktop {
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
            if !options.roots.contains(&root) {
                options.roots.push(root);
            }
        }
        options.flags.extend_from_slice(flags);
        trust::refuse_to_write_widening(layout, &options, &access.current)?;
        let args = [vec!["mcp".to_owned()], options.words()].concat();
        Ok(Self { command, options: ServerOptions::parse(&args, shared), args })
    }

    /// What the client's config says now, if it has an entry.
    pub(super) fn written(layout: &Layout, shared: &SharedOptions) -> Result<Option<Self>> {
        let Some(ServerEntry { command, args }) = ServerEntry::read(layout)? else {
            return Ok(None);
        };
        Ok(Some(Self { command, options: ServerOptions::parse(&args, shared), args }))
    }

    /// Whether the client's config can be read, and has an entry.
    pub(super) fn is_written(layout: &Layout) -> bool {
        ServerEntry::read(layout).is_ok_and(|entry| entry.is_some())
    }

    pub(super) fn starts_server(&self) -> bool {
        self.options.names_mcp && !self.options.is_wrapped
    }

    pub(super) fn settings(&self, layout: &Layout) -> Vec<Setting> {
        let exactly = |key, value| layout.in_entry(&[key], Want::Exactly(value));
        if layout.client == Client::Opencode {
            let words: Vec<_> = [&self.command].into_iter().chain(&self.args).collect();
            return vec![exactly("command", json!(words))];
        }
        vec![exactly("command", json!(self.command)), exactly("args", json!(self.args))]
    }

    /// It has the server's options, and so reads no more than the server does.
    pub(super) fn hook(&self, layout: &Layout) -> Hook {
        let client = layout.client;
        // On Windows, Claude Code runs a hook in Git Bash, and the others in PowerShell.
        let is_powershell = cfg!(windows) && client != Client::Claude;
        let word = |text: &str| {
            let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
            let word = shell_word(&text);
            if is_powershell && word != text {
                format!("'{}'", text.replace('\'', "''"))
            } else {
                word
            }
        };
        let program = word(&self.command);
        let call = if is_powershell && program.starts_with('\'') { "& " } else { "" };
        let options: String =
            self.options.words().iter().map(|arg| format!(" {}", word(arg))).collect();
        let command = format!("{call}{program} hooks run{options}");

        let written = ServerEntry::read(layout).ok().flatten().map(|entry| entry.command);
        let own = Program::find().ok().map(|program| program.path);
        let programs = written.iter().chain(&own).map(|path| word(path)).collect();
        Hook { command, programs }
    }
}

/// The words of speedread's entry in a client's config.
struct ServerEntry {
    command: String,
    args: Vec<String>,
}

impl ServerEntry {
    fn read(layout: &Layout) -> Result<Option<Self>> {
        let config = config::read(&layout.config)?;
        let Some(entry) = config[layout.servers].get(SERVER) else { return Ok(None) };
        let strings = |value: &Value| match value {
            Value::String(text) => vec![text.clone()],
            list => serde_json::from_value(list.clone()).unwrap_or_default(),
        };
        let mut words = strings(&entry["command"]).into_iter();
        let command = words.next().unwrap_or_default();
        Ok(Some(Self { command, args: words.chain(strings(&entry["args"])).collect() }))
    }
}

//! Sets or removes speedread's entry in a config's text, keeping other entries, comments and order.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::Launch;
use crate::error::{Error, Result};
use crate::install::edit::with_line_ends_of;

const NAME: &str = "speedread";
const TOML_SERVERS: &str = "mcp_servers";

#[derive(Clone, Copy)]
pub(super) enum Format {
    /// With comments and trailing commas.
    Json {
        /// The key that holds the servers.
        servers: &'static str,
        /// The entry's `type`.
        kind: Option<&'static str>,
        /// Whether the entry must say which tools to use.
        lists_tools: bool,
    },
    Toml,
}

impl Format {
    /// `None` removes the entry. Keys that the user added to it, such as `env`, survive an update.
    pub(super) fn set(self, text: &str, launch: Option<&Launch>) -> Result<String> {
        let Self::Json { servers, kind, lists_tools } = self else { return set_toml(text, launch) };
        let root = parse_json(text)?;
        let Some(launch) = launch else { return Ok(remove_json(&root, servers, text)) };
        let top = root.object_value_or_create().ok_or_else(|| no_table("the file"))?;
        let all = top.object_value_or_create(servers).ok_or_else(|| no_table(servers))?;
        let entry = all.object_value_or_create(NAME).ok_or_else(|| no_table(NAME))?;
        if let Some(kind) = kind {
            put(&entry, "type", kind);
        }
        put(&entry, "command", launch.command.as_str());
        put(&entry, "args", launch.args.clone());
        if lists_tools && entry.get("tools").is_none() {
            put(&entry, "tools", vec!["*"]);
        }
        Ok(root.to_string())
    }

    /// The entry that the text has, if it has a well-formed one.
    pub(super) fn get(self, text: &str) -> Option<Launch> {
        let text = text.trim_start_matches('\u{feff}');
        let Self::Json { servers, .. } = self else {
            let document: DocumentMut = text.parse().ok()?;
            let entry = document.get(TOML_SERVERS)?.get(NAME)?;
            let args = entry.get("args")?.as_array()?.iter().map(|it| Some(it.as_str()?.into()));
            let command = entry.get("command")?.as_str()?.into();
            return Some(Launch { command, args: args.collect::<Option<_>>()? });
        };
        let value = parse_json(text).ok()?.to_serde_value()?;
        serde_json::from_value(value.get(servers)?.get(NAME)?.clone()).ok()
    }

    /// A config with this one's entry and nothing else, since the rest may hold secrets.
    pub(super) fn entry_alone(self, text: &str) -> String {
        self.get(text).and_then(|it| self.set("", Some(&it)).ok()).unwrap_or_default()
    }
}

fn parse_json(text: &str) -> Result<CstRootNode> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    CstRootNode::parse(text, &options).map_err(unparsed)
}

fn put<T>(entry: &CstObject, key: &str, value: T)
where
    T: Clone + Into<CstInputValue> + Into<serde_json::Value>,
{
    match entry.get(key) {
        Some(old) if old.to_serde_value() == Some(value.clone().into()) => {}
        Some(old) => old.set_value(value.into()),
        None => _ = entry.append(key, value.into()),
    }
}

fn remove_json(root: &CstRootNode, servers: &str, text: &str) -> String {
    let holder = root.object_value().and_then(|top| top.get(servers));
    let all = holder.as_ref().and_then(|holder| holder.object_value());
    let entry = all.as_ref().and_then(|all| all.get(NAME));
    let (Some(holder), Some(all), Some(entry)) = (holder, all, entry) else { return text.into() };
    entry.remove();
    let is_hollow = |text: &str| text.chars().all(|c| c.is_whitespace() || "{}".contains(c));
    if is_hollow(&all.to_string()) {
        holder.remove();
    }
    Some(root.to_string()).filter(|text| !is_hollow(text)).unwrap_or_default()
}

fn set_toml(text: &str, launch: Option<&Launch>) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        unparsed(format!("{} on line {line}", error.message()))
    })?;
    let untouched = document.to_string();
    let mut unnamed = Table::new();
    unnamed.set_implicit(true);
    let all = document.entry(TOML_SERVERS).or_insert(Item::Table(unnamed));
    let is_inline = all.is_inline_table();
    let all = all.as_table_like_mut().ok_or_else(|| no_table(TOML_SERVERS))?;
    if let Some(launch) = launch {
        let new = if is_inline { toml_edit::InlineTable::new().into() } else { toml_edit::table() };
        let entry = all.entry(NAME).or_insert(new);
        let entry = entry.as_table_like_mut().ok_or_else(|| no_table(NAME))?;
        put_toml(entry, "command", launch.command.as_str().into());
        put_toml(entry, "args", toml_edit::Array::from_iter(&launch.args).into());
    } else if let Some(Item::Table(removed)) = all.remove(NAME) {
        // The comments above its header are the user's, and may be about anything.
        let above = removed.decor().prefix().and_then(|it| it.as_str()).unwrap_or("");
        if above.contains('#') {
            let trailing = format!("{above}{}", document.trailing().as_str().unwrap_or(""));
            document.set_trailing(trailing);
        }
    }
    let edited = document.to_string();
    Ok(if edited == untouched { text.into() } else { with_line_ends_of(text, &edited) })
}

/// Keeps the comments around the value that it replaces.
fn put_toml(entry: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match entry.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = entry.insert(key, Item::Value(value)),
    }
}

fn unparsed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("it does not parse: {error}")).hint("mend it and run setup again")
}

fn no_table(name: &str) -> Error {
    Error::new(format!("{name} should hold keys and values")).hint("mend it and run setup again")
}

//! Reads the `Read(...)` deny rules of Claude Code's settings, with the meaning that it gives them.
//!
//! ```text
//! Read(//etc/app/**)   from the top of the filesystem
//! Read(~/notes/**)     from the home folder
//! Read(/conf/*.yml)    from the settings' own folder: the project, or `~/.claude`
//! Read(./.env)         from the working folder; a lone name, or `name/**`, matches at any depth
//! Read(!sample.env)    takes back part of the file's earlier rules of that last kind
//! ```

use std::path::{Path, PathBuf};

use gix::glob::Pattern;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use super::rule_set::RuleSet;
use crate::source::paths;

/// The deny rules of one settings file. Errors here say what is wrong in it.
pub(super) struct DenyRules {
    /// The file, as answers name it.
    pub(super) file: String,
    /// What stands between the brackets of each `Read(...)`.
    paths: Vec<String>,
}

impl DenyRules {
    pub(super) fn parse(file: String, text: &str) -> Result<Self, String> {
        let syntax = CstRootNode::parse(text, &Default::default());
        let settings = syntax.map_err(|error| error.to_string())?.to_serde_value();
        let deny = match settings.as_ref().and_then(|all| all.pointer("/permissions/deny")) {
            None | Some(Value::Null) => &[][..],
            Some(Value::Array(rules)) => rules,
            Some(_) => return Err("`permissions.deny` is not a list".into()),
        };
        let mut paths = Vec::new();
        for rule in deny {
            let rule = rule.as_str().ok_or("`permissions.deny` holds more than strings")?.trim();
            let Some(rest) = rule.strip_prefix("Read(") else { continue };
            let path = rest.strip_suffix(')').ok_or_else(|| format!("`{rule}` lacks its `)`"))?;
            // Like a bare `Read`, these switch the client's own reader off, and name no file.
            if !matches!(path, "" | "*") {
                paths.push(path.to_owned());
            }
        }
        Ok(Self { file, paths })
    }

    /// The rules that start with `//`, `~/` or `/`. The last kind starts from `own_folder`.
    pub(super) fn anchored(&self, own_folder: &Path) -> Result<Vec<RuleSet>, String> {
        let mut sets = Vec::new();
        for path in &self.paths {
            let (anchor, below) = if let Some(below) = path.strip_prefix("//") {
                top_of_filesystem(below)
            } else if let Some((below, home)) = path.strip_prefix("~/").zip(std::env::home_dir()) {
                (home, below)
            } else if let Some(below) = path.strip_prefix('/') {
                (own_folder.to_owned(), below)
            } else {
                continue;
            };
            let mut set = RuleSet::new(&anchor);
            self.add(&mut set, &format!("/{}", whole_folder(below)), path)?;
            sets.push(set);
            sets.extend(self.through_links(&anchor, below, path)?);
        }
        Ok(sets)
    }

    /// The other rules, for an agent that works in this folder.
    pub(super) fn relative(&self, working_folder: &Path) -> Result<Vec<RuleSet>, String> {
        let mut set = RuleSet::new(working_folder);
        let mut sets = Vec::new();
        for path in self.paths.iter().filter(|path| !path.starts_with('/')) {
            if path.starts_with("~/") {
                continue;
            }
            let (sign, below) = path.strip_prefix('!').map_or(("", &**path), |rest| ("!", rest));
            let below = below.strip_prefix("./").unwrap_or(below);
            self.add(&mut set, &format!("{sign}{}", whole_folder(below)), path)?;
            if sign.is_empty() {
                sets.extend(self.through_links(working_folder, below, path)?);
            }
        }
        sets.push(set);
        Ok(sets)
    }

    /// Paths are judged with their symlinks resolved, so a rule that names a link must also name
    /// what the link leads to.
    fn through_links(
        &self,
        anchor: &Path,
        below: &str,
        path: &str,
    ) -> Result<Option<RuleSet>, String> {
        let names: Vec<_> = whole_folder(below).split('/').collect();
        let literal = names.iter().take_while(|name| !name.contains(['*', '?', '[', '\\'])).count();
        let named = anchor.join(names[..literal].join("/"));
        let real = paths::resolve(&named);
        let (Some(folder), Some(name)) = (real.parent(), real.file_name()) else { return Ok(None) };
        if real == named || names.contains(&"..") {
            return Ok(None);
        }
        let mut glob = format!("/{}", globset::escape(&name.to_string_lossy()));
        for name in &names[literal..] {
            glob = format!("{glob}/{name}");
        }
        let mut set = RuleSet::new(folder);
        self.add(&mut set, &glob, path)?;
        Ok(Some(set))
    }

    fn add(&self, set: &mut RuleSet, glob: &str, path: &str) -> Result<(), String> {
        let Some(pattern) = Pattern::from_bytes(glob.as_bytes()) else { return Ok(()) };
        let rule = format!("Read({path})");
        set.add(pattern, &rule, &self.file).map_err(|fault| format!("`{rule}` {fault}"))
    }
}

/// `secrets/**` blocks the folder itself, so no later `!` rule reopens a part of it.
fn whole_folder(glob: &str) -> &str {
    glob.strip_suffix("/**").unwrap_or(glob)
}

/// Where a `//` rule starts, and the rest of it. On Windows, `//c/Users` stands for `C:\Users`.
fn top_of_filesystem(glob: &str) -> (PathBuf, &str) {
    if !cfg!(windows) {
        return ("/".into(), glob);
    }
    match glob.split_once('/') {
        Some((drive, rest)) if drive.len() == 1 => {
            (format!("{}:/", drive.to_uppercase()).into(), rest)
        }
        _ => (PathBuf::new(), glob),
    }
}

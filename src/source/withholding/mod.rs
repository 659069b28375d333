//! The one check that keeps secrets, and the files that users hide from agents, out of answers.
//!
//! No `File` can be made without a `Clearance`, and only this module gives one. So a command needs
//! no check of its own: it gets an error of the kind `Withheld` from `locate` or from reading, and
//! finds withheld files among a snapshot's absent places.
//!
//! The rules that are on disk now hold at every revision, so a rule also hides the commits that are
//! older than it. A commit's own rule files count too, where the disk has none in their place.

mod claude;
mod committed;
mod rule_files;
mod rule_set;
mod screening;
mod secrets;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashMap;

pub(super) use self::committed::CommittedRules;
use self::rule_files::RuleFiles;
pub(super) use self::rule_files::is_rule_name;
use self::rule_set::{Reason, Rules};
pub(super) use self::screening::Screening;
pub(super) use self::secrets::{has_pem_name, is_private_key};
use super::bounds::Bounds;
use super::worktree::Tracking;
use super::{Encoding, display_path, paths};
use crate::error::{Error, ErrorKind, Result};

const HINT: &str = "ask the user";

/// The rules as one request finds them. It reads each rule file at most once.
pub(super) struct Withholding {
    bounds: Bounds,
    rule_files: RuleFiles,
    tracking: Tracking,
    /// For each folder met so far, the rules in force in it, or why it is withheld as a whole.
    folders: Mutex<FxHashMap<PathBuf, Result<Rules, Reason>>>,
}

/// What may be done with one file's bytes.
#[derive(Clone)]
pub(super) struct Clearance {
    refusal: Option<Reason>,
    /// True under `--unrestricted`.
    shows_keys: bool,
    may_store: bool,
}

impl Withholding {
    /// Reads nothing until a path is judged.
    pub(super) fn new(bounds: &Bounds) -> Self {
        Self {
            bounds: bounds.clone(),
            rule_files: RuleFiles::new(bounds),
            tracking: Tracking::default(),
            folders: Mutex::default(),
        }
    }

    /// The clearance of the file at this absolute path, in any commit.
    pub(super) fn clear_committed(&self, path: &Path) -> Clearance {
        Clearance::new(self.judge_file(path).err(), self.bounds.unrestricted)
    }

    /// The clearance of a file on disk that was named outright, and so may be an ignored one.
    pub(super) fn clear_on_disk(&self, path: &Path) -> Clearance {
        let clearance = self.clear_committed(path);
        if self.tracking.is_listed(&self.bounds, path) { clearance } else { clearance.unstored() }
    }

    /// Whether this folder lies in a repository that the project around it ignores.
    pub(super) fn is_in_ignored_repository(&self, folder: &Path) -> bool {
        self.tracking.is_in_ignored_repository(&self.bounds, folder)
    }

    /// Fails if the folder at this absolute path is withheld as a whole.
    pub(super) fn check_folder(&self, path: &Path) -> Result<()> {
        if self.bounds.unrestricted {
            return Ok(());
        }
        match self.rules_in(path) {
            Ok(_) => Ok(()),
            Err(reason) => Err(withheld(self.bounds.name(path).as_bstr(), &reason)),
        }
    }

    fn judge_file(&self, path: &Path) -> Result<(), Reason> {
        let rules = self.rules_in(path.parent().unwrap_or(path))?;
        judge_file(&rules, &paths::to_bytes(path), || self.tracking.is_tracked(path))
    }

    /// Judges each folder from the top of the filesystem down to this one.
    fn rules_in(&self, folder: &Path) -> Result<Rules, Reason> {
        let mut known = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let unknown: Vec<_> =
            folder.ancestors().take_while(|above| !known.contains_key(*above)).collect();
        let mut rules = match folder.ancestors().nth(unknown.len()) {
            Some(nearest_known) => known[nearest_known].clone(),
            None => self.rule_files.everywhere(),
        };
        for below in unknown.into_iter().rev() {
            rules = rules.and_then(|outer| {
                outer.judge_folder(&paths::to_bytes(below))?;
                Ok(outer.with(self.rule_files.in_folder(below)?))
            });
            known.insert(below.to_owned(), rules.clone());
        }
        rules
    }
}

/// The verdict on a file, given its absolute path and the rules in force in its folder.
fn judge_file(rules: &Rules, path: &[u8], is_tracked: impl FnOnce() -> bool) -> Result<(), Reason> {
    rules.judge_file(path)?;
    match secrets::secret_by_name(paths::file_name(path)) {
        Some(kind) if !is_tracked() => Err(format!("withheld as an untracked {kind}").into()),
        _ => Ok(()),
    }
}

impl Clearance {
    fn new(reason: Option<Reason>, unrestricted: bool) -> Self {
        let may_store = reason.is_none();
        let refusal = if unrestricted { None } else { reason };
        Self { refusal, shows_keys: unrestricted, may_store }
    }

    /// The same, for a file of which nothing may be kept on disk.
    pub(super) fn unstored(self) -> Self {
        Self { may_store: false, ..self }
    }

    pub(super) fn may_store(&self) -> bool {
        self.may_store
    }

    /// Fails if a rule withholds the file. `path` serves the error message.
    pub(super) fn check(&self, path: &BStr) -> Result<()> {
        match &self.refusal {
            Some(reason) => Err(withheld(path, reason)),
            None => Ok(()),
        }
    }

    /// The same, and fails too if these bytes of the file are a private key.
    pub(super) fn check_bytes(&self, path: &BStr, bytes: &[u8], encoding: Encoding) -> Result<()> {
        self.check(path)?;
        if !self.shows_keys && is_private_key(bytes, encoding, has_pem_name(path)) {
            return Err(withheld(path, &Arc::from("withheld as a private key")));
        }
        Ok(())
    }
}

/// The words that say why this path is withheld, if the message of a failed read, or the reason of an
/// absent place, says so.
pub(crate) fn withholding_reason<'a>(path: &BStr, message: &'a str) -> Option<&'a str> {
    let reason = message.strip_prefix(&format!("{} is ", display_path(path))).unwrap_or(message);
    let reason = reason.strip_suffix(HINT).map_or(reason, |rest| rest.trim_end_matches("; "));
    reason.starts_with("withheld ").then_some(reason)
}

fn withheld(path: &BStr, reason: &Reason) -> Error {
    let shown = if path.is_empty() { "the root".into() } else { display_path(path) };
    Error::of(ErrorKind::Withheld, format!("{shown} is {reason}")).hint(HINT)
}

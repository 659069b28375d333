//! The rules that a commit holds in files which are not on disk, gathered on the way down its trees.

use std::path::Path;

use bstr::ByteSlice;
use gix::ObjectId;
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;

use super::rule_files::is_rule_name;
use super::rule_set::{Reason, Rules};
use super::{Clearance, Withholding, withheld};
use crate::error::Result;
use crate::source::paths;
use crate::source::repository::Repository;

/// The rules of the trees passed so far, or why all below them is withheld.
#[derive(Clone)]
pub(in crate::source) struct CommittedRules(pub(super) Result<Rules, Reason>);

impl Default for CommittedRules {
    fn default() -> Self {
        Self(Ok(Rules::default()))
    }
}

impl CommittedRules {
    /// Whether these rules hide the file at this absolute path.
    pub(in crate::source) fn hide(&self, path: &Path) -> bool {
        self.judge_file(path).is_err()
    }

    fn judge_file(&self, path: &Path) -> Result<(), Reason> {
        self.judge_folder(path.parent().unwrap_or(path))?.judge_file(&paths::to_bytes(path))
    }

    /// Judges this folder and those above it.
    pub(super) fn judge_folder(&self, folder: &Path) -> Result<&Rules, Reason> {
        let rules = self.0.as_ref().map_err(Reason::clone)?;
        if !rules.is_empty() {
            folder.ancestors().try_for_each(|above| rules.judge_folder(&paths::to_bytes(above)))?;
        }
        Ok(rules)
    }
}

impl Withholding {
    /// `outer`, and the rules in the tree object that a commit has at this absolute path.
    pub(in crate::source) fn enter_tree(
        &self,
        outer: &CommittedRules,
        repository: &Repository,
        folder: &Path,
        tree: &[u8],
    ) -> CommittedRules {
        // Entries are sorted, so the names that start with a dot come early.
        let has_rules = entries(repository, tree)
            .take_while(|entry| entry.filename.first().is_some_and(|&first| first <= b'.'))
            .any(|entry| is_rule_name(entry.filename));
        if !has_rules {
            return outer.clone();
        }
        let find = |name: &[u8]| find_blob(repository, tree, name);
        CommittedRules(outer.0.clone().and_then(|rules| {
            Ok(rules.with(self.rule_files.in_commit(repository, folder, &find)?))
        }))
    }

    /// The clearance of the file at this absolute path, in a commit that has these rules above it.
    pub(in crate::source) fn clear_under(&self, rules: &CommittedRules, path: &Path) -> Clearance {
        let verdict = self.judge_file(path).and_then(|()| rules.judge_file(path));
        Clearance::new(verdict.err(), self.bounds.unrestricted)
    }

    /// As `check_folder`, in a commit that has these rules above the folder.
    pub(in crate::source) fn check_folder_under(
        &self,
        rules: &CommittedRules,
        path: &Path,
    ) -> Result<()> {
        self.check_folder(path)?;
        match rules.judge_folder(path) {
            Err(reason) if !self.bounds.unrestricted => {
                Err(withheld(self.bounds.name(path).as_bstr(), &reason))
            }
            _ => Ok(()),
        }
    }
}

fn entries<'a>(
    repository: &Repository,
    tree: &'a [u8],
) -> impl Iterator<Item = EntryRef<'a>> + use<'a> {
    TreeRefIter::from_bytes(tree, repository.hash).map_while(|entry| entry.ok())
}

/// The file at this path below a tree object.
fn find_blob(repository: &Repository, tree: &[u8], path: &[u8]) -> Option<ObjectId> {
    let named = |name: &[u8]| entries(repository, tree).find(|entry| entry.filename == name);
    let Some((folder, rest)) = path.split_once_str("/") else {
        return named(path).filter(|entry| entry.mode.is_blob()).map(|entry| entry.oid.to_owned());
    };
    let entry = named(folder).filter(|entry| entry.mode.is_tree())?;
    find_blob(repository, &repository.bytes(entry.oid.to_owned(), entry.filename).ok()?, rest)
}

//! Looks one path up in many commits, and lists the files that differ between two.

use std::cell::RefCell;

use bstr::{BStr, BString, ByteSlice};
use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::tree_entries::{TreeEntries, TreeEntry};
use super::{Difference, Pair, PathSet, Repository};
use crate::error::{Error, Result};
use crate::source::withholding::CommittedRules;
use crate::source::{BlobId, CommitId, File, display_path, paths};

/// A path that is followed through history.
pub(crate) struct Trail {
    /// As snapshots hold it.
    pub(crate) path: BString,
    repository_path: BString,
    /// Where the rest of the path leads from a tree at some depth. Most commits share these trees.
    known: RefCell<FxHashMap<(usize, ObjectId), Option<PathObject>>>,
    /// The versions that a commit's own rules hide, each with those rules.
    hidden: RefCell<FxHashMap<ObjectId, CommittedRules>>,
}

/// What a path holds in one commit. Links and submodules hold nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PathObject {
    id: ObjectId,
    pub(crate) is_folder: bool,
}

impl PathObject {
    fn of(entry: TreeEntry<'_>) -> Option<Self> {
        let is_folder = entry.is_folder();
        (is_folder || entry.is_file()).then(|| Self { id: entry.id(), is_folder })
    }
}

impl Repository<'_> {
    pub(crate) fn trail(&self, path: &BStr) -> Result<Trail> {
        let repository_path = self.workspace.to_repository_path(path).ok_or_else(|| {
            let path = display_path(path);
            Error::new(format!("{path} is outside the repository, so it has no history"))
        })?;
        Ok(Trail {
            path: path.into(),
            repository_path,
            known: RefCell::default(),
            hidden: RefCell::default(),
        })
    }

    pub(crate) fn held(&mut self, commit: CommitId, trail: &Trail) -> Result<Option<PathObject>> {
        let mut known = trail.known.borrow_mut();
        let mut found = Some(PathObject { id: self.node(commit)?.tree.0, is_folder: true });
        let mut passed = Vec::new();
        let (mut folder, mut rules) = (BString::default(), CommittedRules::default());
        let names = trail.repository_path.split_str("/").filter(|name| !name.is_empty());
        for (depth, name) in names.enumerate() {
            let Some(PathObject { id, is_folder: true }) = found else {
                found = None;
                break;
            };
            if let Some(&held) = known.get(&(depth, id)) {
                found = held;
                break;
            }
            passed.push((depth, id));
            let tree = self.objects.object(id)?;
            rules = self.workspace.enter_tree(&rules, folder.as_ref(), &tree)?;
            folder.extend_from_slice(name);
            folder.push(b'/');
            found = TreeEntries::new(&tree, id.kind())
                .find(|entry| entry.name == name)
                .and_then(PathObject::of);
        }
        if let Some(held) = found
            && rules.hide(&self.workspace.top()?.join(paths::to_path(&trail.repository_path)))
        {
            trail.hidden.borrow_mut().insert(held.id, rules);
        }
        known.extend(passed.into_iter().map(|key| (key, found)));
        Ok(found)
    }

    /// `None` for a folder, and for a file that may not be read.
    pub(crate) fn file(&self, trail: &Trail, held: PathObject) -> Option<File> {
        if held.is_folder {
            return None;
        }
        let rules = trail.hidden.borrow().get(&held.id).cloned().unwrap_or_default();
        self.workspace.committed_file(trail.repository_path.as_ref(), BlobId(held.id), &rules)
    }

    /// The readable files that differ between two commits, by path.
    pub(crate) fn changed_files(
        &mut self,
        old: Option<CommitId>,
        new: CommitId,
        under: Option<&Trail>,
    ) -> Result<Vec<Pair>> {
        let extent = match under {
            Some(trail) => PathSet::of(self.workspace, std::slice::from_ref(&trail.path)),
            None => PathSet::everything(),
        };
        let old = old.map(|old| self.node(old)).transpose()?.map(|node| node.tree);
        let new = self.node(new)?.tree;
        let differences = self.objects.differences(old, new, &extent)?;
        Ok(differences.into_iter().filter_map(Difference::into_pair).collect())
    }
}

//! Turns a commit's tree objects into a tree of folders, less what its own ignore files hide. It reads
//! only the objects that differ from a neighbouring commit's.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bstr::{BStr, ByteSlice};
use gix::ObjectId;
use gix::glob::pattern::Case;
use gix::objs::tree::{EntryKind, EntryRef};
use rayon::prelude::*;

use super::disk::Stamp;
use super::folder::{Folder, MAX_DEPTH, NonFile, Record, RootTree, folder_order};
use super::patterns::{HIDING_FILES, PathKind, Patterns};
use super::repository::Repository;
use super::tree_object::Tree;
use super::{BlobId, Ignored, Revision, UNMERGED, paths};
use crate::error::Result;
use crate::monitor::Monitor;

/// The tree below one folder of a commit, with or without what its own ignore files hide.
pub(super) fn list(
    repository: &Repository,
    revision: Revision,
    folder: &BStr,
    ignored: Ignored,
) -> Result<Arc<Folder>> {
    Ok(TreeWalk::new(repository, &Monitor::default(), ignored)
        .start(revision, folder, None)?
        .folder)
}

pub(super) struct TreeWalk<'a> {
    repository: &'a Repository,
    monitor: &'a Monitor,
    ignored: Ignored,
    /// How many tree objects were read.
    pub(super) read: AtomicUsize,
}

/// The hiding rules in force, outermost first.
type Rules = Vec<FolderRules>;

#[derive(Clone)]
struct FolderRules {
    /// The length of the folder's prefix, which its patterns do not see.
    prefix_length: usize,
    patterns: Arc<Patterns>,
}

impl<'a> TreeWalk<'a> {
    pub(super) fn new(repository: &'a Repository, monitor: &'a Monitor, ignored: Ignored) -> Self {
        Self { repository, monitor, ignored, read: AtomicUsize::new(0) }
    }

    /// The tree below `folder`.
    pub(super) fn start(
        &self,
        revision: Revision,
        folder: &BStr,
        neighbour: Option<&RootTree>,
    ) -> Result<RootTree> {
        let mut tree = Tree::of(self.repository, revision)?;
        let (mut prefix, mut rules, mut outer) = (Vec::new(), Rules::new(), Stamp::NOTHING);
        for name in folder.split_str("/").filter(|name| !name.is_empty()) {
            let entries = tree.entries()?;
            outer = outer.and(self.add_rules(&prefix, &entries, &mut rules)?);
            let Some(entry) =
                entries.iter().find(|entry| entry.filename == name && entry.mode.is_tree())
            else {
                return Ok(RootTree::absent("not in this commit"));
            };
            prefix = [&prefix, name, b"/"].concat();
            tree = Tree::read(self.repository, entry.oid.to_owned(), prefix.as_bstr())?;
        }
        let neighbour = neighbour.filter(|tree| tree.above == outer).map(|tree| &tree.folder);
        Ok(RootTree { above: outer, folder: self.visit(tree.id, &prefix, &rules, neighbour, 0)? })
    }

    /// `neighbour` is this folder in another commit, under the same outer rules.
    fn visit(
        &self,
        id: ObjectId,
        prefix: &[u8],
        rules: &Rules,
        neighbour: Option<&Arc<Folder>>,
        depth: usize,
    ) -> Result<Arc<Folder>> {
        if let Some(same) = neighbour.filter(|folder| folder.basis.tree == Some(id)) {
            return Ok(Arc::clone(same));
        }
        if depth > MAX_DEPTH {
            return Ok(Arc::new(Folder::absent("nested too deeply")));
        }
        self.monitor.check()?;
        self.read.fetch_add(1, Relaxed);
        let tree = Tree::read(self.repository, id, prefix.as_bstr())?;
        let mut entries = tree.entries()?;
        let (mut folder, mut rules) = (Folder::default(), rules.clone());
        folder.basis.rules = self.add_rules(prefix, &entries, &mut rules)?;
        let neighbour = neighbour.filter(|neighbour| neighbour.basis.rules == folder.basis.rules);

        entries.sort_by_key(|entry| entry.filename);
        entries.dedup_by_key(|entry| entry.filename);
        entries
            .retain(|entry| paths::is_plain_name(entry.filename) && !hides(&rules, prefix, entry));
        let complete = self.add_leaves(&mut folder, prefix, &entries);
        entries.retain(|entry| entry.mode.is_tree());
        entries.sort_by(|left, right| folder_order(left.filename, right.filename));
        let children = entries.par_iter().map(|entry| {
            let prefix = [prefix, entry.filename, b"/"].concat();
            let neighbour = neighbour.and_then(|neighbour| neighbour.child(entry.filename));
            let child = self.visit(entry.oid.to_owned(), &prefix, &rules, neighbour, depth + 1)?;
            Ok((entry.filename.to_owned(), child))
        });
        // The first error by path, not the first that a thread met.
        folder.children = children.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
        let complete =
            complete && folder.children.iter().all(|(_, child)| child.basis.tree.is_some());
        folder.basis.tree = complete.then_some(id);
        Ok(Arc::new(folder))
    }

    /// Adds all but the folders, and tells whether every object that they need was there.
    fn add_leaves(&self, folder: &mut Folder, prefix: &[u8], entries: &[EntryRef<'_>]) -> bool {
        let mut complete = true;
        folder.files.reserve_exact(entries.len());
        for &EntryRef { mode, filename, oid } in entries {
            let other = match mode.kind() {
                EntryKind::Tree => continue,
                EntryKind::Blob | EntryKind::BlobExecutable => {
                    folder.push(filename, Record::clean(Stamp::UNSURE, 0, BlobId(oid.into())));
                    continue;
                }
                EntryKind::Commit if oid.is_null() => NonFile::absent(UNMERGED),
                EntryKind::Commit => {
                    NonFile::absent(format!("submodule at {}", oid.to_hex_with_len(8)))
                }
                EntryKind::Link => match self.repository.bytes(oid.into(), prefix.as_bstr()) {
                    Ok(target) => NonFile::Symlink { target: target.into() },
                    Err(_) => {
                        complete = false;
                        NonFile::absent("symlink that this clone lacks")
                    }
                },
            };
            folder.others.push((filename.to_owned(), other));
        }
        complete
    }

    /// Adds a folder's own hiding rules, and gives their stamp.
    fn add_rules(
        &self,
        prefix: &[u8],
        entries: &[EntryRef<'_>],
        rules: &mut Rules,
    ) -> Result<Stamp> {
        let (mut patterns, mut stamp) = (Patterns::default(), Stamp::NOTHING);
        if self.ignored == Ignored::Included {
            return Ok(stamp);
        }
        for name in HIDING_FILES {
            if let Some(entry) =
                entries.iter().find(|entry| entry.filename == name && entry.mode.is_blob())
            {
                let path = [prefix, name.as_bytes()].concat();
                patterns.add_ignores(&self.repository.bytes(entry.oid.into(), path.as_bstr())?);
                stamp = stamp.and(Stamp(xxhash_rust::xxh3::xxh3_64(entry.oid.as_bytes()) | 1));
            }
        }
        if stamp != Stamp::NOTHING {
            rules.push(FolderRules { prefix_length: prefix.len(), patterns: Arc::new(patterns) });
        }
        Ok(stamp)
    }
}

fn hides(rules: &Rules, prefix: &[u8], entry: &EntryRef<'_>) -> bool {
    let verdict = rules.iter().rev().find_map(|FolderRules { prefix_length, patterns }| {
        let path = [&prefix[*prefix_length..], entry.filename].concat();
        patterns.verdict(&path, PathKind::folder_if(entry.mode.is_tree()), Case::Sensitive)
    });
    verdict == Some(true)
}

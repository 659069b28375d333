//! The files of a commit or of git's index. Nothing else on disk bears on them but the rules that
//! withhold files.
//!
//! One manifest is remembered for each root, and any commit's is made from it by reading only the
//! trees that differ. So the store does not grow with the number of commits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use bstr::{BStr, BString, ByteSlice};
use gix::ObjectId;
use gix::glob::pattern::Case;
use gix::objs::TreeRefIter;
use gix::objs::tree::{EntryKind, EntryRef};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::disk::Stamp;
use super::folder::{Folder, MAX_DEPTH, Other, Record, folder_order};
use super::patterns::{HIDING_FILES, Patterns};
use super::repository::Repository;
use super::revisions::Replacements;
use super::snapshot::{Origin, Snapshot};
use super::{BlobId, Memo, Revision, UNMERGED, codec, display_path, paths};
use crate::error::{Error, Result};
use crate::monitor::Monitor;

/// Enough for both sides of a diff and the commit that an agent keeps asking about.
const KEPT: usize = 3;

/// The snapshots of the commits last asked for, oldest first.
#[derive(Default)]
pub(super) struct Manifests(Mutex<Vec<Arc<Manifest>>>);

struct Manifest {
    revision: Revision,
    /// `git replace` can give a commit another one.
    top: ObjectId,
    /// One for each root, with the stamp of the rules above it.
    trees: Vec<(Stamp, Arc<Folder>)>,
    snapshot: Arc<Snapshot>,
}

impl Manifests {
    pub(super) fn snapshot(
        &self,
        repository: &Arc<Repository>,
        bounds: &Bounds,
        revision: Revision,
        memo: &dyn Memo,
        monitor: &Monitor,
    ) -> Result<Arc<Snapshot>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = lock().clone();
        let top = Tree::id_of(repository, revision)?;
        if let Some(manifest) = kept.iter().find(|manifest| manifest.revision == revision) {
            if manifest.top == top && manifest.snapshot.has_current_rules() {
                return Ok(Arc::clone(&manifest.snapshot));
            }
            lock().retain(|manifest| manifest.revision != revision);
        }
        let mut trees = Vec::new();
        for (at, root) in bounds.roots.iter().enumerate() {
            let Ok(folder) = root.strip_prefix(&repository.top).map(paths::to_bytes) else {
                trees.push((Stamp::UNSURE, Arc::new(Folder::absent("not in this repository"))));
                continue;
            };
            let key = codec::key("manifest", &folder);
            let neighbour = kept.last().map(|last| last.trees[at].clone());
            let neighbour = neighbour.or_else(|| codec::decode(&memo.recall(&key)?));
            let walk = Walk::new(repository, monitor, false);
            let (outer, tree) = walk.start(revision, folder.as_bstr(), neighbour.as_ref())?;
            let (read, all) = (walk.read.into_inner(), tree.count().1);
            monitor.detail(|| format!("read {read} of {all} trees"));
            if kept.is_empty() && read * 4 > all {
                memo.remember(&key, &codec::encode(outer, &tree));
            }
            trees.push((outer, tree));
        }
        let tops = bounds
            .roots
            .iter()
            .zip(&trees)
            .map(|(root, (_, tree))| (bounds.name(root), tree.clone()));
        let origin = Origin::Stored(Arc::clone(repository), revision);
        let snapshot = Arc::new(Snapshot::new(origin, bounds, &tops.collect::<Vec<_>>())?);
        // What a partial clone lacks now, it may have next time.
        if trees.iter().all(|(outer, tree)| tree.basis.tree.is_some() || !outer.is_sure()) {
            let mut kept = lock();
            if kept.len() == KEPT {
                kept.remove(0);
            }
            kept.push(Arc::new(Manifest { revision, top, trees, snapshot: Arc::clone(&snapshot) }));
        }
        Ok(snapshot)
    }
}

/// The tree below one folder of a commit, with or without what its own ignore files hide.
pub(super) fn list(
    repository: &Repository,
    revision: Revision,
    folder: &BStr,
    hidden_too: bool,
) -> Result<Arc<Folder>> {
    Ok(Walk::new(repository, &Monitor::default(), hidden_too).start(revision, folder, None)?.1)
}

/// One tree object.
pub(super) struct Tree {
    id: ObjectId,
    bytes: Vec<u8>,
}

impl Tree {
    /// The top tree of a commit, or of git's index.
    pub(super) fn of(repository: &Repository, revision: Revision) -> Result<Self> {
        Self::read(repository, Self::id_of(repository, revision)?, "".into())
    }

    fn id_of(repository: &Repository, revision: Revision) -> Result<ObjectId> {
        let commit = match revision {
            Revision::Commit(commit) => commit,
            Revision::Staged(staged) => return Ok(staged.tree),
            Revision::WorkingTree => return Err(Error::new("the working tree is not in git")),
        };
        let name = BString::from(format!("commit {}", commit.short()));
        let object = Replacements::read(repository)?.object_of(commit);
        let bytes = repository.bytes(object, name.as_bstr())?;
        let id = bytes.lines().next().and_then(|line| line.strip_prefix(b"tree "));
        id.and_then(|hex| ObjectId::from_hex(hex).ok()).ok_or_else(|| damaged(name.as_bstr()))
    }

    pub(super) fn read(repository: &Repository, id: ObjectId, path: &BStr) -> Result<Self> {
        Ok(Self { id, bytes: repository.bytes(id, path)? })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn entries(&self) -> Result<Vec<EntryRef<'_>>> {
        let entries = TreeRefIter::from_bytes(&self.bytes, self.id.kind()).entries();
        entries.map_err(|_| damaged(format!("tree {}", self.id).as_str().into()))
    }
}

fn damaged(what: &BStr) -> Error {
    Error::new(format!("{} is damaged", display_path(what))).hint("run `git fsck`")
}

struct Walk<'a> {
    repository: &'a Repository,
    monitor: &'a Monitor,
    hidden_too: bool,
    read: AtomicUsize,
}

/// The hiding rules in force, outermost first, each with the length of its folder's prefix.
type Rules = Vec<(usize, Arc<Patterns>)>;

impl<'a> Walk<'a> {
    fn new(repository: &'a Repository, monitor: &'a Monitor, hidden_too: bool) -> Self {
        Self { repository, monitor, hidden_too, read: AtomicUsize::new(0) }
    }

    /// The tree below `folder`, and the stamp of the rules above it.
    fn start(
        &self,
        revision: Revision,
        folder: &BStr,
        neighbour: Option<&(Stamp, Arc<Folder>)>,
    ) -> Result<(Stamp, Arc<Folder>)> {
        let mut tree = Tree::of(self.repository, revision)?;
        let (mut prefix, mut rules, mut outer) = (Vec::new(), Rules::new(), Stamp::NOTHING);
        for name in folder.split_str("/").filter(|name| !name.is_empty()) {
            let entries = tree.entries()?;
            outer = outer.and(self.add_rules(&prefix, &entries, &mut rules)?);
            let Some(entry) = entries.iter().find(|it| it.filename == name && it.mode.is_tree())
            else {
                return Ok((Stamp::UNSURE, Arc::new(Folder::absent("not in this commit"))));
            };
            prefix = [&prefix, name, b"/"].concat();
            tree = Tree::read(self.repository, entry.oid.to_owned(), prefix.as_bstr())?;
        }
        let neighbour = neighbour.filter(|(stamp, _)| *stamp == outer).map(|(_, folder)| folder);
        Ok((outer, self.visit(tree.id, &prefix, &rules, neighbour, 0)?))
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
        let complete = complete && folder.children.iter().all(|it| it.1.basis.tree.is_some());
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
                    folder.push(
                        filename,
                        Record::new(Stamp::UNSURE, 0, Some(BlobId(oid.into())), true),
                    );
                    continue;
                }
                EntryKind::Commit if oid.is_null() => Other::absent(UNMERGED),
                EntryKind::Commit => {
                    Other::absent(format!("submodule at {}", oid.to_hex_with_len(8)))
                }
                EntryKind::Link => match self.repository.bytes(oid.into(), prefix.as_bstr()) {
                    Ok(target) => Other::Symlink { target: target.into() },
                    Err(_) => {
                        complete = false;
                        Other::absent("symlink that this clone lacks")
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
        for name in HIDING_FILES.iter().filter(|_| !self.hidden_too) {
            if let Some(entry) = entries.iter().find(|it| it.filename == name && it.mode.is_blob())
            {
                let path = [prefix, name.as_bytes()].concat();
                patterns.add_ignores(&self.repository.bytes(entry.oid.into(), path.as_bstr())?);
                stamp = stamp.and(Stamp(xxhash_rust::xxh3::xxh3_64(entry.oid.as_bytes()) | 1));
            }
        }
        if stamp != Stamp::NOTHING {
            rules.push((prefix.len(), Arc::new(patterns)));
        }
        Ok(stamp)
    }
}

fn hides(rules: &Rules, prefix: &[u8], entry: &EntryRef<'_>) -> bool {
    let verdict = rules.iter().rev().find_map(|(start, patterns)| {
        let path = [&prefix[*start..], entry.filename].concat();
        patterns.verdict(&path, entry.mode.is_tree(), Case::Sensitive)
    });
    verdict == Some(true)
}

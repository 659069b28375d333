//! Looks one path up in many commits, and compares two commits' trees.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bstr::{BStr, BString, ByteSlice};
use gix::ObjectId;
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;
use rustc_hash::FxHashMap;

use super::Repository;
use crate::error::{Error, Result};
use crate::source::content::Naming;
use crate::source::{BlobId, CommitId, Content, File, display_path};

/// A path that is followed through history.
pub(crate) struct Trail {
    /// As snapshots hold it.
    pub(crate) path: BString,
    repository_path: BString,
    /// Where the rest of the path leads from a tree at some depth. Most commits share these trees.
    known: RefCell<FxHashMap<(usize, ObjectId), Option<Entry>>>,
}

/// What a path holds in one commit. Links and submodules hold nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    id: ObjectId,
    pub(crate) folder: bool,
}

impl Entry {
    fn of(entry: EntryRef<'_>) -> Option<Self> {
        let folder = entry.mode.is_tree();
        (folder || entry.mode.is_blob()).then(|| Self { id: entry.oid.into(), folder })
    }
}

/// One file on the two sides of a change.
#[derive(Clone)]
pub(crate) struct Pair {
    pub(crate) old: Option<File>,
    pub(crate) new: Option<File>,
}

impl Pair {
    /// The new path, or the old one of a removed file.
    pub(crate) fn path(&self) -> &BStr {
        self.new.as_ref().or(self.old.as_ref()).map(File::path).unwrap_or_default()
    }
}

impl Repository<'_> {
    pub(crate) fn trail(&self, path: &BStr) -> Result<Trail> {
        let repository_path = self.workspace.to_repository_path(path).ok_or_else(|| {
            Error::new(format!(
                "{} is outside the repository, so it has no history",
                display_path(path)
            ))
        })?;
        Ok(Trail { path: path.into(), repository_path, known: RefCell::default() })
    }

    pub(crate) fn entry(&mut self, commit: CommitId, trail: &Trail) -> Result<Option<Entry>> {
        let mut known = trail.known.borrow_mut();
        let mut found = Some(Entry { id: self.node(commit)?.tree, folder: true });
        let mut passed = Vec::new();
        let names = trail.repository_path.split_str("/").filter(|name| !name.is_empty());
        for (depth, name) in names.enumerate() {
            let Some(Entry { id, folder: true }) = found else {
                found = None;
                break;
            };
            if let Some(&entry) = known.get(&(depth, id)) {
                found = entry;
                break;
            }
            passed.push((depth, id));
            found = self.entries(id)?.find(|entry| entry.filename == name).and_then(Entry::of);
        }
        known.extend(passed.into_iter().map(|key| (key, found)));
        Ok(found)
    }

    /// `None` for a folder, and for a file that may not be read.
    pub(crate) fn file(&self, trail: &Trail, entry: Entry) -> Option<File> {
        let path = trail.repository_path.as_bstr();
        (!entry.folder).then(|| self.workspace.committed_file(path, BlobId(entry.id)))?
    }

    /// As `File::read`, but quicker for one version after another.
    pub(crate) fn read(&mut self, file: &File) -> Result<Content> {
        match file.blob().map(|blob| (blob, self.object(blob.0))) {
            Some((blob, Ok(bytes))) => file.content(bytes.to_vec(), Naming::Known(blob)),
            _ => file.read(),
        }
    }

    /// The readable files that differ between two commits, by path. Equal trees are not opened.
    pub(crate) fn differences(
        &mut self,
        old: Option<CommitId>,
        new: CommitId,
        under: Option<&Trail>,
    ) -> Result<Vec<Pair>> {
        let mut top = |commit| match under {
            Some(trail) => self.entry(commit, trail),
            None => Ok(Some(Entry { id: self.node(commit)?.tree, folder: true })),
        };
        let sides = [old.map(&mut top).transpose()?.flatten(), top(new)?];
        let folder = under.map(|trail| trail.repository_path.clone()).unwrap_or_default();
        let mut pending = vec![(folder, sides)];
        let mut pairs = Vec::new();
        while let Some((path, sides)) = pending.pop() {
            let [old, new] = sides.map(|side| {
                let entry = side.filter(|entry| !entry.folder)?;
                self.workspace.committed_file(path.as_bstr(), BlobId(entry.id))
            });
            if old.is_some() || new.is_some() {
                pairs.push(Pair { old, new });
            }
            let mut children = BTreeMap::<BString, [Option<Entry>; 2]>::new();
            for (index, side) in sides.into_iter().enumerate() {
                let Some(Entry { id, folder: true }) = side else { continue };
                for entry in self.entries(id)? {
                    children.entry(entry.filename.into()).or_default()[index] = Entry::of(entry);
                }
            }
            for (name, sides) in children.into_iter().filter(|(_, [old, new])| old != new) {
                let separator: &[u8] = if path.is_empty() { b"" } else { b"/" };
                pending.push(([&path, separator, &name].concat().into(), sides));
            }
        }
        pairs.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(pairs)
    }

    pub(super) fn entries(&mut self, tree: ObjectId) -> Result<impl Iterator<Item = EntryRef<'_>>> {
        let bytes = if tree.is_empty_tree() { &[] } else { self.object(tree)? };
        Ok(TreeRefIter::from_bytes(bytes, tree.kind()).map_while(Result::ok))
    }
}

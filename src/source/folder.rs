//! A tree of folders, from a commit or from disk. Folders are immutable and shared, so the tree after
//! a change is the old one but for the folders on the way to that change.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use bstr::BString;

use super::BlobId;
use super::disk::Stamp;

/// Deeper folders are named and not entered, which bounds every recursion over a tree.
pub(super) const MAX_DEPTH: usize = 128;

pub(super) const SPARSE: &str = "outside the sparse checkout";

/// The folders below one root.
#[derive(Clone)]
pub(super) struct RootTree {
    /// The stamp of what lies above the root and bears on its listing.
    pub(super) above: Stamp,
    pub(super) folder: Arc<Folder>,
}

#[derive(Clone, Default)]
pub(super) struct Folder {
    pub(super) basis: Basis,
    /// The files' names, end to end.
    pub(super) names: Vec<u8>,
    /// By name.
    pub(super) files: Vec<Record>,
    /// In `folder_order`.
    pub(super) children: Vec<(BString, Arc<Folder>)>,
    /// An empty name stands for this folder itself.
    pub(super) others: Vec<(BString, NonFile)>,
}

/// What a folder's list of entries was made from. While that holds, so does the list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Basis {
    /// In a commit: the tree, unless some object below it was missing.
    pub(super) tree: Option<gix::ObjectId>,
    /// On disk: the folder's own stamp, which changes when an entry comes or goes.
    pub(super) entries: Stamp,
    /// The stamp of its rule files and, at the top of a repository, of git's index.
    pub(super) rules: Stamp,
    /// Which rule files it has.
    pub(super) marks: u8,
    /// Whether git ignores it, so that only its tracked files count.
    pub(super) ignored: bool,
}

#[derive(Clone)]
pub(super) struct Record {
    pub(super) name_end: u32,
    pub(super) stamp: Stamp,
    pub(super) size: u64,
    /// The id in the commit, or in git's index.
    pub(super) listed: Option<BlobId>,
    /// Whether `listed` is the id of the file with this stamp.
    pub(super) clean: bool,
    /// Whether git would call the file unchanged from `listed`, be its bytes converted or not.
    pub(super) staged: bool,
    pub(super) learned: OnceLock<Box<Learned>>,
}

/// What reading a file told of it.
#[derive(Clone, Copy)]
pub(super) struct Learned {
    pub(super) blob: BlobId,
    /// Whether the file then still had the stamp that it was listed with.
    pub(super) is_as_listed: bool,
}

/// Something a snapshot lists but holds no text for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum NonFile {
    Symlink {
        target: BString,
    },
    /// An uninitialised submodule, a FIFO, an unreadable folder: the reason is a few words.
    Absent {
        reason: String,
    },
}

impl RootTree {
    /// A root that is named but not entered.
    pub(super) fn absent(reason: &str) -> Self {
        Self { above: Stamp::UNSURE, folder: Arc::new(Folder::absent(reason)) }
    }
}

impl Folder {
    /// A folder that is named but not entered.
    pub(super) fn absent(reason: impl Into<String>) -> Self {
        Self { others: vec![(BString::default(), NonFile::absent(reason))], ..Self::default() }
    }

    /// Adds a file, whose name must come after the others.
    pub(super) fn push(&mut self, name: &[u8], record: Record) {
        self.names.extend_from_slice(name);
        self.files.push(Record { name_end: self.names.len() as u32, ..record });
    }

    pub(super) fn name(&self, file: usize) -> &[u8] {
        let start = file.checked_sub(1).map_or(0, |before| self.files[before].name_end);
        &self.names[start as usize..self.files[file].name_end as usize]
    }

    pub(super) fn file(&self, name: &[u8]) -> Option<&Record> {
        let at = partition_point(self.files.len(), |file| self.name(file) < name);
        let record = self.files.get(at)?;
        (self.name(at) == name).then_some(record)
    }

    pub(super) fn child(&self, name: &[u8]) -> Option<&Arc<Self>> {
        let at = self.children.binary_search_by(|(child, _)| folder_order(child, name)).ok()?;
        Some(&self.children[at].1)
    }

    /// How many files the tree holds.
    pub(super) fn file_count(&self) -> usize {
        self.files.len() + self.children.iter().map(|(_, child)| child.file_count()).sum::<usize>()
    }

    /// How many folders the tree holds, with this one.
    pub(super) fn folder_count(&self) -> usize {
        1 + self.children.iter().map(|(_, child)| child.folder_count()).sum::<usize>()
    }
}

impl Record {
    /// A file that may differ from the blob that it is listed with.
    pub(super) fn new(stamp: Stamp, size: u64, listed: Option<BlobId>) -> Self {
        let learned = OnceLock::new();
        Self { name_end: 0, stamp, size, listed, clean: false, staged: false, learned }
    }

    /// A file that is known to hold this blob.
    pub(super) fn clean(stamp: Stamp, size: u64, blob: BlobId) -> Self {
        Self { clean: true, staged: true, ..Self::new(stamp, size, Some(blob)) }
    }

    /// The id to answer from.
    pub(super) fn blob(&self) -> Option<BlobId> {
        if self.clean { self.listed } else { self.learned.get().map(|learned| learned.blob) }
    }

    /// The id of any file that has this stamp.
    pub(super) fn proven_blob(&self) -> Option<BlobId> {
        if self.was_overtaken() { None } else { self.blob() }
    }

    /// Whether this record describes a file that has this stamp now.
    pub(super) fn holds_for(&self, stamp: Stamp) -> bool {
        self.stamp.vouches_for(stamp) && !self.was_overtaken()
    }

    fn was_overtaken(&self) -> bool {
        self.learned.get().is_some_and(|learned| !learned.is_as_listed)
    }
}

impl NonFile {
    pub(super) fn absent(reason: impl Into<String>) -> Self {
        Self::Absent { reason: reason.into() }
    }
}

/// The order of two folders' paths: as in git, a folder sorts as its name with a `/`.
pub(super) fn folder_order(left: &[u8], right: &[u8]) -> Ordering {
    left.iter().chain(b"/").cmp(right.iter().chain(b"/"))
}

/// The first of `0..len` for which `before` is false.
pub(super) fn partition_point(len: usize, before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low + (high - low) / 2;
        if before(middle) { low = middle + 1 } else { high = middle }
    }
    low
}

//! The files under the roots at one revision, numbered in the order of their paths. A flat view of
//! trees of folders; it does not know how they were found.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::content::Naming;
use super::disk::Stamp;
use super::file::OnDisk;
use super::folder::{Folder, NonFile, Record, SPARSE, partition_point};
use super::repository::Repository;
use super::withholding::Screening;
use super::{BlobId, Encoding, File, FileId, Revision, paths};
use crate::error::Result;
use crate::monitor::Monitor;

/// The files under the roots at one revision, sorted by path.
pub(crate) struct Snapshot {
    origin: SnapshotOrigin,
    encoding: Encoding,
    /// Every path, end to end.
    paths: Vec<u8>,
    addresses: Vec<FileAddress>,
    /// The files that the screening took out of `addresses`.
    withheld: Vec<FileAddress>,
    screening: Screening,
    folders: Vec<Arc<Folder>>,
    others: Vec<(BString, NonFile)>,
    /// The prefixes of the folders that git ignores, which are here for their tracked files alone.
    ignored: Vec<BString>,
    /// The first root, as a prefix, if there are several.
    first_root: Option<BString>,
    identified: AtomicBool,
}

/// Where a snapshot's files are read from.
pub(super) enum SnapshotOrigin {
    Disk {
        root: Arc<Path>,
        hash: gix::hash::Kind,
    },
    /// A commit, or git's index.
    Stored(Arc<Repository>, Revision),
}

/// Where one file's path lies in `paths`, and its record in `folders`.
#[derive(Clone, Copy)]
struct FileAddress {
    path_start: usize,
    path_length: u32,
    folder: u32,
    file: u32,
}

impl Snapshot {
    /// Joins trees, each given with the path of its top as snapshots name it. What is withheld
    /// is named among the absent places, and has no file.
    pub(super) fn new(
        origin: SnapshotOrigin,
        bounds: &Bounds,
        trees: &[(BString, Arc<Folder>)],
    ) -> Result<Self> {
        let files = trees.iter().map(|(_, tree)| tree.file_count()).sum();
        let root = paths::as_prefix(paths::to_bytes(&bounds.root));
        let mut snapshot = Self {
            screening: Screening::new(bounds, &origin, trees)?,
            withheld: Vec::new(),
            identified: matches!(origin, SnapshotOrigin::Stored(..)).into(),
            origin,
            encoding: bounds.encoding,
            paths: Vec::with_capacity(files * 48),
            addresses: Vec::with_capacity(files),
            folders: Vec::new(),
            others: Vec::new(),
            ignored: Vec::new(),
            first_root: (trees.len() > 1).then(|| root.clone()),
        };
        for (top, tree) in trees {
            snapshot.add(&paths::as_prefix(top.clone()), tree, &root);
        }
        // One tree is in order already, unless it lies around the root.
        if !matches!(trees, [(top, _)] if top.is_empty() || !root.starts_with(top)) {
            let Self { paths, addresses, .. } = &mut snapshot;
            addresses.sort_by_key(|address| &paths[address.path()]);
            addresses.dedup_by_key(|address| &paths[address.path()]);
        }
        snapshot.withhold();
        snapshot.others.sort_by(|left, right| left.0.cmp(&right.0));
        snapshot.others.dedup();
        Ok(snapshot)
    }

    fn withhold(&mut self) {
        if self.screening.left_out().is_empty() {
            return;
        }
        let is_withheld = |path: &[u8]| self.screening.reason_for(path.as_bstr()).is_some();
        self.withheld = self
            .addresses
            .extract_if(.., |address| is_withheld(&self.paths[address.path()]))
            .collect();
        self.others.retain(|(path, _)| !is_withheld(path));
        for (path, reason) in self.screening.left_out() {
            self.others.push((path.clone(), NonFile::absent(&**reason)));
        }
    }

    /// The files that were left out, by path, each with the reason. None of them can be read.
    pub(crate) fn withheld(&self) -> impl Iterator<Item = (File, &str)> {
        self.withheld.iter().filter_map(|&address| {
            let reason = self.screening.reason_for(self.paths[address.path()].as_bstr())?;
            Some((self.file_in(address), &**reason))
        })
    }

    /// One file for each withheld file or folder. It is empty, and reading it fails with the rule.
    pub(super) fn stand_ins(&self, root: &Arc<Path>) -> impl Iterator<Item = File> {
        self.screening.left_out().iter().map(|(path, _)| {
            let seen = OnDisk {
                root: Arc::clone(root),
                size: 0,
                stamp: Stamp::UNSURE,
                blob: None,
                staged: None,
                otherwise: Naming::Hashed(gix::hash::Kind::Sha1),
            };
            File::on_disk(
                path.clone(),
                seen,
                self.screening.clearance(path.as_bstr()),
                self.encoding,
            )
        })
    }

    /// Whether the rules that withhold files are as they were when this snapshot was taken.
    pub(super) fn has_current_rules(&self) -> bool {
        self.screening.is_current()
    }

    fn add(&mut self, prefix: &[u8], folder: &Arc<Folder>, root: &[u8]) {
        let prefix = prefix.strip_prefix(root).unwrap_or(prefix);
        let number = self.folders.len() as u32;
        self.folders.push(Arc::clone(folder));
        if folder.basis.ignored && !prefix.is_empty() {
            self.ignored.push(prefix.into());
        }
        let mut children = folder.children.iter().peekable();
        for file in 0..folder.files.len() {
            let name = folder.name(file);
            let comes_first = |(child, _): &&(BString, _)| child.iter().chain(b"/").lt(name);
            while let Some((child, below)) = children.next_if(comes_first) {
                self.add(&[prefix, child, b"/"].concat(), below, root);
            }
            let (path_start, path_length) = (self.paths.len(), (prefix.len() + name.len()) as u32);
            self.paths.extend_from_slice(prefix);
            self.paths.extend_from_slice(name);
            self.addresses.push(FileAddress {
                path_start,
                path_length,
                folder: number,
                file: file as u32,
            });
        }
        for (child, below) in children {
            self.add(&[prefix, child, b"/"].concat(), below, root);
        }
        for (name, other) in &folder.others {
            let path = [prefix, name].concat();
            let path =
                if path.is_empty() { b"." } else { path.strip_suffix(b"/").unwrap_or(&path) };
            self.others.push((path.into(), other.clone()));
        }
    }

    pub(crate) fn revision(&self) -> Revision {
        self.origin.revision()
    }

    pub(crate) fn len(&self) -> usize {
        self.addresses.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.len() as u32).map(FileId)
    }

    pub(crate) fn path(&self, id: FileId) -> &BStr {
        self.paths[self.addresses[id.0 as usize].path()].as_bstr()
    }

    /// What makes the first root's paths absolute, as the others' are. `None` if it is the only one.
    pub(crate) fn first_root(&self) -> Option<&BStr> {
        self.first_root.as_ref().map(|root| root.as_bstr())
    }

    pub(crate) fn find(&self, path: &BStr) -> Option<FileId> {
        let at =
            self.addresses.binary_search_by(|address| self.paths[address.path()].cmp(path)).ok()?;
        Some(FileId(at as u32))
    }

    /// The files below a folder; the empty path stands for all the roots.
    pub(crate) fn under(&self, folder: &BStr) -> impl Iterator<Item = FileId> + use<> {
        let prefix = paths::as_prefix(folder.to_owned());
        let path = |at| self.path(FileId(at as u32));
        let start = partition_point(self.len(), |at| path(at) < prefix);
        let end = partition_point(self.len(), |at| at < start || path(at).starts_with(&prefix));
        (start as u32..end as u32).map(FileId)
    }

    /// Whether a folder below the root is ignored as a whole, though some files in it are tracked.
    pub(crate) fn is_ignored(&self, folder: &BStr) -> bool {
        self.ignored.contains(&paths::as_prefix(folder.to_owned()))
    }

    /// The blob id if it is known without reading the file. `Workspace::identify` learns the rest.
    pub(crate) fn blob(&self, id: FileId) -> Option<BlobId> {
        self.record(id).blob()
    }

    pub(crate) fn file(&self, id: FileId) -> File {
        self.file_in(self.addresses[id.0 as usize])
    }

    fn file_in(&self, address: FileAddress) -> File {
        let (path, record) = (BString::from(&self.paths[address.path()]), self.record_in(address));
        let clearance = self.screening.clearance(path.as_bstr());
        match &self.origin {
            SnapshotOrigin::Stored(repository, _) => {
                let blob = record.listed.unwrap_or(BlobId(repository.hash.null()));
                File::committed(path, repository, blob, clearance, self.encoding)
            }
            SnapshotOrigin::Disk { root, hash } => {
                let seen = OnDisk {
                    root: Arc::clone(root),
                    size: record.size,
                    stamp: record.stamp,
                    blob: record.proven_blob(),
                    staged: if record.staged { record.listed } else { None },
                    otherwise: record.listed.map_or(Naming::Hashed(*hash), Naming::Near),
                };
                File::on_disk(path, seen, clearance, self.encoding)
            }
        }
    }

    /// Whether a path is missing only because a sparse checkout leaves it out.
    pub(crate) fn is_sparse(&self, path: &BStr) -> bool {
        let ends = path.find_iter("/").chain([path.len()]);
        ends.map(|end| &path[..end]).any(|place| {
            let at = self.others.binary_search_by(|(other, _)| other.as_bstr().cmp(place));
            at.is_ok_and(
                |at| matches!(&self.others[at].1, NonFile::Absent { reason } if reason == SPARSE),
            )
        })
    }

    /// Sorted by path.
    pub(crate) fn others(&self) -> &[(BString, NonFile)] {
        &self.others
    }

    /// The places whose contents are not here to be read, each with the reason.
    pub(crate) fn absent(&self) -> impl Iterator<Item = (&BStr, &str)> {
        self.others.iter().filter_map(|(path, other)| match other {
            NonFile::Absent { reason } => Some((path.as_bstr(), reason.as_str())),
            NonFile::Symlink { .. } => None,
        })
    }

    /// Hashes the files whose ids are unknown, and tells how many bytes of reading that is worth.
    /// A file that cannot be read stays unknown; whoever needs it will get the error.
    pub(super) fn identify(&self, monitor: &Monitor) -> Result<u64> {
        /// Opening a file costs about as much as hashing this many bytes.
        const OPENING: u64 = 4096;
        if self.identified.load(SeqCst) {
            return Ok(0);
        }
        let unknown: Vec<_> = self.ids().filter(|&id| self.blob(id).is_none()).collect();
        let work = AtomicU64::new(0);
        let learn = |&id: &FileId| {
            monitor.check()?;
            if let Ok(learned) = self.file(id).identify() {
                self.record(id).learned.get_or_init(|| Box::new(learned));
                if learned.is_as_listed {
                    work.fetch_add(self.record(id).size + OPENING, Relaxed);
                }
            }
            Ok(())
        };
        // A few files are hashed sooner than the pool's threads wake.
        if unknown.len() < 4 {
            unknown.iter().try_for_each(learn)?;
        } else {
            unknown.par_iter().try_for_each(learn)?;
        }
        monitor.detail(|| format!("hashed {} files", unknown.len()));
        self.identified.store(true, SeqCst);
        Ok(work.into_inner())
    }

    fn record(&self, id: FileId) -> &Record {
        self.record_in(self.addresses[id.0 as usize])
    }

    fn record_in(&self, address: FileAddress) -> &Record {
        &self.folders[address.folder as usize].files[address.file as usize]
    }
}

impl SnapshotOrigin {
    fn revision(&self) -> Revision {
        match self {
            Self::Disk { .. } => Revision::WorkingTree,
            Self::Stored(_, revision) => *revision,
        }
    }
}

impl FileAddress {
    fn path(&self) -> Range<usize> {
        self.path_start..self.path_start + self.path_length as usize
    }
}

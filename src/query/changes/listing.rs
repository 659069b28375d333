//! Lists the files that differ between two sides, reading only those whose blob is unknown.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::file::{FileChange, Status};
use super::sides::Sides;
use crate::error::{ErrorKind, Result};
use crate::query::Reader;
use crate::source::history::Pair;
use crate::source::{
    File, Located, MAX_WHOLE_FILE, Other, Revision, Snapshot, display_path, folder, lies_in,
};

/// Everything that differs under the roots, and in the folders named outside them.
#[derive(Default)]
pub(crate) struct Listing {
    /// By path.
    pub(crate) pairs: Vec<Pair>,
    /// Links, submodules and what could not be listed.
    pub(super) others: Vec<FileChange>,
    /// Folders that belong to another repository.
    pub(super) foreign: BTreeSet<BString>,
}

impl Listing {
    pub(crate) fn new(reader: &Reader<'_>, sides: &Sides, named: &[BString]) -> Result<Self> {
        let revisions = [sides.old.revision(), sides.new.revision()];
        let take = |revision: Option<Revision>| match revision {
            Some(at) if at == reader.revision => Ok(Some(Arc::clone(reader.catalog()?.snapshot()))),
            Some(at) => reader.workspace.snapshot(at, reader.index, reader.monitor).map(Some),
            None => Ok(None),
        };
        let (old, new) = (take(revisions[0])?, take(revisions[1])?);
        let snapshots = [old.as_deref(), new.as_deref()];
        let mut found = BTreeMap::<BString, Pair>::new();
        let mut add = |pair: Pair| drop(found.insert(pair.path().into(), pair));
        unequal(snapshots).for_each(&mut add);
        for path in named.iter().filter(|path| !path.is_empty()) {
            let covers = |snapshot: &&Snapshot| snapshot.under(path.as_ref()).next().is_some();
            if !snapshots.iter().flatten().any(covers) {
                uncovered(reader, revisions, path.as_ref())?.into_iter().for_each(&mut add);
            }
        }
        let mut listing = Self { others: others(snapshots), ..Self::default() };
        for pair in found.into_values() {
            listing.admit(reader, revisions, new.as_deref(), pair)?;
        }
        listing.pairs = listing.pairs.into_par_iter().filter(differs).collect();
        Ok(listing)
    }

    /// A file that one snapshot lacks may yet be there: ignored, or outside a sparse checkout.
    fn admit(
        &mut self,
        reader: &Reader<'_>,
        revisions: [Option<Revision>; 2],
        new: Option<&Snapshot>,
        mut pair: Pair,
    ) -> Result<()> {
        reader.monitor.check()?;
        let path = BString::from(pair.path());
        if pair.old.is_none() && revisions[1] == Some(Revision::WorkingTree) {
            let folder = folder(&path).as_bstr();
            if self.foreign.iter().any(|known| lies_in(path.as_ref(), known.as_ref())) {
                return Ok(());
            }
            if let Some(foreign) = reader.workspace.foreign_folder(folder) {
                self.foreign.insert(foreign);
                return Ok(());
            }
        }
        // Under another path it was reached through a link.
        let look = |revision| {
            file_at(reader, revision, path.as_ref()).ok()?.filter(|file| file.path() == path)
        };
        if pair.new.is_none() {
            let on_disk = new.filter(|new| new.revision() == Revision::WorkingTree);
            if let Some((at, Other::Absent { reason })) =
                on_disk.and_then(|new| other_at(new, path.as_ref()))
                && !new.is_some_and(|new| new.is_sparse(path.as_ref()))
            {
                if self.others.last().is_none_or(|last| last.path != *at) {
                    self.others.push(FileChange::new(
                        at.clone(),
                        Status::Unread,
                        Some(reason.clone()),
                    ));
                }
                return Ok(());
            } else if new.is_some_and(|new| new.is_sparse(path.as_ref())) {
                pair.new = look(Some(Revision::Commit(reader.workspace.commit("HEAD")?)));
            } else {
                pair.new = look(revisions[1]);
            }
        } else if pair.old.is_none() {
            pair.old = look(revisions[0]);
        }
        self.pairs.push(pair);
        Ok(())
    }
}

/// The file at this path, if that side has one.
pub(crate) fn file_at(
    reader: &Reader<'_>,
    revision: Option<Revision>,
    path: &BStr,
) -> Result<Option<File>> {
    Ok(match located(reader, revision, path)? {
        Some(Located::File(file)) => Some(file),
        _ => None,
    })
}

/// A file named outright, as the snapshot has it. Only that knows which blob a file stands for when
/// git converts it on checkout, as for CRLF line ends or LFS.
pub(crate) fn as_listed(reader: &Reader<'_>, file: File) -> Result<File> {
    if file.blob().is_some() || reader.revision != Revision::WorkingTree {
        return Ok(file);
    }
    let snapshot = reader.catalog()?.snapshot();
    Ok(snapshot.find(file.path()).map_or(file, |id| snapshot.file(id)))
}

pub(super) fn located(
    reader: &Reader<'_>,
    revision: Option<Revision>,
    path: &BStr,
) -> Result<Option<Located>> {
    let typed = if path.is_empty() { ".".into() } else { display_path(path) };
    match revision.map(|revision| reader.workspace.locate(revision, &typed)).transpose() {
        Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
        located => located,
    }
}

/// The files of two snapshots, less those known to have one blob on both sides.
fn unequal([old, new]: [Option<&Snapshot>; 2]) -> impl Iterator<Item = Pair> {
    let mut ids = [old, new].map(|side| {
        side.into_iter().flat_map(|side| side.ids().map(move |id| (side, id))).peekable()
    });
    std::iter::from_fn(move || {
        loop {
            let first = ids
                .iter_mut()
                .filter_map(|ids| ids.peek().map(|(side, id)| side.path(*id)))
                .min()?;
            let [old, new] =
                ids.each_mut().map(|ids| ids.next_if(|(side, id)| side.path(*id) == first));
            let blobs = [old, new].map(|file| file.and_then(|(side, id)| side.blob(id)));
            if blobs[0].is_none() || blobs[0] != blobs[1] {
                let [old, new] = [old, new].map(|file| file.map(|(side, id)| side.file(id)));
                return Some(Pair { old, new });
            }
        }
    })
}

/// A file or folder that no snapshot covers, because it is ignored or outside the root.
fn uncovered(
    reader: &Reader<'_>,
    revisions: [Option<Revision>; 2],
    path: &BStr,
) -> Result<Vec<Pair>> {
    let mut pairs = BTreeMap::<BString, [Option<File>; 2]>::new();
    for (index, revision) in revisions.into_iter().enumerate() {
        let files = match (revision, located(reader, revision, path)?) {
            (_, Some(Located::File(file))) => vec![file],
            (Some(at), Some(Located::Folder(folder))) => {
                reader.workspace.list(at, folder.as_ref(), false)?
            }
            _ => Vec::new(),
        };
        for file in files {
            let sides = pairs.entry(file.path().into()).or_default();
            sides[index] = Some(file);
        }
    }
    Ok(pairs.into_values().map(|[old, new]| Pair { old, new }).collect())
}

/// A file that cannot be read counts as different, so that the answer names it.
pub(crate) fn differs(pair: &Pair) -> bool {
    let (Some(old), Some(new)) = (&pair.old, &pair.new) else { return true };
    if let (Some(blob), Some(other)) = (old.blob(), new.staged().or(new.blob())) {
        return blob != other;
    }
    let small = |file: &File| file.size().is_ok_and(|size| size <= MAX_WHOLE_FILE);
    let read = |file: &File| small(file).then(|| file.read().ok()).flatten();
    let (Some(old), Some(new)) = (read(old), read(new)) else { return true };
    old.bytes() != new.bytes() && old.blob() != new.blob()
}

fn other_at<'a>(snapshot: &'a Snapshot, path: &BStr) -> Option<&'a (BString, Other)> {
    snapshot.others().iter().find(|(at, _)| lies_in(path, at.as_ref()))
}

/// The links that differ, and between two commits the submodules too.
fn others(snapshots: [Option<&Snapshot>; 2]) -> Vec<FileChange> {
    let committed = snapshots[1].is_some_and(|new| new.revision() != Revision::WorkingTree);
    let mut found = BTreeMap::<&BString, [Option<String>; 2]>::new();
    for (index, snapshot) in snapshots.into_iter().enumerate() {
        for (path, other) in snapshot.map_or(&[][..], Snapshot::others) {
            found.entry(path).or_default()[index] = match other {
                Other::Symlink { target } => {
                    Some(format!("link to {}", display_path(target.as_ref())))
                }
                Other::Absent { reason } => committed.then(|| reason.clone()),
            };
        }
    }
    let change = |(path, sides): (&BString, [Option<String>; 2])| {
        let (status, remark) = match sides {
            [Some(old), Some(new)] if old != new => (Status::Edited, format!("{new}, was {old}")),
            [None, Some(new)] => (Status::Added, new),
            [Some(_), None] if snapshots[1].is_some_and(|new| new.is_sparse(path.as_ref())) => {
                return None;
            }
            [Some(old), None] => (Status::Removed, old),
            _ => return None,
        };
        Some(FileChange::new(path.clone(), status, Some(remark)))
    };
    found.into_iter().filter_map(change).collect()
}

//! Lists the files that differ between two sides, reading only those whose blob is unknown.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::file::{FileChange, Status};
use super::lookup::{file_at, located};
use super::sides::Sides;
use super::textless::{others, withheld};
use crate::error::Result;
use crate::query::Reader;
use crate::source::history::Pair;
use crate::source::{
    Caveat, Ignored, Located, Revision, Snapshot, UNMERGED, differs, folder, lies_in,
};

/// Everything that differs under the roots, and in the folders named outside them.
#[derive(Default)]
pub(crate) struct ChangedPaths {
    /// By path. A file on disk is as git would store it.
    pub(crate) pairs: Vec<Pair>,
    /// Links, submodules and what could not be listed.
    pub(super) others: Vec<FileChange>,
    /// Folders that belong to another repository.
    pub(super) foreign: BTreeSet<BString>,
    pub(super) caveats: Vec<(BString, Caveat)>,
    /// The old side's snapshot, and then the new side's.
    pub(super) snapshots: [Option<Arc<Snapshot>>; 2],
}

impl ChangedPaths {
    pub(crate) fn new(reader: &Reader<'_>, sides: &Sides, named: &[BString]) -> Result<Self> {
        let take = |revision: Option<Revision>| match revision {
            Some(at) if at == reader.revision => Ok(Some(Arc::clone(reader.catalog()?.snapshot()))),
            Some(at) => reader.workspace.snapshot(at, reader.index, reader.monitor).map(Some),
            None => Ok(None),
        };
        let (old, new) = (take(sides.old.revision())?, take(sides.new.revision())?);
        let snapshots = [old.as_deref(), new.as_deref()];
        let mut found = BTreeMap::<BString, Pair>::new();
        let mut add = |pair: Pair| {
            found.insert(pair.path().into(), pair);
        };
        unequal(snapshots).for_each(&mut add);
        for path in named.iter().filter(|path| !path.is_empty()) {
            let covers = |snapshot: &&Snapshot| snapshot.under(path.as_ref()).next().is_some();
            let lists = |snapshot: &&Snapshot| snapshot.find(path.as_ref()).is_some();
            if !snapshots.iter().flatten().any(|side| covers(side) || lists(side)) {
                uncovered(reader, sides, path.as_ref())?.into_iter().for_each(&mut add);
            }
        }
        let mut listing = Self::default();
        for pair in found.into_values() {
            listing.admit(reader, sides, new.as_deref(), pair)?;
        }
        listing.pairs = listing.pairs.into_par_iter().filter(differs).collect();
        if sides.new.revision() == Some(Revision::WorkingTree) {
            listing.caveats = reader.workspace.as_git_would_store(&mut listing.pairs)?;
            let is_change = |pair: &Pair| pair.files().next().is_some() && differs(pair);
            listing.pairs = listing.pairs.into_par_iter().filter(is_change).collect();
        }
        listing.others.extend(others(snapshots, &listing.caveats));
        listing.others.extend(withheld(reader, snapshots));
        listing.snapshots = [old, new];
        Ok(listing)
    }

    /// A file that one snapshot lacks may yet be there: ignored, or outside a sparse checkout.
    fn admit(
        &mut self,
        reader: &Reader<'_>,
        sides: &Sides,
        new: Option<&Snapshot>,
        mut pair: Pair,
    ) -> Result<()> {
        reader.monitor.check()?;
        let path = BString::from(pair.path());
        let is_on_disk = sides.new.revision() == Some(Revision::WorkingTree);
        if pair.old.is_none() && is_on_disk {
            if self.foreign.iter().any(|known| lies_in(path.as_ref(), known.as_ref())) {
                return Ok(());
            }
            if let Some(foreign) = reader.workspace.foreign_folder(folder(&path).as_bstr()) {
                self.foreign.insert(foreign);
                return Ok(());
            }
        }
        // Under another path it was reached through a link.
        let look = |revision| {
            file_at(reader, revision, path.as_ref()).ok()?.filter(|file| file.path() == path)
        };
        if pair.old.is_none() {
            pair.old = look(sides.old.revision());
        } else if let (None, Some(new)) = (&pair.new, new) {
            match new.absent().find(|(place, _)| lies_in(path.as_ref(), place)) {
                _ if new.is_sparse(path.as_ref()) => {
                    pair.new = look(reader.workspace.revision(":0").ok())
                }
                // `others` names it.
                Some((_, UNMERGED)) => return Ok(()),
                Some((place, reason)) if is_on_disk => {
                    if self.others.last().is_none_or(|last| last.path != place) {
                        self.others.push(FileChange::new(
                            place.into(),
                            Status::Unread,
                            Some(reason.into()),
                        ));
                    }
                    return Ok(());
                }
                _ => pair.new = look(sides.new.revision()),
            }
        }
        self.pairs.push(pair);
        Ok(())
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
            let [old_blob, new_blob] =
                [old, new].map(|file| file.and_then(|(side, id)| side.blob(id)));
            if old_blob.is_none() || old_blob != new_blob {
                let [old, new] = [old, new].map(|file| file.map(|(side, id)| side.file(id)));
                return Some(Pair { old, new });
            }
        }
    })
}

/// A file or folder that no snapshot covers, because it is ignored or outside the root.
fn uncovered(reader: &Reader<'_>, sides: &Sides, path: &BStr) -> Result<Vec<Pair>> {
    let files_at = |revision: Option<Revision>| match (revision, located(reader, revision, path)) {
        (_, Ok(Some(Located::File(file)))) => Ok(vec![file]),
        (Some(at), Ok(Some(Located::Folder(folder)))) => {
            reader.workspace.list(at, folder.as_ref(), Ignored::LeftOut)
        }
        _ => Ok(Vec::new()),
    };
    let mut pairs = BTreeMap::<BString, Pair>::new();
    for old in files_at(sides.old.revision())? {
        pairs.insert(old.path().into(), Pair { old: Some(old), new: None });
    }
    for new in files_at(sides.new.revision())? {
        let pair = pairs.entry(new.path().into()).or_insert(Pair { old: None, new: None });
        pair.new = Some(new);
    }
    Ok(pairs.into_values().collect())
}

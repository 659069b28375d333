//! The changes that have no text to show: of links, submodules, unmerged paths and withheld files.

use std::collections::BTreeMap;

use bstr::{BStr, BString, ByteSlice};

use super::file::{FileChange, Status};
use crate::query::Reader;
use crate::source::{
    Caveat, File, NonFile, Revision, Snapshot, UNMERGED, display_path, folder, withholding_reason,
};

/// The links that differ and, unless the new side is on disk, the submodules and unmerged paths too.
pub(super) fn others(
    [old, new]: [Option<&Snapshot>; 2],
    caveats: &[(BString, Caveat)],
) -> Vec<FileChange> {
    let is_stored = new.is_some_and(|new| new.revision() != Revision::WorkingTree);
    let link_to = |target: &BString| format!("link to {}", display_path(target.as_ref()));
    let mut found = BTreeMap::<&BString, [Option<String>; 2]>::new();
    for (index, snapshot) in [old, new].into_iter().enumerate() {
        for (path, other) in snapshot.map_or(&[][..], Snapshot::others) {
            found.entry(path).or_default()[index] = match other {
                NonFile::Symlink { target } => Some(link_to(target)),
                NonFile::Absent { reason }
                    if withholding_reason(path.as_ref(), reason).is_some() =>
                {
                    None
                }
                NonFile::Absent { reason } => is_stored.then(|| reason.clone()),
            };
        }
    }
    for (path, caveat) in caveats {
        if let Caveat::Link(target) = caveat {
            found.entry(path).or_default()[1] = Some(link_to(target));
        }
    }
    let change = |(path, sides): (&BString, [Option<String>; 2])| {
        let (status, remark) = match sides {
            [_, Some(reason)] if reason == UNMERGED => (Status::Unread, reason),
            [Some(was), Some(is)] if was != is => (Status::Edited, format!("{is}, was {was}")),
            [None, Some(is)] => (Status::Added, is),
            [Some(_), None] if new.is_some_and(|new| new.is_sparse(path.as_ref())) => return None,
            [Some(was), None] => (Status::Removed, was),
            _ => return None,
        };
        Some(FileChange::new(path.clone(), status, Some(remark)))
    };
    found.into_iter().filter_map(change).collect()
}

/// The withheld files that differ. Each is named with its rule, and nothing of it is shown.
pub(super) fn withheld(reader: &Reader<'_>, snapshots: [Option<&Snapshot>; 2]) -> Vec<FileChange> {
    let mut found = BTreeMap::<BString, (&str, [Option<File>; 2])>::new();
    for (index, snapshot) in snapshots.into_iter().enumerate() {
        for (file, reason) in snapshot.into_iter().flat_map(Snapshot::withheld) {
            let (_, sides) = found.entry(file.path().into()).or_insert((reason, [None, None]));
            sides[index] = Some(file);
        }
    }
    let is_foreign =
        |path: &BStr| reader.workspace.foreign_folder(folder(path).as_bstr()).is_some();
    let mut changes = Vec::new();
    for (path, (reason, sides)) in found {
        let status = match sides {
            [Some(old), Some(new)] if old.stored_blob() == new.stored_blob() => continue,
            [Some(_), Some(_)] => Status::Unread,
            [None, Some(new)] if new.is_on_disk() && is_foreign(path.as_ref()) => continue,
            [None, _] => Status::Added,
            _ if snapshots[1].is_some_and(|new| new.is_sparse(path.as_ref())) => continue,
            _ => Status::Removed,
        };
        changes.push(FileChange::new(path, status, Some(reason.to_owned())));
    }
    changes
}

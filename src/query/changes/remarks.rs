//! What a diff must say beyond the contents of its files: what git's index holds, what git hides or
//! filters, what a merge did by itself, and which files became executable.

use std::collections::{BTreeMap, BTreeSet};

use bstr::{BStr, BString};
use rustc_hash::FxHashSet;

use super::file::{FileChange, Status};
use super::listing::ChangedPaths;
use super::lookup::{as_git_compares, file_at};
use super::sides::{Side, Sides};
use crate::error::Result;
use crate::query::Reader;
use crate::source::history::{Difference, DifferenceKind, Pair, PathSet, Repository};
use crate::source::{Caveat, PathFilter, Revision, differs, display_path};

/// How many paths a note names.
const MOST_NAMED: usize = 5;

/// One note for each reason why files are not compared as they lie on disk.
pub(super) fn on_caveats<'a>(caveats: impl Iterator<Item = &'a (BString, Caveat)>) -> Vec<String> {
    let mut by_reason = BTreeMap::<String, Vec<&BStr>>::new();
    for (path, caveat) in caveats {
        let reason = match caveat {
            Caveat::Hidden => "edited, but hidden by skip-worktree or assume-unchanged".to_owned(),
            Caveat::Filtered(name) => {
                format!("cannot be compared without running git's `{name}` filter")
            }
            Caveat::Link(_) => continue,
        };
        by_reason.entry(reason).or_default().push(path.as_ref());
    }
    by_reason.iter().map(|(reason, paths)| format!("{reason}: {}", named(paths))).collect()
}

/// Names the tracked files that changed, and that `.ignore` or `.speedreadignore` keeps out of both
/// sides' snapshots.
pub(super) fn on_hidden_files(
    reader: &Reader<'_>,
    sides: &Sides,
    filter: &PathFilter,
    listing: &ChangedPaths,
) -> Result<Option<String>> {
    let [_, Some(new_snapshot)] = &listing.snapshots else { return Ok(None) };
    let (old, new) = (sides.old.revision(), new_snapshot.revision());
    let mut suspects = BTreeSet::new();
    let stored = if new == Revision::WorkingTree {
        suspects.extend(reader.workspace.unlisted_edits(new_snapshot)?);
        reader.workspace.revision(":0").unwrap_or(new)
    } else {
        new
    };
    suspects.extend(differences(reader, old, stored, filter)?.into_iter().map(|found| found.path));

    let mut hidden = Vec::new();
    for path in suspects.iter().map(BString::as_ref) {
        reader.monitor.check()?;
        let is_listed = listing.snapshots.iter().flatten().any(|side| side.find(path).is_some())
            || listing.pairs.binary_search_by_key(&path, Pair::path).is_ok();
        if is_listed || !filter.admits(path) || new_snapshot.is_sparse(path) {
            continue;
        }
        // A withheld file fails here, and a link gives another path. Each has a line of its own.
        let (Ok(old), Ok(new)) = (file_at(reader, old, path), file_at(reader, Some(new), path))
        else {
            continue;
        };
        let pair = Pair { old, new };
        let is_a_file =
            pair.files().next().is_some() && pair.files().all(|file| file.path() == path);
        if is_a_file && differs(&as_git_compares(reader, pair)?.0) {
            hidden.push(path);
        }
    }
    if hidden.is_empty() {
        return Ok(None);
    }
    let paths = named(&hidden);
    Ok(Some(format!("changed, but hidden by .ignore or .speedreadignore unless named: {paths}")))
}

/// Says so where the index and the working tree differ in a way that the diff does not show.
/// `pairs` holds the changed files, with renames not yet joined.
pub(super) fn on_the_index(
    reader: &Reader<'_>,
    sides: &Sides,
    filter: &PathFilter,
    pairs: &[Pair],
) -> Result<Vec<String>> {
    match &sides.new {
        Side::WorkingTree if sides.old.commit() == Side::head(reader)?.commit() => {
            on_what_is_staged(reader, sides, filter, pairs)
        }
        Side::Staged(staged) if staged.stage() == 0 => {
            let rest = Sides::new(sides.new.clone(), Side::WorkingTree);
            let rest = ChangedPaths::new(reader, &rest, &[])?.pairs;
            let paths: Vec<_> =
                rest.iter().map(Pair::path).filter(|&path| filter.admits(path)).collect();
            if paths.is_empty() {
                return Ok(Vec::new());
            }
            Ok(vec![format!("the working tree holds more, which is not staged: {}", named(&paths))])
        }
        _ => Ok(Vec::new()),
    }
}

fn on_what_is_staged(
    reader: &Reader<'_>,
    sides: &Sides,
    filter: &PathFilter,
    pairs: &[Pair],
) -> Result<Vec<String>> {
    // A damaged index is named by the snapshot.
    let Ok(index) = reader.workspace.revision(":0") else { return Ok(Vec::new()) };
    let staged = differences(reader, sides.old.revision(), index, filter)?;
    let (mut unmerged, mut third_versions, mut wholly_staged) =
        (Vec::new(), Vec::new(), Vec::new());
    for Difference { path, detail } in &staged {
        let in_index = match detail {
            DifferenceKind::Content(pair) => &pair.new,
            DifferenceKind::Unmerged => {
                unmerged.push(path.as_ref());
                continue;
            }
            DifferenceKind::Mode { .. } | DifferenceKind::Other => continue,
        };
        let listed = pairs.binary_search_by_key(&path.as_ref(), Pair::path).ok();
        let is_as_on_disk = match (in_index, listed.map(|at| &pairs[at].new)) {
            (None, Some(None)) => true,
            (Some(_), Some(on_disk)) => {
                !differs(&Pair { old: in_index.clone(), new: on_disk.clone() })
            }
            _ => false,
        };
        if is_as_on_disk {
            wholly_staged.push(path.as_ref());
        } else if !in_index.as_ref().is_some_and(|file| file.is_withheld()) {
            third_versions.push(path.as_ref());
        }
    }
    let mut notes = Vec::new();
    if !unmerged.is_empty() {
        notes.push(format!("unmerged: {}; :2:PATH is ours, and :3:PATH theirs", named(&unmerged)));
    }
    let changed = pairs.iter().filter(|pair| filter.admits(pair.path())).count();
    if !third_versions.is_empty() {
        let paths = named(&third_versions);
        notes.push(format!(
            "the index holds another version of {paths}; `read .@HEAD..staged` shows it"
        ));
    } else if (1..changed).contains(&wholly_staged.len()) {
        notes.push(format!("only part of this is staged: {}", named(&wholly_staged)));
    }
    Ok(notes)
}

/// Says which parent a merge is compared with, and names the files that it took from no parent.
pub(super) fn on_a_merge(
    reader: &Reader<'_>,
    sides: &Sides,
    filter: &PathFilter,
) -> Result<Option<String>> {
    let Some(merge) = sides.commit.as_ref().filter(|commit| commit.is_merge) else {
        return Ok(None);
    };
    let mut own: Option<Vec<BString>> = None;
    for &parent in &Repository::open(reader.workspace)?.node(merge.id)?.parents {
        let changed = differences(
            reader,
            Some(Revision::Commit(parent)),
            Revision::Commit(merge.id),
            filter,
        )?;
        let changed = changed.into_iter().map(|difference| difference.path);
        own = Some(match own {
            None => changed.collect(),
            Some(own) => {
                let own: FxHashSet<_> = own.into_iter().collect();
                changed.filter(|path| own.contains(path)).collect()
            }
        });
    }
    let own: Vec<&BStr> = own.iter().flatten().map(AsRef::as_ref).collect();
    let note = "a merge, so this is what it brought to that parent";
    if own.is_empty() {
        return Ok(Some(note.to_owned()));
    }
    Ok(Some(format!("{note}; unlike in any parent: {}", named(&own))))
}

/// The files of which only the mode changed. Snapshots of the working tree do not know modes.
pub(super) fn mode_changes(
    reader: &Reader<'_>,
    sides: &Sides,
    filter: &PathFilter,
) -> Result<Vec<FileChange>> {
    let (Some(old), Some(new)) = (sides.old.revision(), sides.new.revision()) else {
        return Ok(Vec::new());
    };
    let changed = differences(reader, Some(old), new, filter)?.into_iter();
    let changes = changed.filter_map(|Difference { path, detail }| {
        let DifferenceKind::Mode { is_executable } = detail else { return None };
        let remark = if is_executable { "now executable" } else { "no longer executable" };
        Some(FileChange::new(path, Status::Edited, Some(remark.to_owned())))
    });
    Ok(changes.collect())
}

/// What differs between two commits or states of the index; nothing if `new` is the working tree.
fn differences(
    reader: &Reader<'_>,
    old: Option<Revision>,
    new: Revision,
    filter: &PathFilter,
) -> Result<Vec<Difference>> {
    if new == Revision::WorkingTree {
        return Ok(Vec::new());
    }
    let mut repository = Repository::open(reader.workspace)?;
    let old = old.map(|old| repository.tree(old)).transpose()?.flatten();
    let Some(new) = repository.tree(new)? else { return Ok(Vec::new()) };
    let extent = PathSet::of(reader.workspace, &filter.extent());
    let mut differences = repository.objects.differences(old, new, &extent)?;
    differences.retain(|difference| filter.admits(difference.path.as_ref()));
    Ok(differences)
}

fn named(paths: &[&BStr]) -> String {
    let shown: Vec<_> = paths.iter().take(MOST_NAMED).map(|path| display_path(path)).collect();
    match paths.len() - shown.len() {
        0 => shown.join(" "),
        rest => format!("{} and {rest} more", shown.join(" ")),
    }
}

//! Works out what one commit did to the subject, and whether that is worth more than a count.

use super::merges::{Step, wrote_lines};
use super::tracer::Tracer;
use super::version::Version;
use super::{Fold, LogEntry};
use crate::error::Result;
use crate::query::Reader;
use crate::query::changes::{
    self, Change, Changes, DiffSubject, FileChange, Side, Sides, Status, Synopsis, load,
};
use crate::source::history::{Commit, Pair};
use crate::source::lies_in;

/// The most files of one commit whose symbols are compared.
const MOST_OUTLINED: usize = 200;

/// An entry whose hunks may be yet to be worked out, since a long history shows none.
pub(super) struct Draft {
    pub(super) entry: LogEntry,
    /// The changed files, if the subject is a whole file or a folder.
    pending: Option<(DiffSubject, Vec<Pair>)>,
}

pub(super) fn committed(tracer: &mut Tracer<'_, '_>, step: &Step<'_>) -> Result<Draft> {
    let Step { commit, version, parents } = *step;
    let parent = parents.iter().find(|parent| parent.version.is_some()).or(parents.first());
    let old = parent.and_then(|parent| parent.version.as_ref());
    let parent = parent.map(|parent| parent.id);
    let sides = Sides::new(Side::from_commit(parent), Side::Commit(commit, None));
    let described = tracer.repository.commit(commit)?;
    if parents.len() > 1 && !wrote_lines(tracer, step)? {
        return Ok(Draft::of_merge(described, sides, step));
    }
    let reader = tracer.reader;
    let pairs = || tracer.repository.changed_files(parent, commit, Some(&version.trail));
    let mut draft = Draft::new(reader, sides, old, Some(version), version, pairs)?;
    draft.entry.commit = Some(described);
    draft.entry.fold = match draft.entry.change {
        Change::Doc => Some(Fold::Doc),
        Change::Layout => Some(Fold::Layout),
        _ => None,
    };
    Ok(draft)
}

/// `listing` gives every file that differs from `HEAD`.
pub(super) fn uncommitted(
    reader: &Reader<'_>,
    sides: Sides,
    old: Option<&Version>,
    new: Option<&Version>,
    listing: impl Fn() -> Result<Vec<Pair>>,
) -> Result<Option<Draft>> {
    let Some(subject) = new.or(old) else { return Ok(None) };
    if old.zip(new).is_some_and(|(old, new)| new.equals(old)) {
        return Ok(None);
    }
    let mut pairs = if new.is_none() { listing()? } else { Vec::new() };
    pairs.retain(|pair| lies_in(pair.path(), subject.trail.path.as_ref()));
    // A folder, or a file outside a sparse checkout, is not on disk as a file and yet not removed.
    if new.is_none() && pairs.is_empty() {
        return Ok(None);
    }
    let new = new.or(old.filter(|old| old.file.is_none()));
    Draft::new(reader, sides, old, new, subject, || Ok(pairs)).map(Some)
}

impl Draft {
    /// `pairs` lists the changed files of a folder.
    fn new(
        reader: &Reader<'_>,
        sides: Sides,
        old: Option<&Version>,
        new: Option<&Version>,
        subject: &Version,
        pairs: impl FnOnce() -> Result<Vec<Pair>>,
    ) -> Result<Self> {
        let parsed =
            |version: Option<&Version>| version.map(|version| version.parsed(reader)).transpose();
        let (old, new) = (parsed(old)?, parsed(new)?);
        let after = new.as_ref().unwrap_or(subject).tracked_location();
        let (mut changes, mut pending) = (None, None);
        let change = if let Some(name) = &after.qualified {
            let [old, new] =
                [&old, &new].map(|side| Some(&side.as_ref()?.symbol.as_ref()?.excerpt));
            let file = FileChange::of_symbols(old, new);
            let change = file.change();
            changes =
                Some(Changes::new(sides.clone(), DiffSubject::Symbol(name.clone()), vec![file]));
            change
        } else if after.lines.is_some() {
            let passage = |side: &Option<Version>| {
                let (file, stretch) =
                    side.as_ref().and_then(|side| side.file.as_ref().zip(side.stretch.as_ref()))?;
                Some(load(reader, file).map(|document| (document, stretch.lines)))
            };
            let file = FileChange::of_lines(passage(&old).transpose()?, passage(&new).transpose()?);
            let change = file.change();
            changes = Some(Changes::new(sides.clone(), DiffSubject::File, vec![file]));
            change
        } else if subject.file.is_some() {
            let [old, new] = [&old, &new].map(|side| side.as_ref()?.file.clone());
            let pair = Pair { old, new };
            let change = Synopsis::of(reader, &pair)?.change;
            pending = Some((DiffSubject::File, vec![pair]));
            if change == Change::Signature { Change::Body } else { change }
        } else {
            let pairs = pairs()?;
            let change = change_of_folder(reader, &pairs)?;
            pending = Some((DiffSubject::Paths(vec![after.path.clone()]), pairs));
            change
        };
        let entry = LogEntry {
            commit: None,
            merge: None,
            change: if old.is_none() { Change::Added } else { change },
            fold: None,
            sides,
            after,
            before: old.map(|old| old.tracked_location()),
            changes,
            besides: None,
        };
        Ok(Self { entry, pending })
    }

    fn of_merge(commit: Commit, sides: Sides, step: &Step<'_>) -> Self {
        let entry = LogEntry {
            commit: Some(commit),
            merge: None,
            change: if step.parents[0].version.is_some() { Change::Body } else { Change::Added },
            fold: Some(Fold::Merge),
            sides,
            after: step.version.tracked_location(),
            before: None,
            changes: None,
            besides: None,
        };
        Self { entry, pending: None }
    }

    /// Works out the hunks of a whole file or a folder.
    pub(super) fn elaborate(&mut self, reader: &Reader<'_>) -> Result<()> {
        let Some((subject, mut pairs)) = self.pending.take() else { return Ok(()) };
        changes::join_renames(&mut pairs, |_| true);
        let pairs: Vec<_> = pairs.iter().collect();
        let mut files = changes::compare_all(reader, &pairs, MOST_OUTLINED, &[])?;
        for file in &mut files {
            // A history is of what changed: the text of a whole file is a target away.
            file.new = None;
            if file.status == Status::Added {
                file.hunks.clear();
            }
        }
        self.entry.changes = Some(Changes::new(self.entry.sides.clone(), subject, files));
        Ok(())
    }
}

/// `Doc` or `Layout` if that is all that changed in any file, and else `Body`.
fn change_of_folder(reader: &Reader<'_>, pairs: &[Pair]) -> Result<Change> {
    let came_or_went = |pair: &Pair| pair.old.is_none() || pair.new.is_none();
    if pairs.is_empty() || pairs.len() > MOST_OUTLINED || pairs.iter().any(came_or_went) {
        return Ok(Change::Body);
    }
    let mut gravest = Change::Layout;
    for pair in pairs {
        gravest = gravest.min(Synopsis::of(reader, pair)?.change);
        if gravest < Change::Doc {
            return Ok(Change::Body);
        }
    }
    Ok(gravest)
}

//! Works out what one commit did to the subject, and whether that is worth more than a count.

use rustc_hash::FxHashSet;

use super::version::{Tracer, Version};
use super::{Entry, Fold};
use crate::error::Result;
use crate::query::Reader;
use crate::query::changes::{self, Change, Changes, FileChange, Side, Sides, Status, Subject};
use crate::source::CommitId;
use crate::source::history::Pair;
use crate::source::lies_in;

/// The most files of one commit whose symbols are compared.
const MOST_OUTLINED: usize = 200;

/// A commit's version of the subject, and each parent's.
pub(super) struct Step<'a> {
    pub(super) commit: CommitId,
    pub(super) version: &'a Version,
    pub(super) parents: &'a [(CommitId, Option<Version>)],
}

pub(super) fn committed(tracer: &mut Tracer<'_, '_>, step: &Step<'_>) -> Result<Entry> {
    let Step { commit, version, parents } = *step;
    let held = parents.iter().find(|parent| parent.1.is_some()).or(parents.first());
    let (parent, old) = held.map_or((None, None), |(parent, old)| (Some(*parent), old.as_ref()));
    let described = Some(tracer.repository.commit(commit)?);
    if parents.len() > 1 && !wrote_lines(tracer, step)? {
        let change = if parents[0].1.is_some() { Change::Body } else { Change::Added };
        let (place, fold) = (version.place(), Some(Fold::Merge));
        return Ok(Entry {
            commit: described,
            merge: None,
            change,
            fold,
            place,
            before: None,
            changes: None,
        });
    }
    let sides = Sides::new(
        parent.map_or(Side::Nothing, |id| Side::Commit(id, None)),
        Side::Commit(commit, None),
    );
    let reader = tracer.reader;
    let pairs = || tracer.repository.differences(parent, commit, Some(&version.trail));
    let entry = compare(reader, sides, old, Some(version), version, pairs)?;
    let fold = match entry.change {
        Change::Doc => Some(Fold::Doc),
        Change::Layout => Some(Fold::Layout),
        _ => None,
    };
    Ok(Entry { commit: described, fold, ..entry })
}

/// `listing` gives every file that differs from `HEAD`.
pub(super) fn uncommitted(
    reader: &Reader<'_>,
    sides: Sides,
    old: Option<&Version>,
    new: Option<&Version>,
    listing: impl Fn() -> Result<Vec<Pair>>,
) -> Result<Option<Entry>> {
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
    compare(reader, sides, old, new, subject, || Ok(pairs)).map(Some)
}

/// `pairs` lists the changed files of a folder.
fn compare(
    reader: &Reader<'_>,
    sides: Sides,
    old: Option<&Version>,
    new: Option<&Version>,
    subject: &Version,
    pairs: impl FnOnce() -> Result<Vec<Pair>>,
) -> Result<Entry> {
    let parsed =
        |version: Option<&Version>| version.map(|version| version.parsed(reader)).transpose();
    let (old, new) = (parsed(old)?, parsed(new)?);
    let place = new.as_ref().unwrap_or(subject).place();
    let (subject, mut files) = if let Some(name) = &place.qualified {
        let [old, new] = [&old, &new].map(|side| Some(&side.as_ref()?.symbol.as_ref()?.excerpt));
        (Subject::Symbol(name.clone()), vec![FileChange::of_symbols(old, new)])
    } else if subject.file.is_some() {
        let [old, new] = [&old, &new].map(|side| side.as_ref()?.file.clone());
        (Subject::File, changes::compare_all(reader, &[&Pair { old, new }], 1, &[])?)
    } else {
        let mut pairs = pairs()?;
        changes::join_renames(&mut pairs, |_| true);
        let pairs: Vec<_> = pairs.iter().collect();
        (
            Subject::Paths(vec![place.path.clone()]),
            changes::compare_all(reader, &pairs, MOST_OUTLINED, &[])?,
        )
    };
    for file in &mut files {
        // A history is of what changed: the text of a whole file is a target away.
        file.new = None;
        if file.status == Status::Added && place.qualified.is_none() {
            file.hunks.clear();
        }
    }
    let change =
        match (&subject, files.iter().map(FileChange::change).min().unwrap_or(Change::Body)) {
            _ if old.is_none() => Change::Added,
            (Subject::Paths(_), change) if change <= Change::Moved => Change::Body,
            (Subject::File, Change::Signature) => Change::Body,
            (_, change) => change,
        };
    let (before, changes) = (old.map(|old| old.place()), Some(Changes::new(sides, subject, files)));
    Ok(Entry { commit: None, merge: None, change, fold: None, place, before, changes })
}

/// Whether a merge has a line that no parent has, or lacks one that every parent has.
fn wrote_lines(tracer: &mut Tracer<'_, '_>, step: &Step<'_>) -> Result<bool> {
    let parents: Vec<_> = step.parents.iter().filter_map(|parent| parent.1.as_ref()).collect();
    if parents.iter().any(|parent| step.version.has_text_of(parent)) {
        return Ok(false);
    }
    if step.version.file.is_some() {
        let texts =
            parents.into_iter().chain([step.version]).map(|version| match &version.symbol {
                Some(symbol) => Ok(symbol.excerpt.texts().collect::<String>().into_bytes()),
                None => bytes(&version.file),
            });
        return Ok(has_own_lines(&texts.collect::<Result<Vec<_>>>()?));
    }
    let mut sides = Vec::new();
    for (parent, _) in step.parents {
        sides.push(tracer.repository.differences(
            Some(*parent),
            step.commit,
            Some(&step.version.trail),
        )?);
    }
    for pair in &sides[0] {
        let olds = sides
            .iter()
            .map(|side| Some(&side[side.binary_search_by_key(&pair.path(), Pair::path).ok()?].old));
        let Some(olds) = olds.collect::<Option<Vec<_>>>() else { continue };
        if has_own_lines(
            &olds.into_iter().chain([&pair.new]).map(bytes).collect::<Result<Vec<_>>>()?,
        ) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn bytes(file: &Option<crate::source::File>) -> Result<Vec<u8>> {
    file.as_ref().map_or(Ok(Vec::new()), |file| Ok(file.read()?.bytes().to_vec()))
}

/// The merged text comes last.
fn has_own_lines(texts: &[Vec<u8>]) -> bool {
    let lines: Vec<FxHashSet<_>> =
        texts.iter().map(|text| bstr::ByteSlice::lines(&text[..]).collect()).collect();
    let [parents @ .., merged] = &lines[..] else { return false };
    let holders = |line| parents.iter().filter(|parent| parent.contains(line)).count();
    merged.iter().any(|line| holders(line) == 0)
        || parents
            .iter()
            .flatten()
            .any(|line| !merged.contains(line) && holders(line) == parents.len())
}

//! Finds the lines that a target names, and has each one attributed to the commit that wrote it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::attribution::{Attribution, Authorship, Run, attribute_lines};
use super::{End, TrackedLocation};
use crate::error::{Error, Result};
use crate::index::Document;
use crate::query::Reader;
use crate::query::changes::{self, Overloads, Side, load};
use crate::query::target::{self, Target};
use crate::source::history::Repository;
use crate::source::{CommitId, Located, display_path};
use crate::span::Lines;

pub(crate) struct Blame {
    pub(crate) subject: TrackedLocation,
    /// The revision whose lines these are.
    pub(crate) side: Side,
    pub(crate) document: Arc<Document>,
    /// In the order of their lines.
    pub(crate) runs: Vec<Run>,
    pub(crate) commits: BTreeMap<CommitId, Authorship>,
    /// The commits that were looked through for some of these lines.
    pub(crate) overlooked: Vec<CommitId>,
    pub(crate) ends: Vec<End>,
}

/// The commits to look through.
#[derive(Default)]
pub(crate) struct IgnoredRevisions {
    pub(crate) names: Vec<String>,
    /// Sets `.git-blame-ignore-revs` aside.
    pub(crate) only_these: bool,
}

/// One blame for each subject that the target names. The reader is at the target's revision.
pub(crate) fn blame(
    reader: &Reader<'_>,
    target: &Target,
    overlook: &IgnoredRevisions,
) -> Result<Vec<Blame>> {
    blame_parts(reader, std::slice::from_ref(target), overlook)
}

/// As `blame`, for targets that differ only in their parts. Each file gets one blame of them all.
pub(crate) fn blame_parts(
    reader: &Reader<'_>,
    targets: &[Target],
    overlook: &IgnoredRevisions,
) -> Result<Vec<Blame>> {
    let mut subjects = Vec::new();
    for target in targets {
        if target.since.is_some() {
            return Err(
                Error::new("blame takes no `@`").hint("`REV:path` blames that commit's lines")
            );
        }
        subjects.extend(super::subjects(reader, target)?);
    }
    let are_joined = targets.len() > 1;
    if are_joined {
        subjects.sort_by(|one, other| one.path.cmp(&other.path));
    }
    subjects
        .chunk_by(|one, other| are_joined && one.path == other.path)
        .map(|parts| reader.monitor.time("blame", || of_parts(reader, parts, overlook)))
        .collect()
}

/// There is at least one part, and all are of one file.
fn of_parts(
    reader: &Reader<'_>,
    parts: &[TrackedLocation],
    overlook: &IgnoredRevisions,
) -> Result<Blame> {
    let subject = match parts {
        [only] => only.clone(),
        _ => TrackedLocation { path: parts[0].path.clone(), qualified: None, lines: None },
    };
    let shown =
        if subject.path.is_empty() { ".".into() } else { display_path(subject.path.as_ref()) };
    let Located::File(file) = target::locate(reader, &shown)? else {
        return Err(
            Error::new(format!("{shown} is a folder")).hint("blame a file, or `log` the folder")
        );
    };
    let document = load(reader, &file)?;
    let mut lines = Vec::new();
    for part in parts {
        lines.extend(lines_of(reader, part, &document)?);
    }
    lines.sort_unstable();
    lines.dedup();
    let repository = Repository::open(reader.workspace)?;
    let mut ignored =
        if overlook.only_these { FxHashSet::default() } else { repository.ignored_by_blame() };
    for name in &overlook.names {
        ignored.insert(reader.workspace.commit(name)?);
    }
    let Attribution { runs, commits, overlooked, ends } =
        attribute_lines(reader, repository, ignored, &file, &lines)?;
    Ok(Blame { subject, side: Side::of(reader), document, runs, commits, overlooked, ends })
}

/// Counted from 0.
fn lines_of(
    reader: &Reader<'_>,
    subject: &TrackedLocation,
    document: &Arc<Document>,
) -> Result<Vec<u32>> {
    let (Some(text), Some(facts)) = (document.content.text(), &document.facts) else {
        let path = display_path(subject.path.as_ref());
        return Err(Error::new(format!("{path} is binary")).hint("`log` lists its commits"));
    };
    let spans = match &subject.qualified {
        Some(name) => {
            let excerpt = Overloads::find(document, name);
            let excerpt =
                excerpt.ok_or_else(|| changes::no_such_symbol(reader, Some(document), name))?;
            excerpt.definitions.iter().map(|&id| facts.definition(id).lines).collect()
        }
        None => vec![subject.lines.unwrap_or(Lines::new(1, text.line_count()))],
    };
    let indices =
        spans.iter().flat_map(|span| span.start.saturating_sub(1)..span.end.min(text.line_count()));
    Ok(indices.collect())
}

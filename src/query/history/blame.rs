//! Finds the commit that wrote each line. Lines are handed from a commit to the parents that have
//! them too, newest commit first, and a commit keeps the lines that none of its parents has.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use bstr::{BStr, BString};
use rustc_hash::FxHashSet;

use super::line_edits::{LineEdits, Provenance, provenance};
use super::lookalike::Lookalikes;
use super::{End, Whereabouts};
use crate::error::{Error, ErrorKind, Result};
use crate::index::Document;
use crate::query::Reader;
use crate::query::changes::{self, Excerpt, Listing, Side, Sides, load};
use crate::query::target::{self, Target};
use crate::source::history::{Commit, Held, Pair, Repository, Trail};
use crate::source::{CommitId, File, Located, Revision, display_path};
use crate::span::Lines;

pub(crate) struct Blame {
    pub(crate) subject: Whereabouts,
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

/// Neighbouring lines that one commit wrote.
pub(crate) struct Run {
    pub(crate) lines: Lines,
    /// `None` for uncommitted lines.
    pub(crate) commit: Option<CommitId>,
    /// Where that commit has the first of them.
    pub(crate) path: BString,
    pub(crate) line: u32,
}

pub(crate) struct Authorship {
    pub(crate) commit: Commit,
    /// The merge that brought it in.
    pub(crate) merge: Option<Commit>,
}

/// The commits to look through.
#[derive(Default)]
pub(crate) struct Overlook {
    pub(crate) names: Vec<String>,
    /// Sets `.git-blame-ignore-revs` aside.
    pub(crate) only_these: bool,
}

/// One blame for each subject that the target names. The reader is at the target's revision.
pub(crate) fn blame(
    reader: &Reader<'_>,
    target: &Target,
    overlook: &Overlook,
) -> Result<Vec<Blame>> {
    blame_parts(reader, std::slice::from_ref(target), overlook)
}

/// As `blame`, for targets that differ only in their parts. Each file gets one blame of them all.
pub(crate) fn blame_parts(
    reader: &Reader<'_>,
    targets: &[Target],
    overlook: &Overlook,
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
fn of_parts(reader: &Reader<'_>, parts: &[Whereabouts], overlook: &Overlook) -> Result<Blame> {
    let subject = match parts {
        [only] => only.clone(),
        _ => Whereabouts { path: parts[0].path.clone(), qualified: None, lines: None },
    };
    let shown =
        if subject.path.is_empty() { ".".into() } else { display_path(subject.path.as_ref()) };
    let Located::File(file) = target::locate(reader, &shown)? else {
        return Err(
            Error::new(format!("{shown} is a folder")).hint("blame a file, or `log` the folder")
        );
    };
    let document = load(reader, &file, true)?;
    let mut lines = Vec::new();
    for part in parts {
        lines.extend(lines_of(reader, part, &document)?);
    }
    lines.sort_by_key(|line| line.asked);
    lines.dedup_by_key(|line| line.asked);
    let repository = Repository::open(reader.workspace)?;
    let mut ignored =
        if overlook.only_these { FxHashSet::default() } else { repository.ignored_by_blame() };
    for name in &overlook.names {
        ignored.insert(reader.workspace.commit(name)?);
    }
    let mut walk = Walk {
        reader,
        repository,
        ignored,
        edits: LineEdits::default(),
        queue: BTreeMap::new(),
        verdicts: BTreeMap::new(),
        overlooked: Vec::new(),
        ends: Vec::new(),
    };
    let mut tips = Vec::from_iter(super::tip(reader)?);
    if !matches!(reader.revision, Revision::Commit(_)) {
        tips.extend(reader.workspace.merge_heads());
    }
    walk.start(&tips, &file, lines)?;
    while let Some(((_, commit, _), mut suspect)) = walk.queue.pop_last() {
        reader.monitor.check()?;
        match walk.hand_on(commit, &mut suspect) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => walk.ends.push(End::Unreadable(commit, error)),
            Ok(()) => {}
        }
        walk.convict(Some(commit), &suspect.trail, &suspect.lines);
    }
    let runs = walk.runs();
    let commits = walk.authorships(&tips, &runs)?;
    let Walk { overlooked, ends, .. } = walk;
    Ok(Blame { subject, side: Side::of(reader), document, runs, commits, overlooked, ends })
}

fn lines_of(
    reader: &Reader<'_>,
    subject: &Whereabouts,
    document: &Arc<Document>,
) -> Result<Vec<Line>> {
    let (Some(text), Some(facts)) = (document.content.text(), &document.facts) else {
        let path = display_path(subject.path.as_ref());
        return Err(Error::new(format!("{path} is binary")).hint("`log` lists its commits"));
    };
    let spans = match &subject.qualified {
        Some(name) => {
            let excerpt = Excerpt::find(document, name);
            let excerpt =
                excerpt.ok_or_else(|| changes::no_such_symbol(reader, Some(document), name))?;
            excerpt.definitions.iter().map(|&id| facts.definition(id).lines).collect()
        }
        None => vec![subject.lines.unwrap_or(Lines::new(1, text.line_count()))],
    };
    let indices =
        spans.iter().flat_map(|span| span.start.saturating_sub(1)..span.end.min(text.line_count()));
    Ok(indices.map(|index| Line { asked: index, here: index }).collect())
}

/// One line on its way back through history. Both numbers count from 0.
#[derive(Clone, Copy)]
struct Line {
    /// In the text that is being blamed.
    asked: u32,
    /// In the suspect's version.
    here: u32,
}

/// A commit's version of the file, with the lines that it may have written.
struct Suspect {
    trail: Rc<Trail>,
    held: Held,
    lines: Vec<Line>,
}

struct Verdict {
    commit: Option<CommitId>,
    trail: Rc<Trail>,
    /// From 0, in that commit's version.
    line: u32,
}

struct Walk<'a, 'r> {
    reader: &'a Reader<'r>,
    repository: Repository<'r>,
    ignored: FxHashSet<CommitId>,
    edits: LineEdits,
    /// By the commit's time. Two branches may know the file by different paths.
    queue: BTreeMap<(i64, CommitId, BString), Suspect>,
    /// By `Line::asked`.
    verdicts: BTreeMap<u32, Verdict>,
    overlooked: Vec<CommitId>,
    ends: Vec<End>,
}

impl Walk<'_, '_> {
    /// Hands each tip in turn the lines that it has, and keeps the rest as uncommitted. During a
    /// merge, the commits that are being merged are tips too.
    fn start(&mut self, tips: &[CommitId], file: &File, mut lines: Vec<Line>) -> Result<()> {
        let trail = Rc::new(self.repository.trail(file.path())?);
        for &tip in tips {
            if lines.is_empty() {
                break;
            }
            let mut committed = self.suspect_at(tip, Rc::clone(&trail))?;
            if committed.is_none() && !matches!(self.reader.revision, Revision::Commit(_)) {
                let sides = Sides::new(Side::Commit(tip, None), Side::of(self.reader));
                let pairs = Listing::new(self.reader, &sides, &[])?.pairs;
                committed = self.renamed_from(tip, pairs, file.path())?;
            }
            if let Some(mut committed) = committed {
                let old = self.file(&committed)?;
                let edits = match changes::lines_as_git_sees(self.reader, &old, file.clone())? {
                    Some(new) => {
                        self.edits.between(self.reader, &mut self.repository.objects, &old, &new)?
                    }
                    None => Vec::new(),
                };
                committed.lines = take_kept(&mut lines, &edits);
                self.push(tip, committed)?;
            }
        }
        self.convict(None, &trail, &lines);
        Ok(())
    }

    /// Hands each line to the first parent that has it, and leaves the others with the suspect.
    fn hand_on(&mut self, commit: CommitId, suspect: &mut Suspect) -> Result<()> {
        let node = self.repository.node(commit)?;
        if node.cut {
            self.ends.push(End::Shallow(commit));
        }
        let mut parents: Vec<Option<Suspect>> = Vec::new();
        // A parent that has this very file takes every line. It is sought by its path in all the
        // parents before any is searched for a rename.
        for look_for_renames in [false, true] {
            for (index, &parent) in node.parents.iter().enumerate() {
                if !look_for_renames {
                    parents.push(self.suspect_at(parent, Rc::clone(&suspect.trail))?);
                } else if parents[index].is_none() {
                    let pairs = self.repository.changed_files(Some(parent), commit, None)?;
                    parents[index] =
                        self.renamed_from(parent, pairs, suspect.trail.path.as_ref())?;
                }
                if let Some(same) = parents[index].take_if(|found| found.held == suspect.held) {
                    return self.push(
                        parent,
                        Suspect { lines: std::mem::take(&mut suspect.lines), ..same },
                    );
                }
            }
        }
        let new = self.file(suspect)?;
        let mut parents: Vec<_> = node
            .parents
            .iter()
            .zip(parents)
            .filter_map(|(&id, found)| Some((id, found?)))
            .collect();
        for (parent, found) in &mut parents {
            if suspect.lines.is_empty() {
                break;
            }
            let old = self.file(found)?;
            let edits =
                self.edits.between(self.reader, &mut self.repository.objects, &old, &new)?;
            let lines = take_kept(&mut suspect.lines, &edits);
            self.push(*parent, Suspect { trail: Rc::clone(&found.trail), lines, ..*found })?;
        }
        if self.ignored.contains(&commit) {
            for (parent, mut found) in parents {
                found.lines =
                    self.take_lookalikes(&mut suspect.lines, &self.file(&found)?, &new)?;
                if !found.lines.is_empty() && !self.overlooked.contains(&commit) {
                    self.overlooked.push(commit);
                }
                self.push(parent, found)?;
            }
        }
        Ok(())
    }

    /// Takes out the lines that look like lines of the old version, numbered as those.
    fn take_lookalikes(
        &mut self,
        lines: &mut Vec<Line>,
        old: &File,
        new: &File,
    ) -> Result<Vec<Line>> {
        if lines.is_empty() {
            return Ok(Vec::new());
        }
        let objects = &mut self.repository.objects;
        let edits = self.edits.between(self.reader, objects, old, new)?;
        let (old, new) = (self.edits.read(objects, old)?, self.edits.read(objects, new)?);
        let (Some(old), Some(new)) = (old.text(), new.text()) else { return Ok(Vec::new()) };
        let lookalikes = Lookalikes::new(old, new, &edits);
        Ok(take(lines, |line| match provenance(&edits, line) {
            Provenance::Kept(old_line) => Some(old_line),
            Provenance::Written(edit) => lookalikes.of(edit, line),
        }))
    }

    fn suspect_at(&mut self, commit: CommitId, trail: Rc<Trail>) -> Result<Option<Suspect>> {
        let held = self.repository.held(commit, &trail)?.filter(|held| !held.is_folder);
        Ok(held.map(|held| Suspect { trail, held, lines: Vec::new() }))
    }

    /// The file of `parent` that became the one at `path`, among these changed files.
    fn renamed_from(
        &mut self,
        parent: CommitId,
        mut pairs: Vec<Pair>,
        path: &BStr,
    ) -> Result<Option<Suspect>> {
        changes::join_renames_as_git(&mut pairs, |changed| changed == path);
        let renamed = pairs.iter().find(|pair| pair.path() == path);
        let Some(old) = renamed.and_then(|pair| pair.old.as_ref()) else { return Ok(None) };
        self.suspect_at(parent, Rc::new(self.repository.trail(old.path())?))
    }

    fn file(&self, suspect: &Suspect) -> Result<File> {
        self.repository.file(&suspect.trail, suspect.held).ok_or_else(|| {
            Error::new(format!("{} may not be read", display_path(suspect.trail.path.as_ref())))
        })
    }

    fn push(&mut self, commit: CommitId, suspect: Suspect) -> Result<()> {
        if suspect.lines.is_empty() {
            return Ok(());
        }
        let key = (self.repository.node(commit)?.time, commit, suspect.trail.path.clone());
        match self.queue.get_mut(&key) {
            Some(known) => known.lines.extend(suspect.lines),
            None => drop(self.queue.insert(key, suspect)),
        }
        Ok(())
    }

    fn convict(&mut self, commit: Option<CommitId>, trail: &Rc<Trail>, lines: &[Line]) {
        for line in lines {
            self.verdicts
                .insert(line.asked, Verdict { commit, trail: Rc::clone(trail), line: line.here });
        }
    }

    fn runs(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (&index, Verdict { commit, trail, line }) in &self.verdicts {
            match runs.last_mut() {
                Some(run)
                    if run.lines.end == index
                        && run.commit == *commit
                        && run.path == trail.path =>
                {
                    run.lines.end += 1;
                }
                _ => runs.push(Run {
                    lines: Lines::new(index + 1, index + 1),
                    commit: *commit,
                    path: trail.path.clone(),
                    line: line.saturating_add(1),
                }),
            }
        }
        runs
    }

    fn authorships(
        &mut self,
        tips: &[CommitId],
        runs: &[Run],
    ) -> Result<BTreeMap<CommitId, Authorship>> {
        let mut ids: Vec<_> = runs.iter().filter_map(|run| run.commit).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut authorships = BTreeMap::new();
        let merges = self.repository.merges(tips, &ids)?;
        for (id, merge) in ids.into_iter().zip(merges) {
            authorships.insert(id, Authorship { commit: self.repository.commit(id)?, merge });
        }
        Ok(authorships)
    }
}

/// Takes out the lines that the edits left alone, numbered as the old side has them.
fn take_kept(lines: &mut Vec<Line>, edits: &[changes::Edit]) -> Vec<Line> {
    take(lines, |line| match provenance(edits, line) {
        Provenance::Kept(old_line) => Some(old_line),
        Provenance::Written(_) => None,
    })
}

fn take(lines: &mut Vec<Line>, old_line: impl Fn(u32) -> Option<u32>) -> Vec<Line> {
    let mut taken = Vec::with_capacity(lines.len());
    lines.retain(|line| {
        let Some(here) = old_line(line.here) else { return true };
        taken.push(Line { here, ..*line });
        false
    });
    taken
}

//! Finds the commit that wrote each line. Lines are handed from a commit to the parents that have
//! them too, newest commit first, and a commit keeps the lines that none of its parents has.

use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::{BStr, BString};
use rustc_hash::FxHashSet;

use super::End;
use super::line_edits::{LineEdits, Provenance, provenance};
use super::lookalike::Lookalikes;
use crate::error::{Error, ErrorKind, Result};
use crate::query::Reader;
use crate::query::changes::{self, ChangedPaths, Side, Sides};
use crate::source::history::{Commit, Pair, PathObject, Repository, Trail};
use crate::source::{CommitId, File, Revision, display_path};
use crate::span::Lines;

/// Attributes these lines of the file, which count from 0. The `ignored` commits are looked through.
pub(super) fn attribute_lines<'r>(
    reader: &Reader<'r>,
    repository: Repository<'r>,
    ignored: FxHashSet<CommitId>,
    file: &File,
    lines: &[u32],
) -> Result<Attribution> {
    let mut walk = BlameWalk {
        reader,
        repository,
        ignored,
        edits: LineEdits::default(),
        queue: BTreeMap::new(),
        origins: BTreeMap::new(),
        overlooked: Vec::new(),
        ends: Vec::new(),
    };
    let mut tips = Vec::from_iter(super::tip(reader)?);
    if !matches!(reader.revision, Revision::Commit(_)) {
        tips.extend(reader.workspace.merge_heads());
    }
    walk.start(
        &tips,
        file,
        lines.iter().map(|&line| TracedLine { asked: line, here: line }).collect(),
    )?;
    while let Some((SuspectKey { commit, .. }, mut suspect)) = walk.queue.pop_last() {
        reader.monitor.check()?;
        match walk.hand_on(commit, &mut suspect) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => walk.ends.push(End::Unreadable(commit, error)),
            Ok(()) => {}
        }
        walk.attribute(Some(commit), &suspect.trail, &suspect.lines);
    }
    let runs = walk.runs();
    let commits = walk.authorships(&tips, &runs)?;
    Ok(Attribution { runs, commits, overlooked: walk.overlooked, ends: walk.ends })
}

/// See `Blame`, which takes these over.
pub(super) struct Attribution {
    pub(super) runs: Vec<Run>,
    pub(super) commits: BTreeMap<CommitId, Authorship>,
    pub(super) overlooked: Vec<CommitId>,
    pub(super) ends: Vec<End>,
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

/// One line on its way back through history. Both numbers count from 0.
#[derive(Clone, Copy)]
struct TracedLine {
    /// In the text that is being blamed.
    asked: u32,
    /// In the suspect's version.
    here: u32,
}

/// A commit's version of the file, with the lines that it may have written.
struct Suspect {
    trail: Rc<Trail>,
    held: PathObject,
    lines: Vec<TracedLine>,
}

/// Where a line was written.
struct LineOrigin {
    commit: Option<CommitId>,
    trail: Rc<Trail>,
    /// From 0, in that commit's version.
    line: u32,
}

/// Orders suspects by their commit's time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SuspectKey {
    time: i64,
    commit: CommitId,
    /// Two branches may know the file by different paths.
    path: BString,
}

struct BlameWalk<'a, 'r> {
    reader: &'a Reader<'r>,
    repository: Repository<'r>,
    ignored: FxHashSet<CommitId>,
    edits: LineEdits,
    queue: BTreeMap<SuspectKey, Suspect>,
    /// Where each line was written, by its number in `TracedLine::asked`.
    origins: BTreeMap<u32, LineOrigin>,
    overlooked: Vec<CommitId>,
    ends: Vec<End>,
}

impl BlameWalk<'_, '_> {
    /// Hands each tip in turn the lines that it has, and keeps the rest as uncommitted. During a
    /// merge, the commits that are being merged are tips too.
    fn start(&mut self, tips: &[CommitId], file: &File, mut lines: Vec<TracedLine>) -> Result<()> {
        let trail = Rc::new(self.repository.trail(file.path())?);
        for &tip in tips {
            if lines.is_empty() {
                break;
            }
            let mut committed = self.suspect_at(tip, Rc::clone(&trail))?;
            if committed.is_none() && !matches!(self.reader.revision, Revision::Commit(_)) {
                let sides = Sides::new(Side::Commit(tip, None), Side::of(self.reader));
                let pairs = ChangedPaths::new(self.reader, &sides, &[])?.pairs;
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
        self.attribute(None, &trail, &lines);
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
        for &parent in &node.parents {
            match self.suspect_at(parent, Rc::clone(&suspect.trail))? {
                Some(same) if same.held == suspect.held => {
                    return self.hand_all(suspect, parent, same);
                }
                found => parents.push(found),
            }
        }
        for (&parent, found) in node.parents.iter().zip(&mut parents) {
            if found.is_some() {
                continue;
            }
            let pairs = self.repository.changed_files(Some(parent), commit, None)?;
            match self.renamed_from(parent, pairs, suspect.trail.path.as_ref())? {
                Some(same) if same.held == suspect.held => {
                    return self.hand_all(suspect, parent, same);
                }
                renamed => *found = renamed,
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

    fn hand_all(&mut self, from: &mut Suspect, parent: CommitId, to: Suspect) -> Result<()> {
        self.push(parent, Suspect { lines: std::mem::take(&mut from.lines), ..to })
    }

    /// Takes out the lines that look like lines of the old version, numbered as those.
    fn take_lookalikes(
        &mut self,
        lines: &mut Vec<TracedLine>,
        old: &File,
        new: &File,
    ) -> Result<Vec<TracedLine>> {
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
        let key = SuspectKey {
            time: self.repository.node(commit)?.time,
            commit,
            path: suspect.trail.path.clone(),
        };
        match self.queue.get_mut(&key) {
            Some(known) => known.lines.extend(suspect.lines),
            None => {
                self.queue.insert(key, suspect);
            }
        }
        Ok(())
    }

    fn attribute(&mut self, commit: Option<CommitId>, trail: &Rc<Trail>, lines: &[TracedLine]) {
        for line in lines {
            self.origins.insert(
                line.asked,
                LineOrigin { commit, trail: Rc::clone(trail), line: line.here },
            );
        }
    }

    fn runs(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (&index, LineOrigin { commit, trail, line }) in &self.origins {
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
fn take_kept(lines: &mut Vec<TracedLine>, edits: &[changes::Edit]) -> Vec<TracedLine> {
    take(lines, |line| match provenance(edits, line) {
        Provenance::Kept(old_line) => Some(old_line),
        Provenance::Written(_) => None,
    })
}

fn take(lines: &mut Vec<TracedLine>, old_line: impl Fn(u32) -> Option<u32>) -> Vec<TracedLine> {
    let mut taken = Vec::with_capacity(lines.len());
    lines.retain(|line| {
        let Some(here) = old_line(line.here) else { return true };
        taken.push(TracedLine { here, ..*line });
        false
    });
    taken
}

//! Lists the commits that meet some criteria, in git's order, whatever they changed. No subject is
//! followed, so a renamed file's history ends at its rename.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::log_paths::LogPaths;
use super::pickaxe_search::Search;
use super::{End, Footprint, Hit, Request, Start};
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Reader, target};
use crate::source::history::{Commit, Difference, Objects, Pair, Range, Repository, TreeId};
use crate::source::{CommitId, PathFilter, Revision};

/// Each thread takes this many neighbouring commits at first, and then twice as many each round.
/// Neighbours share delta bases, but a search for the last few commits must not read thousands.
const FIRST_SHARE: usize = 16;
const LARGEST_SHARE: usize = 2048;

pub(crate) struct CommitList {
    /// The paths and the pickaxe, for the heading.
    pub(crate) paths: Vec<String>,
    pub(crate) pickaxe: Option<String>,
    pub(crate) start: Start,
    /// The newest of those found.
    pub(crate) commits: Vec<ListedCommit>,
    pub(crate) found: usize,
    pub(crate) ends: Vec<End>,
    /// The paths that do not exist, and that none of the commits examined has changed.
    pub(crate) unmet_paths: Vec<String>,
    /// The files that the pickaxe could not read in some commit, each with the reason.
    pub(crate) unsearched: BTreeMap<BString, Error>,
}

pub(crate) struct ListedCommit {
    pub(crate) commit: Commit,
    /// The merge that brought it in.
    pub(crate) merge: Option<Commit>,
    /// Its first parent.
    pub(crate) parent: Option<CommitId>,
    /// Without a pickaxe, and unless the list is too long for that: what it changed.
    pub(crate) footprint: Option<Footprint>,
    /// With a pickaxe: where the text came or went.
    pub(crate) hits: Vec<Hit>,
}

/// Only commits that changed something in `paths` count. All are counted, and the first `described`
/// are returned.
pub(crate) fn commits(
    reader: &Reader<'_>,
    paths: &[String],
    request: &Request,
    described: usize,
) -> Result<CommitList> {
    let mut repository = Repository::open(reader.workspace)?;
    let range = request.commits(reader, &mut repository)?;
    let mut revisions = vec![reader.revision];
    revisions.extend(range.tips.iter().copied().map(Revision::Commit));
    let filter = PathFilter::new(reader.workspace, &revisions, paths)?;
    // A path that is gone by now still has its commits.
    let mut errors = filter.failures.iter().map(|failure| &failure.error);
    if let Some(error) = errors.find(|error| error.kind != ErrorKind::NotFound) {
        return Err(error.clone());
    }
    let scope = LogPaths::new(reader, filter);
    let search = request.criteria.pickaxe.as_ref().map(Search::new);
    let mut walk = CommitWalk::new(reader, repository, &range, request, &scope)?;
    let mut found = reader.monitor.time("history", || walk.find(search.as_ref()))?;
    let count = found.len();
    found.truncate(described);
    let commits = reader.monitor.time("details", || walk.describe(found, count))?;
    let ends = walk.ends;
    let filter = scope.into_filter();
    // Beside others, a path that was never met gets only a note, since its commits may be among those not listed.
    if filter.has_only_failures() {
        target::check_paths(reader, &filter)?;
    }
    Ok(CommitList {
        paths: paths.to_vec(),
        pickaxe: request.criteria.pickaxe.as_ref().map(|pickaxe| pickaxe.label.clone()),
        start: Start::of(request, &range),
        commits,
        found: count,
        ends,
        unmet_paths: filter.failures.into_iter().map(|failure| failure.target).collect(),
        unsearched: search.map(Search::into_unsearched).unwrap_or_default(),
    })
}

/// A commit that meets the criteria, as far as that shows without its changes.
struct Candidate {
    id: CommitId,
    parent: Option<CommitId>,
    old_tree: Option<TreeId>,
    tree: TreeId,
    /// The files in which the pickaxe found its text.
    files_hit: Vec<Pair>,
}

struct CommitWalk<'a, 'r> {
    reader: &'a Reader<'r>,
    repository: Repository<'r>,
    range: &'a Range,
    request: &'a Request,
    scope: &'a LogPaths,
    /// The newest first, and of equals the one that came first.
    queue: BinaryHeap<(i64, Reverse<usize>, CommitId)>,
    seen: FxHashSet<CommitId>,
    ends: Vec<End>,
}

impl<'a, 'r> CommitWalk<'a, 'r> {
    fn new(
        reader: &'a Reader<'r>,
        repository: Repository<'r>,
        range: &'a Range,
        request: &'a Request,
        scope: &'a LogPaths,
    ) -> Result<Self> {
        let (queue, seen, ends) = Default::default();
        let mut walk = Self { reader, repository, range, request, scope, queue, seen, ends };
        range.tips.iter().try_for_each(|&tip| walk.push(tip))?;
        Ok(walk)
    }

    fn push(&mut self, commit: CommitId) -> Result<()> {
        if self.range.holds(commit) && self.seen.insert(commit) {
            let node = self.repository.node(commit)?;
            if !self.request.criteria.is_too_old(&node) {
                self.queue.push((node.time, Reverse(self.seen.len()), commit));
            }
        }
        Ok(())
    }

    fn find(&mut self, search: Option<&Search<'_>>) -> Result<Vec<Candidate>> {
        let wanted = self.request.count;
        if search.is_none() && self.scope.is_everything() {
            let found = self.candidates(wanted)?;
            if !self.queue.is_empty() {
                self.ends.push(End::Limit);
            }
            return Ok(found);
        }
        // The rounds are the same on any machine, since the files that they meet may be named.
        let threads = rayon::current_num_threads();
        let readers = (0..threads).map(|_| Objects::open(self.reader.workspace, threads));
        let mut readers = readers.collect::<Result<Vec<_>>>()?;
        let (mut found, mut round) = (Vec::new(), 4 * FIRST_SHARE);
        while found.len() < wanted && !self.queue.is_empty() {
            let mut candidates = self.candidates(round)?;
            round = (round * 2).min(4 * LARGEST_SHARE);
            let share = candidates.len().div_ceil(threads).max(FIRST_SHARE);
            let (monitor, scope) = (self.reader.monitor, self.scope);
            let examine_share = |(share, objects): (&mut [Candidate], &mut Objects<'_>)| {
                let examine = |candidate| {
                    monitor.check().and_then(|()| examine(candidate, scope, search, objects))
                };
                share.iter_mut().map(examine).collect::<Vec<_>>()
            };
            let findings: Vec<_> =
                candidates.par_chunks_mut(share).zip(&mut readers).map(examine_share).collect();
            for (candidate, finding) in candidates.into_iter().zip(findings.into_iter().flatten()) {
                match finding {
                    Ok(true) => found.push(candidate),
                    Ok(false) => {}
                    Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                    Err(error) => self.ends.push(End::Unreadable(candidate.id, error)),
                }
            }
        }
        if found.len() > wanted || !self.queue.is_empty() {
            self.ends.push(End::Limit);
        }
        found.truncate(wanted);
        Ok(found)
    }

    /// The next commits in git's order.
    fn candidates(&mut self, most: usize) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        while candidates.len() < most
            && let Some((_, _, id)) = self.queue.pop()
        {
            self.reader.monitor.check()?;
            match self.visit(id) {
                Ok(candidate) => candidates.extend(candidate),
                Err(error) => self.ends.push(End::Unreadable(id, error)),
            }
        }
        Ok(candidates)
    }

    fn visit(&mut self, id: CommitId) -> Result<Option<Candidate>> {
        let node = self.repository.node(id)?;
        if node.cut {
            self.ends.push(End::Shallow(id));
            // Without its parent, every file would seem to have come with it.
            if self.request.criteria.pickaxe.is_some() || !self.scope.is_everything() {
                return Ok(None);
            }
        }
        // As in git, a merge that took the paths whole from one parent is followed into that one alone.
        let mut is_own_change = true;
        if node.parents.len() > 1 && !self.scope.is_everything() {
            for &parent in &node.parents {
                let old = self.repository.node(parent)?.tree;
                if self
                    .scope
                    .differences(&mut self.repository.objects, Some(old), node.tree)?
                    .is_empty()
                {
                    if self.range.holds(parent) {
                        return self.push(parent).map(|()| None);
                    }
                    is_own_change = false;
                }
            }
        }
        node.parents.iter().try_for_each(|&parent| self.push(parent))?;
        if !is_own_change || !self.request.criteria.admit(&mut self.repository, id)? {
            return Ok(None);
        }
        let parent = node.parents.first().copied();
        let old_tree =
            parent.map(|parent| self.repository.node(parent)).transpose()?.map(|node| node.tree);
        Ok(Some(Candidate { id, parent, old_tree, tree: node.tree, files_hit: Vec::new() }))
    }

    /// `count` is how many were found in all.
    fn describe(&mut self, found: Vec<Candidate>, count: usize) -> Result<Vec<ListedCommit>> {
        let (reader, request) = (self.reader, self.request);
        let ids: Vec<_> = found.iter().map(|candidate| candidate.id).collect();
        let merges = self.repository.merges(&self.range.tips, &ids)?;
        let mut commits = Vec::new();
        let mut differences = Vec::new();
        for (candidate, merge) in found.iter().zip(merges) {
            let commit = self.repository.commit(candidate.id)?;
            let wants_footprint = request.criteria.pickaxe.is_none()
                && count <= request.detailed
                && !commit.is_merge
                && !self.repository.node(commit.id)?.cut;
            let objects = &mut self.repository.objects;
            let changed = wants_footprint
                .then(|| self.scope.differences(objects, candidate.old_tree, candidate.tree));
            differences.push(changed.transpose()?);
            commits.push(ListedCommit {
                commit,
                merge,
                parent: candidate.parent,
                footprint: None,
                hits: Vec::new(),
            });
        }
        let work = commits.par_iter_mut().zip(differences).zip(&found).take(request.detailed);
        work.try_for_each(|((listed, differences), candidate)| {
            if let Some(differences) = differences {
                listed.footprint = Some(Footprint::new(reader, differences, None)?);
            }
            if let Some(pickaxe) = &request.criteria.pickaxe {
                for pair in &candidate.files_hit {
                    reader.monitor.check()?;
                    listed.hits.extend(pickaxe.hits(reader, pair)?);
                }
            }
            Ok(())
        })?;
        Ok(commits)
    }
}

/// Whether the commit changed the paths, and with a pickaxe, the text.
fn examine(
    candidate: &mut Candidate,
    scope: &LogPaths,
    search: Option<&Search<'_>>,
    objects: &mut Objects<'_>,
) -> Result<bool> {
    let differences = scope.differences(objects, candidate.old_tree, candidate.tree)?;
    if differences.is_empty() {
        return Ok(false);
    }
    let Some(search) = search else { return Ok(true) };
    let pairs = differences.into_iter().filter_map(Difference::into_pair).collect();
    candidate.files_hit = search.files_hit(objects, pairs);
    Ok(!candidate.files_hit.is_empty())
}

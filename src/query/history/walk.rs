//! Walks from a commit towards its ancestors, carrying the subject along each line of descent.
//!
//! As `git log -- PATH` does, a merge that took the file whole from one parent is followed into
//! that parent alone.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use bstr::BStr;
use rustc_hash::FxHashSet;

use super::draft::{self, Draft};
use super::line_edits::LineEdits;
use super::merges::{Parent, Step};
use super::sighting::Sighting;
use super::tracer::{OriginSearch, Tracer};
use super::version::{Stretch, Version};
use super::{End, Footprint, History, Request, Start, TrackedLocation};
use crate::error::{Error, ErrorKind, Result};
use crate::index::Document;
use crate::query::changes::{self, ChangedPaths, Overloads, Side, Sides, load, load_unparsed};
use crate::query::{Reader, target};
use crate::source::history::{Age, Pair, PathSet, Range, Repository};
use crate::source::{CommitId, Revision, display_path};

pub(super) fn history(
    reader: &Reader<'_>,
    subject: TrackedLocation,
    range: &Range,
    request: &Request,
) -> Result<History> {
    let repository = Repository::open(reader.workspace)?;
    let mut walk = TargetWalk {
        tracer: Tracer { reader, repository, edits: LineEdits::default() },
        range,
        request,
        queue: BTreeMap::new(),
        seen: FxHashSet::default(),
        drafts: Vec::new(),
        ends: Vec::new(),
        listed: 0,
        sighted_in: None,
    };
    walk.start(&subject)?;
    while let Some(((_, commit), versions)) = walk.queue.pop_last() {
        reader.monitor.check()?;
        if walk.listed >= request.count {
            walk.ends.push(End::Limit);
            break;
        }
        if !walk.seen.insert(commit) {
            continue;
        }
        for version in versions {
            match walk.visit(commit, version) {
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => walk.ends.push(End::Unreadable(commit, error)),
                Ok(()) => {}
            }
        }
    }
    walk.finish(subject)
}

struct TargetWalk<'a, 'r> {
    tracer: Tracer<'a, 'r>,
    range: &'a Range,
    request: &'a Request,
    /// Lines of descent may disagree on where a commit has the subject, so it can have several.
    queue: BTreeMap<(Age, CommitId), Vec<Version>>,
    seen: FxHashSet<CommitId>,
    drafts: Vec<Draft>,
    ends: Vec<End>,
    /// Commits that are not folded.
    listed: usize,
    /// The first file that the symbol was sought in, whose names are offered if it is missing.
    sighted_in: Option<Arc<Document>>,
}

impl TargetWalk<'_, '_> {
    /// Finds the subject at each tip, and lists what has changed in it since without a commit.
    fn start(&mut self, subject: &TrackedLocation) -> Result<()> {
        let (reader, path) = (self.tracer.reader, subject.path.as_ref());
        let is_found = if let Revision::Commit(_) = reader.revision {
            let mut is_found = false;
            for &tip in &self.range.tips {
                let version = self.tracer.at_path(tip, path)?;
                if let Some(version) = self.sight(version, subject)? {
                    is_found = true;
                    self.push(tip, version)?;
                }
            }
            is_found
        } else {
            self.start_uncommitted(subject)?
        };
        match (&subject.qualified, &self.sighted_in) {
            _ if is_found => Ok(()),
            (Some(name), Some(document)) => {
                Err(changes::no_such_symbol(reader, Some(document), name))
            }
            (Some(name), None) if target::locate(reader, &display_path(path)).is_ok() => {
                Err(Error::new("a symbol's history needs its file")
                    .hint(format!("`#{name}` finds it")))
            }
            _ => Err(no_such_path(reader, path)),
        }
    }

    /// Tells whether the reader's revision or the tip has the subject.
    fn start_uncommitted(&mut self, subject: &TrackedLocation) -> Result<bool> {
        let (reader, path) = (self.tracer.reader, subject.path.as_ref());
        let tip = self.range.tips.first().copied();
        let at_tip = tip.map(|tip| self.tracer.at_path(tip, path)).transpose()?.flatten();
        let trail = Rc::new(self.tracer.repository.trail(path)?);
        let mut working = None;
        if let Some(file) = changes::file_at(reader, Some(reader.revision), path)? {
            let old = at_tip.as_ref().and_then(|version| version.file.clone());
            let (Pair { new: file, .. }, _) =
                changes::as_git_compares(reader, Pair { old, new: Some(file) })?;
            let version = Version { trail, held: None, file, symbol: None, stretch: None };
            working = self.sight(Some(version), subject)?;
        }
        let sides = Sides::new(Side::from_commit(tip), Side::of(reader));
        let listing = || Ok(ChangedPaths::new(reader, &sides, &[path.into()])?.pairs);
        let committed = match (tip, &mut working) {
            (Some(tip), Some(working)) => {
                self.tracer.in_parent(working, tip, OriginSearch::Everywhere, |_| listing())?
            }
            _ => self.sight(at_tip, subject)?,
        };
        let criteria = &self.request.criteria;
        let is_of_commits = !criteria.messages.is_empty()
            || !criteria.authors.is_empty()
            || criteria.until.is_some();
        if !is_of_commits && self.passes_pickaxe(committed.as_ref(), working.as_ref())? {
            self.drafts.extend(draft::uncommitted(
                reader,
                sides.clone(),
                committed.as_ref(),
                working.as_ref(),
                listing,
            )?);
        }
        let is_found = working.is_some() || committed.is_some();
        if let Some((tip, version)) = tip.zip(committed) {
            self.push(tip, version)?;
        }
        Ok(is_found)
    }

    /// Narrows a version of the subject's path to its symbol or lines; `None` if it lacks them.
    fn sight(
        &mut self,
        version: Option<Version>,
        subject: &TrackedLocation,
    ) -> Result<Option<Version>> {
        if subject.qualified.is_none() && subject.lines.is_none() {
            return Ok(version);
        }
        let Some(version) = version else { return Ok(None) };
        let Some(file) = version.file.clone() else { return Ok(None) };
        let Some(name) = &subject.qualified else {
            let document = load_unparsed(&file)?;
            let stretch = subject.lines.and_then(|lines| Stretch::new(&document.content, lines));
            return Ok(stretch.map(|stretch| Version { stretch: Some(stretch), ..version }));
        };
        let document = load(self.tracer.reader, &file)?;
        let excerpt = Overloads::find(&document, name).map(one_symbol).transpose()?;
        self.sighted_in.get_or_insert(document);
        Ok(excerpt
            .and_then(Sighting::new)
            .map(|symbol| Version { symbol: Some(symbol), ..version }))
    }

    fn push(&mut self, commit: CommitId, version: Version) -> Result<()> {
        let repository = &mut self.tracer.repository;
        if !self.range.holds(commit) || self.request.criteria.is_too_old(&*repository.node(commit)?)
        {
            return Ok(());
        }
        let versions = self.queue.entry((repository.age(commit)?, commit)).or_default();
        if !versions.iter().any(|known| known.equals(&version)) {
            versions.push(version);
        }
        Ok(())
    }

    fn visit(&mut self, commit: CommitId, mut version: Version) -> Result<()> {
        let node = self.tracer.repository.node(commit)?;
        if node.cut {
            self.ends.push(End::Shallow(commit));
            return Ok(());
        }
        for (index, &id) in node.parents.iter().enumerate() {
            if self.tracer.repository.held(id, &version.trail)? == version.held {
                if index > 0 {
                    let first = self.parent(
                        commit,
                        &mut version,
                        node.parents[0],
                        OriginSearch::ForRenames,
                    )?;
                    self.list(
                        commit,
                        &version,
                        &[first, Parent { id, version: Some(version.clone()) }],
                    )?;
                }
                return self.push(id, version);
            }
        }
        let is_merge = node.parents.len() > 1;
        let look = if is_merge { OriginSearch::ForRenames } else { OriginSearch::Everywhere };
        let mut parents = Vec::new();
        for &id in &node.parents {
            parents.push(self.parent(commit, &mut version, id, look)?);
        }
        // Most often a side that lacks the symbol is older than it, and is not worth searching.
        let mut found = parents.iter().filter_map(|parent| parent.version.as_ref());
        if is_merge && !found.any(|found| version.has_text_of(found)) {
            for parent in parents.iter_mut().filter(|parent| parent.version.is_none()) {
                *parent = self.parent(commit, &mut version, parent.id, OriginSearch::Everywhere)?;
            }
        }
        self.list(commit, &version, &parents)?;
        for Parent { id, version } in parents {
            if let Some(version) = version {
                self.push(id, version)?;
            }
        }
        Ok(())
    }

    fn parent(
        &mut self,
        commit: CommitId,
        version: &mut Version,
        id: CommitId,
        look: OriginSearch,
    ) -> Result<Parent> {
        let changed_files =
            |repository: &mut Repository<'_>| repository.changed_files(Some(id), commit, None);
        Ok(Parent { id, version: self.tracer.in_parent(version, id, look, changed_files)? })
    }

    /// Adds the commit, unless its first parent has the subject just as it is.
    fn list(&mut self, commit: CommitId, version: &Version, parents: &[Parent]) -> Result<()> {
        let first = parents.first().and_then(|parent| parent.version.as_ref());
        let last_listed = self.drafts.last().and_then(|draft| draft.entry.commit.as_ref());
        if first.is_some_and(|first| version.equals(first))
            || last_listed.is_some_and(|listed| listed.id == commit)
            || !self.request.criteria.admit(&mut self.tracer.repository, commit)?
            || !self.passes_pickaxe(first, Some(version))?
        {
            return Ok(());
        }
        let mut draft = draft::committed(&mut self.tracer, &Step { commit, version, parents })?;
        // A commit that was searched for is wanted, however little it did.
        if self.request.criteria.pickaxe.is_some() {
            draft.entry.fold = None;
        }
        if draft.entry.fold.is_none() {
            self.listed += 1;
        }
        self.drafts.push(draft);
        Ok(())
    }

    /// Whether the pickaxe, if there is one, finds its text in this change.
    fn passes_pickaxe(&self, old: Option<&Version>, new: Option<&Version>) -> Result<bool> {
        let Some(pickaxe) = &self.request.criteria.pickaxe else { return Ok(true) };
        let text = |version: Option<&Version>| version.map_or(Ok(String::new()), Version::text);
        Ok(pickaxe.is_hit(&text(old)?, &text(new)?))
    }

    fn finish(mut self, subject: TrackedLocation) -> Result<History> {
        let Tracer { reader, repository, .. } = &mut self.tracer;
        let is_detailed = self.listed <= self.request.detailed;
        for draft in &mut self.drafts {
            if !is_detailed {
                draft.entry.changes = None;
                continue;
            }
            if draft.entry.fold.is_some() {
                continue;
            }
            reader.monitor.check()?;
            draft.elaborate(reader)?;
            let entry = &mut draft.entry;
            let is_part = entry.after.qualified.is_some() || entry.after.lines.is_some();
            if let Some(commit) = entry.commit.as_ref().filter(|commit| is_part && !commit.is_merge)
            {
                let old = entry.sides.old.revision().map(|old| repository.tree(old)).transpose()?;
                let new = repository.node(commit.id)?.tree;
                let differences =
                    repository.objects.differences(old.flatten(), new, &PathSet::everything())?;
                entry.besides = Some(Footprint::new(reader, differences, Some(&entry.after))?);
            }
        }
        let mut entries: Vec<_> = self.drafts.into_iter().map(|draft| draft.entry).collect();
        let commits: Vec<_> =
            entries.iter().filter_map(|entry| Some(entry.commit.as_ref()?.id)).collect();
        let merges = repository.merges(&self.range.tips, &commits)?;
        for (entry, merge) in entries.iter_mut().filter(|entry| entry.commit.is_some()).zip(merges)
        {
            entry.merge = merge;
        }
        let start = Start::of(self.request, self.range);
        Ok(History {
            subject,
            start,
            entries,
            ends: self.ends,
            is_brief: self.request.detailed == 0,
        })
    }
}

/// A history follows one symbol, so a name that several answer to must be narrowed.
fn one_symbol(excerpt: Overloads) -> Result<Overloads> {
    let Some(facts) = &excerpt.document.facts else { return Ok(excerpt) };
    let mut names: Vec<_> = excerpt.definitions.iter().map(|&id| facts.qualified(id)).collect();
    names.sort();
    names.dedup();
    if names.len() == 1 {
        return Ok(excerpt);
    }
    let path = display_path(excerpt.document.path.as_ref());
    let targets: Vec<_> = names.iter().take(8).map(|name| format!("{path}#{name}")).collect();
    Err(Error::new(format!("{} symbols have that name", names.len()))
        .hint(format!("choose one: {}", targets.join(" "))))
}

fn no_such_path(reader: &Reader<'_>, path: &BStr) -> Error {
    let shown = display_path(path);
    target::locate(reader, &shown).err().unwrap_or_else(|| {
        Error::not_found(format!("no commit holds {shown}"))
            .hint("`diff` shows what is not committed")
    })
}

//! Walks from a commit towards its ancestors, carrying the subject along each line of descent.
//!
//! As `git log -- PATH` does, a merge that took the file whole from one parent is followed into
//! that parent alone.

use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::BStr;
use rustc_hash::FxHashSet;

use super::entry::{self, Step};
use super::version::{Sighting, Tracer, Version};
use super::{End, Entry, History};
use crate::error::{Error, ErrorKind, Result};
use crate::query::changes::{self, Excerpt, Listing, Side, Sides, load};
use crate::query::{Reader, target};
use crate::source::history::{Age, Repository};
use crate::source::{CommitId, Revision, display_path};

pub(super) fn history(
    reader: &Reader<'_>,
    path: &BStr,
    symbol: Option<&str>,
    commits: usize,
) -> Result<History> {
    let tracer = Tracer { reader, repository: Repository::open(reader.workspace)? };
    let tip = match reader.revision {
        Revision::Commit(commit) => Some(commit),
        Revision::WorkingTree => match Sides::parse(reader, "HEAD")?.old {
            Side::Commit(head, _) => Some(head),
            _ => None,
        },
    };
    let history = History {
        path: path.into(),
        symbol: symbol.map(str::to_owned),
        tip,
        entries: Vec::new(),
        ends: Vec::new(),
    };
    let mut walk =
        Walk { tracer, history, queue: BTreeMap::new(), seen: FxHashSet::default(), listed: 0 };
    walk.start(path, symbol)?;
    while let Some(((_, commit), versions)) = walk.queue.pop_last() {
        reader.monitor.check()?;
        if walk.listed >= commits {
            walk.history.ends.push(End::Limit);
            break;
        }
        if !walk.seen.insert(commit) {
            continue;
        }
        for version in versions {
            match walk.visit(commit, version) {
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => walk.history.ends.push(End::Unreadable(commit, error)),
                Ok(()) => {}
            }
        }
    }
    walk.finish()
}

struct Walk<'a, 'r> {
    tracer: Tracer<'a, 'r>,
    history: History,
    /// Lines of descent may disagree on where a commit has the subject, so it can have several.
    queue: BTreeMap<(Age, CommitId), Vec<Version>>,
    seen: FxHashSet<CommitId>,
    /// Commits that are not folded.
    listed: usize,
}

impl Walk<'_, '_> {
    /// Finds the subject at the tip, and lists what the working tree has changed in it.
    fn start(&mut self, path: &BStr, symbol: Option<&str>) -> Result<()> {
        let (reader, tip) = (self.tracer.reader, self.history.tip);
        let mut missing = None;
        let mut sighted = |version: Option<Version>| -> Result<Option<Version>> {
            let (Some(name), Some(file)) = (symbol, version.as_ref().and_then(|v| v.file.as_ref()))
            else {
                return Ok(version.filter(|_| symbol.is_none()));
            };
            let document = load(reader, file, true)?;
            let found =
                Excerpt::find(&document, name).map(one_symbol).transpose()?.and_then(Sighting::new);
            missing.get_or_insert(document);
            Ok(version
                .zip(found)
                .map(|(version, symbol)| Version { symbol: Some(symbol), ..version }))
        };
        let trail = Rc::new(self.tracer.repository.trail(path)?);
        let on_disk = (reader.revision == Revision::WorkingTree).then_some(Revision::WorkingTree);
        let file = match changes::file_at(reader, on_disk, path)? {
            Some(file) if symbol.is_none() => Some(changes::as_listed(reader, file)?),
            file => file,
        };
        let mut working = sighted(file.map(|file| Version {
            trail,
            entry: None,
            file: Some(file),
            symbol: None,
        }))?;
        let sides =
            Sides::new(tip.map_or(Side::Nothing, |tip| Side::Commit(tip, None)), Side::of(reader));
        let listing = || Ok(Listing::new(reader, &sides, &[path.into()])?.pairs);
        let committed = match (tip, &mut working) {
            (Some(tip), Some(working)) => {
                self.tracer.in_parent(working, tip, true, |_| listing())?
            }
            (Some(tip), None) => sighted(self.tracer.at_path(tip, path)?)?,
            (None, _) => None,
        };
        if working.is_none() && committed.is_none() {
            return Err(match (symbol, missing) {
                (Some(name), Some(document)) => {
                    changes::no_such_symbol(reader, Some(&document), name)
                }
                (Some(name), None) if target::locate(reader, &display_path(path)).is_ok() => {
                    Error::new("a symbol's history needs its file")
                        .hint(format!("`#{name}` finds it"))
                }
                _ => no_such_path(reader, path),
            });
        }
        if on_disk.is_some() {
            self.history.entries.extend(entry::uncommitted(
                reader,
                sides.clone(),
                committed.as_ref(),
                working.as_ref(),
                listing,
            )?);
        }
        tip.zip(committed).map_or(Ok(()), |(tip, version)| self.push(tip, version))
    }

    fn push(&mut self, commit: CommitId, version: Version) -> Result<()> {
        let versions = self.queue.entry((self.tracer.repository.age(commit)?, commit)).or_default();
        if !versions.iter().any(|known| known.equals(&version)) {
            versions.push(version);
        }
        Ok(())
    }

    fn visit(&mut self, commit: CommitId, mut version: Version) -> Result<()> {
        let node = self.tracer.repository.node(commit)?;
        if node.cut {
            self.history.ends.push(End::Shallow(commit));
            return Ok(());
        }
        for (index, &parent) in node.parents.iter().enumerate() {
            if self.tracer.repository.entry(parent, &version.trail)? == version.entry {
                if index > 0 {
                    let first = self.in_parent(commit, &mut version, node.parents[0], false)?;
                    self.list(
                        commit,
                        &version,
                        &[(node.parents[0], first), (parent, Some(version.clone()))],
                    )?;
                }
                return self.push(parent, version);
            }
        }
        let mut parents = Vec::new();
        for &parent in &node.parents {
            parents.push((
                parent,
                self.in_parent(commit, &mut version, parent, node.parents.len() == 1)?,
            ));
        }
        // Most often a side that lacks the symbol is older than it, and is not worth searching.
        if parents.len() > 1
            && !parents.iter().flat_map(|parent| &parent.1).any(|found| version.has_text_of(found))
        {
            for (parent, found) in parents.iter_mut().filter(|parent| parent.1.is_none()) {
                *found = self.in_parent(commit, &mut version, *parent, true)?;
            }
        }
        self.list(commit, &version, &parents)?;
        parents
            .into_iter()
            .try_for_each(|(parent, found)| found.map_or(Ok(()), |found| self.push(parent, found)))
    }

    fn in_parent(
        &mut self,
        commit: CommitId,
        version: &mut Version,
        parent: CommitId,
        thorough: bool,
    ) -> Result<Option<Version>> {
        self.tracer.in_parent(version, parent, thorough, |repository| {
            repository.differences(Some(parent), commit, None)
        })
    }

    /// Adds the commit, unless its first parent has the subject just as it is.
    fn list(
        &mut self,
        commit: CommitId,
        version: &Version,
        parents: &[(CommitId, Option<Version>)],
    ) -> Result<()> {
        let is_this =
            |entry: &Entry| entry.commit.as_ref().is_some_and(|listed| listed.id == commit);
        let first = parents.first().and_then(|parent| parent.1.as_ref());
        if first.is_some_and(|first| version.equals(first))
            || self.history.entries.last().is_some_and(is_this)
        {
            return Ok(());
        }
        let entry = entry::committed(&mut self.tracer, &Step { commit, version, parents })?;
        self.listed += usize::from(entry.fold.is_none());
        self.history.entries.push(entry);
        Ok(())
    }

    fn finish(mut self) -> Result<History> {
        let entries = &mut self.history.entries;
        let commits: Vec<_> =
            entries.iter().filter_map(|entry| Some(entry.commit.as_ref()?.id)).collect();
        if let Some(tip) = self.history.tip.filter(|_| !commits.is_empty()) {
            let merges = self.tracer.repository.merges(tip, &commits)?;
            for (entry, merge) in
                entries.iter_mut().filter(|entry| entry.commit.is_some()).zip(merges)
            {
                entry.merge = merge;
            }
        }
        Ok(self.history)
    }
}

/// A history follows one symbol, so a name that several answer to must be narrowed.
fn one_symbol(excerpt: Excerpt) -> Result<Excerpt> {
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

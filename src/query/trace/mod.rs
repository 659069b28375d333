//! Callers, callees, references, implementations and call chains, as trees of definitions.

mod answer;
mod chain_code;
mod chains;
mod packages;
mod search;
mod steps;
mod trees;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use answer::*;
pub(crate) use chains::{Cause, Chains, DeadEnd, Hop, Routes, chains};
pub(crate) use packages::PackageCalls;
use trees::Grower;

use super::Reader;
use super::modules::Modules;
use super::resolve::Resolver;
use super::target::{Symbol, definitions};
use crate::error::{ErrorKind, Result};
use crate::index::Document;
use crate::source::{FileId, PathFilter};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Direction {
    /// The functions that call it or pass it; for a field or variable, those that use it
    #[default]
    #[value(aliases = ["caller", "incoming", "in", "up"])]
    Callers,
    /// What it calls
    #[value(aliases = ["callee", "calls", "outgoing", "out", "down"])]
    Callees,
    /// Every use, imports and mentions of a type included
    #[value(aliases = ["references", "uses", "usages"])]
    Refs,
    /// Its subtypes, or the methods that override it
    #[value(aliases = ["implementations", "implementers", "subtypes", "subclasses", "overrides"])]
    Impls,
}

pub(crate) fn trace(
    reader: &Reader<'_>,
    symbols: &[String],
    direction: Direction,
    depth: u8,
    within: &PathFilter,
) -> Result<Trace> {
    let catalog = reader.catalog()?;
    let resolver = Resolver::new(catalog);
    let mut trace = Trace {
        snapshot: catalog.snapshot().clone(),
        groups: Vec::new(),
        failures: Vec::new(),
        unlisted: Vec::new(),
        documents: FxHashMap::default(),
    };
    let mut subjects: Vec<Vec<Symbol>> = Vec::new();
    for typed in symbols {
        match reader.monitor.time("definitions", || definitions(reader, typed)) {
            Ok(found) => {
                let new: Vec<_> = resolver
                    .subjects(code_first(found))?
                    .into_iter()
                    .filter(|it| !subjects.contains(it))
                    .collect();
                subjects.extend(new);
            }
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => trace.failures.push((typed.clone(), error)),
        }
    }
    let mut grower = Grower {
        resolver: &resolver,
        snapshot: catalog.snapshot(),
        monitor: reader.monitor,
        within,
        direction,
        unlisted: Vec::new(),
    };
    trace.groups = reader.monitor.time("resolve", || grower.grow(subjects, depth))?;
    trace.unlisted = grower.unlisted;
    let modules = Modules::new(catalog);
    for group in trace.groups.iter_mut().filter(|group| !group.external.is_empty()) {
        group.packages = packages::packages(reader, &modules, &group.subject, &group.external);
    }
    Ok(trace)
}

/// Headings and keys are never called, so they count only when nothing else has the name.
fn code_first(mut found: Vec<Symbol>) -> Vec<Symbol> {
    if found.iter().any(|it| !it.definition().kind.is_data()) {
        found.retain(|it| !it.definition().kind.is_data());
    }
    found
}

impl Trace {
    /// Reads the files of the first `most` nodes, in the order in which they are given room.
    pub(crate) fn read_text(&mut self, reader: &Reader<'_>, most: usize) -> Result<()> {
        let places = self.by_priority().into_iter().take(most);
        let nodes = places.map(|(group, node)| &self.groups[group].nodes[node]);
        let subjects = self.groups.iter().take(most).map(|group| group.subject.file);
        self.documents = documents(reader, nodes.map(|node| node.file).chain(subjects))?;
        Ok(())
    }
}

fn documents(
    reader: &Reader<'_>,
    files: impl Iterator<Item = FileId>,
) -> Result<FxHashMap<FileId, Arc<Document>>> {
    let catalog = reader.catalog()?;
    let mut files: Vec<_> = files.collect();
    files.sort_unstable();
    files.dedup();
    // Text is shown only beside the facts of the very same bytes.
    let read = |file| {
        let (document, facts) = (catalog.document(file).ok()?, catalog.facts(file).ok()??);
        document.has_facts(&facts).then_some((file, document))
    };
    Ok(files.into_par_iter().filter_map(read).collect())
}

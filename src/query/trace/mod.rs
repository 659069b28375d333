//! Callers, callees, references, implementations and call chains, as trees of definitions.

mod answer;
mod chain_code;
mod chains;
mod nodes;
mod packages;
mod search;
mod steps;
mod trees;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use answer::*;
pub(crate) use chains::{Cause, Chains, Coverage, DeadEnd, Hop, Routes, chains};
pub(crate) use packages::PackageCalls;
use trees::{BuiltTree, TreeBuilder};

use super::Reader;
use super::modules::Modules;
use super::resolve::{Effort, Resolver};
use super::target::{Symbol, definitions};
use crate::error::{ErrorKind, Result};
use crate::index::Document;
use crate::source::{FileId, PathFilter};

/// So many definitions of one name are traced, however many names are asked for.
const LEAST_NAMESAKES: usize = 50;

/// The share of the effort's work for choosing among more definitions than can be traced.
const CHOICE_PERCENT: usize = 30;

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

impl Direction {
    /// Whether its nodes hold sites that use the subject.
    pub(crate) fn lists_uses(self) -> bool {
        matches!(self, Self::Callers | Self::Refs)
    }
}

pub(crate) struct Request<'a> {
    pub(crate) direction: Direction,
    pub(crate) depth: u8,
    pub(crate) within: &'a PathFilter,
    pub(crate) effort: Effort,
    pub(crate) grouping: Grouping,
}

/// What the answer gives a row to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grouping {
    Definition,
    File,
}

pub(crate) fn trace(
    reader: &Reader<'_>,
    symbols: &[String],
    request: &Request<'_>,
) -> Result<Trace> {
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    let resolver = Resolver::with_effort(catalog, request.effort, Some(request.within));
    let (mut subjects, mut seen) = (Vec::new(), BTreeSet::new());
    let mut untraced = Vec::new();
    for typed in symbols {
        match reader.monitor.time("definitions", || definitions(reader, typed)) {
            Ok(found) => {
                let mut found = code_first(found);
                // Each symbol gets an equal share of the rows.
                let most = (request.effort.rows() / symbols.len()).max(LEAST_NAMESAKES);
                if found.len() > most {
                    let mut used = BTreeSet::new();
                    if request.direction.lists_uses() {
                        resolver.allowance().grant(CHOICE_PERCENT.div_ceil(symbols.len()));
                        used = resolver.singled_out(&found)?;
                        // The search for the chosen ones reports its own.
                        resolver.allowance().take_shortfalls();
                    }
                    found.sort_by_cached_key(|one| {
                        (!used.contains(one), !request.within.admits(snapshot.path(one.file)))
                    });
                    untraced.extend(found.split_off(most));
                }
                let new = resolver.subjects(found)?.into_iter();
                subjects.extend(new.filter(|subject| seen.insert(subject.clone())));
            }
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => reader.monitor.fail(typed, error),
        }
    }
    let builder = TreeBuilder::new(&resolver, snapshot, reader.monitor, request);
    let BuiltTree { mut groups, mut unlisted, mut omissions } =
        reader.monitor.time("resolve", || builder.build(subjects))?;
    omissions.untraced += untraced.len();
    // A use of a definition that was not traced would be counted as a namesake.
    let capped: BTreeSet<_> = untraced.iter().map(Symbol::name).collect();
    unlisted.retain(|lines| !capped.contains(lines.name.as_str()));
    resolver.report_work();
    let modules = Modules::new(catalog);
    for group in groups.iter_mut().filter(|group| !group.external.is_empty()) {
        group.packages = packages::packages(reader, &modules, &group.subject, &group.external);
    }
    let (snapshot, documents) = (snapshot.clone(), FxHashMap::default());
    Ok(Trace { snapshot, groups, unlisted, omissions, documents })
}

/// Headings and keys are never called, so they count only when nothing else has the name.
fn code_first(mut found: Vec<Symbol>) -> Vec<Symbol> {
    let is_code = |symbol: &Symbol| !symbol.definition().kind.is_data();
    if found.iter().any(is_code) {
        found.retain(is_code);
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
    let documents = files.into_par_iter().filter_map(read).collect();
    reader.monitor.check()?;
    Ok(documents)
}

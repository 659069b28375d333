//! Turns what the rules matched, or a scanner found, into facts.

mod clauses;
mod definitions;
mod folds;
mod layout;
mod marks;
mod routes;
mod scopes;
mod tokens;
mod uses;
mod values;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::codec::MAX_DEPTH;
use super::rules::{Matcher, Rules};
use super::{DefId, Definition, Facts, NameId, Value};
use crate::lang::Scan;
use crate::lang::syntax::{Tree, is_word_byte};
use crate::monitor::Monitor;
use crate::span::Span;
use layout::Layout;
use marks::Marks;

/// `None` if the tree needs more work than its size allows, or the request is withdrawn.
pub(super) fn from_tree(facts: &mut Facts, tree: &Tree<'_>, monitor: &Monitor) -> Option<()> {
    let mut marks = Marks::new(facts.language, tree);
    Matcher::run(Rules::of(facts.language), tree, monitor, |found| marks.note(found))?;
    let layout = Layout::new(tree.text, marks.comments(tree));
    let mut names = Interner::default();
    let outline = definitions::outline(&mut marks, tree, &layout, &mut names);
    monitor.check().ok()?;
    facts.folds = folds::find(&marks, &outline, &layout);
    facts.package = marks.package.map(|node| names.id(node.text()));
    uses::resolve(facts, &marks, outline, &layout, &mut names);
    monitor.check().ok()?;
    routes::add(facts, tree, &layout, &mut names);
    let error = if tree.text.is_empty() { None } else { tree.syntax_error.or(marks.error) };
    facts.syntax_error = error.map(|offset| layout.line(offset));
    facts.strings = merged(strings(tree, Rules::of(facts.language)), tree.text);
    facts.unparsed = merged([&tree.unparsed[..], &marks.unparsed].concat(), tree.text);
    facts.comments = layout.comments;
    names.finish(facts);
    Some(())
}

fn strings(tree: &Tree<'_>, rules: &Rules) -> Vec<Span> {
    tree.slots.iter().filter(|slot| rules.is_string(slot.kind)).map(|slot| slot.span).collect()
}

/// The spans in order and apart. Those with no word between them become one, which keeps them few.
pub(super) fn merged(mut spans: Vec<Span>, text: &str) -> Vec<Span> {
    spans.retain(|span| span.start < span.end);
    spans.sort_unstable();
    spans.dedup_by(|later, earlier| {
        let gap = text.as_bytes().get(earlier.end as usize..later.start as usize);
        let joins = !gap.unwrap_or_default().iter().any(|byte| is_word_byte(*byte));
        if joins {
            earlier.end = earlier.end.max(later.end);
        }
        joins
    });
    spans
}

pub(super) fn from_scan(facts: &mut Facts, text: &str, scan: Scan) {
    let layout = Layout::new(text, scan.comments);
    let mut names = Interner::default();
    // For each entry that is kept, its id and its depth.
    let mut kept: Vec<Option<(DefId, usize)>> = Vec::with_capacity(scan.entries.len());
    for entry in scan.entries {
        let parent = entry.parent.map(|parent| kept.get(parent).copied().flatten());
        let depth = parent.map_or(Some(0), |parent| parent.map(|(_, depth)| depth + 1));
        let depth = depth.filter(|depth| *depth <= MAX_DEPTH);
        kept.push(depth.map(|depth| (DefId(facts.definitions.len() as u32), depth)));
        if depth.is_none() {
            continue;
        }
        let lines = layout.lines(entry.span);
        facts.definitions.push(Definition {
            parent: parent.flatten().map(|(id, _)| id),
            owner: entry.owner.map(|owner| names.id(owner)),
            line: layout.line(entry.signature.start).clamp(lines.start, lines.end),
            ..Definition::new(names.id(entry.name), entry.kind, lines, entry.signature)
        });
    }
    facts.comments = layout.comments;
    names.finish(facts);
}

/// Numbers names as they come, and sorts them at the end.
#[derive(Default)]
struct Interner<'a>(FxHashMap<Cow<'a, str>, u32>);

impl<'a> Interner<'a> {
    fn id(&mut self, name: impl Into<Cow<'a, str>>) -> NameId {
        let next = self.0.len() as u32;
        NameId(*self.0.entry(name.into()).or_insert(next))
    }

    fn finish(self, facts: &mut Facts) {
        let mut sorted: Vec<_> = self.0.into_iter().collect();
        sorted.sort_unstable();
        let mut places = vec![0; sorted.len()];
        for (place, (name, id)) in sorted.iter().enumerate() {
            places[*id as usize] = place as u32;
            facts.names.push(name);
        }
        renumber_names(facts, &places);
    }
}

/// Gives each name the number that `places` has at its present one.
pub(super) fn renumber_names(facts: &mut Facts, places: &[u32]) {
    let mut renumber = |id: &mut NameId| id.0 = places[id.0 as usize];
    facts.package.iter_mut().for_each(&mut renumber);
    facts.references.iter_mut().for_each(|reference| renumber(&mut reference.name));
    for definition in &mut facts.definitions {
        [Some(&mut definition.name), definition.owner.as_mut()]
            .into_iter()
            .flatten()
            .for_each(&mut renumber);
    }
    for import in &mut facts.imports {
        let ids = [Some(&mut import.module), import.member.as_mut(), import.alias.as_mut()];
        ids.into_iter().flatten().for_each(&mut renumber);
    }
    for value in &mut facts.values {
        if let Value::Local(name, _) | Value::Library(name) = value {
            renumber(name);
        }
    }
}

//! One side of a comparison: the definitions of a file or of one symbol, and the text each owns.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::shape::{CodeAndComments, Fingerprint};
use crate::facts::{DefId, Definition, Facts, Form};
use crate::index::Document;
use crate::lang::Kind;
use crate::source::Text;
use crate::span::Lines;

pub(crate) struct Outline<'a> {
    pub(crate) text: &'a Text,
    pub(crate) facts: &'a Facts,
    /// In source order. Blocks that define no name of their own, such as `impl`, are seen through,
    /// and a field that a method assigns is part of that method.
    pub(crate) items: Vec<Item>,
    pub(super) roots: Vec<usize>,
}

pub(crate) struct Item {
    pub(crate) id: DefId,
    /// What it is matched by: its qualified name, less that of the symbol asked about.
    pub(crate) key: String,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    extent: Range<usize>,
}

/// Digests of a symbol, by which two versions of it are compared.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sketch {
    pub(super) declaration: u64,
    pub(super) code: u64,
    pub(super) comments: u64,
    pub(crate) fingerprint: Fingerprint,
}

/// The item that a definition is, or else the one around it.
#[derive(Clone, Copy)]
struct HoldingItem {
    item: usize,
    /// How many bytes at the start of a qualified name are no part of a key.
    dropped: usize,
}

impl<'a> Outline<'a> {
    /// Of the definitions in `scope` and their members; of the whole file without one.
    pub(crate) fn new(document: &'a Document, scope: Option<&[DefId]>) -> Option<Self> {
        let (text, facts) = (document.content.text()?, document.facts.as_deref()?);
        let mut outline = Self { text, facts, items: Vec::new(), roots: Vec::new() };
        // One for each definition.
        let mut places: Vec<Option<HoldingItem>> = Vec::new();
        for (id, extent) in facts.definition_ids().zip(extents(text, facts)) {
            let definition = facts.definition(id);
            let around = definition.parent.and_then(|parent| *places.get(parent.0 as usize)?);
            let named = scope.is_some_and(|scope| scope.contains(&id));
            let seen_through = matches!(definition.form, Form::Extension | Form::Namespace)
                || facts.is_assigned_field(id);
            if !named && (seen_through || (scope.is_some() && around.is_none())) {
                places.push(around);
                continue;
            }
            let qualified = facts.qualified(id);
            let dropped =
                around.map_or(if named { qualified.len() } else { 0 }, |holder| holder.dropped);
            let (index, parent) = (outline.items.len(), around.map(|holder| holder.item));
            match parent {
                Some(parent) => outline.items[parent].children.push(index),
                None => outline.roots.push(index),
            }
            let key = qualified.get(dropped..).unwrap_or(&qualified).to_owned();
            outline.items.push(Item { id, key, parent, children: Vec::new(), extent });
            places.push(Some(HoldingItem { item: index, dropped }));
        }
        Some(outline)
    }

    pub(crate) fn definition(&self, item: usize) -> &'a Definition {
        self.facts.definition(self.items[item].id)
    }

    pub(super) fn lineage(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&item| self.items[item].parent)
    }

    /// A function owns all of its text; anything else, and the file, what its members leave.
    fn own(&self, item: Option<usize>) -> Vec<Range<usize>> {
        let (mut rest, members) = match item {
            Some(item) if self.definition(item).kind.is_callable() => {
                return vec![self.items[item].extent.clone()];
            }
            Some(item) => (self.items[item].extent.clone(), &self.items[item].children),
            None => (0..self.text.as_str().len(), &self.roots),
        };
        let mut runs = Vec::new();
        for member in members.iter().map(|&member| &self.items[member].extent) {
            runs.push(rest.start..member.start.clamp(rest.start, rest.end));
            rest.start = member.end.clamp(rest.start, rest.end);
        }
        runs.push(rest);
        runs
    }

    /// A digest of its own text, exactly as written but for the space and commas around it.
    pub(super) fn exact(&self, item: Option<usize>) -> u64 {
        let runs = self.own(item).into_iter().filter_map(|run| self.text.as_str().get(run));
        let runs = runs.map(|run| run.trim_start_matches('\n').trim_end().trim_end_matches(','));
        runs.filter(|run| !run.is_empty())
            .fold(0, |seed, run| xxh3_64_with_seed(run.as_bytes(), seed))
    }

    pub(super) fn declaration(&self, item: usize) -> u64 {
        let kind = self.definition(item).kind;
        if kind.is_data() {
            return 0;
        }
        let holds_value = matches!(kind, Kind::Constant | Kind::Variable | Kind::Field);
        let head = self.head(item);
        if holds_value { head.declaration_without_value() } else { head.declaration() }
    }

    /// On one line, and uncut: what changed may be at its end.
    pub(super) fn signature(&self, item: usize) -> String {
        let short = self.facts.signature(self.items[item].id, self.text.as_str());
        if short.ends_with('…') { self.head(item).on_one_line() } else { short }
    }

    fn head(&self, item: usize) -> CodeAndComments {
        let span = self.definition(item).signature;
        self.passage(std::slice::from_ref(&(span.start as usize..span.end as usize)))
    }

    pub(crate) fn sketch(&self, item: Option<usize>) -> Sketch {
        let own = self.passage(&self.own(item));
        let whole = item.map(|item| self.passage(std::slice::from_ref(&self.items[item].extent)));
        Sketch {
            declaration: item.map_or(0, |item| self.declaration(item)),
            code: own.code(),
            comments: own.comments(),
            fingerprint: whole.map(|whole| whole.fingerprint()).unwrap_or_default(),
        }
    }

    pub(super) fn has_code(&self, lines: Lines) -> bool {
        self.passage(&[bytes(self.text, lines)]).has_code()
    }

    fn passage(&self, runs: &[Range<usize>]) -> CodeAndComments {
        CodeAndComments::new(self.text.as_str(), runs, &self.facts.comments)
    }

    /// The innermost item of each line, from 0. A line that several share is their parent's.
    pub(super) fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.text.line_count() as usize];
        for (index, item) in self.items.iter().enumerate() {
            let lines = self.definition(index).lines;
            let whole = bytes(self.text, lines);
            let first = lines.start.saturating_sub(u32::from(item.extent.start == whole.start));
            let last = lines.end.saturating_sub(u32::from(item.extent.end != whole.end));
            if let Some(run) = owners.get_mut(first as usize..last as usize) {
                run.fill(Some(index));
            }
        }
        owners
    }
}

pub(crate) fn bytes(text: &Text, lines: Lines) -> Range<usize> {
    let start = text.line_start(lines.start);
    start..start + text.lines(lines).len()
}

/// Each definition's whole lines; where it shares a line, from its signature up to the next one's.
fn extents(text: &Text, facts: &Facts) -> Vec<Range<usize>> {
    let mut extents: Vec<Range<usize>> = Vec::with_capacity(facts.definitions.len());
    // The latest member of the file, and then of each definition.
    let mut latest = vec![None; facts.definitions.len() + 1];
    for (index, definition) in facts.definitions.iter().enumerate() {
        let mut extent = bytes(text, definition.lines);
        let head = (definition.signature.start as usize).clamp(extent.start, extent.end);
        let parent = definition.parent.map(|parent| facts.definition(parent));
        if parent.is_some_and(|parent| parent.line >= definition.lines.start) {
            extent.start = head;
        }
        let family = definition.parent.map_or(0, |parent| parent.0 as usize + 1);
        if let Some(before) = latest[family].replace(index)
            && extents[before].end > extent.start
            && facts.definitions[before].signature.start < definition.signature.start
        {
            extent.start = head;
            extents[before].end = head.max(extents[before].start);
        }
        extents.push(extent);
    }
    for (index, definition) in facts.definitions.iter().enumerate() {
        if let Some(parent) = definition.parent {
            let limit = extents[parent.0 as usize].end.max(extents[index].start);
            extents[index].end = extents[index].end.min(limit);
        }
    }
    extents
}

//! Says how each definition changed, once the two sides are paired.

use std::ops::Range;

use bstr::BString;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::hunks::Edit;
use super::outline::{Outline, Sketch};
use super::pairing::{reordered, unpaired};
use crate::facts::DefId;
use crate::lang::Kind;
use crate::span::Lines;

/// In the order that a reader cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Change {
    Signature,
    Removed,
    Body,
    Added,
    Moved,
    Doc,
    Layout,
}

impl Change {
    /// How a symbol's own text changed, if by more than layout.
    pub(super) fn between(old: &Sketch, new: &Sketch) -> Option<Self> {
        if old.declaration != new.declaration {
            Some(Self::Signature)
        } else if old.code != new.code {
            Some(Self::Body)
        } else if old.comments != new.comments {
            Some(Self::Doc)
        } else {
            None
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct SymbolChange {
    pub(crate) change: Change,
    /// `None` for the text outside every symbol.
    pub(crate) symbol: Option<ChangedSymbol>,
    /// The old signature, where comparing it with the new one tells what changed.
    pub(crate) was: Option<String>,
    pub(crate) moved: Option<Move>,
    /// Where in the same list the symbol is that this one was added, removed or moved with.
    pub(crate) within: Option<usize>,
    /// It was added or removed beside another definition of its name.
    pub(crate) overload: bool,
    pub(crate) callers: Vec<Caller>,
    pub(crate) tests: Vec<(Reach, BString)>,
    /// Tests were sought, and none reaches it.
    pub(crate) is_untested: bool,
}

/// One changed symbol, by its file's place among the files and its own place in that file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ChangeId {
    pub(super) file: usize,
    pub(super) symbol: usize,
}

/// A call that the change left as it was.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    pub(crate) path: BString,
    pub(crate) line: u32,
    pub(crate) symbol: Option<String>,
    pub(crate) certain: bool,
}

/// How a test file gets to a symbol, from the surest way on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    OneCall,
    TwoCalls,
    /// By a call that may be of another definition.
    Possibly,
}

/// A definition on the new side; on the old side if it is gone from the file.
#[derive(Debug, Clone)]
pub(crate) struct ChangedSymbol {
    pub(crate) qualified: String,
    pub(crate) kind: Kind,
    pub(crate) lines: Lines,
    pub(crate) private: bool,
    pub(crate) signature: String,
    pub(super) name: String,
    pub(super) id: DefId,
    pub(super) test: bool,
    pub(super) sketch: Sketch,
}

#[derive(Debug, Clone)]
pub(crate) enum Move {
    /// Among its siblings, from this line.
    Reordered(u32),
    From(Location),
    To(Location),
}

#[derive(Debug, Clone)]
pub(crate) struct Location {
    pub(crate) path: BString,
    pub(crate) qualified: String,
    pub(crate) lines: Lines,
}

impl SymbolChange {
    pub(super) fn new(change: Change, symbol: Option<ChangedSymbol>) -> Self {
        Self {
            change,
            symbol,
            was: None,
            moved: None,
            within: None,
            overload: false,
            callers: Vec::new(),
            tests: Vec::new(),
            is_untested: false,
        }
    }
}

impl ChangedSymbol {
    pub(super) fn of(outline: &Outline<'_>, item: usize) -> Self {
        let (id, definition) = (outline.items[item].id, outline.definition(item));
        let facts = outline.facts;
        Self {
            qualified: facts.qualified(id),
            kind: definition.kind,
            lines: definition.lines,
            private: facts.lineage(id).any(|id| facts.definition(id).private),
            signature: outline.signature(item),
            name: facts.name(definition.name).to_owned(),
            id,
            test: definition.test,
            sketch: outline.sketch(Some(item)),
        }
    }

    /// The old signature, if it is worth showing beside this one.
    pub(super) fn was(&self, old: Self, change: Change) -> Option<String> {
        let value = change == Change::Body && self.kind == Kind::Key;
        (old.signature != self.signature && (change == Change::Signature || value))
            .then_some(old.signature)
    }
}

/// The changed symbols of the new side in source order, and then the removed ones.
pub(super) fn compare(
    old: Option<&Outline<'_>>,
    new: Option<&Outline<'_>>,
    partners: &[Option<usize>],
    edits: &[Edit],
) -> Vec<SymbolChange> {
    let mut changes = Vec::new();
    if let (Some(old), Some(new)) = (old, new) {
        let reordered = reordered(old, new, partners, edits);
        for (item, partner) in partners.iter().enumerate() {
            changes
                .extend(partner.and_then(|was| edited((old, was), (new, item), reordered[item])));
        }
    }
    if let Some(new) = new {
        let added = (0..partners.len()).filter(|&item| partners[item].is_none());
        let added = added.filter(|&item| is_believed(new, item, old, edits, |edit| &edit.after));
        one_sided(new, old, added, Change::Added, &mut changes);
    }
    if let Some(old) = old {
        let gone = unpaired(old, partners).into_iter();
        let gone = gone.filter(|&item| is_believed(old, item, new, edits, |edit| &edit.before));
        one_sided(old, new, gone, Change::Removed, &mut changes);
    }
    changes
}

/// A syntax error can hide or displace a definition that is still there. So beside one, a
/// definition has come or gone only if its own line has.
fn is_believed(
    outline: &Outline<'_>,
    item: usize,
    other: Option<&Outline<'_>>,
    edits: &[Edit],
    side: fn(&Edit) -> &Range<u32>,
) -> bool {
    let has_error = |outline: &Outline<'_>| outline.facts.syntax_error.is_some();
    if edits.is_empty() || !(has_error(outline) || other.is_some_and(has_error)) {
        return true;
    }
    let line = outline.definition(item).line - 1;
    let place = edits.partition_point(|edit| side(edit).end <= line);
    edits.get(place).is_some_and(|edit| side(edit).contains(&line))
}

fn edited(
    (old, was): (&Outline<'_>, usize),
    (new, item): (&Outline<'_>, usize),
    reordered: bool,
) -> Option<SymbolChange> {
    let same = old.exact(Some(was)) == new.exact(Some(item));
    if same && !reordered {
        return None;
    }
    let (before, symbol) = (ChangedSymbol::of(old, was), ChangedSymbol::of(new, item));
    let change = match Change::between(&before.sketch, &symbol.sketch) {
        change if reordered => change.unwrap_or(Change::Moved).min(Change::Moved),
        Some(change) => change,
        None if symbol.kind.is_callable() || new.items[item].children.is_empty() => Change::Layout,
        None => return None,
    };
    let moved = reordered.then_some(Move::Reordered(before.lines.start));
    let was = symbol.was(before, change);
    Some(SymbolChange { was, moved, ..SymbolChange::new(change, Some(symbol)) })
}

fn one_sided(
    outline: &Outline<'_>,
    other: Option<&Outline<'_>>,
    items: impl Iterator<Item = usize>,
    change: Change,
    changes: &mut Vec<SymbolChange>,
) {
    let namesakes: FxHashSet<_> =
        other.iter().flat_map(|other| &other.items).map(|item| &item.key).collect();
    let mut listed = FxHashMap::default();
    for item in items {
        let within = outline.items[item].parent.and_then(|parent| listed.get(&parent).copied());
        listed.insert(item, changes.len());
        let symbol = Some(ChangedSymbol::of(outline, item));
        let overload = outline.definition(item).kind.is_callable()
            && namesakes.contains(&outline.items[item].key);
        changes.push(SymbolChange { within, overload, ..SymbolChange::new(change, symbol) });
    }
}

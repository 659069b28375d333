//! Pairs a symbol removed in one place with the one added in another.

use std::cmp::Reverse;

use bstr::BString;
use rustc_hash::FxHashMap;

use super::file::FileChange;
use super::symbols::{Change, ChangeId, ChangedSymbol, Location, Move, SymbolChange};
use crate::lang::Kind;

/// A name that more added symbols share than this, such as `new`, must match with its owner.
const MOST_NAMESAKES: usize = 64;

/// How alike two definitions must be, in percent, to count as one that moved.
pub(crate) fn least_likeness(same_qualified_name: bool) -> u64 {
    if same_qualified_name { 50 } else { 60 }
}

/// The added one of each pair takes the change between the two; the removed one points to it.
pub(super) fn join(files: &mut [FileChange]) {
    for (from, to) in candidates(files) {
        mark_move(files, from, to);
    }
    for file in files {
        for index in 0..file.symbols.len() {
            let member = &file.symbols[index];
            if member.within.is_some_and(|parent| !travel_together(&file.symbols[parent], member)) {
                file.symbols[index].within = None;
            }
        }
    }
}

/// Each removed symbol with each added one that it may have become, the best pairs first.
fn candidates(files: &[FileChange]) -> Vec<(ChangeId, ChangeId)> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    let mut by_qualified = FxHashMap::<_, Vec<_>>::default();
    for (id, symbol) in symbols_with(files, Change::Added) {
        by_name.entry(&symbol.name).or_default().push((id, symbol));
        by_qualified.entry(&symbol.qualified).or_default().push((id, symbol));
    }
    let mut scored = Vec::new();
    for (from, old) in symbols_with(files, Change::Removed) {
        let namesakes = by_name.get(&old.name).filter(|all| all.len() <= MOST_NAMESAKES);
        let rivals = namesakes.or(by_qualified.get(&old.qualified)).into_iter().flatten();
        for &(to, new) in rivals.take(MOST_NAMESAKES) {
            scored.extend(Score::of(old, new).map(|score| (Reverse(score), from, to)));
        }
    }
    scored.sort_unstable();
    scored.into_iter().map(|(_, from, to)| (from, to)).collect()
}

/// The symbols that had this change, less the keys of data files.
fn symbols_with(files: &[FileChange], wanted: Change) -> Vec<(ChangeId, &ChangedSymbol)> {
    let mut found = Vec::new();
    for (file, FileChange { symbols, .. }) in files.iter().enumerate() {
        for (index, SymbolChange { change, symbol, .. }) in symbols.iter().enumerate() {
            if let Some(symbol) = symbol
                && *change == wanted
                && symbol.kind != Kind::Key
            {
                found.push((ChangeId { file, symbol: index }, symbol));
            }
        }
    }
    found
}

/// Does nothing if either of the two is part of a move already.
fn mark_move(files: &mut [FileChange], from: ChangeId, to: ChangeId) {
    let (source, destination) = (&files[from.file], &files[to.file]);
    let (removed, added) = (&source.symbols[from.symbol], &destination.symbols[to.symbol]);
    if removed.moved.is_some() || added.moved.is_some() {
        return;
    }
    let (Some(old), Some(new)) = (removed.symbol.clone(), &added.symbol) else { return };
    let location = |path: &BString, symbol: &ChangedSymbol| Location {
        path: path.clone(),
        qualified: symbol.qualified.clone(),
        lines: symbol.lines,
    };
    let came_from = location(source.old_path.as_ref().unwrap_or(&source.path), &old);
    let went_to = location(&destination.path, new);
    let change =
        Change::between(&old.sketch, &new.sketch).unwrap_or(Change::Moved).min(Change::Moved);
    let was = new.was(old, change);

    let added = &mut files[to.file].symbols[to.symbol];
    (added.change, added.was, added.moved) = (change, was, Some(Move::From(came_from)));
    let removed = &mut files[from.file].symbols[from.symbol];
    (removed.change, removed.moved) = (Change::Moved, Some(Move::To(went_to)));
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    has_same_owner: bool,
    /// In percent.
    likeness: u64,
}

impl Score {
    /// `None` if the two cannot be one symbol.
    fn of(old: &ChangedSymbol, new: &ChangedSymbol) -> Option<Self> {
        let has_same_owner = old.qualified == new.qualified;
        let kinds_fit = old.kind == new.kind || (old.kind.is_callable() && new.kind.is_callable());
        // A field or a constant is too little text to be known by, apart from its owner.
        let stands_alone =
            old.kind.is_callable() || old.kind.is_type() || old.kind == Kind::Section;
        if !kinds_fit || !(has_same_owner || stands_alone) {
            return None;
        }
        let least = least_likeness(has_same_owner);
        let likeness = old.sketch.fingerprint.likeness(&new.sketch.fingerprint, least)?;
        Some(Self { has_same_owner, likeness })
    }
}

/// Whether what is said of the parent says everything about the member.
fn travel_together(parent: &SymbolChange, member: &SymbolChange) -> bool {
    match (&parent.moved, &member.moved) {
        (None, None) => true,
        (Some(Move::From(one)), Some(Move::From(two)))
        | (Some(Move::To(one)), Some(Move::To(two))) => {
            one.path == two.path && member.change == Change::Moved
        }
        _ => false,
    }
}

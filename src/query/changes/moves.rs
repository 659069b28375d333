//! Pairs a symbol removed in one place with the one added in another.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::file::FileChange;
use super::symbols::{Change, Location, Move, Symbol, SymbolChange};
use crate::lang::Kind;

/// A name that more added symbols share than this, such as `new`, must match with its owner.
const MOST_NAMESAKES: usize = 64;

/// How alike two definitions must be, in percent, to count as one that moved.
pub(crate) fn least_likeness(same_qualified_name: bool) -> u64 {
    if same_qualified_name { 50 } else { 60 }
}

/// The added one of each pair takes the change between the two; the removed one points to it.
pub(super) fn join(files: &mut [FileChange]) {
    let all = |change| {
        let files = files.iter().enumerate();
        let changes = files
            .flat_map(|(file, f)| f.symbols.iter().enumerate().map(move |(i, s)| ((file, i), s)));
        let changes = changes.filter(move |(_, symbol)| symbol.change == change);
        changes.filter_map(|(at, change)| {
            Some((at, change.symbol.as_ref().filter(|s| s.kind != Kind::Key)?))
        })
    };
    let (mut by_name, mut by_qualified) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for (at, symbol) in all(Change::Added) {
        by_name.entry(&symbol.name).or_default().push((at, symbol));
        by_qualified.entry(&symbol.qualified).or_default().push((at, symbol));
    }
    let mut matches = Vec::new();
    for (from, old) in all(Change::Removed) {
        let namesakes = by_name.get(&old.name).filter(|all| all.len() <= MOST_NAMESAKES);
        let rivals = namesakes.or(by_qualified.get(&old.qualified)).into_iter().flatten();
        for &(to, new) in rivals.take(MOST_NAMESAKES) {
            matches.extend(score(old, new).map(|score| (Reverse(score), from, to)));
        }
    }
    matches.sort_unstable();
    for (_, from, to) in matches {
        let [old, new] = [from, to].map(|(file, index)| &files[file].symbols[index]);
        let (None, None, Some(old), Some(new)) =
            (&old.moved, &new.moved, old.symbol.clone(), &new.symbol)
        else {
            continue;
        };
        let place = |path: &bstr::BString, symbol: &Symbol| Location {
            path: path.clone(),
            qualified: symbol.qualified.clone(),
            lines: symbol.lines,
        };
        let source = &files[from.0];
        let origin = place(source.old_path.as_ref().unwrap_or(&source.path), &old);
        let destination = place(&files[to.0].path, new);
        let change =
            Change::between(&old.sketch, &new.sketch).unwrap_or(Change::Moved).min(Change::Moved);
        let was = new.was(old, change);
        let arrived = &mut files[to.0].symbols[to.1];
        (arrived.change, arrived.was, arrived.moved) = (change, was, Some(Move::From(origin)));
        let left = &mut files[from.0].symbols[from.1];
        (left.change, left.moved) = (Change::Moved, Some(Move::To(destination)));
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

fn score(old: &Symbol, new: &Symbol) -> Option<(bool, u64)> {
    let same = old.qualified == new.qualified;
    let fit = old.kind == new.kind || (old.kind.is_callable() && new.kind.is_callable());
    // A field or a constant is too little text to be known by, apart from its owner.
    let known = same || old.kind.is_callable() || old.kind.is_type() || old.kind == Kind::Section;
    let likeness = old.sketch.fingerprint.likeness(&new.sketch.fingerprint, least_likeness(same));
    Some((same, likeness.filter(|_| fit && known)?))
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

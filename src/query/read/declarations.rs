//! Folds prototypes and overload stubs into the definition that the same target found.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Item, Mode, Piece};
use crate::facts::Form;
use crate::query::target::lines_target;
use crate::span::Lines;

/// What becomes of a prototype or a stub whose definition is read too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Declarations {
    Listed,
    Folded,
}

/// A target as typed, and a qualified name that it found.
type Finding = (Arc<str>, String);

/// Drops each declaration that has a definition, whose header then says where it is. Signatures are
/// all that a skeleton or an outline is asked for, so those keep them.
pub(super) fn fold(items: &mut Vec<Item>, mode: Mode) {
    if !matches!(mode, Mode::Auto | Mode::Full) {
        return;
    }
    let mut definitions: FxHashMap<Finding, usize> = FxHashMap::default();
    for (place, item) in items.iter().enumerate() {
        if let Some((_, finding, Form::Definition)) = found(item) {
            definitions.entry(finding).or_insert(place);
        }
    }
    // By the place of a definition: each file that declares it, and the lines that do.
    let mut declared: FxHashMap<usize, Vec<(String, Lines)>> = FxHashMap::default();
    let mut is_folded = vec![false; items.len()];
    for (place, item) in items.iter().enumerate() {
        let Some((piece, finding, Form::Declaration)) = found(item) else { continue };
        let Some(&definition) = definitions.get(&finding) else { continue };
        if is_another_overload(piece, &items[definition]) {
            continue;
        }
        is_folded[place] = true;
        let files = declared.entry(definition).or_default();
        match files.last_mut() {
            Some((label, lines)) if *label == piece.sheet.label => lines.end = piece.lines.end,
            _ => files.push((piece.sheet.label.clone(), piece.lines)),
        }
    }
    for (place, files) in declared {
        let Item::Piece(piece) = &mut items[place] else { continue };
        let targets: Vec<_> =
            files.iter().map(|(label, lines)| lines_target(label, *lines)).collect();
        let note = format!("declared at {}", targets.join(", "));
        piece.note = Some(piece.note.take().map_or(note.clone(), |old| format!("{old}; {note}")));
    }
    let mut is_folded = is_folded.into_iter();
    items.retain(|_| is_folded.next() != Some(true));
}

fn found(item: &Item) -> Option<(&Piece, Finding, Form)> {
    let Item::Piece(piece) = item else { return None };
    let ((typed, id), facts) = piece.found_by.clone().zip(piece.sheet.facts())?;
    let definition = facts.definition(id);
    // A type's declaration may list members that its definition does not.
    (!definition.kind.is_type()).then(|| (piece, (typed, facts.qualified(id)), definition.form))
}

/// Where each overload has a body of its own, one without is no stub of its sibling:
///     abstract void pay(int cents);    void pay() { pay(0); }
fn is_another_overload(declaration: &Piece, definition: &Item) -> bool {
    let (Item::Piece(definition), Some(facts)) = (definition, declaration.sheet.facts()) else {
        return false;
    };
    let parent = |piece: &Piece| facts.definition(piece.found_by.as_ref()?.1).parent;
    facts.language.types.overloads
        && Arc::ptr_eq(&declaration.sheet, &definition.sheet)
        && parent(declaration).is_some()
        && parent(declaration) == parent(definition)
}

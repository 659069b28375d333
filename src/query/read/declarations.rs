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

/// Declarations that start within this many lines of the last one's end are given as one range.
const ADJACENT: u32 = 3;

/// A target as typed, and a qualified name that it found.
#[derive(PartialEq, Eq, Hash)]
struct FoundName {
    typed: Arc<str>,
    qualified: String,
}

/// A piece that was found by the name of something other than a type.
struct NamedPiece<'a> {
    piece: &'a Piece,
    name: FoundName,
    form: Form,
}

/// Drops each declaration that has a definition, whose header then says where it is. Signatures are
/// all that a skeleton or an outline is asked for, so those keep them.
pub(super) fn fold(items: &mut Vec<Item>, mode: Mode) {
    if !matches!(mode, Mode::Auto | Mode::Full) {
        return;
    }
    let mut definitions: FxHashMap<FoundName, usize> = FxHashMap::default();
    for (place, item) in items.iter().enumerate() {
        if let Some(NamedPiece { name, form: Form::Definition, .. }) = named_piece(item) {
            definitions.entry(name).or_insert(place);
        }
    }
    // By the place of a definition: each file that declares it, and the lines that do.
    let mut declared: FxHashMap<usize, Vec<(String, Lines)>> = FxHashMap::default();
    let mut is_folded = vec![false; items.len()];
    for (place, item) in items.iter().enumerate() {
        let Some(NamedPiece { piece, name, form: Form::Declaration }) = named_piece(item) else {
            continue;
        };
        let Some(&definition) = definitions.get(&name) else { continue };
        if is_overloaded(piece, &name, items) {
            continue;
        }
        is_folded[place] = true;
        let files = declared.entry(definition).or_default();
        match files.last_mut() {
            Some((label, lines))
                if *label == piece.file.label && piece.lines.start <= lines.end + ADJACENT =>
            {
                lines.end = lines.end.max(piece.lines.end);
            }
            _ => files.push((piece.file.label.clone(), piece.lines)),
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

fn named_piece(item: &Item) -> Option<NamedPiece<'_>> {
    let Item::Piece(piece) = item else { return None };
    let ((typed, id), facts) = piece.found_by.clone().zip(piece.file.facts())?;
    let definition = facts.definition(id);
    // A type's declaration may list members that its definition does not.
    if definition.kind.is_type() {
        return None;
    }
    let name = FoundName { typed, qualified: facts.qualified(id) };
    Some(NamedPiece { piece, name, form: definition.form })
}

/// Where each overload has a body of its own, a declaration may be of another one:
///
/// ```text
/// abstract void pay(int cents);    void pay() { pay(0); }
/// ```
///
/// So it folds only if it is the one declaration, and the definition takes as many parameters.
fn is_overloaded(declaration: &Piece, name: &FoundName, items: &[Item]) -> bool {
    if !declaration.file.facts().is_some_and(|facts| facts.language.types.overloads) {
        return false;
    }
    let shape = |piece: &Piece| {
        let definition = piece.file.facts()?.definition(piece.found_by.as_ref()?.1);
        Some((definition.arity.map(|arity| arity.max), definition.parent))
    };
    let same = items.iter().filter_map(named_piece).filter(|other| other.name == *name);
    let pieces: Vec<_> = same.map(|other| other.piece).take(3).collect();
    let [one, other] = pieces[..] else { return true };
    let Some(((arity, parent), (other_arity, other_parent))) = shape(one).zip(shape(other)) else {
        return true;
    };
    let are_siblings =
        Arc::ptr_eq(&one.file, &other.file) && parent.is_some() && parent == other_parent;
    arity != other_arity || are_siblings
}

//! Sees to it that lines which several targets share are printed once.
//!
//! Ranges that touch become one, and a piece goes when another is sure to show all of it. A piece
//! that may be folded cannot stand in for one inside it, so it leaves those lines to that one.

use std::sync::Arc;

use super::{Ask, Item, Mode, Piece};
use crate::span::Lines;

pub(super) fn settle(items: &mut Vec<Item>, mode: Mode) {
    let mut settled: Vec<Item> = Vec::new();
    for item in items.drain(..) {
        let Item::Piece(mut piece) = item else {
            settled.push(item);
            continue;
        };
        let mut place = settled.len();
        while let Some(at) = settled
            .iter()
            .position(|item| matches!(item, Item::Piece(other) if are_one(other, &piece, mode)))
        {
            if let Item::Piece(earlier) = settled.remove(at) {
                piece = united(earlier, piece);
            }
            place = place.min(at);
        }
        settled.insert(place, Item::Piece(piece));
    }
    *items = settled;

    let overlaps: Vec<_> = (0..items.len()).map(|at| overlaps(items, at)).collect();
    for (item, overlaps) in items.iter_mut().zip(overlaps) {
        if let Item::Piece(piece) = item {
            piece.overlaps = overlaps;
        }
    }
}

fn are_one(a: &Piece, b: &Piece, mode: Mode) -> bool {
    let stands_for = |outer: &Piece, inner: &Piece| {
        let shows_as_much = match (outer.ask, inner.ask) {
            (Ask::Range, _) => true,
            (_, Ask::Range) => false,
            _ => mode != Mode::Auto || outer.lines == inner.lines,
        };
        shows_as_much && outer.lines.encloses(inner.lines)
    };
    let touch = a.lines.start <= b.lines.end.saturating_add(1)
        && b.lines.start <= a.lines.end.saturating_add(1);
    let are_ranges = a.ask == Ask::Range && b.ask == Ask::Range;
    share_text(a, b) && (are_ranges && touch || stands_for(a, b) || stands_for(b, a))
}

/// Two windows of one long line show different text.
fn share_text(a: &Piece, b: &Piece) -> bool {
    let window =
        |piece: &Piece| piece.focus.filter(|&(line, byte)| byte > 0 && piece.sheet.is_long(line));
    Arc::ptr_eq(&a.sheet, &b.sheet) && window(a) == window(b)
}

fn united(a: Piece, b: Piece) -> Piece {
    let lines = Lines::new(a.lines.start.min(b.lines.start), a.lines.end.max(b.lines.end));
    let priority = a.priority.min(b.priority);
    let b_leads = b.lines == lines && (a.lines != lines || b.ask < a.ask);
    let (kept, other) = if b_leads { (b, a) } else { (a, b) };
    let focus = kept.focus.filter(|_| kept.ask != Ask::Range || kept.focus == other.focus);
    let kept = Piece { focus, ..if kept.lines == lines { kept } else { kept.range(lines) } };
    Piece { priority, note: kept.note.clone().or(other.note), ..kept }
}

/// The more particular pieces that show some of this one's lines.
fn overlaps(items: &[Item], at: usize) -> Vec<(usize, Lines)> {
    let Item::Piece(piece) = &items[at] else { return Vec::new() };
    let order = |piece: &Piece, at: usize| (piece.ask != Ask::Range, piece.lines.count(), at);
    let shared = items.iter().enumerate().filter_map(|(other_at, item)| {
        let Item::Piece(other) = item else { return None };
        let start = other.lines.start.max(piece.lines.start);
        let lines = Lines::new(start, other.lines.end.min(piece.lines.end));
        let yields = order(other, other_at) < order(piece, at);
        (yields && lines.count() > 0 && share_text(piece, other)).then_some((other_at, lines))
    });
    let mut shared: Vec<_> = shared.collect();
    shared.sort_by_key(|&(_, lines)| lines);
    shared
}

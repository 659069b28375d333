//! Follows each section of code with the constants that it uses, where the budget has room left.

use super::plan::ReadLayout;
use crate::query::read::{Item, Reading};
use crate::render::Budget;
use crate::render::constants::Uses;

pub(super) fn add(reading: &Reading, layout: &mut ReadLayout, budget: Budget) {
    let has_constants =
        |item: &Item| matches!(item, Item::Piece(piece) if !piece.constants.is_empty());
    if !reading.items.iter().any(has_constants) {
        return;
    }
    let mut room = budget.less(&layout.text());
    let mut whole = Vec::new();
    for (item, section) in reading.items.iter().zip(&mut layout.sections) {
        if let (Item::Piece(piece), Some(section)) = (item, section)
            && section.complete
        {
            whole.push((piece, section));
        }
    }
    let mut uses = Uses::default();
    for (piece, _) in &whole {
        uses.shown(piece.file.path.as_ref(), piece.lines);
    }
    for (piece, section) in whole {
        let line = uses.line(piece.file.path.as_ref(), &[piece.lines], &piece.constants);
        if room.holds(&line) {
            room = room.less(&line);
            section.body += &line;
        }
    }
}

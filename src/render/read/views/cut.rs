//! Cuts a piece that fits in none of its views: to part of its outline, or to some of its lines.

use super::{GLIMPSE, Rows, View, Views};
use crate::query::read::{Focus, Mode, PieceKind, Priority, Source, TAIL_LINES};
use crate::render::read::Section;
use crate::render::read::meter::largest;
use crate::render::read::outline::Outline;
use crate::render::read::rows::PrintedRow;
use crate::render::text::LINE_LIMIT;
use crate::span::Lines;

impl Views<'_> {
    /// What there is room for when no whole view fits.
    pub(super) fn cut(&self, share: usize) -> Section {
        let Lines { start, end } = self.piece.lines;
        let count = self.piece.lines.count() as usize;
        if count == 0 {
            return self.section(self.name(View::Full), "", []).completed();
        }
        if let Some(section) =
            self.outline.as_ref().and_then(|outline| self.partial_outline(outline, share))
        {
            return section;
        }
        let tag = if self.licence.is_some() { "no outline, cut" } else { "cut" };
        let room = self.room(share, tag);
        let (first, (shown, rows)) = match (self.piece.kind, self.piece.focus) {
            (PieceKind::Around | PieceKind::Range, Some(Focus { line, .. })) => {
                (line, self.most(count - 1, room, |shown| self.window(line, shown as u32)))
            }
            (PieceKind::Range, _) => {
                (start, self.most(count - 1, room, |shown| self.head(shown as u32)))
            }
            _ if self.mode == Mode::Full => {
                (start, self.most(count - 1, room, |shown| self.head(shown as u32)))
            }
            _ => {
                let most =
                    if self.ladder[0] == View::Glimpse { GLIMPSE as usize } else { count - 1 };
                (start, self.most(most, room, |shown| self.head_and_tail(shown as u32)))
            }
        };
        // When not even one line fits, part of one is better than none.
        let narrow = |width: usize| -> Rows<'_> {
            let before = rest(start, first - 1);
            Box::new(
                before
                    .into_iter()
                    .chain([PrintedRow::Narrow(first, width + 1)])
                    .chain(rest(first + 1, end)),
            )
        };
        let is_narrowed = shown == 0 && self.printer.cost(narrow(16), room).is_some();
        let rows = if is_narrowed { self.most(LINE_LIMIT - 1, room, narrow).1 } else { rows };
        self.section("lines", tag, rows)
    }

    fn partial_outline(&self, outline: &Outline, share: usize) -> Option<Section> {
        let all = outline.len();
        // Among many files, reading one by its name is the plain way to see more of it.
        let is_named = self.piece.priority < Priority::Listed;
        let next = if is_named { "; more with a larger budget" } else { "" };
        let rest = |steps| if is_named { outline.rest(steps).map(PrintedRow::Rest) } else { None };
        let tag = |steps: usize| {
            if steps < all {
                format!("outline, {steps} of {all} definitions{next}")
            } else {
                "outline".to_owned()
            }
        };
        let room = self.room(share, &tag(all - 1));
        let fits = |steps| {
            self.printer
                .cost(outline.after(steps).map(PrintedRow::Outline).chain(rest(steps)), room)
                .is_some()
        };
        let steps = largest(outline.steps(), fits).filter(|&steps| steps > 0)?;
        let rows = outline.in_order(steps).into_iter().map(PrintedRow::Outline).chain(rest(steps));
        Some(self.section("outline", &tag(steps), rows))
    }

    fn head(&self, count: u32) -> Rows<'_> {
        self.around(Lines::new(self.piece.lines.start, self.piece.lines.start + count - 1))
    }

    /// So many lines with this one in their middle.
    fn window(&self, line: u32, count: u32) -> Rows<'_> {
        let Lines { start, end } = self.piece.lines;
        let first = if count == 0 {
            start
        } else {
            line.saturating_sub(count / 2).clamp(start, end + 1 - count)
        };
        self.around(Lines::new(first, first + count - 1))
    }

    /// These lines, and a target for what lies on either side.
    fn around(&self, shown: Lines) -> Rows<'_> {
        let Lines { start, end } = self.piece.lines;
        let before = rest(start, shown.start - 1).into_iter();
        Box::new(before.chain(self.lines(shown, Vec::new())).chain(rest(shown.end + 1, end)))
    }

    pub(super) fn head_and_tail(&self, count: u32) -> Rows<'_> {
        let Lines { start, end } = self.piece.lines;
        let held = if matches!(self.piece.file.source, Source::Streamed(_)) {
            TAIL_LINES
        } else {
            u32::MAX
        };
        let tail = (count / 3).min(held);
        let has_room = |licence: &u32| count > 0 && licence + count <= self.piece.lines.count();
        let first = start + self.licence.filter(has_room).unwrap_or(0);
        let between = Lines::new(first + count - tail, end - tail);
        let head = self.lines(Lines::new(first, between.start - 1), Vec::new());
        let head = rest(start, first - 1).into_iter().chain(head);
        let tail = self.lines(Lines::new(between.end + 1, end), Vec::new());
        Box::new(head.chain(rest(between.start, between.end)).chain(tail))
    }
}

fn rest(start: u32, end: u32) -> Option<PrintedRow> {
    (start <= end).then(|| PrintedRow::Rest(Lines::new(start, end)))
}

//! The rows that views are made of, their text, and their cost.
//!
//! No token but a run of line ends spans two rows, so a view costs at most the sum of its rows, and
//! each row is counted once however many views are tried.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::meter::{Meter, Numbering};
use super::outline::OutlineRow;
use crate::query::read::{Piece, Source};
use crate::query::target::lines_target;
use crate::render::text::{LINE_LIMIT, counted, push_following_line, window};
use crate::span::Lines;

/// In a piece of no more lines than this, numbers cost too little to leave any out.
const SHORT_PIECE: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PrintedRow {
    Line(u32),
    /// A line of a long piece, right below the line before it.
    Following(u32),
    /// A line in a window of this many characters.
    Narrow(u32, usize),
    Folded(Lines),
    /// Lines that another section shows.
    Elsewhere(Lines),
    /// Lines left out for want of room, with the target that reads them.
    Rest(Lines),
    Outline(OutlineRow),
}

pub(super) struct Printer<'a> {
    pub(super) piece: &'a Piece,
    pub(super) meter: Meter,
    costs: RefCell<FxHashMap<PrintedRow, Option<usize>>>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(piece: &'a Piece, meter: Meter) -> Self {
        Self { piece, meter, costs: RefCell::default() }
    }

    /// What the rows cost, unless that is more than `limit`. It stops counting there.
    pub(super) fn cost(
        &self,
        rows: impl IntoIterator<Item = PrintedRow>,
        limit: usize,
    ) -> Option<usize> {
        let mut costs = self.costs.borrow_mut();
        let mut text = String::new();
        rows.into_iter().try_fold(0, |sum, row| {
            let cost = *costs.entry(row).or_insert_with(|| {
                text.clear();
                self.push(&mut text, row).map(|()| self.meter.cost(&text))
            });
            Some(sum + cost?).filter(|&sum| sum <= limit)
        })
    }

    pub(super) fn text(&self, rows: impl IntoIterator<Item = PrintedRow>) -> String {
        let mut text = String::new();
        for row in rows {
            self.push(&mut text, row);
        }
        text
    }

    /// `None` for a line of a streamed file that was not kept.
    fn push(&self, out: &mut String, row: PrintedRow) -> Option<()> {
        let file = &self.piece.file;
        match row {
            PrintedRow::Following(line) if self.meter.numbering == Numbering::Sparse => {
                push_following_line(out, line, &self.line(line, LINE_LIMIT)?);
                Ok(())
            }
            PrintedRow::Line(line) | PrintedRow::Following(line) => {
                writeln!(out, "{line}\t{}", self.line(line, LINE_LIMIT)?)
            }
            PrintedRow::Narrow(line, width) => writeln!(out, "{line}\t{}", self.line(line, width)?),
            PrintedRow::Folded(lines) => writeln!(out, "{}-{}\t⋯", lines.start, lines.end),
            PrintedRow::Elsewhere(lines) => {
                writeln!(out, "{}-{}\t⋯ shown apart", lines.start, lines.end)
            }
            PrintedRow::Rest(lines) => {
                writeln!(out, "⋯ not shown: {}", lines_target(&file.label, lines))
            }
            PrintedRow::Outline(entry) => {
                entry.push(out, file.facts()?, file.text()?);
                Ok(())
            }
        }
        .ok()
    }

    /// A line's text, in a window of this many characters.
    fn line(&self, number: u32, width: usize) -> Option<Cow<'a, str>> {
        let Source::Streamed(excerpt) = &self.piece.file.source else {
            let focus =
                self.piece.focus.filter(|focus| focus.line == number).map_or(0, |focus| focus.byte);
            let line = self.piece.file.text()?.line(number);
            return Some(window(line, focus, width));
        };
        let line = excerpt.lines.get(&number)?;
        let text = String::from_utf8_lossy(&line.text);
        let kept: String = text.chars().take(width).collect();
        let after = line.after + text.chars().count().saturating_sub(width);
        let mark =
            |cut| if cut == 0 { String::new() } else { format!("[…{}]", counted(cut, "char")) };
        Some(format!("{}{}{}", mark(line.before), window(&kept, 0, width), mark(after)).into())
    }
}

/// The rows of a run of lines, with some runs folded and some shown elsewhere. Both lists are in
/// order of their first lines, and may nest.
pub(super) fn walk<'a>(
    piece: &'a Piece,
    lines: Lines,
    folded: impl IntoIterator<Item = Lines> + 'a,
    elsewhere: impl IntoIterator<Item = Lines> + 'a,
) -> impl Iterator<Item = PrintedRow> + 'a {
    let (mut folded, mut elsewhere) =
        (folded.into_iter().peekable(), elsewhere.into_iter().peekable());
    let is_blank = |line| piece.file.text().is_some_and(|text| text.line(line).trim().is_empty());
    let mut line = lines.start;
    let mut last_shown = None;
    std::iter::from_fn(move || {
        let start = line;
        if start > lines.end {
            return None;
        }
        while let Some(run) = elsewhere.next_if(|run| run.start <= line) {
            line = line.max(run.end.min(lines.end) + 1);
        }
        if line > start {
            return Some(PrintedRow::Elsewhere(Lines::new(start, line - 1)));
        }
        let stop = elsewhere.peek().map_or(lines.end, |run| lines.end.min(run.start - 1)) + 1;
        while line < stop {
            while folded.next_if(|run| run.end < line).is_some() {}
            match folded.peek() {
                Some(run) if run.start <= line => line = stop.min(run.end + 1),
                // Blank lines after a fold cost nothing as part of it.
                _ if line > start && is_blank(line) => line += 1,
                _ => break,
            }
        }
        if line > start {
            return Some(PrintedRow::Folded(Lines::new(start, line - 1)));
        }
        line += 1;
        let follows = last_shown.replace(start) == Some(start - 1);
        if follows && piece.lines.count() > SHORT_PIECE && start < lines.end {
            return Some(PrintedRow::Following(start));
        }
        Some(PrintedRow::Line(start))
    })
}

//! The views of one piece, richest first, and the best use of a given share of the budget.

mod cut;

use std::cell::{Cell, OnceCell};

use super::Section;
use super::folding::Folds;
use super::header::Header;
use super::licence;
use super::meter::{Meter, largest};
use super::outline::Outline;
use super::rows::{PrintedRow, Printer, walk};
use crate::query::read::{Mode, Piece, PieceKind, Source};
use crate::span::Lines;

/// How many lines of text with no outline stand for one.
const GLIMPSE: u32 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum View {
    Full,
    Skeleton,
    Compact,
    Outline,
    /// A few lines from either end.
    Glimpse,
}

type Rows<'a> = Box<dyn Iterator<Item = PrintedRow> + 'a>;

pub(super) struct Views<'a> {
    pub(super) piece: &'a Piece,
    printer: Printer<'a>,
    mode: Mode,
    /// The views that it may take, richest first.
    ladder: Vec<View>,
    skeleton: Folds,
    compact: Folds,
    outline: Option<Outline>,
    /// Set for a whole file whose format has no outline: how many lines at its top are a licence.
    licence: Option<u32>,
    header: Header<'a>,
    /// An earlier section of the same file gives its etag and length.
    pub(super) follows: Cell<bool>,
    /// What the header costs in each view, for both values of `follows`.
    header_costs: [[OnceCell<usize>; 2]; 5],
}

impl<'a> Views<'a> {
    pub(super) fn new(piece: &'a Piece, mode: Mode, meter: Meter) -> Self {
        let may_fold = match piece.kind {
            PieceKind::Range => false,
            PieceKind::Around => mode != Mode::Auto && mode != Mode::Full,
            PieceKind::Definition | PieceKind::Whole => mode != Mode::Full,
        };
        let facts = if may_fold { piece.file.facts() } else { None };
        let code = facts.filter(|facts| facts.language.is_code() && facts.limit.is_none());
        let skeleton = code.map(|facts| Folds::skeleton(facts, piece.lines)).unwrap_or_default();
        let compact = code.map(|facts| Folds::compact(facts, piece.lines)).unwrap_or_default();
        let outline = facts
            .zip(piece.file.text())
            .map(|(facts, text)| Outline::new(facts, text, piece.lines))
            .filter(|outline| outline.len() > 0);
        let wants_skeleton = mode == Mode::Skeleton && code.is_some();
        let mut ladder = Vec::new();
        if mode == Mode::Auto || !may_fold {
            ladder.push(View::Full);
        }
        if wants_skeleton || (mode == Mode::Auto && !skeleton.is_empty()) {
            ladder.push(View::Skeleton);
        }
        if mode != Mode::Outline && !compact.is_empty() {
            ladder.push(View::Compact);
        }
        if outline.is_some() {
            ladder.push(View::Outline);
        }
        if ladder.is_empty() {
            ladder.push(if piece.lines.count() > GLIMPSE { View::Glimpse } else { View::Full });
        }
        let is_plain = facts.is_some_and(|facts| !facts.language.has_outline());
        let licence = match piece.file.text() {
            Some(text) if is_plain && piece.kind == PieceKind::Whole => Some(licence::lines(text)),
            _ => None,
        };
        let (printer, header) = (Printer::new(piece, meter), Header::new(piece));
        let (follows, header_costs) = Default::default();
        Self {
            piece,
            printer,
            mode,
            ladder,
            skeleton,
            compact,
            outline,
            licence,
            header,
            follows,
            header_costs,
        }
    }

    /// What each view costs, richest first; `None` for one that costs more than `limit`.
    pub(super) fn costs(&self, limit: usize) -> impl Iterator<Item = Option<usize>> + '_ {
        self.ladder.iter().map(move |&view| {
            let cell = &self.header_costs[view as usize][usize::from(self.follows.get())];
            let header =
                *cell.get_or_init(|| self.printer.meter.cost(&self.header(self.tag(view))));
            Some(header + self.printer.cost(self.rows(view), limit.checked_sub(header)?)?)
        })
    }

    /// Whether it is worth about as much as it is given room, as prose is: headings or keys alone are
    /// no stand-in for it, as a skeleton is for code.
    pub(super) fn is_elastic(&self) -> bool {
        self.ladder == [View::Full, View::Outline]
    }

    /// What a header and a target for everything cost.
    pub(super) fn least(&self) -> usize {
        let section = self.cut(0);
        self.printer.meter.cost(&section.header) + self.printer.meter.cost(&section.body)
    }

    /// The richest view within the share, unfolded with what is left.
    pub(super) fn fill(&self, share: usize) -> Section {
        let Some(rung) = self.costs(share).position(|cost| cost.is_some()) else {
            return self.cut(share);
        };
        let view = self.ladder[rung];
        let room = self.room(share, self.tag(view));
        let rows = match view {
            _ if rung == 0 => self.rows(view),
            View::Skeleton => self.unfolded(&self.skeleton, room),
            View::Compact => self.unfolded(&self.compact, room),
            _ => return self.outline_with_head(share),
        };
        Section { complete: rung == 0, ..self.section(self.name(view), self.tag(view), rows) }
    }

    /// Every line, those that other sections would show included.
    pub(super) fn undivided(&self) -> Option<Section> {
        let rows = || walk(self.piece, self.piece.lines, [], []);
        (self.ladder[0] == View::Full)
            .then(|| self.section(self.name(View::Full), "", rows()).completed())
    }

    fn rows(&self, view: View) -> Rows<'_> {
        match (view, &self.outline) {
            (View::Skeleton, _) => self.lines(self.piece.lines, self.skeleton.shut(0, 0)),
            (View::Compact, _) => self.lines(self.piece.lines, self.compact.shut(0, 0)),
            (View::Outline, Some(outline)) => {
                Box::new(outline.in_order(outline.steps()).into_iter().map(PrintedRow::Outline))
            }
            (View::Glimpse, _) => self.head_and_tail(GLIMPSE),
            _ => self.lines(self.piece.lines, Vec::new()),
        }
    }

    fn lines(&self, lines: Lines, folded: Vec<Lines>) -> Rows<'_> {
        Box::new(walk(
            self.piece,
            lines,
            folded,
            self.piece.overlaps.iter().map(|overlap| overlap.lines),
        ))
    }

    /// The largest count whose rows fit, or else 0, with those rows.
    fn most<'r>(
        &self,
        most: usize,
        room: usize,
        rows: impl Fn(usize) -> Rows<'r>,
    ) -> (usize, Rows<'r>) {
        let shown =
            largest(most, |shown| self.printer.cost(rows(shown), room).is_some()).unwrap_or(0);
        (shown, rows(shown))
    }

    fn unfolded(&self, folds: &Folds, room: usize) -> Rows<'_> {
        let rows =
            |opened, more: usize| self.lines(self.piece.lines, folds.shut(opened, more as u32));
        let (opened, _) = self.most(folds.openable, room, |opened| rows(opened, 0));
        let size = if opened < folds.openable { folds.size(opened) } else { 0 };
        self.most(size.saturating_sub(1) as usize, room, |more| rows(opened, more)).1
    }

    /// The first lines as a compact skeleton, and the outline of the rest.
    fn outline_with_head(&self, share: usize) -> Section {
        const TAG: &str = "head, then outline";
        let room = self.room(share, TAG);
        let plain = || self.section("outline", "outline", self.rows(View::Outline));
        let file = &self.piece.file;
        let (Some(outline), Some(facts), Some(text)) = (&self.outline, file.facts(), file.text())
        else {
            return plain();
        };
        // A line or two from the top would say nothing.
        if self.printer.cost(self.rows(View::Outline), room - room / 16).is_none() {
            return plain();
        }
        let Lines { start, end } = self.piece.lines;
        let entries = outline.in_order(outline.steps());
        let rows = |head: usize| -> Rows<'_> {
            // A signature that the head would cut short is left to the outline.
            let next = start + head as u32;
            let in_head =
                entries.iter().take_while(|entry| entry.signature_end(facts, text) < next);
            let rest = &entries[in_head.count()..];
            let resumes = rest.first().map_or(end + 1, |entry| entry.lines.start);
            let mut folded = self.compact.shut(0, 0);
            folded.insert(folded.partition_point(|fold| fold.start < next), Lines::new(next, end));
            let head = Lines::new(start, if head == 0 { 0 } else { resumes - 1 });
            Box::new(
                self.lines(head, folded)
                    .chain(rest.iter().map(|&entry| PrintedRow::Outline(entry))),
            )
        };
        match self.most(self.piece.lines.count() as usize, room, rows) {
            (0, _) => plain(),
            (_, rows) => self.section("outline", TAG, rows),
        }
    }

    fn room(&self, share: usize, tag: &str) -> usize {
        share.saturating_sub(self.printer.meter.cost(&self.header(tag)))
    }

    fn section(
        &self,
        view: &'static str,
        tag: &str,
        rows: impl IntoIterator<Item = PrintedRow>,
    ) -> Section {
        Section { header: self.header(tag), body: self.printer.text(rows), view, complete: false }
    }

    /// The view's name in JSON.
    fn name(&self, view: View) -> &'static str {
        match (view, self.piece.kind) {
            _ if matches!(self.piece.file.source, Source::Binary { .. }) => "binary",
            (View::Full, PieceKind::Whole) => "full",
            (View::Full, PieceKind::Around | PieceKind::Definition) => "symbol",
            (View::Full | View::Glimpse, _) => "lines",
            _ => self.tag(view),
        }
    }

    fn tag(&self, view: View) -> &'static str {
        match view {
            View::Full => "",
            View::Skeleton => "skeleton",
            View::Compact => "compact",
            View::Outline => "outline",
            View::Glimpse => "no outline",
        }
    }

    fn header(&self, tag: &str) -> String {
        self.header.text(tag, self.follows.get())
    }
}

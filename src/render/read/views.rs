//! The views of one piece, richest first, and the best use of a given share of the budget.

use std::cell::{Cell, OnceCell};

use super::Section;
use super::folding::Folds;
use super::header::Header;
use super::licence;
use super::meter::{Meter, largest};
use super::outline::Outline;
use super::rows::{Printer, Row, walk};
use crate::query::read::{Ask, Mode, Piece, Priority, Source, TAIL_LINES};
use crate::render::text::LINE_LIMIT;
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

type Rows<'a> = Box<dyn Iterator<Item = Row> + 'a>;

pub(super) struct Views<'a> {
    pub(super) piece: &'a Piece,
    printer: Printer<'a>,
    mode: Mode,
    ladder: Vec<View>,
    skeleton: Folds,
    compact: Folds,
    outline: Option<Outline>,
    /// Set for a whole file whose format has no outline: how many lines at its top are a licence.
    licence: Option<u32>,
    header: Header<'a>,
    /// An earlier section of the same file gives its etag and length.
    pub(super) follows: Cell<bool>,
    header_costs: [[OnceCell<usize>; 2]; 5],
}

impl<'a> Views<'a> {
    pub(super) fn new(piece: &'a Piece, mode: Mode, meter: Meter) -> Self {
        let may_fold = match piece.ask {
            Ask::Range => false,
            Ask::Around => mode != Mode::Auto && mode != Mode::Full,
            Ask::Definition | Ask::Whole => mode != Mode::Full,
        };
        let facts = piece.sheet.facts().filter(|_| may_fold);
        let code = facts.filter(|facts| facts.language.is_code() && facts.limit.is_none());
        let skeleton = code.map(|facts| Folds::skeleton(facts, piece.lines)).unwrap_or_default();
        let compact = code.map(|facts| Folds::compact(facts, piece.lines)).unwrap_or_default();
        let outline = facts
            .zip(piece.sheet.text())
            .map(|(facts, text)| Outline::new(facts, text, piece.lines))
            .filter(|o| o.len() > 0);
        let wants_skeleton = mode == Mode::Skeleton && code.is_some();
        let rungs = [
            (View::Full, mode == Mode::Auto || !may_fold),
            (View::Skeleton, wants_skeleton || mode == Mode::Auto && !skeleton.is_empty()),
            (View::Compact, mode != Mode::Outline && !compact.is_empty()),
            (View::Outline, outline.is_some()),
        ];
        let mut ladder: Vec<_> =
            rungs.into_iter().filter_map(|(view, is)| is.then_some(view)).collect();
        if ladder.is_empty() {
            ladder.push(if piece.lines.count() > GLIMPSE { View::Glimpse } else { View::Full });
        }
        let is_plain = facts.is_some_and(|facts| !facts.language.has_outline());
        let licence = piece
            .sheet
            .text()
            .filter(|_| is_plain && matches!(piece.ask, Ask::Whole))
            .map(licence::lines);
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
        self.section(self.name(view), self.tag(view), rows, rung == 0)
    }

    /// Every line, those that other sections would show included.
    pub(super) fn undivided(&self) -> Option<Section> {
        let rows = || walk(self.piece, self.piece.lines, [], []);
        (self.ladder[0] == View::Full)
            .then(|| self.section(self.name(View::Full), "", rows(), true))
    }

    fn rows(&self, view: View) -> Rows<'_> {
        match (view, &self.outline) {
            (View::Skeleton, _) => self.lines(self.piece.lines, self.skeleton.shut(0, 0)),
            (View::Compact, _) => self.lines(self.piece.lines, self.compact.shut(0, 0)),
            (View::Outline, Some(outline)) => {
                Box::new(outline.in_order(outline.steps()).into_iter().map(Row::Entry))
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
            self.piece.overlaps.iter().map(|(_, lines)| *lines),
        ))
    }

    /// The rows of the largest `n` that fits, or of 0.
    fn most<'r>(
        &self,
        most: usize,
        room: usize,
        rows: impl Fn(usize) -> Rows<'r>,
    ) -> (usize, Rows<'r>) {
        let n = largest(most, |n| self.printer.cost(rows(n), room).is_some()).unwrap_or(0);
        (n, rows(n))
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
        let plain = || self.section("outline", "outline", self.rows(View::Outline), false);
        let sheet = &self.piece.sheet;
        let (Some(outline), Some(facts), Some(text)) = (&self.outline, sheet.facts(), sheet.text())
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
            Box::new(self.lines(head, folded).chain(rest.iter().map(|&entry| Row::Entry(entry))))
        };
        match self.most(self.piece.lines.count() as usize, room, rows) {
            (0, _) => plain(),
            (_, rows) => self.section("outline", TAG, rows, false),
        }
    }

    /// What there is room for when no whole view fits.
    fn cut(&self, share: usize) -> Section {
        let Lines { start, end } = self.piece.lines;
        let count = self.piece.lines.count() as usize;
        if count == 0 {
            return self.section(self.name(View::Full), "", [], true);
        }
        if let Some(section) =
            self.outline.as_ref().and_then(|outline| self.partial_outline(outline, share))
        {
            return section;
        }
        let tag = if self.licence.is_some() { "no outline, cut" } else { "cut" };
        let room = self.room(share, tag);
        let (first, (shown, rows)) = match (self.piece.ask, self.piece.focus) {
            (Ask::Around | Ask::Range, Some((line, _))) => {
                (line, self.most(count - 1, room, |n| self.window(line, n as u32)))
            }
            (Ask::Range, _) => (start, self.most(count - 1, room, |n| self.head(n as u32))),
            _ if self.mode == Mode::Full => {
                (start, self.most(count - 1, room, |n| self.head(n as u32)))
            }
            _ => {
                let most =
                    if self.ladder[0] == View::Glimpse { GLIMPSE as usize } else { count - 1 };
                (start, self.most(most, room, |n| self.head_and_tail(n as u32)))
            }
        };
        // When not even one line fits, part of one is better than none.
        let narrow = |width: usize| -> Rows<'_> {
            let before = rest(start, first - 1);
            Box::new(
                before
                    .into_iter()
                    .chain([Row::Narrow(first, width + 1)])
                    .chain(rest(first + 1, end)),
            )
        };
        let is_narrowed = shown == 0 && self.printer.cost(narrow(16), room).is_some();
        let rows = if is_narrowed { self.most(LINE_LIMIT - 1, room, narrow).1 } else { rows };
        self.section("lines", tag, rows, false)
    }

    fn partial_outline(&self, outline: &Outline, share: usize) -> Option<Section> {
        let all = outline.len();
        // Among many files, reading one by its name is the plain way to see more of it.
        let is_named = self.piece.priority < Priority::Listed;
        let next = if is_named { "; more with a larger budget" } else { "" };
        let rest = |steps| outline.rest(steps).filter(|_| is_named).map(Row::Rest);
        let tag = |steps: usize| match steps < all {
            true => format!("outline, {steps} of {all} definitions{next}"),
            false => "outline".to_owned(),
        };
        let room = self.room(share, &tag(all - 1));
        let fits = |steps| {
            self.printer
                .cost(outline.after(steps).map(Row::Entry).chain(rest(steps)), room)
                .is_some()
        };
        let steps = largest(outline.steps(), fits).filter(|&steps| steps > 0)?;
        let rows = outline.in_order(steps).into_iter().map(Row::Entry).chain(rest(steps));
        Some(self.section("outline", &tag(steps), rows, false))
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

    fn head_and_tail(&self, count: u32) -> Rows<'_> {
        let Lines { start, end } = self.piece.lines;
        let held = if matches!(self.piece.sheet.source, Source::Streamed(_)) {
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

    fn room(&self, share: usize, tag: &str) -> usize {
        share.saturating_sub(self.printer.meter.cost(&self.header(tag)))
    }

    fn section(
        &self,
        view: &'static str,
        tag: &str,
        rows: impl IntoIterator<Item = Row>,
        complete: bool,
    ) -> Section {
        Section { header: self.header(tag), body: self.printer.text(rows), view, complete }
    }

    /// The view's name in JSON.
    fn name(&self, view: View) -> &'static str {
        match (view, self.piece.ask) {
            _ if matches!(self.piece.sheet.source, Source::Binary { .. }) => "binary",
            (View::Full, Ask::Whole) => "full",
            (View::Full, Ask::Around | Ask::Definition) => "symbol",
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

fn rest(start: u32, end: u32) -> Option<Row> {
    (start <= end).then(|| Row::Rest(Lines::new(start, end)))
}

//! Chooses which statements of a slice to show, and lays them out.
//!
//! ```text
//! ==> src/watch.c#poll_project
//! 210<tab>static void poll_project(Watcher *w, Project *p) {
//! <tab>    if (now() < p->next_poll) return;
//! 212-230<tab>⋯
//! 231<tab>    p->next_poll = now() + POLL_MS;
//! <tab>}
//! uses: POLL_MS = 5000 (:12)
//! ```
//!
//! Tokens have a price, and a statement is shown when it is worth what it costs, with the blocks
//! around it. The price is raised until the whole fits.

use std::fmt::Write;
use std::ops::Range;

use bstr::BStr;

use super::Budget;
use super::constants::Uses;
use super::text::{LINE_LIMIT, push_run};
use crate::query::slice::{Excerpt, Slice, Statement, StatementKind};
use crate::query::target::{lines_target, shortest_suffix};
use crate::source::display_path;
use crate::span::Lines;

/// Choosing goes by estimates in tokens; only the finished text is counted.
const BYTES_PER_TOKEN: f32 = 4.2;
const PER_LINE: f32 = 2.0;
/// A fold costs its mark, and leaves the reader in doubt: even a small one is often read again.
const PER_FOLD: f32 = 60.0;
/// In a small budget folds cannot be avoided, so one costs no more than this share of it.
const FOLD_SHARE: f32 = 0.025;
/// So does one more definition cost its header, and the question of what it has to do with the rest.
const PER_EXCERPT: f32 = 15.0;

/// One line of at most this many bytes is shown sooner than folded.
const SHORT_LINE: usize = 160;

/// The prices between which one that fits is sought, and how often that range is halved.
const LEAST_PRICE: f32 = 1e-9;
const GREATEST_PRICE: f32 = 1e4;
const HALVINGS: usize = 14;

/// The lines of each excerpt that are shown.
pub(super) struct Cut<'a> {
    slice: &'a Slice,
    /// For each excerpt, the runs of lines that are shown. They are in order, and none touches another.
    runs: Vec<Vec<Lines>>,
}

impl<'a> Cut<'a> {
    /// The most that fits, without what is worth less than `price` a token.
    pub(super) fn of(slice: &'a Slice, budget: Budget, price: f32) -> Self {
        let costs: Vec<_> = slice.excerpts.iter().map(costs).collect();
        let per_fold = PER_FOLD.min(FOLD_SHARE * budget.tokens.0 as f32);
        let at = |price: f32| {
            let each = slice.excerpts.iter().zip(&costs);
            let runs = each
                .map(|(excerpt, costs)| runs(excerpt, &choose(excerpt, costs, price, per_fold)));
            Self { slice, runs: runs.collect() }
        };
        let (mut cheap, mut dear) = (price.max(LEAST_PRICE), GREATEST_PRICE);
        let generous = at(cheap);
        if budget.holds(&generous.text()) {
            return generous;
        }
        let mut best = Self { slice, runs: vec![Vec::new(); slice.excerpts.len()] };
        for _ in 0..HALVINGS {
            let middle = cheap.sqrt() * dear.sqrt();
            let cut = at(middle);
            if budget.holds(&cut.text()) {
                (best, dear) = (cut, middle);
            } else {
                cheap = middle;
            }
        }
        best
    }

    pub(super) fn shows(&self, excerpt: usize) -> bool {
        !self.runs[excerpt].is_empty()
    }

    /// Whether the text has this line, as code or as a constant's value.
    pub(super) fn gives(&self, path: &BStr, line: u32) -> bool {
        self.shown().any(|(_, excerpt, runs)| {
            let is_shown = |line: u32| runs.iter().any(|run| run.contains(line));
            let mut constants = excerpt.constants.iter();
            excerpt.document.path == path && is_shown(line)
                || constants.any(|constant| {
                    constant.line == line
                        && constant.path == path
                        && constant.uses.iter().copied().any(is_shown)
                })
        })
    }

    /// Each excerpt that is shown, with its place and its runs of lines.
    pub(super) fn shown(&self) -> impl Iterator<Item = (usize, &'a Excerpt, &[Lines])> {
        let all = self.slice.excerpts.iter().zip(&self.runs).enumerate();
        all.map(|(place, (excerpt, runs))| (place, excerpt, runs.as_slice()))
            .filter(|(_, _, runs)| !runs.is_empty())
    }

    pub(super) fn text(&self) -> String {
        self.text_in_order(&self.shown().map(|(place, ..)| place).collect::<Vec<_>>())
    }

    /// `order` holds the place of each excerpt that is shown.
    pub(super) fn text_in_order(&self, order: &[usize]) -> String {
        let mut uses = Uses::default();
        for (_, excerpt, runs) in self.shown() {
            runs.iter().for_each(|&run| uses.shown(excerpt.document.path.as_ref(), run));
        }
        let mut text = String::new();
        let mut above: Option<&Excerpt> = None;
        for &place in order {
            let (excerpt, runs) = (&self.slice.excerpts[place], &self.runs[place]);
            let path = &excerpt.document.path;
            // The next definition of a file needs no header: its signature names it.
            let follows = above.is_some_and(|above| above.document.path == *path)
                && excerpt.whole_definition().is_some();
            if !follows {
                let warning = excerpt.source().and_then(|(source, _)| source.warning());
                let note = warning.map_or(String::new(), |warning| format!(" [{warning}]"));
                let _ = writeln!(text, "==> {}{note}", target(excerpt));
            }
            push_runs(&mut text, excerpt, runs);
            text += &uses.line(path.as_ref(), runs, &excerpt.constants);
            above = Some(excerpt);
        }
        text
    }
}

/// What reads the whole excerpt.
fn target(excerpt: &Excerpt) -> String {
    format!("{}{}", display_path(excerpt.document.path.as_ref()), suffix(excerpt))
}

/// What follows the path in `target`.
pub(super) fn suffix(excerpt: &Excerpt) -> String {
    match excerpt.whole_definition().zip(excerpt.source()) {
        Some((id, (_, facts))) => shortest_suffix(facts, id),
        None => lines_target("", excerpt.lines),
    }
}

/// An estimate of the tokens that each of the excerpt's statements takes.
fn costs(excerpt: &Excerpt) -> Vec<f32> {
    let Some((text, _)) = excerpt.source() else { return Vec::new() };
    let of_line = |number: u32| {
        PER_LINE + text.line(number).trim().len().min(LINE_LIMIT) as f32 / BYTES_PER_TOKEN
    };
    let of_statement = |statement: &Statement| {
        (statement.lines.start..=statement.lines.end).chain(statement.closer).map(of_line).sum()
    };
    let mut costs: Vec<f32> = excerpt.statements.iter().map(of_statement).collect();
    costs[0] += PER_EXCERPT + excerpt.document.path.len() as f32 / BYTES_PER_TOKEN;
    costs
}

/// Which statements give the most worth over their price, folds being paid for too.
fn choose(excerpt: &Excerpt, costs: &[f32], price: f32, per_fold: f32) -> Vec<bool> {
    let statements = &excerpt.statements;
    let mut children = vec![Vec::new(); statements.len()];
    for (place, statement) in statements.iter().enumerate() {
        if let Some(parent) = statement.parent {
            children[parent].push(place);
        }
    }
    let (price, fold) = (f64::from(price), f64::from(price * per_fold));
    let mut gains = vec![0.0; statements.len()];
    let mut chosen = vec![false; statements.len()];
    for place in (0..statements.len()).rev() {
        let (comments, code): (Vec<usize>, Vec<usize>) = children[place]
            .iter()
            .partition(|&&child| statements[child].kind == StatementKind::Comment);
        let mut inside = choose_siblings(&code, &gains, fold, &mut chosen);
        // A comment that is left out needs no mark.
        inside += choose_siblings(&comments, &gains, 0.0, &mut chosen);
        gains[place] =
            f64::from(statements[place].worth) - price * f64::from(costs[place]) + inside;
    }
    chosen[0] = gains[0] > 0.0;
    for (place, statement) in statements.iter().enumerate() {
        chosen[place] &= statement.parent.is_none_or(|parent| chosen[parent]);
    }
    chosen
}

/// Marks the best choice among neighbours, where each run that is left out costs `fold`, and gives
/// its gain.
fn choose_siblings(siblings: &[usize], gains: &[f64], fold: f64, chosen: &mut [bool]) -> f64 {
    // The best gain so far if the latest sibling is shown, and if it is folded.
    let (mut if_shown, mut if_folded) = (0.0_f64, f64::NEG_INFINITY);
    let mut before = Vec::with_capacity(siblings.len());
    for &sibling in siblings {
        before.push((if_shown, if_folded));
        (if_shown, if_folded) =
            (if_shown.max(if_folded) + gains[sibling], if_folded.max(if_shown - fold));
    }
    let mut is_shown = if_shown >= if_folded;
    for (&sibling, (if_shown, if_folded)) in siblings.iter().zip(before).rev() {
        chosen[sibling] = is_shown;
        is_shown = if is_shown { if_shown >= if_folded } else { if_shown - fold >= if_folded };
    }
    if_shown.max(if_folded)
}

/// The lines of the chosen statements, joined across gaps that are too small to fold.
fn runs(excerpt: &Excerpt, chosen: &[bool]) -> Vec<Lines> {
    let Some((text, _)) = excerpt.source() else { return Vec::new() };
    let mut pieces = Vec::new();
    for (statement, _) in excerpt.statements.iter().zip(chosen).filter(|(_, chosen)| **chosen) {
        pieces.push(statement.lines);
        pieces.extend(statement.closer.map(|line| Lines::new(line, line)));
    }
    pieces.retain(|lines| lines.count() > 0);
    pieces.sort_unstable();
    let is_trifle = |gap: Range<u32>| {
        let mut filled = gap.map(|line| text.line(line).trim()).filter(|line| !line.is_empty());
        filled.next().is_none_or(|line| line.len() <= SHORT_LINE) && filled.next().is_none()
    };
    let mut runs: Vec<Lines> = Vec::new();
    for piece in pieces {
        match runs.last_mut() {
            Some(run) if is_trifle(run.end + 1..piece.start) => run.end = piece.end,
            _ => runs.push(piece),
        }
    }
    runs
}

/// The runs, with a mark wherever code is folded. A bare gap in the numbers is a comment.
fn push_runs(out: &mut String, excerpt: &Excerpt, runs: &[Lines]) {
    let Some((text, _)) = excerpt.source() else { return };
    let code = excerpt.statements.iter().filter(|each| each.kind == StatementKind::Code);
    let mut starts: Vec<u32> = code.map(|statement| statement.lines.start).collect();
    starts.sort_unstable();
    let push_fold = |out: &mut String, gap: Lines| {
        let next_start = starts.get(starts.partition_point(|&start| start < gap.start));
        if next_start.is_some_and(|&start| start <= gap.end) {
            let _ = writeln!(out, "{}-{}\t⋯", gap.start, gap.end);
        }
    };
    let mut next = excerpt.lines.start;
    for &run in runs {
        push_fold(out, Lines::new(next, run.start - 1));
        push_run(out, text, run);
        next = run.end + 1;
    }
    push_fold(out, Lines::new(next, excerpt.lines.end));
}

//! Chooses which passages are shown as code, and how much of one that is too long.

use crate::facts::FoldKind;
use crate::index::Document;
use crate::query::context::Context;
use crate::query::rank::text::Passage;
use crate::query::target::{lines_target, shortest_suffix};
use crate::render::Budget;
use crate::render::text::push_line;
use crate::source::display_path;
use crate::span::Lines;

/// The hundredths of the room that the best passage may take, and that any other may.
const BEST_PERCENT: u8 = 40;
const OTHER_PERCENT: u8 = 22;
/// In this many tokens a passage is never cut for the sake of others.
const UNCUT: usize = 400;
/// A passage with less than this share of the best one's score is not worth its tokens.
const FLOOR: f32 = 0.0005;
/// Choosing ends once this many passages have found no room.
const MOST_MISSES: usize = 12;
/// A comment that can fold this many lines does, except in the best passage if that fits whole.
const LONG_COMMENT: u32 = 6;

pub(super) struct Excerpt {
    /// The place of its passage.
    pub(super) place: usize,
    /// The lines shown: several runs where long comments are folded.
    pub(super) runs: Vec<Lines>,
    /// Its header and numbered lines.
    pub(super) block: String,
}

/// Best first.
pub(super) fn choose(context: &Context, budget: Budget) -> Vec<Excerpt> {
    let floor = context.passages.first().map_or(0.0, |(_, best)| best.score * FLOOR);
    let (mut room, mut excerpts, mut misses) = (budget, Vec::new(), 0);
    for (place, (document, passage)) in context.passages.iter().enumerate() {
        if passage.score < floor || misses == MOST_MISSES {
            break;
        }
        let percent = if place == 0 { BEST_PERCENT } else { OTHER_PERCENT };
        let least = (100 * UNCUT / budget.tokens.0.max(1)).min(100) as u8;
        let share = budget.share(percent.max(least));
        let is_whole = place == 0
            && passage.lines.count() as usize <= share.tokens.0
            && share.holds(&block(document, passage, &[passage.lines]));
        let folds = if is_whole { Vec::new() } else { long_comments(document, passage) };
        let shown = |count: usize| without(around(passage, count as u32 + 1), &folds);
        let most = (passage.lines.count() as usize - 1).min(share.tokens.0);
        match share.largest(most, |count| block(document, passage, &shown(count))) {
            Some((count, block)) if room.holds(&block) => {
                room = room.less(&block);
                excerpts.push(Excerpt { place, runs: shown(count), block });
            }
            _ => misses += 1,
        }
    }
    excerpts
}

/// What follows the path in the target that reads the whole passage.
pub(super) fn suffix(document: &Document, passage: &Passage) -> String {
    match passage.definition.zip(document.facts.as_ref()) {
        Some((id, facts)) if facts.definition(id).lines == passage.lines => {
            shortest_suffix(facts, id)
        }
        _ => lines_target("", passage.lines),
    }
}

/// That many of the passage's lines, with its focus a third of the way down.
fn around(passage: &Passage, count: u32) -> Lines {
    let Lines { start, end } = passage.lines;
    let first = passage.focus.saturating_sub(count / 3).min(end + 1 - count).max(start);
    Lines::new(first, first + count - 1)
}

/// Those inside a passage that is more than a comment, in order.
fn long_comments(document: &Document, passage: &Passage) -> Vec<Lines> {
    let folds = document.facts.iter().flat_map(|facts| &facts.folds);
    let comments = folds.filter(|fold| fold.kind == FoldKind::Comment).map(|fold| fold.lines);
    let is_inside = |it: &Lines| passage.lines.start < it.start && it.end < passage.lines.end;
    comments.filter(|it| it.count() >= LONG_COMMENT && is_inside(it)).collect()
}

/// The runs that are left of these lines; all of them, if none would be.
fn without(lines: Lines, folds: &[Lines]) -> Vec<Lines> {
    let (mut runs, mut next) = (Vec::new(), lines.start);
    for fold in folds.iter().filter(|fold| fold.start <= lines.end) {
        runs.extend((next < fold.start).then(|| Lines::new(next, fold.start - 1)));
        next = next.max(fold.end + 1);
    }
    runs.extend((next <= lines.end).then(|| Lines::new(next, lines.end)));
    if runs.is_empty() { vec![lines] } else { runs }
}

fn block(document: &Document, passage: &Passage, runs: &[Lines]) -> String {
    let mut block =
        format!("==> {}{}", display_path(document.path.as_ref()), suffix(document, passage));
    let (Some(text), Some(first), Some(last)) =
        (document.content.text(), runs.first(), runs.last())
    else {
        return block + "\n";
    };
    let shown = Lines::new(first.start, last.end);
    if shown != passage.lines {
        block += &format!(" ({shown} of {})", passage.lines);
    }
    block.push('\n');
    let mut next = shown.start;
    for run in runs {
        if next < run.start {
            block += &format!("{}\t⋯\n", Lines::new(next, run.start - 1));
        }
        // The gap in the numbers stands for a blank line.
        for number in (run.start..=run.end).filter(|&it| !text.line(it).trim().is_empty()) {
            push_line(&mut block, number, text.line(number));
        }
        next = run.end + 1;
    }
    block
}

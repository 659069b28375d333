//! Chooses which passages are shown as code, and how much of one that is too long.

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
const OTHER_PERCENT: u8 = 20;
/// In this many tokens a passage is never cut for the sake of others.
const UNCUT: usize = 400;
/// A passage with less than this share of the best one's score is not worth its tokens.
const FLOOR: f32 = 0.001;
/// Choosing ends once this many passages have found no room.
const MOST_MISSES: usize = 12;

pub(super) struct Excerpt {
    /// The place of its passage.
    pub(super) place: usize,
    pub(super) lines: Lines,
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
        let shown = |count: usize| around(passage, count as u32 + 1);
        let most = (passage.lines.count() as usize - 1).min(share.tokens.0);
        match share.largest(most, |count| block(document, passage, shown(count))) {
            Some((count, block)) if room.holds(&block) => {
                room = room.less(&block);
                excerpts.push(Excerpt { place, lines: shown(count), block });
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

fn block(document: &Document, passage: &Passage, shown: Lines) -> String {
    let mut block =
        format!("==> {}{}", display_path(document.path.as_ref()), suffix(document, passage));
    if shown != passage.lines {
        block += &format!(" ({shown} of {})", passage.lines);
    }
    block.push('\n');
    let Some(text) = document.content.text() else { return block };
    for number in shown.start..=shown.end {
        // The gap in the numbers stands for a blank line.
        if !text.line(number).trim().is_empty() {
            push_line(&mut block, number, text.line(number));
        }
    }
    block
}

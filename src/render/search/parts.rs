//! Lays out `-o`: each distinct matched text once, the commonest first, with its places.

use std::fmt::Write;

use crate::query::search::DistinctMatch;
use crate::render::Budget;
use crate::render::text::{counted, window};
use crate::source::display_path;

/// How many places of each text are named, from the most to the least generous.
const PLACES: [usize; 4] = [DistinctMatch::MOST_PLACES, 8, 2, 0];

/// The most characters shown of one text.
const TEXT_LIMIT: usize = 400;

pub(super) fn tallied(tallies: &[DistinctMatch], budget: Budget) -> String {
    let layout = |texts: usize, places: usize| {
        let mut out: String = tallies[..texts].iter().map(|tally| line(tally, places)).collect();
        if texts < tallies.len() {
            let rest = counted(tallies.len() - texts, "other text");
            let _ = writeln!(out, "not shown: {rest}; narrow to a path or raise the budget");
        }
        out
    };
    // Every text costs a token at least.
    let most = tallies.len().min(budget.tokens.0);
    for places in PLACES {
        let text = layout(most, places);
        if budget.holds(&text) {
            return text;
        }
    }
    budget.largest(most, |texts| layout(texts, 0)).map(|(_, text)| text).unwrap_or_default()
}

/// `3<tab>text<tab>a.py:3,9 b.py:4`, with `…` if there are more places.
fn line(tally: &DistinctMatch, most_places: usize) -> String {
    let mut out = format!("{}\t{}", tally.count, window(&tally.text, 0, TEXT_LIMIT));
    let named = &tally.places[..most_places.min(tally.places.len())];
    for (index, in_one_file) in named.chunk_by(|one, other| one.path == other.path).enumerate() {
        let mut lines: Vec<_> = in_one_file.iter().map(|place| place.line.to_string()).collect();
        lines.dedup();
        let separator = if index == 0 { '\t' } else { ' ' };
        let path = display_path(in_one_file[0].path.as_slice().into());
        let _ = write!(out, "{separator}{path}:{}", lines.join(","));
    }
    out + if most_places > 0 && named.len() < tally.count { " …\n" } else { "\n" }
}

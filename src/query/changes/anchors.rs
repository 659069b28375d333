//! Cuts two long texts with very many edits into stretches that can be compared one by one. Comparing
//! them whole would take a pass over the rest of the text for each edit.
//!
//! The cuts are at lines that each text has once, in the same order, as in Bram Cohen's patience diff.

use imara_diff::{InternedInput, Token};

/// Texts with fewer edits than this are compared whole.
const MANY_EDITS: usize = 256;
const EDITS_PER_STRETCH: usize = 32;

/// A line that both texts have, by its place in each.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Anchor {
    pub(super) old: usize,
    pub(super) new: usize,
}

/// Where the stretches after the first begin, in order.
pub(super) fn cuts(input: &InternedInput<&str>) -> Vec<Anchor> {
    if input.before.len().min(input.after.len()) < MANY_EDITS {
        return Vec::new();
    }
    let count = input.interner.num_tokens() as usize;
    let (old, new) = (occurrences(&input.before, count), occurrences(&input.after, count));
    let shared =
        input.before.iter().filter_map(|line| match (old[line.0 as usize], new[line.0 as usize]) {
            (Occurrences::Once(old), Occurrences::Once(new)) => Some(Anchor { old, new }),
            _ => None,
        });
    let anchors = longest_ascending(&shared.collect::<Vec<_>>());
    let after_edits: Vec<_> = anchors
        .array_windows()
        .filter(|[from, to]| input.before[from.old..to.old] != input.after[from.new..to.new])
        .map(|[_, to]| *to)
        .collect();
    if after_edits.len() < MANY_EDITS {
        return Vec::new();
    }
    after_edits.into_iter().step_by(EDITS_PER_STRETCH).collect()
}

#[derive(Clone, Copy)]
enum Occurrences {
    Never,
    Once(usize),
    Often,
}

/// How often each of the `count` distinct lines occurs among these.
fn occurrences(lines: &[Token], count: usize) -> Vec<Occurrences> {
    let mut all = vec![Occurrences::Never; count];
    for (place, line) in lines.iter().enumerate() {
        let occurs = &mut all[line.0 as usize];
        *occurs = if matches!(occurs, Occurrences::Never) {
            Occurrences::Once(place)
        } else {
            Occurrences::Often
        };
    }
    all
}

/// The most anchors that ascend in the new text too.
fn longest_ascending(anchors: &[Anchor]) -> Vec<Anchor> {
    // For each length, the last anchor of the run of that length that ends lowest.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(anchors.len());
    for (place, anchor) in anchors.iter().enumerate() {
        let length = ends.partition_point(|end| anchors[*end].new < anchor.new);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = place,
            None => ends.push(place),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |place| previous[*place]);
    let mut run: Vec<_> = backwards.map(|place| anchors[place]).collect();
    run.reverse();
    run
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::changes::hunks::edits;

    /// Two tables that differ in every other row.
    fn tables(rows: usize) -> [String; 2] {
        [0, 1].map(|side| (0..rows).map(|row| format!("{row},{}\n", row % 2 * side)).collect())
    }

    /// Comparing a stretch takes at worst the square of its length.
    fn worst_work(rows: usize) -> usize {
        let [old, new] = tables(rows);
        let cuts = cuts(&InternedInput::new(old.as_str(), new.as_str()));
        let ends: Vec<_> =
            [0].into_iter().chain(cuts.iter().map(|cut| cut.old)).chain([rows]).collect();
        ends.array_windows().map(|[start, end]| (end - start).pow(2)).sum()
    }

    #[test]
    fn ten_times_the_edits_are_ten_times_the_work() {
        assert!(worst_work(20_000) <= 11 * worst_work(2000));
    }

    #[test]
    fn stretches_give_the_edits_of_the_whole() {
        let [old, new] = tables(2000);
        let found = edits(&old, &new);
        let places: Vec<_> = found.into_iter().map(|edit| (edit.before, edit.after)).collect();
        let odd_rows = (1..2000).step_by(2).map(|row| (row..row + 1, row..row + 1));
        assert_eq!(places, odd_rows.collect::<Vec<_>>());
    }
}

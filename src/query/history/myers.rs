//! Matches the lines of two texts by Myers' algorithm, making the choices that git makes among
//! equally short scripts. Those choices decide which commit a blank line or a brace is blamed on, and
//! the diff libraries make others. Pure: lines are numbers here.

use std::ops::Range;

/// How far the search for a shortest script goes before it settles for a good one.
const LEAST_EFFORT: usize = 256;

/// A line is common once the other text has it this often, however long the texts are.
const ALWAYS_COMMON: usize = 1024;

/// How far around a common line its company is looked at.
const COMPANY: usize = 100;

/// The places of the lines that both texts keep, ascending. Lines are numbered below `distinct`.
pub(super) fn kept_lines(old: &[u32], new: &[u32], distinct: usize) -> Vec<(usize, usize)> {
    let (old_middle, new_middle) = without_shared_ends(old, new, 0..old.len(), 0..new.len());
    let old_places = worth_matching(old, old_middle.clone(), new, distinct);
    let new_places = worth_matching(new, new_middle.clone(), old, distinct);
    let lines = |text: &[u32], places: &[usize]| -> Vec<u32> {
        places.iter().map(|&place| text[place]).collect()
    };
    let middle = matches(&lines(old, &old_places), &lines(new, &new_places));

    let mut kept: Vec<_> = (0..old_middle.start).zip(0..).collect();
    kept.extend(middle.into_iter().map(|(x, y)| (old_places[x], new_places[y])));
    kept.extend((old_middle.end..old.len()).zip(new_middle.end..));
    kept
}

fn without_shared_ends(
    old: &[u32],
    new: &[u32],
    mut xs: Range<usize>,
    mut ys: Range<usize>,
) -> (Range<usize>, Range<usize>) {
    while !xs.is_empty() && !ys.is_empty() && old[xs.start] == new[ys.start] {
        (xs.start, ys.start) = (xs.start + 1, ys.start + 1);
    }
    while !xs.is_empty() && !ys.is_empty() && old[xs.end - 1] == new[ys.end - 1] {
        (xs.end, ys.end) = (xs.end - 1, ys.end - 1);
    }
    (xs, ys)
}

/// How often the other text has a line.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Absent,
    Rare,
    Common,
}

/// The places in `middle`, less the lines that the other text lacks and the common ones that stand
/// mostly among those: a blank line inside a rewritten block is part of the rewrite.
fn worth_matching(
    text: &[u32],
    middle: Range<usize>,
    other: &[u32],
    distinct: usize,
) -> Vec<usize> {
    let mut counts = vec![0; distinct];
    other.iter().for_each(|&line| counts[line as usize] += 1);
    let common = rough_root(text.len()).min(ALWAYS_COMMON);
    let presence = |&line: &u32| match counts[line as usize] {
        0 => Presence::Absent,
        count if count < common => Presence::Rare,
        _ => Presence::Common,
    };
    let presences: Vec<_> = text[middle.clone()].iter().map(presence).collect();
    let is_worth_it = |&at: &usize| match presences[at] {
        Presence::Absent => false,
        Presence::Rare => true,
        Presence::Common => {
            let (before, after) = (
                Neighbours::of(presences[..at].iter().rev()),
                Neighbours::of(presences[at + 1..].iter()),
            );
            let (absent, common) = (before.absent + after.absent, before.common + after.common + 2);
            before.absent == 0 || after.absent == 0 || absent <= 3 * common
        }
    };
    (0..presences.len()).filter(is_worth_it).map(|at| middle.start + at).collect()
}

/// The lines on one side of a common line, up to the first rare one.
struct Neighbours {
    absent: usize,
    common: usize,
}

impl Neighbours {
    fn of<'a>(neighbours: impl Iterator<Item = &'a Presence>) -> Self {
        let mut company = Self { absent: 0, common: 0 };
        for presence in neighbours.take(COMPANY) {
            match presence {
                Presence::Absent => company.absent += 1,
                Presence::Common => company.common += 1,
                Presence::Rare => break,
            }
        }
        company
    }
}

/// The least power of two whose square is greater.
fn rough_root(number: usize) -> usize {
    1 << (usize::BITS - number.leading_zeros()).div_ceil(2)
}

/// Splits the texts at the middle of a shortest script, and each part again, until all is matched.
fn matches(old: &[u32], new: &[u32]) -> Vec<(usize, usize)> {
    let effort = rough_root(old.len() + new.len() + 3).max(LEAST_EFFORT);
    let mut kept = Vec::new();
    let mut parts = vec![(0..old.len(), 0..new.len())];
    while let Some((whole_xs, whole_ys)) = parts.pop() {
        let (xs, ys) = without_shared_ends(old, new, whole_xs.clone(), whole_ys.clone());
        kept.extend((whole_xs.start..xs.start).zip(whole_ys.start..));
        kept.extend((xs.end..whole_xs.end).zip(ys.end..));
        if !xs.is_empty() && !ys.is_empty() {
            let (x, y) = middle(&old[xs.clone()], &new[ys.clone()], effort);
            let (x, y) = (xs.start + x, ys.start + y);
            parts.extend([(xs.start..x, ys.start..y), (x..xs.end, y..ys.end)]);
        }
    }
    kept.sort_unstable();
    kept
}

/// A point that a shortest script passes, found by searching from both ends until the searches meet.
/// The texts are not empty, and differ in their first lines and in their last.
fn middle(old: &[u32], new: &[u32], effort: usize) -> (usize, usize) {
    let (width, height) = (old.len() as isize, new.len() as isize);
    let is_same = |x: isize, y: isize| old[x as usize] == new[y as usize];
    let point = |x: isize, diagonal: isize| (x as usize, (x - diagonal) as usize);
    let reach = effort.min(old.len() + new.len());
    let mut forward = Front::new(0, 0, reach, -1);
    let mut backward = Front::new(width - height, width, reach, isize::MAX);
    for _ in 0..reach {
        for diagonal in forward.widen(-height, width) {
            let mut x = (forward.at(diagonal - 1) + 1).max(forward.at(diagonal + 1));
            while x < width && x - diagonal < height && is_same(x, x - diagonal) {
                x += 1;
            }
            forward.set(diagonal, x);
            if backward.holds(diagonal) && backward.at(diagonal) <= x {
                return point(x, diagonal);
            }
        }
        for diagonal in backward.widen(-height, width) {
            let mut x = backward.at(diagonal - 1).min(backward.at(diagonal + 1) - 1);
            while x > 0 && x - diagonal > 0 && is_same(x - 1, x - diagonal - 1) {
                x -= 1;
            }
            backward.set(diagonal, x);
            if forward.holds(diagonal) && x <= forward.at(diagonal) {
                return point(x, diagonal);
            }
        }
    }
    // The texts are too unlike, so they are split where either search got furthest.
    let inside = |front: &Front, diagonal: isize| {
        point(front.at(diagonal).clamp(diagonal.max(0), width.min(height + diagonal)), diagonal)
    };
    let ahead = forward.diagonals().map(|diagonal| inside(&forward, diagonal));
    let behind = backward.diagonals().map(|diagonal| inside(&backward, diagonal));
    let left = |&(x, y): &(usize, usize)| old.len() + new.len() - x - y;
    match (ahead.min_by_key(left), behind.min_by_key(|&(x, y)| x + y)) {
        (Some(ahead), Some(behind)) if ahead.0 + ahead.1 > left(&behind) => ahead,
        (_, behind) => behind.unwrap_or((old.len(), 0)),
    }
}

/// How far one search has got on each diagonal `x - y`, as an `x`. Each step of the search reaches
/// every other diagonal from `low` to `high`.
struct Front {
    furthest: Vec<isize>,
    /// The diagonal that `furthest` begins with.
    first: isize,
    low: isize,
    high: isize,
}

impl Front {
    /// `unreached` is an `x` that any true one is better than.
    fn new(diagonal: isize, x: isize, steps: usize, unreached: isize) -> Self {
        let first = diagonal - steps as isize - 1;
        let mut front =
            Self { furthest: vec![unreached; 2 * steps + 3], first, low: diagonal, high: diagonal };
        front.set(diagonal, x);
        front
    }

    /// Takes one more step, turning back at these outermost diagonals.
    fn widen(&mut self, lowest: isize, highest: isize) -> impl Iterator<Item = isize> + use<> {
        self.low += if self.low > lowest { -1 } else { 1 };
        self.high += if self.high < highest { 1 } else { -1 };
        self.diagonals()
    }

    fn diagonals(&self) -> impl Iterator<Item = isize> + use<> {
        (self.low..=self.high).rev().step_by(2)
    }

    fn holds(&self, diagonal: isize) -> bool {
        (self.low..=self.high).contains(&diagonal) && (diagonal - self.low) % 2 == 0
    }

    fn at(&self, diagonal: isize) -> isize {
        self.furthest[(diagonal - self.first) as usize]
    }

    fn set(&mut self, diagonal: isize, x: isize) {
        self.furthest[(diagonal - self.first) as usize] = x;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest_shared(old: &[u32], new: &[u32]) -> usize {
        let mut row = vec![0; new.len() + 1];
        for line in old {
            let above = row.clone();
            for (y, other) in new.iter().enumerate() {
                row[y + 1] = if line == other { above[y] + 1 } else { row[y].max(above[y + 1]) };
            }
        }
        row[new.len()]
    }

    #[test]
    fn matches_are_true_ascending_and_as_many_as_can_be() {
        let mut draws = 0_u64;
        let mut below = |bound: u32| {
            draws += 1;
            (xxhash_rust::xxh3::xxh3_64(&draws.to_le_bytes()) % u64::from(bound)) as u32
        };
        // The last rounds are too unlike for the search to finish.
        for round in 0..2020 {
            let (longest, distinct) = if round < 2000 { (24, 1 + round % 6) } else { (3000, 200) };
            let [old, new] = [below(longest), below(longest)]
                .map(|length| -> Vec<u32> { (0..length).map(|_| below(distinct)).collect() });
            let kept = matches(&old, &new);
            assert!(kept.iter().all(|&(x, y)| old[x] == new[y]), "{old:?} {new:?}");
            assert!(
                kept.is_sorted_by(|one, two| one.0 < two.0 && one.1 < two.1),
                "{old:?} {new:?}"
            );
            if round < 2000 {
                assert_eq!(kept.len(), longest_shared(&old, &new), "{old:?} {new:?}");
            }
        }
    }
}

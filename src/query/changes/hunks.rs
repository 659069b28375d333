//! Line diffs, and the labelled hunks made of them.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::anchors::{self, Anchor};
use super::outline::Outline;
use crate::source::Text;
use crate::span::Lines;

/// Lines replaced by others, counted from 0 and half-open.
pub(crate) type Edit = imara_diff::Hunk;

#[derive(Debug, Clone)]
pub(crate) struct Hunk {
    /// The lines that it covers on each side. Where there are none, `start` is the line after it.
    pub(crate) old: Lines,
    pub(crate) new: Lines,
    /// Each line behind ` `, `-` or `+`. A `\` line follows one that has no line end.
    pub(crate) lines: String,
    /// The symbols that it changes, without the members of any that is named.
    pub(crate) labels: Vec<String>,
    /// Whether it changes text outside every symbol.
    pub(crate) strays: bool,
    /// Whether it changes more than comments and blank lines.
    pub(crate) code: bool,
}

/// Some lines of a text.
#[derive(Clone, Copy)]
pub(super) struct LineRun<'a> {
    text: &'a str,
    /// How many lines come before them.
    offset: u32,
}

impl<'a> LineRun<'a> {
    pub(super) fn of(text: &'a Text, lines: Lines) -> Self {
        Self { text: text.lines(lines), offset: lines.start.saturating_sub(1) }
    }
}

pub(super) fn edits(old: &str, new: &str) -> Vec<Edit> {
    let input = InternedInput::new(old, new);
    let cuts = anchors::cuts(&input);
    if cuts.is_empty() {
        return edits_of(&input, old, new);
    }
    let (mut old_rest, mut new_rest) = (old, new);
    let (mut start, mut edits) = (Anchor { old: 0, new: 0 }, Vec::new());
    for end in cuts.into_iter().chain([Anchor { old: input.before.len(), new: input.after.len() }])
    {
        let old = take_lines(&mut old_rest, end.old - start.old);
        let new = take_lines(&mut new_rest, end.new - start.new);
        let in_stretch = edits_of(&InternedInput::new(old, new), old, new).into_iter();
        edits.extend(in_stretch.map(|edit| shifted(edit, start.old as u32, start.new as u32)));
        start = end;
    }
    edits
}

fn take_lines<'a>(text: &mut &'a str, count: usize) -> &'a str {
    let (taken, rest) = text.split_at(text.split_inclusive('\n').take(count).map(str::len).sum());
    *text = rest;
    taken
}

fn edits_of(input: &InternedInput<&str>, old: &str, new: &str) -> Vec<Edit> {
    let mut diff = Diff::compute(Algorithm::Histogram, input);
    // Sliding could move what was appended up into the old text.
    if !new.starts_with(old) {
        diff.postprocess_lines(input);
    }
    diff.hunks().collect()
}

/// The edits between two runs, numbered as in the whole texts.
/// A missing side is empty, and lies where the other does.
pub(super) fn edits_of_runs(old: Option<LineRun<'_>>, new: Option<LineRun<'_>>) -> Vec<Edit> {
    let nothing = LineRun { text: "", offset: old.or(new).map_or(0, |run| run.offset) };
    let (old, new) = (old.unwrap_or(nothing), new.unwrap_or(nothing));
    edits(old.text, new.text)
        .into_iter()
        .map(|edit| shifted(edit, old.offset, new.offset))
        .collect()
}

fn shifted(Edit { before, after }: Edit, old_offset: u32, new_offset: u32) -> Edit {
    Edit {
        before: before.start + old_offset..before.end + old_offset,
        after: after.start + new_offset..after.end + new_offset,
    }
}

/// Where an old line is on the new side, unless it was edited.
pub(super) fn surviving(edits: &[Edit], line: u32) -> Option<u32> {
    let earlier = edits.partition_point(|edit| edit.before.start < line);
    match edits[..earlier].last() {
        Some(edit) if line <= edit.before.end => None,
        Some(edit) => Some(line - edit.before.end + edit.after.end),
        None => Some(line),
    }
}

/// One side of the hunks.
#[derive(Default)]
pub(super) struct HunkSide<'a> {
    text: Option<&'a Text>,
    outline: Option<&'a Outline<'a>>,
    owners: Vec<Option<usize>>,
}

impl<'a> HunkSide<'a> {
    pub(super) fn new(text: Option<&'a Text>, outline: Option<&'a Outline<'a>>) -> Self {
        Self { text, outline, owners: outline.map(Outline::owners).unwrap_or_default() }
    }

    /// With its line end; empty past the end of the text.
    fn line(&self, index: u32) -> &'a str {
        let text = self.text.filter(|text| index < text.line_count());
        text.map_or("", |text| text.lines(Lines::new(index + 1, index + 1)))
    }

    fn owner(&self, index: u32) -> Option<usize> {
        self.owners.get(index as usize).copied().flatten()
    }

    fn label(&self, lines: Range<u32>, hunk: &mut Hunk) {
        let Some(outline) = self.outline else { return };
        hunk.code |= outline.has_code(Lines::new(lines.start + 1, lines.end));
        let mut named: Vec<usize> = Vec::new();
        for index in lines {
            match self.owner(index) {
                Some(item) if outline.lineage(item).any(|item| named.last() == Some(&item)) => {}
                // The space between members is not worth naming their parent for.
                Some(item)
                    if self.line(index).trim().is_empty()
                        && !outline.items[item].children.is_empty() => {}
                Some(item) => named.push(item),
                None => hunk.strays |= !self.line(index).trim().is_empty(),
            }
        }
        for label in named.into_iter().map(|item| outline.facts.qualified(outline.items[item].id)) {
            // A hunk that replaces a whole file names thousands; a repeat far apart does no harm.
            if !hunk.labels.iter().rev().take(64).any(|known| *known == label) {
                hunk.labels.push(label);
            }
        }
    }

    fn push(&self, mark: char, lines: Range<u32>, out: &mut String) {
        for line in lines.map(|index| self.line(index)) {
            out.push(mark);
            out.push_str(line);
            if !line.ends_with('\n') {
                out.push_str("\n\\ no newline\n");
            }
        }
    }
}

/// Edits of one symbol that are at most this many lines apart share a hunk.
const BRIDGE: u32 = 3;

/// Each hunk has one line of context at each end, if that line is in its symbol and holds a word.
pub(super) fn with_context(old: &HunkSide<'_>, new: &HunkSide<'_>, edits: &[Edit]) -> Vec<Hunk> {
    let mut hunks = bare(old, new, edits);
    for index in 0..hunks.len() {
        let taken = index.checked_sub(1).map_or(0, |before| hunks[before].new.end);
        let next = hunks.get(index + 1).map_or(u32::MAX, |next| next.new.start);
        hunks[index].add_context(old, new, taken + 1..next);
    }
    hunks
}

/// The hunks without context.
pub(super) fn bare(old: &HunkSide<'_>, new: &HunkSide<'_>, edits: &[Edit]) -> Vec<Hunk> {
    let span = |lines: &Range<u32>| Lines::new(lines.start + 1, lines.end);
    let mut hunks: Vec<Hunk> = Vec::new();
    for edit in edits {
        let mut hunk = Hunk {
            old: span(&edit.before),
            new: span(&edit.after),
            lines: String::new(),
            labels: Vec::new(),
            strays: false,
            code: false,
        };
        new.label(edit.after.clone(), &mut hunk);
        old.label(edit.before.clone(), &mut hunk);
        old.push('-', edit.before.clone(), &mut hunk.lines);
        new.push('+', edit.after.clone(), &mut hunk.lines);
        match hunks.last_mut() {
            Some(last) if last.bridges(&hunk, old, new) => {
                new.push(' ', last.new.end..edit.after.start, &mut last.lines);
                last.lines.push_str(&hunk.lines);
                last.code |= hunk.code;
                (last.old.end, last.new.end) = (hunk.old.end, hunk.new.end);
            }
            _ => hunks.push(hunk),
        }
    }
    hunks
}

impl Hunk {
    fn bridges(&self, next: &Self, old: &HunkSide<'_>, new: &HunkSide<'_>) -> bool {
        let gap = |one: Lines, two: Lines| two.start.checked_sub(one.end + 1);
        let same = |step| old.line(self.old.end + step) == new.line(self.new.end + step);
        (self.labels == next.labels && self.strays == next.strays)
            && gap(self.old, next.old) == gap(self.new, next.new)
            && gap(self.new, next.new).is_some_and(|gap| gap <= BRIDGE && (0..gap).all(same))
    }

    /// `free` holds the new side's lines that no other hunk has.
    fn add_context(&mut self, old: &HunkSide<'_>, new: &HunkSide<'_>, free: Range<u32>) {
        let helps = |old_line: u32, new_line: u32| {
            if old_line == 0 || !free.contains(&new_line) {
                return false;
            }
            let text = new.line(new_line - 1);
            let owner = new.outline.zip(new.owner(new_line - 1));
            let label =
                owner.map(|(outline, item)| outline.facts.qualified(outline.items[item].id));
            (text == old.line(old_line - 1)
                && text.len() <= 200
                && text.contains(char::is_alphanumeric))
                && label.map_or(self.labels.is_empty(), |label| self.labels.contains(&label))
        };
        let above = helps(self.old.start - 1, self.new.start - 1);
        if helps(self.old.end + 1, self.new.end + 1) {
            new.push(' ', self.new.end..self.new.end + 1, &mut self.lines);
            (self.old.end, self.new.end) = (self.old.end + 1, self.new.end + 1);
        }
        if above {
            (self.old.start, self.new.start) = (self.old.start - 1, self.new.start - 1);
            self.lines.insert_str(0, &format!(" {}", new.line(self.new.start - 1)));
        }
    }
}

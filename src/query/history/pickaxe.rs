//! Finds where a change added or removed some text, as git's `-S` and `-G` do, and names the symbols
//! in which that happened.

use std::collections::BTreeMap;

use bstr::BString;
use regex::bytes::Regex;

use super::Criteria;
use super::line_edits::{self, text_of};
use crate::error::{Error, Result};
use crate::index::Document;
use crate::query::Reader;
use crate::query::changes::{Edit, load};
use crate::query::search::{GarbledCheck, Pattern};
use crate::query::target;
use crate::source::history::Pair;
use crate::source::{Content, File, Text};

/// The other side of an edit is shown beside a hit if it has no more lines than this.
const SHORT_EDIT: usize = 2;

#[derive(Clone)]
pub(crate) struct Pickaxe {
    /// The flag and its pattern, for a heading.
    pub(crate) label: String,
    pub(super) regex: Regex,
    pub(super) test: Test,
    garbled_check: Option<GarbledCheck>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Test {
    /// `-S`: a file has more or fewer matches than before.
    Count,
    /// `-G`: an added or removed line matches.
    ChangedLine,
}

/// One symbol, or the rest of a file, in which the text came or went.
pub(crate) struct Hit {
    /// On the side that has the text.
    pub(crate) path: BString,
    pub(crate) qualified: Option<String>,
    pub(crate) direction: Direction,
    /// None for a binary file.
    pub(crate) lines: Vec<HitLine>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Came,
    Went,
    /// As many matching lines were added as were removed.
    Changed,
}

pub(crate) struct HitLine {
    pub(crate) is_added: bool,
    pub(crate) number: u32,
    pub(crate) text: String,
    /// The byte at which the match starts. `None` for a line that replaced a match, or that one replaced.
    pub(crate) offset: Option<usize>,
}

impl Pickaxe {
    pub(crate) fn for_text(text: &str, ignore_case: bool) -> Result<Self> {
        if text.is_empty() {
            return Err(Error::new("-S has no text").hint("give the text that came or went"));
        }
        let regex = Criteria::regex(&regex::escape(text), ignore_case)?;
        Ok(Self::new(format!("-S {text}"), regex, Test::Count))
    }

    pub(crate) fn for_regex(pattern: &str, ignore_case: bool) -> Result<Self> {
        let regex = Criteria::regex(pattern, ignore_case)?;
        Ok(Self::new(format!("-G {pattern}"), regex, Test::ChangedLine))
    }

    fn new(label: String, regex: Regex, test: Test) -> Self {
        let multiline = regex.as_str().contains('\n');
        let pattern =
            Pattern { alternatives: vec![regex.to_string()], multiline, ..Pattern::default() };
        Self { label, regex, test, garbled_check: GarbledCheck::new(&pattern) }
    }

    /// What to say of a file in which invalid bytes stand where the text could otherwise match.
    pub(super) fn warning(&self, content: &Content) -> Option<String> {
        let check = self.garbled_check.as_ref()?;
        let text = content.text()?;
        if check.may_hide_match(text, |line| self.regex.is_match(line)) {
            text.warning()
        } else {
            None
        }
    }

    /// Whether the change from one text to the other is a hit.
    pub(super) fn is_hit(&self, old: &str, new: &str) -> bool {
        if self.test == Test::Count {
            return self.count(old.as_bytes()) != self.count(new.as_bytes());
        }
        let (old_lines, new_lines): (Vec<_>, Vec<_>) =
            (old.lines().collect(), new.lines().collect());
        let any_match = |lines: &[&str], range: std::ops::Range<u32>| {
            let changed = lines.get(range.start as usize..range.end as usize).unwrap_or_default();
            changed.iter().any(|line| self.regex.is_match(line.as_bytes()))
        };
        line_edits::edits(old, new)
            .into_iter()
            .any(|edit| any_match(&old_lines, edit.before) || any_match(&new_lines, edit.after))
    }

    /// As in git, the matches in the file's bytes, unless those are text in another encoding.
    pub(super) fn count_in(&self, content: &Content) -> usize {
        if !content.is_plain_utf8()
            && let Some(text) = content.text()
        {
            return self.count(text.as_str().as_bytes());
        }
        self.count(content.bytes())
    }

    fn count(&self, bytes: &[u8]) -> usize {
        self.regex.find_iter(bytes).count()
    }

    /// The symbols of one file that is a hit, in which the text came or went.
    pub(super) fn hits(&self, reader: &Reader<'_>, pair: &Pair) -> Result<Vec<Hit>> {
        let read = |file: &Option<File>| file.as_ref().map(|file| load(reader, file)).transpose();
        let mut hits = match (read(&pair.old), read(&pair.new)) {
            (Ok(old), Ok(new)) => self.hits_by_symbol(old.as_deref(), new.as_deref()),
            _ => Vec::new(),
        };
        if hits.is_empty() {
            let count = |file: &Option<File>| -> Result<usize> {
                file.as_ref().map_or(Ok(0), |file| Ok(self.count_in(&file.read()?)))
            };
            let direction = Direction::of(count(&pair.old)?, count(&pair.new)?);
            hits.push(Hit {
                path: pair.path().into(),
                qualified: None,
                direction,
                lines: Vec::new(),
            });
        }
        Ok(hits)
    }

    fn hits_by_symbol(&self, old: Option<&Document>, new: Option<&Document>) -> Vec<Hit> {
        let [before, after] = [old, new].map(|side| side.map_or("", |side| text_of(&side.content)));
        let edits = line_edits::edits(before, after);
        let mut by_symbol = BTreeMap::<Option<String>, Vec<Occurrence>>::new();
        for (document, is_added) in [(old, false), (new, true)] {
            let Some(document) = document else { continue };
            let (Some(text), Some(facts)) = (document.content.text(), &document.facts) else {
                continue;
            };
            for occurrence in self.occurrences(text, &edits, is_added) {
                let symbol = target::around(facts, occurrence.line).map(|id| facts.qualified(id));
                by_symbol.entry(symbol).or_default().push(occurrence);
            }
        }
        let mut hits = Vec::new();
        for (qualified, occurrences) in by_symbol {
            let added = occurrences.iter().filter(|occurrence| occurrence.is_added).count();
            let direction = Direction::of(occurrences.len() - added, added);
            let holder = if direction == Direction::Went { old } else { new };
            if let Some(holder) = holder
                && (direction != Direction::Changed || self.test == Test::ChangedLine)
            {
                let lines = shown_lines(&occurrences, &edits, old, new);
                hits.push(Hit { path: holder.path.clone(), qualified, direction, lines });
            }
        }
        hits.sort_by_key(|hit| hit.lines.first().map(|line| line.number));
        hits
    }

    /// The matches of one side that touch a line which the edits added or removed.
    fn occurrences(&self, text: &Text, edits: &[Edit], is_added: bool) -> Vec<Occurrence> {
        let lines_of =
            |edit: &Edit| if is_added { edit.after.clone() } else { edit.before.clone() };
        let mut occurrences = Vec::new();
        if self.test == Test::ChangedLine {
            for (edit, lines) in edits.iter().map(lines_of).enumerate() {
                for line in lines.start + 1..=lines.end {
                    let found = self.regex.find(text.line(line).as_bytes());
                    occurrences.extend(found.map(|found| Occurrence {
                        edit,
                        is_added,
                        line,
                        offset: found.start(),
                    }));
                }
            }
            return occurrences;
        }
        for found in self.regex.find_iter(text.as_str().as_bytes()) {
            let (first, last) = (text.line_at(found.start()), text.line_at(found.end() - 1));
            let edit = edits.partition_point(|edit| lines_of(edit).end < first);
            if edits.get(edit).is_some_and(|edit| lines_of(edit).start < last) {
                let offset = found.start() - text.line_start(first);
                occurrences.push(Occurrence { edit, is_added, line: first, offset });
            }
        }
        occurrences
    }
}

impl Direction {
    fn of(before: usize, after: usize) -> Self {
        match after.cmp(&before) {
            std::cmp::Ordering::Greater => Self::Came,
            std::cmp::Ordering::Less => Self::Went,
            std::cmp::Ordering::Equal => Self::Changed,
        }
    }
}

struct Occurrence {
    /// Its place among the file's edits.
    edit: usize,
    is_added: bool,
    line: u32,
    offset: usize,
}

/// The lines of these occurrences, edit by edit, with what a short edit put in their place.
fn shown_lines(
    occurrences: &[Occurrence],
    edits: &[Edit],
    old: Option<&Document>,
    new: Option<&Document>,
) -> Vec<HitLine> {
    let mut offsets = BTreeMap::new();
    for &Occurrence { edit, is_added, line, offset } in occurrences {
        offsets.entry((edit, is_added, line)).or_insert(Some(offset));
    }
    for &Occurrence { edit, is_added, .. } in occurrences {
        let Edit { before, after } = &edits[edit];
        if before.len().max(after.len()) <= SHORT_EDIT {
            for index in if is_added { before.clone() } else { after.clone() } {
                offsets.entry((edit, !is_added, index + 1)).or_insert(None);
            }
        }
    }
    let line = |((_, is_added, number), offset)| {
        let text = if is_added { new } else { old }?.content.text()?.line(number).to_owned();
        Some(HitLine { is_added, number, text, offset })
    };
    offsets.into_iter().filter_map(line).collect()
}

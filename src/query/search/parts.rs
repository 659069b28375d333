//! The matched text alone, as `-o` asks: every match of a file, however many a line holds.

use std::rc::Rc;

use bstr::BString;
use grep_matcher::Matcher;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::scanner::{Haystack, ScannedLine, Scanner};
use super::{Matched, Matches};
use crate::error::{Error, Result};
use crate::query::Reader;
use crate::source::{File, MAX_WHOLE_FILE};

pub(crate) struct Parts {
    pub(crate) path: BString,
    pub(crate) parts: Vec<MatchedPart>,
}

pub(crate) struct MatchedPart {
    pub(crate) line: u32,
    /// The byte of its line at which it starts.
    pub(crate) offset: usize,
    pub(crate) text: String,
    /// The definition around it, if that was asked for.
    pub(crate) symbol: Option<String>,
}

/// One distinct matched text.
pub(crate) struct DistinctMatch {
    pub(crate) text: String,
    pub(crate) count: usize,
    /// The first `DistinctMatch::MOST_PLACES`.
    pub(crate) places: Vec<Occurrence>,
}

pub(crate) struct Occurrence {
    pub(crate) path: Rc<BString>,
    pub(crate) line: u32,
}

impl DistinctMatch {
    pub(crate) const MOST_PLACES: usize = 200;
}

/// Whether each part is given the definition around it, for which its file must be parsed.
#[derive(Clone, Copy, PartialEq)]
enum Symbols {
    Wanted,
    Unwanted,
}

impl Matches {
    /// The matches of these files, which are read side by side. Empty matches are left out.
    pub(crate) fn parts(&self, reader: &Reader<'_>, files: &[Matched]) -> Vec<Result<Parts>> {
        self.parts_in(reader, files, Symbols::Wanted)
    }

    /// Each distinct matched text of all the files, the commonest first.
    pub(crate) fn tallies(&self, reader: &Reader<'_>) -> Result<Vec<DistinctMatch>> {
        let mut by_text = FxHashMap::<String, (usize, Vec<Occurrence>)>::default();
        for batch in self.files.chunks(Self::BATCH) {
            let found = self.parts_in(reader, batch, Symbols::Unwanted);
            reader.monitor.check()?;
            for found in found {
                let Ok(Parts { path, parts }) =
                    found.inspect_err(|error| reader.monitor.passed_over(error))
                else {
                    continue;
                };
                let path = Rc::new(path);
                for MatchedPart { line, text, .. } in parts {
                    let (count, places) = by_text.entry(text).or_default();
                    *count += 1;
                    if places.len() < DistinctMatch::MOST_PLACES {
                        places.push(Occurrence { path: Rc::clone(&path), line });
                    }
                }
            }
        }
        let tallies = by_text.into_iter().map(|(text, (count, places))| DistinctMatch {
            text,
            count,
            places,
        });
        let mut tallies: Vec<_> = tallies.collect();
        tallies.sort_unstable_by(|one, other| {
            other.count.cmp(&one.count).then(one.text.cmp(&other.text))
        });
        Ok(tallies)
    }

    fn parts_in(
        &self,
        reader: &Reader<'_>,
        files: &[Matched],
        symbols: Symbols,
    ) -> Vec<Result<Parts>> {
        let scanner = || Scanner::detailed(&self.request, &self.matcher);
        let find = |scanner: &mut Scanner, Matched { file, .. }: &Matched| {
            reader.monitor.check()?;
            let mut parts = if file.size()? > MAX_WHOLE_FILE {
                self.streamed_parts(scanner, file)?
            } else {
                self.whole_parts(reader, file, symbols)?
            };
            let lines = parts.chunk_by(|one, other| one.line == other.line);
            parts
                .truncate(lines.take(self.request.most_per_file()).map(<[MatchedPart]>::len).sum());
            Ok(Parts { path: file.path().into(), parts })
        };
        files.par_iter().map_init(scanner, find).collect()
    }

    fn whole_parts(
        &self,
        reader: &Reader<'_>,
        file: &File,
        symbols: Symbols,
    ) -> Result<Vec<MatchedPart>> {
        let content = file.read()?;
        let text = content.text().map_or(content.bytes(), |text| text.as_str().as_bytes());
        let mut parts = self.parts_of(text, 1);
        if symbols == Symbols::Wanted
            && let Some(facts) = reader.index.facts(file.path(), &content, reader.monitor)
        {
            for part in &mut parts {
                part.symbol = facts.enclosing(part.line).map(|id| facts.qualified(id));
            }
        }
        Ok(parts)
    }

    fn streamed_parts(&self, scanner: &mut Scanner, file: &File) -> Result<Vec<MatchedPart>> {
        let mut stream = file.stream()?.ok_or_else(|| Error::new("it is binary now"))?;
        let mut parts = Vec::new();
        let keep = |line: ScannedLine<'_>| {
            parts.extend(self.parts_of(line.text, line.number));
            true
        };
        scanner.scan(Haystack::Stream(&mut stream), keep).map_err(Error::new)?;
        Ok(parts)
    }

    /// `line` is the number of the text's first line.
    fn parts_of(&self, text: &[u8], mut line: u32) -> Vec<MatchedPart> {
        let (mut parts, mut counted, mut line_start) = (Vec::new(), 0, 0);
        // This matcher cannot fail.
        let _ = self.matcher.find_iter(text, |found| {
            for line_end in memchr::memchr_iter(b'\n', &text[counted..found.start()]) {
                (line, line_start) = (line.saturating_add(1), counted + line_end + 1);
            }
            counted = found.start();
            if !found.is_empty() {
                let matched = String::from_utf8_lossy(&text[found]).into_owned();
                parts.push(MatchedPart {
                    line,
                    offset: found.start() - line_start,
                    text: matched,
                    symbol: None,
                });
            }
            true
        });
        parts
    }
}

//! Searches text. One pass counts the matching lines of every candidate file and keeps nothing else;
//! a file is read again, and parsed, only when its hits are asked for.

mod branches;
mod count;
mod garbled;
mod hits;
mod parts;
mod pattern;
mod required;
mod rgignore;
mod scanner;
mod scope;

use std::num::NonZeroUsize;

use grep_regex::RegexMatcher;
use rayon::prelude::*;

use super::Reader;
use crate::error::Result;
use crate::index::Required;
use crate::source::{display_path, withholding_reason};
pub(crate) use count::{Binary, Garbled, Matched};
use count::{Findings, MatchCounter};
pub(crate) use garbled::GarbledCheck;
pub(crate) use hits::{Hits, Line};
pub(crate) use parts::{DistinctMatch, Parts};
pub(crate) use pattern::{Case, Pattern};
use scanner::Scanner;
use scope::Selection;
pub(crate) use scope::{Scope, Unsearched};

pub(crate) fn search(reader: &Reader<'_>, request: Request) -> Result<Matches> {
    let matcher = request.pattern.matcher()?;
    let garbled_check = GarbledCheck::new(&request.pattern);
    let mut required = match request.wanted {
        WantedFiles::Matching if !request.pattern.inverted => request.pattern.required(),
        _ => Required::Nothing,
    };
    if let Some(check) = &garbled_check {
        required = check.widen(required);
    }
    let selection = Selection::new(reader, &request.scope, &required)?;
    reader.monitor.detail(|| format!("files to scan: {}", selection.len()));
    let count = MatchCounter { request: &request, matcher: &matcher, garbled_check };
    let mut findings =
        reader.monitor.time("scan", || count.in_files(&selection, reader.monitor))?;
    findings.unsearched.extend(selection.absent);
    findings.unsearched.retain(|Unsearched { path, reason }| {
        let Some(rule) = withholding_reason(path.as_ref(), reason) else { return true };
        reader.monitor.withheld(&display_path(path.as_ref()), rule);
        false
    });
    findings.sort();
    let Findings { files, binaries, garbled, unsearched } = findings;
    let mut matches = Matches {
        request,
        matcher,
        files,
        binaries,
        garbled,
        unsearched,
        has_files: selection.has_files,
        unmatched: Vec::new(),
    };
    if matches.request.wanted == WantedFiles::Matching {
        matches.unmatched = branches::unmatched(reader, &matches)?;
    }
    Ok(matches)
}

#[derive(Debug, Default)]
pub(crate) struct Request {
    pub(crate) pattern: Pattern,
    pub(crate) scope: Scope,
    /// Lines of context.
    pub(crate) before: u32,
    pub(crate) after: u32,
    /// The most hits shown of one file. Counts take in all of them.
    pub(crate) max_count: Option<NonZeroUsize>,
    pub(crate) binary_as_text: bool,
    pub(crate) wanted: WantedFiles,
}

/// Which files of the scope a search is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum WantedFiles {
    #[default]
    Matching,
    /// The text files with no matching line.
    Unmatching,
    /// None of them is opened.
    All,
}

pub(crate) struct Matches {
    pub(crate) request: Request,
    matcher: RegexMatcher,
    /// Those that seem to define the text first; then by role, code before prose, and path. It must
    /// hold every matching file until `unmatched` has been worked out from it.
    pub(crate) files: Vec<Matched>,
    /// Binary files that match, or that were named outright.
    pub(crate) binaries: Vec<Binary>,
    /// Files whose invalid bytes may hide a match.
    pub(crate) garbled: Vec<Garbled>,
    pub(crate) unsearched: Vec<Unsearched>,
    /// Whether the paths, globs and types left any file to search.
    pub(crate) has_files: bool,
    /// The patterns, or branches of one, that matched no line while others did.
    pub(crate) unmatched: Vec<String>,
}

impl Request {
    pub(crate) fn most_per_file(&self) -> usize {
        self.max_count.map_or(usize::MAX, NonZeroUsize::get)
    }
}

impl Matches {
    /// How many files' hits to hold at once in a pass over them all.
    pub(crate) const BATCH: usize = 64;

    /// Among files of a kind, puts those with the most hits first: a budget may not reach the rest.
    pub(crate) fn sort_by_likely_use(&mut self) {
        self.files.par_sort_by(|one, other| {
            one.order.cmp(&other.order).then(other.count.cmp(&one.count))
        });
    }

    /// At most `most` lines from each of these files, which are read and parsed side by side.
    pub(crate) fn hits(
        &self,
        reader: &Reader<'_>,
        files: &[Matched],
        most: usize,
    ) -> Vec<Result<Hits>> {
        let scanner = || Scanner::detailed(&self.request, &self.matcher);
        let find = |scanner: &mut Scanner, matched: &Matched| {
            reader.monitor.check()?;
            Hits::find(reader, scanner, &matched.file, most)
        };
        files.par_iter().map_init(scanner, find).collect()
    }

    /// A likely reason why nothing matched.
    pub(crate) fn advice(&self) -> Option<&'static str> {
        self.request.pattern.advice()
    }
}

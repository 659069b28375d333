//! Searches text. One pass counts the matching lines of every candidate file and keeps nothing else;
//! a file is read again, and parsed, only when its hits are asked for.

mod branches;
mod defining;
mod hits;
mod parts;
mod pattern;
mod required;
mod rgignore;
mod scanner;
mod scope;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bstr::BString;
use grep_regex::RegexMatcher;
use rayon::prelude::*;

use super::Reader;
use super::constants::Constants;
use crate::error::{Error, Result};
use crate::facts::Extractor;
use crate::index::Required;
use crate::source::{File, MAX_WHOLE_FILE, Role, Series};
use defining::{Likeness, likeness};
pub(crate) use hits::{Hits, Line};
pub(crate) use parts::{Part, Parts};
pub(crate) use pattern::{Case, Pattern};
use scanner::{Haystack, Scanner, Seen};
pub(crate) use scope::Scope;
use scope::Selection;

/// How many of a file's hits are looked at for a definition.
const HITS_JUDGED: usize = 200;

pub(crate) fn search<'a, 'r>(reader: &'a Reader<'r>, request: Request) -> Result<Matches<'a, 'r>> {
    let matcher = request.pattern.matcher()?;
    let required = match request.wanted {
        Wanted::Matching => request.pattern.required(),
        Wanted::Unmatching | Wanted::All => Required::Nothing,
    };
    let selection = Selection::new(reader, &request.scope, &required)?;
    reader.monitor.detail(|| format!("files to scan: {}", selection.len()));
    let findings =
        reader.monitor.time("scan", || scan_all(reader, &request, &matcher, &selection))?;
    let mut matches = Matches {
        reader,
        request,
        matcher,
        files: Vec::new(),
        binaries: Vec::new(),
        unsearched: selection.absent,
        failures: selection.failures,
        inhabited: selection.inhabited,
        unmatched: Vec::new(),
    };
    for finding in findings {
        match finding {
            Finding::Text(file) => matches.files.push(file),
            Finding::Binary(binary) => matches.binaries.push(binary),
            Finding::Unsearched(path, reason) => matches.unsearched.push((path, reason)),
        }
    }
    matches.files.par_sort_unstable_by(|a, b| {
        a.order.cmp(&b.order).then_with(|| a.file.path().cmp(b.file.path()))
    });
    matches.binaries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    matches.unsearched.sort_unstable();
    if matches.request.wanted == Wanted::Matching {
        matches.unmatched = branches::unmatched(&matches)?;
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
    pub(crate) binary_as_text: bool,
    pub(crate) wanted: Wanted,
}

/// Which files of the scope a search is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    #[default]
    Matching,
    /// The text files with no matching line.
    Unmatching,
    /// None of them is opened.
    All,
}

pub(crate) struct Matches<'a, 'r> {
    reader: &'a Reader<'r>,
    pub(crate) request: Request,
    matcher: RegexMatcher,
    /// Those that seem to define the text first; then by role, code before prose, and path.
    pub(crate) files: Vec<Matched>,
    /// Binary files that match, or that were named outright.
    pub(crate) binaries: Vec<Binary>,
    /// What could not be searched, with the reason.
    pub(crate) unsearched: Vec<(BString, String)>,
    /// Paths that name nothing readable, as typed.
    pub(crate) failures: Vec<(String, Error)>,
    /// Whether the paths, globs and types left any file to search.
    pub(crate) inhabited: bool,
    /// The patterns, or branches of one, that matched no line while others did.
    pub(crate) unmatched: Vec<String>,
}

pub(crate) struct Matched {
    pub(crate) file: File,
    /// How many of its lines match.
    pub(crate) count: usize,
    order: Order,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    only_uses: bool,
    role: Role,
    /// Or data.
    prose: bool,
    likeness: Likeness,
}

pub(crate) struct Binary {
    pub(crate) path: BString,
    pub(crate) size: u64,
    pub(crate) matches: bool,
}

impl<'a, 'r> Matches<'a, 'r> {
    /// Among files of a kind, puts those with the most hits first: a budget may not reach the rest.
    pub(crate) fn sort_by_likely_use(&mut self) {
        self.files.par_sort_by(|a, b| a.order.cmp(&b.order).then(b.count.cmp(&a.count)));
    }

    pub(crate) fn constants(&self) -> Constants<'a, 'r> {
        Constants::new(self.reader)
    }

    /// At most `most` lines from each of these files, which are read and parsed side by side.
    pub(crate) fn hits(&self, files: &[Matched], most: usize) -> Vec<Result<Hits>> {
        let scanner = || Scanner::detailed(&self.request, &self.matcher);
        let find = |scanner: &mut Scanner, matched: &Matched| {
            self.reader.monitor.check()?;
            Hits::find(self.reader, scanner, &matched.file, most)
        };
        files.par_iter().map_init(scanner, find).collect()
    }

    /// A likely reason why nothing matched.
    pub(crate) fn advice(&self) -> Option<&'static str> {
        self.request.pattern.advice()
    }
}

enum Finding {
    Text(Matched),
    Binary(Binary),
    Unsearched(BString, String),
}

/// In no particular order. Each thread takes the next run of files, and keeps one scanner throughout.
fn scan_all(
    reader: &Reader<'_>,
    request: &Request,
    matcher: &RegexMatcher,
    selection: &Selection<'_>,
) -> Result<Vec<Finding>> {
    // Neighbours share a folder, but a few files must still be spread over the threads.
    let (next, run) = (AtomicUsize::new(0), (selection.len() / 1024).clamp(1, 32));
    let work = |_| {
        let mut scanner = Scanner::plain(request, matcher);
        let (mut findings, mut series) = (Vec::new(), Series::default());
        let starts = std::iter::repeat_with(|| next.fetch_add(run, Relaxed));
        for index in starts.flat_map(|start| start..start + run) {
            reader.monitor.check()?;
            let Some(file) = selection.file(index) else { break };
            if index % 1024 == 1023 {
                reader.monitor.progress(index as u64, selection.len() as u64);
            }
            match scan_file(&mut scanner, &mut series, request, &file) {
                Ok(Some(Finding::Binary(Binary { matches: false, .. })))
                    if index >= selection.named.len() => {}
                Ok(finding) => findings.extend(finding),
                Err(error) => {
                    findings.push(Finding::Unsearched(file.path().to_owned(), error.to_string()));
                }
            }
        }
        Ok(findings)
    };
    let workers = rayon::current_num_threads().min(selection.len());
    let findings: Vec<_> = (0..workers).into_par_iter().map(work).collect::<Result<_>>()?;
    Ok(findings.into_iter().flatten().collect())
}

fn scan_file(
    scanner: &mut Scanner,
    series: &mut Series,
    request: &Request,
    file: &File,
) -> Result<Option<Finding>> {
    if request.wanted == Wanted::All {
        return Ok(Some(Finding::Text(Matched::new(file, 0, Likeness::Mention))));
    }
    let size = file.size()?;
    let content = (size <= MAX_WHOLE_FILE).then(|| file.read_in(series)).transpose()?;
    let haystack = match content.as_ref().map(|content| (content.text(), content.bytes())) {
        Some((Some(text), _)) => Haystack::Whole(text.as_str().as_bytes()),
        Some((None, bytes)) if request.binary_as_text => Haystack::Whole(bytes),
        Some((None, _)) if request.wanted == Wanted::Unmatching => return Ok(None),
        Some((None, bytes)) => {
            let matches = scanner.scan(Haystack::Whole(bytes), |_| false).map_err(Error::new)? > 0;
            return Ok(Some(Finding::Binary(Binary { path: file.path().into(), size, matches })));
        }
        None => Haystack::Stream(file.stream()?.ok_or_else(|| Error::new("binary, over 16 MiB"))?),
    };
    let (mut best, mut judged) = (Likeness::Mention, 0);
    let judge = |line: Seen<'_>| {
        best = best.min(likeness(line.text, line.found.unwrap_or_default()));
        judged += 1;
        best != Likeness::DefinesIt && judged < HITS_JUDGED
    };
    let count = scanner.scan(haystack, judge).map_err(Error::new)?;
    let is_wanted = (count > 0) == (request.wanted == Wanted::Matching);
    Ok(is_wanted.then(|| Finding::Text(Matched::new(file, count, best))))
}

impl Matched {
    /// `best` is how much the likest of its matching lines looks like a definition.
    fn new(file: &File, count: usize, best: Likeness) -> Self {
        let is_code = Extractor::for_path(file.path()).language().is_code();
        let likeness = if is_code { best } else { Likeness::Mention };
        let order = Order {
            only_uses: likeness != Likeness::DefinesIt,
            role: Role::of(file.path()),
            prose: !is_code,
            likeness,
        };
        Self { file: file.clone(), count, order }
    }
}

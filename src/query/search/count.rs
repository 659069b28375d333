//! The first pass of a search: counts the matching lines of every candidate file, and keeps no text.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bstr::BString;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use rayon::prelude::*;

use super::garbled::GarbledCheck;
use super::scanner::{Haystack, ScannedLine, Scanner};
use super::scope::{Selection, Unsearched};
use super::{Request, WantedFiles};
use crate::error::{Error, Result};
use crate::facts::Extractor;
use crate::lang::defining::{Likeness, likeness};
use crate::monitor::Monitor;
use crate::source::{Encoding, File, MAX_WHOLE_FILE, Role, Series};

/// How many of a file's hits are looked at for a definition.
const HITS_JUDGED: usize = 200;

pub(super) struct MatchCounter<'a> {
    pub(super) request: &'a Request,
    pub(super) matcher: &'a RegexMatcher,
    pub(super) garbled_check: Option<GarbledCheck>,
}

/// See `Matches`, which takes these over.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) files: Vec<Matched>,
    pub(super) binaries: Vec<Binary>,
    pub(super) garbled: Vec<Garbled>,
    pub(super) unsearched: Vec<Unsearched>,
}

pub(crate) struct Matched {
    pub(crate) file: File,
    /// How many of its lines match.
    pub(crate) count: usize,
    pub(super) order: Order,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order {
    only_uses: bool,
    role: Role,
    is_prose_or_data: bool,
    likeness: Likeness,
}

pub(crate) struct Binary {
    pub(crate) path: BString,
    pub(crate) size: u64,
    pub(crate) matches: bool,
}

pub(crate) struct Garbled {
    pub(crate) path: BString,
    /// The encoding that it is not valid in. `None` for a streamed file, of which it is known only
    /// that it holds U+FFFD.
    pub(crate) encoding: Option<Encoding>,
}

impl MatchCounter<'_> {
    /// Each thread takes the next run of files, and keeps one scanner throughout.
    pub(super) fn in_files(
        &self,
        selection: &Selection<'_>,
        monitor: &Monitor,
    ) -> Result<Findings> {
        // Neighbours share a folder, but a few files must still be spread over the threads.
        let run = (selection.len() / 1024).clamp(1, 32);
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut worker = Worker {
                count: self,
                scanner: Scanner::plain(self.request, self.matcher),
                series: Series::default(),
                findings: Findings::default(),
            };
            let starts = std::iter::repeat_with(|| next.fetch_add(run, Relaxed));
            for index in starts.flat_map(|start| start..start + run) {
                monitor.check()?;
                let Some(file) = selection.file(index) else { break };
                if index % 1024 == 1023 {
                    monitor.progress(index as u64, selection.len() as u64);
                }
                let is_named = index < selection.named.len();
                if let Err(error) = worker.scan_file(&file, is_named) {
                    let (path, reason) = (file.path().into(), error.to_string());
                    worker.findings.unsearched.push(Unsearched { path, reason });
                }
            }
            Ok(worker.findings)
        };
        let workers = rayon::current_num_threads().min(selection.len());
        (0..workers)
            .into_par_iter()
            .map(work)
            .try_reduce(Findings::default, |one, other| Ok(one.join(other)))
    }
}

/// One thread's share of the count.
struct Worker<'a> {
    count: &'a MatchCounter<'a>,
    scanner: Scanner,
    series: Series,
    findings: Findings,
}

impl Worker<'_> {
    fn scan_file(&mut self, file: &File, is_named: bool) -> Result<()> {
        let MatchCounter { request, matcher, garbled_check } = self.count;
        if request.wanted == WantedFiles::All {
            self.findings.files.push(Matched::new(file, 0, Likeness::Mention));
            return Ok(());
        }
        let size = file.size()?;
        if size > MAX_WHOLE_FILE {
            let mut stream = file.stream()?.ok_or_else(|| Error::new("binary, over 16 MiB"))?;
            self.scan_text(file, Haystack::Stream(&mut stream))?;
            if garbled_check.is_some() && stream.has_replacement() {
                self.findings.garbled.push(Garbled { path: file.path().into(), encoding: None });
            }
            return Ok(());
        }
        let content = file.read_in(&mut self.series)?;
        match content.text() {
            Some(text) => {
                self.scan_text(file, Haystack::Whole(text.as_str().as_bytes()))?;
                let is_match = |line: &[u8]| matcher.is_match(line).unwrap_or(false);
                if garbled_check.as_ref().is_some_and(|check| check.may_hide_match(text, is_match))
                {
                    let encoding = Some(text.encoding());
                    self.findings.garbled.push(Garbled { path: file.path().into(), encoding });
                }
            }
            None if request.binary_as_text => {
                self.scan_text(file, Haystack::Whole(content.bytes()))?
            }
            None if request.wanted == WantedFiles::Unmatching => {}
            None => {
                let lines = self.scanner.scan(Haystack::Whole(content.bytes()), |_| false);
                let matches = lines.map_err(Error::new)? > 0;
                if matches || is_named {
                    self.findings.binaries.push(Binary { path: file.path().into(), size, matches });
                }
            }
        }
        Ok(())
    }

    fn scan_text(&mut self, file: &File, haystack: Haystack<'_>) -> Result<()> {
        let (mut best, mut judged) = (Likeness::Mention, 0);
        let judge = |line: ScannedLine<'_>| {
            best = best.min(likeness(line.text, line.found.unwrap_or_default()));
            judged += 1;
            best != Likeness::DefinesIt && judged < HITS_JUDGED
        };
        let lines = self.scanner.scan(haystack, judge).map_err(Error::new)?;
        let is_wanted = if self.count.request.wanted == WantedFiles::Unmatching {
            lines == 0
        } else {
            lines > 0
        };
        if is_wanted {
            self.findings.files.push(Matched::new(file, lines, best));
        }
        Ok(())
    }
}

impl Findings {
    fn join(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.binaries.extend(other.binaries);
        self.garbled.extend(other.garbled);
        self.unsearched.extend(other.unsearched);
        self
    }

    pub(super) fn sort(&mut self) {
        self.files.par_sort_unstable_by(|one, other| {
            one.order.cmp(&other.order).then_with(|| one.file.path().cmp(other.file.path()))
        });
        self.binaries.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        self.garbled.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        self.unsearched.sort_unstable();
    }
}

impl Matched {
    /// `best` is how much any of its matching lines looks like a definition.
    fn new(file: &File, count: usize, best: Likeness) -> Self {
        let is_code = Extractor::for_path(file.path()).language().is_code();
        let likeness = if is_code { best } else { Likeness::Mention };
        let order = Order {
            only_uses: likeness != Likeness::DefinesIt,
            role: Role::of(file.path()),
            is_prose_or_data: !is_code,
            likeness,
        };
        Self { file: file.clone(), count, order }
    }
}

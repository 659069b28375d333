//! Questions about the past: the commits that changed one subject, the commits that meet some
//! criteria, and the commit that wrote each line.

mod attribution;
mod blame;
mod commits;
mod criteria;
mod draft;
mod footprint;
mod line_edits;
mod log_paths;
mod lookalike;
mod merges;
mod myers;
mod pickaxe;
mod pickaxe_search;
mod sighting;
mod tracer;
mod version;
mod walk;

use std::fmt;

use bstr::BString;

use super::Reader;
use super::changes::{Change, Changes, Side, Sides};
use super::target::{self, Since, Target};
use crate::error::{Error, Result};
use crate::source::history::{Commit, Range, Repository};
use crate::source::{CommitId, RangeForm, Revision, display_path};
use crate::span::Lines;

pub(crate) use attribution::Run;
pub(crate) use blame::{Blame, IgnoredRevisions, blame, blame_parts};
pub(crate) use commits::{CommitList, ListedCommit, commits};
pub(crate) use criteria::Criteria;
pub(crate) use footprint::{ChangedFile, Footprint};
pub(crate) use pickaxe::{Direction, Hit, Pickaxe};

const DEFAULT_COMMITS: usize = 5;

/// With more commits than this, none has its hunks or its other changes worked out.
pub(crate) const MOST_DETAILED: usize = 100;

/// Which commits are wanted, and how much is to be said of them.
#[derive(Clone)]
pub(crate) struct Request {
    /// Revisions and ranges, as `git log` takes them. None means all that leads to the reader's.
    pub(crate) range: Vec<String>,
    pub(crate) criteria: Criteria,
    /// How many commits to find, not counting folded ones.
    pub(crate) count: usize,
    /// What each commit changed is worked out only if no more than this many are found.
    pub(crate) detailed: usize,
}

impl Default for Request {
    fn default() -> Self {
        let (range, criteria) = Default::default();
        Self { range, criteria, count: DEFAULT_COMMITS, detailed: MOST_DETAILED }
    }
}

impl Request {
    /// With the range that follows a target's `@`. As for changes, `@REV` means since that commit.
    pub(crate) fn narrowed_by(&self, target: &Target) -> Result<Self> {
        let mut request = self.clone();
        match &target.since {
            None => {}
            Some(Since::Etag(_)) => {
                return Err(Error::new("an etag has no history").hint("put a commit after the `@`"));
            }
            Some(Since::Revisions(range)) => request.range.push(match RangeForm::of(range) {
                RangeForm::One(name) => format!("^{name}"),
                _ => range.clone(),
            }),
        }
        Ok(request)
    }

    fn commits(&self, reader: &Reader<'_>, repository: &mut Repository<'_>) -> Result<Range> {
        if self.range.is_empty() {
            return Ok(Range::from(tip(reader)?));
        }
        repository.range(&self.range, reader.head_name())
    }
}

/// The commits that changed a symbol, a section, some lines, a file or a folder, newest first.
pub(crate) struct History {
    pub(crate) subject: TrackedLocation,
    pub(crate) start: Start,
    pub(crate) entries: Vec<LogEntry>,
    pub(crate) ends: Vec<End>,
    /// Whether the caller wants no more than a line for each commit.
    pub(crate) is_brief: bool,
}

/// Where a walk began, for its heading.
pub(crate) enum Start {
    /// `None` before the first commit.
    Commit(Option<CommitId>),
    /// As typed.
    Range(String),
}

impl Start {
    fn of(request: &Request, range: &Range) -> Self {
        if request.range.is_empty() {
            Self::Commit(range.tips.first().copied())
        } else {
            Self::Range(request.range.join(" "))
        }
    }
}

pub(crate) struct LogEntry {
    /// `None` for uncommitted changes.
    pub(crate) commit: Option<Commit>,
    /// The merge that brought it in.
    pub(crate) merge: Option<Commit>,
    pub(crate) change: Change,
    pub(crate) fold: Option<Fold>,
    /// This commit, and the first parent that has the subject.
    pub(crate) sides: Sides,
    /// Where the subject was after this commit, and where before.
    pub(crate) after: TrackedLocation,
    pub(crate) before: Option<TrackedLocation>,
    /// `None` in a history too long to show them, and for some folded commits.
    pub(crate) changes: Option<Changes>,
    /// What else the commit changed, in the history of a symbol or of lines.
    pub(crate) besides: Option<Footprint>,
}

/// A file or folder, or a symbol or some lines in a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct TrackedLocation {
    pub(crate) path: BString,
    pub(crate) qualified: Option<String>,
    pub(crate) lines: Option<Lines>,
}

/// Prints it as a target, which `read` takes back.
impl fmt::Display for TrackedLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { ".".into() } else { display_path(self.path.as_ref()) };
        match (&self.qualified, self.lines) {
            (Some(name), _) => write!(f, "{path}#{name}"),
            (None, Some(lines)) => f.write_str(&target::lines_target(&path, lines)),
            (None, None) => f.write_str(&path),
        }
    }
}

/// Why a commit is only counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Doc,
    Layout,
    /// It brought changes in, and made none of its own.
    Merge,
}

/// Why older commits may be missing.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum End {
    /// As many were found as were asked for.
    Limit,
    Shallow(CommitId),
    /// What came before this commit could not be read.
    Unreadable(CommitId, Error),
}

/// The history of each subject that a target names: one, or for `#name` each of the best
/// definitions. The reader is at the target's revision.
pub(crate) fn of(reader: &Reader<'_>, target: &Target, request: &Request) -> Result<Vec<History>> {
    let request = request.narrowed_by(target)?;
    let range = request.commits(reader, &mut Repository::open(reader.workspace)?)?;
    // A range ends at a commit, and the target is as that commit has it.
    let tip = if request.range.is_empty() { None } else { range.tips.last() };
    let at_tip = tip.map(|&tip| reader.at(Revision::Commit(tip), None));
    let reader = at_tip.as_ref().unwrap_or(reader);
    let walk = |subject| {
        reader.monitor.time("history", || walk::history(reader, subject, &range, &request))
    };
    subjects(reader, target)?.into_iter().map(walk).collect()
}

fn subjects(reader: &Reader<'_>, target: &Target) -> Result<Vec<TrackedLocation>> {
    let mut subjects = Vec::new();
    for target in target::for_each_file(reader, target)? {
        subjects.extend(subjects_without_glob(reader, &target)?);
    }
    Ok(subjects)
}

/// A range of lines stands for itself, and so does a line that no definition holds.
fn subjects_without_glob(reader: &Reader<'_>, target: &Target) -> Result<Vec<TrackedLocation>> {
    if let Some((path, lines)) = target::bare_lines(reader, target)? {
        return Ok(vec![TrackedLocation { path, qualified: None, lines: Some(lines) }]);
    }
    let subjects = target::subjects(reader, target)?.into_iter();
    Ok(subjects
        .map(|subject| TrackedLocation {
            path: subject.path,
            qualified: subject.symbol,
            lines: None,
        })
        .collect())
}

/// The newest commit behind the reader's revision.
fn tip(reader: &Reader<'_>) -> Result<Option<CommitId>> {
    match reader.revision {
        Revision::Commit(commit) => Ok(Some(commit)),
        Revision::WorkingTree | Revision::Staged(_) => Ok(Side::head(reader)?.commit()),
    }
}

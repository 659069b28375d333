//! The commits that changed a symbol, a section, a file or a folder, newest first.

mod entry;
mod version;
mod walk;

use bstr::{BStr, BString};

use super::Reader;
use super::changes::{Change, Changes};
use crate::error::Result;
use crate::source::CommitId;
use crate::source::history::Commit;

pub(crate) const DEFAULT_COMMITS: usize = 5;

pub(crate) struct History {
    pub(crate) path: BString,
    pub(crate) symbol: Option<String>,
    /// The commit that the walk began at; `None` before the first.
    pub(crate) tip: Option<CommitId>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) ends: Vec<End>,
}

pub(crate) struct Entry {
    /// `None` for uncommitted changes.
    pub(crate) commit: Option<Commit>,
    /// The merge that brought it in.
    pub(crate) merge: Option<Commit>,
    pub(crate) change: Change,
    pub(crate) fold: Option<Fold>,
    /// Where the subject was after this commit, and where before.
    pub(crate) place: Place,
    pub(crate) before: Option<Place>,
    /// Against the first parent that has the subject. Not worked out for a folded merge.
    pub(crate) changes: Option<Changes>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) path: BString,
    pub(crate) qualified: Option<String>,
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
    Unreadable(CommitId, crate::error::Error),
}

/// Walks back from the reader's revision until this many commits that are not folded are found.
/// `path` is a normalized file or folder.
pub(crate) fn of(
    reader: &Reader<'_>,
    path: &BStr,
    symbol: Option<&str>,
    commits: usize,
) -> Result<History> {
    reader.monitor.time("history", || walk::history(reader, path, symbol, commits))
}

//! What the targets of a batch ask for, before any file is read.

use std::cell::Cell;
use std::sync::Arc;

use super::{Item, Priority};
use crate::error::Error;
use crate::query::target::{Part, Symbol};
use crate::source::{File, Revision, display_path};

/// What a target comes to before any file is read for it.
pub(super) enum Resolved {
    Answered(Item),
    Pending(FileRequest),
}

/// A part of one file.
pub(super) struct FileRequest {
    /// The target that led here, as typed.
    pub(super) typed: Arc<str>,
    pub(super) file: File,
    pub(super) revision: Revision,
    /// The `REV` of `REV:path`.
    pub(super) rev: Option<String>,
    pub(super) part: Part,
    /// The definition that `#name` found here.
    pub(super) symbol: Option<Symbol>,
    pub(super) priority: Priority,
    /// Its place among the many that one target found; `None` for a file named outright.
    pub(super) place: Option<usize>,
    pub(super) note: Option<String>,
}

impl FileRequest {
    /// The file as a target.
    pub(super) fn label(&self) -> String {
        let path = display_path(self.file.path());
        self.rev.as_ref().map_or_else(|| path.to_string(), |rev| format!("{rev}:{path}"))
    }
}

/// Counts a batch's misses. Finding the closest match can cost a scan of every file, so only the
/// first few get one.
#[derive(Default)]
pub(super) struct Misses(Cell<usize>);

impl Misses {
    const WITH_OFFERS: usize = 10;

    pub(super) fn explain(&self, plain: Error, with_offers: impl FnOnce() -> Error) -> Error {
        let before = self.0.replace(self.0.get() + 1);
        if before < Self::WITH_OFFERS { with_offers() } else { plain }
    }
}

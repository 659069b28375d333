//! The paths whose changes count in a list of commits. One that exists in no revision at hand may be
//! a slip or a deleted file, and only the commits tell which.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bstr::BString;

use crate::error::Result;
use crate::query::Reader;
use crate::source::history::{Difference, Objects, PathSet, TreeId};
use crate::source::{PathFilter, lies_in};

pub(super) struct LogPaths {
    filter: PathFilter,
    extent: PathSet,
    missing: Vec<MissingPath>,
}

struct MissingPath {
    typed: String,
    path: BString,
    /// Whether some commit has been seen to change it.
    was_met: AtomicBool,
}

impl LogPaths {
    pub(super) fn new(reader: &Reader<'_>, filter: PathFilter) -> Self {
        let mut missing = Vec::new();
        for typed in filter.failures.iter().map(|failure| &failure.target) {
            if let Ok(path) = reader.workspace.normalize(typed) {
                missing.push(MissingPath { typed: typed.clone(), path, was_met: false.into() });
            }
        }
        Self { extent: PathSet::of(reader.workspace, &filter.extent()), filter, missing }
    }

    pub(super) fn is_everything(&self) -> bool {
        self.filter.is_open() && self.extent.is_everything()
    }

    pub(super) fn differences(
        &self,
        objects: &mut Objects<'_>,
        old: Option<TreeId>,
        new: TreeId,
    ) -> Result<Vec<Difference>> {
        let mut differences = objects.differences(old, new, &self.extent)?;
        differences.retain(|difference| self.filter.admits(difference.path.as_ref()));
        for MissingPath { path, was_met, .. } in &self.missing {
            if differences.iter().any(|difference| lies_in(difference.path.as_ref(), path.as_ref()))
            {
                was_met.store(true, Relaxed);
            }
        }
        Ok(differences)
    }

    /// The filter, whose failures are now only the paths that no commit was seen to change.
    pub(super) fn into_filter(mut self) -> PathFilter {
        // Beside the root, another path makes no difference, and no commit's changes were examined.
        if self.is_everything() {
            self.filter.failures.clear();
        }
        for met in self.missing.iter().filter(|missing| missing.was_met.load(Relaxed)) {
            self.filter.failures.retain(|failure| failure.target != met.typed);
        }
        self.filter
    }
}

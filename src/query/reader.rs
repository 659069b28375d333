//! What one request reads from: a workspace, its index and a revision.

use std::sync::OnceLock;

use crate::error::Result;
use crate::facts::Extractor;
use crate::index::{Catalog, Index};
use crate::lang::Language;
use crate::monitor::Monitor;
use crate::source::{PathFilter, Revision, Workspace, display_path};

pub(crate) struct Reader<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) index: &'a Index,
    pub(crate) monitor: &'a Monitor,
    pub(crate) revision: Revision,
    /// The revision as the caller named it.
    pub(crate) rev: Option<String>,
    catalog: OnceLock<Result<Catalog<'a>>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        index: &'a Index,
        monitor: &'a Monitor,
        rev: Option<&str>,
    ) -> Result<Self> {
        workspace.begin_request();
        let revision = match rev {
            Some(name) => workspace.revision(name)?,
            None => workspace.starting_revision()?,
        };
        let rev = rev.map(str::to_owned);
        Ok(Self { workspace, index, monitor, revision, rev, catalog: OnceLock::new() })
    }

    /// A reader of the same workspace at another revision.
    pub(crate) fn at(&self, revision: Revision, rev: Option<String>) -> Self {
        Self { revision, rev, catalog: OnceLock::new(), ..*self }
    }

    /// The same, at the revision of this name.
    pub(crate) fn at_name(&self, name: &str) -> Result<Self> {
        Ok(self.at(self.workspace.revision(name)?, Some(name.to_owned())))
    }

    /// What `HEAD` is to this reader: the name of its own commit, if it is at one.
    pub(crate) fn head_name(&self) -> &str {
        match (&self.rev, self.revision) {
            (Some(name), Revision::Commit(_)) => name,
            _ => "HEAD",
        }
    }

    /// Has the answer name the withheld files that it would have drawn on, so that it does not read
    /// as complete. They are those within the filter whose language `matters`.
    pub(crate) fn note_withheld(
        &self,
        within: &PathFilter,
        matters: impl Fn(&Language) -> bool,
    ) -> Result<()> {
        for (file, rule) in self.catalog()?.snapshot().withheld() {
            let path = file.path();
            if within.admits(path) && matters(Extractor::for_path(path).language()) {
                self.monitor.withheld(&display_path(path), rule);
            }
        }
        Ok(())
    }

    /// The snapshot is taken on first use, since reading one named file needs none. Call it before
    /// fanning out to the thread pool: taking a snapshot needs that pool.
    pub(crate) fn catalog(&self) -> Result<&Catalog<'a>> {
        let take = || {
            self.workspace.check_readable(self.revision)?;
            let snapshot = self.monitor.time("snapshot", || {
                self.workspace.snapshot(self.revision, self.index, self.monitor)
            })?;
            Ok(self.index.catalog(self.workspace, snapshot, self.monitor))
        };
        self.catalog.get_or_init(take).as_ref().map_err(Clone::clone)
    }
}

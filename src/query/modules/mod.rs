//! Maps imports to the files of a snapshot, by each language's rules.

use crate::facts::{Facts, Import};
use crate::index::Catalog;
use crate::source::FileId;

/// `Sync`; builds its tables on first use.
pub(crate) struct Modules<'a>(&'a Catalog<'a>);
impl<'a> Modules<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'a>) -> Self { Self(catalog) }
    /// The files that an import of `from` draws on. It depends only on the import, the snapshot's paths
    /// and its module files. Empty for an external library.
    pub(crate) fn imported(&self, from: FileId, facts: &Facts, import: &Import) -> Vec<FileId> { Vec::new() }
}

//! How a language says which package an import is of, and where that package is installed.

use super::modules::{ImportSite, join};
pub(crate) use crate::source::Cache;

#[derive(Clone, Copy)]
pub(crate) struct Packaging {
    /// Asked only of an import that leads to no file of the snapshot.
    pub(crate) package: fn(&ImportSite<'_>, &dyn Installed) -> Option<Package>,
    /// A path may start at a package that no import names, as `serde_json::to_string` does.
    pub(crate) needs_no_import: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Package {
    pub(crate) name: String,
    /// The folder or file with its source, at the version that the project uses.
    pub(crate) source: Option<String>,
}

/// The disk, ignored folders and package caches included, as far as it may be read.
pub(crate) trait Installed {
    /// The path as a target, if there is a file or folder there. A folder's ends in a slash.
    fn find(&self, path: &str) -> Option<String>;
    fn read(&self, path: &str) -> Option<String>;
    /// The folders in which a package manager may keep what it has downloaded.
    fn caches(&self, cache: Cache) -> Vec<String>;
}

impl Packaging {
    /// Names the module, and knows of no source.
    pub(crate) const BY_MODULE: Self = Self {
        package: |site, _| (!site.module.starts_with('.')).then(|| Package::named(site.module)),
        needs_no_import: false,
    };
}

impl Package {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), source: None }
    }
}

/// The text of the nearest file of this name above the importing file.
pub(super) fn nearest(
    site: &ImportSite<'_>,
    installed: &dyn Installed,
    name: &str,
) -> Option<String> {
    site.folders_above().find_map(|folder| installed.read(&join(folder, name)))
}

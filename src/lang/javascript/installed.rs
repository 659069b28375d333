//! Finds a package in `node_modules`, as Node does.

use super::packages::package_name;
use super::paths::is_library;
use crate::lang::modules::{ImportSite, join};
use crate::lang::packaging::{Installed, Package, Packaging};

pub(super) const PACKAGING: Packaging = Packaging { package, needs_no_import: false };

fn package(site: &ImportSite<'_>, installed: &dyn Installed) -> Option<Package> {
    if site.module.starts_with(['.', '/']) {
        return None;
    }
    let name = package_name(site.module);
    let below = format!("node_modules/{name}");
    let source = site.folders_above().find_map(|folder| installed.find(&join(folder, &below)));
    // Any other bare name may be an alias for the project's own code.
    (source.is_some() || is_library(site)).then(|| Package { name: name.to_owned(), source })
}

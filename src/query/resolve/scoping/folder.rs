//! The files of one package in one folder share their names: Go.

use super::{NameUse, Strategy};
use crate::facts::Facts;
use crate::lang::scoping::Folder;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{IfEmpty, Meaning, Meanings};
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;
use crate::source::{FileId, folder};

impl Strategy for Folder {
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        resolver
            .in_scopes(used, used.scopes())
            .if_empty(|| resolver.in_scope(used.at_top()))
            .if_empty(|| in_own_package(resolver, used))
            .if_empty(|| imported_package(resolver, used))
    }

    fn may_see(&self, resolver: &Resolver<'_>, file: &ParsedFile, symbol: &Symbol) -> bool {
        !symbol.definition().private || share_folder(resolver, file.id, symbol.file)
    }

    /// Files for different platforms may each have a variant.
    fn may_be_one(&self, resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        share_folder(resolver, one.file, other.file)
    }
}

fn in_own_package(resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
    let mut beside = resolver.top_level_namesakes(used.name, used.file);
    beside.retain(|symbol| {
        share_folder(resolver, symbol.file, used.file.id)
            && package(&symbol.facts) == package(&used.file.facts)
    });
    Meaning::any_of(used.kind.pick(beside))
}

/// A package's name need not be the last part of its path, as in `shop/go-cart` or `cart/v2`, or
/// in the path at all.
fn imported_package(resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
    let NameUse { file, name, .. } = used;
    let declares_name = |id: &FileId| {
        resolver.files.parsed(*id).is_some_and(|other| package(&other.facts) == Some(name))
    };
    let mut found = Meanings::new();
    for (place, import) in file.facts.imports.iter().enumerate() {
        let is_likely = file.facts.name(import.module).contains(name);
        if !is_likely && used.kind != UseKind::Value {
            continue;
        }
        found.extend(resolver.import_source(file, place).into_iter().filter(
            |source| match source {
                Meaning::Module(module) => {
                    let naming = resolver.files.naming(name);
                    module
                        .files
                        .iter()
                        .filter(|id| naming.binary_search(id).is_ok())
                        .any(declares_name)
                }
                other => matches!(other, Meaning::Unresolved(_)) && is_likely && name.len() > 2,
            },
        ));
    }
    found
}

fn share_folder(resolver: &Resolver<'_>, one: FileId, other: FileId) -> bool {
    folder(resolver.files.path(one)) == folder(resolver.files.path(other))
}

fn package(facts: &Facts) -> Option<&str> {
    facts.package.map(|id| facts.name(id))
}

//! Tells which package each of a definition's external calls goes to. Reads no package's source.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{Facts, Import, Reference, Usage, Value};
use crate::lang::packaging::{Cache, Installed, Package};
use crate::lang::vocabulary::CONSTRUCTOR_NAME;
use crate::query::Reader;
use crate::query::modules::Modules;
use crate::query::target::Symbol;
use crate::source::{Located, Revision, caches, display_path};

/// How many steps lead from a call back to an import at most.
const MAX_STEPS: usize = 12;

pub(crate) struct PackageCalls {
    pub(crate) package: Package,
    /// As the caller spells each, and as the package does.
    pub(crate) names: Vec<(String, String)>,
}

/// `external` is sorted by name.
pub(super) fn packages(
    reader: &Reader<'_>,
    modules: &Modules<'_>,
    caller: &Symbol,
    external: &[(String, usize)],
) -> Vec<PackageCalls> {
    let (facts, lines) = (&*caller.facts, caller.definition().lines);
    let mut by_module = BTreeMap::<&str, BTreeSet<_>>::new();
    for call in facts.references_in(lines).map(|id| facts.reference(id)) {
        let name = facts.name(call.name);
        let is_external = external.binary_search_by_key(&name, |(known, _)| known).is_ok();
        if call.usage != Usage::Call || !is_external {
            continue;
        }
        let Some(start) = start_of(facts, call) else { continue };
        let import = facts.imports.iter().find(|import| is_named(facts, import, start));
        let module = match import {
            Some(import) if modules.imported(caller.file, facts, import).is_empty() => {
                facts.name(import.module)
            }
            None if call.receiver.is_some() && facts.language.packaging.needs_no_import => {
                facts.name(start.name)
            }
            _ => continue,
        };
        let own_name = match import.and_then(|import| import.member) {
            Some(member) if call.receiver.is_none() => facts.name(member),
            _ => name,
        };
        by_module.entry(module).or_default().insert((name.to_owned(), own_name.to_owned()));
    }
    let mut by_package = BTreeMap::<Package, BTreeSet<_>>::new();
    for (module, names) in by_module {
        if let Some(package) = modules.package(caller.file, facts.language, module, &Disk(reader)) {
            by_package.entry(package).or_default().extend(names);
        }
    }
    let calls = |(package, names): (Package, BTreeSet<(String, String)>)| {
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_by(|one, other| one.1.cmp(&other.1));
        PackageCalls { package, names }
    };
    by_package.into_iter().map(calls).collect()
}

/// `import os.path` brings in `os`.
fn is_named(facts: &Facts, import: &Import, start: &Reference) -> bool {
    let alias = import.alias.map(|alias| facts.name(alias));
    alias.and_then(|alias| alias.split('.').next()) == Some(facts.name(start.name))
}

/// The bare name that a call's receiver goes back to. What a function returns may be of any
/// package, so only constructors are followed.
fn start_of<'a>(facts: &'a Facts, call: &'a Reference) -> Option<&'a Reference> {
    let Some(mut value) = call.receiver else { return Some(call) };
    for step in 0..MAX_STEPS {
        value = match facts.value(value) {
            Value::Local(_, held) | Value::Of(held, _) => held,
            Value::Reference(id) => {
                let reference = facts.reference(id);
                let name = facts.name(reference.name);
                // In `Regex::new(…).ok()`, the method is that of a result.
                let constructs =
                    name.starts_with(char::is_uppercase) || (name == CONSTRUCTOR_NAME && step > 0);
                if reference.usage == Usage::Call && !constructs {
                    return None;
                }
                let Some(receiver) = reference.receiver else { return Some(reference) };
                receiver
            }
            _ => return None,
        };
    }
    None
}

/// What is installed belongs to the working tree, so at a commit nothing is found.
struct Disk<'a, 'r>(&'a Reader<'r>);

impl Disk<'_, '_> {
    fn locate(&self, path: &str) -> Option<Located> {
        let Reader { workspace, revision, .. } = *self.0;
        (revision == Revision::WorkingTree).then(|| workspace.locate(revision, path).ok())?
    }
}

impl Installed for Disk<'_, '_> {
    fn find(&self, path: &str) -> Option<String> {
        Some(match self.locate(path)? {
            Located::File(file) => display_path(file.path()).into_owned(),
            Located::Folder(_) => format!("{path}/"),
        })
    }

    fn read(&self, path: &str) -> Option<String> {
        let Located::File(file) = self.locate(path)? else { return None };
        Some(file.read().ok()?.text()?.as_str().to_owned())
    }

    fn caches(&self, cache: Cache) -> Vec<String> {
        caches(cache).iter().map(|folder| folder.to_string_lossy().into_owned()).collect()
    }
}

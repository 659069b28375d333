//! Files a module's imports by the names that they may bind, so that a look-up tries only those. A
//! barrel has thousands of imports, and thousands of names are sought in it.

use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::last_part;
use super::scoping::strategy;
use crate::facts::{Facts, Import};
use crate::source::{FileId, file_name};

/// With no more imports of whole modules than this, trying each costs less than filing them.
const FEW_GLOBS: usize = 16;

/// The most files that are read to learn what one glob offers.
const MOST_FILES_BEHIND_A_GLOB: usize = 64;

/// Imports go by their places in the file's list.
#[derive(Default)]
pub(super) struct Bindings {
    by_alias: FxHashMap<String, Vec<usize>>,
    /// The globs that are known to offer nothing but certain names, under each of those.
    globs_by_name: FxHashMap<String, Vec<usize>>,
    other_globs: Vec<usize>,
}

impl Bindings {
    /// The imports whose alias is this name, or a path that starts as it does.
    pub(super) fn aliased(&self, name: &str) -> &[usize] {
        self.by_alias.get(first_part(name)).map_or(&[], Vec::as_slice)
    }

    /// The globs that may offer this name, in source order.
    pub(super) fn globs(&self, name: &str) -> Vec<usize> {
        let mut places = self.other_globs.clone();
        places.extend(self.globs_by_name.get(first_part(name)).into_iter().flatten());
        places.sort_unstable();
        places.dedup();
        places
    }
}

impl Resolver<'_> {
    pub(super) fn bindings(&self, file: &ParsedFile) -> Rc<Bindings> {
        self.files.bindings.get(file.id, || Rc::new(self.file_imports(file)))
    }

    fn file_imports(&self, file: &ParsedFile) -> Bindings {
        let facts = &file.facts;
        let files_globs = globs_of(facts).count() > FEW_GLOBS && strategy(facts).globs_are_files();
        let mut bindings = Bindings::default();
        for (place, import) in facts.imports.iter().enumerate() {
            if let Some(alias) = import.alias {
                let alias = first_part(facts.name(alias)).to_owned();
                bindings.by_alias.entry(alias).or_default().push(place);
            } else if files_globs && let Some(sources) = self.files_behind(file, import) {
                for name in sources.iter().flat_map(|source| own_names(&source.facts)) {
                    let name = first_part(name).to_owned();
                    bindings.globs_by_name.entry(name).or_default().push(place);
                }
            } else {
                bindings.other_globs.push(place);
            }
        }
        bindings
    }

    /// The file of a glob, and those of its own globs in turn. `None` unless all that it offers
    /// is defined or imported by name in them.
    fn files_behind(&self, file: &ParsedFile, glob: &Import) -> Option<Vec<ParsedFile>> {
        let mut found = vec![self.only_file_of(file, glob)?];
        let mut seen: FxHashSet<FileId> = FxHashSet::from_iter([found[0].id]);
        let mut done = 0;
        while let Some(source) = found.get(done).cloned() {
            for inner in globs_of(&source.facts) {
                let next = self.only_file_of(&source, inner)?;
                if seen.insert(next.id) {
                    found.push(next);
                }
                if found.len() > MOST_FILES_BEHIND_A_GLOB {
                    return None;
                }
            }
            done += 1;
        }
        Some(found)
    }

    /// `None` also for a module that has members which its file does not name: a package has its
    /// submodules, and a default export may be an object from anywhere.
    fn only_file_of(&self, file: &ParsedFile, glob: &Import) -> Option<ParsedFile> {
        let (language, module) = (file.facts.language, file.facts.name(glob.module));
        let [only] = self.modules.locate(file.id, language, module)[..] else { return None };
        let stem = file_name(self.files.path(only)).split_str(".").next()?;
        let is_named_as_module = stem == last_part(module).as_bytes();
        let may_be_package = !is_named_as_module && language.submodule(module, "any").is_some();
        let source = self.files.parsed(only)?;
        (!may_be_package && !self.may_export_object(&source)).then_some(source)
    }

    /// Whether a file has a default export that is not one of its own functions or types.
    fn may_export_object(&self, file: &ParsedFile) -> bool {
        let facts = &file.facts;
        let is_function_or_type = |name: &str| {
            let named = self.files.named(file, name);
            let mut kinds = named.iter().map(|symbol| symbol.definition().kind);
            !named.is_empty() && kinds.all(|kind| kind.is_callable() || kind.is_type())
        };
        facts.language.default_exports.iter().any(|default| {
            let Some(id) = facts.names.find(default) else { return false };
            let mut exports = facts.imports.iter().filter(|import| import.alias == Some(id));
            let is_defined = !self.files.named(file, default).is_empty();
            (is_defined && !is_function_or_type(default))
                || exports.any(|export| {
                    !export.member.is_some_and(|member| is_function_or_type(facts.name(member)))
                })
        })
    }
}

fn globs_of(facts: &Facts) -> impl Iterator<Item = &Import> {
    facts.imports.iter().filter(|import| import.alias.is_none())
}

/// The names that a file defines, or imports by name.
fn own_names(facts: &Facts) -> impl Iterator<Item = &str> {
    let defined = facts.definitions.iter().map(|definition| definition.name);
    let imported = facts.imports.iter().filter_map(|import| import.alias);
    defined.chain(imported).map(|id| facts.name(id))
}

fn first_part(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

//! Finds the files that may use a definition, and the names that they may know it by.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::facts::{Extractor, Import};
use crate::index::Required;
use crate::query::resolve::Resolver;
use crate::query::resolve::accessors::{is_seen_as, other_names};
use crate::query::resolve::constructors::is_constructor;
use crate::query::resolve::files::{ParsedFile, reported};
use crate::query::resolve::hierarchy::head_name;
use crate::query::resolve::imports::is_export;
use crate::query::resolve::meaning::{Meaning, Meanings, symbols};
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;
use crate::source::FileId;

/// A file that may use a definition, and the names that it may do so by.
pub(super) struct FileSpellings {
    pub(super) file: ParsedFile,
    pub(super) names: Vec<String>,
}

/// Where the search has yet to look.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    /// Any file may know the subject by this name.
    Name(String),
    /// This file may.
    NameIn(FileId, String),
    /// The subject is this file's default export.
    Default(FileId),
}

impl Resolver<'_> {
    /// For definitions of one name: their spellings, and the words that reach them without it. A
    /// file may come several times.
    pub(super) fn all_spellings(&self, subject: &[Symbol]) -> Vec<FileSpellings> {
        let (first, rules) = (&subject[0], subject[0].facts.language.types);
        // A file that has such a word for the subject also spells its name, or its type's.
        let mut words = rules.same_method.as_slice().to_vec();
        if subject.iter().any(|symbol| symbol.definition().kind.is_type()) {
            words.extend(rules.constructing);
        }
        let mut all = with_words(self.spellings(subject), &words);

        let constructors = subject.iter().filter(|symbol| is_constructor(symbol));
        let made: BTreeSet<_> = constructors.flat_map(|one| self.made_by(one)).collect();
        for made in made {
            all.extend(with_words(self.spellings(&[made]), rules.constructing));
        }
        if rules.call_operator == Some(first.name()) {
            let holders: Meanings =
                subject.iter().flat_map(|symbol| self.holders(symbol)).collect();
            let spellings =
                symbols(&holders).flat_map(|holder| self.spellings(std::slice::from_ref(holder)));
            all.extend(spellings.map(with_instances));
        }
        let bridged: BTreeSet<_> = subject.iter().flat_map(other_names).collect();
        for name in bridged {
            let mut files = self.files_to_search(subject, &name);
            files.retain(|file| subject.iter().any(|symbol| is_seen_as(symbol, &file.facts)));
            all.extend(
                files.into_iter().map(|file| FileSpellings { file, names: vec![name.clone()] }),
            );
        }
        all
    }

    /// The files that spell these definitions' name, or one that imports and aliases give them.
    /// `subject` holds at least one definition. For a common name, the allowance leaves some files out.
    pub(super) fn spellings(&self, subject: &[Symbol]) -> Vec<FileSpellings> {
        let defaults = subject[0].facts.language.default_exports;
        let lead = |symbol: &Symbol| {
            if defaults.contains(&symbol.name()) && symbol.definition().parent.is_none() {
                return Lead::Default(symbol.file);
            }
            Lead::Name(symbol.name().to_owned())
        };
        let mut open: Vec<_> = subject.iter().map(lead).collect();
        let (mut seen, mut found) = (BTreeSet::new(), BTreeMap::new());
        let definitions: BTreeSet<_> = subject.iter().collect();
        while let Some(lead) = open.pop() {
            if !seen.insert(lead.clone()) {
                continue;
            }
            let (files, name) = match lead {
                Lead::Name(name) => (self.files_to_search(subject, &name), name),
                Lead::NameIn(file, name) => (self.files.all_parsed(&[file]), name),
                Lead::Default(module) => {
                    open.extend(self.default_importers(module));
                    continue;
                }
            };
            for file in files {
                open.extend(self.renamings(&file, &name, &definitions));
                let spelling =
                    found.entry(file.id).or_insert(FileSpellings { file, names: Vec::new() });
                spelling.names.push(name.clone());
            }
        }
        found.into_values().collect()
    }

    /// The names that a file gives the subject, which it knows by this one.
    fn renamings(&self, file: &ParsedFile, name: &str, subject: &BTreeSet<&Symbol>) -> Vec<Lead> {
        let facts = &*file.facts;
        let Some(id) = facts.names.find(name) else { return Vec::new() };
        let is_ours = |meanings: Meanings| {
            let meanings = self.with_default_exports(meanings, UseKind::Any);
            symbols(&meanings).any(|symbol| subject.contains(symbol))
        };
        let passed_on = |alias: &str| {
            if facts.language.default_exports.contains(&alias) {
                return Lead::Default(file.id);
            }
            Lead::Name(alias.to_owned())
        };
        let mut leads = Vec::new();
        for (place, import) in facts.imports.iter().enumerate() {
            let renames = import.alias != import.member || is_export(file, import);
            if !renames || import.member != Some(id) {
                continue;
            }
            let Some(alias) = import.alias else { continue };
            let meanings = self.import(file, place, UseKind::Any);
            if meanings.iter().any(Meaning::is_open) {
                leads.push(Lead::NameIn(file.id, facts.name(alias).to_owned()));
            }
            if is_ours(meanings) {
                leads.push(passed_on(facts.name(alias)));
            }
        }
        if facts.language.types.constants_alias {
            for constant in facts.definition_ids() {
                if let Some(read) = facts.alias_of(constant)
                    && facts.reference(read).name == id
                    && is_ours(self.dealiased(self.reference(file, read)))
                {
                    leads.push(passed_on(facts.name(facts.definition(constant).name)));
                }
            }
        }
        leads
    }

    /// Where the imports of this file's default export lead.
    fn default_importers(&self, module: FileId) -> Vec<Lead> {
        let defaults = Extractor::for_path(self.files.path(module)).language().default_exports;
        let as_member =
            |file| defaults.iter().map(move |name| Lead::NameIn(file, (*name).to_owned()));
        let mut leads: Vec<_> = as_member(module).collect();
        let importers = self.files.importers.get(module, || self.possible_importers(module).into());
        for file in self.files.all_parsed(&importers) {
            let facts = &file.facts;
            let takes_default = |import: &&Import| {
                import.member.is_none_or(|member| defaults.contains(&facts.name(member)))
                    && self.modules.imported(file.id, facts, import) == [module]
            };
            for import in facts.imports.iter().filter(takes_default) {
                leads.extend(as_member(file.id));
                let Some(alias) = import.alias.map(|id| facts.name(id)) else { continue };
                // `export { default as Cart } from` and `export const Cart = lazy(…)` pass it on.
                let is_passed_on =
                    import.member.is_some() || !self.files.named(&file, alias).is_empty();
                leads.push(match alias {
                    _ if defaults.contains(&alias) => Lead::Default(file.id),
                    _ if is_passed_on => Lead::Name(alias.to_owned()),
                    _ => Lead::NameIn(file.id, alias.to_owned()),
                });
            }
        }
        leads
    }

    /// The files whose text holds what an import of this one would.
    fn possible_importers(&self, module: FileId) -> Vec<FileId> {
        let (catalog, snapshot) = (self.files.catalog, self.files.catalog.snapshot());
        let language_of = |file: FileId| Extractor::for_path(snapshot.path(file)).language();
        let clues = self.modules.import_clues(module, language_of(module));
        let required = clues.iter().map(|clue| Required::Text(clue.clone().into())).collect();
        let candidates = reported(catalog, catalog.candidates(&Required::Any(required)));
        let has_clue = |file: &FileId| {
            language_of(*file).family() == language_of(module).family()
                && reported(catalog, snapshot.file(*file).read()).is_some_and(|content| {
                    let text = content.text().map_or("", |text| text.as_str());
                    clues.iter().any(|clue| text.contains(clue))
                })
        };
        let mut files: Vec<_> =
            candidates.unwrap_or_default().into_par_iter().filter(has_clue).collect();
        files.dedup();
        files
    }
}

fn with_words(mut spellings: Vec<FileSpellings>, words: &[&str]) -> Vec<FileSpellings> {
    for spelling in &mut spellings {
        spelling.names.extend(words.iter().map(|word| (*word).to_owned()));
    }
    spellings
}

/// From a file's names for a type to those of its fields and variables of that type.
fn with_instances(FileSpellings { file, names }: FileSpellings) -> FileSpellings {
    let facts = &file.facts;
    let instances = facts.definitions.iter().filter(|definition| {
        let held = definition.value.and_then(|value| head_name(facts, value));
        held.is_some_and(|held| names.iter().any(|name| name == held))
    });
    let names = instances.map(|instance| facts.name(instance.name).to_owned()).collect();
    FileSpellings { file, names }
}

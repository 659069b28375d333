//! Finds the files that may use a definition, and the names that imports give it there.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use rayon::prelude::*;

use super::thing::{Ask, Thing, Things};
use super::{Listing, Resolver, Unit};
use crate::facts::Extractor;
use crate::index::Required;
use crate::query::target::Symbol;
use crate::source::FileId;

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
    /// The files that may use these definitions, each with the names that it may know them by.
    pub(super) fn spellings(&self, subject: &[Symbol], name: &str) -> Vec<(Unit, Vec<String>)> {
        let defaults = subject[0].facts.language.names.default_exports;
        let mut files: BTreeMap<FileId, (Unit, Vec<String>)> = BTreeMap::new();
        let mut open = match defaults.contains(&name) && subject[0].definition().parent.is_none() {
            true => subject.iter().map(|it| Lead::Default(it.file)).collect(),
            false => vec![Lead::Name(name.to_owned())],
        };
        let mut seen = BTreeSet::new();
        while let Some(lead) = open.pop() {
            if !seen.insert(lead.clone()) {
                continue;
            }
            let (units, name) = match lead {
                Lead::Name(name) => (self.kin_naming(&subject[0], &name), name),
                Lead::NameIn(file, name) => (self.units(&[file]), name),
                Lead::Default(module) => {
                    open.extend(self.default_importers(module));
                    continue;
                }
            };
            for unit in units {
                open.extend(self.renamings(&unit, &name, subject).into_iter().map(|alias| {
                    match defaults.contains(&alias) {
                        true => Lead::Default(unit.file),
                        false => Lead::Name(alias.to_owned()),
                    }
                }));
                files.entry(unit.file).or_insert((unit, Vec::new())).1.push(name.clone());
            }
        }
        files.into_values().collect()
    }

    /// The files of a definition's family that spell this name.
    fn kin_naming(&self, of: &Symbol, name: &str) -> Vec<Unit> {
        let family = of.facts.language.family();
        let is_kin = |file: &FileId| {
            let named = Extractor::for_path(self.path(*file)).language();
            named.family() == family || named.refine.is_some()
        };
        let named: Vec<_> =
            self.listed(Listing::Naming, name).iter().copied().filter(is_kin).collect();
        let mut units = self.units(&named);
        units.retain(|it| it.facts.language.family() == family);
        units
    }

    /// The names under which a file passes on the subject, which it knows by this one.
    fn renamings<'u>(&self, unit: &'u Unit, name: &str, subject: &[Symbol]) -> Vec<&'u str> {
        let facts = &*unit.facts;
        let Some(id) = facts.names.find(name) else { return Vec::new() };
        let is_ours = |things: Things| {
            let meant = things.into_iter().flat_map(|it| match &it {
                Thing::Module(module) => self.default_export(module, Ask::Any),
                _ => vec![it],
            });
            meant.into_iter().any(|it| it.symbols().iter().any(|it| subject.contains(it)))
        };
        let imports = facts.imports.iter().enumerate().filter(|(place, it)| {
            let is_export = facts.name(it.module).is_empty();
            it.member == Some(id)
                && (it.alias != it.member || is_export)
                && is_ours(self.import(unit, *place, Ask::Any))
        });
        let may_alias = facts.language.names.constants_alias;
        let constants = facts.definition_ids().take_while(|_| may_alias).filter(|it| {
            facts.alias_of(*it).is_some_and(|read| {
                facts.reference(read).name == id
                    && is_ours(self.dealiased(self.reference(unit, read)))
            })
        });
        let constants = constants.map(|it| facts.definition(it).name);
        imports.filter_map(|(_, it)| it.alias).chain(constants).map(|it| facts.name(it)).collect()
    }

    /// Where the imports of this file's default export lead.
    fn default_importers(&self, module: FileId) -> Vec<Lead> {
        let language = Extractor::for_path(self.path(module)).language();
        let (snapshot, defaults) = (self.catalog.snapshot(), language.names.default_exports);
        let files = self.memo(&self.memos.importers, module, || {
            let clues = self.modules.import_clues(module, language);
            let has_clue = |file: &FileId| {
                Extractor::for_path(snapshot.path(*file)).language().family() == language.family()
                    && snapshot.file(*file).read().is_ok_and(|it| {
                        let text = it.text().map_or("", |text| text.as_str());
                        clues.iter().any(|clue| text.as_bytes().contains_str(clue))
                    })
            };
            let holding = |clue: &String| {
                self.catalog.candidates(&Required::Text(clue.clone().into())).unwrap_or_default()
            };
            let candidates: BTreeSet<_> = clues.iter().flat_map(holding).collect();
            candidates.into_par_iter().filter(has_clue).collect::<Vec<_>>().into()
        });
        let as_member = |file| defaults.iter().map(move |it| Lead::NameIn(file, (*it).to_owned()));
        let mut leads: Vec<_> = as_member(module).collect();
        for Unit { file, facts } in self.units(&files) {
            let imports = facts.imports.iter().filter(|it| {
                it.member.is_none_or(|member| defaults.contains(&facts.name(member)))
                    && self.modules.imported(file, &facts, it) == [module]
            });
            for import in imports {
                leads.extend(as_member(file));
                leads.extend(import.alias.map(|alias| match facts.name(alias) {
                    alias if defaults.contains(&alias) => Lead::Default(file),
                    alias => Lead::NameIn(file, alias.to_owned()),
                }));
            }
        }
        leads
    }
}

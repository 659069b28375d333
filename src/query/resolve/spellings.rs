//! Finds the files that may use a definition, and the names that imports give it there.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use rayon::prelude::*;

use super::thing::{Ask, Thing};
use super::{Listing, Resolver, Unit};
use crate::facts::Extractor;
use crate::index::Required;
use crate::query::target::Symbol;
use crate::source::FileId;

impl Resolver<'_> {
    /// The files that may use these definitions, each with the names that it may know them by.
    pub(super) fn spellings(&self, subject: &[Symbol], name: &str) -> Vec<(Unit, Vec<String>)> {
        let language = subject[0].facts.language;
        let is_kin = |file: &FileId| {
            let named = Extractor::for_path(self.path(*file)).language();
            named.family() == language.family() || named.refine.is_some()
        };
        let mut files: BTreeMap<FileId, (Unit, Vec<String>)> = BTreeMap::new();
        let (mut seen, mut open) = (BTreeSet::from([name.to_owned()]), vec![name.to_owned()]);
        let is_ours = |things: Vec<Thing>| {
            things.iter().flat_map(Thing::symbols).any(|it| subject.contains(it))
        };
        while let Some(name) = open.pop() {
            let named: Vec<_> =
                self.listed(Listing::Naming, &name).iter().copied().filter(is_kin).collect();
            for unit in self
                .units(&named)
                .into_iter()
                .filter(|it| it.facts.language.family() == language.family())
            {
                let facts = unit.facts.clone();
                let renaming = facts.imports.iter().enumerate().filter(|(_, it)| {
                    it.member == facts.names.find(&name) && it.alias != it.member
                });
                for (_, import) in
                    renaming.filter(|(place, _)| is_ours(self.import(&unit, *place, Ask::Any)))
                {
                    let Some(alias) = import.alias.map(|id| facts.name(id)) else { continue };
                    if language.names.default_exports.contains(&alias) {
                        for (importer, alias) in self.default_importers(unit.file) {
                            files
                                .entry(importer.file)
                                .or_insert((importer, Vec::new()))
                                .1
                                .push(alias);
                        }
                        files.entry(unit.file).or_insert((unit.clone(), Vec::new()));
                    }
                    open.extend(seen.insert(alias.to_owned()).then(|| alias.to_owned()));
                }
                files.entry(unit.file).or_insert((unit, Vec::new())).1.push(name.clone());
            }
        }
        files.into_values().collect()
    }

    /// The files that import this one whole, and under which names.
    fn default_importers(&self, module: FileId) -> Vec<(Unit, String)> {
        let path = self.path(module);
        let family = Extractor::for_path(path).language().family();
        let mut parts = path.rsplit_str("/").map(|part| part.split_str(".").next().unwrap_or(part));
        let stem = parts.find(|part| *part != b"index").unwrap_or_default();
        let snapshot = self.catalog.snapshot();
        let holds_stem = |file: &FileId| {
            Extractor::for_path(snapshot.path(*file)).language().family() == family
                && snapshot.file(*file).read().is_ok_and(|it| {
                    it.text().is_some_and(|text| text.as_str().as_bytes().contains_str(stem))
                })
        };
        let files = self.memo(&self.memos.importers, module, || {
            let candidates =
                self.catalog.candidates(&Required::Text(stem.to_vec())).unwrap_or_default();
            candidates.into_par_iter().filter(holds_stem).collect::<Vec<_>>().into()
        });
        let mut found = Vec::new();
        for unit in self.units(&files) {
            let whole = unit.facts.imports.iter().filter(|it| {
                it.member.is_none() && self.modules.imported(unit.file, &unit.facts, it) == [module]
            });
            found.extend(
                whole.filter_map(|it| Some((unit.clone(), unit.facts.name(it.alias?).to_owned()))),
            );
        }
        found
    }
}

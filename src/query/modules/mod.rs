//! Maps imports to the files of a snapshot, by each language's rules.

use std::sync::OnceLock;

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashMap;

use crate::facts::{Facts, Import};
use crate::index::Catalog;
use crate::lang::Language;
use crate::lang::modules::{Candidate, ImportSite, ModuleFile};
use crate::source::{FileId, Snapshot};

/// Builds its tables on first use.
pub(crate) struct Modules<'a> {
    snapshot: &'a Snapshot,
    module_files: OnceLock<Vec<ModuleFile>>,
    by_file_name: OnceLock<ByName<'a>>,
    by_folder_name: OnceLock<ByName<'a>>,
}

type ByName<'a> = FxHashMap<&'a [u8], Vec<FileId>>;

impl<'a> Modules<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'_>) -> Self {
        Self {
            snapshot: catalog.snapshot(),
            module_files: OnceLock::new(),
            by_file_name: OnceLock::new(),
            by_folder_name: OnceLock::new(),
        }
    }

    /// The files that an import of `from` draws on. It depends only on the import, the snapshot's
    /// paths and its module files. Empty for an external library.
    pub(crate) fn imported(&self, from: FileId, facts: &Facts, import: &Import) -> Vec<FileId> {
        let (language, module) = (facts.language, facts.name(import.module));
        if module.is_empty() {
            return Vec::new();
        }
        let inner =
            import.member.and_then(|member| language.names.submodule(module, facts.name(member)));
        let inner = inner
            .map(|inner| self.locate(from, language, &inner))
            .filter(|files| !files.is_empty());
        inner.unwrap_or_else(|| self.locate(from, language, module))
    }

    /// The files of a module, as `from` spells it.
    pub(crate) fn locate(&self, from: FileId, language: &Language, module: &str) -> Vec<FileId> {
        let path = self.snapshot.path(from);
        let module_files = if language.module_files.is_empty() { &[] } else { self.module_files() };
        let site = ImportSite { from: &path.to_str_lossy(), module, module_files };
        let mut found =
            (language.locate)(&site).into_iter().map(|candidate| self.files(&candidate, path));
        found.find(|files| !files.is_empty()).unwrap_or_default()
    }

    /// Texts of which a file holds one if it imports this one.
    pub(crate) fn import_clues(&self, file: FileId, language: &Language) -> Vec<String> {
        let from = &self.snapshot.path(file).to_str_lossy();
        (language.import_clues)(&ImportSite { from, module: "", module_files: self.module_files() })
    }

    fn files(&self, candidate: &Candidate, from: &BStr) -> Vec<FileId> {
        let snapshot = self.snapshot;
        let file = |path: &str| snapshot.find(path.into());
        let nearest = |ending: &str, marker: Option<&str>| {
            let by_name = self.by_file_name.get_or_init(|| self.table(last_part));
            let fitting = by_name.get(last_part(ending.as_bytes()))?.iter().filter(|id| {
                above(snapshot.path(**id), ending).is_some_and(|folder| {
                    marker.is_none_or(|name| {
                        snapshot.find([folder, name.as_bytes()].concat().as_bstr()).is_none()
                    })
                })
            });
            fitting.copied().min_by_key(|id| {
                let path = snapshot.path(*id);
                (std::cmp::Reverse(shared_folders(from, path)), path.len())
            })
        };
        match candidate {
            Candidate::File(path) => file(path).into_iter().collect(),
            Candidate::FileEnding(ending) => nearest(ending, None).into_iter().collect(),
            Candidate::FileEndingOutside(ending, marker) => {
                // When the root itself has the marker, the ending starts above the root.
                let tails = ending.match_indices('/').map(|(slash, _)| &ending[slash + 1..]);
                let below_root =
                    || file(marker).and(tails.filter(|tail| tail != marker).find_map(file));
                nearest(ending, Some(marker)).or_else(below_root).into_iter().collect()
            }
            Candidate::Folder(wanted) => {
                let inside = snapshot.under(wanted.as_str().into());
                inside.filter(|id| folder(snapshot.path(*id)) == wanted.as_bytes()).collect()
            }
            Candidate::FolderEnding(ending) => {
                let by_name =
                    self.by_folder_name.get_or_init(|| self.table(|path| last_part(folder(path))));
                let named =
                    by_name.get(last_part(ending.as_bytes())).into_iter().flatten().copied();
                named.filter(|id| above(folder(snapshot.path(*id)), ending).is_some()).collect()
            }
        }
    }

    fn table(&self, key: fn(&[u8]) -> &[u8]) -> ByName<'a> {
        let mut table = ByName::default();
        self.snapshot
            .ids()
            .for_each(|id| table.entry(key(self.snapshot.path(id))).or_default().push(id));
        table
    }

    fn module_files(&self) -> &[ModuleFile] {
        self.module_files.get_or_init(|| {
            let ids =
                self.snapshot.ids().filter(|id| Language::is_module_file(self.snapshot.path(*id)));
            let read = |id| {
                let text = self.snapshot.file(id).read().ok()?.text()?.as_str().to_owned();
                Some(ModuleFile { path: self.snapshot.path(id).to_str_lossy().into_owned(), text })
            };
            ids.filter_map(read).collect()
        })
    }
}

pub(crate) fn folder(path: &[u8]) -> &[u8] {
    path.rsplit_once_str("/").map_or(&[], |(folder, _)| folder)
}

fn last_part(path: &[u8]) -> &[u8] {
    path.rsplit_once_str("/").map_or(path, |(_, name)| name)
}

/// What stands before this ending, if the path ends so at a `/`.
fn above<'p>(path: &'p [u8], ending: &str) -> Option<&'p [u8]> {
    path.strip_suffix(ending.as_bytes()).filter(|rest| rest.is_empty() || rest.ends_with(b"/"))
}

/// How many folders two paths start with in common.
pub(crate) fn shared_folders(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).filter(|(byte, _)| **byte == b'/').count()
}

//! Maps imports to the files of a snapshot, by each language's rules.

mod by_name;
mod tree;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::facts::{Facts, Import};
use crate::index::Catalog;
use crate::lang::Language;
use crate::lang::modules::{Candidate, FileTree, ImportSite, Manifest, Manifests, Project};
use crate::lang::packaging::{Installed, Package};
use crate::source::{FileId, Snapshot, file_name, folder};
use by_name::ByName;
use tree::SnapshotTree;

/// Builds its tables on first use. Its answers depend only on the snapshot's paths and manifests.
pub(crate) struct Modules<'a> {
    snapshot: &'a Snapshot,
    tree: Arc<SnapshotTree>,
    /// By family. A language sees only its own manifests.
    manifests: RefCell<FxHashMap<&'static str, Rc<Manifests>>>,
    located: RefCell<FxHashMap<(FileId, String), Vec<FileId>>>,
    projects: RefCell<FxHashMap<FileId, Option<Rc<Project>>>>,
    variants: RefCell<FxHashMap<FileId, Vec<FileId>>>,
    by_file_name: OnceCell<ByName>,
    by_folder_name: OnceCell<ByName>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'_>) -> Self {
        Self {
            snapshot: catalog.snapshot(),
            tree: Arc::new(SnapshotTree::new(catalog.snapshot().clone())),
            manifests: RefCell::default(),
            located: RefCell::default(),
            projects: RefCell::default(),
            variants: RefCell::default(),
            by_file_name: OnceCell::new(),
            by_folder_name: OnceCell::new(),
        }
    }

    /// The files that an import of `from` draws on. Empty when it leads to none.
    pub(crate) fn imported(&self, from: FileId, facts: &Facts, import: &Import) -> Vec<FileId> {
        let (language, module) = (facts.language, facts.name(import.module));
        if module.is_empty() {
            return Vec::new();
        }
        let inner = import.member.and_then(|member| language.submodule(module, facts.name(member)));
        let inner = inner
            .map(|inner| self.locate(from, language, &inner))
            .filter(|files| !files.is_empty());
        inner.unwrap_or_else(|| self.locate(from, language, module))
    }

    /// The files of a module, as `from` spells it.
    pub(crate) fn locate(&self, from: FileId, language: &Language, module: &str) -> Vec<FileId> {
        let mut located = self.located.borrow_mut();
        let files = located.entry((from, module.to_owned())).or_insert_with(|| {
            let candidates = self.ask(from, language, module, language.locate);
            let path = self.path(from);
            let mut found = candidates.iter().map(|candidate| self.files(candidate, &path));
            found.find(|files| !files.is_empty()).unwrap_or_default()
        });
        files.clone()
    }

    /// Whether there is evidence that a module lies outside the snapshot.
    pub(crate) fn is_library(&self, from: FileId, language: &Language, module: &str) -> bool {
        self.ask(from, language, module, language.is_library)
    }

    /// The package of a module that lies outside the snapshot.
    pub(crate) fn package(
        &self,
        from: FileId,
        language: &Language,
        module: &str,
        installed: &dyn Installed,
    ) -> Option<Package> {
        self.ask(from, language, module, |site| (language.packaging.package)(site, installed))
    }

    pub(crate) fn project(&self, file: FileId, language: &Language) -> Option<Rc<Project>> {
        let mut projects = self.projects.borrow_mut();
        let find = || self.ask(file, language, "", language.project).map(Rc::new);
        projects.entry(file).or_insert_with(find).clone()
    }

    /// Texts of which a file holds one if it imports this one.
    pub(crate) fn import_clues(&self, file: FileId, language: &Language) -> Vec<String> {
        self.ask(file, language, "", language.import_clues)
    }

    /// Whether an import of one file leads to the other on some platform.
    pub(crate) fn are_variants(&self, one: FileId, other: FileId, language: &Language) -> bool {
        let find = || {
            let paths = self.ask(one, language, "", language.variants);
            paths.iter().filter_map(|path| self.find(path.as_bytes())).collect()
        };
        self.variants.borrow_mut().entry(one).or_insert_with(find).contains(&other)
    }

    /// Why manifests could not be read, since this was last asked.
    pub(crate) fn take_errors(&self) -> Vec<Error> {
        self.tree.take_errors()
    }

    fn ask<T>(
        &self,
        from: FileId,
        language: &Language,
        module: &str,
        question: impl FnOnce(&ImportSite<'_>) -> T,
    ) -> T {
        let manifests = &self.manifests(language);
        question(&ImportSite { from: &self.path(from).to_str_lossy(), module, manifests })
    }

    fn files(&self, candidate: &Candidate, from: &[u8]) -> Vec<FileId> {
        // With several roots, a path from the top of the project may start in none of them.
        let floats = |path: &str| {
            self.snapshot.first_root().is_some() && !path.is_empty() && !Path::new(path).has_root()
        };
        match candidate {
            Candidate::File(path) if !floats(path) => Vec::from_iter(self.find(path.as_bytes())),
            Candidate::File(ending) | Candidate::FileEnding(ending) => {
                Vec::from_iter(self.nearest(ending, None, from))
            }
            Candidate::FileEndingOutside(ending, marker) => {
                // When the root itself has the marker, the ending starts above the root.
                let file = |path: &str| self.find(path.as_bytes());
                let tails = ending.match_indices('/').map(|(slash, _)| &ending[slash + 1..]);
                let below_root =
                    || file(marker).and(tails.filter(|tail| tail != marker).find_map(file));
                Vec::from_iter(self.nearest(ending, Some(marker), from).or_else(below_root))
            }
            Candidate::Folder(wanted) if !floats(wanted) => {
                let prefix = format!("{wanted}/");
                let short = self.shortened(prefix.as_bytes()).trim_end_with(|c| c == '/');
                let inside = self.snapshot.under(short.as_bstr());
                inside.filter(|id| folder(&self.path(*id)) == wanted.as_bytes()).collect()
            }
            Candidate::Folder(ending) | Candidate::FolderEnding(ending) => {
                let by_name = self.by_folder_name.get_or_init(|| ByName::of_folder(self.snapshot));
                let named = by_name.likely_named(file_name(ending.as_bytes()));
                named.filter(|id| above(folder(&self.path(*id)), ending).is_some()).collect()
            }
        }
    }

    /// The nearest file whose path ends so, unless the folder above that ending holds the marker.
    fn nearest(&self, ending: &str, marker: Option<&str>, from: &[u8]) -> Option<FileId> {
        let by_name = self.by_file_name.get_or_init(|| ByName::of_file(self.snapshot));
        let is_marked = |folder: &[u8]| {
            marker.is_some_and(|name| self.find(&[folder, name.as_bytes()].concat()).is_some())
        };
        let fits =
            |id: &FileId| above(&self.path(*id), ending).is_some_and(|root| !is_marked(root));
        let named = by_name.likely_named(file_name(ending.as_bytes()));
        named.filter(fits).min_by_key(|id| {
            let path = self.path(*id);
            (std::cmp::Reverse(shared_folders(from, &path)), path.len())
        })
    }

    /// With several roots every path is absolute here, so that imports can lead from one to another.
    fn path(&self, file: FileId) -> Cow<'a, [u8]> {
        let path = self.snapshot.path(file).as_bytes();
        match self.snapshot.first_root() {
            Some(root) if !path.to_path_lossy().has_root() => {
                [root.as_bytes(), path].concat().into()
            }
            _ => path.into(),
        }
    }

    fn shortened<'p>(&self, path: &'p [u8]) -> &'p [u8] {
        let root = self.snapshot.first_root();
        root.and_then(|root| path.strip_prefix(root.as_bytes())).unwrap_or(path)
    }

    fn find(&self, path: &[u8]) -> Option<FileId> {
        self.snapshot.find(self.shortened(path).as_bstr())
    }

    fn manifests(&self, language: &Language) -> Rc<Manifests> {
        let read = |id: FileId| {
            let path = self.path(id).to_str_lossy().into_owned();
            Some(Manifest { text: self.tree.read(&path)?, path })
        };
        let gather = || {
            let mut files = Vec::new();
            if !language.manifests.is_empty() {
                let ids = self.snapshot.ids();
                files.extend(ids.filter(|id| language.has_manifest(self.snapshot.path(*id))));
            }
            Rc::new(Manifests::new(files.into_iter().filter_map(read).collect(), self.tree.clone()))
        };
        self.manifests.borrow_mut().entry(language.family()).or_insert_with(gather).clone()
    }
}

/// What stands before this ending, if the path ends so at a `/`.
fn above<'p>(path: &'p [u8], ending: &str) -> Option<&'p [u8]> {
    path.strip_suffix(ending.as_bytes()).filter(|rest| rest.is_empty() || rest.ends_with(b"/"))
}

/// How many folders two paths start with in common.
pub(crate) fn shared_folders(one: &[u8], other: &[u8]) -> usize {
    one.iter()
        .zip(other)
        .take_while(|(ours, theirs)| ours == theirs)
        .filter(|(byte, _)| **byte == b'/')
        .count()
}

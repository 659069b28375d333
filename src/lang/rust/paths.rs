//! Maps a module path to its file, by Cargo's conventions and the crates' manifests.

use super::crates::Packages;
use crate::lang::modules::{Candidate, ImportSite, folder_of, join};

const ROOTS: [&str; 2] = ["lib.rs", "main.rs"];
const STANDARD: [&str; 5] = ["std", "core", "alloc", "proc_macro", "test"];

/// A module that a path may start at.
struct Start {
    /// The folder of its submodules' files.
    folder: String,
    /// The files that may hold the module itself.
    files: Vec<String>,
}

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    // Only `#[path]` spells a module as a file.
    if site.module.ends_with(".rs") {
        return vec![Candidate::File(join(site.folder(), site.module))];
    }
    let packages = Packages::of(site);
    let named_roots = packages.around(site).map_or(&[][..], |package| &package.roots);
    let module_in = |folder: &str| Start::in_folder(folder, named_roots);
    let own = own_folder(site.from, named_roots);
    let mut parts = site.module.split("::").peekable();
    let mut starts = match parts.next().unwrap_or("") {
        "crate" => crate_roots(site, named_roots),
        // A test or an example may be a root by itself.
        "self" => [own.as_str(), site.folder()].map(|folder| Start::at(site.from, folder)).into(),
        "super" => vec![module_in(folder_of(&own))],
        "std" | "core" | "alloc" if !site.from.contains("library/") => Vec::new(),
        name => {
            let root = packages.library_root(site, name);
            let library = root.map(|root| Start::at(root, folder_of(root)));
            library.into_iter().chain([module_in(&join(&own, name))]).collect()
        }
    };
    while parts.next_if_eq(&"super").is_some() {
        starts = starts.iter().map(|start| module_in(folder_of(&start.folder))).collect();
    }
    let rest = parts.collect::<Vec<_>>().join("/");
    let files = starts.into_iter().flat_map(|start| {
        if rest.is_empty() { start.files } else { module_files(&join(&start.folder, &rest)).into() }
    });
    files.map(Candidate::File).collect()
}

pub(super) fn is_library(site: &ImportSite<'_>) -> bool {
    let name = site.module.split("::").next().unwrap_or_default();
    STANDARD.contains(&name) || Packages::of(site).is_from_registry(site, name)
}

impl Start {
    fn at(file: &str, folder: &str) -> Self {
        Self { folder: folder.to_owned(), files: vec![file.to_owned()] }
    }

    /// The crate whose root file is in this folder.
    fn root_in(folder: &str, named_roots: &[String]) -> Self {
        let named = named_roots.iter().filter(|root| folder_of(root) == folder).cloned();
        let [library, program] = ROOTS.map(|root| join(folder, root));
        let files = [library].into_iter().chain(named).chain([program]).collect();
        Self { folder: folder.to_owned(), files }
    }

    /// The crate or the module whose submodules are in this folder.
    fn in_folder(folder: &str, named_roots: &[String]) -> Self {
        let mut start = Self::root_in(folder, named_roots);
        start.files.extend(module_files(folder));
        start
    }
}

fn module_files(folder: &str) -> [String; 2] {
    [format!("{folder}.rs"), join(folder, "mod.rs")]
}

/// The folder that holds the files of this file's submodules.
fn own_folder(file: &str, named_roots: &[String]) -> String {
    let name = file.rsplit('/').next().unwrap_or(file);
    if name == "mod.rs" || ROOTS.contains(&name) || named_roots.iter().any(|root| root == file) {
        return folder_of(file).to_owned();
    }
    file.trim_end_matches(".rs").to_owned()
}

/// Where the crate's root may be, outermost first: `crate::a` is the top-level `a`.
fn crate_roots(site: &ImportSite<'_>, named_roots: &[String]) -> Vec<Start> {
    if named_roots.iter().any(|root| root == site.from) {
        return vec![Start::at(site.from, site.folder())];
    }
    let package = Packages::of(site).around(site).map_or("", |package| &package.folder);
    let mut folders: Vec<_> =
        site.folders_above().take_while(|folder| folder.len() >= package.len()).collect();
    // Each folder in `bin`, `tests` and the like is a crate of its own.
    let holds_crates = |folder: &&str| {
        ["bin", "tests", "examples", "benches"].contains(&folder.rsplit('/').next().unwrap_or(""))
    };
    let own = folders.iter().position(holds_crates).map_or(folders.len(), |place| place + 1);
    folders[..own].reverse();
    folders.into_iter().map(|folder| Start::root_in(folder, named_roots)).collect()
}

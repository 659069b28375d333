//! Maps a module path to its file, by Cargo's conventions and the crates' manifests.

use crate::lang::modules::{Candidate, ImportSite, folder_of, join};

const ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    // Only `#[path]` spells a module as a file.
    if site.module.ends_with(".rs") {
        return vec![Candidate::File(join(site.folder(), site.module))];
    }
    let mut parts = site.module.split("::").peekable();
    let first = parts.next().unwrap_or("");
    let own = own_folder(site.from);
    let mut bases = Vec::new();
    match first {
        // The nearest folder with a root in it; a test or an example may be a root by itself.
        "crate" => bases.extend(crate_folders(site)),
        "self" => bases.extend([own, site.folder().to_owned()]),
        "super" => bases.push(folder_of(&own).to_owned()),
        "std" | "core" | "alloc" if !site.from.contains("library/") => {}
        name => {
            bases.extend(library_folder(site, name));
            bases.push(join(&own, name));
        }
    }
    while parts.next_if_eq(&"super").is_some() {
        bases.iter_mut().for_each(|base| *base = folder_of(base).to_owned());
    }
    let rest = parts.collect::<Vec<_>>().join("/");
    if first == "self" && rest.is_empty() {
        return vec![Candidate::File(site.from.to_owned())];
    }
    let files = bases.iter().flat_map(|base| {
        let folder = join(base, &rest);
        let roots = ROOTS.iter().filter(|_| rest.is_empty()).map(|root| join(&folder, root));
        let modules = [format!("{folder}.rs"), join(&folder, "mod.rs")];
        let modules = modules.into_iter().filter(|_| first != "crate" || !rest.is_empty());
        roots.chain(modules).collect::<Vec<_>>()
    });
    files.map(Candidate::File).collect()
}

/// The folder that holds the files of this file's submodules.
fn own_folder(file: &str) -> String {
    let name = file.rsplit('/').next().unwrap_or(file);
    if name == "mod.rs" || ROOTS.contains(&name) {
        return folder_of(file).to_owned();
    }
    file.trim_end_matches(".rs").to_owned()
}

/// The folders that may hold the crate's root, outermost first: `crate::a` is the top-level `a`.
fn crate_folders(site: &ImportSite<'_>) -> Vec<String> {
    let package = site.module_files_above().first().map_or("", |manifest| manifest.folder());
    let folders = std::iter::successors(Some(site.folder()), |it| {
        (it.len() > package.len()).then(|| folder_of(it))
    });
    let mut folders: Vec<_> = folders.map(str::to_owned).collect();
    // Each folder in `bin`, `tests` and the like is a crate of its own.
    let holds_crates = |folder: &String| {
        ["bin", "tests", "examples", "benches"].contains(&folder.rsplit('/').next().unwrap_or(""))
    };
    let own = folders.iter().position(holds_crates).map_or(folders.len(), |place| place + 1);
    folders[..own].reverse();
    folders
}

/// The source folder of the workspace's library of this name.
fn library_folder(site: &ImportSite<'_>, name: &str) -> Option<String> {
    site.module_files.iter().find_map(|manifest| {
        let declared = value(&manifest.text, "[lib]", "name")
            .or_else(|| value(&manifest.text, "[package]", "name"))?;
        let root = value(&manifest.text, "[lib]", "path").unwrap_or("src/lib.rs");
        (declared.replace('-', "_") == name).then(|| join(manifest.folder(), folder_of(root)))
    })
}

fn value<'a>(manifest: &'a str, table: &str, key: &str) -> Option<&'a str> {
    let lines = manifest.lines().skip_while(|line| line.trim() != table).skip(1);
    lines.take_while(|line| !line.starts_with('[')).find_map(|line| {
        line.strip_prefix(key)?.trim_start().strip_prefix('=')?.split(['"', '\'']).nth(1)
    })
}

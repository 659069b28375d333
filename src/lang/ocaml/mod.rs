//! OCaml: implementations and interfaces.

use super::modules::{Candidate, ImportSite, ModuleFile, join};
use super::{Language, NameRules, Reach};

pub(super) static OCAML: Language = Language {
    name: "ocaml",
    extensions: &["ml"],
    interpreters: &["ocaml"],
    grammar: Some(tree_sitter_ocaml::LANGUAGE_OCAML),
    ..SHARED
};

pub(super) static INTERFACE: Language = Language {
    name: "ocaml-interface",
    extensions: &["mli"],
    grammar: Some(tree_sitter_ocaml::LANGUAGE_OCAML_INTERFACE),
    ..SHARED
};

const SHARED: Language = Language {
    rules: &[include_str!("facts.scm")],
    names: NameRules {
        family: "ocaml",
        reach: Reach::File,
        bare_modules: true,
        wrapped_modules: true,
        ..NameRules::PLAIN
    },
    locate,
    module_files: &["dune"],
    ..Language::PLAIN
};

/// Module `Cart` is some `cart.ml`, and `Shop.Cart` the one in dune's library `shop`.
fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let (library, name) = site.module.rsplit_once('.').unwrap_or(("", site.module));
    let files = [uncapitalised(name), name.to_owned()].map(|stem| stem + ".ml");
    if library.is_empty() || (site.module_files.is_empty() && library != "Stdlib") {
        return files.map(Candidate::FileEnding).into();
    }
    let declaring = site.module_files.iter().filter(|dune| declares(dune, library));
    declaring.flat_map(|dune| files.iter().map(|file| Candidate::File(join(dune.folder(), file)))).collect()
}

fn declares(dune: &ModuleFile, library: &str) -> bool {
    dune.text.split(['(', ')']).any(|field| match field.split_whitespace().collect::<Vec<_>>()[..] {
        ["name" | "public_name", name] => uncapitalised(name) == uncapitalised(library),
        _ => false,
    })
}

fn uncapitalised(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

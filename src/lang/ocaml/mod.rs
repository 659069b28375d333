//! OCaml: implementations and interfaces.

use super::modules::{Candidate, ImportSite};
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
    names: NameRules { family: "ocaml", reach: Reach::File, bare_modules: true, ..NameRules::PLAIN },
    locate,
    ..Language::PLAIN
};

/// Module `Shop.Cart` is some `cart.ml`.
fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let name = site.module.rsplit('.').next().unwrap_or(site.module);
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    let stems = [first.to_lowercase() + rest, name.to_owned()];
    stems.map(|stem| Candidate::FileEnding(stem + ".ml")).into()
}

//! Single-file components. Their scripts and the code in their markup are read as TypeScript.

mod astro;
mod elements;
mod markup;
pub(super) mod paths;
mod svelte;
mod vue;

use super::Language;
use super::javascript::{RULES, SHARED};

pub(super) static VUE: Language =
    Language { name: "vue", extensions: &["vue"], template: Some(vue::write), ..COMPONENT };

pub(super) static SVELTE: Language = Language {
    name: "svelte",
    extensions: &["svelte"],
    template: Some(svelte::write),
    ..COMPONENT
};

pub(super) static ASTRO: Language =
    Language { name: "astro", extensions: &["astro"], template: Some(astro::write), ..COMPONENT };

const COMPONENT: Language = Language {
    revision: 4,
    grammar: Some(tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
    rules: &[include_str!("facts.scm"), include_str!("../typescript/facts.scm"), RULES],
    ..SHARED
};

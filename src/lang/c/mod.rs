//! C.

use super::modules::{Candidate, ImportSite, join};
use super::{Language, NameRules};

pub(super) static C: Language = Language {
    name: "c",
    extensions: &["c", "h"],
    grammar: Some(tree_sitter_c::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    names: NameRules { family: "c", ..NameRules::PLAIN },
    locate,
    ..Language::PLAIN
};

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    vec![
        Candidate::File(join(site.folder(), site.module)),
        Candidate::FileEnding(site.module.to_owned()),
    ]
}

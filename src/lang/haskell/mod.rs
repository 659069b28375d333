//! Haskell.

use super::modules::Candidate;
use super::{Language, NameRules, Reach};

pub(super) static HASKELL: Language = Language {
    name: "haskell",
    extensions: &["hs", "hs-boot"],
    interpreters: &["runghc", "runhaskell", "stack", "cabal"],
    grammar: Some(tree_sitter_haskell::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    names: NameRules { reach: Reach::File, hoists: true, ..NameRules::PLAIN },
    locate: |site| vec![Candidate::FileEnding(format!("{}.hs", site.module.replace('.', "/")))],
    ..Language::PLAIN
};

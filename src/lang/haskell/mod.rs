//! Haskell.

use super::modules::Candidate;
use super::scoping::FileModules;
use super::{Language, Scoping};

pub(super) static HASKELL: Language = Language {
    name: "haskell",
    extensions: &["hs", "hs-boot"],
    interpreters: &["runghc", "runhaskell", "stack", "cabal"],
    grammar: Some(tree_sitter_haskell::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    hoists: true,
    scoping: Scoping::FileModules(FileModules::PLAIN),
    locate: |site| vec![Candidate::FileEnding(format!("{}.hs", site.module.replace('.', "/")))],
    ..Language::PLAIN
};

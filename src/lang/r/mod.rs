//! R.

use super::modules::{Candidate, join};
use super::{Language, TypeRules};

pub(super) static R: Language = Language {
    name: "r",
    extensions: &["r"],
    file_names: &[".Rprofile"],
    interpreters: &["Rscript"],
    grammar: Some(tree_sitter_r::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    hoists: true,
    types: TypeRules { dynamic: true, constructors: &["initialize"], ..TypeRules::PLAIN },
    prelude: "all any as.character as.integer as.list as.numeric c cat character class do.call gsub \
        identical ifelse inherits invisible is.character is.function is.list is.na is.null lapply \
        length list max message min missing names nchar ncol nrow paste paste0 print rep return \
        sapply seq seq_along seq_len sprintf stop stopifnot structure sub sum switch tryCatch \
        unique unlist UseMethod vapply warning which",
    locate: |site| {
        let nearby = Candidate::File(join(site.folder(), site.module));
        vec![nearby, Candidate::FileEnding(site.module.to_owned())]
    },
    ..Language::PLAIN
};

//! Java.

use super::{Language, NameRules, Reach};

pub(super) static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: Some(tree_sitter_java::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    names: NameRules {
        family: "jvm",
        reach: Reach::Package,
        implicit_this: true,
        overloads: true,
        unwrapping: &[
            "get",
            "next",
            "remove",
            "poll",
            "pop",
            "peek",
            "orElse",
            "orElseThrow",
            "getValue",
            "getFirst",
            "getLast",
        ],
        preserving: &["iterator", "values", "stream", "subList", "clone"],
        ..NameRules::PLAIN
    },
    locate: |site| super::modules::by_package_folders(site, "java"),
    ..Language::PLAIN
};

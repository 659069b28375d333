//! Swift.

use super::{Language, NameRules};

pub(super) static SWIFT: Language = Language {
    name: "swift",
    extensions: &["swift"],
    interpreters: &["swift"],
    grammar: Some(tree_sitter_swift::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    names: NameRules {
        implicit_this: true,
        narrows: true,
        overloads: true,
        constructors: &["init"],
        pointers: &["Optional"],
        unwrapping: &["first", "last", "popLast", "removeFirst", "removeLast", "get"],
        preserving: &["filter", "sorted", "reversed", "values"],
        ..NameRules::PLAIN
    },
    ..Language::PLAIN
};

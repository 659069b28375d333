//! C#.

use super::modules::Candidate;
use super::{Language, NameRules, Reach};

pub(super) static CSHARP: Language = Language {
    name: "csharp",
    revision: 2,
    extensions: &["cs", "csx"],
    grammar: Some(tree_sitter_c_sharp::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    prepare: Some(super::c::blank_directives),
    builtin_type: |node| match node.kind() {
        "predefined_type" => Some(node.text()),
        "string_literal" | "interpolated_string_expression" => Some("string"),
        _ => None,
    },
    names: NameRules {
        // A namespace sees those around it, and any file may hold a `global using`.
        reach: Reach::Everywhere,
        implicit_this: true,
        capitalised_methods: true,
        overloads: true,
        constructing: &["this", "base", "new"],
        pointers: &["Task", "ValueTask", "Nullable"],
        unwrapping: &["First", "FirstOrDefault", "Last", "Single", "Pop", "Peek", "Dequeue"],
        preserving: &["Where", "OrderBy", "ToList", "ToArray", "Skip", "Take", "ConfigureAwait"],
        ..NameRules::PLAIN
    },
    locate: |site| {
        let name = site.module.rsplit('.').next().unwrap_or(site.module);
        vec![Candidate::FolderEnding(name.to_owned())]
    },
    ..Language::PLAIN
};

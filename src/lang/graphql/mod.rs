//! GraphQL's schemas, operations and fragments.

use super::Language;

pub(super) static GRAPHQL: Language = Language {
    name: "graphql",
    extensions: &["graphql", "graphqls", "gql"],
    grammar: Some(tree_sitter_graphql::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    ..Language::PLAIN
};

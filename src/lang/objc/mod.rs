//! Objective-C: its own rules, then C's. A method goes by the first part of its selector.

use super::{Language, Node, TypeRules, c};

pub(super) static OBJC: Language = Language {
    name: "objective-c",
    extensions: &["m", "mm"],
    grammar: Some(tree_sitter_objc::LANGUAGE),
    rules: &[include_str!("facts.scm"), c::RULES],
    revision: 3,
    selector,
    types: TypeRules {
        implicit_this: true,
        unwrapping: &["firstObject", "lastObject", "objectAtIndex", "objectForKey"],
        ..c::TYPES
    },
    ..c::SHARED
};

/// `add:with:` for the `add` of a method's head or of a message.
fn selector(first: Node<'_>) -> Option<String> {
    let whole = first.parent()?;
    let is_first = match whole.kind() {
        "message_expression" => whole.field("method")?.id == first.id,
        kind => matches!(kind, "method_definition" | "method_declaration"),
    };
    if !is_first {
        return None;
    }
    let mut selector = first.text().to_owned();
    let mut label = "";
    for part in first.later_siblings() {
        if matches!(part.kind(), ":" | "method_parameter") {
            selector.extend([label, ":"]);
        }
        label = if part.kind() == "identifier" { part.text() } else { "" };
    }
    Some(selector)
}

//! Objective-C: its own rules, then C's. A method goes by the first part of its selector.

use super::{Language, NameRules, c};

pub(super) static OBJC: Language = Language {
    name: "objective-c",
    extensions: &["m", "mm"],
    grammar: Some(tree_sitter_objc::LANGUAGE),
    rules: &[include_str!("facts.scm"), c::RULES],
    names: NameRules {
        implicit_this: true,
        unwrapping: &["firstObject", "lastObject", "objectAtIndex", "objectForKey"],
        ..c::NAMES
    },
    ..c::SHARED
};

//! C++: its own rules, then C's.

use super::{Language, NameRules, c};

pub(super) static CPP: Language = Language {
    name: "cpp",
    extensions: &[
        "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "inl", "tcc", "cu", "cuh", "ino",
    ],
    grammar: Some(tree_sitter_cpp::LANGUAGE),
    rules: &[include_str!("facts.scm"), c::RULES],
    prepare: Some(c::prepare_cpp),
    names: NameRules {
        implicit_this: true,
        overloads: true,
        pointers: &["unique_ptr", "shared_ptr", "optional", "intrusive_ptr", "scoped_refptr"],
        unwrapping: &["at", "front", "back", "top", "begin", "get", "value", "lock", "release"],
        ..c::NAMES
    },
    ..c::SHARED
};

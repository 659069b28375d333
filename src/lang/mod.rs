//! One folder per language: its descriptor, rules and fixture. Code outside this module never
//! branches on a language's name.

mod descriptor;
pub(crate) mod modules;
mod registry;
pub(crate) mod syntax;
mod vocabulary;

pub(crate) use descriptor::{Embedding, Imported, Language, NameRules, Reach};
pub(crate) use syntax::Node;
pub(crate) use vocabulary::{Entry, Kind, Scan};

/// Declares each folder, and lists the descriptors in it.
macro_rules! languages {
    ($($folder:ident: $($descriptor:ident),+;)+) => {
        $(mod $folder;)+
        static REGISTERED: &[&Language] = &[$($(&$folder::$descriptor),+),+];
    };
}

languages! {
    c: C;
    go: GO;
    java: JAVA;
    javascript: JAVASCRIPT;
    python: PYTHON, NOTEBOOK;
    rust: RUST;
    typescript: TYPESCRIPT, TSX;
}

//! One folder per language: its descriptor, rules and fixture. Code outside this module never
//! branches on a language's name.

mod descriptor;
pub(crate) mod frameworks;
pub(crate) mod lines;
pub(crate) mod modules;
pub(crate) mod packaging;
mod registry;
mod scanning;
pub(crate) mod scoping;
pub(crate) mod syntax;
mod text;
mod types;
mod vocabulary;

pub(crate) use descriptor::{Embedding, Imported, Language};
pub(crate) use scoping::Scoping;
pub(crate) use syntax::Node;
pub(crate) use text::PlainText;
pub(crate) use types::TypeRules;
pub(crate) use vocabulary::{Entry, Kind, Scan};

/// Declares each folder, and lists the descriptors in it.
macro_rules! languages {
    ($($folder:ident: $($descriptor:ident),+;)+) => {
        $(mod $folder;)+
        static REGISTERED: &[&Language] = &[$($(&$folder::$descriptor),+),+];
    };
}

languages! {
    bash: BASH;
    c: C, HEADER, FRAGMENT;
    components: VUE, SVELTE;
    cpp: CPP;
    csharp: CSHARP;
    dart: DART;
    elixir: ELIXIR;
    go: GO;
    haskell: HASKELL;
    java: JAVA;
    javascript: JAVASCRIPT, FLOW;
    json: JSON;
    kotlin: KOTLIN;
    lua: LUA;
    markdown: MARKDOWN;
    objc: OBJC;
    ocaml: OCAML, INTERFACE;
    php: PHP;
    python: PYTHON, NOTEBOOK;
    ruby: RUBY;
    rust: RUST;
    scala: SCALA;
    swift: SWIFT;
    toml: TOML;
    typescript: TYPESCRIPT, TSX;
    yaml: YAML;
    zig: ZIG;
}

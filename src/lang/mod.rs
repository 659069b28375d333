//! One folder per language: its descriptor, rules and fixture. Code outside this module never
//! branches on a language's name.

pub(crate) mod defining;
mod descriptor;
pub(crate) mod frameworks;
pub(crate) mod lines;
pub(crate) mod modules;
pub(crate) mod packaging;
mod registry;
mod scanning;
pub(crate) mod scoping;
pub(crate) mod stack_traces;
pub(crate) mod syntax;
pub(crate) mod template;
mod text;
mod types;
pub(crate) mod vocabulary;

pub(crate) use components::paths::{component_name, may_be_component};
pub(crate) use descriptor::{Embedding, Imported, Language};
pub(crate) use scoping::Scoping;
pub(crate) use syntax::Node;
pub(crate) use text::PlainText;
pub(crate) use types::TypeRules;
pub(crate) use vocabulary::{Kind, OutlineEntry, Scan};

/// Declares each folder, and lists the descriptors in it.
macro_rules! languages {
    ($($folder:ident: $($descriptor:ident),+;)+) => {
        $(mod $folder;)+
        static REGISTERED: &[&Language] = &[$($(&$folder::$descriptor),+),+];
    };
}

languages! {
    bash: BASH;
    blade: BLADE;
    c: C, HEADER, FRAGMENT;
    components: VUE, SVELTE, ASTRO;
    cpp: CPP;
    csharp: CSHARP;
    css: CSS, SCSS;
    dart: DART;
    dockerfile: DOCKERFILE;
    elixir: ELIXIR;
    erb: ERB;
    go: GO;
    graphql: GRAPHQL;
    groovy: GROOVY, GRADLE;
    haskell: HASKELL;
    hcl: HCL;
    html: HTML;
    java: JAVA;
    javascript: JAVASCRIPT, FLOW;
    jinja: JINJA, TWIG;
    json: JSON;
    kotlin: KOTLIN, GRADLE;
    lua: LUA, LUAU;
    make: MAKE;
    markdown: MARKDOWN;
    objc: OBJC;
    ocaml: OCAML, INTERFACE;
    perl: PERL, TEST;
    php: PHP, DRUPAL;
    powershell: POWERSHELL;
    prisma: PRISMA;
    protobuf: PROTOBUF;
    python: PYTHON, NOTEBOOK, CYTHON;
    r: R;
    razor: RAZOR, VIEW;
    rst: RST;
    ruby: RUBY;
    rust: RUST;
    scala: SCALA;
    solidity: SOLIDITY;
    sql: SQL;
    starlark: STARLARK;
    swift: SWIFT;
    toml: TOML;
    typescript: TYPESCRIPT, TSX;
    xml: XML;
    yaml: YAML;
    zig: ZIG;
}

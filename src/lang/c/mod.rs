//! C, and what C++ and Objective-C share with it: rules, headers and the taming of macros.

mod code;
mod declarations;
mod dialects;
mod directives;
mod invocations;
mod prepare;
mod tokens;
mod words;

use super::cpp::CPP;
use super::modules::{Candidate, ImportSite, join};
use super::objc::OBJC;
use super::php::PHP;
use super::registry::TEXT;
use super::scoping::Includes;
use super::{Language, Scoping, TypeRules};
pub(super) use prepare::{blank_directives, prepare_cpp};

pub(super) static C: Language = Language { name: "c", extensions: &["c"], ..SHARED };

/// Stands for every `.h` file until its text has been seen.
pub(super) static HEADER: Language = Language {
    name: "c-header",
    extensions: &["h"],
    refine: Some(language_of_header),
    dialects: &[&C, &CPP, &OBJC],
    ..SHARED
};

/// Stands for files that are made to be included, which many languages name alike.
pub(super) static FRAGMENT: Language = Language {
    name: "fragment",
    extensions: &["def", "inc"],
    refine: Some(language_of_fragment),
    dialects: &[&C, &CPP, &OBJC, &PHP],
    ..Language::PLAIN
};

pub(super) const RULES: &str = include_str!("facts.scm");

pub(super) const HEADERS: &[&str] =
    &["h", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tcc", "tpp", "txx", "cuh", "def", "inc"];

pub(super) const TYPES: TypeRules = TypeRules { plain_fields: true, ..TypeRules::PLAIN };

pub(super) const SHARED: Language = Language {
    revision: 2,
    grammar: Some(tree_sitter_c::LANGUAGE),
    rules: &[RULES],
    prepare: Some(prepare::prepare_c),
    macros_hide_syntax: true,
    family: "c",
    scoping: Scoping::Includes(Includes { headers: HEADERS, has_namespaces: false }),
    types: TYPES,
    locate,
    ..Language::PLAIN
};

fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let nearby = Candidate::File(join(site.folder(), site.module));
    vec![nearby, Candidate::FileEnding(site.module.to_owned())]
}

fn language_of_fragment(text: &str) -> &'static Language {
    let directives = ["#include ", "#define ", "#ifdef ", "#ifndef "];
    let is_directive = |line: &str| directives.iter().any(|directive| line.starts_with(directive));
    match () {
        () if text.trim_start().starts_with("<?php") => &PHP,
        () if text.lines().any(is_directive) => language_of_header(text),
        () => &TEXT,
    }
}

/// Goes by the first line that starts as no line of C does.
fn language_of_header(text: &str) -> &'static Language {
    let tells = |line: &str| {
        let line = line.trim_ascii();
        let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let is_code =
            || rest.ends_with(['{', ';', '>']) || !rest.contains(' ') || rest.contains(" : ");
        match word {
            "@interface" | "@protocol" | "@class" | "@import" | "#import" => Some(&OBJC),
            "public:" | "private:" | "protected:" => Some(&CPP),
            "class" | "namespace" | "using"
                if rest.starts_with(|c: char| c.is_alphabetic() || c == '{') && is_code() =>
            {
                (!rest.ends_with(['.', ','])).then_some(&CPP)
            }
            "template" if rest.starts_with('<') => Some(&CPP),
            "#include" if rest.starts_with('<') && !rest.contains(['.', '/']) => Some(&CPP),
            _ => word.starts_with("template<").then_some(&CPP),
        }
    };
    text.lines().find_map(tells).unwrap_or(&C)
}

//! Protocol Buffers.

use super::frameworks::{Evidence, Frameworks};
use super::modules::{Candidate, join};
use super::scoping::Packages;
use super::{Language, Scoping, TypeRules};

pub(super) static PROTOBUF: Language = Language {
    name: "protobuf",
    extensions: &["proto"],
    grammar: Some(tree_sitter_proto::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    scoping: Scoping::Packages(Packages { sees_outer_packages: true, ..Packages::PLAIN }),
    types: TypeRules { implicit_this: true, declares_outside: false, ..TypeRules::PLAIN },
    locate: |site| {
        let nearby = Candidate::File(join(site.folder(), site.module));
        vec![nearby, Candidate::FileEnding(site.module.to_owned())]
    },
    frameworks: &Frameworks::of_schemas(Evidence::Message),
    ..Language::PLAIN
};

//! Zig.

use super::modules::{Candidate, ImportSite, join};
use super::{Language, NameRules, Reach};

pub(super) static ZIG: Language = Language {
    name: "zig",
    extensions: &["zig"],
    grammar: Some(tree_sitter_zig::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    is_private: |_| true,
    names: NameRules {
        reach: Reach::File,
        implicit_this: true,
        files_are_types: true,
        constants_alias: true,
        ..NameRules::PLAIN
    },
    locate,
    ..Language::PLAIN
};

/// The build script names modules, as a rule after their root file.
fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    match site.module {
        "std" | "builtin" | "root" => Vec::new(),
        path if path.ends_with(".zig") => vec![Candidate::File(join(site.folder(), path))],
        name => vec![Candidate::FileEnding(format!("{name}.zig"))],
    }
}

//! JSON, and its dialects with comments.

mod scan;

use super::Language;

pub(super) static JSON: Language = Language {
    name: "json",
    extensions: &["json", "jsonc", "json5", "webmanifest", "code-workspace"],
    file_names: &[".babelrc", ".eslintrc", ".swcrc", "composer.lock", "flake.lock", "Pipfile.lock"],
    scanner: Some(scan::scan),
    ..Language::PLAIN
};

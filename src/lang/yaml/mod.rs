//! YAML.

mod kubernetes;
mod scalars;
mod scan;

use super::Language;
pub(super) use scan::scan;

pub(super) static YAML: Language = Language {
    name: "yaml",
    extensions: &["yaml", "yml", "cff"],
    file_names: &[".clang-format", ".clang-tidy", "pubspec.lock"],
    scanner: Some(scan),
    ..Language::PLAIN
};

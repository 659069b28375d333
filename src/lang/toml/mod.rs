//! TOML.

mod scan;

use super::Language;
pub(super) use scan::scan;

pub(super) static TOML: Language = Language {
    name: "toml",
    extensions: &["toml"],
    file_names: &["Cargo.lock", "Pipfile", "poetry.lock", "uv.lock"],
    scanner: Some(scan),
    ..Language::PLAIN
};

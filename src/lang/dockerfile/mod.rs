//! Dockerfiles.

mod scan;

use super::Language;

pub(super) static DOCKERFILE: Language = Language {
    name: "dockerfile",
    extensions: &["dockerfile", "containerfile"],
    file_names: &["Dockerfile", "Containerfile", "Dockerfile.*", "Dockerfile-*", "Containerfile.*"],
    scanner: Some(scan::scan),
    ..Language::PLAIN
};

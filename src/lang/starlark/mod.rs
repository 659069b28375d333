//! Starlark, which Python's grammar reads. A rule with a `name` is a target.

use super::modules::{Candidate, ImportSite, join};
use super::python::PYTHON;
use super::{Language, TypeRules};

pub(super) static STARLARK: Language = Language {
    name: "starlark",
    extensions: &["bzl", "bazel", "star", "sky", "bxl"],
    file_names: &["BUILD", "WORKSPACE", "BUCK", "Tiltfile"],
    grammar: PYTHON.grammar,
    rules: &[include_str!("facts.scm"), include_str!("../python/facts.scm")],
    prepare: PYTHON.prepare,
    is_private: |name| name.starts_with('_'),
    hoists: true,
    scoping: PYTHON.scoping,
    types: TypeRules { dynamic: true, ..TypeRules::PLAIN },
    prelude: "all any aspect attr bool depset dict dir enumerate fail getattr glob hasattr int len list \
        max min native print provider range repr reversed rule select sorted str struct tuple type zip",
    locate,
    is_library: |site| site.module.starts_with('@'),
    ..Language::PLAIN
};

/// `:defs.bzl` is beside the file, and `//tools:defs.bzl` below a workspace's root.
fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let path = site.module.replace(':', "/");
    match path.strip_prefix("//") {
        Some(path) => site.folders_above().map(|root| Candidate::File(join(root, path))).collect(),
        None if path.starts_with('@') => Vec::new(),
        None => vec![Candidate::File(join(site.folder(), &path))],
    }
}

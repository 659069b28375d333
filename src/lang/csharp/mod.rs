//! C#.

mod projects;
mod routes;

use super::modules::Candidate;
use super::scoping::Packages;
use super::{Language, Scoping, TypeRules};

pub(super) static CSHARP: Language = Language {
    name: "csharp",
    revision: 2,
    extensions: &["cs", "csx"],
    grammar: Some(tree_sitter_c_sharp::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    prepare: Some(super::c::blank_directives),
    builtin_type: |node| match node.kind() {
        "predefined_type" => Some(node.text()),
        "string_literal" | "interpolated_string_expression" => Some("string"),
        _ => None,
    },
    scoping: Scoping::Packages(Packages {
        sees_outer_packages: true,
        project_import: Some("global"),
        ..Packages::PLAIN
    }),
    types: TypeRules {
        implicit_this: true,
        capitalised_methods: true,
        overloads: true,
        constructing: &["this", "base", "new"],
        pointers: &["Task", "ValueTask", "Nullable"],
        unwrapping: &["First", "FirstOrDefault", "Last", "Single", "Pop", "Peek", "Dequeue"],
        preserving: &["Where", "OrderBy", "ToList", "ToArray", "Skip", "Take", "ConfigureAwait"],
        given_members: "CompareTo Equals GetHashCode GetType HasFlag ToString",
        ..TypeRules::PLAIN
    },
    prelude: "Array Console Convert DateTime DateTimeOffset Directory Encoding Enum Enumerable \
        Environment File GC Guid Math Path String Task TimeSpan ValueTask nameof",
    project: projects::of_file,
    manifests: &["*.csproj", "Directory.Build.props"],
    locate: |site| {
        let name = site.module.rsplit('.').next().unwrap_or(site.module);
        vec![Candidate::FolderEnding(name.to_owned())]
    },
    frameworks: &routes::FRAMEWORKS,
    ..Language::PLAIN
};

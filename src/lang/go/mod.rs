//! Go.

use super::modules::{Candidate, ImportSite, join};
use super::syntax::Node;
use super::{Language, NameRules, Reach};

pub(super) static GO: Language = Language {
    name: "go",
    extensions: &["go"],
    grammar: Some(tree_sitter_go::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    is_private: |name| !name.starts_with(char::is_uppercase),
    builtin_type,
    names: NameRules {
        reach: Reach::Folder,
        structural: true,
        library_members: "MarshalJSON ReadFrom ServeHTTP UnmarshalJSON WriteHeader WriteString WriteTo",
        ..NameRules::PLAIN
    },
    locate,
    module_files: &["go.mod"],
    ..Language::PLAIN
};

fn builtin_type(node: Node<'_>) -> Option<&str> {
    match node.text() {
        _ if node.kind() != "type_identifier" => None,
        "byte" => Some("uint8"),
        "rune" => Some("int32"),
        name => Some(name),
    }
}

fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let mut found = Vec::new();
    for file in site.module_files {
        let declared = file.text.lines().find_map(|line| line.trim().strip_prefix("module"));
        let module = declared
            .and_then(|rest| rest.split_whitespace().next())
            .unwrap_or("")
            .trim_matches('"');
        // The standard library's packages go without their module's name.
        let rest = if module == "std" {
            Some(site.module)
        } else {
            site.module.strip_prefix(module).filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        found.extend(rest.map(|rest| (module.len(), join(file.folder(), rest))));
        found.push((0, join(file.folder(), &format!("vendor/{}", site.module))));
    }
    found.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    let mut candidates: Vec<_> =
        found.into_iter().map(|(_, folder)| Candidate::Folder(folder)).collect();
    if site.module_files_above().is_empty() && site.module.contains('/') {
        // With no go.mod in sight, the root may be any part of the import path.
        let tails = site.module.match_indices('/').map(|(slash, _)| &site.module[slash + 1..]);
        candidates.extend(tails.map(|tail| Candidate::Folder(tail.to_owned())));
    }
    candidates
}

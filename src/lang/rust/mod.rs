//! Rust.

mod paths;

use super::{Embedding, Imported, Language, NameRules, Node, Reach};
use crate::span::Span;

pub(super) static RUST: Language = Language {
    name: "rust",
    extensions: &["rs"],
    grammar: Some(tree_sitter_rust::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    embedding: Some(Embedding { kind: "token_tree", code: macro_input }),
    imports: Some(imports),
    is_private: |_| true,
    names: NameRules {
        reach: Reach::File,
        module_paths: Some(["crate", "self", "super"]),
        marked_macros: true,
        bare_modules: true,
        separator: "::",
        library_members: "and_then as_bytes as_mut as_os_str as_path as_ref as_slice as_str contains_key ends_with \
            file_name file_type filter_map find_iter for_each from_str get_mut get_ref into_bytes into_inner \
            into_iter into_owned into_path is_dir is_empty is_err is_file is_match is_none is_ok is_some \
            is_symlink iter_mut map_err push_str read_line read_to_end set_color sort_by starts_with \
            strip_prefix to_owned to_str to_string to_vec unwrap_or write_all write_fmt write_str",
        pointers: &[
            "Box",
            "Arc",
            "Rc",
            "Pin",
            "Cow",
            "Ref",
            "RefMut",
            "MutexGuard",
            "LazyLock",
            "Lazy",
        ],
        unwrapping: &[
            "unwrap",
            "expect",
            "unwrap_or",
            "unwrap_or_else",
            "unwrap_or_default",
            "borrow",
            "borrow_mut",
            "get_or_init",
        ],
        preserving: &[
            "clone",
            "cloned",
            "copied",
            "to_owned",
            "as_ref",
            "as_mut",
            "as_deref",
            "iter",
            "iter_mut",
            "into_iter",
            "values",
            "values_mut",
            "rev",
            "filter",
            "skip",
            "take",
            "peekable",
            "get",
            "get_mut",
            "first",
            "last",
            "last_mut",
            "pop",
            "next",
            "find",
            "ok",
            "ok_or",
            "ok_or_else",
            "map_err",
            "context",
            "with_context",
            "lock",
            "drain",
            "as_slice",
        ],
        ..NameRules::PLAIN
    },
    locate: paths::locate,
    module_files: &["Cargo.toml"],
    ..Language::PLAIN
};

/// Most macros take expressions or items, which read as a tuple, an array or a file.
fn macro_input(tokens: Node<'_>) -> Option<(Span, &'static str)> {
    let mut around = std::iter::successors(tokens.parent(), |node| node.parent()).take(8);
    around
        .find(|node| node.kind() != "token_tree")
        .filter(|node| node.kind() == "macro_invocation")?;
    let (span, text) = (tokens.span(), tokens.text());
    if text.starts_with('{') && text.len() > 2 {
        return Some((Span { start: span.start + 1, end: span.end - 1 }, "\n;"));
    }
    let is_whole = tokens.parent()?.kind() == "macro_invocation";
    (is_whole && text.get(1..)?.contains(['(', '.', ':', '{'])).then_some((span, ";"))
}

/// Spells out a tree such as `use a::{b, c::{self, D as E}, f::*}`.
fn imports(declaration: Node<'_>) -> Vec<Imported<'_>> {
    let mut found = Vec::new();
    let mut open: Vec<_> =
        declaration.field("argument").map(|tree| (String::new(), tree)).into_iter().collect();
    while let Some((prefix, tree)) = open.pop() {
        let below = |path: Option<Node<'_>>| {
            let path: String = path.map_or("", Node::text).split_whitespace().collect();
            format!("{prefix}::{path}").trim_matches(':').to_owned()
        };
        let (path, alias) = match tree.kind() {
            "use_list" | "scoped_use_list" => {
                let items: Vec<_> = tree.field("list").unwrap_or(tree).named_children().collect();
                open.extend(items.into_iter().rev().map(|item| (below(tree.field("path")), item)));
                continue;
            }
            "use_wildcard" => {
                found.push(Imported {
                    module: below(tree.named_children().next()),
                    member: None,
                    alias: None,
                });
                continue;
            }
            "use_as_clause" => {
                (tree.field("path").unwrap_or(tree), tree.field("alias").map(Node::text))
            }
            _ => (tree, None),
        };
        let (module, name) = (below(path.field("path")), path.field("name").unwrap_or(path));
        found.push(if name.kind() == "self" {
            let around = std::iter::successors(tree.parent(), |node| node.parent());
            let last = around
                .filter_map(|node| node.field("path"))
                .next()
                .and_then(|it| it.text().rsplit(':').next());
            Imported { module, member: None, alias: alias.or(last).or(Some("self")) }
        } else if module.is_empty() {
            Imported {
                module: name.text().to_owned(),
                member: None,
                alias: alias.or(Some(name.text())),
            }
        } else {
            Imported { module, member: Some(name), alias: alias.or(Some(name.text())) }
        });
    }
    found
}

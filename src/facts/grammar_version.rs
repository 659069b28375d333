//! What tells one release of a grammar from the next, so that an upgrade reuses no facts.

use crate::lang::Language;

pub(super) const LOCK_FILE: &str = include_str!("../../Cargo.lock");

/// The locked versions of tree-sitter and of every grammar.
pub(super) fn locked_versions(lock_file: &str) -> String {
    let is_grammar = |start: &usize| {
        let name = lock_file[start + 1..].lines().next().unwrap_or_default();
        name.contains("tree-sitter") || name.contains("ts-parser-")
    };
    let starts = memchr::memmem::find_iter(lock_file.as_bytes(), "\nname = ").filter(is_grammar);
    // A package's name is followed by its version.
    starts.flat_map(|start| lock_file[start + 1..].lines().take(2)).collect()
}

/// The sizes of the grammar that is linked in. A build without `--locked` may take a later release
/// than the lock file names, and hardly any change to a grammar leaves all of these as they were.
pub(super) fn shape(language: &Language) -> [u64; 4] {
    let Some(grammar) = language.grammar.map(tree_sitter::Language::new) else { return [0; 4] };
    [
        grammar.abi_version(),
        grammar.node_kind_count(),
        grammar.parse_state_count(),
        grammar.field_count(),
    ]
    .map(|count| count as u64)
}

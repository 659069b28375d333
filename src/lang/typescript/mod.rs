//! TypeScript and TSX: JavaScript's rules, after those for types.

use super::Language;
use super::javascript::{JSX_RULES, RULES, SHARED};

const TYPE_RULES: &str = include_str!("facts.scm");

pub(super) static TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &["deno", "ts-node", "tsx"],
    grammar: Some(tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
    prepare: Some(part_call_signatures),
    rules: &[TYPE_RULES, RULES],
    ..SHARED
};

pub(super) static TSX: Language = Language {
    name: "tsx",
    extensions: &["tsx"],
    grammar: Some(tree_sitter_typescript::LANGUAGE_TSX),
    rules: &[TYPE_RULES, JSX_RULES, RULES],
    ..SHARED
};

/// The grammar reads a generic call signature as type arguments of the member before it, unless a
/// semicolon parts them.
fn part_call_signatures(text: &str, source: &mut [u8]) {
    let (mut start, mut follows_type) = (0, false);
    for line in text.split('\n') {
        let code = line.split("//").next().unwrap_or(line).trim_ascii();
        let opens_generics = code.strip_prefix('<').is_some_and(|rest| !rest.starts_with([' ', '=', '<']));
        if opens_generics && follows_type && line.starts_with([' ', '\t']) {
            source[start] = b';';
        }
        if !code.is_empty() && !code.starts_with(['*', '/']) {
            let ends_type = |c: char| c.is_alphanumeric() || matches!(c, '>' | ']' | ')' | '}' | '\'');
            follows_type = code.ends_with(ends_type) && !code.ends_with("=>");
        }
        start += line.len() + 1;
    }
}

//! Vue and Svelte components, of which only the script blocks are read, as TypeScript.

use memchr::memmem;

use super::Language;
use super::javascript::{RULES, SHARED};

pub(super) static VUE: Language = Language { name: "vue", extensions: &["vue"], ..COMPONENT };

pub(super) static SVELTE: Language = Language { name: "svelte", extensions: &["svelte"], ..COMPONENT };

const COMPONENT: Language = Language {
    grammar: Some(tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
    rules: &[include_str!("../typescript/facts.scm"), RULES],
    prepare: Some(keep_scripts),
    ..SHARED
};

fn keep_scripts(text: &str, source: &mut [u8]) {
    let (mut kept, mut at) = (0, 0);
    while let Some(found) = text[at..].find('<') {
        at += found + 1;
        let until = |from: usize, closer: &str| {
            memmem::find(&text.as_bytes()[from..], closer.as_bytes()).map_or(text.len(), |it| from + it)
        };
        if text[at..].starts_with("!--") {
            at = until(at, "-->");
        } else if text[at..].strip_prefix("script").is_some_and(|it| it.starts_with(['>', ' ', '\t', '\n'])) {
            let start = tag_end(text, at);
            let is_code = !text[at..start].contains("json") && !text[at..start].ends_with("/>");
            at = start;
            if is_code {
                blank(&mut source[kept..start]);
                at = until(start, "</script");
                kept = at;
            }
        }
    }
    blank(&mut source[kept..]);
}

/// The place after the `>` that ends a tag. Its attributes may hold others, in quotes.
fn tag_end(text: &str, from: usize) -> usize {
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate().skip(from) {
        match byte {
            b'>' if quote.is_none() => return at + 1,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    text.len()
}

fn blank(markup: &mut [u8]) {
    markup.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

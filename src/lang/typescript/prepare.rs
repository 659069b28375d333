//! Rewrites the everyday forms that the grammars take for errors.

use crate::lang::scanning::lines_with_starts;

pub(super) fn typescript(text: &str, source: &mut [u8]) {
    rewrite_type_imports(text, source);
    part_call_signatures(text, source);
}

pub(in crate::lang) fn tsx(text: &str, source: &mut [u8]) {
    rewrite_type_imports(text, source);
    replace_bare_ampersands(text, source);
}

/// `export type * from './a'` loses its `type`, and `f<typeof import('./a')>()` its module.
fn rewrite_type_imports(text: &str, source: &mut [u8]) {
    for (at, _) in text.match_indices("export type *") {
        source[at + "export ".len()..][.."type".len()].fill(b' ');
    }
    for (at, start) in text.match_indices("<typeof import(") {
        let open = at + start.len() - 1;
        let length =
            text[open..].find([')', '\n']).filter(|end| text[open + end..].starts_with(')'));
        if let Some(length) = length {
            source[at + "<typeof ".len()] = b'I';
            source[open..=open + length].fill(b' ');
        }
    }
}

/// In JSX's text and attributes, the grammar wants each `&` to start an entity.
fn replace_bare_ampersands(text: &str, source: &mut [u8]) {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let is_words =
            line.contains('&') && !line.contains(['=', ':', ';', '(', ')', '{', '}', '<']);
        let (mut is_quoted, mut follows_tag) = (false, false);
        for (at, pair) in line.as_bytes().windows(2).enumerate() {
            match pair {
                [b'"', _] => is_quoted = !is_quoted,
                [b'>', next] => follows_tag = *next != b' ',
                [b'<' | b'{', _] => follows_tag = false,
                [b'&', b'&'] => {}
                [b'&', _]
                    if (is_quoted || follows_tag || is_words) && !line[..at].ends_with('&') =>
                {
                    source[start + at] = b'|';
                }
                _ => {}
            }
        }
        start += line.len();
    }
}

/// The grammar reads a generic call signature as type arguments of the member before it, unless a
/// semicolon parts them.
fn part_call_signatures(text: &str, source: &mut [u8]) {
    let mut follows_type = false;
    for (start, line) in lines_with_starts(text) {
        let code = line.split("//").next().unwrap_or(line).trim_ascii();
        let opens_generics =
            code.strip_prefix('<').is_some_and(|rest| !rest.starts_with([' ', '=', '<']));
        if opens_generics && follows_type && line.starts_with([' ', '\t']) {
            source[start] = b';';
        }
        if !code.is_empty() && !code.starts_with(['*', '/']) {
            let ends_type =
                |c: char| c.is_alphanumeric() || matches!(c, '>' | ']' | ')' | '}' | '\'');
            follows_type = code.ends_with(ends_type) && !code.ends_with("=>");
        }
    }
}

//! Keeps annotations from swallowing the declaration below them.
//!
//! Outside a class, the grammar may read `@Api class Cart {…}` as an annotated infix call, without
//! any error. So each annotation there becomes a statement of its own, `!Api;`. Rules see the text
//! as it was written, and know such a statement by its `@`.

use crate::lang::syntax::is_word_byte;

/// An annotation longer than this many bytes is left as it is.
const MAX_LENGTH: usize = 8192;

pub(super) fn detach_at_top_level(text: &str, source: &mut [u8]) {
    let first = text.starts_with('@').then_some(0);
    let others = text.match_indices("\n@").map(|(newline, _)| newline + 1);
    for mut start in first.into_iter().chain(others) {
        while source.get(start) == Some(&b'@')
            && let Some(length) = length(&source[start..source.len().min(start + MAX_LENGTH)])
        {
            source[start] = b'!';
            source[start + length] = b';';
            if text.as_bytes()[start + length] != b' ' {
                break;
            }
            start += length + 1;
        }
    }
}

/// The length of the annotation that starts this code, if a blank follows it. One with a target,
/// such as `@file:JvmName`, has none.
fn length(code: &[u8]) -> Option<usize> {
    let name = code[1..].iter().take_while(|byte| is_word_byte(**byte) || **byte == b'.').count();
    let mut end = 1 + name;
    if code.get(end) == Some(&b'(') {
        end += arguments_length(&code[end..])?;
    }
    (name > 0 && code.get(end)?.is_ascii_whitespace()).then_some(end)
}

fn arguments_length(code: &[u8]) -> Option<usize> {
    let (mut depth, mut is_quoted) = (0, false);
    let mut bytes = code.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' => depth += 1,
            b')' if depth == 1 => return Some(at + 1),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

//! Finds the uses in code that the grammar leaves unparsed.

use super::marks::{Object, Use};
use crate::facts::Usage;
use crate::span::Span;

/// The names in text that the grammar does not parse, such as the body of a C macro.
pub(super) fn bare_tokens<'a>(span: Span, text: &str) -> Vec<Use<'a>> {
    let code = span.of(text).as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
    let (mut uses, mut at) = (Vec::new(), 0);
    while let Some(&byte) = code.get(at) {
        let (start, rest) = (at, &code[at + 1..]);
        at += 1;
        if byte == b'"' || byte == b'\'' {
            while code.get(at).is_some_and(|inside| *inside != byte) {
                at += if code[at] == b'\\' { 2 } else { 1 };
            }
            at += 1;
        } else if byte == b'/' && rest.starts_with(b"/") {
            break;
        } else if byte == b'/' && rest.starts_with(b"*") {
            at += memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
        } else if is_word(byte) {
            at += rest.iter().take_while(|byte| is_word(**byte)).count();
            let (before, after) = (code[..start].trim_ascii_end(), code[at..].trim_ascii_start());
            if byte.is_ascii_digit()
                || before.ends_with(b"#")
                || after.starts_with(b"##")
                || KEYWORDS.contains(&&code[start..at])
            {
                continue;
            }
            uses.push(Use {
                name: Span { start: span.start + start as u32, end: span.start + at as u32 },
                usage: if after.starts_with(b"(") { Usage::Call } else { Usage::Value },
                may_be_local: true,
                object: if before.ends_with(b".") || before.ends_with(b"->") {
                    Object::Unknown
                } else {
                    Object::None
                },
                arguments: None,
                nodes: None,
            });
        }
    }
    uses
}

/// Words that look like calls among bare tokens.
const KEYWORDS: [&[u8]; 9] =
    [b"if", b"while", b"for", b"switch", b"return", b"sizeof", b"typeof", b"do", b"else"];

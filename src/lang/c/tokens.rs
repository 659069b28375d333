//! Cuts C, C++ and Objective-C into tokens, just finely enough to tell macros from declarations.

use std::ops::Range;

use memchr::{memchr, memmem};

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) sort: Sort,
    pub(super) start: u32,
    pub(super) end: u32,
    /// Whether no token stands before it on its line.
    pub(super) starts_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Word,
    /// A number, a string, or an Objective-C word such as `@end`.
    Literal,
    /// `::`
    Scope,
    Mark(u8),
    /// From its `#` to its last character that is no comment.
    Directive,
}

impl Token {
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Also blanks the comments inside directives, at which the grammars would end a macro's body.
pub(super) fn tokens(source: &mut [u8]) -> Vec<Token> {
    let mut found = Vec::with_capacity(source.len() / 6);
    let (mut at, mut starts_line) = (0, true);
    while let Some(&byte) = source.get(at) {
        let start = at;
        at += 1;
        let sort = match byte {
            b' ' | b'\t' | b'\r' | b'\x0c' | b'\\' => continue,
            b'\n' => {
                starts_line = true;
                continue;
            }
            b'/' if matches!(source.get(at), Some(b'/' | b'*')) => {
                at = comment_end(source, start);
                continue;
            }
            b'#' if starts_line => {
                at = directive_end(source, at);
                Sort::Directive
            }
            b'"' | b'\'' => {
                at = quoted_end(source, start);
                Sort::Literal
            }
            b'0'..=b'9' | b'@' => {
                let is_part = |byte: &&u8| is_word(**byte) || matches!(byte, b'.' | b'\'');
                at += source[at..].iter().take_while(is_part).count();
                Sort::Literal
            }
            b':' if source.get(at) == Some(&b':') => {
                at += 1;
                Sort::Scope
            }
            _ if is_word(byte) => {
                at += source[at..].iter().take_while(|byte| is_word(**byte)).count();
                match raw_string_end(source, start..at) {
                    Some(end) => {
                        at = end;
                        Sort::Literal
                    }
                    None => Sort::Word,
                }
            }
            _ => Sort::Mark(byte),
        };
        found.push(Token { sort, start: start as u32, end: at as u32, starts_line });
        starts_line = false;
    }
    found
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn comment_end(source: &[u8], start: usize) -> usize {
    let rest = &source[start + 2..];
    let length = match source[start + 1] {
        b'/' => memchr(b'\n', rest),
        _ => memmem::find(rest, b"*/").map(|at| at + 2),
    };
    start + 2 + length.unwrap_or(rest.len())
}

/// An unclosed quote ends with its line.
fn quoted_end(source: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = source.get(at).filter(|byte| **byte != b'\n') {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == source[start] {
            break;
        }
    }
    at.min(source.len())
}

/// The end of `R"tag(…)tag"`, if the word is its prefix.
fn raw_string_end(source: &[u8], word: Range<usize>) -> Option<usize> {
    let rest = source[word.end..].strip_prefix(b"\"")?;
    if !matches!(&source[word.clone()], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") {
        return None;
    }
    let tag = &rest[..rest.iter().take(17).position(|byte| *byte == b'(')?];
    let closer = [b")", tag, b"\""].concat();
    Some(memmem::find(rest, &closer).map_or(source.len(), |at| word.end + 1 + at + closer.len()))
}

fn directive_end(source: &mut [u8], mut at: usize) -> usize {
    let (mut end, mut has_comment) = (at, false);
    while let Some(&byte) = source.get(at) {
        let start = at;
        match (byte, source.get(at + 1)) {
            (b'\n', _) | (b'/', Some(b'/')) => break,
            (b'/', Some(b'*')) => {
                (at, has_comment) = (comment_end(source, at), true);
                continue;
            }
            (b' ' | b'\t', _) => {
                at += 1;
                continue;
            }
            (b'\\', Some(b'\n')) => at += 2,
            (b'"' | b'\'', _) => {
                at = quoted_end(source, at);
                source[start..at]
                    .iter_mut()
                    .filter(|byte| **byte == b'*')
                    .for_each(|byte| *byte = b'_');
            }
            _ => at += 1,
        }
        if std::mem::take(&mut has_comment) {
            source[end..start].fill(b' ');
        }
        end = at;
    }
    end
}

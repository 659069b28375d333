//! What the scanners of data formats and the readers of templates share.

mod brackets;
#[cfg(test)]
pub(super) mod checks;
pub(super) mod code;
mod entries;
pub(super) mod tags;

use std::ops::Range;

pub(super) use brackets::Brackets;
pub(super) use entries::Entries;

/// Where the line that holds `at` ends, before its line feed.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found)
}

/// Each line's range, without its line feed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let line_at = |start: usize| (start < text.len()).then(|| start..line_end(text, start));
    std::iter::successors(line_at(0), move |line| line_at(line.end + 1))
}

/// Each line without its line feed, after the offset at which it starts.
pub(super) fn lines_with_starts(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).map(|line| (line.start, &text[line]))
}

/// Where `needle` next starts, or else the end of the text.
pub(super) fn find(text: &str, from: usize, needle: &str) -> usize {
    let rest = text.as_bytes().get(from..).unwrap_or_default();
    memchr::memmem::find(rest, needle.as_bytes()).map_or(text.len(), |found| from + found)
}

/// Where `needle` next ends, or else the end of the text.
pub(super) fn after(text: &str, from: usize, needle: &str) -> usize {
    (find(text, from, needle) + needle.len()).min(text.len())
}

/// The first byte from `at` on that fails the test, or else the end of the text.
pub(super) fn skip(text: &str, at: usize, test: impl Fn(u8) -> bool) -> usize {
    let at = at.min(text.len());
    at + text.as_bytes()[at..].iter().take_while(|byte| test(**byte)).count()
}

/// The first byte from `at` on that is no white space.
pub(super) fn skip_space(text: &str, at: usize) -> usize {
    skip(text, at, |byte| byte.is_ascii_whitespace())
}

/// The end of the letters, digits and underscores that start here.
pub(super) fn word_end(text: &str, at: usize) -> usize {
    skip(text, at, |byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii())
}

/// Whether this text stands at the offset, which may be any.
pub(super) fn is_at(text: &str, at: usize, wanted: &str) -> bool {
    text.as_bytes().get(at..).is_some_and(|rest| rest.starts_with(wanted.as_bytes()))
}

/// The first byte from `at` on that is no space or tab.
pub(super) fn skip_blanks(text: &str, at: usize) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Whether a line is one of those that git puts around the sides of a conflict.
pub(super) fn is_merge_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// Whether a backslash in a string escapes the quote after it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Escaped,
    Raw,
}

/// The end of the string whose quote is at `at`, or else the end of its line.
pub(super) fn string_end(text: &str, at: usize, quoting: Quoting) -> Result<usize, usize> {
    rest_of_string(text, at + 1, text.as_bytes()[at], quoting)
}

/// The place after the next closing `quote` on this line, or else the end of the line.
pub(super) fn rest_of_string(
    text: &str,
    from: usize,
    quote: u8,
    quoting: Quoting,
) -> Result<usize, usize> {
    let mut escaped = false;
    for (at, &byte) in text.as_bytes().iter().enumerate().skip(from) {
        match byte {
            b'\n' => return Err(at),
            _ if byte == quote && !escaped => return Ok(at + 1),
            _ => escaped = quoting == Quoting::Escaped && byte == b'\\' && !escaped,
        }
    }
    Err(text.len())
}

/// A key without its quotes and escapes.
pub(super) fn unquoted(key: &str) -> String {
    let inside = |quote| key.strip_prefix(quote).and_then(|rest: &str| rest.strip_suffix(quote));
    match (inside('"'), inside('\'')) {
        (Some(plain), _) if plain.contains('\\') => serde_json::from_str::<String>(key)
            .ok()
            .filter(|name| !name.contains(char::is_control))
            .unwrap_or_else(|| plain.to_owned()),
        (Some(plain), _) => plain.to_owned(),
        (_, Some(plain)) => plain.replace("''", "'"),
        _ => key.to_owned(),
    }
}

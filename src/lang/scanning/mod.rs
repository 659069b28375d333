//! What the scanners of data formats share. Knows no format's syntax.

mod brackets;
#[cfg(test)]
pub(super) mod checks;
mod entries;

pub(super) use brackets::Brackets;
pub(super) use entries::Entries;

/// Where the line that holds `at` ends, before its line feed.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found)
}

/// The first byte from `at` on that is no space or tab.
pub(super) fn skip_blanks(text: &str, at: usize) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Whether a line is one of those that git puts around the sides of a conflict.
pub(super) fn is_merge_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// The end of the string whose quote is at `at`, or else the end of its line.
pub(super) fn string_end(text: &str, at: usize, escapes: bool) -> Result<usize, usize> {
    rest_of_string(text, at + 1, text.as_bytes()[at], escapes)
}

/// The place after the next closing `quote` on this line, or else the end of the line.
pub(super) fn rest_of_string(
    text: &str,
    from: usize,
    quote: u8,
    escapes: bool,
) -> Result<usize, usize> {
    let mut escaped = false;
    for (at, &byte) in text.as_bytes().iter().enumerate().skip(from) {
        match byte {
            b'\n' => return Err(at),
            _ if byte == quote && !escaped => return Ok(at + 1),
            _ => escaped = escapes && byte == b'\\' && !escaped,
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

//! Colours an answer after it has been fitted. Adds escapes and changes no character.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

const HEADER: Style = AnsiColor::Magenta.on_default().bold();
const NUMBER: Style = AnsiColor::Green.on_default();
const HUNK: Style = AnsiColor::Cyan.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();
const FOLDED: Style = Style::new().dimmed();

pub(super) fn paint(text: &str) -> String {
    let mut out = String::with_capacity(text.len() * 2);
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_end_matches('\n');
        let (style, length) = opening(line);
        let (marked, rest) = whole.split_at(length);
        let _ = write!(out, "{style}{marked}{style:#}{rest}");
    }
    out
}

/// The style of a line's start, and how many bytes take it. Users' text always follows a line
/// number or a sign, so it is never taken for framing.
fn opening(line: &str) -> (Style, usize) {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    match line.as_bytes() {
        [b'=', b'=', b'>', ..] => (HEADER, line.len()),
        [b'@', b'@', ..] => (HUNK, line.len()),
        [b'[', b'0'..=b'9', ..] => (HUNK, line.find(']').map_or(0, |end| end + 1)),
        [b'+', ..] => (ADDED, line.len()),
        [b'-', ..] => (REMOVED, line.len()),
        [b'0'..=b'9', ..] if after_number.trim() == "⋯" => (FOLDED, line.len()),
        [b'0'..=b'9', ..] if after_number.starts_with(['\t', ':']) => {
            (NUMBER, line.len() - after_number.len())
        }
        _ => (Style::new(), 0),
    }
}

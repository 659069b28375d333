//! The pieces of text that every layout shares, so that users' text stays text.

use std::borrow::Cow;

/// The most characters shown of one line.
pub(crate) const LINE_LIMIT: usize = 2000;

/// The text with control characters other than tab made visible and harmless.
pub(crate) fn harmless(text: &str) -> Cow<'_, str> { todo!() }

/// At most `limit` characters around the byte `focus`, made harmless, with each cut marked and counted.
pub(crate) fn window(line: &str, focus: usize, limit: usize) -> Cow<'_, str> { todo!() }

/// Appends `NUMBER<tab>text` and a newline, within `LINE_LIMIT`.
pub(crate) fn push_line(out: &mut String, number: u32, line: &str) { todo!() }

/// `1 file`, `2 files`, `3 matches`, `4 entries`.
pub(crate) fn counted(count: usize, noun: &str) -> String { todo!() }

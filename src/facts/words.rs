//! The split, stemmed words that questions are matched against.

use super::Facts;

/// Part of every entry's version: raise it when `words` or `Summary` changes.
pub(crate) const VERSION: u32 = 1;

/// How often a word occurs in each field of a file. The path's words are added at query time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Counts { pub(crate) names: u8, pub(crate) docs: u8, pub(crate) body: u8 }

/// Calls `each` once per distinct word, and returns how many words each field holds: names, docs, body.
pub(crate) fn words(text: &str, facts: &Facts, each: impl FnMut(&str, Counts)) -> [u32; 3] { [0; 3] }

/// Changes only when the file's part in the reference graph does: not with lines, comments or layout.
pub(crate) fn digest(facts: &Facts) -> u64 { 0 }

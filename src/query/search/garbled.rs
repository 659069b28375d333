//! Tells whether a file's invalid bytes may hide a match. They became U+FFFD, and in their own
//! encoding they would have been characters outside ASCII.

use bstr::ByteSlice;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::Pattern;
use super::required::{any, is_met};
use crate::index::Required;
use crate::source::Text;

const REPLACEMENT: &str = "\u{fffd}";

/// The only letters outside ASCII that ignoring case adds to a pattern in ASCII.
const LONG_S_AND_KELVIN: [char; 2] = ['\u{17f}', '\u{212a}'];

/// Exists only for a pattern that can match something outside ASCII.
#[derive(Clone)]
pub(crate) struct GarbledCheck {
    /// What a match holds in ASCII, which reads the same in the file's own encoding.
    ascii: Required,
    spans_lines: bool,
}

impl GarbledCheck {
    pub(crate) fn new(pattern: &Pattern) -> Option<Self> {
        if !pattern.readings().iter().any(can_match_outside_ascii) {
            return None;
        }
        Some(Self { ascii: ascii_part(&pattern.required()), spans_lines: pattern.multiline })
    }

    /// Adds the files that this check needs to see to those that hold what is `required`.
    pub(super) fn widen(&self, required: Required) -> Required {
        let garbled = Required::All(vec![Required::Text(REPLACEMENT.into()), self.ascii.clone()]);
        any([required, garbled].into_iter())
    }

    /// `is_match` tells of one line.
    pub(crate) fn may_hide_match(&self, text: &Text, is_match: impl Fn(&[u8]) -> bool) -> bool {
        if text.is_valid() {
            return false;
        }
        let text = text.as_str().as_bytes();
        let has_the_rest = |part: &[u8]| is_met(&self.ascii, &part.to_ascii_lowercase());
        if self.spans_lines {
            return has_the_rest(text);
        }
        text.lines()
            .any(|line| line.contains_str(REPLACEMENT) && has_the_rest(line) && !is_match(line))
    }
}

fn can_match_outside_ascii(regex: &Hir) -> bool {
    match regex.kind() {
        HirKind::Literal(literal) => !literal.0.is_ascii(),
        HirKind::Class(Class::Bytes(class)) => !class.is_ascii(),
        HirKind::Class(Class::Unicode(class)) => {
            let mut members = class.iter().flat_map(|range| range.start()..=range.end());
            members.any(|member| !member.is_ascii() && !LONG_S_AND_KELVIN.contains(&member))
        }
        other => other.subs().iter().any(can_match_outside_ascii),
    }
}

fn ascii_part(required: &Required) -> Required {
    match required {
        Required::Nothing => Required::Nothing,
        Required::Text(text) => {
            let runs = text.split(|byte| !byte.is_ascii()).filter(|run| !run.is_empty());
            Required::All(runs.map(|run| Required::Text(run.to_vec())).collect())
        }
        Required::All(parts) => Required::All(parts.iter().map(ascii_part).collect()),
        Required::Any(parts) => Required::Any(parts.iter().map(ascii_part).collect()),
    }
}

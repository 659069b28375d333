//! Rewrites the one everyday form that the grammar lacks: a record pattern with a qualified name.

use std::sync::LazyLock;

use regex::Regex;

/// `case Event.Up(int n)` is shown to the parser as `case Event_Up(int n)`.
pub(super) fn join_record_patterns(text: &str, source: &mut [u8]) {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?-u)\b(?:case|instanceof) +[\w.]+\([\w.,<>?\[\]() ]*";
        Regex::new(pattern).expect("the pattern is valid")
    });
    if !text.contains("case ") && !text.contains("instanceof ") {
        return;
    }
    for found in PATTERN.find_iter(text) {
        // A guard after the pattern is an ordinary expression.
        let pattern = found.as_str().split(" when ").next().unwrap_or_default();
        let mut start = found.start();
        for part in pattern.split_inclusive(['(', ' ', ',']) {
            if part.ends_with('(') {
                let name = &mut source[start..start + part.len()];
                name.iter_mut().filter(|byte| **byte == b'.').for_each(|dot| *dot = b'_');
            }
            start += part.len();
        }
    }
}

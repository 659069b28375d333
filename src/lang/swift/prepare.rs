//! Blanks the everyday forms at which the grammar loses the rest of a type.

use crate::lang::scanning::lines_with_starts;

/// The statements whose head ends with a brace. After `await`, the grammar takes that for a closure:
/// `switch await self.state {`.
const HEADS: [&str; 6] = ["switch ", "if ", "} else if ", "while ", "guard ", "for "];

pub(super) fn prepare(text: &str, source: &mut [u8]) {
    for (start, line) in lines_with_starts(text) {
        let shown = &mut source[start..start + line.len()];
        let mut blank = |before: &str, form: &str, after: &str| {
            for (at, _) in line.match_indices(form) {
                let end = at + form.len();
                if line[..at].ends_with(before) && line[end..].starts_with(after) {
                    shown[at..end].fill(b' ');
                }
            }
        };
        let code = line.trim_ascii_start();
        if HEADS.iter().any(|head| code.starts_with(head)) {
            blank(" ", "try", " await ");
            blank(" ", "await", " ");
        }
        blank("", "nonisolated(unsafe)", " ");
        // `(any Error)?.self`
        blank(")", "?", ".self");
        // An empty tuple: `.success(())`, and `case .success():`.
        blank("(", "()", ")");
        if code.starts_with("case .") {
            blank("", "()", ":");
        }
    }
}

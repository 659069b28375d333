//! The whole message of the commit whose changes are shown.

use crate::render::Budget;
use crate::render::history::first_line;
use crate::render::text::{LINE_LIMIT, counted, window};
use crate::source::history::Commit;

/// Its first line, and as much of the rest as fits, each line behind `>`.
pub(super) fn within(commit: &Commit, budget: Budget) -> String {
    let lines = commit.body.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.map(|line| format!("> {}\n", window(line, 0, LINE_LIMIT))).collect();
    let layout = |count: usize| {
        let mut out = format!("{}\n{}", first_line(Some(commit)), lines[..count].concat());
        if count < lines.len() {
            out +=
                &format!("> [{}: raise the budget]\n", counted(lines.len() - count, "more line"));
        }
        out
    };
    budget.largest(lines.len(), layout).map_or_else(|| layout(0), |(_, text)| text)
}

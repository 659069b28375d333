//! Finds the licence at the top of a text that no grammar reads, so that a short head can skip it.

use crate::source::Text;

/// A comment that runs on for longer is the file's substance.
const MAX_LINES: u32 = 120;

/// A notice this short costs no more than the line that would stand for it.
const MIN_LINES: u32 = 3;

const BLOCK_COMMENTS: [(&str, &str); 6] =
    [("/*", "*/"), ("<!--", "-->"), ("(*", "*)"), ("{-", "-}"), ("#=", "=#"), ("#|", "|#")];

const LINE_COMMENTS: [&str; 8] = ["#", "//", "--", ";", "%", "!", "'", "*"];

/// How many lines at the top are comments that end with a licence, and the blank lines after them.
pub(super) fn lines(text: &Text) -> u32 {
    let last = text.line_count().min(MAX_LINES);
    let next_written = |from: u32| (from..=last).find(|line| !text.line(*line).trim().is_empty());
    let (mut start, mut skipped) = (next_written(1), 0);
    while let Some(first) = start
        && let Some(end) = comment_end(text, first, last)
    {
        start = next_written(end + 1);
        if (first..=end).any(|line| is_legal(text.line(line))) {
            skipped = start.map_or(0, |next| next - 1);
        } else if !text.line(first).starts_with("#!") {
            break;
        }
    }
    if skipped < MIN_LINES { 0 } else { skipped }
}

/// The last line of the comment that starts on this one.
fn comment_end(text: &Text, first: u32, last: u32) -> Option<u32> {
    let opening = text.line(first).trim_start();
    if let Some((_, closer)) = BLOCK_COMMENTS.iter().find(|(opener, _)| opening.starts_with(opener))
    {
        return (first..=last).find(|line| text.line(*line).contains(closer));
    }
    let marker = LINE_COMMENTS.iter().find(|marker| opening.starts_with(**marker))?;
    (first..=last).take_while(|line| text.line(*line).trim_start().starts_with(marker)).last()
}

fn is_legal(line: &str) -> bool {
    let line = line.to_lowercase();
    ["copyright", "license", "licence", "warranty", "permission is hereby"]
        .iter()
        .any(|word| line.contains(word))
}

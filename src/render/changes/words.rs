//! Shows how one line became another: `[-old-]{+new+}`, with what stayed cut short.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::render::text::{LINE_LIMIT, harmless, window};

/// Between lines that differ in more words than this, all from the first to the last is one change.
const MOST_WORDS: usize = 4000;

/// Keeps about `kept` bytes of the unchanged text on each side of a change. `None` if that is no
/// shorter than two thirds of both lines.
pub(super) fn difference(old: &str, new: &str, kept: usize) -> Option<String> {
    let (before, after) = (words(old), words(new));
    let start = before.iter().zip(&after).take_while(|(one, two)| one == two).count();
    let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
    let end = ends.take_while(|(one, two)| one == two).count();
    let (removed, added) = (&before[start..before.len() - end], &after[start..after.len() - end]);
    let mut changes = vec![WordChange::after(before[..start].concat())];
    if removed.len() + added.len() > MOST_WORDS {
        changes[0].removed = removed.concat();
        changes[0].added = added.concat();
    } else {
        for operation in capture_diff_slices(Algorithm::Myers, removed, added) {
            let (tag, removed_at, added_at) = operation.as_tag_tuple();
            let (removed, added) = (removed[removed_at].concat(), added[added_at].concat());
            match changes.last_mut() {
                // A mark or a space between two changes is cheaper as part of them.
                Some(last) if tag != DiffTag::Equal || removed.len() <= 3 => {
                    last.removed.push_str(&removed);
                    last.added.push_str(&added);
                }
                _ => changes.push(WordChange::after(removed)),
            }
        }
    }
    let mut out = String::new();
    for (index, WordChange { unchanged, removed, added }) in changes.iter().enumerate() {
        out.push_str(&abridged(unchanged, if index == 0 { 0 } else { kept }, kept));
        for (open, text, close) in [("[-", removed, "-]"), ("{+", added, "+}")] {
            if !text.is_empty() {
                out.extend([open, &window(text, 0, LINE_LIMIT / 4), close]);
            }
        }
    }
    out.push_str(&abridged(&before[before.len() - end..].concat(), kept, 0));
    (out.len() * 3 < (old.len() + new.len()) * 2).then(|| window(&out, 0, LINE_LIMIT).into_owned())
}

/// One change, with the unchanged text before it.
struct WordChange {
    unchanged: String,
    removed: String,
    added: String,
}

impl WordChange {
    fn after(unchanged: String) -> Self {
        Self { unchanged, removed: String::new(), added: String::new() }
    }
}

fn words(line: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(word.max(first.len_utf8()));
        words.push(word);
        rest = after;
    }
    words
}

/// About the first `head` and last `tail` bytes, cut between words where one ends near.
fn abridged(text: &str, head: usize, tail: usize) -> String {
    if text.len() <= head + tail + 16 {
        return harmless(text).into_owned();
    }
    let head = &text[..text.floor_char_boundary(head)];
    let tail = &text[text.ceil_char_boundary(text.len() - tail)..];
    let head = head.rsplit_once(' ').map_or(head, |(words, _)| words);
    let tail = tail.split_once(' ').map_or(tail, |(_, words)| words);
    format!("{}…{}", harmless(head), harmless(tail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_words_and_their_surroundings_remain() {
        let line = |middle| format!("{} f({middle}) {}", "one two ".repeat(30), "x y ".repeat(30));
        let shown = difference(&line("a, b"), &line("a, c, d"), 12);
        assert_eq!(shown.as_deref(), Some("…two  f(a, [-b-]{+c, d+}) x y x y x…"));
    }

    #[test]
    fn unrelated_lines_have_no_word_diff() {
        assert_eq!(difference("alpha beta", "gamma delta", 12), None);
    }
}

//! Mends a file in mid-edit for the parser, byte for byte, so that the damage stays where it is.

use std::borrow::Cow;

use bstr::ByteSlice;
use memchr::memmem;

use crate::lang::syntax::{Class, Tree};

/// Blanks the marker lines of a merge conflict. Both sides stay.
pub(super) fn blank_conflict_markers(source: &mut Cow<'_, [u8]>) {
    if memmem::find(source, b"\n>>>>>>>").is_none() {
        return;
    }
    for line in source.to_mut().split_mut(|byte| *byte == b'\n') {
        let is_marker = |marker: &&str| {
            line.starts_with_str(marker) && matches!(line.get(7), None | Some(b' '))
        };
        if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(is_marker) {
            line.fill(b' ');
        }
    }
}

struct Open {
    closer: u8,
    /// Of the line where its statement starts.
    indent: usize,
    /// Whether the lines inside are indented further, once one has been seen.
    indents: Option<bool>,
}

/// The source with each unclosed bracket closed where the indentation says its block ends, in place
/// of a blank. `None` when every bracket is closed, or the indentation does not tell.
pub(super) fn close_brackets(tree: &Tree<'_>, source: &[u8]) -> Option<Vec<u8>> {
    let tokens = || {
        let leaves =
            tree.nodes().filter(|node| node.is_leaf() && node.slot().class != Class::Comment);
        leaves.filter(|node| node.span().start < node.span().end).map(|node| {
            let range = node.span().start as usize..node.span().end as usize;
            let is_mark = node.slot().class == Class::Token && range.len() <= 2;
            let last = source[range.end - 1];
            (range, if is_mark { last } else { 0 })
        })
    };
    let sort = |bracket: u8| b"{}()[]".find_byte(bracket).map(|place| (place / 2, place % 2 == 0));
    let mut unclosed = [0i32; 3];
    for (pair, opens) in tokens().filter_map(|(_, mark)| sort(mark)) {
        unclosed[pair] += if opens { 1 } else { -1 };
    }
    if unclosed.iter().all(|count| *count <= 0) {
        return None;
    }

    let (mut closed, mut stack) = (source.to_vec(), Vec::<Open>::new());
    // `spot` is where a closer would go: after the last token that is on no directive's or label's line.
    let (mut indent, mut last_end, mut spot, mut is_aside) = (0, 0, 0, false);
    for (range, mark) in tokens() {
        let gap = source.get(last_end..range.start).unwrap_or_default();
        let newline = gap.rfind_byte(b'\n');
        is_aside = newline.map_or(is_aside, |_| is_outdented_by_custom(&source[range.start..]));
        if let Some(newline) = newline.filter(|_| !is_aside) {
            indent = gap[newline + 1..].iter().map(|byte| if *byte == b'\t' { 8 } else { 1 }).sum();
            while let Some(open) = stack.last_mut() {
                let indents = *open.indents.get_or_insert(indent > open.indent);
                let ended = indent < open.indent
                    || (indent == open.indent && indents && mark != open.closer);
                let Some((pair, _)) =
                    sort(open.closer).filter(|(pair, _)| ended && unclosed[*pair] > 0)
                else {
                    break;
                };
                if spot >= range.start || !closed[spot].is_ascii_whitespace() {
                    break;
                }
                closed[spot] = open.closer;
                (spot, unclosed[pair]) = (spot + 1, unclosed[pair] - 1);
                stack.pop();
            }
        }
        match sort(mark) {
            Some((pair, true)) => stack.push(Open { closer: b"})]"[pair], indent, indents: None }),
            Some((_, false)) => {
                if let Some(open) = stack.pop_if(|open| open.closer == mark) {
                    indent = indent.min(open.indent);
                }
            }
            None => {}
        }
        last_end = range.end;
        spot = if is_aside { spot } else { last_end };
    }
    (closed != source).then_some(closed)
}

/// Directives, labels and cases stand left of their block without ending it.
fn is_outdented_by_custom(rest: &[u8]) -> bool {
    let word =
        rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    let after = &rest[word..];
    let is_directive = word == 0 && rest.starts_with(b"#") && !rest.starts_with(b"#[");
    is_directive || rest.starts_with(b"case ") || after.starts_with(b":\n")
}

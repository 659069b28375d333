//! Mends a file in mid-edit for the parser, byte for byte, so that the damage stays where it is.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use memchr::memmem;
use tree_sitter::{InputEdit, Point};

use crate::lang::syntax::{Class, Tree, is_word_byte};
use crate::source::LINE_LIMIT;
use crate::span::Span;

/// How many lines are tried as the cause of one error.
const MAX_SUSPECTS: usize = 8;

/// How many lines above an error are searched for one that looks cut off.
const MAX_LINES_ABOVE: usize = 200;

/// Shows the parser a letter for each U+FFFD, which stands where a file's bytes were not valid, so
/// that a name which holds one stays a name. In Shift_JIS, GBK and Big5 the second byte of a character
/// may be that of `\`, which must not join two lines or escape the quote that ends a string.
pub(super) fn mask_invalid_bytes(source: &mut Cow<'_, [u8]>) {
    const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();
    const LETTER: &[u8] = "\u{4e00}".as_bytes();
    let starts: Vec<_> = memchr::memmem::find_iter(source, REPLACEMENT).collect();
    for start in starts {
        let (source, end) = (source.to_mut(), start + REPLACEMENT.len());
        source[start..end].copy_from_slice(LETTER);
        let is_stray_backslash = match source[end..] {
            [b'\\', b'\n', ..] => true,
            // The quote ends its string if those after it on the line pair up.
            [b'\\', quote @ (b'"' | b'\''), ref rest @ ..] => {
                let rest_of_line = rest.iter().take_while(|&&byte| byte != b'\n');
                rest_of_line.take(LINE_LIMIT).filter(|&&byte| byte == quote).count() % 2 == 0
            }
            _ => false,
        };
        if is_stray_backslash {
            source[end] = b'_';
        }
    }
}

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

/// Where the parser was shown blanks in place of words.
pub(super) fn blanked_words(written: &[u8], shown: &[u8]) -> Vec<Span> {
    // Most of the text is unchanged, and is passed over in chunks.
    const CHUNK: usize = 64;
    let mut spans: Vec<Span> = Vec::new();
    for (place, (written, shown)) in written.chunks(CHUNK).zip(shown.chunks(CHUNK)).enumerate() {
        if written == shown {
            continue;
        }
        for (at, (was, is)) in (place * CHUNK..).zip(written.iter().zip(shown)) {
            if is_word_byte(*was) && !is_word_byte(*is) {
                match spans.last_mut() {
                    Some(last) if last.end as usize == at => last.end += 1,
                    _ => spans.push((at..at + 1).into()),
                }
            }
        }
    }
    spans
}

/// The lines that may have caused an error, likeliest first: those above it that look cut off, then
/// those where the parser stumbled, and the error's first line.
pub(super) fn suspect_lines(
    source: &[u8],
    error: Range<usize>,
    stumbled: Option<Range<usize>>,
) -> Vec<Range<usize>> {
    let stumbled = stumbled.unwrap_or(error.start..error.start);
    let above = || lines_upward(source, stumbled.end).take(MAX_LINES_ABOVE);
    let cut_off = above().filter(|line| looks_cut_off(&source[line.clone()]));
    let mut likely: Vec<_> = cut_off.take(MAX_SUSPECTS / 2).collect();
    // The line before the stretch may have lacked only its end.
    let in_stretch = above().take_while(|line| line.end >= stumbled.start).count();
    let mut near: Vec<_> = above().take(in_stretch + 1).collect();
    near.reverse();
    likely.extend(lines_upward(source, error.start).take(2).chain(near));
    let mut suspects = Vec::new();
    for line in likely {
        if !suspects.contains(&line) && suspects.len() < MAX_SUSPECTS {
            suspects.push(line);
        }
    }
    suspects
}

/// The lines that are not blank, from the one at this offset to the first.
fn lines_upward(source: &[u8], offset: usize) -> impl Iterator<Item = Range<usize>> {
    let offset = offset.min(source.len());
    let line_ending_at = |end: usize| source[..end].rfind_byte(b'\n').map_or(0, |at| at + 1)..end;
    let end = source[offset..].find_byte(b'\n').map_or(source.len(), |at| offset + at);
    let lines = std::iter::successors(Some(line_ending_at(end)), move |below| {
        Some(line_ending_at(below.start.checked_sub(1)?))
    });
    lines.filter(|line| !source[line.clone()].trim_ascii().is_empty())
}

/// Whether a line leaves a quote open, or stops in a word inside a bracket or a tag.
fn looks_cut_off(line: &[u8]) -> bool {
    let code = line.trim_ascii();
    let count = |byte: u8| memchr::memchr_iter(byte, code).count();
    let leaves_quote = b"\"'`".iter().any(|quote| count(*quote) % 2 == 1);
    let leaves_bracket =
        [b"()", b"[]", b"{}", b"<>"].iter().any(|[open, close]| count(*open) > count(*close));
    let goes_on = code.last().is_some_and(|last| b"([{,;:)".contains(last));
    let is_comment = [&b"//"[..], b"#", b"*", b"--"].iter().any(|mark| code.starts_with(mark));
    !is_comment && (leaves_quote || (leaves_bracket && !goes_on))
}

/// What a line that is left out may be replaced with: nothing, or the brace that it lacks if the
/// next line is indented further.
pub(super) fn stand_ins(source: &[u8], line: &Range<usize>) -> &'static [u8] {
    let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let next = source[line.end..].lines().find(|next| !next.trim_ascii().is_empty());
    if next.is_some_and(|next| indent(next) > indent(&source[line.clone()])) { b" {" } else { b" " }
}

/// Blanks a line but for a last byte, and describes that edit for the parser.
pub(super) fn blank_line(source: &mut [u8], line: Range<usize>, last: u8) -> InputEdit {
    source[line.clone()].fill(b' ');
    source[line.end - 1] = last;
    let row = memchr::memchr_iter(b'\n', &source[..line.start]).count();
    let end = Point { row, column: line.len() };
    InputEdit {
        start_byte: line.start,
        old_end_byte: line.end,
        new_end_byte: line.end,
        start_position: Point { row, column: 0 },
        old_end_position: end,
        new_end_position: end,
    }
}

pub(super) struct Closed {
    pub(super) source: Vec<u8>,
    /// The offset of the first bracket that had been left open.
    pub(super) first_opener: usize,
}

struct Open {
    offset: usize,
    closer: u8,
    /// Of the line where its statement starts.
    indent: usize,
    /// Whether the lines inside are indented further, once one has been seen.
    indents: Option<bool>,
}

/// The source with each unclosed bracket closed where the indentation says its block ends, in place
/// of a blank. `None` when every bracket is closed, or the indentation does not tell.
pub(super) fn close_brackets(tree: &Tree<'_>, source: &[u8]) -> Option<Closed> {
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
    let mut first_opener = None;
    // `spot` is where a closer would go: after the last token that is on no directive's or label's line.
    let (mut indent, mut last_end, mut spot, mut is_aside) = (0, 0, 0, false);
    for (range, mark) in tokens() {
        let gap = source.get(last_end..range.start).unwrap_or_default();
        let newline = gap.rfind_byte(b'\n');
        if newline.is_some() {
            is_aside = is_outdented_by_custom(&source[range.start..]);
        }
        if !is_aside && let Some(newline) = newline {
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
                first_opener.get_or_insert(open.offset);
                (spot, unclosed[pair]) = (spot + 1, unclosed[pair] - 1);
                stack.pop();
            }
        }
        match sort(mark) {
            Some((pair, true)) => stack.push(Open {
                offset: range.start,
                closer: b"})]"[pair],
                indent,
                indents: None,
            }),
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
    Some(Closed { source: closed, first_opener: first_opener? })
}

/// Directives, labels and cases stand left of their block without ending it.
fn is_outdented_by_custom(rest: &[u8]) -> bool {
    let word =
        rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    let after = &rest[word..];
    let is_directive = word == 0 && rest.starts_with(b"#") && !rest.starts_with(b"#[");
    is_directive || rest.starts_with(b"case ") || after.starts_with(b":\n")
}

//! Splits text as o200k_base does before it merges bytes: no token crosses from one piece to the next.
//! It is that encoding's regex, written out so that nothing has to be compiled at start-up.

use super::layout::{BLOCK, HEAD, LEADER, NUMBER, SPACE, SYMBOL, TAIL};

static BLOCKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes.blocks"));
static FLAGS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes.flags"));

/// Appending to a text can change only this many of its last pieces, as when `we'l` becomes `we'll`.
pub(super) const UNSETTLED: usize = 3;

pub(super) fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = word(text, first)
            .or_else(|| number(text))
            .or_else(|| symbols(text))
            .unwrap_or_else(|| spaces(text));
        let piece;
        (piece, text) = text.split_at(length);
        Some(piece)
    })
}

fn is(flag: u8, character: char) -> bool {
    let code = character as usize;
    FLAGS[usize::from(BLOCKS[code / BLOCK]) * BLOCK + code % BLOCK] & flag != 0
}

/// Where the run of such characters that begins at `start` ends.
fn run(text: &str, start: usize, flag: u8) -> usize {
    text[start..].find(|character| !is(flag, character)).map_or(text.len(), |length| start + length)
}

/// `LEADER? HEAD* TAIL+`, else `LEADER? HEAD+`; then a contraction.
fn word(text: &str, first: char) -> Option<usize> {
    let start = if is(LEADER, first) { first.len_utf8() } else { 0 };
    let head = run(text, start, HEAD);
    let mut end = run(text, head, TAIL);
    if end == head {
        // Caseless letters and marks belong to both classes, so the head can give one back.
        let last_tail = text[..head].char_indices().rfind(|&(_, character)| is(TAIL, character));
        end = match last_tail {
            Some((at, character)) => at + character.len_utf8(),
            None if head > start => head,
            None => return None,
        };
    }
    Some(end + contraction(&text[end..]))
}

fn contraction(text: &str) -> usize {
    let Some(rest) = text.strip_prefix('\'') else { return 0 };
    let mut letters = rest.chars().map(|letter| letter.to_ascii_lowercase());
    match (letters.next(), letters.next()) {
        (Some('s' | 't' | 'm' | 'd'), _) => 2,
        // The long s folds to `s`, and takes two bytes.
        (Some('r' | 'v'), Some('e')) | (Some('l'), Some('l')) | (Some('ſ'), _) => 3,
        _ => 0,
    }
}

/// `NUMBER{1,3}`
fn number(text: &str) -> Option<usize> {
    let digits = text.char_indices().take(3).take_while(|&(_, character)| is(NUMBER, character));
    digits.last().map(|(at, digit)| at + digit.len_utf8())
}

/// ` ?SYMBOL+[\r\n/]*`
fn symbols(text: &str) -> Option<usize> {
    let start = usize::from(text.starts_with(' '));
    let end = run(text, start, SYMBOL);
    (end > start).then(|| text.len() - text[end..].trim_start_matches(['\r', '\n', '/']).len())
}

/// Through the last line end; else all but the space that leads the next piece.
fn spaces(text: &str) -> usize {
    let end = run(text, 0, SPACE);
    if let Some(line_end) = text[..end].rfind(['\r', '\n']) {
        return line_end + 1;
    }
    match text[..end].char_indices().next_back() {
        Some((last, _)) if last > 0 && end < text.len() => last,
        _ => end,
    }
}

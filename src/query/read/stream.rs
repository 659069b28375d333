//! Takes the wanted lines from a file too large to hold, in one pass and in bounded memory.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader};

use super::piece::{Focus, nearby};
use crate::error::{Error, Result};
use crate::query::target::Part;
use crate::source::{LINE_LIMIT, TextStream};

/// What a line counts for beside its text, so that a run of empty ones ends too.
const LINE_OVERHEAD: usize = 12;

/// How many of the last lines are kept.
pub(crate) const TAIL_LINES: u32 = 500;

pub(crate) struct StreamedLines {
    pub(crate) line_count: u32,
    pub(crate) lines: BTreeMap<u32, Line>,
    /// See `TextStream::has_replacement`.
    pub(crate) has_replacement: bool,
}

/// A line, or a window of it with the count of characters on either side.
#[derive(Default, Clone)]
pub(crate) struct Line {
    pub(crate) before: usize,
    pub(crate) text: Vec<u8>,
    pub(crate) after: usize,
}

/// A run of lines that is wanted until its bytes are spent.
struct Want {
    start: u32,
    end: u32,
    bytes: usize,
    /// The line that is cut to a window, and the byte where that starts.
    window: Option<Focus>,
}

pub(super) fn excerpt<'a>(
    text: TextStream,
    parts: impl Iterator<Item = &'a Part>,
    most_bytes: usize,
) -> Result<StreamedLines> {
    let mut wants: Vec<Want> = parts.map(|part| want(part, most_bytes)).collect();
    let mut text = BufReader::with_capacity(1 << 16, text);
    let mut excerpt =
        StreamedLines { line_count: 0, lines: BTreeMap::new(), has_replacement: false };
    let mut tail: VecDeque<Line> = VecDeque::new();
    let mut line = Line::default();
    loop {
        let number = excerpt.line_count.saturating_add(1);
        let window =
            wants.iter().filter_map(|want| want.window).find(|window| window.line == number);
        let skip = window.map_or(0, |window| window.byte);
        if !next_line(&mut text, skip, &mut line).map_err(Error::new)? {
            break;
        }
        excerpt.line_count = number;
        for want in wants.iter_mut().filter(|want| want.start <= number) {
            want.bytes = want.bytes.saturating_sub(line.text.len() + LINE_OVERHEAD);
            excerpt.lines.insert(number, line.clone());
        }
        let is_ahead = |want: &Want| want.window.is_some_and(|window| window.line > number);
        wants.retain(|want| number < want.end && (want.bytes > 0 || is_ahead(want)));
        tail.push_front(line);
        // The line that drops out of the tail lends its buffer to the next.
        let dropped = if tail.len() > TAIL_LINES as usize { tail.pop_back() } else { None };
        line = dropped.unwrap_or_default();
    }
    excerpt.lines.extend((1..=excerpt.line_count).rev().zip(tail));
    excerpt.has_replacement = text.get_ref().has_replacement();
    Ok(excerpt)
}

fn want(part: &Part, bytes: usize) -> Want {
    match *part {
        Part::Range { start, end } => {
            Want { start, end: end.unwrap_or(u32::MAX), bytes, window: None }
        }
        Part::Around { line, column } => {
            let lines = nearby(line, u32::MAX);
            let start = (column.unwrap_or(0) as usize).saturating_sub(LINE_LIMIT / 3);
            Want {
                start: lines.start,
                end: lines.end,
                bytes,
                window: Some(Focus { line, byte: start }),
            }
        }
        Part::Whole | Part::Name(_) => Want { start: 1, end: u32::MAX, bytes, window: None },
    }
}

/// Reads one line, keeping `LINE_LIMIT` characters from about byte `skip`. False at the end.
fn next_line(text: &mut impl BufRead, mut skip: usize, line: &mut Line) -> std::io::Result<bool> {
    let starts_character = |byte: &u8| byte & 0xc0 != 0x80;
    let characters = |bytes: &[u8]| bytes.iter().filter(|byte| starts_character(byte)).count();
    (line.before, line.after) = (0, 0);
    line.text.clear();
    let mut any = false;
    loop {
        let buffer = text.fill_buf()?;
        if buffer.is_empty() {
            break;
        }
        any = true;
        let end = memchr::memchr(b'\n', buffer);
        let chunk = &buffer[..end.unwrap_or(buffer.len())];
        let (skipped, rest) = chunk.split_at(skip.min(chunk.len()));
        let (kept, rest) = rest.split_at((4 * LINE_LIMIT + 3 - line.text.len()).min(rest.len()));
        skip -= skipped.len();
        line.before += characters(skipped);
        line.text.extend_from_slice(kept);
        line.after += characters(rest);
        let used = chunk.len() + usize::from(end.is_some());
        text.consume(used);
        if end.is_some() {
            break;
        }
    }
    let stray = line.text.iter().take_while(|byte| !starts_character(byte)).count();
    line.text.drain(..stray);
    if line.text.len() > LINE_LIMIT {
        let mut starts = (0..line.text.len()).filter(|&at| starts_character(&line.text[at]));
        let end = starts.nth(LINE_LIMIT).unwrap_or(line.text.len());
        line.after += characters(&line.text[end..]);
        line.text.truncate(end);
    }
    Ok(any)
}

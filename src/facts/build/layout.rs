//! Where a text's lines and comments are, and how spans nest in it.

use crate::span::{Lines, Span};

pub(super) struct Layout<'a> {
    pub(super) text: &'a str,
    /// In order and apart.
    pub(super) comments: Vec<Span>,
    line_starts: Vec<u32>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(text: &'a str, mut comments: Vec<Span>) -> Self {
        comments.sort_unstable();
        comments.iter_mut().for_each(|comment| *comment = trimmed(text, *comment));
        comments.dedup_by(|later, earlier| later.start < earlier.end);
        let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        let starts = [0].into_iter().chain(starts.filter(|start| *start < text.len()));
        Self { text, comments, line_starts: starts.map(|start| start as u32).collect() }
    }

    pub(super) fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|start| *start <= offset) as u32
    }

    pub(super) fn lines(&self, span: Span) -> Lines {
        let span = trimmed(self.text, span);
        Lines::new(self.line(span.start), self.line(span.end.saturating_sub(1).max(span.start)))
    }

    pub(super) fn line_span(&self, line: u32) -> Span {
        let end =
            self.line_starts.get(line as usize).map_or(self.text.len() as u32, |next| next - 1);
        Span { start: self.line_starts[line as usize - 1], end }
    }

    /// Whether only blanks stand before this offset on its line.
    pub(super) fn starts_line(&self, offset: u32) -> bool {
        let before = self.text.as_bytes()[..offset as usize].iter().rev();
        before.take_while(|byte| **byte != b'\n').all(u8::is_ascii_whitespace)
    }

    /// Where the code before this offset ends, blanks and comments passed over.
    pub(super) fn code_end(&self, mut offset: u32) -> u32 {
        loop {
            offset = trimmed(self.text, Span { start: 0, end: offset }).end;
            match self.comments.binary_search_by_key(&offset, |comment| comment.end) {
                Ok(place) if self.comments[place].start < offset => {
                    offset = self.comments[place].start
                }
                _ => return offset,
            }
        }
    }
}

/// The span without the blanks at its end.
pub(super) fn trimmed(text: &str, span: Span) -> Span {
    let bytes = text.as_bytes().get(span.start as usize..span.end as usize).unwrap_or_default();
    Span { start: span.start, end: span.start + bytes.trim_ascii_end().len() as u32 }
}

/// Spans that nest, added by start and outer before inner.
#[derive(Default)]
pub(super) struct Nest {
    spans: Vec<Span>,
    parents: Vec<Option<u32>>,
}

impl Nest {
    /// How many levels a look-up climbs.
    const MAX_DEPTH: usize = 256;

    pub(super) fn push(&mut self, span: Span) {
        let last = self.spans.len().checked_sub(1).map(|last| last as u32);
        let parent = self.outward(last).find(|outer| self.span(*outer).encloses(span));
        self.parents.push(parent);
        self.spans.push(span);
    }

    pub(super) fn span(&self, place: u32) -> Span {
        self.spans[place as usize]
    }

    /// The places of the spans that hold this offset, innermost first.
    pub(super) fn around(&self, offset: u32) -> impl Iterator<Item = u32> {
        let started = self.spans.partition_point(|span| span.start <= offset) as u32;
        self.outward(started.checked_sub(1)).filter(move |place| offset < self.span(*place).end)
    }

    fn outward(&self, from: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(from, |place| self.parents[*place as usize]).take(Self::MAX_DEPTH)
    }
}

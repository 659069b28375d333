//! The one way in which code is read out of a file that is not all code. A language's `template`
//! function writes a program for its grammar, from pieces of the file and fixed text between them.
//! Every piece knows its place in the file, so facts speak of the file alone.
//!
//! ```text
//! <li v-for="line in lines">{{ price(line) }}</li>
//! for (const line in lines) {  ( price(line) );  }
//! ```

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::span::Span;

pub(crate) struct Program<'t> {
    /// The file.
    pub(crate) text: &'t str,
    /// What the parser is shown.
    pub(crate) source: String,
    /// In the order of both `source` and `text`.
    pieces: Vec<Piece>,
    /// Set when the file as a whole defines something, which is named as the file is.
    pub(crate) component: Option<Component>,
    /// Other spellings of names, as `cart-line` is of `CartLine`.
    pub(crate) aliases: Vec<Alias<'t>>,
    /// Code that is not shown to the parser, such as markup in another syntax.
    pub(crate) unread: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Component {
    /// What the file defines stays at its top level, as in Vue.
    Module,
    /// What the file defines are the component's members, as in Razor.
    Class,
}

pub(crate) struct Alias<'t> {
    pub(crate) name: &'t str,
    pub(crate) alias: &'t str,
}

struct Piece {
    /// Where it starts in `source`.
    start: u32,
    place: Span,
    is_copy: bool,
}

impl<'t> Program<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let (source, pieces, component, aliases, unread) = Default::default();
        Self { text, source, pieces, component, aliases, unread }
    }

    /// Copies this part of the file, but for what lies before the end of the last piece.
    pub(super) fn code(&mut self, range: Range<usize>) -> &mut Self {
        let place = self.place_for(range);
        self.push(place.of(self.text), place, Origin::Copied)
    }

    /// Adds text that stands for nothing in the file. A name in it is no definition and no use.
    pub(super) fn glue(&mut self, text: &str) -> &mut Self {
        self.stand_in(0..0, text)
    }

    /// Adds a token that stands for this part of the file, as `}` may for `{% endmacro %}`.
    pub(super) fn stand_in(&mut self, range: Range<usize>, token: &str) -> &mut Self {
        self.push(token, self.place_for(range), Origin::StandsIn)
    }

    /// Marks a page's scripts and event handlers as unread, since they are in another language. This
    /// must come last.
    pub(super) fn leave_browser_code_unread(&mut self) {
        static BROWSER_CODE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?s)<script.*?(?:</script>|\z)|[ \t]on[a-z]+="[^"]*""#)
                .expect("the pattern is valid")
        });
        let markup = self.markup();
        for code in BROWSER_CODE.find_iter(self.text).map(|found| Span::from(found.range())) {
            let later = &markup[markup.partition_point(|part| part.end <= code.start)..];
            let inside = later.iter().take_while(|part| part.start < code.end);
            let clipped = |part: &Span| Span {
                start: part.start.max(code.start),
                end: part.end.min(code.end),
            };
            self.unread.extend(inside.map(clipped));
        }
    }

    /// Where the text from `start` to `end` of the program stands in the file.
    pub(crate) fn place(&self, Span { start, end }: Span) -> Span {
        let piece_at = |offset: u32| {
            let started = self.pieces.partition_point(|piece| piece.start <= offset);
            started.checked_sub(1).map(|last| &self.pieces[last])
        };
        let within = |piece: &Piece, offset: u32| {
            (piece.place.start + offset - piece.start).min(piece.place.end)
        };
        let first = piece_at(start).map_or(0, |piece| {
            if piece.is_copy { within(piece, start) } else { piece.place.start }
        });
        if end <= start {
            return Span { start: first, end: first };
        }
        let last = piece_at(end - 1).map_or(first, |piece| {
            if piece.is_copy { within(piece, end) } else { piece.place.end }
        });
        Span { start: first, end: last }
    }

    /// The parts of the file that no piece stands for.
    pub(crate) fn markup(&self) -> Vec<Span> {
        let (mut markup, mut start) = (Vec::new(), 0);
        let end = self.text.len() as u32;
        for place in self.pieces.iter().map(|piece| piece.place).chain([Span { start: end, end }]) {
            if start < place.start {
                markup.push(Span { start, end: place.start });
            }
            start = place.end;
        }
        markup
    }

    fn place_for(&self, range: Range<usize>) -> Span {
        let reached = self.pieces.last().map_or(0, |last| last.place.end as usize);
        let start = self.text.floor_char_boundary(range.start).max(reached);
        (start..self.text.floor_char_boundary(range.end).max(start)).into()
    }

    fn push(&mut self, text: &str, place: Span, origin: Origin) -> &mut Self {
        if !text.is_empty() {
            let is_copy = origin == Origin::Copied;
            self.pieces.push(Piece { start: self.source.len() as u32, place, is_copy });
            self.source.push_str(text);
        }
        self
    }
}

/// How a piece's text relates to its place in the file.
#[derive(PartialEq)]
enum Origin {
    Copied,
    StandsIn,
}

//! A file's tokens with their brackets paired, and edits that keep every other byte in its place.

use std::ops::Range;

use super::tokens::{Sort, Token};
use super::words::{Word, classify, is_like_macro};

/// How far a list of template arguments is followed.
const MAX_ARGUMENT_TOKENS: usize = 64;

pub(super) struct Code<'a> {
    text: &'a str,
    source: &'a mut [u8],
    tokens: Vec<Token>,
    /// For a `(` that is closed, the place of its `)`; else zero.
    partners: Vec<u32>,
    /// The tokens that were last turned into a comment.
    hidden: Range<usize>,
    pub(super) is_cpp: bool,
}

impl<'a> Code<'a> {
    pub(super) fn new(
        text: &'a str,
        source: &'a mut [u8],
        tokens: Vec<Token>,
        is_cpp: bool,
    ) -> Self {
        let (mut partners, mut open) = (vec![0; tokens.len()], Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            match token.sort {
                Sort::Mark(b'(') => open.push(at),
                Sort::Mark(b')') => {
                    if let Some(opener) = open.pop() {
                        partners[opener] = at as u32;
                    }
                }
                _ => {}
            }
        }
        Self { text, source, tokens, partners, hidden: 0..0, is_cpp }
    }

    pub(super) fn sort(&self, at: usize) -> Option<Sort> {
        self.tokens.get(at).map(|token| token.sort)
    }

    /// Whether the token is one of these marks.
    pub(super) fn is(&self, at: usize, marks: &[u8]) -> bool {
        matches!(self.sort(at), Some(Sort::Mark(mark)) if marks.contains(&mark))
    }

    pub(super) fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).and_then(|token| self.text.get(token.range())).unwrap_or("")
    }

    pub(super) fn word(&self, at: usize) -> Option<Word> {
        (self.sort(at)? == Sort::Word).then(|| classify(self.text(at), self.is_cpp))
    }

    pub(super) fn is_like_macro(&self, at: usize) -> bool {
        match self.word(at) {
            Some(Word::Name) => is_like_macro(self.text(at)),
            word => matches!(word, Some(Word::Annotation | Word::AnnotationCall)),
        }
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.starts_line)
    }

    /// The place after the parentheses that open at `at`; `at` itself if none do.
    pub(super) fn after_parentheses(&self, at: usize) -> usize {
        self.partners
            .get(at)
            .filter(|partner| **partner > 0)
            .map_or(at, |partner| *partner as usize + 1)
    }

    /// The place after a name such as `a::b<c>::d`.
    pub(super) fn after_name(&self, mut at: usize) -> usize {
        loop {
            at += 1;
            if self.is_cpp && self.is(at, b"<") {
                at = self.after_template_arguments(at).unwrap_or(at);
            }
            if self.sort(at) != Some(Sort::Scope) {
                return at;
            }
            at += if self.is(at + 1, b"~") { 2 } else { 1 };
            if self.word(at) != Some(Word::Name) {
                return at;
            }
        }
    }

    fn after_template_arguments(&self, open: usize) -> Option<usize> {
        let (mut depth, mut at) = (0, open);
        while at < open + MAX_ARGUMENT_TOKENS && !self.is(at, b";{})|=") {
            depth += i32::from(self.is(at, b"<")) - i32::from(self.is(at, b">"));
            at = self.after_parentheses(at).max(at + 1);
            if depth == 0 {
                return Some(at);
            }
        }
        None
    }

    /// The places of the commas directly inside the parentheses that open at `open`.
    pub(super) fn commas(&self, open: usize) -> Vec<usize> {
        let (mut found, mut at) = (Vec::new(), open + 1);
        while at + 1 < self.after_parentheses(open) {
            if self.is(at, b",") {
                found.push(at);
            }
            at = self.after_parentheses(at).max(at + 1);
        }
        found
    }

    pub(super) fn blank(&mut self, tokens: Range<usize>) {
        for token in self.tokens.get(tokens).unwrap_or_default() {
            self.source[token.range()].fill(b' ');
        }
    }

    /// Blanks tokens that the walk has yet to reach, and keeps it from taking them for words.
    pub(super) fn erase(&mut self, tokens: Range<usize>) {
        self.blank(tokens.clone());
        self.tokens[tokens].iter_mut().for_each(|token| token.sort = Sort::Mark(b' '));
    }

    /// Takes a macro away. At the start of a line it becomes a comment, which still belongs to the
    /// declaration after it and joins that to its doc comment.
    pub(super) fn hide(&mut self, tokens: Range<usize>) {
        self.blank(tokens.clone());
        let joins = tokens.start == self.hidden.end
            && self.hidden.len() < MAX_ARGUMENT_TOKENS
            && !self.tokens[tokens.start].starts_line;
        let tokens = if joins { self.hidden.start..tokens.end } else { tokens };
        let (first, last) = (self.tokens[tokens.start], self.tokens[tokens.end - 1]);
        let bytes = &mut self.source[first.start as usize..last.end as usize];
        if first.starts_line
            && bytes.len() >= 4
            && (joins || bytes.iter().all(u8::is_ascii_whitespace))
        {
            let end = bytes.len() - 2;
            bytes.fill(b' ');
            self.hidden = tokens;
            bytes[..2].copy_from_slice(b"/*");
            bytes[end..].copy_from_slice(b"*/");
        }
    }

    /// Puts other text in a token's place, as far as it fits.
    pub(super) fn replace(&mut self, at: usize, with: &str) {
        let bytes = with.bytes().chain(std::iter::repeat(b' '));
        self.source[self.tokens[at].range()]
            .iter_mut()
            .zip(bytes)
            .for_each(|(old, new)| *old = new);
    }

    /// Writes a mark in the blank after a token, if there is one.
    pub(super) fn append(&mut self, at: usize, mark: u8) -> bool {
        let end = self.tokens[at].end as usize;
        let blank = self.source.get_mut(end).filter(|byte| byte.is_ascii_whitespace());
        blank.map(|byte| *byte = mark).is_some()
    }
}

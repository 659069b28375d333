//! Rewrites macro-laden C into C that the grammars can parse, byte for byte and in one pass.
//!
//! No macro is expanded, since its definition is in another file. A macro gives itself away by
//! standing where the language allows no name, as one word too many in a declaration does.

use super::code::Code;
use super::directives::Conditionals;
use super::tokens::{Sort, tokens};
use super::words::Word;
use super::{dialects, directives, invocations};

/// Bounds each look around, which keeps the pass linear.
pub(super) const MAX_LOOK: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    C,
    Cpp,
}

pub(in crate::lang) fn prepare_c(text: &str, source: &mut [u8]) {
    prepare(text, source, Dialect::C);
}

pub(in crate::lang) fn prepare_cpp(text: &str, source: &mut [u8]) {
    prepare(text, source, Dialect::Cpp);
}

/// Leaves only the branches of conditionals, for a grammar that would pass over `#else`.
pub(in crate::lang) fn blank_directives(text: &str, source: &mut [u8]) {
    if text.contains("#if") {
        let all = tokens(source);
        directives::settle(source, &all, Conditionals::Blanked);
    }
}

fn prepare(text: &str, source: &mut [u8], dialect: Dialect) {
    let is_cpp = dialect == Dialect::Cpp;
    let mut all = tokens(source);
    if is_cpp && dialects::blank_additions(source, &all) {
        all = tokens(source);
    }
    let kept = directives::settle(source, &all, Conditionals::KeptIfTidy);
    let code = Code::new(text, source, kept, is_cpp);
    let mut walk =
        Walk { code, places: Vec::new(), next_brace: None, types: Vec::new(), loops: Vec::new() };
    let mut at = 0;
    while let Some(sort) = walk.code.sort(at) {
        at = walk.step(at, sort).max(at + 1);
    }
}

/// What the innermost bracket holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Enclosure {
    File,
    Members,
    Enumerators,
    Statements,
    Initializers,
    /// Parameters, or a part of an expression.
    Parentheses,
    /// The arguments of what may be a macro.
    Arguments,
    /// An index, or an Objective-C message.
    Square,
}

pub(super) struct Walk<'a> {
    pub(super) code: Code<'a>,
    places: Vec<Enclosure>,
    /// What the next `{` opens, when a keyword has told.
    pub(super) next_brace: Option<Enclosure>,
    /// The names of the types that have been defined so far.
    pub(super) types: Vec<&'a str>,
    /// How many brackets were open around each `do {` that is not yet closed.
    loops: Vec<usize>,
}

impl Walk<'_> {
    pub(super) fn place(&self) -> Enclosure {
        self.places.last().copied().unwrap_or(Enclosure::File)
    }

    pub(super) fn declares(&self) -> bool {
        matches!(self.place(), Enclosure::File | Enclosure::Members)
    }

    /// Deals with what starts at this token, and gives the place after it.
    fn step(&mut self, at: usize, sort: Sort) -> usize {
        let code = &mut self.code;
        match sort {
            Sort::Word => return self.words(at),
            Sort::Mark(b'(') => return self.open_parentheses(at),
            Sort::Mark(b'[') => self.places.push(Enclosure::Square),
            Sort::Mark(b'{') => self.open_brace(at),
            Sort::Mark(b')' | b']' | b'}') => {
                let closed = self.places.pop();
                // A macro may stand for its `while (…)`.
                let ends_loop = self.loops.pop_if(|depth| *depth == self.places.len()).is_some();
                if ends_loop && code.word(at + 1) == Some(Word::Name) && code.is(at + 2, b"(") {
                    code.replace(at + 1, "while");
                }
                if matches!(closed, Some(Enclosure::Parentheses | Enclosure::Square))
                    && self.declares()
                {
                    return self.after_declarator(at + 1);
                }
            }
            Sort::Mark(b';') => self.next_brace = None,
            Sort::Mark(b',') if self.places.last() == Some(&Enclosure::Arguments) => {
                return invocations::argument(code, at + 1);
            }
            // A range of cases or of array elements.
            Sort::Mark(b'.') if code.is(at + 1, b".") && code.is(at + 2, b".") => {
                if !code.is_cpp && !code.is(at + 3, b")];") {
                    code.blank(at..at + 2);
                    code.replace(at + 2, "+");
                }
                return at + 3;
            }
            Sort::Mark(b'-' | b'+') | Sort::Literal if self.places.is_empty() => {
                invocations::objective_c_member(code, at);
            }
            _ => {}
        }
        at + 1
    }

    fn open_parentheses(&mut self, at: usize) -> usize {
        let around = self
            .places
            .iter()
            .rev()
            .take(MAX_LOOK)
            .find(|enclosure| **enclosure != Enclosure::Parentheses);
        let is_expression = around
            .is_some_and(|enclosure| !matches!(enclosure, Enclosure::File | Enclosure::Members));
        if is_expression && self.code.word(at.wrapping_sub(1)) == Some(Word::Name) {
            return self.open_arguments(at);
        }
        self.places.push(Enclosure::Parentheses);
        at + 1
    }

    pub(super) fn open_arguments(&mut self, at: usize) -> usize {
        self.places.push(Enclosure::Arguments);
        invocations::argument(&mut self.code, at + 1)
    }

    fn open_brace(&mut self, at: usize) {
        let before = at.wrapping_sub(1);
        let is_nested_list = self.place() == Enclosure::Initializers && self.code.is(before, b"{");
        let place = match self.next_brace.take() {
            _ if self.code.is(before, b"=,") || is_nested_list => Enclosure::Initializers,
            _ if self.code.text(before).starts_with("\"C") => Enclosure::File,
            place => place.unwrap_or(Enclosure::Statements),
        };
        if self.code.text(before) == "do" {
            self.loops.push(self.places.len());
        }
        self.places.push(place);
    }

    /// Blanks the macros between a declarator's `)` or `]` and its body or end.
    fn after_declarator(&mut self, start: usize) -> usize {
        let (mut macros, mut at) = (Vec::new(), start);
        while self.code.word(at).is_some() && macros.len() < MAX_LOOK {
            let end = self.code.after_parentheses(at + 1);
            match self.code.text(at) {
                "const" | "noexcept" | "override" | "final" | "throw" => {}
                _ if self.code.is_like_macro(at) => macros.push(at..end),
                _ => return start,
            }
            at = end;
        }
        let ends = self.code.is(at, b"{;,=") || (self.code.is_cpp && self.code.is(at, b":"));
        if macros.is_empty() || !ends || self.follows_cast(start) {
            return start;
        }
        macros.into_iter().for_each(|tokens| self.code.blank(tokens));
        at
    }

    /// Whether the parentheses before this token hold a type: a cast's, or a method's result.
    fn follows_cast(&self, at: usize) -> bool {
        let mut before = at.saturating_sub(MAX_LOOK)..at;
        let open = before.find(|&open| self.code.after_parentheses(open) == at);
        open.is_some_and(|open| self.code.is(open.wrapping_sub(1), b"=:+-"))
    }
}

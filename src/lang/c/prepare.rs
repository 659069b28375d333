//! Rewrites macro-laden C into C that the grammars can parse, byte for byte and in one pass.
//!
//! No macro is expanded, since its definition is in another file. A macro gives itself away by
//! standing where the language allows no name, as one word too many in a declaration does.

use std::ops::Range;

use super::code::Code;
use super::tokens::{Sort, tokens};
use super::words::{Word, is_shouted};
use super::{directives, invocations};

pub(in crate::lang) fn prepare_c(text: &str, source: &mut [u8]) {
    prepare(text, source, false);
}

pub(in crate::lang) fn prepare_cpp(text: &str, source: &mut [u8]) {
    prepare(text, source, true);
}

fn prepare(text: &str, source: &mut [u8], is_cpp: bool) {
    let all = tokens(source);
    let kept = directives::settle(source, &all);
    let code = Code::new(text, source, kept, is_cpp);
    let mut walk = Walk { code, places: Vec::new(), next_brace: None };
    let mut at = 0;
    while let Some(sort) = walk.code.sort(at) {
        at = walk.step(at, sort).max(at + 1);
    }
}

/// What the innermost bracket holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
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

struct Walk<'a> {
    code: Code<'a>,
    places: Vec<Place>,
    /// What the next `{` opens, when a keyword has told.
    next_brace: Option<Place>,
}

/// The words of a declaration up to and with its name.
#[derive(Default)]
struct Run {
    /// Whether a keyword, or a name that a `*` has followed, is its type.
    has_type: bool,
    /// The other names since then, each with any arguments.
    names: Vec<Range<usize>>,
}

impl Walk<'_> {
    fn place(&self) -> Place {
        self.places.last().copied().unwrap_or(Place::File)
    }

    fn declares(&self) -> bool {
        matches!(self.place(), Place::File | Place::Members)
    }

    /// Deals with what starts at this token, and gives the place after it.
    fn step(&mut self, at: usize, sort: Sort) -> usize {
        let code = &mut self.code;
        match sort {
            Sort::Word => return self.words(at),
            Sort::Mark(b'(') => return self.open_parentheses(at),
            Sort::Mark(b'[') => self.places.push(Place::Square),
            Sort::Mark(b'{') => self.open_brace(at),
            Sort::Mark(b')' | b']' | b'}') => {
                self.places.pop();
                if sort == Sort::Mark(b')') && self.declares() {
                    return self.after_declarator(at + 1);
                }
            }
            Sort::Mark(b';') => self.next_brace = None,
            Sort::Mark(b',') if self.places.last() == Some(&Place::Arguments) => {
                return invocations::type_argument(code, at + 1);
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
        let follows_name = self.code.word(at.wrapping_sub(1)) == Some(Word::Name);
        if follows_name && !self.declares() && self.place() != Place::Parentheses {
            return self.open_arguments(at);
        }
        let is_nested = self.places.iter().rev().take(8).any(|it| *it == Place::Statements);
        if follows_name && is_nested {
            return self.open_arguments(at);
        }
        self.places.push(Place::Parentheses);
        at + 1
    }

    fn open_arguments(&mut self, at: usize) -> usize {
        self.places.push(Place::Arguments);
        invocations::type_argument(&mut self.code, at + 1)
    }

    fn open_brace(&mut self, at: usize) {
        let before = at.wrapping_sub(1);
        let place = match self.next_brace.take() {
            _ if self.code.is(before, b"=,") => Place::Initializers,
            _ if self.code.text(before).starts_with("\"C") => Place::File,
            Some(place) => place,
            None if self.place() == Place::Initializers && self.code.is(before, b"{") => self.place(),
            None => Place::Statements,
        };
        self.places.push(place);
    }

    /// Hides the macros between a declarator's `)` and its body or end.
    fn after_declarator(&mut self, start: usize) -> usize {
        let (mut macros, mut at) = (Vec::new(), start);
        while self.code.word(at).is_some() {
            let end = self.code.after_parentheses(at + 1);
            match self.code.text(at) {
                "const" | "noexcept" | "override" | "final" | "throw" => {}
                _ if self.code.is_like_macro(at) => macros.push(at..end),
                _ => return start,
            }
            at = end;
        }
        // After `=`, the parentheses were a cast.
        let is_cast = macros.len() == 1 && self.is_cast(start - 1);
        if is_cast || !self.code.is(at, b"{;,=:") {
            return start;
        }
        macros.into_iter().for_each(|tokens| self.code.blank(tokens));
        at
    }

    fn is_cast(&self, close: usize) -> bool {
        let open = (close.saturating_sub(12)..close).find(|&at| self.code.after_parentheses(at) == close + 1);
        open.is_some_and(|open| self.code.is(open.wrapping_sub(1), b"=:"))
    }

    /// Reads a run of words and stars, and hides the names that it has too many of.
    fn words(&mut self, mut start: usize) -> usize {
        let (mut run, mut at) = (Run::default(), start);
        loop {
            let next = at + 1;
            at = match self.code.word(at) {
                Some(Word::Qualifier) if matches!(self.code.text(at), "const" | "volatile") => next,
                // Other qualifiers come before the type.
                Some(Word::Qualifier) => {
                    if !run.has_type && !run.names.is_empty() && self.declares() {
                        run.names.drain(..).for_each(|name| self.code.hide(name));
                        start = at;
                    }
                    next
                }
                Some(Word::Annotation) if !self.code.is(at.wrapping_sub(1), b".") && !self.code.is(next, b"(") => {
                    self.code.hide(at..next);
                    next
                }
                Some(Word::AnnotationCall) if self.code.is(next, b"(") => {
                    let end = self.code.after_parentheses(next);
                    self.code.hide(at..end);
                    end
                }
                Some(Word::Builtin) => self.typed(&mut run, next),
                Some(Word::Typeof) => {
                    let end = self.code.after_parentheses(next);
                    self.code.blank(next..end);
                    self.typed(&mut run, end)
                }
                Some(Word::Tag) => {
                    self.typed(&mut run, next);
                    self.tag(at)
                }
                Some(Word::Keyword) if at == start => return self.keyword(at),
                Some(Word::Keyword) => break,
                Some(_) if self.place() == Place::Square => return next,
                Some(_) => match self.name(&mut run, start, at) {
                    Ok(end) => end,
                    Err(end) => return end,
                },
                None if self.code.is(at, b"*&") => {
                    self.keep(&mut run, 0);
                    run = Run { has_type: true, names: Vec::new() };
                    next
                }
                None => break,
            };
        }
        // Such as `Q_OBJECT`, which a declaration does not follow.
        let is_stray = self.declares()
            && self.starts_statement(start)
            && !run.has_type
            && run.names.iter().all(|name| name.len() == 1 && is_shouted(self.code.text(name.start)))
            && ((self.code.starts_line(at) && !self.code.is(at, b"{(")) || self.code.is(at, b"~") || self.code.word(at).is_some_and(|_| self.code.text(at) != "operator"));
        if is_stray {
            run.names.into_iter().for_each(|name| self.code.hide(name));
        } else if self.place() == Place::Enumerators && !run.has_type {
            run.names.into_iter().skip(1).for_each(|name| self.code.blank(name));
        } else if self.code.text(at) != "in" {
            self.keep(&mut run, 1);
        }
        at
    }

    /// Any name before a type is a macro.
    fn typed(&mut self, run: &mut Run, end: usize) -> usize {
        run.has_type = true;
        run.names.drain(..).for_each(|name| self.code.hide(name));
        end
    }

    /// Leaves a type and this many further names.
    fn keep(&mut self, run: &mut Run, count: usize) {
        let extra = run.names.len().saturating_sub(count + usize::from(!run.has_type));
        if extra > 0 {
            run.names.sort_by_key(|name| !self.code.is_like_macro(name.start));
            run.names.drain(..extra).for_each(|name| self.code.hide(name));
        }
    }

    /// Adds a name to the run. `Err` ends the run, and says where to go on.
    fn name(&mut self, run: &mut Run, start: usize, at: usize) -> Result<usize, usize> {
        let end = self.code.after_name(at);
        let after = self.code.after_parentheses(end);
        if matches!(self.code.text(at), "signals" | "Q_SIGNALS") && self.code.is(end, b":") && self.code.is_cpp {
            self.code.blank(at..end + 1);
            return Err(end + 1);
        }
        if self.code.text(at) == "in" && self.code.text(start.wrapping_sub(2)) == "for" {
            return Err(end);
        }
        if after == end || self.code.is(end + 1, b"*^") && self.code.is(after, b"([") {
            // With `(*name)(…)` still to come, this is the type.
            run.names.push(at..end);
            if after > end {
                self.keep(run, 0);
                return Err(end);
            }
            return Ok(end);
        }
        let has_type = run.has_type || !run.names.is_empty();
        if !has_type && end == at + 1 && (self.starts_statement(start) || self.place() == Place::Initializers) {
            return match invocations::mend(&mut self.code, self.places.last().copied().unwrap_or(Place::File), start, at) {
                invocations::Mended::Gone => Ok(after),
                invocations::Mended::Type => {
                    run.names.push(at..after);
                    Ok(after)
                }
                invocations::Mended::Enum => {
                    self.next_brace = Some(Place::Enumerators);
                    Err(after)
                }
                invocations::Mended::Declaration => Err(after),
                invocations::Mended::Call => Err(self.open_arguments(end)),
                invocations::Mended::Unchanged => Err(end),
            };
        }
        // `int count GUARDED_BY(lock);` has its name already, and `static PRINTF(1, 2) int f();` not yet.
        let has_name = run.names.len() > usize::from(!run.has_type)
            && run.names.last().is_some_and(|name| !self.code.is_like_macro(name.start));
        let goes_on = self.code.word(after) == Some(Word::Name) && !self.code.is_like_macro(after) && !self.code.starts_line(after);
        if self.declares() && self.code.is_like_macro(at) && (goes_on || has_name && !self.code.is(after, b"{")) {
            self.code.hide(at..after);
            return Ok(after);
        }
        self.keep(run, 0);
        Err(end)
    }

    fn starts_statement(&self, at: usize) -> bool {
        at == 0 || self.code.is(at - 1, b";{}") || self.code.starts_line(at) && !self.code.is(at - 1, b",=(?|&+-*/<")
    }

    /// Reads `struct API Name`, and gives the place after it.
    fn tag(&mut self, at: usize) -> usize {
        let is_enum = self.code.text(at) == "enum";
        let first = at + 1 + usize::from(is_enum && self.code.word(at + 1) == Some(Word::Tag));
        let mut name = first;
        while self.code.is_like_macro(name) {
            name = self.code.after_parentheses(name + 1);
        }
        let is_named = self.code.word(name) == Some(Word::Name);
        let end = if is_named { self.code.after_name(name) } else { name };
        let has_body = self.code.is(end, b"{:") || self.code.text(end) == "final";
        if has_body {
            self.next_brace = Some(if is_enum { Place::Enumerators } else { Place::Members });
        }
        // Without a body or a further name, the last word in capitals is the name.
        let is_annotated = self.code.word(first) != Some(Word::Name);
        if name > first && (is_annotated || (has_body && is_named)) {
            self.code.blank(first..name);
            return end;
        }
        if self.code.word(first) == Some(Word::Name) { self.code.after_name(first) } else { first }
    }

    fn keyword(&mut self, at: usize) -> usize {
        match (self.code.text(at), self.code.text(at + 1)) {
            ("namespace", _) => self.next_brace = Some(Place::File),
            // Qt's.
            ("public" | "private" | "protected", "slots" | "Q_SLOTS") => self.code.blank(at + 1..at + 2),
            _ => {}
        }
        at + 1
    }
}

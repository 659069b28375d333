//! Writes Razor as a class with one method, which holds all that the markup runs.

use super::directives;
use crate::lang::scanning::code::{closing, step};
use crate::lang::scanning::tags::is_void;
use crate::lang::scanning::{after, find, is_at, line_end, skip, skip_space, word_end};
use crate::lang::template::Program;

pub(super) const CLASS_START: &str = "class _ {\n";
pub(super) const METHOD_START: &str = "void _() {\n";

/// How deep markup in code in markup is followed.
const MAX_DEPTH: usize = 48;

pub(super) fn write(program: &mut Program<'_>) {
    program.glue(CLASS_START).glue(METHOD_START);
    RazorWriter { text: program.text, program: &mut *program, depth: 0 }.markup(0, Reach::File);
    program.glue("}}\n").leave_browser_code_unread();
}

pub(super) struct RazorWriter<'p, 't> {
    pub(super) text: &'t str,
    pub(super) program: &'p mut Program<'t>,
    /// How many blocks of code are open.
    pub(super) depth: usize,
}

/// What a stretch of markup ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    File,
    Line,
    Element,
}

/// A tag whose `>` is still to come.
struct OpenTag {
    /// What it adds to the count of open elements.
    change: isize,
    is_component: bool,
    quote: Option<u8>,
}

/// Each method writes what starts at an offset, and gives the place after it.
impl RazorWriter<'_, '_> {
    fn markup(&mut self, mut at: usize, reach: Reach) -> usize {
        let text = self.text;
        let (mut open, mut tag) = (0, None::<OpenTag>);
        while let Some(&byte) = text.as_bytes().get(at) {
            at = match (byte, &mut tag) {
                (b'\n', _) if reach == Reach::Line => return at,
                (b'@' | b'A'..=b'Z', Some(OpenTag { quote: None, is_component, .. }))
                    if let Some(end) = self.attribute(at, *is_component) =>
                {
                    end
                }
                (b'@', _) => self.transition(at),
                (b'<', None) => {
                    let (opened, end) = self.tag_start(at);
                    tag = opened;
                    end
                }
                (b'"' | b'\'', Some(tag)) if tag.quote.is_none_or(|quote| quote == byte) => {
                    tag.quote = tag.quote.xor(Some(byte));
                    at + 1
                }
                (b'>', Some(OpenTag { quote: None, change, .. })) => {
                    open += if text[..at].ends_with('/') { 0 } else { *change };
                    if reach == Reach::Element && open <= 0 {
                        return at + 1;
                    }
                    tag = None;
                    at + 1
                }
                _ => at + 1,
            };
        }
        text.len()
    }

    fn tag_start(&mut self, at: usize) -> (Option<OpenTag>, usize) {
        let text = self.text;
        if is_at(text, at, "<!--") {
            return (None, after(text, at, "-->"));
        }
        let is_end = is_at(text, at, "</");
        let start = if is_end { at + 2 } else { at + 1 };
        if !text[start..].starts_with(|first: char| first.is_ascii_alphabetic()) {
            return (None, start);
        }
        let end = skip(text, start, |byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
        let name = &text[start..end];
        let is_component = !is_end && name.starts_with(char::is_uppercase);
        if is_component {
            self.program.glue("new ").code(start..end).glue("();\n");
        }
        let change = if is_void(name) {
            0
        } else if is_end {
            -1
        } else {
            1
        };
        (Some(OpenTag { change, is_component, quote: None }), end)
    }

    /// An attribute whose value is code though no `@` starts it: `@onclick="Pay"`, or a component's
    /// `OnPaid="Close"`.
    fn attribute(&mut self, at: usize, is_component: bool) -> Option<usize> {
        let text = self.text;
        if !text[..at].ends_with(char::is_whitespace) {
            return None;
        }
        let end = skip(text, at + 1, |byte| byte.is_ascii_alphanumeric() || b"-:".contains(&byte));
        let name = &text[at..end];
        let is_callback = is_component && (name.starts_with("On") || name.ends_with("Changed"));
        let is_text = name == "@formname" || name.ends_with(":event") || name.ends_with(":format");
        if !is_at(text, end, "=\"") || is_text || !(name.starts_with('@') || is_callback) {
            return None;
        }
        let start = end + 2 + usize::from(is_at(text, end + 2, "@"));
        let mut close = start;
        while let Some(byte) = text.as_bytes().get(close).filter(|byte| **byte != b'"') {
            close = if matches!(byte, b'(' | b'{') { closing(text, close) + 1 } else { close + 1 };
        }
        self.expression(start, close);
        Some(close + 1)
    }

    /// What an `@` starts.
    fn transition(&mut self, at: usize) -> usize {
        let text = self.text;
        let word = &text[at + 1..word_end(text, at + 1)];
        match text.as_bytes().get(at + 1) {
            Some(b'@') => at + 2,
            Some(b'*') => {
                let end = after(text, at + 2, "*@");
                self.program.stand_in(at..end, "/**/");
                end
            }
            Some(b'(') => {
                let end = closing(text, at + 1);
                self.expression(at + 2, end);
                end + 1
            }
            // The variables of such a block stay in force after it.
            Some(b'{') => self.code(at + 2),
            // An `@` after a word is part of an address.
            _ if word.is_empty() || text[..at].ends_with(char::is_alphanumeric) => at + 1,
            _ if let Some(end) = directives::write(self, at, word) => end,
            _ if matches!(
                word,
                "if" | "for" | "foreach" | "while" | "switch" | "using" | "lock" | "try" | "do"
            ) =>
            {
                self.statement(at + 1)
            }
            _ => self.implicit_expression(at + 1),
        }
    }

    /// `cart.Lines[0]?.Price(rate)`, perhaps after `await`.
    fn implicit_expression(&mut self, start: usize) -> usize {
        let text = self.text;
        let mut end = word_end(text, if is_at(text, start, "await ") { start + 6 } else { start });
        loop {
            let dot = end + usize::from(is_at(text, end, "?") || is_at(text, end, "!"));
            if is_at(text, end, "(") || is_at(text, end, "[") {
                end = closing(text, end) + 1;
            } else if is_at(text, dot, ".")
                && text[dot + 1..].starts_with(|next: char| next.is_alphabetic() || next == '_')
            {
                end = word_end(text, dot + 1);
            } else {
                self.expression(start, end);
                return end;
            }
        }
    }

    /// `if (…) { … } else { … }`, and the like.
    fn statement(&mut self, mut at: usize) -> usize {
        let text = self.text;
        loop {
            let mut open =
                skip(text, at, |byte| byte.is_ascii_alphabetic() || byte.is_ascii_whitespace());
            if is_at(text, open, "(") {
                open = skip_space(text, closing(text, open) + 1);
            }
            if !is_at(text, open, "{") {
                self.program.code(at..open).glue(";\n");
                return open;
            }
            let is_do = &text[at..word_end(text, at)] == "do";
            self.program.code(at..open + 1);
            let end = self.code(open + 1);
            self.program.stand_in(end - 1..end, "}").glue("\n");
            at = skip_space(text, end);
            let next = &text[at..word_end(text, at)];
            let goes_on =
                matches!(next, "else" | "catch" | "finally") || (is_do && next == "while");
            if !goes_on {
                return end;
            }
        }
    }

    /// The code up to the brace that closes a block, which is left out.
    pub(super) fn code(&mut self, mut at: usize) -> usize {
        let text = self.text;
        let (mut copied, mut open, mut last) = (at, 0usize, b'{');
        self.depth += 1;
        while let Some(&byte) = text.as_bytes().get(at) {
            let starts_statement = b"{};:".contains(&last);
            let starts_tag = || {
                text[at + 1..].starts_with(|next: char| next.is_ascii_alphabetic() || next == '!')
            };
            let is_markup = match byte {
                b'<' => starts_statement && starts_tag(),
                b'@' => starts_statement || is_at(text, at, "@<") || is_at(text, at, "@*"),
                _ => false,
            };
            if is_markup && self.depth < MAX_DEPTH {
                self.program.code(copied..at);
                at = self.markup_in_code(at);
                copied = at;
                continue;
            }
            match byte {
                b'{' => open += 1,
                b'}' if open == 0 => break,
                b'}' => open -= 1,
                _ => {}
            }
            if !byte.is_ascii_whitespace() && !is_at(text, at, "//") && !is_at(text, at, "/*") {
                last = byte;
            }
            at = if is_at(text, at, "@\"") { find(text, at + 2, "\"") + 1 } else { step(text, at) };
        }
        self.depth -= 1;
        self.program.code(copied..at).glue("\n");
        (at + 1).min(text.len())
    }

    fn markup_in_code(&mut self, at: usize) -> usize {
        let text = self.text;
        match text.as_bytes()[at..] {
            [b'<', b'!', ..] => after(text, at, "-->"),
            [b'<', ..] => self.markup(at, Reach::Element),
            [b'@', b':', ..] => self.markup(at + 2, Reach::Line).max(line_end(text, at)),
            // `@<p>…</p>` is a value.
            [b'@', b'<', ..] => {
                self.program.glue("() => {\n");
                let end = self.markup(at + 1, Reach::Element);
                self.program.glue("}");
                end
            }
            _ => self.transition(at),
        }
    }

    pub(super) fn expression(&mut self, start: usize, end: usize) {
        if start < end {
            self.program.glue("_ = ").code(start..end).glue(";\n");
        }
    }
}

//! Svelte's markup: `{…}`, its blocks, and directives such as `use:action`.

use std::ops::Range;

use super::markup::{
    SCOPE_BODY, SCOPE_END, SCOPE_START, comment, component_call, expression, is_name, raw_element,
};
use crate::lang::scanning::code::{closing, step};
use crate::lang::scanning::tags::{Attribute, Braces, Tag};
use crate::lang::scanning::{after, is_at, skip_space, word_end};
use crate::lang::template::{Component, Program};

/// How deep snippets are listed.
const MAX_DEPTH: usize = 64;

pub(super) fn write(program: &mut Program<'_>) {
    program.component = Some(Component::Module);
    let text = program.text;
    let mut writer = SvelteWriter { program, blocks: Vec::new() };
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'<', b'{', &text.as_bytes()[at..]) {
        at = writer.markup(at + found).min(text.len());
    }
    while writer.close(0..0) {}
}

struct SvelteWriter<'p, 't> {
    program: &'p mut Program<'t>,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
enum Block {
    Scope,
    Snippet,
}

impl SvelteWriter<'_, '_> {
    /// Writes what starts here, and gives the place after it.
    fn markup(&mut self, at: usize) -> usize {
        let text = self.program.text;
        if is_at(text, at, "{") {
            return self.braces(at);
        }
        if let Some(end) = comment(self.program, at) {
            return end;
        }
        let is_script = is_at(text, at, "<script");
        let braces = if is_script { Braces::Text } else { Braces::CodeAnywhere };
        let Some(tag) = Tag::at(text, at, braces) else { return at + 1 };
        if let Some(end) = raw_element(self.program, &tag) {
            return end;
        }
        component_call(self.program, &tag);
        tag.attributes.iter().for_each(|attribute| self.attribute(attribute));
        tag.range.end
    }

    fn attribute(&mut self, Attribute { name, value }: &Attribute) {
        let text = self.program.text;
        let written = text[name.clone()].split('|').next().unwrap_or_default();
        if let Some((directive, subject)) =
            written.split_once(':').filter(|(_, subject)| is_name(subject))
        {
            let start = name.start + directive.len() + 1;
            let subject = start..start + subject.len();
            match directive {
                "use" | "transition" | "in" | "out" | "animate" => {
                    self.program.glue("new ").code(subject).glue(";\n");
                }
                "bind" | "class" if value.is_empty() => expression(self.program, subject),
                "let" if value.is_empty() => {
                    self.program.glue("for (const ").code(subject).glue(" of _);\n");
                    return;
                }
                _ => {}
            }
        }
        let mut at = name.start;
        while let Some(found) = text.get(at..value.end).and_then(|rest| rest.find('{')) {
            at = self.braces(at + found);
        }
    }

    /// Writes the `{…}` that starts here, and gives the place after it.
    fn braces(&mut self, open: usize) -> usize {
        let text = self.program.text;
        let sign = skip_space(text, open + 1);
        if is_at(text, sign, "/") && !is_at(text, sign, "/*") && !is_at(text, sign, "//") {
            let end = after(text, open, "}");
            self.close(open..end);
            return end;
        }
        let end = closing(text, open);
        if !text[sign..].starts_with(['#', ':', '@']) {
            expression(self.program, open + 1..end);
            return end + 1;
        }
        let rest = word_end(text, sign + 1)..end;
        match &text[sign..rest.start] {
            "#snippet" if self.blocks.len() >= MAX_DEPTH => self.open_scope(0..0),
            "#snippet" => {
                self.program.stand_in(open..rest.start, "function").code(rest).glue("{\n");
                self.blocks.push(Block::Snippet);
            }
            "#each" => self.each(rest),
            "#await" => {
                let split =
                    ["then", "catch"].iter().find_map(|word| keyword(text, rest.clone(), word));
                let split = split.unwrap_or(end..end);
                expression(self.program, rest.start..split.start);
                self.open_scope(split.end..end);
            }
            ":then" | ":catch" => {
                self.close(0..0);
                self.open_scope(rest);
            }
            "#if" | "#key" => {
                expression(self.program, rest);
                self.open_scope(0..0);
            }
            ":else" => {
                let condition = keyword(text, rest.clone(), "if").map_or(end, |word| word.end);
                expression(self.program, condition..end);
            }
            "@const" => {
                self.program.glue("let").code(rest).glue("\n;\n");
            }
            _ => expression(self.program, rest),
        }
        end + 1
    }

    /// `lines as line, index (key)`.
    fn each(&mut self, rest: Range<usize>) {
        let text = self.program.text;
        let mut split = keyword(text, rest.clone(), "as").unwrap_or(rest.end..rest.end);
        // Any earlier `as` is TypeScript's.
        while let Some(later) = keyword(text, split.end..rest.end, "as") {
            split = later;
        }
        let key = top_level(text, split.end..rest.end)
            .find(|at| is_at(text, *at, "("))
            .unwrap_or(rest.end);
        expression(self.program, rest.start..split.start);
        self.open_scope(split.end..key);
        expression(self.program, key..rest.end);
    }

    fn open_scope(&mut self, locals: Range<usize>) {
        self.program.glue(SCOPE_START).code(locals).glue(SCOPE_BODY);
        self.blocks.push(Block::Scope);
    }

    /// Ends the innermost block at this tag. False if there is none.
    fn close(&mut self, tag: Range<usize>) -> bool {
        match self.blocks.pop() {
            Some(Block::Scope) => self.program.glue(SCOPE_END),
            Some(Block::Snippet) => self.program.stand_in(tag, "}").glue("\n"),
            None => return false,
        };
        true
    }
}

/// The first place where this word stands in the range, after a blank and outside brackets.
fn keyword(text: &str, range: Range<usize>, word: &str) -> Option<Range<usize>> {
    let stands_at = |at: &usize| {
        text.as_bytes()[*at].is_ascii_whitespace()
            && is_at(text, at + 1, word)
            && word_end(text, at + 1) == at + 1 + word.len()
    };
    top_level(text, range).find(stands_at).map(|blank| blank + 1..blank + 1 + word.len())
}

/// The offsets in the range that lie in no bracket or string, and those at which one opens.
fn top_level(text: &str, range: Range<usize>) -> impl Iterator<Item = usize> {
    let next = move |at: &usize| match text.as_bytes().get(*at)? {
        b'(' | b'[' | b'{' => Some(closing(text, *at) + 1),
        _ => Some(step(text, *at)),
    };
    std::iter::successors(Some(range.start), next).take_while(move |at| *at < range.end)
}

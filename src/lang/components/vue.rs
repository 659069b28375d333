//! Vue's templates: `{{ … }}`, directives, and components in either spelling.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::elements::is_kebab_component;
use super::markup::{
    SCOPE_BODY, SCOPE_END, SCOPE_START, comment, component_call, expression, is_name, raw_element,
};
use crate::lang::scanning::tags::{Attribute, Braces, Tag, TagForm};
use crate::lang::scanning::{find, is_at};
use crate::lang::template::{Alias, Component, Program};

pub(super) fn write(program: &mut Program<'_>) {
    program.component = Some(Component::Module);
    let text = program.text;
    let mut writer = VueWriter { program, open: Vec::new(), kebab_tags: Vec::new() };
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'<', b'{', &text.as_bytes()[at..]) {
        at = writer.markup(at + found).min(text.len());
    }
    writer.close_to(0);
    writer.alias_kebab_tags();
}

struct VueWriter<'p, 't> {
    program: &'p mut Program<'t>,
    open: Vec<Element<'t>>,
    kebab_tags: Vec<&'t str>,
}

struct Element<'t> {
    name: &'t str,
    /// What ends each scope that its directives opened.
    scope_ends: Vec<&'static str>,
}

impl VueWriter<'_, '_> {
    /// Writes what starts here, and gives the place after it.
    fn markup(&mut self, at: usize) -> usize {
        let text = self.program.text;
        if is_at(text, at, "{{") && !self.open.is_empty() {
            let end = find(text, at, "}}");
            expression(self.program, at + 2..end);
            return end + 2;
        }
        if let Some(end) = comment(self.program, at) {
            return end;
        }
        if !is_at(text, at, "<") {
            return at + 1;
        }
        let Some(tag) = Tag::at(text, at, Braces::Text) else { return at + 1 };
        let name = &text[tag.name.clone()];
        if tag.form == TagForm::End {
            let unclosed = self.open.iter().rev().take(64).position(|open| open.name == name);
            self.close_to(self.open.len() - unclosed.map_or(0, |unclosed| unclosed + 1));
            return tag.range.end;
        }
        if let Some(end) = raw_element(self.program, &tag) {
            return end;
        }
        let is_html =
            name == "template" && tag.value(text, "lang").is_none_or(|lang| lang == "html");
        let is_verbatim = tag.attributes.iter().any(|each| &text[each.name.clone()] == "v-pre");
        if tag.opens(text) && (is_verbatim || (self.open.is_empty() && !is_html)) {
            let end = find(text, tag.range.end, &format!("</{name}"));
            if name == "template" && !is_verbatim {
                self.program.unread.push((tag.range.end..end).into());
            }
            return end + 1;
        }
        self.element(&tag);
        tag.range.end
    }

    fn element(&mut self, tag: &Tag) {
        let text = self.program.text;
        let name = &text[tag.name.clone()];
        if is_kebab_component(name) {
            // One word goes by its `<` too, or a prop of that name would pass for the component:
            //     <post :post="post" />
            let start = if name.contains('-') { tag.name.start } else { tag.range.start };
            self.program.glue("new ").stand_in(start..tag.name.end, "X").glue(";\n");
            self.kebab_tags.push(&text[start..tag.name.end]);
        } else {
            component_call(self.program, tag);
        }
        let scope_ends = tag.attributes.iter().filter_map(|each| self.directive(each)).collect();
        self.open.push(Element { name, scope_ends });
        if !tag.opens(text) {
            self.close_to(self.open.len() - 1);
        }
    }

    /// Gives what ends the scope that the attribute opens, if it opens one.
    fn directive(&mut self, Attribute { name, value }: &Attribute) -> Option<&'static str> {
        let text = self.program.text;
        let written = &text[name.clone()];
        let starts =
            |prefixes: [&str; 2]| prefixes.iter().any(|prefix| written.starts_with(prefix));
        if value.is_empty() {
            // `:total` is short for `:total="total"`.
            if written.strip_prefix(':').is_some_and(is_name) {
                expression(self.program, name.start + 1..name.end);
            }
        } else if written == "v-for" {
            return self.repetition(value.clone());
        } else if starts(["#", "v-slot"]) || written == "slot-scope" {
            self.program.glue(SCOPE_START).code(value.clone()).glue(SCOPE_BODY);
            return Some(SCOPE_END);
        } else if starts(["@", "v-on:"]) {
            self.program.glue("{").code(value.clone()).glue("\n}\n");
        } else if starts([":", "v-"]) || (written == "ref" && is_name(&text[value.clone()])) {
            expression(self.program, value.clone());
        }
        None
    }

    /// `line in lines`, or `(line, index) of lines`.
    fn repetition(&mut self, value: Range<usize>) -> Option<&'static str> {
        let written = &self.program.text[value.clone()];
        let split = [" in ", " of "].iter().filter_map(|word| written.find(word)).min()?;
        let (locals, source) =
            (value.start..value.start + split, value.start + split + 4..value.end);
        if is_name(written[..split].trim()) {
            self.program.glue("for (const ").code(locals).glue(" of ").code(source).glue(") {\n");
            return Some("}\n");
        }
        let (start, end) =
            if written.trim_start().starts_with('(') { ("(", "") } else { ("((", ")") };
        self.program.glue(start).code(locals).glue(end).glue(" => {\n");
        expression(self.program, source);
        Some(SCOPE_END)
    }

    fn close_to(&mut self, depth: usize) {
        for element in self.open.drain(depth..).rev() {
            for end in element.scope_ends.iter().rev() {
                self.program.glue(end);
            }
        }
    }

    /// `<cart-line>` means `CartLine`, if the file names such a thing.
    fn alias_kebab_tags(self) {
        let capitalised = |tag: &str| -> String {
            let words = tag
                .trim_start_matches('<')
                .split('-')
                .map(|word| word.split_at(word.ceil_char_boundary(1)));
            words.map(|(first, rest)| first.to_uppercase() + rest).collect()
        };
        let tags: FxHashMap<_, _> =
            self.kebab_tags.iter().map(|tag| (capitalised(tag), *tag)).collect();
        let mut seen = FxHashSet::default();
        for name in self.program.text.split(|letter: char| !letter.is_alphanumeric()) {
            let Some(alias) = tags.get(name) else { continue };
            if seen.insert(name) {
                self.program.aliases.push(Alias { name, alias });
            }
        }
    }
}

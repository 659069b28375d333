//! Reads the tags of HTML, XML and the templates that look like them. Pairs none of them.

use std::ops::Range;

use super::code::closing;
use super::{after, find, is_at, skip, skip_space};

/// The elements of HTML that have no end tag.
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";

pub(in crate::lang) struct Tag {
    pub(in crate::lang) range: Range<usize>,
    pub(in crate::lang) name: Range<usize>,
    pub(in crate::lang) form: TagForm,
    pub(in crate::lang) attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lang) enum TagForm {
    Start,
    End,
    SelfClosing,
}

pub(in crate::lang) struct Attribute {
    pub(in crate::lang) name: Range<usize>,
    /// Without its quotes. Empty if there is none.
    pub(in crate::lang) value: Range<usize>,
}

/// What braces mean inside a tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lang) enum Braces {
    Text,
    /// They hold code, where they are not in quotes.
    Code,
    /// They hold code, in quotes too.
    CodeAnywhere,
}

impl Tag {
    /// The tag that starts with the `<` at this offset, if one does.
    pub(in crate::lang) fn at(text: &str, start: usize, braces: Braces) -> Option<Self> {
        let is_end = is_at(text, start, "</");
        let first = if is_end { start + 2 } else { start + 1 };
        let letter = *text.as_bytes().get(first)?;
        if !(letter.is_ascii_alphabetic() || matches!(letter, b'_' | b'>') || !letter.is_ascii()) {
            return None;
        }
        let name = first..skip(text, first, |byte| {
            !byte.is_ascii_whitespace() && !b"/<>{".contains(&byte)
        });
        let (mut at, mut attributes) = (skip_space(text, name.end), Vec::new());
        // A `<` shows that the tag was left open.
        while text.as_bytes().get(at).is_some_and(|byte| !matches!(byte, b'>' | b'<')) {
            let (attribute, end) = Attribute::at(text, at, braces);
            attributes.push(attribute);
            at = skip_space(text, end);
        }
        let form = match (is_end, text[..at].ends_with('/')) {
            (true, _) => TagForm::End,
            (false, true) => TagForm::SelfClosing,
            (false, false) => TagForm::Start,
        };
        let end = at + usize::from(is_at(text, at, ">"));
        Some(Self { range: start..end, name, form, attributes })
    }

    /// The value of an attribute, unless that is empty.
    pub(in crate::lang) fn value<'t>(&self, text: &'t str, name: &str) -> Option<&'t str> {
        let mut all = self.attributes.iter();
        let found =
            all.find(|attribute| text[attribute.name.clone()].eq_ignore_ascii_case(name))?;
        Some(text[found.value.clone()].trim()).filter(|value| !value.is_empty())
    }

    /// Whether HTML expects an end tag for it.
    pub(in crate::lang) fn opens(&self, text: &str) -> bool {
        self.form == TagForm::Start && !is_void(&text[self.name.clone()])
    }

    /// What follows a `<script>` or a `<style>`, in which no tag counts.
    pub(in crate::lang) fn raw_content(&self, text: &str) -> Option<Range<usize>> {
        let name = &text[self.name.clone()];
        let is_raw = matches!(name, "script" | "style" | "SCRIPT" | "STYLE");
        let content = || self.range.end..find(text, self.range.end, &format!("</{name}"));
        (is_raw && self.form == TagForm::Start).then(content)
    }
}

pub(in crate::lang) fn is_void(name: &str) -> bool {
    VOID.split(' ').any(|void| void == name)
}

impl Attribute {
    /// The attribute that starts here, and its end.
    fn at(text: &str, start: usize, braces: Braces) -> (Self, usize) {
        let has_code = braces != Braces::Text;
        let ends_name = |byte: u8| byte.is_ascii_whitespace() || b"=<>".contains(&byte);
        let name = start..until(text, start, has_code, ends_name);
        let equals = skip_space(text, name.end);
        if !is_at(text, equals, "=") {
            let end = name.end;
            return (Self { name, value: end..end }, end);
        }
        let first = skip_space(text, equals + 1);
        if let Some(&quote @ (b'"' | b'\'')) = text.as_bytes().get(first) {
            let end = until(text, first + 1, braces == Braces::CodeAnywhere, |byte| byte == quote);
            return (Self { name, value: first + 1..end }, (end + 1).min(text.len()));
        }
        let end = until(text, first, has_code, |byte| byte.is_ascii_whitespace() || byte == b'>');
        (Self { name, value: first..end }, end)
    }
}

/// The first byte that ends something, outside braces if those hold code.
fn until(text: &str, mut at: usize, has_code: bool, ends: impl Fn(u8) -> bool) -> usize {
    while let Some(&byte) = text.as_bytes().get(at).filter(|byte| !ends(**byte)) {
        at = if byte == b'{' && has_code { closing(text, at) + 1 } else { at + 1 };
    }
    at.min(text.len())
}

pub(in crate::lang) enum Markup {
    Tag(Tag),
    Comment(Range<usize>),
}

/// The next tag or comment of a document that holds no code.
pub(in crate::lang) fn next_markup(text: &str, mut at: usize) -> Option<Markup> {
    loop {
        at += memchr::memchr(b'<', text.as_bytes().get(at..)?)?;
        if is_at(text, at, "<!--") {
            return Some(Markup::Comment(at..after(text, at + 4, "-->")));
        }
        match Tag::at(text, at, Braces::Text) {
            Some(tag) if !tag.name.is_empty() => return Some(Markup::Tag(tag)),
            _ if is_at(text, at, "<![CDATA[") => at = after(text, at, "]]>"),
            _ => at += 1,
        }
    }
}

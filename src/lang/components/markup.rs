//! What the markup of all components has: comments, scripts, expressions and other components.

use std::ops::Range;

use crate::lang::scanning::tags::{Tag, TagForm};
use crate::lang::scanning::{after, is_at};
use crate::lang::template::Program;

/// Opens a scope whose locals are the parameters that follow.
pub(super) const SCOPE_START: &str = "((";
pub(super) const SCOPE_BODY: &str = ") => {\n";
pub(super) const SCOPE_END: &str = "});\n";

pub(super) fn expression(program: &mut Program<'_>, range: Range<usize>) {
    let code = program.text[range.clone()].trim();
    let is_comment = code.starts_with("/*") && code.ends_with("*/");
    if is_comment {
        program.code(range).glue("\n");
    } else if !code.is_empty() {
        // An array can also hold `...spread`.
        program.glue("[").code(range).glue("\n];\n");
    }
}

/// Writes the comment that starts here, if one does, and gives its end.
pub(super) fn comment(program: &mut Program<'_>, at: usize) -> Option<usize> {
    if !is_at(program.text, at, "<!--") {
        return None;
    }
    let end = after(program.text, at + 4, "-->");
    program.stand_in(at..end, "/**/");
    Some(end)
}

/// Writes the script that this tag starts, or a mark for its style sheet. Gives the end of either.
pub(super) fn raw_element(program: &mut Program<'_>, tag: &Tag) -> Option<usize> {
    let text = program.text;
    let content = tag.raw_content(text)?;
    let is_data = |name| tag.value(text, name).is_some_and(|value| value.contains("json"));
    if text[tag.name.clone()].eq_ignore_ascii_case("style") {
        program.stand_in(content.clone(), "debugger").glue(";\n");
    } else if !is_data("type") && !is_data("lang") {
        program.code(content.clone()).glue("\n;\n");
    }
    Some(content.end)
}

/// A tag with a capital or a dot calls a component.
pub(super) fn component_call(program: &mut Program<'_>, tag: &Tag) {
    let name = &program.text[tag.name.clone()];
    let is_path = name.chars().all(|letter| letter.is_alphanumeric() || "._$".contains(letter));
    if tag.form != TagForm::End
        && is_path
        && (name.starts_with(char::is_uppercase) || name.contains('.'))
    {
        program.glue("new ").code(tag.name.clone()).glue(";\n");
    }
}

/// Whether a text is one name of JavaScript.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric())
        && text.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
        && !matches!(text, "class" | "for" | "in" | "default" | "new" | "delete" | "if" | "switch")
}

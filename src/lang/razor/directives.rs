//! Writes the directives of Razor, which speak of the class or the file rather than the markup.

use super::writer::{CLASS_START, METHOD_START, RazorWriter};
use crate::lang::descriptor::lists;
use crate::lang::scanning::{is_at, line_end, skip_blanks, skip_space, word_end};
use crate::lang::template::Component;

/// Those that name no code.
const INERT: &str = "page namespace typeparam rendermode preservewhitespace addTagHelper removeTagHelper tagHelperPrefix";

/// Gives the place after the directive whose `@` stands here. `None` if this word starts none.
pub(super) fn write(writer: &mut RazorWriter<'_, '_>, at: usize, word: &str) -> Option<usize> {
    let text = writer.text;
    let word_ends = at + 1 + word.len();
    let (rest, brace) = (skip_blanks(text, word_ends), skip_space(text, word_ends));
    if writer.depth > 0 {
        return None;
    }
    if matches!(word, "code" | "functions") && is_at(text, brace, "{") {
        writer.program.component = Some(Component::Class);
        writer.program.glue("}\n");
        let end = writer.code(brace + 1);
        writer.program.glue(METHOD_START);
        return Some(end);
    }
    let before = text[..at].trim_end_matches([' ', '\t']);
    if !(before.is_empty() || before.ends_with('\n')) || is_at(text, word_ends, ".") {
        return None;
    }
    let end = line_end(text, rest);
    let argument = rest..rest + text[rest..end].trim_end().trim_end_matches(';').len();
    let program = &mut *writer.program;
    match word {
        "using" if !is_at(text, rest, "(") => {
            program.glue("}}\n").code(at + 1..argument.end).glue(";\n");
            program.glue(CLASS_START).glue(METHOD_START);
        }
        "inject" => {
            program.component = Some(Component::Class);
            program.glue("}\n").code(argument).glue(";\n").glue(METHOD_START);
        }
        "model" | "inherits" | "implements" | "layout" if !argument.is_empty() => {
            program.glue("_ = typeof(").code(argument).glue(");\n");
        }
        "attribute" => {
            program.glue("}\n").code(argument).glue(METHOD_START);
        }
        // Its braces and what they hold are read as markup.
        "section" => return Some(word_end(text, rest)),
        _ if lists(INERT, word) => {}
        _ => return None,
    }
    Some(end)
}

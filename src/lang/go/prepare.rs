//! Rewrites the forms of Go that are newer than the grammar.

use memchr::memmem;

use crate::lang::syntax::is_word_byte;

pub(super) fn prepare(text: &str, source: &mut [u8]) {
    // The grammar wants a type in `new(…)`. Under another name, `new(limit())` is a plain call.
    for at in memmem::find_iter(text.as_bytes(), b"new(") {
        let starts_word = at == 0 || !is_word_byte(source[at - 1]);
        if starts_word && !starts_type(&text[at + "new(".len()..]) {
            source[at] = b'N';
        }
    }
    for at in memmem::find_iter(text.as_bytes(), b"\nfunc (") {
        if let Some(parameters) = type_parameters_of_method(&text[at..]) {
            source[at + parameters.start..at + parameters.end].fill(b' ');
        }
    }
}

fn starts_type(code: &str) -> bool {
    let rest = code.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.'));
    match &code[..code.len() - rest.len()] {
        "" => rest.starts_with(['[', '*', '<']),
        "map" | "chan" | "func" | "struct" | "interface" => true,
        name => !name.starts_with(|c: char| c.is_ascii_digit()) && rest.starts_with([')', '[']),
    }
}

/// Where `[T any]` stands in `func (l List) Fold[T any](z T) T`.
fn type_parameters_of_method(method: &str) -> Option<std::ops::Range<usize>> {
    let line = method.split_inclusive('\n').nth(1)?;
    let after_receiver = line.split_once(") ")?.1;
    let rest = after_receiver.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let length = rest.strip_prefix('[')?.find("](")? + "[]".len();
    let start = "\n".len() + line.len() - rest.len();
    Some(start..start + length)
}

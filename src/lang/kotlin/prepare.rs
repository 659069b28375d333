//! Rewrites the everyday forms at which the grammar loses the rest of a class.

const MODIFIERS: [&str; 14] = [
    "by", "final", "open", "inner", "actual", "expect", "override", "operator", "external", "internal",
    "abstract", "sealed", "inline", "suspend",
];

pub(super) fn prepare(text: &str, source: &mut [u8]) {
    join_lines(text, source);
    // A modifier that is used as a name becomes an ordinary word.
    for (at, word) in MODIFIERS.iter().flat_map(|word| text.match_indices(word)) {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        if is_whole && (after.starts_with(['.', ')', ',', '[', '?', '!']) || after.starts_with(" =")) {
            source[at] = source[at].to_ascii_uppercase();
        }
    }
}

/// Blanks what parts a class from its primary constructor, or a property from its accessor.
fn join_lines(text: &str, source: &mut [u8]) {
    // Where the last line of code ended, and whether it was the bare head of a class.
    let (mut start, mut code_end, mut is_class) = (0, 0, false);
    for line in text.split('\n') {
        let code = line.trim_ascii();
        let has_word = |wanted| code.split([' ', '(']).take(6).any(|word| word == wanted);
        let is_annotation = code.starts_with('@') && !has_word("class") && !has_word("constructor");
        let is_lone = is_annotation && !has_word("val") && !has_word("var");
        if !code.is_empty() && !code.starts_with(['/', '*']) && !is_lone {
            let is_accessor = code.starts_with("get()") || code.starts_with("set(");
            if is_class && has_word("constructor") {
                source[code_end..start].fill(b' ');
            } else if is_accessor && text[code_end..start].trim_ascii_start().starts_with('@') {
                source[code_end + 1..start].fill(b' ');
            }
            code_end = start + line.len();
            is_class = has_word("class") && !code.contains(['{', '(', '/']);
        }
        start += line.len() + 1;
    }
}

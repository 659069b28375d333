//! How a line of code stands to its neighbours, by the conventions that languages share. Judges the
//! text of one line, without its indentation or a trailing comment.

/// Whether the line only ends a block: `}`, `});`, `end`.
pub(crate) fn closes_block(code: &str) -> bool {
    let word = code.trim_matches([')', ']', '}', ';', ',', '?', ' ']);
    let is_tag = code.starts_with("</") || matches!(code, "/>" | ">");
    !code.is_empty() && (is_tag || matches!(word, "" | "end" | "fi" | "done" | "esac"))
}

/// Whether the line starts a further clause of the statement above: `} else {`, `except E:`.
pub(crate) fn starts_clause(code: &str) -> bool {
    const CLAUSES: [&str; 9] =
        ["else", "elif", "elsif", "elseif", "except", "catch", "finally", "rescue", "ensure"];
    let word = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    code.starts_with([')', ']', '}']) || word.is_some_and(|word| CLAUSES.contains(&word))
}

/// Whether statements follow, even inside an open bracket: `each(function (item) {`.
pub(crate) fn opens_block(code: &str) -> bool {
    ["{", "=>", "->", " do"].iter().any(|ending| code.ends_with(ending))
}

/// Whether one expression runs from the first line into the second.
pub(crate) fn runs_on(code: &str, next: &str) -> bool {
    const ENDINGS: [&str; 6] = ["&&", "||", " +", "=", "\\", "."];
    const OPENINGS: [&str; 6] = [".", "?", "&&", "||", "+ ", ": "];
    next == "{"
        || ENDINGS.iter().any(|ending| code.ends_with(ending))
        || OPENINGS.iter().any(|opening| next.starts_with(opening)) && !next.starts_with("...")
}

/// How many more round and square brackets the line opens than it closes, outside double quotes.
pub(crate) fn open_brackets(code: &str) -> i32 {
    let outside_quotes = code.split('"').step_by(2).flat_map(str::bytes);
    let change = |byte| match byte {
        b'(' | b'[' => 1,
        b')' | b']' => -1,
        _ => 0,
    };
    outside_quotes.map(change).sum()
}

//! Rewrites the everyday forms at which the grammar loses the rest of a class.

use crate::lang::scanning::lines_with_starts;

const SOFT_KEYWORDS: [&str; 16] = [
    "by", "get", "set", "final", "open", "inner", "actual", "expect", "override", "operator",
    "external", "internal", "abstract", "sealed", "inline", "suspend",
];
const DECLARING: [&str; 7] = ["class", "object", "interface", "constructor", "fun", "val", "var"];

pub(super) fn prepare(text: &str, source: &mut [u8]) {
    part_declarations(text, source);
    end_inline_members(text, source);
    super::annotations::detach_at_top_level(text, source);
    rewrite_newer_forms(text, source);
    // A name that the grammar would take for a keyword becomes an ordinary word.
    let mut at = 0;
    for word in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
        let before = &text.as_bytes()[..at];
        let is_name = match (word, &text.as_bytes()[at + word.len()..]) {
            ([b'i', b'n', b'0'..=b'9' | b'_', ..], _) | (b"open", [b'(', ..]) | (b"dynamic", _) => {
                true
            }
            (_, [b'(', ..]) if before.ends_with(b"fun ") || before.ends_with(b".") => {
                SOFT_KEYWORDS.iter().any(|keyword| keyword.as_bytes() == word)
            }
            (_, [b'.' | b')' | b',' | b'[' | b'?' | b'!', ..] | [b' ', b'=', ..]) => {
                SOFT_KEYWORDS.iter().any(|keyword| keyword.as_bytes() == word)
            }
            _ => false,
        };
        if is_name {
            source[at].make_ascii_uppercase();
        }
        at += word.len() + 1;
    }
}

/// Rewrites what Kotlin has gained since the grammar was written.
fn rewrite_newer_forms(text: &str, source: &mut [u8]) {
    for (start, line) in lines_with_starts(text) {
        let shown = &mut source[start..start + line.len()];
        let code = line.trim_ascii();
        // A guard, as in `is Click if event.twice ->`, becomes one more condition.
        if let Some((condition, _)) = line.split_once(" ->")
            && let Some(guard) = condition.find(" if ")
            && !condition[..guard].contains(['=', '{', '(', '"'])
            && !condition[..guard].trim_ascii().is_empty()
        {
            match condition[..guard].strip_suffix("else") {
                Some(indent) => shown[indent.len()..guard + " if".len()].fill(b' '),
                None => shown[guard..guard + " if".len()].copy_from_slice(b",  "),
            }
        }
        // `context(log: Logger)` above a function. A test's `context("…") {` is a call.
        if code.starts_with("context(")
            && let Some(end) = line.find(')')
            && !line[..end].contains('"')
            && (line[..end].contains(": ") || has_word(line[end + 1..].trim_ascii(), &DECLARING))
        {
            shown[..=end].fill(b' ');
        }
        // In `$$"${mail.host}"`, a single dollar is plain text.
        if let Some(quote) = line.find("$$\"")
            && !line[..quote].contains('"')
        {
            let dollars = line[..quote].trim_end_matches('$').len();
            shown[dollars..].iter_mut().filter(|byte| **byte == b'$').for_each(|byte| *byte = b' ');
        }
        // In an annotation, the grammar knows no empty array, nor a comma at an array's end.
        if code.ends_with(',') && text[start + line.len()..].trim_ascii_start().starts_with(']') {
            shown[line.trim_ascii_end().len() - 1] = b' ';
        }
        for (at, _) in line.match_indices("[]") {
            if line[..at].ends_with(['(', ' ']) && !line[..at].contains('"') {
                shown[at..at + 2].copy_from_slice(b"00");
            }
        }
    }
}

/// Joins a class to its constructor and a property to its accessor, and parts other declarations
/// with a semicolon where the grammar would read on, as through an infix call.
fn part_declarations(text: &str, source: &mut [u8]) {
    // The last line of code that is no lone annotation, and where it ends.
    let (mut last, mut last_end) = ("", 0);
    for (start, line) in lines_with_starts(text) {
        let code = line.trim_ascii();
        let is_lone = code.starts_with('@') && !has_word(code, &DECLARING);
        if !code.is_empty() && !code.starts_with(['/', '*']) && !is_lone {
            let is_bare_class = has_word(last, &["class", "object"]) && !last.contains(['{', '(']);
            let is_annotated = text[last_end..start].contains('@');
            let is_accessor = code.starts_with("get()") || code.starts_with("set(");
            let is_whole =
                !last.contains("//") && last.ends_with(|c: char| c.is_alphanumeric() || c == ')');
            let starts_anew = has_word(code, &DECLARING)
                && (is_annotated || is_bare_class || has_word(code, &["companion"]));
            if (is_bare_class && has_word(code, &["constructor"]))
                || (is_accessor && is_annotated && last_end > 0)
            {
                source[last_end..start].fill(b' ');
            } else if is_whole && starts_anew && (is_bare_class || last.contains(" = ")) {
                source[last_end] = b';';
            }
            (last, last_end) = (code, start + line.len());
        }
    }
}

/// Ends the last member of a body that closes on its own line, as in `object A { val n = 1 }`: the
/// grammar wants a line end or a semicolon there. A brace that an earlier line opened may be any
/// block's, and every block allows the semicolon.
fn end_inline_members(text: &str, source: &mut [u8]) {
    for (start, line) in lines_with_starts(text) {
        // For each brace that this line has left open, whether it starts a type's body.
        let (mut bodies, mut head, mut is_quoted) = (Vec::new(), 0, false);
        let mut bytes = line.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                b'{' => {
                    let mut words = line[head..at].split([' ', '(']);
                    bodies.push(words.any(|word| ["class", "object", "interface"].contains(&word)));
                    head = at + 1;
                }
                b'}' => {
                    let member = line[..at].strip_suffix(' ').map(str::trim_ascii_end);
                    let is_open =
                        member.is_some_and(|line| !line.is_empty() && !line.ends_with(['{', ';']));
                    if bodies.pop() != Some(false) && is_open {
                        source[start + at - 1] = b';';
                    }
                    head = at + 1;
                }
                _ => {}
            }
        }
    }
}

fn has_word(code: &str, wanted: &[&str]) -> bool {
    code.split([' ', '(']).take(6).any(|word| wanted.contains(&word))
}

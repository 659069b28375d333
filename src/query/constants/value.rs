//! Cuts a constant's value out of its definition.

use crate::facts::{DefId, Facts, words};
use crate::lang::Kind;
use crate::source::Text;
use crate::span::Span;

/// The most characters that are kept of a value.
const VALUE_LIMIT: usize = 160;

/// The value on one line, without comments. `None` for what is no constant, and for a value that
/// tells nothing, as in `STATE_OPEN = "open"` or `STATE_OPEN = 2`.
pub(super) fn value_of(text: &Text, facts: &Facts, id: DefId) -> Option<String> {
    written_value(text, facts, id).filter(|_| !is_tag(text, facts, id))
}

/// Whether its number only tells it from its siblings: it is one of three in a row whose names start
/// alike, and that count up by one or are neighbouring bits.
fn is_tag(text: &Text, facts: &Facts, id: DefId) -> bool {
    let family =
        |id: DefId| facts.name(facts.definition(id).name).split_once('_').map(|name| name.0);
    let number = |place: u32| {
        let sibling = DefId(place);
        facts.definitions.get(place as usize)?;
        if family(id).is_none() || family(sibling) != family(id) {
            return None;
        }
        let value = written_value(text, facts, sibling)?.replace(['(', ')', ' '], "");
        match value.strip_prefix("1<<") {
            Some(bit) => 1_u64.checked_shl(bit.parse().ok()?),
            None => value.parse::<u64>().ok(),
        }
    };
    (id.0.saturating_sub(2)..=id.0).any(|first| match [first, first + 1, first + 2].map(number) {
        [Some(low), Some(middle), Some(high)] => {
            let counts = middle.checked_sub(low) == Some(1) && high.checked_sub(middle) == Some(1);
            let is_bits = written_value(text, facts, id)
                .is_some_and(|value| low == 1 || value.contains("<<"));
            counts
                || is_bits
                    && low.checked_mul(2) == Some(middle)
                    && middle.checked_mul(2) == Some(high)
        }
        _ => false,
    })
}

fn written_value(text: &Text, facts: &Facts, id: DefId) -> Option<String> {
    if !may_have(facts, id) {
        return None;
    }
    let definition = facts.definition(id);
    let name = facts.name(definition.name);
    let (start, end) =
        (text.line_start(definition.line), text.line_start(definition.lines.end + 1));
    let code = without_comments(text, facts, Span::from(start..end));
    let after_name = after_word(&code, name)?;
    let written = match definition.kind {
        // A macro with parameters is a function.
        Kind::Macro if !after_name.starts_with(char::is_whitespace) => return None,
        Kind::Macro => after_name,
        _ => match after_name.split_once('=')? {
            // `WIDTH, HEIGHT = 3, 4`, or a variant with no value of its own before one that has.
            (between, _) if between.trim_start().starts_with(',') => return None,
            (_, written) => written,
        },
    };
    let pieces = up_to_its_end(written).split_whitespace().filter(|piece| *piece != "\\");
    let value = pieces.take(VALUE_LIMIT).collect::<Vec<_>>().join(" ");
    // Some languages call every name that is not assigned again a constant.
    let is_plain = is_in_capitals(name) || !value.contains(['(', '{']);
    if !is_plain || value.contains("=>") || !tells_more(&value, name) {
        return None;
    }
    Some(match value.char_indices().nth(VALUE_LIMIT) {
        Some((cut, _)) => format!("{}…", &value[..cut]),
        None => value,
    })
}

/// Whether its kind and name allow it to be a constant.
pub(super) fn may_have(facts: &Facts, id: DefId) -> bool {
    let definition = facts.definition(id);
    match definition.kind {
        Kind::Constant | Kind::Macro => true,
        Kind::Variable | Kind::Field => is_in_capitals(facts.name(definition.name)),
        _ => false,
    }
}

pub(super) fn is_in_capitals(name: &str) -> bool {
    name.len() > 2 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn without_comments(text: &Text, facts: &Facts, span: Span) -> String {
    let first = facts.comments.partition_point(|comment| comment.end <= span.start);
    let (mut code, mut start) = (String::new(), span.start);
    for comment in facts.comments[first..].iter().take_while(|comment| comment.start < span.end) {
        code += Span { start, end: comment.start }.of(text.as_str());
        code.push('\n');
        start = comment.end;
    }
    code + Span { start, end: span.end }.of(text.as_str())
}

/// What follows the first place where the name stands as a whole word.
fn after_word<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    let is_inside_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    code.match_indices(name).find_map(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        (!before.ends_with(is_inside_word) && !after.starts_with(is_inside_word)).then_some(after)
    })
}

/// A value ends at a `;`, a `,` or a closing bracket that lies outside its own brackets and quotes.
fn up_to_its_end(written: &str) -> &str {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (at, letter) in written.char_indices() {
        match (quote, letter) {
            (Some(_), _) if is_escaped => {}
            (Some(open), _) if letter == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`' | '/') if letter != '/' || written[..at].trim().is_empty() => {
                quote = Some(letter);
            }
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth > 0 => depth -= 1,
            (None, ')' | ']' | '}' | ';') if depth == 0 => return &written[..at],
            // The comma of `Map<K, V>` is followed by neither a line's end nor an assignment.
            (None, ',') if depth == 0 && !written[..at].contains('<') => return &written[..at],
            _ => {}
        }
        is_escaped = !is_escaped && letter == '\\';
    }
    written.trim_end().trim_end_matches(',')
}

/// Whether the value holds a number, a sign or a word that its name does not.
fn tells_more(value: &str, name: &str) -> bool {
    let mut own = Vec::new();
    words::scan(name, |word, _| own.push(word.to_owned()));
    let (mut has_words, mut has_others) = (false, false);
    words::scan(value, |word, _| {
        has_words = true;
        has_others |= !own.iter().any(|known| known == word);
    });
    !value.is_empty() && (!has_words || has_others || value.contains(|c: char| c.is_ascii_digit()))
}

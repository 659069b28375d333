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
    let value = written_value(text, facts, id)?;
    if is_tag(text, facts, id) {
        return None;
    }
    Some(match assigned_again(text, facts, id) {
        Some(line) => format!("{value} but set again on line {line}"),
        None => value,
    })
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
    let (before, after) = around_word(&code, name)?;
    let written = match definition.kind {
        // A macro with parameters is a function.
        Kind::Macro if !after.starts_with(char::is_whitespace) => return None,
        Kind::Macro => after,
        // In `WIDTH, HEIGHT = 3, 4`, neither name stands beside its value.
        _ if after.trim_start().starts_with(',') => return None,
        _ if before.trim_end().ends_with(',') && !before.contains(['=', '{']) => return None,
        _ => up_to_its_end(after_assignment(after)?, shares_line(facts, id)),
    };
    let lines = written.lines().map(|line| line.trim_end_matches('\\').trim());
    let value =
        lines.filter(|line| !line.is_empty()).take(VALUE_LIMIT).collect::<Vec<_>>().join(" ");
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

fn shares_line(facts: &Facts, id: DefId) -> bool {
    let neighbours =
        [id.0.wrapping_sub(1), id.0 + 1].map(|place| facts.definitions.get(place as usize));
    neighbours.into_iter().flatten().any(|other| other.line == facts.definition(id).line)
}

/// The text on either side of the first place where the name stands as a whole word.
fn around_word<'a>(code: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let is_inside_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    code.match_indices(name).find_map(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let is_whole = !before.ends_with(is_inside_word) && !after.starts_with(is_inside_word);
        is_whole.then_some((before, after))
    })
}

/// What follows the first `=` that is no part of a type, as that of `Iterator<Item = u8>` is.
fn after_assignment(code: &str) -> Option<&str> {
    let mut depth = 0_u32;
    for (at, letter) in code.char_indices() {
        match letter {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            '=' if depth == 0 => return Some(&code[at + 1..]),
            _ => {}
        }
    }
    None
}

/// A value ends at a `;` or a closing bracket outside its own brackets and quotes. A comma ends it
/// only where another definition shares its line: alone, `PAIR = 3, 9` is a tuple.
fn up_to_its_end(written: &str, shares_line: bool) -> &str {
    let all = written.trim_end().trim_end_matches([',', ';']);
    // A raw string may hold any quote.
    if all.contains("#\"") {
        return all;
    }
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (at, letter) in all.char_indices() {
        match (quote, letter) {
            (Some(_), _) if is_escaped => {}
            (Some(open), _) if letter == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (None, '/') if all[..at].trim_start().is_empty() => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth > 0 => depth -= 1,
            (None, ')' | ']' | '}' | ';') if depth == 0 => return &all[..at],
            (None, ',') if depth == 0 && shares_line => return &all[..at],
            _ => {}
        }
        is_escaped = !is_escaped && letter == '\\';
    }
    all
}

/// The first line that assigns to the name and is no definition of it, as `LIMIT += 5` does.
fn assigned_again(text: &Text, facts: &Facts, id: DefId) -> Option<u32> {
    let name = facts.definition(id).name;
    let mut lines = text.as_str().match_indices(facts.name(name)).map(|(at, _)| text.line_at(at));
    lines.find(|&line| {
        let Some((before, after)) = around_word(text.line(line), facts.name(name)) else {
            return false;
        };
        let operand =
            after.trim_start().trim_start_matches(['+', '-', '*', '/', '|']).strip_prefix('=');
        let assigns =
            operand.is_some_and(|rest| !rest.starts_with(['=', '>']) && !rest.ends_with(','));
        let starts_statement = before.trim().is_empty() || before.trim_end().ends_with(':');
        let defines =
            || facts.definitions.iter().any(|other| other.line == line && other.name == name);
        assigns && starts_statement && !defines()
    })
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

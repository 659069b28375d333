//! Reads the strings and names that routes are declared with, in any grammar.

use super::Mention;
use crate::lang::Node;
use crate::span::Span;

/// No path is longer, and text that is added to itself must stop growing.
const MAX_TEXT: usize = 512;
/// How many sums and interpolations deep a text is followed.
const MAX_DEPTH: u8 = 16;

pub(in crate::lang) fn is_string(node: Node<'_>) -> bool {
    node.kind().contains("string") && node.text().ends_with(['"', '\'', '`', '#'])
}

/// The text that an expression gives. `known` has that of variables; any other part is `{?part}`.
pub(in crate::lang) fn text_of(node: Node<'_>, known: &dyn Fn(&str) -> Option<String>) -> String {
    let text = text_within(node, known, MAX_DEPTH);
    if text.len() > MAX_TEXT { super::UNKNOWN.to_owned() } else { text }
}

fn text_within(node: Node<'_>, known: &dyn Fn(&str) -> Option<String>, depth: u8) -> String {
    let Some(depth) = depth.checked_sub(1) else { return unknown(node.text()) };
    if let (Some(left), Some(right)) = (node.field("left"), node.field("right"))
        && node.field("operator").is_some_and(|operator| matches!(operator.text(), "+" | "."))
    {
        return text_within(left, known, depth) + &text_within(right, known, depth);
    }
    if !is_string(node) {
        return known(node.text()).unwrap_or_else(|| unknown(node.text()));
    }
    let (source, start) = (node.text(), node.span().start);
    let (mut text, mut done) = (String::new(), 0);
    let is_hole = |child: &Node<'_>| {
        matches!(child.kind(), "interpolation" | "template_substitution" | "variable_name")
    };
    for hole in node.named_children().filter(is_hole) {
        text += Span { start: done, end: hole.span().start - start }.of(source);
        let inner = hole.named_children().find(|part| !part.kind().ends_with("_brace"));
        text += &text_within(inner.unwrap_or(hole), known, depth);
        done = hole.span().end - start;
    }
    text += source.get(done as usize..).unwrap_or_default();
    unquoted(&text).to_owned()
}

/// What stands between the quotes, without a prefix such as `r` or `@`.
pub(in crate::lang) fn unquoted(literal: &str) -> &str {
    let Some(open) = literal.find(['"', '\'', '`']) else { return literal };
    let quote = char::from(literal.as_bytes()[open]);
    literal[open..].trim_end_matches('#').trim_matches(quote)
}

/// `{?base.url}` for a name, and `{?}` for any other expression.
pub(in crate::lang) fn unknown(expression: &str) -> String {
    let is_name = expression.len() <= 60
        && expression.chars().all(|letter| letter.is_alphanumeric() || "_.:".contains(letter));
    format!("{{?{}}}", if is_name { expression } else { "" })
}

/// The last name of `name`, `a.b.name` or `a::name`. `None` for any other expression.
pub(in crate::lang) fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    let is_name = |node: &Node<'_>| node.is_leaf() && node.kind().ends_with("identifier");
    let member =
        ["property", "attribute", "field", "name"].iter().find_map(|name| node.field(name));
    let is_access = || {
        let kinds = ["member", "attribute", "selector", "field_e", "scoped", "generic_name"];
        kinds.iter().any(|start| node.kind().starts_with(start))
    };
    if is_name(&node) {
        return Some(node);
    }
    if !is_access() {
        return None;
    }
    // C# writes `Run<T>` as a name with arguments, and with no field for either.
    let member = member.or_else(|| node.named_children().next())?;
    Some(member).filter(is_name).or_else(|| member.named_children().next().filter(is_name))
}

pub(in crate::lang) fn mention(name: Node<'_>) -> Mention {
    let rest = name.file_text().get(name.span().end as usize..).unwrap_or_default();
    let rest = rest[..rest.floor_char_boundary(MAX_TEXT)].lines().next().unwrap_or_default();
    let outside_quotes = rest.split(['"', '\'', '`']).step_by(2);
    let words = outside_quotes
        .flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let repeats = words.filter(|word| *word == name.text()).count() as u8;
    Mention { name: name.text().to_owned(), line: name.span().start, repeats }
}

/// `user_sessions` or `user-sessions` as `UserSessions`.
pub(in crate::lang) fn camel_case(words: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    words.split(['_', '-']).map(capitalised).collect()
}

/// The singular of an English plural, by the regular rules and a few exceptions. It names a parameter.
pub(in crate::lang) fn singular(plural: &str) -> String {
    const IRREGULAR: [(&str, &str); 6] = [
        ("people", "person"),
        ("children", "child"),
        ("men", "man"),
        ("news", "news"),
        ("series", "series"),
        ("movies", "movie"),
    ];
    for (ending, one) in IRREGULAR {
        if let Some(stem) = plural.strip_suffix(ending) {
            return format!("{stem}{one}");
        }
    }
    if let Some(stem) = plural.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let hisses = ["sses", "xes", "ches", "shes", "uses"].iter().any(|end| plural.ends_with(end));
    plural.strip_suffix(if hisses { "es" } else { "s" }).unwrap_or(plural).to_owned()
}

/// `^items/(?P<id>\d+)/$` as `items/<id>/`.
pub(in crate::lang) fn from_regex(pattern: &str) -> String {
    let (mut path, mut depth) = (String::new(), 0u32);
    let pattern = pattern.trim_start_matches('^').trim_end_matches('$');
    for (offset, letter) in pattern.char_indices() {
        match letter {
            '(' if depth == 0 => {
                let named =
                    pattern[offset..].strip_prefix("(?P<").and_then(|rest| rest.split_once('>'));
                let (name, rest) = named.unwrap_or(("value", &pattern[offset + 1..]));
                let converter = if rest.starts_with('.') { "path:" } else { "" };
                path += &format!("<{converter}{name}>");
                depth = 1;
            }
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '\\' | '?' => {}
            _ if depth == 0 => path.push(letter),
            _ => {}
        }
    }
    path
}

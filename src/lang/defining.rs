//! Guesses from one line whether it defines what was matched, so that files can be ordered without
//! parsing them. It goes by what most languages share. A wrong guess costs only order.

use std::ops::Range;

use bstr::ByteSlice;

/// Best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    DefinesIt,
    /// Defines a name of which the match is a part.
    DefinesLongerName,
    Mention,
}

/// Words that introduce a name.
const DECLARING: &str = "class def define defmodule defp fn fun func function interface \
    macro_rules! mod module namespace object protocol record trait type typealias";
/// Words that also stand before a type where it is used.
const TAGS: &str = "enum struct union";
/// Words that introduce a name worth showing only outside functions.
const BINDING: &str = "const let static val var";
/// Words that a call can follow.
const STATEMENTS: &str = "assert await case catch defer do else for go if in match new not raise \
    return switch throw while with yield";

pub(crate) fn likeness(line: &[u8], found: Range<usize>) -> Likeness {
    // The name is the last word that the match touches, as in `fn total(`, or else the first.
    let matched = &line[found.clone()];
    let last = matched.iter().rposition(in_word);
    let is_one_word = matched.iter().all(in_word);
    let first = if is_one_word { None } else { matched.iter().position(in_word) };
    let judge = |at| of_word(line, found.start + at, &found);
    last.into_iter().chain(first).map(judge).min().unwrap_or(Likeness::Mention)
}

/// Judges the word that holds the byte `inside`.
fn of_word(line: &[u8], inside: usize, found: &Range<usize>) -> Likeness {
    let start = line[..inside].iter().rposition(|byte| !in_word(byte)).map_or(0, |at| at + 1);
    let end =
        line[inside..].iter().position(|byte| !in_word(byte)).map_or(line.len(), |n| inside + n);
    if !defines(&line[..start], line[end..].trim_ascii()) {
        Likeness::Mention
    } else if found.start <= start && end <= found.end {
        Likeness::DefinesIt
    } else {
        Likeness::DefinesLongerName
    }
}

/// Whether the name between these two parts of a line is being defined.
fn defines(before: &[u8], after: &[u8]) -> bool {
    let at_margin = !before.first().is_some_and(u8::is_ascii_whitespace);
    let before = before.trim_ascii();
    let assigned =
        (after.starts_with(b"=") && !after.starts_with(b"==")) || after.starts_with(b":");
    let called = after.starts_with(b"(") || after.starts_with(b"<");
    if before.is_empty() {
        let opens_body = after.ends_with(b"{") && !after.contains_str("=>");
        return (at_margin && assigned) || (called && opens_body);
    }
    if before.starts_with(b"func (") {
        return called && before.find_byte(b')') == Some(before.len() - 1);
    }
    let before = before.strip_prefix(b"#").filter(|rest| *rest == b"define").unwrap_or(before);
    let is_declaration = |byte: &u8| in_word(byte) || b" \t*&<>[],:?!()".contains(byte);
    if !before.first().is_some_and(in_word) || !before.iter().all(is_declaration) {
        return false;
    }
    let previous = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    if is_one_of(previous, DECLARING) {
        return !before.starts_with(b"import");
    }
    if is_one_of(previous, TAGS) {
        return after.is_empty() || b"{<(:".contains(&after[0]);
    }
    if is_one_of(previous, BINDING) && assigned {
        return at_margin;
    }
    // What is left is a function after its return type or modifiers.
    let first = before.split(|byte| !in_word(byte)).next().unwrap_or_default();
    let has_body = after.ends_with(b"{") || (at_margin && !after.ends_with(b";"));
    called && has_body && !before.contains(&b'(') && !is_one_of(first, STATEMENTS)
}

fn in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn is_one_of(word: &[u8], words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expected: Likeness, lines: &[&str]) {
        for line in lines {
            let start = line.find("tax").unwrap();
            assert_eq!(likeness(line.as_bytes(), start..start + 3), expected, "{line}");
        }
    }

    #[test]
    fn definitions_are_told_from_uses() {
        let definitions = [
            "    pub(crate) fn tax(&self) -> u32 {",
            "    async def tax(self):",
            "func (c *Cart) tax(n int) int {",
            "static struct rate *tax(int n)",
            "  public List<Rate> tax(int n) throws IOException {",
            "  tax(n: number): number {",
            "export const tax = (n) => n * 2",
            "#define tax(n) (n)",
            "struct tax {",
            "tax = 3",
        ];
        let uses = [
            "    return tax(n);",
            "    if tax(n) {",
            "    let tax = 3;",
            "    struct tax *rate;",
            "extern int tax(int n);",
            "// the function tax is slow",
            "# class tax",
            "from shop import tax",
            "import type tax from './rates'",
            "    x = cart.tax(n)",
        ];
        check(Likeness::DefinesIt, &definitions);
        check(Likeness::DefinesLongerName, &["def sales_tax():"]);
        check(Likeness::Mention, &uses);
    }
}

//! Finds the tables and keys of TOML. A dotted name stays one entry, since its parts need not nest.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::lang::Scan;
use crate::lang::scanning::{
    Brackets, Entries, Quoting, is_merge_marker, line_end, skip_blanks, string_end, unquoted,
};

pub(in crate::lang) fn scan(text: &str) -> Scan {
    let mut scanner = Scanner {
        text,
        entries: Entries::new(text),
        arrays: Vec::new(),
        lengths: FxHashMap::default(),
    };
    let mut at = 0;
    while at < text.len() {
        at = scanner.line(skip_blanks(text, at)) + 1;
    }
    scanner.entries.finish()
}

struct Scanner<'t> {
    text: &'t str,
    entries: Entries<'t>,
    /// The open arrays of tables, outermost first, each with where its current element starts.
    /// Each holds two entries open: the array and that element.
    arrays: Vec<(Vec<String>, usize)>,
    /// How many elements an array has so far, by the element around it and its name.
    lengths: FxHashMap<(Option<usize>, Vec<String>), usize>,
}

impl Scanner<'_> {
    /// Reads what starts at `at`, and gives the end of its last line.
    fn line(&mut self, at: usize) -> usize {
        if is_merge_marker(&self.text[at..]) {
            return line_end(self.text, at);
        }
        if let Some((path, end)) = self.header(at) {
            self.table(path, at..end);
            return self.value(end);
        }
        let Some((name, end)) = self.assignment(at) else { return self.value(at) };
        let depth = self.entries.depth();
        self.entries.open_key(name, at..end);
        let end = self.value(end);
        self.entries.close_to(depth);
        end
    }

    fn table(&mut self, path: Vec<String>, head: Range<usize>) {
        let is_array = self.text[head.clone()].starts_with("[[");
        let mut continues = false;
        while self.arrays.last().is_some_and(|(open, _)| open == &path || !path.starts_with(open)) {
            continues = self.arrays.pop().is_some_and(|(open, _)| is_array && open == path);
        }
        self.entries.close_to(self.arrays.len() * 2 + usize::from(continues));
        let around = self.arrays.last();
        let name = path[around.map_or(0, |(open, _)| open.len())..].join(".");
        if !continues {
            self.entries.open_key(name, head.clone());
        }
        if is_array {
            let key = (around.map(|&(_, start)| start), path.clone());
            let length = self.lengths.entry(key).or_default();
            self.entries.open_key(length.to_string(), head.clone());
            *length += 1;
            self.arrays.push((path, head.start));
        }
    }

    /// Reads to the end of the line on which every bracket and string is closed.
    fn value(&mut self, mut at: usize) -> usize {
        let (text, depth) = (self.text, self.entries.depth());
        let mut brackets = Brackets::default();
        let mut expects_key = false;
        while let Some(&byte) = text.as_bytes().get(at) {
            let mut end = at + 1;
            match byte {
                b'\n' if expects_key && self.is_inline_member(end, &brackets) => {}
                b'\n' if !brackets.is_open() || self.starts_anew(end, &brackets) => break,
                b'\n' | b' ' | b'\t' | b'\r' => {}
                b'#' => {
                    end = line_end(text, at);
                    self.entries.comment(at..end);
                }
                b'{' | b'[' => {
                    brackets.open(&mut self.entries, byte, at, 0);
                    expects_key = true;
                }
                b'}' | b']' => brackets.close(&mut self.entries, byte, at),
                b',' => {
                    brackets.comma(&mut self.entries);
                    expects_key = true;
                }
                _ => {
                    let is_key = std::mem::take(&mut expects_key) && brackets.is_open();
                    let assignment = if is_key { self.assignment(at) } else { None };
                    end = match assignment {
                        Some((name, end)) => {
                            brackets.key(&mut self.entries, name, at..end);
                            end
                        }
                        None => scalar_end(text, at),
                    };
                    self.entries.reach(end);
                }
            }
            at = end;
        }
        self.entries.close_to(depth);
        at
    }

    /// Whether a comma or a closing brace shows that a line belongs to the open inline table.
    fn is_inline_member(&self, at: usize, brackets: &Brackets) -> bool {
        let end = line_end(self.text, at);
        let code = self.text[at..end].split(" #").next().unwrap_or_default().trim_end();
        let is_continued =
            code.ends_with([',', '}', '{', '[']) || self.text[end..].trim_start().starts_with('}');
        brackets.is_open() && !brackets.in_array() && is_continued
    }

    /// Whether a line shows that the brackets before it were left unclosed.
    fn starts_anew(&self, at: usize, brackets: &Brackets) -> bool {
        let is_table = self.header(at).is_some_and(|(_, end)| {
            let is_value = |c: char| c.is_ascii_digit() || c == '"' || c == '\'';
            !self.text[at..].trim_start_matches('[').starts_with(is_value)
                && !self.text[end..].starts_with(',')
        });
        let key_at = if brackets.in_array() { skip_blanks(self.text, at) } else { at };
        is_table
            || (!self.text[key_at..].starts_with([' ', '\t']) && self.assignment(key_at).is_some())
    }

    /// `[a.b]` or `[[a.b]]`, and its end.
    fn header(&self, at: usize) -> Option<(Vec<String>, usize)> {
        let count = |at: usize, byte| {
            self.text.as_bytes()[at..].iter().take(2).take_while(|&&next| next == byte).count()
        };
        let depth = Some(count(at, b'[')).filter(|&depth| depth > 0)?;
        let (path, end) = self.dotted(at + depth)?;
        let closers = skip_blanks(self.text, end);
        let count = count(closers, b']');
        Some((path, if count > 0 { closers + count } else { end }))
    }

    /// The name before an `=`, and its end.
    fn assignment(&self, at: usize) -> Option<(String, usize)> {
        let (path, end) = self.dotted(at)?;
        self.text[skip_blanks(self.text, end)..].starts_with('=').then(|| (path.join("."), end))
    }

    fn dotted(&self, mut at: usize) -> Option<(Vec<String>, usize)> {
        let mut path = Vec::new();
        loop {
            at = skip_blanks(self.text, at);
            let rest = &self.text[at..];
            let end = if rest.starts_with(['"', '\'']) {
                string_end(self.text, at, quoting(rest.as_bytes()[0])).ok()?
            } else {
                let is_bare = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
                Some(self.text.len() - rest.trim_start_matches(is_bare).len())
                    .filter(|&end| end > at)?
            };
            path.push(unquoted(&self.text[at..end]));
            at = skip_blanks(self.text, end);
            if !self.text[at..].starts_with('.') {
                return Some((path, end));
            }
            at += 1;
        }
    }
}

fn scalar_end(text: &str, at: usize) -> usize {
    let bytes = text.as_bytes();
    let quote = bytes[at];
    if !matches!(quote, b'"' | b'\'') {
        let is_plain = |byte: &&u8| !b" \t\r\n,#{}[]\"'".contains(byte);
        return at + 1 + bytes[at + 1..].iter().take_while(is_plain).count();
    }
    if bytes[at..].starts_with(&[quote; 3]) {
        let mut end = at + 3;
        while end < bytes.len() {
            if bytes[end..].starts_with(&[quote; 3]) {
                return end
                    + bytes[end..].iter().take(5).take_while(|&&next| next == quote).count();
            }
            end += if quote == b'"' && bytes[end] == b'\\' { 2 } else { 1 };
        }
        return text.trim_end().len();
    }
    string_end(text, at, quoting(quote)).unwrap_or_else(|line_end| line_end)
}

/// A literal string, in single quotes, has no escapes.
fn quoting(quote: u8) -> Quoting {
    if quote == b'"' { Quoting::Escaped } else { Quoting::Raw }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::scan;
    use crate::lang::scanning::checks::{finds_every_key, outline, survives_damage};

    #[test]
    fn an_array_of_tables_goes_on_counting_after_another_table() {
        let text = "[[a]]\n[[a.b]]\n[[a]]\n[[a.b]]\n[c]\n[[a]]\n";
        let expected =
            "a 1-4,a.0 1-2,a.0.b 2-2,a.0.b.0 2-2,a.1 3-4,a.1.b 4-4,a.1.b.0 4-4,c 5-5,a 6-6,a.2 6-6";
        assert_eq!(outline(scan, text).join(","), expected);
    }

    #[test]
    fn an_unclosed_bracket_harms_no_later_key() {
        let text = "a = [\n  1,\nb = { c = 1\n[d]\ne = \"open\nf = 2\n";
        assert_eq!(
            outline(scan, text),
            ["a 1-2", "b 3-3", "b.c 3-3", "d 4-6", "d.e 5-5", "d.f 6-6"]
        );
    }

    #[test]
    fn keys_are_those_of_the_value() {
        fn members(value: &Value) -> Vec<String> {
            let pair =
                |(key, value): (&String, _)| format!("{} = {}", Value::from(&**key), inline(value));
            value.as_object().unwrap().iter().map(pair).collect()
        }
        fn inline(value: &Value) -> String {
            match value {
                Value::Object(_) => format!("{{ {} }}", members(value).join(", ")),
                Value::Array(items) => {
                    format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(",\n  "))
                }
                _ => value.to_string(),
            }
        }
        finds_every_key(scan, |value| members(value).join("\n"));
    }

    #[test]
    fn any_text_gives_a_sound_scan() {
        let pieces = &[
            "{",
            "}",
            "[",
            "]",
            ",",
            "=",
            "\"",
            "'",
            "\"\"\"",
            "'''",
            "\\",
            "\n",
            " ",
            "# c\n",
            "é",
            "k = ",
            "{k=",
            ".",
            "k.",
            "[a]\n",
            "[[a]]\n",
            "[[a.b]]\n",
            "[a.b]\n",
            "=======",
        ];
        survives_damage(scan, include_str!("fixture.toml"), pieces);
    }
}

//! Tells changes of code from changes of comments or layout, and measures how alike two texts are.
//! Knows no language: where it cannot tell, whitespace counts as code.

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::span::Span;

/// Some runs of a text, with the comments set apart.
#[derive(Default)]
pub(crate) struct CodeAndComments {
    code: String,
    comments: String,
}

impl CodeAndComments {
    pub(crate) fn new(text: &str, runs: &[Range<usize>], comments: &[Span]) -> Self {
        let mut passage = Self::default();
        let part = |start, end| text.get(start..end).unwrap_or("");
        for run in runs {
            let first = comments.partition_point(|comment| comment.end as usize <= run.start);
            let mut at = run.start;
            for comment in
                comments[first..].iter().take_while(|comment| (comment.start as usize) < run.end)
            {
                let (start, end) =
                    (at.max(comment.start as usize), run.end.min(comment.end as usize));
                passage.code.extend([part(at, start), " "]);
                passage.comments.extend([part(start, end), " "]);
                at = end;
            }
            passage.code.push_str(part(at, run.end));
        }
        passage
    }

    /// Equal for code that differs only in layout.
    pub(crate) fn code(&self) -> u64 {
        let mut tokens = tokens(&self.code);
        // What closes a member on the last line of its parent may as well belong to the parent.
        while matches!(tokens.last(), Some(&(")" | "]" | "}" | "," | DEDENT))) {
            tokens.pop();
        }
        digest(tokens)
    }

    /// Equal for comments that differ only in layout.
    pub(crate) fn comments(&self) -> u64 {
        digest(self.comments.split_whitespace())
    }

    /// Equal for declarations that differ only in layout.
    pub(crate) fn declaration(&self) -> u64 {
        digest(self.tokens_without_indentation())
    }

    /// Equal for declarations that differ only in layout, or in the value after `=`.
    pub(crate) fn declaration_without_value(&self) -> u64 {
        digest(self.tokens_without_indentation().take_while(|&token| token != "="))
    }

    fn tokens_without_indentation(&self) -> impl Iterator<Item = &str> {
        tokens(&self.code).into_iter().filter(|&token| !matches!(token, INDENT | DEDENT))
    }

    pub(crate) fn has_code(&self) -> bool {
        !self.code.trim().is_empty()
    }

    pub(crate) fn on_one_line(&self) -> String {
        let words: Vec<_> = self.code.split_whitespace().collect();
        words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")")
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let tokens = tokens(&self.code);
        Fingerprint::new(tokens.windows(2).map(|pair| (digest(pair.iter().copied()), 1)))
    }
}

fn digest<'a>(tokens: impl IntoIterator<Item = &'a str>) -> u64 {
    tokens.into_iter().fold(0, |seed, token| xxh3_64_with_seed(token.as_bytes(), seed))
}

const INDENT: &str = "\n>";
const DEDENT: &str = "\n<";

/// Words, strings and marks. Outside brackets, steps of indentation are tokens too.
fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut indents: Vec<usize> = Vec::new();
    let mut depth = 0_usize;
    let mut rest = code;
    loop {
        let (space, text) = rest.split_at(rest.len() - rest.trim_start().len());
        let Some(first) = text.chars().next() else { return tokens };
        let indent = space.rsplit_once('\n').map(|(_, indent)| indent);
        let closes = matches!(first, ')' | ']' | '}');
        if closes && indent.is_some() && tokens.last() == Some(&",") {
            tokens.pop();
        }
        // The first line has no line end before its indentation.
        let indent = if tokens.is_empty() { indent.or(Some(space)) } else { indent };
        if let Some(indent) = indent
            && depth == 0
        {
            while indents.len() > 1 && indents.last() > Some(&indent.len()) {
                indents.pop();
                tokens.push(DEDENT);
            }
            if indents.last() < Some(&indent.len()) {
                if !indents.is_empty() {
                    tokens.push(INDENT);
                }
                indents.push(indent.len());
            }
        }
        if closes {
            depth = depth.saturating_sub(1);
        } else if matches!(first, '(' | '[' | '{') {
            depth += 1;
        }
        let length = match first {
            '"' | '\'' | '`' => string_length(text).unwrap_or(1),
            _ if is_word(first) => text.find(|next| !is_word(next)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&text[..length]);
        rest = &text[length..];
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the string that opens this text. An apostrophe opens one only if it closes on the
/// same line, or comes three times.
fn string_length(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix("'''") {
        return Some(rest.find("'''")? + 6);
    }
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next();
            }
            b'\n' if quote == b'\'' => return None,
            _ if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// A weighted bag of a text's pieces.
#[derive(Debug, Clone, Default)]
pub(crate) struct Fingerprint {
    /// The hash and the weight of each, sorted.
    pieces: Vec<(u64, u32)>,
    weight: u64,
}

impl Fingerprint {
    fn new(pieces: impl Iterator<Item = (u64, u32)>) -> Self {
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_unstable();
        Self { weight: pieces.iter().map(|&(_, weight)| u64::from(weight)).sum(), pieces }
    }

    /// For whole files, whose lines weigh by their length.
    pub(crate) fn of_lines(text: &str) -> Self {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        Self::new(lines.map(|line| (xxh3_64(line.as_bytes()), line.len() as u32)))
    }

    /// For whole files as git weighs them: in pieces that end with a line, or after 64 bytes.
    pub(crate) fn of_pieces(bytes: &[u8]) -> Self {
        let pieces = bytes.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(64));
        Self::new(pieces.map(|piece| (xxh3_64(piece), piece.len() as u32)))
    }

    pub(crate) fn weight(&self) -> u64 {
        self.weight
    }

    /// How much the two share, in percent, if that is at least `least`.
    pub(crate) fn likeness(&self, other: &Self, least: u64) -> Option<u64> {
        self.share_of(self.weight + other.weight, other, least)
    }

    /// The same, of the larger of the two alone.
    pub(crate) fn overlap(&self, other: &Self, least: u64) -> Option<u64> {
        self.share_of(2 * self.weight.max(other.weight), other, least)
    }

    fn share_of(&self, both: u64, other: &Self, least: u64) -> Option<u64> {
        let percent = |shared: u64| (200 * shared).checked_div(both);
        percent(self.weight.min(other.weight)).filter(|&most| most >= least)?;
        let (mut theirs, mut shared) = (other.pieces.iter().peekable(), 0);
        for piece in &self.pieces {
            while theirs.next_if(|&next| next < piece).is_some() {}
            shared += theirs.next_if_eq(&piece).map_or(0, |&(_, weight)| u64::from(weight));
        }
        percent(shared).filter(|&likeness| likeness >= least)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same_code(one: &str, two: &str) -> bool {
        let code =
            |text: &str| CodeAndComments { code: text.into(), ..CodeAndComments::default() }.code();
        code(one) == code(two)
    }

    #[test]
    fn layout_is_not_code() {
        assert!(same_code("f(a, b)\ng()", "f(\n    a,\n    b,\n)\n\ng()"));
        assert!(same_code("int f() {\n  x=1;\n}", "int f()\n{\n\tx = 1;\n}"));
        assert!(same_code("if a:\n  b\nc", "    if a:\n        b\n    c"));
        assert!(same_code("\"a\": 1", "\"a\": 1,"));
    }

    #[test]
    fn whitespace_that_means_something_is_code() {
        assert!(!same_code("if a:\n  b\n  c", "if a:\n  b\nc"));
        assert!(!same_code("f(\"a b\")", "f(\"a  b\")"));
        assert!(!same_code("x = '''a\nb'''", "x = '''a\n\nb'''"));
        assert!(!same_code("x = (a,); y", "x = (a); y"));
        assert!(!same_code("return x", "returnx"));
    }

    #[test]
    fn likeness_weighs_shared_lines() {
        let [one, two] = ["aaa\nb\n", "  aaa\nc\n"].map(Fingerprint::of_lines);
        assert_eq!((one.likeness(&two, 75), one.likeness(&two, 76)), (Some(75), None));
    }
}

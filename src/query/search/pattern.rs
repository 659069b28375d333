//! Compiles what is searched for, with ripgrep's engine and defaults.

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

use super::required::{any, required};
use crate::error::{Error, Result};
use crate::index::Required;

const MOST_BYTES: usize = 16 << 10;
/// Per thread. The engine's own default is too much for a server that lives on.
const AUTOMATON_BYTES: usize = 32 << 20;

/// The patterns as typed, and the flags that say how to read them.
#[derive(Debug, Default, Clone)]
pub(crate) struct Pattern {
    pub(crate) alternatives: Vec<String>,
    pub(crate) literal: bool,
    pub(crate) case: Case,
    pub(crate) whole_words: bool,
    pub(crate) whole_lines: bool,
    pub(crate) inverted: bool,
    pub(crate) multiline: bool,
    pub(crate) dot_matches_newline: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Case {
    #[default]
    Sensitive,
    Ignored,
    /// Ignored unless the pattern holds a capital.
    Smart,
}

impl Pattern {
    pub(super) fn matcher(&self) -> Result<RegexMatcher> {
        let bytes: usize = self.alternatives.iter().map(String::len).sum();
        if bytes > MOST_BYTES {
            let cause = format!("the pattern has {bytes} bytes, and the limit is 16 KiB");
            return Err(Error::new(cause).hint("search for a part of it"));
        }
        RegexMatcherBuilder::new()
            .multi_line(true)
            .fixed_strings(self.literal)
            .case_insensitive(self.case == Case::Ignored)
            .case_smart(self.case == Case::Smart)
            .word(self.whole_words)
            .whole_line(self.whole_lines)
            .dot_matches_new_line(self.multiline && self.dot_matches_newline)
            .line_terminator((!self.multiline).then_some(b'\n'))
            .dfa_size_limit(AUTOMATON_BYTES)
            .build_many(&self.alternatives)
            .map_err(|error| self.explain(&error))
    }

    /// What any match holds.
    pub(super) fn required(&self) -> Required {
        any(self.readings().iter().map(required))
    }

    /// The regex, parsed. Smart case gives two, since neither need match all that the other does, as
    /// with `[^a]`. Empty if it does not parse.
    pub(super) fn readings(&self) -> Vec<Hir> {
        let group = |text: &String| {
            format!("(?:{})", if self.literal { regex_syntax::escape(text) } else { text.clone() })
        };
        let regex = self.alternatives.iter().map(group).collect::<Vec<_>>().join("|");
        let parse = |case: &Case| {
            let ignores_case = *case == Case::Ignored;
            ParserBuilder::new()
                .utf8(false)
                .case_insensitive(ignores_case)
                .build()
                .parse(&regex)
                .ok()
        };
        let cases = match self.case {
            Case::Smart => vec![Case::Sensitive, Case::Ignored],
            case => vec![case],
        };
        cases.iter().map(parse).collect::<Option<_>>().unwrap_or_default()
    }

    /// A likely reason why nothing matched.
    pub(super) fn advice(&self) -> Option<&'static str> {
        let basic_grep = !self.literal && self.alternatives.iter().any(|text| text.contains(r"\|"));
        basic_grep.then_some(r"`\|` is a literal bar here, and `a|b` finds either")
    }

    fn explain(&self, error: &grep_regex::Error) -> Error {
        if matches!(error.kind(), grep_regex::ErrorKind::NotAllowed(_)) {
            return Error::new("the pattern holds a line break")
                .hint("to match across lines, pass -U, or `multiline: true` in MCP");
        }
        // The engine's own message draws the pattern inside a group that the user never typed.
        let fault = |text: &String| match ParserBuilder::new().utf8(false).build().parse(text) {
            Err(regex_syntax::Error::Parse(error)) => {
                Some((error.kind().to_string(), *error.span()))
            }
            Err(regex_syntax::Error::Translate(error)) => {
                Some((error.kind().to_string(), *error.span()))
            }
            _ => None,
        };
        let first_fault =
            if self.literal { None } else { self.alternatives.iter().find_map(fault) };
        match first_fault {
            Some((cause, span)) => {
                Error::new(format!("invalid regex at character {}: {cause}", span.start.column))
                    .hint("escape it, or search for literal text (-F, or `literal: true` in MCP)")
            }
            None => Error::new(format!("cannot use the pattern: {error}")).hint("simplify it"),
        }
    }
}

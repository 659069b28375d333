//! Fits an answer into a budget. Only this module can make the text that front ends print.

use super::text::harmless;
use super::tokens::Tally;
use super::{Tokenizer, Tokens};

/// Lays the answer out and counts the whole of it. Should a layout be over, it is asked again with
/// less room, and at last cut with a note.
pub(crate) fn fit(answer: &dyn Answer, budget: Budget) -> Fitted {
    let mut text = String::new();
    for percent in [100, 98, 90, 70] {
        text = answer.text(budget.share(percent));
        if budget.holds(&text) {
            return Fitted(text);
        }
    }
    Fitted::cut(&text, budget)
}

/// A typed answer that can lay itself out.
pub(crate) trait Answer {
    /// The richest text within the budget, notes included, ending in a newline.
    fn text(&self, budget: Budget) -> String;
    fn rows(&self, budget: Budget) -> Rows;
    fn outcome(&self) -> Outcome;

    /// A note as a line that may follow the text. `place` counts such notes from 0.
    fn closing_note(&self, _place: usize, note: &str) -> String {
        format!("{note}\n")
    }
}

/// Text that is known to be within its budget.
pub(crate) struct Fitted(String);

impl Fitted {
    /// A message, such as an error, made harmless and ending in a newline; cut to the budget and
    /// marked so if need be.
    pub(crate) fn message(text: &str, budget: Budget) -> Self {
        let text: String = text.lines().map(|line| harmless(line) + "\n").collect();
        if budget.holds(&text) { Self(text) } else { Self::cut(&text, budget) }
    }

    fn cut(text: &str, budget: Budget) -> Self {
        let layout = |length| {
            let (kept, rest) = text.split_at(text.floor_char_boundary(length));
            format!("{kept}[{} more chars; raise the budget]\n", rest.chars().count())
        };
        Self(budget.largest(text.len(), layout).map(|(_, text)| text).unwrap_or_default())
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// Room for text, in tokens and in bytes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) tokens: Tokens,
    pub(crate) bytes: usize,
    pub(crate) tokenizer: Tokenizer,
}

impl Budget {
    /// No answer is this long, and sums and multiples of it do not overflow.
    const MOST_TOKENS: Tokens = Tokens(1 << 31);

    pub(crate) fn new(tokens: Tokens, tokenizer: Tokenizer) -> Self {
        Self { tokens: tokens.min(Self::MOST_TOKENS), bytes: usize::MAX, tokenizer }
    }

    /// Counts nothing when the text's length decides, and stops counting once it is over.
    pub(crate) fn holds(&self, text: &str) -> bool {
        text.len() <= self.bytes && Tally::new(self.tokenizer).admits(text, self.tokens)
    }

    /// What is left after this text.
    pub(crate) fn less(&self, text: &str) -> Self {
        self.spend(self.tokenizer.count(text), text.len())
    }

    /// This many hundredths of the room.
    pub(crate) fn share(&self, percent: u8) -> Self {
        let part = |whole: usize| (whole as u128 * u128::from(percent) / 100) as usize;
        Self { tokens: Tokens(part(self.tokens.0)), bytes: part(self.bytes), ..*self }
    }

    /// The largest `n` in `0..=most` whose layout fits, by bisection, with that layout. `None` if
    /// none does. `most` is tried first, as it needs no note of what was left out.
    pub(crate) fn largest(
        &self,
        most: usize,
        mut layout: impl FnMut(usize) -> String,
    ) -> Option<(usize, String)> {
        let whole = layout(most);
        if self.holds(&whole) {
            return Some((most, whole));
        }
        let (mut low, mut high, mut best) = (0, most, None);
        while low < high {
            let middle = low + (high - low) / 2;
            let text = layout(middle);
            if self.holds(&text) {
                (low, best) = (middle + 1, Some((middle, text)));
            } else {
                high = middle;
            }
        }
        best
    }

    fn spend(&self, tokens: Tokens, bytes: usize) -> Self {
        let tokens = Tokens(self.tokens.0.saturating_sub(tokens.0));
        Self { tokens, bytes: self.bytes.saturating_sub(bytes), ..*self }
    }
}

/// Text that grows by whole lines while it fits. Each push costs only its own length.
#[derive(Clone)]
pub(crate) struct Page {
    budget: Budget,
    text: String,
    tally: Tally,
}

impl Page {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { budget, text: String::new(), tally: Tally::new(budget.tokenizer) }
    }

    /// Appends the lines, each ending in a newline, if they all fit.
    pub(crate) fn push(&mut self, lines: &str) -> bool {
        self.push_leaving(lines, "")
    }

    /// The same, if `reserve` (a closing note, say) would still fit after them.
    fn push_leaving(&mut self, lines: &str, reserve: &str) -> bool {
        let before = self.text.len();
        let mut tally = self.tally;
        let fits = self.extend(lines, &mut tally)
            && (reserve.is_empty() || self.extend(reserve, &mut { tally }));
        if fits {
            self.tally = tally;
        }
        self.text.truncate(if fits { before + lines.len() } else { before });
        fits
    }

    fn extend(&mut self, text: &str, tally: &mut Tally) -> bool {
        self.text.push_str(text);
        self.text.len() <= self.budget.bytes && tally.admits(&self.text, self.budget.tokens)
    }

    pub(crate) fn remaining(&self) -> Budget {
        self.budget.spend(self.tally.count(&self.text), self.text.len())
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }
}

/// As grep's exit status: 0, 1, 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Answered,
    NothingFound,
    /// Some parts of a batch failed, and the rest are answered.
    PartlyFailed,
    Failed,
}

/// JSON Lines for stdout, and notes for stderr.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub(crate) lines: String,
    pub(crate) notes: Vec<String>,
}

impl Rows {
    pub(crate) fn push(&mut self, row: &impl serde::Serialize) {
        match serde_json::to_string(row) {
            Ok(line) => self.lines.extend([&line, "\n"]),
            Err(error) => self.notes.push(format!("a row was left out: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(tokens: usize) -> Budget {
        Budget::new(Tokens(tokens), Tokenizer::Openai)
    }

    #[test]
    fn a_page_takes_exactly_the_lines_that_fit() {
        let lines = ["fn a() {\n", "\n", "  \n", "};\n", "// note\n", "/\n", "12\t語\n"];
        let mut page = Page::new(budget(100));
        let mut expected = String::new();
        for line in lines.iter().cycle().take(200) {
            let fits = Tokenizer::Openai.count(&format!("{expected}{line}3 more\n")).0 <= 100;
            assert_eq!(page.push_leaving(line, "3 more\n"), fits);
            expected.extend(fits.then_some(*line));
        }
        assert_eq!(page.remaining().tokens, budget(100).less(&expected).tokens);
        assert_eq!(page.into_text(), expected);
    }

    #[test]
    fn bytes_limit_a_page_too() {
        let mut page = Page::new(Budget { bytes: 8, ..budget(100) });
        assert!(page.push("hello\n") && !page.push("you\n") && page.push("a\n"));
    }

    #[test]
    fn a_long_message_is_cut_and_says_so() {
        let fitted = Fitted::message(&format!("no \x1b{}", "語 ".repeat(500)), budget(64));
        assert!(fitted.as_str().starts_with("no ␛語"));
        assert!(fitted.as_str().ends_with("more chars; raise the budget]\n"));
        assert!((60..=64).contains(&Tokenizer::Openai.count(fitted.as_str()).0));
    }
}

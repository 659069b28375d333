//! Fits an answer into a budget. Only `fit` can make the value that front ends print.

use super::{Tokenizer, Tokens};

/// Room for text, in tokens and in bytes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget { pub(crate) tokens: Tokens, pub(crate) bytes: usize, pub(crate) tokenizer: Tokenizer }
impl Budget {
    pub(crate) fn new(tokens: Tokens, tokenizer: Tokenizer) -> Self { Self { tokens, bytes: usize::MAX, tokenizer } }
    pub(crate) fn holds(&self, text: &str) -> bool { todo!() }
    /// What is left after this text.
    pub(crate) fn less(&self, text: &str) -> Self { todo!() }
    /// The largest `n` in `0..=most` whose layout fits, by bisection, with that layout. `None` if none does.
    pub(crate) fn largest(&self, most: usize, layout: impl FnMut(usize) -> String) -> Option<(usize, String)> { todo!() }
}

/// Text that grows by whole lines while it fits.
pub(crate) struct Page;
impl Page {
    pub(crate) fn new(budget: Budget) -> Self { todo!() }
    /// Appends the lines, each ending in a newline, if they all fit.
    pub(crate) fn push(&mut self, lines: &str) -> bool { todo!() }
    /// The same, if `reserve` (a closing note, say) would still fit after them.
    pub(crate) fn push_leaving(&mut self, lines: &str, reserve: &str) -> bool { todo!() }
    pub(crate) fn remaining(&self) -> Budget { todo!() }
    pub(crate) fn into_text(self) -> String { todo!() }
}

/// As grep's exit status: 0, 1, 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome { Answered, NothingFound, Failed }

/// JSON Lines for stdout, and notes for stderr.
#[derive(Debug, Default)]
pub(crate) struct Rows { pub(crate) lines: String, pub(crate) notes: Vec<String> }
impl Rows {
    pub(crate) fn push(&mut self, row: &impl serde::Serialize) { todo!() }
}

/// A typed answer that can lay itself out.
pub(crate) trait Answer {
    /// The richest text within the budget, notes included, ending in a newline.
    fn text(&self, budget: Budget) -> String;
    fn rows(&self, budget: Budget) -> Rows;
    fn outcome(&self) -> Outcome;
}

/// Text that is known to be within its budget.
pub(crate) struct Fitted(String);
impl Fitted {
    /// A message, such as an error, cut to the budget and marked so if need be.
    pub(crate) fn message(text: &str, budget: Budget) -> Self { todo!() }
    pub(crate) fn as_str(&self) -> &str { &self.0 }
}

/// Lays the answer out and counts the whole of it. Should a layout be over, it is asked again with
/// less room, and at last cut with a note.
pub(crate) fn fit(answer: &dyn Answer, budget: Budget) -> Fitted { todo!() }

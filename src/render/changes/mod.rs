//! Lays out changes: the symbols that changed, then labelled hunks, as far as the budget goes.

mod headings;
mod layout;
mod pieces;
mod rows;
mod symbols;
mod words;

use super::{Answer, Budget, Outcome, Rows};
use crate::query::changes::Changes;

pub(super) use layout::Layout;
pub(super) use rows::change_name;

impl Answer for Changes {
    fn text(&self, budget: Budget) -> String {
        let layout = Layout::new(self, headings::of_answer(self), budget.tokenizer);
        layout.within(budget).unwrap_or_else(|| headings::last_resort(self))
    }

    fn rows(&self, _: Budget) -> Rows {
        rows::of(self)
    }

    fn outcome(&self) -> Outcome {
        Outcome::Answered
    }
}

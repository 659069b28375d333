//! Lays out changes: the symbols that changed, then labelled hunks, as far as the budget goes.

mod headings;
mod layout;
mod message;
mod pieces;
mod rows;
mod symbols;
mod words;

use super::{Answer, Budget, Outcome, Rows};
use crate::query::changes::Changes;

pub(super) use headings::side_name;
pub(super) use layout::Layout;
pub(super) use rows::change_name;

/// The most of a budget that a commit's message takes from its changes.
const MESSAGE_PERCENT: u8 = 50;

impl Answer for Changes {
    fn text(&self, budget: Budget) -> String {
        let heading = headings::of_answer(self);
        let within = |heading: String| Layout::new(self, heading, budget.tokenizer).within(budget);
        let with_message = self.sides.commit.as_ref().and_then(|commit| {
            within(format!("{heading}{}", message::within(commit, budget.share(MESSAGE_PERCENT))))
        });
        with_message.or_else(|| within(heading)).unwrap_or_else(|| headings::last_resort(self))
    }

    fn rows(&self, _: Budget) -> Rows {
        rows::of(self)
    }

    fn outcome(&self) -> Outcome {
        Outcome::Answered
    }
}

//! Ends any answer with a note on the files that its look-ups could not read.

use super::text::{counted, harmless};
use super::{Answer, Budget, Outcome, Rows};

/// The most of a budget that the first file's reason may take.
const REASON_PERCENT: u8 = 25;

pub(crate) struct WithUnread<'a> {
    pub(crate) answer: &'a dyn Answer,
    /// Why each could not be read.
    pub(crate) unread: Vec<String>,
}

impl WithUnread<'_> {
    /// The count alone, and with the first reason.
    fn notes(&self) -> Option<(String, String)> {
        let count = format!("{} could not be read", counted(self.unread.len(), "file"));
        let reasoned = format!("{count}: {}", harmless(self.unread.first()?));
        Some((count, reasoned))
    }
}

impl Answer for WithUnread<'_> {
    fn text(&self, budget: Budget) -> String {
        let Some((count, reasoned)) = self.notes() else { return self.answer.text(budget) };
        let note =
            if budget.share(REASON_PERCENT).holds(&reasoned) { reasoned } else { count } + "\n";
        self.answer.text(budget.less(&note)) + &note
    }

    fn rows(&self, budget: Budget) -> Rows {
        let mut rows = self.answer.rows(budget);
        rows.notes.extend(self.notes().map(|(_, reasoned)| reasoned));
        rows
    }

    fn outcome(&self) -> Outcome {
        self.answer.outcome()
    }
}

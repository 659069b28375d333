//! Ends any answer with the targets that failed, the files that its look-ups could not read, and the
//! arguments that had no effect.

use serde_json::json;

use super::text::{counted, harmless};
use super::{Answer, Budget, Outcome, Rows};
use crate::monitor::Faults;

/// The most of a budget that the reasons may take.
const REASONS_PERCENT: u8 = 25;

pub(crate) struct WithFaults<'a> {
    pub(crate) answer: &'a dyn Answer,
    pub(crate) faults: Faults,
}

impl Answer for WithFaults<'_> {
    fn text(&self, budget: Budget) -> String {
        let Faults { failed, unread, ignored_arguments } = &self.faults;
        let errors = failed.iter().map(|(_, error)| harmless(&error.to_string()).into_owned());
        let lines = errors.chain(unread_note(&self.faults)).chain(ignored_note(ignored_arguments));
        let mut note: String = lines.map(|line| line + "\n").collect();
        if note.is_empty() {
            return self.answer.text(budget);
        }
        if !budget.share(REASONS_PERCENT).holds(&note) {
            note.clear();
            for (count, noun, verb) in [
                (failed.len(), "target", "failed"),
                (unread.len(), "file", "could not be read"),
                (ignored_arguments.len(), "argument", "ignored"),
            ] {
                if count > 0 {
                    note += &format!("{} {verb}\n", counted(count, noun));
                }
            }
        }
        self.answer.text(budget.less(&note)) + &note
    }

    fn rows(&self, budget: Budget) -> Rows {
        let mut rows = self.answer.rows(budget);
        rows.add_faults(&self.faults);
        rows
    }

    fn outcome(&self) -> Outcome {
        match self.answer.outcome() {
            Outcome::Answered | Outcome::NothingFound if !self.faults.failed.is_empty() => {
                Outcome::PartlyFailed
            }
            outcome => outcome,
        }
    }
}

impl Rows {
    pub(crate) fn add_faults(&mut self, faults: &Faults) {
        for (target, error) in &faults.failed {
            self.push(&json!({ "target": target, "error": error.to_string() }));
        }
        self.notes.extend(unread_note(faults));
    }
}

fn unread_note(Faults { unread, .. }: &Faults) -> Option<String> {
    let first = harmless(unread.first()?);
    Some(format!("{} could not be read: {first}", counted(unread.len(), "file")))
}

fn ignored_note(arguments: &[String]) -> Option<String> {
    if arguments.is_empty() {
        return None;
    }
    Some(format!("ignored arguments: {}", harmless(&arguments.join(", "))))
}

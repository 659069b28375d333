//! Ends any answer with the targets that failed, the files that it could not read or may not show,
//! and the arguments that had no effect.

use serde_json::json;

use super::text::{counted, harmless, window};
use super::{Answer, Budget, Fitted, Outcome, Rows};
use crate::error::Failure;
use crate::monitor::Faults;

/// The most of a budget that these notes may take from the answer.
const NOTES_PERCENT: u8 = 25;

/// The same files are withheld from every answer, so they get few words.
const PATHS_PER_RULE: usize = 2;

/// The most characters repeated of a target that failed.
pub(super) const TARGET_LIMIT: usize = 200;

pub(crate) struct WithFaults<'a> {
    pub(crate) answer: &'a dyn Answer,
    pub(crate) faults: Faults,
}

/// The answer to a request whose every target failed. The faults are all that there is to say.
pub(crate) struct Unanswered(pub(crate) Outcome);

impl Answer for WithFaults<'_> {
    fn text(&self, budget: Budget) -> String {
        let notes = notes(&self.faults);
        let layout = |spelled_out: usize| {
            let (shown, rest) = notes.split_at(spelled_out);
            let lines = shown.iter().map(|note| note.line.clone()).chain(sums(rest));
            lines
                .enumerate()
                .map(|(place, line)| self.answer.closing_note(place, &line))
                .collect::<String>()
        };
        let within = |room: Budget| room.largest(notes.len(), layout);
        if notes.is_empty() {
            return self.answer.text(budget);
        }
        let reserved =
            within(budget.share(NOTES_PERCENT)).map_or_else(|| layout(0), |(_, text)| text);
        let answer = self.answer.text(budget.less(&reserved));
        // The notes may have whatever room the answer has left.
        match within(budget.less(&answer)) {
            Some((0, _)) | None if answer.is_empty() && notes.len() == 1 => {
                Fitted::message(&notes[0].line, budget).as_str().to_owned()
            }
            Some((_, text)) => answer + &text,
            None => answer + &reserved,
        }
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

impl Answer for Unanswered {
    fn text(&self, _: Budget) -> String {
        String::new()
    }

    fn rows(&self, _: Budget) -> Rows {
        Rows::default()
    }

    fn outcome(&self) -> Outcome {
        self.0
    }
}

impl Rows {
    pub(crate) fn add_faults(&mut self, faults: &Faults) {
        for failure in &faults.failed {
            self.push_failure(failure);
        }
        let notes = unread_note(faults).into_iter().chain(withheld_notes(faults, usize::MAX));
        self.notes.extend(notes.map(|note| note.line));
    }

    pub(super) fn push_failure(&mut self, Failure { target, error }: &Failure) {
        self.push(&json!({ "target": target, "error": error.to_string() }));
    }
}

/// One line about a fault, and what it counts for if there is no room for it.
struct Note {
    line: String,
    count: usize,
    /// The words around the count: `2 targets failed`.
    noun: &'static str,
    verdict: &'static str,
}

/// The gravest first.
fn notes(faults: &Faults) -> Vec<Note> {
    let mut notes: Vec<_> = faults.failed.iter().map(failure_note).collect();
    notes.extend(unread_note(faults));
    notes.extend(withheld_notes(faults, PATHS_PER_RULE));
    notes.extend(ignored_note(&faults.ignored_arguments));
    notes
}

/// One line for each kind of note, with its count.
fn sums(notes: &[Note]) -> impl Iterator<Item = String> {
    notes.chunk_by(|one, other| one.verdict == other.verdict).map(|of_a_kind| {
        let count = of_a_kind.iter().map(|note| note.count).sum();
        format!("{} {}", counted(count, of_a_kind[0].noun), of_a_kind[0].verdict)
    })
}

fn failure_note(Failure { target, error }: &Failure) -> Note {
    let error = harmless(&error.to_string()).into_owned();
    let names_the_target = target.split('#').all(|part| error.contains(part));
    let line = if names_the_target {
        error
    } else {
        format!("{}: {error}", window(target, 0, TARGET_LIMIT))
    };
    Note { line: format!("error: {line}"), count: 1, noun: "target", verdict: "failed" }
}

fn unread_note(Faults { unread, .. }: &Faults) -> Option<Note> {
    let (first, count) = (harmless(unread.first()?), unread.len());
    let line = format!("{} could not be read: {first}", counted(count, "file"));
    Some(Note { line, count, noun: "file", verdict: "could not be read" })
}

fn withheld_notes(faults: &Faults, paths_per_rule: usize) -> impl Iterator<Item = Note> {
    faults.withheld.iter().map(move |(rule, paths)| {
        let named: Vec<_> = paths.iter().take(paths_per_rule).map(String::as_str).collect();
        let line = match paths.len() - named.len() {
            0 => format!("{rule}: {}", named.join(", ")),
            more => format!("{rule}: {} and {more} more", named.join(", ")),
        };
        Note { line: harmless(&line).into(), count: paths.len(), noun: "path", verdict: "withheld" }
    })
}

fn ignored_note(arguments: &[String]) -> Option<Note> {
    if arguments.is_empty() {
        return None;
    }
    let line = format!("ignored arguments: {}", harmless(&arguments.join(", ")));
    Some(Note { line, count: arguments.len(), noun: "argument", verdict: "ignored" })
}

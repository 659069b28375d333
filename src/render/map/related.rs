//! Lays out ranked files, one a line with its score.

use std::fmt::Write;

use serde::Serialize;

use super::{lines, notes};
use crate::query::map::Related;
use crate::render::text::counted;
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::display_path;

/// Past this many files, those that would print as 0.00 are only counted.
const ALWAYS_LISTED: usize = 20;

impl Answer for Related {
    fn text(&self, budget: Budget) -> String {
        let notes = lines(&self.notes());
        let layout = |shown: usize| {
            let mut text = notes.clone();
            for &(file, score) in &self.files[..shown] {
                let _ = writeln!(text, "{score:.2} {}", display_path(self.snapshot.path(file)));
            }
            if let left @ 1.. = self.files.len() - shown {
                let _ =
                    writeln!(text, "{} not shown; --json lists all", counted(left, "lesser file"));
            }
            text
        };
        let worthy = self.files.partition_point(|(_, score)| *score >= 0.005).max(ALWAYS_LISTED);
        let most = worthy.min(self.files.len()).min(budget.tokens.0);
        budget.largest(most, layout).map_or(notes.clone(), |(_, text)| text)
    }

    fn rows(&self, _: Budget) -> Rows {
        #[derive(Serialize)]
        struct RelatedRow<'a> {
            path: &'a str,
            score: f32,
        }
        let mut rows = Rows { notes: self.notes(), ..Rows::default() };
        for &(file, score) in &self.files {
            rows.push(&RelatedRow { path: &display_path(self.snapshot.path(file)), score });
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.files.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl Related {
    fn notes(&self) -> Vec<String> {
        let mut notes = notes(&self.caveats);
        if let Some(file) = self.alike
            && !self.files.is_empty()
        {
            let path = display_path(self.snapshot.path(file));
            notes.push(format!("no uses tie {path} to another file; these share its words"));
        }
        if self.files.is_empty() && notes.is_empty() {
            notes.push("no related files; try --query WORDS".to_owned());
        }
        notes
    }
}

//! Lays a reading out: one section for each item that there is room for, then what was left out.

mod block;
mod folding;
mod header;
pub(super) mod left_out;
mod licence;
mod meter;
pub(super) mod outline;
mod plan;
mod rows;
mod uses;
mod views;

use serde::Serialize;

use super::{Answer, Budget, Outcome, Rows};
use crate::error::Failure;
use crate::query::read::{Item, Quota, Reading};
use crate::source::display_path;
use meter::Numbering;

impl Answer for Reading {
    fn text(&self, budget: Budget) -> String {
        let mut layout = plan::lay_out(self, budget, Numbering::Sparse);
        uses::add(self, &mut layout, budget);
        layout.text()
    }

    fn rows(&self, budget: Budget) -> Rows {
        let layout = plan::lay_out(self, budget, Numbering::EveryLine);
        let mut rows = Rows::default();
        for (item, section) in self.items.iter().zip(&layout.sections) {
            match (item, section) {
                (Item::Failure(failure), _) => rows.push_failure(failure),
                (Item::Note { target, text }, _) => rows.notes.push(format!("{target}: {text}")),
                (_, Some(section)) => rows.push(&Shown::new(item, section)),
                (_, None) => {}
            }
        }
        rows.notes.extend(layout.closing.lines().map(str::to_owned));
        rows
    }

    fn outcome(&self) -> Outcome {
        let outcomes = || {
            self.items.iter().map(|item| match item {
                Item::Piece(_) | Item::Blame { .. } => Outcome::Answered,
                Item::Changes { changes, .. } => changes.outcome(),
                Item::History { history, .. } => history.outcome(),
                Item::Note { .. } => Outcome::NothingFound,
                Item::Failure(_) => Outcome::Failed,
            })
        };
        let unread = (!self.unread.is_empty()).then_some(Outcome::Answered);
        match (outcomes().chain(unread).min(), outcomes().max()) {
            (Some(best), Some(Outcome::Failed)) if best != Outcome::Failed => Outcome::PartlyFailed,
            (best, _) => best.unwrap_or(Outcome::NothingFound),
        }
    }
}

/// How much is worth reading for this budget.
pub(crate) fn quota(budget: Budget) -> Quota {
    const USUAL_BYTES_PER_TOKEN: usize = 4;
    /// No text but whitespace has more.
    const MOST_BYTES_PER_TOKEN: usize = 12;
    /// No header with a line under it takes fewer.
    const LEAST_TOKENS_PER_PIECE: usize = 10;
    let tokens = budget.tokens.0;
    Quota {
        bytes: tokens.saturating_mul(USUAL_BYTES_PER_TOKEN),
        most_bytes: tokens.saturating_mul(MOST_BYTES_PER_TOKEN),
        pieces: 1 + tokens / LEAST_TOKENS_PER_PIECE,
    }
}

/// Whether everything fits as it stands, so that no file needs parsing to be folded.
pub(crate) fn fits_unfolded(reading: &Reading, budget: Budget) -> bool {
    plan::fits_whole(reading, budget)
}

/// An item as it is printed.
struct Section {
    header: String,
    body: String,
    view: &'static str,
    /// Nothing that was asked for is left out.
    complete: bool,
}

impl Section {
    /// Marks it as showing all that was asked for.
    fn completed(self) -> Self {
        Self { complete: true, ..self }
    }
}

#[derive(Serialize)]
struct Shown<'a> {
    path: String,
    etag: Option<String>,
    /// How many the file has.
    lines: Option<u32>,
    view: &'static str,
    text: &'a str,
    /// The line above the text in a text answer, with its notes.
    header: &'a str,
}

impl<'a> Shown<'a> {
    fn new(item: &Item, section: &'a Section) -> Self {
        let (path, document, lines) = match item {
            Item::Piece(piece) => {
                let path = display_path(piece.file.path.as_ref()).into_owned();
                (path, piece.file.document(), Some(piece.file.line_count()))
            }
            Item::Changes { path, changes, .. } => {
                let text = changes.document().and_then(|document| document.content.text());
                (path.clone(), changes.document(), text.map(|text| text.line_count()))
            }
            Item::History { path, .. } | Item::Blame { path, .. } => (path.clone(), None, None),
            Item::Note { target, .. } | Item::Failure(Failure { target, .. }) => {
                (target.clone(), None, None)
            }
        };
        let header = if section.header.is_empty() { &section.body } else { &section.header };
        Self {
            path,
            etag: document.map(|document| document.content.etag().to_string()),
            lines,
            view: section.view,
            text: &section.body,
            header: header.lines().next().unwrap_or(""),
        }
    }
}

//! A history as JSON rows: one for each commit, folded or not.

use std::borrow::Cow;

use serde::Serialize;

use crate::query::history::{Fold, History};
use crate::render::Rows;
use crate::render::changes::change_name;
use crate::source::display_path;

#[derive(Serialize)]
struct Row<'a> {
    commit: Option<String>,
    date: Option<&'a str>,
    author: Option<&'a str>,
    subject: Option<&'a str>,
    path: Cow<'a, str>,
    qualified: Option<&'a str>,
    change: &'static str,
    folded: Option<&'static str>,
    merge: Option<String>,
    pull_request: Option<u32>,
    before: Option<String>,
}

pub(super) fn of(history: &History) -> Rows {
    let mut rows = Rows { notes: history.notes(), ..Rows::default() };
    for entry in &history.entries {
        let commit = entry.commit.as_ref();
        rows.push(&Row {
            commit: commit.map(|commit| commit.id.to_string()),
            date: commit.map(|commit| commit.date.as_str()),
            author: commit.map(|commit| commit.author.as_str()),
            subject: commit.map(|commit| commit.subject.as_str()),
            path: display_path(entry.place.path.as_ref()),
            qualified: entry.place.qualified.as_deref(),
            change: change_name(entry.change),
            folded: entry.fold.map(|fold| match fold {
                Fold::Doc => "doc",
                Fold::Layout => "layout",
                Fold::Merge => "merge",
            }),
            merge: entry.merge.as_ref().map(|merge| merge.id.to_string()),
            pull_request: entry.merge.iter().chain(commit).find_map(|commit| commit.pull_request()),
            before: super::older_text(entry),
        });
    }
    rows
}

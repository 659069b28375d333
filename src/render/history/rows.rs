//! Histories, lists of commits and blames as JSON rows. All of them describe a commit in one way.

use std::borrow::Cow;

use serde::Serialize;

use super::commits::hit_target;
use super::subject::older_text;
use crate::query::changes::Change;
use crate::query::history::{Blame, ChangedFile, CommitList, Direction, Fold, Footprint, History};
use crate::render::Rows;
use crate::render::changes::change_name;
use crate::source::display_path;
use crate::source::history::Commit;

/// Every field is null for uncommitted changes.
#[derive(Serialize)]
pub(in crate::render) struct CommitFields<'a> {
    commit: Option<String>,
    date: Option<&'a str>,
    author: Option<&'a str>,
    subject: Option<&'a str>,
    merge: Option<String>,
    pull_request: Option<u32>,
}

impl<'a> CommitFields<'a> {
    pub(in crate::render) fn new(commit: Option<&'a Commit>, merge: Option<&Commit>) -> Self {
        Self {
            commit: commit.map(|commit| commit.id.to_string()),
            date: commit.map(|commit| commit.date.as_str()),
            author: commit.map(|commit| commit.author.as_str()),
            subject: commit.map(|commit| commit.subject.as_str()),
            merge: merge.map(|merge| merge.id.to_string()),
            pull_request: merge.into_iter().chain(commit).find_map(Commit::pull_request),
        }
    }
}

#[derive(Serialize)]
struct LogRow<'a> {
    #[serde(flatten)]
    commit: CommitFields<'a>,
    body: Option<&'a str>,
    path: Option<Cow<'a, str>>,
    qualified: Option<&'a str>,
    change: Option<&'static str>,
    folded: Option<&'static str>,
    before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Vec<FileFields<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<LineFields<'a>>,
}

#[derive(Serialize)]
struct FileFields<'a> {
    path: Cow<'a, str>,
    change: &'static str,
    symbols: Vec<SymbolFields<'a>>,
}

#[derive(Serialize)]
struct SymbolFields<'a> {
    qualified: &'a str,
    change: &'static str,
}

#[derive(Serialize)]
struct LineFields<'a> {
    change: &'static str,
    line: u32,
    text: &'a str,
}

#[derive(Serialize)]
struct BlameRow<'a> {
    path: Cow<'a, str>,
    start: u32,
    end: u32,
    qualified: Option<String>,
    #[serde(flatten)]
    commit: CommitFields<'a>,
    old_path: Cow<'a, str>,
    old_start: u32,
}

impl<'a> LogRow<'a> {
    fn new(
        commit: Option<&'a Commit>,
        merge: Option<&Commit>,
        footprint: Option<&'a Footprint>,
    ) -> Self {
        let file = |ChangedFile { path, change, symbols }: &'a ChangedFile| FileFields {
            path: display_path(path.as_ref()),
            change: change_name(*change),
            symbols: symbols
                .iter()
                .map(|(qualified, change)| SymbolFields { qualified, change: change_name(*change) })
                .collect(),
        };
        Self {
            commit: CommitFields::new(commit, merge),
            body: commit.map(|commit| commit.body.as_str()),
            path: None,
            qualified: None,
            change: None,
            folded: None,
            before: None,
            start: None,
            end: None,
            files: footprint.map(|footprint| footprint.files.iter().map(file).collect()),
            lines: Vec::new(),
        }
    }
}

/// One row for each commit, folded or not.
pub(super) fn of_history(history: &History) -> Rows {
    let mut rows = Rows { notes: history.notes(), ..Rows::default() };
    for entry in &history.entries {
        rows.push(&LogRow {
            path: Some(display_path(entry.after.path.as_ref())),
            qualified: entry.after.qualified.as_deref(),
            change: Some(change_name(entry.change)),
            folded: entry.fold.map(|fold| match fold {
                Fold::Doc => "doc",
                Fold::Layout => "layout",
                Fold::Merge => "merge",
            }),
            before: older_text(entry),
            start: entry.after.lines.map(|lines| lines.start),
            end: entry.after.lines.map(|lines| lines.end),
            ..LogRow::new(entry.commit.as_ref(), entry.merge.as_ref(), entry.besides.as_ref())
        });
    }
    rows
}

/// One row for each commit, or for each place in it where the text came or went.
pub(super) fn of_commits(list: &CommitList) -> Rows {
    let mut rows = Rows { notes: list.notes(), ..Rows::default() };
    let added_or_removed =
        |is_added| change_name(if is_added { Change::Added } else { Change::Removed });
    for listed in &list.commits {
        let row =
            || LogRow::new(Some(&listed.commit), listed.merge.as_ref(), listed.footprint.as_ref());
        if listed.hits.is_empty() {
            rows.push(&row());
        }
        for hit in &listed.hits {
            let lines = hit.lines.iter().filter(|line| line.offset.is_some());
            let lines = lines.map(|line| LineFields {
                change: added_or_removed(line.is_added),
                line: line.number,
                text: &line.text,
            });
            rows.push(&LogRow {
                path: Some(display_path(hit.path.as_ref())),
                qualified: hit.qualified.as_deref(),
                change: Some(match hit.direction {
                    Direction::Changed => change_name(Change::Body),
                    direction => added_or_removed(direction == Direction::Came),
                }),
                before: (hit.direction == Direction::Went).then(|| hit_target(listed, hit)),
                lines: lines.collect(),
                ..row()
            });
        }
    }
    rows
}

/// One row for each run of lines.
pub(super) fn of_blame(blame: &Blame) -> Rows {
    let mut rows = Rows { notes: blame.notes(), ..Rows::default() };
    for run in &blame.runs {
        let authorship = run.commit.and_then(|commit| blame.commits.get(&commit));
        rows.push(&BlameRow {
            path: display_path(blame.subject.path.as_ref()),
            start: run.lines.start,
            end: run.lines.end,
            qualified: blame.symbol_of(run),
            commit: CommitFields::new(
                authorship.map(|authorship| &authorship.commit),
                authorship.and_then(|authorship| authorship.merge.as_ref()),
            ),
            old_path: display_path(run.path.as_ref()),
            old_start: run.line,
        });
    }
    rows
}

//! Changes as JSON rows: one for each changed symbol, and one for what changed in a file besides.

use std::borrow::Cow;

use serde::Serialize;

use crate::query::changes::{Change, Changes, FileChange, Move, Status, SymbolChange};
use crate::render::Rows;
use crate::render::history::CommitFields;
use crate::source::display_path;

#[derive(Serialize)]
struct ChangeRow<'a> {
    path: Cow<'a, str>,
    old_path: Option<Cow<'a, str>>,
    qualified: Option<&'a str>,
    change: &'static str,
    start: Option<u32>,
    end: Option<u32>,
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_qualified: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    layout: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    callers: Vec<Caller<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<Cow<'a, str>>,
    /// Present, even if empty, when no test reaches the symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_by_name: Option<Vec<Cow<'a, str>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_by_route: Option<Vec<Cow<'a, str>>>,
}

/// The first row, when the changes are those of one commit.
#[derive(Serialize)]
struct CommitRow<'a> {
    #[serde(flatten)]
    commit: CommitFields<'a>,
    body: &'a str,
}

#[derive(Serialize)]
struct Caller<'a> {
    path: Cow<'a, str>,
    line: u32,
    symbol: Option<&'a str>,
    certain: bool,
}

pub(crate) fn change_name(change: Change) -> &'static str {
    match change {
        Change::Signature => "signature",
        Change::Removed => "removed",
        Change::Body | Change::Layout => "body",
        Change::Added => "added",
        Change::Moved => "moved",
        Change::Doc => "doc",
    }
}

pub(super) fn of(changes: &Changes) -> Rows {
    let mut rows = Rows { notes: changes.notes.clone(), ..Rows::default() };
    if let Some(commit) = &changes.sides.commit {
        rows.push(&CommitRow { commit: CommitFields::new(Some(commit), None), body: &commit.body });
    }
    let paths: rustc_hash::FxHashSet<_> = changes.files.iter().map(|file| &file.path).collect();
    for file in changes.files.iter().filter(|file| !file.is_unchanged()) {
        let whole =
            matches!(file.status, Status::Added | Status::Removed) || file.old_path.is_some();
        if file.symbols.is_empty() || (whole && !changes.subject.is_symbol()) {
            let change = if file.old_path.is_some() { Change::Moved } else { file.change() };
            rows.push(&ChangeRow { note: file.remark.as_deref(), ..ChangeRow::new(file, change) });
        }
        for change in &file.symbols {
            // A move has one row, which the file that it went to gives.
            if !matches!(&change.moved, Some(Move::To(place)) if paths.contains(&place.path)) {
                rows.push(&ChangeRow::of_symbol(file, change));
            }
        }
    }
    rows
}

impl<'a> ChangeRow<'a> {
    fn new(file: &'a FileChange, change: Change) -> Self {
        Self {
            path: display_path(file.path.as_ref()),
            old_path: file.old_path.as_ref().map(|path| display_path(path.as_ref())),
            qualified: None,
            change: change_name(change),
            start: None,
            end: None,
            kind: None,
            old_qualified: None,
            layout: change == Change::Layout,
            note: None,
            callers: Vec::new(),
            tests: Vec::new(),
            tests_by_name: None,
            tests_by_route: None,
        }
    }

    fn of_symbol(file: &'a FileChange, change: &'a SymbolChange) -> Self {
        let mut row = Self::new(file, change.change);
        let Some(symbol) = &change.symbol else { return row };
        // A row is of the place where the symbol is now.
        let (path, qualified, lines) = match &change.moved {
            Some(Move::To(place)) => (&place.path, &place.qualified, place.lines),
            _ => (&file.path, &symbol.qualified, symbol.lines),
        };
        let old = match &change.moved {
            Some(Move::From(place)) => Some((&place.path, &place.qualified)),
            Some(Move::To(_)) => {
                Some((file.old_path.as_ref().unwrap_or(&file.path), &symbol.qualified))
            }
            _ => None,
        };
        if let Some((old_path, old_qualified)) = old {
            row.old_path = (old_path != path).then(|| display_path(old_path.as_ref()));
            row.old_qualified = (old_qualified != qualified).then_some(old_qualified.as_str());
        }
        row.path = display_path(path.as_ref());
        row.qualified = Some(qualified.as_str());
        row.start = Some(lines.start);
        row.end = Some(lines.end);
        row.kind = Some(symbol.kind.name());
        row.callers.extend(change.callers.iter().map(|caller| Caller {
            path: display_path(caller.path.as_ref()),
            line: caller.line,
            symbol: caller.symbol.as_deref(),
            certain: caller.certain,
        }));
        row.tests.extend(change.tests.iter().map(|(_, path)| display_path(path.as_ref())));
        if change.is_untested {
            row.tests_by_route =
                Some(file.routed_tests.iter().map(|path| display_path(path.as_ref())).collect());
            row.tests_by_name =
                Some(file.named_tests.iter().map(|path| display_path(path.as_ref())).collect());
        }
        row
    }
}

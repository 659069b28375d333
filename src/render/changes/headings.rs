//! The `==>` lines: what was compared, and how much changed.

use bstr::{BString, ByteSlice};

use crate::query::changes::{Changes, DiffSubject, FileChange, Side, Sides, Status};
use crate::render::text::{counted, harmless};
use crate::source::display_path;

pub(super) fn of_answer(changes: &Changes) -> String {
    let Sides { old, new, .. } = &changes.sides;
    let sides = match old {
        // The caller has just typed it.
        Side::Etag(_) => String::new(),
        _ => format!(" ({} → {})", side_name(old), side_name(new)),
    };
    let [file] = &changes.files[..] else { return of_many(changes, &sides) };
    let mut subject = display_path(file.path.as_ref()).into_owned();
    match &changes.subject {
        DiffSubject::Paths(_) => return of_many(changes, &sides),
        DiffSubject::Symbol(name) => subject.extend(["#", &harmless(name)]),
        DiffSubject::File => {}
    }
    let etag = changes.document().map(|document| document.content.etag());
    subject.extend(etag.map(|etag| format!(" @{etag}")));
    if file.is_unchanged() && etag.map(Side::Etag).as_ref() == Some(old) {
        return format!("==> {subject}: unchanged\n");
    }
    let mut summary = summary(file, &changes.sides);
    if file.status == Status::Edited && !file.hunks.is_empty() {
        summary = format!("{}, {summary}", counted(file.hunks.len(), "hunk"));
    }
    let tail = if file.status == Status::Appended { "appended, " } else { "" };
    format!("==> {subject}{sides}: {tail}{summary}\n")
}

fn of_many(changes: &Changes, sides: &str) -> String {
    let paths: &[BString] =
        if let DiffSubject::Paths(paths) = &changes.subject { paths } else { &[] };
    let subject = match paths {
        [path] if !path.is_empty() => display_path(path.as_bstr()),
        [] | [_] => ".".into(),
        _ => counted(paths.len(), "path").into(),
    };
    format!("==> {subject}{sides}: {}\n", totals(&changes.files))
}

/// What is said when not even the heading fits.
pub(super) fn last_resort(changes: &Changes) -> String {
    format!("{}; raise the budget to see more\n", totals(&changes.files))
}

pub(super) fn of_file(file: &FileChange, sides: &Sides) -> String {
    format!("==> {} ({})\n", display_path(file.path.as_ref()), summary(file, sides))
}

pub(super) fn totals<'a>(files: impl IntoIterator<Item = &'a FileChange>) -> String {
    let (mut count, mut added, mut removed) = (0, 0, 0);
    for file in files.into_iter().filter(|file| !file.is_unchanged()) {
        (count, added, removed) = (count + 1, added + file.added, removed + file.removed);
    }
    match line_counts(added, removed) {
        _ if count == 0 => "unchanged".to_owned(),
        Some(lines) => format!("{}, {lines}", counted(count, "file")),
        None => counted(count, "file"),
    }
}

fn summary(file: &FileChange, sides: &Sides) -> String {
    let mut parts: Vec<String> = Vec::new();
    match file.status {
        Status::Added => parts.push("added".into()),
        Status::Removed => parts.push("removed".into()),
        _ if file.is_unchanged() => parts.push("unchanged".into()),
        _ => {}
    }
    parts.extend(
        file.old_path.iter().map(|old| format!("renamed from {}", display_path(old.as_ref()))),
    );
    let unshown = file.status == Status::Removed && file.removed > 0 && file.hunks.is_empty();
    parts.extend(match sides.old.prefix() {
        Some(prefix) if unshown => {
            let lines = counted(file.removed as usize, "line");
            Some(format!("{prefix}{} had {lines}", display_path(file.path.as_ref())))
        }
        _ => line_counts(file.added, file.removed),
    });
    parts.extend(file.remark.iter().map(|remark| harmless(remark).into_owned()));
    parts.join(", ")
}

fn line_counts(added: u32, removed: u32) -> Option<String> {
    match (added, removed) {
        (0, 0) => None,
        (_, 0) => Some(format!("+{added}")),
        (0, _) => Some(format!("-{removed}")),
        _ => Some(format!("+{added} -{removed}")),
    }
}

pub(crate) fn side_name(side: &Side) -> String {
    match side {
        Side::Nothing => "no commit".to_owned(),
        Side::Etag(etag) => format!("@{etag}"),
        Side::WorkingTree => "working tree".to_owned(),
        Side::Staged(staged) if staged.stage() == 0 => "index".to_owned(),
        Side::Staged(staged) => format!("index, stage {}", staged.stage()),
        Side::Commit(id, Some(name)) if !id.to_string().starts_with(name.as_str()) => {
            format!("{} {}", harmless(name), id.short())
        }
        Side::Commit(id, _) => id.short(),
    }
}

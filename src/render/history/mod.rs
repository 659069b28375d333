//! Lays out histories, lists of commits and blames, from the pieces of text that they share.

mod blame;
mod commits;
mod rows;
mod subject;

use std::fmt::Write;

use super::text::{counted, harmless, window};
use crate::query::changes::Change;
use crate::query::history::{ChangedFile, End, Footprint, Start};
use crate::source::display_path;
use crate::source::history::Commit;

pub(super) use rows::CommitFields;

/// How many files and symbols the line of a commit's changes names.
const MOST_FILES: usize = 6;
const MOST_SYMBOLS: usize = 5;

/// `* 1234abcd 2024-01-02 Author: Subject`, without a line end.
pub(super) fn first_line(commit: Option<&Commit>) -> String {
    let Some(Commit { id, date, author, subject, .. }) = commit else {
        return "* uncommitted changes".to_owned();
    };
    format!("* {} {date} {}: {}", id.short(), window(author, 0, 60), window(subject, 0, 200))
}

/// The same with a line end, and before that the pull request, if only the merge names it.
fn first_line_with_request(commit: &Commit, merge: Option<&Commit>) -> String {
    match merge.and_then(Commit::pull_request) {
        Some(number) if commit.pull_request() != Some(number) => {
            format!("{} (#{number})\n", first_line(Some(commit)))
        }
        _ => first_line(Some(commit)) + "\n",
    }
}

/// At most this many lines of the message's body, each behind `>`, and a target for the rest.
fn message(commit: &Commit, most: usize) -> String {
    let is_trailer = |line: &str| {
        let key = line.split_once(": ").map_or("", |(key, _)| key);
        key.to_ascii_lowercase().ends_with("-by") && !key.contains(' ')
    };
    let says_something = |line: &&str| line.contains(char::is_alphanumeric) && !is_trailer(line);
    let lines: Vec<_> = commit.body.lines().map(str::trim_end).filter(says_something).collect();
    // One more line costs no more than the note of it would.
    let shown =
        if most > 0 && lines.len() == most + 1 { lines.len() } else { most.min(lines.len()) };
    let mut out = String::new();
    for line in &lines[..shown] {
        let _ = writeln!(out, "> {}", window(line, 0, 400));
    }
    if shown < lines.len() {
        let _ = writeln!(
            out,
            "> [{}: {}]",
            counted(lines.len() - shown, "more line"),
            whole_commit(commit)
        );
    }
    out
}

/// The target that gives a commit's whole message and all its changes.
fn whole_commit(commit: &Commit) -> String {
    format!(".@{}^{}", commit.id.short(), if commit.is_merge { '-' } else { '!' })
}

/// `label: a.py (pay, +refund, -void), +b.py, 3 more files`; nothing if there are no files.
fn footprint(label: &str, Footprint { files }: &Footprint) -> String {
    let sign = |change| match change {
        Change::Added => "+",
        Change::Removed => "-",
        _ => "",
    };
    let describe = |ChangedFile { path, change, symbols }: &ChangedFile| {
        let named = symbols.iter().take(MOST_SYMBOLS);
        let mut remarks: Vec<_> = named
            .map(|(name, change)| format!("{}{}", sign(*change), window(name, 0, 80)))
            .collect();
        if symbols.len() > MOST_SYMBOLS {
            remarks.push(format!("{} more", symbols.len() - MOST_SYMBOLS));
        }
        if *change == Change::Moved {
            remarks.insert(0, "renamed".to_owned());
        }
        let path = format!("{}{}", sign(*change), display_path(path.as_ref()));
        if remarks.is_empty() { path } else { format!("{path} ({})", remarks.join(", ")) }
    };
    let mut parts: Vec<_> = files.iter().take(MOST_FILES).map(describe).collect();
    if files.len() > MOST_FILES {
        parts.push(counted(files.len() - MOST_FILES, "more file"));
    }
    if parts.is_empty() { String::new() } else { format!("{label}: {}\n", parts.join(", ")) }
}

fn heading(subject: &str, start: &Start, commits: usize) -> String {
    let start = match start {
        Start::Commit(Some(tip)) => format!("from {}", tip.short()),
        Start::Commit(None) => "from no commit".to_owned(),
        Start::Range(range) => format!("of {}", window(range, 0, 200)),
    };
    format!("==> {} (history {start}): {}\n", window(subject, 0, 400), counted(commits, "commit"))
}

/// Why older commits may be missing. Each kind of reason is given once. `resume` says how else to
/// get past the limit.
fn end_notes(ends: &[End], resume: Option<String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let first_of_its_kind = |end: &&End| seen.insert(std::mem::discriminant(*end));
    let note = |end: &End| match end {
        End::Limit => {
            let resume = resume.as_ref().map(|resume| format!(", or {resume}"));
            format!("older commits not shown: raise -n{}", resume.unwrap_or_default())
        }
        End::Shallow(commit) => {
            format!(
                "this clone is shallow and ends at {}; `git fetch --unshallow` gets the rest",
                commit.short()
            )
        }
        End::Unreadable(commit, error) => format!("stopped at {}: {error}", commit.short()),
    };
    ends.iter().filter(first_of_its_kind).map(note).collect()
}

fn bracketed(notes: impl IntoIterator<Item = String>) -> String {
    notes.into_iter().map(|note| format!("[{}]\n", harmless(&note))).collect()
}

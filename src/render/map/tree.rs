//! Lays out the tree: each folder's whole path, then its files' names and line counts. A folder
//! counts the files below it that no other line accounts for.

use std::fmt::Write;

use bstr::ByteSlice;
use serde_json::json;

use crate::query::map::{FileSummary, ItemKind, Tree, TreeItem};
use crate::render::text::{counted, harmless, window};
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::display_path;

/// How many names each file shows before any file is left out for the sake of more.
const NAMES: usize = 8;
const NAME_LIMIT: usize = 60;

/// How many entries may fit, judged before their files are read.
pub(crate) fn entries_within(tree: &Tree, budget: Budget) -> usize {
    budget.largest(tree.entries.len(), |shown| layout(tree, shown, 0)).map_or(0, |(shown, _)| shown)
}

pub(super) fn fitted(tree: &Tree, budget: Budget) -> Option<String> {
    let (shown, text) = budget.largest(tree.entries.len(), |shown| layout(tree, shown, NAMES))?;
    let names = |entry: &TreeItem| match &entry.kind {
        ItemKind::File(_, Some(FileSummary::Text { names, .. })) => names.len(),
        _ => 0,
    };
    let spare = tree.entries[..shown].iter().map(names).max().unwrap_or(0).saturating_sub(NAMES);
    Some(
        budget
            .largest(spare, |more| layout(tree, shown, NAMES + more))
            .map_or(text, |(_, text)| text),
    )
}

impl Answer for Tree {
    fn text(&self, budget: Budget) -> String {
        fitted(self, budget)
            .unwrap_or_else(|| format!("{} not shown\n", counted(self.entries[0].files, "file")))
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| &entry.path);
        let mut rows = Rows::default();
        for entry in entries {
            let path = display_path(entry.path.as_ref());
            match &entry.kind {
                ItemKind::Folder => {}
                ItemKind::File(_, Some(FileSummary::Text { lines, names })) if names.is_empty() => {
                    rows.push(&json!({ "path": path, "lines": lines }));
                }
                ItemKind::File(_, Some(FileSummary::Text { lines, names })) => {
                    rows.push(&json!({ "path": path, "lines": lines, "symbols": names }));
                }
                ItemKind::File(_, Some(FileSummary::Binary)) => {
                    rows.push(&json!({ "path": path, "lines": null }))
                }
                other => rows.notes.push(format!("{path}{}", detail(other, 0))),
            }
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.entries[0].files == self.absent { Outcome::NothingFound } else { Outcome::Answered }
    }
}

fn layout(tree: &Tree, shown: usize, names: usize) -> String {
    let entries = &tree.entries[..shown.max(1)];
    let mut hidden: Vec<usize> = entries.iter().map(|entry| entry.files).collect();
    let mut files = vec![Vec::new(); entries.len()];
    for entry in &entries[1..] {
        hidden[entry.folder] -= entry.files;
        if !matches!(entry.kind, ItemKind::Folder) {
            files[entry.folder].push(entry);
        }
    }
    let mut folders: Vec<_> = (0..entries.len())
        .filter(|&place| matches!(entries[place].kind, ItemKind::Folder))
        .collect();
    folders.sort_by(|&one, &other| {
        entries[one].path.split_str("/").cmp(entries[other].path.split_str("/"))
    });

    let mut text = counted(entries[0].files - tree.absent, "file");
    if tree.absent > 0 {
        let _ = write!(text, ", {} absent", tree.absent);
    }
    let is_cut = folders.iter().any(|&folder| hidden[folder] > 0);
    text += if is_cut { "; +N are not listed: map FOLDER opens one\n" } else { "\n" };
    folders.retain(|&folder| hidden[folder] > 0 || !files[folder].is_empty());
    for folder in folders {
        let path = &entries[folder].path;
        let spelled = [if path.is_empty() { b"." } else { path.as_slice() }, b"/"].concat();
        text += &display_path(spelled.as_bstr());
        if hidden[folder] > 0 {
            let _ = write!(text, " +{}", hidden[folder]);
        }
        text.push('\n');
        files[folder].sort_by_key(|entry| &entry.path);
        for entry in &files[folder] {
            let name = &entry.path[if path.is_empty() { 0 } else { path.len() + 1 }..];
            let _ =
                writeln!(text, " {}{}", display_path(name.as_bstr()), detail(&entry.kind, names));
        }
    }
    text
}

/// What follows an entry's name.
fn detail(kind: &ItemKind, most: usize) -> String {
    match kind {
        ItemKind::File(_, Some(FileSummary::Text { lines, names })) if !names.is_empty() => {
            let shown: Vec<_> =
                names.iter().take(most).map(|name| window(name, 0, NAME_LIMIT)).collect();
            let more = names.len() - shown.len();
            let more = if more > 0 { format!(" +{more}") } else { String::new() };
            format!(" {lines}: {}{more}", shown.join(", "))
        }
        ItemKind::File(_, Some(FileSummary::Text { lines, .. })) => format!(" {lines}"),
        ItemKind::File(_, Some(FileSummary::Binary)) => " binary".to_owned(),
        ItemKind::File(_, Some(FileSummary::PrivateKey)) => {
            " (withheld as a private key)".to_owned()
        }
        ItemKind::File(_, Some(FileSummary::Unreadable)) => " unreadable".to_owned(),
        // The least that a count can cost.
        ItemKind::File(_, None) | ItemKind::Folder => " 0".to_owned(),
        ItemKind::Symlink(target) => format!(" → {target}"),
        ItemKind::Absent(reason) => format!(" ({})", harmless(reason)),
    }
}

//! Says what a trace does not list: the other lines that spell a name, and files that did not parse.
//!
//! ```text
//! not listed: 1 import, 2 namesakes, 3 comments; search -w rate shows them
//! syntax error at shop/cart.py:12; code near it may be misread
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::facts::Facts;
use crate::query::resolve::{Reason, Unlisted};
use crate::query::trace::{Omissions, Trace};
use crate::render::text::{counted, harmless};
use crate::source::{FileId, Snapshot, display_path};

/// The most names that get a line each, and the most syntax errors that are named.
const MAX_NAMED: usize = 3;

pub(super) fn lines(trace: &Trace) -> Vec<String> {
    let mut lines = match &with_counts(trace)[..] {
        [only] if trace.unlisted.len() == 1 => vec![unlisted_line("", &[only], &only.name)],
        few if few.len() <= MAX_NAMED => few.iter().map(|one| named_line(one)).collect(),
        many => vec![unlisted_line("", many, "NAME")],
    };
    lines.extend(super::omissions::lines(&trace.omissions));
    lines.extend(syntax_errors(trace));
    lines
}

/// For JSON, which has no budget: a note for every name.
pub(super) fn notes(trace: &Trace) -> Vec<String> {
    with_counts(trace).into_iter().map(named_line).chain(syntax_errors(trace)).collect()
}

/// Whether it is known that no line but the listed ones spells the subjects' names.
pub(super) fn is_all_listed(trace: &Trace) -> bool {
    !trace.unlisted.is_empty()
        && with_counts(trace).is_empty()
        && trace.omissions == Omissions::default()
}

fn with_counts(trace: &Trace) -> Vec<&Unlisted> {
    let has_news = |one: &&Unlisted| !one.counts.is_empty() || one.only_in_files.is_some();
    trace.unlisted.iter().filter(has_news).collect()
}

fn named_line(unlisted: &Unlisted) -> String {
    unlisted_line(&format!(" for {}", harmless(&unlisted.name)), &[unlisted], &unlisted.name)
}

fn unlisted_line(label: &str, all: &[&Unlisted], word: &str) -> String {
    let mut counts: BTreeMap<Reason, usize> = BTreeMap::new();
    for (reason, count) in all.iter().flat_map(|unlisted| &unlisted.counts) {
        *counts.entry(*reason).or_default() += count;
    }
    let total: usize = counts.values().sum();
    let mut parts: Vec<_> =
        counts.into_iter().map(|(reason, count)| phrase(reason, count)).collect();
    if let Some(files) = all.iter().find_map(|unlisted| unlisted.only_in_files) {
        parts.push(format!("and any unparsed use beyond the first {files} files that spell it"));
    }
    let them = if total == 1 && parts.len() == 1 { "it" } else { "them" };
    format!("not listed{label}: {}; search -w {} shows {them}", parts.join(", "), harmless(word))
}

fn phrase(reason: Reason, count: usize) -> String {
    match reason {
        Reason::Declaration => counted(count, "declaration"),
        Reason::Import => counted(count, "import"),
        Reason::OtherUse => counted(count, "other use"),
        Reason::ClosingTag => counted(count, "closing tag"),
        Reason::Namesake => counted(count, "namesake"),
        Reason::Local => counted(count, "local name"),
        Reason::OtherLanguage => format!("{count} in other languages"),
        Reason::String => counted(count, "string"),
        Reason::Comment => counted(count, "comment"),
        Reason::Data => format!("{count} in data"),
        Reason::Prose => format!("{count} in prose"),
    }
}

/// Those in the files of the subjects and of the results.
fn syntax_errors(trace: &Trace) -> Option<String> {
    let subjects = trace.groups.iter().map(|group| (group.subject.file, &group.subject.facts));
    let nodes = trace.groups.iter().flat_map(|group| &group.nodes);
    syntax_errors_in(&trace.snapshot, subjects.chain(nodes.map(|node| (node.file, &node.facts))))
}

pub(super) fn syntax_errors_in<'a>(
    snapshot: &Snapshot,
    files: impl Iterator<Item = (FileId, &'a Arc<Facts>)>,
) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut places = Vec::new();
    for (file, facts) in files {
        if let Some(line) = facts.syntax_error
            && seen.insert(file)
        {
            places.push(format!("{}:{line}", display_path(snapshot.path(file))));
        }
    }
    let more = match places.split_off(MAX_NAMED.min(places.len())).len() {
        0 => String::new(),
        count => format!(" and in {}", counted(count, "more file")),
    };
    let line = format!("syntax error at {}{more}; code near it may be misread", places.join(", "));
    (!places.is_empty()).then_some(line)
}

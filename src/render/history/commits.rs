//! Lays out a list of commits, each with what it changed or with the places where a text came or
//! went. Messages give way first, then lines, then symbols, and last the older commits.

use std::fmt::Write;

use super::{
    bracketed, end_notes, first_line_with_request, footprint, heading, message, rows, whole_commit,
};
use crate::query::history::{CommitList, Direction, End, Hit, ListedCommit};
use crate::render::text::{counted, harmless, window};
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::display_path;

/// The most characters shown of a line that holds the text.
const LINE_LIMIT: usize = 240;

/// How much is said of each commit.
#[derive(Clone, Copy)]
struct Detail {
    /// `None` leaves out even the count of a message's lines.
    message_lines: Option<usize>,
    footprint: bool,
    hits: usize,
    lines_of_a_hit: usize,
}

const DETAILS: [Detail; 4] = [
    Detail { message_lines: Some(3), footprint: true, hits: 12, lines_of_a_hit: 6 },
    Detail { message_lines: Some(0), footprint: true, hits: 6, lines_of_a_hit: 2 },
    Detail { message_lines: None, footprint: true, hits: 4, lines_of_a_hit: 0 },
    Detail { message_lines: None, footprint: false, hits: 1, lines_of_a_hit: 0 },
];

impl Answer for CommitList {
    fn text(&self, budget: Budget) -> String {
        let paths = if self.paths.is_empty() { ".".to_owned() } else { self.paths.join(" ") };
        let subject = match &self.pickaxe {
            Some(pickaxe) => format!("{paths} {pickaxe}"),
            None => paths,
        };
        let heading = heading(&subject, &self.start, self.found);
        let closing = bracketed(self.notes());
        let layout = |detail: Detail, count: usize| {
            let mut out = heading.clone();
            out.extend(self.commits[..count].iter().map(|listed| entry(listed, detail)));
            if count < self.found {
                let _ = writeln!(
                    out,
                    "[{} not shown: raise the budget]",
                    counted(self.found - count, "commit")
                );
            }
            out + &closing
        };
        let [richer @ .., least] = DETAILS;
        if self.commits.len() == self.found {
            let mut whole = richer.into_iter().map(|detail| layout(detail, self.found));
            if let Some(text) = whole.find(|text| budget.holds(text)) {
                return text;
            }
        }
        match budget.largest(self.commits.len(), |count| layout(least, count)) {
            Some((_, text)) => text,
            None => format!("{} not shown; raise the budget\n", counted(self.found, "commit")),
        }
    }

    fn rows(&self, _: Budget) -> Rows {
        rows::of_commits(self)
    }

    fn outcome(&self) -> Outcome {
        match self.ends.first() {
            Some(End::Unreadable(..)) if self.found == 0 => Outcome::Failed,
            _ if self.found == 0 => Outcome::NothingFound,
            _ => Outcome::Answered,
        }
    }
}

impl CommitList {
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = end_notes(&self.ends, None);
        if !self.unmet_paths.is_empty() {
            let paths = self.unmet_paths.join(", ");
            notes.push(format!("no such path now or in these commits: {}", harmless(&paths)));
        }
        if let Some((path, error)) = self.unsearched.first_key_value() {
            let files = counted(self.unsearched.len(), "file");
            let (path, reason) = (display_path(path.as_ref()), error.to_string());
            let reason = if reason.contains(&*path) { reason } else { format!("{path}: {reason}") };
            notes.push(format!("{files} not searched in some commits, such as {reason}"));
        }
        notes
    }
}

fn entry(listed: &ListedCommit, detail: Detail) -> String {
    let mut out = first_line_with_request(&listed.commit, listed.merge.as_ref());
    if listed.footprint.is_some() || !listed.hits.is_empty() {
        out.extend(detail.message_lines.map(|lines| message(&listed.commit, lines)));
    }
    if detail.footprint {
        out.extend(listed.footprint.as_ref().map(|files| footprint("changed", files)));
    }
    for hit in listed.hits.iter().take(detail.hits) {
        let verb = match hit.direction {
            Direction::Came => "came into",
            Direction::Went => "went from",
            Direction::Changed => "changed in",
        };
        let _ = writeln!(out, "{verb} {}", harmless(&hit_target(listed, hit)));
        push_lines(&mut out, hit, detail.lines_of_a_hit);
    }
    if listed.hits.len() > detail.hits {
        let rest = counted(listed.hits.len() - detail.hits, "more place");
        let _ = writeln!(out, "[{rest}: {}]", whole_commit(&listed.commit));
    }
    out
}

fn push_lines(out: &mut String, hit: &Hit, most: usize) {
    for line in hit.lines.iter().take(most) {
        let text = line.text.trim_start();
        let focus = line.offset.unwrap_or(0).saturating_sub(line.text.len() - text.len());
        let mark = if line.is_added { '+' } else { '-' };
        let _ = writeln!(out, "{mark}{}\t{}", line.number, window(text, focus, LINE_LIMIT));
    }
    if most > 0 && hit.lines.len() > most {
        let _ = writeln!(out, "[{}]", counted(hit.lines.len() - most, "more line"));
    }
}

/// The symbol as it was while it held the text.
pub(super) fn hit_target(listed: &ListedCommit, hit: &Hit) -> String {
    let holder = match (hit.direction, listed.parent) {
        (Direction::Went, Some(parent)) => parent,
        _ => listed.commit.id,
    };
    let file = format!("{}:{}", holder.short(), display_path(hit.path.as_ref()));
    match &hit.qualified {
        Some(name) => format!("{file}#{name}"),
        None => file,
    }
}

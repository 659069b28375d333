//! Lays out a history: each commit with its message and hunks, and a count of the folded ones.

mod rows;

use std::fmt::Write;

use super::changes::Layout;
use super::text::{counted, harmless, window};
use super::{Answer, Budget, Outcome, Rows, Tokens};
use crate::query::history::{End, Entry, Fold, History, Place};
use crate::source::display_path;
use crate::source::history::Commit;

/// How many lines of a message follow its subject, from the most to the least generous.
const MESSAGE_LINES: [usize; 3] = [12, 3, 0];

/// Folded commits are named up to this many.
const MOST_NAMED: usize = 8;

impl Answer for History {
    fn text(&self, budget: Budget) -> String {
        let listed: Vec<_> = self.entries.iter().filter(|entry| entry.fold.is_none()).collect();
        let (heading, closing) = (self.heading(&listed), self.closing(MOST_NAMED));
        let frame = format!("{heading}{closing}");
        for lines in MESSAGE_LINES {
            let headings: Vec<_> = listed.iter().map(|entry| entry_heading(entry, lines)).collect();
            let layouts = listed.iter().zip(&headings).filter_map(|(entry, heading)| {
                Some(Layout::new(entry.changes.as_ref()?, heading.clone(), budget.tokenizer))
            });
            let layouts: Vec<_> = layouts.collect();
            let whole: Vec<_> = layouts.iter().map(Layout::whole).collect();
            let text = format!("{heading}{}{closing}", whole.concat());
            if budget.holds(&text) {
                return text;
            }
            // Messages give way before hunks do, once they take two fifths of the room.
            if (lines == 0 || budget.share(40).holds(&headings.concat()))
                && let Some(entries) = share(budget.less(&frame), &layouts, whole)
            {
                return format!("{heading}{entries}{closing}");
            }
        }
        let brief = |count: usize| {
            let lines: String =
                listed[..count].iter().map(|entry| first_line(entry.commit.as_ref())).collect();
            let rest = (count < listed.len())
                .then(|| format!(" and {}", counted(listed.len() - count, "commit")));
            format!(
                "{heading}{lines}[hunks{} not shown: raise the budget]\n{}",
                rest.unwrap_or_default(),
                self.closing(0)
            )
        };
        let count = || format!("{} not shown; raise the budget\n", counted(listed.len(), "commit"));
        budget.largest(listed.len(), brief).map_or_else(count, |(_, text)| text)
    }

    fn rows(&self, _: Budget) -> Rows {
        rows::of(self)
    }

    fn outcome(&self) -> Outcome {
        match self.ends.first() {
            Some(End::Unreadable(..)) if self.entries.is_empty() => Outcome::Failed,
            _ if self.entries.is_empty() => Outcome::NothingFound,
            _ => Outcome::Answered,
        }
    }
}

/// Gives each entry an equal share of the room, and what the short ones leave to the longer.
fn share(mut room: Budget, layouts: &[Layout<'_>], mut texts: Vec<String>) -> Option<String> {
    let mut order: Vec<_> = (0..layouts.len()).collect();
    order.sort_by_key(|&index| texts[index].len());
    for (done, &index) in order.iter().enumerate() {
        let rest = order.len() - done;
        let part =
            Budget { tokens: Tokens(room.tokens.0 / rest), bytes: room.bytes / rest, ..room };
        texts[index] = layouts[index].within(part)?;
        room = room.less(&texts[index]);
    }
    Some(texts.concat())
}

impl History {
    fn heading(&self, listed: &[&Entry]) -> String {
        let subject = target(&Place { path: self.path.clone(), qualified: self.symbol.clone() });
        let commits = listed.iter().filter(|entry| entry.commit.is_some()).count();
        let tip = self.tip.map_or("no commit".to_owned(), |tip| tip.short());
        format!("==> {subject} (history from {tip}): {}\n", counted(commits, "commit"))
    }

    fn closing(&self, most_named: usize) -> String {
        let kinds = [
            (Fold::Doc, "comment-only commit"),
            (Fold::Layout, "layout-only commit"),
            (Fold::Merge, "merge"),
        ];
        let folded = kinds.into_iter().filter_map(|(fold, noun)| {
            let entries = self.entries.iter().filter(|entry| entry.fold == Some(fold));
            let ids: Vec<_> =
                entries.filter_map(|entry| Some(entry.commit.as_ref()?.id.short())).collect();
            let named = (fold != Fold::Merge && ids.len() <= most_named)
                .then(|| format!(" ({})", ids.join(" ")));
            (!ids.is_empty()).then(|| counted(ids.len(), noun) + &named.unwrap_or_default())
        });
        let folded: Vec<_> = folded.collect();
        let folded = (!folded.is_empty())
            .then(|| format!("folded: {}; --json lists them", folded.join(", ")));
        folded
            .into_iter()
            .chain(self.notes())
            .map(|note| format!("[{}]\n", harmless(&note)))
            .collect()
    }

    /// Why older commits may be missing. Each kind of reason is given once.
    fn notes(&self) -> Vec<String> {
        let mut seen = rustc_hash::FxHashSet::default();
        let first_of_its_kind = |end: &&End| seen.insert(std::mem::discriminant(*end));
        let note = |end: &End| match end {
            End::Limit => {
                let last = self.entries.iter().rev().find_map(older_text);
                let resume = last.map(|target| format!(", or take {target} as the target"));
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
        self.ends.iter().filter(first_of_its_kind).map(note).collect()
    }
}

fn first_line(commit: Option<&Commit>) -> String {
    let Some(Commit { id, date, author, subject, .. }) = commit else {
        return "* uncommitted changes\n".to_owned();
    };
    format!("* {} {date} {}: {}\n", id.short(), window(author, 0, 60), window(subject, 0, 200))
}

fn entry_heading(entry: &Entry, message_lines: usize) -> String {
    let mut out = first_line(entry.commit.as_ref());
    let message = entry.commit.as_ref().map(message).unwrap_or_default();
    for line in message.iter().take(message_lines) {
        let _ = writeln!(out, "> {}", window(line, 0, 400));
    }
    if let Some(commit) = entry.commit.as_ref().filter(|_| message.len() > message_lines) {
        let rest = counted(message.len() - message_lines, "more line");
        let _ = writeln!(out, "> [{rest}: git show -s {}]", commit.id.short());
    }
    let mut facts = Vec::new();
    if let Some(merge) = &entry.merge {
        let request = merge.pull_request().map(|number| format!(" (#{number})"));
        facts.push(format!("merged by {}{}", merge.id.short(), request.unwrap_or_default()));
    }
    let moved = entry.before.as_ref().is_some_and(|before| before.path != entry.place.path);
    let new_side = entry.changes.as_ref().and_then(|changes| changes.sides.new.prefix());
    match older_text(entry) {
        Some(older) if moved && entry.place.qualified.is_none() => {
            facts.push(format!("renamed; before: {older}"))
        }
        Some(older) => facts.push(format!("before: {older}")),
        None => {
            facts.push(format!("added as {}{}", new_side.unwrap_or_default(), target(&entry.place)))
        }
    }
    out + &facts.join("; ") + "\n"
}

/// The body's lines, less blank ones and trailers such as `Signed-off-by:`.
fn message(commit: &Commit) -> Vec<&str> {
    let is_trailer = |line: &str| {
        line.split_once(": ")
            .is_some_and(|(key, _)| key.to_ascii_lowercase().ends_with("-by") && !key.contains(' '))
    };
    let says_something = |line: &&str| line.contains(char::is_alphanumeric) && !is_trailer(line);
    commit.body.lines().map(str::trim_end).filter(says_something).collect()
}

fn older_text(entry: &Entry) -> Option<String> {
    Some(entry.changes.as_ref()?.sides.old.prefix()? + &target(entry.before.as_ref()?))
}

fn target(place: &Place) -> String {
    let path = if place.path.is_empty() { ".".into() } else { display_path(place.path.as_ref()) };
    match &place.qualified {
        Some(name) => format!("{path}#{}", harmless(name)),
        None => path.into_owned(),
    }
}

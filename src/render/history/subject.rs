//! Lays out one subject's history: each commit with its message and hunks, and a count of the
//! folded ones.

use super::{bracketed, end_notes, first_line, footprint, heading, message, rows};
use crate::query::changes::{Changes, DiffSubject};
use crate::query::history::{End, Fold, History, LogEntry};
use crate::render::changes::Layout;
use crate::render::text::{counted, harmless};
use crate::render::{Answer, Budget, Outcome, Rows, Tokens};

/// How many lines of a message follow its subject, from the most to the least generous.
const MESSAGE_LINES: [usize; 4] = [30, 12, 3, 0];

/// Folded commits are named up to this many.
const MOST_NAMED: usize = 8;

impl Answer for History {
    fn text(&self, budget: Budget) -> String {
        let listed: Vec<_> = self.entries.iter().filter(|entry| entry.fold.is_none()).collect();
        let commits = listed.iter().filter(|entry| entry.commit.is_some()).count();
        let heading = heading(&self.subject.to_string(), &self.start, commits);
        if let Some(text) = self.with_hunks(budget, &heading, &listed) {
            return text;
        }
        let closing = self.closing(0);
        let brief = |count: usize| {
            let lines: String = listed[..count]
                .iter()
                .map(|entry| first_line(entry.commit.as_ref()) + "\n")
                .collect();
            let rest = counted(listed.len() - count, "commit");
            let note = match (self.is_brief, count < listed.len()) {
                (true, false) => String::new(),
                (true, true) => format!("[{rest} not shown: raise the budget]\n"),
                (false, false) => "[hunks not shown: lower -n, or raise the budget]\n".to_owned(),
                (false, true) => format!("[hunks and {rest} not shown: raise the budget]\n"),
            };
            format!("{heading}{lines}{note}{closing}")
        };
        let count = || format!("{} not shown; raise the budget\n", counted(listed.len(), "commit"));
        budget
            .largest(listed.len().min(budget.tokens.0), brief)
            .map_or_else(count, |(_, text)| text)
    }

    fn rows(&self, _: Budget) -> Rows {
        rows::of_history(self)
    }

    fn outcome(&self) -> Outcome {
        match self.ends.first() {
            Some(End::Unreadable(..)) if self.entries.is_empty() => Outcome::Failed,
            _ if self.entries.is_empty() => Outcome::NothingFound,
            _ => Outcome::Answered,
        }
    }
}

impl History {
    /// `None` if the entries have no hunks, or not even their counts fit.
    fn with_hunks(&self, budget: Budget, heading: &str, listed: &[&LogEntry]) -> Option<String> {
        let changes: Vec<_> =
            listed.iter().map(|entry| entry.changes.as_ref()).collect::<Option<_>>()?;
        let closing = self.closing(MOST_NAMED);
        for lines in MESSAGE_LINES {
            let headings: Vec<_> = listed.iter().map(|entry| entry_heading(entry, lines)).collect();
            let layout = |(changes, heading): (_, &String)| {
                Layout::new(changes, heading.clone(), budget.tokenizer)
            };
            let layouts: Vec<_> = changes.iter().copied().zip(&headings).map(layout).collect();
            let whole: Vec<_> = layouts.iter().map(Layout::whole).collect();
            let text = format!("{heading}{}{closing}", whole.concat());
            if budget.holds(&text) {
                return Some(text);
            }
            // Messages give way before hunks do, once they take two fifths of the room.
            if (lines == 0 || budget.share(40).holds(&headings.concat()))
                && let Some(entries) =
                    share(budget.less(&format!("{heading}{closing}")), &layouts, whole)
            {
                return Some(format!("{heading}{entries}{closing}"));
            }
        }
        None
    }

    fn closing(&self, most_named: usize) -> String {
        let kinds = [
            (Fold::Doc, "comment-only commit"),
            (Fold::Layout, "layout-only commit"),
            (Fold::Merge, "merge"),
        ];
        let mut folded = Vec::new();
        for (fold, noun) in kinds {
            let entries = self.entries.iter().filter(|entry| entry.fold == Some(fold));
            let ids: Vec<_> =
                entries.filter_map(|entry| Some(entry.commit.as_ref()?.id.short())).collect();
            match ids.len() {
                0 => {}
                count if fold == Fold::Merge || count > most_named => {
                    folded.push(counted(count, noun))
                }
                count => folded.push(format!("{} ({})", counted(count, noun), ids.join(" "))),
            }
        }
        let mut notes = self.notes();
        if !folded.is_empty() {
            notes.insert(0, format!("folded: {}; --json lists them", folded.join(", ")));
        }
        bracketed(notes)
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let last = self.entries.iter().rev().find_map(older_text);
        end_notes(&self.ends, last.map(|target| format!("take {target} as the target")))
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

fn entry_heading(entry: &LogEntry, message_lines: usize) -> String {
    let mut out = first_line(entry.commit.as_ref()) + "\n";
    out.extend(entry.commit.as_ref().map(|commit| message(commit, message_lines)));
    let mut facts = Vec::new();
    if let Some(merge) = &entry.merge {
        let request = merge.pull_request().map(|number| format!(" (#{number})"));
        facts.push(format!("merged by {}{}", merge.id.short(), request.unwrap_or_default()));
    }
    let is_renamed = entry.after.qualified.is_none()
        && entry.before.as_ref().is_some_and(|before| before.path != entry.after.path);
    facts.push(match older_text(entry) {
        Some(older) if is_renamed => format!("renamed; before: {older}"),
        Some(older) => format!("before: {older}"),
        None => format!("added as {}{}", entry.sides.new.prefix().unwrap_or_default(), entry.after),
    });
    // A file alone has no heading of its own to say that it is binary, or could not be compared.
    if let Some(Changes { subject: DiffSubject::File, files, .. }) = &entry.changes {
        facts.extend(files.iter().filter_map(|file| file.remark.clone()));
    }
    out.extend([&harmless(&facts.join("; ")), "\n"]);
    out.extend(entry.besides.as_ref().map(|besides| footprint("also changed", besides)));
    out
}

/// The target of the subject as it was before this entry.
pub(super) fn older_text(entry: &LogEntry) -> Option<String> {
    Some(format!("{}{}", entry.sides.old.prefix()?, entry.before.as_ref()?))
}

//! Lays out lists of definitions: by file for `symbols`, best first for `sym`.

use serde::Serialize;

use super::read::left_out::LeftOut;
use super::read::outline::{Outline, SIGNATURE_LIMIT};
use super::text::{counted, harmless, window};
use super::{Answer, Budget, Fitted, Outcome, Page, Rows};
use crate::facts::{DefId, Definition, Facts, Form};
use crate::index::Document;
use crate::query::symbols::{Found, Listing, Match};
use crate::query::target::{lines_target, shortest, spelled_out};
use crate::source::{Text, display_path};
use crate::span::Lines;

/// The part of the budget for definitions, when some must be left out and named.
const LISTED_PERCENT: u8 = 88;

impl Answer for Listing {
    fn text(&self, budget: Budget) -> String {
        let whole = self.page(budget).filter(|(_, shown)| *shown == self.files.len());
        if let Some((text, _)) =
            whole.filter(|(text, _)| self.unread.is_empty() && !text.is_empty())
        {
            return text;
        }
        let left_out = |shown: usize, failed| {
            let files = self.files[shown..].iter().map(|(label, _)| label);
            LeftOut::new("file", files.chain(&self.unread).map(Into::into).collect(), failed)
        };
        let is_alone = self.files.len() == 1 && self.unread.is_empty();
        let room = if is_alone {
            budget
        } else {
            budget.less(&left_out(0, 0).counts()).share(LISTED_PERCENT)
        };
        let Some((mut text, mut shown)) = self.page(room) else {
            return left_out(0, self.skipped.len()).text(budget);
        };
        if let Some(part) = self.files.get(shown).and_then(|file| partial(file, room.less(&text))) {
            text += &part;
            shown += 1;
        }
        let closing = left_out(shown, 0).text(budget.less(&text));
        text + &closing
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        for (label, document) in &self.files {
            let Some((facts, _)) = parts(document) else { continue };
            rows.notes.extend(facts.syntax_note().map(|note| format!("{label}: {note}")));
            let defines = |&id: &DefId| facts.definition(id).form != Form::Extension;
            for row in
                facts.definition_ids().filter(defines).filter_map(|id| Row::new(document, id))
            {
                rows.push(&row);
            }
        }
        rows.notes
            .extend(self.skipped.iter().map(|(label, why)| format!("{label}: skipped: {why}")));
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.files.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl Listing {
    /// The notes, then as many whole files as fit, and how many those are.
    fn page(&self, budget: Budget) -> Option<(String, usize)> {
        let mut page = Page::new(budget);
        let notes: String = self.notes().iter().map(|note| harmless(note) + "\n").collect();
        page.push(&notes).then_some(())?;
        let shown =
            self.files.iter().take_while(|file| page.push(&section(file, usize::MAX))).count();
        Some((page.into_text(), shown))
    }

    fn notes(&self) -> Vec<String> {
        let skipped =
            self.skipped.iter().map(|(label, why)| format!("==> {label}: skipped: {why}"));
        let is_bare = self.files.is_empty() && (self.bare > 0 || self.skipped.is_empty());
        let files = counted(self.bare, "file");
        let bare = is_bare.then(|| match self.plain {
            0 => format!("no definitions in {files}"),
            plain if plain == self.bare => {
                format!("no outline for the format of {files}; `search` finds text")
            }
            plain => format!("no definitions in {files}; no outline for the format of {plain}"),
        });
        skipped.chain(bare).collect()
    }
}

/// As much of a file's outline as fits.
fn partial(file: &(String, std::sync::Arc<Document>), budget: Budget) -> Option<String> {
    let (facts, _) = parts(&file.1)?;
    let most = (2 * (facts.definitions.len() + facts.folds.len())).min(budget.tokens.0);
    let (steps, text) = budget.largest(most, |steps| section(file, steps))?;
    (steps > 0).then_some(text)
}

fn section((label, document): &(String, std::sync::Arc<Document>), steps: usize) -> String {
    let Some((facts, text)) = parts(document) else { return String::new() };
    let outline = Outline::new(facts, text, Lines::new(1, u32::MAX));
    let cut = (steps < outline.len()).then(|| format!("{steps} of {} definitions", outline.len()));
    let notes: Vec<_> = cut.into_iter().chain(text.warning()).chain(facts.syntax_note()).collect();
    let mut out = match notes.join("; ") {
        notes if notes.is_empty() => format!("==> {label}\n"),
        notes => format!("==> {label} [{notes}]\n"),
    };
    for entry in outline.in_order(steps) {
        entry.push(&mut out, facts, text);
    }
    if let Some(lines) = outline.rest(steps) {
        out += &format!("⋯ not shown: {}\n", lines_target(label, lines));
    }
    out
}

impl Answer for Found {
    fn text(&self, budget: Budget) -> String {
        if let Some(miss) = &self.miss {
            return Fitted::message(&miss.to_string(), budget).as_str().to_owned();
        }
        if !self.is_partial {
            return self.listing(budget);
        }
        let total = counted(self.matches.len() + self.unread.len(), "definition");
        let note = format!(
            "at least {total}; not every looser match was sought, so give more of the name if yours is missing\n"
        );
        self.listing(budget.less(&note)) + &note
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        for row in self.matches.iter().filter_map(|found| Row::new(&found.document, found.id)) {
            rows.push(&row);
        }
        rows.notes.extend(self.miss.iter().map(ToString::to_string));
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.matches.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl Found {
    /// As many lines as fit, then the targets of the rest.
    fn listing(&self, budget: Budget) -> String {
        let page = |budget| {
            let mut page = Page::new(budget);
            let shown = self.matches.iter().take_while(|found| page.push(&line(found))).count();
            (page.into_text(), shown)
        };
        let (text, shown) = page(budget);
        if shown == self.matches.len() && self.unread.is_empty() {
            return text;
        }
        let left_out = |shown: usize| {
            let matches = self.matches[shown..].iter().filter_map(|found| {
                Some(
                    shortest(found.document.path.as_ref(), parts(&found.document)?.0, found.id)
                        .into(),
                )
            });
            LeftOut::new(
                "definition",
                matches.chain(self.unread.iter().map(Into::into)).collect(),
                0,
            )
        };
        let (text, shown) = page(budget.less(&left_out(0).counts()).share(LISTED_PERCENT));
        let closing = left_out(shown).text(budget.less(&text));
        text + &closing
    }
}

/// `path#Type.name [31-58] signature`. After docs or decorators, the signature has its own line's
/// number: `[29-58] 31: signature`.
fn line(Match { document, id }: &Match) -> String {
    let Some((facts, text)) = parts(document) else { return String::new() };
    let (path, suffix) = (display_path(document.path.as_ref()), spelled_out(facts, *id));
    let signature = facts.signature(*id, text.as_str());
    let Definition { lines, line, .. } = facts.definition(*id);
    let own = if *line == lines.start { String::new() } else { format!("{line}: ") };
    format!("{path}{suffix} [{lines}] {own}{}\n", window(&signature, 0, SIGNATURE_LIMIT))
}

fn parts(document: &Document) -> Option<(&Facts, &Text)> {
    Some((document.facts.as_deref()?, document.content.text()?))
}

/// A definition in JSON.
#[derive(Serialize)]
pub(super) struct Row<'a> {
    path: std::borrow::Cow<'a, str>,
    name: &'a str,
    qualified: String,
    kind: &'static str,
    start: u32,
    end: u32,
    signature: String,
    /// Of its name.
    line: u32,
}

impl<'a> Row<'a> {
    pub(super) fn new(document: &'a Document, id: DefId) -> Option<Self> {
        let (facts, text) = parts(document)?;
        let definition = facts.definition(id);
        Some(Self {
            path: display_path(document.path.as_ref()),
            name: facts.name(definition.name),
            qualified: facts.qualified(id),
            kind: definition.kind.name(),
            start: definition.lines.start,
            end: definition.lines.end,
            signature: facts.signature(id, text.as_str()),
            line: definition.line,
        })
    }
}

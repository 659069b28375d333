//! Lays out maps: projects, the tree, ranked signatures, all three as an overview, and ranked files.

mod landmarks;
mod projects;
mod related;
mod signature;
mod tree;

pub(crate) use tree::entries_within;

use super::text::{counted, harmless};
use super::{Answer, Budget, Outcome, Rows};
use crate::query::map::{Caveats, Landmarks, Projects, Tree};
use crate::source::display_path;

/// The most of an overview's budget that the tree takes while signatures want the rest.
const TREE_PERCENT: u8 = 12;
/// The most that an application's projects take. A library's take half of the tree's share.
const PROJECTS_PERCENT: u8 = 36;
/// The most words named as found nowhere.
const MOST_UNKNOWN: usize = 5;

/// The projects, the folder tree, then the signatures that the code depends on most.
pub(crate) struct Overview {
    pub(crate) projects: Projects,
    pub(crate) tree: Tree,
    pub(crate) landmarks: Landmarks,
}

/// How an overview's budget is shared out. The signatures get what these leave.
pub(crate) struct BudgetShares {
    /// Laid out, with the blank line after them.
    projects: String,
    /// Its share, or all that the signatures do not need.
    pub(crate) tree: Budget,
}

impl BudgetShares {
    pub(crate) fn of(projects: &Projects, landmarks: &Landmarks, budget: Budget) -> Self {
        let percent = if projects.is_application { PROJECTS_PERCENT } else { TREE_PERCENT / 2 };
        let mut text = projects::fitted(projects, budget.share(percent));
        if !text.is_empty() {
            text.push('\n');
        }
        let share = budget.share(TREE_PERCENT);
        let share = if projects.is_application { share } else { share.less(&text) };
        let left = budget.less(&text);
        let rest = if landmarks.best.is_empty() {
            left.less(&lines(&notes(&landmarks.caveats)))
        } else {
            let shared = if projects.is_application { left } else { budget };
            left.less(&landmarks.text(shared.share(100 - TREE_PERCENT))).less("\n")
        };
        Self { projects: text, tree: if rest.tokens > share.tokens { rest } else { share } }
    }
}

impl Answer for Overview {
    fn text(&self, budget: Budget) -> String {
        let rooms = BudgetShares::of(&self.projects, &self.landmarks, budget);
        let mut text = rooms.projects;
        if self.landmarks.best.is_empty() {
            text += &lines(&notes(&self.landmarks.caveats));
            return text.clone() + &self.tree.text(budget.less(&text));
        }
        text += &tree::fitted(&self.tree, rooms.tree).map(|tree| tree + "\n").unwrap_or_default();
        text.clone() + &self.landmarks.text(budget.less(&text))
    }

    fn rows(&self, budget: Budget) -> Rows {
        self.tree.rows(budget)
    }

    fn outcome(&self) -> Outcome {
        self.tree.outcome()
    }
}

/// What a reader must know before trusting a ranked answer.
pub(super) fn notes(caveats: &Caveats) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(indexed) = caveats.indexed {
        notes.push(format!(
            "answered early: {} of {} files indexed so far; ask again for the rest",
            indexed.done, indexed.all
        ));
    }
    if caveats.is_weak {
        let words: Vec<_> =
            caveats.unknown.iter().take(MOST_UNKNOWN).map(|word| harmless(word)).collect();
        notes.push(match &words[..] {
            [] => "nothing matches well; try other words, or search".to_owned(),
            words => {
                format!("nothing matches well: no file has {}; try other words", words.join(", "))
            }
        });
    }
    if caveats.unreadable > 0 {
        notes.push(format!("{} could not be read", counted(caveats.unreadable, "file")));
    }
    if let Some(first) = caveats.oversized.first() {
        let files = counted(caveats.oversized.len(), "file");
        let more = if caveats.oversized.len() > 1 { ", …" } else { "" };
        let first = display_path(first.as_ref());
        notes.push(format!(
            "not ranked: {files} of code over 1 MiB ({first}{more}); `symbols FILE` outlines one"
        ));
    }
    notes
}

pub(super) fn lines(notes: &[String]) -> String {
    notes.iter().map(|note| format!("{note}\n")).collect()
}

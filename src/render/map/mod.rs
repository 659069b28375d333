//! Lays out maps: the tree, ranked signatures, both as an overview, and ranked files.

mod landmarks;
mod related;
mod tree;

pub(super) use landmarks::brief;
pub(crate) use tree::entries_within;

use super::text::{counted, harmless};
use super::{Answer, Budget, Outcome, Rows};
use crate::query::map::{Caveats, Landmarks, Tree};

/// The most of an overview's budget that the tree takes while signatures want the rest.
const TREE_PERCENT: u8 = 12;
/// The most words named as found nowhere.
const MOST_UNKNOWN: usize = 5;

/// The folder tree, then the signatures that the code depends on most.
pub(crate) struct Overview {
    pub(crate) tree: Tree,
    pub(crate) landmarks: Landmarks,
}

/// What is left for an overview's tree: its share, or all that the signatures do not need.
pub(crate) fn tree_room(landmarks: &Landmarks, budget: Budget) -> Budget {
    let share = budget.share(TREE_PERCENT);
    let rest = budget.less(&landmarks.text(budget.share(100 - TREE_PERCENT))).less("\n");
    if rest.tokens > share.tokens { rest } else { share }
}

impl Answer for Overview {
    fn text(&self, budget: Budget) -> String {
        if self.landmarks.best.is_empty() {
            let notes = lines(&notes(&self.landmarks.caveats));
            return notes.clone() + &self.tree.text(budget.less(&notes));
        }
        let tree =
            tree::fitted(&self.tree, tree_room(&self.landmarks, budget)).map(|text| text + "\n");
        let tree = tree.unwrap_or_default();
        tree.clone() + &self.landmarks.text(budget.less(&tree))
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
    if let Some((done, all)) = caveats.indexed {
        notes.push(format!(
            "answered early: {done} of {all} files indexed so far; ask again for the rest"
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
    notes
}

pub(super) fn lines(notes: &[String]) -> String {
    notes.iter().map(|note| format!("{note}\n")).collect()
}

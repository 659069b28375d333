//! Draws a trace or its chains as a Mermaid flowchart. An arrow runs from the user to what it uses,
//! and is dotted where the use is in doubt.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{DefId, Facts};
use crate::query::target::Symbol;
use crate::query::trace::{Coverage, Direction, Routes, Trace};
use crate::render::text::{counted, harmless};
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::{FileId, Snapshot, display_path};

pub(crate) struct Diagram<'a> {
    /// The same answer as text, for its rows and its outcome, and for when there is no arrow.
    plain: &'a dyn Answer,
    labels: Vec<String>,
    places: FxHashMap<(FileId, Option<DefId>), usize>,
    /// In the order in which they are given room.
    arrows: Vec<Arrow>,
    notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    from: usize,
    to: usize,
    is_doubt: bool,
}

impl<'a> Diagram<'a> {
    pub(crate) fn of_trace(trace: &Trace, plain: &'a dyn Answer) -> Self {
        let mut diagram = Self::new(plain);
        for (group, node) in trace.by_priority() {
            let group = &trace.groups[group];
            let node = &group.nodes[node];
            let other = diagram.symbol(&trace.snapshot, &node.other);
            let own = diagram.node(&trace.snapshot, node.file, &node.facts, node.id);
            let (from, to) =
                if group.direction == Direction::Callees { (other, own) } else { (own, other) };
            diagram.arrows.push(Arrow { from, to, is_doubt: node.is_doubt() });
        }
        diagram.notes.extend(super::omissions::lines(&trace.omissions));
        diagram.without_repeats()
    }

    pub(crate) fn of_chains(starts: &Routes, plain: &'a dyn Answer) -> Self {
        let mut diagram = Self::new(plain);
        for start in &starts.0 {
            for hop in start.chains.iter().flatten() {
                let (from, to) = (
                    diagram.symbol(&start.snapshot, &hop.from),
                    diagram.symbol(&start.snapshot, &hop.to),
                );
                diagram.arrows.push(Arrow { from, to, is_doubt: !hop.certain });
            }
            if start.chains.is_empty() {
                diagram.notes.push(start.nothing());
            } else if start.coverage != Coverage::Whole {
                diagram.notes.push(format!("from {}: {}", start.from, start.heading()));
            } else if start.total > start.chains.len() as u64 {
                diagram.notes.push(format!(
                    "{} of {} shortest chains from {}",
                    start.chains.len(),
                    start.total,
                    start.from
                ));
            }
        }
        diagram.without_repeats()
    }

    fn new(plain: &'a dyn Answer) -> Self {
        let (labels, places, arrows, notes) = Default::default();
        Self { plain, labels, places, arrows, notes }
    }

    fn without_repeats(mut self) -> Self {
        let mut seen = FxHashSet::default();
        self.arrows.retain(|arrow| seen.insert(*arrow));
        self
    }

    fn symbol(&mut self, snapshot: &Snapshot, symbol: &Symbol) -> usize {
        self.node(snapshot, symbol.file, &symbol.facts, Some(symbol.id))
    }

    /// With no definition, the node is the file's top level.
    fn node(
        &mut self,
        snapshot: &Snapshot,
        file: FileId,
        facts: &Facts,
        id: Option<DefId>,
    ) -> usize {
        *self.places.entry((file, id)).or_insert_with(|| {
            let path = escaped(&display_path(snapshot.path(file)));
            self.labels.push(match id {
                Some(id) => format!(
                    "{}<br>{path}:{}",
                    escaped(&facts.qualified(id)),
                    facts.definition(id).line
                ),
                None => path,
            });
            self.labels.len() - 1
        })
    }

    fn layout(&self, shown: usize) -> String {
        let mut text = String::from("flowchart LR\n");
        let mut is_named = vec![false; self.labels.len()];
        let mut node = |place: usize| {
            if std::mem::replace(&mut is_named[place], true) {
                format!("n{place}")
            } else {
                format!("n{place}[\"{}\"]", self.labels[place])
            }
        };
        for Arrow { from, to, is_doubt } in &self.arrows[..shown] {
            let line = if *is_doubt { "-.->" } else { "-->" };
            let _ = writeln!(text, "  {} {line} {}", node(*from), node(*to));
        }
        // A comment would not be drawn, and what is missing must be seen.
        let left = self.arrows.len() - shown;
        let cut =
            (left > 0).then(|| format!("{} not shown: raise the budget", counted(left, "arrow")));
        for (place, note) in self.notes.iter().chain(&cut).enumerate() {
            let _ = writeln!(text, "  note{place}([\"{}\"])", escaped(note));
        }
        text
    }
}

impl Answer for Diagram<'_> {
    fn text(&self, budget: Budget) -> String {
        if self.arrows.is_empty() {
            return self.plain.text(budget);
        }
        let fitted = budget.largest(self.arrows.len(), |shown| self.layout(shown));
        fitted.map_or_else(|| self.plain.text(budget), |(_, text)| text)
    }

    fn rows(&self, budget: Budget) -> Rows {
        self.plain.rows(budget)
    }

    fn closing_note(&self, place: usize, note: &str) -> String {
        if self.arrows.is_empty() {
            return self.plain.closing_note(place, note);
        }
        format!("  fault{place}([\"{}\"])\n", escaped(note))
    }

    fn outcome(&self) -> Outcome {
        self.plain.outcome()
    }
}

/// A label is read as HTML and as Markdown, so all but plain characters go by their numbers.
fn escaped(text: &str) -> String {
    let mut label = String::new();
    let text = harmless(text);
    for (offset, letter) in text.char_indices() {
        let is_inner = || {
            text[..offset].ends_with(char::is_alphanumeric)
                && text[offset + 1..].starts_with(char::is_alphanumeric)
        };
        if letter.is_alphanumeric() || " ./-,:".contains(letter) || letter == '_' && is_inner() {
            label.push(letter);
        } else {
            let _ = write!(label, "#{};", u32::from(letter));
        }
    }
    label
}

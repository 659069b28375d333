//! Outlines: a row for each definition. Short of room, names come before signatures, and top-level
//! definitions before their members.

use std::fmt::Write;

use crate::facts::{DefId, Facts, Form};
use crate::lang::Kind;
use crate::render::text::window;
use crate::span::Lines;

/// The most characters shown of a name or a signature.
pub(in crate::render) const SIGNATURE_LIMIT: usize = 400;

/// Deeper nesting is not indented further.
const DEEPEST: u8 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::render) struct Entry {
    pub(super) id: DefId,
    depth: u8,
    signed: bool,
}

pub(in crate::render) struct Outline {
    /// Breadth first.
    entries: Vec<Entry>,
}

impl Outline {
    pub(in crate::render) fn new(facts: &Facts, within: Lines) -> Self {
        // How deep each definition's members are, and how far down the order they start.
        let mut below: Vec<(u8, u8)> = Vec::with_capacity(facts.definitions.len());
        let mut entries = Vec::new();
        for id in facts.definition_ids() {
            let definition = facts.definition(id);
            if !within.encloses(definition.lines) || facts.is_assigned_field(id) {
                below.push((0, 0));
                continue;
            }
            let above = definition.parent.and_then(|parent| below.get(parent.0 as usize));
            let (depth, level) = above.copied().unwrap_or((0, 0));
            // A method is a member wherever it is declared.
            let level = level.saturating_add(u8::from(definition.owner.is_some()));
            let step = match definition.form {
                Form::Namespace => 0,
                // What a function holds is its own business.
                _ if definition.kind.is_callable() => 2,
                _ => 1,
            };
            below.push((DEEPEST.min(depth + 1), level.saturating_add(step)));
            let is_minor = matches!(definition.kind, Kind::Field | Kind::Variable | Kind::Constant);
            let order = (level, definition.test, is_minor);
            entries.push((order, Entry { id, depth, signed: false }));
        }
        entries.sort_by_key(|(order, _)| *order);
        Self { entries: entries.into_iter().map(|(_, entry)| entry).collect() }
    }

    pub(in crate::render) fn len(&self) -> usize {
        self.entries.len()
    }

    /// How many steps lead to the whole outline: each adds a name, and then each a signature.
    pub(in crate::render) fn steps(&self) -> usize {
        2 * self.len()
    }

    /// The entries after so many steps, in no order.
    pub(in crate::render) fn after(&self, steps: usize) -> impl Iterator<Item = Entry> + '_ {
        let signed = steps.saturating_sub(self.len());
        let entries = self.entries.iter().take(steps).enumerate();
        entries.map(move |(at, entry)| Entry { signed: at < signed, ..*entry })
    }

    /// The same, in source order.
    pub(in crate::render) fn in_order(&self, steps: usize) -> Vec<Entry> {
        let mut entries: Vec<_> = self.after(steps).collect();
        entries.sort_unstable_by_key(|entry| entry.id);
        entries
    }
}

/// Appends `START-END<tab>signature`, indented by depth.
pub(in crate::render) fn push(out: &mut String, facts: &Facts, text: &str, entry: Entry) {
    let definition = facts.definition(entry.id);
    let name = facts.name(definition.name);
    let is_bare = !definition.kind.is_type() && definition.form != Form::Extension;
    let shown = match (entry.signed || !is_bare).then(|| facts.signature(entry.id, text)) {
        Some(signature) if !signature.is_empty() => signature,
        _ => {
            let owner =
                definition.owner.map_or(String::new(), |owner| format!("{}.", facts.name(owner)));
            format!("{owner}{name}{}", if definition.kind.is_callable() { "()" } else { "" })
        }
    };
    let indent = 2 * usize::from(entry.depth);
    let _ =
        writeln!(out, "{}\t{:indent$}{}", definition.lines, "", window(&shown, 0, SIGNATURE_LIMIT));
}

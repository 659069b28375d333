//! Follows `{…}` and `[…]` for JSON, YAML's flow style and TOML's inline values. Lexes nothing.

use std::ops::Range;

use super::Entries;

#[derive(Default)]
pub(in crate::lang) struct Brackets {
    open: Vec<Bracket>,
    /// Whether a closing bracket had no partner.
    mismatched: bool,
}

struct Bracket {
    is_array: bool,
    /// How many entries were open inside it before its first member.
    depth: usize,
    /// The position of the element that is being read.
    position: usize,
    /// The indentation of its line.
    indent: usize,
}

impl Brackets {
    pub(in crate::lang) fn open(
        &mut self,
        entries: &mut Entries,
        byte: u8,
        at: usize,
        indent: usize,
    ) {
        self.start_element(entries, at);
        entries.reach(at + 1);
        let depth = entries.depth();
        self.open.push(Bracket { is_array: byte == b'[', depth, position: 0, indent });
    }

    pub(in crate::lang) fn close(&mut self, entries: &mut Entries, byte: u8, at: usize) {
        self.mismatched |= self.open.last().is_none_or(|last| last.is_array != (byte == b']'));
        self.abandon(entries);
        entries.reach(at + 1);
    }

    /// Ends the innermost bracket, though nothing closes it.
    pub(in crate::lang) fn abandon(&mut self, entries: &mut Entries) {
        if let Some(bracket) = self.open.pop() {
            entries.close_to(bracket.depth);
        }
    }

    pub(in crate::lang) fn comma(&mut self, entries: &mut Entries) {
        if let Some(bracket) = self.open.last_mut() {
            entries.close_to(bracket.depth);
            bracket.position += 1;
        }
    }

    /// A key ends the one before it, so a missing comma does no harm.
    pub(in crate::lang) fn key(&mut self, entries: &mut Entries, name: String, head: Range<usize>) {
        entries.close_to(self.open.last().map_or(0, |bracket| bracket.depth));
        self.start_element(entries, head.start);
        entries.open_key(name, head);
    }

    /// The indentation of the innermost open bracket's line.
    pub(in crate::lang) fn indent(&self) -> Option<usize> {
        self.open.last().map(|bracket| bracket.indent)
    }

    pub(in crate::lang) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub(in crate::lang) fn in_array(&self) -> bool {
        self.open.last().is_some_and(|bracket| bracket.is_array)
    }

    pub(in crate::lang) fn is_balanced(&self) -> bool {
        self.open.is_empty() && !self.mismatched
    }

    fn start_element(&self, entries: &mut Entries, at: usize) {
        if let Some(bracket) = self.open.last()
            && bracket.is_array
            && entries.depth() == bracket.depth
        {
            entries.open_element(bracket.position, at);
        }
    }
}

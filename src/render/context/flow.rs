//! Puts the excerpts that are shown in the order in which they run, and says who calls whom.
//!
//! ```text
//! flow: watch_loop → poll_project → has_changed, reindex (through on_change)
//! ```

use crate::query::slice::{Call, Slice};
use crate::render::text::window;

/// The most characters of a name, and the most calls, in the line.
const NAME_LIMIT: usize = 60;
const MOST_CALLS: usize = 10;

pub(super) struct Flow<'a> {
    slice: &'a Slice,
    /// The places of the excerpts: a caller, then what it calls, by line.
    pub(super) order: Vec<usize>,
    /// The call by which each excerpt was first reached, in that order.
    calls: Vec<&'a Call>,
}

impl<'a> Flow<'a> {
    /// `shown` is likeliest first, and so are the trees of calls.
    pub(super) fn of(slice: &'a Slice, shown: &[usize]) -> Self {
        let is_shown = |call: &&Call| shown.contains(&call.from) && shown.contains(&call.to);
        let mut calls: Vec<_> = slice.calls.iter().filter(is_shown).collect();
        calls.sort_by_key(|call| (call.from, call.line));
        let mut flow = Self { slice, order: Vec::new(), calls: Vec::new() };
        for &seed in shown {
            while !flow.order.contains(&seed) {
                flow.descend(flow.entry(seed, &calls), &calls);
            }
        }
        flow
    }

    /// Where the likeliest chain of callers of this excerpt begins.
    fn entry(&self, seed: usize, calls: &[&Call]) -> usize {
        let mut chain = vec![seed];
        loop {
            let top = chain[chain.len() - 1];
            let is_new =
                |call: &&&Call| !chain.contains(&call.from) && !self.order.contains(&call.from);
            match calls.iter().filter(|call| call.to == top).find(is_new) {
                Some(call) => chain.push(call.from),
                None => return top,
            }
        }
    }

    fn descend(&mut self, place: usize, calls: &[&'a Call]) {
        self.order.push(place);
        for &call in calls.iter().filter(|call| call.from == place) {
            if !self.calls.iter().any(|known| (known.from, known.to) == (call.from, call.to)) {
                self.calls.push(call);
            }
            if !self.order.contains(&call.to) {
                self.descend(call.to, calls);
            }
        }
    }

    /// Empty when nothing that is shown calls anything else that is.
    pub(super) fn line(&self) -> String {
        let calls = &self.calls[..self.calls.len().min(MOST_CALLS)];
        let mut line = String::new();
        // The excerpt that the line ends with, if it was the only one that its caller calls.
        let mut tail = None;
        for &caller in &self.order {
            let own: Vec<_> = calls.iter().filter(|call| call.from == caller).collect();
            if own.is_empty() {
                continue;
            }
            let Some(name) = self.name(caller) else { continue };
            if tail != Some(caller) {
                line += if line.is_empty() { "flow: " } else { "; " };
                line += &name;
            }
            let mut callees: Vec<_> = own.iter().filter_map(|call| self.callee(call)).collect();
            // A getter and its setter, or two overloads, have one name.
            callees.dedup();
            line += &format!(" → {}", callees.join(", "));
            tail = (own.len() == 1).then(|| own[0].to);
        }
        if line.is_empty() { line } else { line + "\n" }
    }

    fn callee(&self, call: &Call) -> Option<String> {
        let name = self.name(call.to)?;
        Some(match &call.through {
            Some(field) => format!("{name} (through {})", window(field, 0, NAME_LIMIT)),
            None if call.certain => name,
            None => name + "?",
        })
    }

    fn name(&self, place: usize) -> Option<String> {
        let excerpt = &self.slice.excerpts[place];
        let (id, (_, facts)) = excerpt.definition.zip(excerpt.source())?;
        let own = facts.name(facts.definition(id).name);
        let is_namesake = |&other: &usize| {
            let theirs = &self.slice.excerpts[other];
            let named = theirs.definition.zip(theirs.source());
            other != place
                && named
                    .is_some_and(|(id, (_, facts))| facts.name(facts.definition(id).name) == own)
        };
        let name =
            if self.order.iter().any(is_namesake) { facts.qualified(id) } else { own.to_owned() };
        Some(window(&name, 0, NAME_LIMIT).into_owned())
    }
}

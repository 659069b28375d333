//! Searches for chains from both ends, a level at a time, on whichever side costs less.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::chains::{Cause, Coverage, DeadEnd, Hop};
use super::steps::Steps;
use crate::error::Result;
use crate::query::target::Symbol;

/// How many of the shortest chains are given.
const MAX_CHAINS: usize = 3;

/// How many definitions a search reaches before it gives up.
const MAX_REACHED: usize = 30_000;

/// How many definitions are followed between looks at the allowance.
const FOLLOWED_AT_ONCE: usize = 96;

pub(super) struct ChainSearch<'a, 'r> {
    steps: Steps<'a, 'r>,
    forward: Side,
    backward: Side,
    coverage: Coverage,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) chains: Vec<Vec<Hop>>,
    pub(super) total: u64,
    pub(super) coverage: Coverage,
    pub(super) dead_end: Option<DeadEnd>,
}

/// What has been reached from one end.
struct Side {
    way: Way,
    reached: BTreeMap<Symbol, Reached>,
    /// What was reached last, and is to be followed next.
    frontier: Vec<Symbol>,
    depth: usize,
    /// Whether it may have missed a hop.
    was_cut: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Forward,
    Backward,
}

/// How a definition was reached, at the least depth.
struct Reached {
    depth: usize,
    /// The last hop of each way to it.
    hops: Vec<Hop>,
    /// How many ways there are in all.
    ways: u64,
    /// The fewest guesses that one of them needs.
    guesses: usize,
}

impl<'a, 'r> ChainSearch<'a, 'r> {
    pub(super) fn new(steps: Steps<'a, 'r>) -> Self {
        let mut forward = Side::new(Way::Forward, &steps.starts);
        // A start that is also an end must be reached afresh, which finds recursion.
        forward.reached.retain(|start, _| !steps.ends.contains(start));
        let backward = Side::new(Way::Backward, &steps.ends);
        Self { forward, backward, steps, coverage: Coverage::Whole }
    }

    pub(super) fn run(mut self) -> Result<Found> {
        let seeks_recursion = self.forward.reached.len() < self.forward.frontier.len();
        loop {
            let (called, calling) = (&self.backward.frontier, &self.forward.frontier);
            let goes_backward = !seeks_recursion
                && !called.is_empty()
                && (calling.is_empty() || self.steps.are_callers_cheaper(called, calling)?);
            // What an earlier level missed could have led to a shorter chain.
            if self.coverage == Coverage::ShorterWays {
                self.coverage = Coverage::SomeWays;
            }
            let hops = self.follow(if goes_backward { Way::Backward } else { Way::Forward })?;
            let (side, other) = if goes_backward {
                self.backward.advance(hops);
                (&self.backward, &self.forward)
            } else {
                self.forward.advance(hops);
                (&self.forward, &self.backward)
            };
            let mut met: Vec<_> =
                side.frontier.iter().filter(|symbol| other.reached.contains_key(symbol)).collect();
            let least = met.iter().map(|symbol| other.reached[symbol].depth).min();
            met.retain(|symbol| Some(other.reached[symbol].depth) == least);
            if !met.is_empty() {
                return Ok(self.chains_through(met));
            }
            let cause = match side.way {
                _ if side.reached.len() + other.reached.len() >= MAX_REACHED => Cause::Limit,
                _ if !side.frontier.is_empty() => continue,
                // A side that was cut short proves nothing, but the other may still find the way.
                _ if side.was_cut && !other.frontier.is_empty() && !seeks_recursion => continue,
                _ if side.was_cut => Cause::Limit,
                _ if self.steps.was_fenced() => Cause::Filter,
                Way::Forward => Cause::NoMoreCallees,
                Way::Backward => Cause::NoMoreCallers,
            };
            let ended = if cause == Cause::NoMoreCallers { &self.backward } else { &self.forward };
            return Ok(Found { dead_end: Some(ended.dead_end(cause)), ..Found::default() });
        }
    }

    /// The hops from one side's frontier. Once the allowance is spent, only those that end the
    /// search are sought, which needs no further file.
    fn follow(&mut self, way: Way) -> Result<Vec<Hop>> {
        let side = if way == Way::Forward { &self.forward } else { &self.backward };
        let goals: Vec<_> = self.backward.reached.keys().collect();
        let size = if self.steps.is_limited() { FOLLOWED_AT_ONCE } else { usize::MAX };
        if way == Way::Backward {
            self.steps.look_first_at(self.forward.reached.keys());
        }
        let (mut hops, mut is_short) = (Vec::new(), false);
        for batch in side.frontier.chunks(size) {
            match (way, self.steps.is_spent()) {
                (Way::Forward, false) => hops.extend(self.steps.out_of(batch)?),
                (Way::Backward, false) => hops.extend(self.steps.leading_to(batch)?),
                (Way::Forward, true) => {
                    is_short = true;
                    let last_hops = self.steps.straight_to(batch, &goals)?;
                    if !last_hops.is_empty() {
                        hops.extend(last_hops);
                        break;
                    }
                }
                (Way::Backward, true) => is_short = true,
            }
        }
        if self.steps.take_shortfall() || is_short {
            self.coverage = self.coverage.max(Coverage::ShorterWays);
            let side = if way == Way::Forward { &mut self.forward } else { &mut self.backward };
            side.was_cut = true;
        }
        Ok(hops)
    }

    fn chains_through(&self, mut met: Vec<&Symbol>) -> Found {
        let halves =
            |symbol: &Symbol| [&self.forward.reached[symbol], &self.backward.reached[symbol]];
        let ways =
            met.iter().map(|symbol| halves(symbol)).map(|[to, on]| to.ways.saturating_mul(on.ways));
        let total = ways.fold(0, u64::saturating_add);
        met.sort_by_key(|symbol| {
            (halves(symbol).map(|half| half.guesses).iter().sum::<usize>(), *symbol)
        });
        let mut chains = Vec::new();
        for symbol in met.into_iter().take(MAX_CHAINS) {
            let onward = self.backward.ways_to(symbol);
            for mut first_half in self.forward.ways_to(symbol) {
                first_half.reverse();
                chains.extend(onward.iter().map(|rest| [&first_half[..], rest].concat()));
            }
        }
        chains.sort_by_key(|chain| guesses(chain));
        chains.truncate(MAX_CHAINS);
        Found { chains, total, coverage: self.coverage, dead_end: None }
    }
}

impl Side {
    fn new(way: Way, origins: &BTreeSet<&Symbol>) -> Self {
        let origin = || Reached { depth: 0, hops: Vec::new(), ways: 1, guesses: 0 };
        let reached: BTreeMap<_, _> =
            origins.iter().map(|one| ((*one).clone(), origin())).collect();
        Self { way, frontier: reached.keys().cloned().collect(), reached, depth: 0, was_cut: false }
    }

    /// The end of a hop that is nearer to this side's origin, and then the other.
    fn ends<'h>(&self, hop: &'h Hop) -> (&'h Symbol, &'h Symbol) {
        match self.way {
            Way::Forward => (&hop.from, &hop.to),
            Way::Backward => (&hop.to, &hop.from),
        }
    }

    /// Takes one step along each hop from the frontier.
    fn advance(&mut self, mut hops: Vec<Hop>) {
        // Between two definitions one hop is kept: a certain one if there is any, and the first.
        let place = |symbol: &Symbol| (symbol.file, symbol.id);
        hops.sort_by_key(|hop| (place(&hop.from), place(&hop.to), !hop.certain, hop.line));
        hops.dedup_by(|later, first| (&later.from, &later.to) == (&first.from, &first.to));
        hops.sort_by_key(|hop| (place(&hop.from), hop.line));
        self.depth += 1;
        self.frontier.clear();
        for hop in hops {
            let (near, far) = self.ends(&hop);
            let (ways, guesses) = self.behind(near, self.depth - 1);
            let reached = match self.reached.entry(far.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    self.frontier.push(far.clone());
                    let depth = self.depth;
                    new.insert(Reached { depth, hops: Vec::new(), ways: 0, guesses: usize::MAX })
                }
            };
            if reached.depth == self.depth {
                reached.ways = reached.ways.saturating_add(ways);
                reached.guesses = reached.guesses.min(guesses + usize::from(!hop.certain));
                reached.hops.push(hop);
            }
        }
    }

    /// How many ways lead to a definition at this depth, and the fewest guesses that one needs.
    fn behind(&self, symbol: &Symbol, depth: usize) -> (u64, usize) {
        match self.reached.get(symbol) {
            Some(reached) if depth > 0 => (reached.ways, reached.guesses),
            _ => (1, 0),
        }
    }

    /// The surest few ways to a definition, each from it back to the origin.
    fn ways_to(&self, symbol: &Symbol) -> Vec<Vec<Hop>> {
        let mut ways: Vec<Vec<Hop>> = vec![Vec::new()];
        for depth in (0..self.reached[symbol].depth).rev() {
            let mut longer = Vec::new();
            for way in &ways {
                let tip = way.last().map_or(symbol, |hop| self.ends(hop).0);
                let hops = self.reached[tip].hops.iter();
                longer.extend(hops.map(|hop| [way, std::slice::from_ref(hop)].concat()));
            }
            longer.sort_by_key(|way| {
                let tip = self.ends(&way[way.len() - 1]).0;
                guesses(way) + self.behind(tip, depth).1
            });
            longer.truncate(MAX_CHAINS);
            ways = longer;
        }
        ways
    }

    fn dead_end(&self, cause: Cause) -> DeadEnd {
        let beyond_origin = || self.reached.iter().filter(|(_, reached)| reached.depth > 0);
        let deepest = beyond_origin().map(|(_, reached)| reached.depth).max();
        let farthest = beyond_origin().filter(|(_, reached)| Some(reached.depth) == deepest);
        let farthest = farthest.map(|(symbol, _)| symbol.clone()).collect();
        let damaged = self.reached.keys().filter(|symbol| symbol.facts.syntax_error.is_some());
        let damaged = damaged.cloned().collect();
        DeadEnd { cause, reached: beyond_origin().count(), farthest, damaged }
    }
}

fn guesses(hops: &[Hop]) -> usize {
    hops.iter().filter(|hop| !hop.certain).count()
}

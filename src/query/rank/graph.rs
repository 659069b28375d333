//! The reference graph of a snapshot: files on one side, the symbols that they use on the other.
//! The store holds one recent graph, from which any other is patched.

use super::nodes::Nodes;
use super::symbol::GraphSymbol;
use super::{packed, patch};
use crate::error::Result;
use crate::query::Reader;

#[derive(Default)]
pub(super) struct Graph {
    /// Each node's identity and digest.
    pub(super) nodes: Vec<[u64; 2]>,
    /// Sorted.
    pub(super) symbols: Vec<GraphSymbol>,
    /// By node: its packed `Edge`s.
    pub(super) edges: Lists,
    /// By node: the hashes of the names that its edges depend on.
    pub(super) names: Lists,
}

impl Graph {
    pub(super) fn of(reader: &Reader<'_>, nodes: &Nodes, may_replace_stored: bool) -> Result<Self> {
        let (monitor, slot) = (reader.monitor, nodes.slot());
        let stored = monitor.time("load graph", || packed::recall_graph(reader.index, &slot));
        let is_first = stored.is_none();
        let (graph, linked) =
            monitor.time("link", || patch::patch(stored.unwrap_or_default(), reader, nodes))?;
        monitor.detail(|| {
            let (symbols, edges) = (graph.symbols.len(), graph.edges.items.len());
            format!(
                "graph: linked {linked} of {} files; {symbols} symbols, {edges} edges",
                nodes.all.len()
            )
        });
        // Writing it costs about as much as linking a few files in every thousand.
        if may_replace_stored && (is_first || linked > 8 + nodes.all.len() / 200) {
            packed::remember_graph(reader.index, &slot, &graph, &nodes.fingerprint);
        }
        Ok(graph)
    }

    pub(super) fn edges_of(&self, node: usize) -> impl Iterator<Item = Edge> {
        self.edges.get(node).iter().map(|&packed| Edge(packed))
    }
}

/// A symbol's index in the upper 24 bits; in the lower 8, its weight in thirty-seconds, rooted.
#[derive(Clone, Copy)]
pub(super) struct Edge(pub(super) u32);

impl Edge {
    pub(super) const MOST_SYMBOLS: usize = 1 << 24;
    /// What `weight` gives for one certain use.
    pub(super) const UNIT: u64 = 32 * 32;

    pub(super) fn new(symbol: usize, weight: f32) -> Option<Self> {
        let root = (weight.sqrt() * 32.0) as u8;
        (symbol < Self::MOST_SYMBOLS && root > 0)
            .then(|| Self(root.into()).pointed_at(symbol as u32))
    }

    pub(super) fn pointed_at(self, symbol: u32) -> Self {
        Self(symbol << 8 | self.0 & 0xff)
    }

    pub(super) fn symbol(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub(super) fn weight(self) -> u64 {
        u64::from(self.0 & 0xff).pow(2)
    }
}

/// Many lists of numbers, end to end.
#[derive(Default)]
pub(super) struct Lists {
    pub(super) ends: Vec<u32>,
    pub(super) items: Vec<u32>,
}

impl Lists {
    pub(super) fn range(&self, list: usize) -> std::ops::Range<usize> {
        list.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[list] as usize
    }

    pub(super) fn get(&self, list: usize) -> &[u32] {
        &self.items[self.range(list)]
    }

    pub(super) fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
        self.ends.push(self.items.len() as u32);
    }
}

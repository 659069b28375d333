//! Makes a snapshot's graph from any other, the empty one included, reading only the facts of files
//! that changed or that use a name whose definitions did. The result never depends on the start.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, Graph, Lists};
use super::link::{Linker, Links};
use super::nodes::Nodes;
use super::symbol::{GraphSymbol, symbols};
use crate::error::Result;
use crate::facts::Facts;
use crate::query::Reader;

/// Stands for a node or symbol that the new graph lacks.
const GONE: u32 = u32::MAX;

/// The graph, and how many files had to be linked for it.
pub(super) fn patch(old: Graph, reader: &Reader<'_>, nodes: &Nodes) -> Result<(Graph, usize)> {
    let stamps: Vec<_> = nodes.all.iter().map(|node| [node.identity, node.digest]).collect();
    if old.nodes == stamps {
        return Ok((old, 0));
    }
    // Edges cannot name every symbol of a graph that large, so they cannot be carried over.
    let old = if old.symbols.len() > Edge::MOST_SYMBOLS { Graph::default() } else { old };
    let places: FxHashMap<u64, u32> = stamps.iter().map(|stamp| stamp[0]).zip(0..).collect();
    let moves: Vec<u32> =
        old.nodes.iter().map(|stamp| places.get(&stamp[0]).copied().unwrap_or(GONE)).collect();
    // By new node: the old node whose row still holds.
    let mut rows = vec![None; stamps.len()];
    for (from, &to) in moves.iter().enumerate() {
        if to != GONE && old.nodes[from] == stamps[to as usize] {
            rows[to as usize] = Some(from);
        }
    }

    let fresh = of_stale(reader, nodes, &rows, |node, facts| symbols(facts, node as u32))?;
    let mut fresh: Vec<GraphSymbol> = fresh.into_iter().flatten().collect();
    fresh.par_sort_unstable();
    let table = Table::merge(old.symbols, fresh, &moves, &rows);
    rows.par_iter_mut().for_each(|row| {
        let is_touched = |name| table.changed.contains(name);
        let overflows = table.symbols.len() > Edge::MOST_SYMBOLS;
        row.take_if(|from| overflows || old.names.get(*from).iter().any(is_touched));
    });

    let linker = Linker { snapshot: reader.catalog()?.snapshot(), nodes, symbols: &table.symbols };
    let links = of_stale(reader, nodes, &rows, |node, facts| linker.link(node, facts))?;
    let moved = |edge| Edge(edge).pointed_at(table.moves[Edge(edge).symbol()]).0;
    let edges = splice(old.edges, &rows, links.iter().map(|links: &Links| &links.edges), moved);
    let names = splice(old.names, &rows, links.iter().map(|links| &links.names), |name| name);
    Ok((Graph { nodes: stamps, symbols: table.symbols, edges, names }, links.len()))
}

/// Works on the facts of each node that has no row, in order.
fn of_stale<T: Send + Default>(
    reader: &Reader<'_>,
    nodes: &Nodes,
    rows: &[Option<usize>],
    work: impl Fn(usize, &Facts) -> T + Sync,
) -> Result<Vec<T>> {
    let catalog = reader.catalog()?;
    let stale: Vec<usize> = (0..rows.len()).filter(|&node| rows[node].is_none()).collect();
    let each = |&node: &usize| {
        reader.monitor.check()?;
        let facts = catalog.facts_once(nodes.all[node].file)?;
        Ok(facts.map(|facts| work(node, &facts)).unwrap_or_default())
    };
    stale.par_iter().map(each).collect()
}

/// The old lists where `rows` keeps them, and the fresh ones in turn elsewhere.
fn splice<'a>(
    old: Lists,
    rows: &[Option<usize>],
    mut fresh: impl Iterator<Item = &'a Vec<u32>> + Clone,
    carry: impl Fn(u32) -> u32,
) -> Lists {
    let mut lists = Lists::default();
    lists.items.reserve(old.items.len() + fresh.clone().map(Vec::len).sum::<usize>());
    for row in rows {
        match row {
            Some(from) => lists.push(old.get(*from).iter().map(|&item| carry(item))),
            None => lists.push(fresh.next().into_iter().flatten().copied()),
        }
    }
    lists
}

/// The new graph's symbols, and how they differ from the old one's.
struct Table {
    symbols: Vec<GraphSymbol>,
    /// For each old index, the new one.
    moves: Vec<u32>,
    /// The names that gained or lost a symbol.
    changed: FxHashSet<u32>,
}

impl Table {
    /// `fresh` holds all symbols of the nodes that have no row. Nodes keep their order as they
    /// move, so the old symbols stay sorted.
    fn merge(
        old: Vec<GraphSymbol>,
        fresh: Vec<GraphSymbol>,
        nodes: &[u32],
        rows: &[Option<usize>],
    ) -> Self {
        let (mut moves, mut changed) = (Vec::with_capacity(old.len()), FxHashSet::default());
        if nodes.is_empty() {
            return Self { symbols: fresh, moves, changed };
        }
        let mut symbols = Vec::with_capacity(old.len() + fresh.len());
        let mut fresh = fresh.into_iter().peekable();
        for symbol in old {
            let node = nodes[symbol.node()];
            let symbol = symbol.moved_to(node);
            while let Some(added) = fresh.next_if(|next| node != GONE && *next < symbol) {
                changed.insert(added.name);
                symbols.push(added);
            }
            if node != GONE
                && (rows[node as usize].is_some() || fresh.next_if_eq(&symbol).is_some())
            {
                moves.push(symbols.len() as u32);
                symbols.push(symbol);
            } else {
                moves.push(GONE);
                changed.insert(symbol.name);
            }
        }
        symbols.extend(fresh.inspect(|added| _ = changed.insert(added.name)));
        Self { symbols, moves, changed }
    }
}

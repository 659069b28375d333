//! The stored forms of a graph and of ranks: little-endian 32-bit numbers, checked when read.
//!
//! ```text
//! graph   four values, each after the snapshot's 32-byte fingerprint:
//!         nodes    (identity:64 digest:64)*
//!         symbols  (name home owner)*
//!         edges    end-per-node* edge*
//!         names    end-per-node* name*
//! ranks   total  rank-per-node*  (node key score)*
//! ```

use super::graph::{Edge, Graph, Lists};
use super::nodes::Nodes;
use super::symbol::GraphSymbol;
use super::{Ranked, Ranks};
use crate::source::Memo;

pub(super) fn remember_graph(memo: &dyn Memo, slot: &str, graph: &Graph, fingerprint: &[u8; 32]) {
    let put = |part: &str, numbers: &mut dyn Iterator<Item = u32>| {
        let mut bytes = fingerprint.to_vec();
        numbers.for_each(|number| bytes.extend(number.to_le_bytes()));
        memo.remember(format!("{slot}/{part}").as_bytes(), &bytes);
    };
    put(
        "nodes",
        &mut graph.nodes.iter().flatten().flat_map(|&word| [word as u32, (word >> 32) as u32]),
    );
    put(
        "symbols",
        &mut graph.symbols.iter().flat_map(|symbol| [symbol.name, symbol.home, symbol.owner]),
    );
    for (part, lists) in [("edges", &graph.edges), ("names", &graph.names)] {
        put(part, &mut lists.ends.iter().chain(&lists.items).copied());
    }
}

/// `None` unless all four values are there, are of one graph, and hold nothing out of range.
pub(super) fn recall_graph(memo: &dyn Memo, slot: &str) -> Option<Graph> {
    let recall = |part: &str| memo.recall(format!("{slot}/{part}").as_bytes());
    let first = recall("nodes")?;
    let (fingerprint, stamps) = first.split_first_chunk::<32>()?;
    let part = |part| recall(part).filter(|bytes| bytes.starts_with(fingerprint));
    let stamps = stamps.as_chunks::<8>().0.as_chunks::<2>().0;
    let nodes: Vec<_> = stamps.iter().map(|stamp| stamp.map(u64::from_le_bytes)).collect();
    let symbols: Vec<_> = records(&part("symbols")?[32..])
        .map(|[name, home, owner]| GraphSymbol { name, home, owner })
        .collect();
    let lists = |name| {
        let bytes = part(name)?;
        let (ends, items) = bytes[32..].split_at_checked(nodes.len() * 4)?;
        let lists = Lists { ends: numbers(ends).collect(), items: numbers(items).collect() };
        let last = lists.ends.last().map_or(0, |&end| end as usize);
        (lists.ends.is_sorted() && last == lists.items.len()).then_some(lists)
    };
    let (edges, names) = (lists("edges")?, lists("names")?);
    let is_sound = symbols.iter().all(|symbol| symbol.node() < nodes.len())
        && edges.items.iter().all(|&edge| Edge(edge).symbol() < symbols.len());
    is_sound.then_some(Graph { nodes, symbols, edges, names })
}

pub(super) fn pack_ranks(ranks: &Ranks, nodes: &Nodes) -> Vec<u8> {
    let files = ranks.files.iter().map(|(_, rank)| rank.to_bits());
    let definitions = ranks.definitions.iter().filter_map(|ranked| {
        Some([nodes.find(ranked.file)? as u32, ranked.key, ranked.score.to_bits()])
    });
    let numbers = [ranks.total as u32].into_iter().chain(files).chain(definitions.flatten());
    numbers.flat_map(u32::to_le_bytes).collect()
}

pub(super) fn unpack_ranks(bytes: &[u8], nodes: &Nodes) -> Option<Ranks> {
    let (total, rest) = bytes.split_first_chunk()?;
    let (files, definitions) = rest.split_at_checked(nodes.all.len() * 4)?;
    let ranked = |[node, key, score]: [u32; 3]| {
        Some(Ranked { file: nodes.all.get(node as usize)?.file, key, score: f32::from_bits(score) })
    };
    Some(Ranks {
        files: nodes
            .all
            .iter()
            .map(|node| node.file)
            .zip(numbers(files).map(f32::from_bits))
            .collect(),
        definitions: records(definitions).map(ranked).collect::<Option<_>>()?,
        total: u32::from_le_bytes(*total) as usize,
    })
}

fn numbers(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|number| u32::from_le_bytes(*number))
}

fn records(bytes: &[u8]) -> impl Iterator<Item = [u32; 3]> {
    bytes.as_chunks::<4>().0.as_chunks().0.iter().map(|record| record.map(u32::from_le_bytes))
}

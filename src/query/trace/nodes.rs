//! Makes a tree's nodes from the resolver's sites, calls and implementers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Branch, Hit, Node, NodeIdentity};
use crate::facts::Usage;
use crate::query::resolve::{Call, Callee, Implementer, Site};
use crate::query::target::Symbol;
use crate::source::Snapshot;

/// A call that may be of more definitions than this shows only the likeliest.
const MAX_RIVALS: usize = 3;

/// One node for each definition that holds any of the sites.
pub(super) fn users(subject: &Symbol, sites: Vec<Site>, depth: u8) -> Vec<Node> {
    let mut nodes = BTreeMap::new();
    for Site { file, facts, id, line, within, usage, certain, via, receiver } in sites {
        let node = || Node {
            depth,
            parent: None,
            file,
            facts,
            id: within,
            is_test: false,
            other: subject.clone(),
            // Most hold one site.
            hits: Vec::with_capacity(1),
            branch: Branch::Whole,
        };
        nodes.entry((file, within)).or_insert_with(node).hits.push(Hit {
            identity: id
                .map_or(NodeIdentity::Unparsed(file, line), |id| NodeIdentity::Use(file, id)),
            line,
            usage,
            certain,
            via,
            receiver,
            rivals: 1,
        });
    }
    nodes.into_values().collect()
}

/// What a definition calls, in the order of the first calls.
#[derive(Default)]
pub(super) struct Callees {
    pub(super) nodes: Vec<Node>,
    /// How often each name outside the snapshot is called.
    pub(super) external: BTreeMap<String, usize>,
    places: FxHashMap<Symbol, usize>,
}

impl Callees {
    pub(super) fn add(
        &mut self,
        snapshot: &Snapshot,
        caller: &Symbol,
        calls: Vec<Call>,
        depth: u8,
    ) {
        for Call { id, line, name, usage, callee } in calls {
            let (mut symbols, certain) = match callee {
                Callee::Certain(symbols) => (symbols[..1].to_vec(), true),
                Callee::Possible(symbols) => (symbols, false),
                Callee::External => {
                    *self.external.entry(name).or_default() += 1;
                    continue;
                }
            };
            let rivals = symbols.len();
            symbols.sort_by_cached_key(|rival| (rival.role(snapshot), rival.file != caller.file));
            symbols.truncate(if rivals > MAX_RIVALS { 1 } else { rivals });
            for symbol in symbols {
                let identity = NodeIdentity::Use(caller.file, id);
                let hit = Hit { identity, line, usage, certain, via: None, receiver: None, rivals };
                let place = *self.places.entry(symbol.clone()).or_insert(self.nodes.len());
                match self.nodes.get_mut(place) {
                    Some(node) => node.hits.push(hit),
                    None => self.nodes.push(node_of(symbol, caller, depth, hit)),
                }
            }
        }
    }
}

pub(super) fn implementer(Implementer { symbol, base, certain, depth }: Implementer) -> Node {
    let hit = Hit {
        identity: NodeIdentity::Definition(symbol.file, symbol.id),
        line: symbol.definition().line,
        usage: Usage::Type,
        certain,
        via: None,
        receiver: None,
        rivals: 1,
    };
    node_of(symbol, &base, depth, hit)
}

fn node_of(Symbol { file, facts, id }: Symbol, other: &Symbol, depth: u8, hit: Hit) -> Node {
    Node {
        depth,
        parent: None,
        file,
        facts,
        id: Some(id),
        is_test: false,
        other: other.clone(),
        hits: vec![hit],
        branch: Branch::Whole,
    }
}

/// From level order, where a parent comes before its children.
pub(super) fn in_preorder(nodes: Vec<Node>) -> Vec<Node> {
    let mut paths: Vec<Vec<usize>> = Vec::new();
    for (place, node) in nodes.iter().enumerate() {
        paths.push([node.parent.map_or(&[][..], |above| &paths[above]), &[place]].concat());
    }
    let mut sorted: Vec<_> = paths.into_iter().zip(nodes).collect();
    sorted.sort_by(|(one, _), (other, _)| one.cmp(other));
    let mut moved = vec![0; sorted.len()];
    let renumber = |(place, (path, node)): (usize, (Vec<usize>, Node))| {
        moved[path[path.len() - 1]] = place;
        Node { parent: node.parent.map(|above| moved[above]), ..node }
    };
    sorted.into_iter().enumerate().map(renumber).collect()
}

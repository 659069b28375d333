//! Turns one file's uses into weighted edges. They depend on nothing but that file and the symbols
//! of the names that it uses, which is what lets a graph be patched exactly. So an import is matched
//! against a candidate's path by its spelling, and never resolved against the whole tree.

use std::cmp::Reverse;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Edge;
use super::nodes::{FileNode, Nodes};
use super::symbol::{GraphSymbol, hash};
use super::uses::{Use, Via, segments, uses};
use crate::facts::Facts;
use crate::lang::modules::is_spelled_as_local;
use crate::source::{Role, Snapshot};

/// A use that fits more definitions than this equally well says nothing of any of them.
const MOST_RIVALS: usize = 6;
/// Of a name with more definitions than this, only the file's own are considered.
const MOST_NAMESAKES: usize = 1000;

pub(super) struct Linker<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) nodes: &'a Nodes,
    pub(super) symbols: &'a [GraphSymbol],
}

/// One file's row of the graph.
#[derive(Default)]
pub(super) struct Links {
    /// Packed `Edge`s, ascending.
    pub(super) edges: Vec<u32>,
    /// The hashes of the names that were looked up, ascending.
    pub(super) names: Vec<u32>,
}

/// The file whose uses are being linked.
struct User<'a> {
    node: &'a FileNode,
    /// Hashes of the names that its imports end in, each with that of the folder spelled before it.
    imported: FxHashSet<(Option<u32>, u32)>,
    /// Those names alone, any of which may be a folder's.
    endings: FxHashSet<u32>,
    /// Hashes of all the names that it holds.
    named: FxHashSet<u32>,
}

impl<'a> User<'a> {
    fn of(node: &'a FileNode, facts: &Facts) -> Self {
        let mut imported = FxHashSet::default();
        for import in &facts.imports {
            let mut parts = facts.name(import.module).rsplit('/');
            let last = parts.next().unwrap_or_default();
            let folder =
                parts.next().filter(|part| part.starts_with(char::is_alphanumeric)).map(hash);
            imported.extend(segments(last).take(2).map(|name| (folder, hash(name))));
            imported.extend(import.member.map(|member| (None, hash(facts.name(member)))));
        }
        let endings = imported.iter().map(|&(_, ending)| ending).collect();
        let named = facts.names.iter().map(|(_, name)| hash(name)).collect();
        Self { node, imported, endings, named }
    }
}

impl Linker<'_> {
    pub(super) fn link(&self, node: usize, facts: &Facts) -> Links {
        let user = User::of(&self.nodes.all[node], facts);
        // By symbol: the sum of its uses' squared weights, so that repeats count by square root.
        let mut squares = FxHashMap::<usize, f32>::default();
        let mut names = Vec::new();
        for (used, count) in uses(facts) {
            names.push(hash(used.name));
            let (belief, rivals) = self.candidates(&user, node, used);
            if let Via::Named(receiver, _) = used.via {
                names.push(hash(receiver));
            }
            let weight = belief * specificity(used.name) / rivals.len().max(1) as f32;
            for symbol in rivals {
                *squares.entry(symbol).or_default() += weight * weight * count as f32;
            }
        }
        let mut edges: Vec<Edge> = squares
            .into_iter()
            .filter_map(|(symbol, square)| Edge::new(symbol, square.sqrt()))
            .collect();
        // Among equals, each file keeps different ones.
        let lot = |edge: Edge| self.symbols[edge.symbol()].name ^ user.node.identity as u32;
        edges.sort_by_cached_key(|&edge| (Reverse(edge.weight()), lot(edge), edge.0));
        let mut edges: Vec<u32> = edges.iter().take(self.nodes.most_edges()).map(|e| e.0).collect();
        edges.sort_unstable();
        names.sort_unstable();
        names.dedup();
        Links { edges, names }
    }

    /// The symbols that fit a use best, and how far to believe that it means one of them.
    fn candidates(&self, user: &User<'_>, node: usize, used: Use<'_>) -> (f32, Vec<usize>) {
        let name = hash(used.name);
        let from = |name, node| {
            self.symbols.partition_point(|symbol| (symbol.name, symbol.node()) < (name, node))
        };
        let start = from(name, 0);
        let namesakes = self.symbols[start..].iter().take_while(|symbol| symbol.name == name);
        let range = match namesakes.take(MOST_NAMESAKES + 1).count() {
            count @ ..=MOST_NAMESAKES => start..start + count,
            _ => from(name, node)..from(name, node + 1),
        };
        let (mut best, mut rivals) = (0.0, Vec::new());
        for index in range {
            let belief = self.belief(user, used, self.symbols[index]);
            if belief > best {
                (best, rivals) = (belief, Vec::new());
            }
            if belief == best && belief > 0.0 {
                rivals.push(index);
            }
        }
        if rivals.len() > MOST_RIVALS {
            rivals.clear();
        }
        (best, rivals)
    }

    /// From 0, when the use cannot mean this symbol, to 1.
    fn belief(&self, user: &User<'_>, used: Use<'_>, symbol: GraphSymbol) -> f32 {
        let home = &self.nodes.all[symbol.node()];
        let standing = match home.role {
            _ if home.family != user.node.family => return 0.0,
            Role::Source => 1.0,
            _ if home.file == user.node.file => 1.0,
            role if role == user.node.role => 0.8,
            Role::Vendored | Role::Generated => 0.2,
            _ => return 0.0,
        };
        let is_member = symbol.owner != 0;
        let owned_by = |name: &str| symbol.owner == hash(name);
        let fit = match used.via {
            Via::Scope(Some(around)) if owned_by(around) => 1.0,
            Via::Scope(_) if !is_member => 0.95,
            Via::Scope(_) if symbol.is(GraphSymbol::TYPE) && home.file == user.node.file => 0.9,
            Via::Scope(_) => 0.0,
            Via::Import(module) if is_member => f32::from(segments(module).take(1).any(owned_by)),
            Via::Import(module) => self.likeness(module, home),
            Via::Named(name, module) if owned_by(name) => {
                module.map_or(1.0, |module| self.likeness(module, home))
            }
            // What a type of ours lacks, it may inherit or embed.
            Via::Named(name, module) if is_member && self.is_defined(name) => {
                0.5 * module.map_or(1.0, |module| self.likeness(module, home))
            }
            Via::Named(..) if is_member => 0.0,
            Via::Named(name, _) if !is_member && [home.stem, home.folder].contains(&hash(name)) => {
                1.0
            }
            Via::Named(_, Some(module)) => 0.9 * self.likeness(module, home),
            Via::This(around) if owned_by(around) => 1.0,
            Via::This(_) if is_member => 0.6,
            // After an unknown receiver, a plain word is most often a method of the standard
            // library, and so is a member of a type that the file never names.
            Via::Unknown if is_member => {
                let word = if is_compound(used.name) { 0.5 } else { 0.25 };
                word * if user.named.contains(&symbol.owner) { 1.0 } else { 0.3 }
            }
            Via::Named(..) | Via::This(_) | Via::Unknown => 0.0,
        };
        if fit == 0.0 {
            return 0.0;
        }
        let nearness = self.nearness(user, home, symbol.is(GraphSymbol::PRIVATE));
        // A prototype gives way to its definition, wherever that is.
        let is_prototype = symbol.is(GraphSymbol::DECLARATION) && !is_member;
        standing * fit * if is_prototype { 0.5 * nearness } else { nearness }
    }

    /// Large trees hold copies of their own headers and libraries, in side branches. So a file that
    /// lies many folders off the user's path loses to one that is nearer.
    fn nearness(&self, user: &User<'_>, home: &FileNode, is_private: bool) -> f32 {
        let imports = |folder| user.imported.contains(&(folder, home.stem));
        if home.file == user.node.file {
            return 1.0;
        }
        let (public, private) = if imports(Some(home.folder)) {
            (0.9, 0.9)
        } else if home.place == user.node.place || imports(None) {
            (0.9, 0.8)
        } else if user.endings.contains(&home.folder) {
            (0.7, 0.7)
        } else {
            (0.6, 0.45)
        };
        let (ours, theirs) = (self.snapshot.path(user.node.file), self.snapshot.path(home.file));
        let shared = ours.iter().zip(theirs.iter()).take_while(|(a, b)| a == b).count();
        let detour = theirs[shared..].iter().filter(|&&byte| byte == b'/').count();
        [1.0, 0.99, 0.98, 0.6, 0.59][detour.min(4)] * if is_private { private } else { public }
    }

    fn is_defined(&self, name: &str) -> bool {
        self.symbols.binary_search_by_key(&hash(name), |symbol| symbol.name).is_ok()
    }

    /// How well an import's spelling fits a file. Nothing in common means an external library.
    fn likeness(&self, module: &str, home: &FileNode) -> f32 {
        if segments(module).take(2).any(|last| hash(last) == home.stem) {
            return 1.0;
        }
        if segments(module).take(1).any(|last| hash(last) == home.folder) {
            return 0.9;
        }
        let path = self.snapshot.path(home.file);
        let is_folder = |name: &str| path.split_str("/").any(|folder| folder == name.as_bytes());
        let is_relative = is_spelled_as_local(module, segments(module).last());
        // A package is often named for its folder, after a prefix: `shop_cart` in `cart/`.
        let mut names =
            segments(module).flat_map(|name| name.rsplit(['_', '-']).take(1).chain([name]));
        // The top folder's own name is not in any path, but a package there is imported by address.
        let may_be_top = !path.contains(&b'/') && module.matches('/').count() > 1;
        if is_relative || may_be_top || names.any(is_folder) { 0.7 } else { 0.0 }
    }
}

/// A long, specific name says more about what a file depends on.
fn specificity(name: &str) -> f32 {
    match name.len() {
        ..=2 => 0.4,
        8.. if is_compound(name) => 1.25,
        _ => 1.0,
    }
}

fn is_compound(name: &str) -> bool {
    let inner = name.trim_matches('_').as_bytes();
    inner.contains(&b'_')
        || inner.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

//! Personalised PageRank over the graph, shared out to definitions. Rank is counted in integers, so
//! sums are the same in any order, on any number of threads and on any machine.

use rayon::prelude::*;

use super::graph::{Edge, Graph};
use super::nodes::Nodes;
use super::symbol::GraphSymbol;
use super::{Ranked, Ranks};
use crate::source::{FileId, Role};

/// All the rank there is.
const WHOLE: u64 = 1 << 56;
/// The tenths of its rank that a file passes on. Much more would drain it all into utilities.
const DAMPING: u64 = 5;
/// What is still moving after this many steps is under a thousandth.
const STEPS: usize = 10;
/// Added to each file's outgoing weight, so that a few weak guesses do not get all its rank.
const SLACK: u64 = 4 * Edge::UNIT;
/// The hundredths of the start that all files keep when some are singled out.
const BACKGROUND: f64 = 0.2;

pub(super) struct RandomWalk<'a> {
    graph: &'a Graph,
    nodes: &'a Nodes,
    /// By edge: the node that it leads to.
    targets: Vec<u32>,
    /// By node: the weight of its edges, with slack.
    totals: Vec<u64>,
    ranks: Vec<u64>,
}

impl<'a> RandomWalk<'a> {
    pub(super) fn new(graph: &'a Graph, nodes: &'a Nodes, seeds: &[(FileId, f32)]) -> Self {
        let target = |&edge: &u32| graph.symbols[Edge(edge).symbol()].node() as u32;
        let targets = graph.edges.items.par_iter().map(target).collect();
        let total = |node| SLACK + graph.edges_of(node).map(Edge::weight).sum::<u64>();
        let totals = (0..nodes.all.len()).into_par_iter().map(total).collect();
        let mut walk = Self { graph, nodes, targets, totals, ranks: Vec::new() };
        let mut moving = walk.start(seeds);
        walk.ranks = moving.clone();
        for _ in 0..STEPS {
            moving = walk.step(&moving);
            add(&mut walk.ranks, &moving);
        }
        walk
    }

    /// A file starts with more the more it uses, and source with more than the rest.
    fn start(&self, seeds: &[(FileId, f32)]) -> Vec<u64> {
        let say = |node: usize| {
            let voice = match self.nodes.all[node].role {
                Role::Source => 1.0,
                Role::Test | Role::Example => 0.4,
                Role::Benchmark | Role::Vendored | Role::Generated => 0.05,
            };
            voice * libm::pow(self.totals[node] as f64, 0.75)
        };
        let mut start: Vec<f64> = (0..self.totals.len()).map(say).collect();
        let seeds =
            seeds.iter().filter_map(|&(file, weight)| Some((self.nodes.find(file)?, weight)));
        let seeds: Vec<_> = seeds.map(|(node, weight)| (node, f64::from(weight))).collect();
        let scale = start.iter().sum::<f64>() * (100.0 / BACKGROUND)
            / seeds.iter().map(|seed| seed.1).sum::<f64>().max(f64::EPSILON);
        for (node, weight) in seeds {
            start[node] += weight * scale;
        }
        let sum: f64 = start.iter().sum();
        start.iter().map(|share| (share / sum * (WHOLE / 2) as f64) as u64).collect()
    }

    fn step(&self, moving: &[u64]) -> Vec<u64> {
        let push = |mut next: Vec<u64>, node: usize| {
            let unit = moving[node] / 10 * DAMPING / self.totals[node];
            let targets = &self.targets[self.graph.edges.range(node)];
            for (edge, &target) in self.graph.edges_of(node).zip(targets) {
                if target as usize != node {
                    next[target as usize] += unit * edge.weight();
                }
            }
            next
        };
        let nothing = || vec![0; moving.len()];
        let nodes = (0..moving.len()).into_par_iter().with_min_len(moving.len() / 8 + 1024);
        let sum = |mut left: Vec<u64>, right: Vec<u64>| {
            add(&mut left, &right);
            left
        };
        nodes.fold(nothing, push).reduce_with(sum).unwrap_or_default()
    }

    pub(super) fn ranks(&self, admits: impl Fn(FileId) -> bool, most: usize) -> Ranks {
        let admitted: Vec<bool> = self.nodes.all.iter().map(|node| admits(node.file)).collect();
        let mut offered = vec![0; admitted.len()];
        self.graph.symbols.iter().for_each(|symbol| offered[symbol.node()] += 1);
        let order = |a: &Ranked, b: &Ranked| {
            b.score.total_cmp(&a.score).then((a.file, a.key).cmp(&(b.file, b.key)))
        };
        let (mut definitions, mut floor) = (Vec::new(), 0.0);
        for (&symbol, flow) in self.graph.symbols.iter().zip(self.flows()) {
            let (node, home) = (symbol.node(), &self.nodes.all[symbol.node()]);
            // What nothing here uses may be what the file is for, above all if it does much.
            let parts = [16, 12, 5, 2][symbol.heft()] * (offered[node] + 8);
            let flow = flow as f32 + self.ranks[node] as f32 / parts as f32;
            let score = flow / WHOLE as f32 * interest(symbol, home.role);
            if admitted[node] && score >= floor {
                definitions.push(Ranked { file: home.file, key: symbol.key(), score });
            }
            if definitions.len() > most.saturating_mul(2) {
                floor = definitions.select_nth_unstable_by(most, order).1.score;
                definitions.truncate(most);
            }
        }
        definitions.sort_unstable_by(order);
        definitions.truncate(most);
        let ranks = self.ranks.iter().map(|&rank| rank as f32 / WHOLE as f32);
        Ranks {
            files: self.nodes.all.iter().map(|node| node.file).zip(ranks).collect(),
            definitions,
            total: offered
                .iter()
                .zip(admitted)
                .map(|(count, is)| if is { *count } else { 0 })
                .sum(),
        }
    }

    /// By symbol: the rank that its users send it. Its own file's uses count for less.
    fn flows(&self) -> Vec<u64> {
        let mut flows = vec![0; self.graph.symbols.len()];
        for (node, rank) in self.ranks.iter().enumerate() {
            let unit = rank / self.totals[node];
            let targets = &self.targets[self.graph.edges.range(node)];
            for (edge, &target) in self.graph.edges_of(node).zip(targets) {
                let flow = unit * edge.weight();
                flows[edge.symbol()] += if target as usize == node { flow / 5 } else { flow };
            }
        }
        flows
    }
}

/// How much a newcomer learns from seeing it, beside a public function of the source.
fn interest(symbol: GraphSymbol, role: Role) -> f32 {
    let kind = if symbol.is(GraphSymbol::TYPE) {
        1.25
    } else if symbol.is(GraphSymbol::CALLABLE) {
        1.0
    } else {
        0.5
    };
    let reach = if symbol.is(GraphSymbol::PRIVATE) { 0.6 } else { 1.0 };
    // Aliases, error types and getters are used everywhere, and explain little.
    let substance = [0.5, 0.8, 1.2, 1.7][symbol.heft()];
    kind * reach * substance * if role == Role::Source { 1.0 } else { 1e-4 }
}

/// How closely each other file is tied to these: the weight of the edges between them, either way,
/// against all the edges that it has, so that what everything uses is not close to everything.
pub(super) fn ties(graph: &Graph, nodes: &Nodes, files: &[FileId]) -> Vec<(FileId, f32)> {
    let mut is_seed = vec![false; nodes.all.len()];
    files.iter().filter_map(|&file| nodes.find(file)).for_each(|node| is_seed[node] = true);
    let (mut shared, mut degrees) = (vec![0; is_seed.len()], vec![SLACK; is_seed.len()]);
    for node in 0..is_seed.len() {
        for edge in graph.edges_of(node) {
            let target = graph.symbols[edge.symbol()].node();
            for (near, far) in [(node, target), (target, node)] {
                degrees[near] += edge.weight();
                shared[near] += if is_seed[far] { edge.weight() } else { 0 };
            }
        }
    }
    let tied = (0..is_seed.len()).filter(|&node| !is_seed[node] && shared[node] > 0);
    let tie = |node: usize| shared[node] as f32 / (degrees[node] as f32).sqrt();
    tied.map(|node| (nodes.all[node].file, tie(node))).collect()
}

fn add(sums: &mut [u64], more: &[u64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

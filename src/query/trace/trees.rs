//! Grows each subject's tree a level at a time, so that one pass over the files serves a whole level.

use std::collections::{BTreeMap, BTreeSet};

use super::{Direction, Group, Hit, Node, Spot};
use crate::error::Result;
use crate::facts::Usage;
use crate::monitor::Monitor;
use crate::query::resolve::{Call, Callee, Implementer, Resolver, Site, Unlisted, Uses};
use crate::query::target::Symbol;
use crate::source::{PathFilter, Role, Snapshot};

/// A call that may be of more definitions than this shows only the likeliest.
const MAX_RIVALS: usize = 3;

pub(super) struct Grower<'a> {
    pub(super) resolver: &'a Resolver<'a>,
    pub(super) snapshot: &'a Snapshot,
    pub(super) monitor: &'a Monitor,
    pub(super) within: &'a PathFilter,
    pub(super) direction: Direction,
    /// Filled in as the first level grows.
    pub(super) unlisted: Vec<Unlisted>,
}

/// A definition whose branch is still to grow.
struct Bud {
    group: usize,
    parent: Option<usize>,
    subject: Vec<Symbol>,
}

impl Grower<'_> {
    pub(super) fn grow(&mut self, subjects: Vec<Vec<Symbol>>, depth: u8) -> Result<Vec<Group>> {
        let group = |subject: &Vec<Symbol>| Group {
            subject: subject[0].clone(),
            direction: self.direction,
            nodes: Vec::new(),
            external: Vec::new(),
            packages: Vec::new(),
            filtered: 0,
        };
        let mut groups: Vec<_> = subjects.iter().map(group).collect();
        let mut grown: Vec<BTreeSet<Symbol>> =
            subjects.iter().map(|it| it.iter().cloned().collect()).collect();
        let mut buds: Vec<_> = subjects
            .into_iter()
            .enumerate()
            .map(|(group, subject)| Bud { group, parent: None, subject })
            .collect();
        for level in 1..=depth {
            self.monitor.check()?;
            let branches = self.branches(&buds, level, &mut groups)?;
            for (bud, mut nodes) in std::mem::take(&mut buds).into_iter().zip(branches) {
                let group = &mut groups[bud.group];
                let admits = |node: &Node| {
                    self.within.admits_code(self.snapshot.path(node.file), self.role(node))
                };
                group.filtered +=
                    nodes.iter().filter(|it| !admits(it)).map(|it| it.hits.len()).sum::<usize>();
                nodes.retain(admits);
                if self.direction != Direction::Callees {
                    nodes.sort_by_cached_key(|it| (self.role(it), it.file, it.hits[0].line));
                }
                for mut node in nodes {
                    node.parent = bud.parent;
                    node.is_test = self.role(&node) == Role::Test;
                    // What a library does inside is no part of the project's flow.
                    let enters_library = self.direction == Direction::Callees
                        && self.role(&node) == Role::Vendored
                        && group.subject.role(self.snapshot) != Role::Vendored;
                    let grows = level < depth
                        && self.direction != Direction::Impls
                        && !node.is_doubt()
                        && !enters_library;
                    if let Some(symbol) = node.symbol().filter(|_| grows) {
                        node.is_repeat = !grown[bud.group].insert(symbol.clone());
                        let parent = Some(group.nodes.len());
                        buds.extend((!node.is_repeat).then(|| Bud {
                            group: bud.group,
                            parent,
                            subject: vec![symbol],
                        }));
                    }
                    group.nodes.push(node);
                }
            }
        }
        groups
            .iter_mut()
            .for_each(|group| group.nodes = in_preorder(std::mem::take(&mut group.nodes)));
        Ok(groups)
    }

    fn branches(
        &mut self,
        buds: &[Bud],
        level: u8,
        groups: &mut [Group],
    ) -> Result<Vec<Vec<Node>>> {
        let subjects: Vec<_> = buds.iter().map(|bud| bud.subject.clone()).collect();
        match self.direction {
            Direction::Callers | Direction::Refs => {
                let sites = if level == 1 {
                    self.first_sites(&subjects, groups)?
                } else {
                    self.resolver.uses(&subjects, Uses::Calls)?
                };
                Ok(buds
                    .iter()
                    .zip(sites)
                    .map(|(bud, sites)| users(&bud.subject[0], sites, level))
                    .collect())
            }
            Direction::Callees => {
                let mut calls = self.resolver.callees(&subjects.concat(), false)?.into_iter();
                let branch = |bud: &Bud| {
                    let mut external = BTreeMap::new();
                    let own = bud.subject.iter().zip(calls.by_ref());
                    let nodes = own
                        .flat_map(|(caller, calls)| {
                            self.callees(caller, calls, level, &mut external)
                        })
                        .collect();
                    if level == 1 {
                        groups[bud.group].external = external.into_iter().collect();
                    }
                    nodes
                };
                Ok(buds.iter().map(branch).collect())
            }
            Direction::Impls => {
                let branch = |subject: &Vec<Symbol>| {
                    Ok(self.resolver.implementers(subject)?.into_iter().map(implementer).collect())
                };
                subjects.iter().map(branch).collect()
            }
        }
    }

    /// The sites of each group's own subject. Every other line that spells its name is counted.
    fn first_sites(
        &mut self,
        subjects: &[Vec<Symbol>],
        groups: &mut [Group],
    ) -> Result<Vec<Vec<Site>>> {
        let (mut listed, mut left_out) = (Vec::new(), Vec::new());
        for (group, sites) in groups.iter_mut().zip(self.resolver.uses(subjects, Uses::All)?) {
            let is_call = |site: &Site| Uses::Calls.includes(site.usage, &group.subject);
            if group.subject.definition().kind.is_type() && !sites.iter().any(is_call) {
                group.direction = Direction::Refs;
            }
            let is_listed = |site: &Site| group.direction == Direction::Refs || is_call(site);
            let (wanted, others) = sites.into_iter().partition(is_listed);
            listed.push(wanted);
            left_out.push(others);
        }
        self.unlisted = self.resolver.account(subjects, &mut listed, &left_out)?;
        Ok(listed)
    }

    fn callees(
        &self,
        caller: &Symbol,
        calls: Vec<Call>,
        depth: u8,
        external: &mut BTreeMap<String, usize>,
    ) -> Vec<Node> {
        let mut nodes: Vec<Node> = Vec::new();
        for Call { id, line, name, usage, callee } in calls {
            let (mut symbols, certain) = match callee {
                Callee::Certain(symbols) => (symbols[..1].to_vec(), true),
                Callee::Possible(symbols) => (symbols, false),
                Callee::External => {
                    *external.entry(name).or_default() += 1;
                    continue;
                }
            };
            let rivals = symbols.len();
            symbols.sort_by_cached_key(|it| (it.role(self.snapshot), it.file != caller.file));
            symbols.truncate(if rivals > MAX_RIVALS { 1 } else { rivals });
            for symbol in symbols {
                let spot = Spot::Use(caller.file, id);
                let hit = Hit { spot, line, usage, certain, via: None, receiver: None, rivals };
                match nodes.iter_mut().find(|it| (it.file, it.id) == (symbol.file, Some(symbol.id)))
                {
                    Some(node) => node.hits.push(hit),
                    None => nodes.push(node_of(symbol, caller, depth, hit)),
                }
            }
        }
        nodes
    }

    fn role(&self, node: &Node) -> Role {
        node.symbol()
            .map_or_else(|| Role::of(self.snapshot.path(node.file)), |it| it.role(self.snapshot))
    }
}

fn users(subject: &Symbol, sites: Vec<Site>, depth: u8) -> Vec<Node> {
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
            hits: Vec::new(),
            is_repeat: false,
        };
        nodes.entry((file, within)).or_insert_with(node).hits.push(Hit {
            spot: id.map_or(Spot::Unparsed(file, line), |id| Spot::Use(file, id)),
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

fn implementer(it: Implementer) -> Node {
    let hit = Hit {
        spot: Spot::Definition(it.symbol.file, it.symbol.id),
        line: it.symbol.definition().line,
        usage: Usage::Type,
        certain: it.certain,
        via: None,
        receiver: None,
        rivals: 1,
    };
    node_of(it.symbol, &it.base, it.depth, hit)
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
        is_repeat: false,
    }
}

/// From level order, where a parent comes before its children.
fn in_preorder(nodes: Vec<Node>) -> Vec<Node> {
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

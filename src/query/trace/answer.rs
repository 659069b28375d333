//! What a trace found.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Direction, PackageCalls};
use crate::facts::{DefId, Facts, RefId, Usage};
use crate::index::Document;
use crate::query::resolve::{Shortfall, Unlisted};
use crate::query::target::Symbol;
use crate::source::{FileId, Role, Snapshot};

pub(crate) struct Trace {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) groups: Vec<Group>,
    /// For each name whose uses were sought, the lines that spell it and are no sites.
    pub(crate) unlisted: Vec<Unlisted>,
    pub(crate) omissions: Omissions,
    /// The files whose text may be shown.
    pub(crate) documents: FxHashMap<FileId, Arc<Document>>,
}

/// What was not sought, because the answer could not show it or the work was spent.
#[derive(Default, PartialEq)]
pub(crate) struct Omissions {
    /// How many of the definitions that were asked for have no group.
    pub(crate) untraced: usize,
    /// How many nodes have a `Branch::Unfollowed`.
    pub(crate) unfollowed: usize,
    pub(crate) shortfalls: BTreeSet<Shortfall>,
}

/// One definition's tree.
pub(crate) struct Group {
    pub(crate) subject: Symbol,
    /// References stand in for callers when a type is never called.
    pub(crate) direction: Direction,
    /// In preorder; siblings source first, then by place.
    pub(crate) nodes: Vec<Node>,
    /// The names that the subject calls outside the snapshot, with how often.
    pub(crate) external: Vec<(String, usize)>,
    /// Those of them whose package is known.
    pub(crate) packages: Vec<PackageCalls>,
    /// How many results `--in` left out.
    pub(crate) filtered: usize,
    /// Whether `filtered` is only a lower bound.
    pub(crate) may_filter_more: bool,
    /// Whether the first level may lack nodes.
    pub(crate) is_partial: bool,
}

/// A caller, a callee or an implementer.
pub(crate) struct Node {
    /// From 1.
    pub(crate) depth: u8,
    /// The place in `Group::nodes` of the node above it.
    pub(crate) parent: Option<usize>,
    pub(crate) file: FileId,
    pub(crate) facts: Arc<Facts>,
    /// `None` for code outside any definition.
    pub(crate) id: Option<DefId>,
    pub(crate) is_test: bool,
    /// What it calls, is called by or implements.
    pub(crate) other: Symbol,
    /// In this definition for callers and references; in `other` for callees. Never empty.
    pub(crate) hits: Vec<Hit>,
    pub(crate) branch: Branch,
}

/// How much of what lies under a node is in the tree.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Branch {
    /// All that was asked for.
    Whole,
    /// It is shown elsewhere in the tree.
    Repeat,
    Partial,
    Unfollowed,
}

#[derive(Clone)]
pub(crate) struct Hit {
    /// The same for every hit of one site, whichever definition it was found for.
    pub(crate) identity: NodeIdentity,
    pub(crate) line: u32,
    pub(crate) usage: Usage,
    pub(crate) certain: bool,
    /// The interface or base method that is named there.
    pub(crate) via: Option<Symbol>,
    /// For a site, what stands before the dot.
    pub(crate) receiver: Option<String>,
    /// How many definitions a call may be of.
    pub(crate) rivals: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NodeIdentity {
    Use(FileId, RefId),
    /// A line that spells the name where nothing was parsed.
    Unparsed(FileId, u32),
    Definition(FileId, DefId),
}

impl Group {
    pub(super) fn new(subject: Symbol, direction: Direction) -> Self {
        let (nodes, external, packages, filtered, may_filter_more, is_partial) = Default::default();
        Self {
            subject,
            direction,
            nodes,
            external,
            packages,
            filtered,
            may_filter_more,
            is_partial,
        }
    }

    /// Whether the levels below the first may lack nodes.
    pub(crate) fn is_partial_below(&self) -> bool {
        let is_short = |node: &Node| matches!(node.branch, Branch::Partial | Branch::Unfollowed);
        self.is_partial || self.nodes.iter().any(is_short)
    }
}

impl Hit {
    /// Neither sure nor made through a supertype.
    pub(crate) fn is_doubt(&self) -> bool {
        !self.certain && self.via.is_none()
    }
}

impl Node {
    pub(crate) fn symbol(&self) -> Option<Symbol> {
        self.id.map(|id| Symbol { file: self.file, facts: self.facts.clone(), id })
    }

    pub(crate) fn is_doubt(&self) -> bool {
        self.hits.iter().all(Hit::is_doubt)
    }

    pub(super) fn role(&self, snapshot: &Snapshot) -> Role {
        let of_file = || Role::of(snapshot.path(self.file));
        self.symbol().map_or_else(of_file, |symbol| symbol.role(snapshot))
    }
}

impl Trace {
    /// Every node as (group, node), in the order in which they are given room: a node always after its
    /// parent, source before tests, and the groups in turn.
    pub(crate) fn by_priority(&self) -> Vec<(usize, usize)> {
        let mut ranked = Vec::new();
        for (place, group) in self.groups.iter().enumerate() {
            let mut classes: Vec<NodeClass> = Vec::new();
            let mut turns: FxHashMap<NodeClass, usize> = FxHashMap::default();
            for (index, node) in group.nodes.iter().enumerate() {
                let is_doubt = node.is_doubt();
                let is_under_minor = node.parent.is_some_and(|above| classes[above].is_minor);
                let is_minor = node.is_test || is_doubt || is_under_minor;
                let class = NodeClass { is_minor, depth: node.depth, is_doubt };
                classes.push(class);
                let turn = turns.entry(class).or_default();
                ranked.push((class, *turn, place, index));
                *turn += 1;
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, _, group, node)| (group, node)).collect()
    }
}

/// Nodes of one class are given room together, the lowest class first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct NodeClass {
    is_minor: bool,
    depth: u8,
    is_doubt: bool,
}

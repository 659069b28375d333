//! What a trace found.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Direction, PackageCalls};
use crate::error::Error;
use crate::facts::{DefId, Facts, RefId, Usage};
use crate::index::Document;
use crate::query::resolve::Unlisted;
use crate::query::target::Symbol;
use crate::source::{FileId, Snapshot};

pub(crate) struct Trace {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) groups: Vec<Group>,
    /// The symbols that could not be traced, as typed.
    pub(crate) failures: Vec<(String, Error)>,
    /// For each name whose uses were sought, the lines that spell it and are no sites.
    pub(crate) unlisted: Vec<Unlisted>,
    /// The files whose text may be shown.
    pub(crate) documents: FxHashMap<FileId, Arc<Document>>,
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
    /// Its branch is shown elsewhere in the tree.
    pub(crate) is_repeat: bool,
}

#[derive(Clone)]
pub(crate) struct Hit {
    /// The same for every hit of one site, whichever definition it was found for.
    pub(crate) spot: Spot,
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
pub(crate) enum Spot {
    Use(FileId, RefId),
    /// A line that spells the name where nothing was parsed.
    Unparsed(FileId, u32),
    Definition(FileId, DefId),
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
}

impl Trace {
    /// Every node as (group, node), in the order in which they are given room: a node always after its
    /// parent, source before tests, and the groups in turn.
    pub(crate) fn by_priority(&self) -> Vec<(usize, usize)> {
        let mut ranked = Vec::new();
        for (place, group) in self.groups.iter().enumerate() {
            let mut classes: Vec<(bool, u8, bool)> = Vec::new();
            let mut turns: FxHashMap<_, usize> = FxHashMap::default();
            for (index, node) in group.nodes.iter().enumerate() {
                let is_minor = node.is_test
                    || node.is_doubt()
                    || node.parent.is_some_and(|above| classes[above].0);
                classes.push((is_minor, node.depth, node.is_doubt()));
                let turn = turns.entry(classes[index]).and_modify(|turn| *turn += 1).or_default();
                ranked.push((classes[index], *turn, place, index));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, _, group, node)| (group, node)).collect()
    }
}

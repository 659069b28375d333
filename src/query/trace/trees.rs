//! Builds each subject's tree a level at a time, so that one pass over the files serves many
//! branches. It stops where the answer could show no more, or the allowance ends.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{self, in_preorder};
use super::{Branch, Direction, Group, Grouping, Node, Omissions};
use crate::error::Result;
use crate::monitor::Monitor;
use crate::query::resolve::{Cut, Effort, Resolver, Shortfall, Site, Tables, Unlisted, Uses};
use crate::query::target::Symbol;
use crate::source::{FileId, PathFilter, Role, Snapshot};

/// How many branches grow between looks at whether more are worth it.
const BRANCHES_AT_ONCE: usize = 96;

/// The shares of the effort's work: for the first level, for the lines that it does not list, and
/// for each deeper level.
const FIRST_LEVEL_PERCENT: usize = 100;
const ACCOUNTS_PERCENT: usize = 50;
const DEEPER_PERCENT: usize = 40;

pub(super) struct TreeBuilder<'a> {
    resolver: &'a Resolver<'a>,
    snapshot: &'a Snapshot,
    monitor: &'a Monitor,
    within: &'a PathFilter,
    direction: Direction,
    depth: u8,
    effort: Effort,
    grouping: Grouping,
    built: BuiltTree,
    /// For each group, the definitions that have a branch in it.
    branched: Vec<BTreeSet<Symbol>>,
    /// The files that have a node.
    files: FxHashSet<FileId>,
    rows: usize,
    /// How many of the rows are given room before any test or doubt.
    major_rows: usize,
}

#[derive(Default)]
pub(super) struct BuiltTree {
    pub(super) groups: Vec<Group>,
    pub(super) unlisted: Vec<Unlisted>,
    pub(super) omissions: Omissions,
}

/// A definition whose branch is still to grow.
struct OpenBranch {
    group: usize,
    /// Its place among the group's nodes. `None` for the group's subject.
    node: Option<usize>,
    subject: Vec<Symbol>,
    /// Whether it is a test or lies under one.
    is_minor: bool,
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new(
        resolver: &'a Resolver<'a>,
        snapshot: &'a Snapshot,
        monitor: &'a Monitor,
        request: &super::Request<'a>,
    ) -> Self {
        let super::Request { direction, depth, within, effort, grouping } = *request;
        let (built, branched, files, rows, major_rows) = Default::default();
        Self {
            resolver,
            snapshot,
            monitor,
            within,
            direction,
            depth,
            effort,
            grouping,
            built,
            branched,
            files,
            rows,
            major_rows,
        }
    }

    pub(super) fn build(mut self, subjects: Vec<Vec<Symbol>>) -> Result<BuiltTree> {
        let mut open = Vec::new();
        for (group, subject) in subjects.into_iter().enumerate() {
            self.built.groups.push(Group::new(subject[0].clone(), self.direction));
            self.branched.push(subject.iter().cloned().collect());
            open.push(OpenBranch { group, node: None, subject, is_minor: false });
        }
        for level in 1..=self.depth {
            open = self.build_level(&in_turns(open), level)?;
        }
        for group in &mut self.built.groups {
            group.nodes = in_preorder(std::mem::take(&mut group.nodes));
        }
        Ok(self.built)
    }

    /// Gives the branches of the next level.
    fn build_level(&mut self, open: &[OpenBranch], level: u8) -> Result<Vec<OpenBranch>> {
        let allowance = self.resolver.allowance();
        allowance.grant(if level == 1 { FIRST_LEVEL_PERCENT } else { DEEPER_PERCENT });
        // Namesakes share one search for their uses.
        let is_one_batch = !allowance.is_limited() || (level == 1 && self.direction.lists_uses());
        let mut next = Vec::new();
        for batch in open.chunks(if is_one_batch { usize::MAX } else { BRANCHES_AT_ONCE }) {
            self.monitor.check()?;
            if allowance.is_spent() || !self.has_room_for(&batch[0]) {
                batch.iter().for_each(|branch| self.leave(branch));
                continue;
            }
            let children = self.children(batch, level)?;
            self.record(batch, allowance.take_shortfalls());
            for (branch, nodes) in batch.iter().zip(children) {
                self.attach(branch, nodes, &mut next);
            }
        }
        Ok(next)
    }

    fn has_room_for(&self, branch: &OpenBranch) -> bool {
        let shown_before = if branch.is_minor { self.rows } else { self.major_rows };
        shown_before < self.effort.rows()
    }

    /// Records that a branch is not built.
    fn leave(&mut self, branch: &OpenBranch) {
        let BuiltTree { groups, omissions, .. } = &mut self.built;
        if let Some(node) = branch.node {
            groups[branch.group].nodes[node].branch = Branch::Unfollowed;
            omissions.unfollowed += 1;
        } else {
            // The subjects that are left are the last ones.
            groups.truncate(branch.group);
            omissions.untraced += 1;
        }
    }

    /// Marks the branches whose search was cut. An alias or a type may be sought for any of them.
    fn record(&mut self, batch: &[OpenBranch], shortfalls: BTreeSet<Shortfall>) {
        let names: BTreeSet<_> = batch.iter().map(|branch| branch.subject[0].name()).collect();
        for branch in batch {
            let group = &mut self.built.groups[branch.group];
            let concerns_branch = |shortfall: &&Shortfall| {
                shortfall.name == branch.subject[0].name() || !names.contains(&*shortfall.name)
            };
            for shortfall in shortfalls.iter().filter(concerns_branch) {
                match (shortfall.cut, branch.node) {
                    (Cut::FilesOutside, _) => group.may_filter_more = true,
                    (_, Some(node)) => group.nodes[node].branch = Branch::Partial,
                    (_, None) => group.is_partial = true,
                }
            }
        }
        self.built.omissions.shortfalls.extend(shortfalls);
    }

    /// Adds a branch's nodes to its group, and those that have branches of their own to `next`.
    fn attach(&mut self, branch: &OpenBranch, mut nodes: Vec<Node>, next: &mut Vec<OpenBranch>) {
        let snapshot = self.snapshot;
        let group = &mut self.built.groups[branch.group];
        if self.direction != Direction::Callees {
            nodes.sort_by_cached_key(|node| (node.role(snapshot), node.file, node.hits[0].line));
        }
        for mut node in nodes {
            let role = node.role(snapshot);
            if !self.within.admits_code(snapshot.path(node.file), role) {
                group.filtered += node.hits.len();
                continue;
            }
            node.parent = branch.node;
            node.is_test = role == Role::Test;
            let is_minor = branch.is_minor || node.is_test || node.is_doubt();
            if self.grouping == Grouping::Definition || self.files.insert(node.file) {
                self.rows += 1;
                self.major_rows += usize::from(!is_minor);
            }
            // What a library does inside is no part of the project's flow.
            let enters_library = self.direction == Direction::Callees
                && role == Role::Vendored
                && group.subject.role(snapshot) != Role::Vendored;
            let grows = node.depth < self.depth
                && self.direction != Direction::Impls
                && !node.is_doubt()
                && !enters_library;
            if grows && let Some(symbol) = node.symbol() {
                if self.branched[branch.group].insert(symbol.clone()) {
                    let (node, subject) = (Some(group.nodes.len()), vec![symbol]);
                    next.push(OpenBranch { group: branch.group, node, subject, is_minor });
                } else {
                    node.branch = Branch::Repeat;
                }
            }
            group.nodes.push(node);
        }
    }

    /// The nodes under each branch.
    fn children(&mut self, batch: &[OpenBranch], level: u8) -> Result<Vec<Vec<Node>>> {
        let subjects: Vec<_> = batch.iter().map(|branch| branch.subject.clone()).collect();
        let mut children = Vec::new();
        match self.direction {
            Direction::Callers | Direction::Refs => {
                let sites = match level {
                    1 => self.first_sites(&subjects)?,
                    _ => self.resolver.uses(&subjects, Uses::Calls)?,
                };
                for (subject, sites) in subjects.iter().zip(sites) {
                    children.push(nodes::users(&subject[0], sites, level));
                }
            }
            Direction::Callees => {
                let mut calls =
                    self.resolver.callees(&subjects.concat(), Tables::Ignored)?.into_iter();
                for branch in batch {
                    let mut callees = nodes::Callees::default();
                    for (caller, calls) in branch.subject.iter().zip(calls.by_ref()) {
                        callees.add(self.snapshot, caller, calls, level);
                    }
                    if level == 1 {
                        self.built.groups[branch.group].external =
                            callees.external.into_iter().collect();
                    }
                    children.push(callees.nodes);
                }
            }
            Direction::Impls => {
                for subject in &subjects {
                    let found = self.resolver.implementers(subject)?;
                    children.push(found.into_iter().map(nodes::implementer).collect());
                }
            }
        }
        Ok(children)
    }

    /// The sites of each group's own subject. Every other line that spells its name is counted.
    fn first_sites(&mut self, subjects: &[Vec<Symbol>]) -> Result<Vec<Vec<Site>>> {
        let (mut listed, mut left_out) = (Vec::new(), Vec::new());
        let all_sites = self.resolver.uses(subjects, Uses::All)?;
        for (group, sites) in self.built.groups.iter_mut().zip(all_sites) {
            let is_call = |site: &Site| Uses::Calls.includes(site.usage, &group.subject);
            if group.subject.definition().kind.is_type() && !sites.iter().any(is_call) {
                group.direction = Direction::Refs;
            }
            let is_listed = |site: &Site| group.direction == Direction::Refs || is_call(site);
            let (wanted, others) = sites.into_iter().partition(is_listed);
            listed.push(wanted);
            left_out.push(others);
        }
        self.resolver.allowance().grant(ACCOUNTS_PERCENT);
        self.built.unlisted = self.resolver.account(subjects, &mut listed, &left_out)?;
        Ok(listed)
    }
}

/// In the order in which their nodes are given room: source before tests, and the groups in turn.
fn in_turns(branches: Vec<OpenBranch>) -> Vec<OpenBranch> {
    let mut turns: FxHashMap<_, usize> = FxHashMap::default();
    let mut ranked = Vec::new();
    for branch in branches {
        let turn = turns.entry((branch.is_minor, branch.group)).or_default();
        ranked.push((*turn, branch));
        *turn += 1;
    }
    ranked.sort_by_key(|(turn, branch)| (branch.is_minor, *turn, branch.group));
    ranked.into_iter().map(|(_, branch)| branch).collect()
}

//! The commit graph and the trees in it. Hands out only files that the workspace may read.

mod commit;
mod conventions;
mod mailmap;
mod merges;
mod objects;
mod packs;
mod range;
mod refs;
mod tree_entries;
mod trees;

use std::rc::Rc;

use bstr::ByteSlice;
use gix::ObjectId;
use gix::objs::{CommitRefIter, commit::ref_iter::Token};
use rustc_hash::FxHashMap;

use super::revisions::{self, Replacements};
use super::{CommitId, Revision, Workspace};
use crate::error::{Error, Result};

pub(crate) use commit::{Commit, parse_date};
pub(crate) use objects::{Difference, DifferenceKind, Objects, Pair, PathSet, TreeId};
pub(crate) use range::Range;
pub(crate) use trees::{PathObject, Trail};

/// One request's view of the repository. It remembers every commit that it has loaded.
pub(crate) struct Repository<'a> {
    pub(crate) objects: Objects<'a>,
    workspace: &'a Workspace,
    git: gix::Repository,
    graph: Option<gix::commitgraph::Graph>,
    /// Sorted: the commits whose parents a shallow clone lacks.
    boundary: Vec<ObjectId>,
    replacements: Replacements,
    /// Read when the first author is wanted.
    mailmap: Option<mailmap::Mailmap>,
    nodes: FxHashMap<CommitId, Rc<CommitNode>>,
    ages: FxHashMap<CommitId, Age>,
}

/// What a walk needs of a commit.
pub(crate) struct CommitNode {
    pub(crate) parents: Vec<CommitId>,
    /// It has parents, but this clone is shallow and lacks them.
    pub(crate) cut: bool,
    pub(crate) tree: TreeId,
    /// When it was committed, in seconds since 1970.
    pub(crate) time: i64,
}

/// Orders commits by date, yet always after a parent with the same or a later date.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Age {
    time: i64,
    step: u32,
}

impl<'a> Repository<'a> {
    pub(crate) fn open(workspace: &'a Workspace) -> Result<Self> {
        let git = workspace.repository()?;
        let shallow = git.shallow_commits().map_err(Error::new)?;
        Ok(Self {
            objects: Objects::open(workspace, 1)?,
            workspace,
            // A damaged commit-graph costs only speed.
            graph: git.commit_graph_if_enabled().ok().flatten(),
            boundary: shallow.map(|ids| ids.iter().copied().collect()).unwrap_or_default(),
            replacements: Replacements::read(workspace.git()?)?,
            mailmap: None,
            nodes: FxHashMap::default(),
            ages: FxHashMap::default(),
            git,
        })
    }

    /// `None` for the working tree.
    pub(crate) fn tree(&mut self, revision: Revision) -> Result<Option<TreeId>> {
        Ok(match revision {
            Revision::WorkingTree => None,
            Revision::Staged(staged) => Some(TreeId(staged.tree)),
            Revision::Commit(commit) => Some(self.node(commit)?.tree),
        })
    }

    pub(crate) fn node(&mut self, id: CommitId) -> Result<Rc<CommitNode>> {
        if let Some(node) = self.nodes.get(&id) {
            return Ok(Rc::clone(node));
        }
        let object = self.replacements.object_of(id);
        let mut node = match self.node_in_graph(object) {
            Some(node) => node,
            None => self.node_in_objects(object)?,
        };
        if !node.parents.is_empty() && self.boundary.binary_search(&id.0).is_ok() {
            node.parents.clear();
            node.cut = true;
        }
        Ok(Rc::clone(self.nodes.entry(id).or_insert(Rc::new(node))))
    }

    fn node_in_graph(&self, id: ObjectId) -> Option<CommitNode> {
        let graph = self.graph.as_ref()?;
        let commit = graph.commit_by_id(id)?;
        let tree = TreeId(commit.root_tree_id().to_owned());
        let time = commit.committer_timestamp() as i64;
        let parents = commit.iter_parents().map(|at| Some(CommitId(graph.id_at(at.ok()?).into())));
        Some(CommitNode { parents: parents.collect::<Option<_>>()?, cut: false, tree, time })
    }

    fn node_in_objects(&mut self, id: ObjectId) -> Result<CommitNode> {
        let mut node = CommitNode { parents: Vec::new(), cut: false, tree: TreeId(id), time: 0 };
        for token in CommitRefIter::from_bytes(&self.objects.object(id)?, id.kind()) {
            match token {
                Ok(Token::Tree { id }) => node.tree = TreeId(id),
                Ok(Token::Parent { id }) => node.parents.push(CommitId(id)),
                Ok(Token::Author { .. }) => {}
                Ok(Token::Committer { signature }) => {
                    node.time = signature.seconds();
                    break;
                }
                // Old histories hold malformed signatures, which follow the tree and the parents.
                _ => break,
            }
        }
        Ok(node)
    }

    pub(crate) fn age(&mut self, id: CommitId) -> Result<Age> {
        let mut pending = vec![id];
        let mut age = Age { time: 0, step: 0 };
        while let Some(&commit) = pending.last() {
            let node = self.node(commit)?;
            let waiting = pending.len();
            age = Age { time: node.time, step: 0 };
            for &parent in &node.parents {
                if self.node(parent)?.time < node.time {
                    continue;
                }
                match self.ages.get(&parent) {
                    Some(&later) => age = age.max(Age { step: later.step + 1, ..later }),
                    None => pending.push(parent),
                }
            }
            if pending.len() == waiting {
                self.ages.insert(commit, age);
                pending.pop();
            }
        }
        Ok(age)
    }

    /// The commit that `A...B` compares `B` with.
    pub(crate) fn merge_base(&self, one: CommitId, two: CommitId) -> Result<CommitId> {
        let git = self.workspace.git()?;
        let base = if git.is_receiving() || !self.replacements.is_empty() {
            let base =
                revisions::ask_git(git, &["merge-base", &one.to_string(), &two.to_string()])?;
            Ok(ObjectId::from_hex(base.trim()).ok())
        } else {
            self.git.merge_base(one.0, two.0).map(|base| base.map(gix::Id::detach))
        };
        let cause = format!("{} and {} have no common ancestor", one.short(), two.short());
        match base {
            Ok(Some(base)) => Ok(CommitId(base)),
            _ if !self.boundary.is_empty() => {
                Err(Error::not_found(cause + " in this shallow clone")
                    .hint("run `git fetch --unshallow`"))
            }
            Ok(None) => Err(Error::not_found(cause).hint("compare them with two dots")),
            Err(error) => Err(Error::new(error)),
        }
    }
}

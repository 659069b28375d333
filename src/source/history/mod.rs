//! The commit graph and the trees in it. Hands out only files that the workspace may read.

mod commit;
mod merges;
mod refs;
mod trees;

use std::rc::Rc;

use gix::ObjectId;
use gix::objs::{CommitRefIter, Find, commit::ref_iter::Token};
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use rustc_hash::FxHashMap;

use super::{CommitId, Workspace};
use crate::error::{Error, Result};

pub(crate) use commit::Commit;
pub(crate) use trees::{Entry, Pair, Trail};

/// Each version of a tree or file is mostly a delta on the one just read. Git keeps as many bytes.
const DELTA_BASES: usize = 96 << 20;

/// One request's view of the repository. It remembers every commit that it has loaded.
pub(crate) struct Repository<'a> {
    workspace: &'a Workspace,
    git: gix::Repository,
    graph: Option<gix::commitgraph::Graph>,
    /// Sorted: the commits whose parents a shallow clone lacks.
    boundary: Vec<ObjectId>,
    nodes: FxHashMap<CommitId, Rc<Node>>,
    ages: FxHashMap<CommitId, Age>,
    buffer: Vec<u8>,
}

/// What a walk needs of a commit.
pub(crate) struct Node {
    pub(crate) parents: Vec<CommitId>,
    /// It has parents, but this clone is shallow and lacks them.
    pub(crate) cut: bool,
    tree: ObjectId,
    time: i64,
}

/// Orders commits by date, yet always after a parent with the same or a later date.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Age {
    time: i64,
    step: u32,
}

impl<'a> Repository<'a> {
    pub(crate) fn open(workspace: &'a Workspace) -> Result<Self> {
        let mut git = workspace.repository()?;
        // Facts are filed by id, which must mean the same bytes in every clone.
        git.objects.ignore_replacements = true;
        git.objects.set_pack_cache(|| Box::new(MemoryCappedHashmap::new(DELTA_BASES)));
        // A damaged commit-graph costs only speed.
        let graph = git.commit_graph_if_enabled().ok().flatten();
        let shallow = git.shallow_commits().map_err(Error::new)?;
        let boundary = shallow.map(|ids| ids.iter().copied().collect()).unwrap_or_default();
        let (nodes, ages) = Default::default();
        Ok(Self { workspace, git, graph, boundary, nodes, ages, buffer: Vec::new() })
    }

    pub(crate) fn node(&mut self, id: CommitId) -> Result<Rc<Node>> {
        if let Some(node) = self.nodes.get(&id) {
            return Ok(Rc::clone(node));
        }
        let mut node = match self.node_in_graph(id) {
            Some(node) => node,
            None => self.node_in_objects(id)?,
        };
        if !node.parents.is_empty() && self.boundary.binary_search(&id.0).is_ok() {
            node.parents.clear();
            node.cut = true;
        }
        Ok(Rc::clone(self.nodes.entry(id).or_insert(Rc::new(node))))
    }

    fn node_in_graph(&self, id: CommitId) -> Option<Node> {
        let graph = self.graph.as_ref()?;
        let commit = graph.commit_by_id(id.0)?;
        let (tree, time) = (commit.root_tree_id().to_owned(), commit.committer_timestamp() as i64);
        let parents = commit.iter_parents().map(|at| Some(CommitId(graph.id_at(at.ok()?).into())));
        Some(Node { parents: parents.collect::<Option<_>>()?, cut: false, tree, time })
    }

    fn node_in_objects(&mut self, id: CommitId) -> Result<Node> {
        let mut node = Node { parents: Vec::new(), cut: false, tree: id.0, time: 0 };
        for token in CommitRefIter::from_bytes(self.object(id.0)?, id.0.kind()) {
            match token {
                Ok(Token::Tree { id }) => node.tree = id,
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
        let cause = format!("{} and {} have no common ancestor", one.short(), two.short());
        match self.git.merge_base(one.0, two.0) {
            Ok(Some(base)) => Ok(CommitId(base.detach())),
            _ if !self.boundary.is_empty() => {
                Err(Error::not_found(cause + " in this shallow clone")
                    .hint("run `git fetch --unshallow`"))
            }
            Ok(None) => Err(Error::not_found(cause).hint("compare them with two dots")),
            Err(error) => Err(Error::new(error)),
        }
    }

    fn object(&mut self, id: ObjectId) -> Result<&[u8]> {
        match self.git.objects.try_find(&id, &mut self.buffer) {
            Ok(Some(object)) => Ok(object.data),
            Ok(None) => Err(self.workspace.git()?.missing(&format!("object {id}"))),
            Err(error) => {
                Err(Error::new(format!("cannot read object {id}: {error}")).hint("run `git fsck`"))
            }
        }
    }
}

//! Ranks files and definitions: by the reference graph, and in `text` by the words of a question.
//! Chooses nothing to show, and knows no budget.

mod graph;
mod link;
mod nodes;
mod packed;
mod patch;
mod symbol;
pub(crate) mod text;
mod uses;
mod walk;

pub(crate) use symbol::definitions_by_key;

use super::Reader;
use crate::error::Result;
use crate::index::Coverage;
use crate::source::FileId;
use graph::Graph;
use nodes::Nodes;
use walk::RandomWalk;

/// How many of the best definitions are stored with a snapshot's ranks.
const KEPT: usize = 8192;

/// The ranks of one snapshot, which it indexes first.
pub(crate) struct Ranker<'r, 'a> {
    reader: &'r Reader<'a>,
    nodes: Nodes,
    pub(crate) coverage: Coverage,
}

pub(crate) struct Ranks {
    /// Each file of code, ascending, with its share of all rank.
    pub(crate) files: Vec<(FileId, f32)>,
    /// The best, best first.
    pub(crate) definitions: Vec<Ranked>,
    /// How many definitions were ranked.
    pub(crate) total: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ranked {
    pub(crate) file: FileId,
    /// Names it within its file: see `definitions_by_key`.
    pub(crate) key: u32,
    pub(crate) score: f32,
}

/// Computes and stores what a first `map` needs, and gives the keys of those derived values.
pub(crate) fn warm(reader: &Reader<'_>) -> Result<Vec<Vec<u8>>> {
    let ranker = Ranker::new(reader)?;
    ranker.overall(0)?;
    Ok(if ranker.is_whole() { vec![ranker.key()] } else { Vec::new() })
}

impl<'r, 'a> Ranker<'r, 'a> {
    pub(crate) fn new(reader: &'r Reader<'a>) -> Result<Self> {
        let catalog = reader.catalog()?;
        let coverage = catalog.complete()?;
        let nodes = reader.monitor.time("graph key", || Nodes::of(catalog));
        Ok(Self { reader, nodes, coverage })
    }

    /// What the code as a whole leans on, with at least the `most` best definitions.
    pub(crate) fn overall(&self, most: usize) -> Result<Ranks> {
        let keeps = most <= KEPT && self.is_whole();
        let stored = if keeps { self.reader.index.derived(&self.key()) } else { None };
        if let Some(ranks) = stored.and_then(|bytes| packed::unpack_ranks(&bytes, &self.nodes)) {
            return Ok(ranks);
        }
        let ranks = self.seen_from(&[], |_| true, most.max(KEPT))?;
        if keeps {
            let packed = packed::pack_ranks(&ranks, &self.nodes);
            self.reader.index.keep_derived(&self.key(), &packed, self.reader.monitor);
        }
        Ok(ranks)
    }

    /// What these weighted files lean on, or all files if there are none. Lists the `most` best
    /// definitions of the files that `admits` lets through.
    pub(crate) fn seen_from(
        &self,
        seeds: &[(FileId, f32)],
        admits: impl Fn(FileId) -> bool,
        most: usize,
    ) -> Result<Ranks> {
        let graph = self.graph()?;
        let walk = || RandomWalk::new(&graph, &self.nodes, seeds).ranks(admits, most);
        Ok(self.reader.monitor.time("pagerank", walk))
    }

    /// How closely each file is tied to these, in either direction; ascending by file.
    pub(crate) fn ties(&self, files: &[FileId]) -> Result<Vec<(FileId, f32)>> {
        Ok(walk::ties(&self.graph()?, &self.nodes, files))
    }

    fn graph(&self) -> Result<Graph> {
        Graph::of(self.reader, &self.nodes, self.is_whole())
    }

    fn is_whole(&self) -> bool {
        self.coverage.pending == 0
    }

    fn key(&self) -> Vec<u8> {
        [b"ranks/".as_slice(), &self.nodes.fingerprint].concat()
    }
}

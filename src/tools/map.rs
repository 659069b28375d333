//! The `map` tool.

use super::{Delivery, Reply, Tool};
use crate::error::{Error, Result};
use crate::query::Reader;
use crate::query::map::{Interest, MapScope, Purpose, Tree, landmarks, overview};
use crate::render::map::{BudgetShares, Overview, entries_within};
use crate::render::{Budget, Tokens};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Map {
    /// A folder, file or glob [default: the root]
    pub(crate) path: Option<String>,
    /// The tree alone, with line counts; parses nothing
    #[arg(long, conflicts_with = "symbols")]
    pub(crate) tree: bool,
    /// The tree, naming what each file defines
    #[arg(long)]
    pub(crate) symbols: bool,
    /// Ranked signatures alone
    #[arg(long)]
    pub(crate) ranked: bool,
    /// Rank by these words; - reads stdin
    #[arg(long, value_name = "WORDS")]
    pub(crate) query: Option<String>,
    /// Show these definitions first, then the code around them
    #[arg(long, value_name = "NAME", num_args = 1..)]
    pub(crate) mention: Vec<String>,
    /// Show the code that these files lean on, not the files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(crate) focus: Vec<String>,
}

impl Tool for Map {
    fn default_budget(&self) -> Tokens {
        Tokens(3000)
    }

    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let interest =
            Interest { query: self.query.as_deref(), mentions: &self.mention, focus: &self.focus };
        let is_ranked = self.ranked
            || self.query.is_some()
            || !self.mention.is_empty()
            || !self.focus.is_empty();
        if is_ranked && (self.tree || self.symbols) {
            return Err(Error::new("the tree is not ranked").hint(
                "ask for --tree or --symbols without --ranked, --query, --mention and --focus",
            ));
        }
        let (scope, budget) = (MapScope::of(reader, self.path.as_deref())?, delivery.budget);
        if is_ranked {
            return Ok(delivery.reply(&landmarks(reader, &scope, &interest, budget.tokens.0)?));
        }
        if self.tree || self.symbols || delivery.json {
            let room = (!delivery.json).then_some(budget);
            return Ok(delivery.reply(&self.tree(reader, &scope, room)?));
        }
        let (projects, landmarks) = overview(reader, &scope, budget.tokens.0)?;
        let tree =
            self.tree(reader, &scope, Some(BudgetShares::of(&projects, &landmarks, budget).tree))?;
        Ok(delivery.reply(&Overview { projects, tree, landmarks }))
    }
}

impl Map {
    /// As much of the tree as may fit the room, or all of it, with those files read.
    fn tree(&self, reader: &Reader<'_>, scope: &MapScope, room: Option<Budget>) -> Result<Tree> {
        let most = room.map_or(usize::MAX, |room| room.tokens.0);
        let snapshot = reader.catalog()?.snapshot();
        let purpose = if self.symbols {
            Purpose::Symbols
        } else if self.tree {
            Purpose::Files
        } else {
            Purpose::Overview
        };
        let mut tree = reader.monitor.time("tree", || Tree::of(snapshot, scope, most, purpose));
        let shown = room.map_or(most, |room| entries_within(&tree, room));
        tree.read(reader, shown)?;
        Ok(tree)
    }
}

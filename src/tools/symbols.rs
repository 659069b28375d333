//! The `symbols` and `sym` tools.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::{Reader, symbols};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Symbols {
    /// Files, folders or globs [default: the root]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<String>,
}

impl Tool for Symbols {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        Ok(delivery.reply(&symbols::list(reader, &self.paths, most_rows(delivery))?))
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Sym {
    /// A name, alone or after its type or module: total, Cart.total, cart::total
    pub(crate) name: String,
    /// Also find names that hold it, abbreviate to it, or are a typo away, in any letter case
    #[arg(long)]
    pub(crate) fuzzy: bool,
}

impl Tool for Sym {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        Ok(delivery.reply(&symbols::find(reader, &self.name, self.fuzzy, most_rows(delivery))?))
    }
}

/// More definitions than the answer can hold: each row costs at least this many tokens.
fn most_rows(delivery: Delivery<'_>) -> usize {
    const ROW: usize = 4;
    if delivery.json { usize::MAX } else { delivery.budget.tokens.0 / ROW }
}

//! The `stats` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;
use crate::query::stats::{dump_cost, stats};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Stats {
    /// Also count what the whole tree would cost as text
    #[arg(long)]
    pub(crate) dump_tokens: bool,
}

impl Tool for Stats {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let mut stats = stats(reader)?;
        if self.dump_tokens {
            let tokenizer = delivery.budget.tokenizer;
            stats.dump_tokens = Some(dump_cost(reader, |text| tokenizer.count(text).0)?);
        }
        Ok(delivery.reply(&stats))
    }
}

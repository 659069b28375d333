//! The `context` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;
use crate::query::context::context;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Context {
    /// Words and identifiers that you expect in the code, a question or a stack trace; - reads stdin
    #[arg(required = true)]
    pub(crate) question: Vec<String>,
    /// A folder, glob or !glob that results must lie in; repeatable
    #[arg(long = "in", value_name = "PATH")]
    pub(crate) within: Vec<String>,
}

impl Tool for Context {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let within = reader.within(&self.within)?;
        let found = context(reader, &self.question.join(" "), &within, delivery.budget.tokens.0)?;
        Ok(reader.monitor.time("layout", || delivery.reply(&found)))
    }
}

//! The `context` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;
use crate::query::context::context;
use crate::render::Tokens;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Context {
    /// A question, a bug report or a stack trace; - reads stdin
    #[arg(required = true)]
    pub(crate) question: Vec<String>,
    /// A folder, glob or !glob that results must lie in; repeatable
    #[arg(long = "in", value_name = "PATH")]
    pub(crate) within: Vec<String>,
}

impl Tool for Context {
    fn default_budget(&self) -> Tokens {
        Tokens(6000)
    }

    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let within = reader.within(&self.within)?;
        Ok(delivery.reply(&context(reader, &self.question.join(" "), &within)?))
    }
}

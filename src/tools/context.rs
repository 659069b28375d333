//! The `context` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::lang::Language;
use crate::query::context::context;
use crate::query::routes::named_in;
use crate::query::{Reader, target};
use crate::render::routes::WithRoutes;

/// One passage is made ready for each this many tokens of the budget.
const TOKENS_PER_PASSAGE: usize = 100;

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
        let within = target::within(reader, &self.within)?;
        reader.note_withheld(&within, Language::has_outline)?;
        let question = self.question.join(" ");
        let routes = named_in(reader, &question)?;
        let passages = delivery.budget.tokens.0 / TOKENS_PER_PASSAGE;
        let found = context(reader, &question, &routes, &within, passages)?;
        let answer = WithRoutes { routes, answer: &found };
        Ok(reader.monitor.time("layout", || delivery.reply(&answer)))
    }
}

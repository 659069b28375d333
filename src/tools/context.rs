//! The `context` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Context {
    pub(crate) question: Vec<String>,
    #[arg(long = "in")]
    pub(crate) within: Vec<String>,
}

impl Tool for Context {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

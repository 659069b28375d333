//! The `related` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Related {
    pub(crate) files: Vec<String>,
    #[arg(long)]
    pub(crate) query: Option<String>,
    #[arg(long = "in")]
    pub(crate) within: Vec<String>,
}

impl Tool for Related {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

//! The `map` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Map {
    pub(crate) path: Option<String>,
    #[arg(long)]
    pub(crate) tree: bool,
    #[arg(long)]
    pub(crate) symbols: bool,
    #[arg(long)]
    pub(crate) ranked: bool,
    #[arg(long)]
    pub(crate) query: Option<String>,
    #[arg(long)]
    pub(crate) mention: Vec<String>,
    #[arg(long)]
    pub(crate) focus: Vec<String>,
}

impl Tool for Map {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

//! The `stats` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Stats {
}

impl Tool for Stats {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

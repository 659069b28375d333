//! The `read` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Read {
    pub(crate) targets: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    pub(crate) mode: Mode,
}

impl Tool for Read {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Mode { #[default] Auto, Full, Skeleton, Outline, History }

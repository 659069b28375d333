//! The `trace` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Trace {
    pub(crate) symbols: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    pub(crate) direction: Direction,
    #[arg(long)]
    pub(crate) depth: Option<u8>,
    #[arg(long)]
    pub(crate) to: Option<String>,
    #[arg(long = "in")]
    pub(crate) within: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    pub(crate) output: super::search::Output,
}

impl Tool for Trace {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Callers {
}

impl Tool for Callers {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Callees {
}

impl Tool for Callees {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Direction { #[default] Callers, Callees, Refs, Impls }

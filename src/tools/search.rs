//! The `search` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Search {
    pub(crate) pattern: Option<String>,
    pub(crate) paths: Vec<String>,
    #[arg(long)]
    pub(crate) fixed_strings: bool,
    #[arg(long)]
    pub(crate) ignore_case: bool,
    #[arg(long)]
    pub(crate) context: Option<u32>,
    #[arg(long, value_enum, default_value_t)]
    pub(crate) output: Output,
}

impl Tool for Search {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Output { #[default] Matches, Symbols, Files }

//! The `related` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::lang::Language;
use crate::query::map::related;
use crate::query::{Reader, target};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Related {
    /// Rank the files that use these files, or that they use
    #[arg(value_name = "FILE")]
    pub(crate) files: Vec<String>,
    /// Rank by a question, a bug report or a stack trace; - reads stdin
    #[arg(long, value_name = "WORDS")]
    pub(crate) query: Option<String>,
    /// A folder, glob or !glob that results must lie in; repeatable
    #[arg(long = "in", value_name = "PATH")]
    pub(crate) within: Vec<String>,
}

impl Tool for Related {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let within = target::within(reader, &self.within)?;
        let matters = if self.query.is_some() { Language::has_outline } else { Language::is_code };
        reader.note_withheld(&within, matters)?;
        Ok(delivery.reply(&related(reader, &self.files, self.query.as_deref(), &within)?))
    }
}

//! The `log` tool: the commits that changed one target.

use std::num::NonZeroUsize;

use super::{Delivery, Reply, Tool};
use crate::error::{Error, Result};
use crate::query::history::{self, DEFAULT_COMMITS, History};
use crate::query::{Reader, target};
use crate::source::display_path;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Log {
    /// A symbol, section, file or folder: path#name, #name, path:line or path. REV:path starts at
    /// that commit
    target: String,
    /// How many commits to list, not counting folded ones [default: 5]
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    commits: Option<NonZeroUsize>,
}

impl Tool for Log {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let targets = std::slice::from_ref(&self.target);
        let histories = reader.monitor.each(targets, |_| self.history(reader))?;
        Ok(delivery.reply(&histories[0]))
    }
}

impl Log {
    fn history(&self, reader: &Reader<'_>) -> Result<History> {
        let target = target::parse(reader, &self.target)?;
        if target.since.is_some() {
            return Err(
                Error::new("a history takes no `@`").hint("`REV:path#name` starts it at a commit")
            );
        }
        let at = target.reader(reader)?;
        let reader = at.as_ref().unwrap_or(reader);
        let subjects = target::subjects(reader, &target)?;
        let [subject] = &subjects[..] else {
            let targets = subjects.iter().map(|subject| {
                format!(
                    "{}#{}",
                    display_path(subject.path.as_ref()),
                    subject.symbol.as_deref().unwrap_or_default()
                )
            });
            return Err(Error::new(format!("{} has {} definitions", self.target, subjects.len()))
                .hint(format!("choose one: {}", targets.collect::<Vec<_>>().join(" "))));
        };
        let commits = self.commits.map_or(DEFAULT_COMMITS, NonZeroUsize::get);
        history::of(reader, subject.path.as_ref(), subject.symbol.as_deref(), commits)
    }
}

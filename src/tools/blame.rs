//! The `blame` tool: the commit that wrote each line of one target.

use super::log::only_one;
use super::{Delivery, Reply, Tool};
use crate::error::{Error, Result};
use crate::query::Reader;
use crate::query::history::{self, IgnoredRevisions};
use crate::query::target::{self, Part, Target};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Blame {
    /// A symbol, some lines or a file: path#name, #name, path:40-80 or path. REV:path blames that
    /// commit's lines, and so does git's REV PATH
    #[arg(required = true, value_name = "TARGET")]
    words: Vec<String>,
    /// The lines, as git takes them; repeatable
    #[arg(short = 'L', value_name = "START,END")]
    lines: Vec<String>,
    /// Look through this commit too, as through those in .git-blame-ignore-revs; repeatable
    #[arg(long, value_name = "REV")]
    ignore_rev: Vec<String>,
    /// Set .git-blame-ignore-revs aside
    #[arg(long)]
    no_ignore_revs: bool,
}

impl Tool for Blame {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let is_at_a_revision =
            matches!(&self.words[..], [name, _] if reader.workspace.revision(name).is_ok());
        if self.words.len() > 1 && !is_at_a_revision {
            return Err(Error::new("blame takes one target, after a commit if any")
                .hint("`read --mode blame` takes several"));
        }
        let suffixes = self.lines.iter().map(|lines| suffix(lines)).collect::<Result<Vec<_>>>()?;
        let overlook =
            IgnoredRevisions { names: self.ignore_rev.clone(), only_these: self.no_ignore_revs };
        let blames = reader.monitor.each(&[self.words.join(":")], |typed| {
            let targets = with_suffixes(reader, typed, &suffixes)?;
            let at = targets[0].reader(reader)?;
            let blames = history::blame_parts(at.as_ref().unwrap_or(reader), &targets, &overlook)?;
            only_one(typed, blames, |blame: &history::Blame| &blame.subject)
        })?;
        Ok(delivery.reply(&blames[0]))
    }
}

/// One target for each `-L`, or the target itself if there is none.
fn with_suffixes(reader: &Reader<'_>, typed: &str, suffixes: &[String]) -> Result<Vec<Target>> {
    let whole = target::parse(reader, typed)?;
    if suffixes.is_empty() || whole.since.is_some() {
        return Ok(vec![whole]);
    }
    if whole.part != Part::Whole {
        return Err(Error::new(format!("-L takes a whole file, and {typed} is a part of one"))
            .hint(format!("leave out -L, or `{}`", whole.part)));
    }
    suffixes.iter().map(|suffix| target::parse(reader, &format!("{typed}{suffix}"))).collect()
}

/// What git's `-L` says, as the end of a target: `40,80`, `40,+5`, `40` or `:name`.
fn suffix(lines: &str) -> Result<String> {
    if let Some(name) = lines.strip_prefix(':') {
        return Ok(format!("#{name}"));
    }
    let number = |text: &str| {
        text.parse::<u32>()
            .map_err(|_| Error::new(format!("-L cannot be `{lines}`")).hint("write 40,80 or 40,+5"))
    };
    let (start, end) = lines.split_once(',').unwrap_or((lines, ""));
    let start = number(start)?;
    Ok(match end.strip_prefix('+') {
        Some(count) => {
            format!(":{start}-{}", start.saturating_add(number(count)?).saturating_sub(1))
        }
        None if end.is_empty() => format!(":{start}-"),
        None => format!(":{start}-{}", number(end)?),
    })
}

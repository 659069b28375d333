//! What a commit must be like to be listed.

use regex::bytes::{Regex, RegexBuilder};

use super::Pickaxe;
use crate::error::{Error, Result};
use crate::source::CommitId;
use crate::source::history::{CommitNode, Repository};

const MOST_PATTERN_BYTES: usize = 16 << 10;

#[derive(Clone, Default)]
pub(crate) struct Criteria {
    /// Any one of these must match the message.
    pub(crate) messages: Vec<Regex>,
    /// Any one of these must match `Name <address>`.
    pub(crate) authors: Vec<Regex>,
    /// When it was committed, in seconds since 1970.
    pub(crate) since: Option<i64>,
    pub(crate) until: Option<i64>,
    pub(crate) no_merges: bool,
    pub(crate) pickaxe: Option<Pickaxe>,
}

impl Criteria {
    /// A regex in the syntax of `search`, in which `^` and `$` match at each line.
    pub(crate) fn regex(pattern: &str, ignore_case: bool) -> Result<Regex> {
        if pattern.len() > MOST_PATTERN_BYTES {
            return Err(
                Error::new("a pattern is limited to 16 KiB").hint("search for a part of it")
            );
        }
        let regex =
            RegexBuilder::new(pattern).multi_line(true).case_insensitive(ignore_case).build();
        regex.map_err(|error| {
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::new(format!("invalid regex `{pattern}`: {cause}")).hint("escape it with `\\`")
        })
    }

    /// Whether a walk can stop short of this commit.
    pub(super) fn is_too_old(&self, node: &CommitNode) -> bool {
        self.since.is_some_and(|since| node.time < since)
    }

    /// Whether the commit meets all but the pickaxe, which needs its changes.
    pub(super) fn admit(&self, repository: &mut Repository<'_>, id: CommitId) -> Result<bool> {
        let node = repository.node(id)?;
        // As in git, a merge has no change of its own to search.
        let wants_merges = !self.no_merges && self.pickaxe.is_none();
        if self.until.is_some_and(|until| node.time > until)
            || (node.parents.len() > 1 && !wants_merges)
        {
            return Ok(false);
        }
        if self.messages.is_empty() && self.authors.is_empty() {
            return Ok(true);
        }
        let commit = repository.commit(id)?;
        let passes = |regexes: &[Regex], text: String| {
            regexes.is_empty() || regexes.iter().any(|regex| regex.is_match(text.as_bytes()))
        };
        Ok(passes(&self.messages, commit.message)
            && passes(&self.authors, format!("{} <{}>", commit.author, commit.email)))
    }
}

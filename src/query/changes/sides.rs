//! The two sides of a change: what they are, and how answers name them.

use crate::error::{Error, ErrorKind, Result};
use crate::query::Reader;
use crate::source::history::Repository;
use crate::source::{CommitId, Etag, Revision};

#[derive(Debug, Clone)]
pub(crate) struct Sides {
    pub(crate) old: Side,
    pub(crate) new: Side,
    /// What follows `@` in a target for the same two sides.
    pub(crate) range: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Side {
    /// Before the first commit.
    Nothing,
    Etag(Etag),
    /// With what the caller called it.
    Commit(CommitId, Option<String>),
    WorkingTree,
}

impl Side {
    pub(crate) fn of(reader: &Reader<'_>) -> Self {
        match reader.revision {
            Revision::WorkingTree => Self::WorkingTree,
            Revision::Commit(id) => Self::Commit(id, reader.rev.clone()),
        }
    }

    pub(crate) fn revision(&self) -> Option<Revision> {
        match self {
            Self::Nothing | Self::Etag(_) => None,
            Self::Commit(id, _) => Some(Revision::Commit(*id)),
            Self::WorkingTree => Some(Revision::WorkingTree),
        }
    }

    /// What stands before a path in a target for this side's text.
    pub(crate) fn prefix(&self) -> Option<String> {
        match self {
            Self::Nothing | Self::Etag(_) => None,
            Self::Commit(id, _) => Some(format!("{}:", id.short())),
            Self::WorkingTree => Some(String::new()),
        }
    }
}

impl Sides {
    /// `REV` runs to the reader's revision. `A..B` and `A...B` are git's; a side left empty is the
    /// reader's commit, or else `HEAD`.
    pub(crate) fn parse(reader: &Reader<'_>, range: &str) -> Result<Self> {
        let commit = |name: &str| -> Result<(CommitId, Option<String>)> {
            let name = if name.is_empty() { reader.rev.as_deref().unwrap_or("HEAD") } else { name };
            Ok((reader.workspace.commit(name)?, Some(name.to_owned())))
        };
        let side = |(id, name)| Side::Commit(id, name);
        let (old, new) = if let Some((one, two)) = range.split_once("...") {
            let (one, two) = (commit(one)?, commit(two)?);
            let base = Repository::open(reader.workspace)?.merge_base(one.0, two.0)?;
            (Side::Commit(base, Some("merge base".to_owned())), side(two))
        } else if let Some((one, two)) = range.split_once("..") {
            (side(commit(one)?), side(commit(two)?))
        } else {
            let old = match commit(range) {
                Err(error) if range == "HEAD" && is_unborn(reader, &error) => Side::Nothing,
                old => side(old?),
            };
            (old, Side::of(reader))
        };
        let sides = Self::new(old, new);
        // The caller's words cost fewer tokens than hashes, if they mean the same in another call.
        let plain = |c: char| c.is_alphanumeric() || "._-/~^".contains(c);
        let portable = reader.rev.is_none() && range.chars().all(plain);
        Ok(if portable { Self { range: range.to_owned(), ..sides } } else { sides })
    }

    pub(crate) fn new(old: Side, new: Side) -> Self {
        let range = match (&old, &new) {
            (Side::Etag(etag), _) => etag.to_string(),
            (Side::Commit(old, _), Side::Commit(new, _)) => {
                format!("{}..{}", old.short(), new.short())
            }
            (Side::Commit(old, _), _) => old.short(),
            _ => "HEAD".to_owned(),
        };
        Self { old, new, range }
    }
}

fn is_unborn(reader: &Reader<'_>, error: &Error) -> bool {
    error.kind == ErrorKind::NotFound && reader.workspace.common_dir().is_some()
}

//! Targets: what a caller types to name files, lines or definitions, and what answers print to be
//! typed back. Reads no text for display and counts no tokens.

mod definitions;
mod frames;
mod likeness;
mod lookalikes;
mod namesakes;
mod near;
mod paths;
mod print;
mod subjects;
mod symbol;
mod syntax;
#[cfg(test)]
mod tests;
mod unindexed;

pub(crate) use definitions::{around, definitions, named};
pub(crate) use frames::framed;
pub(crate) use likeness::{Likeness, Resemblance};
pub(crate) use lookalikes::lookalikes;
pub(crate) use namesakes::{Namesakes, everywhere};
pub(crate) use near::{no_such_name, no_such_name_in};
pub(crate) use paths::{
    Selection, check_paths, file_ids, is_path, locate, record_failures, select, within,
};
pub(crate) use print::{lines_target, shortest, shortest_suffix, spelled_out};
pub(crate) use subjects::{Subject, bare_lines, for_each_file, subjects};
pub(crate) use symbol::{Symbol, SymbolOrder};
pub(crate) use syntax::{Part, Since, Target, TargetPath};
pub(crate) use unindexed::defining;

use super::Reader;
use crate::error::Result;

/// Reads a target against the files and revisions that exist. The path of `REV:path` is taken from
/// the top of the repository, as git takes it, when the root has nothing there.
pub(crate) fn parse(reader: &Reader<'_>, typed: &str) -> Result<Target> {
    let mut target = syntax::parse(typed, reader)?;
    if let (Some(name), TargetPath::Path(path)) = (&target.rev, &mut target.place)
        && let Ok(revision) = reader.workspace.revision(name)
        && let Some(from_top) = reader.workspace.path_from_top(revision, path)
        && reader.workspace.lacks_path(revision, path)
    {
        *path = from_top;
    }
    Ok(target)
}

impl Target {
    /// A reader at the revision that `REV:path` names; `None` for any other form.
    pub(crate) fn reader<'a>(&self, reader: &Reader<'a>) -> Result<Option<Reader<'a>>> {
        self.rev.as_deref().map(|name| reader.at_name(name)).transpose()
    }
}

impl syntax::PathsAndRevisions for Reader<'_> {
    fn has_path(&self, rev: Option<&str>, path: &str) -> bool {
        let revision = match rev {
            Some(name) => self.workspace.revision(name),
            None => Ok(self.revision),
        };
        revision.is_ok_and(|revision| {
            self.workspace.locate(revision, path).is_ok()
                || (rev.is_some() && self.workspace.path_from_top(revision, path).is_some())
        })
    }

    fn has_revision(&self, name: &str) -> bool {
        self.workspace.revision(name).is_ok()
    }
}

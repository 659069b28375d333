//! The two sides of a change: what they are, and how answers name them.

use crate::error::{Error, ErrorKind, Result};
use crate::query::Reader;
use crate::source::history::{Commit, PathSet, Repository};
use crate::source::{CommitId, Etag, RangeForm, Revision, Staged};

#[derive(Debug, Clone)]
pub(crate) struct Sides {
    pub(crate) old: Side,
    pub(crate) new: Side,
    /// What follows `@` in a target for the same two sides.
    pub(crate) range: String,
    /// The new side's commit, when the question was what that one commit did.
    pub(crate) commit: Option<Commit>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Side {
    /// Before the first commit.
    Nothing,
    Etag(Etag),
    /// A commit, with the name by which the caller gave it.
    Commit(CommitId, Option<String>),
    Staged(Staged),
    WorkingTree,
}

impl Side {
    pub(crate) fn of(reader: &Reader<'_>) -> Self {
        Self::at(reader.revision, reader.rev.clone())
    }

    /// The commit that is checked out, or nothing on a branch with no commits yet.
    pub(crate) fn head(reader: &Reader<'_>) -> Result<Self> {
        match reader.workspace.commit("HEAD") {
            Ok(head) => Ok(Self::Commit(head, Some("HEAD".to_owned()))),
            Err(error) if error.kind == ErrorKind::NotFound => Ok(Self::Nothing),
            Err(error) => Err(error),
        }
    }

    /// An unnamed commit, such as a parent; nothing for `None`.
    pub(crate) fn from_commit(commit: Option<CommitId>) -> Self {
        commit.map_or(Self::Nothing, |id| Self::Commit(id, None))
    }

    fn at(revision: Revision, name: Option<String>) -> Self {
        match revision {
            Revision::WorkingTree => Self::WorkingTree,
            Revision::Staged(staged) => Self::Staged(staged),
            Revision::Commit(id) => Self::Commit(id, name),
        }
    }

    pub(crate) fn revision(&self) -> Option<Revision> {
        match self {
            Self::Nothing | Self::Etag(_) => None,
            Self::Commit(id, _) => Some(Revision::Commit(*id)),
            Self::Staged(staged) => Some(Revision::Staged(*staged)),
            Self::WorkingTree => Some(Revision::WorkingTree),
        }
    }

    pub(crate) fn commit(&self) -> Option<CommitId> {
        match self {
            Self::Commit(id, _) => Some(*id),
            _ => None,
        }
    }

    /// What stands before a path in a target for this side's text.
    pub(crate) fn prefix(&self) -> Option<String> {
        match self {
            Self::WorkingTree => Some(String::new()),
            _ => self.name().map(|name| name + ":"),
        }
    }

    /// A name that means this commit or this stage of the index in any later call.
    fn name(&self) -> Option<String> {
        match self {
            Self::Commit(id, _) => Some(id.short()),
            Self::Staged(staged) => Some(staged.to_string()),
            Self::Nothing | Self::Etag(_) | Self::WorkingTree => None,
        }
    }
}

impl Sides {
    /// `REV` runs to the reader's revision, and the other forms mean what they do to `git diff`.
    /// A side left empty is the reader's commit, or else `HEAD`.
    pub(crate) fn parse(reader: &Reader<'_>, range: &str) -> Result<Self> {
        let spelled =
            |name: &str| if name.is_empty() { reader.head_name() } else { name }.to_owned();
        let commit = |name: &str| reader.workspace.commit(&spelled(name));
        let side = |name: &str| match spelled(name) {
            name if name == "HEAD" => Side::head(reader),
            name => Ok(Side::at(reader.workspace.revision(&name)?, Some(name))),
        };
        let sides = match RangeForm::of(range) {
            RangeForm::One(name) => Self::new(side(name)?, Side::of(reader)),
            RangeForm::Between(old, new) => {
                let new = match side(new)? {
                    Side::Nothing => Side::Commit(commit(new)?, None),
                    new => new,
                };
                Self::new(side(old)?, new)
            }
            RangeForm::Diverged(one, two) => {
                let base =
                    Repository::open(reader.workspace)?.merge_base(commit(one)?, commit(two)?)?;
                Self::new(Side::Commit(base, Some("merge base".to_owned())), side(two)?)
            }
            RangeForm::SinceParent(name, parent) => {
                Self::of_commit(reader, &spelled(name), parent)?
            }
            RangeForm::Alone(name) => {
                let sides = Self::of_commit(reader, &spelled(name), 1)?;
                if sides.commit.as_ref().is_some_and(|commit| commit.is_merge) {
                    return Err(Error::new(format!(
                        "`{range}` is a merge against all its parents"
                    ))
                    .hint(format!("`{name}^-` compares it with the first")));
                }
                sides
            }
            RangeForm::Not(name) | RangeForm::Parents(name) => {
                return Err(Error::new(format!("`{range}` does not name two sides")).hint(
                    format!("write `{name}..OTHER`, or `{name}^-` for that commit's change"),
                ));
            }
        };
        // The caller's words cost fewer tokens than hashes, if they mean the same in another call.
        let is_plain = |letter: char| letter.is_alphanumeric() || "._-/~^".contains(letter);
        let is_portable =
            reader.rev.is_none() && sides.commit.is_none() && range.chars().all(is_plain);
        Ok(if is_portable { Self { range: range.to_owned(), ..sides } } else { sides })
    }

    /// One commit against one of its parents, which are numbered from 1.
    pub(crate) fn of_commit(reader: &Reader<'_>, name: &str, parent: usize) -> Result<Self> {
        let id = reader.workspace.commit(name)?;
        let mut repository = Repository::open(reader.workspace)?;
        let node = repository.node(id)?;
        let is_first_commit = parent == 1 && node.parents.is_empty() && !node.cut;
        let old = if is_first_commit { None } else { Some(repository.parent(id, parent)?) };
        let sides = Self::new(Side::from_commit(old), Side::Commit(id, Some(name.to_owned())));
        let old_tree = old.map(|old| repository.node(old)).transpose()?.map(|parent| parent.tree);
        // Its message would tell of files that may not be read.
        if old_tree.is_some_and(|old_tree| old_tree != node.tree)
            && repository
                .objects
                .differences(old_tree, node.tree, &PathSet::everything())?
                .is_empty()
        {
            return Err(Error::new(format!("{} changed nothing inside the roots", id.short()))
                .hint("`log` lists the commits that did"));
        }
        Ok(Self { commit: Some(repository.commit(id)?), ..sides })
    }

    pub(crate) fn new(old: Side, new: Side) -> Self {
        let range = match (&old, old.name(), &new, new.name()) {
            (Side::Etag(etag), ..) => etag.to_string(),
            (_, None, Side::Commit(first, _), _) => format!("{}^!", first.short()),
            (_, old, _, Some(new)) => format!("{}..{new}", old.as_deref().unwrap_or("HEAD")),
            (_, old, _, None) => old.unwrap_or_else(|| "HEAD".to_owned()),
        };
        Self { old, new, range, commit: None }
    }

    /// Those of the two that hold files, the new one first.
    pub(crate) fn revisions(&self) -> Vec<Revision> {
        self.new.revision().into_iter().chain(self.old.revision()).collect()
    }
}

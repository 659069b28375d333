//! Turns a revision's name into a commit or into git's index, or says why it cannot. Never fetches,
//! and never takes another commit in its place.

use std::path::{Component, Path};
use std::process::{Command, Stdio};

use bstr::ByteSlice;
use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::repository::Repository;
use super::{CommitId, RangeForm, Revision, Workspace, staging};
use crate::error::{Error, ErrorKind, Result};

/// A name for git's index that is easier to guess than `:0`. A branch of that name wins.
const STAGED: &str = "staged";

const REPLACE_REFS: &str = "refs/replace/";

/// Git follows a replacement's own replacement this many times.
const MOST_REPLACEMENTS: usize = 5;

impl Workspace {
    /// Resolves a commit-ish, or one of the names of git's index: `staged`, and `:0` to `:3`.
    pub(crate) fn revision(&self, name: &str) -> Result<Revision> {
        let stage = match name.as_bytes() {
            b":" => 0,
            [b':', digit @ b'0'..=b'3'] => digit - b'0',
            _ => match self.commit(name) {
                Err(error) if name == STAGED && error.kind == ErrorKind::NotFound => 0,
                commit => return commit.map(Revision::Commit),
            },
        };
        staging::resolve(self.git()?, stage).map(Revision::Staged)
    }

    /// Where a request starts that gives no `--rev`. In a bare repository whose `HEAD` has no commit,
    /// it is a working tree that cannot be read, so that only a query which names no commit fails.
    pub(crate) fn starting_revision(&self) -> Result<Revision> {
        match self.default_revision() {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(Revision::WorkingTree),
            revision => revision,
        }
    }

    /// Fails for the working tree of a bare repository, which stands for an unborn `HEAD`.
    pub(crate) fn check_readable(&self, revision: Revision) -> Result<()> {
        if revision == Revision::WorkingTree && self.common_dir().is_some() && self.git()?.is_bare {
            return Err(Error::not_found("no commit `HEAD` in this bare repository")
                .hint("name a commit, with --rev or as REV:path"));
        }
        Ok(())
    }

    /// Git reads the path of `REV:path` from the top of the repository, unless it starts with `./` or
    /// `../`. This is that path from a root below the top, if it exists within the bounds.
    pub(crate) fn path_from_top(&self, revision: Revision, typed: &str) -> Option<String> {
        let depth = self.root().strip_prefix(self.top().ok()?).ok()?.iter().count();
        let is_plain = matches!(Path::new(typed).components().next(), Some(Component::Normal(_)));
        let path = format!("{}{typed}", "../".repeat(depth));
        (depth > 0 && is_plain && self.has_path(revision, &path)).then_some(path)
    }

    /// Whether nothing is at this path, not even an unmerged file.
    pub(crate) fn lacks_path(&self, revision: Revision, typed: &str) -> bool {
        let is_in_stage =
            |name: &str| self.revision(name).is_ok_and(|stage| self.has_path(stage, typed));
        let is_unmerged =
            matches!(revision, Revision::Staged(_)) && (is_in_stage(":2") || is_in_stage(":3"));
        !is_unmerged
            && self.locate(revision, typed).is_err_and(|error| error.kind == ErrorKind::NotFound)
    }
}

pub(super) fn resolve(repository: &Repository, name: &str) -> Result<CommitId> {
    if !matches!(RangeForm::of(name), RangeForm::One(_)) {
        return Err(Error::not_found(format!("no commit `{name}`"))
            .hint("name one commit here, not a range"));
    }
    let names = Names { repository, git: repository.current()? };
    let id = names.find(name)?.ok_or_else(|| names.explain(name))?;
    let commit = match names.git.find_object(id) {
        Ok(object) => object.peel_to_commit().ok().map(|commit| commit.id),
        Err(_) if repository.is_receiving() => names.rev_parse(&format!("{id}^{{commit}}"))?,
        Err(_) => return Err(names.explain(name)),
    };
    commit.map(CommitId).ok_or_else(|| {
        Error::new(format!("`{name}` is not a commit")).hint("name a branch, a tag or a commit")
    })
}

/// The commits that `git replace` has put in the place of others.
#[derive(Default)]
pub(super) struct Replacements(FxHashMap<ObjectId, ObjectId>);

impl Replacements {
    pub(super) fn read(repository: &Repository) -> Result<Self> {
        let git = repository.current()?;
        let is_off = git.config_snapshot().boolean("core.useReplaceRefs") == Some(false);
        if is_off || std::env::var_os("GIT_NO_REPLACE_OBJECTS").is_some() {
            return Ok(Self::default());
        }
        let replaced = |name: &[u8]| ObjectId::from_hex(name.get(REPLACE_REFS.len()..)?).ok();
        if has_reftable(repository) {
            let format = "--format=%(refname) %(objectname)";
            let listing = ask_git(repository, &["for-each-ref", format, REPLACE_REFS])?;
            let pairs = listing.lines().filter_map(|line| {
                let (name, target) = line.split_once_str(" ")?;
                replaced(name).zip(ObjectId::from_hex(target).ok())
            });
            return Ok(Self(pairs.collect()));
        }
        let references = git.references().map_err(Error::new)?;
        let references = references.prefixed(REPLACE_REFS).map_err(Error::new)?;
        let pairs = references.flatten().filter_map(|reference| {
            replaced(reference.name().as_bstr()).zip(reference.try_id().map(gix::Id::detach))
        });
        Ok(Self(pairs.collect()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The object that holds this commit's tree, parents and message.
    pub(super) fn object_of(&self, commit: CommitId) -> ObjectId {
        let chain = std::iter::successors(Some(commit.0), |id| self.0.get(id).copied());
        chain.take(MOST_REPLACEMENTS + 1).last().unwrap_or(commit.0)
    }
}

/// What git prints, for the questions that gix answers differently or not at all. These settings
/// keep git from fetching, and from running a program that the repository names.
pub(super) fn ask_git(repository: &Repository, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false", "--no-pager", "--git-dir"])
        .arg(&repository.git_dir)
        .args(arguments)
        .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")])
        .stdin(Stdio::null())
        .output();
    output.map(|output| output.stdout).map_err(|error| {
        let subject = arguments.last().unwrap_or(&"");
        Error::new(format!("`{subject}` needs git in this repository: {error}"))
            .hint("put git on PATH; reftable refs need 2.45 or later")
    })
}

fn has_reftable(repository: &Repository) -> bool {
    repository.common_dir.join("reftable").is_dir()
}

struct Names<'a> {
    repository: &'a Repository,
    git: gix::Repository,
}

impl Names<'_> {
    fn find(&self, name: &str) -> Result<Option<ObjectId>> {
        if name.is_empty() || name.starts_with(['-', '^']) || name.contains('\0') {
            return Ok(None);
        }
        if self.needs_git(name)? {
            return self.rev_parse(name);
        }
        Ok(self.git.rev_parse_single(name).ok().map(gix::Id::detach))
    }

    /// gix reads neither reftable refs nor a push in quarantine. It misses a local upstream, takes
    /// a message's regex for plain text, and may step to the parents of a commit that was replaced.
    fn needs_git(&self, name: &str) -> Result<bool> {
        Ok(has_reftable(self.repository)
            || self.repository.is_receiving()
            || name.starts_with(":/")
            || name.contains("@{")
            || name.contains("^{/")
            || (name.contains(['~', '^']) && !Replacements::read(self.repository)?.is_empty()))
    }

    fn rev_parse(&self, name: &str) -> Result<Option<ObjectId>> {
        let arguments = ["rev-parse", "--quiet", "--verify", "--end-of-options", name];
        Ok(ObjectId::from_hex(ask_git(self.repository, &arguments)?.trim()).ok())
    }

    fn explain(&self, name: &str) -> Error {
        let exists = |name: &str| self.find(name).is_ok_and(|id| id.is_some());
        let error = Error::not_found(format!("no commit `{name}`"));
        if name.contains("@{") {
            return error.hint("`git branch -vv` lists upstreams, and `git reflog` earlier tips");
        }
        let base = name.split(['~', '^']).next().unwrap_or(name);
        let base_exists = exists(base);
        if !base_exists {
            let remotes = self.git.remote_names();
            let mut remotes =
                remotes.iter().map(|remote| remote.to_string()).chain(["origin".into()]);
            if let Some(remote) = remotes.find(|remote| exists(&format!("{remote}/{base}"))) {
                return error.hint(format!("did you mean `{remote}/{name}`?"));
            }
            if base == "HEAD" {
                return error.hint("this branch has no commits yet");
            }
        }
        if self.git.is_shallow().unwrap_or(false) {
            return error
                .hint("this clone is shallow: get its history with `git fetch --unshallow`");
        }
        if base_exists && base != name {
            return error.hint(format!("`git log {base}` shows how far its history goes"));
        }
        error.hint("`git branch --all` and `git tag` list the names")
    }
}

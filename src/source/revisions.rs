//! Turns a commit-ish into a commit, or says why it cannot. Never fetches, and never takes another
//! commit in its place.

use std::process::{Command, Stdio};

use bstr::ByteSlice;
use gix::ObjectId;

use super::CommitId;
use super::repository::Repository;
use crate::error::{Error, Result};

pub(super) fn resolve(repository: &Repository, name: &str) -> Result<CommitId> {
    let names = Names { repository, git: repository.current()? };
    let id = names.find(name)?.ok_or_else(|| names.explain(name))?;
    let object = names.git.find_object(id).map_err(|_| names.explain(name))?;
    let commit = object.peel_to_commit().map_err(|_| {
        Error::new(format!("`{name}` is not a commit")).hint("name a branch, a tag or a commit")
    })?;
    Ok(CommitId(commit.id))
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
        if self.repository.common_dir.join("reftable").is_dir() {
            return self.ask_git(name);
        }
        Ok(self.git.rev_parse_single(name).ok().map(gix::Id::detach))
    }

    /// gix cannot read reftable refs. These settings keep git from fetching and from running a
    /// program that the repository names.
    fn ask_git(&self, name: &str) -> Result<Option<ObjectId>> {
        let output = Command::new("git")
            .args(["-c", "core.fsmonitor=false", "--no-pager", "--git-dir"])
            .arg(&self.repository.git_dir)
            .args(["rev-parse", "--quiet", "--verify", "--end-of-options", name])
            .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")])
            .stdin(Stdio::null())
            .output()
            .map_err(|error| {
                Error::new(format!("this repository's reftable refs need git: {error}"))
                    .hint("put git 2.45 or later on PATH")
            })?;
        Ok(ObjectId::from_hex(output.stdout.trim()).ok())
    }

    fn explain(&self, name: &str) -> Error {
        let exists = |name: &str| self.find(name).is_ok_and(|id| id.is_some());
        let error = Error::not_found(format!("no commit `{name}`"));
        if name.contains("..") {
            return error.hint("name one commit here, not a range");
        }
        let base = name.split(['~', '^']).next().unwrap_or(name);
        let base_exists = exists(base);
        if !base_exists {
            let remotes = self.git.remote_names();
            let remotes = remotes.iter().map(|remote| remote.to_string()).chain(["origin".into()]);
            if let Some(remote) = remotes.into_iter().find(|it| exists(&format!("{it}/{base}"))) {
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

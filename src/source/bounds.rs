//! What may be read. Every path passes through here before a file is opened or a blob is named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;

use super::repository::{self, Repository};
use super::{Access, dependencies, paths};
use crate::error::{Error, Result};

/// All paths here are absolute, with their symlinks resolved.
#[derive(Clone)]
pub(super) struct Bounds {
    /// What printed paths are relative to: the first of `roots`.
    pub(super) root: Arc<Path>,
    /// The folders that listings cover.
    pub(super) roots: Vec<PathBuf>,
    /// Git's directories, which need not be called `.git`.
    pub(super) git_dirs: Vec<PathBuf>,
    /// The folders in which a path named outright may lie.
    granted: Vec<PathBuf>,
    /// The common directory of a repository whose worktrees are granted too.
    worktrees_of: Option<PathBuf>,
    main_worktree: Option<PathBuf>,
    no_deps: bool,
    pub(super) unrestricted: bool,
}

/// How a path is to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// From disk, by a relative path.
    Disk,
    /// From disk by an absolute path, which alone reaches dependency caches.
    Absolute,
    /// From a commit.
    Commit,
}

impl Bounds {
    pub(super) fn new(
        access: &Access,
        root: &Path,
        roots: Vec<PathBuf>,
        repository: Option<&Repository>,
    ) -> Self {
        let around = repository.filter(|_| access.roots.is_empty());
        Self {
            root: root.into(),
            granted: roots.iter().cloned().chain(around.map(|it| it.top.clone())).collect(),
            roots,
            git_dirs: repository.map(Repository::directories).unwrap_or_default(),
            worktrees_of: around.map(|it| it.common_dir.clone()),
            main_worktree: repository.and_then(|git| repository::main_worktree(&git.common_dir)),
            no_deps: access.no_deps,
            unrestricted: access.unrestricted,
        }
    }

    /// Bounds with another root, inside these roots or inside one of `worktrees`.
    pub(super) fn narrowed(&self, root: &Path, worktrees: Vec<PathBuf>) -> Result<Self> {
        let mut narrowed = Self { root: root.into(), roots: vec![root.into()], ..self.clone() };
        let holds_root = |folder: &PathBuf| root.starts_with(folder);
        if !self.unrestricted && !self.roots.iter().any(holds_root) {
            let worktree = worktrees.into_iter().find(holds_root);
            narrowed.granted.push(worktree.ok_or_else(|| self.outside(root))?);
        }
        narrowed.check(root, Route::Commit, root)?;
        Ok(narrowed)
    }

    /// Fails unless `path` may be read. The error names `typed` alone, never where a link led.
    pub(super) fn check(&self, path: &Path, route: Route, typed: &Path) -> Result<()> {
        if self.unrestricted {
            return Ok(());
        }
        let below = self.below_grant(path, route).ok_or_else(|| self.outside(typed))?;
        let is_gits = below.iter().any(|name| paths::is_dot_git(name.as_encoded_bytes()))
            || route != Route::Commit && self.is_in_git_dir(path);
        if is_gits {
            let typed = paths::display_native(typed);
            return Err(Error::new(format!(
                "{typed} is in git's own directory, which is not read"
            ))
            .hint("read a commit's files as REV:path"));
        }
        Ok(())
    }

    /// Whether a root or the repository holds this path, going by its name alone.
    pub(super) fn holds(&self, path: &Path) -> bool {
        self.granted.iter().any(|folder| path.starts_with(folder))
    }

    /// The roots, and the folders granted with them.
    pub(super) fn projects(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().chain(&self.granted).map(PathBuf::as_path)
    }

    pub(super) fn main_worktree(&self) -> Option<&Path> {
        self.main_worktree.as_deref()
    }

    /// A path as snapshots hold it: relative below the first root, and otherwise absolute.
    pub(super) fn name(&self, path: &Path) -> BString {
        paths::to_bytes(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The reverse of `name`, for any path.
    pub(super) fn absolute(&self, path: &Path) -> PathBuf {
        paths::clean(&self.root.join(path))
    }

    fn is_in_git_dir(&self, path: &Path) -> bool {
        // A worktree may be kept inside the bare repository that it belongs to.
        self.git_dirs.iter().filter(|dir| path.starts_with(dir)).any(|dir| {
            let is_worktree = |folder: &Path| folder.join(".git").is_file();
            !path.ancestors().take_while(|folder| folder != dir).any(is_worktree)
        })
    }

    /// The part of a path below the folder that makes it readable.
    fn below_grant<'a>(&self, path: &'a Path, route: Route) -> Option<&'a Path> {
        let below = |folder: &PathBuf| path.strip_prefix(folder).ok();
        let in_cache = || dependencies::cache_of(path).as_ref().and_then(below);
        (self.granted.iter().filter_map(below).min_by_key(|below| below.as_os_str().len()))
            .or_else(|| repository::worktrees(self.worktrees_of.as_ref()?).iter().find_map(below))
            .or_else(|| (route == Route::Absolute && !self.no_deps).then(in_cache)?)
    }

    fn outside(&self, typed: &Path) -> Error {
        let typed = paths::display_native(typed);
        let roots: Vec<_> = self.roots.iter().map(|root| paths::display_native(root)).collect();
        Error::new(format!("{typed} is outside {}", roots.join(", ")))
            .hint("start speedread with a --root that holds it")
    }
}

//! What may be read. Every path passes through here before a file is opened or a blob is named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;

use super::repository::{self, Repository};
use super::worktree::Tracking;
use super::{Access, Encoding, dependencies, paths};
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
    linked: Option<Linked>,
    main_worktree: Option<PathBuf>,
    no_deps: bool,
    pub(super) unrestricted: bool,
    pub(super) encoding: Encoding,
}

/// A folder that is granted in every worktree of a repository.
#[derive(Clone)]
struct Linked {
    common_dir: PathBuf,
    /// From the top of a worktree; empty for all of it.
    folder: PathBuf,
}

/// How a path is to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadVia {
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
        let mut granted = roots.clone();
        granted.extend(access.added.iter().map(|folder| paths::resolve(folder)));
        let mut linked = None;
        if let Some(git) = repository
            && access.roots.is_empty()
            && is_project_of(git, root)
        {
            let folder = if access.client_roots.is_empty() { &git.top } else { root };
            granted.push(folder.to_owned());
            let folder = folder.strip_prefix(&git.top).unwrap_or(folder).to_owned();
            linked = Some(Linked { common_dir: git.common_dir.clone(), folder });
        }
        Self {
            root: root.into(),
            granted,
            roots,
            git_dirs: repository.map(Repository::directories).unwrap_or_default(),
            linked,
            main_worktree: repository.and_then(|git| repository::main_worktree(&git.common_dir)),
            no_deps: access.no_deps,
            unrestricted: access.unrestricted,
            encoding: access.encoding,
        }
    }

    /// Bounds with another root, inside a granted folder or a linked worktree.
    pub(super) fn narrowed(&self, root: &Path) -> Result<Self> {
        let mut narrowed = Self { root: root.into(), roots: vec![root.into()], ..self.clone() };
        let holds_root = |folder: &PathBuf| root.starts_with(folder);
        if !self.unrestricted && !self.holds(root) {
            let worktree = self.linked_folders().into_iter().find(holds_root);
            narrowed.granted.push(worktree.ok_or_else(|| self.outside(root))?);
        }
        narrowed.check(root, ReadVia::Commit, root)?;
        Ok(narrowed)
    }

    /// Fails unless `path` may be read. The error names `typed` alone, never where a link led.
    pub(super) fn check(&self, path: &Path, route: ReadVia, typed: &Path) -> Result<()> {
        if self.unrestricted {
            return Ok(());
        }
        let below = self.below_grant(path, route).ok_or_else(|| self.outside(typed))?;
        let is_gits = below.iter().any(|name| paths::is_dot_git(name.as_encoded_bytes()))
            || route != ReadVia::Commit && self.is_in_git_dir(path);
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

    /// The tops of the main worktree's linked ones, as the disk has them now.
    pub(super) fn linked_worktrees(&self) -> Vec<PathBuf> {
        let Some(main) = self.main_worktree() else { return Vec::new() };
        let tops = repository::worktrees(&main.join(".git")).into_iter();
        tops.filter(|top| top.as_path() != main).collect()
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
    fn below_grant<'a>(&self, path: &'a Path, route: ReadVia) -> Option<&'a Path> {
        let below = |folder: &PathBuf| path.strip_prefix(folder).ok();
        let in_granted =
            self.granted.iter().filter_map(below).min_by_key(|rest| rest.as_os_str().len());
        let in_project = in_granted.or_else(|| self.linked_folders().iter().find_map(below));
        if in_project.is_none() && route == ReadVia::Absolute && !self.no_deps {
            return below(&dependencies::cache_of(path)?);
        }
        in_project
    }

    /// Asked of the disk each time, since worktrees come and go under a server.
    fn linked_folders(&self) -> Vec<PathBuf> {
        let Some(Linked { common_dir, folder }) = &self.linked else { return Vec::new() };
        let tops = repository::worktrees(common_dir).into_iter();
        tops.filter(|top| !paths::holds_home(top)).map(|top| top.join(folder)).collect()
    }

    fn outside(&self, typed: &Path) -> Error {
        let typed = paths::display_native(typed);
        let roots: Vec<_> = self.roots.iter().map(|root| paths::display_native(root)).collect();
        Error::new(format!("{typed} is outside {}", roots.join(", ")))
            .hint("start speedread with a --root that holds it")
    }
}

/// Whether the repository around the root is the root's own project. A repository of dotfiles in the
/// home folder is not, and neither is one that ignores the root.
fn is_project_of(git: &Repository, root: &Path) -> bool {
    git.is_bare
        || !paths::holds_home(&git.top) && !Tracking::default().ignores_folder(&git.top, root)
}

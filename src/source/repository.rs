//! Finds a git repository and reads its objects. Runs no program, fetches nothing and writes nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bstr::{BStr, ByteSlice};
use gix::ObjectId;
use gix::objs::{Find, FindHeader};

use super::disk::{Moment, Stamp};
use super::staging::StagedTrees;
use super::{display_path, paths};
use crate::error::{Error, Result};

pub(super) struct Repository {
    /// The folder that paths in commits start from: the working tree, or a bare repository itself.
    pub(super) top: PathBuf,
    pub(super) git_dir: PathBuf,
    pub(super) common_dir: PathBuf,
    pub(super) is_bare: bool,
    pub(super) hash: gix::hash::Kind,
    pub(super) staged: StagedTrees,
    /// In a receive hook: where git keeps the pushed objects until the hook accepts them.
    quarantine: Option<PathBuf>,
    opened: Mutex<Opened>,
}

struct Opened {
    shared: gix::ThreadSafeRepository,
    /// Of the configuration and the set of packs, when `shared` was opened.
    stamp: Stamp,
    /// Object readers at rest. Each has its own cache of delta bases, worth keeping.
    idle: Vec<gix::OdbHandle>,
}

impl Repository {
    /// The repository around a resolved folder.
    pub(super) fn discover(folder: &Path) -> Result<Self> {
        let mut folders = searched_folders(folder);
        let found = folders.find_map(|top| match top.join(".git") {
            dot_git if is_repository(&dot_git) => Some((top, dot_git)),
            _ => is_git_dir(top).then(|| (top, top.to_owned())),
        });
        let (top, git_dir) = found.ok_or_else(|| {
            Error::new(format!("{} is not in a git repository", paths::display_native(folder)))
                .hint("only the files on disk can be read here")
        })?;
        let shared = open(&git_dir)?;
        let local = shared.to_thread_local();
        let resolve = |path: &Path| paths::resolve(&paths::clean(&top.join(path)));
        let common_dir = resolve(local.common_dir());
        Ok(Self {
            // Not `core.worktree`: a repository's configuration must not widen what may be read.
            top: top.to_owned(),
            git_dir: resolve(local.git_dir()),
            is_bare: local.workdir().is_none() || top == git_dir,
            hash: local.object_hash(),
            staged: StagedTrees::default(),
            quarantine: std::env::var_os("GIT_QUARANTINE_PATH")
                .map(|path| resolve(path.as_ref()))
                .filter(|path| path.starts_with(common_dir.join("objects"))),
            opened: Mutex::new(Opened { shared, stamp: stamp(&common_dir), idle: Vec::new() }),
            common_dir,
        })
    }

    pub(super) fn directories(&self) -> Vec<PathBuf> {
        vec![self.git_dir.clone(), self.common_dir.clone()]
    }

    /// Whether this process was started by a hook that is judging a push.
    pub(super) fn is_receiving(&self) -> bool {
        self.quarantine.is_some()
    }

    /// The repository as it is now. After a repack it is opened anew, which lets go of deleted packs.
    pub(super) fn current(&self) -> Result<gix::Repository> {
        let stamp = stamp(&self.common_dir);
        let mut opened = self.lock();
        if !opened.stamp.vouches_for(stamp) {
            *opened = Opened { shared: open(&self.git_dir)?, stamp, idle: Vec::new() };
        }
        Ok(opened.shared.to_thread_local())
    }

    /// The bytes of the blob or tree at `path`, which serves the error message.
    pub(super) fn bytes(&self, id: ObjectId, path: &BStr) -> Result<Vec<u8>> {
        if let Some(tree) = self.staged.get(id) {
            return Ok(tree);
        }
        self.find(path, |objects| {
            let mut bytes = Vec::new();
            let found = objects.try_find(&id, &mut bytes)?.map(|object| object.data.as_ptr_range());
            // The object lies somewhere in the buffer, which serves as scratch space too.
            Ok(found.map(|object| {
                let start = bytes.as_ptr().addr();
                bytes.truncate(object.end.addr().saturating_sub(start));
                bytes.drain(..object.start.addr().saturating_sub(start).min(bytes.len()));
                bytes
            }))
        })
    }

    pub(super) fn size(&self, id: ObjectId, path: &BStr) -> Result<u64> {
        self.find(path, |objects| Ok(objects.try_header(&id)?.map(|header| header.size)))
    }

    /// Why an object may be missing, and how to get it.
    pub(super) fn missing(&self, what: &str) -> Error {
        if self.is_partial() {
            return Error::new(format!("{what} is not in this partial clone")).hint(
                "get it with `git fetch --refetch --no-filter`, or by checking that commit out",
            );
        }
        Error::new(format!("{what} is missing from the repository")).hint("run `git fsck`")
    }

    fn is_partial(&self) -> bool {
        let packs = fs::read_dir(self.common_dir.join("objects/pack")).into_iter().flatten();
        packs.flatten().any(|pack| pack.path().extension().is_some_and(|kind| kind == "promisor"))
    }

    fn find<T>(
        &self,
        path: &BStr,
        look: impl Fn(&gix::OdbHandle) -> gix::Result<Option<T>>,
    ) -> Result<T> {
        let attempt = || {
            let objects = self.reader();
            let found = look(&objects);
            self.lock().idle.push(objects);
            match (found, &self.quarantine) {
                (Ok(None), Some(folder)) => match gix::odb::at(folder, self.hash) {
                    Ok(pushed) => look(&gix::OdbHandle::new(pushed, self.hash)),
                    Err(_) => Ok(None),
                },
                (found, _) => found,
            }
        };
        let what = || if path.is_empty() { "the commit's tree".into() } else { display_path(path) };
        let found = match attempt() {
            // A repack may have moved the object from under the reader.
            Err(_) => self.current().map(|_| attempt())?,
            found => found,
        };
        let damaged = |error| Error::new(format!("cannot read {}: {error}", what()));
        found
            .map_err(|error| damaged(error).hint("run `git fsck`"))?
            .ok_or_else(|| self.missing(&what()))
    }

    fn reader(&self) -> gix::OdbHandle {
        let mut opened = self.lock();
        opened.idle.pop().unwrap_or_else(|| {
            let mut objects = opened.shared.to_thread_local().objects;
            // An id must mean the same bytes in every clone.
            objects.ignore_replacements = true;
            objects
        })
    }

    fn lock(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Opens the repository at `.git`, be that a folder or a file that points to one.
pub(super) fn open(git_dir: &Path) -> Result<gix::ThreadSafeRepository> {
    let options = gix::open::Options::default().open_path_as_is(true).lossy_config(true);
    // In another user's repository, gix would otherwise refuse every object over 16 MiB.
    let options = options.config_overrides(["gitoxide.objects.allocLimitIfReducedTrust=0"]);
    gix::ThreadSafeRepository::open_opts(git_dir, options).map_err(|error| {
        let place = paths::display_native(git_dir);
        Error::new(format!("cannot open the repository at {place}: {error}"))
            .hint("see what `git status` says there")
    })
}

/// The top of the working tree around a folder.
pub(super) fn enclosing_top(folder: &Path) -> Option<&Path> {
    searched_folders(folder).find(|top| is_repository(&top.join(".git")))
}

/// The main worktree and the linked ones, resolved. A link counts only if it points back.
pub(super) fn worktrees(common_dir: &Path) -> Vec<PathBuf> {
    let pointer = |file: PathBuf, prefix: &str| {
        let text = fs::read(Some(&file).filter(|file| file.is_file())?).ok()?;
        let target = paths::to_path(text.strip_prefix(prefix.as_bytes())?.trim());
        Some(paths::resolve(&paths::clean(&file.parent()?.join(target))))
    };
    let entries = fs::read_dir(common_dir.join("worktrees")).into_iter().flatten().flatten();
    let linked = entries.filter_map(|entry| {
        let top = pointer(entry.path().join("gitdir"), "")?.parent()?.to_owned();
        (pointer(top.join(".git"), "gitdir:")? == entry.path()).then_some(top)
    });
    main_worktree(common_dir).into_iter().chain(linked).collect()
}

/// `None` for a bare repository or a submodule.
pub(super) fn main_worktree(common_dir: &Path) -> Option<PathBuf> {
    if common_dir.ends_with(".git") { common_dir.parent().map(Path::to_owned) } else { None }
}

/// A folder and those above it, short of `GIT_CEILING_DIRECTORIES`.
fn searched_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    let ceilings = std::env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
    let ceilings = std::env::split_paths(&ceilings).filter(|ceiling| ceiling.is_absolute());
    let ceilings: Vec<_> = ceilings.map(|ceiling| paths::resolve(&ceiling)).collect();
    folder.ancestors().take_while(move |&above| {
        above == folder || !ceilings.iter().any(|ceiling| ceiling == above)
    })
}

fn is_repository(dot_git: &Path) -> bool {
    dot_git.is_file() || is_git_dir(dot_git)
}

fn is_git_dir(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}

fn stamp(common_dir: &Path) -> Stamp {
    let at = |name| Stamp::at(&common_dir.join(name), Moment::now());
    at("config").and(at("objects/pack"))
}

/// A path from git's configuration, with `~` expanded.
pub(super) fn configured_path(git: &gix::Repository, key: &str) -> Option<PathBuf> {
    let value = git.config_snapshot().string(key).filter(|value| !value.is_empty())?;
    Some(match value.strip_prefix(b"~/") {
        Some(below) => std::env::home_dir()?.join(paths::to_path(below)),
        None => paths::to_path(&value).into_owned(),
    })
}

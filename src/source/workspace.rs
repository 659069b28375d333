//! The roots and the repository around them: the way in to everything in this layer.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bstr::{BStr, BString, ByteSlice};

use super::bounds::{Bounds, ReadVia};
use super::manifest::Manifests;
use super::repository::{self, Repository};
use super::snapshot::SnapshotOrigin;
use super::withholding::{CommittedRules, Withholding};
use super::worktree::{self, Worktree};
use super::{
    BlobId, CommitId, Encoding, File, Ignored, Memo, Revision, Snapshot, paths, revisions,
    tree_walk,
};
use crate::error::{Error, Result};
use crate::monitor::Monitor;

/// The roots, the repository around them, and what may be read. Long-lived, `Send + Sync`.
pub(crate) struct Workspace {
    pub(super) bounds: Bounds,
    /// Looked for again while there is none, since `git init` may run under a server.
    git: OnceLock<Arc<Repository>>,
    worktree: Worktree,
    manifests: Manifests,
    /// For the paths that are judged one at a time. Each snapshot reads the rules for itself.
    withholding: Mutex<Arc<Withholding>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    /// The folder that the command runs in.
    pub(crate) current: PathBuf,
    /// The folders that `--root` names.
    pub(crate) roots: Vec<PathBuf>,
    /// Failing those, the roots that an MCP client gives. Their linked worktrees may be read too.
    pub(crate) client_roots: Vec<PathBuf>,
    /// More folders of the client's, in which a path may be named. No listing covers them.
    pub(crate) added: Vec<PathBuf>,
    pub(crate) no_deps: bool,
    pub(crate) unrestricted: bool,
    /// What files without a byte-order mark are read as.
    pub(crate) encoding: Encoding,
}

impl Workspace {
    pub(crate) fn open(access: &Access) -> Result<Self> {
        let current =
            std::path::absolute(Path::new(".").join(&access.current)).map_err(|error| {
                Error::new(format!("cannot find the current folder: {error}"))
                    .hint("name one with -C")
            })?;
        let named = if access.roots.is_empty() { &access.client_roots } else { &access.roots };
        let mut roots: Vec<_> = named.iter().map(|root| resolve(&current.join(root))).collect();
        let root = roots.first().cloned().unwrap_or_else(|| resolve(&current));
        if roots.is_empty() {
            roots.push(root.clone());
        }
        let git = Repository::discover(&root).ok();
        Self::new(Bounds::new(access, &root, roots, git.as_ref()), git)
    }

    /// The workspace for MCP's `root` argument: a folder in which a path may be named.
    pub(crate) fn narrowed(&self, root: &str) -> Result<Self> {
        let readings = paths::readings(root).into_iter();
        let folders: Vec<_> =
            readings.map(|reading| paths::resolve(&self.bounds.absolute(&reading))).collect();
        let root = folders.iter().find(|folder| folder.is_dir()).or(folders.last());
        let root = root.map_or(self.root(), PathBuf::as_path);
        let mut bounds = self.bounds.narrowed(root)?;
        let git = Repository::discover(root).ok();
        bounds.git_dirs.extend(git.iter().flat_map(Repository::directories));
        Self::new(bounds, git)
    }

    fn new(bounds: Bounds, git: Option<Repository>) -> Result<Self> {
        for root in &bounds.roots {
            // In a bare repository, a root is a folder of its commits.
            let is_virtual =
                git.as_ref().is_some_and(|git| git.is_bare && root.starts_with(&git.top));
            let shown = || paths::display_native(root);
            if !is_virtual && !root.is_dir() {
                return Err(Error::new(format!("{} is not a folder", shown()))
                    .hint("name an existing folder as the root"));
            }
            if !is_virtual && root.iter().any(|name| paths::is_dot_git(name.as_encoded_bytes())) {
                let top = repository::enclosing_top(root);
                if !top.is_some_and(|top| top.iter().any(|name| name == ".git")) {
                    return Err(Error::new(format!("{} is in git's own directory", shown()))
                        .hint("name a folder of the working tree as the root"));
                }
            }
        }
        let git = git.map_or_else(OnceLock::new, |git| Arc::new(git).into());
        let withholding = Mutex::new(Arc::new(Withholding::new(&bounds)));
        let (worktree, manifests) = Default::default();
        Ok(Self { bounds, git, worktree, manifests, withholding })
    }

    /// Forgets the rules that withhold files, so that an edit to them holds from this request on.
    pub(crate) fn begin_request(&self) {
        let fresh = Arc::new(Withholding::new(&self.bounds));
        *self.withholding.lock().unwrap_or_else(PoisonError::into_inner) = fresh;
    }

    pub(super) fn withholding(&self) -> Arc<Withholding> {
        Arc::clone(&self.withholding.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether bytes that were once read at this absolute path may be shown now.
    pub(crate) fn may_show(&self, path: &Path, bytes: &[u8]) -> bool {
        let typed = path.strip_prefix(self.root()).unwrap_or(path);
        let clearance = self.withholding().clear_committed(path);
        self.normalize(&paths::display_native(typed)).is_ok()
            && clearance
                .check_bytes(self.bounds.name(path).as_bstr(), bytes, self.encoding())
                .is_ok()
    }

    pub(crate) fn root(&self) -> &Path {
        &self.bounds.root
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.bounds.encoding
    }

    /// Git's common directory, when there is a repository.
    pub(crate) fn common_dir(&self) -> Option<&Path> {
        self.git.get().map(|git| git.common_dir.as_path())
    }

    /// The top of the repository's working tree.
    pub(crate) fn top(&self) -> Result<&Path> {
        Ok(&self.git()?.top)
    }

    /// Whether git's index lists the file at this absolute path.
    pub(crate) fn tracks(&self, path: &Path) -> Result<bool> {
        let (Some(git), path) = (self.git.get(), resolve(path)) else { return Ok(false) };
        let Ok(inside) = path.strip_prefix(&git.top) else { return Ok(false) };
        let index = git.current()?.index_or_empty().map_err(Error::new)?;
        Ok(index.entry_by_path(paths::to_bytes(inside).as_ref()).is_some())
    }

    /// Where git looks for hooks, `core.hooksPath` honoured.
    pub(crate) fn hooks_dir(&self) -> Result<PathBuf> {
        let git = self.git()?;
        let configured = repository::configured_path(&git.current()?, "core.hooksPath");
        Ok(configured.map_or_else(|| git.common_dir.join("hooks"), |path| git.top.join(path)))
    }

    /// Lets later snapshots of the working tree skip the sweep behind a fenced watcher.
    pub(crate) fn watch(&self) {
        self.worktree.watch();
    }

    /// A watcher is checked by a sweep now and then. If the next is near, this makes the next snapshot
    /// take it and says so, which lets an idle thread spare a request the wait.
    pub(crate) fn sweep_early(&self) -> bool {
        self.worktree.sweep_early()
    }

    /// Resolves a commit-ish.
    pub(crate) fn commit(&self, name: &str) -> Result<CommitId> {
        revisions::resolve(self.git()?, name)
    }

    /// The working tree, or `HEAD` in a bare repository.
    pub(crate) fn default_revision(&self) -> Result<Revision> {
        if self.is_bare() {
            self.commit("HEAD").map(Revision::Commit)
        } else {
            Ok(Revision::WorkingTree)
        }
    }

    /// While nothing has changed, a long-lived workspace returns the same `Arc`.
    pub(crate) fn snapshot(
        &self,
        revision: Revision,
        memo: &dyn Memo,
        monitor: &Monitor,
    ) -> Result<Arc<Snapshot>> {
        match revision {
            Revision::Commit(_) | Revision::Staged(_) => {
                self.manifests.snapshot(self.git()?, &self.bounds, revision, memo, monitor)
            }
            Revision::WorkingTree if self.is_bare() => {
                Err(Error::new("a bare repository has no working tree").hint("name a commit"))
            }
            Revision::WorkingTree => {
                self.worktree.snapshot(&self.bounds, self.hash(), memo, monitor)
            }
        }
    }

    /// Hashes the files whose blob ids are unknown, and remembers them by their stat data.
    pub(crate) fn identify(
        &self,
        snapshot: &Snapshot,
        memo: &dyn Memo,
        monitor: &Monitor,
    ) -> Result<()> {
        let work = snapshot.identify(monitor)?;
        self.worktree.note_work(work, &self.bounds, memo);
        Ok(())
    }

    /// The files below a folder that the snapshot does not cover, or covers less its ignored files.
    /// What is withheld comes last, as files that cannot be read.
    pub(crate) fn list(
        &self,
        revision: Revision,
        folder: &BStr,
        ignored: Ignored,
    ) -> Result<Vec<File>> {
        let typed = paths::to_path(folder);
        let (origin, path, tree) = match revision {
            Revision::WorkingTree => {
                let path = self.confine(&typed)?;
                let tree = worktree::list(&self.bounds, &path, ignored)?;
                (
                    SnapshotOrigin::Disk { root: Arc::clone(&self.bounds.root), hash: self.hash() },
                    path,
                    tree,
                )
            }
            Revision::Commit(_) | Revision::Staged(_) => {
                let path = self.bounds.absolute(&typed);
                self.bounds.check(&path, ReadVia::Commit, &typed)?;
                let Some(inside) = self.to_repository_path(folder) else { return Ok(Vec::new()) };
                let tree = tree_walk::list(self.git()?, revision, inside.as_bstr(), ignored)?;
                (SnapshotOrigin::Stored(Arc::clone(self.git()?), revision), path, tree)
            }
        };
        let listing = Snapshot::new(origin, &self.bounds, &[(self.bounds.name(&path), tree)])?;
        let withholding = self.withholding();
        let mut ignored_folders = rustc_hash::FxHashMap::<PathBuf, bool>::default();
        let files = listing.ids().map(|id| {
            let file = listing.file(id).perhaps_ignored();
            let mut parent = self.bounds.absolute(&paths::to_path(file.path()));
            parent.pop();
            let is_ignored = file.is_on_disk()
                && *ignored_folders
                    .entry(parent)
                    .or_insert_with_key(|parent| withholding.is_in_ignored_repository(parent));
            if is_ignored { file.unstored() } else { file }
        });
        Ok(files.chain(listing.stand_ins(&self.bounds.root)).collect())
    }

    /// The repository, for the code in `source/history/`.
    pub(super) fn repository(&self) -> Result<gix::Repository> {
        self.git()?.current()
    }

    /// A path as snapshots hold it, turned into a path from the top of the repository.
    pub(super) fn to_repository_path(&self, path: &BStr) -> Option<BString> {
        let path = self.bounds.absolute(&paths::to_path(path));
        path.strip_prefix(&self.git().ok()?.top).ok().map(paths::to_bytes)
    }

    /// `outer`, and the rules in the tree object that a commit has at this path from its top.
    pub(super) fn enter_tree(
        &self,
        outer: &CommittedRules,
        folder: &BStr,
        tree: &[u8],
    ) -> Result<CommittedRules> {
        let git = self.git()?;
        let folder = paths::clean(&git.top.join(paths::to_path(folder)));
        Ok(self.withholding().enter_tree(outer, git, &folder, tree))
    }

    /// A blob of a commit as a file; `None` when its path lies outside the bounds. If it is withheld,
    /// reading it fails.
    pub(super) fn committed_file(
        &self,
        repository_path: &BStr,
        blob: BlobId,
        rules: &CommittedRules,
    ) -> Option<File> {
        if !repository_path.split_str("/").all(paths::is_plain_name) {
            return None;
        }
        let git = self.git().ok()?;
        let path = git.top.join(paths::to_path(repository_path));
        self.bounds.check(&path, ReadVia::Commit, &path).ok()?;
        let clearance = self.withholding().clear_under(rules, &path);
        Some(File::committed(self.bounds.name(&path), git, blob, clearance, self.encoding()))
    }

    pub(super) fn git(&self) -> Result<&Arc<Repository>> {
        match self.git.get() {
            Some(git) => Ok(git),
            None => {
                Repository::discover(self.root()).map(|git| self.git.get_or_init(|| git.into()))
            }
        }
    }

    pub(super) fn hash(&self) -> gix::hash::Kind {
        self.git.get().map_or(gix::hash::Kind::Sha1, |git| git.hash)
    }

    fn is_bare(&self) -> bool {
        self.git.get().is_some_and(|git| git.is_bare)
    }
}

/// As the system would resolve it, where it exists: `link/..` is the parent of the link's target.
fn resolve(path: &Path) -> PathBuf {
    paths::clean(&paths::resolve(path))
}

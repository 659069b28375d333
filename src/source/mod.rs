//! Snapshots, blobs, text decoding and path confinement: all of gix, and all reading of users' files.
//! Knows nothing of parsers, the store or budgets.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::{BStr, BString};

use crate::error::Result;
use crate::monitor::Monitor;
use crate::span::Lines;

/// Git's name for a file's content: 20 or 32 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlobId(gix::ObjectId);
impl BlobId {
    pub(crate) fn as_bytes(&self) -> &[u8] { todo!() }
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> { todo!() }
}

/// The xxh3-64 of a file's bytes. Displays as 16 hex digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Etag(pub(crate) u64);
impl Etag {
    pub(crate) fn parse(text: &str) -> Option<Self> { todo!() }
}
impl std::fmt::Display for Etag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { write!(f, "{:016x}", self.0) }
}

/// Displays as full hex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CommitId(gix::ObjectId);
impl CommitId {
    /// Eight hex digits.
    pub(crate) fn short(&self) -> String { todo!() }
}
impl std::fmt::Display for CommitId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { self.0.fmt(f) }
}

/// Which state of the files a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Revision { WorkingTree, Commit(CommitId) }

/// A file's place in one snapshot. Ids ascend with paths, so sorting by id sorts by path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(crate) u32);

/// What a file is for, judged by its path, in the order that results are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role { Source, Test, Example, Benchmark, Vendored, Generated }
impl Role {
    pub(crate) fn of(path: &BStr) -> Self { todo!() }
}

/// A path as printed: quoted as git quotes it when it is not UTF-8 or holds control characters.
/// `Workspace::locate` takes it back.
pub(crate) fn display_path(path: &BStr) -> std::borrow::Cow<'_, str> { todo!() }

/// Folders, globs and `!globs` that paths must lie in. Empty lets everything through.
pub(crate) struct PathFilter;
impl PathFilter {
    pub(crate) fn new(workspace: &Workspace, patterns: &[String]) -> Result<Self> { todo!() }
    pub(crate) fn admits(&self, path: &BStr) -> bool { todo!() }
}

/// Decoded text: UTF-8, no BOM, LF line ends. A notebook's is its cells' source.
pub(crate) struct Text;
impl Text {
    pub(crate) fn as_str(&self) -> &str { todo!() }
    pub(crate) fn line_count(&self) -> u32 { todo!() }
    /// One line without its end; empty when there is no such line.
    pub(crate) fn line(&self, line: u32) -> &str { todo!() }
    /// Those lines with their ends, clamped to the text.
    pub(crate) fn lines(&self, lines: Lines) -> &str { todo!() }
    /// The line that holds this byte.
    pub(crate) fn line_at(&self, offset: usize) -> u32 { todo!() }
    pub(crate) fn line_start(&self, line: u32) -> usize { todo!() }
    /// What a header should say of the decoding: `UTF-16LE`, `GBK`, `lossy`, `notebook`, `LFS pointer`.
    pub(crate) fn note(&self) -> Option<&str> { todo!() }
}

/// A file's bytes as read once, with everything derived from those very bytes (lazily where it costs).
pub(crate) struct Content;
impl Content {
    /// For bytes from elsewhere, such as an etag snapshot.
    pub(crate) fn from_bytes(path: &BStr, bytes: Vec<u8>) -> Self { todo!() }
    pub(crate) fn bytes(&self) -> &[u8] { todo!() }
    /// `None` for a binary file.
    pub(crate) fn text(&self) -> Option<&Text> { todo!() }
    pub(crate) fn etag(&self) -> Etag { todo!() }
    /// The id that facts of this text are filed under. It is the snapshot's id for the file unless
    /// the file changed after the snapshot was taken.
    pub(crate) fn blob(&self) -> BlobId { todo!() }
}

/// Files above this size are streamed, never parsed.
pub(crate) const MAX_WHOLE_FILE: u64 = 16 << 20;

/// A file that can be read: one of a snapshot's, or one named outright. Cheap to clone.
#[derive(Clone)]
pub(crate) struct File;
impl File {
    /// Relative to the root, with `/`; absolute outside the first root.
    pub(crate) fn path(&self) -> &BStr { todo!() }
    pub(crate) fn size(&self) -> Result<u64> { todo!() }
    pub(crate) fn read(&self) -> Result<Content> { todo!() }
    /// The decoded text in pieces, for files above `MAX_WHOLE_FILE`. `None` for a binary file.
    pub(crate) fn stream(&self) -> Result<Option<Box<dyn std::io::Read + Send>>> { todo!() }
}

/// What a typed path names.
pub(crate) enum Located { File(File), Folder(BString) }

/// Something a snapshot lists but holds no text for.
pub(crate) enum Other {
    Symlink { target: BString },
    /// An uninitialised submodule, a FIFO, an unreadable folder: the reason is a few words.
    Absent { reason: String },
}

/// The files under the roots at one revision, sorted by path.
pub(crate) struct Snapshot;
impl Snapshot {
    pub(crate) fn revision(&self) -> Revision { todo!() }
    pub(crate) fn len(&self) -> usize { todo!() }
    pub(crate) fn ids(&self) -> impl Iterator<Item = FileId> + use<> { (0..self.len() as u32).map(FileId) }
    pub(crate) fn path(&self, id: FileId) -> &BStr { todo!() }
    pub(crate) fn find(&self, path: &BStr) -> Option<FileId> { todo!() }
    /// The files below a folder; the empty path is the root.
    pub(crate) fn under(&self, folder: &BStr) -> impl Iterator<Item = FileId> + use<> { self.ids() }
    /// The blob id if it is known without reading the file. `Workspace::identify` learns the rest.
    pub(crate) fn blob(&self, id: FileId) -> Option<BlobId> { todo!() }
    pub(crate) fn file(&self, id: FileId) -> File { todo!() }
    pub(crate) fn others(&self) -> &[(BString, Other)] { todo!() }
}

/// Somewhere to keep manifests and stat caches between runs. It may forget anything.
pub(crate) trait Memo: Sync {
    fn recall(&self, key: &[u8]) -> Option<Vec<u8>>;
    fn remember(&self, key: &[u8], value: &[u8]);
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    /// The folder that the command runs in.
    pub(crate) current: PathBuf,
    pub(crate) roots: Vec<PathBuf>,
    pub(crate) no_deps: bool,
    pub(crate) unrestricted: bool,
}

/// The roots, the repository around them, and what may be read. Long-lived, `Send + Sync`.
pub(crate) struct Workspace;
impl Workspace {
    pub(crate) fn open(access: &Access) -> Result<Self> { todo!() }
    pub(crate) fn root(&self) -> &std::path::Path { todo!() }
    /// Git's common directory, when there is a repository.
    pub(crate) fn common_dir(&self) -> Option<&std::path::Path> { todo!() }
    /// Where git looks for hooks, `core.hooksPath` honoured.
    pub(crate) fn hooks_dir(&self) -> Result<PathBuf> { todo!() }
    /// The workspace for MCP's `root` argument: a folder inside these roots or, if `worktrees`, a linked worktree.
    pub(crate) fn narrowed(&self, root: &str, worktrees: bool) -> Result<Self> { todo!() }
    /// Lets later snapshots of the working tree skip the sweep behind a fenced watcher.
    pub(crate) fn watch(&self) { todo!() }
    /// Resolves a commit-ish.
    pub(crate) fn commit(&self, name: &str) -> Result<CommitId> { todo!() }
    /// The working tree, or `HEAD` in a bare repository.
    pub(crate) fn default_revision(&self) -> Result<Revision> { todo!() }
    /// While nothing has changed, a long-lived workspace returns the same `Arc`.
    pub(crate) fn snapshot(&self, revision: Revision, memo: &dyn Memo, monitor: &Monitor) -> Result<Arc<Snapshot>> { todo!() }
    /// Hashes the files whose blob ids are unknown, and remembers them by their stat data.
    pub(crate) fn identify(&self, snapshot: &Snapshot, memo: &dyn Memo, monitor: &Monitor) -> Result<()> { todo!() }
    /// The files below a folder that the snapshot does not cover, or covers less its ignored files.
    pub(crate) fn list(&self, revision: Revision, folder: &BStr, ignored_too: bool) -> Result<Vec<File>> { todo!() }
    /// Finds a path as typed (`./a`, `a\b`, absolute, `file://`, git-quoted, either Unicode form), with
    /// no walk. `ErrorKind::NotFound` when absent; `Failed` when it lies outside what may be read.
    pub(crate) fn locate(&self, revision: Revision, typed: &str) -> Result<Located> { todo!() }
    /// A typed path in the form that snapshots use, confined, whether or not it exists.
    pub(crate) fn normalize(&self, typed: &str) -> Result<BString> { todo!() }
    /// The repository, for the code in `source/history/`.
    fn repository(&self) -> Result<gix::Repository> { todo!() }
    /// A path as snapshots hold it, turned into a path from the top of the repository.
    fn to_repository_path(&self, path: &BStr) -> Option<BString> { todo!() }
    /// A blob of a commit as a readable file; `None` when its path lies outside what may be read.
    fn committed_file(&self, repository_path: &BStr, blob: BlobId) -> Option<File> { todo!() }
}

pub(crate) mod history;

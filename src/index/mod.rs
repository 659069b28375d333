//! Facts and postings for a snapshot, etag snapshots and artifacts. The only caller of the store.
//! Whatever the store holds or lacks, callers that check the facts or text get the same answer.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::{BStr, BString};

use crate::error::Result;
use crate::facts::{Facts, words};
use crate::monitor::Monitor;
use crate::source::{Content, Etag, File, FileId, Memo, Snapshot, Workspace};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Place {
    /// Under git's common directory; failing that the user's cache folder; failing that, memory.
    #[default]
    Usual,
    Folder(PathBuf),
    /// Keep nothing beyond this process.
    Nowhere,
}

/// Long-lived, `Send + Sync`. Opens the store lazily, and never fails for the store's sake.
pub(crate) struct Index;
impl Index {
    pub(crate) fn open(workspace: &Workspace, place: &Place) -> Self { todo!() }
    pub(crate) fn catalog<'a>(&'a self, workspace: &'a Workspace, snapshot: Arc<Snapshot>, monitor: &'a Monitor) -> Catalog<'a> { todo!() }
    /// The facts of this very content, stored or parsed now. `None` for a binary file.
    pub(crate) fn facts(&self, path: &BStr, content: &Content, monitor: &Monitor) -> Option<Arc<Facts>> { todo!() }
    /// Reads a file, and gives it with its facts.
    pub(crate) fn document(&self, file: &File, monitor: &Monitor) -> Result<Arc<Document>> { todo!() }
    /// Durably keeps these files' bytes under their etags, with the paths they were read from.
    pub(crate) fn keep_etags(&self, workspace: &Workspace, files: &[(&BStr, &Content)]) { todo!() }
    /// The bytes that had this etag, if they are held and one of their paths is readable now.
    pub(crate) fn recall_etag(&self, workspace: &Workspace, etag: Etag) -> Option<Vec<u8>> { todo!() }
    /// A value of any size computed from facts, such as ranks, under a key that covers all its inputs.
    pub(crate) fn derived(&self, key: &[u8]) -> Option<Vec<u8>> { todo!() }
    pub(crate) fn keep_derived(&self, key: &[u8], value: &[u8]) { todo!() }
    /// The store's folder and its size on disk.
    pub(crate) fn footprint(&self) -> Option<(PathBuf, u64)> { todo!() }
    /// Writes what a request learned, unless that would wait. Called after the answer has gone out.
    pub(crate) fn flush(&self) { todo!() }
}
impl Memo for Index {
    fn recall(&self, key: &[u8]) -> Option<Vec<u8>> { todo!() }
    fn remember(&self, key: &[u8], value: &[u8]) { todo!() }
}

/// A file's content with the facts of those very bytes.
pub(crate) struct Document {
    pub(crate) path: BString,
    pub(crate) content: Content,
    /// `None` for a binary file.
    pub(crate) facts: Option<Arc<Facts>>,
}

/// What a text must hold, ignoring ASCII case, for a pattern to match in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Required { Nothing, Text(Vec<u8>), All(Vec<Required>), Any(Vec<Required>) }

/// What ranking and listings need of every file, without decoding its facts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Summary {
    pub(crate) language: &'static crate::lang::Language,
    pub(crate) binary: bool,
    /// False above the size that is parsed when indexing: such a file has no part in graph rank.
    pub(crate) parsed: bool,
    pub(crate) generated: bool,
    pub(crate) lines: u32,
    pub(crate) definitions: u32,
    pub(crate) words: [u32; 3],
    pub(crate) digest: u64,
}

/// How indexing went.
#[derive(Debug, Clone, Default)]
pub(crate) struct Coverage {
    pub(crate) files: u64,
    pub(crate) parsed: u64,
    pub(crate) reused: u64,
    /// Binary, too large to parse, or unreadable.
    pub(crate) skipped: u64,
    /// Not reached before the monitor's deadline.
    pub(crate) pending: u64,
}

/// One snapshot as the index knows it, for one request. `Sync`. Lists of files ascend by id.
pub(crate) struct Catalog<'a>(&'a Index);
impl Catalog<'_> {
    pub(crate) fn snapshot(&self) -> &Arc<Snapshot> { todo!() }
    /// Stored, or parsed now; kept for the request. `None` for a binary file or one too large to parse.
    pub(crate) fn facts(&self, file: FileId) -> Result<Option<Arc<Facts>>> { todo!() }
    /// The same, but not kept: for a pass over every file.
    pub(crate) fn facts_once(&self, file: FileId) -> Result<Option<Arc<Facts>>> { todo!() }
    /// Kept for the request. Its facts differ from `facts(file)` if the file changed meanwhile.
    pub(crate) fn document(&self, file: FileId) -> Result<Arc<Document>> { todo!() }
    /// Exactly the files whose facts define (in any `Form`) one of these names. Files without postings
    /// are scanned for the text, all names in one pass, and parsed only if they hold it.
    pub(crate) fn files_defining(&self, names: &[&str]) -> Result<Vec<FileId>> { todo!() }
    /// Exactly the files whose `Facts::names` hold one of these names, found in the same way.
    pub(crate) fn files_naming(&self, names: &[&str]) -> Result<Vec<FileId>> { todo!() }
    /// Every file that may hold this text, found without reading any. Files without postings, and
    /// binary files, are always among them.
    pub(crate) fn candidates(&self, required: &Required) -> Result<Vec<FileId>> { todo!() }
    /// Indexes every file that lacks postings. `summary` and `word` need it first, with or without a store.
    pub(crate) fn complete(&self) -> Result<Coverage> { todo!() }
    /// `None` for a file that is unreadable or not indexed yet.
    pub(crate) fn summary(&self, file: FileId) -> Option<Summary> { todo!() }
    pub(crate) fn word(&self, word: &str) -> Result<Vec<(FileId, words::Counts)>> { todo!() }
}

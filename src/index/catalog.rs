//! One request's view of the index: a snapshot's facts, summaries and words.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::entry::{Key, Summary};
use super::holdings::Holdings;
use super::mapping::Mapping;
use super::segment::Segment;
use super::terms::{self, Field, Term};
use super::{Document, Index, lock};
use crate::error::{Error, ErrorKind, Result};
use crate::facts::{Facts, words};
use crate::monitor::Monitor;
use crate::source::{Content, FileId, MAX_WHOLE_FILE, Snapshot, Workspace};

/// One snapshot as the index knows it, for one request. `Sync`. Lists of files ascend by id.
pub(crate) struct Catalog<'a> {
    pub(super) index: &'a Index,
    pub(super) workspace: &'a Workspace,
    pub(super) monitor: &'a Monitor,
    snapshot: Arc<Snapshot>,
    /// No lock is held while these are made: that uses the thread pool, whose threads ask for them.
    holdings: RwLock<Option<Arc<Holdings>>>,
    mapped: RwLock<Option<Mapped>>,
    /// The keys of files that indexing found to differ from the snapshot.
    pub(super) changed: Mutex<FxHashMap<FileId, Key>>,
    facts: Mutex<FxHashMap<FileId, (Key, Arc<Facts>)>>,
    documents: Mutex<FxHashMap<FileId, Arc<Document>>>,
    /// The files that hold each name that the request has asked for, in no order.
    pub(super) holders: Mutex<FxHashMap<String, Vec<Holder>>>,
    /// By name, what the latest scan for it has shown.
    pub(super) scanned: Mutex<FxHashMap<String, Scanned>>,
    /// See `keep_to_postings`.
    pub(super) only_postings: AtomicBool,
}

/// A file whose facts hold some name.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub(super) file: FileId,
    pub(super) defines: bool,
}

/// The outcome of one scan for a name that is a single identifier. Both lists ascend.
pub(super) struct Scanned {
    pub(super) files: Arc<[FileId]>,
    /// Those in whose text the name stands as a whole word.
    pub(super) spelling: Vec<FileId>,
}

/// The store's holdings, and the snapshot's place among them.
#[derive(Clone)]
pub(super) struct Mapped {
    pub(super) holdings: Arc<Holdings>,
    pub(super) mapping: Arc<Mapping>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(
        index: &'a Index,
        workspace: &'a Workspace,
        snapshot: Arc<Snapshot>,
        monitor: &'a Monitor,
    ) -> Self {
        let (holdings, mapped, changed, facts, documents, holders, scanned) = Default::default();
        Self {
            index,
            workspace,
            monitor,
            snapshot,
            holdings,
            mapped,
            changed,
            facts,
            documents,
            holders,
            scanned,
            only_postings: AtomicBool::new(false),
        }
    }

    pub(crate) fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// Stored, or parsed now; kept for the request. `None` for a binary file, a private key, or a
    /// file too large to parse.
    pub(crate) fn facts(&self, file: FileId) -> Result<Option<Arc<Facts>>> {
        Ok(self.keyed_facts(file)?.map(|found| self.keep(file, found)))
    }

    /// The same, but not kept: for a pass over every file.
    pub(crate) fn facts_once(&self, file: FileId) -> Result<Option<Arc<Facts>>> {
        Ok(self.keyed_facts(file)?.map(|(_, facts)| facts))
    }

    /// Kept for the request. Its facts differ from `facts(file)` if the file changed meanwhile.
    pub(crate) fn document(&self, file: FileId) -> Result<Arc<Document>> {
        if let Some(document) = lock(&self.documents).get(&file) {
            return Ok(document.clone());
        }
        self.monitor.check()?;
        let content = self.snapshot.file(file).read()?;
        let found =
            self.facts_of(file, &content).inspect(|found| drop(self.keep(file, found.clone())));
        let facts = found.map(|(_, facts)| facts);
        let document = Arc::new(Document { path: self.snapshot.path(file).into(), content, facts });
        Ok(lock(&self.documents).entry(file).or_insert(document).clone())
    }

    /// `None` for a file that is unreadable or not indexed yet. Needs `complete` first.
    pub(crate) fn summary(&self, file: FileId) -> Option<Summary> {
        self.mapped.read().unwrap_or_else(PoisonError::into_inner).as_ref()?.summary(file)
    }

    /// How many files have no postings yet. Indexes none.
    pub(crate) fn unindexed(&self) -> Result<usize> {
        Ok(self.mapped()?.mapping.missing.len())
    }

    /// The files that hold a word. Needs `complete` first.
    pub(crate) fn word(&self, word: &str) -> Result<Vec<(FileId, words::Counts)>> {
        let term = Term::hashed(Field::Word, word.as_bytes());
        for _ in 0..3 {
            let mapped = self.mapped()?;
            let mut found = Vec::new();
            let unread = self.consult(&mapped, word, |place, segment| {
                for posting in segment.postings(term)? {
                    let files = mapped.mapping.files(place, posting.entry);
                    found.extend(files.map(|file| (file, terms::counts_of(posting.payload))));
                }
                Ok(())
            });
            if unread.is_empty() {
                found.sort_unstable_by_key(|(file, _)| *file);
                return Ok(found);
            }
            self.rebuild()?;
        }
        Err(Error::new("the store cannot be read")
            .hint("run `speedread verify`, or use --no-store"))
    }

    /// Runs `read` on each segment in use, and gives the files of those that could not be read.
    pub(super) fn consult(
        &self,
        mapped: &Mapped,
        what: &str,
        mut read: impl FnMut(usize, &Segment) -> speedread_store::Result<()>,
    ) -> Vec<FileId> {
        let segments = &mapped.holdings.segments;
        let bytes_read = || segments.iter().map(Segment::bytes_read).sum::<usize>();
        let before = bytes_read();
        let failed = mapped
            .mapping
            .segments_in_use()
            .filter(|place| read(*place, &segments[*place]).is_err());
        let unread = failed.flat_map(|place| mapped.mapping.all_files(place)).collect();
        self.monitor.detail(|| {
            let (read, size, count) =
                (bytes_read() - before, mapped.holdings.size(), segments.len());
            format!("postings for {what}: read {read} of {size} bytes in {count} segments")
        });
        unread
    }

    /// The facts of content that was read for this file. `None` if it is binary.
    pub(super) fn facts_of(&self, file: FileId, content: &Content) -> Option<(Key, Arc<Facts>)> {
        content.text()?;
        let path = self.snapshot.path(file);
        let key = Key::new(content.blob(), path);
        let kept = lock(&self.facts).get(&file).filter(|(kept, _)| *kept == key).cloned();
        kept.or_else(|| {
            let held = self.index.held_facts(&self.holdings(), key);
            Some((
                key,
                held.unwrap_or_else(|| self.index.parse(key, path, content, self.monitor))
                    .at_path(path),
            ))
        })
    }

    pub(super) fn keep(&self, file: FileId, found: (Key, Arc<Facts>)) -> Arc<Facts> {
        lock(&self.facts).entry(file).or_insert(found).1.clone()
    }

    pub(super) fn keyed_facts(&self, id: FileId) -> Result<Option<(Key, Arc<Facts>)>> {
        self.monitor.check()?;
        if let Some(kept) = lock(&self.facts).get(&id) {
            return Ok(Some(kept.clone()));
        }
        let changed = lock(&self.changed).get(&id).copied();
        let key =
            changed.or_else(|| Some(Key::new(self.snapshot.blob(id)?, self.snapshot.path(id))));
        let file = self.snapshot.file(id);
        let holdings = self.holdings();
        if let Some(held) =
            key.and_then(|key| Some((key, Arc::new(holdings.facts(key)?).at_path(file.path()))))
        {
            return Ok(Some(held));
        }
        if file.size()? > MAX_WHOLE_FILE {
            return Ok(None);
        }
        match key.and_then(|key| {
            Some((key, Arc::new(self.index.loose_facts(&holdings, key)?).at_path(file.path())))
        }) {
            None => match file.read() {
                Err(error) if error.kind == ErrorKind::Withheld => Ok(None),
                content => Ok(self.facts_of(id, &content?)),
            },
            loose => Ok(loose),
        }
    }

    pub(super) fn holdings(&self) -> Arc<Holdings> {
        let known = self.holdings.read().unwrap_or_else(PoisonError::into_inner).clone();
        known.unwrap_or_else(|| {
            let mut holdings = self.holdings.write().unwrap_or_else(PoisonError::into_inner);
            holdings.get_or_insert_with(|| Arc::new(Holdings::open(self.index))).clone()
        })
    }

    pub(super) fn mapped(&self) -> Result<Mapped> {
        let known = self.mapped.read().unwrap_or_else(PoisonError::into_inner).clone();
        known.map_or_else(|| self.map(self.holdings()), Ok)
    }

    /// Looks at the store again.
    pub(super) fn remap(&self) -> Result<Mapped> {
        let holdings = Arc::new(Holdings::open(self.index));
        *self.holdings.write().unwrap_or_else(PoisonError::into_inner) = Some(holdings.clone());
        self.map(holdings)
    }

    /// Ends its read transaction, which would keep writers from reusing space.
    pub(super) fn release(&self) {
        *self.holdings.write().unwrap_or_else(PoisonError::into_inner) = None;
        *self.mapped.write().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn map(&self, holdings: Arc<Holdings>) -> Result<Mapped> {
        self.workspace.identify(&self.snapshot, self.index, self.monitor)?;
        let changed = lock(&self.changed).clone();
        let map = || self.index.mappings.map(&self.snapshot, &changed, &holdings);
        let mapped = Mapped { mapping: self.monitor.time("mapping", map), holdings };
        *self.mapped.write().unwrap_or_else(PoisonError::into_inner) = Some(mapped.clone());
        Ok(mapped)
    }
}

impl Mapped {
    pub(super) fn summary(&self, file: FileId) -> Option<Summary> {
        let address = self.mapping.address(file)?;
        self.holdings.segment(address).rows().ok()?.summary(address.entry)
    }
}

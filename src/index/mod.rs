//! Facts and postings for a snapshot, etag snapshots and artifacts. The only caller of the store.
//! Whatever the store holds or lacks, callers that check the facts or text get the same answer.

mod area;
mod artifact;
mod build;
mod cache;
mod candidates;
mod catalog;
mod entry;
mod etags;
mod flush;
mod gc;
mod holdings;
mod location;
mod mapping;
mod names;
mod rarity;
mod routed;
mod scan;
mod scanned;
mod segment;
mod terms;
mod upkeep;
mod verify;
mod wanted;
mod wire;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bstr::{BStr, BString};
pub(crate) use speedread_store::is_catching_panics;
use speedread_store::{Settings, Store};

pub(crate) use artifact::{Exported, Imported};
pub(crate) use build::{Coverage, Shard};
pub(crate) use candidates::Required;
pub(crate) use catalog::Catalog;
pub(crate) use entry::{MAX_PARSED, Summary};
pub(crate) use etags::Recalled;
pub(crate) use gc::{Collected, Collection};
pub(crate) use location::StoreLocation;
pub(crate) use terms::is_on_comment_line;
pub(crate) use verify::Verified;

use crate::error::Result;
use crate::facts::{Extractor, Facts};
use crate::monitor::{Monitor, notice};
use crate::source::{Content, Encoding, File, Memo, Snapshot, Text, Workspace};
use area::Area;
use cache::Pending;
use entry::Key;
use holdings::Holdings;
use upkeep::Cap;

/// Long-lived, `Send + Sync`. Opens the store lazily, and never fails for the store's sake.
pub(crate) struct Index {
    store: Store,
    cap: Cap,
    pending: Mutex<Pending>,
    tables: holdings::TableCache,
    mappings: mapping::Recent,
    builder: build::Builder,
}

/// A file's content with the facts of those very bytes.
pub(crate) struct Document {
    pub(crate) path: BString,
    pub(crate) content: Content,
    /// `None` for a binary file.
    pub(crate) facts: Option<Arc<Facts>>,
}

impl Document {
    /// Its text with the facts of that text. `None` for a binary file.
    pub(crate) fn source(&self) -> Option<(&Text, &Facts)> {
        self.content.text().zip(self.facts.as_deref())
    }

    /// Whether these are its facts. They are not if the file changed between two looks at it.
    pub(crate) fn has_facts(&self, facts: &Arc<Facts>) -> bool {
        self.facts.as_ref().is_some_and(|own| Arc::ptr_eq(own, facts) || own == facts)
    }
}

impl Index {
    pub(crate) fn open(workspace: &Workspace, location: &StoreLocation) -> Self {
        let cap = Cap::from_environment();
        let open = |folders| {
            Store::open(Settings {
                folders,
                index_cache: cap.for_cache(),
                etag_cache: etags::LIMIT,
                notify: |message| notice(message),
            })
        };
        let mut store = open(location.folders(workspace));
        // What is stored under a blob is of its text as UTF-8. What is learned in another encoding
        // stays in memory. Etags are of bytes, and hold in any.
        if workspace.encoding() != Encoding::UTF_8 {
            store.index = open(Vec::new()).index;
        }
        Self {
            store,
            cap,
            pending: Mutex::default(),
            tables: Default::default(),
            mappings: Default::default(),
            builder: Default::default(),
        }
    }

    pub(crate) fn catalog<'a>(
        &'a self,
        workspace: &'a Workspace,
        snapshot: Arc<Snapshot>,
        monitor: &'a Monitor,
    ) -> Catalog<'a> {
        Catalog::new(self, workspace, snapshot, monitor)
    }

    /// The facts of this very content, stored or parsed now. `None` for a binary file.
    pub(crate) fn facts(
        &self,
        path: &BStr,
        content: &Content,
        monitor: &Monitor,
    ) -> Option<Arc<Facts>> {
        content.text()?;
        let key = Key::new(content.blob(), path);
        let held = self.held_facts(&Holdings::open(self), key);
        Some(held.unwrap_or_else(|| self.parse(key, path, content, monitor)).at_path(path))
    }

    /// Reads a file, and gives it with its facts.
    pub(crate) fn document(&self, file: &File, monitor: &Monitor) -> Result<Arc<Document>> {
        let content = file.read()?;
        let facts = self.facts(file.path(), &content, monitor);
        Ok(Arc::new(Document { path: file.path().into(), content, facts }))
    }

    /// A value of any size computed from facts, such as ranks, under a key that covers all its inputs.
    pub(crate) fn derived(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.cached(Area::Derived, key)
    }

    /// The next `flush` writes it, unless the request was withdrawn and may have lacked some facts.
    pub(crate) fn keep_derived(&self, key: &[u8], value: &[u8], monitor: &Monitor) {
        if monitor.check().is_ok() {
            self.cache(Area::Derived, key, value.to_vec());
        }
    }

    /// The store's folder and its size on disk.
    pub(crate) fn footprint(&self) -> Option<(PathBuf, u64)> {
        self.store.footprint().map(|(folder, bytes)| (folder.to_owned(), bytes))
    }

    /// Why the store cannot be written, if it cannot.
    pub(crate) fn store_refusal(&self) -> Option<&str> {
        self.store.refusal()
    }

    /// Whether this process has found the store damaged.
    pub(crate) fn met_damage(&self) -> bool {
        self.store.was_damaged()
    }

    fn held_facts(&self, holdings: &Holdings, key: Key) -> Option<Arc<Facts>> {
        holdings.facts(key).or_else(|| self.loose_facts(holdings, key)).map(Arc::new)
    }

    fn parse(&self, key: Key, path: &BStr, content: &Content, monitor: &Monitor) -> Arc<Facts> {
        monitor.count_parsed();
        let (extractor, text) =
            (Extractor::for_path(path), content.text().map_or("", Text::as_str));
        // A shorter text is done in a moment, and its facts go into the stored reference graph.
        let facts = if text.len() > MAX_PARSED {
            extractor.extract_for(text, monitor)
        } else {
            extractor.extract(text)
        };
        if content.may_store() && monitor.check().is_ok() {
            self.keep_loose_facts(key, &facts);
        }
        Arc::new(facts)
    }
}

impl Memo for Index {
    fn recall(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.cached(Area::Memo, key)
    }

    fn remember(&self, key: &[u8], value: &[u8]) {
        self.cache(Area::Memo, key, value.to_vec());
    }
}

/// A panic ends one request. What these locks guard is sound between any two statements.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

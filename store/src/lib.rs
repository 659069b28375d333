//! A checksummed key-value store that several processes share, and the only user of redb.
//! It knows keys, bytes, versions and eviction; nothing of git or parsers.
//!
//! A [`Store`] has two [`Part`]s, each with a [`Tier`] on disk and one in memory. No failure of
//! redb's escapes as a panic, each kind of trouble is told once, and a damaged file is discarded.

mod batch;
mod disk;
mod error;
mod home;
mod identity;
mod lock;
mod memory;
mod part;
mod patience;
mod records;
#[cfg(test)]
mod tests;
mod view;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use batch::Batch;
pub use error::{Error, Result, is_catching_panics};
pub use part::{Part, Tier};
pub use view::{Value, View};

use disk::Worth;
use home::Home;

/// The version of the folder's layout, and of everything that callers keep in it.
const FORMAT: u32 = 1;

pub struct Store {
    /// What can be computed again.
    pub index: Part,
    /// What cannot. Its own file keeps it clear of a bulk write, and of damage to the index.
    pub etags: Part,
    home: Arc<Home>,
}

pub struct Settings {
    /// The first that can be written is used. With none, only the memory tier exists.
    pub folders: Vec<PathBuf>,
    /// How many bytes of [cached](Batch::cache) values the index holds.
    pub index_cache: u64,
    /// The same for etags.
    pub etag_cache: u64,
    /// Tells the user of trouble.
    pub notify: fn(&str),
}

/// The right to do long work that a peer would otherwise repeat. It ends when dropped.
pub struct Turn {
    _lock: Option<lock::Lock>,
}

impl Store {
    /// Touches nothing until the first read or write.
    pub fn open(settings: Settings) -> Self {
        let home = Arc::new(Home::new(settings.folders, settings.notify));
        Self {
            index: Part::new(home.clone(), "index", settings.index_cache, Worth::Recomputable),
            etags: Part::new(home.clone(), "etags", settings.etag_cache, Worth::Precious),
            home,
        }
    }

    /// The folder in use, and the bytes that its files take on disk.
    pub fn footprint(&self) -> Option<(&Path, u64)> {
        let folder = self.home.folder()?;
        Some((folder, self.index.disk_usage() + self.etags.disk_usage()))
    }

    /// Why no folder can be written, if none can.
    pub fn refusal(&self) -> Option<&str> {
        self.home.refusal()
    }

    /// A store that may not be written is otherwise not spoken of. This is for callers whose whole
    /// job is to write it.
    pub fn tell_if_read_only(&self) {
        self.home.tell_if_read_only();
    }

    /// Whether this process has met damage in either part.
    pub fn was_damaged(&self) -> bool {
        self.home.has_told(home::Trouble::Damaged)
    }

    /// Fails only while a peer has the turn.
    pub fn try_turn(&self) -> Result<Turn> {
        match self.home.lock("turn.lock", std::time::Instant::now()) {
            Err(error) if error.is_held() => Err(error),
            lock => Ok(Turn { _lock: lock.ok() }),
        }
    }
}

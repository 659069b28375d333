//! One key space, with a tier on disk and a tier in memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use redb::{CompactionError, CompactionMode, ReadableDatabase};

use crate::batch::Batch;
use crate::disk::{Disk, Worth};
use crate::error::{Error, Result, from_redb, unguarded};
use crate::home::Home;
use crate::memory::Memory;
use crate::patience::retry_until;
use crate::records::Records;
use crate::view::View;

pub struct Part {
    disk: Arc<Disk>,
    memory: Mutex<Arc<Memory>>,
    cache_limit: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    Disk,
    /// For what the disk would not take. It lasts as long as the process.
    Memory,
}

impl Tier {
    pub const ALL: [Self; 2] = [Self::Disk, Self::Memory];
}

impl Part {
    pub(crate) fn new(home: Arc<Home>, name: &'static str, limit: u64, worth: Worth) -> Self {
        let disk = Arc::new(Disk::new(home, name, worth));
        Self { disk, memory: Mutex::default(), cache_limit: limit }
    }

    /// The tier as it stands; `None` when it is absent or cannot be read. While a view or one of
    /// its values is held, no process can reuse the space that later writes free.
    pub fn read(&self, tier: Tier) -> Option<View> {
        match tier {
            Tier::Memory => Some(View::of_memory(self.memory().clone())),
            Tier::Disk => {
                let (records, identity) = self.disk.read()?;
                Some(View::of_disk(records, self.disk.clone(), identity))
            }
        }
    }

    /// Makes the changes that `plan` asks for, durably, with no other write between its view and
    /// them. Waits at most `patience` for its turn. `plan` should be short. It runs again, on a
    /// fresh file, if the first turns out to be damaged.
    pub fn write<T>(
        &self,
        tier: Tier,
        patience: Duration,
        plan: impl Fn(&View, &mut Batch) -> Result<T>,
    ) -> Result<T> {
        if tier == Tier::Memory {
            let mut batch = Batch::default();
            let mut memory = self.memory();
            let planned = plan(&View::of_memory(memory.clone()), &mut batch)?;
            Arc::make_mut(&mut memory).apply(&batch, self.cache_limit);
            return Ok(planned);
        }
        let attempt = || {
            self.disk.write(patience, |database, identity| {
                let mut batch = Batch::default();
                let records = || Records::open(&database.begin_read().map_err(from_redb)?);
                let transaction = database.begin_write().map_err(from_redb)?;
                let view = View::of_disk(records()?, self.disk.clone(), identity);
                let planned = match unguarded(|| plan(&view, &mut batch)) {
                    Ok(planned) => planned?,
                    Err(panic) => return Ok(Err(panic)),
                };
                drop(view);
                if !batch.changes.is_empty() {
                    records()?.apply(&transaction, &batch, self.cache_limit)?;
                    transaction.commit().map_err(from_redb)?;
                }
                Ok(Ok(planned))
            })
        };
        let outcome = match attempt() {
            Err(Error::Damaged(_)) => attempt(),
            outcome => outcome,
        };
        // A panic in `plan` is the caller's own, and says nothing about the file.
        Ok(outcome?.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// A write that depends on nothing in the store.
    pub fn change(&self, tier: Tier, patience: Duration, plan: impl Fn(&mut Batch)) -> Result<()> {
        self.write(tier, patience, |_, batch| {
            plan(batch);
            Ok(())
        })
    }

    /// Writes to the disk, and failing that to memory. An error says why the changes are only there.
    pub fn write_anywhere(
        &self,
        patience: Duration,
        plan: impl Fn(&View, &mut Batch) -> Result<()>,
    ) -> Result<()> {
        let result = self.write(Tier::Disk, patience, &plan);
        if result.is_err() {
            self.write(Tier::Memory, patience, &plan)?;
        }
        result
    }

    /// Deletes the file on disk. Removing its values would leave their bytes in its free pages.
    pub fn erase(&self, patience: Duration) -> Result<()> {
        self.disk.erase(patience)
    }

    /// Gives free space back to the file system. Peers' readers wait meanwhile, or do without.
    pub fn compact(&self, patience: Duration) -> Result<()> {
        if self.disk_usage() == 0 {
            return Ok(());
        }
        self.disk.write(patience, |database, _| {
            retry_until(Instant::now() + patience, Error::Busy, || {
                match database.compact(CompactionMode::Balanced) {
                    Ok(_) => Ok(true),
                    Err(CompactionError::TransactionInProgress) => Ok(false),
                    Err(error) => Err(from_redb(error)),
                }
            })
        })
    }

    /// Checks redb's own pages, which reading values does not. A file that fails is discarded.
    pub fn check(&self, patience: Duration) -> Result<()> {
        // On Windows, a folder that is in the file's way has no size either.
        if self.disk_usage() == 0 && !self.disk.path().is_some_and(|path| path.is_dir()) {
            return Ok(());
        }
        self.disk
            .write(patience, |database, _| database.check_integrity().map(drop).map_err(from_redb))
    }

    pub(crate) fn disk_usage(&self) -> u64 {
        let Some(metadata) = self.disk.path().and_then(|path| path.metadata().ok()) else {
            return 0;
        };
        #[cfg(unix)]
        return std::os::unix::fs::MetadataExt::blocks(&metadata) * 512;
        #[cfg(not(unix))]
        metadata.len()
    }

    fn memory(&self) -> MutexGuard<'_, Arc<Memory>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

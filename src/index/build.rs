//! Indexes a snapshot's missing blobs on all cores, committing a batch at a time.

use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use speedread_store::{Error, Tier, Turn};

use super::catalog::{Catalog, Mapped};
use super::entry::{IndexEntry, Key};
use super::holdings::{Draft, Holdings};
use super::upkeep::Merge;
use super::{Index, lock};
use crate::error::Result;
use crate::facts::Extractor;
use crate::monitor::notice;
use crate::source::{BlobId, FileId, display_path};

/// A batch ends at this weight, which bounds memory, or at this age, which bounds what a kill loses.
const BATCH_WEIGHT: u64 = 10 << 20;
const BATCH_AGE: Duration = Duration::from_secs(5);
/// The last batch has no parsing to overlap with, so threads share it, in parts of at least this.
const SHARE_WEIGHT: u64 = 2 << 20;
/// A job of this many files is done sooner than waited for.
const SMALL_JOB: usize = 32;
/// How long a peer that is alive, but commits nothing, is waited for.
const STALL: Duration = Duration::from_secs(20);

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

/// One of `count` shares of all blobs, split by id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };

    pub(super) fn holds(self, blob: Option<BlobId>) -> bool {
        let start = blob.and_then(|blob| blob.as_bytes().first_chunk().copied());
        u32::from_be_bytes(start.unwrap_or_default()) % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/');
        let shard =
            parts.and_then(|(i, n)| Some(Self { number: i.parse().ok()?, count: n.parse().ok()? }));
        let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.number));
        shard.ok_or("write I/N with I from 1 to N, such as 2/8")
    }
}

/// What the threads of one process share, so that one of them does the long work.
#[derive(Default)]
pub(super) struct Builder {
    turn: Mutex<()>,
    pub(super) merging: Mutex<()>,
    done: AtomicU64,
    total: AtomicU64,
}

/// Keeps others from long work on the store until it is dropped.
pub(super) struct Turns<'a> {
    _among_threads: MutexGuard<'a, ()>,
    _among_processes: Turn,
}

impl Index {
    /// The right to do long work on the store, unless another thread or process has it.
    pub(super) fn try_turn(&self) -> speedread_store::Result<Turns<'_>> {
        let here = match self.builder.turn.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => return Err(Error::Busy),
        };
        Ok(Turns { _among_threads: here, _among_processes: self.store.try_turn()? })
    }
}

impl Catalog<'_> {
    /// Indexes every file that lacks postings. `summary` and `word` need it first, with or without a store.
    pub(crate) fn complete(&self) -> Result<Coverage> {
        self.complete_shard(Shard::WHOLE)
    }

    pub(crate) fn complete_shard(&self, shard: Shard) -> Result<Coverage> {
        let job = Job::new(self, shard);
        let missing = job.missing(&self.mapped()?);
        if missing.is_empty() {
            return Ok(job.coverage(&self.mapped()?));
        }
        let _turn = if missing.len() > SMALL_JOB { self.await_turn()? } else { None };
        let mapped = self.monitor.time("indexing", || job.run())?;
        Ok(job.coverage(&mapped))
    }

    /// Indexes what was lost to damage. It waits for no one, so any thread may call it.
    pub(super) fn rebuild(&self) -> Result<()> {
        Job::new(self, Shard::WHOLE).run().map(drop)
    }

    /// Waits while another thread or process indexes: most of its blobs are likely ours.
    pub(super) fn await_turn(&self) -> Result<Option<Turns<'_>>> {
        let (index, builder) = (self.index, &self.index.builder);
        let (mut last, mut since) = (None, Instant::now());
        loop {
            self.monitor.check()?;
            match index.try_turn() {
                Err(Error::Busy) if !self.monitor.is_late() && since.elapsed() < STALL => {}
                turn => return Ok(turn.ok()),
            }
            self.release();
            let (done, total) = (builder.done.load(Relaxed), builder.total.load(Relaxed));
            if done < total {
                self.monitor.progress(done, total);
            }
            let state = Some((done, Holdings::open(index).ids()));
            if state != last {
                (last, since) = (state, Instant::now());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

struct Job<'a> {
    catalog: &'a Catalog<'a>,
    shard: Shard,
    parsed: AtomicU64,
    unreadable: Mutex<FxHashSet<FileId>>,
    /// Set once the disk has failed it.
    in_memory: AtomicBool,
    /// Whether the user has heard that a peer holds the store.
    has_told: AtomicBool,
}

struct Batch {
    entries: Vec<(FileId, IndexEntry)>,
    weight: u64,
    began: Instant,
}

impl Default for Batch {
    fn default() -> Self {
        Self { entries: Vec::new(), weight: 0, began: Instant::now() }
    }
}

impl Batch {
    fn into_shares(mut self) -> Vec<Self> {
        let count = ((self.weight / SHARE_WEIGHT) as usize).clamp(1, rayon::current_num_threads());
        self.entries.sort_unstable_by_key(|(file, _)| *file);
        let mut shares: Vec<_> = (0..count).map(|_| Self::default()).collect();
        let mut before = 0;
        for (file, entry) in self.entries {
            let share = &mut shares[(before * count as u64 / self.weight) as usize];
            before += u64::from(entry.weight());
            share.entries.push((file, entry));
        }
        shares
    }
}

impl<'a> Job<'a> {
    fn new(catalog: &'a Catalog<'a>, shard: Shard) -> Self {
        let (parsed, unreadable, in_memory, has_told) = Default::default();
        Self { catalog, shard, parsed, unreadable, in_memory, has_told }
    }

    fn run(&self) -> Result<Mapped> {
        // Damage, or a peer's gc, may take away what a round has written.
        for round in 0..4 {
            let missing = self.missing(&self.catalog.remap()?);
            if missing.is_empty() || self.catalog.monitor.is_late() {
                return self.catalog.mapped();
            }
            self.in_memory.fetch_or(round >= 2, Relaxed);
            self.catalog.release();
            self.index(&missing);
            self.catalog.monitor.check()?;
        }
        self.catalog.remap()
    }

    fn is_wanted(&self, file: FileId) -> bool {
        self.shard == Shard::WHOLE || self.shard.holds(self.catalog.snapshot().blob(file))
    }

    /// One file for each blob that is not indexed, in path order.
    fn missing(&self, Mapped { holdings, mapping }: &Mapped) -> Vec<(FileId, Option<Key>)> {
        let damaged =
            mapping.segments_in_use().filter(|place| holdings.segments[*place].rows().is_err());
        let mut files: Vec<_> = damaged.flat_map(|place| mapping.all_files(place)).collect();
        files.extend(&mapping.missing);
        files.sort_unstable();
        let (unreadable, mut seen) = (lock(&self.unreadable), FxHashSet::default());
        files.retain(|file| self.is_wanted(*file) && !unreadable.contains(file));
        let keyed = files.into_iter().map(|file| (file, mapping.key(file)));
        keyed.filter(|(_, key)| key.is_none_or(|key| seen.insert(key))).collect()
    }

    /// No worker waits for another: whichever fills the batch commits it while the rest go on.
    fn index(&self, files: &[(FileId, Option<Key>)]) {
        let Catalog { index, monitor, .. } = self.catalog;
        let (next, done, total) = (AtomicUsize::new(0), AtomicU64::new(0), files.len() as u64);
        let (batch, commits) = (Mutex::new(Batch::default()), AtomicUsize::new(0));
        let work = || {
            while let Some(&(file, key)) = files.get(next.fetch_add(1, Relaxed)) {
                if monitor.check().is_err() || monitor.is_late() {
                    return;
                }
                if let Some(full) = self.read(file, key).and_then(|entry| add(&batch, file, entry))
                {
                    self.commit(full);
                    commits.fetch_add(1, Relaxed);
                    self.merge(Merge::Due);
                }
                let done = done.fetch_add(1, Relaxed) + 1;
                index.builder.done.store(done, Relaxed);
                index.builder.total.store(total, Relaxed);
                monitor.progress(done, total);
            }
        };
        rayon::scope(|scope| {
            (0..rayon::current_num_threads().min(files.len()))
                .for_each(|_| scope.spawn(|_| work()));
        });
        let last = std::mem::take(&mut *lock(&batch));
        last.into_shares().into_par_iter().for_each(|share| self.commit(share));
        self.merge(if commits.into_inner() > 2 { Merge::All } else { Merge::Due });
    }

    fn read(&self, id: FileId, expected: Option<Key>) -> Option<IndexEntry> {
        let Catalog { monitor, changed, .. } = self.catalog;
        let file = self.catalog.snapshot().file(id);
        let entry = IndexEntry::read(&file, expected, |_, text| {
            monitor.count_parsed();
            self.parsed.fetch_add(1, Relaxed);
            Extractor::for_path(file.path()).extract(text)
        });
        match &entry {
            Ok(entry) if Some(entry.key) == expected => {}
            Ok(entry) => drop(lock(changed).insert(id, entry.key)),
            Err(error) => {
                monitor.detail(|| format!("skipped {}: {error}", display_path(file.path())));
                lock(&self.unreadable).insert(id);
            }
        }
        entry.ok()
    }

    fn commit(&self, mut batch: Batch) {
        if batch.entries.is_empty() {
            return;
        }
        let Catalog { index, monitor, .. } = self.catalog;
        batch.entries.sort_unstable_by_key(|(file, _)| *file);
        let entries: Vec<_> = batch.entries.into_iter().map(|(_, entry)| entry).collect();
        let draft = monitor.time("batch", || Draft::of_entries(&entries));
        drop(entries);
        let write = |tier| {
            index.store.index.change(tier, Duration::from_millis(100), |batch| draft.put(batch))
        };
        let began = Instant::now();
        while !self.in_memory.load(Relaxed) {
            match monitor.time("commit", || write(Tier::Disk)) {
                Ok(()) => return,
                Err(Error::Busy) if monitor.is_late() || monitor.check().is_err() => break,
                Err(Error::Busy) if began.elapsed() < STALL => {}
                Err(error) => {
                    if error.is_held() && !self.has_told.swap(true, Relaxed) {
                        notice("another process is holding the store; keeping new work in memory");
                    }
                    // Looking whether a suspended peer has gone on costs the next batch nothing.
                    self.in_memory.fetch_or(error != Error::Stalled, Relaxed);
                    break;
                }
            }
        }
        // Memory takes every write whose plan succeeds.
        let _ = write(Tier::Memory);
    }

    fn merge(&self, merge: Merge) {
        let Catalog { index, monitor, .. } = self.catalog;
        if monitor.check().is_ok() && !monitor.is_late() {
            monitor.time("merge", || index.merge(merge));
        }
    }

    fn coverage(&self, mapped: &Mapped) -> Coverage {
        let mut coverage = Coverage::default();
        let unreadable = lock(&self.unreadable);
        for file in self.catalog.snapshot().ids().filter(|file| self.is_wanted(*file)) {
            coverage.files += 1;
            match mapped.summary(file) {
                Some(summary) if summary.parsed => coverage.reused += 1,
                None if !unreadable.contains(&file) && self.catalog.monitor.is_late() => {
                    coverage.pending += 1
                }
                _ => coverage.skipped += 1,
            }
        }
        coverage.parsed = self.parsed.load(Relaxed).min(coverage.reused);
        coverage.reused -= coverage.parsed;
        coverage
    }
}

/// Gives the batch back once it is full.
fn add(batch: &Mutex<Batch>, file: FileId, entry: IndexEntry) -> Option<Batch> {
    let mut batch = lock(batch);
    batch.weight += u64::from(entry.weight());
    batch.entries.push((file, entry));
    let is_full = batch.weight >= BATCH_WEIGHT || batch.began.elapsed() >= BATCH_AGE;
    is_full.then(|| std::mem::take(&mut *batch))
}

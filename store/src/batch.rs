//! The changes of one write, and the choice of what to evict.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

/// Changes that are made together or not at all. The last change to a key wins.
#[derive(Default)]
pub struct Batch {
    pub(crate) changes: BTreeMap<Vec<u8>, Change>,
}

pub(crate) enum Change {
    Put { value: Arc<Vec<u8>>, cached: bool },
    Touch,
    Remove,
}

impl Batch {
    /// Keeps a value until it is removed.
    pub fn put(&mut self, key: &[u8], value: impl Into<Arc<Vec<u8>>>) {
        self.changes.insert(key.to_vec(), Change::Put { value: value.into(), cached: false });
    }

    /// Keeps a value until it is the least recently used, and the cache is full.
    pub fn cache(&mut self, key: &[u8], value: impl Into<Arc<Vec<u8>>>) {
        self.changes.insert(key.to_vec(), Change::Put { value: value.into(), cached: true });
    }

    /// Marks a cached value as used now.
    pub fn touch(&mut self, key: &[u8]) {
        self.changes.entry(key.to_vec()).or_insert(Change::Touch);
    }

    pub fn remove(&mut self, key: &[u8]) {
        self.changes.insert(key.to_vec(), Change::Remove);
    }

    /// The keys to drop so that these values fit the limit, with room to spare so that the next
    /// write need not look again. What this batch changes stays.
    pub(crate) fn evictions(&self, mut held: Vec<(Vec<u8>, Usage)>, limit: u64) -> Vec<Vec<u8>> {
        let total: u64 = held.iter().map(|(_, usage)| usage.cost()).sum();
        let mut excess = total.saturating_sub(limit - limit / 16);
        held.retain(|(key, usage)| usage.is_cached() && !self.changes.contains_key(key));
        held.sort_by_key(|(_, usage)| usage.used);
        let needed = |(key, usage): (Vec<u8>, Usage)| {
            let before = excess;
            excess = excess.saturating_sub(usage.cost());
            (before > 0).then_some(key)
        };
        held.into_iter().map_while(needed).collect()
    }
}

/// What eviction knows of a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Usage {
    pub(crate) size: u64,
    /// Microseconds since 1970, or 0 for a value that is never evicted.
    pub(crate) used: u64,
}

impl Usage {
    pub(crate) fn new(size: usize, cached: bool) -> Self {
        Self { size: size as u64, used: if cached { now() } else { 0 } }
    }

    pub(crate) fn never_evicted(size: usize) -> Self {
        Self { size: size as u64, used: 0 }
    }

    pub(crate) fn is_cached(self) -> bool {
        self.used != 0
    }

    pub(crate) fn touched(self) -> Self {
        Self::new(self.size as usize, self.is_cached())
    }

    /// Its share of the cache, with an allowance for its key and head.
    pub(crate) fn cost(self) -> u64 {
        if self.is_cached() { self.size + 128 } else { 0 }
    }
}

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |since| since.as_micros() as u64 | 1)
}

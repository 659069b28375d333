//! The tier that lasts as long as the process.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::batch::{Batch, Change, Usage};

/// Views share it, and a write copies it while one does. The values themselves are not copied.
#[derive(Clone, Default)]
pub(crate) struct Memory {
    pub(crate) values: BTreeMap<Vec<u8>, (Usage, Arc<Vec<u8>>)>,
}

impl Memory {
    pub(crate) fn apply(&mut self, batch: &Batch, cache_limit: u64) {
        for (key, change) in &batch.changes {
            match change {
                Change::Put { value, cached } => {
                    let usage = Usage::new(value.len(), *cached);
                    self.values.insert(key.clone(), (usage, value.clone()));
                }
                Change::Touch => {
                    if let Some((usage, _)) = self.values.get_mut(key) {
                        *usage = usage.touched();
                    }
                }
                Change::Remove => drop(self.values.remove(key)),
            }
        }
        if self.values.values().map(|(usage, _)| usage.cost()).sum::<u64>() > cache_limit {
            let held = self.values.iter().map(|(key, (usage, _))| (key.clone(), *usage));
            for key in batch.evictions(held.collect(), cache_limit) {
                self.values.remove(&key);
            }
        }
    }
}

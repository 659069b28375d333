//! Finds an entry's number by its key.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use crate::index::entry::Key;

pub(in crate::index) struct Keys {
    bytes: Vec<u8>,
    /// Open addressing over entry numbers plus one. Keys are hashes already, so this is built
    /// several times faster than a map that copies them, and every cold query builds it.
    table: OnceLock<Vec<u32>>,
    /// Unknown to whoever wrote the keys, so that they cannot be made to collide.
    multiplier: u64,
}

impl Keys {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, table: OnceLock::new(), multiplier: RandomState::new().hash_one(0) | 1 }
    }

    pub(in crate::index) fn iter(&self) -> impl Iterator<Item = Key> {
        self.all().iter().copied().map(Key)
    }

    pub(in crate::index) fn get(&self, entry: u32) -> Option<Key> {
        self.all().get(entry as usize).copied().map(Key)
    }

    pub(in crate::index) fn find(&self, key: Key) -> Option<u32> {
        let table = self.table.get_or_init(|| {
            let mut table = vec![0; (self.all().len() * 2 + 1).next_power_of_two()];
            for (key, number) in self.iter().zip(1..) {
                let place = self.probe(&table, key);
                table[place] = number;
            }
            table
        });
        table[self.probe(table, key)].checked_sub(1)
    }

    /// The place that holds this key, or the empty one where it would go.
    fn probe(&self, table: &[u32], key: Key) -> usize {
        let number = u128::from_le_bytes(key.0);
        let high = ((number >> 64) as u64).wrapping_mul(self.multiplier);
        let hash = (number as u64 ^ high).wrapping_mul(self.multiplier);
        let mut place = (hash >> 32) as usize & (table.len() - 1);
        while table[place].checked_sub(1).is_some_and(|entry| self.get(entry) != Some(key)) {
            place = (place + 1) & (table.len() - 1);
        }
        place
    }

    fn all(&self) -> &[[u8; 16]] {
        self.bytes.as_chunks().0
    }
}

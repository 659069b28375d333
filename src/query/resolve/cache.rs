//! Remembers results that wait on no look-up, and so need none of the care that `memo` takes.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = work();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }

    pub(super) fn has(&self, key: &K) -> bool {
        self.0.borrow().contains_key(key)
    }

    pub(super) fn retain(&self, is_kept: impl Fn(&V) -> bool) {
        self.0.borrow_mut().retain(|_, value| is_kept(value));
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

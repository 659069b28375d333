//! Symbols of one snapshot compare by their place in it.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::query::target::Symbol;

impl Symbol {
    pub(crate) fn name(&self) -> &str {
        self.facts.name(self.definition().name)
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.file, self.id).cmp(&(other.file, other.id))
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file, self.id).hash(state);
    }
}

//! Finds a snapshot's files by the last part of their paths. A request may build this for the sake of
//! one import, so it is two flat lists with no allocation for each name.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::source::{FileId, Snapshot, file_name};

/// A hash table with chains.
pub(super) struct ByFileName {
    /// By bucket, its first file.
    first: Vec<Option<FileId>>,
    /// By file, the next in its bucket.
    next: Vec<Option<FileId>>,
}

impl ByFileName {
    pub(super) fn new(snapshot: &Snapshot) -> Self {
        let buckets = snapshot.len().next_power_of_two();
        let files = (0..snapshot.len() as u32).into_par_iter().with_min_len(4096);
        let bucket_of = |file| bucket(file_name(snapshot.path(FileId(file))), buckets);
        let places: Vec<_> = files.map(bucket_of).collect();
        let (mut first, mut next) = (vec![None; buckets], vec![None; places.len()]);
        for (file, place) in places.into_iter().enumerate().rev() {
            next[file] = first[place].replace(FileId(file as u32));
        }
        Self { first, next }
    }

    /// Every file of this name, in path order, and perhaps a few others.
    pub(super) fn likely_named(&self, name: &[u8]) -> impl Iterator<Item = FileId> {
        let first = self.first[bucket(name, self.first.len())];
        std::iter::successors(first, |file| self.next[file.0 as usize])
    }
}

/// `buckets` is a power of two.
fn bucket(name: &[u8], buckets: usize) -> usize {
    FxBuildHasher.hash_one(name) as usize & (buckets - 1)
}

//! Finds a snapshot's files by a name in their paths: their own, or their folder's. A request may build
//! this for the sake of one import, so it is two flat lists with no allocation for each name.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::source::{FileId, Snapshot, file_name, folder};

/// A hash table with chains.
pub(super) struct ByName {
    /// By bucket, its first file.
    first: Vec<Option<FileId>>,
    /// By file, the next in its bucket.
    next: Vec<Option<FileId>>,
}

impl ByName {
    pub(super) fn of_file(snapshot: &Snapshot) -> Self {
        Self::new(snapshot, |file| file_name(snapshot.path(file)))
    }

    /// With several roots, the files at the top of the first go by that root's name.
    pub(super) fn of_folder(snapshot: &Snapshot) -> Self {
        let top = snapshot.first_root().map_or(&b""[..], |root| file_name(folder(root)));
        Self::new(snapshot, |file| match file_name(folder(snapshot.path(file))) {
            b"" => top,
            name => name,
        })
    }

    fn new<'a>(snapshot: &Snapshot, name_of: impl Fn(FileId) -> &'a [u8] + Sync) -> Self {
        let buckets = snapshot.len().next_power_of_two();
        let files = (0..snapshot.len() as u32).into_par_iter().with_min_len(4096);
        let places: Vec<_> = files.map(|file| bucket(name_of(FileId(file)), buckets)).collect();
        let (mut first, mut next) = (vec![None; buckets], vec![None; places.len()]);
        for (file, place) in places.into_iter().enumerate().rev() {
            next[file] = first[place].replace(FileId(file as u32));
        }
        Self { first, next }
    }

    /// Every file under this name, in path order, and perhaps a few others.
    pub(super) fn likely_named(&self, name: &[u8]) -> impl Iterator<Item = FileId> {
        let first = self.first[bucket(name, self.first.len())];
        std::iter::successors(first, |file| self.next[file.0 as usize])
    }
}

/// `buckets` is a power of two.
fn bucket(name: &[u8], buckets: usize) -> usize {
    FxBuildHasher.hash_one(name) as usize & (buckets - 1)
}

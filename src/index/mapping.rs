//! Which entry serves each file of a snapshot, and which files each entry serves.

use std::sync::{Arc, Mutex, Weak};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::entry::Key;
use super::holdings::{EntryAddress, Holdings};
use super::lock;
use super::segment::{Keys, SegmentId};
use crate::lang::may_be_component;
use crate::source::{FileId, Snapshot};

const NO_FILE: u32 = u32::MAX;

pub(super) struct Mapping {
    pub(super) snapshot: Arc<Snapshot>,
    /// By file. `None` where the blob id is not known.
    pub(super) keys: Arc<Vec<Option<Key>>>,
    /// The files that no entry serves.
    pub(super) missing: Vec<FileId>,
    /// The segments that addresses refer to.
    pub(super) segments: Vec<SegmentId>,
    addresses: Vec<Option<EntryAddress>>,
    /// By segment and entry, a file that it serves; empty for a segment that serves none.
    first: Vec<Vec<u32>>,
    /// By file, another with the same entry.
    next: Vec<u32>,
}

impl Mapping {
    fn new(snapshot: Arc<Snapshot>, keys: Arc<Vec<Option<Key>>>, holdings: &Holdings) -> Self {
        let tables: Vec<_> = holdings.segments.iter().map(|segment| segment.keys().ok()).collect();
        let mut first = vec![Vec::new(); tables.len()];
        let (mut addresses, mut next) = (vec![None; keys.len()], vec![NO_FILE; keys.len()]);
        let mut missing = Vec::new();
        // Entries lie in path order, so each is most likely just after the one before.
        let mut guess = EntryAddress { segment: 0, entry: 0 };
        for (file, key) in keys.iter().enumerate() {
            let guessed =
                tables.get(guess.segment as usize).and_then(|keys| (*keys)?.get(guess.entry));
            let find = |key| {
                let found = |(keys, segment): (&Option<_>, _)| {
                    Some(EntryAddress { segment, entry: Keys::find((*keys)?, key)? })
                };
                if guessed == Some(key) {
                    Some(guess)
                } else {
                    tables.iter().zip(0..).find_map(found)
                }
            };
            let Some(address) = key.and_then(find) else {
                missing.push(FileId(file as u32));
                continue;
            };
            guess = EntryAddress { entry: address.entry + 1, ..address };
            addresses[file] = Some(address);
            let first = &mut first[address.segment as usize];
            if first.is_empty() {
                first.resize(holdings.segment(address).entries() as usize, NO_FILE);
            }
            next[file] = std::mem::replace(&mut first[address.entry as usize], file as u32);
        }
        Self { snapshot, keys, missing, segments: holdings.ids(), addresses, first, next }
    }

    pub(super) fn key(&self, file: FileId) -> Option<Key> {
        *self.keys.get(file.0 as usize)?
    }

    pub(super) fn address(&self, file: FileId) -> Option<EntryAddress> {
        *self.addresses.get(file.0 as usize)?
    }

    /// The places of the segments that serve any file.
    pub(super) fn segments_in_use(&self) -> impl Iterator<Item = usize> {
        (0..self.first.len()).filter(|place| !self.first[*place].is_empty())
    }

    /// The files that an entry serves, in no order.
    pub(super) fn files(&self, place: usize, entry: u32) -> impl Iterator<Item = FileId> {
        let link = |file: &u32| Some(FileId(*file)).filter(|file| file.0 != NO_FILE);
        let first = self.first[place].get(entry as usize).and_then(link);
        std::iter::successors(first, move |file| link(&self.next[file.0 as usize]))
    }

    /// The files that a segment serves, in no order.
    pub(super) fn all_files(&self, place: usize) -> impl Iterator<Item = FileId> {
        (0..self.first[place].len() as u32).flat_map(move |entry| self.files(place, entry))
    }

    /// Whether no blob id has been learned since its keys were made.
    fn has_current_keys(&self) -> bool {
        self.missing
            .iter()
            .all(|file| self.key(*file).is_some() || self.snapshot.blob(*file).is_none())
    }
}

/// The mappings that a long-lived index made last.
#[derive(Default)]
pub(super) struct Recent {
    kept: Mutex<Vec<Arc<Mapping>>>,
    /// The last one used, until `flush` takes it.
    pub(super) unflushed: Mutex<Option<Arc<Mapping>>>,
    templates: Mutex<(Weak<Snapshot>, Arc<[FileId]>)>,
}

impl Recent {
    /// The files that may be components, by their names. A server asks this of one snapshot often.
    pub(super) fn templates(&self, snapshot: &Arc<Snapshot>) -> Arc<[FileId]> {
        let (known_for, files) = &mut *lock(&self.templates);
        if known_for.as_ptr() != Arc::as_ptr(snapshot) {
            *files = snapshot.ids().filter(|file| may_be_component(snapshot.path(*file))).collect();
            *known_for = Arc::downgrade(snapshot);
        }
        files.clone()
    }

    /// `changed` has the keys of files that were found to differ from the snapshot.
    pub(super) fn map(
        &self,
        snapshot: &Arc<Snapshot>,
        changed: &FxHashMap<FileId, Key>,
        holdings: &Holdings,
    ) -> Arc<Mapping> {
        let known =
            lock(&self.kept).iter().find(|kept| Arc::ptr_eq(&kept.snapshot, snapshot)).cloned();
        let known = known.filter(|known| changed.is_empty() && known.has_current_keys());
        let mapping = match known {
            Some(known) if known.segments == holdings.ids() && known.missing.is_empty() => known,
            Some(known) => Arc::new(Mapping::new(snapshot.clone(), known.keys.clone(), holdings)),
            None => Arc::new(Mapping::new(
                snapshot.clone(),
                Arc::new(keys_of(snapshot, changed)),
                holdings,
            )),
        };
        if changed.is_empty() {
            // One of the working tree, and one of a commit.
            let kind = |mapping: &Mapping| std::mem::discriminant(&mapping.snapshot.revision());
            let mut kept = lock(&self.kept);
            kept.retain(|older| kind(older) != kind(&mapping));
            kept.push(mapping.clone());
        }
        *lock(&self.unflushed) = Some(mapping.clone());
        mapping
    }
}

fn keys_of(snapshot: &Snapshot, changed: &FxHashMap<FileId, Key>) -> Vec<Option<Key>> {
    let key = |file| Some(Key::new(snapshot.blob(FileId(file))?, snapshot.path(FileId(file))));
    let files = (0..snapshot.len() as u32).into_par_iter().with_min_len(4096);
    let mut keys: Vec<_> = files.map(key).collect();
    changed.iter().for_each(|(file, key)| keys[file.0 as usize] = Some(*key));
    keys
}

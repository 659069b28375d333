//! Checks every stored byte, and recomputes the snapshot's entries to find false ones.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use speedread_store::{Error, Part, Tier};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::area::Area;
use super::catalog::Catalog;
use super::entry::{IndexEntry, Key, Summary};
use super::gc::unless_discarded;
use super::holdings::Holdings;
use super::segment::Segment;
use super::terms::Term;
use super::upkeep::PATIENCE;
use crate::error::Result;
use crate::facts::Extractor;

#[derive(Default)]
pub(crate) struct Verified {
    /// Entries that were recomputed and compared.
    pub(crate) checked: u64,
    /// Those of them that were false.
    pub(crate) wrong: u64,
    /// Imported entries that could not be checked, being of files that the snapshot lacks.
    pub(crate) dropped: u64,
    /// Store files and etag snapshots that failed a checksum.
    pub(crate) damaged: u64,
    /// Whether indexing again would only restore what was there.
    pub(crate) needs_indexing: bool,
}

/// What the snapshot's stored entries should be.
struct Recomputed {
    fingerprints: FxHashMap<Key, u64>,
    /// Whether every file of the snapshot has a stored entry.
    is_complete: bool,
}

impl Catalog<'_> {
    /// Leaves only what is checked or was computed here. Derived values and memos all go, since
    /// false facts may have gone into them.
    pub(crate) fn verify(&self) -> Result<Verified> {
        let store = &self.index.store;
        self.release();
        let damaged = damage_in(&store.index)? + damage_in(&store.etags)?;
        let fingerprints = Fingerprints(RandomState::new().hash_one(0));
        let Recomputed { fingerprints: truth, is_complete: was_complete } =
            self.recompute(fingerprints)?;
        let mut wrong = FxHashSet::default();
        for segment in &Holdings::open(self.index).segments {
            let stored = unless_discarded(fingerprints.of_segment(segment))?;
            let is_false =
                |(key, print): &(Key, u64)| truth.get(key).is_some_and(|truth| truth != print);
            wrong.extend(stored.into_iter().filter(is_false).map(|(key, _)| key));
        }
        let removed = unless_discarded(self.index.retain(PATIENCE, |key, used| {
            !wrong.contains(&key) && (truth.contains_key(&key) || !used.is_imported())
        }))?;
        unless_discarded(self.index.forget(&[Area::Derived, Area::Memo], Duration::ZERO))?;
        let (checked, wrong) = (truth.len() as u64, wrong.len() as u64);
        let needs_indexing = was_complete || wrong > 0 || self.index.store.was_damaged();
        let damaged = damaged.max(self.index.store.was_damaged().into());
        Ok(Verified {
            checked,
            wrong,
            dropped: removed.saturating_sub(wrong),
            damaged,
            needs_indexing,
        })
    }

    fn recompute(&self, fingerprints: Fingerprints) -> Result<Recomputed> {
        let mapping = self.remap()?.mapping;
        self.release();
        let mut seen = FxHashSet::default();
        let is_stored =
            |file: &_| mapping.address(*file).is_some() && seen.insert(mapping.key(*file));
        let files: Vec<_> = self.snapshot().ids().filter(is_stored).collect();
        let done = AtomicU64::new(0);
        let recompute = |id: &_| {
            self.monitor.check()?;
            let file = self.snapshot().file(*id);
            let entry = IndexEntry::read(&file, mapping.key(*id), |_, text| {
                self.monitor.count_parsed();
                Extractor::for_path(file.path()).extract(text)
            });
            self.monitor.progress(done.fetch_add(1, Relaxed) + 1, files.len() as u64);
            Ok(entry.ok().map(|entry| (entry.key, fingerprints.of_entry(&entry))))
        };
        let truth =
            files.par_iter().map(recompute).filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(Recomputed { fingerprints: truth, is_complete: mapping.missing.is_empty() })
    }
}

/// Reads every value, removes those that fail, and counts them.
fn damage_in(part: &Part) -> Result<u64> {
    match part.check(PATIENCE) {
        Err(Error::Damaged(_)) => return Ok(1),
        checked => unless_discarded(checked)?,
    }
    let Some(view) = part.read(Tier::Disk) else { return Ok(0) };
    let mut keys = unless_discarded(view.keys(&[]))?;
    keys.retain(|key| matches!(view.bytes(key), Err(Error::Damaged(_))));
    drop(view);
    if !keys.is_empty() {
        unless_discarded(
            part.change(Tier::Disk, PATIENCE, |batch| {
                keys.iter().for_each(|key| batch.remove(key))
            }),
        )?;
    }
    Ok(keys.len() as u64)
}

/// A sum of hashes, so that an entry's postings can be met in any order. Its seed is random, so
/// that no false entry can be made to add up.
#[derive(Clone, Copy)]
struct Fingerprints(u64);

impl Fingerprints {
    fn of_entry(self, entry: &IndexEntry) -> u64 {
        let trigrams = entry.trigrams.iter().map(|trigram| (Term((*trigram).into()), 0));
        let postings = trigrams.chain(entry.terms.iter().copied());
        let rest = self.of_rest(Some(entry.summary), entry.weight(), &entry.facts);
        postings.fold(rest, |sum, (term, payload)| sum.wrapping_add(self.of_posting(term, payload)))
    }

    fn of_segment(self, segment: &Segment) -> speedread_store::Result<Vec<(Key, u64)>> {
        let rows = segment.rows()?;
        let mut prints = Vec::new();
        for (key, entry) in segment.keys()?.iter().zip(0..) {
            prints.push((
                key,
                self.of_rest(rows.summary(entry), rows.weight(entry), &segment.facts(entry)?),
            ));
        }
        segment.each_list(|term, postings| {
            for posting in postings {
                let (_, sum) = &mut prints[posting.entry as usize];
                *sum = sum.wrapping_add(self.of_posting(term, posting.payload));
            }
        })?;
        Ok(prints)
    }

    fn of_posting(self, term: Term, payload: u32) -> u64 {
        xxh3_64_with_seed(&(u128::from(term.0) << 32 | u128::from(payload)).to_le_bytes(), self.0)
    }

    fn of_rest(self, summary: Option<Summary>, weight: u32, facts: &[u8]) -> u64 {
        xxh3_64_with_seed(
            facts,
            xxh3_64_with_seed(format!("{summary:?} {weight}").as_bytes(), self.0),
        )
    }
}

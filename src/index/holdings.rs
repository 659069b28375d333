//! The segments that the store holds at one moment, and putting segments there.
//! A segment stands alone, so one that is lost, or held twice, costs only time.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustc_hash::FxHashMap;
use speedread_store::{Batch, Result, Tier, View};

use super::area::Area;
use super::entry::{IndexEntry, Key};
use super::segment::{self, Segment, SegmentId, Tables};
use super::{Index, lock};
use crate::facts::Facts;

/// What the store holds at one moment. It has a read transaction open, so it should last no longer
/// than a request.
pub(super) struct Holdings {
    /// Largest first.
    pub(super) segments: Vec<Segment>,
    /// Where each segment lies.
    pub(super) tiers: Vec<Tier>,
    views: Vec<(Tier, View)>,
}

pub(super) type TableCache = Mutex<FxHashMap<SegmentId, Arc<Tables>>>;

/// Where an entry lies among the holdings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EntryAddress {
    pub(super) segment: u32,
    pub(super) entry: u32,
}

impl Holdings {
    /// Leaves out whatever cannot be read.
    pub(super) fn open(index: &Index) -> Self {
        let view = |tier| Some((tier, index.store.index.read(tier)?));
        let views: Vec<_> = Tier::ALL.into_iter().filter_map(view).collect();
        let mut tables = lock(&index.tables);
        let mut found = Vec::new();
        for (tier, view) in &views {
            for key in view.keys(&Area::Segment.key(&[])).unwrap_or_default() {
                let Ok(id) = key[1..].try_into().map(u64::from_be_bytes).map(SegmentId) else {
                    continue;
                };
                let Ok(Some(value)) = view.get(&key) else { continue };
                let segment = Segment::open(id, value, tables.get(&id).cloned());
                found.extend(segment.map(|segment| (segment, *tier)));
            }
        }
        found.sort_by_key(|(segment, _)| (Reverse(segment.size()), segment.id));
        *tables = found.iter().map(|(segment, _)| (segment.id, segment.tables().clone())).collect();
        let (segments, tiers) = found.into_iter().unzip();
        Self { segments, tiers, views }
    }

    pub(super) fn views(&self) -> impl Iterator<Item = &View> {
        self.views.iter().map(|(_, view)| view)
    }

    pub(super) fn ids(&self) -> Vec<SegmentId> {
        self.segments.iter().map(|segment| segment.id).collect()
    }

    pub(super) fn size(&self) -> u64 {
        self.segments.iter().map(|segment| segment.size() as u64).sum()
    }

    pub(super) fn segment(&self, address: EntryAddress) -> &Segment {
        &self.segments[address.segment as usize]
    }

    pub(super) fn find(&self, key: Key) -> Option<EntryAddress> {
        self.segments.iter().zip(0..).find_map(|(segment, place)| {
            Some(EntryAddress { segment: place, entry: segment.keys().ok()?.find(key)? })
        })
    }

    pub(super) fn facts(&self, key: Key) -> Option<Facts> {
        let address = self.find(key)?;
        Facts::decode(&self.segment(address).facts(address.entry).ok()?)
    }

    /// One for each entry of the segment at this place.
    pub(super) fn uses(&self, place: usize) -> Vec<Use> {
        let segment = &self.segments[place];
        let view = self.views.iter().find(|(tier, _)| *tier == self.tiers[place]);
        let bytes = view.and_then(|(_, view)| view.bytes(&uses_key(segment.id)).ok()?);
        let bytes = bytes.unwrap_or_default();
        let mut uses: Vec<_> =
            bytes.as_chunks().0.iter().map(|word| Use(u32::from_le_bytes(*word))).collect();
        uses.resize(segment.entries() as usize, Use::now(Origin::Imported));
        uses
    }
}

/// When an entry was last used, in seconds since 1970. The lowest bit says that it was imported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use(u32);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Computed,
    Imported,
}

impl Use {
    pub(super) fn now(origin: Origin) -> Self {
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Self(
            u32::try_from(seconds).unwrap_or(u32::MAX) & !1 | u32::from(origin == Origin::Imported),
        )
    }

    pub(super) fn is_imported(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn renewed(self, now: Self) -> Self {
        Self(now.0 & !1 | self.0 & 1)
    }

    pub(super) fn is_within(self, period: Duration, now: Self) -> bool {
        u64::from(now.0.saturating_sub(self.0)) < period.as_secs()
    }
}

/// A segment on its way to the store.
pub(super) struct Draft {
    id: SegmentId,
    bytes: Arc<Vec<u8>>,
    uses: Vec<Use>,
}

impl Draft {
    pub(super) fn new(bytes: impl Into<Arc<Vec<u8>>>, uses: Vec<Use>) -> Self {
        let bytes = bytes.into();
        Self { id: SegmentId::of(&bytes), bytes, uses }
    }

    pub(super) fn of_entries(entries: &[IndexEntry]) -> Self {
        Self::new(segment::from_entries(entries), vec![Use::now(Origin::Computed); entries.len()])
    }

    pub(super) fn put(&self, batch: &mut Batch) {
        batch.put(&segment_key(self.id), self.bytes.clone());
        put_uses(batch, self.id, &self.uses);
    }
}

pub(super) fn is_held(view: &View, id: SegmentId) -> Result<bool> {
    Ok(view.get(&segment_key(id))?.is_some())
}

pub(super) fn put_uses(batch: &mut Batch, id: SegmentId, uses: &[Use]) {
    batch.put(&uses_key(id), uses.iter().flat_map(|used| used.0.to_le_bytes()).collect::<Vec<_>>());
}

pub(super) fn remove(batch: &mut Batch, id: SegmentId) {
    batch.remove(&segment_key(id));
    batch.remove(&uses_key(id));
}

fn segment_key(id: SegmentId) -> Vec<u8> {
    Area::Segment.key(&id.0.to_be_bytes())
}

fn uses_key(id: SegmentId) -> Vec<u8> {
    Area::Uses.key(&id.0.to_be_bytes())
}

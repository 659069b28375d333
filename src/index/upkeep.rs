//! Keeps segments few and the store small: merging by size, and dropping what was used longest ago.

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashSet;
use speedread_store::{Result, Tier};

use super::area::Area;
use super::cache::USE_GRAIN;
use super::entry::Key;
use super::holdings::{self, Draft, Holdings, Origin, Use};
use super::mapping::Mapping;
use super::segment::{self, Compression};
use super::{Index, wire};
use crate::monitor::notice;

/// How long a command that was asked to change the store waits for each write.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);
/// This many segments of one size class become one.
const FAN_IN: usize = 8;
/// A segment this large is merged no further, since a merge is made in memory.
const FULL: usize = 24 << 20;
const MAX_MERGE: usize = 96 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Merge {
    /// Those merges that are due and take a few milliseconds, if no peer is writing.
    Cheap,
    Due,
    /// Every segment that is not full.
    All,
}

/// The size that the store's segments are held to.
#[derive(Clone, Copy)]
pub(super) struct Cap {
    bytes: u64,
    /// What was used this recently stays regardless.
    grace: Duration,
}

impl Cap {
    pub(super) fn from_environment() -> Self {
        let usual = Self { bytes: 256 << 20, grace: USE_GRAIN * 3 };
        let Some(text) = std::env::var_os("SPEEDREAD_STORE_CAP").filter(|text| !text.is_empty())
        else {
            return usual;
        };
        text.to_str().and_then(parse_size).map_or_else(
            || {
                notice("ignoring SPEEDREAD_STORE_CAP; write a size such as 500M or 2G");
                usual
            },
            |bytes| Self { bytes, grace: Duration::ZERO },
        )
    }

    /// The separate limit on memos, derived values and facts without postings.
    pub(super) fn for_cache(self) -> u64 {
        self.bytes
    }
}

fn parse_size(text: &str) -> Option<u64> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = ["", "K", "M", "G"].iter().position(|known| unit.eq_ignore_ascii_case(known))?;
    digits.parse::<u64>().ok()?.checked_mul(1 << (10 * power))
}

impl Index {
    pub(super) fn merge(&self, merge: Merge) {
        let Ok(_alone) = self.builder.merging.try_lock() else { return };
        let patience = if merge == Merge::Cheap { Duration::ZERO } else { Duration::from_secs(2) };
        loop {
            let holdings = Holdings::open(self);
            let Some(group) = Tier::ALL.into_iter().find_map(|tier| choose(&holdings, tier, merge))
            else {
                return;
            };
            if self.replace(&holdings, &group, patience, |_, _| true) != Ok(true) {
                return;
            }
        }
    }

    /// Puts one segment, of the entries to `keep`, in the stead of those at these places in one
    /// tier. False if a peer has replaced any of them meanwhile.
    pub(super) fn replace(
        &self,
        holdings: &Holdings,
        places: &[usize],
        patience: Duration,
        keep: impl Fn(Key, Use) -> bool,
    ) -> Result<bool> {
        let sources: Vec<_> = places.iter().map(|place| &holdings.segments[*place]).collect();
        let (mut picks, mut uses, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (source, segment) in sources.iter().enumerate() {
            let entries = segment.keys()?.iter().zip(holdings.uses(places[source])).zip(0..);
            for ((key, used), entry) in entries {
                if keep(key, used) && segment.rows()?.summary(entry).is_some() && seen.insert(key) {
                    picks.push((source, entry));
                    uses.push(used);
                }
            }
        }
        let draft = Draft::new(segment::rewrite(&sources, &picks, Compression::Quick)?, uses);
        self.store.index.write(holdings.tiers[places[0]], patience, |view, batch| {
            for segment in &sources {
                if !holdings::is_held(view, segment.id)? {
                    return Ok(false);
                }
            }
            sources.iter().for_each(|segment| holdings::remove(batch, segment.id));
            if !picks.is_empty() {
                draft.put(batch);
            }
            Ok(true)
        })
    }

    /// Drops every entry that is not one to `keep`, a segment at a time, and counts them.
    pub(super) fn retain(
        &self,
        patience: Duration,
        keep: impl Fn(Key, Use) -> bool,
    ) -> Result<u64> {
        let mut dropped = 0;
        loop {
            let holdings = Holdings::open(self);
            let mut doomed = None;
            for (place, segment) in holdings.segments.iter().enumerate() {
                let entries = segment.keys()?.iter().zip(holdings.uses(place));
                let count = entries.filter(|(key, used)| !keep(*key, *used)).count();
                if count > 0 {
                    doomed = Some((place, count as u64));
                    break;
                }
            }
            let Some((place, count)) = doomed else { return Ok(dropped) };
            if self.replace(&holdings, &[place], patience, &keep)? {
                dropped += count;
            }
        }
    }

    /// Once the store is over its cap, and over twice what had to stay last time, drops the
    /// entries that were used longest ago. Those of this snapshot stay.
    pub(super) fn enforce_cap(&self, mapping: &Mapping) {
        let holdings = Holdings::open(self);
        if holdings.size() <= self.cap.bytes
            || holdings.size() <= self.floor(&holdings).saturating_mul(2)
        {
            return;
        }
        let Ok(_turn) = self.try_turn() else { return };
        let Ok((doomed, floor)) = self.least_used(&holdings, mapping) else { return };
        drop(holdings);
        if self.retain(Duration::ZERO, |key, _| !doomed.contains(&key)).is_ok() {
            self.merge(Merge::Cheap);
            // Without the record, the next query only works it out again.
            let _ = self.store.index.write_anywhere(Duration::ZERO, |_, batch| {
                batch.put(
                    &Area::Floor.key(&[]),
                    [self.cap.bytes, floor].map(u64::to_le_bytes).concat(),
                );
                Ok(())
            });
        }
    }

    /// How many bytes had to stay when this cap was last enforced.
    fn floor(&self, holdings: &Holdings) -> u64 {
        let floors = holdings.views().filter_map(|view| {
            let record = view.bytes(&Area::Floor.key(&[])).ok()??;
            let record = &mut &record[..];
            if wire::take_u64(record)? != self.cap.bytes {
                return None;
            }
            wire::take_u64(record)
        });
        floors.max().unwrap_or(0)
    }

    /// The entries to drop, and the size of those that must stay.
    fn least_used(&self, holdings: &Holdings, mapping: &Mapping) -> Result<(FxHashSet<Key>, u64)> {
        let needed: FxHashSet<Key> = mapping.keys.iter().flatten().copied().collect();
        let (now, mut floor, mut spare) = (Use::now(Origin::Computed), 0.0, Vec::new());
        for (place, segment) in holdings.segments.iter().enumerate() {
            let rows = segment.rows()?;
            let weight = |entry| f64::from(rows.weight(entry)).max(1.0);
            let scale = segment.size() as f64 / (0..segment.entries()).map(weight).sum::<f64>();
            for ((key, used), entry) in segment.keys()?.iter().zip(holdings.uses(place)).zip(0..) {
                if needed.contains(&key) || used.is_within(self.cap.grace, now) {
                    floor += weight(entry) * scale;
                } else {
                    spare.push((used, key, weight(entry) * scale));
                }
            }
        }
        spare.sort_by_key(|(used, ..)| std::cmp::Reverse(*used));
        let mut room = self.cap.bytes as f64 * 0.75 - floor;
        let doomed = spare.into_iter().filter_map(|(_, key, size)| {
            room -= size;
            (room < 0.0).then_some(key)
        });
        Ok((doomed.collect(), floor as u64))
    }
}

/// The places of segments to merge. Each byte is merged once for each size class it passes.
fn choose(holdings: &Holdings, tier: Tier, merge: Merge) -> Option<Vec<usize>> {
    let size = |place: usize| holdings.segments[place].size();
    let (least, largest) = match merge {
        Merge::Cheap => (FAN_IN, 512 << 10),
        Merge::Due => (FAN_IN, FULL),
        Merge::All => (2, FULL),
    };
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for place in (0..holdings.segments.len())
        .filter(|place| holdings.tiers[*place] == tier && size(*place) < largest)
    {
        let class = if merge == Merge::All { 0 } else { (size(place) >> 13).max(1).ilog(FAN_IN) };
        classes.entry(class).or_default().push(place);
    }
    let mut group = classes.into_values().find(|group| group.len() >= least)?;
    let mut total = 0;
    group.retain(|place| {
        total += size(*place);
        total <= MAX_MERGE
    });
    Some(group)
}

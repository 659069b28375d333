//! Facts, compressed a run of entries at a time: neighbours share most of their names.
//! A pack holds each entry's encoded facts after their length.

use std::cell::RefCell;
use std::ops::Range;

use speedread_store::Result;

use super::{Directory, Section, Segment, SegmentId, load};
use crate::index::wire;
use crate::varint;

/// Small enough to decompress for the sake of one file.
const TARGET: usize = 48 << 10;
const LIMIT: usize = 64 << 20;

/// The pack that this thread decompressed last.
struct LastPack {
    segment: SegmentId,
    pack: usize,
    bytes: Vec<u8>,
}

thread_local! {
    /// A pass over many files meets each pack many times running.
    static LAST: RefCell<Option<LastPack>> = const { RefCell::new(None) };
}

impl Segment {
    /// An entry's encoded facts. Empty if it has none, or its pack does not hold what it should.
    pub(in crate::index) fn facts(&self, entry: u32) -> Result<Vec<u8>> {
        let packs = self.packs()?;
        let Some(pack) = packs.find(entry.into()) else { return Ok(Vec::new()) };
        let bytes = match LAST.take() {
            Some(last) if last.segment == self.id && last.pack == pack => last.bytes,
            _ => wire::decompress(&self.pack(pack)?, LIMIT).unwrap_or_default(),
        };
        let mut rest = &bytes[..];
        let before = u64::from(entry) - packs.first(pack).unwrap_or(0);
        let facts = std::iter::from_fn(|| varint::take_sized(&mut rest)).nth(before as usize);
        let facts = facts.unwrap_or_default().to_vec();
        LAST.set(Some(LastPack { segment: self.id, pack, bytes }));
        Ok(facts)
    }

    /// The well-filled pack that begins with this entry, and the entries in it.
    pub(super) fn pack_from(&self, entry: u32) -> Result<Option<(usize, Range<u32>)>> {
        let packs = self.packs()?;
        let is_worth_copying = |pack: &usize| {
            packs.first(*pack) == Some(entry.into()) && packs.range(*pack).len() >= TARGET / 8
        };
        Ok(packs.find(entry.into()).filter(is_worth_copying).map(|pack| {
            let end = packs.first(pack + 1).unwrap_or(u64::MAX).min(self.entries().into());
            (pack, entry..end as u32)
        }))
    }

    pub(super) fn pack(&self, pack: usize) -> Result<Vec<u8>> {
        self.read(Section::Packs, self.packs()?.range(pack))
    }

    pub(super) fn packs(&self) -> Result<&Directory> {
        load(&self.tables.packs, || self.directory(Section::PackList, Section::Packs))
    }
}

#[derive(Default)]
pub(super) struct PackWriter {
    level: i32,
    directory: Directory,
    frames: Vec<u8>,
    open: Vec<u8>,
    /// The entries in the open pack.
    entries: Range<u64>,
}

impl PackWriter {
    pub(super) fn new(level: i32) -> Self {
        Self { level, ..Self::default() }
    }

    pub(super) fn push(&mut self, facts: &[u8]) {
        if self.open.len() + facts.len() / 2 > TARGET {
            self.close();
        }
        varint::put_sized(&mut self.open, facts);
        self.entries.end += 1;
    }

    /// Takes another segment's pack as it is.
    pub(super) fn push_pack(&mut self, frame: &[u8], entries: usize) {
        self.close();
        self.entries.end += entries as u64;
        self.append(frame);
    }

    /// The pack list, and the packs.
    pub(super) fn finish(mut self) -> [Vec<u8>; 2] {
        self.close();
        [self.directory.encode(), self.frames]
    }

    fn close(&mut self) {
        if !self.entries.is_empty() {
            self.append(&wire::compress(&self.open, self.level));
            self.open.clear();
        }
    }

    fn append(&mut self, frame: &[u8]) {
        self.frames.extend_from_slice(frame);
        self.directory.0.push((self.entries.start, self.frames.len() as u32));
        self.entries.start = self.entries.end;
    }
}

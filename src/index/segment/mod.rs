//! A segment: an immutable run of entries with their facts and postings, read in pieces.
//! Its bytes may come from an artifact, so nothing here trusts them.
//!
//! ```text
//! header       where each of the seven sections ends                       (u32, little-endian)
//! keys         16 bytes per entry; an entry's number is its place here
//! rows         a summary and a weight per entry
//! languages    the names that rows refer to, each ending in a newline
//! pack list    per pack: its first entry (u64), where it ends (u32)
//! packs        zstd frames, each the facts of a run of entries
//! block list   per block: its first term (u64), where it ends (u32)
//! blocks       terms in order, each with its postings
//! ```

mod keys;
mod packs;
mod postings;
mod rows;
mod write;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use speedread_store::{Error, Result, Value};

use super::entry::Key;
use super::wire;
pub(super) use keys::Keys;
pub(super) use postings::Bitmap;
use rows::Rows;
pub(super) use write::{Compression, from_entries, rewrite};

/// A hash of the segment's bytes, so that whatever is cached under it never goes stale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SegmentId(pub(super) u64);

impl SegmentId {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(bytes))
    }
}

/// A segment as one view of the store holds it.
pub(super) struct Segment {
    pub(super) id: SegmentId,
    value: Value,
    tables: Arc<Tables>,
    bytes_read: AtomicUsize,
}

/// What has been read of a segment, which outlasts the view it was read through.
pub(super) struct Tables {
    ends: [u32; SECTIONS],
    keys: OnceLock<Keys>,
    rows: OnceLock<Rows>,
    packs: OnceLock<Directory>,
    blocks: OnceLock<Directory>,
}

#[derive(Clone, Copy)]
enum Section {
    Keys,
    Rows,
    Languages,
    PackList,
    Packs,
    BlockList,
    Blocks,
}

const SECTIONS: usize = 7;
const HEADER: usize = SECTIONS * 4;

impl Segment {
    pub(super) fn open(id: SegmentId, value: Value, tables: Option<Arc<Tables>>) -> Result<Self> {
        let tables = match tables {
            Some(tables) => tables,
            None => {
                let tables = Tables::new(&value.read(0..HEADER)?, value.size());
                Arc::new(tables.ok_or_else(|| value.condemn(MALFORMED))?)
            }
        };
        Ok(Self { id, value, tables, bytes_read: AtomicUsize::new(0) })
    }

    pub(super) fn of_bytes(bytes: Arc<Vec<u8>>) -> Result<Self> {
        Self::open(SegmentId::of(&bytes), bytes.into(), None)
    }

    pub(super) fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    pub(super) fn entries(&self) -> u32 {
        (self.tables.range(Section::Keys).len() / size_of::<Key>()) as u32
    }

    pub(super) fn size(&self) -> usize {
        self.value.size()
    }

    pub(super) fn bytes_read(&self) -> usize {
        self.bytes_read.load(Relaxed)
    }

    pub(super) fn keys(&self) -> Result<&Keys> {
        load(&self.tables.keys, || Ok(Keys::new(self.section(Section::Keys)?)))
    }

    pub(super) fn rows(&self) -> Result<&Rows> {
        load(&self.tables.rows, || {
            Ok(Rows::new(self.section(Section::Rows)?, &self.section(Section::Languages)?))
        })
    }

    /// Decodes every table and posting. Facts are checked when they are used.
    pub(super) fn check(&self) -> Result<()> {
        self.packs()?;
        self.each_list(|_, _| ())
    }

    fn section(&self, section: Section) -> Result<Vec<u8>> {
        self.read(section, 0..self.tables.range(section).len())
    }

    /// The range comes from a `Directory`, which has checked it against the section.
    fn read(&self, section: Section, range: Range<usize>) -> Result<Vec<u8>> {
        let start = self.tables.range(section).start;
        self.bytes_read.fetch_add(range.len(), Relaxed);
        self.value.read(start + range.start..start + range.end)
    }

    fn directory(&self, list: Section, pieces: Section) -> Result<Directory> {
        let directory = Directory::new(&self.section(list)?, self.tables.range(pieces).len());
        directory.ok_or_else(|| self.malformed())
    }

    fn malformed(&self) -> Error {
        self.value.condemn(MALFORMED)
    }
}

const MALFORMED: &str = "a segment is malformed";

impl Tables {
    fn new(mut header: &[u8], size: usize) -> Option<Self> {
        let mut ends = [0; SECTIONS];
        for end in &mut ends {
            *end = wire::take_u32(&mut header)?;
        }
        let (keys, rows, packs, blocks) = Default::default();
        let tables = Self { ends, keys, rows, packs, blocks };
        let entries = tables.range(Section::Keys).len() / size_of::<Key>();
        let is_sound = ends.is_sorted()
            && ends[0] as usize == HEADER + entries * size_of::<Key>()
            && ends[SECTIONS - 1] as usize == size
            && tables.range(Section::Rows).len() == entries * rows::WIDTH;
        is_sound.then_some(tables)
    }

    fn range(&self, section: Section) -> Range<usize> {
        let place = section as usize;
        let start = place.checked_sub(1).map_or(HEADER, |before| self.ends[before] as usize);
        start..self.ends[place] as usize
    }
}

fn load<T>(cell: &OnceLock<T>, read: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(table) = cell.get() {
        return Ok(table);
    }
    let table = read()?;
    Ok(cell.get_or_init(|| table))
}

/// Lists the pieces of a section: the first entry or term of each, and where it ends.
#[derive(Default)]
struct Directory(Vec<(u64, u32)>);

impl Directory {
    fn new(mut list: &[u8], section_size: usize) -> Option<Self> {
        let mut pieces = Vec::with_capacity(list.len() / 12);
        while !list.is_empty() {
            pieces.push((wire::take_u64(&mut list)?, wire::take_u32(&mut list)?));
        }
        let is_sound = pieces.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1)
            && pieces.last().map_or(0, |last| last.1 as usize) == section_size;
        is_sound.then_some(Self(pieces))
    }

    fn encode(&self) -> Vec<u8> {
        let piece =
            |(first, end): &(u64, u32)| first.to_le_bytes().into_iter().chain(end.to_le_bytes());
        self.0.iter().flat_map(piece).collect()
    }

    /// The piece that would hold this entry or term.
    fn find(&self, item: u64) -> Option<usize> {
        self.0.partition_point(|(first, _)| *first <= item).checked_sub(1)
    }

    fn first(&self, piece: usize) -> Option<u64> {
        self.0.get(piece).map(|(first, _)| *first)
    }

    fn range(&self, piece: usize) -> Range<usize> {
        let start = piece.checked_sub(1).map_or(0, |before| self.0[before].1);
        start as usize..self.0[piece].1 as usize
    }
}

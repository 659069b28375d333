//! The entries that hold each term, in blocks small enough to read for the sake of one.
//!
//! ```text
//! block    per term: its distance from the term before · list length × 2 + is a bitmap · list
//! list     a bitmap over the entries, or per entry its distance from the one after the last:
//!            trigram, token   distance
//!            name             distance × 2 + is defined
//!            word             distance · body × 4 + has docs × 2 + has names · [docs] · [names]
//! ```

use speedread_store::Result;

use super::{Directory, Section, Segment, load};
use crate::index::terms::{Field, Term};
use crate::varint;

const BLOCK: usize = 6 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::index) struct Posting {
    pub(in crate::index) entry: u32,
    pub(in crate::index) payload: u32,
}

/// A set of one segment's entries.
#[derive(Clone)]
pub(in crate::index) struct Bitmap(Vec<u8>);

impl Bitmap {
    pub(in crate::index) fn empty(entries: u32) -> Self {
        Self(vec![0; entries.div_ceil(8) as usize])
    }

    pub(in crate::index) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, byte| any | byte) == 0
    }

    pub(in crate::index) fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= theirs);
    }

    pub(in crate::index) fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub(in crate::index) fn iter(&self) -> impl Iterator<Item = u32> {
        set_bits(&self.0)
    }

    fn of(postings: &[Posting], entries: u32) -> Self {
        let mut bitmap = Self::empty(entries);
        for posting in postings {
            bitmap.0[posting.entry as usize / 8] |= 1 << (posting.entry % 8);
        }
        bitmap
    }
}

fn set_bits(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.iter().zip(0..).flat_map(|(&byte, place): (_, u32)| {
        let mut rest = byte;
        std::iter::from_fn(move || {
            if rest == 0 {
                return None;
            }
            let bit = rest.trailing_zeros();
            rest &= rest - 1;
            Some(place * 8 + bit)
        })
    })
}

impl Segment {
    /// In entry order.
    pub(in crate::index) fn postings(&self, term: Term) -> Result<Vec<Posting>> {
        let mut postings = Vec::new();
        if let Some(cursor) = self.seek(term)? {
            cursor.decode(&mut postings)?;
        }
        Ok(postings)
    }

    pub(in crate::index) fn bitmap(&self, term: Term) -> Result<Bitmap> {
        let mut postings = Vec::new();
        match self.seek(term)? {
            Some(cursor) if cursor.is_bitmap => return Ok(Bitmap(cursor.list().to_vec())),
            Some(cursor) => cursor.decode(&mut postings)?,
            None => {}
        }
        Ok(Bitmap::of(&postings, self.entries()))
    }

    pub(in crate::index) fn each_list(&self, mut each: impl FnMut(Term, &[Posting])) -> Result<()> {
        let (mut cursor, mut postings) = (Cursor::new(self, 0)?, Vec::new());
        while let Some(term) = cursor.term {
            postings.clear();
            cursor.decode(&mut postings)?;
            each(term, &postings);
            cursor.advance()?;
        }
        Ok(())
    }

    fn seek(&self, term: Term) -> Result<Option<Cursor<'_>>> {
        let Some(block) = self.blocks()?.find(term.0) else { return Ok(None) };
        let mut cursor = Cursor::new(self, block)?;
        while cursor.term.is_some_and(|at| at < term) && cursor.list.end < cursor.bytes.len() {
            cursor.advance()?;
        }
        Ok((cursor.term == Some(term)).then_some(cursor))
    }

    fn blocks(&self) -> Result<&Directory> {
        load(&self.tables.blocks, || self.directory(Section::BlockList, Section::Blocks))
    }
}

/// Walks a segment's terms in order.
pub(super) struct Cursor<'a> {
    /// `None` at the end.
    pub(super) term: Option<Term>,
    segment: &'a Segment,
    next_block: usize,
    bytes: Vec<u8>,
    list: std::ops::Range<usize>,
    is_bitmap: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(segment: &'a Segment, next_block: usize) -> Result<Self> {
        let (term, bytes, list, is_bitmap) = Default::default();
        let mut cursor = Self { term, segment, next_block, bytes, list, is_bitmap };
        cursor.advance()?;
        Ok(cursor)
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        let mut base = self.term.map_or(0, |term| term.0);
        if self.list.end == self.bytes.len() {
            let blocks = self.segment.blocks()?;
            let Some(first) = blocks.first(self.next_block) else {
                self.term = None;
                return Ok(());
            };
            self.bytes = self.segment.read(Section::Blocks, blocks.range(self.next_block))?;
            (base, self.list) = (first, 0..0);
            self.next_block += 1;
        }
        self.read_heading(base).ok_or_else(|| self.segment.malformed())
    }

    fn read_heading(&mut self, base: u64) -> Option<()> {
        let mut rest = &self.bytes[self.list.end..];
        let term = Term(base.checked_add(varint::take(&mut rest)?)?);
        let heading = usize::try_from(varint::take(&mut rest)?).ok()?;
        let (length, is_bitmap) = (heading / 2, heading % 2 == 1);
        let entries = self.segment.tables.range(Section::Keys).len() / 16;
        let is_sound = self.term < Some(term)
            && term.0 >> Term::BITS == 0
            && length <= rest.len()
            && (!is_bitmap || is_bitmap_over(&rest[..length], entries));
        let start = self.bytes.len() - rest.len();
        is_sound.then(|| {
            (self.term, self.list, self.is_bitmap) = (Some(term), start..start + length, is_bitmap);
        })
    }

    fn list(&self) -> &[u8] {
        &self.bytes[self.list.clone()]
    }

    /// Appends the postings of the term.
    pub(super) fn decode(&self, out: &mut Vec<Posting>) -> Result<()> {
        if self.is_bitmap {
            set_bits(self.list()).for_each(|entry| out.push(Posting { entry, payload: 0 }));
            return Ok(());
        }
        let field = self.term.map_or(Field::Trigram, Term::field);
        decode(field, self.list(), self.segment.entries(), out)
            .ok_or_else(|| self.segment.malformed())
    }
}

fn is_bitmap_over(bytes: &[u8], entries: usize) -> bool {
    bytes.len() == entries.div_ceil(8)
        && bytes.get(entries / 8).is_none_or(|last| last >> (entries % 8) == 0)
}

fn decode(field: Field, mut list: &[u8], entries: u32, out: &mut Vec<Posting>) -> Option<()> {
    let mut next = 0;
    while !list.is_empty() {
        let number = u32::try_from(varint::take(&mut list)?).ok()?;
        let (distance, payload) = match field {
            Field::Trigram | Field::Token => (number, 0),
            Field::Name => (number / 2, number % 2),
            Field::Word => {
                let head = varint::take(&mut list)?;
                let mut count =
                    |flag| if head & flag == 0 { Some(0) } else { list.split_off_first().copied() };
                (number, u32::from_le_bytes([(head / 4) as u8, count(2)?, count(1)?, 0]))
            }
        };
        let entry = distance.checked_add(next).filter(|entry| *entry < entries)?;
        out.push(Posting { entry, payload });
        next = entry + 1;
    }
    Some(())
}

fn encode(field: Field, postings: &[Posting], out: &mut Vec<u8>) {
    let mut next = 0;
    for &Posting { entry, payload } in postings {
        // Two of one file's names may share a hash.
        let Some(distance) = entry.checked_sub(next).map(u64::from) else { continue };
        next = entry + 1;
        match field {
            Field::Trigram | Field::Token => varint::put(out, distance),
            Field::Name => varint::put(out, distance * 2 + u64::from(payload & 1)),
            Field::Word => {
                let [body, docs, names, _] = payload.to_le_bytes();
                varint::put(out, distance);
                varint::put(
                    out,
                    u64::from(body) * 4 + u64::from(docs != 0) * 2 + u64::from(names != 0),
                );
                out.extend([docs, names].into_iter().filter(|count| *count != 0));
            }
        }
    }
}

#[derive(Default)]
pub(super) struct PostingsWriter {
    entries: u32,
    directory: Directory,
    blocks: Vec<u8>,
    block_start: usize,
    last_term: u64,
    list: Vec<u8>,
}

impl PostingsWriter {
    pub(super) fn new(entries: u32) -> Self {
        Self { entries, ..Self::default() }
    }

    /// Terms must ascend, and so must each one's postings.
    pub(super) fn push(&mut self, term: Term, postings: &[Posting]) {
        if postings.is_empty() {
            return;
        }
        let is_bitmap =
            term.field() == Field::Trigram && postings.len() > self.entries.div_ceil(8) as usize;
        self.list.clear();
        if is_bitmap {
            self.list.extend(Bitmap::of(postings, self.entries).0);
        } else {
            encode(term.field(), postings, &mut self.list);
        }
        if self.blocks.is_empty() || self.blocks.len() - self.block_start + self.list.len() > BLOCK
        {
            self.directory.0.push((term.0, 0));
            (self.block_start, self.last_term) = (self.blocks.len(), term.0);
        }
        varint::put(&mut self.blocks, term.0 - self.last_term);
        varint::put(&mut self.blocks, self.list.len() as u64 * 2 + u64::from(is_bitmap));
        self.blocks.extend_from_slice(&self.list);
        self.last_term = term.0;
        if let Some((_, end)) = self.directory.0.last_mut() {
            *end = self.blocks.len() as u32;
        }
    }

    /// The block list, and the blocks.
    pub(super) fn finish(self) -> [Vec<u8>; 2] {
        [self.directory.encode(), self.blocks]
    }
}

//! Makes a segment's bytes, from fresh entries or from those of other segments.

use speedread_store::Result;

use super::packs::PackWriter;
use super::postings::{Cursor, Posting, PostingsWriter};
use super::rows::Rows;
use super::{HEADER, Segment};
use crate::index::entry::IndexEntry;
use crate::index::terms::Term;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::index) enum Compression {
    /// Compress lightly, and copy what is compressed already.
    Quick,
    /// Compress well, so that the bytes depend on the entries and their order alone.
    Canonical,
}

impl Compression {
    fn level(self) -> i32 {
        if self == Self::Quick { 1 } else { 7 }
    }
}

pub(in crate::index) fn from_entries(entries: &[IndexEntry]) -> Vec<u8> {
    let (mut rows, mut packs) = (Rows::default(), PackWriter::new(Compression::Quick.level()));
    for entry in entries {
        rows.push(&entry.summary, entry.weight());
        packs.push(&entry.facts);
    }
    let mut postings = PostingsWriter::new(entries.len() as u32);

    let mut trigrams = Vec::with_capacity(entries.iter().map(|entry| entry.trigrams.len()).sum());
    for (entry, number) in entries.iter().zip(0u32..) {
        trigrams.extend(entry.trigrams.iter().map(|trigram| (*trigram, number)));
    }
    let split =
        |(trigram, entry): (u32, u32)| (Term(trigram.into()), Posting { entry, payload: 0 });
    invert(trigrams, 24, split, &mut postings);

    let mut terms = Vec::with_capacity(entries.iter().map(|entry| entry.terms.len()).sum());
    for (entry, number) in entries.iter().zip(0..) {
        terms.extend(
            entry.terms.iter().map(|&(term, payload)| (term, Posting { entry: number, payload })),
        );
    }
    invert(terms, Term::BITS, |pair| pair, &mut postings);

    assemble(entries.iter().flat_map(|entry| entry.key.0).collect(), rows, packs, postings)
}

/// Writes the postings of pairs that come in entry order. A radix sort keeps that order.
fn invert<T: Copy>(
    mut pairs: Vec<T>,
    term_bits: u32,
    split: impl Fn(T) -> (Term, Posting),
    writer: &mut PostingsWriter,
) {
    const DIGIT: usize = 12;
    let mut sorted = pairs.clone();
    for shift in (0..term_bits).step_by(DIGIT) {
        let digit = |pair: T| (split(pair).0.0 >> shift) as usize % (1 << DIGIT);
        let mut places = [0u32; 1 << DIGIT];
        pairs.iter().for_each(|pair| places[digit(*pair)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for pair in &pairs {
            let place = &mut places[digit(*pair)];
            sorted[*place as usize] = *pair;
            *place += 1;
        }
        std::mem::swap(&mut pairs, &mut sorted);
    }
    let mut postings = Vec::new();
    for run in pairs.chunk_by(|a, b| split(*a).0 == split(*b).0) {
        postings.clear();
        postings.extend(run.iter().map(|pair| split(*pair).1));
        writer.push(split(run[0]).0, &postings);
    }
}

/// A segment of the picked entries, in that order. A pick is a place in `sources`, and an entry
/// there that is picked once and has a summary. Merging, dropping and exporting are all this.
pub(in crate::index) fn rewrite(
    sources: &[&Segment],
    picks: &[(usize, u32)],
    compression: Compression,
) -> Result<Vec<u8>> {
    let (mut keys, mut rows) = (Vec::new(), Rows::default());
    let mut numbers: Vec<Vec<Option<u32>>> = vec![Vec::new(); sources.len()];
    for (&(place, entry), number) in picks.iter().zip(0..) {
        let source = sources[place];
        let described = source.keys()?.get(entry).zip(source.rows()?.summary(entry));
        let (key, summary) = described.ok_or_else(|| source.malformed())?;
        keys.extend(key.0);
        rows.push(&summary, source.rows()?.weight(entry));
        numbers[place].resize(source.entries() as usize, None);
        numbers[place][entry as usize] = Some(number);
    }
    let packs = repack(sources, picks, compression)?;
    let postings = merge_postings(sources, &numbers, picks.len() as u32)?;
    Ok(assemble(keys, rows, packs, postings))
}

fn repack(
    sources: &[&Segment],
    mut picks: &[(usize, u32)],
    compression: Compression,
) -> Result<PackWriter> {
    let mut packs = PackWriter::new(compression.level());
    while let Some(&(place, entry)) = picks.first() {
        let source = sources[place];
        let whole = source.pack_from(entry)?.filter(|(_, entries)| {
            let wanted = picks.iter().copied().take(entries.len());
            compression == Compression::Quick
                && wanted.eq(entries.clone().map(|entry| (place, entry)))
        });
        match &whole {
            Some((pack, entries)) => packs.push_pack(&source.pack(*pack)?, entries.len()),
            None => packs.push(&source.facts(entry)?),
        }
        picks = &picks[whole.map_or(1, |(_, entries)| entries.len())..];
    }
    Ok(packs)
}

/// `numbers` gives each source's entries their new numbers; it is empty for a source with no pick.
fn merge_postings(
    sources: &[&Segment],
    numbers: &[Vec<Option<u32>>],
    entries: u32,
) -> Result<PostingsWriter> {
    let mut cursors = Vec::new();
    for (source, numbers) in sources.iter().zip(numbers).filter(|(_, numbers)| !numbers.is_empty())
    {
        cursors.push((Cursor::new(source, 0)?, numbers));
    }
    let mut writer = PostingsWriter::new(entries);
    let (mut old, mut new) = (Vec::new(), Vec::new());
    while let Some(term) = cursors.iter().filter_map(|(cursor, _)| cursor.term).min() {
        new.clear();
        for (cursor, numbers) in cursors.iter_mut().filter(|(cursor, _)| cursor.term == Some(term))
        {
            old.clear();
            cursor.decode(&mut old)?;
            let renumber =
                |old: &Posting| Some(Posting { entry: numbers[old.entry as usize]?, ..*old });
            new.extend(old.iter().filter_map(renumber));
            cursor.advance()?;
        }
        new.sort_by_key(|posting| posting.entry);
        writer.push(term, &new);
    }
    Ok(writer)
}

fn assemble(keys: Vec<u8>, rows: Rows, packs: PackWriter, postings: PostingsWriter) -> Vec<u8> {
    let pairs = [rows.finish(), packs.finish(), postings.finish()];
    let sections: Vec<_> = std::iter::once(keys).chain(pairs.into_iter().flatten()).collect();
    let mut bytes = Vec::with_capacity(HEADER + sections.iter().map(Vec::len).sum::<usize>());
    let mut end = HEADER;
    for section in &sections {
        end += section.len();
        bytes.extend((end as u32).to_le_bytes());
    }
    sections.into_iter().for_each(|section| bytes.extend_from_slice(&section));
    bytes
}

//! A quick way to many versions of the same trees and files in git's packs.
//!
//! A version is mostly a chain of deltas on a base. gix keeps only the object that was asked for, so
//! a walk through history would inflate each base again and again. This keeps every link of a chain.
//! Whatever it cannot read is left to gix, which knows loose objects and reports damage.

use std::path::PathBuf;
use std::sync::Arc;

use gix::ObjectId;
use gix::odb::pack::data::entry::Header;
use gix::odb::pack::{Bundle, data};
use gix::zlib::{Inflate, Status};
use rustc_hash::FxHashMap;

use crate::varint;

/// A larger object is left to gix, so that a false size cannot exhaust the memory.
const LARGEST_OBJECT: usize = 64 << 20;

/// Git makes no longer chain, so this is a loop in a damaged pack.
const LONGEST_CHAIN: usize = 4096;

/// With less room than this left in its output, zlib goes on byte by byte.
const INFLATE_SLACK: usize = 320;

pub(super) struct Packs {
    /// The largest first.
    bundles: Vec<Bundle>,
    inflate: Inflate,
    cache: Cache,
}

/// A pack, by its place among the bundles, and an offset in it.
type Address = (usize, data::Offset);

impl Packs {
    /// The packs in these object folders. `cache_bytes` is how much is kept of what was read.
    pub(super) fn open(folders: &[PathBuf], hash: gix::hash::Kind, cache_bytes: usize) -> Self {
        let files =
            folders.iter().filter_map(|folder| folder.join("pack").read_dir().ok()).flatten();
        let paths = files.flatten().map(|file| file.path());
        let indexes =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "idx"));
        let mut bundles: Vec<_> = indexes.filter_map(|path| Bundle::at(path, hash).ok()).collect();
        bundles.sort_by_key(|bundle| std::cmp::Reverse(bundle.index.num_objects()));
        let cache = Cache { room: cache_bytes / 2, ..Cache::default() };
        Self { bundles, inflate: Inflate::default(), cache }
    }

    pub(super) fn read(&mut self, id: ObjectId) -> Option<Arc<Vec<u8>>> {
        let found = |(pack, bundle): (usize, &Bundle)| Some((pack, offset_of(bundle, id)?));
        let (pack, mut offset) = self.bundles.iter().enumerate().find_map(found)?;
        let bundle = &self.bundles[pack];
        let mut deltas = Vec::new();
        let mut object = loop {
            if let Some(object) = self.cache.get((pack, offset)) {
                break object;
            }
            let entry = bundle.pack.entry(offset).ok()?;
            let base = match entry.header {
                Header::OfsDelta { base_distance } => {
                    entry.checked_base_pack_offset(base_distance)?
                }
                Header::RefDelta { base_id } => offset_of(bundle, base_id)?,
                Header::Commit | Header::Tree | Header::Blob | Header::Tag => {
                    let object = inflated(&bundle.pack, &entry, &mut self.inflate)?;
                    break self.cache.keep((pack, offset), Arc::new(object));
                }
            };
            if deltas.len() == LONGEST_CHAIN {
                return None;
            }
            deltas.push((offset, entry));
            offset = base;
        };
        for (offset, entry) in deltas.into_iter().rev() {
            let delta = inflated(&bundle.pack, &entry, &mut self.inflate)?;
            object = self.cache.keep((pack, offset), Arc::new(apply(&object, &delta)?));
        }
        Some(object)
    }
}

fn offset_of(bundle: &Bundle, id: ObjectId) -> Option<data::Offset> {
    bundle.index.lookup(id).map(|place| bundle.index.pack_offset_at_index(place))
}

fn inflated(pack: &data::File, entry: &data::Entry, inflate: &mut Inflate) -> Option<Vec<u8>> {
    let size =
        usize::try_from(entry.decompressed_size).ok().filter(|&size| size <= LARGEST_OBJECT)?;
    let compressed = pack.entry_slice(entry.data_offset..pack.data_len() as u64)?;
    let mut bytes = vec![0; size + INFLATE_SLACK];
    inflate.reset();
    let (status, _, written) = inflate.once(compressed, &mut bytes).ok()?;
    bytes.truncate(size);
    (status == Status::StreamEnd && written == size).then_some(bytes)
}

/// ```text
/// delta  = size(base) size(result) (copy | insert)*     size = 7 bits a byte, the lowest first
/// copy   = 1sssoooo, then a byte for each set bit: four of the offset, three of the length
/// insert = 0nnnnnnn, then that many bytes
/// ```
fn apply(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let base_size = usize::try_from(varint::take(&mut delta)?).ok()?;
    let size = usize::try_from(varint::take(&mut delta)?).ok()?;
    if base_size != base.len() || size > LARGEST_OBJECT {
        return None;
    }
    let mut result = Vec::with_capacity(size);
    while let Some(&command) = delta.split_off_first() {
        let piece = if command & 0x80 == 0 {
            delta.split_off(..usize::from(command))?
        } else {
            let offset = take_sparse(&mut delta, command & 0x0f)?;
            let length = take_sparse(&mut delta, command >> 4 & 0x07)?;
            base.get(offset..)?.get(..if length == 0 { 1 << 16 } else { length })?
        };
        if result.len() + piece.len() > size {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == size).then_some(result)
}

/// A little-endian number of which only the bytes with a set bit in `present` are written.
fn take_sparse(delta: &mut &[u8], present: u8) -> Option<usize> {
    let mut number = 0;
    for place in (0..4).filter(|place| present >> place & 1 == 1) {
        number |= usize::from(*delta.split_off_first()?) << (8 * place);
    }
    Some(number)
}

/// Two generations. When the young one is full the old one is dropped, less what was used again.
#[derive(Default)]
struct Cache {
    young: FxHashMap<Address, Arc<Vec<u8>>>,
    old: FxHashMap<Address, Arc<Vec<u8>>>,
    young_bytes: usize,
    /// How many bytes one generation may hold.
    room: usize,
}

impl Cache {
    fn get(&mut self, address: Address) -> Option<Arc<Vec<u8>>> {
        if let Some(object) = self.young.get(&address) {
            return Some(Arc::clone(object));
        }
        let object = self.old.remove(&address)?;
        Some(self.keep(address, object))
    }

    fn keep(&mut self, address: Address, object: Arc<Vec<u8>>) -> Arc<Vec<u8>> {
        if self.young_bytes > self.room {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += object.capacity();
        self.young.insert(address, Arc::clone(&object));
        object
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_copies_and_inserts_and_a_damaged_one_gives_nothing() {
        let delta = b"\x06\x05\x91\x02\x03\x02XY";
        assert_eq!(apply(b"abcdef", delta).as_deref(), Some(&b"cdeXY"[..]));
        assert_eq!(apply(b"abcde", delta), None);
        for length in 0..delta.len() {
            assert_eq!(apply(b"abcdef", &delta[..length]), None);
        }
        assert_eq!(apply(b"abcdef", b"\x06\x05\x91\x04\x05"), None);
    }
}

//! How values lie in redb's tables, each record under a checksum that redb would not check.
//!
//! ```text
//! meta    "meta"                 → checksum, format, file id, bytes cached       (u64, little-endian)
//! heads   key                    → checksum, size, last use, digest, and the value if it is small
//! chunks  xxh3-128(key), number  → checksum, up to CHUNK bytes of the value
//! ```
//!
//! A checksum covers the record's key and the file's id, and a chunk's covers its value's digest.
//! The head gives the size, so a missing chunk shows.

use std::ops::Range;

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

use crate::FORMAT;
use crate::batch::{Batch, Change, Usage};
use crate::error::{Error, Result, from_redb};

type Bytes = &'static [u8];
const META: TableDefinition<Bytes, Bytes> = TableDefinition::new("meta");
const HEADS: TableDefinition<Bytes, Bytes> = TableDefinition::new("heads");
const CHUNKS: TableDefinition<Bytes, Bytes> = TableDefinition::new("chunks");
const META_KEY: &[u8] = b"meta";

/// Just under a power of two, which is what redb rounds a page up to.
const CHUNK: usize = (16 << 10) - 64;
const INLINE: u64 = 1 << 10;

/// The records as one read transaction sees them.
pub(crate) struct Records {
    id: u64,
    cached: u64,
    heads: ReadOnlyTable<Bytes, Bytes>,
    chunks: ReadOnlyTable<Bytes, Bytes>,
}

pub(crate) struct Head {
    pub(crate) usage: Usage,
    digest: u64,
    inline: Vec<u8>,
}

impl Records {
    pub(crate) fn open(transaction: &ReadTransaction) -> Result<Self> {
        let meta = transaction.open_table(META).map_err(from_redb)?;
        let record = meta.get(META_KEY).map_err(from_redb)?;
        let fields = record.and_then(|record| Some(numbers(unseal(0, record.value())?)?.0));
        let [format, id, cached] =
            fields.ok_or_else(|| Error::damaged("it has no valid header"))?;
        if format > FORMAT.into() {
            return Err(Error::Newer);
        }
        let heads = transaction.open_table(HEADS).map_err(from_redb)?;
        let chunks = transaction.open_table(CHUNKS).map_err(from_redb)?;
        Ok(Self { id, cached, heads, chunks })
    }

    /// Lays out an empty file.
    pub(crate) fn create(transaction: &redb::WriteTransaction, id: u64) -> Result<()> {
        RecordWriter::open(transaction, id, 0)?.finish(transaction)
    }

    pub(crate) fn head(&self, key: &[u8]) -> Result<Option<Head>> {
        let Some(record) = self.heads.get(key).map_err(from_redb)? else { return Ok(None) };
        Head::decode(self.id, key, record.value()).map(Some).ok_or_else(bad_checksum)
    }

    pub(crate) fn keys(&self, prefix: &[u8]) -> Result<Vec<Vec<u8>>> {
        let mut keys = Vec::new();
        for record in self.heads.range(prefix..).map_err(from_redb)? {
            let (key, _) = record.map_err(from_redb)?;
            if !key.value().starts_with(prefix) {
                break;
            }
            keys.push(key.value().to_vec());
        }
        Ok(keys)
    }

    /// The range must lie within the value.
    pub(crate) fn read(&self, key: &[u8], head: &Head, range: Range<usize>) -> Result<Vec<u8>> {
        if head.chunks() == 0 {
            return head.inline.get(range).map(<[u8]>::to_vec).ok_or_else(bad_checksum);
        }
        let mut bytes = Vec::with_capacity(range.len());
        for number in range.start / CHUNK..range.end.div_ceil(CHUNK) {
            let name = chunk_key(key, number);
            let record = self.chunks.get(&name[..]).map_err(from_redb)?;
            let record = record.ok_or_else(|| Error::damaged("a block is missing"))?;
            let start = number * CHUNK;
            let part = range.start.saturating_sub(start)..(range.end - start).min(CHUNK);
            let chunk = unseal(seed(self.id ^ head.digest, &name), record.value());
            bytes.extend(chunk.and_then(|chunk| chunk.get(part)).ok_or_else(bad_checksum)?);
        }
        Ok(bytes)
    }

    /// Makes the changes in a transaction that began where these records stand.
    pub(crate) fn apply(
        &self,
        transaction: &redb::WriteTransaction,
        batch: &Batch,
        cache_limit: u64,
    ) -> Result<()> {
        let mut writer = RecordWriter::open(transaction, self.id, self.cached)?;
        for (key, change) in &batch.changes {
            match change {
                Change::Put { value, cached } => writer.put(key, value, *cached)?,
                Change::Touch => writer.touch(key)?,
                Change::Remove => writer.remove(key)?,
            }
        }
        if writer.cached > cache_limit {
            let held = writer.usages()?;
            writer.cached = held.iter().map(|(_, usage)| usage.cost()).sum();
            for key in batch.evictions(held, cache_limit) {
                writer.remove(&key)?;
            }
        }
        writer.finish(transaction)
    }
}

struct RecordWriter<'a> {
    id: u64,
    cached: u64,
    heads: Table<'a, Bytes, Bytes>,
    chunks: Table<'a, Bytes, Bytes>,
}

impl<'a> RecordWriter<'a> {
    fn open(transaction: &'a redb::WriteTransaction, id: u64, cached: u64) -> Result<Self> {
        let heads = transaction.open_table(HEADS).map_err(from_redb)?;
        let chunks = transaction.open_table(CHUNKS).map_err(from_redb)?;
        Ok(Self { id, cached, heads, chunks })
    }

    fn put(&mut self, key: &[u8], value: &[u8], cached: bool) -> Result<()> {
        self.remove(key)?;
        let usage = Usage::new(value.len(), cached);
        let mut head = Head { usage, digest: xxh3_64(value), inline: Vec::new() };
        if head.chunks() == 0 {
            head.inline = value.to_vec();
        }
        for (number, chunk) in value.chunks(CHUNK).take(head.chunks()).enumerate() {
            let name = chunk_key(key, number);
            let record = seal(seed(self.id ^ head.digest, &name), &[], chunk);
            self.chunks.insert(&name[..], &record[..]).map_err(from_redb)?;
        }
        self.cached += usage.cost();
        self.put_head(key, &head)
    }

    fn put_head(&mut self, key: &[u8], head: &Head) -> Result<()> {
        let fields = [head.usage.size, head.usage.used, head.digest];
        let record = seal(seed(self.id, key), &fields, &head.inline);
        self.heads.insert(key, &record[..]).map(drop).map_err(from_redb)
    }

    fn touch(&mut self, key: &[u8]) -> Result<()> {
        let record = self.heads.get(key).map_err(from_redb)?;
        match record.and_then(|record| Head::decode(self.id, key, record.value())) {
            Some(head) => self.put_head(key, &Head { usage: head.usage.touched(), ..head }),
            None => Ok(()),
        }
    }

    /// Trusts no head for the number of chunks, so that it can remove a damaged value.
    fn remove(&mut self, key: &[u8]) -> Result<()> {
        let Some(record) = self.heads.remove(key).map_err(from_redb)? else { return Ok(()) };
        if let Some(head) = Head::decode(self.id, key, record.value()) {
            self.cached = self.cached.saturating_sub(head.usage.cost());
        }
        let mut number = 0;
        while self.chunks.remove(&chunk_key(key, number)[..]).map_err(from_redb)?.is_some() {
            number += 1;
        }
        Ok(())
    }

    fn usages(&self) -> Result<Vec<(Vec<u8>, Usage)>> {
        let mut usages = Vec::new();
        for record in self.heads.iter().map_err(from_redb)? {
            let (key, record) = record.map_err(from_redb)?;
            let head = Head::decode(self.id, key.value(), record.value());
            usages.extend(head.map(|head| (key.value().to_vec(), head.usage)));
        }
        Ok(usages)
    }

    fn finish(self, transaction: &redb::WriteTransaction) -> Result<()> {
        let record = seal(0, &[FORMAT.into(), self.id, self.cached], &[]);
        let mut meta = transaction.open_table(META).map_err(from_redb)?;
        meta.insert(META_KEY, &record[..]).map(drop).map_err(from_redb)
    }
}

impl Head {
    fn decode(id: u64, key: &[u8], record: &[u8]) -> Option<Self> {
        let ([size, used, digest], inline) = numbers(unseal(seed(id, key), record)?)?;
        Some(Self { usage: Usage { size, used }, digest, inline: inline.to_vec() })
    }

    fn chunks(&self) -> usize {
        if self.usage.size <= INLINE { 0 } else { (self.usage.size as usize).div_ceil(CHUNK) }
    }
}

fn chunk_key(key: &[u8], number: usize) -> [u8; 20] {
    let mut name = [0; 20];
    name[..16].copy_from_slice(&xxh3_128(key).to_be_bytes());
    name[16..].copy_from_slice(&(number as u32).to_be_bytes());
    name
}

fn seed(salt: u64, key: &[u8]) -> u64 {
    xxh3_64_with_seed(key, salt)
}

fn seal(seed: u64, fields: &[u64], bytes: &[u8]) -> Vec<u8> {
    let mut record = vec![0; 8];
    record.extend(fields.iter().flat_map(|field| field.to_le_bytes()));
    record.extend_from_slice(bytes);
    let checksum = xxh3_64(&record[8..]) ^ seed;
    record[..8].copy_from_slice(&checksum.to_le_bytes());
    record
}

fn unseal(seed: u64, record: &[u8]) -> Option<&[u8]> {
    let ([checksum], body) = numbers(record)?;
    (checksum == xxh3_64(body) ^ seed).then_some(body)
}

fn numbers<const N: usize>(bytes: &[u8]) -> Option<([u64; N], &[u8])> {
    let (fields, rest) = bytes.split_at_checked(N * 8)?;
    let (fields, _) = fields.as_chunks();
    Some((std::array::from_fn(|place| u64::from_le_bytes(fields[place])), rest))
}

fn bad_checksum() -> Error {
    Error::damaged("a checksum does not match")
}

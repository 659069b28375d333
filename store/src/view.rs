//! Reading one tier as it stood at one moment. Damage that a read meets is dealt with here.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::batch::{Usage, now};
use crate::disk::Disk;
use crate::error::{Error, Result, guarded};
use crate::identity::Identity;
use crate::memory::Memory;
use crate::records::{Head, Records};

pub struct View(Source);

enum Source {
    Memory(Arc<Memory>),
    Disk(Arc<OpenFile>),
}

struct OpenFile {
    records: Records,
    disk: Arc<Disk>,
    identity: Identity,
}

impl OpenFile {
    fn read<T>(&self, read: impl FnOnce(&Records) -> Result<T>) -> Result<T> {
        guarded(|| read(&self.records)).inspect_err(|error| self.report(error))
    }

    fn report(&self, error: &Error) {
        self.disk.report_value(self.identity, error);
    }
}

impl View {
    pub(crate) fn of_memory(memory: Arc<Memory>) -> Self {
        Self(Source::Memory(memory))
    }

    pub(crate) fn of_disk(records: Records, disk: Arc<Disk>, identity: Identity) -> Self {
        Self(Source::Disk(Arc::new(OpenFile { records, disk, identity })))
    }

    /// Finds a value, without reading it.
    pub fn get(&self, key: &[u8]) -> Result<Option<Value>> {
        Ok(match &self.0 {
            Source::Memory(memory) => memory
                .values
                .get(key)
                .map(|(usage, bytes)| Value { usage: *usage, body: Body::Memory(bytes.clone()) }),
            Source::Disk(file) => file.read(|records| records.head(key))?.map(|head| Value {
                usage: head.usage,
                body: Body::Disk { file: file.clone(), key: key.to_vec(), head },
            }),
        })
    }

    /// A whole value.
    pub fn bytes(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.get(key)?.map(|value| value.bytes()).transpose()
    }

    /// The keys that begin so, in order.
    pub fn keys(&self, prefix: &[u8]) -> Result<Vec<Vec<u8>>> {
        match &self.0 {
            Source::Memory(memory) => {
                Ok(memory.values.keys().filter(|key| key.starts_with(prefix)).cloned().collect())
            }
            Source::Disk(file) => file.read(|records| records.keys(prefix)),
        }
    }

    /// Treats the tier as damaged, because what it holds makes no sense to the caller.
    pub fn condemn(&self, cause: &str) -> Error {
        let error = Error::damaged(cause);
        if let Source::Disk(file) = &self.0 {
            file.report(&error);
        }
        error
    }
}

/// A value of any size, which can be read in pieces.
pub struct Value {
    usage: Usage,
    body: Body,
}

enum Body {
    Memory(Arc<Vec<u8>>),
    Disk { file: Arc<OpenFile>, key: Vec<u8>, head: Head },
}

/// A value that no store holds yet.
impl From<Arc<Vec<u8>>> for Value {
    fn from(bytes: Arc<Vec<u8>>) -> Self {
        Self { usage: Usage::never_evicted(bytes.len()), body: Body::Memory(bytes) }
    }
}

impl Value {
    pub fn size(&self) -> usize {
        self.usage.size as usize
    }

    /// How long ago a cached value was written or touched.
    pub fn idle(&self) -> Option<Duration> {
        let idle = || Duration::from_micros(now().saturating_sub(self.usage.used));
        self.usage.is_cached().then(idle)
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.read(0..self.size())
    }

    /// A range that the value does not have counts as damage.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<u8>> {
        if range.start > range.end || range.end > self.size() {
            return Err(self.condemn("an offset is out of range"));
        }
        match &self.body {
            Body::Memory(bytes) => Ok(bytes[range].to_vec()),
            Body::Disk { file, key, head } => file.read(|records| records.read(key, head, range)),
        }
    }

    /// As [`View::condemn`].
    pub fn condemn(&self, cause: &str) -> Error {
        let error = Error::damaged(cause);
        if let Body::Disk { file, .. } = &self.body {
            file.report(&error);
        }
        error
    }
}

//! Waiting for locks with a deadline, so that a suspended peer cannot hang this process.

use std::fs::File;
use std::io;
use std::ops::Bound;
use std::time::{Duration, Instant};

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

/// Repeats `attempt` until it gives true. Fails with `TimedOut` past the deadline.
pub(crate) fn retry_until<E: From<io::Error>>(
    deadline: Instant,
    mut attempt: impl FnMut() -> Result<bool, E>,
) -> Result<(), E> {
    let mut pause = Duration::from_micros(100);
    while !attempt()? {
        if Instant::now() >= deadline {
            return Err(io::Error::from(io::ErrorKind::TimedOut).into());
        }
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(4));
    }
    Ok(())
}

/// redb's file backend, but each wait for a lock ends after `patience`.
#[derive(Debug)]
pub(crate) struct PatientFile {
    file: FileBackend,
    patience: Duration,
}

impl PatientFile {
    pub(crate) fn new(file: File, patience: Duration) -> Self {
        Self { file: FileBackend::new(file), patience }
    }
}

type Outcome<T> = Result<T, BackendError>;

impl StorageBackend for PatientFile {
    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        retry_until(Instant::now() + self.patience, || self.try_lock_range(start, end))
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        retry_until(Instant::now() + self.patience, || self.try_lock_shared_range(start, end))
    }

    fn len(&self) -> Outcome<u64> {
        self.file.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Outcome<()> {
        self.file.read(offset, out)
    }

    fn set_len(&self, len: u64) -> Outcome<()> {
        self.file.set_len(len)
    }

    fn sync_data(&self) -> Outcome<()> {
        self.file.sync_data()
    }

    fn write(&self, offset: u64, data: &[u8]) -> Outcome<()> {
        self.file.write(offset, data)
    }

    fn close(&self) -> Outcome<()> {
        self.file.close()
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        self.file.try_lock_range(start, end)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        self.file.try_lock_shared_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        self.file.unlock_range(start, end)
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        self.file.query_lock_range(start, end)
    }
}

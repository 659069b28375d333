//! One redb file that several processes share: creating, opening and discarding it.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use redb::{ConcurrencyMode, Database, ReadOnlyDatabase, ReadableDatabase};

use crate::error::{Error, Result, from_redb, guarded};
use crate::home::{Home, Trouble};
use crate::identity::Identity;
use crate::lock::Lock;
use crate::patience::{Patience, PatientFile};
use crate::records::Records;

/// How long a reader waits for its turn to mend the file after a killed writer.
const MEND_PATIENCE: Duration = Duration::from_secs(1);
/// How long a reader stays away after it has failed.
const SHUN: Duration = Duration::from_secs(5);

pub(crate) struct Disk {
    home: Arc<Home>,
    name: &'static str,
    /// A damaged value of a precious part is given up alone, rather than with the whole file.
    worth: Worth,
    state: Mutex<State>,
    reading: Patience,
    writing: Patience,
}

#[derive(Default)]
struct State {
    reader: Option<ReadOnlyDatabase>,
    /// The file that was at the path when last looked.
    seen: Option<Identity>,
    shunned_until: Option<Instant>,
}

/// What the loss of a part's values would cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Worth {
    /// Only time.
    Recomputable,
    /// They cannot be computed again.
    Precious,
}

impl Disk {
    pub(crate) fn new(home: Arc<Home>, name: &'static str, worth: Worth) -> Self {
        let (state, reading, writing) = Default::default();
        Self { home, name, worth, state, reading, writing }
    }

    pub(crate) fn path(&self) -> Option<PathBuf> {
        Some(self.home.folder()?.join(format!("{}.redb", self.name)))
    }

    /// The latest records, through a read-only handle. `None` if there are none to be had.
    pub(crate) fn read(&self) -> Option<(Records, Identity)> {
        let path = self.path()?;
        let identity = self.look(&path)?;
        if self.state().shunned_until.is_some_and(|until| Instant::now() < until) {
            return None;
        }
        let mut records = self.begin_read(&path);
        if matches!(records, Err(Error::Interrupted)) {
            records =
                self.write(MEND_PATIENCE, |_, _| Ok(())).and_then(|()| self.begin_read(&path));
        }
        let failed = |error: &Error| {
            // A file that has been removed meanwhile is no cause to keep away from the next.
            if self.look(&path).is_none() && matches!(error, Error::Unavailable(_)) {
                return;
            }
            if error.is_held() {
                let message = format!(
                    "{} is held by another process; reading the files instead",
                    path.display()
                );
                self.home.tell(Trouble::Busy, &message);
            }
            if !matches!(error, Error::Damaged(_)) {
                self.state().shunned_until = Some(Instant::now() + SHUN);
            }
            self.report(identity, error);
        };
        Some((records.inspect_err(failed).ok()?, identity))
    }

    fn begin_read(&self, path: &Path) -> Result<Records> {
        let mut state = self.state();
        guarded(|| {
            let reader = match state.reader.take() {
                Some(reader) => reader,
                None => {
                    let file = PatientFile::new(File::open(path)?, &self.reading);
                    builder(2 << 20).open_read_only_with_backend(file).map_err(from_redb)?
                }
            };
            let records = Records::open(&reader.begin_read().map_err(from_redb)?)?;
            state.reader = Some(reader);
            self.reading.restore();
            Ok(records)
        })
    }

    /// Checks the path, because a handle goes on working after its file is deleted.
    fn look(&self, path: &Path) -> Option<Identity> {
        let mut state = self.state();
        let identity = Identity::at(path).ok();
        if state.seen.is_some() && state.seen != identity {
            *state = State::default();
            let message = format!("{} was removed while in use; starting afresh", path.display());
            self.home.tell(Trouble::Removed, &message);
        }
        state.seen = identity;
        identity
    }

    /// Runs `work` as the only writer. A writable handle is open for no longer than that.
    pub(crate) fn write<T>(
        &self,
        patience: Duration,
        work: impl FnOnce(&mut Database, Identity) -> Result<T>,
    ) -> Result<T> {
        let path = self.path().ok_or_else(|| Error::Unavailable("there is none".to_owned()))?;
        let prepare = || -> Result<_> {
            let lock = self.take_lock(patience)?;
            if self.look(&path).is_none() {
                guarded(|| self.create(&path))?;
            }
            let file = File::options().read(true).write(true).open(&path)?;
            Ok((lock, Identity::of(&file)?, file))
        };
        let prepared = match prepare() {
            // The folder may have been removed midway. Taking the lock makes it again.
            Err(Error::Unavailable(_)) if !path.exists() => prepare(),
            prepared => prepared,
        };
        let (_lock, identity, file) = prepared.inspect_err(|error| self.tell(&path, error))?;
        self.look(&path);
        let result = guarded(|| {
            // Opening for writing changes the file, and would make a new database of an empty one.
            match self.begin_read(&path) {
                Ok(_) | Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
            let file = PatientFile::new(file, &self.writing);
            let mut database = builder(16 << 20).create_with_backend(file).map_err(from_redb)?;
            work(&mut database, identity)
        });
        result.inspect(|_| self.writing.restore()).inspect_err(|error| self.report(identity, error))
    }

    pub(crate) fn erase(&self, patience: Duration) -> Result<()> {
        let Some(path) = self.path().filter(|path| path.exists()) else { return Ok(()) };
        let _lock = self.take_lock(patience)?;
        *self.state() = State::default();
        Ok(fs::remove_file(path)?)
    }

    /// Whoever waits holds the gate, so that a peer that writes back to back must let it in.
    fn take_lock(&self, patience: Duration) -> Result<Lock> {
        let deadline = Instant::now() + patience;
        let _gate = self.home.lock(&format!("{}.gate", self.name), deadline)?;
        self.home.lock(&format!("{}.lock", self.name), deadline)
    }

    /// A kill during creation leaves a file that cannot be opened, so it gets its name last.
    fn create(&self, path: &Path) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        let prefix = format!("{}.new", self.name);
        for leftover in fs::read_dir(folder)?.flatten() {
            if leftover.file_name().to_string_lossy().starts_with(&prefix) {
                fs::remove_file(leftover.path())?;
            }
        }
        let (file, name) =
            tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?.into_parts();
        let file = PatientFile::new(file, &self.writing);
        let database = builder(1 << 20).create_with_backend(file).map_err(from_redb)?;
        let transaction = database.begin_write().map_err(from_redb)?;
        Records::create(&transaction, RandomState::new().hash_one(Instant::now()))?;
        transaction.commit().map_err(from_redb)?;
        database.close().map_err(from_redb)?;
        name.persist_noclobber(path).map_err(io::Error::from)?;
        if self.worth == Worth::Precious && cfg!(unix) {
            File::open(folder)?.sync_all()?;
        }
        Ok(())
    }

    /// Deals with a failure to read one value.
    pub(crate) fn report_value(&self, identity: Identity, error: &Error) {
        match (error, self.path()) {
            (Error::Damaged(cause), Some(path)) if self.worth == Worth::Precious => {
                let message = format!("{} is damaged ({cause}); a value is lost", path.display());
                self.home.tell(Trouble::Damaged, &message);
            }
            _ => self.report(identity, error),
        }
    }

    /// Tells the user, and discards the file if it is damaged and no peer has replaced it yet.
    fn report(&self, identity: Identity, error: &Error) {
        let Some(path) = self.path() else { return };
        self.tell(&path, error);
        let mut state = self.state();
        state.reader = None;
        if matches!(error, Error::Damaged(_))
            && Identity::at(&path).is_ok_and(|current| current == identity)
        {
            state.seen = None;
            if fs::remove_file(&path).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
                state.shunned_until = Some(Instant::now() + SHUN * 1000);
            }
        }
    }

    fn tell(&self, path: &Path, error: &Error) {
        let path = path.display();
        match error {
            Error::Busy | Error::Stalled => {}
            Error::Damaged(cause) => {
                self.home.tell(
                    Trouble::Damaged,
                    &format!("{path} is damaged ({cause}); starting afresh"),
                );
            }
            _ => {
                let message = format!("cannot use {path}: {error}; keeping new work in memory");
                self.home.tell(Trouble::Unusable, &message);
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn builder(cache_size: usize) -> redb::Builder {
    let mut builder = Database::builder();
    builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(cache_size);
    builder
}

//! The folder that the store lives in: choosing it, locking in it, and telling of its troubles.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use crate::FORMAT;
use crate::error::{Error, Result};
use crate::lock::{Lock, Sightings};
use crate::patience::retry_until;

pub(crate) struct Home {
    candidates: Vec<PathBuf>,
    chosen: OnceLock<Option<PathBuf>>,
    /// Why none of the candidates can be written.
    refusal: OnceLock<String>,
    notify: fn(&str),
    told: Mutex<Vec<Trouble>>,
    sightings: Sightings,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    Unusable,
    /// Unusable because writing is forbidden, which is passed over in silence.
    ReadOnly,
    Busy,
    Damaged,
    Removed,
}

impl Home {
    pub(crate) fn new(candidates: Vec<PathBuf>, notify: fn(&str)) -> Self {
        Self {
            candidates,
            chosen: OnceLock::new(),
            refusal: OnceLock::new(),
            notify,
            told: Mutex::default(),
            sightings: Sightings::default(),
        }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.chosen.get_or_init(|| self.choose()).as_deref()
    }

    pub(crate) fn refusal(&self) -> Option<&str> {
        self.folder();
        self.refusal.get().map(String::as_str)
    }

    /// The first folder that can be written; failing that, one that can at least be read.
    fn choose(&self) -> Option<PathBuf> {
        let (mut refusal, mut is_read_only) = (None, true);
        for folder in &self.candidates {
            match prepare(folder) {
                Ok(created) => {
                    // A sandbox refuses every command alike. The one that moves house says so.
                    if created && let Some(refusal) = refusal {
                        (self.notify)(&format!("{refusal}; using {}", folder.display()));
                    }
                    return Some(folder.clone());
                }
                Err(error) => {
                    is_read_only &= matches!(error, Error::Forbidden(_));
                    let folder = folder.display();
                    refusal.get_or_insert(format!("cannot use the store in {folder}: {error}"));
                }
            }
        }
        let refusal = refusal?;
        let refusal = self.refusal.get_or_init(|| refusal);
        if is_read_only {
            // An agent in a read-only sandbox would pay for this notice on every run, and could do
            // nothing about it.
            self.told
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend([Trouble::ReadOnly, Trouble::Unusable]);
        }
        self.tell(Trouble::Unusable, &format!("{refusal}; keeping new work in memory"));
        self.candidates.iter().find(|folder| format_of(folder) == Some(FORMAT)).cloned()
    }

    /// Takes the lock of this name. It waits until the deadline, but not for a suspended holder.
    pub(crate) fn lock(&self, name: &str, deadline: Instant) -> Result<Lock> {
        let folder = self.folder().ok_or_else(|| Error::Unavailable("there is none".to_owned()))?;
        prepare(folder)?;
        let file = Arc::new(open_private(&folder.join(name))?);
        let mut lock = None;
        retry_until(deadline, Error::Busy, || {
            lock = Lock::try_take(&file)?;
            if lock.is_none() && self.sightings.watch(name, &file) {
                return Err(Error::Stalled);
            }
            Ok(lock.is_some())
        })?;
        self.sightings.forget(name);
        lock.ok_or(Error::Busy)
    }

    /// Tells of a read-only store after all.
    pub(crate) fn tell_if_read_only(&self) {
        if let Some(refusal) = self.refusal()
            && self.has_told(Trouble::ReadOnly)
        {
            (self.notify)(&format!("{refusal}; nothing was stored"));
        }
    }

    pub(crate) fn has_told(&self, trouble: Trouble) -> bool {
        self.told.lock().unwrap_or_else(PoisonError::into_inner).contains(&trouble)
    }

    pub(crate) fn tell(&self, trouble: Trouble, message: &str) {
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        if !told.contains(&trouble) {
            told.push(trouble);
            (self.notify)(message);
        }
    }
}

/// Makes sure that the folder exists, is of this format and can be written. True if it is new.
fn prepare(folder: &Path) -> Result<bool> {
    let format = format_of(folder);
    if format.is_some_and(|format| format > FORMAT) {
        return Err(Error::Newer);
    }
    let created = !folder.is_dir();
    if created {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
    }
    if format.is_none() && !folder.join(".gitignore").exists() {
        // The user may have put the store inside a working tree.
        open_private(&folder.join(".gitignore"))?.write_all(b"*\n")?;
    }
    let mut file = open_private(&folder.join("format"))?;
    if format.is_none() {
        let line = format!("{FORMAT}\n");
        file.write_all(line.as_bytes())?;
        file.set_len(line.len() as u64)?;
    }
    Ok(created)
}

/// The format stands in plain text too, so that it can be read whatever becomes of redb's.
fn format_of(folder: &Path) -> Option<u32> {
    fs::read_to_string(folder.join("format")).ok()?.trim().parse().ok()
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

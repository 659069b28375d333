//! Sorts redb's failures, panics included, into the few that call for different action.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("another process is holding it")]
    Busy,
    /// A writer was killed. Opening the file for writing mends it.
    #[error("a write was cut short")]
    Interrupted,
    #[error("{0}")]
    Damaged(String),
    #[error("a newer version of speedread wrote it")]
    Newer,
    #[error("{0}")]
    Unavailable(String),
}

impl Error {
    pub(crate) fn damaged(cause: &str) -> Self {
        Self::Damaged(cause.to_owned())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::TimedOut => Self::Busy,
            ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

pub(crate) fn from_redb(error: impl Into<redb::Error>) -> Error {
    use redb::Error::*;
    match error.into() {
        Io(error) => error.into(),
        RepairAborted => Error::Interrupted,
        DatabaseAlreadyOpen | TransactionInProgress | LockProtocolMismatch => Error::Busy,
        error @ (PreviousIo | DatabaseClosed | Unsupported | Backend(_)) => {
            Error::Unavailable(error.to_string())
        }
        error => Error::Damaged(error.to_string()),
    }
}

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs code that panics on a damaged file, and keeps that panic off stderr.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    if !std::thread::panicking() {
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !GUARDED.get() {
                    report(info);
                }
            }));
        });
    }
    let outer = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    result.unwrap_or_else(|_| Err(Error::damaged("a page is malformed")))
}

//! The process's own resources: stacks, worker threads and open files.

use std::num::NonZeroUsize;

use crate::error::{Error, Result};

/// Deeply nested source recurses deeply. Pages of a stack that are never touched cost nothing.
pub(super) const STACK: usize = 64 << 20;

/// Runs `work` on a stack as large as a worker's. `None` if it panicked or could not start.
/// Panics are printed, but for those that the store reports as damage.
pub(super) fn on_roomy_stack<T: Send + 'static>(work: fn() -> T) -> Option<T> {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::index::is_catching_panics() {
            print_panic(panic);
        }
    }));
    let thread = std::thread::Builder::new().name("speedread".into()).stack_size(STACK);
    thread.spawn(work).map_err(crate::monitor::notice).ok()?.join().ok()
}

pub(super) fn prepare_workers() -> Result<()> {
    raise_open_file_limit();
    rayon::ThreadPoolBuilder::new()
        .num_threads(thread_count()?)
        .stack_size(STACK)
        .build_global()
        .map_err(|error| {
            Error::new(format!("cannot start worker threads: {error}"))
                .hint("set SPEEDREAD_THREADS lower")
        })
}

/// Zero leaves the choice to rayon.
fn thread_count() -> Result<usize> {
    let Some(value) = std::env::var_os("SPEEDREAD_THREADS").filter(|value| !value.is_empty())
    else {
        return Ok(0);
    };
    let count = value.to_str().and_then(|text| text.parse::<NonZeroUsize>().ok());
    count.map(NonZeroUsize::get).ok_or_else(|| {
        Error::new(format!("SPEEDREAD_THREADS is {value:?}")).hint("give a whole number from 1")
    })
}

/// macOS starts a process with 256, which git's packs and a watcher soon use up.
#[cfg(unix)]
fn raise_open_file_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    /// The most that macOS accepts, whatever its hard limit says.
    const WANTED: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(WANTED, |most| most.min(WANTED));
    if limit.current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}

#[cfg(not(unix))]
fn raise_open_file_limit() {}

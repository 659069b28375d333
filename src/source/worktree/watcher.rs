//! Tells which folders have changed, through inotify. It has no thread and writes nothing.
//!
//! The kernel queues an event before the call that caused it returns. So emptying the queue when a
//! request arrives is a fence: every write that ended before the request is among the events read.

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bstr::{BString, ByteSlice};
use rustc_hash::{FxHashMap, FxHashSet};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::sweep::{ChangedFolders, FolderChange};

/// Bounds how long the two kinds of write that raise no event go unseen: one through a mapping that
/// is still open, and one through a hard link made from outside the tree.
const SWEEP_EVERY: Duration = Duration::from_secs(30);
/// A writer can fill the queue as fast as it is read. By this many events a sweep is as quick.
const MAX_EVENTS: usize = 1 << 15;

const EVENTS: WatchFlags = WatchFlags::MODIFY
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::ONLYDIR)
    .union(WatchFlags::DONT_FOLLOW)
    .union(WatchFlags::EXCL_UNLINK);

pub(super) struct Watcher {
    queue: OwnedFd,
    /// Becomes ready when anything is mounted or unmounted, which inotify does not report.
    mounts: File,
    watches: Mutex<Watches>,
    last_sweep: Instant,
    is_sweeping: bool,
    /// Whether the last pass ended. The events that a cancelled one took are lost.
    is_in_step: bool,
}

#[derive(Default)]
struct Watches {
    /// Each watched folder's prefix, and the pass that last asked for it.
    folders: FxHashMap<i32, (BString, u64)>,
    pass: u64,
    /// A write is reported only in the folder of the name it went through. So the folders that hold
    /// a file with several names are checked on every request.
    linked_folders: FxHashSet<BString>,
    linked_inodes: FxHashSet<u64>,
    met_new_link: bool,
    failure: Option<&'static str>,
}

impl Watcher {
    pub(super) fn new() -> Option<Self> {
        Some(Self {
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            mounts: File::open("/proc/self/mounts").ok()?,
            watches: Mutex::default(),
            last_sweep: Instant::now(),
            is_sweeping: false,
            is_in_step: false,
        })
    }

    /// Starts a pass, with all that has changed since the last one. `None` asks for a sweep.
    pub(super) fn begin(&mut self, may_patch: bool) -> Option<ChangedFolders> {
        let (changes, remounted) = (self.drain(), self.remounted());
        let was_in_step = std::mem::take(&mut self.is_in_step);
        let is_sure =
            may_patch && was_in_step && !remounted && self.last_sweep.elapsed() < SWEEP_EVERY;
        let changes = if is_sure { changes } else { None };
        self.is_sweeping = changes.is_none();
        let mut watches = self.lock();
        watches.pass += 1;
        if changes.is_none() {
            watches.linked_folders.clear();
            watches.linked_inodes.clear();
        }
        changes
    }

    /// Makes the next pass a sweep if one will soon be due, and tells whether it did.
    pub(super) fn sweep_early(&mut self) -> bool {
        let is_near = self.last_sweep.elapsed() > SWEEP_EVERY / 2;
        self.is_in_step &= !is_near;
        is_near
    }

    /// Ends a pass. `false` if it met a new hard link, whose other names only a sweep can find; an
    /// error if some folder cannot be watched.
    pub(super) fn finish(&mut self) -> Result<bool, &'static str> {
        let watches = self.watches.get_mut().unwrap_or_else(PoisonError::into_inner);
        watches.failure.map_or(Ok(()), Err)?;
        if self.is_sweeping {
            self.last_sweep = Instant::now();
            // What a sweep did not reach has left the tree or is ignored now.
            for (watch, _) in watches.folders.extract_if(|_, (_, pass)| *pass != watches.pass) {
                let _ = inotify::remove_watch(&self.queue, watch);
            }
        }
        self.is_in_step = !std::mem::take(&mut watches.met_new_link) || self.is_sweeping;
        Ok(self.is_in_step)
    }

    /// Watches a folder. To be called before it is read.
    pub(super) fn add(&self, prefix: &[u8]) {
        let watch = inotify::add_watch(&self.queue, prefix, EVENTS);
        let is_local = || {
            rustix::fs::statfs(prefix)
                .ok()
                .is_none_or(|found| crate::source::disk::is_native(&found))
        };
        let failure = match watch {
            Ok(_) if !is_local() => "not a local filesystem",
            Ok(watch) => {
                let mut watches = self.lock();
                let pass = watches.pass;
                match watches.folders.insert(watch, (prefix.into(), pass)) {
                    Some((other, when)) if when == pass && other != prefix && is_folder(&other) => {
                        "a folder is mounted in two places"
                    }
                    _ => return,
                }
            }
            // It cannot be listed either, and its parent will report when that changes.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::NAMETOOLONG) => return,
            Err(_) => "the limit fs.inotify.max_user_watches is reached",
        };
        self.lock().failure = Some(failure);
    }

    /// Notes that a folder holds a file which has other names.
    pub(super) fn add_hard_link(&self, prefix: &[u8], inode: u64) {
        let mut watches = self.lock();
        watches.met_new_link |= watches.linked_inodes.insert(inode);
        if !watches.linked_folders.contains(prefix.as_bstr()) {
            watches.linked_folders.insert(prefix.into());
        }
    }

    /// Empties the queue. `None` if events were lost.
    fn drain(&self) -> Option<ChangedFolders> {
        let mut watches = self.lock();
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let (mut changes, mut overflowed) = (ChangedFolders::default(), false);
        for _ in 0..MAX_EVENTS {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::INTR) => continue,
                Err(Errno::AGAIN) if !overflowed => {
                    for folder in &watches.linked_folders {
                        note(&mut changes, folder, FolderChange::Here);
                    }
                    return Some(changes);
                }
                Err(_) => break,
            };
            overflowed |= event.events().contains(ReadFlags::QUEUE_OVERFLOW);
            let Some((prefix, _)) = watches.folders.get(&event.wd()) else { continue };
            let Some(name) = event.file_name().map(|name| name.to_bytes()) else {
                note(&mut changes, prefix, FolderChange::Throughout);
                if event.events().contains(ReadFlags::IGNORED) {
                    watches.folders.remove(&event.wd());
                }
                continue;
            };
            note(&mut changes, prefix, FolderChange::Here);
            if event.events().contains(ReadFlags::ISDIR) {
                note(
                    &mut changes,
                    &[prefix.as_slice(), name, b"/"].concat(),
                    FolderChange::Throughout,
                );
            }
        }
        None
    }

    fn remounted(&self) -> bool {
        let mut mounts = [PollFd::new(&self.mounts, PollFlags::PRI)];
        poll(&mut mounts, Some(&Timespec::default())) != Ok(0)
    }

    fn lock(&self) -> MutexGuard<'_, Watches> {
        self.watches.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Records a change in a folder, and the way to it.
fn note(changes: &mut ChangedFolders, prefix: &[u8], change: FolderChange) {
    if let Some(known) = changes.get_mut(prefix.as_bstr()) {
        *known = change.max(*known);
        return;
    }
    changes.insert(prefix.into(), change);
    if let Some(parent) = parent(prefix) {
        note(changes, parent, FolderChange::Below);
    }
}

fn parent(prefix: &[u8]) -> Option<&[u8]> {
    Some(&prefix[..=prefix.strip_suffix(b"/")?.rfind_byte(b'/')?])
}

fn is_folder(prefix: &[u8]) -> bool {
    rustix::fs::stat(prefix).is_ok()
}

//! The system calls behind snapshots, and the stamps that tell whether a file has changed.
//! Nothing here follows a symlink into a file, blocks on a FIFO or maps a file into memory.

#[cfg(not(unix))]
#[path = "portable.rs"]
mod system;
#[cfg(unix)]
#[path = "unix.rs"]
mod system;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

#[cfg(target_os = "linux")]
pub(super) use system::is_native;
pub(super) use system::{Directory, stat, stat_open};

const SECOND: i64 = 1_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    /// A FIFO, a socket or a device.
    Special,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Stat {
    pub(super) kind: Kind,
    pub(super) size: u64,
    pub(super) modified: Moment,
    /// The inode's change time, which no program can set back. Where there is none, `modified`.
    pub(super) changed: Moment,
    pub(super) inode: u64,
    pub(super) links: u64,
}

/// Nanoseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(pub(super) i64);

/// A digest of stat data. While a file keeps its stamp, it keeps its content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stamp(pub(super) u64);

impl Stat {
    /// The stamp of a file that was looked at no earlier than `now`. A write in the same tick of the
    /// filesystem's clock would leave the stat data as they are, so a recent file's stamp is unsure.
    pub(super) fn stamp(&self, now: Moment) -> Stamp {
        let counts_whole_seconds = self.changed.0 % SECOND == 0;
        let tick = if counts_whole_seconds { 2 * SECOND } else { 0 } + SECOND / 40;
        if self.changed.0.saturating_add(tick) < now.0 { self.digest() } else { Stamp::UNSURE }
    }

    pub(super) fn matches(&self, stamp: Stamp) -> bool {
        self.digest() == stamp
    }

    fn digest(&self) -> Stamp {
        Stamp::of([self.size, self.modified.0 as u64, self.changed.0 as u64, self.inode])
    }
}

impl Moment {
    pub(super) fn now() -> Self {
        Self::of(SystemTime::now())
    }

    fn of(time: SystemTime) -> Self {
        Self(time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64))
    }

    pub(super) fn from_parts(seconds: i64, nanoseconds: i64) -> Self {
        Self(seconds.saturating_mul(SECOND).saturating_add(nanoseconds))
    }
}

impl Stamp {
    /// Vouches for nothing, not even for itself.
    pub(super) const UNSURE: Self = Self(0);
    /// The stamp of a file that is not there.
    pub(super) const NOTHING: Self = Self(2);

    /// The stamp of whatever a path leads to.
    pub(super) fn at(path: &Path, now: Moment) -> Self {
        stat(path).map_or(Self::NOTHING, |stat| stat.stamp(now))
    }

    pub(super) fn of(words: [u64; 4]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(words.map(u64::to_le_bytes).as_flattened()) | 1)
    }

    pub(super) fn is_sure(self) -> bool {
        self != Self::UNSURE
    }

    pub(super) fn vouches_for(self, other: Self) -> bool {
        self.is_sure() && self == other
    }

    /// One stamp for two things.
    pub(super) fn and(self, other: Self) -> Self {
        if self.is_sure() && other.is_sure() {
            Self::of([self.0, other.0, 0, 0])
        } else {
            Self::UNSURE
        }
    }
}

impl Directory {
    /// A stamp that changes when an entry comes or goes. On exFAT, among others, a folder's times may
    /// stay as they were, so there the stamp is unsure and the folder is listed every time.
    pub(super) fn entries_stamp(&self, now: Moment) -> io::Result<Stamp> {
        Ok(if self.times_follow_entries() { self.stat()?.stamp(now) } else { Stamp::UNSURE })
    }
}

/// Opens a regular file by a path that holds no symlink.
pub(super) fn open(path: &Path) -> io::Result<File> {
    let file = system::open(path)?;
    regular(stat_open(&file)?)?;
    Ok(file)
}

/// A regular file's bytes, and its stat data from after they were read. When it still has the
/// expected size, this takes one `read` and one `fstat`.
pub(super) fn read(path: &Path, expected: u64) -> io::Result<(Vec<u8>, Stat)> {
    let mut file = system::open(path)?;
    let bytes = read_expected(&mut file, expected)?;
    read_rest(file, bytes, expected)
}

/// Reads many files in path order. It keeps the last folder open, which spares the kernel a walk
/// of the whole path for each. A folder may be replaced, so one must not outlast its request.
#[derive(Default)]
pub(crate) struct Series(Option<(PathBuf, Directory)>);

impl Series {
    /// A regular file's bytes. When it still has the expected size, this takes one `read`.
    pub(super) fn read(&mut self, path: &Path, expected: u64) -> io::Result<Vec<u8>> {
        let mut file = self.open(path)?;
        let bytes = read_expected(&mut file, expected)?;
        if bytes.len() as u64 == expected {
            return Ok(bytes);
        }
        Ok(read_rest(file, bytes, expected)?.0)
    }

    fn open(&mut self, path: &Path) -> io::Result<File> {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else {
            return system::open(path);
        };
        if self.0.as_ref().is_none_or(|(last, _)| last.as_os_str() != folder.as_os_str()) {
            self.0 = Directory::open(folder).ok().map(|open| (folder.to_owned(), open));
        }
        match &self.0 {
            Some((_, directory)) => directory.open_file(name),
            // A folder that cannot be listed may still be entered.
            None => system::open(path),
        }
    }
}

/// Asks for a byte more than is expected, so that a file that has grown shows.
fn read_expected(file: &mut File, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(expected).unwrap_or(usize::MAX).saturating_add(1))?;
    system::read_once(file, &mut bytes)?;
    Ok(bytes)
}

fn read_rest(mut file: File, mut bytes: Vec<u8>, expected: u64) -> io::Result<(Vec<u8>, Stat)> {
    let mut stat = regular(stat_open(&file)?)?;
    if stat.size != bytes.len() as u64 || stat.size > expected {
        file.read_to_end(&mut bytes)?;
        stat = stat_open(&file)?;
    }
    Ok((bytes, stat))
}

fn regular(stat: Stat) -> io::Result<Stat> {
    if stat.kind == Kind::File { Ok(stat) } else { Err(io::Error::other("not a regular file")) }
}

/// An error in a few words, without its number.
pub(super) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of `/proc` stand still while processes come and go.
    #[test]
    #[cfg(target_os = "linux")]
    fn a_folder_on_an_unknown_filesystem_vouches_for_no_listing() {
        let folder = Directory::open(Path::new("/proc")).unwrap();
        let later = Moment(Moment::now().0 + 10 * SECOND);
        assert!(folder.stat().unwrap().stamp(later).is_sure());
        assert!(!folder.entries_stamp(later).unwrap().is_sure());
    }

    #[test]
    fn a_stamp_is_unsure_until_the_clock_has_moved_on() {
        let at = |changed| {
            let (modified, changed) = (Moment(0), Moment(changed));
            Stat { kind: Kind::File, size: 1, modified, changed, inode: 1, links: 1 }
        };
        let now = Moment(10 * SECOND + 5);
        assert!(at(9 * SECOND + 1).stamp(now).is_sure());
        assert!(!at(10 * SECOND - 1).stamp(now).is_sure());
        assert!(!at(9 * SECOND).stamp(now).is_sure(), "whole seconds mean a coarse clock");
        assert!(!at(11 * SECOND + 1).stamp(now).is_sure());
        assert!(!Stamp::UNSURE.vouches_for(Stamp::UNSURE));
    }
}

//! Files and folders on Unix. A folder is opened once and its files are looked up from there, which
//! spares the kernel a walk of the whole path for each.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags};

use super::{Kind, Moment, Stat};

const READ: OFlags =
    OFlags::RDONLY.union(OFlags::CLOEXEC).union(OFlags::NOFOLLOW).union(OFlags::NONBLOCK);

pub(in crate::source) struct Directory(fs::Dir);

impl Directory {
    pub(in crate::source) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(fs::Dir::new(open_without_links(path, READ | OFlags::DIRECTORY)?)?))
    }

    pub(in crate::source) fn stat(&self) -> io::Result<Stat> {
        Ok(convert(&self.0.stat()?))
    }

    pub(super) fn times_follow_entries(&self) -> bool {
        self.0.fd().and_then(fs::fstatfs).is_ok_and(|filesystem| is_native(&filesystem))
    }

    /// The entry itself, if it is a symlink.
    pub(in crate::source) fn stat_of(&self, name: &[u8]) -> io::Result<Stat> {
        Ok(convert(&fs::statat(self.0.fd()?, name, AtFlags::SYMLINK_NOFOLLOW)?))
    }

    pub(super) fn open_file(&self, name: &OsStr) -> io::Result<File> {
        Ok(fs::openat(self.0.fd()?, name, READ, Mode::empty())?.into())
    }

    /// Each entry's name, and its kind where the filesystem tells it for free.
    pub(in crate::source) fn list(
        &mut self,
        mut found: impl FnMut(&[u8], Option<Kind>),
    ) -> io::Result<()> {
        while let Some(entry) = self.0.read().transpose()? {
            let name = entry.file_name().to_bytes();
            if name != b"." && name != b".." {
                found(
                    name,
                    Some(entry.file_type()).filter(|&found| found != FileType::Unknown).map(kind),
                );
            }
        }
        Ok(())
    }
}

/// Whether only this kernel writes to the filesystem, and keeps its times as POSIX says: ext2 to ext4,
/// XFS, Btrfs, tmpfs, overlayfs, F2FS, ZFS and bcachefs.
#[cfg(target_os = "linux")]
pub(in crate::source) fn is_native(filesystem: &fs::StatFs) -> bool {
    const MAGIC_NUMBERS: [u32; 8] = [
        0xef53,
        0x5846_5342,
        0x9123_683e,
        0x0102_1994,
        0x794c_7630,
        0xf2f5_2010,
        0x2fc1_2fc1,
        0xca45_1a4e,
    ];
    MAGIC_NUMBERS.contains(&(filesystem.f_type as u32))
}

#[cfg(any(target_os = "macos", target_os = "freebsd"))]
fn is_native(filesystem: &fs::StatFs) -> bool {
    let name = filesystem.f_fstypename.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0);
    ["apfs", "hfs", "ufs", "zfs"].iter().any(|native| name.clone().eq(native.bytes()))
}

#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "freebsd")))]
fn is_native(_: &fs::StatFs) -> bool {
    false
}

/// Follows symlinks.
pub(in crate::source) fn stat(path: &Path) -> io::Result<Stat> {
    Ok(convert(&fs::stat(path)?))
}

pub(in crate::source) fn stat_open(file: &File) -> io::Result<Stat> {
    Ok(convert(&fs::fstat(file)?))
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    Ok(open_without_links(path, READ)?.into())
}

/// Fills spare capacity without clearing it first.
pub(super) fn read_once(file: &mut File, bytes: &mut Vec<u8>) -> io::Result<usize> {
    Ok(rustix::io::retry_on_intr(|| {
        rustix::io::read(&*file, rustix::buffer::spare_capacity(bytes))
    })?)
}

/// Paths are resolved before they get here, so a symlink in one was put there after the check.
fn open_without_links(path: &Path, flags: OFlags) -> rustix::io::Result<rustix::fd::OwnedFd> {
    #[cfg(target_os = "linux")]
    match fs::openat2(fs::CWD, path, flags, Mode::empty(), fs::ResolveFlags::NO_SYMLINKS) {
        // An old kernel, or a container that does not know the call.
        Err(rustix::io::Errno::NOSYS | rustix::io::Errno::PERM) => {}
        result => return result,
    }
    fs::open(path, flags, Mode::empty())
}

fn convert(stat: &fs::Stat) -> Stat {
    /// The fields' types differ from one system to the next.
    fn wide(number: impl Into<i128>) -> i64 {
        number.into() as i64
    }
    Stat {
        kind: kind(FileType::from_raw_mode(stat.st_mode)),
        size: wide(stat.st_size) as u64,
        modified: Moment::from_parts(wide(stat.st_mtime), wide(stat.st_mtime_nsec)),
        changed: Moment::from_parts(wide(stat.st_ctime), wide(stat.st_ctime_nsec)),
        inode: wide(stat.st_ino) as u64,
        links: wide(stat.st_nlink) as u64,
    }
}

fn kind(file_type: FileType) -> Kind {
    match file_type {
        FileType::RegularFile => Kind::File,
        FileType::Directory => Kind::Folder,
        FileType::Symlink => Kind::Link,
        _ => Kind::Special,
    }
}

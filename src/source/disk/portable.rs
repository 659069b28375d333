//! Files and folders through the standard library alone, which knows no inode and no change time.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Kind, Moment, Stat};
use crate::source::paths;

pub(in crate::source) struct Directory(PathBuf);

impl Directory {
    pub(in crate::source) fn open(path: &Path) -> io::Result<Self> {
        refuse_link(path)?;
        Ok(Self(path.to_owned()))
    }

    pub(in crate::source) fn stat(&self) -> io::Result<Stat> {
        stat(&self.0)
    }

    /// The standard library cannot tell NTFS from exFAT.
    pub(super) fn times_follow_entries(&self) -> bool {
        false
    }

    /// The entry itself, if it is a symlink.
    pub(in crate::source) fn stat_of(&self, name: &[u8]) -> io::Result<Stat> {
        convert(&fs::symlink_metadata(self.0.join(paths::to_path(name)))?)
    }

    pub(super) fn open_file(&self, name: &OsStr) -> io::Result<File> {
        open(&self.0.join(name))
    }

    /// Each entry's name, and its kind where the filesystem tells it for free.
    pub(in crate::source) fn list(
        &mut self,
        mut found: impl FnMut(&[u8], Option<Kind>),
    ) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            found(entry.file_name().as_encoded_bytes(), entry.file_type().ok().map(kind));
        }
        Ok(())
    }
}

/// Follows symlinks.
pub(in crate::source) fn stat(path: &Path) -> io::Result<Stat> {
    convert(&fs::metadata(path)?)
}

pub(in crate::source) fn stat_open(file: &File) -> io::Result<Stat> {
    convert(&file.metadata()?)
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    refuse_link(path)?;
    File::open(path)
}

pub(super) fn read_once(file: &mut File, bytes: &mut Vec<u8>) -> io::Result<usize> {
    file.take(bytes.capacity() as u64).read_to_end(bytes)
}

fn refuse_link(path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_symlink() {
        Err(io::Error::other("a symlink"))
    } else {
        Ok(())
    }
}

fn convert(metadata: &fs::Metadata) -> io::Result<Stat> {
    let (kind, modified) = (kind(metadata.file_type()), Moment::of(metadata.modified()?));
    Ok(Stat { kind, size: metadata.len(), modified, changed: modified, inode: 0, links: 1 })
}

fn kind(file_type: fs::FileType) -> Kind {
    match file_type {
        _ if file_type.is_symlink() => Kind::Link,
        _ if file_type.is_dir() => Kind::Folder,
        _ if file_type.is_file() => Kind::File,
        _ => Kind::Special,
    }
}

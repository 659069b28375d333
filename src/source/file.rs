//! Reads one file, from disk or from a commit. Whoever makes a `File` has checked that it lies within
//! the bounds. Its clearance is checked here, whenever its bytes are handed out.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};

use super::content::Naming;
use super::decode;
use super::disk::{self, Series, Stamp};
use super::folder::Learned;
use super::repository::Repository;
use super::staging::Conversion;
use super::withholding::Clearance;
use super::{BlobId, Content, Encoding, TextStream, display_path, paths};
use crate::error::{Error, Result};

/// Files above this size are streamed, never parsed.
pub(crate) const MAX_WHOLE_FILE: u64 = 16 << 20;

/// A file that can be read: one of a snapshot's, or one named outright. Cheap to clone.
#[derive(Clone)]
pub(crate) struct File {
    path: BString,
    origin: Origin,
    clearance: Clearance,
    encoding: Encoding,
    /// Set on a file on disk that is to be read as git would store it.
    conversion: Option<Arc<Conversion>>,
}

#[derive(Clone)]
enum Origin {
    Disk(OnDisk),
    Blob(Arc<Repository>, BlobId),
}

/// A file on disk as it was last seen.
#[derive(Clone)]
pub(super) struct OnDisk {
    pub(super) root: Arc<Path>,
    pub(super) size: u64,
    pub(super) stamp: Stamp,
    /// Its id for as long as the stamp holds.
    pub(super) blob: Option<BlobId>,
    /// How it comes by its id once the stamp no longer holds.
    pub(super) otherwise: Naming,
    /// See `File::staged`.
    pub(super) staged: Option<BlobId>,
}

/// A file's bytes before its clearance has seen them.
struct Unchecked {
    bytes: Vec<u8>,
    naming: Naming,
    is_as_listed: bool,
}

impl File {
    pub(super) fn on_disk(
        path: BString,
        seen: OnDisk,
        clearance: Clearance,
        encoding: Encoding,
    ) -> Self {
        Self { path, origin: Origin::Disk(seen), clearance, encoding, conversion: None }
    }

    pub(super) fn committed(
        path: BString,
        repository: &Arc<Repository>,
        blob: BlobId,
        clearance: Clearance,
        encoding: Encoding,
    ) -> Self {
        Self {
            path,
            origin: Origin::Blob(Arc::clone(repository), blob),
            clearance,
            encoding,
            conversion: None,
        }
    }

    /// The same file, of which nothing may be kept on disk unless git tracks it.
    pub(super) fn perhaps_ignored(self) -> Self {
        match &self.origin {
            Origin::Disk(OnDisk { otherwise: Naming::Hashed(_), .. }) => self.unstored(),
            _ => self,
        }
    }

    /// The same file, of which nothing may be kept on disk.
    pub(super) fn unstored(self) -> Self {
        Self { clearance: self.clearance.unstored(), ..self }
    }

    /// The same file on disk, as git would store it. The blob of its own bytes no longer names it.
    pub(super) fn converted(mut self, conversion: Conversion) -> Self {
        if let Origin::Disk(seen) = &mut self.origin {
            (seen.blob, seen.staged) = (None, None);
            self.conversion = Some(Arc::new(conversion));
        }
        self
    }

    /// Fails if only a filter could tell what git would store for it.
    pub(crate) fn check_conversion(&self) -> Result<()> {
        self.conversion.as_ref().map_or(Ok(()), |conversion| conversion.check())
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self.origin, Origin::Disk(_))
    }

    pub(crate) fn is_withheld(&self) -> bool {
        self.clearance.check(self.path()).is_err()
    }

    /// The blob id, if what is learned of this file may be kept and looked up under it.
    pub(crate) fn storable_blob(&self) -> Option<BlobId> {
        if self.clearance.may_store() { self.blob() } else { None }
    }

    /// The SHA-256 of a file's bytes on disk, by which LFS names it.
    pub(super) fn sha256(&self) -> Option<gix::ObjectId> {
        let Origin::Disk(seen) = &self.origin else { return None };
        let mut hasher = gix::hash::io::Write::new(io::sink(), gix::hash::Kind::Sha256);
        io::copy(&mut self.open(seen).ok()?, &mut hasher).ok()?;
        hasher.hash.try_finalize().ok()
    }

    /// Relative to the root, with `/`; absolute outside the first root.
    pub(crate) fn path(&self) -> &BStr {
        self.path.as_bstr()
    }

    /// Free for a file on disk: it is the size that the file had when it was listed.
    pub(crate) fn size(&self) -> Result<u64> {
        match &self.origin {
            Origin::Disk(seen) => Ok(seen.size),
            Origin::Blob(repository, blob) => repository.size(blob.0, self.path()),
        }
    }

    /// The blob id, if it is known without reading the file.
    pub(crate) fn blob(&self) -> Option<BlobId> {
        match &self.origin {
            Origin::Disk(seen) => seen.blob,
            Origin::Blob(_, blob) => Some(*blob),
        }
    }

    /// The blob in git's index, if git would call the file unchanged from it. Under a filter such
    /// as LFS, that blob has another text.
    pub(crate) fn staged(&self) -> Option<BlobId> {
        match &self.origin {
            Origin::Disk(seen) => seen.staged,
            Origin::Blob(..) => None,
        }
    }

    /// Whether the file is provably as it was when it was listed.
    pub(crate) fn is_unchanged(&self) -> bool {
        match &self.origin {
            Origin::Disk(seen) => {
                disk::stat(&self.place(seen)).is_ok_and(|stat| stat.matches(seen.stamp))
            }
            Origin::Blob(..) => true,
        }
    }

    pub(crate) fn read(&self) -> Result<Content> {
        self.clearance.check(self.path())?;
        self.check_conversion()?;
        let Unchecked { mut bytes, naming, .. } = self.read_unchecked()?;
        if let Some(conversion) = &self.conversion {
            bytes = conversion.apply(bytes);
        }
        self.content(bytes, naming)
    }

    /// The only way from a file's bytes to its content.
    pub(super) fn content(&self, bytes: Vec<u8>, naming: Naming) -> Result<Content> {
        self.clearance.check_bytes(self.path(), &bytes, self.encoding)?;
        Ok(Content::new(self.path(), bytes, self.encoding, naming, &self.clearance))
    }

    /// The same, for a scan of many files: quicker, but the blob id must be hashed if it is wanted.
    pub(crate) fn read_in(&self, series: &mut Series) -> Result<Content> {
        let Origin::Disk(seen) = &self.origin else { return self.read() };
        self.clearance.check(self.path())?;
        let bytes =
            series.read(&self.place(seen), seen.size).map_err(|error| self.unreadable(&error))?;
        self.content(bytes, seen.otherwise)
    }

    /// The decoded text in pieces, for files above `MAX_WHOLE_FILE`. `None` for a binary file.
    pub(crate) fn stream(&self) -> Result<Option<TextStream>> {
        self.clearance.check(self.path())?;
        let stream = match &self.origin {
            // A notebook's bulk is outputs, which its text leaves out.
            _ if decode::is_notebook(self.path()) => match self.read()?.text() {
                Some(text) => {
                    TextStream::open(Cursor::new(text.as_str().to_owned()), Encoding::UTF_8)
                }
                None => return Ok(None),
            },
            Origin::Disk(seen) => TextStream::open(self.open(seen)?, self.encoding),
            Origin::Blob(repository, blob) => {
                TextStream::open(Cursor::new(repository.bytes(blob.0, self.path())?), self.encoding)
            }
        };
        stream.map_err(|error| self.unreadable(&error))
    }

    /// The blob that git would store for it, for telling whether a withheld file has changed.
    pub(crate) fn stored_blob(&self) -> Option<BlobId> {
        self.staged().or(self.blob()).or_else(|| Some(self.identify().ok()?.blob))
    }

    /// The id of what the file holds now.
    pub(super) fn identify(&self) -> Result<Learned> {
        match &self.origin {
            Origin::Disk(seen) if seen.size > MAX_WHOLE_FILE => self.identify_in_pieces(seen),
            _ => {
                let Unchecked { bytes, naming, is_as_listed } = self.read_unchecked()?;
                Ok(Learned { blob: naming.blob(&bytes), is_as_listed })
            }
        }
    }

    fn identify_in_pieces(&self, seen: &OnDisk) -> Result<Learned> {
        let hash = match seen.otherwise {
            Naming::Known(blob) | Naming::Near(blob) => blob.0.kind(),
            Naming::Hashed(hash) => hash,
        };
        let mut file = self.open(seen)?;
        let stat = |file: &_| disk::stat_open(file).map_err(|error| self.unreadable(&error));
        let size = stat(&file)?.size;
        let (kind, progress) = (gix::objs::Kind::Blob, &mut gix::progress::Discard);
        let id =
            gix::objs::compute_stream_hash(hash, kind, &mut file, size, progress, &false.into())
                .map_err(|error| self.unreadable(&io::Error::other(error.to_string())))?;
        Ok(Learned { blob: BlobId(id), is_as_listed: stat(&file)?.matches(seen.stamp) })
    }

    fn read_unchecked(&self) -> Result<Unchecked> {
        match &self.origin {
            Origin::Blob(repository, blob) => {
                let bytes = repository.bytes(blob.0, self.path())?;
                Ok(Unchecked { bytes, naming: Naming::Known(*blob), is_as_listed: true })
            }
            Origin::Disk(seen) => {
                let (bytes, stat) = disk::read(&self.place(seen), seen.size)
                    .map_err(|error| self.unreadable(&error))?;
                let is_as_listed = stat.matches(seen.stamp);
                let naming = match seen.blob {
                    Some(blob) if is_as_listed => Naming::Known(blob),
                    _ => seen.otherwise,
                };
                Ok(Unchecked { bytes, naming, is_as_listed })
            }
        }
    }

    fn open(&self, seen: &OnDisk) -> Result<std::fs::File> {
        disk::open(&self.place(seen)).map_err(|error| self.unreadable(&error))
    }

    fn place(&self, seen: &OnDisk) -> PathBuf {
        seen.root.join(paths::to_path(&self.path))
    }

    fn unreadable(&self, error: &io::Error) -> Error {
        let path = display_path(self.path());
        match error.kind() {
            io::ErrorKind::NotFound => Error::not_found(format!("{path} has just been deleted")),
            _ => Error::new(format!("cannot read {path}: {}", disk::reason(error))),
        }
    }
}

//! The names of contents, commits and files. Plain values: nothing here reads anything.

use std::fmt;

/// Git's name for a file's content: 20 or 32 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlobId(pub(super) gix::ObjectId);

impl BlobId {
    pub(crate) fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub(crate) fn is_of_nothing(&self) -> bool {
        self.0.is_empty_blob()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        gix::ObjectId::try_from(bytes).ok().map(Self)
    }

    /// The id that git would give these bytes.
    pub(super) fn of(hash: gix::hash::Kind, bytes: &[u8]) -> Self {
        // Git refuses bytes made for a SHA-1 collision. They still need a name of their own.
        let id = gix::objs::compute_hash(hash, gix::objs::Kind::Blob, bytes);
        Self(id.unwrap_or_else(|_| gix::ObjectId::Sha256(*blake3::hash(bytes).as_bytes())))
    }
}

/// The xxh3-64 of a file's bytes. Displays as 16 hex digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Etag(pub(crate) u64);

impl Etag {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(bytes))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let is_etag = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_etag {
            return None;
        }
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl fmt::Display for Etag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Displays as full hex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CommitId(pub(super) gix::ObjectId);

impl CommitId {
    /// Eight hex digits.
    pub(crate) fn short(&self) -> String {
        self.0.to_hex_with_len(8).to_string()
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which state of the files a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Revision {
    WorkingTree,
    Staged(Staged),
    Commit(CommitId),
}

/// One stage of git's index, as it was at one moment. Displays as git names it: `:0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Staged {
    /// The tree that a commit of these entries would have.
    pub(super) tree: gix::ObjectId,
    pub(super) stage: u8,
}

impl Staged {
    /// 0 for what is staged. In a conflict, 1 is the base, 2 ours and 3 theirs.
    pub(crate) fn stage(&self) -> u8 {
        self.stage
    }
}

impl fmt::Display for Staged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ":{}", self.stage)
    }
}

/// A file's place in one snapshot. Ids ascend with paths, so sorting by id sorts by path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(crate) u32);

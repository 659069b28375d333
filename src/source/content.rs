//! A file's bytes as read once, and what follows from those very bytes. Reads nothing itself.

use std::sync::{Arc, OnceLock};

use bstr::{BStr, ByteSlice};

use super::{BlobId, Etag, Text, decode};

/// A file's bytes as read once, with everything derived from those very bytes (lazily where it costs).
pub(crate) struct Content {
    bytes: Arc<Vec<u8>>,
    is_notebook: bool,
    naming: Naming,
    text: OnceLock<Option<Text>>,
    etag: OnceLock<Etag>,
    blob: OnceLock<BlobId>,
}

/// How a content comes by its blob id.
#[derive(Debug, Clone, Copy)]
pub(super) enum Naming {
    Known(BlobId),
    /// Git's index has this id for the path, but the bytes may differ from that blob's.
    Near(BlobId),
    Hashed(gix::hash::Kind),
}

impl Content {
    /// For bytes from elsewhere, such as an etag snapshot.
    pub(crate) fn from_bytes(path: &BStr, bytes: Vec<u8>) -> Self {
        Self::new(path, bytes, Naming::Hashed(gix::hash::Kind::Sha1))
    }

    pub(super) fn new(path: &BStr, bytes: Vec<u8>, naming: Naming) -> Self {
        Self {
            bytes: Arc::new(bytes),
            is_notebook: decode::is_notebook(path),
            naming,
            text: OnceLock::new(),
            etag: OnceLock::new(),
            blob: OnceLock::new(),
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `None` for a binary file.
    pub(crate) fn text(&self) -> Option<&Text> {
        self.text.get_or_init(|| decode::decode(&self.bytes, self.is_notebook)).as_ref()
    }

    pub(crate) fn etag(&self) -> Etag {
        *self.etag.get_or_init(|| Etag(xxhash_rust::xxh3::xxh3_64(&self.bytes)))
    }

    /// The id that facts of this text are filed under. It is the snapshot's id for the file unless
    /// the file changed after the snapshot was taken.
    pub(crate) fn blob(&self) -> BlobId {
        *self.blob.get_or_init(|| match self.naming {
            Naming::Known(blob) => blob,
            Naming::Near(blob) if self.is_crlf_checkout_of(blob) => blob,
            Naming::Near(blob) => BlobId::of(blob.0.kind(), &self.bytes),
            Naming::Hashed(hash) => BlobId::of(hash, &self.bytes),
        })
    }

    /// Such a file has its blob's text, and so may share its facts.
    fn is_crlf_checkout_of(&self, blob: BlobId) -> bool {
        self.bytes.contains_str("\r\n")
            && !self.bytes.contains(&0)
            && BlobId::of(blob.0.kind(), &self.bytes.replace("\r\n", "\n")) == blob
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_gits_and_crlf_shares_only_an_equal_text() {
        let blob = Content::from_bytes("a".into(), b"hello\n".to_vec()).blob();
        assert_eq!(blob.0.to_string(), "ce013625030ba8dba906f756967f9e9ca394464a");
        let near = |bytes: &[u8]| Content::new("a".into(), bytes.into(), Naming::Near(blob)).blob();
        assert_eq!(near(b"hello\r\n"), blob);
        assert_ne!(near(b"hullo\r\n"), blob);
    }
}

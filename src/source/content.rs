//! A file's bytes as read once, and what follows from those very bytes. Reads nothing itself.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bstr::{BStr, ByteSlice};

use super::{BlobId, Encoding, Etag, Text, ciphers, decode, withholding};
use crate::error::Result;

/// A file's bytes as read once, with everything derived from those very bytes (lazily where it costs).
pub(crate) struct Content {
    bytes: Arc<Vec<u8>>,
    encoding: Encoding,
    is_notebook: bool,
    has_pem_name: bool,
    naming: Naming,
    may_store: bool,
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
    pub(crate) fn from_bytes(path: &BStr, bytes: Vec<u8>, encoding: Encoding) -> Self {
        Self {
            bytes: Arc::new(bytes),
            encoding,
            is_notebook: decode::is_notebook(path),
            has_pem_name: withholding::has_pem_name(path),
            naming: Naming::Hashed(gix::hash::Kind::Sha1),
            may_store: false,
            text: OnceLock::new(),
            etag: OnceLock::new(),
            blob: OnceLock::new(),
        }
    }

    /// For the bytes of a file that has this clearance.
    pub(super) fn new(
        path: &BStr,
        bytes: Vec<u8>,
        encoding: Encoding,
        naming: Naming,
        clearance: &withholding::Clearance,
    ) -> Self {
        Self { naming, may_store: clearance.may_store(), ..Self::from_bytes(path, bytes, encoding) }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether its text, or the names in it, may be kept on disk. Not so for an ignored file, or for
    /// one that only `--unrestricted` shows.
    pub(crate) fn may_store(&self) -> bool {
        self.may_store && !self.is_private_key()
    }

    pub(crate) fn is_private_key(&self) -> bool {
        withholding::is_private_key(&self.bytes, self.encoding, self.has_pem_name)
    }

    /// Fails for what git-crypt and its like commit, whose lines say nothing of what changed.
    pub(crate) fn check_not_encrypted(&self) -> Result<()> {
        ciphers::check_not_encrypted(&self.bytes)
    }

    /// Whether it is read as UTF-8 and has no BOM. This decodes nothing.
    pub(crate) fn is_plain_utf8(&self) -> bool {
        self.encoding.is_plain_utf8_for(&self.bytes)
    }

    /// `None` for a binary file.
    pub(crate) fn text(&self) -> Option<&Text> {
        self.text
            .get_or_init(|| decode::decode(&self.bytes, self.encoding, self.is_notebook))
            .as_ref()
    }

    /// The lines of its text, to be compared with another version's and never shown: they differ
    /// wherever invalid UTF-8 differs. Empty for a binary file.
    pub(crate) fn text_to_compare(&self) -> Cow<'_, str> {
        let Some(text) = self.text() else { return Cow::Borrowed("") };
        if text.is_valid() || text.is_notebook() || text.encoding() != Encoding::UTF_8 {
            return Cow::Borrowed(text.as_str());
        }
        Cow::Owned(decode::with_invalid_bytes_spelled(&self.bytes))
    }

    pub(crate) fn etag(&self) -> Etag {
        *self.etag.get_or_init(|| Etag::of(&self.bytes))
    }

    /// The id that facts of this text are filed under. It is the snapshot's id for the file unless
    /// the file changed after the snapshot was taken.
    pub(crate) fn blob(&self) -> BlobId {
        *self.blob.get_or_init(|| self.naming.blob(&self.bytes))
    }
}

impl Naming {
    pub(super) fn blob(self, bytes: &[u8]) -> BlobId {
        match self {
            Self::Known(blob) => blob,
            Self::Near(blob) if is_crlf_checkout_of(blob, bytes) => blob,
            Self::Near(blob) => BlobId::of(blob.0.kind(), bytes),
            Self::Hashed(hash) => BlobId::of(hash, bytes),
        }
    }
}

/// Such a file has its blob's text, and so may share its facts.
fn is_crlf_checkout_of(blob: BlobId, bytes: &[u8]) -> bool {
    bytes.contains_str("\r\n")
        && !bytes.contains(&0)
        && BlobId::of(blob.0.kind(), &bytes.replace("\r\n", "\n")) == blob
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_gits_and_crlf_shares_only_an_equal_text() {
        let blob = Content::from_bytes("a".into(), b"hello\n".to_vec(), Encoding::UTF_8).blob();
        assert_eq!(blob.0.to_string(), "ce013625030ba8dba906f756967f9e9ca394464a");
        let near = |bytes: &[u8]| Naming::Near(blob).blob(bytes);
        assert_eq!(near(b"hello\r\n"), blob);
        assert_ne!(near(b"hullo\r\n"), blob);
    }
}

//! The encoding that files are read in, unless a byte-order mark names another. It is never guessed.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// For a look at a file's first bytes. A file's whole text comes from `decode`.
    pub(in crate::source) fn read(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode(bytes).0
    }

    /// Whether these bytes are read as UTF-8 with no byte-order mark, so that their text differs
    /// from them only where they are invalid.
    pub(in crate::source) fn is_plain_utf8_for(self, bytes: &[u8]) -> bool {
        self == Self::UTF_8 && encoding_rs::Encoding::for_bom(bytes).is_none()
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self::UTF_8
    }
}

/// Takes the labels of the WHATWG Encoding Standard, and `auto` for the default, as ripgrep does.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        if label == "auto" {
            return Ok(Self::default());
        }
        match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(Self(encoding)),
            None => Err(Error::new(format!("no encoding is called `{label}`"))
                .hint("give a label such as latin1, windows-1251, shift_jis, gbk or utf-16le")),
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

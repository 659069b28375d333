//! What a file that no grammar reads is likely to hold, by its name.

use bstr::{BStr, ByteSlice};

use super::descriptor::lists;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlainText {
    Prose,
    Data,
    /// A template, a script, a schema, or anything unknown: it may use what code defines.
    Code,
}

const PROSE: &str = "md markdown mdc rst txt adoc asciidoc rdoc pod org tex po pot man 1 3 5 7 8";
const PROSE_NAMES: &str = "readme license licence copying notice authors changelog changes news \
    contributors maintainers todo";
const DATA: &str = "json jsonc json5 jsonl ndjson yaml yml toml csv tsv lock sum svg map snap log \
    patch diff css scss sass less pem golden out webmanifest";

impl PlainText {
    pub(crate) fn of(path: &BStr) -> Self {
        let name = path.rsplit_str("/").next().unwrap_or_default().to_str_lossy().to_lowercase();
        match name.rsplit_once('.') {
            Some((_, extension)) if lists(PROSE, extension) => Self::Prose,
            Some((_, extension)) if lists(DATA, extension) => Self::Data,
            None if lists(PROSE_NAMES, &name) => Self::Prose,
            _ => Self::Code,
        }
    }
}

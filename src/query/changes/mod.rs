//! What changed between two versions of a file, a folder or a symbol.

use std::sync::Arc;

use bstr::BStr;

use super::Reader;
use crate::error::Result;
use crate::index::Document;
use crate::source::Etag;

pub(crate) struct Changes;

impl Changes {
    /// Leaves the hunks out, as `--mode outline` asks.
    pub(crate) fn without_hunks(self) -> Self { todo!() }
    /// The new side when one file was asked about. Its etag is printed, so its bytes must be kept.
    pub(crate) fn document(&self) -> Option<&Arc<Document>> { todo!() }
}

pub(crate) fn since_etag(reader: &Reader<'_>, new: Arc<Document>, old: Vec<u8>, etag: Etag, symbol: Option<&str>) -> Result<Changes> { todo!() }

/// `path` is a normalized file, folder or glob, and need not exist on both sides.
pub(crate) fn between(reader: &Reader<'_>, path: &BStr, symbol: Option<&str>, range: &str) -> Result<Changes> { todo!() }

//! The commits that changed a symbol, a section or a file.

use bstr::BStr;

use super::Reader;
use crate::error::Result;

pub(crate) const DEFAULT_COMMITS: usize = 5;

pub(crate) struct History;

/// Walks back from the reader's revision. `path` is a normalized file or folder.
pub(crate) fn of(reader: &Reader<'_>, path: &BStr, symbol: Option<&str>, commits: usize) -> Result<History> { todo!() }

//! Ranks files and definitions.

use super::Reader;
use crate::error::Result;

/// Computes and stores what a first `map` needs, and gives the keys of those derived values.
pub(crate) fn warm(reader: &Reader<'_>) -> Result<Vec<Vec<u8>>> {
    reader.catalog()?.complete()?;
    Ok(Vec::new())
}

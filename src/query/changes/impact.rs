//! What a change puts at risk.

use bstr::BString;

use super::{FileChange, Sides};
use crate::error::Result;
use crate::query::Reader;
use crate::source::history::Pair;

/// A call that the change left as it was.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    pub(crate) path: BString,
    pub(crate) line: u32,
    pub(crate) symbol: Option<String>,
    pub(crate) certain: bool,
}

pub(super) fn assess(
    _: &Reader<'_>,
    _: &Sides,
    _: &[Pair],
    _: &mut [FileChange],
) -> Result<Vec<String>> {
    Ok(Vec::new())
}

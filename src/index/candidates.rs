//! Narrows a search to the files that hold its trigrams. Reads no file.

use super::catalog::Catalog;
use super::segment::{Bitmap, Segment};
use super::terms::Term;
use crate::error::Result;
use crate::monitor::Monitor;
use crate::source::FileId;

/// Those of a long text beyond this many cost more than they exclude.
const MAX_TRIGRAMS: usize = 48;

/// What a text must hold, ignoring ASCII case, for a pattern to match in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Required {
    Nothing,
    Text(Vec<u8>),
    All(Vec<Required>),
    Any(Vec<Required>),
}

impl Catalog<'_> {
    /// The request that it serves, for a caller that reads the candidates.
    pub(crate) fn monitor(&self) -> &Monitor {
        self.monitor
    }

    /// Every file whose text may hold this, found without reading any. Files without postings are
    /// always among them.
    pub(crate) fn candidates(&self, required: &Required) -> Result<Vec<FileId>> {
        self.candidates_and(required, None)
    }

    /// The same, with every binary file, since the index knows nothing of their bytes.
    pub(crate) fn candidates_with_binaries(&self, required: &Required) -> Result<Vec<FileId>> {
        self.candidates_and(required, Some(Term::BINARY))
    }

    /// `also` lists files that count whatever they hold.
    fn candidates_and(&self, required: &Required, also: Option<Term>) -> Result<Vec<FileId>> {
        if *required == Required::Nothing || self.holdings().segments.is_empty() {
            return Ok(self.snapshot().ids().collect());
        }
        let mapped = self.mapped()?;
        let mut files = mapped.mapping.missing.clone();
        let unread = self.consult(&mapped, "trigrams", |place, segment| {
            match required.holders(segment)? {
                None => files.extend(mapped.mapping.all_files(place)),
                Some(mut entries) => {
                    if let Some(also) = also {
                        entries.unite(&segment.bitmap(also)?);
                    }
                    files.extend(
                        entries.iter().flat_map(|entry| mapped.mapping.files(place, entry)),
                    );
                }
            }
            Ok(())
        });
        files.extend(unread);
        files.sort_unstable();
        Ok(files)
    }
}

/// `None` stands for every entry.
type Holders = speedread_store::Result<Option<Bitmap>>;

impl Required {
    pub(super) fn holders(&self, segment: &Segment) -> Holders {
        match self {
            Self::Nothing => Ok(None),
            Self::Text(text) => {
                let trigrams = text.array_windows().map(|bytes| Term::trigram(*bytes));
                let spread = trigrams.step_by(text.len() / MAX_TRIGRAMS + 1);
                let seams = text.array_windows().filter_map(|bytes| Term::seam(*bytes));
                let terms = seams.take(MAX_TRIGRAMS).chain(spread);
                intersection(terms.map(|term| segment.bitmap(term).map(Some)))
            }
            Self::All(parts) => intersection(parts.iter().map(|part| part.holders(segment))),
            Self::Any(parts) => {
                let mut any = Bitmap::empty(segment.entries());
                for part in parts {
                    let Some(holders) = part.holders(segment)? else { return Ok(None) };
                    any.unite(&holders);
                }
                Ok(Some(any))
            }
        }
    }
}

/// Reads no further once nothing is left.
fn intersection(parts: impl Iterator<Item = Holders>) -> Holders {
    let mut all: Option<Bitmap> = None;
    for part in parts {
        let Some(mut holders) = part? else { continue };
        all.iter().for_each(|all| holders.intersect(all));
        if all.insert(holders).is_empty() {
            break;
        }
    }
    Ok(all)
}

//! Entries' summaries, in rows of one width.
//!
//! ```text
//! weight · lines · definitions · words of names, docs and body (u32) · digest (u64) · language · flags
//! ```

use crate::index::entry::Summary;
use crate::index::wire::{take_array, take_u32, take_u64};
use crate::lang::Language;

pub(super) const WIDTH: usize = 34;

#[derive(Default)]
pub(in crate::index) struct Rows {
    bytes: Vec<u8>,
    /// `None` for one that this build lacks. No key of this build leads to its rows.
    languages: Vec<Option<&'static Language>>,
}

impl Rows {
    pub(super) fn new(bytes: Vec<u8>, languages: &[u8]) -> Self {
        let languages = String::from_utf8_lossy(languages);
        Self { bytes, languages: languages.lines().take(256).map(Language::named).collect() }
    }

    pub(in crate::index) fn weight(&self, entry: u32) -> u32 {
        self.row(entry).and_then(|mut row| take_u32(&mut row)).unwrap_or(0)
    }

    pub(in crate::index) fn summary(&self, entry: u32) -> Option<Summary> {
        let row = &mut &self.row(entry)?[4..];
        let (lines, definitions) = (take_u32(row)?, take_u32(row)?);
        let words = [take_u32(row)?, take_u32(row)?, take_u32(row)?];
        let digest = take_u64(row)?;
        let [language, flags] = take_array(row)?;
        let language = (*self.languages.get(usize::from(language))?)?;
        let [binary, parsed, generated] = [1, 2, 4].map(|flag| flags & flag != 0);
        Some(Summary { language, binary, parsed, generated, lines, definitions, words, digest })
    }

    pub(super) fn push(&mut self, summary: &Summary, weight: u32) {
        let language = Some(summary.language);
        let place =
            self.languages.iter().position(|known| *known == language).unwrap_or_else(|| {
                self.languages.push(language);
                self.languages.len() - 1
            });
        let numbers = [weight, summary.lines, summary.definitions].into_iter().chain(summary.words);
        self.bytes.extend(numbers.flat_map(u32::to_le_bytes));
        self.bytes.extend(summary.digest.to_le_bytes());
        let flags = [summary.generated, summary.parsed, summary.binary];
        self.bytes
            .extend([place as u8, flags.iter().fold(0, |all, flag| all << 1 | u8::from(*flag))]);
    }

    /// The sections of rows and of languages.
    pub(super) fn finish(self) -> [Vec<u8>; 2] {
        let names = self.languages.iter().flatten().flat_map(|language| [language.name, "\n"]);
        [self.bytes, names.collect::<String>().into_bytes()]
    }

    fn row(&self, entry: u32) -> Option<&[u8]> {
        self.bytes.as_chunks::<WIDTH>().0.get(entry as usize).map(|row| &row[..])
    }
}

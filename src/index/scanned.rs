//! Remembers what a request's scans have shown, so that files without postings are not all read a
//! second time for the same name.

use super::candidates::Required;
use super::catalog::{Catalog, Scanned};
use super::lock;
use crate::error::Result;
use crate::source::FileId;

impl Scanned {
    fn rules_out(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok() && self.spelling.binary_search(&file).is_err()
    }
}

impl Catalog<'_> {
    /// Every file in whose text one of these names may stand as a whole word. Reads no file.
    pub(crate) fn candidates_spelling(&self, names: &[&str]) -> Result<Vec<FileId>> {
        let texts = names.iter().map(|name| Required::Text(name.as_bytes().to_vec()));
        let mut files = self.candidates(&Required::Any(texts.collect()))?;
        files.dedup();
        let scanned = lock(&self.scanned);
        let scans: Option<Vec<_>> = names.iter().map(|name| scanned.get(*name)).collect();
        if let Some(scans) = scans {
            files.retain(|&file| !scans.iter().all(|scan| scan.rules_out(file)));
        }
        Ok(files)
    }
}

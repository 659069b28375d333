//! Finds the files that declare routes or mount routers: by postings where there are any, else by
//! a scan.

use rayon::prelude::*;

use super::catalog::Catalog;
use super::entry::MAX_PARSED;
use super::terms::Term;
use crate::error::{ErrorKind, Result};
use crate::facts::Extractor;
use crate::source::FileId;

impl Catalog<'_> {
    /// Exactly the files whose facts have a `routing`, but for those too large to index.
    pub(crate) fn files_routing(&self) -> Result<Vec<FileId>> {
        let mut files = Vec::new();
        let mut to_scan = Vec::new();
        if self.holdings().segments.is_empty() {
            to_scan.extend(self.snapshot().ids());
        } else {
            let mapped = self.mapped()?;
            to_scan = self.consult(&mapped, "routes", |place, segment| {
                let entries = segment.bitmap(Term::ROUTING)?;
                files.extend(entries.iter().flat_map(|entry| mapped.mapping.files(place, entry)));
                Ok(())
            });
            to_scan.extend(&mapped.mapping.missing);
        }
        let scanned: Vec<_> =
            to_scan.into_par_iter().map(|file| (file, self.routes(file))).collect();
        for (file, outcome) in scanned {
            match outcome {
                Ok(true) => files.push(file),
                Ok(false) => {}
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => self.monitor.passed_over(&error),
            }
        }
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    fn routes(&self, id: FileId) -> Result<bool> {
        let frameworks = Extractor::for_path(self.snapshot().path(id)).language().frameworks;
        if frameworks.clues.is_empty() {
            return Ok(false);
        }
        self.monitor.check()?;
        let file = self.snapshot().file(id);
        if file.size()? > MAX_PARSED as u64 {
            return Ok(false);
        }
        let content = file.read()?;
        if !content.text().is_some_and(|text| frameworks.may_route(text.as_str())) {
            return Ok(false);
        }
        let found = self.facts_of(id, &content).filter(|(_, facts)| facts.routing.is_some());
        let Some(found) = found else { return Ok(false) };
        self.keep(id, found);
        Ok(true)
    }
}

//! Tells rare names from common ones, at a cost that does not grow with how common they are.

use rayon::prelude::*;

use super::catalog::Catalog;
use super::lock;
use super::wanted::{Hit, Presence, Wanted};
use crate::error::Result;

/// How many files without postings are scanned before names that proved common are given up.
const BATCH: usize = 256;

impl Catalog<'_> {
    /// Those of these distinct names that some file defines, and that at most `most` files hold.
    pub(crate) fn rare_names<'n>(&self, names: &[&'n str], most: usize) -> Result<Vec<&'n str>> {
        let mut holders = vec![Vec::new(); names.len()];
        let (hits, unindexed) = self.indexed_hits(&Wanted::new(names, Presence::Defined))?;
        for (name, holder) in hits {
            holders[name].push(holder);
        }
        for files in unindexed.chunks(BATCH) {
            let open: Vec<_> =
                (0..names.len()).filter(|&name| holders[name].len() <= most).collect();
            if open.is_empty() {
                break;
            }
            let spellings: Vec<_> = open.iter().map(|&name| names[name]).collect();
            let wanted = Wanted::new(&spellings, Presence::Defined);
            // A file that cannot be read defines nothing that could be shown.
            let scan = |&file| self.scan(file, &wanted).map(|scan| scan.hits).unwrap_or_default();
            let hits: Vec<Hit> = files.par_iter().flat_map_iter(scan).collect();
            self.monitor.check()?;
            for (place, holder) in hits {
                holders[open[place]].push(holder);
            }
        }
        let mut rare = Vec::new();
        for (&name, holders) in names.iter().zip(holders).filter(|(_, all)| all.len() <= most) {
            if holders.iter().any(|holder| holder.defines) {
                rare.push(name);
            }
            lock(&self.holders).insert(name.to_owned(), holders);
        }
        Ok(rare)
    }
}

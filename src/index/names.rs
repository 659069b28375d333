//! Finds the files that define or use a name: by postings where there are any, else by a scan.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidates::Required;
use super::catalog::{Catalog, Holder, Mapped, Scanned};
use super::lock;
use super::scan::FileScan;
use super::segment::Segment;
use super::terms::{Field, Needle, Term};
use super::wanted::{Hit, Presence, Wanted};
use crate::error::{ErrorKind, Result};
use crate::lang::component_name;
use crate::monitor::Monitor;
use crate::source::FileId;

impl Catalog<'_> {
    /// Exactly the files whose facts define (in any `Form`) one of these names. Files without postings
    /// are scanned for the text, all names in one pass, and parsed only if they hold it. Asking
    /// about a name again, here or of `files_naming`, is free.
    pub(crate) fn files_defining(&self, names: &[&str]) -> Result<Vec<FileId>> {
        self.files_with(names, Presence::Defined)
    }

    /// Those of them that are indexed. An answer that is already late must not parse the rest.
    pub(crate) fn indexed_files_defining(&self, name: &str) -> Result<Vec<FileId>> {
        if self.mapped()?.mapping.missing.is_empty() {
            return self.files_defining(&[name]);
        }
        Ok(defining_files(self.hits(&Wanted::indexed_definitions(name))?))
    }

    /// Those of them that have postings, which leaves out files too large to parse when indexing.
    pub(crate) fn posted_files_defining(&self, name: &str) -> Result<Vec<FileId>> {
        Ok(defining_files(self.leads(&Wanted::indexed_definitions(name))?.hits))
    }

    /// From now on, this request finds new names by their postings alone, and scans no file for
    /// them. Needs `complete` first.
    pub(crate) fn keep_to_postings(&self) {
        self.only_postings.store(true, Relaxed);
    }

    /// Exactly the files whose `Facts::names` hold one of these names, found in the same way.
    pub(crate) fn files_naming(&self, names: &[&str]) -> Result<Vec<FileId>> {
        self.files_with(names, Presence::Named)
    }

    fn files_with(&self, names: &[&str], presence: Presence) -> Result<Vec<FileId>> {
        let mut unknown = names.to_vec();
        unknown.retain(|name| !lock(&self.holders).contains_key(*name));
        unknown.sort_unstable();
        unknown.dedup();
        if !unknown.is_empty() {
            let mut found = vec![Vec::new(); unknown.len()];
            for (name, holder) in self.hits(&Wanted::new(&unknown, presence))? {
                found[name].push(holder);
            }
            for (name, file) in self.components(&unknown) {
                found[name].push(Holder { file, defines: true });
            }
            lock(&self.holders).extend(unknown.into_iter().map(str::to_owned).zip(found));
        }
        let known = lock(&self.holders);
        let holders = names.iter().filter_map(|name| known.get(*name)).flatten();
        let mut files: Vec<_> =
            holders.filter(|holder| presence.admits(holder)).map(|holder| holder.file).collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// The files that are components of these sorted names. Their paths tell that, not their texts.
    fn components(&self, names: &[&str]) -> Vec<(usize, FileId)> {
        let snapshot = self.snapshot();
        let candidates = self.index.mappings.templates(snapshot);
        let named = candidates.iter().filter_map(|file| {
            Some((names.binary_search(&component_name(snapshot.path(*file))?).ok()?, *file))
        });
        let is_component = |file: FileId| {
            self.facts(file).is_ok_and(|facts| facts.is_some_and(|facts| facts.has_component()))
        };
        named.filter(|(_, file)| is_component(*file)).collect()
    }

    /// What the postings say, and the files of which they say too little.
    pub(super) fn indexed_hits(&self, wanted: &Wanted<'_>) -> Result<(Vec<Hit>, Vec<FileId>)> {
        let Leads { hits, to_parse, mut to_scan } = self.leads(wanted)?;
        to_scan.extend(to_parse.into_keys());
        to_scan.sort_unstable();
        to_scan.dedup();
        Ok((hits, to_scan))
    }

    fn leads(&self, wanted: &Wanted<'_>) -> Result<Leads> {
        let mut leads = Leads::default();
        if self.holdings().segments.is_empty() && !wanted.only_indexed {
            leads.to_scan.extend(self.snapshot().ids());
        } else {
            let mapped = self.mapped()?;
            let read = |place, segment: &Segment| {
                leads.gather(wanted, &mapped, place, segment, self.monitor)
            };
            let unread = self.consult(&mapped, "names", read);
            self.monitor.check()?;
            leads.to_scan.extend(unread);
            if !wanted.only_indexed {
                leads.to_scan.extend(&mapped.mapping.missing);
            }
        }
        if self.only_postings.load(Relaxed) {
            return Ok(Leads { hits: leads.hits, ..Leads::default() });
        }
        Ok(leads)
    }

    fn hits(&self, wanted: &Wanted<'_>) -> Result<Vec<Hit>> {
        let Leads { mut hits, to_parse, mut to_scan } = self.leads(wanted)?;
        to_scan.sort_unstable();
        to_scan.dedup();
        self.monitor.detail(|| format!("scanning {} files without postings", to_scan.len()));
        if to_parse.is_empty() && to_scan.is_empty() {
            return Ok(hits);
        }
        let parse = |(file, names): (_, Vec<_>)| self.scan_for(file, wanted, Some(&names));
        let parsed = to_parse.into_par_iter().map(parse);
        let scanned = to_scan.par_iter().map(|&file| self.scan(file, wanted));
        let is_blank =
            |outcome: &Result<FileScan>| outcome.as_ref().is_ok_and(|scan| scan.spelled.is_empty());
        let outcomes: Vec<_> = parsed.chain(scanned).filter(|outcome| !is_blank(outcome)).collect();
        let mut spelling = vec![Vec::new(); wanted.names.len()];
        for outcome in outcomes {
            match outcome {
                Ok(scan) => {
                    for place in scan.spelled {
                        spelling[place].push(scan.file);
                    }
                    hits.extend(scan.hits);
                }
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => self.monitor.passed_over(&error),
            }
        }
        self.remember_scan(wanted, to_scan.into(), spelling);
        Ok(hits)
    }

    /// `spelling` has, for each name, the files whose text holds it.
    fn remember_scan(&self, wanted: &Wanted<'_>, files: Arc<[FileId]>, spelling: Vec<Vec<FileId>>) {
        for ((name, needle), mut spelling) in wanted.names.iter().zip(spelling) {
            if matches!(needle, Needle::Token(token) if *token == name.as_bytes()) {
                spelling.sort_unstable();
                let scanned = Scanned { files: files.clone(), spelling };
                lock(&self.scanned).insert((*name).to_owned(), scanned);
            }
        }
    }
}

fn defining_files(hits: Vec<Hit>) -> Vec<FileId> {
    let defining = hits.into_iter().filter(|(_, holder)| holder.defines);
    let mut files: Vec<_> = defining.map(|(_, holder)| holder.file).collect();
    files.sort_unstable();
    files.dedup();
    files
}

/// What the postings say.
#[derive(Default)]
struct Leads {
    hits: Vec<Hit>,
    /// Files too large to have been parsed, with the names whose tokens they hold.
    to_parse: FxHashMap<FileId, Vec<usize>>,
    to_scan: Vec<FileId>,
}

impl Leads {
    fn gather(
        &mut self,
        wanted: &Wanted<'_>,
        mapped: &Mapped,
        place: usize,
        segment: &Segment,
        monitor: &Monitor,
    ) -> speedread_store::Result<()> {
        let files = |entry| mapped.mapping.files(place, entry);
        let unparsed = segment.bitmap(Term::UNPARSED)?;
        for (number, (name, needle)) in wanted.names.iter().enumerate() {
            if monitor.check().is_err() {
                break;
            }
            for posting in segment.postings(Term::hashed(Field::Name, name.as_bytes()))? {
                let defines = posting.payload == 1;
                self.hits
                    .extend(files(posting.entry).map(|file| (number, Holder { file, defines })));
            }
            match needle {
                _ if unparsed.is_empty() => {}
                Needle::Token(token) => {
                    for file in
                        segment.bitmap(Term::hashed(Field::Token, token))?.iter().flat_map(files)
                    {
                        self.to_parse.entry(file).or_default().push(number);
                    }
                }
                Needle::Text(text) => {
                    let mut entries = unparsed.clone();
                    let holders = Required::Text(text.to_vec()).holders(segment)?;
                    holders.iter().for_each(|holders| entries.intersect(holders));
                    self.to_scan.extend(entries.iter().flat_map(files));
                }
            }
        }
        Ok(())
    }
}

//! Finds the files that define or use a name: by postings where there are any, else by a scan.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidates::Required;
use super::catalog::{Catalog, Mapped};
use super::segment::Segment;
use super::terms::{self, Field, Needle, Term};
use crate::error::{ErrorKind, Result};
use crate::facts::Facts;
use crate::monitor::notice;
use crate::source::{FileId, MAX_WHOLE_FILE};

/// With more names than this, one pass over a text's tokens beats one search for each.
const MAX_SEARCHES: usize = 24;

impl Catalog<'_> {
    /// Exactly the files whose facts define (in any `Form`) one of these names. Files without postings
    /// are scanned for the text, all names in one pass, and parsed only if they hold it.
    pub(crate) fn files_defining(&self, names: &[&str]) -> Result<Vec<FileId>> {
        self.files_with(&Wanted::new(names, true))
    }

    /// Exactly the files whose `Facts::names` hold one of these names, found in the same way.
    pub(crate) fn files_naming(&self, names: &[&str]) -> Result<Vec<FileId>> {
        self.files_with(&Wanted::new(names, false))
    }

    fn files_with(&self, wanted: &Wanted<'_>) -> Result<Vec<FileId>> {
        if wanted.names.is_empty() {
            return Ok(Vec::new());
        }
        let mut leads = Leads::default();
        if self.shelf().segments.is_empty() {
            leads.to_scan.extend(self.snapshot().ids());
        } else {
            let mapped = self.mapped()?;
            let read = |place, segment: &Segment| leads.gather(wanted, &mapped, place, segment);
            let unread = self.consult(&mapped, "names", read);
            leads.to_scan.extend(unread.iter().chain(&mapped.mapping.missing));
        }
        let Leads { mut found, to_parse, mut to_scan } = leads;
        to_scan.sort_unstable();
        to_scan.dedup();
        self.monitor.detail(|| format!("scanning {} files without postings", to_scan.len()));

        let parsed = to_parse.into_par_iter().map(|(file, names)| {
            let holds = |facts: &Facts| names.iter().any(|name| wanted.is_in(facts, name));
            Ok(self.facts(file)?.is_some_and(|facts| holds(&facts)).then_some(file))
        });
        let scanned =
            to_scan.into_par_iter().map(|file| Ok(self.scan(file, wanted)?.then_some(file)));
        let outcomes: Vec<Result<FileId>> =
            parsed.chain(scanned).filter_map(Result::transpose).collect();
        let mut failures = Vec::new();
        for outcome in outcomes {
            match outcome {
                Ok(file) => found.push(file),
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => failures.push(error),
            }
        }
        if let Some(first) = failures.first() {
            notice(format!(
                "passed over {} that could not be read, such as: {first}",
                failures.len()
            ));
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn scan(&self, id: FileId, wanted: &Wanted<'_>) -> Result<bool> {
        self.monitor.check()?;
        let file = self.snapshot().file(id);
        if file.size()? > MAX_WHOLE_FILE {
            return Ok(false);
        }
        let content = file.read()?;
        let names =
            content.text().map_or(Vec::new(), |text| wanted.present(text.as_str().as_bytes()));
        if names.is_empty() {
            return Ok(false);
        }
        let holds = |facts: &Facts| names.iter().any(|name| wanted.is_in(facts, name));
        let found = self.facts_of(id, &content).filter(|(_, facts)| holds(facts));
        Ok(found.map(|found| self.keep(id, found)).is_some())
    }
}

struct Wanted<'a> {
    names: Vec<(&'a str, Needle<'a>)>,
    by_token: FxHashMap<&'a [u8], Vec<&'a str>>,
    only_defined: bool,
}

impl<'a> Wanted<'a> {
    fn new(names: &[&'a str], only_defined: bool) -> Self {
        let names: Vec<_> = names.iter().map(|name| (*name, Needle::of(name))).collect();
        let mut by_token = FxHashMap::<_, Vec<_>>::default();
        for (name, needle) in &names {
            if let Needle::Token(token) = needle {
                by_token.entry(*token).or_default().push(*name);
            }
        }
        Self { names, by_token, only_defined }
    }

    /// The names whose needles the text holds.
    fn present(&self, text: &[u8]) -> Vec<&'a str> {
        let is_many = self.by_token.len() > MAX_SEARCHES;
        let searched = self.names.iter().filter(|(_, needle)| {
            !(is_many && matches!(needle, Needle::Token(_))) && needle.is_in(text)
        });
        let mut names: Vec<_> = searched.map(|(name, _)| *name).collect();
        if is_many {
            names
                .extend(terms::tokens(text).filter_map(|token| self.by_token.get(token)).flatten());
            names.sort_unstable();
            names.dedup();
        }
        names
    }

    fn is_in(&self, facts: &Facts, name: &str) -> bool {
        facts.names.find(name).is_some_and(|id| {
            !self.only_defined || facts.definitions.iter().any(|definition| definition.name == id)
        })
    }
}

/// What the postings say.
#[derive(Default)]
struct Leads<'a> {
    found: Vec<FileId>,
    /// Files too large to have been parsed, with the names whose tokens they hold.
    to_parse: FxHashMap<FileId, Vec<&'a str>>,
    to_scan: Vec<FileId>,
}

impl<'a> Leads<'a> {
    fn gather(
        &mut self,
        wanted: &Wanted<'a>,
        mapped: &Mapped,
        place: usize,
        segment: &Segment,
    ) -> speedread_store::Result<()> {
        let files = |entry| mapped.mapping.files(place, entry);
        let unparsed = segment.bitmap(Term::UNPARSED)?;
        for (name, needle) in &wanted.names {
            let postings = segment.postings(Term::hashed(Field::Name, name.as_bytes()))?;
            let holders =
                postings.iter().filter(|posting| posting.payload == 1 || !wanted.only_defined);
            self.found.extend(holders.flat_map(|posting| files(posting.entry)));
            match needle {
                _ if unparsed.is_empty() => {}
                Needle::Token(token) => {
                    for file in
                        segment.bitmap(Term::hashed(Field::Token, token))?.iter().flat_map(files)
                    {
                        self.to_parse.entry(file).or_default().push(name);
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

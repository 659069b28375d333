//! Finds the files that define or use a name: by postings where there are any, else by a scan.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidates::Required;
use super::catalog::{Catalog, Holder, Mapped, Scanned};
use super::entry::{Key, MAX_PARSED};
use super::lock;
use super::segment::Segment;
use super::terms::{self, Field, Needle, Term};
use crate::error::{Error, ErrorKind, Result};
use crate::facts::{Extractor, Facts, component_name};
use crate::monitor::Monitor;
use crate::source::{FileId, MAX_WHOLE_FILE, display_path};

/// With more names than this, one pass over a text's tokens beats one search for each.
const MAX_SEARCHES: usize = 24;

/// A name's place in `Wanted::names`, and a file that holds it.
pub(super) type Hit = (usize, Holder);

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
        let hits =
            self.hits(&Wanted { only_indexed: true, ..Wanted::new(&[name], Presence::Defined) })?;
        Ok(defining_files(hits))
    }

    /// Those of them that have postings, which leaves out files too large to parse when indexing.
    pub(crate) fn posted_files_defining(&self, name: &str) -> Result<Vec<FileId>> {
        let hits = self
            .leads(&Wanted { only_indexed: true, ..Wanted::new(&[name], Presence::Defined) })?
            .hits;
        Ok(defining_files(hits))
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
        let outcomes =
            parsed.chain(scanned).filter(|outcome| !outcome.as_ref().is_ok_and(Vec::is_empty));
        for outcome in outcomes.collect::<Vec<_>>() {
            match outcome {
                Ok(found) => hits.extend(found),
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => self.monitor.passed_over(&error),
            }
        }
        self.remember_scan(wanted, to_scan.into());
        Ok(hits)
    }

    fn remember_scan(&self, wanted: &Wanted<'_>, files: Arc<[FileId]>) {
        let mut spelling = vec![Vec::new(); wanted.names.len()];
        for (place, file) in lock(&wanted.spelled).drain(..) {
            spelling[place].push(file);
        }
        for ((name, needle), mut spelling) in wanted.names.iter().zip(spelling) {
            if matches!(needle, Needle::Token(token) if *token == name.as_bytes()) {
                spelling.sort_unstable();
                let scanned = Scanned { files: files.clone(), spelling };
                lock(&self.scanned).insert((*name).to_owned(), scanned);
            }
        }
    }

    pub(super) fn scan(&self, id: FileId, wanted: &Wanted<'_>) -> Result<Vec<Hit>> {
        self.scan_for(id, wanted, None)
    }

    /// `held` has the places of the names that the text holds, if postings have told them.
    fn scan_for(
        &self,
        id: FileId,
        wanted: &Wanted<'_>,
        held: Option<&[usize]>,
    ) -> Result<Vec<Hit>> {
        self.monitor.check()?;
        let file = self.snapshot().file(id);
        let is_code = Extractor::for_path(file.path()).language().is_code();
        let present = |text: &[u8]| held.map_or_else(|| wanted.present(text), <[usize]>::to_vec);
        let in_code = |text: &[u8], mut places: Vec<usize>| {
            places.retain(|place| wanted.names[*place].1.is_outside_comments(text));
            places
        };
        if file.size()? > MAX_WHOLE_FILE {
            let mut is_held = false;
            if is_code && let Some(stream) = file.stream()? {
                let note =
                    |piece: &[u8]| is_held = is_held || !in_code(piece, present(piece)).is_empty();
                terms::in_pieces(stream, note).map_err(Error::new)?;
            }
            return if is_held { Err(self.too_large(id)) } else { Ok(Vec::new()) };
        }
        let content = file.read()?;
        let text = content.text().map_or(&[][..], |text| text.as_str().as_bytes());
        let mut names = present(text);
        if !names.is_empty() {
            lock(&wanted.spelled).extend(names.iter().map(|&place| (place, id)));
        }
        if is_code && text.len() > MAX_PARSED {
            names = in_code(text, names);
        }
        let facts = if names.is_empty() { None } else { self.facts_of(id, &content) };
        Ok(self.confirm(id, facts, &names, wanted))
    }

    fn too_large(&self, file: FileId) -> Error {
        let path = display_path(self.snapshot().path(file));
        Error::new(format!("{path} holds the name, but is over 16 MiB")).hint("search finds it")
    }

    /// Which of these names the facts have. Keeps them if the caller is about to hear of the file.
    fn confirm(
        &self,
        file: FileId,
        found: Option<(Key, Arc<Facts>)>,
        names: &[usize],
        wanted: &Wanted<'_>,
    ) -> Vec<Hit> {
        let Some((key, facts)) = found else { return Vec::new() };
        let hit = |place: &usize| {
            let id = facts.names.find(wanted.names[*place].0)?;
            let defines = facts.definitions.iter().any(|definition| definition.name == id);
            Some((*place, Holder { file, defines }))
        };
        let hits: Vec<_> = names.iter().filter_map(hit).collect();
        if hits.iter().any(|(_, holder)| wanted.presence.admits(holder)) {
            self.keep(file, (key, facts));
        }
        hits
    }
}

fn defining_files(hits: Vec<Hit>) -> Vec<FileId> {
    let defining = hits.into_iter().filter(|(_, holder)| holder.defines);
    let mut files: Vec<_> = defining.map(|(_, holder)| holder.file).collect();
    files.sort_unstable();
    files.dedup();
    files
}

/// How a file must hold a name to be of interest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Defined,
    Named,
}

impl Presence {
    fn admits(self, holder: &Holder) -> bool {
        holder.defines || self == Self::Named
    }
}

pub(super) struct Wanted<'a> {
    names: Vec<(&'a str, Needle<'a>)>,
    by_token: FxHashMap<&'a [u8], Vec<usize>>,
    presence: Presence,
    only_indexed: bool,
    /// Each name's place, with a file whose text a scan has found it in.
    spelled: Mutex<Vec<(usize, FileId)>>,
}

impl<'a> Wanted<'a> {
    pub(super) fn new(names: &[&'a str], presence: Presence) -> Self {
        let names: Vec<_> = names.iter().map(|name| (*name, Needle::of(name))).collect();
        let mut by_token = FxHashMap::<_, Vec<_>>::default();
        for (place, (_, needle)) in names.iter().enumerate() {
            if let Needle::Token(token) = needle {
                by_token.entry(*token).or_default().push(place);
            }
        }
        Self { names, by_token, presence, only_indexed: false, spelled: Mutex::default() }
    }

    /// The places of the names whose needles the text holds.
    fn present(&self, text: &[u8]) -> Vec<usize> {
        let is_many = self.by_token.len() > MAX_SEARCHES;
        let is_found = |needle: Needle<'_>| {
            !(is_many && matches!(needle, Needle::Token(_))) && needle.is_in(text)
        };
        let mut places: Vec<_> =
            (0..self.names.len()).filter(|place| is_found(self.names[*place].1)).collect();
        if is_many {
            places
                .extend(terms::tokens(text).filter_map(|token| self.by_token.get(token)).flatten());
            places.sort_unstable();
            places.dedup();
        }
        places
    }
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

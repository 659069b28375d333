//! Resolves each target to the files that it needs, without reading them yet.

mod past;

use std::cell::OnceCell;
use std::sync::Arc;

use super::requests::{FileRequest, Misses, Resolved};
use super::{Item, Mode, Priority};
use crate::error::{Error, ErrorKind, Failure, Result};
use crate::query::Reader;
use crate::query::target::{self, Namesakes, Part, Selection, Since, Symbol, Target, TargetPath};
use crate::source::File;

/// How many links and absent things a folder's note names.
const OTHERS_NAMED: usize = 5;

/// How many definitions of one name are served before whole files.
const NAMESAKES_FIRST: usize = 3;

pub(super) fn resolve(
    reader: &Reader<'_>,
    targets: &[String],
    mode: Mode,
    misses: &Misses,
) -> Result<Vec<Resolved>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let distinct = targets.iter().filter(|typed| seen.insert(*typed));
    let parsed: Vec<_> = distinct.map(|typed| (typed, target::parse(reader, typed))).collect();
    let names = parsed.iter().filter_map(|(_, target)| match target {
        Ok(Target { place: TargetPath::Anywhere, part: Part::Name(name), .. }) => {
            Some(name.as_str())
        }
        _ => None,
    });
    let batch = Batch { mode, misses, names: names.collect(), namesakes: OnceCell::new() };
    let mut entries = Vec::new();
    for (typed, target) in &parsed {
        reader.monitor.check()?;
        let resolved = target.as_ref().map_err(Clone::clone).and_then(|target| {
            let at = target.reader(reader)?;
            let reader = at.as_ref().unwrap_or(reader);
            Resolver { batch: &batch, reader, target, typed: typed.as_str().into() }.entries()
        });
        match resolved {
            Ok(resolved) => entries.extend(resolved),
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => entries.push(Resolved::Answered(Item::Failure(Failure {
                target: typed.to_string(),
                error,
            }))),
        }
    }
    Ok(entries)
}

struct Batch<'a> {
    mode: Mode,
    misses: &'a Misses,
    /// Every `#name`, so that one pass finds them all.
    names: Vec<&'a str>,
    namesakes: OnceCell<Result<Namesakes>>,
}

/// Resolves one target.
struct Resolver<'a, 'r> {
    batch: &'a Batch<'a>,
    reader: &'a Reader<'r>,
    target: &'a Target,
    typed: Arc<str>,
}

impl Resolver<'_, '_> {
    fn entries(&self) -> Result<Vec<Resolved>> {
        match (self.batch.mode, &self.target.since) {
            (Mode::History, _) => self.history(),
            (Mode::Blame, _) => self.blame(),
            (_, None) => self.plain(),
            (_, Some(Since::Etag(etag))) => self.since_etag(*etag).map(|entry| vec![entry]),
            (_, Some(Since::Revisions(range))) => self.between(range),
        }
    }

    fn plain(&self) -> Result<Vec<Resolved>> {
        if let (TargetPath::Anywhere, Part::Name(name)) = (&self.target.place, &self.target.part) {
            if self.target.rev.is_some() {
                return self.symbols(name, target::everywhere(self.reader, name)?);
            }
            let find = || Namesakes::new(self.reader, &self.batch.names);
            let namesakes =
                self.batch.namesakes.get_or_init(find).as_ref().map_err(Clone::clone)?;
            return self.symbols(name, namesakes.of(name));
        }
        if let Some(file) = target::framed(self.reader, self.target)? {
            let file = self.reader.catalog()?.snapshot().file(file);
            let note = Some(format!("the one file that ends as {} does", self.typed));
            return Ok(vec![Resolved::Pending(FileRequest { note, ..self.request(file) })]);
        }
        let (files, others, widened) = match self.select()? {
            Selection::File(file) => {
                let note = self.other_at_the_top();
                return Ok(vec![Resolved::Pending(FileRequest { note, ..self.request(file) })]);
            }
            Selection::Many { files, others, widened } => (files, others, widened),
        };
        if let Part::Name(name) = &self.target.part {
            let snapshot = self.reader.catalog()?.snapshot();
            if !files.is_empty() && files.iter().all(|file| snapshot.find(file.path()).is_none()) {
                return self.unindexed(name, files);
            }
            let paths: rustc_hash::FxHashSet<_> = files.iter().map(File::path).collect();
            let mut found = target::everywhere(self.reader, name)?;
            found.retain(|symbol| paths.contains(snapshot.path(symbol.file)));
            return self.symbols(name, found);
        }
        let note = match others.len() {
            0 if files.is_empty() => Some("no files".to_owned()),
            0 => None,
            1..=OTHERS_NAMED => Some(format!("not read: {}", others.join(", "))),
            all => Some(format!(
                "not read: {} and {} more; `map --tree` lists them",
                others[..OTHERS_NAMED].join(", "),
                all - OTHERS_NAMED
            )),
        };
        let listed = files.into_iter().enumerate().map(|(place, file)| {
            let (priority, place) = (Priority::Listed, Some(place));
            Resolved::Pending(FileRequest { priority, place, ..self.request(file) })
        });
        let widened = widened.map(|glob| format!("nothing at the top, so this is {glob}"));
        let as_entry =
            |text| Resolved::Answered(Item::Note { target: self.typed.to_string(), text });
        Ok(widened.map(as_entry).into_iter().chain(listed).chain(note.map(as_entry)).collect())
    }

    /// A note for a `REV:path` that git would take for another file.
    fn other_at_the_top(&self) -> Option<String> {
        let (Some(rev), TargetPath::Path(path)) = (&self.target.rev, &self.target.place) else {
            return None;
        };
        let other = self.reader.workspace.path_from_top(self.reader.revision, path)?;
        Some(format!("from the root; the one from the repository's top is {rev}:{other}"))
    }

    /// A name in an ignored folder or a package cache.
    fn unindexed(&self, name: &str, files: Vec<File>) -> Result<Vec<Resolved>> {
        let found = target::defining(self.reader, files, name)?;
        if found.is_empty() {
            let place = self.typed.split('#').next().unwrap_or_default();
            return Err(Error::not_found(format!("no definition of `{name}` in {place}"))
                .hint("it may be in a package that this one uses; `search` takes the folder"));
        }
        let request = |(place, file): (usize, File)| {
            let priority = if place == 0 { Priority::Named } else { Priority::Listed };
            Resolved::Pending(FileRequest { priority, place: Some(place), ..self.request(file) })
        };
        Ok(found.into_iter().enumerate().map(request).collect())
    }

    fn select(&self) -> Result<Selection> {
        if let TargetPath::Path(path) = &self.target.place
            && let Err(plain) = self.reader.workspace.locate(self.reader.revision, path)
        {
            let offers = || target::select(self.reader, self.target).err().unwrap_or(plain.clone());
            return Err(self.batch.misses.explain(plain.clone(), offers));
        }
        target::select(self.reader, self.target)
    }

    fn request(&self, file: File) -> FileRequest {
        let part = self.target.part.clone();
        FileRequest {
            typed: self.typed.clone(),
            file,
            revision: self.reader.revision,
            rev: self.target.rev.clone(),
            priority: if part == Part::Whole { Priority::File } else { Priority::Named },
            part,
            symbol: None,
            place: None,
            note: None,
        }
    }

    /// The best definitions are what was asked for; the others are shown if there is room.
    fn symbols(&self, name: &str, mut found: Vec<Symbol>) -> Result<Vec<Resolved>> {
        // A constructor comes with its class.
        let types = found.iter().filter(|symbol| symbol.definition().kind.is_type());
        let types: rustc_hash::FxHashSet<_> =
            types.map(|symbol| (symbol.file, symbol.id)).collect();
        found.retain(|symbol| {
            symbol.definition().parent.is_none_or(|id| !types.contains(&(symbol.file, id)))
        });
        let snapshot = self.reader.catalog()?.snapshot();
        let Some(best) = found.first().map(|symbol| symbol.order(snapshot)) else {
            let plain = Error::not_found(format!("no definition of `{name}`"));
            let offers = || target::no_such_name(self.reader, name);
            return Err(self.batch.misses.explain(plain, offers));
        };
        // A table's migrations are read with it, and a heading that only shares a name is not.
        let language = found[0].facts.language;
        let request = |(place, symbol): (usize, Symbol)| {
            let priority = match symbol.order(snapshot) {
                order if order == best && place < NAMESAKES_FIRST => Priority::Named,
                order if order.is_data && !best.is_data && symbol.facts.language != language => {
                    Priority::Mentioned
                }
                _ => Priority::Listed,
            };
            let request = self.request(snapshot.file(symbol.file));
            Resolved::Pending(FileRequest {
                priority,
                place: Some(place),
                symbol: Some(symbol),
                ..request
            })
        };
        Ok(found.into_iter().enumerate().map(request).collect())
    }
}

//! What to offer when a path or a name is not found. An offer is never read in the miss's place.

use std::collections::BTreeSet;

use bstr::{BStr, ByteSlice};
use rayon::prelude::*;

use super::Symbol;
use super::likeness::{Likeness, Resemblance, slips};
use super::lookalikes::lookalikes;
use super::namesakes::everywhere;
use super::print::spelled_out;
use crate::error::{Error, Result};
use crate::facts::{DefId, Extractor, Facts, Form};
use crate::index::Required;
use crate::query::Reader;
use crate::query::routes::{HttpRequest, no_such_route};
use crate::source::{FileId, MAX_WHOLE_FILE, Role, Snapshot, display_path};

const OFFERS: usize = 3;

/// A miss must stay cheap however common the name's lookalikes are.
const FILES_PARSED_FOR_OFFERS: usize = 48;
const BYTES_SCANNED_FOR_OFFERS: u64 = 64_000_000;

const FILES_READ_AT_ONCE: usize = 1024;

/// The error for a name that a file does not define.
pub(crate) fn no_such_name_in(
    reader: &Reader<'_>,
    path: &BStr,
    facts: &Facts,
    name: &str,
) -> Error {
    let shown = display_path(path);
    if !facts.language.has_outline() {
        return Error::not_found(format!("no `{name}` in {shown}: its format has no outline"))
            .hint("`search` finds the text, and `path:START-END` reads lines");
    }
    let damage = facts.syntax_note().map_or(String::new(), |note| format!(" ({note})"));
    let error = Error::not_found(format!("no `{name}` in {shown}{damage}"));
    if let Some((name, rev)) = name.split_once('@')
        && !facts.find(name).is_empty()
        && let Err(error) = reader.workspace.commit(rev.split("..").next().unwrap_or(rev))
    {
        return error;
    }
    let wanted = Wanted::new(name);
    let mut close: Vec<_> = wanted.among(facts).collect();
    close.sort();
    let here = close.iter().map(|&(_, id)| offer(path, facts, id));
    let is_certain =
        close.first().is_some_and(|(distance, _)| distance.near <= Resemblance::Typo(1));
    // An inherited or imported name is defined in another file.
    let is_elsewhere = !is_certain && facts.language.is_code();
    let elsewhere =
        if is_elsewhere { namesakes(reader, &wanted).unwrap_or_default() } else { Vec::new() };
    offering(error, elsewhere.into_iter().take(OFFERS - 1).chain(here), || {
        format!("`read {shown} --mode outline` lists what it defines")
    })
}

/// The error for a name that nothing defines.
pub(crate) fn no_such_name(reader: &Reader<'_>, name: &str) -> Error {
    if let Some(request) = HttpRequest::parse(name) {
        return no_such_route(reader, name, &request);
    }
    let gaps =
        reader.catalog().ok().and_then(|catalog| gaps(catalog.snapshot())).unwrap_or_default();
    let wanted = Wanted::new(name);
    let damage = damaged_file(reader, wanted.own)
        .or_else(|| garbled_file(reader, wanted.own))
        .unwrap_or_default();
    let error = Error::not_found(format!("no definition of `{name}`{gaps}{damage}"));
    match closest_names(reader, &wanted) {
        Ok(closest) => offering(error, closest, || "`search` finds where the text occurs".into()),
        Err(error) => error,
    }
}

/// Names a file that spells the name and has a syntax error, which may have cost its definition.
fn damaged_file(reader: &Reader<'_>, name: &str) -> Option<String> {
    let catalog = reader.catalog().ok()?;
    let snapshot = catalog.snapshot();
    let spells_name = |file: &FileId| {
        let file = snapshot.file(*file);
        Extractor::for_path(file.path()).language().is_code()
            && file.size().is_ok_and(|size| size <= MAX_WHOLE_FILE)
            && file.read().is_ok_and(|content| {
                content.text().is_some_and(|text| text.as_str().contains(name))
            })
    };
    let candidates = catalog.candidates(&Required::Text(name.into())).ok()?;
    let spelling = candidates
        .chunks(FILES_READ_AT_ONCE)
        .flat_map(|files| files.par_iter().copied().filter(spells_name).collect::<Vec<_>>());
    spelling.take(FILES_PARSED_FOR_OFFERS).find_map(|file| {
        let note = catalog.facts(file).ok()??.syntax_note()?;
        Some(format!(" ({} spells it, and has a {note})", display_path(snapshot.path(file))))
    })
}

/// Names a file whose invalid bytes may stand for the name's letters outside ASCII.
fn garbled_file(reader: &Reader<'_>, name: &str) -> Option<String> {
    if name.is_ascii() {
        return None;
    }
    let catalog = reader.catalog().ok()?;
    let parts: Vec<_> = name.split(|letter: char| !letter.is_ascii()).chain(["\u{fffd}"]).collect();
    let note = |id: &FileId| {
        let file = catalog.snapshot().file(*id);
        if file.size().ok()? > MAX_WHOLE_FILE {
            return None;
        }
        let content = file.read().ok()?;
        let text = content.text()?;
        let warning = text.warning()?;
        let has_parts = |line: &str| parts.iter().all(|part| line.contains(part));
        let path = display_path(file.path());
        text.as_str().lines().any(has_parts).then(|| format!(" ({path} is {warning})"))
    };
    let candidates = catalog.candidates(&Required::Text("\u{fffd}".into())).ok()?;
    candidates.par_iter().find_map_first(note)
}

/// Names the places that could not be looked in, since they may hold what was not found.
fn gaps(snapshot: &Snapshot) -> Option<String> {
    let mut absent = snapshot.absent();
    let (path, reason) = absent.next()?;
    let more = match absent.count() {
        0 => String::new(),
        count => format!(", and {count} more"),
    };
    Some(format!(" (not searched: {}: {reason}{more})", display_path(path)))
}

fn offering(
    error: Error,
    offers: impl IntoIterator<Item = String>,
    otherwise: impl FnOnce() -> String,
) -> Error {
    let mut distinct = Vec::new();
    for offer in offers {
        if !distinct.contains(&offer) {
            distinct.push(offer);
        }
        if distinct.len() == OFFERS {
            break;
        }
    }
    if distinct.is_empty() {
        return error.hint(otherwise());
    }
    error.hint(format!("closest: {}", distinct.join(" ")))
}

fn offer(path: &BStr, facts: &Facts, id: DefId) -> String {
    format!("{}{}", display_path(path), spelled_out(facts, id))
}

/// A name that was not found, split into its owner and its own name.
struct Wanted<'a> {
    owner: Option<&'a str>,
    own: &'a str,
    likeness: Likeness,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// How like the typed name it is, with both owners left aside.
    near: Resemblance,
    /// Whether the owner differs.
    is_foreign: bool,
}

impl<'a> Wanted<'a> {
    fn new(name: &'a str) -> Self {
        let mut parts = name.rsplit(['.', ':']).filter(|part| !part.is_empty());
        let own = parts.next().unwrap_or(name);
        Self { owner: parts.next(), own, likeness: Likeness::new(own) }
    }

    fn among(&self, facts: &'a Facts) -> impl Iterator<Item = (Distance, DefId)> {
        facts.definition_ids().filter_map(move |id| {
            let definition = facts.definition(id);
            let near = self.likeness.of(facts.name(definition.name))?;
            let is_foreign = self.owner.is_some_and(|owner| {
                let theirs = facts.qualified(id);
                let theirs = theirs.rsplit('.').nth(1).unwrap_or("");
                Likeness::new(owner).of(theirs).is_none_or(|near| near > Resemblance::Typo(2))
            });
            (definition.form != Form::Extension).then_some((Distance { near, is_foreign }, id))
        })
    }
}

/// Definitions with exactly the wanted name, whoever owns them.
fn namesakes(reader: &Reader<'_>, wanted: &Wanted<'_>) -> Result<Vec<String>> {
    let snapshot = reader.catalog()?.snapshot();
    let found = everywhere(reader, wanted.own)?;
    let code = found.iter().filter(|symbol| !symbol.definition().kind.is_data()).take(OFFERS);
    Ok(code.map(|symbol| offer(snapshot.path(symbol.file), &symbol.facts, symbol.id)).collect())
}

fn closest_names(reader: &Reader<'_>, wanted: &Wanted<'_>) -> Result<Vec<String>> {
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    let among = |files: Vec<FileId>| {
        let in_file = |file| {
            let facts = catalog.facts(file).ok()??;
            let symbol = |(distance, id)| (distance, Symbol { file, facts: facts.clone(), id });
            Some(wanted.among(&facts).map(symbol).collect::<Vec<_>>())
        };
        files.into_par_iter().filter_map(in_file).flatten().collect::<Vec<_>>()
    };
    let mut close = match wanted.owner {
        Some(owner) => among(catalog.files_defining(&[owner, wanted.own])?),
        None => Vec::new(),
    };
    if !close.iter().any(|(distance, _)| distance.near <= Resemblance::Typo(1)) {
        let mut files = lookalikes(reader, &wanted.likeness, BYTES_SCANNED_FOR_OFFERS)?.files;
        files.truncate(FILES_PARSED_FOR_OFFERS);
        close.extend(among(files));
    }
    close.sort_by_cached_key(|(Distance { near, is_foreign }, symbol)| {
        let definition = symbol.definition();
        let standing = (definition.kind.is_data(), symbol.role(snapshot), definition.form);
        (*near > Resemblance::Typo(2), *is_foreign, *near, standing, symbol.file, symbol.id)
    });
    let best = close.iter().take(4 * OFFERS);
    Ok(best
        .map(|(_, symbol)| offer(snapshot.path(symbol.file), &symbol.facts, symbol.id))
        .collect())
}

/// The files and folders most like a path that does not exist, as they are printed.
pub(super) fn closest_paths(snapshot: &Snapshot, typed: &BStr) -> Vec<String> {
    let typed = typed.to_str_lossy().to_lowercase();
    let (typed_folder, typed_name) = split(typed.trim_end_matches('/'));
    let mut folders = BTreeSet::new();
    for path in snapshot.ids().map(|id| snapshot.path(id)) {
        let mut above = path.rfind_iter("/").map(|slash| &path[..=slash]);
        while above.next().is_some_and(|folder| folders.insert(folder)) {}
    }
    let paths: Vec<&BStr> = snapshot.ids().map(|id| snapshot.path(id)).chain(folders).collect();
    let distance = |path: &BStr| {
        let lower = path.to_str_lossy().to_lowercase();
        let (folder, name) = split(lower.trim_end_matches('/'));
        let name_distance = if stem(name) == stem(typed_name) {
            usize::from(name != typed_name)
        } else if stem(typed_name).len() > 2 {
            slips(typed_name, name)?
        } else {
            // An extension is no evidence: `a.py` is one slip from `b.py`.
            return None;
        };
        let folder_distance = match folder.strip_suffix(typed_folder) {
            Some("") => 0,
            Some(_) => 1,
            None if slips(typed_folder, folder).is_some() => 1,
            None => 2,
        };
        let spelling = strsim::levenshtein(typed_folder, folder);
        Some((name_distance + folder_distance, Role::of(path), spelling))
    };
    let mut close: Vec<_> = paths.par_iter().filter_map(|&p| Some((distance(p)?, p))).collect();
    close.sort_unstable();
    let nearest = close.first().map(|((distance, ..), _)| *distance);
    let best = close.iter().take_while(|((distance, ..), _)| Some(*distance) == nearest);
    best.take(OFFERS).map(|(_, path)| display_path(path).into_owned()).collect()
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

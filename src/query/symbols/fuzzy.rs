//! The definitions whose names resemble a typed one. Files are ranked by their text first, so that a
//! common word loads the facts of only the likeliest.

use rayon::prelude::*;

use super::find::{Found, with_text};
use crate::error::{Error, Result};
use crate::facts::{DefId, Form};
use crate::index::MAX_PARSED;
use crate::query::Reader;
use crate::query::target::{Likeness, Resemblance, Symbol, SymbolOrder, lookalikes};
use crate::source::{FileId, Snapshot};

/// A small budget gets the effort of the usual one, so that it has the same totals.
const LEAST_ROWS: usize = 400;

/// For each row that the answer has room for: how many bytes of code are scanned for such names, and
/// how many of those have their facts loaded.
const SCANNED_PER_ROW: u64 = 160_000;
const LOADED_PER_ROW: u64 = 80_000;

/// Closest first. Abbreviations match so much that they count only when nothing else does.
pub(crate) fn resembling(reader: &Reader<'_>, name: &str, most: usize) -> Result<Found> {
    let catalog = reader.catalog()?;
    let (snapshot, rows) = (catalog.snapshot(), most.max(LEAST_ROWS));
    let name = name.trim().trim_start_matches('#');
    let mut parts = name.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let own = parts.next().unwrap_or(name);
    let owner = parts.next().map(Likeness::new);
    let defining = catalog.files_defining(&[own])?;
    let mut is_partial = false;
    for likeness in [Likeness::new(own), Likeness::new(own).scattered()] {
        let among = |files: &[FileId]| matches_in(reader, files, &likeness, owner.as_ref());
        let mut found = among(&defining)?;
        // Those with the very name come first. If they fill the answer, no other would be shown.
        let is_exact =
            |symbol: &Symbol| symbol.name() == own && !symbol.definition().kind.is_data();
        if found.iter().filter(|(_, symbol)| is_exact(symbol)).count() >= rows {
            is_partial = true;
        } else {
            let bytes = |per_row: u64| per_row.saturating_mul(rows as u64);
            let mut others = lookalikes(reader, &likeness, bytes(SCANNED_PER_ROW))?;
            others.files.retain(|file| defining.binary_search(file).is_err());
            let chosen = affordable(snapshot, &others.files, bytes(LOADED_PER_ROW));
            is_partial |= others.is_partial || chosen.len() < others.files.len();
            found.extend(among(&chosen)?);
        }
        found.sort_by_cached_key(|(near, symbol)| {
            let SymbolOrder { is_data, is_declaration, role } = symbol.order(snapshot);
            (is_data, symbol.name() != own, role, *near, is_declaration, symbol.file, symbol.id)
        });
        if !found.is_empty() {
            let symbols: Vec<_> = found.into_iter().map(|(_, symbol)| symbol).collect();
            return Ok(Found { is_partial, ..with_text(reader, &symbols, most)? });
        }
    }
    let place = if is_partial { " in the likeliest files" } else { "" };
    let miss = Error::not_found(format!("no definition like `{name}`{place}"));
    Ok(Found::nothing(miss.hint("`search` finds where the text occurs")))
}

fn matches_in(
    reader: &Reader<'_>,
    files: &[FileId],
    likeness: &Likeness,
    owner: Option<&Likeness>,
) -> Result<Vec<(Resemblance, Symbol)>> {
    let catalog = reader.catalog()?;
    let in_file = |&file: &FileId| {
        let facts = catalog.facts_once(file).ok()??;
        let resembles = |id: DefId| {
            let definition = facts.definition(id);
            let near = likeness.of(facts.name(definition.name))?;
            if let Some(owner) = owner {
                owner.of(facts.qualified(id).rsplit('.').nth(1)?)?;
            }
            let symbol = Symbol { file, facts: facts.clone(), id };
            (definition.form != Form::Extension).then_some((near, symbol))
        };
        Some(facts.definition_ids().filter_map(resembles).collect::<Vec<_>>())
    };
    let found = files.par_iter().filter_map(in_file).flatten_iter().collect();
    reader.monitor.check()?;
    Ok(found)
}

/// The first of these files that fit in so many bytes, by path. If some must go, the first to do so
/// are those that indexing does not parse.
fn affordable(snapshot: &Snapshot, files: &[FileId], bytes: u64) -> Vec<FileId> {
    let size = |file: &FileId| snapshot.file(*file).size().unwrap_or(0);
    let fitting = |files: &mut dyn Iterator<Item = FileId>| -> Vec<FileId> {
        let mut spent = 0;
        let fits = |file: &FileId| {
            spent += size(file);
            spent <= bytes
        };
        files.take_while(fits).collect()
    };
    let mut chosen = fitting(&mut files.iter().copied());
    if chosen.len() < files.len() {
        chosen = fitting(&mut files.iter().copied().filter(|file| size(file) <= MAX_PARSED as u64));
    }
    chosen.sort_unstable();
    chosen
}

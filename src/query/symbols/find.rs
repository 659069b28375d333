//! Where a name is defined, exactly or roughly.

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::facts::{DefId, Form};
use crate::index::Document;
use crate::query::Reader;
use crate::query::target::{self, Likeness, Symbol, lookalikes};
use crate::source::display_path;

pub(crate) struct Found {
    /// Best first.
    pub(crate) matches: Vec<Match>,
    /// The files of the matches after those, one for each.
    pub(crate) unread: Vec<String>,
    /// Why there are none, and what is closest.
    pub(crate) miss: Option<Error>,
}

pub(crate) struct Match {
    pub(crate) document: Arc<Document>,
    pub(crate) id: DefId,
}

/// Reads the text of at most `most` of the definitions.
pub(crate) fn find(reader: &Reader<'_>, name: &str, fuzzy: bool, most: usize) -> Result<Found> {
    let found = if fuzzy { resembling(reader, name) } else { target::definitions(reader, name) };
    let symbols = match found {
        Err(miss) if miss.kind == ErrorKind::NotFound => {
            return Ok(Found { matches: Vec::new(), unread: Vec::new(), miss: Some(miss) });
        }
        found => found?,
    };
    with_text(reader, &symbols, most)
}

pub(super) fn with_text(reader: &Reader<'_>, symbols: &[Symbol], most: usize) -> Result<Found> {
    let catalog = reader.catalog()?;
    let target_of = |symbol: &Symbol| {
        let path = display_path(catalog.snapshot().path(symbol.file));
        format!("{path}{}", target::spelled_out(&symbol.facts, symbol.id))
    };
    let (shown, rest) = symbols.split_at(most.min(symbols.len()));
    let with_text = |symbol: &Symbol| {
        let document = catalog.document(symbol.file).ok()?;
        let facts = document.facts.as_ref()?;
        // The file may have changed since its facts were looked up.
        let id = match Arc::ptr_eq(facts, &symbol.facts) || *facts == symbol.facts {
            true => symbol.id,
            false => *facts.find(&symbol.facts.qualified(symbol.id)).first()?,
        };
        Some(Match { document, id })
    };
    let matches = shown.par_iter().filter_map(with_text).collect();
    Ok(Found { matches, unread: rest.par_iter().map(target_of).collect(), miss: None })
}

/// Closest first. Abbreviations match so much that they count only when nothing else does.
fn resembling(reader: &Reader<'_>, name: &str) -> Result<Vec<Symbol>> {
    let catalog = reader.catalog()?;
    let name = name.trim().trim_start_matches('#');
    let mut parts = name.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let own = parts.next().unwrap_or(name);
    let owner = parts.next().map(Likeness::new);
    for likeness in [Likeness::new(own), Likeness::new(own).scattered()] {
        let in_file = |file| {
            let facts = catalog.facts_once(file).ok()??;
            let resembles = |id: DefId| {
                let definition = facts.definition(id);
                let near = likeness.of(facts.name(definition.name))?;
                if let Some(owner) = &owner {
                    owner.of(facts.qualified(id).rsplit('.').nth(1)?)?;
                }
                let symbol = Symbol { file, facts: facts.clone(), id };
                (definition.form != Form::Extension).then_some((near, symbol))
            };
            Some(facts.definition_ids().filter_map(resembles).collect::<Vec<_>>())
        };
        let mut files: Vec<_> = lookalikes(reader, &likeness)?.iter().map(|l| l.file).collect();
        files.extend(catalog.files_defining(&[own])?);
        files.sort_unstable();
        files.dedup();
        let mut found: Vec<_> = files.into_par_iter().filter_map(in_file).flatten().collect();
        reader.monitor.check()?;
        found.sort_by_cached_key(|(near, symbol)| {
            let is_exact = symbol.facts.name(symbol.definition().name) == own;
            let (is_data, is_declaration, role) = symbol.standing(catalog.snapshot());
            (is_data, !is_exact, role, *near, is_declaration, symbol.file, symbol.id)
        });
        if !found.is_empty() {
            return Ok(found.into_iter().map(|(_, symbol)| symbol).collect());
        }
    }
    Err(Error::not_found(format!("no definition like `{name}`"))
        .hint("`search` finds where the text occurs"))
}

//! The passages most likely to answer a question, and the definitions around the best of them.

mod neighbours;

use std::sync::Arc;

pub(crate) use neighbours::{Neighbour, Relation};

use super::Reader;
use super::map::Caveats;
use super::rank::Ranker;
use super::rank::text::{Passage, Question};
use crate::error::Result;
use crate::index::Document;
use crate::source::PathFilter;

/// How many of the best passages have their callers and callees looked up.
const WITH_NEIGHBOURS: usize = 3;

pub(crate) struct Context {
    /// Best first.
    pub(crate) passages: Vec<(Arc<Document>, Passage)>,
    /// Those of the best passage first.
    pub(crate) neighbours: Vec<Neighbour>,
    /// How many files match at all.
    pub(crate) files: usize,
    pub(crate) caveats: Caveats,
}

pub(crate) fn context(reader: &Reader<'_>, question: &str, within: &PathFilter) -> Result<Context> {
    let question = Question::new(question)?;
    let (ranker, catalog) = (Ranker::new(reader)?, reader.catalog()?);
    let admits = |file| within.admits(catalog.snapshot().path(file));
    let matches = ranker.matching(&question, admits)?;
    let caveats = Caveats::of(&ranker.coverage, Some(&matches));
    let mut neighbours = Vec::new();
    // Without postings, each look-up by name would scan the files that indexing has not reached.
    let count = if caveats.indexed.is_some() { 0 } else { WITH_NEIGHBOURS };
    for (place, (document, passage)) in matches.passages.iter().enumerate().take(count) {
        let find = || neighbours::of(catalog, place, document, passage, &admits);
        neighbours.extend(reader.monitor.time("neighbours", find)?);
    }
    Ok(Context { files: matches.files.len(), passages: matches.passages, neighbours, caveats })
}

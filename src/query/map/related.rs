//! Files ranked by how well they match a question, how closely they are tied to other files, or both.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Caveats, files_named, oversized};
use crate::error::Result;
use crate::query::Reader;
use crate::query::rank::Ranker;
use crate::query::rank::text::Question;
use crate::source::{FileId, PathFilter, Role, Snapshot};

/// Of a file that the graph knows nothing of, this many lines stand in for a question.
const LIKENESS_LINES: usize = 200;
/// What a tie to a test, an example or the like counts for beside one to source.
const ASIDE: f32 = 0.3;

pub(crate) struct Related {
    pub(crate) snapshot: Arc<Snapshot>,
    /// Best first; the best has 1.
    pub(crate) files: Vec<(FileId, f32)>,
    /// The file by whose words they are ranked, when no use ties any file to those named.
    pub(crate) alike: Option<FileId>,
    pub(crate) caveats: Caveats,
}

/// With neither files nor a query, the files that the code leans on most.
pub(crate) fn related(
    reader: &Reader<'_>,
    files: &[String],
    query: Option<&str>,
    within: &PathFilter,
) -> Result<Related> {
    let mut question = query.map(Question::new).transpose()?;
    let seeds = files_named(reader, files)?;
    let ranker = Ranker::new(reader)?;
    let snapshot = reader.catalog()?.snapshot().clone();
    let admits = |file| within.admits(snapshot.path(file)) && seeds.binary_search(&file).is_err();

    let mut tied = match (&seeds[..], &question) {
        ([], Some(_)) => Vec::new(),
        ([], None) => ranker.overall(0)?.files,
        (seeds, _) => ranker.ties(seeds)?,
    };
    let mut alike = None;
    if tied.is_empty()
        && question.is_none()
        && let Some(&file) = seeds.first()
    {
        let content = snapshot.file(file).read()?;
        let lines = content.text().into_iter().flat_map(|text| text.as_str().lines());
        let head: String = lines
            .take(LIKENESS_LINES)
            .flat_map(|line| line.chars().take(200).chain(['\n']))
            .collect();
        question = Question::new(&head).ok();
        alike = Some(file);
    }
    tied.retain(|&(file, _)| admits(file));
    for (file, tie) in &mut tied {
        *tie *= if Role::of(snapshot.path(*file)) == Role::Source { 1.0 } else { ASIDE };
    }
    let matches = question.map(|question| ranker.matching(&question, admits)).transpose()?;

    let mut sums: BTreeMap<_, _> = scaled(tied).into_iter().collect();
    for &(file, score) in matches.iter().flat_map(|matches| &matches.files) {
        *sums.entry(file).or_default() += score;
    }
    let mut files = scaled(sums.into_iter().collect());
    files.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let of_query = if query.is_some() { matches.as_ref() } else { None };
    let mut caveats = Caveats::of(&ranker.coverage, of_query);
    caveats.oversized = oversized(reader.catalog()?, snapshot.ids().filter(|file| admits(*file)));
    Ok(Related { snapshot, files, alike, caveats })
}

/// The scores as shares of the best one.
fn scaled(mut files: Vec<(FileId, f32)>) -> Vec<(FileId, f32)> {
    let best = files.iter().map(|(_, score)| *score).fold(f32::MIN_POSITIVE, f32::max);
    for (_, score) in &mut files {
        *score /= best;
    }
    files
}

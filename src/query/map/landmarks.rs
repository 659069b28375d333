//! Chooses the definitions of a ranked map and puts them in the order that they earn room in.

use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::ByteSlice;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::projects::{Projects, projects};
use super::{Caveats, MapScope, files_named, oversized};
use crate::error::{ErrorKind, Result};
use crate::facts::{DefId, Extractor, Form};
use crate::index::{Catalog, Document};
use crate::lang::Kind;
use crate::query::rank::text::{Question, TextRanking};
use crate::query::rank::{Ranked, Ranker, definitions_by_key};
use crate::query::{Reader, target};
use crate::source::{FileId, Role};

/// A file's score falls to half by this many of its definitions.
const CROWDING: f32 = 40.0;
/// Past its first few, a file gets at most one place in this many while others wait.
const SPACING: usize = 3;
/// A definition matches a query if it scores this much of the best one's score.
const MATCHING: f32 = 0.002;
/// What an application's widgets count for. Every screen leans on them, and they explain nothing.
const WIDGET: f32 = 0.05;
const WIDGET_FOLDERS: [&str; 7] =
    ["components", "component", "ui", "widgets", "icons", "designsystem", "controls"];
/// Signatures are read this many at a time.
const BATCH: usize = 64;

/// What the caller cares about; by default, the code as a whole.
#[derive(Default)]
pub(crate) struct Interest<'a> {
    pub(crate) query: Option<&'a str>,
    pub(crate) mentions: &'a [String],
    pub(crate) focus: &'a [String],
}

pub(crate) struct Landmarks {
    /// Best first.
    pub(crate) best: Vec<Landmark>,
    /// How many definitions there were to choose from.
    pub(crate) total: usize,
    /// Why each mention that names nothing was passed over.
    pub(crate) misses: Vec<String>,
    pub(crate) caveats: Caveats,
}

pub(crate) struct Landmark {
    pub(crate) document: Arc<Document>,
    pub(crate) id: DefId,
}

/// At least as many as would fill `length`, if there are that many. A definition counts for 3, and for
/// 1 more with each 8 bytes of its signature.
pub(crate) fn landmarks(
    reader: &Reader<'_>,
    scope: &MapScope,
    interest: &Interest<'_>,
    length: usize,
) -> Result<Landmarks> {
    choose(reader, scope, interest, length, None)
}

/// The projects, and the landmarks of the code as a whole.
pub(crate) fn overview(
    reader: &Reader<'_>,
    scope: &MapScope,
    length: usize,
) -> Result<(Projects, Landmarks)> {
    let mut projects = Projects::default();
    let landmarks = choose(reader, scope, &Interest::default(), length, Some(&mut projects))?;
    Ok((projects, landmarks))
}

/// Also fills in `found_projects`, which are ordered by the same ranks.
fn choose(
    reader: &Reader<'_>,
    scope: &MapScope,
    interest: &Interest<'_>,
    length: usize,
    found_projects: Option<&mut Projects>,
) -> Result<Landmarks> {
    let question = interest.query.map(Question::new).transpose()?;
    let focus = files_named(reader, interest.focus)?;
    let (ranker, catalog) = (Ranker::new(reader)?, reader.catalog()?);
    let admits = |file| scope.holds(file) && focus.binary_search(&file).is_err();
    let mut seeds: Vec<_> = focus.iter().map(|&file| (file, 1.0)).collect();
    let (mut best, mut misses) = (Vec::new(), Vec::new());

    for mention in interest.mentions {
        let symbols = match target::definitions(reader, mention) {
            Err(error) if error.kind == ErrorKind::NotFound => {
                misses.push(error.to_string());
                continue;
            }
            found => found?,
        };
        for symbol in symbols.iter().take(BATCH) {
            seeds.push((symbol.file, 1.0 / symbols.len() as f32));
            let document = catalog.document(symbol.file)?;
            if scope.holds(symbol.file) && document.facts.as_ref() == Some(&symbol.facts) {
                best.push(Landmark { document, id: symbol.id });
            }
        }
    }
    let matches = question.map(|question| ranker.matching(&question, admits)).transpose()?;
    if let Some(matches) = &matches {
        seeds.extend(matches.files.iter().take(10));
        best.extend(matching(matches));
    }
    let mut caveats = Caveats::of(&ranker.coverage, matches.as_ref());
    caveats.oversized = oversized(catalog, scope.files.iter().copied());
    let is_asked = matches.is_some() || !interest.mentions.is_empty();
    if is_asked && seeds.is_empty() {
        return Ok(Landmarks { best, total: 0, misses, caveats });
    }

    let is_everything = scope.files.len() == catalog.snapshot().len();
    let is_general = seeds.is_empty();
    if is_general && !is_everything {
        seeds = scope.files.iter().map(|&file| (file, 1.0)).collect();
    }
    let mut ranks = if seeds.is_empty() {
        ranker.overall(length)?
    } else {
        ranker.seen_from(&seeds, admits, length)?
    };
    let mut is_application = false;
    if let Some(found) = found_projects {
        *found = reader.monitor.time("projects", || projects(reader, scope, &ranks.files))?;
        is_application = found.is_application;
    }
    if is_application {
        for ranked in
            ranks.definitions.iter_mut().filter(|ranked| is_widget(ranked.file, scope, catalog))
        {
            ranked.score *= WIDGET;
        }
    }
    let mut ranked = spread(ranks.definitions, catalog);
    if is_general && ranked.first().is_some_and(|candidate| is_source(candidate.file, catalog)) {
        ranked.retain(|candidate| is_source(candidate.file, catalog));
    }
    caveats.unreadable +=
        reader.monitor.time("signatures", || read(&ranked, catalog, length, &mut best));
    let mut seen = FxHashSet::default();
    best.retain(|landmark| seen.insert((landmark.document.path.clone(), landmark.id)));
    drop_prototypes(&mut best);
    if is_application {
        best.sort_by_key(says_little);
    }
    Ok(Landmarks { total: ranks.total.max(best.len()), best, misses, caveats })
}

/// Whether a file draws a part of an interface, or lies in a folder of those below the one mapped.
fn is_widget(file: FileId, scope: &MapScope, catalog: &Catalog<'_>) -> bool {
    let path = catalog.snapshot().path(file);
    let mut folders = path.get(scope.folder.len()..).unwrap_or_default().split_str("/");
    let extensions = Extractor::for_path(path).language().frameworks.widget_extensions;
    extensions.iter().any(|extension| path.rsplit_str(".").next() == Some(extension.as_bytes()))
        || folders.any(|name| {
            WIDGET_FOLDERS.iter().any(|usual| usual.as_bytes().eq_ignore_ascii_case(name))
        })
}

/// A type alias or a one-line value tells less of an application than what it does.
fn says_little(landmark: &Landmark) -> bool {
    landmark.document.facts.as_ref().is_some_and(|facts| {
        let definition = facts.definition(landmark.id);
        let is_value = matches!(definition.kind, Kind::Constant | Kind::Variable);
        definition.kind == Kind::Type || is_value && definition.lines.count() == 1
    })
}

fn matching(matches: &TextRanking) -> impl Iterator<Item = Landmark> {
    let floor = matches.passages.first().map_or(0.0, |(_, best)| best.score * MATCHING);
    let good = matches.passages.iter().take_while(move |(_, passage)| passage.score >= floor);
    good.filter_map(|(document, passage)| {
        Some(Landmark { document: document.clone(), id: passage.definition? })
    })
}

/// A declaration says nothing that its definition, in the same file and map, does not.
fn drop_prototypes(best: &mut Vec<Landmark>) {
    let describe = |landmark: &Landmark| {
        let facts = landmark.document.facts.as_ref()?;
        let definition = facts.definition(landmark.id);
        let is_function = definition.kind == Kind::Function;
        is_function.then(|| {
            (definition.form, landmark.document.path.clone(), facts.qualified(landmark.id))
        })
    };
    let all: BTreeSet<_> = best.iter().filter_map(describe).collect();
    best.retain(|landmark| match describe(landmark) {
        Some((Form::Declaration, path, name)) => !all.contains(&(Form::Definition, path, name)),
        _ => true,
    });
}

fn is_source(file: FileId, catalog: &Catalog<'_>) -> bool {
    Role::of(catalog.snapshot().path(file)) == Role::Source
        && catalog.summary(file).is_some_and(|summary| !summary.generated)
}

/// Reorders definitions so that source comes first and no one file takes the whole budget.
fn spread(ranked: Vec<Ranked>, catalog: &Catalog<'_>) -> Vec<Ranked> {
    struct Numbered {
        definition: Ranked,
        /// How many definitions of its file rank higher.
        earlier: usize,
    }
    let mut counts = FxHashMap::<FileId, usize>::default();
    let mut numbered = Vec::with_capacity(ranked.len());
    for mut definition in ranked {
        let earlier = counts.entry(definition.file).or_default();
        definition.score /= 1.0 + *earlier as f32 / CROWDING;
        numbered.push(Numbered { definition, earlier: *earlier });
        *earlier += 1;
    }
    numbered.sort_by(|one, other| other.definition.score.total_cmp(&one.definition.score));
    let aside: FxHashSet<_> =
        counts.into_keys().filter(|&file| !is_source(file, catalog)).collect();
    let mut placed: Vec<_> = numbered.into_iter().enumerate().collect();
    placed.sort_by_key(|(place, Numbered { definition, earlier })| {
        let earliest_place = earlier.saturating_sub(2) * SPACING;
        (aside.contains(&definition.file), earliest_place.max(*place))
    });
    placed.into_iter().map(|(_, numbered)| numbered.definition).collect()
}

/// Appends definitions until they exceed `length`. Gives how many files were unreadable.
fn read(
    ranked: &[Ranked],
    catalog: &Catalog<'_>,
    length: usize,
    best: &mut Vec<Landmark>,
) -> usize {
    let mut files = FxHashMap::default();
    let mut filled = 0;
    for batch in ranked.chunks(BATCH) {
        let unread: FxHashSet<_> = batch
            .iter()
            .map(|candidate| candidate.file)
            .filter(|file| !files.contains_key(file))
            .collect();
        let open = |file| {
            let document = catalog.document(file).ok()?;
            Some((definitions_by_key(document.facts.as_ref()?), document))
        };
        files.par_extend(unread.into_par_iter().map(|file| (file, open(file))));
        for candidate in batch {
            let Some((keys, document)) = &files[&candidate.file] else { continue };
            let (Some(&id), Some(facts)) = (keys.get(&candidate.key), &document.facts) else {
                continue;
            };
            let signature = facts.definition(id).signature;
            filled += 3 + signature.end.saturating_sub(signature.start).min(60) as usize / 8;
            best.push(Landmark { document: document.clone(), id });
        }
        if filled > length {
            break;
        }
    }
    files.values().filter(|opened| opened.is_none()).count()
}

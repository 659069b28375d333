//! The shortest chains of calls from one definition to another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::search::ChainSearch;
use super::steps::{Certainty, Steps};
use super::{code_first, documents};
use crate::error::Result;
use crate::index::Document;
use crate::query::Reader;
use crate::query::resolve::{Effort, Resolver};
use crate::query::target::{Symbol, definitions};
use crate::source::{FileId, PathFilter, Snapshot};

/// The share of the effort's work that one search gets. A start may need two.
const SEARCH_PERCENT: usize = 90;

/// For each start that was asked for, its shortest chains. Where those all need a guess, the
/// shortest that need none follow, if there are any.
pub(crate) struct Routes(pub(crate) Vec<Chains>);

pub(crate) struct Chains {
    pub(crate) snapshot: Arc<Snapshot>,
    /// As typed.
    pub(crate) from: String,
    pub(crate) to: String,
    /// The first few, all of one length.
    pub(crate) chains: Vec<Vec<Hop>>,
    /// How many there are of that length.
    pub(crate) total: u64,
    pub(crate) coverage: Coverage,
    /// Whether shorter chains were passed over because they need a guess.
    pub(crate) only_certain: bool,
    /// Where the search ended, if it found no chain.
    pub(crate) dead_end: Option<DeadEnd>,
    pub(crate) documents: FxHashMap<FileId, Arc<Document>>,
}

/// How much of the way between the ends was searched.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coverage {
    #[default]
    Whole,
    /// No chain is shorter, but more may be as short.
    ShorterWays,
    /// A shorter chain may have been missed.
    SomeWays,
}

#[derive(Clone)]
pub(crate) struct Hop {
    pub(crate) from: Symbol,
    /// Of the call in `from`.
    pub(crate) line: u32,
    pub(crate) to: Symbol,
    pub(crate) certain: bool,
}

pub(crate) struct DeadEnd {
    pub(crate) cause: Cause,
    /// How many definitions the side that ended had reached.
    pub(crate) reached: usize,
    /// The farthest of them.
    pub(crate) farthest: Vec<Symbol>,
    /// Those whose files have a syntax error, which may have cost a call.
    pub(crate) damaged: Vec<Symbol>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// All that the start calls was followed.
    NoMoreCallees,
    /// All that calls the end was followed.
    NoMoreCallers,
    /// The path filter kept the search from some call.
    Filter,
    /// The search had done as much work as it may.
    Limit,
}

pub(crate) fn chains(
    reader: &Reader<'_>,
    from: &[String],
    to: &str,
    within: &PathFilter,
    effort: Effort,
) -> Result<Routes> {
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    let resolver = Resolver::with_effort(catalog, effort, Some(within));
    let find =
        |typed: &str| Ok(resolver.subjects(code_first(definitions(reader, typed)?))?.concat());
    let starts = reader.monitor.each(from, |typed| Ok((typed.to_owned(), find(typed)?)))?;
    let ends = find(to)?;
    let mut routes = Vec::new();
    for (typed, namesakes) in starts {
        let search = |starts: &[Symbol], certainty: Certainty| -> Result<Chains> {
            resolver.allowance().grant(SEARCH_PERCENT);
            resolver.skip_common_names();
            let steps = Steps::new(catalog, &resolver, within, starts, &ends, certainty);
            let found = ChainSearch::new(steps).run()?;
            Ok(Chains {
                snapshot: snapshot.clone(),
                from: typed.clone(),
                to: to.to_owned(),
                documents: documents(
                    reader,
                    found.chains.iter().flatten().map(|hop| hop.from.file),
                )?,
                chains: found.chains,
                total: found.total,
                coverage: found.coverage,
                only_certain: certainty == Certainty::Required,
                dead_end: found.dead_end,
            })
        };
        // The program's `main` is tried before those of its examples and tests.
        let foremost = namesakes.iter().map(|start| start.role(snapshot)).min();
        let mut starts = namesakes.clone();
        starts.retain(|start| Some(start.role(snapshot)) == foremost);
        let mut shortest = search(&starts, Certainty::Optional)?;
        if shortest.chains.is_empty() && !shortest.gave_up() && starts != namesakes {
            starts = namesakes;
            shortest = search(&starts, Certainty::Optional)?;
        }
        let needs_guess = |chain: &Vec<Hop>| chain.iter().any(|hop| !hop.certain);
        // Without guesses there is far less to follow, so the same work reaches further.
        let mut certain = None;
        if shortest.gave_up() || shortest.chains.first().is_some_and(needs_guess) {
            certain = Some(search(&starts, Certainty::Required)?);
        }
        match certain.filter(|found| !found.chains.is_empty()) {
            Some(certain) if shortest.gave_up() => {
                routes.push(Chains {
                    coverage: Coverage::SomeWays,
                    only_certain: false,
                    ..certain
                });
            }
            certain => routes.extend([shortest].into_iter().chain(certain)),
        }
    }
    resolver.report_work();
    Ok(Routes(routes))
}

impl Chains {
    fn gave_up(&self) -> bool {
        self.dead_end.as_ref().is_some_and(|end| end.cause == Cause::Limit)
    }
}

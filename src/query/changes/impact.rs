//! What a change puts at risk: the calls that it left as they were, and the tests that reach it.

use std::collections::{BTreeMap, BTreeSet};

use bstr::BString;

use super::file::FileChange;
use super::sides::Sides;
use super::symbols::{Change, Move, SymbolChange};
use super::touched::Touched;
use crate::error::Result;
use crate::index::Catalog;
use crate::query::Reader;
use crate::query::resolve::{Resolver, Site};
use crate::query::target::Symbol;
use crate::source::Role;
use crate::source::history::Pair;

/// How many symbols' callers are looked up in each step, times the files of the snapshot.
const MOST_WORK: usize = 1_500_000;

/// The limits of that number, for the largest and for the smallest snapshots.
const SYMBOLS: (usize, usize) = (20, 500);

/// A call that the change left as it was.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    pub(crate) path: BString,
    pub(crate) line: u32,
    pub(crate) symbol: Option<String>,
    pub(crate) certain: bool,
}

/// How a test file gets to a symbol, from the surest way on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    OneCall,
    TwoCalls,
    /// By a call that may be of another definition.
    Possibly,
}

/// A file's place in the list of changes, and a symbol's place in the file's.
type Seat = (usize, usize);

/// Gives the changed symbols their callers and tests. `pairs` holds every changed file, wanted or
/// not. Returns a note if the work had to stop short.
pub(super) fn assess(
    reader: &Reader<'_>,
    sides: &Sides,
    pairs: &[Pair],
    files: &mut [FileChange],
) -> Result<Option<String>> {
    let mut seats = seats(files);
    let (Some(old), Some(new), false) =
        (sides.old.revision(), sides.new.revision(), seats.is_empty())
    else {
        return Ok(None);
    };
    let (old_reader, new_reader) = (reader.at(old, None), reader.at(new, None));
    let catalog = if new == reader.revision { reader.catalog()? } else { new_reader.catalog()? };
    let most = (MOST_WORK / catalog.snapshot().len().max(1)).clamp(SYMBOLS.0, SYMBOLS.1);
    let unasked = seats.split_off(most.min(seats.len())).len();
    let (gone, present): (Vec<_>, Vec<_>) =
        seats.iter().partition(|&&(file, at)| files[file].symbols[at].change == Change::Removed);

    let (resolver, mut touched) = (Resolver::new(catalog), Touched::new(pairs));
    let mut found = callers(catalog, &resolver, files, &present)?;
    if !gone.is_empty() {
        let before = old_reader.catalog()?;
        for (seat, sites) in callers(before, &Resolver::new(before), files, &gone)? {
            // A call through a base still has the base's method to go to.
            let direct = sites.into_iter().filter(|site| site.via.is_none());
            found.push((
                seat,
                direct.filter_map(|site| carried(site, before, catalog, &mut touched)).collect(),
            ));
        }
    }
    for ((file, at), sites) in &found {
        let change = &mut files[*file].symbols[*at];
        if matches!(change.change, Change::Signature | Change::Removed) {
            change.callers =
                untouched(sites, catalog, &mut touched, change.change == Change::Removed);
        }
    }
    let unfollowed = add_tests(catalog, &resolver, files, &found, most)?;
    Ok(match (unasked, unfollowed) {
        (0, 0) => None,
        (0, _) => Some(format!(
            "tests may be missing: {unfollowed} of the callers were not followed; name fewer paths"
        )),
        _ => Some(format!(
            "callers and tests were sought for {most} of {} symbols; name fewer paths",
            most + unasked
        )),
    })
}

/// The symbols whose code changed, those that can break a caller first.
fn seats(files: &[FileChange]) -> Vec<Seat> {
    let mut seats = Vec::new();
    for (place, file) in files.iter().enumerate() {
        let role = Role::of(file.path.as_ref());
        for (at, change) in file.symbols.iter().enumerate() {
            let Some(symbol) =
                change.symbol.as_ref().filter(|symbol| !symbol.kind.is_data() && !symbol.test)
            else {
                continue;
            };
            if change.change <= Change::Moved
                && !matches!(change.moved, Some(Move::To(_) | Move::Reordered(_)) if change.change == Change::Moved)
            {
                seats.push((
                    (role, change.change > Change::Removed, symbol.private, change.change),
                    (place, at),
                ));
            }
        }
    }
    seats.sort_unstable();
    seats.into_iter().map(|(_, seat)| seat).collect()
}

fn callers(
    catalog: &Catalog<'_>,
    resolver: &Resolver<'_>,
    files: &[FileChange],
    seats: &[Seat],
) -> Result<Vec<(Seat, Vec<Site>)>> {
    let find = |&(place, at): &Seat| {
        let (changed, SymbolChange { change, symbol, .. }) =
            (&files[place], &files[place].symbols[at]);
        let old_path = changed.old_path.as_ref().filter(|_| *change == Change::Removed);
        let file = catalog.snapshot().find(old_path.unwrap_or(&changed.path).as_ref())?;
        let (facts, symbol) = (catalog.facts(file).ok()??, symbol.as_ref()?);
        // The file may have been edited since it was compared.
        let same = facts.definitions.get(symbol.id.0 as usize)?.lines == symbol.lines;
        same.then_some(((place, at), Symbol { file, facts, id: symbol.id }))
    };
    let (seats, symbols): (Vec<_>, Vec<_>) = seats.iter().filter_map(find).unzip();
    let mut sites = resolver.callers(&symbols)?;
    // What can break a caller can also break a template, or code that does not parse.
    let can_break = |(&(file, at), symbol): (&Seat, Symbol)| match files[file].symbols[at].change {
        Change::Signature | Change::Removed => vec![symbol],
        _ => Vec::new(),
    };
    let breaking: Vec<_> = seats.iter().zip(symbols).map(can_break).collect();
    resolver.account(&breaking, &mut sites, &[])?;
    Ok(seats.into_iter().zip(sites).collect())
}

/// A site of the old side as the new side has it, if its line is still there.
fn carried(
    site: Site,
    old: &Catalog<'_>,
    new: &Catalog<'_>,
    touched: &mut Touched<'_>,
) -> Option<Site> {
    let (path, line) = touched.surviving(old.snapshot().path(site.file), site.line)?;
    let file = new.snapshot().find(path)?;
    let facts = new.facts(file).ok()??;
    Some(Site { file, within: facts.enclosing(line), facts, line, ..site })
}

/// Certain ones first, and source before tests. No edit of its arguments mends a call of what is gone.
fn untouched(
    sites: &[Site],
    catalog: &Catalog<'_>,
    touched: &mut Touched<'_>,
    gone: bool,
) -> Vec<Caller> {
    let caller = |site: &Site| {
        let path = catalog.snapshot().path(site.file);
        (gone || !touched.has_call(path, site.line)).then(|| Caller {
            path: path.into(),
            line: site.line,
            symbol: site.within.map(|id| site.facts.qualified(id)),
            certain: site.certain,
        })
    };
    let mut callers: Vec<_> = sites.iter().filter_map(caller).collect();
    callers.sort_by_cached_key(|caller| (!caller.certain, Role::of(caller.path.as_ref())));
    callers.dedup_by(|one, two| (&one.path, one.line) == (&two.path, two.line));
    callers
}

/// Follows the sure callers one call further. Returns how many were beyond the limit.
fn add_tests(
    catalog: &Catalog<'_>,
    resolver: &Resolver<'_>,
    files: &mut [FileChange],
    found: &[(Seat, Vec<Site>)],
    most: usize,
) -> Result<usize> {
    let path = |site: &Site| catalog.snapshot().path(site.file);
    let is_sure = |site: &Site| site.certain || site.via.is_some();
    let in_test = |site: &Site| {
        Role::of(path(site)) == Role::Test
            || site.within.is_some_and(|id| site.facts.definition(id).test)
    };
    let caller = |site: &Site| {
        let id = site
            .facts
            .lineage(site.within?)
            .filter(|&id| site.facts.definition(id).kind.is_callable())
            .last()?;
        // What tests call of their own file reaches no other.
        let leads_on = is_sure(site) && !site.facts.definition(id).test;
        leads_on.then(|| Symbol { file: site.file, facts: site.facts.clone(), id })
    };
    let mut seen = BTreeSet::new();
    let callers = found.iter().flat_map(|(_, sites)| sites).filter_map(caller);
    let mut between: Vec<_> = callers.filter(|symbol| seen.insert(symbol.clone())).collect();
    between.sort_by_cached_key(|symbol| Role::of(catalog.snapshot().path(symbol.file)));
    let unfollowed = between.split_off(most.min(between.len())).len();
    let further: BTreeMap<_, _> = between.iter().zip(resolver.callers(&between)?).collect();
    for ((file, at), sites) in found {
        let callers: BTreeSet<_> = sites.iter().filter_map(caller).collect();
        let far = callers.iter().filter_map(|caller| further.get(caller)).flatten();
        let all = sites
            .iter()
            .map(|site| (Reach::OneCall, site))
            .chain(far.map(|site| (Reach::TwoCalls, site)));
        let mut tests = BTreeMap::new();
        for (reach, site) in all.filter(|(_, site)| in_test(site)) {
            let reach = if is_sure(site) { reach } else { Reach::Possibly };
            tests.entry(path(site)).and_modify(|known| *known = reach.min(*known)).or_insert(reach);
        }
        let mut tests: Vec<_> =
            tests.into_iter().map(|(path, reach)| (reach, path.into())).collect();
        tests.sort();
        files[*file].symbols[*at].tests = tests;
    }
    Ok(unfollowed)
}

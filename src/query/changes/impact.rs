//! What a change puts at risk: the calls that it left as they were, and the tests that reach it.

use std::collections::{BTreeMap, BTreeSet};

use bstr::BString;

use super::file::FileChange;
use super::named_tests::NamedTests;
use super::routed_tests::RoutedTests;
use super::sides::Sides;
use super::symbols::{Caller, Change, ChangeId, Move, Reach, SymbolChange};
use super::touched::Touched;
use crate::error::Result;
use crate::index::Catalog;
use crate::query::Reader;
use crate::query::resolve::{Effort, Resolver, Site};
use crate::query::target::Symbol;
use crate::source::Role;
use crate::source::history::Pair;

/// How many symbols' callers are looked up in each step, times the files of the snapshot.
const MOST_WORK: usize = 1_500_000;

/// The limits of that number, for the largest and for the smallest snapshots.
const LEAST_SYMBOLS: usize = 20;
const MOST_SYMBOLS: usize = 500;

/// The shares of the effort's work: for the changed symbols' callers, and for their callers.
const CALLERS_PERCENT: usize = 100;
const NEXT_LEVEL_PERCENT: usize = 40;

/// How many of the names that proved too common a note lists.
const NAMES_IN_A_NOTE: usize = 3;

/// The calls of one changed symbol, as the new side has them.
struct Calls {
    of: ChangeId,
    sites: Vec<Site>,
}

/// Gives the changed symbols their callers and tests. `pairs` holds every changed file, wanted or
/// not. Returns notes on where the work had to stop short.
pub(super) fn assess(
    reader: &Reader<'_>,
    sides: &Sides,
    pairs: &[Pair],
    files: &mut [FileChange],
    effort: Effort,
) -> Result<Vec<String>> {
    let mut changed = changed_code(files);
    let (Some(old), Some(new)) = (sides.old.revision(), sides.new.revision()) else {
        return Ok(Vec::new());
    };
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let (old_reader, new_reader) = (reader.at(old, None), reader.at(new, None));
    let new_reader = if new == reader.revision { reader } else { &new_reader };
    let catalog = new_reader.catalog()?;
    let most = (MOST_WORK / catalog.snapshot().len().max(1)).clamp(LEAST_SYMBOLS, MOST_SYMBOLS);
    let unasked = changed.split_off(most.min(changed.len())).len();
    let is_gone = |id: &ChangeId| files[id.file].symbols[id.symbol].change == Change::Removed;
    let (gone, present): (Vec<_>, Vec<_>) = changed.into_iter().partition(is_gone);

    let (resolver, mut touched) =
        (Resolver::with_effort(catalog, effort, None), Touched::new(pairs));
    let mut cut_names = BTreeSet::new();
    let mut found = calls(catalog, &resolver, files, &present, &mut cut_names)?;
    if !gone.is_empty() {
        let before = old_reader.catalog()?;
        let old_resolver = Resolver::with_effort(before, effort, None);
        for Calls { of, sites } in calls(before, &old_resolver, files, &gone, &mut cut_names)? {
            // A call through a base still has the base's method to go to.
            let direct = sites.into_iter().filter(|site| site.via.is_none());
            let sites =
                direct.filter_map(|site| carried(site, before, catalog, &mut touched)).collect();
            found.push(Calls { of, sites });
        }
    }
    for Calls { of, sites } in &found {
        let change = &mut files[of.file].symbols[of.symbol];
        if matches!(change.change, Change::Signature | Change::Removed) {
            change.callers = untouched(sites, catalog, &mut touched, change.change);
        }
    }
    let unfollowed = add_tests(catalog, &resolver, files, &found, most)?;
    cut_names.extend(take_cut_names(&resolver));
    // A search that was cut short may have missed the very test.
    if cut_names.is_empty() {
        mark_untested(catalog, files, &found);
    }
    add_routed_tests(new_reader, files, &found)?;
    let mut notes = Vec::new();
    if unasked > 0 {
        let all = most + unasked;
        notes.push(format!(
            "callers and tests were sought for {most} of {all} symbols; name fewer paths"
        ));
    } else if unfollowed > 0 {
        notes.push(format!(
            "tests may be missing: {unfollowed} of the callers were not followed; name fewer paths"
        ));
    }
    notes.extend(note_on_cut_names(cut_names));
    Ok(notes)
}

/// The names whose uses were not all sought, since this was last asked.
fn take_cut_names(resolver: &Resolver<'_>) -> impl Iterator<Item = String> {
    resolver.allowance().take_shortfalls().into_iter().map(|shortfall| shortfall.name)
}

fn note_on_cut_names(names: BTreeSet<String>) -> Option<String> {
    let names = Vec::from_iter(names);
    let first = names.first()?;
    let mut listed = names[..names.len().min(NAMES_IN_A_NOTE)].join(", ");
    if names.len() > NAMES_IN_A_NOTE {
        listed += &format!(" and {} more", names.len() - NAMES_IN_A_NOTE);
    }
    Some(format!(
        "callers and tests may be missing: not all uses of {listed} were sought; \
         trace {first} in narrower paths"
    ))
}

/// The symbols whose code changed, those that can break a caller first.
fn changed_code(files: &[FileChange]) -> Vec<ChangeId> {
    let mut changed = Vec::new();
    for (file, FileChange { path, symbols, .. }) in files.iter().enumerate() {
        for (index, SymbolChange { change, symbol, moved, .. }) in symbols.iter().enumerate() {
            let Some(symbol) = symbol else { continue };
            let only_left =
                *change == Change::Moved && matches!(moved, Some(Move::To(_) | Move::Reordered(_)));
            if !symbol.kind.is_data() && !symbol.test && *change <= Change::Moved && !only_left {
                let keeps_callers = *change > Change::Removed;
                let order = (Role::of(path.as_ref()), keeps_callers, symbol.private, *change);
                changed.push((order, ChangeId { file, symbol: index }));
            }
        }
    }
    changed.sort_by_key(|(order, _)| *order);
    changed.into_iter().map(|(_, id)| id).collect()
}

/// Adds to `cut_names` those whose uses were not all sought.
fn calls(
    catalog: &Catalog<'_>,
    resolver: &Resolver<'_>,
    files: &[FileChange],
    changed: &[ChangeId],
    cut_names: &mut BTreeSet<String>,
) -> Result<Vec<Calls>> {
    let find = |&id: &ChangeId| {
        let FileChange { path, old_path, symbols, .. } = &files[id.file];
        let SymbolChange { change, symbol, .. } = &symbols[id.symbol];
        let path = match old_path {
            Some(old_path) if *change == Change::Removed => old_path,
            _ => path,
        };
        let file = catalog.snapshot().find(path.as_ref())?;
        let (facts, symbol) = (catalog.facts(file).ok()??, symbol.as_ref()?);
        // The file may have been edited since it was compared.
        let is_same = facts.definitions.get(symbol.id.0 as usize)?.lines == symbol.lines;
        is_same.then_some((id, Symbol { file, facts, id: symbol.id }))
    };
    let (ids, symbols): (Vec<_>, Vec<_>) = changed.iter().filter_map(find).unzip();
    resolver.allowance().grant(CALLERS_PERCENT);
    let mut sites = resolver.callers(&symbols)?;
    // What can break a caller can also break a template, or code that does not parse.
    let can_break =
        |(id, symbol): (&ChangeId, Symbol)| match files[id.file].symbols[id.symbol].change {
            Change::Signature | Change::Removed => vec![symbol],
            _ => Vec::new(),
        };
    let breaking: Vec<_> = ids.iter().zip(symbols).map(can_break).collect();
    resolver.allowance().grant(CALLERS_PERCENT);
    let unlisted = resolver.account(&breaking, &mut sites, &[])?;
    let partly_read = unlisted.into_iter().filter(|lines| lines.only_in_files.is_some());
    cut_names.extend(partly_read.map(|lines| lines.name).chain(take_cut_names(resolver)));
    Ok(ids.into_iter().zip(sites).map(|(of, sites)| Calls { of, sites }).collect())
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
    change: Change,
) -> Vec<Caller> {
    let mut callers = Vec::new();
    for site in sites {
        let path = catalog.snapshot().path(site.file);
        if change == Change::Removed || !touched.has_call(path, site.line) {
            callers.push(Caller {
                path: path.into(),
                line: site.line,
                symbol: site.within.map(|id| site.facts.qualified(id)),
                certain: site.certain,
            });
        }
    }
    callers.sort_by_cached_key(|caller| (!caller.certain, Role::of(caller.path.as_ref())));
    callers.dedup_by(|one, two| (&one.path, one.line) == (&two.path, two.line));
    callers
}

/// Follows the sure callers one call further. Returns how many were beyond the limit.
fn add_tests(
    catalog: &Catalog<'_>,
    resolver: &Resolver<'_>,
    files: &mut [FileChange],
    found: &[Calls],
    most: usize,
) -> Result<usize> {
    let path = |site: &Site| catalog.snapshot().path(site.file);
    let is_sure = |site: &Site| site.certain || site.via.is_some();
    let in_test = |site: &Site| {
        Role::of(path(site)) == Role::Test
            || site.within.is_some_and(|id| site.facts.definition(id).test)
    };
    let caller = |site: &Site| {
        let around = site.facts.lineage(site.within?);
        let id = around.filter(|&id| site.facts.definition(id).kind.is_callable()).last()?;
        // What tests call of their own file reaches no other.
        let leads_on = is_sure(site) && !site.facts.definition(id).test;
        leads_on.then(|| Symbol { file: site.file, facts: site.facts.clone(), id })
    };
    let mut seen = BTreeSet::new();
    let callers = found.iter().flat_map(|calls| &calls.sites).filter_map(caller);
    let mut between: Vec<_> = callers.filter(|symbol| seen.insert(symbol.clone())).collect();
    between.sort_by_cached_key(|symbol| Role::of(catalog.snapshot().path(symbol.file)));
    let unfollowed = between.split_off(most.min(between.len())).len();
    resolver.allowance().grant(NEXT_LEVEL_PERCENT);
    let further: BTreeMap<_, _> = between.iter().zip(resolver.callers(&between)?).collect();
    for Calls { of, sites } in found {
        let callers: BTreeSet<_> = sites.iter().filter_map(caller).collect();
        let near = sites.iter().map(|site| (Reach::OneCall, site));
        let far = callers.iter().filter_map(|caller| further.get(caller)).flatten();
        let mut tests = BTreeMap::new();
        for (reach, site) in near.chain(far.map(|site| (Reach::TwoCalls, site))) {
            if in_test(site) {
                let reach = if is_sure(site) { reach } else { Reach::Possibly };
                tests
                    .entry(path(site))
                    .and_modify(|known| *known = reach.min(*known))
                    .or_insert(reach);
            }
        }
        let mut tests: Vec<(Reach, BString)> =
            tests.into_iter().map(|(path, reach)| (reach, path.into())).collect();
        tests.sort();
        files[of.file].symbols[of.symbol].tests = tests;
    }
    Ok(unfollowed)
}

/// Marks the source symbols that no test reaches, and offers the tests named after their files.
fn mark_untested(catalog: &Catalog<'_>, files: &mut [FileChange], found: &[Calls]) {
    let mut named_tests = None;
    for Calls { of, .. } in found {
        let file = &mut files[of.file];
        let change = &mut file.symbols[of.symbol];
        if change.tests.is_empty()
            && change.change != Change::Removed
            && Role::of(file.path.as_ref()) == Role::Source
        {
            change.is_untested = true;
            let named_tests =
                named_tests.get_or_insert_with(|| NamedTests::new(catalog.snapshot()));
            file.named_tests = named_tests.of(file.path.as_ref());
        }
    }
}

/// Offers the tests that request a route which an untested symbol, or a sure caller of it, serves.
fn add_routed_tests(reader: &Reader<'_>, files: &mut [FileChange], found: &[Calls]) -> Result<()> {
    let is_untested = |calls: &&Calls| files[calls.of.file].symbols[calls.of.symbol].is_untested;
    let untested: Vec<_> = found.iter().filter(is_untested).collect();
    if untested.is_empty() {
        return Ok(());
    }
    let (catalog, mut routed) = (reader.catalog()?, RoutedTests::new(reader)?);
    for Calls { of, sites } in untested {
        let file = &mut files[of.file];
        let own = || {
            let id = catalog.snapshot().find(file.path.as_ref())?;
            let symbol = file.symbols[of.symbol].symbol.as_ref()?;
            Some(Symbol { file: id, facts: catalog.facts(id).ok()??, id: symbol.id })
        };
        let callers =
            sites.iter().filter(|site| site.certain || site.via.is_some()).filter_map(|site| {
                Some(Symbol { file: site.file, facts: site.facts.clone(), id: site.within? })
            });
        let symbols: Vec<_> = own().into_iter().chain(callers).collect();
        file.routed_tests.extend(routed.of(&symbols)?);
        file.routed_tests.sort();
        file.routed_tests.dedup();
    }
    Ok(())
}

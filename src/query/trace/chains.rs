//! The shortest chains of calls from one definition to another.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{code_first, documents};
use crate::error::Result;
use crate::facts::Usage;
use crate::index::Document;
use crate::query::Reader;
use crate::query::resolve::{Callee, Resolver};
use crate::query::target::{Symbol, definitions};
use crate::source::{FileId, PathFilter, Role, Snapshot};

/// How many of the shortest chains are given.
const MAX_CHAINS: usize = 3;

/// How many definitions a search visits before it gives up.
const MAX_VISITS: usize = 30_000;

/// A call that may be of more definitions than this says nothing about any of them.
const MAX_RIVALS: usize = 8;

/// The chains of each start that was asked for.
pub(crate) struct Routes(pub(crate) Vec<Chains>);

pub(crate) struct Chains {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) from: String,
    pub(crate) to: String,
    pub(crate) chains: Vec<Vec<Hop>>,
    /// How many shortest chains there are.
    pub(crate) total: u64,
    pub(crate) visited: usize,
    pub(crate) gave_up: bool,
    /// Whether the path filter kept the search from some call.
    pub(crate) was_fenced: bool,
    pub(crate) documents: FxHashMap<FileId, Arc<Document>>,
}

#[derive(Clone)]
pub(crate) struct Hop {
    pub(crate) from: Symbol,
    /// Of the call in `from`.
    pub(crate) line: u32,
    pub(crate) to: Symbol,
    pub(crate) certain: bool,
}

/// How a definition was reached, at the least depth.
struct Reached {
    depth: usize,
    hops: Vec<Hop>,
    chains: u64,
}

pub(crate) fn chains(
    reader: &Reader<'_>,
    from: &[String],
    to: &str,
    within: &PathFilter,
) -> Result<Routes> {
    let catalog = reader.catalog()?;
    let resolver = Resolver::new(catalog);
    let find =
        |typed: &str| Ok(resolver.subjects(code_first(definitions(reader, typed)?))?.concat());
    let starts = reader.monitor.each(from, |typed| Ok((typed.to_owned(), find(typed)?)))?;
    let (snapshot, ends) = (catalog.snapshot(), find(to)?);
    // The program's `main` is tried before those of its examples and tests.
    let foremost = |all: &Vec<Symbol>| {
        let best = all.iter().map(|it| it.role(snapshot)).min();
        all.iter().filter(|it| Some(it.role(snapshot)) == best).cloned().collect::<Vec<_>>()
    };
    let was_fenced = Cell::new(false);
    let mut search =
        Search { reader, resolver, snapshot, within, starts: Vec::new(), ends, was_fenced };
    let mut routes = Vec::new();
    for (typed, all) in starts {
        search.starts = foremost(&all);
        let mut found = search.surest()?;
        if found.chains.is_empty() && search.starts != all {
            search.starts = all;
            found = search.surest()?;
        }
        (found.from, found.to) = (typed, to.to_owned());
        found.documents =
            documents(reader, found.chains.iter().flatten().map(|hop| hop.from.file))?;
        routes.push(found);
    }
    Ok(Routes(routes))
}

struct Search<'a, 'r> {
    reader: &'a Reader<'r>,
    resolver: Resolver<'a>,
    snapshot: &'a Arc<Snapshot>,
    within: &'a PathFilter,
    starts: Vec<Symbol>,
    ends: Vec<Symbol>,
    was_fenced: Cell<bool>,
}

impl Search<'_, '_> {
    /// A chain of sure calls is preferred to a shorter one that needs a guess.
    fn surest(&self) -> Result<Chains> {
        let sure = self.run(false)?;
        if sure.chains.is_empty() { self.run(true) } else { Ok(sure) }
    }

    fn run(&self, guessing: bool) -> Result<Chains> {
        // An end that is also a start is reached afresh, which finds recursion.
        let starts = self.starts.iter().filter(|it| !self.ends.contains(it));
        let mut reached: BTreeMap<_, _> = starts
            .map(|it| (it.clone(), Reached { depth: 0, hops: Vec::new(), chains: 1 }))
            .collect();
        let (mut level, mut depth) = (self.starts.clone(), 0);
        while !level.is_empty()
            && reached.len() < MAX_VISITS
            && !self.ends.iter().any(|it| reached.contains_key(it))
        {
            self.reader.monitor.check()?;
            depth += 1;
            for hop in self.hops(&std::mem::take(&mut level), guessing)? {
                let chains = reached.get(&hop.from).filter(|_| depth > 1).map_or(1, |it| it.chains);
                let it = match reached.entry(hop.to.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        level.push(hop.to.clone());
                        new.insert(Reached { depth, hops: Vec::new(), chains: 0 })
                    }
                };
                if it.depth == depth && it.hops.last().is_none_or(|last| last.from != hop.from) {
                    it.chains = it.chains.saturating_add(chains);
                    it.hops.push(hop);
                }
            }
        }
        let ends: Vec<_> = self.ends.iter().filter_map(|it| reached.get(it)).collect();
        let mut chains: Vec<Vec<Hop>> =
            ends.iter().flat_map(|it| &it.hops).map(|hop| vec![hop.clone()]).collect();
        for _ in 1..if chains.is_empty() { 0 } else { depth } {
            chains.sort_by_key(|chain| chain.iter().filter(|hop| !hop.certain).count());
            chains.truncate(MAX_CHAINS);
            let longer = |chain: &Vec<Hop>| {
                reached[&chain[0].from]
                    .hops
                    .iter()
                    .map(|hop| [std::slice::from_ref(hop), chain].concat())
                    .collect::<Vec<_>>()
            };
            chains = chains.iter().flat_map(longer).collect();
        }
        chains.truncate(MAX_CHAINS);
        Ok(Chains {
            snapshot: self.snapshot.clone(),
            from: String::new(),
            to: String::new(),
            gave_up: chains.is_empty() && !level.is_empty(),
            was_fenced: self.was_fenced.take(),
            chains,
            total: ends.iter().fold(0, |sum: u64, it| sum.saturating_add(it.chains)),
            visited: reached.len(),
            documents: FxHashMap::default(),
        })
    }

    /// Every step out of these definitions, in their order, sure ones first.
    fn hops(&self, level: &[Symbol], guessing: bool) -> Result<Vec<Hop>> {
        let mut hops = Vec::new();
        for (from, calls) in level.iter().zip(self.resolver.callees(level, guessing)?) {
            for call in calls {
                let (symbols, certain) = match call.callee {
                    Callee::Certain(symbols) => (symbols, call.usage == Usage::Call),
                    Callee::Possible(symbols) if symbols.len() <= MAX_RIVALS => (symbols, false),
                    _ => continue,
                };
                hops.extend(symbols.into_iter().map(|to| Hop {
                    from: from.clone(),
                    line: call.line,
                    to,
                    certain,
                }));
            }
        }
        hops.retain(|hop| hop.certain || guessing);
        let mut members: Vec<_> = hops
            .iter()
            .map(|hop| hop.to.clone())
            .filter(|it| guessing || it.definition().kind.is_type())
            .collect();
        members.sort();
        members.dedup();
        let instead = self.resolver.dispatched(&members)?;
        let mut all = Vec::new();
        for hop in hops {
            let is_type = hop.to.definition().kind.is_type();
            let others = members.binary_search(&hop.to).map_or(&[][..], |place| &instead[place]);
            all.extend(others.iter().map(|to| Hop {
                to: to.clone(),
                certain: hop.certain && is_type,
                ..hop.clone()
            }));
            // Calling a type runs its constructor, not all of its methods.
            all.extend((!is_type || self.ends.contains(&hop.to)).then_some(hop));
        }
        let is_test = |it: &Symbol| it.role(self.snapshot) == Role::Test;
        let is_open = |hop: &Hop| {
            let is_inside = self.within.admits(self.snapshot.path(hop.to.file));
            self.was_fenced.set(self.was_fenced.get() || !is_inside);
            is_inside && (hop.certain || is_test(&hop.from) || !is_test(&hop.to))
        };
        all.retain(|hop| self.ends.contains(&hop.to) || is_open(hop));
        all.sort_by_key(|hop| (hop.from.clone(), !hop.certain));
        Ok(all)
    }
}

//! The hops that a chain may take out of a definition, and into one.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::chains::Hop;
use crate::error::Result;
use crate::facts::Usage;
use crate::index::Catalog;
use crate::lang::Kind;
use crate::query::resolve::{Callee, Resolver, Site};
use crate::query::target::Symbol;
use crate::source::{PathFilter, Role};

/// Finding the callees of a definition costs about as much as seeking a name in this many files.
const FILES_PER_DEFINITION: usize = 2;

/// Below this many definitions, their callees are too cheap to weigh against anything.
const FEW_DEFINITIONS: usize = 8;

pub(super) struct Steps<'a, 'r> {
    catalog: &'a Catalog<'r>,
    resolver: &'a Resolver<'r>,
    within: &'a PathFilter,
    pub(super) starts: &'a [Symbol],
    pub(super) ends: &'a [Symbol],
    certainty: Certainty,
    was_fenced: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Certainty {
    Required,
    Optional,
}

impl<'a, 'r> Steps<'a, 'r> {
    pub(super) fn new(
        catalog: &'a Catalog<'r>,
        resolver: &'a Resolver<'r>,
        within: &'a PathFilter,
        starts: &'a [Symbol],
        ends: &'a [Symbol],
        certainty: Certainty,
    ) -> Self {
        Self { catalog, resolver, within, starts, ends, certainty, was_fenced: Cell::new(false) }
    }

    /// Whether the path filter has kept the search from some call.
    pub(super) fn was_fenced(&self) -> bool {
        self.was_fenced.get()
    }

    /// Whether finding the callers of the first costs less than finding the callees of the second.
    pub(super) fn are_callers_cheaper(
        &self,
        called: &[Symbol],
        calling: &[Symbol],
    ) -> Result<bool> {
        let cost_of_callees = calling.len() * FILES_PER_DEFINITION;
        if calling.len() < FEW_DEFINITIONS || called.len() > cost_of_callees {
            return Ok(false);
        }
        let names: Vec<_> = called.iter().map(Symbol::name).collect();
        Ok(self.catalog.files_naming(&names)?.len() <= cost_of_callees)
    }

    pub(super) fn out_of(&self, callers: &[Symbol]) -> Result<Vec<Hop>> {
        let guesses = self.certainty == Certainty::Optional;
        let mut named = Vec::new();
        for (from, calls) in callers.iter().zip(self.resolver.callees(callers, guesses)?) {
            for call in calls {
                let (callees, certain) = match call.callee {
                    Callee::Certain(callees) => (callees, call.usage == Usage::Call),
                    Callee::Possible(callees) => (callees, false),
                    Callee::External => continue,
                };
                if certain || guesses {
                    let hop = |to| Hop { from: from.clone(), line: call.line, to, certain };
                    named.extend(callees.into_iter().map(hop));
                }
            }
        }
        // Of what may run in place of the named definition, only a type's constructor is certain.
        let is_type = |symbol: &Symbol| symbol.definition().kind.is_type();
        let members: BTreeSet<_> = named.iter().map(|hop| &hop.to).collect();
        let members: Vec<_> =
            members.into_iter().filter(|to| guesses || is_type(to)).cloned().collect();
        let instead: BTreeMap<_, _> =
            members.iter().zip(self.resolver.dispatched(&members)?).collect();
        let mut hops = Vec::new();
        for hop in named {
            let certain = hop.certain && is_type(&hop.to);
            let others = instead.get(&hop.to).into_iter().flatten();
            hops.extend(others.map(|to| Hop { to: to.clone(), certain, ..hop.clone() }));
            // Calling a type runs its constructor, not all of its methods.
            if !is_type(&hop.to) || self.ends.contains(&hop.to) {
                hops.push(hop);
            }
        }
        hops.retain(|hop| {
            self.may_take(hop) && (self.ends.contains(&hop.to) || self.is_inside(&hop.to))
        });
        Ok(hops)
    }

    pub(super) fn leading_to(&self, callees: &[Symbol]) -> Result<Vec<Hop>> {
        let mut sites = self.resolver.callers(callees)?;
        if self.certainty == Certainty::Optional {
            let through_fields = self.resolver.calls_through_fields(callees, &sites)?;
            sites.iter_mut().zip(through_fields).for_each(|(own, more)| own.extend(more));
        }
        let mut hops = Vec::new();
        for (to, sites) in callees.iter().zip(sites) {
            for site in sites {
                let (line, certain) = (site.line, site.certain && site.usage == Usage::Call);
                hops.extend(self.callers_at(&site).map(|from| Hop {
                    from,
                    line,
                    to: to.clone(),
                    certain,
                }));
            }
        }
        hops.retain(|hop| {
            self.may_take(hop) && (self.starts.contains(&hop.from) || self.is_inside(&hop.from))
        });
        Ok(hops)
    }

    /// The functions and tables around a site. A function calls what those inside it do.
    fn callers_at(&self, site: &Site) -> impl Iterator<Item = Symbol> {
        let around = site.within.into_iter().flat_map(|id| site.facts.lineage(id));
        around.map(|id| Symbol { file: site.file, facts: site.facts.clone(), id }).filter(
            |symbol| {
                let kind = symbol.definition().kind;
                (!kind.is_type() && kind != Kind::Module) || self.starts.contains(symbol)
            },
        )
    }

    /// A guess does not lead from other code into a test, unless that is the end.
    fn may_take(&self, hop: &Hop) -> bool {
        let is_test = |symbol: &Symbol| symbol.role(self.catalog.snapshot()) == Role::Test;
        let is_plausible =
            || is_test(&hop.from) || !is_test(&hop.to) || self.ends.contains(&hop.to);
        hop.certain || (self.certainty == Certainty::Optional && is_plausible())
    }

    fn is_inside(&self, symbol: &Symbol) -> bool {
        let snapshot = self.catalog.snapshot();
        let is_inside = self.within.admits_code(snapshot.path(symbol.file), symbol.role(snapshot));
        self.was_fenced.set(self.was_fenced.get() || !is_inside);
        is_inside
    }
}

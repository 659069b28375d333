//! Finds the subtypes of a type, and the methods that override one.

use std::collections::BTreeSet;

use super::spellings::FileSpellings;
use crate::error::Result;
use crate::facts::Form;
use crate::query::resolve::Resolver;
use crate::query::resolve::hierarchy::head_name;
use crate::query::resolve::meaning::{Meaning, Meanings, symbols};
use crate::query::resolve::method_sets::MethodSet;
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;

/// A subtype, or an overriding method.
pub(crate) struct Implementer {
    pub(crate) symbol: Symbol,
    /// What it directly implements.
    pub(crate) base: Symbol,
    pub(crate) certain: bool,
    /// From 1. Deeper ones than it can count are listed too.
    pub(crate) depth: u8,
}

/// A direct subtype or override.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DirectImplementer {
    symbol: Symbol,
    certain: bool,
}

impl Resolver<'_> {
    /// A type's subtypes, transitively, or a method's overrides.
    pub(crate) fn implementers(&self, of: &[Symbol]) -> Result<Vec<Implementer>> {
        let sure = |symbol: Symbol| DirectImplementer { symbol, certain: true };
        let directly_below = |base: &DirectImplementer| {
            if self.is_cancelled() {
                return Vec::new();
            }
            if base.symbol.definition().kind.is_type() {
                return self.subtypes(&base.symbol);
            }
            self.overriders(&base.symbol).into_iter().map(sure).collect()
        };
        let mut seen: BTreeSet<_> = of.iter().cloned().collect();
        let mut level: Vec<_> = of.iter().cloned().map(sure).collect();
        let (mut found, mut depth) = (Vec::new(), 0u8);
        while !level.is_empty() {
            depth = depth.saturating_add(1);
            let below: Vec<_> = self.settle(|| level.iter().map(directly_below).collect())?;
            for (base, implementers) in std::mem::take(&mut level).into_iter().zip(below) {
                for DirectImplementer { symbol, certain } in implementers {
                    if !seen.insert(symbol.clone()) {
                        continue;
                    }
                    let certain = certain && base.certain;
                    if symbol.definition().kind.is_type() {
                        level.push(DirectImplementer { symbol: symbol.clone(), certain });
                    }
                    found.push(Implementer { symbol, base: base.symbol.clone(), certain, depth });
                }
            }
        }
        Ok(found)
    }

    fn subtypes(&self, base: &Symbol) -> Vec<DirectImplementer> {
        let is_base = |other: &Symbol| self.is_same_type(other, base);
        let mut found = Vec::new();
        for FileSpellings { file, names } in self.spellings(std::slice::from_ref(base)) {
            for symbol in file.symbols() {
                let spelled = symbol.definition().supertypes.iter().filter(|value| {
                    let head = head_name(&file.facts, **value);
                    head.is_some_and(|head| names.iter().any(|name| name == head))
                });
                let bases: Meanings =
                    spelled.flat_map(|value| self.supertype(&symbol, *value)).collect();
                let verdict = bases.iter().find_map(|meaning| match meaning {
                    Meaning::Defined(named) if named.candidates.iter().any(is_base) => {
                        Some(!named.is_guess && named.candidates.iter().all(is_base))
                    }
                    _ => meaning.is_open().then_some(false),
                });
                found.extend(verdict.map(|certain| DirectImplementer { symbol, certain }));
            }
        }
        if let Some(set) = self.method_set(base) {
            let having = self.types_with_methods(base, &set).into_iter();
            found.extend(having.map(|symbol| DirectImplementer { symbol, certain: set.is_whole }));
        }
        found.sort();
        found
    }

    fn types_with_methods(&self, interface: &Symbol, set: &MethodSet) -> BTreeSet<Symbol> {
        let Some(rarest) = set.methods.iter().max_by_key(|method| method.name().len()) else {
            return BTreeSet::new();
        };
        let namesakes = self.files.namesakes(rarest.name(), &interface.facts);
        let holders: Meanings = namesakes.iter().flat_map(|method| self.holders(method)).collect();
        let mut types: BTreeSet<_> = symbols(&holders).cloned().collect();
        // A type may have that method through one that it embeds, and the others by itself.
        let partial = types.iter().filter(|holder| {
            !self.has_methods(holder, &set.methods) && self.method_set(holder).is_none()
        });
        let embedding: Vec<_> = partial.flat_map(|holder| self.subtypes(holder)).collect();
        types.extend(embedding.into_iter().map(|implementer| implementer.symbol));
        types.retain(|holder| self.has_methods(holder, &set.methods));
        types
    }

    pub(super) fn overriders(&self, method: &Symbol) -> Vec<Symbol> {
        let namesakes = self.files.namesakes(method.name(), &method.facts);
        let overriding: Vec<_> =
            namesakes.iter().filter(|other| self.overrides(other, method)).collect();
        let is_defined_elsewhere = |declared: &Symbol| {
            declared.definition().form == Form::Declaration
                && overriding.iter().any(|other| {
                    other.definition().form == Form::Definition
                        && self.holders(other) == self.holders(declared)
                })
        };
        overriding.iter().copied().filter(|one| !is_defined_elsewhere(one)).cloned().collect()
    }

    /// The types whose call runs this constructor: its own, and those that inherit it.
    pub(super) fn made_by(&self, constructor: &Symbol) -> Vec<Symbol> {
        let mut types: Vec<_> = symbols(&self.holders(constructor)).cloned().collect();
        if !constructor.facts.language.types.constructors.contains(&constructor.name()) {
            return types;
        }
        let (mut seen, mut done): (BTreeSet<_>, _) = (types.iter().cloned().collect(), 0);
        while let Some(base) = types.get(done) {
            for DirectImplementer { symbol, .. } in self.subtypes(base) {
                let inherits =
                    self.own_members(&symbol, constructor.name(), UseKind::Any).is_empty();
                if inherits && seen.insert(symbol.clone()) {
                    types.push(symbol);
                }
            }
            done += 1;
        }
        types
    }
}

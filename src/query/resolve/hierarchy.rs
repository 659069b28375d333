//! Subtypes and overrides: declared, or by method set where the language is structural.

use std::collections::BTreeSet;

use super::members::same_type;
use super::thing::{Ask, OrElse, Thing, Things, union};
use super::twins::are_twins;
use super::{Listing, Resolver, Unit};
use crate::error::Result;
use crate::facts::{DefId, Form, Value, ValueId};
use crate::lang::{Kind, Reach};
use crate::query::target::Symbol;

/// A subtype, or an overriding method.
pub(crate) struct Implementer {
    pub(crate) symbol: Symbol,
    /// What it directly implements.
    pub(crate) base: Symbol,
    pub(crate) certain: bool,
    pub(crate) depth: u8,
}

impl Resolver<'_> {
    /// A type's subtypes, transitively, or a method's overrides.
    pub(crate) fn implementers(&self, of: &[Symbol]) -> Result<Vec<Implementer>> {
        self.settle(|| {
            let mut seen: BTreeSet<_> = of.iter().cloned().collect();
            let (mut found, mut level) =
                (Vec::new(), of.iter().map(|it| (it.clone(), true)).collect::<Vec<_>>());
            for depth in 1..=u8::MAX {
                let first = found.len();
                for (base, sure) in level {
                    let direct = if base.definition().kind.is_type() {
                        self.subtypes(&base)
                    } else {
                        self.overriders(&base)
                    };
                    let new = direct.into_iter().filter(|(it, _)| seen.insert(it.clone()));
                    found.extend(new.map(|(symbol, certain)| Implementer {
                        symbol,
                        base: base.clone(),
                        certain: certain && sure,
                        depth,
                    }));
                }
                let types =
                    found[first..].iter().filter(|it| it.symbol.definition().kind.is_type());
                level = types.map(|it| (it.symbol.clone(), it.certain)).collect();
            }
            found
        })
    }

    pub(super) fn subtypes(&self, base: &Symbol) -> Vec<(Symbol, bool)> {
        let mut found = Vec::new();
        for (unit, names) in self.spellings(std::slice::from_ref(base), base.name()) {
            let has_bases = |id: &DefId| !unit.facts.definition(*id).supertypes.is_empty();
            for symbol in unit.facts.definition_ids().filter(has_bases).map(|id| unit.symbol(id)) {
                let it = symbol.definition();
                let named = it.supertypes.iter().filter(|value| {
                    head_name(&unit, **value).is_some_and(|name| names.iter().any(|it| it == name))
                });
                let bases: Things =
                    named.flat_map(|value| self.supertype(&symbol, *value)).collect();
                let is_base = |it: &Symbol| same_type(it, base);
                if let Some(base) = bases
                    .iter()
                    .find(|it| it.symbols().iter().any(is_base) || **it == Thing::Unknown)
                {
                    found.push((
                        symbol,
                        *base != Thing::Unknown && base.symbols().iter().all(is_base),
                    ));
                }
            }
        }
        found.extend(self.method_set(base).iter().flat_map(|set| self.satisfying(base, set)));
        found.sort();
        found
    }

    pub(super) fn overriders(&self, method: &Symbol) -> Vec<(Symbol, bool)> {
        let namesakes = self.namesakes(method.name(), &method.facts).into_iter();
        let overriding: Vec<_> = namesakes.filter(|it| self.overrides(it, method)).collect();
        let is_defined_elsewhere = |it: &Symbol| {
            let is_its = |other: &Symbol| {
                other.definition().form == Form::Definition
                    && self.holders(other) == self.holders(it)
            };
            it.definition().form == Form::Declaration && overriding.iter().any(is_its)
        };
        overriding
            .iter()
            .filter(|it| !is_defined_elsewhere(it))
            .map(|it| (it.clone(), true))
            .collect()
    }

    /// Whether a member takes the place of its namesake in a supertype.
    pub(super) fn overrides(&self, member: &Symbol, base: &Symbol) -> bool {
        let rules = member.facts.language.names;
        let most = |it: &Symbol| it.definition().arity.map(|arity| arity.max);
        let counts = rules.overloads || rules.structural;
        if (counts && most(member) != most(base)) || are_twins(member, base) {
            return false;
        }
        // A block that names what it implements settles it, whatever type it is for.
        let block = member.definition().parent.map(|id| Unit::of(member).symbol(id));
        let block = block
            .filter(|it| it.definition().form == Form::Extension && rules.module_paths.is_some());
        let types = block.map_or_else(|| self.holders(member), |block| vec![Thing::one(block)]);
        let bases = self.holders(base);
        // Embedding a struct does not make its methods virtual.
        let bases = bases
            .iter()
            .flat_map(Thing::symbols)
            .filter(|it| !rules.structural || it.definition().kind == Kind::Interface);
        bases.into_iter().any(|base| {
            types
                .iter()
                .flat_map(Thing::symbols)
                .any(|it| !same_type(it, base) && self.is_subtype(it, base))
        })
    }

    pub(super) fn is_subtype(&self, of: &Symbol, base: &Symbol) -> bool {
        if let Some(wanted) = self.method_set(base).filter(|it| !it.methods.is_empty()) {
            return self.has_methods(of, &wanted.methods);
        }
        let (mut seen, mut open) = (BTreeSet::new(), vec![of.clone()]);
        while let Some(it) = open.pop() {
            if same_type(&it, base) {
                return true;
            }
            open.extend(
                self.supertypes(&it)
                    .iter()
                    .flat_map(Thing::symbols)
                    .filter(|it| seen.insert((*it).clone()))
                    .cloned(),
            );
        }
        false
    }

    /// Those that it declares, and those that its extensions or other parts add.
    pub(super) fn supertypes(&self, of: &Symbol) -> Things {
        self.memo(&self.memos.supertypes, of.clone(), || {
            let rules = of.facts.language.names;
            let mut parts = vec![of.clone()];
            if rules.declares_outside
                && rules.reach != Reach::Folder
                && of.definition().form != Form::Extension
            {
                let units = self.units(&self.listed(Listing::Defining, of.name()));
                let adding = units
                    .iter()
                    .flat_map(|unit| unit.named(of.name()))
                    .filter(|it| it != of && !it.definition().supertypes.is_empty());
                parts.extend(adding.filter(|it| {
                    self.extended(it).iter().flat_map(Thing::symbols).any(|it| same_type(it, of))
                }));
            }
            let declared = parts.iter().flat_map(|part| {
                part.definition().supertypes.iter().flat_map(|value| self.supertype(part, *value))
            });
            // The snapshot's types come first, so that a long list loses only those outside it.
            let (inside, outside): (Things, Things) = declared
                .filter(|it| !it.symbols().contains(of))
                .partition(|it| !it.symbols().is_empty());
            inside.into_iter().chain(union(outside)).collect()
        })
    }

    fn supertype(&self, of: &Symbol, value: ValueId) -> Things {
        let unit = Unit::of(of);
        // The name stands outside the type, so the type's own members must not answer for it.
        let mut head = value;
        while let Value::Of(generic, _) = of.facts.value(head) {
            head = generic;
        }
        let found = match of.facts.value(head) {
            Value::Reference(id) if of.facts.reference(id).receiver.is_none() => {
                let ask = if of.facts.language.names.dynamic { Ask::Value } else { Ask::Type };
                let (name, it) = (of.facts.name(of.facts.reference(id).name), of.definition());
                // A mixin is named in the type's body, and may be defined there.
                let is_mixin =
                    of.facts.language.names.dynamic && of.facts.reference(id).line > it.line;
                let mut inner = Things::new();
                if is_mixin && of.facts.language.names.implicit_this {
                    inner = self.declared_in(&unit, Some(of.id), name, ask);
                }
                let named = inner.or_else(|| self.name_at(&unit, it.parent, it.line, name, ask));
                let named = named.into_iter().flat_map(|it| match &it {
                    Thing::Module(module) => self.default_export(module, ask),
                    _ => vec![it],
                });
                self.valued(named.collect(), false)
            }
            _ => self.value(&unit, of.definition().parent, head, None),
        };
        let is_alias =
            |it: &Symbol| it.definition().kind == Kind::Type && it.definition().value.is_some();
        let real = found.into_iter().flat_map(|it| match it.symbols() {
            [alias] if is_alias(alias) => self.held(alias, None),
            _ => vec![it],
        });
        real.collect()
    }
}

fn head_name(unit: &Unit, mut value: ValueId) -> Option<&str> {
    loop {
        match unit.facts.value(value) {
            Value::Of(generic, _) => value = generic,
            Value::Reference(id) => return Some(unit.facts.name(unit.facts.reference(id).name)),
            _ => return None,
        }
    }
}

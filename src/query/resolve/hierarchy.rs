//! Subtypes and overrides: declared, or by method set where the language is structural.

use std::collections::BTreeSet;

use super::members::same_type;
use super::thing::{Ask, OrElse, Thing, Things, union};
use super::{Listing, Resolver, Unit};
use crate::error::Result;
use crate::facts::{Form, Value, ValueId};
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

    fn subtypes(&self, base: &Symbol) -> Vec<(Symbol, bool)> {
        let mut found = Vec::new();
        for (unit, names) in self.spellings(std::slice::from_ref(base), base.name()) {
            for symbol in unit.facts.definition_ids().map(|id| unit.symbol(id)) {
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
        let methods = self.method_set(base);
        if let Some(method) = methods
            .as_ref()
            .and_then(|(methods, _)| methods.iter().max_by_key(|it| it.name().len()))
        {
            let holders = self
                .namesakes(method.name(), &base.facts)
                .into_iter()
                .flat_map(|it| self.holders(&it));
            let mut types: BTreeSet<_> = holders.flat_map(|it| it.symbols().to_vec()).collect();
            // A type may have that method through one that it embeds, and the others by itself.
            let partial: Vec<_> = types
                .iter()
                .filter(|it| !self.is_subtype(it, base) && self.method_set(it).is_none())
                .cloned()
                .collect();
            types.extend(
                partial.iter().flat_map(|it| self.deeper(|| self.subtypes(it))).map(|(it, _)| it),
            );
            let is_whole = methods.as_ref().is_some_and(|(_, is_whole)| *is_whole);
            found.extend(
                types.into_iter().filter(|it| self.is_subtype(it, base)).map(|it| (it, is_whole)),
            );
        }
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
        if (rules.overloads || rules.structural) && most(member) != most(base) {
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
        if let Some((methods, _)) = self.method_set(base).filter(|(methods, _)| !methods.is_empty())
        {
            let has = |wanted: &Symbol| {
                let found = self.member(of, wanted.name(), Ask::Call(None));
                let shape = |it: &Symbol| {
                    (it.definition().arity, it.definition().value.is_some(), it.definition().kind)
                };
                found.iter().any(|it| {
                    it.symbols().iter().any(|it| shape(it) == shape(wanted))
                        || matches!(it, Thing::External { .. } if methods.len() > 1)
                })
            };
            return methods.iter().all(has)
                && methods.iter().any(|it| {
                    self.member(of, it.name(), Ask::Call(None))
                        .iter()
                        .any(|it| !it.symbols().is_empty())
                });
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

    /// For a structural interface: its methods, and whether the snapshot shows them all.
    fn method_set(&self, interface: &Symbol) -> Option<(Vec<Symbol>, bool)> {
        if !interface.facts.language.names.structural
            || interface.definition().kind != Kind::Interface
        {
            return None;
        }
        let (mut methods, mut is_whole) = (Vec::new(), true);
        let (mut seen, mut open) = (BTreeSet::new(), vec![interface.clone()]);
        while let Some(it) = open.pop() {
            let inside = it
                .facts
                .definition_ids()
                .filter(|id| it.facts.definition(*id).parent == Some(it.id));
            methods.extend(
                inside
                    .map(|id| Unit::of(&it).symbol(id))
                    .filter(|it| it.definition().kind == Kind::Method),
            );
            for embedded in self.supertypes(&it) {
                is_whole &= !embedded.symbols().is_empty();
                open.extend(
                    embedded.symbols().iter().filter(|it| seen.insert((*it).clone())).cloned(),
                );
            }
        }
        Some((methods, is_whole))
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

//! The supertypes of a type, and whether a member overrides another.

use std::collections::BTreeSet;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{IfEmpty, Meaning, Meanings, symbols, union};
use super::members::{is_alias, kind_of_type_name};
use super::scoping::NameUse;
use super::twins::are_twins;
use super::use_kind::most_arguments;
use crate::facts::{Facts, Form, RefId, Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// Whether a member takes the place of its namesake in a supertype.
    pub(super) fn overrides(&self, member: &Symbol, base: &Symbol) -> bool {
        let rules = member.facts.language.types;
        let counts_arguments = rules.overloads || rules.structural;
        if (counts_arguments && most_arguments(member) != most_arguments(base))
            || are_twins(member, base)
        {
            return false;
        }
        let (types, bases) = (self.overriding_types(member), self.holders(base));
        // Embedding a struct does not make its methods virtual.
        let is_virtual =
            |base: &&Symbol| !rules.structural || base.definition().kind == Kind::Interface;
        symbols(&bases).filter(is_virtual).any(|base| {
            symbols(&types).any(|own| !self.is_same_type(own, base) && self.is_subtype(own, base))
        })
    }

    /// The types whose supertypes a member may override: its holders, or the block that it is in.
    pub(super) fn overriding_types(&self, member: &Symbol) -> Meanings {
        if member.facts.language.types.blocks_implement
            && let Some(block) = member.definition().parent
            && member.facts.definition(block).form == Form::Extension
        {
            return vec![Meaning::one(ParsedFile::of(member).symbol(block))];
        }
        self.holders(member)
    }

    /// A type is a subtype of itself.
    pub(super) fn is_subtype(&self, of: &Symbol, base: &Symbol) -> bool {
        match self.method_set(base) {
            Some(wanted) if !wanted.methods.is_empty() => self.has_methods(of, &wanted.methods),
            _ => self.ancestry(of).iter().any(|ancestor| self.is_same_type(ancestor, base)),
        }
    }

    /// A type with all of its supertypes in the snapshot.
    pub(super) fn ancestry(&self, of: &Symbol) -> BTreeSet<Symbol> {
        let (mut seen, mut open) = (BTreeSet::from([of.clone()]), vec![of.clone()]);
        while let Some(next) = open.pop() {
            let supertypes = self.supertypes(&next);
            open.extend(symbols(&supertypes).filter(|base| seen.insert((*base).clone())).cloned());
        }
        seen
    }

    /// Those that it declares, and those that its extensions or other parts add.
    pub(super) fn supertypes(&self, of: &Symbol) -> Meanings {
        self.memos.get(&self.memos.supertypes, of.clone(), || {
            let mut declared = Meanings::new();
            for part in [of.clone()].into_iter().chain(self.parts_with_supertypes(of)) {
                let values = &part.definition().supertypes;
                declared.extend(values.iter().flat_map(|value| self.supertype(&part, *value)));
            }
            declared.retain(|supertype| !supertype.symbols().contains(of));
            // The snapshot's types come first, so that a long list loses only those outside it.
            let (inside, outside): (Meanings, Meanings) =
                declared.into_iter().partition(Meaning::is_defined);
            inside.into_iter().chain(union(outside)).collect()
        })
    }

    fn parts_with_supertypes(&self, of: &Symbol) -> Vec<Symbol> {
        let rules = of.facts.language.types;
        if !rules.declares_outside || rules.structural || of.definition().form == Form::Extension {
            return Vec::new();
        }
        let is_part = |other: &Symbol| {
            other != of
                && !other.definition().supertypes.is_empty()
                && symbols(&self.extended(other)).any(|whole| self.is_same_type(whole, of))
        };
        let files = self.files.all_parsed(&self.files.defining(of.name()));
        files.iter().flat_map(|file| self.files.named(file, of.name())).filter(is_part).collect()
    }

    /// What one entry in a type's list of supertypes means.
    pub(super) fn supertype(&self, of: &Symbol, value: ValueId) -> Meanings {
        let head = without_arguments(&of.facts, value);
        let found = match of.facts.value(head) {
            Value::Reference(id) if of.facts.reference(id).receiver.is_none() => {
                self.supertype_by_name(of, id)
            }
            _ => self.value(&ParsedFile::of(of), of.definition().parent, head, None),
        };
        let real = found.into_iter().flat_map(|supertype| match supertype.symbols() {
            [alias] if is_alias(alias) => self.held(alias, None),
            _ => vec![supertype],
        });
        real.collect()
    }

    /// The name stands outside the type, so the type's own members must not answer for it.
    fn supertype_by_name(&self, of: &Symbol, id: RefId) -> Meanings {
        let (file, definition) = (&ParsedFile::of(of), of.definition());
        let (reference, rules) = (file.facts.reference(id), file.facts.language.types);
        let (name, kind) = (file.facts.name(reference.name), kind_of_type_name(of));
        let outside = NameUse { file, within: definition.parent, name, kind };
        // A mixin is named in the type's body, and may be defined there.
        let mut named = Meanings::new();
        if rules.dynamic && rules.implicit_this && reference.line > definition.line {
            named = self.declared_in(outside.in_scope(Some(of.id)));
        }
        let named = named.if_empty(|| self.name_on_line(outside, definition.line));
        self.value_of(self.with_default_exports(named, kind))
    }
}

/// `List` of `List<Cart>`.
pub(super) fn head_name(facts: &Facts, value: ValueId) -> Option<&str> {
    match facts.value(without_arguments(facts, value)) {
        Value::Reference(id) => Some(facts.name(facts.reference(id).name)),
        _ => None,
    }
}

fn without_arguments(facts: &Facts, mut value: ValueId) -> ValueId {
    while let Value::Of(generic, _) = facts.value(value) {
        value = generic;
    }
    value
}

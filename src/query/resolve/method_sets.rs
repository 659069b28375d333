//! Interfaces that a type implements by having their methods, without naming them.

use std::collections::BTreeSet;

use super::overloads::listed;
use super::thing::{Ask, Thing};
use super::values::last_part;
use super::{Resolver, Unit};
use crate::facts::{Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

pub(super) struct MethodSet {
    pub(super) methods: Vec<Symbol>,
    /// False when it embeds an interface that the snapshot does not define.
    is_whole: bool,
}

impl Resolver<'_> {
    /// `None` for anything but a structural interface.
    pub(super) fn method_set(&self, interface: &Symbol) -> Option<MethodSet> {
        if !interface.facts.language.names.structural
            || interface.definition().kind != Kind::Interface
        {
            return None;
        }
        let mut set = MethodSet { methods: Vec::new(), is_whole: true };
        let (mut seen, mut open) = (BTreeSet::new(), vec![interface.clone()]);
        while let Some(it) = open.pop() {
            let unit = Unit::of(&it);
            let all = it.facts.definition_ids().map(|id| unit.symbol(id));
            set.methods.extend(all.filter(|member| {
                let member = member.definition();
                member.parent == Some(it.id) && member.kind == Kind::Method
            }));
            for embedded in self.supertypes(&it) {
                set.is_whole &= !embedded.symbols().is_empty();
                let new = embedded.symbols().iter().filter(|it| seen.insert((*it).clone()));
                open.extend(new.cloned());
            }
        }
        Some(set)
    }

    /// The types that have an interface's methods, and whether that is certain.
    pub(super) fn satisfying(&self, interface: &Symbol, set: &MethodSet) -> Vec<(Symbol, bool)> {
        let Some(rarest) = set.methods.iter().max_by_key(|it| it.name().len()) else {
            return Vec::new();
        };
        let namesakes = self.namesakes(rarest.name(), &interface.facts);
        let holders = namesakes.iter().flat_map(|it| self.holders(it));
        let mut types: BTreeSet<_> = holders.flat_map(|it| it.symbols().to_vec()).collect();
        // A type may have that method through one that it embeds, and the others by itself.
        let is_partial =
            |it: &&Symbol| !self.has_methods(it, &set.methods) && self.method_set(it).is_none();
        let partial = types.iter().filter(is_partial);
        let embedding: Vec<_> = partial.flat_map(|it| self.deeper(|| self.subtypes(it))).collect();
        types.extend(embedding.into_iter().map(|(it, _)| it));
        types.retain(|it| self.has_methods(it, &set.methods));
        types.into_iter().map(|it| (it, set.is_whole)).collect()
    }

    /// A library's type that it embeds may lend it any of them, but not all.
    pub(super) fn has_methods(&self, holder: &Symbol, methods: &[Symbol]) -> bool {
        let member = |wanted: &Symbol| self.member(holder, wanted.name(), Ask::Call(None));
        let has = |wanted: &Symbol| {
            member(wanted).iter().any(|found| {
                matches!(found, Thing::External { .. })
                    || found.symbols().iter().any(|it| self.may_stand_for(it, wanted))
            })
        };
        methods.iter().all(has)
            && methods.iter().flat_map(member).any(|found| !found.symbols().is_empty())
    }

    /// Whether no parameter, nor the first result, is known to be of another type.
    fn may_stand_for(&self, method: &Symbol, wanted: &Symbol) -> bool {
        let shape = |symbol: &Symbol| {
            let it = symbol.definition();
            (it.arity, it.value.is_some(), it.kind)
        };
        let types = |it: &Symbol| -> Vec<_> {
            let all = listed(&it.facts.parameters, it.id).chain(it.definition().value);
            all.map(|id| self.type_name(it, id)).collect()
        };
        shape(method) == shape(wanted)
            && types(method).into_iter().zip(types(wanted)).all(|pair| match pair {
                (Some(ours), Some(theirs)) => ours == theirs,
                _ => true,
            })
    }

    /// `None` for a type that may go by several names.
    fn type_name(&self, method: &Symbol, id: ValueId) -> Option<String> {
        match method.facts.value(id) {
            Value::Library(name) => Some(method.facts.name(name).to_owned()),
            Value::Of(generic, element) if method.facts.value(generic) == Value::Builtin => {
                Some(format!("[]{}", self.type_name(method, element)?))
            }
            Value::Reference(_) => {
                match &self.value(&Unit::of(method), Some(method.id), id, None)[..] {
                    // A bare name that nothing defines is a type parameter, or stands for any type.
                    [Thing::External { name, .. }] if name.contains('.') => {
                        Some(last_part(name).to_owned())
                    }
                    [Thing::Defined(found)] => {
                        let first = found.candidates.first()?;
                        first.definition().value.is_none().then(|| first.name().to_owned())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

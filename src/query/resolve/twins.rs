//! Tells apart the methods of one type and name that are no overloads: the type's own from its
//! instances', and those whose selectors differ.

use super::overloads::listed;
use super::thing::{Defined, Thing};
use super::{Resolver, Unit};
use crate::facts::{DefId, Facts, RefId, Usage, Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// Keeps the candidates that this use can mean.
    pub(super) fn among_twins(&self, unit: &Unit, id: RefId, thing: Thing) -> Thing {
        let Thing::Defined(found) = &thing else { return thing };
        let (it, all) = (unit.facts.reference(id), &found.candidates);
        let is_static = |it: &Symbol| it.definition().is_static;
        let is_mixed = all.iter().any(is_static) && !all.iter().all(is_static);
        if !is_mixed && all.iter().all(|it| fits_selector(unit, id, it)) {
            return thing;
        }
        let receiver = it.receiver.map_or(Value::This, |value| unit.facts.value(value));
        let side = is_mixed.then(|| self.is_type_itself(unit, it.within, receiver)).flatten();
        let fits = |it: &&Symbol| {
            fits_selector(unit, id, it) && side.is_none_or(|side| side == is_static(it))
        };
        let candidates: Vec<_> = all.iter().filter(fits).cloned().collect();
        match candidates.is_empty() {
            true => Thing::Unknown,
            false => Thing::Defined(Defined { candidates: candidates.into(), ..found.clone() }),
        }
    }

    /// Whether a receiver is a type and not an instance of it, if that can be told.
    fn is_type_itself(&self, unit: &Unit, within: Option<DefId>, receiver: Value) -> Option<bool> {
        let facts = &unit.facts;
        match receiver {
            Value::This | Value::Super => {
                let mut around = facts.lineage(within?).map(|id| facts.definition(id));
                around.find(|it| it.kind.is_callable()).map(|method| method.is_static)
            }
            Value::Local(_, held) => self.is_type_itself(unit, within, facts.value(held)),
            Value::Reference(id) => {
                let named = self.reference(unit, id);
                let first = named.first()?.symbols().first()?.definition();
                (first.kind.is_type() || first.kind == Kind::Module)
                    .then(|| facts.reference(id).usage != Usage::Call)
            }
            _ => None,
        }
    }
}

/// Whether two definitions of one name are different methods, wherever they stand.
pub(super) fn are_twins(one: &Symbol, other: &Symbol) -> bool {
    one.definition().is_static != other.definition().is_static || selectors_differ(one, other)
}

pub(super) fn selectors_differ(one: &Symbol, other: &Symbol) -> bool {
    own_selector(one).zip(own_selector(other)).is_some_and(|(one, other)| one != other)
}

pub(super) fn fits_selector(unit: &Unit, id: RefId, symbol: &Symbol) -> bool {
    let sent = selector(&unit.facts, listed(&unit.facts.arguments, id).next());
    sent.is_none_or(|sent| own_selector(symbol).is_none_or(|own| own == sent))
}

fn own_selector(symbol: &Symbol) -> Option<&str> {
    selector(&symbol.facts, listed(&symbol.facts.parameters, symbol.id).next())
}

/// Facts keep a selector where they would keep the first type, in a language that compares no types.
fn selector(facts: &Facts, first: Option<ValueId>) -> Option<&str> {
    let rules = &facts.language.names;
    match facts.value(first?) {
        Value::Library(name) if rules.conversions.is_empty() && !rules.structural => {
            Some(facts.name(name))
        }
        _ => None,
    }
}

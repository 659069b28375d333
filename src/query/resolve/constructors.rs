//! Constructors, and the calls that reach one without spelling its name.

use std::rc::Rc;

use super::thing::{Ask, OrElse, Thing, Things};
use super::{Resolver, Unit};
use crate::facts::{RefId, Usage};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a call such as `super(1)` or `new(1)` names: the type that it makes.
    pub(super) fn constructed(&self, unit: &Unit, id: RefId) -> Things {
        let (it, rules) = (unit.facts.reference(id), unit.facts.language.names);
        let mut types = match it.receiver {
            Some(receiver) => self.receiver(unit, it.within, receiver),
            None => self.this(unit, it.within),
        };
        // Where the word is no keyword, a type may have a method of that name.
        let mut own = Things::new();
        if rules.dynamic {
            own = self.members(&types, unit.facts.name(it.name), Ask::Call(it.arguments), unit);
            own.retain(|it| matches!(it, Thing::Defined(_)));
        }
        types.retain(|it| it.symbols().iter().all(is_class));
        own.or_else(|| types).or_else(|| vec![Thing::Unknown])
    }

    /// How a name is used, once it is known whether `Cart` in `Cart c{1}` or `: Cart(1)` is a class.
    pub(super) fn usage(&self, unit: &Unit, id: RefId) -> Usage {
        let it = unit.facts.reference(id);
        let names_class = || self.reference(unit, id).iter().flat_map(Thing::symbols).any(is_class);
        let is_call = it.usage == Usage::Call || (it.arguments.is_some() && names_class());
        if is_call { Usage::Call } else { it.usage }
    }

    pub(super) fn is_constructor(&self, symbol: &Symbol) -> bool {
        let (it, facts) = (symbol.definition(), &symbol.facts);
        let outer = it.owner.or_else(|| it.parent.map(|id| facts.definition(id).name));
        it.kind == Kind::Method
            && (facts.language.names.constructors.contains(&symbol.name())
                || (facts.language.names.overloads
                    && outer.is_some_and(|id| {
                        facts.name(id).rsplit('.').next() == Some(symbol.name())
                    })))
    }

    /// The types whose call runs this constructor: its own, and those that inherit it.
    pub(super) fn made_by(&self, constructor: &Symbol) -> Vec<Symbol> {
        let holders = self.holders(constructor);
        let mut types: Vec<_> = holders.iter().flat_map(Thing::symbols).cloned().collect();
        let is_inherited =
            constructor.facts.language.names.constructors.contains(&constructor.name());
        let mut done = 0;
        while let Some(base) = types.get(done).filter(|_| is_inherited) {
            for (heir, _) in self.subtypes(base) {
                let has_own = !self.own_members(&heir, constructor.name(), Ask::Any).is_empty();
                types.extend((!has_own && !types.contains(&heir)).then_some(heir));
            }
            done += 1;
        }
        types
    }

    /// The methods that run when this type is called.
    pub(super) fn constructors(&self, of: &Symbol, ask: Ask) -> Vec<Rc<[Symbol]>> {
        let rules = of.facts.language.names;
        let named_alike = Thing::any_of(if rules.overloads {
            self.own_members(of, of.name(), ask)
        } else {
            Vec::new()
        });
        let all = rules
            .constructors
            .iter()
            .flat_map(|name| self.member(of, name, ask))
            .chain(named_alike);
        all.filter_map(|it| if let Thing::Defined(it) = it { Some(it.candidates) } else { None })
            .collect()
    }
}

/// Whether a reference is a call of one of the language's `constructing` words.
pub(super) fn is_constructing(unit: &Unit, id: RefId) -> bool {
    let (it, rules) = (unit.facts.reference(id), unit.facts.language.names);
    it.usage == Usage::Call
        && rules.constructing.contains(&unit.facts.name(it.name))
        && (it.receiver.is_some() || rules.implicit_this)
}

fn is_class(symbol: &Symbol) -> bool {
    matches!(symbol.definition().kind, Kind::Class | Kind::Struct | Kind::Enum)
}

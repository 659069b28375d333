//! Tells apart the methods of one type and name that are no overloads: the type's own from its
//! instances', and those whose selectors differ.

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{Defined, Meaning};
use super::overloads::listed;
use crate::facts::{DefId, Facts, RefId, Usage, Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// Keeps the candidates that this use can mean.
    pub(super) fn among_twins(&self, file: &ParsedFile, id: RefId, meaning: Meaning) -> Meaning {
        let Meaning::Defined(found) = &meaning else { return meaning };
        let (reference, all) = (file.facts.reference(id), &found.candidates);
        let is_static = |symbol: &Symbol| symbol.definition().is_static;
        let is_mixed = all.iter().any(is_static) && !all.iter().all(is_static);
        if !is_mixed && all.iter().all(|symbol| fits_selector(file, id, symbol)) {
            return meaning;
        }
        let receiver = reference.receiver.map_or(Value::This, |value| file.facts.value(value));
        let side =
            is_mixed.then(|| self.is_type_itself(file, reference.within, receiver)).flatten();
        let fits = |symbol: &&Symbol| {
            fits_selector(file, id, symbol) && side.is_none_or(|side| side == is_static(symbol))
        };
        let candidates: Vec<_> = all.iter().filter(fits).cloned().collect();
        if candidates.is_empty() {
            return Meaning::Unknown;
        }
        Meaning::Defined(Defined { candidates: candidates.into(), ..found.clone() })
    }

    /// Whether a receiver is a type and not an instance of it, if that can be told.
    fn is_type_itself(
        &self,
        file: &ParsedFile,
        within: Option<DefId>,
        receiver: Value,
    ) -> Option<bool> {
        let facts = &file.facts;
        match receiver {
            Value::This | Value::Super => {
                let mut around = facts.lineage(within?).map(|id| facts.definition(id));
                around.find(|scope| scope.kind.is_callable()).map(|method| method.is_static)
            }
            Value::Local(_, held) => self.is_type_itself(file, within, facts.value(held)),
            Value::Reference(id) => {
                let named = self.reference(file, id);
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

fn selectors_differ(one: &Symbol, other: &Symbol) -> bool {
    own_selector(one).zip(own_selector(other)).is_some_and(|(one, other)| one != other)
}

pub(super) fn fits_selector(file: &ParsedFile, id: RefId, symbol: &Symbol) -> bool {
    let sent = selector(&file.facts, listed(&file.facts.arguments, id).next());
    sent.is_none_or(|sent| own_selector(symbol).is_none_or(|own| own == sent))
}

fn own_selector(symbol: &Symbol) -> Option<&str> {
    selector(&symbol.facts, listed(&symbol.facts.parameters, symbol.id).next())
}

/// Facts keep a selector where they would keep the first type, in a language that compares no types.
fn selector(facts: &Facts, first: Option<ValueId>) -> Option<&str> {
    let rules = &facts.language.types;
    match facts.value(first?) {
        Value::Library(name) if rules.conversions.is_empty() && !rules.structural => {
            Some(facts.name(name))
        }
        _ => None,
    }
}

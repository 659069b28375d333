//! Finds what a definition calls.

use super::thing::{Ask, Thing};
use super::twins::are_twins;
use super::{Resolver, Unit};
use crate::error::Result;
use crate::facts::{RefId, Usage, Value};
use crate::lang::Kind;
use crate::query::target::Symbol;

pub(crate) struct Call {
    pub(crate) id: RefId,
    pub(crate) line: u32,
    pub(crate) name: String,
    pub(crate) usage: Usage,
    pub(crate) callee: Callee,
}

pub(crate) enum Callee {
    /// Overloads, or variants of one definition.
    Certain(Vec<Symbol>),
    /// Any of these, or none.
    Possible(Vec<Symbol>),
    External,
}

impl Resolver<'_> {
    /// The calls in each definition, in source order. With `tables`, also the variables that it reads.
    pub(crate) fn callees(&self, symbols: &[Symbol], tables: bool) -> Result<Vec<Vec<Call>>> {
        self.settle(|| symbols.iter().map(|symbol| self.calls(symbol, tables)).collect())
    }

    fn calls(&self, symbol: &Symbol, tables: bool) -> Vec<Call> {
        let (unit, facts) = (Unit::of(symbol), &symbol.facts);
        let lines = symbol.definition().lines;
        let first = facts.references.partition_point(|it| it.line < lines.start);
        let inside = (first as u32..)
            .map(RefId)
            .zip(&facts.references[first..])
            .take_while(|(_, it)| it.line <= lines.end);
        let mut calls = Vec::new();
        for (id, it) in inside.filter(|(_, it)| {
            it.within.is_some_and(|id| facts.lineage(id).any(|id| id == symbol.id))
        }) {
            let name = facts.name(it.name);
            // Only where there are properties or bound methods can a member be read into a call.
            let is_plain_read = it.receiver.is_some_and(|value| {
                facts.value(value) != Value::This && !facts.language.names.headers.is_empty()
            });
            let usage = self.usage(&unit, id);
            let callee = match usage {
                Usage::Call => self.callee(&unit, id),
                Usage::Value if !is_plain_read && may_be_function(name, tables) => {
                    let is_wanted = |it: &Symbol| {
                        it.definition().kind.is_callable() || (tables && is_table(it))
                    };
                    let named: Vec<_> = self
                        .reference(&unit, id)
                        .iter()
                        .flat_map(Thing::symbols)
                        .cloned()
                        .collect();
                    if named.is_empty() || !named.iter().all(is_wanted) {
                        continue;
                    }
                    if it.quoted { Callee::Possible(named) } else { Callee::Certain(named) }
                }
                _ => continue,
            };
            let is_property =
                matches!(&callee, Callee::Certain(all) if all[0].definition().property);
            calls.push(Call {
                id,
                line: it.line,
                name: name.to_owned(),
                usage: if is_property { Usage::Call } else { usage },
                callee,
            });
        }
        calls
    }

    fn callee(&self, unit: &Unit, id: RefId) -> Callee {
        let (it, things) = (unit.facts.reference(id), self.reference(unit, id));
        let ask = Ask::of(it, &unit.facts);
        let mut found: Vec<_> = things.iter().flat_map(Thing::symbols).cloned().collect();
        if found.iter().any(|it| it.definition().kind.is_callable()) {
            found.retain(|it| it.facts.alias_of(it.id).is_none());
        }
        if let Some(first) = found.first() {
            let is_one = |it: &Symbol| {
                it.file == first.file
                    && it.definition().parent == first.definition().parent
                    && !are_twins(it, first)
            };
            let is_sure = found.len() == 1
                || (found.iter().all(is_one) && !unit.facts.language.names.overloads);
            return if is_sure { Callee::Certain(found) } else { Callee::Possible(found) };
        }
        if !things.iter().any(|it| matches!(it, Thing::Unknown | Thing::Absent(_))) {
            return Callee::External;
        }
        let namesakes = self.namesakes(unit.facts.name(it.name), &unit.facts);
        let fitting =
            ask.pick(namesakes.into_iter().filter(|symbol| self.may_mean(unit, id, symbol)));
        match fitting.iter().find(|symbol| {
            it.receiver.is_some() && self.is_only_meaning(std::slice::from_ref(symbol), ask)
        }) {
            Some(only) => Callee::Certain(vec![only.clone()]),
            None if fitting.is_empty() => Callee::External,
            None => Callee::Possible(fitting),
        }
    }
}

pub(super) fn is_table(symbol: &Symbol) -> bool {
    matches!(symbol.definition().kind, Kind::Variable | Kind::Constant)
}

/// Constants in capitals are many and never functions, so only a search for tables looks them up.
fn may_be_function(name: &str, tables: bool) -> bool {
    tables || name.contains(char::is_lowercase)
}

//! Decides which definitions of one name count as one: with their declarations, parts and variants.

use std::collections::BTreeSet;

use super::Resolver;
use super::members::same_type;
use super::names::full_name;
use super::twins::are_twins;
use crate::error::Result;
use crate::facts::Form;
use crate::lang::{Kind, Reach};
use crate::query::target::Symbol;
use crate::source::folder;

impl Resolver<'_> {
    /// Sorts namesakes into subjects, keeping their order.
    pub(crate) fn subjects(&self, mut symbols: Vec<Symbol>) -> Result<Vec<Vec<Symbol>>> {
        let types: Vec<_> = symbols
            .iter()
            .filter(|it| it.definition().kind.is_type())
            .map(|it| it.name().to_owned())
            .collect();
        symbols
            .retain(|it| !(self.is_constructor(it) && types.iter().any(|name| name == it.name())));
        self.settle(|| {
            let (mut subjects, mut seen) = (Vec::<Vec<Symbol>>::new(), BTreeSet::new());
            for symbol in &symbols {
                if seen.contains(symbol) {
                    continue;
                }
                let is_overload = |it: &&Symbol| {
                    it.file == symbol.file
                        && !are_twins(it, symbol)
                        && it.definition().parent == symbol.definition().parent
                        && it.definition().block == symbol.definition().block
                        && it.facts.qualified(it.id) == symbol.facts.qualified(symbol.id)
                };
                let mut subject =
                    self.whole(&symbols.iter().filter(is_overload).cloned().collect::<Vec<_>>());
                subject.sort_by_key(|it| it.definition().form == Form::Declaration);
                seen.extend(subject.iter().cloned());
                subjects.push(subject);
            }
            subjects
        })
    }

    /// These definitions with their declarations, and their variants for other platforms.
    pub(super) fn whole(&self, subject: &[Symbol]) -> Vec<Symbol> {
        let mut whole = subject.to_vec();
        for symbol in subject {
            let name = full_name(&symbol.facts, symbol.id);
            let mut others = self.namesakes(symbol.name(), &symbol.facts);
            others.retain(|other| {
                !whole.contains(other)
                    && self.is_near(symbol, other)
                    && is_same_sort(symbol, other)
                    && !is_overload(symbol, other)
                    && !are_twins(symbol, other)
                    && full_name(&other.facts, other.id) == name
            });
            whole.extend(others);
        }
        whole
    }

    /// Whether the language lets one definition stand in both places.
    fn is_near(&self, one: &Symbol, other: &Symbol) -> bool {
        let (ours, theirs) = (one.definition(), other.definition());
        if one.file == other.file {
            return (ours.parent, ours.block) == (theirs.parent, theirs.block)
                || ours.owner != theirs.owner;
        }
        match one.facts.language.names.reach {
            Reach::Folder => folder(self.path(one.file)) == folder(self.path(other.file)),
            _ if ours.kind.is_type() => same_type(one, other),
            Reach::Everywhere if [ours.kind, theirs.kind].contains(&Kind::Macro) => false,
            Reach::Everywhere => {
                let is_linked = ours.kind == Kind::Method || !(ours.private || theirs.private);
                is_linked && [ours.form, theirs.form].contains(&Form::Declaration)
            }
            Reach::File | Reach::Package => false,
        }
    }
}

/// A macro may stand in for a function or a variable; in a dynamic language, so may either for the other.
fn is_same_sort(one: &Symbol, other: &Symbol) -> bool {
    let (ours, theirs) = (one.definition().kind, other.definition().kind);
    let may_differ = one.facts.language.names.dynamic || [ours, theirs].contains(&Kind::Macro);
    ours.is_type() == theirs.is_type() && (may_differ || ours.is_callable() == theirs.is_callable())
}

/// Whether two functions of one name are two, and not a declaration with its definition.
fn is_overload(one: &Symbol, other: &Symbol) -> bool {
    let (ours, theirs) = (one.definition(), other.definition());
    let is_pair = (ours.form == Form::Declaration) != (theirs.form == Form::Declaration);
    let stand_apart =
        ours.parent.is_none() || theirs.parent.is_none() || ours.owner != theirs.owner;
    let take_alike = ours.arity.map(|it| it.max) == theirs.arity.map(|it| it.max);
    one.facts.language.names.overloads
        && ours.kind.is_callable()
        && !(is_pair && stand_apart && take_alike)
}

//! Judges whether one reference is a use of a definition, and how sure that is.

use std::rc::Rc;

use super::names::is_top_level;
use super::thing::{Ask, Defined, Thing};
use super::values::last_part;
use super::{Resolver, Unit};
use crate::facts::RefId;
use crate::lang::{Kind, Reach};
use crate::query::modules::folder;
use crate::query::target::Symbol;

pub(super) enum Verdict {
    Certain,
    Possible,
    Via(Symbol),
}

impl Resolver<'_> {
    /// The best verdict of all that the reference may name.
    pub(super) fn judge(&self, unit: &Unit, id: RefId, subject: &[Symbol]) -> Option<Verdict> {
        let rules = unit.facts.language.names;
        // Without modules or classes, what follows a dot is a field: no need to know whose.
        let has_only_fields = !rules.headers.is_empty() && !rules.overloads;
        if has_only_fields
            && unit.facts.reference(id).receiver.is_some()
            && is_top_level(&subject[0])
        {
            return None;
        }
        let ask = Ask::of(unit.facts.reference(id), &unit.facts);
        let verdicts = self.reference(unit, id).into_iter().filter_map(|thing| {
            let thing = match &thing {
                Thing::Module(module) => self.default_export(module, ask).pop().unwrap_or(thing),
                _ => thing,
            };
            match &thing {
                Thing::Defined(found) => self.judge_found(unit, id, found, subject),
                _ => self.judge_open(unit, id, &thing, subject),
            }
        });
        verdicts.min_by_key(|it| match it {
            Verdict::Certain => 0,
            Verdict::Possible => 1,
            Verdict::Via(_) => 2,
        })
    }

    /// For a reference that names definitions of the snapshot.
    fn judge_found(
        &self,
        unit: &Unit,
        id: RefId,
        found: &Defined,
        subject: &[Symbol],
    ) -> Option<Verdict> {
        let (first, ask) = (&subject[0], Ask::of(unit.facts.reference(id), &unit.facts));
        let is_constructor = self.is_constructor(first);
        let mut lists: Vec<Rc<[Symbol]>> = vec![found.candidates.clone()];
        if is_constructor && matches!(ask, Ask::Call(_)) {
            let types = found.candidates.iter().filter(|it| it.definition().kind.is_type());
            let constructors = types.flat_map(|it| self.constructors(it, ask));
            lists.extend(constructors.map(|all| self.overloads(unit, id, &all)));
        }
        if let Some(list) = lists.iter().find(|list| list.iter().any(|it| subject.contains(it))) {
            let is_sure = list.iter().all(|it| subject.contains(it));
            return Some(if is_sure { Verdict::Certain } else { Verdict::Possible });
        }
        if is_constructor || is_top_level(first) {
            return None;
        }
        let is_base = |base: &&Symbol| subject.iter().any(|it| self.overrides(it, base));
        let (base, receiver) = (found.candidates.iter().find(is_base)?, found.receiver.as_ref()?);
        let is_held = self.holders(first).iter().any(|it| !it.symbols().is_empty());
        (!is_held || self.is_held_below(first, receiver)).then(|| Verdict::Via(base.clone()))
    }

    /// For a reference that led to no definition.
    fn judge_open(
        &self,
        unit: &Unit,
        id: RefId,
        thing: &Thing,
        subject: &[Symbol],
    ) -> Option<Verdict> {
        let (reference, first) = (unit.facts.reference(id), &subject[0]);
        let is_spelled_so = unit.facts.name(reference.name) == first.name();
        if !is_spelled_so || !subject.iter().any(|it| self.may_mean(unit, id, it)) {
            return None;
        }
        let (ask, has_receiver) = (Ask::of(reference, &unit.facts), reference.receiver.is_some());
        match thing {
            Thing::Unknown if has_receiver && self.is_only_meaning(subject, ask) => {
                Some(Verdict::Certain)
            }
            Thing::Unknown => Some(Verdict::Possible),
            Thing::Absent(receiver) if !is_top_level(first) => {
                let may_have =
                    self.is_held_below(first, receiver) || self.may_be_lent(receiver, first);
                may_have.then_some(Verdict::Possible)
            }
            Thing::External { name, .. } if has_receiver => self.extends_library(first, name),
            _ => None,
        }
    }

    /// Whether a member belongs to this type or to a subtype of it.
    fn is_held_below(&self, member: &Symbol, base: &Symbol) -> bool {
        self.holders(member).iter().flat_map(Thing::symbols).any(|it| self.is_subtype(it, base))
    }

    /// Whether a type may have a member that it does not declare: as a mixin, or from a blanket implementation.
    fn may_be_lent(&self, receiver: &Symbol, member: &Symbol) -> bool {
        let holders = self.holders(member);
        let is_contract =
            |it: &Symbol| matches!(it.definition().kind, Kind::Trait | Kind::Interface);
        let is_mixin = receiver.facts.language.names.dynamic
            && receiver.definition().supertypes.is_empty()
            && self.constructors(receiver, Ask::Any).is_empty();
        !receiver.facts.language.names.structural
            && (is_mixin || holders.iter().all(|it| it.symbols().iter().all(is_contract)))
    }

    /// A member added to a library's type is the snapshot's, though its receiver is not.
    fn extends_library(&self, member: &Symbol, path: &str) -> Option<Verdict> {
        let receiver = path.rsplit_once('.').map_or("", |(outer, _)| last_part(outer));
        let rules = member.facts.language.names;
        self.holders(member).iter().find_map(|holder| match holder {
            Thing::External { name, .. } if last_part(name) == receiver && !receiver.is_empty() => {
                Some(Verdict::Certain)
            }
            // Where libraries' types are extended, the receiver may be a subtype of the holder.
            Thing::External { name, .. }
                if name.is_empty() || receiver.is_empty() || rules.implicit_this =>
            {
                Some(Verdict::Possible)
            }
            _ => None,
        })
    }

    /// Whether a use whose receiver is not known could be of this definition, by its shape alone.
    pub(super) fn may_mean(&self, unit: &Unit, id: RefId, symbol: &Symbol) -> bool {
        let (reference, it, rules) =
            (unit.facts.reference(id), symbol.definition(), unit.facts.language.names);
        let ask = Ask::of(reference, &unit.facts);
        let container = symbol.facts.container(symbol.id).map(|id| symbol.facts.definition(id));
        let is_in_function = container.is_some_and(|outer| outer.kind.is_callable());
        let is_nested = it.block.is_some() || (is_in_function && it.kind != Kind::Method);
        let takes =
            |count: u8| it.arity.is_none_or(|arity| (arity.min..=arity.max).contains(&count));
        let is_reachable = match reference.receiver {
            None => !is_nested && (is_top_level(symbol) || rules.implicit_this),
            // A module is a value only where anything is.
            Some(_) => !is_nested && (!is_top_level(symbol) || rules.dynamic),
        };
        let is_field_read = ask == Ask::Value
            && it.kind.is_callable()
            && !it.property
            && !rules.dynamic
            && self
                .namesakes(symbol.name(), &symbol.facts)
                .iter()
                .any(|it| it.definition().kind == Kind::Field);
        let is_hidden = it.private
            && !rules.dynamic
            && rules.reach == Reach::Folder
            && folder(self.path(unit.file)) != folder(self.path(symbol.file));
        is_reachable
            && ask.admits(symbol)
            && !is_field_read
            && !is_hidden
            && (rules.dynamic
                || reference
                    .arguments
                    .is_none_or(|count| takes(count) || count == 1 && rules.structural))
    }

    /// Whether nothing else, here or in a library, is likely to have this member's name.
    pub(super) fn is_only_meaning(&self, subject: &[Symbol], ask: Ask) -> bool {
        let first = &subject[0];
        let others = self.namesakes(first.name(), &first.facts);
        let is_rival = |it: &Symbol| {
            !subject.contains(it)
                && ask.admits(it)
                && !is_top_level(it)
                && !self.overrides(it, first)
        };
        !is_top_level(first) && is_distinctive(first) && !others.iter().any(is_rival)
    }
}

/// Libraries name their methods with common words, or with a few well-known phrases.
fn is_distinctive(symbol: &Symbol) -> bool {
    let name = symbol.name();
    let inner = name.trim_matches('_');
    let is_phrase = name.starts_with(['_', '#'])
        || inner.contains('_')
        || inner.chars().skip_while(|it| it.is_uppercase()).any(char::is_uppercase);
    is_phrase
        && !name.ends_with("__")
        && !symbol.facts.language.names.library_members.split_whitespace().any(|it| it == name)
}

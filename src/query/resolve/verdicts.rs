//! Judges whether one reference is a use of a definition, and how sure that is.

use std::rc::Rc;

use super::constructors::is_constructing;
use super::names::is_top_level;
use super::thing::{Ask, Defined, Thing};
use super::twins::{fits_selector, selectors_differ};
use super::values::last_part;
use super::{Resolver, Unit};
use crate::facts::{RefId, Usage, Value};
use crate::lang::{Kind, Reach};
use crate::query::target::Symbol;
use crate::source::folder;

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
        let is_quoted = unit.facts.reference(id).quoted;
        let verdicts = verdicts.map(|it| match it {
            Verdict::Certain if is_quoted => Verdict::Possible,
            _ => it,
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
        let (first, ask) = (&subject[0], Ask::Call(unit.facts.reference(id).arguments));
        let is_constructor = self.is_constructor(first);
        let mut lists: Vec<Rc<[Symbol]>> = vec![found.candidates.clone()];
        if is_constructor && self.usage(unit, id) == Usage::Call {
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
        if is_constructing(unit, id) && self.is_constructor(first) {
            let fits = subject.iter().any(|it| Ask::Call(reference.arguments).admits(it));
            return (fits && *thing == Thing::Unknown).then_some(Verdict::Possible);
        }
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
            // The owner of an extension method for an array is the element's type.
            Thing::Defined(_) if receiver.is_empty() && is_extension_method(member) => {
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
        let takes =
            |count: u8| it.arity.is_none_or(|arity| (arity.min..=arity.max).contains(&count));
        let is_reachable = match reference.receiver {
            None if is_nested(symbol) => rules.supertypes_inject,
            None => is_top_level(symbol) || rules.implicit_this,
            Some(value) if is_nested(symbol) => {
                rules.dynamic && is_result(unit, unit.facts.value(value)) && is_passed_on(symbol)
            }
            // A module is a value only where anything is, or where it has fields.
            Some(_) => !is_top_level(symbol) || rules.dynamic || is_in_file_type(symbol),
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
            && fits_selector(unit, id, symbol)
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
        let is_rival = |it: &Symbol| {
            !subject.contains(it)
                && ask.admits(it)
                && !is_top_level(it)
                && !self.overrides(it, first)
                && !selectors_differ(it, first)
        };
        !is_top_level(first)
            && !is_nested(first)
            && is_distinctive(first)
            && !self.namesakes(first.name(), &first.facts).iter().any(is_rival)
    }
}

/// Whether only a function or a block can name it.
fn is_nested(symbol: &Symbol) -> bool {
    let container = symbol.facts.container(symbol.id).map(|id| symbol.facts.definition(id).kind);
    let is_in_function = container.is_some_and(|it| it.is_callable());
    symbol.definition().block.is_some()
        || (is_in_function && symbol.definition().kind != Kind::Method)
}

/// Whether the function around a nested one uses it as a value, as `return { add }` does.
fn is_passed_on(symbol: &Symbol) -> bool {
    let it = symbol.definition();
    let mut reads = symbol.facts.references.iter().filter(|read| read.usage == Usage::Value);
    it.parent.is_some()
        && reads.any(|read| (read.name, read.within, read.receiver) == (it.name, it.parent, None))
}

/// Whether a value is what some call returned.
fn is_result(unit: &Unit, value: Value) -> bool {
    match value {
        Value::Local(_, held) => is_result(unit, unit.facts.value(held)),
        Value::Reference(id) => unit.facts.reference(id).usage == Usage::Call,
        _ => false,
    }
}

/// Whether its file is a type that has instances: one with fields, or with a name for itself.
fn is_in_file_type(symbol: &Symbol) -> bool {
    let facts = &symbol.facts;
    let mut top = facts.definitions.iter().filter(|it| it.parent.is_none());
    facts.language.names.files_are_types
        && top.any(|it| {
            it.kind == Kind::Field || it.value.is_some_and(|id| facts.value(id) == Value::This)
        })
}

/// Whether it stands in one type and belongs to another.
fn is_extension_method(symbol: &Symbol) -> bool {
    let it = symbol.definition();
    it.owner.is_some() && it.parent.is_some_and(|id| symbol.facts.definition(id).kind.is_type())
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

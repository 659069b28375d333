//! Gives expressions their types: what a name holds, and what a call returns.

use std::rc::Rc;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{
    Defined, IfEmpty, Meaning, Meanings, as_guesses, last_part, symbols, union, unknown,
};
use super::memo::ScopedValue;
use super::scoping::strategy;
use crate::facts::{DefId, Form, RefId, Usage, Value, ValueId};
use crate::lang::Kind;
use crate::lang::vocabulary::CONSTRUCTOR_NAME;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// The types of a value. `seen` is the use that it is wanted for, whose receiver stands in for
    /// `this`.
    pub(super) fn value(
        &self,
        file: &ParsedFile,
        within: Option<DefId>,
        id: ValueId,
        seen: Option<&Defined>,
    ) -> Meanings {
        let receiver = seen.map(|seen| (seen.receiver.clone(), seen.argument.clone()));
        // Functions that return one another's results would otherwise take exponential time.
        let key = ScopedValue { file: file.id, within, id, receiver };
        self.memos.get(&self.memos.values, key, || self.evaluate(file, within, id, seen))
    }

    fn evaluate(
        &self,
        file: &ParsedFile,
        within: Option<DefId>,
        id: ValueId,
        seen: Option<&Defined>,
    ) -> Meanings {
        let inner = |id| self.value(file, within, id, seen);
        match file.facts.value(id) {
            Value::Unknown => unknown(),
            Value::Builtin => vec![Meaning::external("")],
            Value::Library(name) => vec![Meaning::external(file.facts.name(name))],
            Value::This => match seen {
                Some(Defined { receiver: Some(receiver), argument, .. }) => {
                    with_argument(vec![Meaning::one(receiver.clone())], argument)
                }
                _ => self.this(file, within),
            },
            Value::Super => {
                let types = self.this(file, within);
                union(symbols(&types).flat_map(|own| self.supertypes(own)))
                    .if_empty(|| vec![Meaning::external("")])
            }
            Value::Local(name, held) => {
                // A capitalised local is a type parameter, which the receiver's argument fills.
                let mut filled = Meanings::new();
                if let Some(seen) = seen
                    && file.facts.name(name).starts_with(char::is_uppercase)
                {
                    filled.extend(seen.argument.iter().filter(|case| !case.is_open()).cloned());
                }
                filled.if_empty(|| inner(held))
            }
            Value::Either(one, other) => union(inner(one).into_iter().chain(inner(other))),
            Value::Of(generic, argument) => {
                let pointers = file.facts.language.types.pointers;
                let is_pointer = |generic: &Meaning| match generic {
                    Meaning::External { name, .. } => pointers.contains(&last_part(name)),
                    _ => false,
                };
                let generic = inner(generic);
                if generic.iter().any(is_pointer) {
                    inner(argument)
                } else {
                    with_argument(generic, &Rc::new(inner(argument)))
                }
            }
            Value::Element(container) => {
                union(inner(container).iter().flat_map(|container| self.element(container)))
            }
            Value::Reference(id) => {
                self.memos.get(&self.memos.results, (file.id, id), || self.result(file, id))
            }
        }
    }

    /// The value of a use: for a call, what it returns.
    fn result(&self, file: &ParsedFile, id: RefId) -> Meanings {
        let (reference, rules) = (file.facts.reference(id), file.facts.language.types);
        let (name, is_call) = (file.facts.name(reference.name), reference.usage == Usage::Call);
        let results = self.reference(file, id).into_iter().flat_map(|meaning| match &meaning {
            Meaning::External { .. } if rules.opaque.contains(&name) => unknown(),
            Meaning::External { .. } | Meaning::Absent(_)
                if is_call && rules.preserving.contains(&name) =>
            {
                let receiver = |value| self.receiver(file, reference.within, value);
                reference.receiver.map_or_else(unknown, receiver)
            }
            Meaning::External { argument, .. } if is_call && rules.unwrapping.contains(&name) => {
                argument.to_vec().if_empty(unknown)
            }
            // `cmp.Or(cart, spare)` is a cart, and so is `Load()` of an `atomic.Pointer[Cart]`.
            Meaning::External { name: path, argument }
                if is_call
                    && rules.structural
                    && (!argument.is_empty() || (rules.may_be_generic)(path)) =>
            {
                unknown()
            }
            Meaning::External { name: path, .. } if is_call => vec![library_result(file, id, path)],
            // A library's object may hold the snapshot's own, as in `request.user`.
            Meaning::External { name: path, argument } if reference.receiver.is_some() => {
                let is_generic = !argument.is_empty() && !path.is_empty();
                let may_hold_any = rules.dynamic && !self.is_library_path(file, id);
                if is_generic || may_hold_any { unknown() } else { vec![meaning] }
            }
            _ if is_call => self.result_of(vec![meaning]),
            _ => self.value_of(vec![meaning]),
        });
        union(results)
    }

    /// Whether a use such as `os.path` only spells the way to something in a library.
    pub(super) fn is_library_path(&self, file: &ParsedFile, mut id: RefId) -> bool {
        while let Some(receiver) = file.facts.reference(id).receiver {
            match file.facts.value(receiver) {
                Value::Reference(outer) if outer < id => id = outer,
                _ => return false,
            }
            if file.facts.reference(id).usage == Usage::Call {
                return false;
            }
        }
        !self.reference(file, id).iter().any(Meaning::is_defined)
    }

    /// The types that stand for the value of what was named.
    pub(super) fn value_of(&self, named: Meanings) -> Meanings {
        union(named.into_iter().flat_map(|meaning| self.types_of(meaning, Usage::Value)))
    }

    /// The types of what a call of it returns.
    fn result_of(&self, named: Meanings) -> Meanings {
        union(named.into_iter().flat_map(|meaning| self.types_of(meaning, Usage::Call)))
    }

    fn types_of(&self, meaning: Meaning, usage: Usage) -> Meanings {
        match meaning {
            Meaning::Defined(found) if found.candidates.iter().all(is_scope) => {
                vec![Meaning::Defined(Defined { receiver: None, ..found })]
            }
            Meaning::Defined(found) => {
                // Of a getter and its setter, or of overloads, those that tell speak for the rest.
                let each = found.candidates.iter().map(|one| self.type_of(one, &found, usage));
                let known = each.filter(|types| *types != [Meaning::Unknown]);
                let types = union(known.flatten()).if_empty(unknown);
                if found.is_guess { as_guesses(types) } else { types }
            }
            Meaning::Absent(_) => unknown(),
            Meaning::Unresolved(_) if usage == Usage::Call => unknown(),
            _ => vec![meaning],
        }
    }

    fn type_of(&self, symbol: &Symbol, seen: &Defined, usage: Usage) -> Meanings {
        let (definition, is_call) = (symbol.definition(), usage == Usage::Call);
        let outer = definition.parent.map(|id| ParsedFile::of(symbol).symbol(id));
        let enumeration = outer.filter(|outer| outer.definition().kind == Kind::Enum);
        match definition.kind {
            Kind::Module if definition.form == Form::Declaration => {
                strategy(&symbol.facts).declared_module(self, symbol).if_empty(unknown)
            }
            kind if kind.is_type() || kind == Kind::Module => vec![Meaning::one(symbol.clone())],
            // A variant is of its enumeration's type, and holds its payload.
            Kind::Constant if enumeration.is_some() => {
                let variant = has_members(symbol).then(|| symbol.clone());
                let types = variant.into_iter().chain(enumeration).map(Meaning::one).collect();
                with_argument(types, &Rc::new(self.held(symbol, None)))
            }
            // A function gives its result when it is called, and a property when it is read.
            kind if kind.is_callable() && is_call != definition.property => {
                self.held(symbol, Some(seen))
            }
            kind if kind.is_callable() || is_call => unknown(),
            _ if definition.value.is_none() && has_members(symbol) => {
                vec![Meaning::one(symbol.clone())]
            }
            _ => self.held(symbol, Some(seen)),
        }
    }

    /// What a definition returns, holds or stands for.
    pub(super) fn held(&self, symbol: &Symbol, seen: Option<&Defined>) -> Meanings {
        let Some(value) = symbol.definition().value else { return unknown() };
        self.value(&ParsedFile::of(symbol), Some(symbol.id), value, seen).if_empty(unknown)
    }

    /// What comes out of a container when it is indexed, iterated or unwrapped.
    fn element(&self, container: &Meaning) -> Meanings {
        let of_wrapper = |wrapper: &Symbol| match wrapper.definition() {
            definition if definition.value.is_none() => Meanings::new(),
            definition if definition.kind == Kind::Type => self.memos.deeper(|| {
                self.held(wrapper, None).iter().flat_map(|real| self.element(real)).collect()
            }),
            _ => self.held(wrapper, None),
        };
        let found = match container {
            Meaning::External { argument, .. } => argument.to_vec(),
            Meaning::Defined(types) => {
                let wrapped = || types.candidates.iter().flat_map(of_wrapper).collect();
                types.argument.to_vec().if_empty(wrapped)
            }
            _ => Meanings::new(),
        };
        found.if_empty(unknown)
    }

    /// What `this` or `self` is at this place.
    pub(super) fn this(&self, file: &ParsedFile, within: Option<DefId>) -> Meanings {
        for scope in file.scopes(within).map(|id| file.symbol(id)) {
            let found = match scope.definition().kind {
                kind if kind.is_type() => self.extended(&scope),
                Kind::Method => self.holders(&scope).if_empty(unknown),
                Kind::Module if file.facts.language.types.implicit_this => self.extended(&scope),
                _ => continue,
            };
            if !found.is_empty() {
                return found;
            }
        }
        strategy(&file.facts).file_as_type(file).map_or_else(unknown, |file| vec![file])
    }
}

/// A library's function can return the snapshot's types, unless it is a constructor. Where types
/// are structural, one that is not generic returns an interface at most, whose implementations are found another way.
fn library_result(file: &ParsedFile, call: RefId, path: &str) -> Meaning {
    let (reference, rules) = (file.facts.reference(call), file.facts.language.types);
    let name = file.facts.name(reference.name);
    match path.rsplit('.').take(2).find(|part| part.starts_with(char::is_uppercase)) {
        _ if rules.capitalised_methods && reference.receiver.is_some() => Meaning::Unknown,
        Some(made) if made == name || name.starts_with(CONSTRUCTOR_NAME) || rules.structural => {
            Meaning::external(made)
        }
        _ if rules.structural => Meaning::external(""),
        _ => Meaning::Unknown,
    }
}

fn is_scope(symbol: &Symbol) -> bool {
    let definition = symbol.definition();
    definition.kind.is_type()
        || (definition.kind == Kind::Module && definition.form != Form::Declaration)
}

/// Whether a value has definitions of its own, as an object literal or a table does.
fn has_members(symbol: &Symbol) -> bool {
    let (all, definition) = (&symbol.facts.definitions, symbol.definition());
    let next = all.get(symbol.id.0 as usize + 1);
    next.is_some_and(|next| next.parent == Some(symbol.id))
        || (definition.parent.is_none()
            && all.iter().any(|other| other.owner == Some(definition.name)))
}

fn with_argument(mut generics: Meanings, given: &Rc<Meanings>) -> Meanings {
    for generic in &mut generics {
        if let Meaning::External { argument, .. } | Meaning::Defined(Defined { argument, .. }) =
            generic
        {
            argument.clone_from(given);
        }
    }
    generics
}

//! Constructors, and the calls that reach one without spelling its name.

use std::rc::Rc;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{IfEmpty, Meaning, Meanings, last_part, only_defined, symbols, unknown};
use super::use_kind::UseKind;
use crate::facts::{RefId, Usage};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a call such as `super(1)` or `new(1)` names: the type that it makes.
    pub(super) fn constructed(&self, file: &ParsedFile, id: RefId) -> Meanings {
        let reference = file.facts.reference(id);
        let mut types = match reference.receiver {
            Some(receiver) => self.receiver(file, reference.within, receiver),
            None => self.this(file, reference.within),
        };
        // Where the word is no keyword, a type may have a method of that name.
        let mut own = Meanings::new();
        if file.facts.language.types.dynamic {
            let (word, kind) =
                (file.facts.name(reference.name), UseKind::Call(reference.arguments));
            own = only_defined(self.members(&types, word, kind, file));
        }
        types.retain(|made| made.symbols().iter().all(is_class));
        own.if_empty(|| types).if_empty(unknown)
    }

    /// How a name is used, once it is known whether `Cart` in `Cart c{1}` or `: Cart(1)` is a class.
    pub(super) fn usage(&self, file: &ParsedFile, id: RefId) -> Usage {
        let reference = file.facts.reference(id);
        let may_construct = reference.usage != Usage::Call && reference.arguments.is_some();
        if may_construct && symbols(&self.reference(file, id)).any(is_class) {
            return Usage::Call;
        }
        reference.usage
    }

    /// The methods that run when this type is called, as lists of overloads.
    pub(super) fn constructors(&self, of: &Symbol, kind: UseKind) -> Vec<Rc<[Symbol]>> {
        let rules = of.facts.language.types;
        let mut found: Meanings =
            rules.constructors.iter().flat_map(|name| self.member(of, name, kind)).collect();
        if rules.overloads {
            found.extend(Meaning::any_of(self.own_members(of, of.name(), kind)));
        }
        let lists = found.into_iter().filter_map(|meaning| match meaning {
            Meaning::Defined(defined) => Some(defined.candidates),
            _ => None,
        });
        lists.collect()
    }
}

pub(super) fn is_constructor(symbol: &Symbol) -> bool {
    let (definition, facts) = (symbol.definition(), &symbol.facts);
    let rules = facts.language.types;
    let outer = definition.owner.or_else(|| Some(facts.definition(definition.parent?).name));
    let is_named_as_type = || outer.is_some_and(|id| last_part(facts.name(id)) == symbol.name());
    definition.kind == Kind::Method
        && (rules.constructors.contains(&symbol.name()) || (rules.overloads && is_named_as_type()))
}

/// Whether a reference is a call of one of the language's `constructing` words.
pub(super) fn is_constructing(file: &ParsedFile, id: RefId) -> bool {
    let (reference, rules) = (file.facts.reference(id), file.facts.language.types);
    reference.usage == Usage::Call
        && rules.constructing.contains(&file.facts.name(reference.name))
        && (reference.receiver.is_some() || rules.implicit_this)
}

fn is_class(symbol: &Symbol) -> bool {
    matches!(symbol.definition().kind, Kind::Class | Kind::Struct | Kind::Enum)
}

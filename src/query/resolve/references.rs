//! Gives a reference its meaning: the definitions that it names.

use super::Resolver;
use super::constructors::is_constructing;
use super::files::ParsedFile;
use super::meaning::{
    Defined, IfEmpty, Meaning, Meanings, as_guesses, only_defined, symbols, unknown,
};
use super::scoping::{NameUse, is_top_level, strategy};
use super::use_kind::UseKind;
use crate::facts::{DefId, RefId, Usage, Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a reference names. Empty only while it waits on itself.
    pub(super) fn reference(&self, file: &ParsedFile, id: RefId) -> Meanings {
        self.memos.get(&self.memos.references, (file.id, id), || {
            let reference = file.facts.reference(id);
            let kind = UseKind::of(reference, &file.facts);
            let mut named = self.look_up(file, id, kind);
            if let Some(nearest) = self.with_other_arity(file, id, &named) {
                named = nearest;
            }
            if reference.usage == Usage::Call {
                named = self.dealiased(named);
                named.extend(self.call_operators(file, &named, kind));
            }
            if matches!(kind, UseKind::Call(_) | UseKind::Type) {
                named = self.with_default_exports(named, kind);
            }
            let narrowed = named.into_iter().map(|meaning| self.narrowed(file, id, meaning));
            let name = file.facts.name(reference.name);
            narrowed.collect::<Meanings>().if_empty(|| vec![Meaning::Unresolved(name.into())])
        })
    }

    fn look_up(&self, file: &ParsedFile, id: RefId, kind: UseKind) -> Meanings {
        let (facts, reference) = (&file.facts, file.facts.reference(id));
        let (name, within) = (sought_name(file, id), reference.within);
        if is_constructing(file, id) {
            return self.constructed(file, id);
        }
        if reference.usage == Usage::Import {
            let place = facts.imports.iter().position(|import| {
                import.line == reference.line
                    && import.member.or(import.alias) == Some(reference.name)
            });
            return place.map_or(Meanings::new(), |place| self.import(file, place, kind));
        }
        let Some(receiver) = reference.receiver else {
            let used = NameUse { file, within, name, kind };
            let found = self.name_on_line(used, reference.line);
            return if reference.has_other_this {
                self.or_other_member(found, used)
            } else {
                found
            };
        };
        let receivers = self.receiver(file, within, receiver);
        let found = self.members(&receivers, name, kind, file);
        if facts.value(receiver) == Value::Super {
            return of_first_base(found);
        }
        self.with_accessors(found, &receivers, NameUse { file, within, name, kind })
    }

    /// In `with(cart) { reset() }`, a member of any type may come before what the scopes give.
    fn or_other_member(&self, found: Meanings, used: NameUse<'_>) -> Meanings {
        let is_rival = |other: &Symbol| {
            !is_top_level(other)
                && used.kind.admits(other)
                && !symbols(&found).any(|own| own == other)
        };
        let namesakes = self.files.namesakes(used.name, &used.file.facts);
        if used.name.starts_with(char::is_uppercase) || !namesakes.iter().any(is_rival) {
            return found;
        }
        [as_guesses(found), unknown()].concat()
    }

    /// When no overload takes a call's arguments, the call is in mid-edit or was miscounted. It may
    /// then be of any.
    fn with_other_arity(
        &self,
        file: &ParsedFile,
        id: RefId,
        named: &[Meaning],
    ) -> Option<Meanings> {
        let reference = file.facts.reference(id);
        let found_nothing = |meaning: &Meaning| match meaning {
            Meaning::External { .. } => reference.receiver.is_none(),
            _ => matches!(meaning, Meaning::Absent(_) | Meaning::Unresolved(_)),
        };
        let counts = file.facts.language.types.overloads
            && reference.usage == Usage::Call
            && reference.arguments.is_some();
        if !counts || !named.iter().all(found_nothing) {
            return None;
        }
        let any = only_defined(self.look_up(file, id, UseKind::Call(None)));
        (!any.is_empty()).then(|| as_guesses(any))
    }

    /// Keeps the twins and overloads that this use can mean.
    fn narrowed(&self, file: &ParsedFile, id: RefId, meaning: Meaning) -> Meaning {
        match self.among_twins(file, id, meaning) {
            Meaning::Defined(found) if found.candidates.len() > 1 => {
                let candidates = self.overloads(file, id, &found.candidates);
                Meaning::Defined(Defined { candidates, ..found })
            }
            meaning => meaning,
        }
    }

    /// These, followed by the function that a constant among them is another name for.
    pub(super) fn dealiased(&self, mut named: Meanings) -> Meanings {
        // One branch only, so that constants which name each other cost no more than a chain.
        let alias = symbols(&named)
            .find_map(|symbol| Some((ParsedFile::of(symbol), symbol.facts.alias_of(symbol.id)?)));
        if let Some((file, read)) = alias {
            let meant = self.memos.deeper(|| self.dealiased(self.reference(&file, read)));
            named.extend(meant.into_iter().filter(Meaning::is_callable));
        }
        named
    }

    /// The methods that run when the fields or variables among these are called.
    fn call_operators(&self, file: &ParsedFile, named: &[Meaning], kind: UseKind) -> Meanings {
        let Some(operator) = file.facts.language.types.call_operator else {
            return Meanings::new();
        };
        let holds_object = |meaning: &&Meaning| {
            let mut kinds = meaning.symbols().iter().map(|symbol| symbol.definition().kind);
            kinds.any(|kind| matches!(kind, Kind::Field | Kind::Variable))
        };
        let objects = self.value_of(named.iter().filter(holds_object).cloned().collect());
        only_defined(self.members(&objects, operator, kind, file))
    }

    /// What stands before a dot. Never empty.
    pub(super) fn receiver(
        &self,
        file: &ParsedFile,
        within: Option<DefId>,
        value: ValueId,
    ) -> Meanings {
        let qualifier = match file.facts.value(value) {
            Value::Reference(id) => strategy(&file.facts).qualifier(self, file, id),
            _ => Meanings::new(),
        };
        qualifier.if_empty(|| self.value(file, within, value, None)).if_empty(unknown)
    }
}

/// `super.name` is the member of the first base that has one, and no override can take its place.
fn of_first_base(members: Meanings) -> Meanings {
    let mut kept = Meanings::new();
    for member in members {
        if let Meaning::Defined(defined) = member {
            kept.push(Meaning::Defined(Defined { receiver: None, ..defined }));
            break;
        }
        kept.push(member);
    }
    kept
}

/// The name that a reference seeks, which a bare `super` takes from the method around it.
fn sought_name(file: &ParsedFile, id: RefId) -> &str {
    let (facts, reference) = (&file.facts, file.facts.reference(id));
    let name = facts.name(reference.name);
    if facts.language.types.same_method != Some(name) {
        return name;
    }
    let mut around = file.scopes(reference.within).map(|id| facts.definition(id));
    around.find(|scope| scope.kind.is_callable()).map_or(name, |method| facts.name(method.name))
}

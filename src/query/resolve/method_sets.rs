//! Interfaces that a type implements by having their methods, without naming them.

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{Meaning, last_part};
use super::overloads::listed;
use super::use_kind::UseKind;
use crate::facts::{Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

pub(super) struct MethodSet {
    pub(super) methods: Vec<Symbol>,
    /// False when it embeds an interface that the snapshot does not define.
    pub(super) is_whole: bool,
}

impl Resolver<'_> {
    /// `None` for anything but a structural interface.
    pub(super) fn method_set(&self, interface: &Symbol) -> Option<MethodSet> {
        if !interface.facts.language.types.structural
            || interface.definition().kind != Kind::Interface
        {
            return None;
        }
        let mut set = MethodSet { methods: Vec::new(), is_whole: true };
        for part in self.ancestry(interface) {
            let file = ParsedFile::of(&part);
            // A definition's members follow it.
            let later = file.facts.definition_ids().skip(part.id.0 as usize + 1);
            let members = later.take_while(|id| file.facts.definition(*id).parent.is_some());
            set.methods.extend(members.map(|id| file.symbol(id)).filter(|member| {
                let member = member.definition();
                member.parent == Some(part.id) && member.kind == Kind::Method
            }));
            set.is_whole &= self.supertypes(&part).iter().all(Meaning::is_defined);
        }
        Some(set)
    }

    /// A library's type that it embeds may lend it any of them, but not all.
    pub(super) fn has_methods(&self, holder: &Symbol, methods: &[Symbol]) -> bool {
        let mut has_one_itself = false;
        for wanted in methods {
            let found = self.member(holder, wanted.name(), UseKind::Call(None));
            let will_do = |member: &Meaning| {
                !member.is_defined()
                    || member.symbols().iter().any(|method| self.may_stand_for(method, wanted))
            };
            if !found.iter().any(will_do) {
                return false;
            }
            has_one_itself |= found.iter().any(Meaning::is_defined);
        }
        has_one_itself
    }

    /// Whether no parameter, nor the first result, is known to be of another type.
    fn may_stand_for(&self, method: &Symbol, wanted: &Symbol) -> bool {
        let shape = |symbol: &Symbol| {
            let definition = symbol.definition();
            (definition.arity, definition.value.is_some(), definition.kind)
        };
        let types = |symbol: &Symbol| -> Vec<_> {
            let all = listed(&symbol.facts.parameters, symbol.id).chain(symbol.definition().value);
            all.map(|id| self.type_name(symbol, id)).collect()
        };
        shape(method) == shape(wanted)
            && types(method).into_iter().zip(types(wanted)).all(|pair| match pair {
                (Some(ours), Some(theirs)) => ours == theirs,
                _ => true,
            })
    }

    /// `None` for a type that may go by several names.
    fn type_name(&self, method: &Symbol, id: ValueId) -> Option<String> {
        match method.facts.value(id) {
            Value::Library(name) => Some(method.facts.name(name).to_owned()),
            Value::Of(generic, element) if method.facts.value(generic) == Value::Builtin => {
                Some(format!("[]{}", self.type_name(method, element)?))
            }
            Value::Reference(_) => {
                match &self.value(&ParsedFile::of(method), Some(method.id), id, None)[..] {
                    // A bare name that nothing defines is a type parameter, or stands for any type.
                    [Meaning::External { name, .. }] if name.contains('.') => {
                        Some(last_part(name).to_owned())
                    }
                    [Meaning::Defined(found)] => {
                        let first = found.candidates.first()?;
                        first.definition().value.is_none().then(|| first.name().to_owned())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

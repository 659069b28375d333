//! How a name is used, and which of several namesakes such a use means.

use super::scoping::strategy;
use crate::facts::{Definition, Facts, Form, Reference, Usage};
use crate::lang::Kind;
use crate::query::target::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum UseKind {
    /// With the number of arguments, if that can be told.
    Call(Option<u8>),
    Macro,
    Value,
    Type,
    Any,
}

impl UseKind {
    pub(super) fn of(reference: &Reference, facts: &Facts) -> Self {
        match reference.usage {
            Usage::Call if facts.language.marked_macros && reference.arguments.is_none() => {
                Self::Macro
            }
            Usage::Call => Self::Call(reference.arguments),
            Usage::Value => Self::Value,
            Usage::Type => Self::Type,
            Usage::Import => Self::Any,
        }
    }

    /// Whether such a use can mean this definition at all.
    pub(super) fn admits(self, symbol: &Symbol) -> bool {
        let (definition, language) = (symbol.definition(), symbol.facts.language);
        let kind = definition.kind;
        if definition.form == Form::Extension || kind.is_data() {
            return false;
        }
        match self {
            Self::Any => true,
            Self::Macro => kind == Kind::Macro,
            _ if language.marked_macros && kind == Kind::Macro => false,
            Self::Type => !kind.is_callable() && !matches!(kind, Kind::Field | Kind::Variable),
            Self::Call(_) if kind == Kind::Module => false,
            Self::Call(Some(count)) if language.types.overloads => takes(definition, count),
            Self::Call(_) | Self::Value => true,
        }
    }

    /// The namesakes that such a use means: those of the likeliest sort, and of a declaration and
    /// its definition only the latter.
    pub(super) fn pick(self, namesakes: impl IntoIterator<Item = Symbol>) -> Vec<Symbol> {
        let mut picked: Vec<_> =
            namesakes.into_iter().filter(|symbol| self.admits(symbol)).collect();
        let best = picked.iter().map(|symbol| self.rank(symbol)).min();
        picked.retain(|symbol| Some(self.rank(symbol)) == best);

        let is_declaration = |symbol: &Symbol| symbol.definition().form == Form::Declaration;
        let defined: Vec<_> =
            picked.iter().filter(|symbol| !is_declaration(symbol)).cloned().collect();
        picked.retain(|symbol| {
            !is_declaration(symbol) || !defined.iter().any(|other| declares(symbol, other))
        });
        picked
    }

    /// Lowest for the sort of definition that such a use most likely means.
    fn rank(self, symbol: &Symbol) -> u8 {
        let Definition { kind, property, .. } = *symbol.definition();
        let is_called = (kind.is_callable() && !property) || kind == Kind::Macro;
        match self {
            Self::Call(_) if is_called => 0,
            Self::Call(_) if kind.is_type() => 2,
            Self::Call(_) => 1,
            // Where a method and a field share a name, reading means the field.
            Self::Value if kind == Kind::Method && !property => {
                if symbol.facts.language.types.dynamic { 0 } else { 2 }
            }
            Self::Value if kind.is_type() && strategy(&symbol.facts).values_hide_types() => 1,
            Self::Type if !kind.is_type() => 1,
            _ => 0,
        }
    }
}

/// Whether a definition can be called with this many arguments.
pub(super) fn takes(definition: &Definition, count: u8) -> bool {
    definition.arity.is_none_or(|arity| (arity.min..=arity.max).contains(&count))
}

pub(super) fn most_arguments(symbol: &Symbol) -> Option<u8> {
    symbol.definition().arity.map(|arity| arity.max)
}

/// Whether a declaration may be of this definition, rather than of an overload beside it.
fn declares(declaration: &Symbol, definition: &Symbol) -> bool {
    let parent = declaration.definition().parent;
    let is_sibling = declaration.file == definition.file
        && parent.is_some()
        && parent == definition.definition().parent;
    !declaration.facts.language.types.overloads
        || (!is_sibling && most_arguments(declaration) == most_arguments(definition))
}

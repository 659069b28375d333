//! What a name or an expression may stand for, and how a use picks among namesakes.

use std::rc::Rc;

use crate::facts::{Facts, Form, Reference, Usage};
use crate::lang::Kind;
use crate::query::target::Symbol;
use crate::source::FileId;

/// The cases of a union. None at all means that nothing was found.
pub(super) type Things = Vec<Thing>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Thing {
    Unknown,
    /// Something that the snapshot does not define, with its dotted name if it has one.
    External {
        name: Rc<str>,
        argument: Rc<Things>,
    },
    /// One of these. A type also stands for its instances.
    Defined(Defined),
    Module(Rc<Module>),
    /// A member that this type neither has nor inherits from the snapshot's types.
    Absent(Symbol),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Defined {
    pub(super) candidates: Rc<[Symbol]>,
    /// The type that it was looked up in, unless through `super`.
    pub(super) receiver: Option<Symbol>,
    /// The generic argument of the type, or of the receiver.
    pub(super) argument: Rc<Things>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Module {
    pub(super) files: Vec<FileId>,
    /// As `from` spells it.
    pub(super) name: String,
    pub(super) from: FileId,
}

impl Thing {
    pub(super) fn external(name: &str) -> Self {
        Self::External { name: name.into(), argument: Rc::default() }
    }

    pub(super) fn one(symbol: Symbol) -> Self {
        Self::Defined(Defined {
            candidates: Rc::new([symbol]),
            receiver: None,
            argument: Rc::default(),
        })
    }

    /// Nothing when there are no candidates.
    pub(super) fn any_of(candidates: Vec<Symbol>) -> Things {
        let defined = |all: Vec<_>| {
            Self::Defined(Defined {
                candidates: all.into(),
                receiver: None,
                argument: Rc::default(),
            })
        };
        Some(candidates).filter(|all| !all.is_empty()).map(defined).into_iter().collect()
    }

    pub(super) fn symbols(&self) -> &[Symbol] {
        match self {
            Self::Defined(defined) => &defined.candidates,
            _ => &[],
        }
    }
}

/// The most cases that a union keeps.
const MAX_CASES: usize = 8;

pub(super) fn union(cases: impl IntoIterator<Item = Thing>) -> Things {
    let mut all = Things::new();
    for case in cases {
        if !all.contains(&case) {
            all.push(if all.len() < MAX_CASES { case } else { Thing::Unknown });
        }
        if all.len() > MAX_CASES {
            break;
        }
    }
    all
}

/// The first of several searches that finds something.
pub(super) trait OrElse {
    fn or_else(self, next: impl FnOnce() -> Self) -> Self;
}

impl<T> OrElse for Vec<T> {
    fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { next() } else { self }
    }
}

/// How a name is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ask {
    Call(Option<u8>),
    Macro,
    Value,
    Type,
    Any,
}

impl Ask {
    pub(super) fn of(reference: &Reference, facts: &Facts) -> Self {
        match reference.usage {
            Usage::Call if facts.language.names.marked_macros && reference.arguments.is_none() => {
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
        let (it, rules) = (symbol.definition(), symbol.facts.language.names);
        let is_marked = rules.marked_macros && it.kind == Kind::Macro;
        match self {
            _ if it.form == Form::Extension || it.kind.is_data() => false,
            Self::Macro => it.kind == Kind::Macro,
            Self::Type => {
                !it.kind.is_callable()
                    && !matches!(it.kind, Kind::Field | Kind::Variable)
                    && !is_marked
            }
            Self::Call(count) => {
                let fits =
                    |count| it.arity.is_none_or(|arity| (arity.min..=arity.max).contains(&count));
                !is_marked
                    && it.kind != Kind::Module
                    && (!rules.overloads || count.is_none_or(fits))
            }
            Self::Value => !is_marked,
            Self::Any => true,
        }
    }

    /// The namesakes that such a use means: those of the likeliest sort, definitions over declarations.
    pub(super) fn pick(self, namesakes: impl IntoIterator<Item = Symbol>) -> Vec<Symbol> {
        let rank = |symbol: &Symbol| {
            let (it, rules) = (symbol.definition(), symbol.facts.language.names);
            let is_called = (it.kind.is_callable() && !it.property) || it.kind == Kind::Macro;
            match self {
                Self::Call(_) if is_called => 0,
                Self::Call(_) => 1 + u8::from(it.kind.is_type()),
                // Where a method and a field share a name, reading means the field.
                Self::Value if it.kind == Kind::Method && !it.property && !rules.dynamic => 2,
                Self::Value
                    if it.kind.is_type() && rules.reach == crate::lang::Reach::Everywhere =>
                {
                    1
                }
                Self::Type => u8::from(!it.kind.is_type()),
                _ => 0,
            }
        };
        let mut all: Vec<_> = namesakes.into_iter().filter(|it| self.admits(it)).collect();
        let best = all.iter().map(rank).min();
        all.retain(|it| Some(rank(it)) == best);
        let defined: Vec<_> =
            all.iter().filter(|it| it.definition().form != Form::Declaration).cloned().collect();
        all.retain(|it| {
            it.definition().form != Form::Declaration
                || !defined.iter().any(|other| declares(it, other))
        });
        all
    }
}

/// Whether a declaration may be of this definition, rather than of an overload beside it.
fn declares(declaration: &Symbol, definition: &Symbol) -> bool {
    let (one, other) = (declaration.definition(), definition.definition());
    let is_sibling =
        declaration.file == definition.file && one.parent.is_some() && one.parent == other.parent;
    !declaration.facts.language.names.overloads
        || (!is_sibling && one.arity.map(|it| it.max) == other.arity.map(|it| it.max))
}

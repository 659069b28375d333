//! What a name or an expression may stand for.

use std::rc::Rc;

use crate::query::target::Symbol;
use crate::source::FileId;

/// The most cases that a union keeps. The rest become one unknown case.
const MAX_CASES: usize = 8;

/// The cases of a union. None at all means that nothing was found.
pub(super) type Meanings = Vec<Meaning>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Defined(Defined),
    Module(Rc<Module>),
    /// Something that is known to lie outside the snapshot, with its dotted name if it has one.
    External {
        name: Rc<str>,
        /// Its generic argument.
        argument: Rc<Meanings>,
    },
    /// A name or a path that led nowhere. It may be anything, a module included.
    Unresolved(Rc<str>),
    /// A value whose type is not known.
    Unknown,
    /// A member that this type neither has nor inherits from the snapshot's types.
    Absent(Symbol),
}

/// Something that the snapshot defines. A type also stands for its instances.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Defined {
    /// It is one of these.
    pub(super) candidates: Rc<[Symbol]>,
    /// The type that it was looked up in, unless through `super`.
    pub(super) receiver: Option<Symbol>,
    /// The generic argument of the type, or of the receiver.
    pub(super) argument: Rc<Meanings>,
    /// The language's rules found nothing, and this is the nearest miss.
    pub(super) is_guess: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Module {
    /// Never empty, and sorted.
    pub(super) files: Vec<FileId>,
    /// As `from` spells it.
    pub(super) name: String,
    pub(super) from: FileId,
}

impl Meaning {
    pub(super) fn external(name: &str) -> Self {
        Self::External { name: name.into(), argument: Rc::default() }
    }

    pub(super) fn one(symbol: Symbol) -> Self {
        Self::defined(Rc::new([symbol]))
    }

    /// Nothing when there are no candidates.
    pub(super) fn any_of(candidates: Vec<Symbol>) -> Meanings {
        if candidates.is_empty() { Vec::new() } else { vec![Self::defined(candidates.into())] }
    }

    fn defined(candidates: Rc<[Symbol]>) -> Self {
        let argument = Rc::default();
        Self::Defined(Defined { candidates, receiver: None, argument, is_guess: false })
    }

    pub(super) fn symbols(&self) -> &[Symbol] {
        match self {
            Self::Defined(defined) => &defined.candidates,
            _ => &[],
        }
    }

    pub(super) fn is_defined(&self) -> bool {
        matches!(self, Self::Defined(_))
    }

    pub(super) fn is_in_snapshot(&self) -> bool {
        matches!(self, Self::Defined(_) | Self::Module(_))
    }

    /// Whether nothing is known of what it is.
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Unknown | Self::Unresolved(_) | Self::Absent(_))
    }

    pub(super) fn is_callable(&self) -> bool {
        self.symbols().iter().any(|symbol| symbol.definition().kind.is_callable())
    }
}

/// The definitions of all cases.
pub(super) fn symbols(meanings: &[Meaning]) -> impl Iterator<Item = &Symbol> {
    meanings.iter().flat_map(Meaning::symbols)
}

pub(super) fn unknown() -> Meanings {
    vec![Meaning::Unknown]
}

pub(super) fn only_defined(mut meanings: Meanings) -> Meanings {
    meanings.retain(Meaning::is_defined);
    meanings
}

pub(super) fn as_guesses(mut meanings: Meanings) -> Meanings {
    for meaning in &mut meanings {
        if let Meaning::Defined(defined) = meaning {
            defined.is_guess = true;
        }
    }
    meanings
}

pub(super) fn union(cases: impl IntoIterator<Item = Meaning>) -> Meanings {
    let mut all = Meanings::new();
    for case in cases {
        if all.contains(&case) {
            continue;
        }
        if all.len() == MAX_CASES {
            all.push(Meaning::Unknown);
            break;
        }
        all.push(case);
    }
    all
}

/// `c` of `a.b.c`.
pub(super) fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// A path with dots between its parts, whatever the language puts there.
pub(super) fn dotted(path: &str) -> String {
    if !path.contains([':', '\\']) {
        return path.trim_matches('.').to_owned();
    }
    path.replace("::", ".").replace('\\', ".").trim_matches('.').to_owned()
}

/// The first of several searches that finds something.
pub(super) trait IfEmpty {
    fn if_empty(self, next: impl FnOnce() -> Self) -> Self;
}

impl<T> IfEmpty for Vec<T> {
    fn if_empty(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { next() } else { self }
    }
}

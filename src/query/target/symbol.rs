//! A definition with its file. Symbols of one snapshot compare by their place in it.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::facts::{DefId, Definition, Facts, Form};
use crate::source::{FileId, Role, Snapshot};

/// A definition in the reader's snapshot.
#[derive(Clone)]
pub(crate) struct Symbol {
    pub(crate) file: FileId,
    pub(crate) facts: Arc<Facts>,
    pub(crate) id: DefId,
}

impl Symbol {
    pub(crate) fn name(&self) -> &str {
        self.facts.name(self.definition().name)
    }

    pub(crate) fn definition(&self) -> &Definition {
        self.facts.definition(self.id)
    }

    /// What it is for, by its file's path and by what the file says of itself.
    pub(crate) fn role(&self, snapshot: &Snapshot) -> Role {
        let test = if self.definition().test { Role::Test } else { Role::Source };
        let generated = if self.facts.generated { Role::Generated } else { Role::Source };
        Role::of(snapshot.path(self.file)).max(test).max(generated)
    }

    pub(crate) fn order(&self, snapshot: &Snapshot) -> SymbolOrder {
        let Definition { kind, form, .. } = *self.definition();
        let (is_data, is_declaration) = (kind.is_data(), form == Form::Declaration);
        SymbolOrder { is_data, is_declaration, role: self.role(snapshot) }
    }
}

/// Orders code before headings and keys, definitions before declarations, and source before tests.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SymbolOrder {
    pub(crate) is_data: bool,
    pub(crate) is_declaration: bool,
    pub(crate) role: Role,
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.file, self.id).cmp(&(other.file, other.id))
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file, self.id).hash(state);
    }
}

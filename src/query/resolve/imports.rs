//! Follows a file's imports to what they name.

use std::rc::Rc;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{IfEmpty, Meaning, Meanings, Module, dotted, last_part, union};
use super::scoping::{NameUse, strategy};
use super::use_kind::UseKind;
use crate::facts::{DefId, Form, Import};
use crate::lang::Kind;

impl Resolver<'_> {
    /// What the imports of the one scope `used.within` bind this name to.
    pub(super) fn imported_as(&self, used: NameUse<'_>) -> Meanings {
        let NameUse { file, name, .. } = used;
        let mut found = Meanings::new();
        for &place in self.bindings(file).aliased(name) {
            let import = &file.facts.imports[place];
            let Some(alias) = import.alias.map(|id| file.facts.name(id)) else { continue };
            let Some(rest) = alias.strip_prefix(name) else { continue };
            if scope_of(file, import) != used.within {
                continue;
            }
            let only_exports = is_export(file, import) && import.member == import.alias;
            if rest.is_empty() && !only_exports {
                found.extend(self.import(file, place, used.kind));
            } else if rest.starts_with('.') {
                // `import a.b` binds `a`.
                found.extend(self.module(file, name));
            }
        }
        // An import of a function does not hide a type or a module of its name.
        found.retain(|meaning| !matches!(meaning, Meaning::Absent(_)));
        union(found)
    }

    /// What the imports of whole modules into the one scope `used.within` bind this name to.
    pub(super) fn through_globs(&self, used: NameUse<'_>) -> Meanings {
        let NameUse { file, name, kind, within } = used;
        for place in self.bindings(file).globs(name).into_iter().rev() {
            if scope_of(file, &file.facts.imports[place]) == within {
                let mut found = self.members(&self.import_source(file, place), name, kind, file);
                found.retain(Meaning::is_in_snapshot);
                if !found.is_empty() {
                    return found;
                }
            }
        }
        Meanings::new()
    }

    /// What the import at this place in the file's list names.
    pub(super) fn import(&self, file: &ParsedFile, place: usize, kind: UseKind) -> Meanings {
        let import = &file.facts.imports[place];
        let Some(name) = import.member.map(|id| file.facts.name(id)) else {
            return self.import_source(file, place);
        };
        if is_export(file, import) {
            return self.name_on_line(NameUse { file, within: None, name, kind }, import.line);
        }
        strategy(&file.facts)
            .imported_member(self, file, import)
            .if_empty(|| self.members(&self.import_source(file, place), name, kind, file))
    }

    /// The module or type that an import draws on.
    pub(super) fn import_source(&self, file: &ParsedFile, place: usize) -> Meanings {
        self.memos.get(&self.memos.imports, (file.id, place), || {
            let import = &file.facts.imports[place];
            strategy(&file.facts)
                .import_source(self, file, import)
                .if_empty(|| self.module(file, file.facts.name(import.module)))
        })
    }

    /// The module that a whole import names by its last part, where modules need no import.
    pub(super) fn module_in_scope(&self, file: &ParsedFile, import: &Import) -> Meanings {
        if import.member.is_some() {
            return Meanings::new();
        }
        let path = dotted(file.facts.name(import.module));
        let name = last_part(&path);
        let used = NameUse { file, within: import.within, name, kind: UseKind::Type };
        let mut found = self.value_of(self.name(used));
        found.retain(Meaning::is_in_snapshot);
        found
    }

    /// A module that leads to no file is external only on evidence.
    pub(super) fn module(&self, file: &ParsedFile, name: &str) -> Meanings {
        self.module_named(file, name).if_empty(|| {
            if self.modules.is_library(file.id, file.facts.language, name) {
                vec![Meaning::external(&dotted(name))]
            } else {
                vec![Meaning::Unresolved(name.into())]
            }
        })
    }

    /// The snapshot's module that this file knows by this name, if there is one.
    pub(super) fn module_named(&self, file: &ParsedFile, name: &str) -> Meanings {
        let files = self.modules.locate(file.id, file.facts.language, name);
        if files.is_empty() {
            return Meanings::new();
        }
        vec![Meaning::Module(Rc::new(Module { files, name: name.to_owned(), from: file.id }))]
    }
}

/// Whether the file offers a name of its own, as `export { total as sum }` does.
pub(super) fn is_export(file: &ParsedFile, import: &Import) -> bool {
    file.facts.name(import.module).is_empty()
}

/// The scope that an import is for. One that initialises a variable is not for that variable.
fn scope_of(file: &ParsedFile, import: &Import) -> Option<DefId> {
    file.scopes(import.within).find(|id| {
        let scope = file.facts.definition(*id);
        scope.kind.is_callable()
            || scope.kind.is_type()
            || (scope.kind == Kind::Module && scope.form != Form::Namespace)
    })
}

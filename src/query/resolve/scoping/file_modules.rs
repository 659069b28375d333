//! Each file is a module, and sees what it defines and imports: Python, JavaScript, Dart, Haskell,
//! OCaml and Zig.

use std::rc::Rc;

use super::{NameUse, Strategy, unbound_unless_known};
use crate::facts::{Import, Value};
use crate::lang::Kind;
use crate::lang::scoping::FileModules;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{IfEmpty, Meaning, Meanings, Module};
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;

impl Strategy for FileModules {
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        let found =
            resolver.in_scopes(used, used.scopes()).if_empty(|| resolver.in_scope(used.at_top()));
        if found.is_empty() && self.needs_no_import {
            return resolver.module_named(used.file, used.name);
        }
        found
    }

    fn unbound(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meaning {
        // Another script may have defined even a name of the standard library anew.
        let is_script = self.scripts_share_names && used.file.facts.imports.is_empty();
        if is_script && !resolver.top_level_namesakes(used.name, used.file).is_empty() {
            return Meaning::Unresolved(used.name.into());
        }
        unbound_unless_known(resolver, used)
    }

    /// A folder of modules need not be a module itself, nor need a library have a file.
    fn path_member(&self, resolver: &Resolver<'_>, path: &str, used: NameUse<'_>) -> Meanings {
        let inner = if self.needs_no_import && used.kind == UseKind::Type {
            Some(format!("{path}.{}", used.name))
        } else {
            used.file.facts.language.submodule(path, used.name)
        };
        inner.map_or(Meanings::new(), |inner| resolver.module_named(used.file, &inner))
    }

    fn import_source(
        &self,
        resolver: &Resolver<'_>,
        file: &ParsedFile,
        import: &Import,
    ) -> Meanings {
        if self.needs_no_import { resolver.module_in_scope(file, import) } else { Meanings::new() }
    }

    fn globs_are_files(&self) -> bool {
        !self.needs_no_import
    }

    fn file_as_type(&self, file: &ParsedFile) -> Option<Meaning> {
        let module = || Module { files: vec![file.id], name: String::new(), from: file.id };
        self.files_are_types.then(|| Meaning::Module(Rc::new(module())))
    }

    fn may_be_one(&self, resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        resolver.modules.are_variants(one.file, other.file, one.facts.language)
    }

    /// A module is a value where anything is, or where it is a type that has instances: one with
    /// fields, or with a name for itself.
    fn may_be_member(&self, symbol: &Symbol) -> bool {
        let facts = &symbol.facts;
        let has_instances = || {
            facts.definitions.iter().filter(|top| top.parent.is_none()).any(|top| {
                top.kind == Kind::Field
                    || top.value.is_some_and(|id| facts.value(id) == Value::This)
            })
        };
        facts.language.types.dynamic || (self.files_are_types && has_instances())
    }
}

//! Modules nest, and none sees into another unasked: Rust.

use super::proximity::nearest;
use super::{NameUse, Strategy, unbound_unless_known};
use crate::facts::{DefId, Import, RefId, Usage};
use crate::lang::Kind;
use crate::lang::scoping::ModuleTree;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{IfEmpty, Meaning, Meanings, dotted};
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;

impl Strategy for ModuleTree {
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        // A macro is in scope by its place in the text, whatever the modules.
        if used.kind == UseKind::Macro {
            let namesakes = || resolver.files.namesakes(used.name, &used.file.facts).to_vec();
            let anywhere = || nearest(resolver, used.file, used.kind.pick(namesakes()));
            return resolver
                .in_scopes(used, used.scopes())
                .if_empty(|| resolver.in_scope(used.at_top()))
                .if_empty(|| Meaning::any_of(anywhere()));
        }
        let module = used.scopes().find(|id| is_module(used.file, *id));
        let inside_module = used.scopes().take_while(|id| Some(*id) != module);
        self.path_start(resolver, used)
            .if_empty(|| resolver.in_scopes(used, inside_module))
            .if_empty(|| resolver.in_scope(used.in_scope(module)))
            .if_empty(|| resolver.module_named(used.file, used.name))
    }

    fn unbound(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meaning {
        if resolver.modules.is_library(used.file.id, used.file.facts.language, used.name) {
            return Meaning::external(used.name);
        }
        unbound_unless_known(resolver, used)
    }

    fn path_start(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        let NameUse { file, name, .. } = used;
        let own_file = || resolver.module_named(file, self.here);
        let mut inline = used.scopes().filter(|id| is_module(file, *id));
        let as_meaning = |id| vec![Meaning::one(file.symbol(id))];
        if name == self.root {
            resolver.module_named(file, self.root).if_empty(own_file)
        } else if name == self.here {
            inline.next().map_or_else(own_file, as_meaning)
        } else if name != self.parent {
            Meanings::new()
        } else if inline.next().is_some() {
            inline.next().map_or_else(own_file, as_meaning)
        } else {
            resolver.module_named(file, self.parent)
        }
    }

    /// Before `::`, a name is a module or a type, even if a function shares it.
    fn qualifier(&self, resolver: &Resolver<'_>, file: &ParsedFile, id: RefId) -> Meanings {
        let reference = file.facts.reference(id);
        let is_bare = reference.receiver.is_none() && reference.usage == Usage::Value;
        if !is_bare || !resolver.reference(file, id).iter().any(Meaning::is_callable) {
            return Meanings::new();
        }
        let (within, name) = (reference.within, file.facts.name(reference.name));
        resolver.value_of(resolver.name(NameUse { file, within, name, kind: UseKind::Type }))
    }

    fn scope_member(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Option<Meanings> {
        is_module(used.file, used.within?).then(|| resolver.exported(used))
    }

    fn import_source(
        &self,
        resolver: &Resolver<'_>,
        file: &ParsedFile,
        import: &Import,
    ) -> Meanings {
        let path = dotted(file.facts.name(import.module));
        let mut steps = path.split('.');
        let name = steps.next().unwrap_or_default();
        let start =
            resolver.name(NameUse { file, within: import.within, name, kind: UseKind::Type });
        let mut found = resolver.value_of(resolver.along_path(start, steps, file));
        // A module may pass on a library's, as `pub use std::io;` does.
        found.retain(|meaning| match meaning {
            Meaning::External { name: library, .. } => **library != path,
            _ => meaning.is_in_snapshot(),
        });
        found
    }

    fn declared_module(&self, resolver: &Resolver<'_>, symbol: &Symbol) -> Meanings {
        let facts = &symbol.facts;
        // An import inside the declaration spells out where the file is.
        let path = match facts.imports.iter().find(|import| import.within == Some(symbol.id)) {
            Some(import) => facts.name(import.module).to_owned(),
            None => {
                let separator = facts.language.separator.unwrap_or(".");
                format!("{}.{}", self.here, facts.qualified(symbol.id)).replace('.', separator)
            }
        };
        resolver.module(&ParsedFile::of(symbol), &path)
    }
}

fn is_module(file: &ParsedFile, id: DefId) -> bool {
    file.facts.definition(id).kind == Kind::Module
}

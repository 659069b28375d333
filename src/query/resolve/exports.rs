//! What a module offers to those that import it.

use super::Resolver;
use super::files::ParsedFile;
use super::imports::is_export;
use super::meaning::{IfEmpty, Meaning, Meanings, Module, only_defined, unknown};
use super::memo::ScopedName;
use super::scoping::{NameUse, strategy};
use super::use_kind::UseKind;

impl Resolver<'_> {
    /// What `module.name` names, as used in `beside`.
    pub(super) fn module_member(
        &self,
        module: &Module,
        name: &str,
        kind: UseKind,
        beside: &ParsedFile,
    ) -> Meanings {
        let own = if let [only] = module.files[..] {
            let Some(file) = &self.files.parsed(only) else { return unknown() };
            self.exported(NameUse { file, within: None, name, kind })
        } else {
            let mut inside = self.top_level_namesakes(name, beside);
            inside.retain(|symbol| module.files.binary_search(&symbol.file).is_ok());
            Meaning::any_of(kind.pick(inside))
        };
        let of_default_export = || {
            let default = self.value_of(self.default_export(module, UseKind::Value));
            only_defined(self.members(&default, name, kind, beside))
        };
        let found = own.if_empty(|| self.submodule(module, name)).if_empty(of_default_export);
        // Code that runs may put any name into a module.
        if found.is_empty() && beside.facts.language.types.dynamic {
            return vec![Meaning::Unresolved(name.into())];
        }
        found
    }

    fn submodule(&self, module: &Module, name: &str) -> Meanings {
        let Some(from) = self.files.parsed(module.from) else { return Meanings::new() };
        let inner = from.facts.language.submodule(&module.name, name);
        inner.map_or(Meanings::new(), |inner| self.module_named(&from, &inner))
    }

    /// What a file, or the module `used.within` inside it, offers under this name.
    pub(super) fn exported(&self, used: NameUse<'_>) -> Meanings {
        let NameUse { file, within, name, kind } = used;
        let key = ScopedName { file: file.id, within, name: name.to_owned(), kind };
        self.memos.get(&self.memos.exports, key, || {
            // A renaming export may stand inside the definition that it exports, so in any scope.
            let bindings = self.bindings(file);
            let renaming = bindings.aliased(name).iter().filter(|place| {
                let import = &file.facts.imports[**place];
                is_export(file, import)
                    && import.alias != import.member
                    && import.alias.is_some_and(|id| file.facts.name(id) == name)
            });
            strategy(&file.facts)
                .path_start(self, used)
                .if_empty(|| renaming.flat_map(|place| self.import(file, *place, kind)).collect())
                .if_empty(|| self.in_scope(used))
        })
    }

    /// What a module stands for when it is called or passed. Modules may pass that on.
    pub(super) fn default_export(&self, module: &Module, kind: UseKind) -> Meanings {
        let mut passed = vec![module.files[0]];
        while let Some(file) = &passed.last().and_then(|last| self.files.parsed(*last)) {
            let names = file.facts.language.default_exports.iter();
            let mut exported =
                names.flat_map(|name| self.exported(NameUse { file, within: None, name, kind }));
            match exported.find(Meaning::is_in_snapshot) {
                Some(Meaning::Module(next)) if passed.contains(&next.files[0]) => break,
                Some(Meaning::Module(next)) => passed.push(next.files[0]),
                found => return found.into_iter().collect(),
            }
        }
        Meanings::new()
    }

    /// These meanings, with each module's default export in its place if it has one.
    pub(super) fn with_default_exports(&self, meanings: Meanings, kind: UseKind) -> Meanings {
        let replace = |meaning: Meaning| match &meaning {
            Meaning::Module(module) => self.default_export(module, kind).if_empty(|| vec![meaning]),
            _ => vec![meaning],
        };
        meanings.into_iter().flat_map(replace).collect()
    }
}

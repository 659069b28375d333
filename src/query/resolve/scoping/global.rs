//! Every file sees every other's top-level definitions, as in Ruby, Swift, Lua, Bash, Elixir and Perl.
//! This is also the strategy of a language that names none.

use super::proximity::{
    includes, is_around, may_be_declared_apart, may_have_parts_elsewhere, nearest,
};
use super::{NameUse, Strategy, is_top_level};
use crate::facts::Import;
use crate::lang::Kind;
use crate::lang::scoping::Global;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{IfEmpty, Meaning, Meanings, symbols};
use crate::query::resolve::names::{full_name, have_one_full_name};
use crate::query::target::Symbol;

impl Strategy for Global {
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        let mut found =
            resolver.in_scopes(used, used.scopes()).if_empty(|| at_top_of_file(resolver, used));
        let in_any_file = || Meaning::any_of(visible_namesakes(resolver, used));
        if !self.has_named_modules {
            return found.if_empty(in_any_file);
        }
        // An import that leads to no file does not prove the module a library's, since a module that
        // is not in the file of its name may be in any.
        found.retain(Meaning::is_in_snapshot);
        found.if_empty(in_any_file).if_empty(|| resolver.module_named(used.file, used.name))
    }

    fn unbound(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meaning {
        let uses_own_module =
            |id| resolver.supertypes(&used.file.symbol(id)).iter().any(Meaning::is_defined);
        let is_lower = !used.name.starts_with(char::is_uppercase);
        if self.has_named_modules {
            // The macros of a module that is used may bring any function into scope.
            if is_lower && used.scopes().any(uses_own_module) {
                return Meaning::Unknown;
            }
        } else if is_lower && !used.file.facts.language.is_in_prelude(used.name) {
            return Meaning::Unresolved(used.name.into());
        }
        Meaning::external(used.name)
    }

    fn import_source(
        &self,
        resolver: &Resolver<'_>,
        file: &ParsedFile,
        import: &Import,
    ) -> Meanings {
        if self.has_named_modules {
            resolver.module_in_scope(file, import)
        } else {
            Meanings::new()
        }
    }

    fn imported_member(
        &self,
        resolver: &Resolver<'_>,
        file: &ParsedFile,
        import: &Import,
    ) -> Meanings {
        if !self.has_named_modules {
            return Meanings::new();
        }
        let Some(member) = import.member else { return Meanings::new() };
        let path = file.facts.name(import.module);
        let mut named = resolver.files.namesakes(file.facts.name(member), &file.facts).to_vec();
        named.retain(|symbol| full_name(&symbol.facts, symbol.id) == path);
        Meaning::any_of(named)
    }

    /// What stands before a named module's last name is only a path.
    fn is_owned(&self, symbol: &Symbol) -> bool {
        let definition = symbol.definition();
        let is_module = matches!(definition.kind, Kind::Module | Kind::Interface);
        definition.owner.is_some() && !(is_module && self.has_named_modules)
    }

    fn values_hide_types(&self) -> bool {
        true
    }

    fn may_inject_definitions(&self) -> bool {
        self.has_named_modules
    }

    /// Any file may open a type again.
    fn are_one_type(&self, _: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        have_one_full_name(one, other)
    }

    fn may_be_one(&self, resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        may_be_declared_apart(resolver, one, other)
    }
}

/// What the file's own top-level definitions and imports make of the name.
fn at_top_of_file(resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
    let own = resolver.declared_in(used.at_top());
    // A declaration's body, or a function's other overloads, may be in other files.
    if symbols(&own).any(may_have_parts_elsewhere) {
        return Meaning::any_of(visible_namesakes(resolver, used)).if_empty(|| own);
    }
    own.if_empty(|| resolver.through_globs(used.at_top()))
}

/// The nearest definitions of the name that its file can see, in any file.
fn visible_namesakes(resolver: &Resolver<'_>, used: NameUse<'_>) -> Vec<Symbol> {
    let NameUse { file, kind, .. } = used;
    let is_visible = |symbol: &Symbol| {
        let definition = symbol.definition();
        let is_in_scope =
            is_top_level(symbol) || (!definition.kind.is_callable() && is_around(symbol, used));
        let is_shared = !definition.private
            || symbol.file == file.id
            || includes(resolver, file.id).contains(&symbol.file);
        is_in_scope && is_shared
    };
    let mut visible = resolver.files.namesakes(used.name, &file.facts).to_vec();
    visible.retain(is_visible);
    let around = kind.pick(visible.iter().filter(|symbol| is_around(symbol, used)).cloned());
    nearest(resolver, file, around.if_empty(|| kind.pick(visible)))
}

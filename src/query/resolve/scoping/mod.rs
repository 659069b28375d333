//! How a name finds its definition beyond the scopes around it: one strategy for each way in which
//! languages do that. A strategy builds on the engine, and never on another strategy.

mod addresses;
mod file_modules;
mod folder;
mod global;
mod includes;
mod module_tree;
mod packages;
mod proximity;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{Meaning, Meanings};
use super::use_kind::UseKind;
use crate::facts::{DefId, Definition, Facts, Form, Import, RefId};
use crate::lang::Scoping;
use crate::query::target::Symbol;

/// Only `bare_name` must be given. An empty result means that the strategy has nothing to say.
pub(super) trait Strategy {
    /// What a bare name means.
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings;

    /// What a bare name means when `bare_name` has found nothing. Where a language's rules find every
    /// definition in scope, that shows it to be a library's.
    fn unbound(&self, _: &Resolver<'_>, used: NameUse<'_>) -> Meaning {
        Meaning::external(used.name)
    }

    /// The module that a word such as `super` stands for.
    fn path_start(&self, _: &Resolver<'_>, _: NameUse<'_>) -> Meanings {
        Meanings::new()
    }

    /// What a name means after a path that has not led into the snapshot so far.
    fn path_member(&self, _: &Resolver<'_>, _path: &str, _: NameUse<'_>) -> Meanings {
        Meanings::new()
    }

    /// What a reference means before a dot, if that is not its value.
    fn qualifier(&self, _: &Resolver<'_>, _: &ParsedFile, _: RefId) -> Meanings {
        Meanings::new()
    }

    /// A member of the module or namespace `used.within`. `None` has it sought as in a type.
    fn scope_member(&self, _: &Resolver<'_>, _: NameUse<'_>) -> Option<Meanings> {
        None
    }

    /// What an import draws on, if its module is not just a path to a file.
    fn import_source(&self, _: &Resolver<'_>, _: &ParsedFile, _: &Import) -> Meanings {
        Meanings::new()
    }

    /// Whether an import of all of a module's members always names that module by its path.
    fn globs_are_files(&self) -> bool {
        false
    }

    /// What an import's member is, if that can be told without its module.
    fn imported_member(&self, _: &Resolver<'_>, _: &ParsedFile, _: &Import) -> Meanings {
        Meanings::new()
    }

    /// The file that a declaration such as `mod cart;` stands for.
    fn declared_module(&self, _: &Resolver<'_>, _: &Symbol) -> Meanings {
        Meanings::new()
    }

    /// What `this` is outside any type.
    fn file_as_type(&self, _: &ParsedFile) -> Option<Meaning> {
        None
    }

    /// Whether the names in a definition's body belong to the scope around it.
    fn is_open_scope(&self, scope: &Definition) -> bool {
        scope.form == Form::Namespace
    }

    /// Whether it is declared outside a type that it belongs to.
    fn is_owned(&self, symbol: &Symbol) -> bool {
        symbol.definition().owner.is_some()
    }

    /// Whether reading a name means a variable rather than a type of that name.
    fn values_hide_types(&self) -> bool {
        false
    }

    /// Whether a top-level definition may follow a dot.
    fn has_qualified_names(&self) -> bool {
        true
    }

    /// Whether a top-level definition may be the member of a value whose type is not known.
    fn may_be_member(&self, symbol: &Symbol) -> bool {
        symbol.facts.language.types.dynamic
    }

    /// Whether a macro may bring a function that it defines into another's scope.
    fn may_inject_definitions(&self) -> bool {
        false
    }

    /// False if this file cannot use the definition, whatever a name or a receiver is.
    fn may_see(&self, _: &Resolver<'_>, _: &ParsedFile, _: &Symbol) -> bool {
        true
    }

    /// Whether two definitions of types are parts of one.
    fn are_one_type(&self, _: &Resolver<'_>, _: &Symbol, _: &Symbol) -> bool {
        false
    }

    /// Whether namesakes in two files may be one definition: its declaration, or a variant of it.
    fn may_be_one(&self, resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        one.definition().kind.is_type() && resolver.is_same_type(one, other)
    }
}

/// The strategy of the language that these facts are in.
pub(super) fn strategy(facts: &Facts) -> &'static dyn Strategy {
    match &facts.language.scoping {
        Scoping::Includes(strategy) => strategy,
        Scoping::ModuleTree(strategy) => strategy,
        Scoping::Packages(strategy) => strategy,
        Scoping::Folder(strategy) => strategy,
        Scoping::FileModules(strategy) => strategy,
        Scoping::Global(strategy) => strategy,
        Scoping::Addresses(strategy) => strategy,
    }
}

/// A name as it is used at some place.
#[derive(Clone, Copy)]
pub(super) struct NameUse<'a> {
    pub(super) file: &'a ParsedFile,
    /// The innermost definition around it.
    pub(super) within: Option<DefId>,
    pub(super) name: &'a str,
    pub(super) kind: UseKind,
}

impl NameUse<'_> {
    /// The definitions around it, innermost first.
    pub(super) fn scopes(&self) -> impl Iterator<Item = DefId> {
        self.file.scopes(self.within)
    }

    pub(super) fn in_scope(self, within: Option<DefId>) -> Self {
        Self { within, ..self }
    }

    pub(super) fn at_top(self) -> Self {
        self.in_scope(None)
    }
}

/// Whether only open scopes, such as namespaces, stand between a definition and its file.
pub(super) fn is_top_level(symbol: &Symbol) -> bool {
    let (facts, strategy) = (&symbol.facts, strategy(&symbol.facts));
    let mut around = facts.lineage(symbol.id).skip(1);
    !strategy.is_owned(symbol) && around.all(|id| strategy.is_open_scope(facts.definition(id)))
}

/// For languages where macros, bundlers or running code can bring in a name that no import shows.
/// A type that the snapshot does not define is a library's all the same.
fn unbound_unless_known(resolver: &Resolver<'_>, used: NameUse<'_>) -> Meaning {
    let is_foreign_type = || {
        used.name.starts_with(char::is_uppercase)
            && resolver.top_level_namesakes(used.name, used.file).is_empty()
    };
    if used.file.facts.language.is_in_prelude(used.name) || is_foreign_type() {
        Meaning::external(used.name)
    } else {
        Meaning::Unresolved(used.name.into())
    }
}

//! Resolves a bare name in the blocks, functions and types around it. What lies beyond those is for
//! the language's strategy to say.

use super::Resolver;
use super::constructors::is_constructor;
use super::files::ParsedFile;
use super::meaning::{IfEmpty, Meaning, Meanings, dotted, only_defined, union};
use super::memo::ScopedName;
use super::scoping::{NameUse, is_top_level, strategy};
use super::use_kind::UseKind;
use crate::facts::{DefId, Facts, Form};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a name means on this line, where a block may have a definition of its own.
    pub(super) fn name_on_line(&self, used: NameUse<'_>, line: u32) -> Meanings {
        let block =
            |symbol: &Symbol| symbol.definition().block.filter(|lines| lines.contains(line));
        let mut found = self.files.named(used.file, used.name);
        found.retain(|symbol| block(symbol).is_some() && used.kind.admits(symbol));
        let innermost = found.iter().filter_map(block).min_by_key(|lines| lines.count());
        found.retain(|symbol| block(symbol) == innermost);
        Meaning::any_of(used.kind.pick(found)).if_empty(|| self.name(used))
    }

    pub(super) fn name(&self, used: NameUse<'_>) -> Meanings {
        let key = ScopedName {
            file: used.file.id,
            within: used.within,
            name: used.name.to_owned(),
            kind: used.kind,
        };
        self.memos.get(&self.memos.names, key, || {
            let strategy = strategy(&used.file.facts);
            strategy.bare_name(self, used).if_empty(|| {
                let may_be_member = self.may_be_hidden_member(used);
                vec![if may_be_member { Meaning::Unknown } else { strategy.unbound(self, used) }]
            })
        })
    }

    /// Whether a bare name may be a member of a type whose members are not all known here.
    fn may_be_hidden_member(&self, used: NameUse<'_>) -> bool {
        let rules = used.file.facts.language.types;
        // Ruling out types first also keeps the search for a holder from needing itself.
        if !rules.implicit_this || used.name.starts_with(char::is_uppercase) {
            return false;
        }
        let is_method = |symbol: &Symbol| symbol.definition().kind == Kind::Method;
        let extends_library = |id: DefId| {
            let holders = self.holders(&used.file.symbol(id));
            holders.iter().any(|holder| !holder.is_defined())
        };
        rules.dynamic
            || (rules.hidden_receivers
                && self.files.namesakes(used.name, &used.file.facts).iter().any(is_method))
            || used.scopes().any(extends_library)
    }

    /// What the first of these scopes that knows the name means by it.
    pub(super) fn in_scopes(
        &self,
        used: NameUse<'_>,
        scopes: impl Iterator<Item = DefId>,
    ) -> Meanings {
        let rules = used.file.facts.language.types;
        let mut in_function = false;
        for id in scopes {
            let scope = used.file.facts.definition(id);
            // A type's members are no bare names, except in its own body where that is run as code.
            let is_block = scope.form == Form::Extension && rules.implicit_this && !rules.overloads;
            let mut found = Meanings::new();
            if !scope.kind.is_type() || is_block || (rules.dynamic && !in_function) {
                found = self.in_scope(used.in_scope(Some(id)));
                // In a class's `load = staticmethod(load)`, the field does not exist yet.
                let is_being_defined = |symbol: &Symbol| {
                    symbol.definition().kind == Kind::Field
                        && (symbol.file, Some(symbol.id)) == (used.file.id, used.within)
                };
                found.retain(
                    |meaning| !matches!(meaning.symbols(), [only] if is_being_defined(only)),
                );
            }
            // An enumeration's constant may have a body, as a subtype does.
            let has_members = scope.kind.is_type()
                || scope.owner.is_some()
                || matches!(scope.kind, Kind::Module | Kind::Constant);
            if has_members && rules.implicit_this && scope.form != Form::Namespace {
                found = found.if_empty(|| self.implicit_member(&used.file.symbol(id), used));
            }
            if !found.is_empty() {
                return found;
            }
            in_function |= scope.kind.is_callable();
        }
        Meanings::new()
    }

    /// What a bare name means as a member of the type that this scope is, or belongs to.
    fn implicit_member(&self, scope: &Symbol, used: NameUse<'_>) -> Meanings {
        let is_method = scope.definition().kind.is_callable();
        let holders = if is_method { self.holders(scope) } else { self.extended(scope) };
        let mut found = only_defined(self.members(&holders, used.name, used.kind, used.file));
        // Inside a type, its name is the type's, not its constructors'.
        if !scope.facts.language.types.constructors.contains(&used.name) {
            found.retain(|member| !member.symbols().iter().any(is_constructor));
        }
        found
    }

    /// What the one scope `used.within` defines or imports under this name, by a glob too.
    pub(super) fn in_scope(&self, used: NameUse<'_>) -> Meanings {
        self.declared_in(used).if_empty(|| self.through_globs(used))
    }

    /// What the one scope `used.within` defines, or imports by name.
    pub(super) fn declared_in(&self, used: NameUse<'_>) -> Meanings {
        let (facts, scope) = (&used.file.facts, used.within);
        let is_in_type = scope.is_some_and(|id| facts.definition(id).kind.is_type());
        let is_here = |symbol: &Symbol| {
            let definition = symbol.definition();
            (is_in_type || !matches!(definition.kind, Kind::Method | Kind::Field))
                && definition.block.is_none()
                && !strategy(facts).is_owned(symbol)
                && (definition.parent == scope || (scope.is_none() && is_top_level(symbol)))
        };
        let named = self.files.named(used.file, used.name);
        let own = Meaning::any_of(used.kind.pick(named.into_iter().filter(is_here)));
        let mut imported = self.imported_as(used);
        if !own.is_empty() {
            // `try: from fast import f` and `except: def f` give both.
            imported.retain(|meaning| meaning.is_in_snapshot() && facts.language.types.dynamic);
        }
        union(own.into_iter().chain(imported))
    }

    /// The top-level definitions of a name in all files of the family.
    pub(super) fn top_level_namesakes(&self, name: &str, beside: &ParsedFile) -> Vec<Symbol> {
        let namesakes = self.files.namesakes(name, &beside.facts);
        namesakes.iter().filter(|symbol| is_top_level(symbol)).cloned().collect()
    }

    /// What a path such as `a.b.c` leads to, from what its first part means.
    pub(super) fn along_path<'p>(
        &self,
        start: Meanings,
        steps: impl Iterator<Item = &'p str>,
        file: &ParsedFile,
    ) -> Meanings {
        steps.fold(start, |outer, step| {
            self.members(&self.value_of(outer), step, UseKind::Type, file)
        })
    }
}

/// The declared package, with the namespaces around this place.
pub(super) fn package_at(facts: &Facts, within: Option<DefId>) -> String {
    let around = within.into_iter().flat_map(|id| facts.lineage(id)).map(|id| facts.definition(id));
    let namespaces = around.filter(|scope| scope.form == Form::Namespace);
    let mut parts: Vec<_> = namespaces.map(|namespace| facts.name(namespace.name)).collect();
    // The file's package may be no more than its first namespace block.
    let first = facts.definitions.first().filter(|first| first.form == Form::Namespace);
    if let Some(package) = facts.package
        && first.is_none_or(|first| first.name != package)
    {
        parts.push(facts.name(package));
    }
    parts.dedup();
    parts.reverse();
    dotted(&parts.join("."))
}

/// The qualified name, with its package.
pub(super) fn full_name(facts: &Facts, id: DefId) -> String {
    let definition = facts.definition(id);
    if facts.package.is_none() && definition.parent.is_none() && definition.owner.is_none() {
        return dotted(facts.name(definition.name));
    }
    let package = package_at(facts, facts.definition(id).parent);
    dotted(&format!("{package}.{}", facts.qualified(id)))
}

pub(super) fn have_one_full_name(one: &Symbol, other: &Symbol) -> bool {
    one.name() == other.name() && full_name(&one.facts, one.id) == full_name(&other.facts, other.id)
}

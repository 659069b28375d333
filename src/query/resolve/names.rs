//! Resolves a bare name: the scopes around it, then its file, then what the language lets it reach.

use super::thing::{Ask, OrElse, Thing, Things};
use super::{Resolver, Unit};
use crate::facts::{DefId, Facts, Form};
use crate::lang::{Kind, Reach};
use crate::query::modules::shared_folders;
use crate::query::target::Symbol;
use crate::source::folder;

impl Resolver<'_> {
    /// What a name means on this line, where a block may have a definition of its own.
    pub(super) fn name_at(
        &self,
        unit: &Unit,
        within: Option<DefId>,
        line: u32,
        name: &str,
        ask: Ask,
    ) -> Things {
        let block = |it: &Symbol| it.definition().block.filter(|lines| lines.contains(line));
        // Only languages that hoist have such definitions, and the others are spared the search.
        let named =
            unit.facts.language.names.hoists.then(|| unit.named(name)).into_iter().flatten();
        let mut found: Vec<_> = named.filter(|it| block(it).is_some() && ask.admits(it)).collect();
        let innermost = found.iter().filter_map(block).min_by_key(|lines| lines.count());
        found.retain(|it| block(it) == innermost);
        Thing::any_of(ask.pick(found)).or_else(|| self.name(unit, within, name, ask))
    }

    pub(super) fn name(&self, unit: &Unit, within: Option<DefId>, name: &str, ask: Ask) -> Things {
        self.memo(&self.memos.names, (unit.file, within, name.to_owned(), ask), || {
            let rules = unit.facts.language.names;
            self.path_start(unit, within, name)
                .or_else(|| self.in_scopes(unit, within, name, ask))
                .or_else(|| self.in_reach(unit, within, name, ask))
                .or_else(|| self.unimported_module(unit, name))
                .or_else(|| {
                    let is_script = rules.scripts_share_names && unit.facts.imports.is_empty();
                    let is_open = is_script || self.may_be_member(unit, within, name);
                    vec![if is_open { Thing::Unknown } else { Thing::external(name) }]
                })
        })
    }

    /// Whether a bare name may be a member of a type whose members are not all known here.
    fn may_be_member(&self, unit: &Unit, within: Option<DefId>, name: &str) -> bool {
        let rules = unit.facts.language.names;
        let extends_library = |id: DefId| {
            let holders = self.holders(&unit.symbol(id));
            holders.iter().any(|it| matches!(it, Thing::External { .. }))
        };
        let is_injected = |id: DefId| {
            rules.supertypes_inject
                && self.supertypes(&unit.symbol(id)).iter().any(|it| !it.symbols().is_empty())
        };
        let mut around = within.into_iter().flat_map(|id| unit.facts.lineage(id));
        // Ruling out types first also keeps the search for a holder from needing itself.
        rules.implicit_this
            && !name.starts_with(char::is_uppercase)
            && ((rules.hidden_receivers && self.has_member_named(name, &unit.facts))
                || around.any(|id| extends_library(id) || is_injected(id)))
    }

    fn has_member_named(&self, name: &str, beside: &Facts) -> bool {
        self.namesakes(name, beside).iter().any(|it| it.definition().kind == Kind::Method)
    }

    fn in_scopes(&self, unit: &Unit, within: Option<DefId>, name: &str, ask: Ask) -> Things {
        let (facts, rules) = (&*unit.facts, unit.facts.language.names);
        let mut in_function = false;
        for id in within.into_iter().flat_map(|id| facts.lineage(id)) {
            let scope = facts.definition(id);
            // An enumeration's constant may have a body, as a subtype does.
            let has_members = scope.kind.is_type()
                || scope.owner.is_some()
                || matches!(scope.kind, Kind::Module | Kind::Constant);
            let mut found = Things::new();
            let is_block = scope.form == Form::Extension && rules.implicit_this && !rules.overloads;
            if !scope.kind.is_type() || is_block || (rules.dynamic && !in_function) {
                found = self
                    .declared_in(unit, Some(id), name, ask)
                    .or_else(|| self.through_globs(unit, Some(id), name, ask));
            }
            if has_members && rules.implicit_this && scope.form != Form::Namespace {
                found = found.or_else(|| self.implicit_member(&unit.symbol(id), name, ask));
            }
            // A macro is in scope by its place in the text, whatever the modules.
            if !found.is_empty()
                || (scope.kind == Kind::Module && rules.module_paths.is_some() && ask != Ask::Macro)
            {
                return found;
            }
            in_function |= scope.kind.is_callable();
        }
        let own = self.declared_in(unit, None, name, ask);
        let is_declaration = |it: &Symbol| it.definition().form == Form::Declaration;
        // Overloads and definitions may be in other files.
        let is_partial = |it: &Symbol| {
            is_declaration(it)
                || (rules.overloads
                    && it.definition().kind.is_callable()
                    && !it.definition().private)
        };
        if rules.reach == Reach::Everywhere && own.iter().flat_map(Thing::symbols).any(is_partial) {
            return self.in_reach(unit, within, name, ask).or_else(|| own);
        }
        match rules.reach {
            Reach::Everywhere if !rules.headers.is_empty() => own,
            Reach::Package => own
                .or_else(|| self.in_package(&unit.facts, &package_at(facts, within), name, ask))
                .or_else(|| self.through_globs(unit, None, name, ask)),
            _ => own.or_else(|| self.through_globs(unit, None, name, ask)),
        }
    }

    /// What a bare name means as a member of the type that this scope is, or belongs to.
    fn implicit_member(&self, scope: &Symbol, name: &str, ask: Ask) -> Things {
        let is_method = scope.definition().kind.is_callable();
        let holders = if is_method { self.holders(scope) } else { self.extended(scope) };
        // Inside a type, its name is the type's, not its constructors'.
        let is_keyword = scope.facts.language.names.constructors.contains(&name);
        let is_hidden = |it: &Symbol| !is_keyword && self.is_constructor(it);
        let mut found = self.members(&holders, name, ask, &Unit::of(scope));
        found.retain(|it| matches!(it, Thing::Defined(_)) && !it.symbols().iter().any(is_hidden));
        found
    }

    /// What one scope, or the file, defines or imports under this name.
    pub(super) fn declared_in(
        &self,
        unit: &Unit,
        scope: Option<DefId>,
        name: &str,
        ask: Ask,
    ) -> Things {
        let is_here = |it: &Symbol| {
            let definition = it.definition();
            let is_loose_member = matches!(definition.kind, Kind::Method | Kind::Field)
                && scope.is_none_or(|id| !unit.facts.definition(id).kind.is_type());
            !is_loose_member
                && definition.block.is_none()
                && !is_owned(it)
                && (definition.parent == scope || (scope.is_none() && is_top_level(it)))
        };
        let own = Thing::any_of(ask.pick(unit.named(name).filter(is_here)));
        // `try: from fast import f` and `except: def f` give both.
        let imported = self.imported_as(unit, scope, name, ask);
        let imported = imported.into_iter().filter(|it| {
            own.is_empty() || (matches!(it, Thing::Defined(_)) && unit.facts.language.names.dynamic)
        });
        let imported: Things = imported.collect();
        super::thing::union(own.into_iter().chain(imported))
    }

    fn in_reach(&self, unit: &Unit, within: Option<DefId>, name: &str, ask: Ask) -> Things {
        let (facts, path) = (&*unit.facts, self.path(unit.file));
        let package = |facts: &Facts| facts.package.map(|it| facts.name(it).to_owned());
        let top_level = || self.namesakes(name, facts).into_iter().filter(is_top_level);
        match facts.language.names.reach {
            Reach::File if ask == Ask::Macro => {
                Thing::any_of(self.nearest(unit, ask.pick(self.namesakes(name, facts))))
            }
            Reach::File => Things::new(),
            Reach::Folder => {
                let is_beside = |it: &Symbol| {
                    folder(self.path(it.file)) == folder(path)
                        && package(&it.facts) == package(facts)
                };
                Thing::any_of(ask.pick(top_level().filter(is_beside)))
            }
            Reach::Package => {
                let own = package_at(facts, within);
                let outer = own.rmatch_indices('.').map(|(dot, _)| &own[..dot]).chain([""]);
                outer
                    .map(|package| self.in_package(facts, package, name, ask))
                    .find(|it| !it.is_empty())
                    .unwrap_or_default()
            }
            Reach::Everywhere => Thing::any_of(self.anywhere(unit, within, name, ask)),
        }
    }

    /// What a name means where every file's definitions are in reach.
    fn anywhere(&self, unit: &Unit, within: Option<DefId>, name: &str, ask: Ask) -> Vec<Symbol> {
        let rules = unit.facts.language.names;
        let here = within.map_or(String::new(), |id| full_name(&unit.facts, id) + ".");
        let is_around = |it: &Symbol| {
            here.starts_with(full_name(&it.facts, it.id).strip_suffix(name).unwrap_or("."))
        };
        let types_nest = rules.overloads || rules.headers.is_empty();
        let is_in_scope = |it: &Symbol| {
            let kind = it.definition().kind;
            is_top_level(it)
                || (kind.is_type() && !types_nest)
                || (!kind.is_callable() && is_around(it))
        };
        let mut visible = self.namesakes(name, &unit.facts);
        visible.retain(|it| is_in_scope(it) && self.is_linked(unit, it));
        let around = ask.pick(visible.iter().filter(|it| is_around(it)).cloned());
        let mut found = self.nearest(unit, around.or_else(|| ask.pick(visible.iter().cloned())));
        // An included prototype shows that a macro which is not included is someone else's.
        let is_macro = |it: &Symbol| it.definition().kind == Kind::Macro;
        if found.iter().any(is_macro) && !found.iter().all(is_macro) {
            let included = self.included(unit);
            let is_included =
                |it: &Symbol| it.file == unit.file || included.binary_search(&it.file).is_ok();
            if visible.iter().any(|it| it.definition().form == Form::Declaration && is_included(it))
            {
                found.retain(|it| !is_macro(it) || is_included(it));
            }
        }
        found
    }

    /// The top-level definitions of this name in a declared package.
    pub(super) fn in_package(&self, beside: &Facts, package: &str, name: &str, ask: Ask) -> Things {
        let is_in = |it: &Symbol| {
            let is_extension_function =
                it.definition().parent.is_none() && it.definition().owner.is_some();
            (is_top_level(it) || (is_extension_function && ask != Ask::Type))
                && package_at(&it.facts, it.definition().parent) == package
        };
        Thing::any_of(ask.pick(self.namesakes(name, beside).into_iter().filter(is_in)))
    }

    /// Whether a definition in another file can be used from this one.
    fn is_linked(&self, unit: &Unit, symbol: &Symbol) -> bool {
        let (it, headers) = (symbol.definition(), unit.facts.language.names.headers);
        let is_local = it.private
            || (!headers.is_empty()
                && !it.kind.is_callable()
                && it.kind != Kind::Variable
                && it.kind != Kind::Module);
        let extension =
            self.path(symbol.file).rsplit(|byte| *byte == b'.').next().unwrap_or_default();
        !is_local
            || symbol.file == unit.file
            || headers.iter().any(|header| header.as_bytes() == extension)
            || self.includes(unit.file).contains(&symbol.file)
            // An included source file sees what the file around it defines.
            || (!headers.is_empty() && self.includes(symbol.file).contains(&unit.file))
    }

    /// Of definitions in several files: those that this file includes, or else the nearest by path.
    fn nearest(&self, unit: &Unit, mut candidates: Vec<Symbol>) -> Vec<Symbol> {
        let is_one_sort = |it: &Symbol| {
            it.definition().kind != Kind::Module
                && !(it.facts.language.names.dynamic && it.definition().kind.is_type())
        };
        let are_overloads = unit.facts.language.names.overloads
            && candidates.iter().all(|it| it.definition().kind.is_callable());
        if candidates.iter().all(|it| it.file == candidates[0].file)
            || !candidates.iter().all(is_one_sort)
        {
            return candidates;
        }
        let included = self.included(unit);
        let closeness = |it: &Symbol| {
            let folders = shared_folders(self.path(unit.file), self.path(it.file));
            let is_included = it.file == unit.file || included.binary_search(&it.file).is_ok();
            if are_overloads {
                (false, folders)
            } else {
                (is_included, if is_included { 0 } else { folders })
            }
        };
        let best = candidates.iter().map(closeness).max();
        candidates.retain(|it| Some(closeness(it)) == best);
        candidates
    }
}

/// Whether only namespaces stand between a definition and its file. Where there are headers, an
/// enumeration is no scope either.
pub(super) fn is_top_level(symbol: &Symbol) -> bool {
    let facts = &symbol.facts;
    let is_open = |id: DefId| {
        let outer = facts.definition(id);
        outer.form == Form::Namespace
            || (outer.kind == Kind::Enum && !facts.language.names.headers.is_empty())
    };
    !is_owned(symbol) && facts.lineage(symbol.id).skip(1).all(is_open)
}

/// Whether it is declared outside a type that it belongs to. Where modules need no import, what
/// stands before a module's last name is only a path.
fn is_owned(symbol: &Symbol) -> bool {
    let it = symbol.definition();
    let is_module = matches!(it.kind, Kind::Module | Kind::Interface);
    it.owner.is_some() && !(is_module && symbol.facts.language.names.bare_modules)
}

/// Whether a dotted name in this file may start with a declared package.
pub(super) fn has_packages(facts: &Facts) -> bool {
    let reach = facts.language.names.reach;
    reach == Reach::Package || (reach == Reach::Everywhere && facts.package.is_some())
}

/// The declared package, with the namespaces around this place.
pub(super) fn package_at(facts: &Facts, within: Option<DefId>) -> String {
    let around = within.into_iter().flat_map(|id| facts.lineage(id)).map(|id| facts.definition(id));
    let mut parts: Vec<_> = around
        .filter(|it| it.form == Form::Namespace)
        .map(|it| it.name)
        .chain(facts.package)
        .collect();
    parts.dedup();
    dotted(&parts.iter().rev().map(|id| facts.name(*id)).collect::<Vec<_>>().join("."))
}

/// The qualified name, with its package.
pub(super) fn full_name(facts: &Facts, id: DefId) -> String {
    let package = package_at(facts, facts.definition(id).parent);
    dotted(&format!("{package}.{}", facts.qualified(id)))
}

pub(super) fn dotted(path: &str) -> String {
    path.replace("::", ".").replace('\\', ".").trim_matches('.').to_owned()
}

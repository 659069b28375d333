//! Follows imports, re-exports and module paths to what they name.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::names::{dotted, full_name, has_packages};
use super::thing::{Ask, Module, OrElse, Thing, Things, union};
use super::values::last_part;
use super::{Resolver, Unit};
use crate::facts::{DefId, Form};
use crate::lang::{Kind, Reach};
use crate::query::target::Symbol;
use crate::source::FileId;

/// How far includes of includes are followed, to choose among namesakes.
const INCLUDE_DEPTH: usize = 3;

impl Resolver<'_> {
    /// What the imports of one scope bind this name to.
    pub(super) fn imported_as(
        &self,
        unit: &Unit,
        scope: Option<DefId>,
        name: &str,
        ask: Ask,
    ) -> Things {
        let facts = &unit.facts;
        let mut found = Things::new();
        for (place, import) in facts.imports.iter().enumerate() {
            let Some(alias) = import
                .alias
                .map(|id| facts.name(id))
                .filter(|_| self.scope_of(unit, import.within) == scope)
            else {
                continue;
            };
            if alias == name
                && import.member.is_none_or(|member| {
                    !facts.name(import.module).is_empty() || facts.name(member) != name
                })
            {
                found.extend(self.import(unit, place, ask));
            } else if alias.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')) {
                // `import a.b` binds `a`.
                found.extend(self.module(unit, name));
            }
        }
        // An import of a function does not hide a type or a module of its name.
        found.retain(|it| !matches!(it, Thing::Absent(_)));
        // Where every module is in reach, one that is not in the file of its name is elsewhere.
        let rules = facts.language.names;
        if rules.bare_modules && rules.reach == Reach::Everywhere {
            found.retain(|it| !matches!(it, Thing::External { .. }));
        }
        union(found)
    }

    /// The scope that an import is for. One that initialises a variable is not for that variable.
    fn scope_of(&self, unit: &Unit, within: Option<DefId>) -> Option<DefId> {
        let is_scope = |id: &DefId| {
            let it = unit.facts.definition(*id);
            it.kind.is_callable()
                || it.kind.is_type()
                || (it.kind == Kind::Module && it.form != Form::Namespace)
        };
        within.and_then(|id| unit.facts.lineage(id).find(is_scope))
    }

    pub(super) fn import(&self, unit: &Unit, place: usize, ask: Ask) -> Things {
        let import = &unit.facts.imports[place];
        let member = import.member.map(|id| unit.facts.name(id));
        match member {
            Some(member) if unit.facts.name(import.module).is_empty() => {
                self.name_at(unit, None, import.line, member, ask)
            }
            Some(member) => self
                .module_named(unit, unit.facts.name(import.module), member)
                .or_else(|| self.members(&self.import_source(unit, place), member, ask, unit)),
            None => self.import_source(unit, place),
        }
    }

    /// Where every module is in reach, its full name finds it in whatever file.
    fn module_named(&self, unit: &Unit, path: &str, name: &str) -> Things {
        let rules = unit.facts.language.names;
        if !rules.bare_modules || rules.reach != Reach::Everywhere {
            return Things::new();
        }
        let namesakes = self.namesakes(name, &unit.facts).into_iter();
        Thing::any_of(namesakes.filter(|it| full_name(&it.facts, it.id) == path).collect())
    }

    /// The module or type that an import draws on.
    fn import_source(&self, unit: &Unit, place: usize) -> Things {
        self.memo(&self.memos.imports, (unit.file, place), || {
            let (import, rules) = (&unit.facts.imports[place], unit.facts.language.names);
            let module = unit.facts.name(import.module);
            let stepwise = |start: Things, rest: &str| {
                let steps = rest.split('.').filter(|step| !step.is_empty());
                steps.fold(start, |things, step| {
                    self.members(&self.valued(things, false), step, Ask::Type, unit)
                })
            };
            let path = dotted(module);
            let (first, rest) = path.split_once('.').unwrap_or((&path, ""));
            if has_packages(&unit.facts) {
                return stepwise(vec![Thing::external(first)], rest);
            }
            let by_name = if rules.module_paths.is_some() {
                stepwise(self.name(unit, import.within, first, Ask::Type), rest)
            } else if rules.bare_modules && import.member.is_none() {
                self.name(unit, import.within, last_part(&path), Ask::Type)
            } else {
                Things::new()
            };
            let mut by_name = self.valued(by_name, false);
            by_name.retain(|it| matches!(it, Thing::Defined(_) | Thing::Module(_)));
            by_name.or_else(|| self.module(unit, module))
        })
    }

    fn module(&self, unit: &Unit, name: &str) -> Things {
        self.located(unit, name).or_else(|| {
            if !(unit.facts.language.may_be_library)(name) {
                return vec![Thing::Unknown];
            }
            // A folder of modules need not be a module itself.
            let has_submodules = !unit.facts.language.names.separator.is_empty();
            let empty = Module { files: Vec::new(), name: name.to_owned(), from: unit.file };
            vec![if has_submodules { Thing::Module(Rc::new(empty)) } else { Thing::external(name) }]
        })
    }

    pub(super) fn located(&self, unit: &Unit, name: &str) -> Things {
        let files = self.modules.locate(unit.file, unit.facts.language, name);
        let module = |files| {
            Thing::Module(Rc::new(Module { files, name: name.to_owned(), from: unit.file }))
        };
        Some(files).filter(|files| !files.is_empty()).map(module).into_iter().collect()
    }

    /// A module that is in scope without an import of its name.
    pub(super) fn unimported_module(&self, unit: &Unit, name: &str) -> Things {
        let rules = unit.facts.language.names;
        if rules.bare_modules {
            return self.located(unit, name);
        }
        // A package's name need not be the last part of its path.
        let declares = |file: &FileId| {
            self.unit(*file)
                .is_some_and(|it| it.facts.package.is_some_and(|id| it.facts.name(id) == name))
        };
        let imports =
            unit.facts.imports.iter().enumerate().filter(|_| rules.reach == Reach::Folder);
        let likely = imports.filter(|(_, import)| unit.facts.name(import.module).contains(name));
        let sources = likely.flat_map(|(place, _)| self.import_source(unit, place));
        sources
            .filter(|it| matches!(it, Thing::Module(module) if module.files.iter().any(declares)))
            .collect()
    }

    /// What a word such as `crate` or `super` starts a path at.
    pub(super) fn path_start(&self, unit: &Unit, within: Option<DefId>, name: &str) -> Things {
        let Some([top, here, up]) = unit.facts.language.names.module_paths else {
            return Things::new();
        };
        let around = within.into_iter().flat_map(|id| unit.facts.lineage(id));
        let inline = around.filter(|id| unit.facts.definition(*id).kind == Kind::Module);
        let mut modules = inline
            .map(|id| vec![Thing::one(unit.symbol(id))])
            .chain(std::iter::once_with(|| self.located(unit, here)));
        match name {
            _ if name == top => self.located(unit, top).or_else(|| self.located(unit, here)),
            _ if name == here => modules.next().unwrap_or_default(),
            _ if name == up => modules.nth(1).unwrap_or_else(|| self.located(unit, up)),
            _ => Things::new(),
        }
    }

    /// The file that a declaration such as `mod cart;` stands for.
    pub(super) fn declared_module(&self, symbol: &Symbol) -> Things {
        let rules = symbol.facts.language.names;
        let Some([_, here, _]) = rules.module_paths else { return vec![Thing::Unknown] };
        let facts = &symbol.facts;
        // An import inside the declaration spells out where the file is.
        let path = match facts.imports.iter().find(|it| it.within == Some(symbol.id)) {
            Some(import) => facts.name(import.module).to_owned(),
            None => format!("{here}.{}", facts.qualified(symbol.id)).replace('.', rules.separator),
        };
        self.located(&Unit::of(symbol), &path).or_else(|| vec![Thing::Unknown])
    }

    pub(super) fn through_globs(
        &self,
        unit: &Unit,
        scope: Option<DefId>,
        name: &str,
        ask: Ask,
    ) -> Things {
        let imports = unit.facts.imports.iter().enumerate().rev();
        let globs =
            imports.filter(|(_, it)| it.alias.is_none() && self.scope_of(unit, it.within) == scope);
        let mut found = globs.map(|(place, _)| {
            let mut found = self.members(&self.import_source(unit, place), name, ask, unit);
            found.retain(|it| matches!(it, Thing::Defined(_) | Thing::Module(_)));
            found
        });
        found.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The files that this one imports whole.
    pub(super) fn includes(&self, file: FileId) -> Rc<[FileId]> {
        self.memo(&self.memos.includes, file, || {
            let Some(Unit { facts, .. }) = self.unit(file) else { return Rc::default() };
            let whole = facts.imports.iter().filter(|it| it.member.is_none());
            whole.flat_map(|import| self.modules.imported(file, &facts, import)).collect()
        })
    }

    /// The same, with theirs in turn; sorted.
    pub(super) fn included(&self, unit: &Unit) -> Rc<[FileId]> {
        self.memo(&self.memos.included, unit.file, || {
            let (mut seen, mut level) = (FxHashSet::default(), vec![unit.file]);
            for _ in 0..INCLUDE_DEPTH {
                // Files that are new are loaded together, which is parallel.
                let is_new = |file: &&FileId| !self.memos.includes.borrow().contains_key(file);
                self.units(&level.iter().filter(is_new).copied().collect::<Vec<_>>());
                for file in std::mem::take(&mut level) {
                    level.extend(self.includes(file).iter().filter(|it| seen.insert(**it)));
                }
            }
            let mut all: Vec<_> = seen.into_iter().collect();
            all.sort_unstable();
            all.into()
        })
    }
}

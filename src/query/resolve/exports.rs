//! What a module offers to those that import it.

use super::names::{dotted, is_top_level};
use super::thing::{Ask, Module, OrElse, Thing, Things};
use super::{Resolver, Unit};
use crate::facts::DefId;
use crate::query::target::Symbol;

/// How many modules may pass a default export on.
const MAX_RELAYS: usize = 8;

impl Resolver<'_> {
    /// What a file, or a module inside it, offers under this name.
    pub(super) fn exported(
        &self,
        unit: &Unit,
        scope: Option<DefId>,
        name: &str,
        ask: Ask,
    ) -> Things {
        self.memo(&self.memos.exports, (unit.file, scope, name.to_owned(), ask), || {
            let starts = unit.facts.language.names.module_paths.is_some_and(|[.., up]| up == name);
            if starts {
                return self.path_start(unit, scope, name);
            }
            // An export stands inside the definition that it exports.
            let facts = &unit.facts;
            let exports = facts.imports.iter().enumerate().filter(|(_, it)| {
                facts.name(it.module).is_empty()
                    && it.alias != it.member
                    && it.alias.is_some_and(|id| facts.name(id) == name)
            });
            let renamed: Things =
                exports.flat_map(|(place, _)| self.import(unit, place, ask)).collect();
            renamed
                .or_else(|| self.declared_in(unit, scope, name, ask))
                .or_else(|| self.through_globs(unit, scope, name, ask))
        })
    }

    pub(super) fn module_member(
        &self,
        module: &Module,
        name: &str,
        ask: Ask,
        beside: &Unit,
    ) -> Things {
        let rules = beside.facts.language.names;
        let own = match &module.files[..] {
            [] => Things::new(),
            [file] => self
                .unit(*file)
                .map_or(vec![Thing::Unknown], |unit| self.exported(&unit, None, name, ask)),
            files => {
                let inside =
                    |it: &Symbol| files.binary_search(&it.file).is_ok() && is_top_level(it);
                Thing::any_of(
                    ask.pick(self.namesakes(name, &beside.facts).into_iter().filter(inside)),
                )
            }
        };
        let inner = rules.submodule(&module.name, name).zip(self.unit(module.from));
        own.or_else(|| {
            inner.as_ref().map_or(Things::new(), |(inner, from)| self.located(from, inner))
        })
        .or_else(|| {
            let mut found = self.members(
                &self.valued(self.default_export(module, Ask::Value), false),
                name,
                ask,
                beside,
            );
            found.retain(|it| matches!(it, Thing::Defined(_)));
            found
        })
        .or_else(|| match inner {
            _ if module.files.is_empty() => {
                vec![Thing::external(&format!("{}.{name}", dotted(&module.name)))]
            }
            _ if rules.dynamic => vec![Thing::Unknown],
            _ => Things::new(),
        })
    }

    /// What a module stands for when it is called or passed.
    pub(super) fn default_export(&self, module: &Module, ask: Ask) -> Things {
        let mut file = module.files.first().copied();
        for _ in 0..MAX_RELAYS {
            let Some(unit) = file.and_then(|file| self.unit(file)) else { break };
            let names = unit.facts.language.names.default_exports.iter();
            let mut exported = names.flat_map(|name| self.exported(&unit, None, name, ask));
            match exported.find(|it| matches!(it, Thing::Defined(_) | Thing::Module(_))) {
                Some(Thing::Module(next)) => file = next.files.first().copied(),
                found => return found.into_iter().collect(),
            }
        }
        Things::new()
    }
}

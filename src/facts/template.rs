//! Extracts facts from the program that a template stands for, and names a component after its file.

use std::sync::Arc;

use bstr::BStr;

use super::{DefId, Definition, Facts, Form, Import, NameId, Names, build, parse};
use crate::lang::syntax::Tree;
use crate::lang::template::{Component, Program};
use crate::lang::{Kind, component_name};
use crate::monitor::Monitor;
use crate::span::{Lines, Span};

/// What a component is called in stored facts, which know no path, and the name that it is exported by.
const UNNAMED: &str = "default";

/// `None` if the program needs more work than its size allows.
pub(super) fn extract(facts: &mut Facts, text: &str, write: fn(&mut Program<'_>)) -> Option<()> {
    let mut program = Program::new(text);
    write(&mut program);
    let Tree { grammar, mut slots, unparsed, syntax_error, .. } =
        parse::parse(facts.language, &program.source, &Monitor::default())?;
    slots.iter_mut().for_each(|slot| slot.span = program.place(slot.span));
    let unparsed = unparsed.into_iter().map(|span| program.place(span));
    let unparsed = unparsed.chain(program.unread.iter().copied());
    let syntax_error = syntax_error.map(|at| program.place(Span { start: at, end: at }).start);
    build::from_tree(
        facts,
        &Tree { text, grammar, slots, unparsed: unparsed.collect(), syntax_error },
        &Monitor::default(),
    )?;

    facts.comments.retain(|span| span.start < span.end);
    facts.strings = build::merged([facts.strings.as_slice(), &program.markup()].concat(), text);
    let spellings = program.aliases.iter().flat_map(|alias| [alias.name, alias.alias]);
    if !program.aliases.is_empty() {
        facts.add_names(spellings.chain([""]));
    }
    program.aliases.iter().for_each(|alias| facts.add_export(alias.name, alias.alias));
    if let Some(component) = program.component
        && facts.line_count > 0
    {
        facts.add_component(component);
    }
    Some(())
}

impl Facts {
    /// These facts as they hold for the file at this path. Only a component's differ.
    pub(crate) fn at_path(self: Arc<Self>, path: &BStr) -> Arc<Self> {
        if !self.has_component() {
            return self;
        }
        let Some(name) = component_name(path) else { return self };
        if self.name(self.definitions[0].name) == name {
            return self;
        }
        let mut facts = Arc::unwrap_or_clone(self);
        facts.add_names([name, "", UNNAMED].into_iter());
        facts.definitions[0].name = facts.name_id(name);
        if facts.language.default_exports.contains(&UNNAMED) {
            // The options object that a script may export is the same component.
            let (none, default) = (facts.name_id(""), facts.name_id(UNNAMED));
            facts.imports.retain(|import| (import.module, import.alias) != (none, Some(default)));
            facts.add_export(name, UNNAMED);
        }
        Arc::new(facts)
    }

    /// Whether the first definition is the file itself.
    pub(crate) fn has_component(&self) -> bool {
        self.language.template.is_some()
            && self.definitions.first().is_some_and(|first| first.signature.end == 0)
    }

    /// Puts a definition of the whole file around all others.
    fn add_component(&mut self, component: Component) {
        self.add_names([UNNAMED].into_iter());
        let moved = |id: DefId| DefId(id.0 + 1);
        let inside = |id: Option<DefId>| Some(id.map_or(DefId(0), moved));
        self.definitions.iter_mut().for_each(|inner| inner.parent = inside(inner.parent));
        self.references.iter_mut().for_each(|inner| inner.within = inside(inner.within));
        self.imports.iter_mut().for_each(|import| import.within = import.within.map(moved));
        self.parameters.iter_mut().for_each(|(id, _)| *id = moved(*id));
        for route in self.routing.iter_mut().flat_map(|routing| &mut routing.routes) {
            route.definition = route.definition.saturating_add(1);
        }
        let form = match component {
            Component::Module => Form::Namespace,
            Component::Class => Form::Definition,
        };
        let (lines, no_signature) = (Lines::new(1, self.line_count), Span { start: 0, end: 0 });
        let whole_file = Definition::new(self.name_id(UNNAMED), Kind::Class, lines, no_signature);
        self.definitions.insert(0, Definition { form, ..whole_file });
    }

    /// Says what `export { name as alias }` would. Both names and the empty one must be in the table.
    fn add_export(&mut self, name: &str, alias: &str) {
        let [module, member, alias] = ["", name, alias].map(|name| self.name_id(name));
        self.imports.push(Import {
            line: 1,
            module,
            member: Some(member),
            alias: Some(alias),
            within: None,
        });
    }

    fn name_id(&self, name: &str) -> NameId {
        self.names.find(name).expect("the name has been added")
    }

    fn add_names<'a>(&mut self, added: impl Iterator<Item = &'a str>) {
        let old = std::mem::take(&mut self.names);
        let mut all: Vec<&str> = old.iter().map(|(_, name)| name).collect();
        for name in added {
            all.push(name);
        }
        all.sort_unstable();
        all.dedup();
        let mut names = Names::default();
        all.iter().for_each(|name| names.push(name));
        self.names = names;
        let places: Vec<_> = old.iter().map(|(_, name)| self.name_id(name).0).collect();
        build::renumber_names(self, &places);
    }
}

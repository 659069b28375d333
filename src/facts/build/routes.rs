//! Adds a file's routes to its finished facts. A route that is a call becomes a definition, which
//! holds the reference to its handler; one that is a decorator belongs to what it decorates.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Interner;
use super::layout::Layout;
use crate::facts::codec::MAX_DEPTH;
use crate::facts::{DefId, Definition, Facts, RefId, Reference, Usage, Value, ValueId};
use crate::lang::Kind;
use crate::lang::frameworks::{Handler, Route};
use crate::lang::syntax::Tree;
use crate::span::Span;

/// The code that declares one or more routes.
struct RouteSite {
    span: Span,
    /// Places in `Routing::routes`.
    routes: Vec<usize>,
}

pub(super) fn add(
    facts: &mut Facts,
    tree: &Tree<'_>,
    layout: &Layout<'_>,
    names: &mut Interner<'_>,
) {
    let frameworks = facts.language.frameworks;
    if !frameworks.may_route(tree.text) {
        return;
    }
    let mut routing = (frameworks.routing)(tree.node(0));
    if routing.is_empty() {
        return;
    }
    let sites = sites(&routing.routes);
    let define =
        |site: &RouteSite| definition(site.span, name(site, &routing.routes), layout, names);
    let definitions = sites.iter().map(define).collect();
    let ids = insert(facts, &sites, definitions);
    routing.renumber(|offset| layout.line(offset));
    for route in &mut routing.routes {
        route.definition = facts.enclosing(route.line).map_or(u32::MAX, |decorated| decorated.0);
        route.end = 0;
    }
    for (site, id) in sites.iter().zip(ids) {
        let mut members = BTreeSet::new();
        for place in &site.routes {
            let route = &mut routing.routes[*place];
            route.definition = id.0;
            if let Handler::Member(member) = &route.handler
                && members.insert(member.clone())
            {
                refer(facts, member, id, names);
            }
        }
    }
    sort_references(facts);
    facts.routing = Some(Box::new(routing));
}

/// In source order, outer before inner.
fn sites(routes: &[Route]) -> Vec<RouteSite> {
    let mut by_span = BTreeMap::<_, Vec<usize>>::new();
    for (place, route) in routes.iter().enumerate() {
        if route.handler != Handler::Decorated {
            by_span.entry((route.line, Reverse(route.end))).or_default().push(place);
        }
    }
    let site = |((start, Reverse(end)), routes)| RouteSite { span: Span { start, end }, routes };
    by_span.into_iter().map(site).collect()
}

/// `GET /items`, by the first of its routes. The prefixes of other files are not known here.
fn name(site: &RouteSite, routes: &[Route]) -> String {
    let Route { method, path, .. } = &routes[site.routes[0]];
    let path = path.lines().next().unwrap_or_default();
    format!("{method} /{}", path.trim_start_matches('/'))
}

fn definition(
    span: Span,
    name: String,
    layout: &Layout<'_>,
    names: &mut Interner<'_>,
) -> Definition {
    let (lines, text) = (layout.lines(span), span.of(layout.text));
    // The signature runs through the line of the path.
    let quote = text.find(['"', '\'', '`']).unwrap_or(0);
    let length = text[quote..].find('\n').map_or(text.len(), |end| quote + end);
    let signature = Span { start: span.start, end: span.start + length as u32 };
    Definition::new(names.id(name), Kind::Route, lines, signature)
}

/// Puts the routes' definitions among the others, and gives their ids.
fn insert(facts: &mut Facts, sites: &[RouteSite], routes: Vec<Definition>) -> Vec<DefId> {
    let mut merged = Merged::default();
    let mut routes = sites.iter().map(|site| site.span).zip(routes).peekable();
    for definition in std::mem::take(&mut facts.definitions) {
        while let Some((span, route)) =
            routes.next_if(|(span, _)| span.start < definition.signature.start)
        {
            merged.push_route(route, span);
        }
        merged.push_other(definition);
    }
    for (span, route) in routes {
        merged.push_route(route, span);
    }

    let moved = |id: &mut DefId| *id = merged.other_ids[id.0 as usize];
    facts.references.iter_mut().filter_map(|reference| reference.within.as_mut()).for_each(moved);
    facts.imports.iter_mut().filter_map(|import| import.within.as_mut()).for_each(moved);
    facts.parameters.iter_mut().map(|(id, _)| id).for_each(moved);
    let mut last_lines = None;
    for id in &merged.route_ids {
        let Definition { lines, parent, .. } = merged.all[id.0 as usize];
        // References know only their line, so those of a shared line go to its first route.
        if last_lines.replace(lines) == Some(lines) {
            continue;
        }
        let first = facts.references.partition_point(|reference| reference.line < lines.start);
        let inside = facts.references[first..]
            .iter_mut()
            .take_while(|reference| reference.line <= lines.end);
        for reference in inside.filter(|reference| reference.within == parent) {
            reference.within = Some(*id);
        }
    }
    facts.definitions = merged.all;
    merged.route_ids
}

#[derive(Default)]
struct Merged {
    all: Vec<Definition>,
    /// For each of `all`: where it ends, if it is a route.
    ends: Vec<Option<u32>>,
    other_ids: Vec<DefId>,
    route_ids: Vec<DefId>,
}

impl Merged {
    fn push_route(&mut self, route: Definition, span: Span) {
        let holds = |id: &DefId| match self.ends[id.0 as usize] {
            Some(end) => span.end <= end,
            None => self.all[id.0 as usize].lines.encloses(route.lines),
        };
        let parent = self.open().find(holds);
        let test = parent.is_some_and(|id| self.all[id.0 as usize].test);
        let id = self.push(Definition { parent, test, ..route }, Some(span.end));
        self.route_ids.push(id);
    }

    fn push_other(&mut self, definition: Definition) {
        let own = definition.parent.map(|id| self.other_ids[id.0 as usize]);
        let holds = |id: &DefId| {
            self.ends[id.0 as usize].is_some_and(|end| definition.signature.start < end)
        };
        let route = self.open().take_while(|id| Some(*id) != own).find(holds);
        // A field that a method assigns must stay that method's.
        let parent = if definition.kind == Kind::Field { own } else { route.or(own) };
        let id = self.push(Definition { parent, ..definition }, None);
        self.other_ids.push(id);
    }

    fn push(&mut self, mut definition: Definition, end: Option<u32>) -> DefId {
        if self.lineage(definition.parent).count() > MAX_DEPTH {
            definition.parent = None;
        }
        self.all.push(definition);
        self.ends.push(end);
        DefId(self.all.len() as u32 - 1)
    }

    /// The last definition, then those around it.
    fn open(&self) -> impl Iterator<Item = DefId> {
        self.lineage(self.all.len().checked_sub(1).map(|last| DefId(last as u32)))
    }

    fn lineage(&self, first: Option<DefId>) -> impl Iterator<Item = DefId> {
        std::iter::successors(first, |id| self.all[id.0 as usize].parent)
    }
}

/// Adds the references that `Mod.NotesController.create` would be if the code spelled it out.
fn refer(facts: &mut Facts, member: &str, route: DefId, names: &mut Interner<'_>) {
    let without_namespace = member.rsplit('\\').next().unwrap_or(member);
    let parts: Vec<_> = without_namespace.split('.').collect();
    let mut receiver = None;
    for (place, part) in parts.iter().enumerate() {
        let is_method = place + 1 == parts.len();
        facts.references.push(Reference {
            name: names.id((*part).to_owned()),
            usage: if is_method { Usage::Call } else { Usage::Type },
            line: facts.definition(route).line,
            within: Some(route),
            receiver,
            arguments: None,
            slot: None,
            quoted: false,
            has_other_this: false,
        });
        receiver = Some(ValueId(facts.values.len() as u32));
        facts.values.push(Value::Reference(RefId(facts.references.len() as u32 - 1)));
    }
}

fn sort_references(facts: &mut Facts) {
    let mut order: Vec<_> = std::mem::take(&mut facts.references).into_iter().enumerate().collect();
    order.sort_by_key(|(_, reference)| reference.line);
    let mut new_ids = vec![RefId(0); order.len()];
    for (new, (old, reference)) in (0..).zip(order) {
        new_ids[old] = RefId(new);
        facts.references.push(reference);
    }
    let in_values = facts.values.iter_mut().filter_map(|value| match value {
        Value::Reference(id) => Some(id),
        _ => None,
    });
    for id in in_values.chain(facts.arguments.iter_mut().map(|(id, _)| id)) {
        *id = new_ids[id.0 as usize];
    }
}

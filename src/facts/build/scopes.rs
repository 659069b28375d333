//! Lexical scope: which local variable, if any, a name at some place stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::Outline;
use super::layout::Nest;
use super::marks::{Local, Marks};
use crate::facts::Usage;
use crate::facts::rules::Mark;
use crate::lang::Kind;
use crate::span::Span;

/// The scopes of a file. The first is the file itself.
pub(super) struct Scopes {
    nest: Nest,
    /// Whether variables in each are local, as opposed to members of a file, module or type.
    is_local: Vec<bool>,
}

struct ScopeSpan {
    span: Span,
    is_local: bool,
}

impl Scopes {
    pub(super) fn new(marks: &Marks<'_>) -> Self {
        let blocks =
            marks.with(Mark::Scope).map(|node| ScopeSpan { span: node.span(), is_local: true });
        let definitions = marks.definitions.iter().filter_map(|defined| {
            let is_local = defined.kind.is_callable() || defined.kind == Kind::Macro;
            let span = Span { start: defined.node.span().start, end: defined.last.span().end };
            (is_local || defined.kind.is_type() || defined.kind == Kind::Module)
                .then_some(ScopeSpan { span, is_local })
        });
        // The body of a module or type may be the same kind of block as a function's.
        let bodies = marks
            .definitions
            .iter()
            .filter(|defined| defined.kind.is_type() || defined.kind == Kind::Module);
        let bodies =
            bodies.filter_map(|defined| defined.body.filter(|body| marks.has(*body, Mark::Scope)));
        let bodies = bodies.map(|body| ScopeSpan { span: body.span(), is_local: false });
        let mut all: Vec<_> = blocks.chain(definitions).chain(bodies).collect();
        all.push(ScopeSpan { span: Span { start: 0, end: u32::MAX }, is_local: false });
        all.sort_unstable_by_key(|ScopeSpan { span, is_local }| {
            (span.start, std::cmp::Reverse(span.end), *is_local)
        });
        all.dedup_by_key(|scope| scope.span);
        let mut nest = Nest::default();
        all.iter().for_each(|scope| nest.push(scope.span));
        Self { nest, is_local: all.into_iter().map(|scope| scope.is_local).collect() }
    }

    /// The local scope that this span stands in, if it does.
    pub(super) fn around(&self, inner: Span) -> Option<Span> {
        let scope = self.enclosing(inner)?;
        self.is_local[scope as usize].then(|| self.nest.span(scope))
    }

    /// The innermost scope that is wider than this span.
    fn enclosing(&self, inner: Span) -> Option<u32> {
        let is_wider =
            |id: &u32| self.nest.span(*id) != inner && self.nest.span(*id).encloses(inner);
        self.nest.around(inner.start).find(is_wider)
    }

    pub(super) fn is_local_at(&self, offset: u32) -> bool {
        self.nest.around(offset).next().is_none_or(|scope| self.is_local[scope as usize])
    }
}

/// The bindings of each name in each scope, in the order in which they take effect.
pub(super) struct Bindings<'m, 'a> {
    scopes: &'m Scopes,
    locals: &'m [Local<'a>],
    hoists: bool,
    by_name: FxHashMap<&'a str, Vec<Binding>>,
    /// The name of each function, with the scope that it is defined in.
    functions: FxHashSet<(&'a str, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Binding {
    scope: u32,
    from: u32,
    local: u32,
}

/// The binding that holds at some place. Both numbers are places in `Marks::locals`.
#[derive(Clone, Copy)]
pub(super) struct InForce {
    pub(super) local: u32,
    /// The binding before it in the same scope.
    pub(super) before: Option<u32>,
    /// Whether there are yet more before that one.
    pub(super) has_earlier: bool,
    /// Whether a function of that name is defined in its scope, as before `load = cached(load)`, or
    /// in a scope between it and the place.
    pub(super) rivals_function: bool,
}

impl<'m, 'a> Bindings<'m, 'a> {
    pub(super) fn new(marks: &'m Marks<'a>, outline: &'m Outline<'a>) -> Self {
        let scopes = &outline.scopes;
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, local) in marks.locals.iter().enumerate() {
            let scope = scopes.nest.around(local.name.span().start).next().unwrap_or(0);
            let parts = [
                Some(local.name),
                local.holds.declared,
                local.holds.value,
                local.holds.elements,
                local.after,
            ];
            let from = parts.into_iter().flatten().map(|node| node.span().end).max();
            let from = if local.is_type { 0 } else { from.unwrap_or(0) };
            by_name.entry(local.name.text()).or_default().push(Binding {
                scope,
                from,
                local: place as u32,
            });
        }
        by_name.values_mut().for_each(|bindings| bindings.sort_unstable());
        let hoists = marks.language.hoists;
        let mut functions = FxHashSet::default();
        for (id, source) in (0..).zip(&outline.sources) {
            let definition = &outline.definitions[id as usize];
            if hoists && definition.kind == Kind::Function && by_name.contains_key(source.name) {
                let scope = scopes.enclosing(outline.nest.span(id));
                functions.extend(scope.map(|scope| (source.name, scope)));
            }
        }
        Self { scopes, locals: &marks.locals, hoists, by_name, functions }
    }

    /// The local that a name at this offset stands for. A use as a type can only be a type parameter.
    pub(super) fn find(&self, name: &str, offset: u32, usage: Usage) -> Option<InForce> {
        let bindings = self.by_name.get(name)?;
        let mut rivals_function = false;
        let found = self.scopes.nest.around(offset).find_map(|scope| {
            rivals_function |= self.functions.contains(&(name, scope));
            let from_scope = &bindings[bindings.partition_point(|binding| binding.scope < scope)..];
            let own = &from_scope[..from_scope.partition_point(|binding| binding.scope == scope)];
            let passed = &own[..own.partition_point(|binding| binding.from <= offset)];
            let (binding, before) = match passed {
                [] if self.hoists => (own.first()?, None),
                [] => return None,
                [only] => (only, None),
                [.., before, last] => (last, Some(before.local)),
            };
            let has_earlier = passed.len() > 2;
            Some(InForce { local: binding.local, before, has_earlier, rivals_function })
        });
        found.filter(|found| usage != Usage::Type || self.locals[found.local as usize].is_type)
    }
}

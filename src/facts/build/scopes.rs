//! Lexical scope: which local variable, if any, a name at some place stands for.

use rustc_hash::FxHashMap;

use super::layout::Nest;
use super::marks::{Local, Marks};
use crate::facts::rules::Mark;
use crate::lang::Kind;
use crate::span::Span;

/// The scopes of a file. The first is the file itself.
pub(super) struct Scopes {
    nest: Nest,
    /// Whether variables in each are local, as opposed to members of a file, module or type.
    is_local: Vec<bool>,
}

impl Scopes {
    pub(super) fn new(marks: &Marks<'_>) -> Self {
        let blocks = marks.with(Mark::Scope).map(|node| (node.span(), true));
        let definitions = marks.definitions.iter().filter_map(|it| {
            let is_local = it.kind.is_callable() || it.kind == Kind::Macro;
            let span = Span { start: it.node.span().start, end: it.last.span().end };
            (is_local || it.kind.is_type() || it.kind == Kind::Module).then_some((span, is_local))
        });
        // The body of a module or type may be the same kind of block as a function's.
        let bodies =
            marks.definitions.iter().filter(|it| it.kind.is_type() || it.kind == Kind::Module);
        let bodies = bodies.filter_map(|it| it.body.filter(|body| marks.has(*body, Mark::Scope)));
        let mut all: Vec<_> =
            blocks.chain(definitions).chain(bodies.map(|it| (it.span(), false))).collect();
        all.push((Span { start: 0, end: u32::MAX }, false));
        all.sort_unstable_by_key(|(span, is_local)| {
            (span.start, std::cmp::Reverse(span.end), *is_local)
        });
        all.dedup_by_key(|(span, _)| *span);
        let mut nest = Nest::default();
        all.iter().for_each(|(span, _)| nest.push(*span));
        Self { nest, is_local: all.into_iter().map(|(_, is_local)| is_local).collect() }
    }

    /// The local scope that this span stands in, if it does.
    pub(super) fn around(&self, inner: Span) -> Option<Span> {
        let is_wider =
            |id: &u32| self.nest.span(*id) != inner && self.nest.span(*id).encloses(inner);
        let scope = self.nest.around(inner.start).find(is_wider)?;
        self.is_local[scope as usize].then(|| self.nest.span(scope))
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
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Binding {
    scope: u32,
    from: u32,
    local: u32,
}

impl<'m, 'a> Bindings<'m, 'a> {
    pub(super) fn new(marks: &'m Marks<'a>, scopes: &'m Scopes) -> Self {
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
            let from = from.filter(|_| !local.is_type).unwrap_or(0);
            by_name.entry(local.name.text()).or_default().push(Binding {
                scope,
                from,
                local: place as u32,
            });
        }
        by_name.values_mut().for_each(|bindings| bindings.sort_unstable());
        Self { scopes, locals: &marks.locals, hoists: marks.language.hoists, by_name }
    }

    /// The place in `Marks::locals` of the binding in force, then of the one before it in its scope.
    pub(super) fn find(
        &self,
        name: &str,
        offset: u32,
        only_types: bool,
    ) -> Option<(u32, Option<u32>)> {
        let bindings = self.by_name.get(name)?;
        let found = self.scopes.nest.around(offset).find_map(|scope| {
            let first = bindings.partition_point(|it| it.scope < scope);
            let own = &bindings[first..];
            let own = &own[..own.partition_point(|it| it.scope == scope)];
            match &own[..own.partition_point(|it| it.from <= offset)] {
                [] => own.first().filter(|_| self.hoists).map(|it| (it.local, None)),
                [only] => Some((only.local, None)),
                [.., before, last] => Some((last.local, Some(before.local))),
            }
        });
        found.filter(|(local, _)| !only_types || self.locals[*local as usize].is_type)
    }
}

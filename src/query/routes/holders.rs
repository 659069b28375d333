//! Picks out the routers that one definition holds, returns or takes.

use crate::lang::frameworks::{RouterRef, Routing};
use crate::query::target::Symbol;
use crate::source::FileId;
use crate::span::Lines;

/// A definition, or a file as a whole, under the name that its file's routing knows it by.
pub(super) struct RouterHolder {
    pub(super) file: FileId,
    pub(super) name: String,
    /// They tell it from namesakes in its file, such as the `routes` of two inline modules.
    pub(super) lines: Option<Lines>,
}

impl RouterHolder {
    pub(super) fn of(symbol: &Symbol) -> Self {
        let lines = Some(symbol.definition().lines);
        Self { file: symbol.file, name: symbol.name().to_owned(), lines }
    }

    pub(super) fn whole_file(file: FileId) -> Self {
        Self { file, name: "default".to_owned(), lines: None }
    }

    /// Those under its name in one of the routing's lists. If some are written in it, only those.
    pub(super) fn routers<'a>(
        &self,
        routing: &Routing,
        list: &'a [(String, RouterRef)],
    ) -> Vec<&'a RouterRef> {
        let named = list.iter().filter(|(name, _)| *name == self.name);
        let mut routers: Vec<_> = named.map(|(_, router)| router).collect();
        let is_inside = |router: &&RouterRef| {
            let line = match router {
                RouterRef::Own(place) => routing.routers.get(*place as usize).map(|own| own.line),
                RouterRef::Value(mention) => Some(mention.line),
                _ => None,
            };
            self.lines.zip(line).is_some_and(|(lines, line)| lines.contains(line))
        };
        if routers.iter().any(is_inside) {
            routers.retain(is_inside);
        }
        routers
    }
}

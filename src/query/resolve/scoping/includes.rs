//! Files include one another's text, and a linker joins the rest: C, C++ and Objective-C.

use super::proximity::{
    included, includes, is_around, may_be_declared_apart, may_have_parts_elsewhere, nearest,
};
use super::{NameUse, Strategy, is_top_level};
use crate::facts::{Definition, Form};
use crate::lang::Kind;
use crate::lang::scoping::Includes;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{IfEmpty, Meaning, Meanings, symbols};
use crate::query::resolve::names::have_one_full_name;
use crate::query::target::Symbol;

impl Strategy for Includes {
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        let anywhere = || Meaning::any_of(self.anywhere(resolver, used));
        resolver.in_scopes(used, used.scopes()).if_empty(|| {
            let own = resolver.declared_in(used.at_top());
            if own.is_empty() || symbols(&own).any(may_have_parts_elsewhere) {
                return anywhere().if_empty(|| own);
            }
            own
        })
    }

    /// An enumeration's constants are named without it.
    fn is_open_scope(&self, scope: &Definition) -> bool {
        scope.form == Form::Namespace || scope.kind == Kind::Enum
    }

    /// `struct stat` and the function `stat` stand side by side.
    fn values_hide_types(&self) -> bool {
        true
    }

    fn has_qualified_names(&self) -> bool {
        self.has_namespaces
    }

    /// Namespaces may be opened again, and a type may be declared ahead.
    fn are_one_type(&self, _: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        let may_repeat = one.definition().kind == Kind::Module
            || [one, other].iter().any(|symbol| symbol.definition().form == Form::Declaration);
        may_repeat && have_one_full_name(one, other)
    }

    fn may_be_one(&self, resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        may_be_declared_apart(resolver, one, other)
    }
}

impl Includes {
    fn anywhere(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Vec<Symbol> {
        let NameUse { file, kind, .. } = used;
        let is_in_scope = |symbol: &Symbol| {
            let kind = symbol.definition().kind;
            is_top_level(symbol)
                || (kind.is_type() && !self.has_namespaces)
                || (!kind.is_callable() && is_around(symbol, used))
        };
        let namesakes = resolver.files.namesakes(used.name, &file.facts);
        let is_visible =
            |symbol: &&Symbol| is_in_scope(symbol) && self.is_linked(resolver, file, symbol);
        let visible: Vec<_> = namesakes.iter().filter(is_visible).cloned().collect();
        let around = kind.pick(visible.iter().filter(|symbol| is_around(symbol, used)).cloned());
        let mut found = nearest(resolver, file, around.if_empty(|| kind.pick(visible.clone())));

        // An included prototype shows that a macro which is not included is someone else's.
        let is_macro = |symbol: &Symbol| symbol.definition().kind == Kind::Macro;
        if found.iter().any(is_macro) && !found.iter().all(is_macro) {
            let included = included(resolver, file);
            let is_included = |symbol: &Symbol| included.binary_search(&symbol.file).is_ok();
            let mut prototypes =
                visible.iter().filter(|symbol| symbol.definition().form == Form::Declaration);
            if prototypes.any(is_included) {
                found.retain(|symbol| !is_macro(symbol) || is_included(symbol));
            }
        }
        found
    }

    /// Whether a definition can be used from this file. A `static` function cannot from another:
    ///
    /// ```text
    /// a.c: static void init(void);    b.c: init();  // not a.c's
    /// ```
    fn is_linked(&self, resolver: &Resolver<'_>, file: &ParsedFile, symbol: &Symbol) -> bool {
        let Definition { private, kind, .. } = *symbol.definition();
        let has_linkage = kind.is_callable() || matches!(kind, Kind::Variable | Kind::Module);
        let extension = resolver.files.path(symbol.file).rsplit(|byte| *byte == b'.').next();
        (has_linkage && !private)
            || symbol.file == file.id
            || self.headers.iter().any(|header| Some(header.as_bytes()) == extension)
            || includes(resolver, file.id).contains(&symbol.file)
            // An included source file sees what the file around it defines.
            || includes(resolver, symbol.file).contains(&file.id)
    }
}

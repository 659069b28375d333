//! An application's routes, each with its whole path and its handler. What each framework's code
//! means is decided in `lang`; this joins what the files say.

mod folders;
mod holders;
mod mentions;
mod named;
mod pattern;
mod prefixes;
mod request;
mod tests_by_route;

pub(crate) use named::{Named, named_in};
pub(crate) use request::{HttpRequest, handlers, no_such_route, serving};
pub(crate) use tests_by_route::requesting;

use rayon::prelude::*;

use super::Reader;
use super::target::{self, Symbol};
use crate::error::Result;
use crate::facts::DefId;
use crate::lang::frameworks::{Handler, UNKNOWN, joined};
use crate::source::{FileId, Role, display_path};
use prefixes::Prefixes;

#[derive(Clone)]
pub(crate) struct Route {
    pub(crate) method: String,
    /// With its prefixes. A part that could not be worked out reads `{?}` or `{?name}`.
    pub(crate) path: String,
    pub(crate) file: FileId,
    pub(crate) line: u32,
    /// The definition that declares it, or that it decorates.
    pub(crate) site: Option<Symbol>,
    pub(crate) handler: Handler,
    pub(crate) role: Role,
}

impl Route {
    /// `GET /items/{id}`, which is also a target after `#`.
    pub(crate) fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// As the route spells it. `None` for a handler with no name.
    pub(crate) fn handler_name(&self) -> Option<String> {
        match &self.handler {
            Handler::Decorated => self.site.as_ref().map(|site| site.facts.qualified(site.id)),
            Handler::Inline => None,
            Handler::Named(mention) => Some(mention.name.clone()),
            Handler::Member(member) => Some(member.clone()),
        }
    }
}

/// The routes of the files that have a wanted role: source first, then by file and line.
pub(crate) fn all(
    reader: &Reader<'_>,
    is_wanted: impl Fn(Role) -> bool + Sync,
) -> Result<Vec<Route>> {
    let catalog = reader.catalog()?;
    let role = |file| Role::of(catalog.snapshot().path(file));
    let mut files = catalog.files_routing()?;
    files.retain(|file| is_wanted(role(*file)));
    let facts: Vec<_> = files.par_iter().map(|file| catalog.facts(*file)).collect::<Result<_>>()?;
    let files =
        files.into_iter().zip(facts).filter_map(|(file, facts)| Some((file, facts?))).collect();

    let prefixes = Prefixes::new(catalog, &files)?;
    let mut routes = folders::routes(catalog, &is_wanted)?;
    for (&file, facts) in &files {
        for route in facts.routing.iter().flat_map(|routing| &routing.routes) {
            let id = Some(DefId(route.definition))
                .filter(|id| (id.0 as usize) < facts.definitions.len());
            // A component's own directive belongs to no definition inside it.
            let id = id.or(facts.has_component().then_some(DefId(0)));
            let site = id.map(|id| Symbol { file, facts: facts.clone(), id });
            let own_path = prefixes.with_constants(file, &route.path, route.line)?;
            for prefix in prefixes.of(file, &route.router)? {
                routes.push(Route {
                    method: route.method.clone(),
                    path: rooted(&joined(&prefix, &own_path)),
                    file,
                    line: route.line,
                    site: site.clone(),
                    handler: route.handler.clone(),
                    role: role(file),
                });
            }
        }
    }
    routes.sort_by_key(|route| (route.role, route.file, route.line));
    Ok(routes)
}

/// Starts with a slash, or with an unknown part. A constant may have brought a second slash.
fn rooted(path: &str) -> String {
    let is_rooted = path.starts_with('/') || path.starts_with(&UNKNOWN[..2]);
    let path = path.replace("//", "/");
    if is_rooted { path } else { format!("/{path}") }
}

/// The routes that some files declare.
pub(crate) struct RouteList {
    pub(crate) routes: Vec<ListedRoute>,
}

pub(crate) struct ListedRoute {
    pub(crate) route: Route,
    /// The path of its file.
    pub(crate) path: String,
    /// A target for its handler, if that was asked for and found.
    pub(crate) handler: Option<String>,
}

/// With no paths, those of the whole snapshot but for its tests and vendored code.
pub(crate) fn list(
    reader: &Reader<'_>,
    paths: &[String],
    with_handlers: bool,
) -> Result<RouteList> {
    let mut named = Vec::new();
    for typed in paths {
        named.extend(target::file_ids(reader, typed)?);
    }
    named.sort_unstable();
    let mut routes =
        all(reader, |role| !paths.is_empty() || !matches!(role, Role::Test | Role::Vendored))?;
    routes.retain(|route| paths.is_empty() || named.binary_search(&route.file).is_ok());

    let snapshot = reader.catalog()?.snapshot();
    let mut found = if with_handlers { handlers(reader, &routes)? } else { Vec::new() }.into_iter();
    let listed = routes.into_iter().map(|route| {
        let handler = found.next().and_then(|symbols| symbols.into_iter().next());
        ListedRoute {
            path: display_path(snapshot.path(route.file)).into_owned(),
            handler: handler.map(|symbol| {
                target::shortest(snapshot.path(symbol.file), &symbol.facts, symbol.id)
            }),
            route,
        }
    });
    Ok(RouteList { routes: listed.collect() })
}

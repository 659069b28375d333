//! From a request, as a log or a browser shows it, to the routes that serve it and their handlers.

use super::{Route, mentions, pattern};
use crate::error::{Error, Result};
use crate::facts::{DefId, Facts, Form};
use crate::lang::frameworks::{ANY, Handler, METHODS, Mention, UNKNOWN, joined};
use crate::query::Reader;
use crate::query::resolve::Resolver;
use crate::query::target::{Namesakes, Symbol};
use crate::source::{Role, display_path};

const OFFERS: usize = 3;

/// `GET /items/7`, `/items/7` or `GET https://shop.example/items/7?full=1`.
pub(crate) struct HttpRequest<'a> {
    /// In capitals. `None` asks for every method.
    method: Option<String>,
    path: &'a str,
}

impl<'a> HttpRequest<'a> {
    pub(crate) fn parse(typed: &'a str) -> Option<Self> {
        let (method, address) = match typed.trim().split_once(' ') {
            Some((method, address)) => (Some(method.to_ascii_uppercase()), address.trim_start()),
            None => (None, typed.trim()),
        };
        let is_method = |word: &str| METHODS.contains(&word) || word == ANY || word == "WS";
        let address = address.split_once(" HTTP/").map_or(address, |(address, _)| address);
        let path = match address.strip_prefix("https://").or(address.strip_prefix("http://")) {
            Some(rest) => rest.find('/').map_or("/", |slash| &rest[slash..]),
            None => address,
        };
        // A `?` in a route's own syntax is followed by no `name=`.
        let query = path
            .match_indices('?')
            .find(|(at, _)| !path[..*at].ends_with('{') && path[*at..].contains('='));
        let path = query.map_or(path, |(at, _)| &path[..at]);
        let is_path = (path.starts_with('/') || path.starts_with("{?")) && path.len() <= 2048;
        (is_path && method.as_deref().is_none_or(is_method)).then_some(Self { method, path })
    }

    fn takes(&self, served: &str) -> bool {
        self.method.as_deref().is_none_or(|method| {
            method == served
                || served == ANY
                || method == ANY
                || (method, served) == ("HEAD", "GET")
        })
    }

    /// The definitions of one file's routes that fit it best, whatever prefixes they have.
    pub(crate) fn within(&self, facts: &Facts) -> Vec<DefId> {
        let routes = facts.routing.iter().flat_map(|routing| &routing.routes);
        let fitting = routes.filter(|route| self.takes(&route.method)).filter_map(|route| {
            let id = facts.definition_ids().nth(route.definition as usize)?;
            Some((pattern::fit(&joined(UNKNOWN, &route.path), self.path)?, id))
        });
        let fitting: Vec<_> = fitting.collect();
        let best = fitting.iter().map(|(fit, _)| *fit).max();
        let mut ids: Vec<_> =
            fitting.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, id)| id).collect();
        ids.dedup();
        ids
    }

    /// The routes that fit it best, among those of the first role that has any.
    pub(crate) fn best<'r>(&self, routes: &'r [Route]) -> Vec<&'r Route> {
        // Rails serves `/stories/7.json` by the route of `/stories/7`.
        let without_format = self.path.rsplit_once('.').map(|(path, _)| path);
        let fit = |route: &Route| {
            let as_typed = pattern::fit(&route.path, self.path);
            match (without_format, &route.handler) {
                (Some(path), Handler::Member(_)) => as_typed.max(pattern::fit(&route.path, path)),
                _ => as_typed,
            }
        };
        let rank = |route: &'r Route| {
            let fit = fit(route).filter(|fit| !fit.is_mere_guess(&route.path))?;
            Some(((std::cmp::Reverse(route.role), fit), route))
        };
        let fitting: Vec<_> =
            routes.iter().filter(|route| self.takes(&route.method)).filter_map(rank).collect();
        let best = fitting.iter().map(|(rank, _)| *rank).max();
        fitting
            .into_iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|(_, route)| route)
            .collect()
    }
}

/// The handlers of the routes that fit a request best, then the definitions that declare them.
pub(crate) fn serving(
    reader: &Reader<'_>,
    routes: &[Route],
    request: &HttpRequest<'_>,
) -> Result<Vec<Symbol>> {
    let best: Vec<_> = request.best(routes).into_iter().cloned().collect();
    let mut symbols = handlers(reader, &best)?.concat();
    symbols.extend(best.into_iter().filter_map(|route| route.site));
    let mut seen = rustc_hash::FxHashSet::default();
    symbols.retain(|symbol| seen.insert((symbol.file, symbol.id)));
    Ok(symbols)
}

/// The definitions that handle each route. None for a handler that lies outside the snapshot.
pub(crate) fn handlers(reader: &Reader<'_>, routes: &[Route]) -> Result<Vec<Vec<Symbol>>> {
    let catalog = reader.catalog()?;
    let (mut members, mut names) = (Vec::new(), Vec::new());
    for route in routes {
        match &route.handler {
            Handler::Member(member) => {
                let (_, member) = split_namespace(member);
                members.push(member);
            }
            Handler::Named(mention) => names.push(mention.name.as_str()),
            Handler::Decorated | Handler::Inline => {}
        }
    }
    catalog.files_defining(&names)?;
    let (namesakes, resolver) = (Namesakes::new(reader, &members)?, Resolver::new(catalog));
    let of_route = |route: &Route| {
        let Some(site) = &route.site else { return Ok(Vec::new()) };
        let meant = |mention: &Mention| mentions::meant(&resolver, site.file, &site.facts, mention);
        match &route.handler {
            // An interface may declare the route that another class serves.
            Handler::Decorated if site.definition().form == Form::Declaration => {
                let implementers = resolver.implementers(std::slice::from_ref(site))?;
                let serving = implementers.into_iter().map(|found| found.symbol);
                Ok(serving.chain([site.clone()]).collect())
            }
            Handler::Decorated | Handler::Inline => Ok(vec![site.clone()]),
            Handler::Named(mention) => meant(mention),
            Handler::Member(member) => {
                // The reference knows imports and base classes, and the name serves without them.
                let (namespace, member) = split_namespace(member);
                let name = member.rsplit('.').next().unwrap_or(member);
                let is_inside =
                    |symbol: &Symbol| format!("\\{}", package(symbol)).ends_with(&namespace);
                let mut found = meant(&Mention::last_on_line(name, route.line))?;
                found.retain(is_inside);
                if found.is_empty() {
                    found = namesakes.of(member);
                    found.retain(|symbol| {
                        symbol.facts.qualified(symbol.id) == member && is_inside(symbol)
                    });
                }
                // A name that no namespace precedes most likely lies in the outermost.
                found.sort_by_key(|symbol| package(symbol).len());
                Ok(found)
            }
        }
    };
    routes.iter().map(of_route).collect()
}

/// `\Api` and `Notes.create`, of `Api\Notes.create`. The first is empty if there is no namespace.
fn split_namespace(member: &str) -> (String, &str) {
    match member.rsplit_once('\\') {
        Some((namespace, rest)) => (format!("\\{namespace}"), rest),
        None => (String::new(), member),
    }
}

fn package(symbol: &Symbol) -> &str {
    symbol.facts.package.map_or("", |name| symbol.facts.name(name))
}

/// The error for a request that no route serves, with the routes that come closest.
pub(crate) fn no_such_route(reader: &Reader<'_>, typed: &str, request: &HttpRequest<'_>) -> Error {
    let routes = match super::all(reader, |role| role != Role::Vendored) {
        Ok(routes) => routes,
        Err(error) => return error,
    };
    if let Some(route) = request.best(&routes).first()
        && let Ok(catalog) = reader.catalog()
    {
        let path = display_path(catalog.snapshot().path(route.file));
        return Error::not_found(format!("`{}` has no definition of its own", route.name()))
            .hint(format!("it is the file {path}"));
    }
    let error = Error::not_found(format!("no route serves `{typed}`"));
    if routes.is_empty() {
        return error
            .hint("no framework's routes were found here; `search` finds where the text occurs");
    }
    let mut closest = HttpRequest { method: None, path: request.path }.best(&routes);
    if closest.is_empty() {
        let likeness = |route: &Route| strsim::sorensen_dice(&route.path, request.path);
        closest = routes.iter().collect();
        closest.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
    }
    let offers: Vec<_> =
        closest.iter().take(OFFERS).map(|route| format!("'#{}'", route.name())).collect();
    let may_serve = |route: &&Route| {
        request.takes(&route.method) && pattern::fit(&route.path, request.path).is_some()
    };
    let unknown = routes.iter().find(may_serve).map(|route| {
        format!("; a route whose path is not known may serve it, such as '#{}'", route.name())
    });
    error.hint(format!(
        "closest: {}{}; `symbols --kind route` lists all {}",
        offers.join(" "),
        unknown.unwrap_or_default(),
        routes.len()
    ))
}

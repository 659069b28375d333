//! Finds the routes that a question or a search pattern names by a request.

use std::sync::LazyLock;

use regex::Regex;

use super::{HttpRequest, Route};
use crate::error::Result;
use crate::query::Reader;
use crate::query::target;
use crate::source::{FileId, Role, display_path};

/// The most requests of a text that are looked up, and the most routes that are given.
const MOST_REQUESTS: usize = 8;
const MOST_ROUTES: usize = 4;

static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    let method = "(?:(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) )?";
    Regex::new(&format!(
        r#"(?:^|[\s"'`(])({method}(?:https?://[^/\s]+)?/[\w~:{{}}<>\[\]/.-]*[\w}}>\]])"#
    ))
    .expect("a constant pattern")
});

pub(crate) struct Named {
    pub(crate) route: Route,
    /// For its handler, or else for what declares it.
    pub(crate) target: String,
    /// Where the code that serves it begins.
    pub(crate) file: FileId,
    pub(crate) line: u32,
}

/// A route that takes any path serves every stray one, so a route must spell a word of the request.
pub(crate) fn named_in(reader: &Reader<'_>, text: &str) -> Result<Vec<Named>> {
    if !text.contains('/') {
        return Ok(Vec::new());
    }
    let typed = REQUEST.captures_iter(text).filter_map(|found| found.get(1));
    let requests: Vec<_> =
        typed.filter_map(|typed| HttpRequest::parse(typed.as_str())).take(MOST_REQUESTS).collect();
    if requests.is_empty() {
        return Ok(Vec::new());
    }
    let all = super::all(reader, |role| role == Role::Source)?;
    let spells_word = |route: &&Route| {
        route.path.split('/').any(|segment| segment.starts_with(char::is_alphabetic))
    };
    let best = requests.iter().flat_map(|request| request.best(&all)).filter(spells_word);
    let routes: Vec<_> = best.take(MOST_ROUTES).cloned().collect();
    let (handlers, snapshot) = (super::handlers(reader, &routes)?, reader.catalog()?.snapshot());
    let named = routes.into_iter().zip(handlers).map(|(route, handlers)| {
        let handler = handlers.into_iter().next();
        let (file, line) = match &handler {
            Some(symbol) => (symbol.file, symbol.definition().line),
            None => (route.file, route.line),
        };
        let handler = handler.or(route.site.clone());
        let target = match &handler {
            Some(symbol) => target::shortest(snapshot.path(symbol.file), &symbol.facts, symbol.id),
            None => display_path(snapshot.path(route.file)).into_owned(),
        };
        Named { route, target, file, line }
    });
    Ok(named.collect())
}

//! Offers the tests that request a route which changed code serves.

use std::collections::BTreeMap;

use bstr::BString;

use crate::error::Result;
use crate::lang::frameworks::Handler;
use crate::query::Reader;
use crate::query::routes::{self, Route};
use crate::query::target::Symbol;
use crate::source::{FileId, Role};

/// How many routes of one diff have their tests sought.
const MOST_ROUTES: usize = 40;

pub(super) struct RoutedTests<'a, 'r> {
    reader: &'a Reader<'r>,
    routes: Vec<Route>,
    /// By a route's place in `routes`.
    known: BTreeMap<usize, Vec<FileId>>,
}

impl<'a, 'r> RoutedTests<'a, 'r> {
    pub(super) fn new(reader: &'a Reader<'r>) -> Result<Self> {
        let routes = routes::all(reader, |role| role == Role::Source)?;
        Ok(Self { reader, routes, known: BTreeMap::new() })
    }

    /// The tests of the routes that one of these definitions declares or handles.
    pub(super) fn of(&mut self, symbols: &[Symbol]) -> Result<Vec<BString>> {
        let mut files = Vec::new();
        for (place, route) in self.routes.iter().enumerate() {
            if !self.is_served_by(route, symbols)? {
                continue;
            }
            if !self.known.contains_key(&place) && self.known.len() < MOST_ROUTES {
                self.known.insert(place, routes::requesting(self.reader, &self.routes, route)?);
            }
            files.extend(self.known.get(&place).into_iter().flatten());
        }
        let snapshot = self.reader.catalog()?.snapshot();
        Ok(files.into_iter().map(|file| snapshot.path(file).into()).collect())
    }

    fn is_served_by(&self, route: &Route, symbols: &[Symbol]) -> Result<bool> {
        let name = match &route.handler {
            Handler::Decorated | Handler::Inline => {
                return Ok(route.site.as_ref().is_some_and(|site| symbols.contains(site)));
            }
            Handler::Named(mention) => mention.name.as_str(),
            Handler::Member(member) => member.rsplit('.').next().unwrap_or(member),
        };
        if !symbols.iter().any(|symbol| symbol.name() == name) {
            return Ok(false);
        }
        let handlers = routes::handlers(self.reader, std::slice::from_ref(route))?.concat();
        Ok(handlers.iter().any(|handler| symbols.contains(handler)))
    }
}

//! Lays out routes under the files that declare them, and beside a search for their paths.

use std::fmt::Write;

use serde_json::json;

use super::text::{counted, harmless};
use super::{Answer, Budget, Outcome, Rows};
use crate::query::routes::{ListedRoute, Named, RouteList};

const NONE: &str =
    "no routes: no framework that speedread knows declares any here; `search` finds a path's text";

impl Answer for RouteList {
    fn text(&self, budget: Budget) -> String {
        if self.routes.is_empty() {
            return format!("{NONE}\n");
        }
        let fitted = budget.largest(self.routes.len(), |shown| self.layout(shown));
        fitted.map_or_else(
            || format!("{} not shown\n", counted(self.routes.len(), "route")),
            |(_, text)| text,
        )
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        for ListedRoute { route, path, handler } in &self.routes {
            let lines = route.site.as_ref().map(|site| site.definition().lines);
            rows.push(&json!({
                "path": path,
                "name": route.name(),
                "qualified": route.name(),
                "kind": "route",
                "start": lines.map_or(route.line, |lines| lines.start),
                "end": lines.map_or(route.line, |lines| lines.end),
                "signature": route.name(),
                "method": route.method,
                "route": route.path,
                "handler": handler,
            }));
        }
        if self.routes.is_empty() {
            rows.notes.push(NONE.to_owned());
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.routes.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl RouteList {
    fn layout(&self, shown: usize) -> String {
        let (mut text, mut last_path) = (String::new(), "");
        for ListedRoute { route, path, .. } in &self.routes[..shown] {
            if std::mem::replace(&mut last_path, path) != path {
                let _ = writeln!(text, "==> {path}");
            }
            let handler = route.handler_name().filter(|name| *name != route.method);
            let handler = handler.map(|name| format!(" → {name}")).unwrap_or_default();
            let _ = writeln!(text, "{}\t{}", route.line, harmless(&(route.name() + &handler)));
        }
        if let Some(next) = self.routes.get(shown) {
            let left = counted(self.routes.len() - shown, "route");
            let _ = writeln!(
                text,
                "{left} not shown, from {}:{} on: name a file or folder",
                next.path, next.route.line
            );
        }
        text
    }
}

/// An answer, after the routes that its pattern names. No line may spell a route's whole path.
pub(crate) struct WithRoutes<'a> {
    pub(crate) routes: Vec<Named>,
    pub(crate) answer: &'a dyn Answer,
}

impl Answer for WithRoutes<'_> {
    fn text(&self, budget: Budget) -> String {
        let lines: String = self.notes().map(|note| note + "\n").collect();
        let lines = if budget.share(25).holds(&lines) { lines } else { String::new() };
        lines.clone() + &self.answer.text(budget.less(&lines))
    }

    fn rows(&self, budget: Budget) -> Rows {
        let mut rows = self.answer.rows(budget);
        rows.notes.extend(self.notes());
        rows
    }

    fn outcome(&self) -> Outcome {
        self.answer.outcome()
    }
}

impl WithRoutes<'_> {
    fn notes(&self) -> impl Iterator<Item = String> {
        let note = |named: &Named| format!("route {} → {}", named.route.name(), named.target);
        self.routes.iter().map(move |named| harmless(&note(named)).into_owned())
    }
}

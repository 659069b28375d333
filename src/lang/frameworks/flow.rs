//! Follows routers through a file's variables, fields, parameters and results, for frameworks
//! whose routes are calls on a router. A language says what its nodes are and what its calls mean.

use rustc_hash::FxHashMap;

use super::literals::{self, is_string, last_name, mention};
use super::{Handler, RouterRef, Routing, Standing};
use crate::lang::Node;
use crate::span::Span;

/// How many nodes of an expression are searched for the router that it wraps.
const WRAPPED_WITHIN: usize = 32;

pub(in crate::lang) struct Syntax {
    pub(in crate::lang) construct: fn(Node<'_>) -> Construct<'_>,
    /// What a parameter of this name and type is, if it is a router.
    pub(in crate::lang) parameter: fn(&str, &str) -> Option<Standing>,
    /// Records what a call declares, and gives the router that it returns.
    pub(in crate::lang) call: for<'a> fn(&mut Flow<'a>, &Call<'a>) -> Option<RouterRef>,
}

pub(in crate::lang) enum Construct<'a> {
    Call(Call<'a>),
    Assignment {
        target: Node<'a>,
        value: Node<'a>,
    },
    /// A field's name and value, in a literal that builds an object.
    Field {
        name: Node<'a>,
        value: Node<'a>,
    },
    Function {
        name: Option<&'a str>,
        parameters: Vec<Parameter<'a>>,
    },
    /// What a function returns; outside any, what the file exports.
    Result(Node<'a>),
    /// Parentheses, `await` and the like, with what is inside.
    Wrapper(Node<'a>),
    /// Code whose routes are not the application's, such as a test.
    Skipped,
    Other,
}

pub(in crate::lang) struct Parameter<'a> {
    pub(in crate::lang) name: &'a str,
    pub(in crate::lang) declared: &'a str,
}

pub(in crate::lang) struct Call<'a> {
    pub(in crate::lang) node: Node<'a>,
    pub(in crate::lang) receiver: Option<Node<'a>>,
    pub(in crate::lang) name: Node<'a>,
    pub(in crate::lang) arguments: Vec<Node<'a>>,
}

impl<'a> Call<'a> {
    /// A call of `callee`, whose receiver is what stands before its last name.
    pub(in crate::lang) fn of(
        node: Node<'a>,
        callee: Option<Node<'a>>,
        arguments: impl Iterator<Item = Node<'a>>,
    ) -> Construct<'a> {
        let Some((callee, name)) = callee.and_then(|callee| Some((callee, last_name(callee)?)))
        else {
            return Construct::Other;
        };
        let receiver = callee.named_children().next().filter(|first| first.id != name.id);
        Construct::Call(Self { node, receiver, name, arguments: arguments.collect() })
    }

    /// From its name on, since the calls of a chain all start at the same place.
    pub(in crate::lang) fn span(&self) -> Span {
        let is_chained = self.receiver.is_some_and(|receiver| receiver.text().ends_with(')'));
        let first = if is_chained { self.name } else { self.node };
        Span { start: first.span().start, end: self.node.span().end }
    }

    pub(in crate::lang) fn receiver_text(&self) -> &'a str {
        self.receiver.map_or("", Node::text)
    }
}

pub(in crate::lang) struct Flow<'a> {
    pub(in crate::lang) routing: Routing,
    syntax: &'static Syntax,
    /// The router that each expression gives. A function has the first one that it takes.
    routers: FxHashMap<u32, RouterRef>,
    /// The file, then each function around the node in hand.
    scopes: Vec<Scope<'a>>,
    /// By name alone, whatever object has them.
    fields: FxHashMap<&'a str, RouterRef>,
    /// How many parameters each function that has been met takes, by its name.
    parameter_counts: FxHashMap<&'a str, usize>,
}

#[derive(Default)]
struct Scope<'a> {
    name: Option<&'a str>,
    variables: FxHashMap<&'a str, Held>,
}

enum Held {
    Router(RouterRef),
    /// What a call returned, which may turn out to be a router.
    Result(RouterRef),
    Text(String),
    Unknown,
}

impl<'a> Flow<'a> {
    /// Visits each node after those below it, without recursion, since a tree may be very deep.
    pub(in crate::lang) fn read(root: Node<'a>, syntax: &'static Syntax) -> Routing {
        let file = Scope { name: Some("default"), ..Scope::default() };
        let (routing, routers, fields, parameter_counts) = Default::default();
        let mut flow =
            Self { routing, syntax, routers, scopes: vec![file], fields, parameter_counts };
        let mut open = vec![(root, Construct::Other, root.children())];
        while let Some((_, _, children)) = open.last_mut() {
            match children.next() {
                Some(child) if child.is_leaf() => {}
                Some(child) => match (syntax.construct)(child) {
                    Construct::Skipped => {}
                    construct => {
                        flow.enter(child, &construct);
                        open.push((child, construct, child.children()));
                    }
                },
                None => {
                    if let Some((node, construct, _)) = open.pop() {
                        flow.leave(node, construct);
                    }
                }
            }
        }
        flow.routing
    }

    fn enter(&mut self, node: Node<'a>, construct: &Construct<'a>) {
        let Construct::Function { name, parameters } = construct else { return };
        self.parameter_counts.extend(name.map(|name| (name, parameters.len())));
        let mut scope = Scope { name: *name, ..Scope::default() };
        for parameter in parameters {
            let Some(standing) = (self.syntax.parameter)(parameter.name, parameter.declared) else {
                scope.variables.insert(parameter.name, Held::Unknown);
                continue;
            };
            let router = self.routing.router(standing, String::new(), node.span());
            self.routing.parameters.extend(name.map(|name| (name.to_owned(), router.clone())));
            self.routers.entry(node.id).or_insert_with(|| router.clone());
            scope.variables.insert(parameter.name, Held::Router(router));
        }
        self.scopes.push(scope);
    }

    fn leave(&mut self, node: Node<'a>, construct: Construct<'a>) {
        match construct {
            Construct::Call(call) => {
                let router = (self.syntax.call)(self, &call).or_else(|| self.other_call(&call));
                self.routers.extend(router.map(|router| (node.id, router)));
            }
            Construct::Assignment { target, value } => self.assign(target, value),
            Construct::Field { name, value } => self.store(name, value),
            Construct::Function { .. } => drop(self.scopes.pop()),
            Construct::Result(value) => {
                // `app = module.exports = express()` passes the router on.
                self.routers.extend(self.router(value).map(|router| (node.id, router)));
                let name = self.scopes.last().and_then(|scope| scope.name);
                if let Some((name, router)) = name.zip(self.router_within(value)) {
                    self.routing.values.push((name.to_owned(), router));
                }
            }
            Construct::Wrapper(inner) => {
                self.routers.extend(self.router(inner).map(|router| (node.id, router)));
            }
            Construct::Skipped | Construct::Other => {}
        }
    }

    /// A function that is passed a router adds routes to it, and a router's methods return it.
    fn other_call(&mut self, call: &Call<'a>) -> Option<RouterRef> {
        let is_function =
            |node: Node<'_>| matches!((self.syntax.construct)(node), Construct::Function { .. });
        let values = call.arguments.iter().filter(|argument| !is_function(**argument));
        let passed: Vec<_> = values.filter_map(|argument| self.router(*argument)).collect();
        for (place, router) in (0..).zip(passed) {
            let child = RouterRef::Parameter(mention(call.name), place);
            self.routing.mount(&router, String::new(), child, call.span());
        }
        self.router(call.receiver?)
    }

    fn assign(&mut self, target: Node<'a>, value: Node<'a>) {
        if !target.is_leaf() {
            return last_name(target).into_iter().for_each(|field| self.store(field, value));
        }
        let held = match (self.router(value), (self.syntax.construct)(value)) {
            (_, Construct::Function { .. }) => Held::Unknown,
            (Some(router), _) => Held::Router(router),
            (None, Construct::Call(_) | Construct::Wrapper(_)) => {
                self.any_router(value).map_or(Held::Unknown, Held::Result)
            }
            _ if is_string(value) || value.field("operator").is_some() => {
                Held::Text(self.text(value))
            }
            _ => Held::Unknown,
        };
        // Text that only some configurations replace keeps its default.
        let is_text = matches!(self.held(target.text()), Some(Held::Text(_)));
        let mut around = std::iter::successors(target.parent(), |node| node.parent()).take(6);
        if is_text && around.any(|node| node.kind() == "if_statement") {
            return;
        }
        if let (Held::Router(router) | Held::Result(router), 1) = (&held, self.scopes.len()) {
            self.routing.values.push((target.text().to_owned(), router.clone()));
        }
        if let Some(scope) = self.scopes.last_mut() {
            scope.variables.insert(target.text(), held);
        }
    }

    fn store(&mut self, field: Node<'a>, value: Node<'a>) {
        if let Some(router) = self.router(value) {
            let held = self.field(field);
            self.routing.mount(&router, String::new(), held, field.span());
        }
    }

    /// The router in the fields of this name.
    pub(in crate::lang) fn field(&mut self, name: Node<'a>) -> RouterRef {
        let new = || self.routing.router(Standing::Part, String::new(), name.span());
        self.fields.entry(name.text()).or_insert_with(new).clone()
    }

    /// The router that a variable holds, which is a new one if it holds none yet.
    pub(in crate::lang) fn variable(&mut self, name: Node<'a>) -> RouterRef {
        if let Some(router) = self.router(name) {
            return router;
        }
        let router = self.routing.router(Standing::Part, String::new(), name.span());
        self.routing.values.push((name.text().to_owned(), router.clone()));
        if let Some(scope) = self.scopes.last_mut() {
            scope.variables.insert(name.text(), Held::Router(router.clone()));
        }
        router
    }

    /// Says that an expression gives this router.
    pub(in crate::lang) fn give(&mut self, node: Node<'a>, router: RouterRef) {
        self.routers.insert(node.id, router);
    }

    fn held(&self, name: &str) -> Option<&Held> {
        self.scopes.iter().rev().find_map(|scope| scope.variables.get(name))
    }

    /// The router that the file shows an expression to give.
    pub(in crate::lang) fn router(&self, node: Node<'a>) -> Option<RouterRef> {
        if !node.is_leaf() {
            let is_own_field = ["this.", "self."].iter().any(|own| node.text().starts_with(own));
            let field =
                || if is_own_field { self.fields.get(last_name(node)?.text()) } else { None };
            return self.routers.get(&node.id).or_else(field).cloned();
        }
        match self.held(node.text())? {
            Held::Router(router) => Some(router.clone()),
            _ => None,
        }
    }

    /// The same, also inside middleware: `logging(mux)` stands for `mux`.
    pub(in crate::lang) fn router_within(&self, node: Node<'a>) -> Option<RouterRef> {
        node.descendants().take(WRAPPED_WITHIN).find_map(|inner| self.router(inner))
    }

    /// The router that an expression gives, if it gives one: another file may have to tell.
    pub(in crate::lang) fn any_router(&self, mut node: Node<'a>) -> Option<RouterRef> {
        loop {
            if let Some(router) = self.router(node) {
                return Some(router);
            }
            match ((self.syntax.construct)(node), self.held(node.text())) {
                (_, Some(Held::Result(router))) => return Some(router.clone()),
                (Construct::Wrapper(inner), _) => node = inner,
                (Construct::Call(call), _) => return Some(RouterRef::Value(mention(call.name))),
                _ => return last_name(node).map(|name| RouterRef::Value(mention(name))),
            }
        }
    }

    pub(in crate::lang) fn text(&self, node: Node<'a>) -> String {
        literals::text_of(node, &|name| match self.held(name)? {
            Held::Text(text) => Some(text.clone()),
            _ => None,
        })
    }

    pub(in crate::lang) fn parameter_count(&self, function: &str) -> Option<usize> {
        self.parameter_counts.get(function).copied()
    }

    /// Whether a call wraps the handler in its last argument, as `role("admin", show)` does. A
    /// factory makes one from its arguments: `list(db)`, or `serve("a.html", "text/html", minify)`.
    fn wraps(&self, call: &Call<'a>, last: Node<'a>) -> bool {
        let is_local =
            self.scopes[1..].iter().any(|scope| scope.variables.contains_key(last.text()));
        let is_value = is_string(last) || (is_local && self.parameter_count(last.text()).is_none());
        let strings = call.arguments.iter().filter(|argument| is_string(**argument));
        !is_value && strings.count() < 2
    }

    /// The function that an argument names, also inside wrappers: `auth(users.list)`.
    pub(in crate::lang) fn handler(&self, mut argument: Node<'a>) -> Handler {
        loop {
            argument = match (self.syntax.construct)(argument) {
                Construct::Wrapper(inner) => inner,
                Construct::Call(call) => {
                    match (call.name.text(), call.receiver, call.arguments.last()) {
                        ("bind" | "as_view", Some(receiver), _) => receiver,
                        (_, _, Some(last)) if self.wraps(&call, *last) => *last,
                        _ => return Handler::Named(mention(call.name)),
                    }
                }
                _ => {
                    return last_name(argument)
                        .map_or(Handler::Inline, |name| Handler::Named(mention(name)));
                }
            };
        }
    }
}

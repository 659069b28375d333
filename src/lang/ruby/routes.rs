//! The routes of Rails, from the blocks of `config/routes.rb` and of the files that it draws.

use crate::lang::Node;
use crate::lang::frameworks::literals::{camel_case, is_string, singular, text_of};
use crate::lang::frameworks::{
    ANY, Frameworks, Handler, RouterRef, Routing, Standing, joined, method_named, methods_in,
};
use crate::span::Span;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &["routes.draw", "resources :", "namespace :", " to: "],
    routing,
    manifests: &["Gemfile"],
    entry_files: &["config.ru", "config/application"],
    model_marks: &["ApplicationRecord"],
    ..Frameworks::NONE
};

/// How deep blocks, and concerns that name each other, are followed.
const MAX_DEPTH: u8 = 24;
/// Concerns multiply routes, so a file's are bounded.
const MAX_CALLS: usize = 50_000;

/// Each action of a resource, with its methods and what follows the resource's path.
const ACTIONS: [(&str, &[&str], ActsOn, &str); 7] = [
    ("index", &["GET"], ActsOn::Collection, ""),
    ("create", &["POST"], ActsOn::Collection, ""),
    ("new", &["GET"], ActsOn::Collection, "new"),
    ("edit", &["GET"], ActsOn::Member, "edit"),
    ("show", &["GET"], ActsOn::Member, ""),
    ("update", &["PATCH", "PUT"], ActsOn::Member, ""),
    ("destroy", &["DELETE"], ActsOn::Member, ""),
];

/// Whether an action is about all of a resource's records, or about one.
#[derive(Clone, Copy)]
enum ActsOn {
    Collection,
    Member,
}

/// What the blocks around a call have set.
#[derive(Clone, Default)]
struct RouteScope {
    path: String,
    /// The path without the resources around it, where a shallow resource's members lie.
    outer_path: String,
    module: String,
    controller: String,
    /// The paths of the resource around it.
    collection: String,
    member: String,
    is_shallow: bool,
    /// The variables of the `each` loops around it, as `{?name}`, with their values.
    loops: Vec<(String, String)>,
    depth: u8,
}

impl RouteScope {
    fn filled(&self, text: String) -> String {
        self.loops.iter().rev().fold(text, |text, (variable, value)| text.replace(variable, value))
    }
}

struct RouteReader<'a> {
    routing: Routing,
    router: RouterRef,
    concerns: Vec<(String, Node<'a>)>,
    calls: usize,
}

fn routing(root: Node<'_>) -> Routing {
    let mut routing = Routing::default();
    // A drawn file has no block of its own, and an engine's routes lie wherever it is mounted.
    let is_application = root.text().contains("pplication.routes.draw");
    let standing = if is_application { Standing::Application } else { Standing::Part };
    let router = routing.router(standing, String::new(), root.span());
    routing.values.push(("default".to_owned(), router.clone()));
    let mut reader = RouteReader { routing, router, concerns: Vec::new(), calls: 0 };
    reader.block(root, &RouteScope::default());
    let is_bare = reader.routing.routes.is_empty() && reader.routing.mounts.is_empty();
    if is_bare { Routing::default() } else { reader.routing }
}

impl<'a> RouteReader<'a> {
    fn block(&mut self, block: Node<'a>, outer: &RouteScope) {
        if outer.depth >= MAX_DEPTH {
            return;
        }
        let scope = RouteScope { depth: outer.depth + 1, ..outer.clone() };
        for node in block.named_children() {
            self.calls += 1;
            match node.kind() {
                _ if self.calls > MAX_CALLS => return,
                "call" => drop(self.call(node, &scope)),
                "class" | "module" | "method" | "assignment" => {}
                _ => self.block(node, &scope),
            }
        }
    }

    fn call(&mut self, call: Node<'a>, scope: &RouteScope) -> Option<()> {
        if self.each(call, scope).is_some() {
            return Some(());
        }
        let name = if call.field("receiver").is_some() { "" } else { call.field("method")?.text() };
        let mut inner = scope.clone();
        if let Some(module) = text_option(call, "module") {
            inner.module = joined(&scope.module, &module);
        }
        inner.controller = text_option(call, "controller").unwrap_or(inner.controller);
        inner.is_shallow |= name == "shallow"
            || text_option(call, "shallow").is_some_and(|flag| flag.contains("true"));
        let first = words(call).into_iter().next();
        match name {
            "resources" | "resource" => {
                for resource in words(call) {
                    self.resource(call, &scope.filled(resource), &inner);
                }
                return Some(());
            }
            "namespace" | "scope" => {
                let path = text_option(call, "path").or(first.clone()).unwrap_or_default();
                inner.path = joined(&scope.path, &path);
                inner.outer_path = joined(&scope.outer_path, &path);
                if name == "namespace" && option(call, "module").is_none() {
                    inner.module = joined(&scope.module, &first?);
                }
            }
            "controller" => inner.controller = first?,
            "member" => inner.path = scope.member.clone(),
            "collection" => inner.path = scope.collection.clone(),
            "concern" => {
                self.concerns.push((first?, call.field("block")?));
                return Some(());
            }
            "concerns" => self.concerns_of(&words(call), scope),
            "draw" => {
                let child = RouterRef::File(format!("config/routes/{}.rb", first?));
                self.routing.mount(&self.router, scope.path.clone(), child, call.span());
            }
            "root" | "match" => return self.route(call, name, &inner),
            _ if method_named(name).is_some() => return self.route(call, name, &inner),
            // These hold tests, in which `get "/items"` is a request.
            "describe" | "test" | "it" => return None,
            _ if call.text().starts_with("RSpec.") => return None,
            _ => {}
        }
        self.block(call.field("block")?, &inner);
        Some(())
    }

    /// `%w[show raw].each do |action| … end` draws its routes once for each word.
    fn each(&mut self, call: Node<'a>, scope: &RouteScope) -> Option<()> {
        let list = call.field("receiver").filter(|list| list.kind().ends_with("array"))?;
        let block = call.field("block")?;
        let variable =
            format!("{{?{}}}", block.field("parameters")?.named_children().next()?.text());
        for value in listed(list) {
            let mut inner = scope.clone();
            inner.loops.push((variable.clone(), value));
            self.block(block, &inner);
        }
        Some(())
    }

    fn concerns_of(&mut self, names: &[String], scope: &RouteScope) {
        let named = self.concerns.iter().filter(|(name, _)| names.contains(name));
        for block in named.map(|(_, block)| *block).collect::<Vec<_>>() {
            self.block(block, scope);
        }
    }

    fn resource(&mut self, call: Node<'a>, name: &str, scope: &RouteScope) {
        let is_plural = call.field("method").is_some_and(|method| method.text() == "resources");
        let segment = text_option(call, "path").unwrap_or(name.to_owned());
        let parameter = text_option(call, "param").unwrap_or("id".to_owned());
        let collection = joined(&scope.path, &segment);
        let mut inner = RouteScope { collection: collection.clone(), ..scope.clone() };
        if is_plural {
            let base =
                if scope.is_shallow { joined(&scope.outer_path, &segment) } else { collection };
            inner.member = joined(&base, &format!(":{parameter}"));
            inner.path = joined(&base, &format!(":{}_{parameter}", singular(name)));
        } else {
            (inner.member, inner.path) = (collection.clone(), collection);
        }
        if option(call, "controller").is_none() {
            inner.controller = if is_plural { name.to_owned() } else { plural(name) };
        }
        let (only, except) = (option(call, "only").map(listed), option(call, "except").map(listed));
        for (action, methods, place, ending) in ACTIONS {
            let is_in = |list: &Vec<String>| list.iter().any(|listed| listed == action);
            let is_wanted = only.as_ref().is_none_or(is_in) && !except.as_ref().is_some_and(is_in);
            if is_wanted && (is_plural || action != "index") {
                let base = match place {
                    ActsOn::Collection => &inner.collection,
                    ActsOn::Member => &inner.member,
                };
                let handler = handler(&inner.module, &inner.controller, action);
                self.routing.route(
                    &self.router,
                    methods,
                    &joined(base, ending),
                    &handler,
                    head(call),
                );
            }
        }
        self.concerns_of(&option(call, "concerns").map(listed).unwrap_or_default(), &inner);
        if let Some(block) = call.field("block") {
            self.block(block, &inner);
        }
    }

    /// `get "a", to: "c#show"`, `get "a" => "c#show"`, `get :show, on: :member` or `root "c#show"`.
    fn route(&mut self, call: Node<'a>, name: &str, scope: &RouteScope) -> Option<()> {
        let first = arguments(call).next()?;
        let (path, target) = match (name, first.field("key").filter(|key| is_string(*key))) {
            ("root", _) => (String::new(), option(call, "to").or(Some(first))),
            (_, Some(key)) => (word(key), first.field("value")),
            _ => (words(call).into_iter().next()?, option(call, "to")),
        };
        let base = match text_option(call, "on").as_deref() {
            Some("member") => &scope.member,
            Some("collection") => &scope.collection,
            _ => &scope.path,
        };
        let (path, action) =
            (scope.filled(path), text_option(call, "action").map(|action| scope.filled(action)));
        let handler = match target.map(|target| (is_string(target), scope.filled(word(target)))) {
            Some((true, target)) => match target.split_once('#') {
                Some((controller, action)) => handler(&scope.module, controller, action),
                None => handler(&scope.module, &scope.controller, &target),
            },
            Some(_) => Handler::Inline,
            // With no target, `get "stories/preview"` names its controller and action.
            None => match path.trim_start_matches('/').rsplit_once('/') {
                Some((controller, last)) if action.is_none() && !path.contains(':') => {
                    handler(&scope.module, controller, last)
                }
                _ => handler(&scope.module, &scope.controller, action.as_deref().unwrap_or(&path)),
            },
        };
        let methods = match name {
            "match" => methods_in(option(call, "via").map_or(ANY, Node::text)),
            _ => vec![method_named(name).unwrap_or("GET")],
        };
        let renamed =
            if first.kind() == "simple_symbol" { text_option(call, "path") } else { None };
        let path = joined(base, &renamed.unwrap_or(path));
        self.routing.route(&self.router, &methods, &path, &handler, call.span());
        Some(())
    }
}

/// `mod`, `hat_requests` and `show` as `Mod.HatRequestsController.show`.
fn handler(module: &str, controller: &str, action: &str) -> Handler {
    let action = action.trim_start_matches('/').replace('-', "_");
    if controller.is_empty() || action.contains(['/', ':', '{']) {
        return Handler::Inline;
    }
    let module = if controller.starts_with('/') { "" } else { module };
    let parts = module.split('/').chain(controller.split('/')).filter(|part| !part.is_empty());
    Handler::Member(format!(
        "{}Controller.{action}",
        parts.map(camel_case).collect::<Vec<_>>().join(".")
    ))
}

fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "x", "ch", "sh"].iter().any(|end| name.ends_with(end)) => {
            format!("{name}es")
        }
        None => format!("{}s", name.trim_end_matches('s')),
    }
}

/// A call without its block.
fn head(call: Node<'_>) -> Span {
    Span { end: call.field("arguments").unwrap_or(call).span().end, ..call.span() }
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.field("arguments").into_iter().flat_map(Node::named_children)
}

/// The arguments before the options.
fn words(call: Node<'_>) -> Vec<String> {
    arguments(call).take_while(|argument| argument.kind() != "pair").map(word).collect()
}

fn word(node: Node<'_>) -> String {
    match node.kind() {
        "simple_symbol" | "bare_symbol" | "bare_string" | "hash_key_symbol" => {
            node.text().trim_start_matches(':').to_owned()
        }
        _ => text_of(node, &|_| None),
    }
}

fn listed(node: Node<'_>) -> Vec<String> {
    if node.kind().ends_with("array") {
        node.named_children().map(word).collect()
    } else {
        vec![word(node)]
    }
}

fn option<'a>(call: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_named =
        |pair: &Node<'_>| pair.field("key").is_some_and(|key| key.text().trim_matches(':') == name);
    arguments(call).find(is_named)?.field("value")
}

fn text_option(call: Node<'_>, name: &str) -> Option<String> {
    option(call, name).map(|value| if value.text() == "nil" { String::new() } else { word(value) })
}

//! The routes of Laravel, which are chains of calls that start at `Route::`.

use super::resources::{Action, actions};
use crate::lang::Node;
use crate::lang::frameworks::literals::{is_string, text_of, unquoted};
use crate::lang::frameworks::{
    Frameworks, Handler, RouterRef, Routing, Standing, joined, method_named, methods_in,
};
use crate::span::Span;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &["Route::", "withRouting"],
    routing,
    manifests: &["composer.json"],
    entry_files: &["public/index", "index", "bootstrap/app"],
    model_marks: &["Model", "Authenticatable", "Entity"],
    ..Frameworks::NONE
};

/// What the groups around a call have set.
#[derive(Clone)]
struct Group {
    router: RouterRef,
    prefix: String,
    /// Where the controllers that strings name lie. Empty, or with a last backslash.
    namespace: String,
    controller: String,
    /// The offset at which it ends.
    end: u32,
}

impl Group {
    fn on(router: RouterRef) -> Self {
        let (prefix, namespace, controller) = Default::default();
        Self { router, prefix, namespace, controller, end: u32::MAX }
    }

    fn enter_namespace(&mut self, node: Node<'_>) {
        if !is_string(node) {
            return;
        }
        let name = unescaped(node);
        if name.starts_with('\\') {
            self.namespace.clear();
        }
        self.namespace = format!("{}{}\\", self.namespace, name.trim_matches('\\'));
    }

    /// A class as `Handler::Member` spells it. `Api\Shop::class` resolves as code does, but the string
    /// `'Api\Shop'` is relative to a namespace that another file may set.
    fn class(&self, node: Node<'_>) -> String {
        let name = unescaped(node);
        let name = name.split('@').next().unwrap_or_default().trim_end_matches("::class");
        if is_string(node) && !name.starts_with('\\') {
            return format!("{}{name}", self.namespace);
        }
        name.trim_start_matches('\\').replace('\\', ".")
    }
}

/// One call of a chain.
pub(super) struct Link<'a> {
    pub(super) name: &'a str,
    pub(super) arguments: Vec<Node<'a>>,
}

fn routing(root: Node<'_>) -> Routing {
    let mut routing = Routing::default();
    let own = routing.router(Standing::Part, String::new(), root.span());
    routing.values.push(("default".to_owned(), own.clone()));
    let mut groups = vec![Group::on(own)];
    for node in root.descendants() {
        groups.truncate(groups.partition_point(|group| group.end > node.span().start).max(1));
        let around = &groups[groups.len() - 1];
        match node.kind() {
            // A service provider's routes start at the root.
            "class_declaration" => {
                groups.push(Group {
                    router: RouterRef::Root,
                    end: node.span().end,
                    ..around.clone()
                });
            }
            "scoped_call_expression" if node.field("scope").is_some_and(is_route) => {
                let inner = chain(&mut routing, node, around.clone());
                groups.extend(inner);
            }
            "require_expression" | "require_once_expression" | "include_expression" => {
                mount_file(&mut routing, around, node);
            }
            "argument" => drop(with_routing(&mut routing, node)),
            _ => {}
        }
    }
    if routing.routes.is_empty() && routing.mounts.is_empty() {
        Routing::default()
    } else {
        routing
    }
}

fn is_route(scope: Node<'_>) -> bool {
    scope.text().trim_start_matches('\\') == "Route"
}

/// Records the routes of one chain, and gives the group that it opens.
fn chain(routing: &mut Routing, start: Node<'_>, mut group: Group) -> Option<Group> {
    let calls: Vec<_> = std::iter::successors(Some(start), next_call).collect();
    let at = calls.last()?.span();
    let links: Vec<_> = calls.into_iter().filter_map(link).collect();
    for (place, Link { name, arguments }) in links.iter().enumerate() {
        let (Some(first), Some(last)) = (arguments.first().copied(), arguments.last().copied())
        else {
            continue;
        };
        let (methods, rest) = match *name {
            "prefix" => {
                group.prefix = joined(&group.prefix, &text(first));
                continue;
            }
            "controller" => {
                group.controller = group.class(first);
                continue;
            }
            "namespace" => {
                group.enter_namespace(first);
                continue;
            }
            "group" => {
                group.prefix =
                    joined(&group.prefix, &entry(first, "prefix").map(text).unwrap_or_default());
                if let Some(namespace) = entry(first, "namespace") {
                    group.enter_namespace(namespace);
                }
                if let Some(controller) = entry(first, "controller") {
                    group.controller = group.class(controller);
                }
                if !last.kind().contains("function") {
                    mount_file(routing, &group, last);
                }
                return Some(Group { end: at.end, ..group });
            }
            "resource" | "apiResource" | "singleton" | "apiSingleton" => {
                add_resource(routing, &group, [first, *arguments.get(1)?], &links, at);
                return None;
            }
            "resources" | "apiResources" => {
                for element in first.named_children() {
                    let mut sides = element.named_children();
                    add_resource(routing, &group, [sides.next()?, sides.next()?], &links, at);
                }
                return None;
            }
            "fallback" => {
                let (path, handler) =
                    (joined(&group.prefix, "{*fallback}"), handler(first, &group));
                routing.route(&group.router, &["GET"], &path, &handler, at);
                return None;
            }
            "match" => (methods_in(first.text()), &arguments[1..]),
            "any" | "redirect" | "permanentRedirect" => (Vec::new(), &arguments[..]),
            "view" => (vec!["GET"], &arguments[..]),
            _ => match method_named(name) {
                Some(method) => (vec![method], &arguments[..]),
                None => continue,
            },
        };
        let has_action = !matches!(*name, "view" | "redirect" | "permanentRedirect");
        let action = if has_action { rest.get(1) } else { None };
        let handler = action.map_or(Handler::Inline, |action| handler(*action, &group));
        let mut path = joined(&group.prefix, &text(*rest.first()?));
        // A prefix that follows the route goes before all of its path.
        for later in links[place..].iter().filter(|later| later.name == "prefix") {
            path = joined(&text(*later.arguments.first()?), &path);
        }
        routing.route(&group.router, &methods, &path, &handler, at);
        break;
    }
    None
}

fn next_call<'a>(call: &Node<'a>) -> Option<Node<'a>> {
    call.parent().filter(|next| next.field("object").is_some_and(|object| object.id == call.id))
}

fn link(call: Node<'_>) -> Option<Link<'_>> {
    let listed = call.field("arguments")?.named_children();
    let arguments = listed.filter_map(|argument| argument.named_children().last()).collect();
    Some(Link { name: call.field("name")?.text(), arguments })
}

fn add_resource(
    routing: &mut Routing,
    group: &Group,
    [name, class]: [Node<'_>; 2],
    links: &[Link<'_>],
    at: Span,
) {
    let controller = group.class(class);
    for Action { name, methods, path } in actions(&text(name), links) {
        let handler = Handler::Member(format!("{controller}.{name}"));
        routing.route(&group.router, methods, &joined(&group.prefix, &path), &handler, at);
    }
}

/// `[Shop::class, 'show']`, `'Shop@show'`, `Shop::class`, or `'show'` in a controller's group.
fn handler(action: Node<'_>, group: &Group) -> Handler {
    let action = entry(action, "uses").unwrap_or(action);
    let mut parts = action.named_children().filter_map(|element| element.named_children().last());
    let (class, method) = match action.kind() {
        "array_creation_expression" => match parts.next().zip(parts.next()) {
            Some((class, method)) => (group.class(class), unquoted(method.text())),
            None => return Handler::Inline,
        },
        "class_constant_access_expression" => (group.class(action), "__invoke"),
        _ if is_string(action) => match unquoted(action.text()).split_once('@') {
            Some((_, method)) => (group.class(action), method),
            None if group.controller.is_empty() => (group.class(action), "__invoke"),
            None => (group.controller.clone(), unquoted(action.text())),
        },
        _ => return Handler::Inline,
    };
    Handler::Member(format!("{class}.{method}"))
}

/// A name, or a string's text, with single backslashes.
fn unescaped(node: Node<'_>) -> String {
    unquoted(node.text()).replace(r"\\", r"\")
}

/// The value under a key of an array.
fn entry<'a>(array: Node<'a>, key: &str) -> Option<Node<'a>> {
    array.named_children().find_map(|element| {
        let mut sides = element.named_children();
        sides.next().filter(|first| unquoted(first.text()) == key).and(sides.next())
    })
}

/// `require base_path('routes/api.php')`, or such a path as the body of a group.
fn mount_file(routing: &mut Routing, group: &Group, node: Node<'_>) {
    let strings = node.descendants().filter(|inner| is_string(*inner));
    if let Some(path) = strings.map(text).find(|path| path.ends_with(".php")) {
        let child = RouterRef::File(path.trim_start_matches(['.', '/']).to_owned());
        routing.mount(&group.router, group.prefix.clone(), child, node.span());
    }
}

/// `withRouting(web: …, api: …)` names the files of routes, and puts the API's under a prefix.
fn with_routing(routing: &mut Routing, argument: Node<'_>) -> Option<()> {
    let (name, list) = (argument.field("name")?.text(), argument.parent()?);
    if list.parent()?.field("name")?.text() != "withRouting" {
        return None;
    }
    let is_prefix = |other: &Node<'_>| other.text().starts_with("apiPrefix");
    let given = || list.named_children().find(is_prefix)?.named_children().last();
    let prefix = match name {
        "web" => String::new(),
        "api" => given().map_or("api".to_owned(), text),
        _ => return None,
    };
    mount_file(routing, &Group { prefix, ..Group::on(RouterRef::Root) }, argument);
    Some(())
}

fn text(node: Node<'_>) -> String {
    text_of(node, &|_| None)
}

//! The routes of Express, Hono, Fastify, Koa and TanStack Router, which are calls.

use crate::lang::Node;
use crate::lang::frameworks::flow::{Call, Construct, Flow, Parameter, Syntax};
use crate::lang::frameworks::literals::{from_regex, is_string, last_name, mention, unquoted};
use crate::lang::frameworks::{
    ANY, Frameworks, Handler, RouterRef, Standing, UNKNOWN, method_named, methods_in,
};

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &["express", "Hono", "astify", "Elysia", "Route", "router.", "app.", "server."],
    routing: |root| Flow::read(root, &SYNTAX),
    route_by_path: super::folder_routes::route_at,
    manifests: &["package.json", "deno.json"],
    entry_files: &[
        "src/main",
        "src/server",
        "server",
        "src/cli",
        "src/app/layout",
        "app/layout",
        "app/root",
        "src/pages/_app",
        "pages/_app",
        "src/hooks.server",
        "src/routes/+layout",
        "main",
        "src/app",
        "app",
        "app/server",
        "src/index",
        "index",
    ],
    model_marks: &["Entity", "Schema", "Model", "pgTable", "sqliteTable", "mysqlTable"],
    widget_extensions: &["jsx", "tsx", "vue", "svelte", "astro"],
    ..Frameworks::NONE
};

/// A path has no more methods than this.
const MAX_METHODS: usize = 8;

static SYNTAX: Syntax = Syntax { construct, parameter, call };

fn construct(node: Node<'_>) -> Construct<'_> {
    let inner = || node.named_children().next();
    let arguments = || node.field("arguments").into_iter().flat_map(Node::named_children);
    let found = match node.kind() {
        "call_expression" if node.field("function").is_some_and(is_test) => {
            Some(Construct::Skipped)
        }
        "call_expression" => Some(Call::of(node, node.field("function"), arguments())),
        "new_expression" => Some(Call::of(node, node.field("constructor"), arguments())),
        // What is required is found by its import.
        "variable_declarator" if node.field("value").is_some_and(is_require) => None,
        "variable_declarator" => assignment(node.field("name"), node.field("value")),
        "public_field_definition" | "field_definition" => {
            let name = node.field("name").or(node.field("property"));
            name.zip(node.field("value")).map(|(name, value)| Construct::Field { name, value })
        }
        "assignment_expression" if is_export(node) => node.field("right").map(Construct::Result),
        "assignment_expression" => assignment(node.field("left"), node.field("right")),
        "function_declaration" | "function_expression" | "arrow_function" | "method_definition" => {
            Some(function(node))
        }
        "return_statement" => inner().map(Construct::Result),
        "export_statement" => node.field("value").map(Construct::Result),
        "parenthesized_expression"
        | "await_expression"
        | "as_expression"
        | "satisfies_expression"
        | "non_null_expression" => inner().map(Construct::Wrapper),
        _ => None,
    };
    found.unwrap_or(Construct::Other)
}

fn is_test(callee: Node<'_>) -> bool {
    matches!(callee.text(), "describe" | "it" | "test")
}

fn is_export(assignment: Node<'_>) -> bool {
    assignment.field("left").is_some_and(|target| target.text() == "module.exports")
}

fn is_require(value: Node<'_>) -> bool {
    value.field("function").is_some_and(|callee| callee.text() == "require")
}

fn assignment<'a>(target: Option<Node<'a>>, value: Option<Node<'a>>) -> Option<Construct<'a>> {
    Some(Construct::Assignment { target: target?, value: value? })
}

fn function(node: Node<'_>) -> Construct<'_> {
    let given_name = node.parent().and_then(|parent| match parent.kind() {
        "variable_declarator" => parent.field("name").map(Node::text),
        "export_statement" => Some("default"),
        "assignment_expression" if is_export(parent) => Some("default"),
        "assignment_expression" => parent.field("left").and_then(last_name).map(Node::text),
        _ => None,
    });
    let listed = node.field("parameters").into_iter().flat_map(Node::named_children);
    let parameters = listed.chain(node.field("parameter")).map(|parameter| Parameter {
        name: parameter.field("pattern").unwrap_or(parameter).text(),
        declared: parameter.field("type").map_or("", Node::text),
    });
    let name = node.field("name").map(Node::text).or(given_name);
    Construct::Function { name, parameters: parameters.collect() }
}

fn parameter(name: &str, declared: &str) -> Option<Standing> {
    let declared = declared.split('<').next()?.rsplit([':', ' ', '.']).next()?;
    let is_router = match declared {
        "" | "any" => is_routers_name(name),
        _ => matches!(declared, "Router" | "Express" | "Application" | "Hono" | "FastifyInstance"),
    };
    is_router.then_some(Standing::Part)
}

/// An HTTP client has the same methods as a router, so a receiver of unknown origin needs the name.
fn is_routers_name(name: &str) -> bool {
    matches!(name, "app" | "router" | "server" | "fastify" | "routes") || name.ends_with("Router")
}

fn call<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<RouterRef> {
    let name = call.name.text();
    let standing = match name {
        "express" | "fastify" | "Fastify" | "Koa" => Some(Standing::Application),
        "Hono" | "OpenAPIHono" | "Elysia" => Some(Standing::Either),
        "Router" => Some(Standing::Part),
        _ => None,
    };
    if let Some(standing) = standing {
        let prefix = option(flow, call, "prefix");
        return Some(flow.routing.router(standing, prefix, call.span()));
    }
    if name == "createFileRoute" {
        page(flow, call);
        return None;
    }
    let receiver = call.receiver?;
    let is_named_so = last_name(receiver).is_some_and(|name| is_routers_name(name.text()));
    let known = flow.router(receiver);
    let router = match &known {
        Some(router) => router.clone(),
        None if is_named_so => flow.any_router(receiver)?,
        None => return None,
    };
    let first = *call.arguments.first()?;
    let path = paths_in(flow, first).into_iter().next().filter(|path| {
        let is_constant = call.arguments.len() > 1 && !matches!(name, "use" | "register");
        path.starts_with(['/', '*']) || path.starts_with("{?") && (is_string(first) || is_constant)
    });
    let rest = if path.is_some() { &call.arguments[1..] } else { &call.arguments[..] };
    match (name, path) {
        ("basePath", Some(path)) => {
            let RouterRef::Own(place) = router else { return None };
            flow.routing.routers[place as usize].prefix = path;
        }
        ("route", Some(path)) if rest.is_empty() => {
            return Some(flow.routing.group(&router, path, call.span()));
        }
        ("route" | "use", path) => {
            for child in rest.iter().filter_map(|child| mounted(flow, *child)).collect::<Vec<_>>() {
                for prefix in
                    if path.is_some() { paths_in(flow, first) } else { vec![String::new()] }
                {
                    flow.routing.mount(&router, prefix, child.clone(), call.span()).is_sure =
                        name == "route";
                }
            }
        }
        ("register", None) => {
            let named = || last_name(first).map(|name| RouterRef::Parameter(mention(name), 0));
            let (plugin, prefix) =
                (flow.router(first).or_else(named)?, option(flow, call, "prefix"));
            flow.routing.mount(&router, prefix, plugin, call.span());
        }
        ("on", _) if known.is_some() && call.arguments.len() > 2 => {
            let (path, handler) = (flow.text(call.arguments[1]), flow.handler(*rest.last()?));
            flow.routing.route(&router, &methods_in(first.text()), &path, &handler, call.span());
        }
        (_, path) => {
            let method = if name == "all" { ANY } else { method_named(name)? };
            // In `app.route("/a").get(show).put(save)`, the path came earlier. So it did in Hono's
            // `app.get("/a", show).put(save)`.
            let (paths, handlers) = match path {
                _ if follows_route(receiver) => (vec![String::new()], &call.arguments[..]),
                Some(_) => (paths_in(flow, first), rest),
                None if known.is_some() => (paths_in(flow, earlier_path(receiver)?), rest),
                None => return None,
            };
            let last = last_handler(flow, handlers)
                .filter(|last| known.is_some() || last.kind() != "object")?;
            let handler = flow.handler(last);
            for path in paths {
                flow.routing.route(&router, &[method], &path, &handler, call.span());
            }
        }
    }
    Some(router)
}

/// A path, each of an array of them, or the path that a regex such as `/^\/items\/(\d+)$/` spells.
fn paths_in<'a>(flow: &Flow<'a>, argument: Node<'a>) -> Vec<String> {
    let path = |node: Node<'a>| match node.field("pattern").map(Node::text) {
        Some(regex)
            if regex.starts_with(r"^\/") && regex.ends_with('$') && !regex.contains('|') =>
        {
            from_regex(regex)
        }
        Some(_) => UNKNOWN.to_owned(),
        None => flow.text(node),
    };
    if argument.kind() == "array" {
        argument.named_children().map(path).collect()
    } else {
        vec![path(argument)]
    }
}

/// The others are middleware. So is a function of four parameters, which handles errors.
fn last_handler<'a>(flow: &Flow<'a>, arguments: &[Node<'a>]) -> Option<Node<'a>> {
    let listed = |argument: &Node<'a>| {
        if argument.kind() == "array" {
            argument.named_children().collect()
        } else {
            vec![*argument]
        }
    };
    let all: Vec<_> = arguments.iter().flat_map(listed).collect();
    let takes_errors = |handler: &&Node<'a>| match construct(**handler) {
        Construct::Function { parameters, .. } => parameters.len() == 4,
        _ => flow.parameter_count(handler.text()) == Some(4),
    };
    all.iter().rfind(|handler| !takes_errors(handler)).or(all.last()).copied()
}

/// The path of the last call in a chain of methods that has one.
fn earlier_path(mut receiver: Node<'_>) -> Option<Node<'_>> {
    for _ in 0..MAX_METHODS {
        let Construct::Call(call) = construct(receiver) else { break };
        method_named(call.name.text())?;
        match call.arguments.first() {
            Some(path) if is_string(*path) => return Some(*path),
            _ => receiver = call.receiver?,
        }
    }
    None
}

/// Whether a chain of calls goes back to `route(path)` through methods alone.
fn follows_route(mut receiver: Node<'_>) -> bool {
    for _ in 0..MAX_METHODS {
        let Construct::Call(call) = construct(receiver) else { break };
        match (call.name.text(), call.receiver) {
            ("route", _) => return call.arguments.len() == 1,
            (_, Some(earlier)) => receiver = earlier,
            _ => break,
        }
    }
    false
}

fn mounted<'a>(flow: &Flow<'a>, child: Node<'a>) -> Option<RouterRef> {
    match construct(child) {
        Construct::Call(call) if call.name.text() == "require" => {
            Some(RouterRef::Module(unquoted(call.arguments.first()?.text()).to_owned()))
        }
        // Koa mounts `router.routes()`.
        Construct::Call(call) if call.name.text() == "routes" && call.receiver.is_some() => {
            flow.any_router(call.receiver?)
        }
        Construct::Function { .. } => None,
        _ => flow.any_router(child),
    }
}

/// The text of an option in a call's last argument, or nothing.
fn option<'a>(flow: &Flow<'a>, call: &Call<'a>, name: &str) -> String {
    let value = call.arguments.last().and_then(|options| member(*options, name));
    value.map(|value| flow.text(value)).unwrap_or_default()
}

fn member<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_named = |pair: &Node<'_>| pair.field("key").is_some_and(|key| key.text() == name);
    object.named_children().find(is_named)?.field("value")
}

/// `createFileRoute("/_layout/items/$id")({ component: Item })`. Layouts and groups add no path.
fn page<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<()> {
    let (id, whole) = (flow.text(*call.arguments.first()?), call.node.parent()?);
    if id.rsplit('/').next()?.starts_with('_') {
        return None;
    }
    let shown = id.split('/').filter(|part| !part.is_empty() && !part.starts_with(['_', '(']));
    let path: String = shown
        .map(|part| match part.trim_end_matches('_') {
            "$" => "/*".to_owned(),
            part => format!("/{}", part.replace('$', ":")),
        })
        .collect();
    let options = whole.field("arguments")?.named_children().next()?;
    let handler = member(options, "component").map_or(Handler::Inline, |page| flow.handler(page));
    flow.routing.route(&RouterRef::Root, &["GET"], &path, &handler, whole.span());
    Some(())
}

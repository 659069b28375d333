//! The routes of FastAPI and Flask, which are decorators, and of Django, which are lists.

use crate::lang::Node;
use crate::lang::frameworks::flow::{Call, Construct, Flow, Parameter, Syntax};
use crate::lang::frameworks::literals::{from_regex, last_name, mention, unquoted};
use crate::lang::frameworks::{Frameworks, Handler, RouterRef, Standing, method_named, methods_in};

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &[
        "fastapi",
        "flask",
        "quart ",
        "urlpatterns",
        "ROOT_URLCONF",
        "router.",
        "@app.",
        "@bp.",
        ".route(",
        "register_blueprint",
        "@action(",
    ],
    routing: |root| Flow::read(root, &SYNTAX),
    manifests: &["pyproject.toml", "setup.py", "requirements.txt"],
    entry_files: &[
        "app/main",
        "main",
        "app",
        "manage",
        "wsgi",
        "asgi",
        "*server",
        "src/main",
        "*/__main__",
        "src/*/__main__",
    ],
    model_marks: &["table", "Model", "AbstractUser", "SQLModel", "Base"],
    ..Frameworks::NONE
};

static SYNTAX: Syntax = Syntax { construct, parameter, call };

fn construct(node: Node<'_>) -> Construct<'_> {
    let found = match node.kind() {
        "call" => {
            let arguments = node.field("arguments").into_iter().flat_map(Node::named_children);
            Some(Call::of(node, node.field("function"), arguments))
        }
        "assignment" if node.text().starts_with("ROOT_URLCONF") => as_call(node),
        "assignment" | "augmented_assignment" if node.text().starts_with("urlpatterns") => {
            as_call(node)
        }
        "assignment" => {
            let sides = node.field("left").zip(node.field("right"));
            sides.map(|(target, value)| Construct::Assignment { target, value })
        }
        "function_definition" => node.field("name").map(|name| function(node, name.text())),
        "return_statement" => node.named_children().next().map(Construct::Result),
        "parenthesized_expression" => node.named_children().next().map(Construct::Wrapper),
        _ => None,
    };
    found.unwrap_or(Construct::Other)
}

/// Django gives two variables a meaning, so assigning one is read as a call of it.
fn as_call(assignment: Node<'_>) -> Option<Construct<'_>> {
    Some(Call::of(assignment, assignment.field("left"), assignment.field("right").into_iter()))
}

fn function<'a>(node: Node<'a>, name: &'a str) -> Construct<'a> {
    if name.starts_with("test_") {
        return Construct::Skipped;
    }
    let listed = node.field("parameters").into_iter().flat_map(Node::named_children);
    let parameters = listed.map(|parameter| Parameter {
        name: parameter.named_children().next().unwrap_or(parameter).text(),
        declared: parameter.field("type").map_or("", Node::text),
    });
    Construct::Function { name: Some(name), parameters: parameters.collect() }
}

fn parameter(name: &str, declared: &str) -> Option<Standing> {
    match (name, declared) {
        (_, "FastAPI" | "Flask") | ("app", "") => Some(Standing::Application),
        (_, "APIRouter" | "Blueprint") | ("router" | "bp", "") => Some(Standing::Part),
        _ => None,
    }
}

fn call<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<RouterRef> {
    let (name, at) = (call.name.text(), call.span());
    let prefix =
        keyword(call, "prefix").or(keyword(call, "url_prefix")).map(|text| flow.text(text));
    match name {
        "FastAPI" | "Flask" | "Quart" => {
            return Some(flow.routing.router(Standing::Application, String::new(), at));
        }
        "APIRouter" | "Blueprint" | "DefaultRouter" | "SimpleRouter" => {
            return Some(flow.routing.router(Standing::Part, prefix.unwrap_or_default(), at));
        }
        "ROOT_URLCONF" | "urlpatterns" | "path" | "re_path" | "url" => {
            django(flow, call);
            return None;
        }
        "action" => {
            view_set_action(flow, call);
            return None;
        }
        _ => {}
    }
    let router = flow.any_router(call.receiver?)?;
    let by_keyword =
        || ["path", "rule", "router", "blueprint"].iter().find_map(|name| keyword(call, name));
    let first = positional(call, 0).or_else(by_keyword)?;
    match name {
        "include_router" | "register_blueprint" => {
            let (child, replaces) =
                (flow.any_router(first)?, prefix.is_some() && name != "include_router");
            flow.routing.mount(&router, prefix.unwrap_or_default(), child, at).replaces = replaces;
        }
        "mount" => {
            flow.router(call.receiver?)?;
            let child = flow.any_router(positional(call, 1).or(keyword(call, "app"))?)?;
            flow.routing.mount(&router, flow.text(first), child, at);
        }
        // Django REST framework's routers give a view set its list and its detail.
        "register" => {
            flow.router(call.receiver?)?;
            let (path, handler) = (flow.text(first), flow.handler(positional(call, 1)?));
            if let Some(view_set) = last_name(positional(call, 1)?) {
                flow.routing.mount(
                    &router,
                    path.clone(),
                    RouterRef::Parameter(mention(view_set), 0),
                    at,
                );
            }
            for ending in ["/", "/<pk>/"] {
                flow.routing.route(&router, &[], &format!("{path}{ending}"), &handler, at);
            }
        }
        _ => route(flow, call, &router, first)?,
    }
    Some(router)
}

fn route<'a>(
    flow: &mut Flow<'a>,
    call: &Call<'a>,
    router: &RouterRef,
    path: Node<'a>,
) -> Option<()> {
    let name = call.name.text();
    let methods = match name {
        "route" | "api_route" | "add_url_rule" | "add_api_route" => {
            // A view's class takes the methods that it defines.
            let has_class =
                call.arguments.iter().any(|argument| argument.text().contains(".as_view("));
            let unasked = if has_class { Vec::new() } else { vec!["GET"] };
            keyword(call, "methods").map_or(unasked, |list| methods_in(list.text()))
        }
        "websocket" => vec!["WS"],
        _ => vec![method_named(name)?],
    };
    let handler = if call.node.parent()?.kind() == "decorator" {
        Handler::Decorated
    } else if name.starts_with("add_") {
        let view = keyword(call, "view_func").or(positional(call, 2)).or(positional(call, 1));
        view.map_or(Handler::Inline, |view| flow.handler(view))
    } else {
        return None;
    };
    // `@mock.patch("a.b")` is no route.
    let (path, is_known) = (flow.text(path), flow.router(call.receiver?).is_some());
    (path.is_empty() || path.starts_with('/') || is_known)
        .then(|| flow.routing.route(router, &methods, &path, &handler, call.span()))
}

/// Django REST framework's `@action(detail=True, methods=["post"])` adds a route to its view set.
fn view_set_action<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<()> {
    let is_detail = keyword(call, "detail")?.text() == "True";
    let decorated = call.node.parent().filter(|parent| parent.kind() == "decorator")?.parent()?;
    let method = decorated.field("definition")?.field("name")?.text();
    let class = decorated.parent()?.parent()?;
    let router = flow.router(class).or_else(|| {
        let name = class.field("name")?;
        let router = flow.routing.router(Standing::Part, String::new(), name.span());
        flow.routing.parameters.push((name.text().to_owned(), router.clone()));
        flow.give(class, router.clone());
        Some(router)
    })?;
    let own =
        keyword(call, "url_path").map_or(method.to_owned(), |path| from_regex(&flow.text(path)));
    let path = if is_detail { format!("<pk>/{own}/") } else { format!("{own}/") };
    let methods = keyword(call, "methods").map_or(vec!["GET"], |list| methods_in(list.text()));
    flow.routing.route(&router, &methods, &path, &Handler::Decorated, call.span());
    Some(())
}

fn django<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<()> {
    let (first, at) = (positional(call, 0)?, call.span());
    match call.name.text() {
        "ROOT_URLCONF" => {
            let child = RouterRef::Module(flow.text(first));
            flow.routing.mount(&RouterRef::Root, String::new(), child, at);
        }
        "urlpatterns" => {
            let patterns = flow.variable(call.name);
            flow.routing.values.push(("default".to_owned(), patterns.clone()));
            let mut terms = vec![first];
            while let Some(term) = terms.pop() {
                if let (Some(left), Some(right)) = (term.field("left"), term.field("right")) {
                    terms.extend([left, right]);
                } else if let Some(child) = included(flow, term) {
                    flow.routing.mount(&patterns, String::new(), child, at);
                }
            }
        }
        name => {
            let (view, list) =
                (positional(call, 1).or(keyword(call, "view"))?, call.node.parent()?);
            if !matches!(list.kind(), "list" | "tuple" | "argument_list") || call.receiver.is_some()
            {
                return None;
            }
            let router = list_router(flow, list);
            let path =
                if name == "path" { flow.text(first) } else { from_regex(&flow.text(first)) };
            match construct(view) {
                Construct::Call(include) if include.name.text() == "include" => {
                    let child = included(flow, *include.arguments.first()?)?;
                    flow.routing.mount(&router, path, child, at);
                }
                _ if view.text().ends_with(".urls") => {
                    let child = included(flow, view)?;
                    flow.routing.mount(&router, path, child, at);
                }
                _ => flow.routing.route(&router, &[], &path, &flow.handler(view), at),
            }
        }
    }
    Some(())
}

/// The router of a list of patterns, or of the arguments of a call such as `i18n_patterns`.
fn list_router<'a>(flow: &mut Flow<'a>, list: Node<'a>) -> RouterRef {
    let caller = if list.kind() == "argument_list" { list.parent() } else { None };
    let holder = caller.unwrap_or(list);
    let extended = caller.or_else(|| list.parent()?.parent()).unwrap_or(list);
    if extended.text().starts_with("urlpatterns.")
        && let Some(variable) = extended.field("function").and_then(|method| method.field("object"))
    {
        return flow.variable(variable);
    }
    flow.router(holder).unwrap_or_else(|| {
        let router = flow.routing.router(Standing::Part, String::new(), list.span());
        flow.give(holder, router.clone());
        router
    })
}

/// What `include` is given: a module's name, a list, `router.urls`, or one of them in a tuple.
fn included<'a>(flow: &Flow<'a>, node: Node<'a>) -> Option<RouterRef> {
    let node = if node.kind() == "tuple" && flow.router(node).is_none() {
        node.named_children().next()?
    } else {
        node
    };
    if node.kind() == "string" {
        return Some(RouterRef::Module(unquoted(node.text()).to_owned()));
    }
    let is_urls = last_name(node).is_some_and(|name| name.text() == "urls");
    let owner = if is_urls { node.field("object") } else { None };
    flow.any_router(owner.unwrap_or(node))
}

fn positional<'a>(call: &Call<'a>, place: usize) -> Option<Node<'a>> {
    call.arguments.get(place).copied().filter(|argument| argument.kind() != "keyword_argument")
}

fn keyword<'a>(call: &Call<'a>, name: &str) -> Option<Node<'a>> {
    let is_named =
        |argument: &&Node<'_>| argument.field("name").is_some_and(|key| key.text() == name);
    call.arguments.iter().find(is_named)?.field("value")
}

//! The routes of ASP.NET Core: minimal APIs, which are calls, and controllers' attributes.

use crate::lang::Node;
use crate::lang::frameworks::flow::{Call, Construct, Flow, Parameter, Syntax};
use crate::lang::frameworks::literals::mention;
use crate::lang::frameworks::{Frameworks, RouterRef, Routing, Standing, method_named, methods_in};

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &[".Map", "[Http", "Route(", "Controller"],
    routing,
    manifests: &["*.csproj"],
    entry_files: &["Program"],
    entry_marks: &["Main"],
    model_marks: &["Entity", "IAggregateRoot", "IdentityUser", "Table", "BaseEntity"],
    ..Frameworks::NONE
};

static SYNTAX: Syntax = Syntax { construct, parameter, call };

fn routing(root: Node<'_>) -> Routing {
    let mut routing = Flow::read(root, &SYNTAX);
    for class in root.descendants().filter(|node| node.kind() == "class_declaration") {
        super::controllers::add_routes(&mut routing, class);
    }
    routing
}

fn construct(node: Node<'_>) -> Construct<'_> {
    let found = match node.kind() {
        "invocation_expression" => {
            let listed = node.field("arguments").into_iter().flat_map(Node::named_children);
            let arguments = listed.filter_map(|argument| argument.named_children().last());
            Some(Call::of(node, node.field("function"), arguments))
        }
        "variable_declarator" => {
            let sides = node.field("name").zip(node.named_children().nth(1));
            sides.map(|(target, value)| Construct::Assignment { target, value })
        }
        "method_declaration" | "local_function_statement" | "lambda_expression" => {
            Some(function(node))
        }
        "return_statement" | "arrow_expression_clause" => {
            node.named_children().next().map(Construct::Result)
        }
        _ => None,
    };
    found.unwrap_or(Construct::Other)
}

fn function(node: Node<'_>) -> Construct<'_> {
    let list = node.field("parameters");
    let listed = list
        .filter(|list| list.is_leaf())
        .into_iter()
        .chain(list.into_iter().flat_map(Node::named_children));
    let parameters = listed.map(|parameter| Parameter {
        name: parameter.field("name").unwrap_or(parameter).text(),
        declared: parameter.field("type").map_or("", Node::text),
    });
    Construct::Function {
        name: node.field("name").map(Node::text),
        parameters: parameters.collect(),
    }
}

fn parameter(name: &str, declared: &str) -> Option<Standing> {
    match (name, declared) {
        (_, "WebApplication") | ("endpoints", "") => Some(Standing::Application),
        (_, "IEndpointRouteBuilder" | "RouteGroupBuilder") => Some(Standing::Part),
        _ => None,
    }
}

fn call<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<RouterRef> {
    let (name, at) = (call.name.text(), call.span());
    if matches!((call.receiver_text(), name), ("builder", "Build") | ("WebApplication", "Create")) {
        return Some(flow.routing.router(Standing::Application, String::new(), at));
    }
    let (verb, receiver) = (name.strip_prefix("Map")?, call.receiver?);
    let path = call.arguments.first().map(|first| flow.text(*first));
    let is_routers = verb == "Group" || method_named(verb).is_some();
    let router = match flow.router(receiver) {
        Some(router) => router,
        None if is_routers => flow.any_router(receiver)?,
        None => return None,
    };
    let methods = match (verb, call.arguments.len()) {
        ("Group", 1) => return Some(flow.routing.group(&router, path?, at)),
        ("Methods", 3) => methods_in(call.arguments[1].text()),
        ("", 2) => Vec::new(),
        (_, 2) if is_routers => Vec::from_iter(method_named(verb)),
        // An extension method, such as `app.MapCatalogApi()`, takes its receiver.
        _ => {
            flow.routing.mount(
                &router,
                String::new(),
                RouterRef::Parameter(mention(call.name), 0),
                at,
            );
            return Some(router);
        }
    };
    flow.routing.route(&router, &methods, &path?, &flow.handler(*call.arguments.last()?), at);
    Some(router)
}

//! The routes of axum.

use crate::lang::Node;
use crate::lang::frameworks::flow::{Call, Construct, Flow, Parameter, Syntax};
use crate::lang::frameworks::{ANY, Frameworks, RouterRef, Standing, method_named};

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &["axum", "Router::new"],
    routing: |root| Flow::read(root, &SYNTAX),
    manifests: &["Cargo.toml"],
    entry_marks: &["main"],
    model_marks: &["FromRow", "Queryable", "DeriveEntityModel"],
    ..Frameworks::NONE
};

static SYNTAX: Syntax = Syntax { construct, parameter, call };

fn construct(node: Node<'_>) -> Construct<'_> {
    let assignment = |target, value| {
        Some(Construct::Assignment { target: node.field(target)?, value: node.field(value)? })
    };
    let found = match node.kind() {
        "call_expression" => {
            let arguments = node.field("arguments").into_iter().flat_map(Node::named_children);
            Some(Call::of(node, node.field("function"), arguments))
        }
        "let_declaration" => assignment("pattern", "value"),
        "const_item" => assignment("name", "value"),
        "assignment_expression" => assignment("left", "right"),
        "mod_item" if node.field("name").is_some_and(|name| name.text() == "tests") => {
            Some(Construct::Skipped)
        }
        "function_item" => Some(function(node)),
        "block" if node.parent().is_some_and(|parent| parent.kind() == "function_item") => node
            .named_children()
            .last()
            .filter(|last| !last.text().ends_with(';'))
            .map(Construct::Result),
        "return_expression" => node.named_children().next().map(Construct::Result),
        "await_expression" | "try_expression" | "reference_expression" => {
            node.named_children().last().map(Construct::Wrapper)
        }
        _ => None,
    };
    found.unwrap_or(Construct::Other)
}

fn function(node: Node<'_>) -> Construct<'_> {
    let listed = node.field("parameters").into_iter().flat_map(Node::named_children);
    let parameters = listed.filter_map(|parameter| {
        let (name, declared) = (parameter.field("pattern")?, parameter.field("type")?);
        Some(Parameter { name: name.text(), declared: declared.text() })
    });
    Construct::Function {
        name: node.field("name").map(Node::text),
        parameters: parameters.collect(),
    }
}

fn parameter(_: &str, declared: &str) -> Option<Standing> {
    is_router(declared).then_some(Standing::Part)
}

fn is_router(declared: &str) -> bool {
    declared.split('<').next().is_some_and(|name| name.trim_end_matches(':').ends_with("Router"))
}

fn call<'a>(flow: &mut Flow<'a>, call: &Call<'a>) -> Option<RouterRef> {
    let (name, at) = (call.name.text(), call.span());
    if name == "new" && is_router(call.receiver_text()) {
        return Some(flow.routing.router(Standing::Either, String::new(), at));
    }
    if !matches!(name, "route" | "nest" | "merge") {
        return None;
    }
    let (receiver, first, last) =
        (call.receiver?, *call.arguments.first()?, *call.arguments.last()?);
    let path = if name == "merge" { String::new() } else { flow.text(first) };
    let router = match flow.router(receiver) {
        Some(router) => router,
        None if path.starts_with('/') => flow.any_router(receiver)?,
        None => return None,
    };
    if name != "route" {
        let child = flow.router(last).or_else(|| flow.any_router(start_of_chain(last)))?;
        flow.routing.mount(&router, path, child, at).is_sure = name == "nest";
        return Some(router);
    }
    // `get(show).delete(remove)`, which is met last first.
    let (mut link, mut routes) = (Some(last), Vec::new());
    while let Some(Construct::Call(step)) = link.map(construct) {
        let method =
            if step.name.text() == "any" { Some(ANY) } else { method_named(step.name.text()) };
        routes.extend(method.zip(step.arguments.first().map(|handler| flow.handler(*handler))));
        link = step.receiver;
    }
    for (method, handler) in routes.iter().rev() {
        flow.routing.route(&router, &[method], &path, handler, at);
    }
    Some(router)
}

/// `users::routes()` in `users::routes().layer(auth)`.
fn start_of_chain(mut node: Node<'_>) -> Node<'_> {
    while let Some(method) =
        node.field("function").filter(|callee| callee.kind() == "field_expression")
        && let Some(receiver) = method.field("value").filter(|receiver| receiver.text() != "self")
    {
        node = receiver;
    }
    node
}

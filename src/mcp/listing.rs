//! What a model is told of the server. Every session pays for each word, so `tests/it/mcp.rs` caps the
//! total. Schemas stay flat, with limits in prose: that is all that every client accepts.

use clap::builder::PossibleValue;
use rmcp::model::Tool;
use serde_json::{Value, json};

use super::flags::{Parameter, Shape};
use super::request::{McpTool, TOOLS};

pub(super) const INSTRUCTIONS: &str = "Read this project's code with these tools, not grep, cat \
    or built-in readers: answers are always current. For a question or bug start with context, at \
    budget 8000, giving every identifier that you expect; ask again only for what could change \
    your conclusion. Batch targets in one read, and prefer path#name to whole files. After an \
    edit, read path@ETAG. Use trace before changing a symbol. If your edit tool demands its own \
    read, read only the lines you will change. In another worktree, pass root.";

/// What a call to any tool may carry: a name, a type and a description, which only the first tool
/// pays for.
const SHARED: [(&str, &str, &str); 3] = [
    ("budget", "integer", "Tokens, max 10000"),
    ("rev", "string", "Commit; omit for working tree"),
    ("root", "string", "Other worktree or subfolder"),
];

/// Any tool takes an `encoding` too, but only the answers of these ask for one.
const ASK_FOR_ENCODING: [&str; 2] = ["read", "search"];

pub(super) fn tools() -> serde_json::Result<Vec<Tool>> {
    TOOLS.iter().map(listed).collect()
}

fn listed(tool: &McpTool) -> serde_json::Result<Tool> {
    let fields = (tool.fields)();
    let mut schema = json!({ "type": "object", "properties": {} });
    for parameter in tool.parameters {
        let name = parameter.names[0];
        let field = fields.get_arguments().find(|field| field.get_id() == parameter.field);
        let field = field.ok_or_else(|| serde::de::Error::unknown_field(parameter.field, &[]))?;
        schema["properties"][name] = property(parameter, Shape::of(field));
        if parameter.example.is_some() {
            schema["required"] = json!([name]);
        }
    }
    if ASK_FOR_ENCODING.contains(&tool.name) {
        schema["properties"]["encoding"] = json!({ "type": "string" });
    }
    for (name, kind, description) in SHARED {
        schema["properties"][name] = json!({ "type": kind });
        if tool.name == TOOLS[0].name {
            schema["properties"][name]["description"] = description.into();
        }
    }
    serde_json::from_value(json!({
        "name": tool.name,
        "description": tool.description,
        "inputSchema": schema,
        "annotations": { "readOnlyHint": true },
        "_meta": { "anthropic/alwaysLoad": true },
    }))
}

fn property(parameter: &Parameter, shape: Shape) -> Value {
    let mut property = match shape {
        Shape::Switch => json!({ "type": "boolean" }),
        Shape::Count => json!({ "type": "integer" }),
        Shape::List if !parameter.is_one_text => {
            json!({ "type": "array", "items": { "type": "string" } })
        }
        Shape::List | Shape::Text => json!({ "type": "string" }),
        Shape::Choice(choices) => {
            let names = choices.iter().map(PossibleValue::get_name);
            let names: Vec<_> = names.chain(parameter.extra_choice).collect();
            json!({ "type": "string", "enum": names })
        }
    };
    if let Some(description) = parameter.description {
        property["description"] = description.into();
    }
    property
}

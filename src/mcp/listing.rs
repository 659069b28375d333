//! What a model is told of the server. Every session pays for each word, so a test caps the total.
//! Schemas stay flat, with limits in prose: that is all that every client accepts.

use rmcp::model::{JsonObject, Tool};
use serde_json::json;

pub(super) const INSTRUCTIONS: &str = "Read this project's code with these tools, in place of \
    grep, cat, find and built-in readers: answers are always current and keep to a budget. \
    For a question or bug start with context, giving the identifiers that you expect. Batch targets in \
    one read, and prefer path#name to whole files. After an edit, read path@ETAG. Use trace before \
    changing a symbol. If your edit tool demands its own read first, read only the lines you will \
    change. In another worktree, pass root.";

#[derive(serde::Deserialize)]
struct Entry {
    name: String,
    description: String,
    properties: JsonObject,
    required: Option<Vec<String>>,
}

pub(super) fn tools() -> serde_json::Result<Vec<Tool>> {
    let entries: Vec<Entry> = serde_json::from_str(include_str!("tools.json"))?;
    entries.into_iter().map(tool).collect()
}

fn tool(entry: Entry) -> serde_json::Result<Tool> {
    let mut schema = json!({ "type": "object", "properties": entry.properties });
    for (name, kind, description) in [
        ("budget", "integer", "Tokens, up to 10000"),
        ("rev", "string", "Commit; omit for working tree"),
        ("root", "string", "Other worktree or subfolder"),
    ] {
        schema["properties"][name] = json!({ "type": kind, "description": description });
    }
    if let Some(required) = entry.required {
        schema["required"] = required.into();
    }
    serde_json::from_value(json!({
        "name": entry.name,
        "description": entry.description,
        "inputSchema": schema,
        "annotations": { "readOnlyHint": true },
        "_meta": { "anthropic/alwaysLoad": true },
    }))
}

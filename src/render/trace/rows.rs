//! A trace as JSON rows: a site, the definition around it, and what it refers to.

use std::borrow::Cow;

use serde::Serialize;

use crate::facts::Usage;
use crate::query::target::Symbol;
use crate::query::trace::{Direction, Trace};
use crate::render::Rows;
use crate::source::{FileId, Snapshot, display_path};

#[derive(Serialize)]
pub(super) struct TraceRow<'a> {
    path: Cow<'a, str>,
    line: u32,
    symbol: Option<String>,
    target: String,
    target_path: Cow<'a, str>,
    certain: bool,
    depth: usize,
    target_line: u32,
    usage: &'static str,
    via: Option<String>,
}

impl<'a> TraceRow<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot,
        (file, line): (FileId, u32),
        symbol: Option<&Symbol>,
        target: &Symbol,
        certain: bool,
        depth: usize,
    ) -> Self {
        Self {
            path: display_path(snapshot.path(file)),
            line,
            symbol: symbol.map(qualified),
            target: qualified(target),
            target_path: display_path(snapshot.path(target.file)),
            certain,
            depth,
            target_line: target.definition().line,
            usage: "call",
            via: None,
        }
    }
}

pub(super) fn of(trace: &Trace) -> Rows {
    let mut rows = Rows::default();
    for group in &trace.groups {
        for node in &group.nodes {
            let own = node.symbol();
            let (file, symbol, target) = match &own {
                Some(callee) if group.direction == Direction::Callees => {
                    (node.other.file, Some(&node.other), callee)
                }
                _ => (node.file, own.as_ref(), &node.other),
            };
            for hit in &node.hits {
                let usage = match hit.usage {
                    Usage::Call => "call",
                    Usage::Value => "value",
                    Usage::Type => "type",
                    Usage::Import => "import",
                };
                let row = TraceRow::new(
                    &trace.snapshot,
                    (file, hit.line),
                    symbol,
                    target,
                    hit.certain,
                    node.depth.into(),
                );
                rows.push(&TraceRow { usage, via: hit.via.as_ref().map(qualified), ..row });
            }
        }
        rows.notes.extend(super::external::lines(group).lines().map(str::to_owned));
    }
    rows
}

fn qualified(symbol: &Symbol) -> String {
    symbol.facts.qualified(symbol.id)
}

//! Turns a tool's name and arguments into the same request that the command line makes.

use super::arguments::Arguments;
use crate::error::{Error, Result};
use crate::tools::Tool;
use crate::tools::context::Context;
use crate::tools::map::Map;
use crate::tools::read::Read;
use crate::tools::related::Related;
use crate::tools::search::Search;
use crate::tools::trace::Trace;

const PATHS: &[&str] = &["paths", "path"];

pub(super) struct Request {
    pub(super) tool: Box<dyn Tool + Send>,
    /// Whether it needs every file indexed.
    pub(super) ranks: bool,
}

impl Request {
    /// `None` if there is no such tool.
    pub(super) fn parse(name: &str, arguments: &Arguments) -> Option<Result<Self>> {
        Some(match name {
            "read" => read(arguments),
            "search" => search(arguments),
            "trace" => trace(arguments),
            "map" => map(arguments),
            "context" => context(arguments),
            _ => return None,
        })
    }

    pub(super) fn of(tool: impl Tool + Send + 'static) -> Self {
        Self { tool: Box::new(tool), ranks: false }
    }
}

fn read(arguments: &Arguments) -> Result<Request> {
    let mut targets = arguments.list(&["targets", "target", "paths", "path", "file_path"])?;
    if targets.is_empty() {
        return Err(missing("targets", r#"["src/app.py", "src/db.py:10-40", "src/db.py#open"]"#));
    }
    // As clients' own readers take a range.
    let range = (arguments.count(&["offset"])?, arguments.count(&["limit"])?);
    if let ([path], false) = (&mut targets[..], range == (None, None)) {
        let start = range.0.unwrap_or(1);
        let end =
            range.1.map_or(String::new(), |lines| start.saturating_add(lines - 1).to_string());
        *path += &format!(":{start}-{end}");
    }
    Ok(Request::of(Read { targets, mode: arguments.choice("mode")? }))
}

fn search(arguments: &Arguments) -> Result<Request> {
    let pattern = arguments.text(&["pattern", "query"])?;
    let pattern = pattern.ok_or_else(|| missing("pattern", r#""retry|backoff""#))?;
    Ok(Request::of(Search {
        multiline: pattern.contains('\n') || pattern.contains(r"\n"),
        pattern: Some(pattern),
        paths: arguments.list(PATHS)?,
        glob: arguments.list(&["glob"])?,
        fixed_strings: arguments.flag(&["literal"])?,
        ignore_case: arguments.flag(&["ignore_case", "-i"])?,
        context: arguments.count(&["context", "-C"])?,
        output: arguments.choice("output")?,
        ..Search::default()
    }))
}

fn trace(arguments: &Arguments) -> Result<Request> {
    let symbols = arguments.list(&["symbols", "symbol", "name"])?;
    if symbols.is_empty() {
        return Err(missing("symbols", r#"["Cart.total"]"#));
    }
    let depth = match arguments.count(&["depth"])? {
        Some(4..) => return Err(Error::new("`depth` is too great").hint("send 1, 2 or 3")),
        depth => depth.map(|depth| depth as u8),
    };
    let trace = Trace {
        symbols,
        direction: arguments.choice("direction")?,
        depth,
        to: arguments.text(&["to"])?,
        within: arguments.list(PATHS)?,
        output: arguments.choice("output")?,
    };
    Ok(Request::of(trace))
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum View {
    #[default]
    Overview,
    Tree,
    Symbols,
    Ranked,
    Files,
}

fn map(arguments: &Arguments) -> Result<Request> {
    let view: View = arguments.choice("view")?;
    let mut paths = arguments.list(PATHS)?;
    if paths.len() > 1 {
        return Err(Error::new("a map has one `path`").hint("send their common folder, or a glob"));
    }
    let path = paths.pop();
    let query = arguments.text(&["query"])?;
    let focus = arguments.list(&["focus"])?;
    let request = match view {
        View::Files => {
            Request::of(Related { files: focus, query, within: path.into_iter().collect() })
        }
        View::Tree | View::Symbols if query.is_some() || !focus.is_empty() => {
            return Err(Error::new("a tree is not ranked by `query` or `focus`")
                .hint("leave them out, or send view ranked or files"));
        }
        _ => Request::of(Map {
            path,
            tree: view == View::Tree,
            symbols: view == View::Symbols,
            ranked: view == View::Ranked,
            query,
            focus,
            ..Map::default()
        }),
    };
    Ok(Request { ranks: view != View::Tree, ..request })
}

fn context(arguments: &Arguments) -> Result<Request> {
    let question = arguments.text(&["question", "query"])?;
    let question = question.ok_or_else(|| missing("question", r#""where is tax added?""#))?;
    let context = Context { question: vec![question], within: arguments.list(PATHS)? };
    Ok(Request { ranks: true, ..Request::of(context) })
}

fn missing(name: &str, example: &str) -> Error {
    Error::new(format!("`{name}` is missing")).hint(format!("send it, as in {example}"))
}

//! Turns a tool's name and arguments into the same request that the command line makes.

use clap::builder::PossibleValue;

use super::arguments::Arguments;
use super::flags;
use crate::error::{Error, Result};
use crate::tools::Tool;
use crate::tools::context::Context;
use crate::tools::log::Log;
use crate::tools::map::Map;
use crate::tools::read::{Mode, Read};
use crate::tools::related::Related;
use crate::tools::search::Search;
use crate::tools::trace::Trace;

const PATHS: &[&str] = &["paths", "path"];

const COMMITS: &[&str] = &["n", "limit"];

/// The arguments that make a history one for `log` to answer.
const LOG_FLAGS: &[&str] =
    &["grep", "author", "since", "until", "no_merges", "oneline", "n", "-n", "limit", "max_count"];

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
    const TARGETS: &[&str] = &["targets", "target", "paths", "path", "file_path"];
    require(arguments, TARGETS, r#"["src/app.py", "src/db.py:10-40", "src/db.py#open"]"#)?;
    let mut read: Read = flags::parse(arguments, &[("targets", TARGETS)])?;
    if read.mode == Mode::History && arguments.has(LOG_FLAGS) {
        let log: Log = flags::parse(arguments, &[("paths", TARGETS), ("commits", COMMITS)])?;
        return Ok(Request::of(log));
    }
    // Clients' own readers take a range of one file in this way.
    if let [path] = &mut read.targets[..] {
        let (offset, limit) = (arguments.count(&["offset"])?, arguments.count(&["limit"])?);
        let start = offset.unwrap_or(1);
        match limit {
            Some(lines) => *path += &format!(":{start}-{}", start.saturating_add(lines - 1)),
            None if offset.is_some() => *path += &format!(":{start}-"),
            None => {}
        }
    }
    Ok(Request::of(read))
}

fn search(arguments: &Arguments) -> Result<Request> {
    if arguments.text(&["output"])?.is_some_and(|output| output.eq_ignore_ascii_case("history")) {
        return search_history(arguments);
    }
    require(arguments, &["pattern", "query", "regexp", "-e", "files"], r#""retry|backoff""#)?;
    let synonyms: &flags::Synonyms = &[
        ("pattern", &["pattern", "query"]),
        ("paths", PATHS),
        ("word_regexp", &["word"]),
        ("ignore_case", &["ignore_case", "case_insensitive"]),
    ];
    let mut search: Search = flags::parse(arguments, synonyms)?;
    search.ignore_case |= arguments.boolean(&["case_sensitive"])? == Some(false);
    Ok(Request::of(search))
}

/// Plain text is sought as `log -S` seeks it, and a regex as `log -G` does.
fn search_history(arguments: &Arguments) -> Result<Request> {
    let mut log: Log = flags::parse(arguments, &[("paths", PATHS), ("commits", COMMITS)])?;
    let is_literal = arguments.flag(&["literal", "fixed_strings"])?;
    match arguments.text(&["pattern", "query"])? {
        Some(text) if is_literal || !text.contains(|c| r"\.+*?()|[]{}^$".contains(c)) => {
            log.text = Some(text)
        }
        regex => log.regex = regex,
    }
    Ok(Request::of(log))
}

fn trace(arguments: &Arguments) -> Result<Request> {
    const SYMBOLS: &[&str] = &["symbols", "symbol", "name"];
    require(arguments, SYMBOLS, r#"["Cart.total"]"#)?;
    let trace: Trace = flags::parse(arguments, &[("symbols", SYMBOLS), ("within", PATHS)])?;
    Ok(Request::of(trace))
}

fn map(arguments: &Arguments) -> Result<Request> {
    let views = ["overview", "tree", "symbols", "ranked", "files"].map(PossibleValue::new);
    let view = arguments.choice(&["view"], &views)?.unwrap_or_default();
    if view == "files" {
        let synonyms: &flags::Synonyms = &[("files", &["focus"]), ("within", PATHS)];
        let related: Related = flags::parse(arguments, synonyms)?;
        return Ok(Request { ranks: true, ..Request::of(related) });
    }
    let mut paths = arguments.list(PATHS)?;
    if paths.len() > 1 {
        return Err(Error::new("a map has one `path`").hint("send their common folder, or a glob"));
    }
    let mut map: Map = flags::parse(arguments, &[])?;
    map.path = paths.pop();
    map.tree |= view == "tree";
    map.symbols |= view == "symbols";
    map.ranked |= view == "ranked";
    if (map.tree || map.symbols) && (map.query.is_some() || !map.focus.is_empty()) {
        return Err(Error::new("a tree is not ranked by `query` or `focus`")
            .hint("leave them out, or send view ranked or files"));
    }
    Ok(Request { ranks: !map.tree, ..Request::of(map) })
}

fn context(arguments: &Arguments) -> Result<Request> {
    const QUESTION: &[&str] = &["question", "query"];
    require(arguments, QUESTION, r#""where is tax added?""#)?;
    let context: Context = flags::parse(arguments, &[("question", QUESTION), ("within", PATHS)])?;
    Ok(Request { ranks: true, ..Request::of(context) })
}

fn require(arguments: &Arguments, names: &[&str], example: &str) -> Result<()> {
    if arguments.has(names) {
        return Ok(());
    }
    Err(Error::new(format!("`{}` is missing", names[0])).hint(format!("send it, as in {example}")))
}

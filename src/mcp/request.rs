//! The five tools: what a model is told of each, and how a call becomes the request that the command
//! line makes. Types and choices come from the request's own definition. A new flag works here as it
//! is, and one line in a tool's `parameters` shows it to models.

use super::arguments::Arguments;
use super::flags::{self, Parameter};
use crate::error::{Error, Result};
use crate::tools::Tool;
use crate::tools::context::Context;
use crate::tools::log::Log;
use crate::tools::map::Map;
use crate::tools::read::{Mode, Read};
use crate::tools::related::Related;
use crate::tools::search::Search;
use crate::tools::trace::Trace;

pub(super) const TOOLS: [McpTool; 5] = [READ, SEARCH, TRACE, MAP, CONTEXT];

pub(super) struct McpTool {
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    /// Those that the schema lists. Every session pays for each word, so `tests/it/mcp.rs` caps the total.
    pub(super) parameters: &'static [Parameter],
    /// The definition of the fields that they name.
    pub(super) fields: fn() -> clap::Command,
    pub(super) request: fn(&Arguments) -> Result<Request>,
}

pub(super) struct Request {
    pub(super) tool: Box<dyn Tool + Send>,
    /// Whether it needs every file indexed.
    pub(super) ranks: bool,
}

impl Request {
    pub(super) fn of(tool: impl Tool + Send + 'static) -> Self {
        Self { tool: Box::new(tool), ranks: false }
    }
}

impl McpTool {
    pub(super) fn named(name: &str) -> Option<Self> {
        TOOLS.into_iter().find(|tool| tool.name == name)
    }
}

pub(crate) fn tool_names() -> impl Iterator<Item = &'static str> {
    TOOLS.into_iter().map(|tool| tool.name)
}

const PATHS: Parameter = Parameter::named(&["paths", "path"]).described("Folders or globs");
const WITHIN: Parameter = PATHS.for_field("within");
const COMMITS: Parameter = Parameter::named(&["n", "limit", "max_count"]).for_field("commits");

const TARGETS: Parameter = Parameter::named(&["targets", "target", "paths", "path", "file_path"])
    .required_as_in(r#"["src/app.py", "src/db.py:10-40", "src/db.py#open"]"#)
    .described(
        "path | path:40-80 | path:40 (function there) | path#Type.method | #name (anywhere) | \
         doc.md#Heading | a.json#key.sub | dir/ or glob | path@ETAG (only what changed since the \
         read that printed it; use after edits) | path@REV, .@main..., .@HEAD..staged (diff) | \
         .@REV^! (commit) | REV:path",
    );

const READ: McpTool = McpTool {
    name: "read",
    description: "Read code. Put all you need in one call: targets share the budget, and files that \
                  don't fit are folded to signatures. Any path or target in an answer can be passed \
                  back.",
    parameters: &[
        TARGETS,
        Parameter::named(&["mode"])
            .described("history: commits that changed the target; takes grep, author, since"),
    ],
    fields: flags::command::<Read>,
    request: read,
};

fn read(arguments: &Arguments) -> Result<Request> {
    let mut read: Read = flags::parse(arguments, READ.parameters)?;
    // Only `log` takes its filters and layouts.
    let as_log = [TARGETS.for_field("paths"), COMMITS];
    if read.mode == Mode::History && flags::has_option::<Log>(arguments, &as_log) {
        return Ok(Request::of(flags::parse::<Log>(arguments, &as_log)?));
    }
    // Clients' own readers take a range of one file in this way.
    if let [path] = &mut read.targets[..]
        && !names_a_part(path)
    {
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

/// Whether a target already says which definition or lines it wants.
fn names_a_part(target: &str) -> bool {
    let is_lines = |tail: &str| {
        tail.starts_with(|first: char| first.is_ascii_digit())
            && !tail.contains(char::is_alphabetic)
    };
    // In `C#/a.cs`, the `#` belongs to a folder's name.
    target.split('#').skip(1).any(|after| !after.starts_with('/'))
        || target.rsplit_once(':').is_some_and(|(_, tail)| is_lines(tail))
}

const PATTERN: Parameter = Parameter::named(&["pattern", "query"])
    .required_as_in(r#""retry|backoff""#)
    .described("ripgrep regex");
const LITERAL: Parameter =
    Parameter::named(&["literal", "fixed_strings"]).for_field("fixed_strings");
const HISTORY: &str = "history";
const SEARCH_OUTPUT: Parameter = Parameter::named(&["output"])
    .or_choice(HISTORY)
    .described("symbols: enclosing source, saves a read; files: counts; history: git log -S");

const SEARCH: McpTool = McpTool {
    name: "search",
    description: "Use instead of grep or rg. Hits are grouped under their enclosing definitions.",
    parameters: &[
        PATTERN,
        PATHS,
        LITERAL,
        Parameter::named(&["ignore_case", "case_insensitive"]),
        Parameter::named(&["multiline"]),
        Parameter::named(&["context"]).described("Lines around each hit"),
        SEARCH_OUTPUT,
    ],
    fields: flags::command::<Search>,
    request: search,
};

fn search(arguments: &Arguments) -> Result<Request> {
    let output = arguments.text(SEARCH_OUTPUT.names)?;
    if output.is_some_and(|output| output.eq_ignore_ascii_case(HISTORY)) {
        return search_history(arguments);
    }
    let word = Parameter::named(&["word"]).for_field("word_regexp");
    let mut search: Search = flags::parse(arguments, &[SEARCH.parameters, &[word]].concat())?;
    search.ignore_case |= arguments.boolean(&["case_sensitive"])? == Some(false);
    Ok(Request::of(search))
}

/// Plain text is sought as `log -S` seeks it, and a regex as `log -G` does.
fn search_history(arguments: &Arguments) -> Result<Request> {
    let mut log: Log = flags::parse(arguments, &[PATHS, COMMITS])?;
    log.ignore_case |= arguments.boolean(&["case_sensitive"])? == Some(false);
    let is_literal = arguments.flag(LITERAL.names)?;
    match arguments.text(PATTERN.names)? {
        Some(text) if is_literal || !text.contains(|c| r"\.+*?()|[]{}^$".contains(c)) => {
            log.text = Some(text)
        }
        regex => log.regex = regex,
    }
    Ok(Request::of(log))
}

const TRACE: McpTool = McpTool {
    name: "trace",
    description: "Callers (default), callees, references or implementations. Use before changing a \
                  symbol. ? marks a site that may belong to a namesake.",
    parameters: &[
        Parameter::named(&["symbols", "symbol", "name"])
            .required_as_in(r#"["Cart.total"]"#)
            .described("name | Type.member | path#name | path:line"),
        Parameter::named(&["direction"]),
        Parameter::named(&["depth"]).described("1-3"),
        Parameter::named(&["to"]).described("Call chains to this; output symbols adds their code"),
        WITHIN,
        Parameter::named(&["output"]),
    ],
    fields: flags::command::<Trace>,
    request: trace,
};

fn trace(arguments: &Arguments) -> Result<Request> {
    Ok(Request::of(flags::parse::<Trace>(arguments, TRACE.parameters)?))
}

/// One choice in place of `map`'s switches and of the command `related`.
#[derive(clap::Args)]
struct MapChoice {
    #[arg(long, value_enum, default_value_t)]
    view: MapView,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum MapView {
    #[default]
    Overview,
    Tree,
    Symbols,
    Ranked,
    Files,
}

const FOCUS: Parameter = Parameter::named(&["focus"]).described("Files; shows what they lean on");

const MAP: McpTool = McpTool {
    name: "map",
    description: "Use instead of ls or find: the folder tree and the signatures most depended on.",
    parameters: &[
        Parameter::named(&["path"]),
        Parameter::named(&["view"]).described(
            "symbols: names per file; ranked: signatures; files: ranked by query or focus",
        ),
        Parameter::named(&["query"]).described("Words to rank by"),
        FOCUS,
    ],
    fields: || <MapChoice as clap::Args>::augment_args(flags::command::<Map>()),
    request: map,
};

fn map(arguments: &Arguments) -> Result<Request> {
    let MapChoice { view } = flags::parse(arguments, &[])?;
    if view == MapView::Files {
        let related: Related = flags::parse(arguments, &[FOCUS.for_field("files"), WITHIN])?;
        return Ok(Request { ranks: true, ..Request::of(related) });
    }
    let mut paths = arguments.list(PATHS.names)?;
    if paths.len() > 1 {
        return Err(Error::new("a map has one `path`").hint("send their common folder, or a glob"));
    }
    let mut map: Map = flags::parse(arguments, &[])?;
    map.path = paths.pop();
    map.tree |= view == MapView::Tree;
    map.symbols |= view == MapView::Symbols;
    map.ranked |= view == MapView::Ranked;
    if (map.tree || map.symbols) && (map.query.is_some() || !map.focus.is_empty()) {
        return Err(Error::new("a tree is not ranked by `query` or `focus`")
            .hint("leave them out, or send view ranked or files"));
    }
    Ok(Request { ranks: !map.tree, ..Request::of(map) })
}

const CONTEXT: McpTool = McpTool {
    name: "context",
    description: "Start here for how code works, a bug or a change. Returns the functions that \
                  matter, what they call, their constants and call sites.",
    parameters: &[
        Parameter::named(&["question", "query"])
            .required_as_in(r#""where is tax added?""#)
            .in_one_text()
            .described(
                "Words and guessed identifiers that you expect in the code, or a stack trace",
            ),
        WITHIN,
    ],
    fields: flags::command::<Context>,
    request: context,
};

fn context(arguments: &Arguments) -> Result<Request> {
    let context: Context = flags::parse(arguments, CONTEXT.parameters)?;
    Ok(Request { ranks: true, ..Request::of(context) })
}

//! The one definition behind parsing, help, completions and the man page. Each tool's own flags
//! stand with its request in `tools`.

use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{Args, CommandFactory, FromArgMatches};

use super::agent_hook::AgentHook;
use super::examples;
use crate::error::{Error, Result};
use crate::index::StoreLocation;
use crate::install;
use crate::render::{Budget, Tokenizer, Tokens};
use crate::source::{Access, Encoding};
use crate::tools;

const STYLES: Styles = Styles::plain()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .error(AnsiColor::Red.on_default().bold());

const TOKENIZER: &str = "SPEEDREAD_TOKENIZER";

const SHARED: &str = "Options of every command";

/// Reads code for AI coding agents: never stale, never over budget, never silent.
///
/// Answers from the working tree or from any commit, within an exact token budget, and counts
/// whatever it leaves out. With no command, it prints the map of the current folder.
#[derive(Debug, clap::Parser)]
#[command(name = "speedread", bin_name = "speedread", version, styles = STYLES)]
#[command(max_term_width = 100, args_override_self = true, after_help = examples::TOP)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) options: Options,
}

impl Cli {
    /// The arguments of this process, which ends here if they are wrong or ask for help.
    pub(super) fn of_process() -> Self {
        // An empty variable is an unset one.
        let prepared = |command: clap::Command| match std::env::var_os(TOKENIZER) {
            Some(value) if value.is_empty() => command.mut_arg("tokenizer", |arg| arg.env(None)),
            _ => command,
        };
        let matches = prepared(Self::command()).try_get_matches().unwrap_or_else(|error| {
            // Status 2 would make the client refuse its user's prompt.
            if is_agent_hook() {
                let _ = error.print();
                std::process::exit(0);
            }
            error.exit()
        });
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        // clap lets a shared option after the command replace one before it, but roots add up.
        if !cli.options.root.is_empty()
            && let Ok(matches) = prepared(leading_options()).try_get_matches()
            && let Ok(options) = Options::from_arg_matches(&matches)
            && options.root != cli.options.root
        {
            cli.options.root.splice(..0, options.root);
        }
        cli
    }
}

/// Whether the arguments, wrong as they may be, ask for `hooks run`.
fn is_agent_hook() -> bool {
    let lenient = Cli::command().mut_arg("tokenizer", |arg| arg.env(None)).ignore_errors(true);
    let Ok(matches) = lenient.try_get_matches() else { return false };
    matches.subcommand_matches("hooks").is_some_and(|hooks| hooks.subcommand_name() == Some("run"))
}

/// Parses the options before the command, and stops there.
fn leading_options() -> clap::Command {
    let command = Options::augment_args(clap::Command::new("speedread"));
    command.allow_external_subcommands(true).args_override_self(true)
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Read files, line ranges, definitions, sections and changes, all within one budget
    #[command(after_help = examples::READ, long_about = None)]
    Read(tools::read::Read),
    /// Search as ripgrep does, with hits grouped under their definitions
    #[command(after_help = examples::SEARCH, long_about = None)]
    Search(Search),
    /// Follow a symbol's callers, callees, references or implementations
    #[command(after_help = examples::TRACE, long_about = None)]
    Trace(tools::trace::Trace),
    /// List what calls a symbol
    #[command(after_help = examples::CALLERS, long_about = None)]
    Callers(tools::trace::Callers),
    /// List what a symbol calls
    #[command(after_help = examples::CALLEES, long_about = None)]
    Callees(tools::trace::Callees),
    /// Show the folder tree and the signatures that the code depends on most
    #[command(after_help = examples::MAP, long_about = None)]
    Map(tools::map::Map),
    /// Find the code most likely to answer a question, bug report or stack trace
    #[command(after_help = examples::CONTEXT, long_about = None)]
    Context(tools::context::Context),
    /// Rank files by their relevance to other files or to some words
    #[command(after_help = examples::RELATED, long_about = None)]
    Related(tools::related::Related),
    /// Show what changed, symbol by symbol
    #[command(after_help = examples::DIFF, long_about = None)]
    Diff(tools::diff::Diff),
    /// Show one commit: its message, and what it changed
    #[command(after_help = examples::SHOW, long_about = None)]
    Show(tools::diff::Show),
    /// Show the commit behind each line of a symbol, a range or a file
    #[command(after_help = examples::BLAME, long_about = None)]
    Blame(tools::blame::Blame),
    /// List commits: those that changed a symbol, some lines or a file, or where a text came and went
    #[command(after_help = examples::LOG, long_about = None)]
    Log(tools::log::Log),
    /// List every definition
    #[command(after_help = examples::SYMBOLS, long_about = None)]
    Symbols(tools::symbols::Symbols),
    /// Find where a name is defined
    #[command(after_help = examples::SYM, long_about = None)]
    Sym(tools::symbols::Sym),
    /// Count files, symbols and languages, and show the store's place and size
    #[command(after_help = examples::STATS, long_about = None)]
    Stats(tools::stats::Stats),
    /// Index ahead of need; no query requires it
    #[command(after_help = examples::INDEX, long_about = None)]
    Index(tools::store::IndexAhead),
    /// Write a commit's index as one portable file
    #[command(after_help = examples::EXPORT, long_about = None)]
    Export(tools::store::Export),
    /// Merge exported indexes into the store
    #[command(after_help = examples::IMPORT, long_about = None)]
    Import(tools::store::Import),
    /// Drop from the store what no ref, worktree or recent use needs
    #[command(long_about = None)]
    Gc(tools::store::Gc),
    /// Check the store against the source, and mend it
    #[command(long_about = None)]
    Verify(tools::store::Verify),
    /// Install or remove a git hook that keeps the index warm, or answer an agent's hook
    #[command(subcommand)]
    Hooks(Hooks),
    /// Register the MCP server with an agent, approve its tools, and tell the agent to use them
    #[command(after_help = examples::SETUP)]
    Setup(install::setup::Setup),
    /// Check this folder's agents and store, and say how to mend each fault
    #[command(after_help = examples::DOCTOR)]
    Doctor,
    /// Serve MCP on stdio
    #[command(after_help = examples::MCP)]
    Mcp {
        /// Folders to serve, as with --root
        folders: Vec<PathBuf>,
    },
    /// Print the man page
    #[command(after_help = examples::MAN)]
    Man,
    /// Print a shell's completion script
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Hooks {
    #[command(flatten)]
    Git(install::hooks::Hooks),
    /// Answer a hook of Claude Code, Codex or Gemini CLI, whose JSON is on stdin
    #[command(after_help = examples::HOOKS_RUN)]
    Run(AgentHook),
}

/// After `search`, `-C` and `-v` are ripgrep's. Declaring the two shared options again, by their
/// long names alone, keeps clap from passing down their short ones.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Search {
    #[command(flatten)]
    pub(super) request: tools::search::Search,
    /// Run as if started in DIR
    #[arg(long, value_name = "DIR", help_heading = SHARED)]
    directory: Option<PathBuf>,
    /// Print timings and the number of files parsed, on stderr
    #[arg(long, help_heading = SHARED)]
    verbose: bool,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = SHARED)]
pub(super) struct Options {
    /// Answer from this commit, or from `staged`, without a checkout [default: the working tree]
    #[arg(long, global = true, value_name = "REV")]
    pub(super) rev: Option<String>,
    /// The most tokens in the answer [default: read, diff and show 8000, map 3000, else 4000]
    #[arg(long, visible_alias = "tokens", global = true, value_name = "N", value_parser = budget)]
    pub(super) budget: Option<Tokens>,
    /// How tokens are counted
    #[arg(long, global = true, value_name = "NAME", env = TOKENIZER)]
    pub(super) tokenizer: Option<Tokenizer>,
    /// Read files in this encoding, such as latin1 or shift_jis, unless they have a BOM [default: utf-8]
    #[arg(long, global = true, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// Print JSON Lines; notes go to stderr
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Run as if started in DIR
    #[arg(short = 'C', long, global = true, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// Confine every read to this folder; repeatable
    #[arg(long, global = true, value_name = "DIR")]
    root: Vec<PathBuf>,
    /// Do not read dependency caches, even by absolute path
    #[arg(long, global = true)]
    no_deps: bool,
    /// Lift all limits on what may be read: other folders, secrets, and files hidden from agents
    #[arg(long, global = true, conflicts_with = "no_deps")]
    unrestricted: bool,
    /// Keep nothing on disk
    #[arg(long, global = true)]
    no_store: bool,
    /// Print timings and the number of files parsed, on stderr
    #[arg(short, long, global = true)]
    pub(super) verbose: bool,
    /// When to colour the answer; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    pub(super) color: clap::ColorChoice,
}

impl Options {
    /// By which `setup` and `doctor` read the options in a client's config.
    pub(super) fn definition() -> install::SharedOptions {
        install::SharedOptions(leading_options())
    }

    pub(super) fn budget(&self, default: Tokens) -> Budget {
        Budget::new(self.budget.unwrap_or(default), self.tokenizer.unwrap_or_default())
    }

    /// Does what `-C` asks.
    pub(super) fn enter_directory(&self) -> Result<()> {
        let Some(folder) = &self.directory else { return Ok(()) };
        std::env::set_current_dir(folder)
            .map_err(|error| Error::new(format!("cannot enter {}: {error}", folder.display())))
    }

    pub(super) fn access(&self) -> Result<Access> {
        let current = std::env::current_dir().map_err(|error| {
            Error::new(format!("cannot find the current folder: {error}"))
                .hint("name a folder with -C")
        })?;
        let roots = self.root.iter().map(|root| current.join(root)).collect();
        let (no_deps, unrestricted) = (self.no_deps, self.unrestricted);
        let encoding = self.encoding.unwrap_or_default();
        Ok(Access { current, roots, no_deps, unrestricted, encoding, ..Access::default() })
    }

    /// The options that `setup` passes on to the server, beside the roots.
    pub(super) fn server_flags(&self) -> Vec<String> {
        let tokenizer = self.tokenizer.as_ref().and_then(clap::ValueEnum::to_possible_value);
        let flags = [
            self.rev.as_ref().map(|rev| format!("--rev={rev}")),
            self.budget.map(|budget| format!("--budget={}", budget.0)),
            tokenizer.map(|tokenizer| format!("--tokenizer={}", tokenizer.get_name())),
            self.encoding.map(|encoding| format!("--encoding={encoding}")),
            self.no_deps.then(|| "--no-deps".into()),
            self.unrestricted.then(|| "--unrestricted".into()),
            self.no_store.then(|| "--no-store".into()),
        ];
        flags.into_iter().flatten().collect()
    }

    pub(super) fn place(&self) -> StoreLocation {
        match std::env::var_os("SPEEDREAD_STORE").map(std::path::absolute) {
            _ if self.no_store => StoreLocation::Nowhere,
            Some(Ok(folder)) => StoreLocation::Folder(folder),
            Some(Err(_)) | None => StoreLocation::Usual,
        }
    }
}

fn budget(text: &str) -> Result<Tokens, String> {
    match text.parse().map(Tokens) {
        Ok(tokens) if tokens >= Tokens::LEAST => Ok(tokens),
        _ => Err(format!("give a whole number of tokens, at least {}", Tokens::LEAST.0)),
    }
}

//! The `trace` tool, and its short forms `callers` and `callees`.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::search::Output;
use super::{Delivery, Reply, Tool};
use crate::error::{Error, ErrorKind, Failure, Result};
use crate::lang::Language;
use crate::query::constants::Constants;
use crate::query::resolve::Effort;
use crate::query::search::Hits;
pub(crate) use crate::query::trace::Direction;
use crate::query::trace::{Grouping, Request, chains, trace};
use crate::query::{Reader, target};
use crate::render::search::definitions_source;
use crate::render::trace::{Chained, Diagram, Traced};
use crate::render::{Budget, Outcome};

const MAX_SYMBOLS: usize = 500;
const MAX_DEPTH: u8 = 3;
/// No definition is listed in fewer tokens.
const CHEAPEST_ROW: usize = 8;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Trace {
    /// name, #name, Type.member, path#name or path:line
    #[arg(required = true, value_name = "SYMBOL")]
    pub(crate) symbols: Vec<String>,
    /// What to follow
    #[arg(long, value_enum, default_value_t)]
    pub(crate) direction: Direction,
    /// Levels of the tree, from 1 (the default) to 3
    #[arg(long, value_name = "N")]
    pub(crate) depth: Option<u8>,
    /// Give the shortest call chains to this symbol instead
    #[arg(long, value_name = "SYMBOL")]
    pub(crate) to: Option<String>,
    /// A folder, glob or !glob that results must lie in
    #[arg(long = "in", value_name = "PATH")]
    pub(crate) within: Vec<String>,
    /// The sites, the source around them or around a chain's calls, or counts by file; or a diagram
    #[arg(long, value_enum, default_value_t)]
    pub(crate) output: TraceOutput,
    /// List every use in tests, where many are otherwise summed by file
    #[arg(long)]
    pub(crate) tests: bool,
}

/// What `search` can show of places, or a diagram.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TraceOutput {
    Places(Output),
    Mermaid,
}

impl Default for TraceOutput {
    fn default() -> Self {
        Self::Places(Output::default())
    }
}

impl ValueEnum for TraceOutput {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Places(Output::Matches),
            Self::Places(Output::Symbols),
            Self::Places(Output::Files),
            Self::Mermaid,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Places(output) => output.to_possible_value(),
            Self::Mermaid => Some(PossibleValue::new("mermaid").help("A Mermaid flowchart")),
        }
    }
}

impl Tool for Trace {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        self.follow(self.direction, reader, delivery)
    }
}

impl Trace {
    /// For a short form, whose name gives the direction.
    fn only(
        &self,
        direction: Direction,
        reader: &Reader<'_>,
        delivery: Delivery<'_>,
    ) -> Result<Reply> {
        if ![direction, Direction::default()].contains(&self.direction) {
            return Err(Error::new("this command has its own direction").hint("use `trace`"));
        }
        self.follow(direction, reader, delivery)
    }

    fn follow(
        &self,
        direction: Direction,
        reader: &Reader<'_>,
        delivery: Delivery<'_>,
    ) -> Result<Reply> {
        let depth = self.depth.unwrap_or(1);
        if !(1..=MAX_DEPTH).contains(&depth) {
            return Err(Error::new(format!("a depth of {depth} is out of range"))
                .hint("give 1 to 3, or --to SYMBOL for a chain of any length"));
        }
        if !(1..=MAX_SYMBOLS).contains(&self.symbols.len()) {
            return Err(Error::new(format!("{} symbols were given", self.symbols.len()))
                .hint(format!("give 1 to {MAX_SYMBOLS}")));
        }
        let within = target::within(reader, &self.within)?;
        reader.note_withheld(&within, Language::is_code)?;
        let (output, is_drawn) = match self.output {
            TraceOutput::Places(output) => (output, false),
            TraceOutput::Mermaid => (Output::Matches, true),
        };
        let effort = if delivery.json {
            Effort::UNLIMITED
        } else {
            Effort::for_rows(delivery.budget.tokens.0 / CHEAPEST_ROW)
        };
        if let Some(to) = &self.to {
            if matches!(direction, Direction::Refs | Direction::Impls) {
                return Err(Error::new("a chain follows calls, and takes no other direction")
                    .hint("leave out `to` or `direction`"));
            }
            let routes = chains(reader, &self.symbols, to, &within, effort)?;
            if is_drawn {
                return Ok(delivery.reply(&Diagram::of_chains(&routes, &routes)));
            }
            let wants_code = output == Output::Symbols && !delivery.json;
            let code = if wants_code { Some(routes.code(reader)?) } else { None };
            return Ok(delivery.reply(&Chained { routes, code }));
        }
        let grouping = if output == Output::Files { Grouping::File } else { Grouping::Definition };
        let request = Request { direction, depth, within: &within, effort, grouping };
        let mut found = trace(reader, &self.symbols, &request)?;
        if found.groups.is_empty() && delivery.has_failures() {
            let is_missing_name =
                |failure: &Failure| self.symbols.contains(&failure.target) && is_miss(failure);
            let are_misses = reader.monitor.faults().failed.iter().all(is_missing_name);
            let outcome = if are_misses { Outcome::NothingFound } else { Outcome::Failed };
            return Ok(delivery.only_failures(outcome));
        }
        if !delivery.json && output != Output::Files {
            // No definition is shown with its text in under a dozen tokens.
            found.read_text(reader, delivery.budget.tokens.0 / 12)?;
        }
        let mut traced =
            Traced { trace: &found, output, lists_tests: self.tests, hits: Vec::new() };
        if !delivery.json && output == Output::Symbols {
            traced.hits = with_constants(reader, traced.hits_by_file(), delivery.budget)?;
        }
        if is_drawn {
            return Ok(delivery.reply(&Diagram::of_trace(&found, &traced)));
        }
        Ok(delivery.reply(&traced))
    }
}

#[derive(Debug, Default, clap::Args)]
#[command(mut_arg("direction", |argument| argument.hide(true)))]
pub(crate) struct Callers {
    #[command(flatten)]
    trace: Trace,
}

impl Tool for Callers {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        self.trace.only(Direction::Callers, reader, delivery)
    }
}

#[derive(Debug, Default, clap::Args)]
#[command(mut_arg("direction", |argument| argument.hide(true)))]
pub(crate) struct Callees {
    #[command(flatten)]
    trace: Trace,
}

impl Tool for Callees {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        self.trace.only(Direction::Callees, reader, delivery)
    }
}

/// The first files' hits with the constants that they use, for as long as their source has room.
fn with_constants(
    reader: &Reader<'_>,
    files: impl Iterator<Item = Hits>,
    mut room: Budget,
) -> Result<Vec<Hits>> {
    let constants = Constants::new(reader);
    let mut shown = Vec::new();
    for mut hits in files {
        hits.find_constants(&constants)?;
        let Some(source) = definitions_source(&hits, room) else { break };
        room = room.less(&source);
        shown.push(hits);
    }
    Ok(shown)
}

/// A name that nothing defines is a search without a result, whereas a bad path is an error.
fn is_miss(Failure { target, error }: &Failure) -> bool {
    let names_a_path = target.contains('/') || target.rfind('#').is_some_and(|at| at > 0);
    error.kind == ErrorKind::NotFound && !names_a_path
}

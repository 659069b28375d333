//! The command line: turns arguments into one tool's request, runs it, and prints the reply.

mod agent_hook;
mod args;
mod examples;
mod manual;
mod output;
mod paint;
mod process;
mod progress;

use std::io::Read as _;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use self::args::{Cli, Command, Hooks, Options};
use self::progress::Progress;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::install::doctor::{self, Finding};
use crate::mcp;
use crate::monitor::Monitor;
use crate::query::Reader;
use crate::render::{Outcome, Rows};
use crate::source::Workspace;
use crate::tools::{Delivery, Tool};

/// More than any tool accepts, so that an endless pipe ends in that tool's refusal.
const MOST_STDIN: u64 = 4 << 20;

/// Runs the command line of this process.
pub fn run() -> ExitCode {
    let outcome = process::on_roomy_stack(|| {
        let Cli { command, options } = Cli::of_process();
        let command = command.unwrap_or_else(|| Command::Map(Default::default()));
        dispatch(command, &options).unwrap_or_else(|error| output::fail(&error, &options))
    });
    ExitCode::from(match outcome {
        Some(Outcome::Answered) => 0,
        Some(Outcome::NothingFound) => 1,
        Some(Outcome::PartlyFailed | Outcome::Failed) | None => 2,
    })
}

fn dispatch(command: Command, options: &Options) -> Result<Outcome> {
    if !matches!(command, Command::Hooks(Hooks::Run(_))) {
        options.enter_directory()?;
    }
    match command {
        Command::Read(tool) => ask(&tool, options),
        Command::Search(tool) => ask(&tool.request, options),
        Command::Trace(tool) => ask(&tool, options),
        Command::Callers(tool) => ask(&tool, options),
        Command::Callees(tool) => ask(&tool, options),
        Command::Map(mut tool) => {
            take_stdin(&mut tool.query)?;
            ask(&tool, options)
        }
        Command::Context(mut tool) => {
            take_stdin(&mut tool.question)?;
            ask(&tool, options)
        }
        Command::Related(mut tool) => {
            take_stdin(&mut tool.query)?;
            ask(&tool, options)
        }
        Command::Diff(tool) => ask(&tool, options),
        Command::Show(tool) => ask(&tool, options),
        Command::Blame(tool) => ask(&tool, options),
        Command::Log(tool) => ask(&tool, options),
        Command::Symbols(tool) => ask(&tool, options),
        Command::Sym(tool) => ask(&tool, options),
        Command::Stats(tool) => ask(&tool, options),
        Command::Index(tool) => ask(&tool, options),
        Command::Export(tool) => ask(&tool, options),
        Command::Import(tool) => ask(&tool, options),
        Command::Gc(tool) => ask(&tool, options),
        Command::Verify(tool) => ask(&tool, options),
        Command::Hooks(Hooks::Run(hook)) => {
            hook.run(options);
            Ok(Outcome::Answered)
        }
        Command::Hooks(Hooks::Git(hooks)) => {
            output::report(&hooks.run(&Workspace::open(&options.access()?)?)?, options)
        }
        Command::Setup(setup) => {
            let report = |text: &str| output::report(text, options).map(drop);
            setup.run(
                &options.access()?,
                &options.server_flags(),
                &Options::definition(),
                report,
            )?;
            Ok(Outcome::Answered)
        }
        Command::Doctor => doctor(options),
        Command::Mcp { folders } => serve(&folders, options),
        Command::Man => output::print(&manual::page(Cli::command())?).map(|()| Outcome::Answered),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "speedread", &mut script);
            output::print(&script).map(|()| Outcome::Answered)
        }
    }
}

fn ask(tool: &dyn Tool, options: &Options) -> Result<Outcome> {
    process::prepare_workers()?;
    let progress = Progress::on_terminal();
    let mut monitor = Monitor::default().verbose(options.verbose).streaming_to(output::print);
    if let Some(progress) = &progress {
        monitor = monitor.reporting_to(progress.sink());
    }
    let delivery = Delivery {
        monitor: &monitor,
        budget: options.budget(tool.default_budget()),
        json: options.json,
    };
    let workspace = monitor.time("open", || Workspace::open(&options.access()?))?;
    let index = Index::open(&workspace, &options.place());
    let reader = Reader::new(&workspace, &index, &monitor, options.rev.as_deref())?;
    let reply = monitor.time("answer", || tool.run(&reader, delivery));
    let reply = reply.or_else(|error| delivery.fail(error));
    drop(progress);
    let outcome = reply.and_then(|reply| output::deliver(&reply, options));
    drop(reader);
    monitor.time("flush", || index.flush());
    monitor.detail(|| format!("files parsed: {}", monitor.parsed()));
    // The store must close in good order. The snapshots need no freeing in a process about to end.
    drop(index);
    std::mem::forget(workspace);
    outcome
}

fn doctor(options: &Options) -> Result<Outcome> {
    process::prepare_workers()?;
    let findings = doctor::examine(&options.access()?, &options.place(), &Options::definition())?;
    if options.json {
        let mut rows = Rows::default();
        findings.iter().for_each(|finding| rows.push(finding));
        output::print(rows.lines.as_bytes())?;
    } else {
        output::print(findings.iter().map(Finding::line).collect::<String>().as_bytes())?;
    }
    let is_healthy = findings.iter().all(|finding| finding.ok);
    Ok(if is_healthy { Outcome::Answered } else { Outcome::PartlyFailed })
}

fn serve(folders: &[PathBuf], options: &Options) -> Result<Outcome> {
    process::prepare_workers()?;
    let mut access = options.access()?;
    access.roots.extend(folders.iter().map(|folder| access.current.join(folder)));
    mcp::serve(mcp::Settings {
        access,
        place: options.place(),
        rev: options.rev.clone(),
        budget: options.budget,
        tokenizer: options.tokenizer,
        verbose: options.verbose,
        stack: process::STACK,
    })?;
    Ok(Outcome::Answered)
}

/// Replaces the word `-` with what stdin holds.
fn take_stdin<'a>(words: impl IntoIterator<Item = &'a mut String>) -> Result<()> {
    for word in words.into_iter().filter(|word| *word == "-") {
        let mut bytes = Vec::new();
        std::io::stdin()
            .take(MOST_STDIN)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::new(format!("cannot read stdin: {error}")))?;
        *word = String::from_utf8_lossy(&bytes).into_owned();
    }
    Ok(())
}

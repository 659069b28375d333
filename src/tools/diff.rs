//! The `diff` tool: changes by symbol, asked for as of `git diff`.

use super::{Delivery, Reply, Tool};
use crate::error::{Error, Result};
use crate::query::Reader;
use crate::query::changes::{self, Depth, Sides};
use crate::render::Tokens;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Diff {
    /// A commit to compare the working tree with, or A..B, or A...B [default: HEAD]; then files,
    /// folders or globs
    #[arg(value_name = "BASE|PATH")]
    arguments: Vec<String>,
    /// Paths that could be taken for a commit
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// `outline` lists the changed symbols without their hunks
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// Do not look for callers and tests, which takes time in a large tree with no index
    #[arg(long)]
    no_impact: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Mode {
    #[default]
    Auto,
    Outline,
}

impl Tool for Diff {
    fn default_budget(&self) -> Tokens {
        Tokens(8000)
    }

    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        if let Some(rev) = &reader.rev {
            return Err(Error::new("diff takes no --rev")
                .hint(format!("name both sides: diff BASE..{rev}")));
        }
        let (sides, paths) = self.sides(reader)?;
        let normalize = |path: &String| match path.strip_prefix('!') {
            Some(_) => Ok(path.as_str().into()),
            None => reader.workspace.normalize(path),
        };
        let paths = paths.iter().chain(&self.paths).map(normalize).collect::<Result<Vec<_>>>()?;
        let depth = Depth { every_file: delivery.json, impact: !self.no_impact };
        let changes = changes::in_paths(reader, sides, &paths, depth)?;
        Ok(delivery.reply(&if self.mode == Mode::Outline {
            changes.without_hunks()
        } else {
            changes
        }))
    }
}

impl Diff {
    /// The first argument is the base unless it is no revision and can be a path. As in git, two
    /// commits in a row are the two sides.
    fn sides(&self, reader: &Reader<'_>) -> Result<(Sides, &[String])> {
        let workspace = reader.workspace;
        let head = || Sides::parse(reader, "HEAD");
        let Some((first, rest)) = self.arguments.split_first() else { return Ok((head()?, &[])) };
        let is_path = |typed: &str| {
            let revisions =
                head().into_iter().flat_map(|sides| [sides.old.revision(), sides.new.revision()]);
            typed.contains(['*', '!'])
                || revisions.flatten().any(|at| workspace.locate(at, typed).is_ok())
        };
        let may_be_path = self.paths.is_empty();
        if may_be_path && first.starts_with('.') && is_path(first) {
            return Ok((head()?, &self.arguments));
        }
        if let [second, rest @ ..] = rest
            && [first, second]
                .iter()
                .all(|name| !name.contains("..") && workspace.commit(name).is_ok())
            && !(may_be_path && is_path(second))
        {
            return Ok((Sides::parse(reader, &format!("{first}..{second}"))?, rest));
        }
        match Sides::parse(reader, first) {
            Err(_) if may_be_path && is_path(first) => Ok((head()?, &self.arguments)),
            sides => Ok((sides?, rest)),
        }
    }
}

//! The `diff` and `show` tools: changes by symbol, asked for as of `git diff` and `git show`.

use super::read::Read;
use super::{Delivery, Reply, Tool};
use crate::error::{Error, Result};
use crate::query::changes::{self, Depth, Side, Sides};
use crate::query::{Reader, target};
use crate::render::Tokens;
use crate::source::RangeForm;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Diff {
    /// A commit to compare the working tree with, or A..B, or A...B [default: HEAD]; then files,
    /// folders or globs
    #[arg(value_name = "BASE|PATH")]
    arguments: Vec<String>,
    /// Compare with git's index, not with the working tree
    #[arg(long, visible_alias = "cached")]
    staged: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Show {
    /// The commit [default: HEAD]; then files, folders or globs
    #[arg(value_name = "REV|PATH")]
    arguments: Vec<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default, clap::Args)]
#[group(skip)]
#[command(about = None, long_about = None)]
struct Options {
    /// Paths that could be taken for a commit
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// `outline` lists the changed symbols without their hunks
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// Typed by habit for what `--mode outline` does.
    #[arg(long, hide = true, aliases = ["name-only", "name-status"])]
    stat: bool,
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
        if let (Some(rev), Side::Commit(..)) = (&reader.rev, Side::of(reader)) {
            return Err(Error::new("diff takes no commit as --rev")
                .hint(format!("name both sides: diff BASE..{rev}")));
        }
        let at_index = if self.staged { Some(reader.at_name(":0")?) } else { None };
        let reader = at_index.as_ref().unwrap_or(reader);
        let (sides, paths) = self.sides(reader)?;
        if reader.rev.is_some() && !matches!(sides.new, Side::Staged(_)) {
            return Err(Error::new("the index is compared with one commit, not with a range")
                .hint("leave out the range, or --staged"));
        }
        self.options.answer(reader, sides, paths, delivery)
    }
}

impl Diff {
    /// The first argument is the base unless it is no revision and can be a path. As in git, two
    /// commits in a row are the two sides.
    fn sides(&self, reader: &Reader<'_>) -> Result<(Sides, &[String])> {
        let head = || Sides::parse(reader, "HEAD");
        let Some((first, rest)) = self.arguments.split_first() else { return Ok((head()?, &[])) };
        let is_path =
            |typed: &str| head().is_ok_and(|sides| self.options.is_path(reader, &sides, typed));
        // `..` and `./a` are paths, and so is a folder called `staged`.
        if (first.starts_with('.') || reader.workspace.commit(first).is_err()) && is_path(first) {
            return Ok((head()?, &self.arguments));
        }
        if let [second, rest @ ..] = rest {
            let is_commit = |name: &str| reader.workspace.commit(name).is_ok();
            let ends = match (RangeForm::of(first), RangeForm::of(second)) {
                (RangeForm::One(old) | RangeForm::Not(old), RangeForm::One(new))
                | (RangeForm::One(new), RangeForm::Not(old)) => Some((old, new)),
                _ => None,
            };
            if let Some((old, new)) = ends.filter(|&(old, new)| is_commit(old) && is_commit(new))
                && !is_path(second)
            {
                return Ok((Sides::parse(reader, &format!("{old}..{new}"))?, rest));
            }
        }
        Ok((Sides::parse(reader, first)?, rest))
    }
}

impl Tool for Show {
    fn default_budget(&self) -> Tokens {
        Tokens(8000)
    }

    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let head = || Sides::of_commit(reader, reader.head_name(), 1);
        let Some((first, rest)) = self.arguments.split_first() else {
            return self.options.answer(reader, head()?, &[], delivery);
        };
        let sides = match RangeForm::of(first) {
            RangeForm::One(name) | RangeForm::Alone(name) => Sides::of_commit(reader, name, 1),
            RangeForm::SinceParent(name, parent) => Sides::of_commit(reader, name, parent),
            _ => Err(Error::new(format!("`{first}` is a range"))
                .hint("`log` lists its commits, and `diff` compares its ends")),
        };
        let error = match sides {
            Ok(sides) => return self.options.answer(reader, sides, rest, delivery),
            Err(error) => error,
        };
        // As in git, `REV:path` is that file's text.
        if target::parse(reader, first).is_ok_and(|target| target.rev.is_some()) {
            return Read { targets: self.arguments.clone(), ..Read::default() }
                .run(reader, delivery);
        }
        match head() {
            Ok(sides) if self.options.is_path(reader, &sides, first) => {
                self.options.answer(reader, sides, &self.arguments, delivery)
            }
            _ => Err(error),
        }
    }
}

impl Options {
    fn answer(
        &self,
        reader: &Reader<'_>,
        sides: Sides,
        paths: &[String],
        delivery: Delivery<'_>,
    ) -> Result<Reply> {
        let paths = [paths, &self.paths].concat();
        let depth = Depth { is_unlimited: delivery.json, impact: !self.no_impact };
        let changes = changes::in_paths(reader, sides, &paths, depth)?;
        let is_outline = self.mode == Mode::Outline || self.stat;
        Ok(delivery.reply(&if is_outline { changes.without_hunks() } else { changes }))
    }

    /// Before a `--`, nothing is a path.
    fn is_path(&self, reader: &Reader<'_>, sides: &Sides, typed: &str) -> bool {
        self.paths.is_empty() && target::is_path(reader, &sides.revisions(), typed)
    }
}

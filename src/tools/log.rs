//! The `log` tool: the commits that changed one target, or that meet some criteria.

use std::num::NonZeroUsize;

use super::{Delivery, Reply, Tool};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Reader;
use crate::query::history::{
    self, Criteria, History, MOST_DETAILED, Pickaxe, Request, TrackedLocation,
};
use crate::query::target::{self, Part, Target, TargetPath};
use crate::source::RangeForm;
use crate::source::history::parse_date;

/// How many commits a list holds unless told. It spends fewer tokens on each than a history does.
const LISTED_COMMITS: usize = 10;

/// The least that a commit costs with what it changed, and the least for its first line alone.
const TOKENS_IN_DETAIL: usize = 40;
const TOKENS_IN_BRIEF: usize = 10;

#[derive(Debug, Default, clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Log {
    /// Commits or ranges, as git takes them; then one target (path#name, #name, path:40-80, a file
    /// or a folder), or any number of paths and globs [default: every commit]
    #[arg(value_name = "RANGE|TARGET")]
    pub(crate) arguments: Vec<String>,
    /// Paths that could be taken for a commit
    #[arg(last = true, value_name = "PATH")]
    pub(crate) paths: Vec<String>,
    /// How many commits to list, not counting folded ones [default: 5 for one target, else 10]
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    pub(crate) commits: Option<NonZeroUsize>,
    /// Only commits that changed how often a file holds this text
    #[arg(short = 'S', value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "regex")]
    pub(crate) text: Option<String>,
    /// Only commits that added or removed a line that matches
    #[arg(short = 'G', value_name = "REGEX", allow_hyphen_values = true)]
    pub(crate) regex: Option<String>,
    /// Only commits whose message matches; repeatable
    #[arg(long, value_name = "REGEX")]
    pub(crate) grep: Vec<String>,
    /// Only commits whose author's name or address matches; repeatable
    #[arg(long, value_name = "REGEX")]
    pub(crate) author: Vec<String>,
    /// Only commits since this date, such as 2024-01-31 or '2 weeks ago'
    #[arg(long, alias = "after", value_name = "DATE")]
    pub(crate) since: Option<String>,
    /// Only commits before this date
    #[arg(long, alias = "before", value_name = "DATE")]
    pub(crate) until: Option<String>,
    /// Ignore case in -S, -G, --grep and --author
    #[arg(short, long, alias = "regexp-ignore-case")]
    pub(crate) ignore_case: bool,
    /// Leave merges out
    #[arg(long)]
    pub(crate) no_merges: bool,
    /// One line for each commit, without what it changed
    #[arg(long)]
    pub(crate) oneline: bool,
    /// Typed by habit for what is done anyway.
    #[arg(long, hide = true, short = 'p', aliases = ["patch", "stat", "name-only", "name-status"])]
    pub(crate) follow: bool,
}

/// The arguments that are no flags, told apart.
#[derive(Default)]
struct Words {
    /// From git's `-5`.
    count: Option<NonZeroUsize>,
    range: Vec<String>,
    targets: Vec<String>,
}

impl Tool for Log {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let Words { count, range, targets } = self.words(reader)?;
        let count = self.commits.or(count).map(NonZeroUsize::get);
        let room = if delivery.json { usize::MAX } else { delivery.budget.tokens.0 };
        let criteria = self.criteria()?;
        let most_detailed =
            if delivery.json && criteria.pickaxe.is_some() { usize::MAX } else { MOST_DETAILED };
        let detailed = if self.oneline { 0 } else { (room / TOKENS_IN_DETAIL).min(most_detailed) };
        let usual = Request::default().count;
        let request = Request { range, criteria, count: count.unwrap_or(usual), detailed };
        let list = |reader: &Reader<'_>, paths: &[String], request: Request| {
            let request = Request { count: count.unwrap_or(LISTED_COMMITS), ..request };
            Ok(delivery.reply(&history::commits(reader, paths, &request, room / TOKENS_IN_BRIEF)?))
        };
        let [typed] = &targets[..] else {
            for typed in &targets {
                refuse_among_many(reader, typed)?;
            }
            return list(reader, &targets, request);
        };
        let answer = |typed: &str| {
            let target = target::parse(reader, typed)?;
            let at = target.reader(reader)?;
            let reader = at.as_ref().unwrap_or(reader);
            let list = |path: &String| {
                list(reader, std::slice::from_ref(path), request.narrowed_by(&target)?)
            };
            let whole_path = match (&target.place, &target.part) {
                (TargetPath::Glob(glob), Part::Whole) => return list(glob),
                (TargetPath::Path(path), Part::Whole)
                    if request.criteria.pickaxe.is_some() || path.starts_with('!') =>
                {
                    return list(path);
                }
                (TargetPath::Path(path), Part::Whole) => Some(path),
                _ => None,
            };
            match (history::of(reader, &target, &request), whole_path) {
                // A file that is gone still has its commits.
                (Err(error), Some(path)) if error.kind == ErrorKind::NotFound => list(path),
                (histories, _) => {
                    Ok(delivery
                        .reply(&only_one(typed, histories?, |history: &History| &history.subject)?))
                }
            }
        };
        // This records a failure, which `--json` gives as a row.
        let mut replies = reader.monitor.each(&targets, answer)?;
        replies.pop().ok_or_else(|| Error::new(format!("no history of {typed}")))
    }
}

impl Log {
    /// What exists as a path is one, even if a branch has the same name.
    fn words(&self, reader: &Reader<'_>) -> Result<Words> {
        let mut words = Words::default();
        for word in &self.arguments {
            let form = RangeForm::of(word);
            let is_path =
                || self.paths.is_empty() && reader.workspace.has_path(reader.revision, word);
            if let Some(Ok(count)) = word.strip_prefix('-').map(str::parse) {
                words.count = Some(count);
            } else if !self.paths.is_empty() {
                words.range.push(word.clone());
            } else if is_path() {
                words.targets.push(word.clone());
            } else if form.names().all(|name| reader.workspace.commit(name).is_ok())
                && !word.is_empty()
            {
                words.range.push(word.clone());
            } else if is_meant_as_a_range(reader, word) {
                form.names().try_for_each(|name| reader.workspace.commit(name).map(drop))?;
            } else {
                words.targets.push(word.clone());
            }
        }
        words.targets.extend_from_slice(&self.paths);
        Ok(words)
    }

    fn criteria(&self) -> Result<Criteria> {
        let regexes = |patterns: &[String]| {
            patterns
                .iter()
                .map(|pattern| Criteria::regex(pattern, self.ignore_case))
                .collect::<Result<_>>()
        };
        let pickaxe = match (&self.text, &self.regex) {
            (Some(text), _) => Some(Pickaxe::for_text(text, self.ignore_case)?),
            (None, Some(regex)) => Some(Pickaxe::for_regex(regex, self.ignore_case)?),
            (None, None) => None,
        };
        Ok(Criteria {
            messages: regexes(&self.grep)?,
            authors: regexes(&self.author)?,
            since: self.since.as_deref().map(parse_date).transpose()?,
            until: self.until.as_deref().map(parse_date).transpose()?,
            no_merges: self.no_merges,
            pickaxe,
        })
    }
}

/// Whether a word that names no commits was still meant to, so that the error should be about them.
fn is_meant_as_a_range(reader: &Reader<'_>, word: &str) -> bool {
    let is_range =
        word.contains("..") && !word.split('/').any(|name| name == ".." || name.contains('['));
    let steps_back = word.contains(['~', '^']) && !word.starts_with('~');
    let is_bare = |target: Target| {
        target.rev.is_none() && target.since.is_none() && target.part == Part::Whole
    };
    word.starts_with("@{")
        || ((is_range || steps_back) && target::parse(reader, word).is_ok_and(is_bare))
}

/// A symbol or some lines are followed through history, which is done for one target at a time.
fn refuse_among_many(reader: &Reader<'_>, typed: &str) -> Result<()> {
    let target = target::parse(reader, typed)?;
    if target.rev.is_some() || target.since.is_some() || target.part != Part::Whole {
        return Err(Error::new(format!("{typed} must be the only target"))
            .hint("`read --mode history` takes several"));
    }
    Ok(())
}

/// `#name` may have several definitions and a glob several files, and `log` and `blame` are of one.
pub(super) fn only_one<T>(
    typed: &str,
    mut answers: Vec<T>,
    subject: impl Fn(&T) -> &TrackedLocation,
) -> Result<T> {
    if answers.len() == 1 {
        return Ok(answers.remove(0));
    }
    let targets: Vec<_> = answers.iter().map(|answer| subject(answer).to_string()).collect();
    let are_symbols = answers.iter().all(|answer| subject(answer).qualified.is_some());
    let kind = if are_symbols { "definitions" } else { "files" };
    Err(Error::new(format!("{typed} has {} {kind}", answers.len()))
        .hint(format!("choose one: {}", targets.join(" "))))
}

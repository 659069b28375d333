//! The changes in many files: which to compare, how deeply, and in what order to list them.

use bstr::{BStr, ByteSlice};
use rayon::prelude::*;

use super::answer::{Changes, DiffSubject};
use super::file::{FileChange, Granularity};
use super::listing::ChangedPaths;
use super::sides::Sides;
use super::symbols::Change;
use super::{impact, moves, remarks, renames};
use crate::error::Result;
use crate::facts::Extractor;
use crate::query::resolve::Effort;
use crate::query::{Reader, target};
use crate::source::history::Pair;
use crate::source::{PathFilter, Role, display_path, is_lockfile, lies_in};

/// The symbols of more files than this would fit no budget.
const MOST_OUTLINED: usize = 1000;

/// How many changed files outside the paths asked about are searched for symbols that moved.
const MOST_BYSTANDERS: usize = 100;

const TOO_MANY_FOR_RENAMES: &str = "too many files came and went to compare each with each: one \
    that was renamed and edited may show as removed and added";

/// How much is worked out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Depth {
    /// For an answer with no budget. Otherwise the files beyond a limit only have their lines
    /// counted, and the search for callers has a limit too.
    pub(crate) is_unlimited: bool,
    /// Callers and tests, which can mean reading the whole tree.
    pub(crate) impact: bool,
}

/// The changes under these typed files, folders and globs; under the root if there are none.
pub(crate) fn in_paths(
    reader: &Reader<'_>,
    sides: Sides,
    paths: &[String],
    depth: Depth,
) -> Result<Changes> {
    let filter = filter(reader, &sides, paths)?;
    let mut named = filter.folders_to_list();
    named.extend(filter.files.iter().map(|file| file.path().to_owned()));
    let listing = ChangedPaths::new(reader, &sides, &named)?;
    let hidden = remarks::on_hidden_files(reader, &sides, &filter, &listing)?;
    let ChangedPaths { mut pairs, others, foreign, caveats, .. } = listing;
    let mut notes =
        remarks::on_caveats(caveats.iter().filter(|(path, _)| filter.admits(path.as_ref())));
    notes.extend(hidden);
    notes.extend(remarks::on_the_index(reader, &sides, &filter, &pairs)?);
    notes.extend(remarks::on_a_merge(reader, &sides, &filter)?);
    if !renames::join(&mut pairs, |path| filter.admits(path)) {
        notes.push(TOO_MANY_FOR_RENAMES.to_owned());
    }
    let is_wanted = |pair: &&Pair| pair.files().any(|file| filter.admits(file.path()));
    let (mut wanted, bystanders): (Vec<_>, Vec<_>) = pairs.iter().partition(is_wanted);
    let is_brief =
        |pair: &mut &Pair| !depth.is_unlimited && is_unnamed_lockfile(pair.path(), paths);
    let lockfiles: Vec<_> = wanted.extract_if(.., is_brief).collect();
    wanted.sort_by_cached_key(|pair| FileOrder::of(pair.path()));
    let outlined = if depth.is_unlimited { wanted.len() } else { wanted.len().min(MOST_OUTLINED) };
    if outlined < wanted.len() {
        notes.push(format!(
            "symbols were compared in the first {outlined} files; name a folder, or pass --json"
        ));
    }
    let mut files = compare_all(reader, &wanted, outlined, &bystanders)?;
    if depth.impact {
        let effort = if depth.is_unlimited { Effort::UNLIMITED } else { Effort::FOR_COUNTS };
        let assess = || impact::assess(reader, &sides, &pairs, &mut files, effort);
        notes.extend(reader.monitor.time("impact", assess)?);
    }
    for pair in lockfiles {
        let file = FileChange::read(reader, pair, Granularity::LineCounts)?;
        let remark = file.remark.clone().or(Some("lockfile; name it for its changes".to_owned()));
        files.push(FileChange { remark, symbols: Vec::new(), ..file });
    }
    files.extend(others.into_iter().filter(|other| filter.admits(other.path.as_ref())));
    files.extend(remarks::mode_changes(reader, &sides, &filter)?);
    files.sort_by_cached_key(|file| (FileOrder::of(file.path.as_ref()), file.path.clone()));
    let foreign = foreign.iter().filter(|folder| {
        filter.admits(folder.as_bstr())
            || named.iter().any(|place| lies_in(place.as_ref(), folder.as_ref()))
    });
    let foreign: Vec<_> = foreign.map(|folder| display_path(folder.as_ref())).collect();
    if !foreign.is_empty() {
        notes.push(format!(
            "other repositories, not compared (ask with -C, or `root` in MCP): {}",
            foreign.join(" ")
        ));
    }
    let subject = DiffSubject::Paths(paths.iter().map(|path| path.as_str().into()).collect());
    Ok(Changes { notes, ..Changes::new(sides, subject, files) })
}

/// A path such as `Cargo.lock` or a glob such as `*.lock` names it, and its folder does not.
fn is_unnamed_lockfile(path: &BStr, typed: &[String]) -> bool {
    let names_one = |typed: &String| !typed.starts_with('!') && is_lockfile(typed.as_str().into());
    is_lockfile(path) && !typed.iter().any(names_one)
}

/// The order of files: source before tests, and within each, code before prose and data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileOrder {
    pub(crate) role: Role,
    is_prose_or_data: bool,
}

impl FileOrder {
    pub(crate) fn of(path: &BStr) -> Self {
        let is_code = Extractor::for_path(path).language().is_code();
        Self { role: Role::of(path), is_prose_or_data: !is_code }
    }
}

/// Compares the first `outlined` files by symbol and the rest by line, and finds what moved between
/// them or to and from the bystanders.
pub(crate) fn compare_all(
    reader: &Reader<'_>,
    pairs: &[&Pair],
    outlined: usize,
    bystanders: &[&Pair],
) -> Result<Vec<FileChange>> {
    let compare = |pairs: &[&Pair], outlined| -> Result<Vec<_>> {
        let pairs = pairs.par_iter().enumerate();
        let detail =
            |index| if index < outlined { Granularity::Symbols } else { Granularity::LineCounts };
        pairs.map(|(index, pair)| FileChange::read(reader, pair, detail(index))).collect()
    };
    let mut files = compare(pairs, outlined)?;
    let mut symbols = files.iter().flat_map(|file| &file.symbols);
    if symbols.any(|symbol| matches!(symbol.change, Change::Added | Change::Removed))
        && bystanders.len() <= MOST_BYSTANDERS
    {
        files.extend(compare(bystanders, bystanders.len())?);
    }
    moves::join(&mut files);
    files.truncate(pairs.len());
    Ok(files)
}

/// A path that is on neither side is recorded as a failed target, and the others are compared.
fn filter(reader: &Reader<'_>, sides: &Sides, paths: &[String]) -> Result<PathFilter> {
    let filter = PathFilter::new(reader.workspace, &sides.revisions(), paths)?;
    target::check_paths(reader, &filter)?;
    Ok(filter)
}

//! The changes in many files: which to compare, how deeply, and in what order to list them.

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::file::FileChange;
use super::listing::{Listing, located};
use super::sides::Sides;
use super::symbols::Change;
use super::{Changes, Subject, impact, moves, renames};
use crate::error::{Error, Result};
use crate::facts::Extractor;
use crate::query::{Reader, target};
use crate::source::history::Pair;
use crate::source::{PathFilter, Role, display_path, lies_in};

/// The symbols of more files than this would fit no budget.
const MOST_OUTLINED: usize = 1000;

/// How many changed files outside the paths asked about are searched for symbols that moved.
const MOST_BYSTANDERS: usize = 100;

/// How much is worked out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Depth {
    /// Otherwise the files beyond a limit only have their lines counted.
    pub(crate) every_file: bool,
    /// Callers and tests, which can mean reading the whole tree.
    pub(crate) impact: bool,
}

/// The changes under these normalized files, folders and globs; under the root if there are none.
pub(crate) fn in_paths(
    reader: &Reader<'_>,
    sides: Sides,
    paths: &[BString],
    depth: Depth,
) -> Result<Changes> {
    let scope = Scope::new(reader, &sides, paths)?;
    let Listing { mut pairs, others, foreign } = Listing::new(reader, &sides, &scope.places)?;
    let mut notes = Vec::new();
    if !renames::join(&mut pairs, |path| scope.admits(path)) {
        notes.push("too many files came and went to compare each with each: one that was renamed and edited may show as removed and added".to_owned());
    }
    let is_wanted = |pair: &&Pair| {
        [&pair.old, &pair.new].into_iter().flatten().any(|file| scope.admits(file.path()))
    };
    let (mut wanted, bystanders): (Vec<_>, Vec<_>) = pairs.iter().partition(is_wanted);
    wanted.sort_by_cached_key(|pair| standing(pair.path()));
    let outlined = if depth.every_file { wanted.len() } else { wanted.len().min(MOST_OUTLINED) };
    if outlined < wanted.len() {
        notes.push(format!(
            "symbols were compared in the first {outlined} files; name a folder, or pass --json"
        ));
    }
    let mut files = compare_all(reader, &wanted, outlined, &bystanders)?;
    if depth.impact {
        notes.extend(
            reader.monitor.time("impact", || impact::assess(reader, &sides, &pairs, &mut files))?,
        );
    }
    files.extend(others.into_iter().filter(|other| scope.admits(other.path.as_ref())));
    files.sort_by_cached_key(|file| (standing(file.path.as_ref()), file.path.clone()));
    let foreign = foreign.iter().filter(|folder| {
        scope.admits(folder.as_bstr())
            || scope.places.iter().any(|place| lies_in(place.as_ref(), folder.as_ref()))
    });
    let foreign: Vec<_> = foreign.map(|folder| display_path(folder.as_ref())).collect();
    if !foreign.is_empty() {
        notes
            .push(format!("other repositories, not compared (ask with -C): {}", foreign.join(" ")));
    }
    Ok(Changes { notes, ..Changes::new(sides, Subject::Paths(paths.to_vec()), files) })
}

/// The order of files: source before tests, and within each, code before prose and data.
pub(crate) fn standing(path: &BStr) -> (Role, bool) {
    (Role::of(path), !Extractor::for_path(path).language().is_code())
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
        pairs.map(|(index, pair)| FileChange::read(reader, pair, index < outlined)).collect()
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

struct Scope {
    /// The files and folders that exist on either side.
    places: Vec<BString>,
    /// Everything that was asked for, if some of it is a glob.
    filter: Option<PathFilter>,
    everything: bool,
}

impl Scope {
    fn new(reader: &Reader<'_>, sides: &Sides, paths: &[BString]) -> Result<Self> {
        let mut places = Vec::new();
        let mut paths = paths.to_vec();
        let mut missing = Vec::new();
        for path in &paths {
            let mut exists = false;
            for side in [&sides.old, &sides.new] {
                exists |= located(reader, side.revision(), path.as_ref())?.is_some();
            }
            if exists {
                places.push(path.clone());
            } else if !path.starts_with(b"!") && path.find_byteset("*?[{").is_none() {
                let shown = display_path(path.as_ref());
                let plain = Error::not_found(format!("{shown} is on neither side of the change"));
                missing.push((path.clone(), target::locate(reader, &shown).err().unwrap_or(plain)));
            }
        }
        paths.retain(|path| missing.iter().all(|it| it.0 != *path));
        for (path, error) in missing {
            // With no path left to want, the rest would stand for everything.
            if paths.iter().all(|path| path.starts_with(b"!")) {
                return Err(error);
            }
            reader.monitor.faults().failed.push((display_path(path.as_ref()).into_owned(), error));
        }
        let typed: Vec<_> =
            paths.iter().map(|path| display_path(path.as_ref()).into_owned()).collect();
        let filter = (places.len() < paths.len())
            .then(|| PathFilter::new(reader.workspace, &typed))
            .transpose()?;
        // A folder above the root holds all of it, though under shorter paths.
        let holds_root = |place: &BString| {
            place.to_path().is_ok_and(|place| {
                place.is_absolute() && reader.workspace.root().starts_with(place)
            })
        };
        let everything = paths.is_empty() || places.iter().any(holds_root);
        Ok(Self { places, filter, everything })
    }

    fn admits(&self, path: &BStr) -> bool {
        match &self.filter {
            Some(filter) => filter.admits(path),
            None => {
                self.everything || self.places.iter().any(|place| lies_in(path, place.as_ref()))
            }
        }
    }
}

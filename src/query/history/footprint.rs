//! What one commit changed, in a line: its files, and the symbols of the first few.

use bstr::BString;
use rayon::prelude::*;

use super::TrackedLocation;
use crate::error::Result;
use crate::query::Reader;
use crate::query::changes::{self, Change, Synopsis};
use crate::source::Role;
use crate::source::history::{Difference, Pair};

/// How many files have their symbols named.
const MOST_OUTLINED: usize = 6;

/// In a commit of more files than this, a few would say nothing of the whole.
const SWEEPING: usize = 40;

pub(crate) struct Footprint {
    /// The subject's own file first, then source before tests.
    pub(crate) files: Vec<ChangedFile>,
}

pub(crate) struct ChangedFile {
    pub(crate) path: BString,
    /// `Added`, `Removed`, `Moved` for a renamed file, and else `Body`.
    pub(crate) change: Change,
    /// Empty where they were not worked out.
    pub(crate) symbols: Vec<(String, Change)>,
}

impl Footprint {
    /// `subject` is left out, as the caller shows it in full.
    pub(super) fn new(
        reader: &Reader<'_>,
        differences: Vec<Difference>,
        subject: Option<&TrackedLocation>,
    ) -> Result<Self> {
        let is_sweeping = differences.len() > SWEEPING;
        let (mut pairs, mut others) = (Vec::new(), Vec::new());
        for difference in differences {
            let path = difference.path.clone();
            match difference.into_pair() {
                Some(pair) => pairs.push(pair),
                None => {
                    others.push(ChangedFile { path, change: Change::Body, symbols: Vec::new() })
                }
            }
        }
        if !is_sweeping {
            changes::join_renames(&mut pairs, |_| true);
        }
        let is_own = |pair: &Pair| subject.is_some_and(|subject| pair.path() == subject.path);
        pairs.sort_by_cached_key(|pair| (!is_own(pair), changes::FileOrder::of(pair.path())));
        let describe = |(place, pair): (usize, &Pair)| {
            let mut file = ChangedFile {
                path: pair.path().into(),
                change: change_of(pair),
                symbols: Vec::new(),
            };
            let is_outlined = if is_sweeping { is_own(pair) } else { place < MOST_OUTLINED };
            let is_written = Role::of(pair.path()) < Role::Vendored;
            if is_outlined && is_written && pair.old.is_some() && pair.new.is_some() {
                file.symbols = Synopsis::of(reader, pair)?.symbols;
            }
            Ok(file)
        };
        let mut files: Vec<_> =
            pairs.par_iter().enumerate().map(describe).collect::<Result<_>>()?;
        if let Some(subject) = subject
            && let Some(own) = files.first_mut().filter(|file| file.path == subject.path)
        {
            own.symbols.retain(|(name, _)| {
                !subject.qualified.as_ref().is_some_and(|outer| is_within(name, outer))
            });
            if own.symbols.is_empty() {
                files.remove(0);
            }
        }
        files.extend(others);
        Ok(Self { files })
    }
}

fn change_of(pair: &Pair) -> Change {
    match (&pair.old, &pair.new) {
        (None, _) => Change::Added,
        (_, None) => Change::Removed,
        (Some(old), Some(new)) if old.path() != new.path() => Change::Moved,
        _ => Change::Body,
    }
}

fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

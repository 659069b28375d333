//! Runs a pickaxe over the changed files of many commits.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bstr::{BStr, BString};
use rustc_hash::FxHashMap;

use super::line_edits::text_of;
use super::pickaxe::{Pickaxe, Test};
use crate::error::{Error, ErrorKind, Result};
use crate::query::changes;
use crate::source::history::{Objects, Pair};
use crate::source::{BlobId, File};

/// One search through many commits, shared by its threads. Each blob is read once.
pub(super) struct Search<'a> {
    pickaxe: &'a Pickaxe,
    counts: Mutex<FxHashMap<BlobId, usize>>,
    /// Why each file that was passed over could not be read.
    unsearched: Mutex<BTreeMap<BString, Error>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(pickaxe: &'a Pickaxe) -> Self {
        Self { pickaxe, counts: Mutex::default(), unsearched: Mutex::default() }
    }

    /// Those of one commit's changed files that are hits. A file that was only renamed is none.
    pub(super) fn files_hit(&self, objects: &mut Objects<'_>, mut pairs: Vec<Pair>) -> Vec<Pair> {
        let is_lone = |pair: &Pair| pair.old.is_none() || pair.new.is_none();
        let mut has_lone_hit = false;
        pairs.retain(|pair| {
            let is_hit = self.is_hit(objects, pair);
            has_lone_hit |= is_hit && is_lone(pair);
            is_hit || is_lone(pair)
        });
        let (mut lone, mut hit): (Vec<_>, Vec<_>) = pairs.into_iter().partition(is_lone);
        if has_lone_hit {
            changes::join_renames_as_git(&mut lone, |_| true);
            hit.extend(lone.into_iter().filter(|pair| self.is_hit(objects, pair)));
        }
        hit.sort_by_cached_key(|pair| {
            (changes::FileOrder::of(pair.path()), pair.path().to_owned())
        });
        hit
    }

    pub(super) fn into_unsearched(self) -> BTreeMap<BString, Error> {
        self.unsearched.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_hit(&self, objects: &mut Objects<'_>, pair: &Pair) -> bool {
        self.try_is_hit(objects, pair).unwrap_or_else(|error| {
            self.note_unsearched(pair.path(), error);
            false
        })
    }

    fn note_unsearched(&self, path: &BStr, error: Error) {
        let mut unsearched = self.unsearched.lock().unwrap_or_else(PoisonError::into_inner);
        // Threads meet a file's versions in any order, and the answer must not depend on that.
        let known = unsearched.entry(path.into()).or_insert(error.clone());
        if error.kind == ErrorKind::Withheld || error.to_string() < known.to_string() {
            *known = error;
        }
    }

    fn try_is_hit(&self, objects: &mut Objects<'_>, pair: &Pair) -> Result<bool> {
        // The newer version goes first, as the older is mostly a delta on it.
        let after = self.count(objects, pair.new.as_ref())?;
        let before = self.count(objects, pair.old.as_ref())?;
        if self.pickaxe.test == Test::Count || before == 0 && after == 0 {
            return Ok(before != after);
        }
        let mut read =
            |file: &Option<File>| file.as_ref().map(|file| objects.read(file)).transpose();
        let sides = [read(&pair.old)?, read(&pair.new)?];
        let [old, new] = sides.each_ref().map(|side| side.as_ref().map_or("", text_of));
        Ok(self.pickaxe.is_hit(old, new))
    }

    /// How many matches the file holds. For `-G`, any number of them counts as 1.
    fn count(&self, objects: &mut Objects<'_>, file: Option<&File>) -> Result<usize> {
        let Some(file) = file else { return Ok(0) };
        let counts = || self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        let blob = file.storable_blob();
        if let Some(count) = blob.and_then(|blob| counts().get(&blob).copied()) {
            return Ok(count);
        }
        let content = objects.read(file)?;
        content.check_not_encrypted()?;
        let count = match self.pickaxe.test {
            Test::Count => self.pickaxe.count_in(&content),
            Test::ChangedLine => {
                usize::from(self.pickaxe.regex.is_match(text_of(&content).as_bytes()))
            }
        };
        match self.pickaxe.warning(&content) {
            // Its count is not kept, so that each path that has this blob is named.
            Some(warning) => self.note_unsearched(file.path(), Error::new(warning)),
            None => counts().extend(blob.map(|blob| (blob, count))),
        }
        Ok(count)
    }
}

//! Pairs removed files with the added files that they became.

use std::cmp::Reverse;

use bstr::BStr;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::shape::Fingerprint;
use crate::source::history::Pair;
use crate::source::{BlobId, File, MAX_WHOLE_FILE, file_name};

/// The share of their lines, in percent, that makes two files one.
const LEAST_LIKENESS: u64 = 50;

/// The same bytes outrank any likeness.
const IDENTICAL: u64 = 101;

/// With more combinations than this, only files of one name are compared by their lines.
const MOST_COMBINATIONS: usize = 250_000;

/// How many removed files are kept in the running for each added one.
const MOST_RIVALS: usize = 8;

/// Joins each renamed file's two pairs, where `wanted` admits either path. Returns whether every
/// combination was tried.
pub(crate) fn join(pairs: &mut Vec<Pair>, wanted: impl Fn(&BStr) -> bool) -> bool {
    join_by(Measure::Lines, pairs, wanted)
}

/// The same by git's stricter measure, for the answers that must be git's.
pub(crate) fn join_as_git(pairs: &mut Vec<Pair>, wanted: impl Fn(&BStr) -> bool) {
    join_by(Measure::Git, pairs, wanted);
}

#[derive(Clone, Copy)]
enum Measure {
    /// The lines that two files share, whatever their indentation, against their mean size.
    Lines,
    /// The bytes that they share, against the size of the larger.
    Git,
}

fn join_by(measure: Measure, pairs: &mut Vec<Pair>, wanted: impl Fn(&BStr) -> bool) -> bool {
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for (index, pair) in pairs.iter().enumerate() {
        match (&pair.old, &pair.new) {
            (Some(file), None) => removed.push((index, file.clone())),
            (None, Some(file)) => added.push((index, file.clone())),
            _ => {}
        }
    }
    let any_wanted = |files: &[(usize, File)]| files.iter().any(|(_, file)| wanted(file.path()));
    let (wants_removed, wants_added) = (any_wanted(&removed), any_wanted(&added));
    removed.retain(|(_, file)| wants_added || wanted(file.path()));
    added.retain(|(_, file)| wants_removed || wanted(file.path()));
    if removed.is_empty() || added.is_empty() {
        return true;
    }
    let [removed, added] = [&removed, &added].map(|files| -> Vec<RenameCandidate<'_>> {
        files
            .par_iter()
            .filter_map(|(index, file)| RenameCandidate::read(*index, file, measure))
            .collect()
    });
    let thorough = removed.len() * added.len() <= MOST_COMBINATIONS;
    let (mut by_blob, mut by_name) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for old in &removed {
        by_blob.entry(old.blob).or_default().push(old);
        by_name.entry(file_name(old.path)).or_default().push(old);
    }
    let everyone: Vec<_> = removed.iter().collect();
    let mut matches: Vec<_> = added
        .par_iter()
        .flat_map_iter(|new| {
            let alike = if thorough { Some(&everyone) } else { by_name.get(file_name(new.path)) };
            let rivals = by_blob.get(&new.blob).into_iter().chain(alike).flatten();
            let mut best: Vec<_> = rivals
                .filter_map(|old| Some((Reverse(old.score(new, measure)?), old.index, new.index)))
                .collect();
            best.sort_unstable();
            best.into_iter().take(MOST_RIVALS)
        })
        .collect();
    matches.sort_unstable();
    for (_, old, new) in matches {
        if pairs[new].old.is_none() {
            pairs[new].old = pairs[old].old.take();
        }
    }
    pairs.retain(|pair| pair.old.is_some() || pair.new.is_some());
    thorough
}

/// A removed or an added file.
struct RenameCandidate<'a> {
    /// Its place among the pairs.
    index: usize,
    path: &'a BStr,
    blob: BlobId,
    empty: bool,
    fingerprint: Fingerprint,
}

impl<'a> RenameCandidate<'a> {
    fn read(index: usize, file: &'a File, measure: Measure) -> Option<Self> {
        if file.size().ok()? > MAX_WHOLE_FILE {
            return None;
        }
        let content = file.read().ok()?;
        let fingerprint = match measure {
            Measure::Lines => content.text().map(|text| Fingerprint::of_lines(text.as_str())),
            Measure::Git => {
                let text = content.text().map(|text| text.as_str().as_bytes());
                Some(Fingerprint::of_pieces(text.unwrap_or(content.bytes())))
            }
        };
        let (path, blob, empty) = (file.path(), content.blob(), content.bytes().is_empty());
        Some(Self { index, path, blob, empty, fingerprint: fingerprint.unwrap_or_default() })
    }

    /// Likeness, and then how much of the two paths' ends agree.
    fn score(&self, new: &Self, measure: Measure) -> Option<(u64, usize)> {
        let likeness = match measure {
            // Empty files are all alike, so only their names can pair them.
            _ if self.empty && file_name(self.path) != file_name(new.path) => return None,
            _ if self.blob == new.blob => IDENTICAL,
            Measure::Lines => self.fingerprint.likeness(&new.fingerprint, LEAST_LIKENESS)?,
            Measure::Git => self.fingerprint.overlap(&new.fingerprint, LEAST_LIKENESS)?,
        };
        let ends = self.path.iter().rev().zip(new.path.iter().rev());
        Some((likeness, ends.take_while(|(one, two)| one == two).count()))
    }
}

//! Which files hold a name like a typed one.
//!
//! Files are found by their text, never by a table of every name. That needs no index, and gives the
//! same files whatever the store holds.

use bstr::ByteSlice;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::{Likeness, Resemblance};
use crate::error::{Error, Result};
use crate::facts::Extractor;
use crate::index::{Catalog, Required};
use crate::query::Reader;
use crate::source::{FileId, MAX_WHOLE_FILE};

/// How many files are read between looks at how much has been found.
const BATCH: usize = 256;

/// Once closer names have been found, those two slips away get only this share of the bytes.
const SHARE_FOR_TWO_SLIPS: u64 = 4;

pub(crate) struct Lookalikes {
    /// Likeliest to define such a name first.
    pub(crate) files: Vec<FileId>,
    /// Whether more files may hold one.
    pub(crate) is_partial: bool,
}

/// The files of code that hold a word like this name. It parses none, and stops once those that look
/// promising come to so many bytes. Shallow paths go first, since a project's central code lies there.
pub(crate) fn lookalikes(
    reader: &Reader<'_>,
    likeness: &Likeness,
    bytes: u64,
) -> Result<Lookalikes> {
    let letters: Vec<char> = likeness.letters.chars().collect();
    if letters.is_empty() {
        return Ok(Lookalikes { files: Vec::new(), is_partial: false });
    }
    let mut scan = Scan::new(reader.catalog()?, likeness);
    // Three letters may take the bytes that allow a slip, but leave too few for a clue.
    let slips = if letters.len() > 3 { likeness.slips_allowed() } else { 0 };
    if slips == 0 {
        scan.seek(&[Clue(vec![&letters])], bytes)?;
    } else {
        scan.seek(&without_a_quarter(&letters), bytes)?;
    }
    if slips > 1 {
        let bytes = if scan.found.is_empty() { bytes } else { bytes / SHARE_FOR_TWO_SLIPS };
        scan.seek(&halves(&letters), bytes)?;
    }
    scan.found.sort_unstable();
    let files = scan.found.into_iter().map(|(_, file)| file).collect();
    Ok(Lookalikes { files, is_partial: scan.is_partial })
}

/// Runs of a typed name's letters, which a name like it holds in this order.
struct Clue<'a>(Vec<&'a [char]>);

/// One of these fits every name that is at most one slip away. A swap touches two letters, so each
/// lacks a quarter of the name and the letter after that.
fn without_a_quarter(letters: &[char]) -> Vec<Clue<'_>> {
    let boundary = |quarters: usize| (letters.len() - 1) * quarters / 4;
    let quarters = (0..4).filter(|&quarter| boundary(quarter) < boundary(quarter + 1));
    let clue = |quarter| {
        let runs = [&letters[..boundary(quarter)], &letters[boundary(quarter + 1) + 1..]];
        Clue(runs.into_iter().filter(|run| !run.is_empty()).collect())
    };
    quarters.map(clue).collect()
}

/// The letters on either side of the middle one. Two slips on one side leave the other whole.
fn halves(letters: &[char]) -> Vec<Clue<'_>> {
    let middle = letters.len() / 2;
    vec![Clue(vec![&letters[..middle]]), Clue(vec![&letters[middle + 1..]])]
}

/// Matches inside every word that fits one of the clues.
fn pattern(clues: &[Clue<'_>], likeness: &Likeness) -> Result<Regex> {
    const ANY_LETTERS: &str = r"[0-9A-Za-z_[^\x00-\x7f]]*?";
    let between_letters = if likeness.scattered { "[0-9A-Za-z_]*?" } else { "_?" };
    let spelled = |run: &&[char]| {
        let letters: Vec<_> = run.iter().map(|letter| regex::escape(&letter.to_string())).collect();
        letters.join(between_letters)
    };
    let choice = |clue: &Clue<'_>| clue.0.iter().map(spelled).collect::<Vec<_>>().join(ANY_LETTERS);
    let choices: Vec<_> = clues.iter().map(choice).collect();
    RegexBuilder::new(&choices.join("|"))
        .case_insensitive(true)
        .build()
        .map_err(|_| Error::new(format!("`{}` is too long for a name", likeness.typed)))
}

/// What the trigram index can rule out: each three letters of a run, with or without separators.
fn required(clues: &[Clue<'_>], likeness: &Likeness) -> Required {
    if likeness.scattered || !likeness.letters.is_ascii() {
        return Required::Nothing;
    }
    let trigram = |[first, second, third]: &[char; 3]| {
        let spell =
            |(one, other)| Required::Text(format!("{first}{one}{second}{other}{third}").into());
        Required::Any([("", ""), ("_", ""), ("", "_"), ("_", "_")].map(spell).into())
    };
    let all_of = |clue: &Clue<'_>| {
        Required::All(clue.0.iter().flat_map(|run| run.array_windows()).map(trigram).collect())
    };
    Required::Any(clues.iter().map(all_of).collect())
}

struct Scan<'a> {
    catalog: &'a Catalog<'a>,
    likeness: &'a Likeness,
    found: Vec<(Likelihood, FileId)>,
    is_partial: bool,
}

/// How likely a word is to be the name that is sought, likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likelihood {
    /// It does not stand where a defined name would.
    is_only_used: bool,
    resemblance: Resemblance,
}

/// A file in which some word fits a clue.
struct Fitting {
    file: FileId,
    bytes: u64,
    /// `None` if no such word turns out to resemble the name.
    best: Option<Likelihood>,
}

impl<'a> Scan<'a> {
    fn new(catalog: &'a Catalog<'a>, likeness: &'a Likeness) -> Self {
        Self { catalog, likeness, found: Vec::new(), is_partial: false }
    }

    /// Only files that fit a clue count towards the bytes, since a store rules out some of the others.
    fn seek(&mut self, clues: &[Clue<'_>], mut bytes: u64) -> Result<()> {
        let (snapshot, pattern) = (self.catalog.snapshot(), pattern(clues, self.likeness)?);
        let known: FxHashSet<_> = self.found.iter().map(|(_, file)| *file).collect();
        let is_code = |file| Extractor::for_path(snapshot.path(file)).language().is_code();
        let mut files = self.catalog.candidates(&required(clues, self.likeness))?;
        files.retain(|&file| is_code(file) && !known.contains(&file));
        files.sort_by_cached_key(|&file| snapshot.path(file).find_iter("/").count());
        for batch in files.chunks(BATCH) {
            let fitting: Vec<_> =
                batch.par_iter().filter_map(|&file| self.look_at(file, &pattern)).collect();
            self.catalog.monitor().check()?;
            for Fitting { file, bytes: size, best } in fitting {
                let Some(left) = bytes.checked_sub(size) else {
                    self.is_partial = true;
                    return Ok(());
                };
                bytes = left;
                self.found.extend(best.map(|best| (best, file)));
            }
        }
        Ok(())
    }

    fn look_at(&self, file: FileId, pattern: &Regex) -> Option<Fitting> {
        self.catalog.monitor().check().ok()?;
        let source = self.catalog.snapshot().file(file);
        let bytes = source.size().ok().filter(|&bytes| bytes <= MAX_WHOLE_FILE)?;
        let content = source.read().ok()?;
        let text = content.text()?.as_str();
        let first = pattern.find(text)?.start();
        Some(Fitting { file, bytes, best: best_word(text, first, pattern, self.likeness) })
    }
}

/// The likeliest of the words that the pattern matches in, from an offset on.
fn best_word(text: &str, from: usize, pattern: &Regex, likeness: &Likeness) -> Option<Likelihood> {
    let mut seen = FxHashMap::default();
    let (mut best, mut end) = (None, from);
    while let Some(hit) = pattern.find_at(text, end) {
        let before = text[..hit.start()].trim_end_matches(is_word);
        let after = text[hit.end()..].trim_start_matches(is_word);
        end = text.len() - after.len();
        let word = &text[before.len()..end];
        if let Some(resemblance) = *seen.entry(word).or_insert_with(|| likeness.of(word)) {
            // The index tells which files define the very name, and most that spell it do not.
            let is_the_name = word == likeness.typed && after.starts_with(['(', ' ', ';', ',']);
            let is_only_used = is_the_name || !may_be_defined_between(before, after);
            best = best.into_iter().chain([Likelihood { is_only_used, resemblance }]).min();
        }
    }
    best
}

/// A defined name opens its line, or follows a keyword, a type or a receiver.
fn may_be_defined_between(before: &str, after: &str) -> bool {
    let lead = before.trim_end_matches([' ', '\t', '*', '&']);
    let opens_line = lead.ends_with('\n') && !after.starts_with(['.', ',', ')']);
    let follows_word = lead.len() < before.len()
        && lead.ends_with(|last| is_word(last) || ")>]".contains(last))
        && !lead.ends_with("return");
    lead.is_empty() || opens_line || follows_word
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clue_fits_every_name_that_is_one_slip_away() {
        for length in 4..=26 {
            let letters: Vec<char> = ('a'..='z').take(length).collect();
            let likeness = Likeness::new(&String::from_iter(&letters));
            let pattern = pattern(&without_a_quarter(&letters), &likeness).unwrap();
            for at in 0..length {
                let [mut changed, mut added, mut dropped, mut swapped] =
                    std::array::from_fn(|_| letters.clone());
                changed[at] = '7';
                added.insert(at, 'é');
                dropped.remove(at);
                swapped.swap(at, (at + 1).min(length - 1));
                for name in [changed, added, dropped, swapped].map(String::from_iter) {
                    assert!(pattern.is_match(&name), "{name} for {length} letters");
                }
            }
        }
    }
}

//! Which names resemble a typed one, and which files hold such a name.
//!
//! Files are found by their text, never by a table of every name: that needs no index, costs one
//! scan at most, and gives the same files whatever the store holds.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use crate::error::{Error, Result};
use crate::facts::Extractor;
use crate::index::Required;
use crate::query::Reader;
use crate::source::{FileId, MAX_WHOLE_FILE};

/// How a name resembles the typed one, closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resemblance {
    /// But for case and separators.
    Same,
    /// By this many slips of the keyboard.
    Typo(usize),
    /// It goes on for this many characters.
    Prefix(usize),
    /// It has this many characters more, on either side.
    Within(usize),
    /// It holds the typed letters in order, and this many more.
    Scattered(usize),
}

/// A typed name, ready to be compared.
pub(crate) struct Likeness {
    letters: String,
    typed: String,
    scattered: bool,
}

impl Likeness {
    pub(crate) fn new(name: &str) -> Self {
        Self { letters: letters(name), typed: name.to_owned(), scattered: false }
    }

    /// Also admits names that merely hold the letters in order, as `cart_total` holds `crttl`.
    pub(crate) fn scattered(self) -> Self {
        Self { scattered: true, ..self }
    }

    pub(crate) fn of(&self, name: &str) -> Option<Resemblance> {
        if name.is_ascii() && name.len() + MOST_SLIPS < self.letters.len() {
            return None;
        }
        let (typed, name) = (self.letters.as_str(), letters(name));
        let extra = name.len().saturating_sub(typed.len());
        if typed.is_empty() {
            return None;
        }
        if typed == name {
            return Some(Resemblance::Same);
        }
        if let Some(slips) = slips(typed, &name) {
            return Some(Resemblance::Typo(slips));
        }
        let mut rest = name.chars();
        match name.find(typed) {
            Some(0) => Some(Resemblance::Prefix(extra)),
            Some(_) => Some(Resemblance::Within(extra)),
            None => (self.scattered && typed.chars().all(|c| rest.any(|other| other == c)))
                .then_some(Resemblance::Scattered(extra)),
        }
    }

    /// The letters on either side of the middle one. A single slip leaves one half whole.
    fn halves(&self) -> Vec<Vec<char>> {
        let letters: Vec<char> = self.letters.chars().collect();
        let middle = letters.len() / 2;
        if self.scattered || letters.len() < MIN_LETTERS_FOR_A_SLIP {
            return vec![letters];
        }
        vec![letters[..middle].to_vec(), letters[middle + 1..].to_vec()]
    }

    /// Matches somewhere in nearly every name that resembles this one.
    fn pattern(&self) -> Result<Regex> {
        let gap = if self.scattered { "[0-9A-Za-z_]*?" } else { "_?" };
        let spelled = |half: &Vec<char>| {
            half.iter().map(|c| regex::escape(&c.to_string())).collect::<Vec<_>>().join(gap)
        };
        let pattern = self.halves().iter().map(spelled).collect::<Vec<_>>().join("|");
        RegexBuilder::new(&pattern)
            .case_insensitive(true)
            .build()
            .map_err(|_| Error::new(format!("`{}` is too long for a name", self.typed)))
    }
}

/// Shorter names are one slip away from too many others.
const MIN_LETTERS_FOR_A_SLIP: usize = 4;
const MOST_SLIPS: usize = 2;

/// How many slips turn one text into the other, if few enough for its length.
pub(super) fn slips(typed: &str, other: &str) -> Option<usize> {
    let allowed = match typed.len() {
        0..MIN_LETTERS_FOR_A_SLIP => 0,
        MIN_LETTERS_FOR_A_SLIP..9 => 1,
        _ => MOST_SLIPS,
    };
    (typed.len().abs_diff(other.len()) <= allowed)
        .then(|| strsim::osa_distance(typed, other))
        .filter(|&slips| slips <= allowed)
}

fn letters(name: &str) -> String {
    if name.is_ascii() {
        let mut letters = name.to_ascii_lowercase();
        letters.retain(|letter| letter.is_ascii_alphanumeric());
        return letters;
    }
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A file of code that holds a word like the typed name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lookalike {
    word: SimilarWord,
    pub(crate) file: FileId,
}

/// A word like the typed name. The likeliest to be its definition sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SimilarWord {
    /// It never stands where a defined name would.
    only_used: bool,
    resemblance: Resemblance,
}

/// The files of code that hold a word like this name, likeliest to define one first. Parses none.
pub(crate) fn lookalikes(reader: &Reader<'_>, likeness: &Likeness) -> Result<Vec<Lookalike>> {
    if likeness.letters.is_empty() {
        return Ok(Vec::new());
    }
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    let pattern = likeness.pattern()?;
    let scan = |file: FileId| {
        reader.monitor.check().ok()?;
        let source = snapshot.file(file);
        let is_code = Extractor::for_path(source.path()).language().is_code();
        if !is_code || source.size().ok()? > MAX_WHOLE_FILE {
            return None;
        }
        let content = source.read().ok()?;
        let word = best_word(content.text()?.as_str(), &pattern, likeness)?;
        Some(Lookalike { word, file })
    };
    let candidates = catalog.candidates(&required(likeness))?;
    let mut found: Vec<_> = candidates.into_par_iter().filter_map(scan).collect();
    reader.monitor.check()?;
    found.sort_unstable();
    Ok(found)
}

/// What the trigram index can rule out: each run of three letters, with or without separators.
fn required(likeness: &Likeness) -> Required {
    if likeness.scattered || !likeness.letters.is_ascii() {
        return Required::Nothing;
    }
    let run = |run: &[char]| {
        let spell = |(a, b)| Required::Text(format!("{}{a}{}{b}{}", run[0], run[1], run[2]).into());
        Required::Any([("", ""), ("_", ""), ("", "_"), ("_", "_")].map(spell).into())
    };
    let half = |half: &Vec<char>| match half.len() {
        0..3 => Required::Nothing,
        _ => Required::All(half.windows(3).map(run).collect()),
    };
    Required::Any(likeness.halves().iter().map(half).collect())
}

fn best_word(text: &str, pattern: &Regex, likeness: &Likeness) -> Option<SimilarWord> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut seen = rustc_hash::FxHashMap::default();
    let (mut best, mut end) = (None, 0);
    while let Some(hit) = pattern.find_at(text, end) {
        let before = text[..hit.start()].trim_end_matches(is_word);
        end = text.len() - text[hit.end()..].trim_start_matches(is_word).len();
        let word = &text[before.len()..end];
        if let Some(resemblance) = *seen.entry(word).or_insert_with(|| likeness.of(word)) {
            // A defined name opens its line, or follows a keyword, a type or a receiver.
            let lead = before.trim_end_matches([' ', '\t', '*', '&']);
            let defined = lead.is_empty()
                || lead.len() < before.len() && lead.ends_with(|c| is_word(c) || ")>]".contains(c))
                || lead.ends_with('\n') && !text[end..].starts_with(['.', ',', ')']);
            // The index tells which files define the very name, and most that spell it do not.
            let is_the_name =
                word == likeness.typed && text[end..].starts_with(['(', ' ', ';', ',']);
            let only_used = !defined || is_the_name || lead.ends_with("return");
            let this = SimilarWord { only_used, resemblance };
            best = Some(best.map_or(this, |best| this.min(best)));
        }
    }
    best
}

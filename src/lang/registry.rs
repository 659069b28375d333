//! Finds a file's language: by its name where that tells, else by its shebang.

use std::sync::LazyLock;

use bstr::BStr;
use rustc_hash::FxHashMap;

use super::{Language, REGISTERED};

pub(super) static TEXT: Language = Language::PLAIN;

/// Stands for every file without an extension until its first line has been seen.
static SCRIPT: Language = Language { name: "script", refine: Some(by_shebang), ..Language::PLAIN };

static ALL: LazyLock<Vec<&Language>> =
    LazyLock::new(|| [&TEXT, &SCRIPT].into_iter().chain(REGISTERED.iter().copied()).collect());

const TEXT_PLACE: usize = 0;
const SCRIPT_PLACE: usize = 1;

type Places = FxHashMap<&'static [u8], usize>;

fn places(keys: fn(&Language) -> &'static [&'static str]) -> Places {
    let pairs = ALL.iter().enumerate().flat_map(|(place, language)| {
        keys(language).iter().map(move |key| (key.as_bytes(), place))
    });
    pairs.collect()
}

/// The fixed part of a file name that holds a `*`, and the place of its language.
struct Affix {
    text: &'static [u8],
    place: usize,
}

/// `fixed_part` picks the names that have their `*` at one end.
fn affixes(fixed_part: fn(&'static str) -> Option<&'static str>) -> Vec<Affix> {
    let mut affixes = Vec::new();
    for (place, language) in ALL.iter().enumerate() {
        let parts = language.file_names.iter().copied().filter_map(fixed_part);
        affixes.extend(parts.map(|part| Affix { text: part.as_bytes(), place }));
    }
    affixes
}

fn file_name(path: &BStr) -> &[u8] {
    after_last(b'/', path).unwrap_or(path)
}

/// A plain loop: this runs for every file of a snapshot, on a few bytes each.
fn after_last(separator: u8, text: &[u8]) -> Option<&[u8]> {
    text.iter().rposition(|byte| *byte == separator).map(|place| &text[place + 1..])
}

impl Language {
    pub(crate) fn all() -> &'static [&'static Self] {
        &ALL
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|language| language.name == name)
    }

    /// The place in `all` of the language that files of this name are in.
    pub(crate) fn place_for(path: &BStr) -> usize {
        static BY_NAME: LazyLock<Places> = LazyLock::new(|| places(|language| language.file_names));
        static BY_EXTENSION: LazyLock<Places> =
            LazyLock::new(|| places(|language| language.extensions));
        static BY_ENDING: LazyLock<Vec<Affix>> =
            LazyLock::new(|| affixes(|name| name.strip_prefix('*')));
        static BY_BEGINNING: LazyLock<Vec<Affix>> =
            LazyLock::new(|| affixes(|name| name.strip_suffix('*')));
        let name = file_name(path);
        if let Some(&place) = BY_NAME.get(name) {
            return place;
        }
        // Comparing the last byte first spares nearly every file a call.
        let is_ending =
            |ending: &&Affix| name.last() == ending.text.last() && name.ends_with(ending.text);
        if let Some(ending) = BY_ENDING.iter().find(is_ending) {
            return ending.place;
        }
        let extension = after_last(b'.', name);
        if let Some(extension) = extension {
            let lowered = || BY_EXTENSION.get(&extension.to_ascii_lowercase()[..]);
            if let Some(&place) = BY_EXTENSION.get(extension).or_else(lowered) {
                return place;
            }
        }
        match BY_BEGINNING.iter().find(|beginning| name.starts_with(beginning.text)) {
            Some(beginning) => beginning.place,
            None if extension.is_some() => TEXT_PLACE,
            None => SCRIPT_PLACE,
        }
    }

    /// The languages that `refine` may pick.
    pub(crate) fn refinements(&self) -> Vec<&'static Self> {
        if *self == SCRIPT {
            return ALL
                .iter()
                .copied()
                .filter(|language| !language.interpreters.is_empty())
                .collect();
        }
        self.dialects.to_vec()
    }

    /// Whether this file steers how the language's imports resolve, as go.mod does Go's.
    pub(crate) fn has_manifest(&self, path: &BStr) -> bool {
        let name = file_name(path);
        self.manifests.iter().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => {
                name.starts_with(start.as_bytes()) && name.ends_with(end.as_bytes())
            }
            None => name == pattern.as_bytes(),
        })
    }

    /// Whether a file that is named as this language's may turn out to be of this family.
    pub(crate) fn may_be_of_family(&self, family: &str) -> bool {
        self.family() == family
            || (self.refine.is_some()
                && self.refinements().iter().any(|dialect| dialect.family() == family))
    }
}

fn by_shebang(text: &str) -> &'static Language {
    let command = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("");
    let program = command
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next())
        .find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))
        .map_or("", |word| word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    ALL.iter().copied().find(|language| language.interpreters.contains(&program)).unwrap_or(&TEXT)
}

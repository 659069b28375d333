//! Finds the test files that are named after a source file. Looks at paths alone.

use std::cmp::Reverse;

use bstr::{BStr, BString, ByteSlice};
use rustc_hash::FxHashMap;

use crate::facts::Extractor;
use crate::lang::vocabulary::GENERIC_FILE_STEMS;
use crate::source::{Role, Snapshot, folder};

/// How many are offered for one source file.
const MOST_OFFERED: usize = 3;

/// What test files add to the name of what they test.
const PREFIXES: [&str; 2] = ["test_", "test-"];
const SUFFIXES: [&str; 8] =
    ["_test", "_tests", "-test", "_spec", "_unittest", "Tests", "Test", "Spec"];

/// The test files of a snapshot, by the name of what each one tests.
pub(super) struct NamedTests<'a>(FxHashMap<String, Vec<&'a BStr>>);

impl<'a> NamedTests<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        let mut by_subject = FxHashMap::<_, Vec<_>>::default();
        for path in snapshot.ids().map(|file| snapshot.path(file)) {
            if Role::of(path) == Role::Test && Extractor::for_path(path).language().is_code() {
                by_subject.entry(subject(path)).or_default().push(path);
            }
        }
        Self(by_subject)
    }

    /// Those that share the most folder names with it.
    pub(super) fn of(&self, source: &BStr) -> Vec<BString> {
        let folders: Vec<_> = folder(source).split_str("/").collect();
        let shared =
            |test: &BStr| folder(test).split_str("/").filter(|name| folders.contains(name)).count();
        let mut tests = self.0.get(&subject(source)).cloned().unwrap_or_default();
        tests.retain(|&test| test != source);
        tests.sort_by_key(|test| Reverse(shared(test)));
        let best = tests.first().map(|test| shared(test));
        let nearest = tests.into_iter().take_while(|test| Some(shared(test)) == best);
        nearest.take(MOST_OFFERED).map(BString::from).collect()
    }
}

/// `cart` for `cart.py`, `test_cart.py`, `CartTest.java`, `cart.spec.ts` and `cart/mod.rs`.
fn subject(path: &BStr) -> String {
    let path = path.to_str_lossy();
    let mut names = path.rsplit('/');
    let file = names.next().unwrap_or_default();
    let mut stem = file.split('.').next().unwrap_or(file);
    if GENERIC_FILE_STEMS.contains(&stem) {
        stem = names.next().unwrap_or(stem);
    }
    let stem = PREFIXES.iter().find_map(|prefix| stem.strip_prefix(prefix)).unwrap_or(stem);
    let stem = SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
    stem.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

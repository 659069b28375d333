//! One thread's memory of which word each piece stems to, and its tally for the file in hand.

use std::cell::Cell;
use std::rc::Rc;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use super::split::Piece;

/// A lexicon that has met more pieces than this starts afresh, which bounds it to about 20 MB.
const MOST_PIECES: usize = 200_000;

#[derive(Default)]
pub(super) struct Lexicon {
    by_piece: FxHashMap<Piece, u32>,
    by_word: FxHashMap<Rc<str>, u32>,
    words: Vec<Rc<str>>,
    counts: Vec<[u8; 3]>,
    tallied: Vec<u32>,
}

impl Lexicon {
    /// Lends out this thread's lexicon. After a panic, or in a nested call, there is a new one.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Lexicon>>> = const { Cell::new(None) });
        let mut lexicon = KEPT.take().unwrap_or_default();
        let result = work(&mut lexicon);
        if lexicon.by_piece.len() <= MOST_PIECES {
            KEPT.set(Some(lexicon));
        }
        result
    }

    pub(super) fn word(&mut self, piece: Piece) -> &str {
        let number = self.number(piece);
        &self.words[number as usize]
    }

    #[inline]
    pub(super) fn tally(&mut self, piece: Piece, field: usize) {
        let number = self.number(piece);
        let counts = &mut self.counts[number as usize];
        if *counts == [0; 3] {
            self.tallied.push(number);
        }
        counts[field] = counts[field].saturating_add(1);
    }

    /// Hands over the tally, and clears it.
    pub(super) fn drain(&mut self, mut each: impl FnMut(&str, [u8; 3])) {
        for number in self.tallied.drain(..) {
            each(&self.words[number as usize], std::mem::take(&mut self.counts[number as usize]));
        }
    }

    #[inline]
    fn number(&mut self, piece: Piece) -> u32 {
        match self.by_piece.get(&piece) {
            Some(&number) => number,
            None => self.learn(piece),
        }
    }

    #[cold]
    fn learn(&mut self, piece: Piece) -> u32 {
        let number = *self.by_word.entry(stem(piece.text()).into()).or_insert_with_key(|word| {
            self.words.push(word.clone());
            self.counts.push([0; 3]);
            self.words.len() as u32 - 1
        });
        self.by_piece.insert(piece, number);
        number
    }
}

/// Snowball's English stem. Code names a thing after what it does, so `parser` also meets `parse`.
fn stem(word: String) -> String {
    if word.len() <= 3 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word;
    }
    let stemmer = Stemmer::create(Algorithm::English);
    let stem = stemmer.stem(&word);
    match stem.strip_suffix("er") {
        Some(verb) if verb.len() >= 4 => stemmer.stem(&format!("{verb}ing")).into_owned(),
        _ => stem.into_owned(),
    }
}

//! An entry: all that the index keeps of one blob, read by one extractor.

use std::hash::{BuildHasher, RandomState};

use bstr::BStr;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::terms::{self, Field, Needle, Term, Trigrams};
use crate::error::{Error, ErrorKind, Result};
use crate::facts::{Extractor, Facts, words};
use crate::lang::Language;
use crate::source::{BlobId, Content, File, MAX_WHOLE_FILE};

/// Part of every key: raise it when the same text and facts would give other terms.
const VERSION: u32 = 3;
/// Longer texts are not parsed when indexing.
pub(crate) const MAX_PARSED: usize = 1 << 20;

pub(super) struct IndexEntry {
    pub(super) key: Key,
    pub(super) summary: Summary,
    /// Encoded; empty for a file that was not parsed.
    pub(super) facts: Vec<u8>,
    pub(super) trigrams: Vec<u32>,
    /// Every other term, each once, with its payload.
    pub(super) terms: Vec<(Term, u32)>,
}

/// A hash of the blob id alone, then one of it and the versions of everything that reads the blob.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(pub(super) [u8; 16]);

impl Key {
    pub(super) fn new(blob: BlobId, path: &BStr) -> Self {
        let (blob, mut input) = (blob.as_bytes(), [0; 48]);
        input[..8].copy_from_slice(&Extractor::for_path(path).id().to_le_bytes());
        input[8..12].copy_from_slice(&words::VERSION.to_le_bytes());
        input[12..16].copy_from_slice(&VERSION.to_le_bytes());
        input[16..16 + blob.len()].copy_from_slice(blob);
        Self((u128::from(xxh3_64(&input)) << 64 | u128::from(xxh3_64(blob))).to_le_bytes())
    }

    /// The half that is the same in every version, by which an older artifact is recognised.
    pub(super) fn content(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }

    /// For bytes whose id is in doubt: their entry serves the request that read them, and no other.
    fn unique() -> Self {
        Self(xxh3_128(&RandomState::new().hash_one(0).to_le_bytes()).to_le_bytes())
    }
}

/// What ranking and listings need of every file, without decoding its facts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Summary {
    pub(crate) language: &'static Language,
    pub(crate) binary: bool,
    /// False above the size that is parsed when indexing: such a file has no part in graph rank.
    pub(crate) parsed: bool,
    pub(crate) generated: bool,
    pub(crate) lines: u32,
    pub(crate) definitions: u32,
    pub(crate) words: [u32; 3],
    pub(crate) digest: u64,
}

impl IndexEntry {
    /// Reads the file. The key is that of the bytes read, whatever `expected` says: it serves only
    /// for a file too large to hash here. `parse` gives the facts of a text that is small enough.
    pub(super) fn read(
        file: &File,
        expected: Option<Key>,
        parse: impl FnOnce(Key, &str) -> Facts,
    ) -> Result<Self> {
        if file.size()? > MAX_WHOLE_FILE {
            return Self::streamed(file, expected);
        }
        // A private key is filed as a binary file is: nothing of it is kept, and every search opens it.
        match file.read() {
            Ok(content) => Ok(Self::of_content(file.path(), &content, parse)),
            Err(error) if error.kind == ErrorKind::Withheld => {
                let key = match expected {
                    Some(key) if file.is_unchanged() => key,
                    _ => Key::unique(),
                };
                Ok(Self::bare(key, file.path()).into_binary())
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn of_content(
        path: &BStr,
        content: &Content,
        parse: impl FnOnce(Key, &str) -> Facts,
    ) -> Self {
        let mut entry = Self::bare(Key::new(content.blob(), path), path);
        let Some(text) = content.text() else { return entry.into_binary() };
        if content.is_private_key() {
            return entry.into_binary();
        }
        let mut trigrams = Trigrams::new();
        trigrams.feed(text.as_str().as_bytes());
        entry.trigrams = trigrams.finish();
        if text.as_str().len() > MAX_PARSED {
            let Facts { language, generated, line_count, .. } =
                Extractor::for_path(path).unparsed(text.as_str());
            entry.summary = Summary { language, generated, lines: line_count, ..entry.summary };
            let tokens = terms::tokens(text.as_str().as_bytes());
            entry.terms.extend(tokens.map(|token| (Term::hashed(Field::Token, token), 0)));
            entry.terms.push((Term::UNPARSED, 0));
            entry.terms.sort_unstable();
            entry.terms.dedup();
        } else {
            entry.describe(&parse(entry.key, text.as_str()), text.as_str());
        }
        entry
    }

    /// About how many bytes it takes in a segment.
    pub(super) fn weight(&self) -> u32 {
        (64 + self.facts.len() / 3 + self.trigrams.len() * 3 / 4 + self.terms.len() * 3) as u32
    }

    fn bare(key: Key, path: &BStr) -> Self {
        let summary = Summary {
            language: Extractor::for_path(path).language(),
            binary: false,
            parsed: false,
            generated: false,
            lines: 0,
            definitions: 0,
            words: [0; 3],
            digest: 0,
        };
        Self { key, summary, facts: Vec::new(), trigrams: Vec::new(), terms: Vec::new() }
    }

    fn into_binary(mut self) -> Self {
        self.summary.binary = true;
        self.terms.push((Term::BINARY, 0));
        self
    }

    fn describe(&mut self, facts: &Facts, text: &str) {
        let mut payloads = vec![Some(0); facts.names.len()];
        for definition in &facts.definitions {
            let payload = &mut payloads[definition.name.0 as usize];
            if *payload == Some(0) {
                let needle = Needle::of(facts.name(definition.name));
                let is_in = |text: &str| needle.is_in(text.as_bytes());
                *payload = (is_in(definition.signature.of(text)) || is_in(text)).then_some(1);
            }
        }
        if facts.routing.is_some() {
            self.terms.push((Term::ROUTING, 0));
            // A route may refer to a handler by a name that only convention spells.
            let tokens: FxHashSet<_> = terms::tokens(text.as_bytes()).collect();
            for ((_, name), payload) in facts.names.iter().zip(&mut payloads) {
                if matches!(Needle::of(name), Needle::Token(token) if !tokens.contains(token)) {
                    *payload = None;
                }
            }
        }
        for ((_, name), payload) in facts.names.iter().zip(payloads) {
            let term = Term::hashed(Field::Name, name.as_bytes());
            self.terms.extend(payload.map(|payload| (term, payload)));
        }
        let words = words::words(text, facts, |word, counts| {
            self.terms
                .push((Term::hashed(Field::Word, word.as_bytes()), terms::payload_of(counts)));
        });
        self.facts = facts.encode();
        self.summary = Summary {
            language: facts.language,
            binary: false,
            parsed: true,
            generated: facts.generated,
            lines: facts.line_count,
            definitions: facts.definitions.len() as u32,
            words,
            digest: words::digest(facts),
        };
    }

    fn streamed(file: &File, key: Option<Key>) -> Result<Self> {
        let mut entry = Self::bare(Key::unique(), file.path());
        match file.stream()? {
            None => entry = entry.into_binary(),
            Some(stream) => {
                let (mut trigrams, mut tokens) = (Trigrams::new(), FxHashSet::default());
                let (mut ends, mut last) = (0, b'\n');
                let is_code = entry.summary.language.is_code();
                let note = |piece: &[u8]| {
                    last = piece.last().copied().unwrap_or(last);
                    ends += memchr::memchr_iter(b'\n', piece).count();
                    trigrams.feed(piece);
                    // Only so that a look-up can say which name it had to pass over.
                    if is_code {
                        let names = terms::tokens(piece);
                        tokens.extend(names.map(|token| Term::hashed(Field::Token, token)));
                    }
                };
                terms::in_pieces(stream, note).map_err(Error::new)?;
                if is_code {
                    tokens.insert(Term::UNPARSED);
                }
                entry.terms.extend(tokens.into_iter().map(|token| (token, 0)));
                entry.terms.sort_unstable();
                entry.trigrams = trigrams.finish();
                entry.summary.lines =
                    u32::try_from(ends + usize::from(last != b'\n')).unwrap_or(u32::MAX);
            }
        }
        if let Some(key) = key
            && file.is_unchanged()
        {
            entry.key = key;
        }
        Ok(entry)
    }
}

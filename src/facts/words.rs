//! The split, stemmed words that questions are matched against, and the digest that ranks are kept
//! under. Both run on every indexed file, so a word is stemmed once per thread, not once per use.

mod digest;
mod lexicon;
mod split;

pub(crate) use digest::digest;

use super::{Facts, Form};
use crate::lang::Kind;
use lexicon::Lexicon;

/// Part of every entry's version: raise it when `words`, `digest` or `Summary` changes.
pub(crate) const VERSION: u32 = 1;

/// How often a word occurs in each field of a file. The path's words are added at query time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) names: u8,
    pub(crate) docs: u8,
    pub(crate) body: u8,
}

/// Calls `each` once per distinct word, in order of first use, and returns how many words each
/// field holds: names, docs, body.
pub(crate) fn words(text: &str, facts: &Facts, mut each: impl FnMut(&str, Counts)) -> [u32; 3] {
    const NAMES: usize = 0;
    const DOCS: usize = 1;
    const BODY: usize = 2;
    Lexicon::with(|lexicon| {
        let mut lengths = [0; 3];
        let mut add = |field: usize, text: &str| {
            split::pieces(text, |piece, _| {
                lexicon.tally(piece, field);
                lengths[field] += 1;
            });
        };
        for definition in &facts.definitions {
            if definition.form != Form::Extension && definition.kind != Kind::Key {
                add(NAMES, facts.name(definition.name));
            }
        }
        let mut done = 0;
        for comment in &facts.comments {
            add(BODY, text.get(done..comment.start as usize).unwrap_or(""));
            add(DOCS, comment.of(text));
            done = done.max(comment.end as usize);
        }
        add(BODY, text.get(done..).unwrap_or(""));
        lexicon.drain(|word, [names, docs, body]| each(word, Counts { names, docs, body }));
        lengths
    })
}

/// Calls `each` with every word of the text, in order, and the offset that it starts at.
pub(crate) fn scan(text: &str, mut each: impl FnMut(&str, usize)) {
    Lexicon::with(|lexicon| split::pieces(text, |piece, at| each(lexicon.word(piece), at)));
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let mut words = Vec::new();
        super::scan(text, |word, _| words.push(word.to_owned()));
        assert_eq!(words.join(" "), expected);
    }

    #[test]
    fn identifiers_split_at_underscores_and_case() {
        check("getHTTPResponse MAX_LINE_len a.b", "get http respons max line len");
        check("URLs parseURLsFast", "url pars url fast");
    }

    #[test]
    fn a_doer_meets_its_verb() {
        check(
            "parser parse parsing writers write logger logs",
            "pars pars pars write write log log",
        );
    }

    #[test]
    fn short_numbers_stay_with_their_letters() {
        check("utf8 x86 sha256sum row123456", "utf utf8 x86 sha sha256 sum row");
    }

    #[test]
    fn numbers_and_hashes_are_no_words() {
        check("0xffUL 12 1e10 deadbeef01cafe aGVsbG8gd29ybGQgaG93IGFyZSB5b3U9x8 ok", "ok");
    }

    #[test]
    fn other_scripts_have_words() {
        check("Größe—Ключ 数据库", "größe ключ 数据 据库");
    }
}

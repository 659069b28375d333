//! Counts are checked against tiktoken-rs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tiktoken_rs::{cl100k_base_singleton, o200k_base_singleton};

use super::{Tally, Tokenizer, Tokens};

/// Fragments that exercise every branch of the split, and the joints between them.
const FRAGMENTS: &str = concat!(
    "( |  |\t|\n|\r|\n\n|/|//|;|'|'s|'LL|'re|'ſ|we|l|A|HTTP|Server|é|ǅ|ʰ|中|文|\u{301}|\u{a0}|",
    "\u{2028}|\u{85}|7|2024|½|٣|😀|ﷺ|_|==>|<\\|endoftext\\|>|[ -~]{1,6}|\\PC){0,24}"
);

fn reference(text: &str) -> Tokens {
    Tokens(o200k_base_singleton().count_ordinary(text))
}

proptest! {
    #![proptest_config(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn openai_is_the_o200k_count(text in FRAGMENTS) {
        prop_assert_eq!(Tokenizer::Openai.count(&text), reference(&text));
    }

    #[test]
    fn a_tally_equals_a_count_of_the_whole(text in FRAGMENTS) {
        for tokenizer in [Tokenizer::Openai, Tokenizer::Legacy, Tokenizer::Claude] {
            let mut tally = Tally::new(tokenizer);
            for (at, character) in text.char_indices() {
                let text = &text[..at + character.len_utf8()];
                let count = tokenizer.count(text);
                prop_assert!(!tally.admits(text, Tokens(count.0 - 1)));
                prop_assert!(tally.admits(text, count));
                prop_assert_eq!(tally.count(text), count);
            }
        }
    }
}

#[test]
fn source_and_long_pieces_count_as_in_o200k() {
    let letters: String = (0..5000u32).map(|n| char::from(b'a' + (n * n % 23) as u8)).collect();
    let long = ["=", " ", "\n", "ab", "語", "😀"].map(|unit| unit.repeat(1001));
    let files = [include_str!("vocabulary.rs"), include_str!("../../../Cargo.lock"), &letters];
    for text in long.iter().map(String::as_str).chain(files) {
        assert_eq!(Tokenizer::Openai.count(text), reference(text));
    }
}

#[test]
fn one_huge_piece_is_not_quadratic() {
    assert_eq!(Tokenizer::Openai.count(&"a".repeat(200_000)), Tokens(25_000));
}

#[test]
fn legacy_bounds_both_public_encodings_and_stays_near_them() {
    let prose = "토큰을 세는 방법. 计算词元的方法。 Как считать токены? 😀\n".repeat(40);
    for text in [include_str!("vocabulary.rs"), include_str!("../../../Cargo.lock"), &prose] {
        let dearest = reference(text).0.max(cl100k_base_singleton().count_ordinary(text));
        let legacy = Tokenizer::Legacy.count(text).0;
        assert!((dearest..dearest * 7 / 4).contains(&legacy), "{legacy} for {dearest}");
        assert_eq!(Tokenizer::Claude.count(text).0, (legacy * 14).div_ceil(10));
    }
}

#[test]
fn legacy_allows_for_normalisation() {
    // One character that NFKC spells as four words.
    assert!(Tokenizer::Legacy.count("ﷺ") >= Tokens(15));
}

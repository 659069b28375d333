//! A bound on what text costs under o200k, cl100k and the older Claude tokenizer.
//!
//! The first two are counted piece by piece. The third has a small vocabulary, so it splits roughly
//! where p50k does; how closely, for each class of piece, is fitted by `evals/budget/fit.py`.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::vocabulary::{CL100K, O200K, P50K};

/// Added to the fitted weights, for text unlike any that they were fitted on.
const HEADROOM_PERCENT: usize = 10;

/// What a piece weighs, in hundredths of a token.
pub(super) fn weight(piece: &str) -> usize {
    // The Claude tokenizer applies NFKC, which turns some single characters into whole phrases.
    let normal: Cow<'_, str> = if piece.is_ascii() { piece.into() } else { piece.nfkc().collect() };
    let Some(class) = Class::of(piece) else { return piece.len().max(normal.len()) * 100 };
    let mut base = O200K.count(piece.as_bytes()).max(CL100K.count(piece.as_bytes()));
    if normal != piece {
        base = base.max(CL100K.count(normal.as_bytes()));
    }
    let finer = P50K.count(normal.as_bytes()).saturating_sub(base);
    let features = [1, base - 1, finer, normal.len().saturating_sub(1)];
    let extra: usize = features.iter().zip(class.weights()).map(|(value, by)| value * by).sum();
    base * 100 + extra
}

/// The bound for pieces that weigh this much in all. The pieces' errors cancel less in a short
/// text, so the margin grows as a square root.
pub(super) fn tokens(weight: usize) -> usize {
    let margin = (weight * 100).isqrt();
    (weight + weight * HEADROOM_PERCENT / 100 + margin).div_ceil(100)
}

#[derive(Clone, Copy)]
enum Class {
    Word,
    Capitals,
    Number,
    Symbols,
    Space,
    Latin,
    Cyrillic,
    Han,
    Kana,
    Hangul,
    Sign,
}

impl Class {
    /// `None` for other scripts and for emoji, which can cost a token per byte.
    fn of(piece: &str) -> Option<Self> {
        let mut script = None;
        for character in piece.chars().filter(|character| !character.is_ascii()) {
            script = Some(match u32::from(character) {
                0x80..=0x24f => Self::Latin,
                0x400..=0x4ff => Self::Cyrillic,
                0x2000..=0x303f => Self::Sign,
                0x3040..=0x30ff => Self::Kana,
                0x4e00..=0x9fff => Self::Han,
                0xac00..=0xd7a3 => Self::Hangul,
                _ => return None,
            });
        }
        script.or_else(|| Some(Self::of_ascii(piece)))
    }

    fn of_ascii(piece: &str) -> Self {
        if piece.bytes().filter(u8::is_ascii_uppercase).count() > 1 {
            Self::Capitals
        } else if piece.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            Self::Word
        } else if piece.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Number
        } else if piece.chars().all(char::is_whitespace) {
            Self::Space
        } else {
            Self::Symbols
        }
    }

    /// Hundredths of a token for: the piece; each token after its first; each token that p50k needs
    /// beyond those; each byte after its first.
    fn weights(self) -> [usize; 4] {
        match self {
            Self::Word => [0, 3, 75, 0],
            Self::Capitals => [0, 0, 84, 0],
            Self::Number => [0, 0, 0, 9],
            Self::Symbols => [0, 5, 81, 0],
            Self::Space => [0, 0, 16, 16],
            Self::Latin => [0, 0, 24, 2],
            Self::Cyrillic => [0, 0, 12, 0],
            Self::Han => [0, 0, 0, 1],
            Self::Kana => [29, 0, 0, 0],
            Self::Hangul => [0, 0, 7, 0],
            Self::Sign => [0, 0, 0, 0],
        }
    }
}

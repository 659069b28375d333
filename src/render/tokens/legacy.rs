//! A bound on what a piece costs under o200k, cl100k and the older Claude tokenizer.

use unicode_normalization::UnicodeNormalization;

use super::vocabulary::O200K;

/// In hundredths of a token.
pub(super) fn weight(piece: &str) -> usize {
    if piece.is_ascii() {
        (O200K.count(piece.as_bytes()) * 125 + piece.len() * 10).min(piece.len() * 100)
    } else {
        piece.len().max(piece.nfkc().map(char::len_utf8).sum()) * 100
    }
}

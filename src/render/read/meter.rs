//! One number for what text costs, so that shares of a budget can be added and compared.

use crate::render::{Budget, Tokens};

/// Measures in tokens, or in bytes scaled to tokens where the byte limit binds first.
#[derive(Clone, Copy)]
pub(super) struct Meter {
    pub(super) whole: Budget,
    pub(super) numbering: Numbering,
}

/// Which lines of a long piece carry their number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// For programs.
    EveryLine,
    /// For a model, which pays for each.
    Sparse,
}

impl Meter {
    pub(super) fn cost(self, text: &str) -> usize {
        let Budget { tokens, bytes, tokenizer } = self.whole;
        let by_bytes = text.len().saturating_mul(tokens.0).div_ceil(bytes.max(1));
        tokenizer.count(text).0.max(by_bytes)
    }

    /// The budget for text that may cost this much.
    pub(super) fn budget(self, cost: usize) -> Budget {
        let bytes = (self.whole.bytes / self.whole.tokens.0.max(1)).saturating_mul(cost);
        Budget { tokens: Tokens(cost), bytes, ..self.whole }
    }
}

/// The largest `n` in `0..=most` that fits, if any. It tries small ones first, so the work depends
/// on the answer and not on `most`.
pub(super) fn largest(most: usize, mut fits: impl FnMut(usize) -> bool) -> Option<usize> {
    if !fits(0) {
        return None;
    }
    let (mut low, mut high) = (0, 1.min(most));
    while low < high && fits(high) {
        (low, high) = (high, high.saturating_mul(2).min(most));
    }
    while low + 1 < high {
        let middle = low + (high - low) / 2;
        if fits(middle) { low = middle } else { high = middle }
    }
    Some(low)
}

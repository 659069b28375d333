//! Counts tokens. Loads nothing: the vocabulary is part of the binary.

mod layout;
mod legacy;
mod pieces;
#[cfg(test)]
mod tests;
mod vocabulary;

use pieces::{UNSETTLED, pieces};
use vocabulary::O200K;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tokens(pub(crate) usize);

impl Tokens {
    /// The least budget: a line of counts always fits in it.
    pub(crate) const LEAST: Self = Self(64);
    /// The room for an error when no budget was given.
    pub(crate) const FOR_AN_ERROR: Self = Self(1000);
}

/// Whose tokens a budget is counted in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Tokenizer {
    /// The exact o200k_base count
    #[default]
    Openai,
    /// A bound on o200k, cl100k and the older Claude tokenizer
    Legacy,
    /// legacy × 1.4, for current Claude models
    Claude,
}

impl Tokenizer {
    pub(crate) fn count(self, text: &str) -> Tokens {
        self.tokens(pieces(text).map(|piece| self.weight(piece)).sum(), text)
    }

    /// In hundredths of a token.
    fn weight(self, piece: &str) -> usize {
        match self {
            Self::Openai => O200K.count(piece.as_bytes()) * 100,
            Self::Legacy | Self::Claude => legacy::weight(piece),
        }
    }

    /// The count of a text whose pieces weigh this much.
    fn tokens(self, weight: usize, text: &str) -> Tokens {
        let unscaled = if self == Self::Openai { weight / 100 } else { legacy::tokens(weight) };
        let tokens = self.scaled(unscaled);
        if tokens > self.scaled(text.len()) { self.ceiling(text).unwrap_or(tokens) } else { tokens }
    }

    /// The most that a text of this length can cost. No token is shorter than a byte, but the older
    /// Claude tokenizer normalises first, which can lengthen anything other than ASCII.
    fn ceiling(self, text: &str) -> Option<Tokens> {
        (self == Self::Openai || text.is_ascii()).then(|| self.scaled(text.len()))
    }

    fn scaled(self, tokens: usize) -> Tokens {
        Tokens(if self == Self::Claude { (tokens * 7).div_ceil(5) } else { tokens })
    }
}

/// The count of a growing text, kept so that each addition costs only its own length.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tally {
    tokenizer: Tokenizer,
    /// Where the pieces that no addition can change end, and what they weigh.
    settled: usize,
    weight: usize,
}

impl Tally {
    pub(super) fn new(tokenizer: Tokenizer) -> Self {
        Self { tokenizer, settled: 0, weight: 0 }
    }

    /// Whether the text, which extends the one last tallied, is within the limit. If so it becomes
    /// the one last tallied. The work is bounded by the limit, however long the text.
    pub(super) fn admits(&mut self, text: &str, limit: Tokens) -> bool {
        let tokenizer = self.tokenizer;
        if text.len() / layout::LONGEST_TOKEN > limit.0 {
            return false;
        }
        // Only `ceiling` has to look at the text, and only a short text gets that far.
        if tokenizer.scaled(text.len()) <= limit && tokenizer.ceiling(text).is_some() {
            return true;
        }
        let mut recent = [*self; UNSETTLED];
        let mut now = *self;
        for piece in pieces(&text[self.settled..]) {
            recent.rotate_left(1);
            recent[UNSETTLED - 1] = now;
            now.settled += piece.len();
            now.weight += tokenizer.weight(piece);
            if now.weight / 100 > limit.0 {
                return false;
            }
        }
        let fits = tokenizer.tokens(now.weight, text) <= limit;
        if fits {
            *self = recent[0];
        }
        fits
    }

    /// The count of a text that extends the one last tallied.
    pub(super) fn count(self, text: &str) -> Tokens {
        let rest = pieces(&text[self.settled..]).map(|piece| self.tokenizer.weight(piece));
        self.tokenizer.tokens(self.weight + rest.sum::<usize>(), text)
    }
}

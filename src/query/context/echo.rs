//! Where a passage echoes the question: which of its words it has, on which lines and how closely.

use crate::facts::words;
use crate::query::rank::text::Topic;
use crate::source::Text;
use crate::span::Lines;

/// The words in a passage of ordinary length.
const ORDINARY: f32 = 120.0;
/// Words this many lines apart are about the same thing, even in a function of many things.
const REACH: u32 = 8;
/// What a synonym counts for beside the question's own word, where one line is judged.
const SYNONYM: f32 = 0.4;

/// Each list is by term, and runs from 0 to 1.
pub(super) struct Echo {
    /// How strongly the text has the word itself, for its length.
    pub(super) literal: Vec<f32>,
    pub(super) synonyms: Vec<f32>,
    /// The word stands beside one that it stands beside in the question.
    pub(super) in_phrase: Vec<f32>,
    /// It stands beside any other word of the question.
    pub(super) in_company: Vec<f32>,
    /// In order.
    hits: Vec<WordHit>,
}

#[derive(Clone, Copy)]
struct WordHit {
    line: u32,
    term: usize,
    is_literal: bool,
}

impl Echo {
    pub(super) fn of(text: &Text, lines: Lines, topic: &Topic) -> Self {
        let none = vec![0.0; topic.weights.len()];
        let mut echo = Self {
            literal: none.clone(),
            synonyms: none.clone(),
            in_phrase: none.clone(),
            in_company: none,
            hits: Vec::new(),
        };
        let start = text.line_start(lines.start);
        let mut length = 0;
        // The last of the question's own words, and how many words had been met by then.
        let mut previous: Option<(usize, u32)> = None;
        words::scan(text.lines(lines), |word, offset| {
            length += 1;
            for sense in topic.senses(word) {
                let (term, is_literal) = (sense.term, sense.is_literal);
                echo.hits.push(WordHit { line: text.line_at(start + offset), term, is_literal });
                if !is_literal {
                    echo.synonyms[term] += 1.0;
                    continue;
                }
                echo.literal[term] += 1.0;
                if let Some((other, met)) = previous.replace((term, length))
                    && other != term
                    && length - met <= 2
                {
                    (echo.in_company[term], echo.in_company[other]) = (1.0, 1.0);
                    if topic.has_pair(other, term) {
                        (echo.in_phrase[term], echo.in_phrase[other]) = (1.0, 1.0);
                    }
                }
            }
        });
        let saturation = 1.2 * (0.4 + 0.6 * length as f32 / ORDINARY);
        for count in echo.literal.iter_mut().chain(&mut echo.synonyms) {
            *count /= *count + saturation;
        }
        echo
    }

    pub(super) fn is_silent(&self) -> bool {
        !self.hits.iter().any(|hit| hit.is_literal)
    }

    /// The sum of these weights over the distinct terms that the lines have.
    pub(super) fn within(&self, lines: Lines, weights: &[f32]) -> f32 {
        let first = self.hits.partition_point(|hit| hit.line < lines.start);
        let inside = self.hits[first..].iter().take_while(|hit| hit.line <= lines.end);
        // A question has at most 128 terms.
        let (mut literal, mut any) = (0_u128, 0_u128);
        for hit in inside {
            any |= 1 << hit.term;
            literal |= u128::from(hit.is_literal) << hit.term;
        }
        let mut sum = 0.0;
        while any != 0 {
            let term = any.trailing_zeros() as usize;
            sum += weights[term] * if literal >> term & 1 == 1 { 1.0 } else { SYNONYM };
            any &= any - 1;
        }
        sum
    }

    /// The same for these lines and those near them.
    pub(super) fn around(&self, lines: Lines, weights: &[f32]) -> f32 {
        self.within(Lines::new(lines.start.saturating_sub(REACH), lines.end + REACH), weights)
    }

    /// The most that `around` gives for any one line.
    pub(super) fn densest(&self, weights: &[f32]) -> f32 {
        let lines = self.hits.chunk_by(|one, other| one.line / 4 == other.line / 4);
        let around =
            |hits: &[WordHit]| self.around(Lines::new(hits[0].line, hits[0].line), weights);
        lines.map(around).fold(0.0, f32::max)
    }
}

/// How a name or a path echoes the question. Each list is by term, and holds 0 or 1.
pub(super) struct NameEcho {
    pub(super) literal: Vec<f32>,
    pub(super) synonyms: Vec<f32>,
    /// How many words it has; at least 1.
    pub(super) length: f32,
}

impl NameEcho {
    pub(super) fn of(name: &str, topic: &Topic) -> Self {
        let none = vec![0.0; topic.weights.len()];
        let mut echo = Self { literal: none.clone(), synonyms: none, length: 0.0 };
        words::scan(name, |word, _| {
            echo.length += 1.0;
            for sense in topic.senses(word) {
                let list = if sense.is_literal { &mut echo.literal } else { &mut echo.synonyms };
                list[sense.term] = 1.0;
            }
        });
        echo.length = echo.length.max(1.0);
        echo
    }
}

//! What a question is about: how much each of its words tells, and the other words that code may
//! have for them.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::question::{Question, Term};
use super::shortlist::{Spread, Survey, rarity};
use crate::facts::words;

/// English that tells a story and names no subject. Code uses some of these words too, so they
/// count for less and not for nothing.
const NARRATION: &str = "able actually again all already although always another anything \
    apparently around before between both came cause change come decide each either else even ever \
    every everything exactly far few fine get give given go got happen instead know look make made \
    many more most much must need neither never nothing now off often one only other over own \
    rather really right said same say see seem several since something sometimes still tell thing \
    though three today two under until up use want way well went without work yet";

/// The fewest letters of a word that may stand for a longer one, as `auth` does.
const SHORTEST_ABBREVIATION: usize = 4;

pub(crate) struct Topic {
    /// By term. Their squares sum to 1.
    pub(crate) weights: Vec<f32>,
    /// The identifiers that the question spells out.
    pub(crate) identifiers: Vec<Identifier>,
    senses: FxHashMap<String, Vec<Sense>>,
    pairs: FxHashSet<(usize, usize)>,
}

pub(crate) struct Identifier {
    pub(crate) text: String,
    /// Up to 1: less for a common name, and for one outside the title.
    pub(crate) worth: f32,
}

/// The term that a word of code may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sense {
    pub(crate) term: usize,
    /// Whether it is the question's own word, and not a synonym or an abbreviation.
    pub(crate) is_literal: bool,
}

impl Topic {
    pub(super) fn of(question: &Question, survey: &Survey) -> Self {
        let narration = stems(NARRATION);
        let mut marked = Vec::new();
        let mut identifiers = Vec::new();
        for (name, worth) in question.names.iter().zip(&survey.name_worth) {
            if name.is_identifier {
                marked.extend(stems(&name.text));
                let worth = worth * if name.in_title { 1.0 } else { 0.5 };
                identifiers.push(Identifier { text: name.text.clone(), worth });
            }
        }
        let weigh = |(place, term): (usize, &Term)| {
            let emphasis = match (marked.contains(&term.word), narration.contains(&term.word)) {
                (true, _) => 1.6,
                (false, true) => 0.4,
                (false, false) => 1.0,
            };
            emphasis * telling(term, survey.spread(place))
        };
        let mut weights: Vec<f32> = question.terms.iter().enumerate().map(weigh).collect();
        let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        weights.iter_mut().for_each(|weight| *weight /= length.max(f32::EPSILON));
        Self { weights, identifiers, senses: senses(question), pairs: question.pairs.clone() }
    }

    pub(crate) fn senses(&self, word: &str) -> &[Sense] {
        self.senses.get(word).map_or(&[], Vec::as_slice)
    }

    /// Whether the question has these two terms side by side, in either order.
    pub(crate) fn has_pair(&self, one: usize, other: usize) -> bool {
        self.pairs.contains(&(one, other)) || self.pairs.contains(&(other, one))
    }

    /// Whether the question has this word, in any form.
    pub(crate) fn has_word(&self, word: &str) -> bool {
        stems(word).iter().flat_map(|stem| self.senses(stem)).any(|sense| sense.is_literal)
    }
}

/// A word tells more the rarer and longer it is, the more the question repeats it, and the more
/// code uses it outside comments: `although` is rare too, but only comments say it.
fn telling(term: &Term, spread: Spread) -> f32 {
    let in_code =
        (spread.in_code as f32 + 0.5) / ((spread.in_code + spread.in_comments) as f32 + 2.0);
    let repeats = libm::powf(term.count.min(3) as f32, 0.7);
    let placing = if term.in_title { 1.0 } else { 0.4 };
    let length = (term.word.chars().count().min(10) as f32).sqrt();
    libm::powf(rarity(spread.holders, spread.files) * in_code, 0.8) * repeats * placing * length
}

fn senses(question: &Question) -> FxHashMap<String, Vec<Sense>> {
    let mut senses: FxHashMap<String, Vec<Sense>> = FxHashMap::default();
    for (term, Term { word, .. }) in question.terms.iter().enumerate() {
        senses.insert(word.clone(), vec![Sense { term, is_literal: true }]);
    }
    let mut add = |word: &str, sense: Sense| {
        if !question.places.contains_key(word) {
            let known = senses.entry(word.to_owned()).or_default();
            if !known.contains(&sense) {
                known.push(sense);
            }
        }
    };
    for (term, Term { word, .. }) in question.terms.iter().enumerate() {
        let sense = Sense { term, is_literal: false };
        for synonym in THESAURUS.get(word).into_iter().flatten() {
            add(synonym, sense);
        }
        let lengths = SHORTEST_ABBREVIATION..word.len().saturating_sub(1);
        for abbreviation in lengths.filter_map(|length| word.get(..length)) {
            add(abbreviation, sense);
        }
    }
    // `log in` finds `login`.
    let mut pairs: Vec<_> = question.pairs.iter().copied().collect();
    pairs.sort_unstable();
    for (first, second) in pairs {
        let spelling = |term: usize| question.terms[term].spelling.to_lowercase();
        for joined in stems(&(spelling(first) + &spelling(second))) {
            add(&joined, Sense { term: first, is_literal: true });
            add(&joined, Sense { term: second, is_literal: true });
        }
    }
    senses
}

/// From an everyday word to those that programmers use for it. Each line of the file is
/// `everyday words: code words`. It is general to software, and knows no project.
static THESAURUS: LazyLock<FxHashMap<String, Vec<String>>> = LazyLock::new(|| {
    let mut thesaurus: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for (everyday, code) in
        include_str!("thesaurus.txt").lines().filter_map(|line| line.split_once(':'))
    {
        let code = stems(code);
        for word in stems(everyday) {
            thesaurus.entry(word).or_default().extend(code.iter().cloned());
        }
    }
    thesaurus
});

fn stems(text: &str) -> Vec<String> {
    let mut stems = Vec::new();
    words::scan(text, |word, _| stems.push(word.to_owned()));
    stems
}

//! The clues that an answer rests on a passage, and what each is worth. A score is their weighted
//! sum, and reads as the logarithm of odds.

use super::links::Link;
use super::pool::Candidate;

#[derive(Debug, Clone, Copy)]
pub(super) enum Clue {
    /// The question's words in its text, name or path.
    Words,
    /// The question's words that stand within a few lines of each other.
    Dense,
    /// The question's words that stand together as they do in the question.
    Phrase,
    /// The question's words that stand beside another of them.
    Company,
    /// The question's words that most passages of its file have.
    Crowded,
    /// The question's words in its name, and the share of its name that they are.
    Name,
    WholeName,
    /// The question's words in its type's name.
    Owner,
    /// Other words for those that it lacks, in its text and in its name.
    Synonyms,
    NameSynonyms,
    /// The question spells its name.
    IsNamed,
    /// It spells an identifier that the question does.
    Spells,
    /// A stack frame lies in it.
    Frame,
    /// How its file ranks, and how it ranks in its file.
    File,
    BestInFile,
    /// How many passages share its file's rank.
    Siblings,
    Length,
    /// How far it is from an ordinary function's length.
    OddLength,
    Branches,
    Callable,
    /// A constant or a variable.
    Value,
    Declaration,
    Imports,
    /// A test that was not asked for, an example, vendored or generated.
    Aside,
    Prose,
    /// Likely passages use it; and do so where they echo the question.
    Used,
    UsedAtEcho,
    /// It uses likely passages.
    Uses,
    /// The question's words that it lacks, in the passages that it is linked to.
    NeighboursWords,
}

/// What each clue is worth before any link is known, and after. docs/ranking.md says how they were fitted.
const WEIGHTS: [(Clue, f32, f32); 29] = [
    (Clue::Words, 2.8, 3.3),
    (Clue::Dense, 0.4, 0.3),
    (Clue::Phrase, 0.3, 0.3),
    (Clue::Company, 0.3, 0.3),
    (Clue::Crowded, -2.9, -2.5),
    (Clue::Name, 0.8, 0.4),
    (Clue::WholeName, 0.8, 0.7),
    (Clue::Owner, 0.9, 1.1),
    (Clue::Synonyms, 1.5, 1.4),
    (Clue::NameSynonyms, 1.7, 1.5),
    (Clue::IsNamed, 1.5, 1.5),
    (Clue::Spells, 0.3, 0.2),
    (Clue::Frame, 2.6, 2.4),
    (Clue::File, 1.9, 1.5),
    (Clue::BestInFile, 0.7, 0.9),
    (Clue::Siblings, -1.1, -0.9),
    (Clue::Length, -0.4, -0.3),
    (Clue::OddLength, -0.5, -0.7),
    (Clue::Branches, 1.2, 1.1),
    (Clue::Callable, 1.1, 0.9),
    (Clue::Value, 2.0, 1.7),
    (Clue::Declaration, -2.1, -2.0),
    (Clue::Imports, -1.0, -1.0),
    (Clue::Aside, -4.0, -4.0),
    (Clue::Prose, -4.0, -4.0),
    (Clue::Used, 0.0, 0.1),
    (Clue::UsedAtEcho, 0.0, 0.4),
    (Clue::Uses, 0.0, 0.1),
    (Clue::NeighboursWords, 0.0, 1.8),
];

#[derive(Debug, Clone, Default)]
pub(super) struct Clues([f32; WEIGHTS.len()]);

impl Clues {
    pub(super) fn get(&self, clue: Clue) -> f32 {
        self.0[clue as usize]
    }

    /// Whether it is a test, a prototype or the like, at which the question does not point.
    pub(super) fn is_aside(&self) -> bool {
        let is_pointed_at = self.get(Clue::Frame) + self.get(Clue::IsNamed) > 0.0;
        self.get(Clue::Declaration) > 0.0 || self.get(Clue::Aside) > 0.0 && !is_pointed_at
    }

    pub(super) fn set(&mut self, clue: Clue, value: f32) {
        self.0[clue as usize] = value;
    }

    pub(super) fn add(&mut self, clue: Clue, value: f32) {
        self.0[clue as usize] += value;
    }

    pub(super) fn mark(&mut self, clue: Clue, holds: bool) {
        self.set(clue, f32::from(holds));
    }
}

/// Gives each candidate its chance by its own text.
pub(super) fn by_text(candidates: &mut [Candidate]) {
    share_out(candidates, |(_, without_links, _)| without_links);
}

/// Gives each candidate its chance by its own text and that of the passages linked to it.
pub(super) fn by_text_and_links(candidates: &mut [Candidate], links: &[Link], weights: &[f32]) {
    by_text(candidates);
    let count = candidates.len();
    // By candidate: how much it uses, how much of that is at an echo, and how much it is used.
    let (mut fan_out, mut echoes, mut fan_in) =
        (vec![1.0; count], vec![0.1; count], vec![1.0; count]);
    for link in links {
        fan_out[link.from] += link.certainty;
        echoes[link.from] += link.certainty * link.echo;
        fan_in[link.to] += link.certainty;
    }
    let (mut used, mut at_echo, mut uses) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
    let mut borrowed: Vec<Vec<f32>> = vec![Vec::new(); count];
    for &Link { from, to, certainty, echo, popularity, .. } in links {
        let closeness = certainty / libm::powf(popularity, 0.25);
        used[to] += candidates[from].chance * closeness / f32::sqrt(fan_out[from]);
        at_echo[to] += candidates[from].chance * closeness * echo / echoes[from];
        uses[from] += candidates[to].chance * closeness / f32::sqrt(fan_in[to]);
        for (own, other) in [(from, to), (to, from)] {
            borrowed[own].resize(weights.len(), 0.0);
            for (most, theirs) in borrowed[own].iter_mut().zip(&candidates[other].echo.literal) {
                *most = most.max(theirs * closeness);
            }
        }
    }
    for (place, Candidate { clues, presence, .. }) in candidates.iter_mut().enumerate() {
        let gained =
            borrowed[place].iter().zip(&*presence).map(|(theirs, own)| (theirs - own).max(0.0));
        clues.set(
            Clue::NeighboursWords,
            gained.zip(weights).map(|(gain, weight)| gain * weight).sum(),
        );
        clues.set(Clue::Used, libm::log1pf(100.0 * used[place]));
        clues.set(Clue::UsedAtEcho, libm::log1pf(100.0 * at_echo[place]));
        clues.set(Clue::Uses, libm::log1pf(100.0 * uses[place]));
    }
    share_out(candidates, |(_, _, with_links)| with_links);
}

fn share_out(candidates: &mut [Candidate], column: fn((Clue, f32, f32)) -> f32) {
    let weights = WEIGHTS.map(column);
    let score = |candidate: &Candidate| {
        weights.iter().zip(candidate.clues.0).map(|(weight, value)| weight * value).sum()
    };
    let shares = shares(candidates.iter().map(score).collect());
    for (candidate, share) in candidates.iter_mut().zip(shares) {
        candidate.chance = share;
    }
}

/// Turns logarithms of odds into shares that sum to 1.
pub(super) fn shares(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = libm::expf(*score - best));
    let sum: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
    scores
}

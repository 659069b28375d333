//! Hedges the candidates' chances, which are too sure of the best few. An answer also rests on what
//! those use, however few of the question's words that has, and on what the question names.

use super::links::Link;
use super::odds::Clue;
use super::pool::Candidate;

/// The part of all chance that stays as it is, that is evened out, that passes to what likely
/// passages use, and that goes to the definitions that the question names.
const KEPT: f32 = 0.2;
const EVENED: f32 = 0.45;
const PASSED_DOWN: f32 = 0.2;
const NAMED: f32 = 0.15;
/// The pull of a link that gets half of what its passage passes down, if it is the only one.
const HALF_PULL: f32 = 0.01;
/// How many times harder a use in a condition pulls.
const DECIDING: f32 = 3.0;

pub(super) fn hedge(candidates: &mut [Candidate], links: &[Link]) {
    let own: Vec<f32> = candidates.iter().map(|candidate| candidate.chance).collect();
    let evened = shares(own.iter().map(|&chance| libm::powf(chance, 0.6)).collect());
    let named = shares(candidates.iter().map(claim_by_name).collect());

    let pull = |link: &Link| {
        let closeness =
            link.certainty * link.certainty * (0.1 + link.echo) / link.popularity.sqrt();
        let factor = if link.decides { DECIDING } else { 1.0 };
        factor * closeness * libm::powf(own[link.to], 0.25)
    };
    let mut pulls = vec![HALF_PULL; own.len()];
    for link in links {
        pulls[link.from] += pull(link);
    }
    let mut passed_down = vec![0.0; own.len()];
    for link in links {
        passed_down[link.to] +=
            0.5 * (own[link.from] + evened[link.from]) * pull(link) / pulls[link.from];
    }

    let hedged = (0..own.len()).map(|place| {
        KEPT * own[place]
            + EVENED * evened[place]
            + PASSED_DOWN * passed_down[place]
            + NAMED * named[place]
    });
    for (candidate, chance) in candidates.iter_mut().zip(shares(hedged.collect())) {
        candidate.chance = chance;
    }
}

/// Among namesakes, the likelier claims a little more.
fn claim_by_name(Candidate { clues, chance, .. }: &Candidate) -> f32 {
    if clues.get(Clue::Aside) > 0.0 || clues.get(Clue::Declaration) > 0.0 {
        return 0.0;
    }
    clues.get(Clue::IsNamed) * libm::powf(*chance, 0.15)
}

/// Scaled to sum to 1, unless they are all 0.
fn shares(mut values: Vec<f32>) -> Vec<f32> {
    let sum = values.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= sum);
    values
}

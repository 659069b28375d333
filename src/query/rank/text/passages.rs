//! Cuts a file into passages, each a definition or a run of lines between definitions, and scores
//! them against a question.

use super::question::Question;
use super::shortlist::{Survey, rarity};
use crate::facts::{DefId, Facts, Form, words};
use crate::index::Document;
use crate::lang::Kind;
use crate::source::{FileId, Text};
use crate::span::Lines;

/// Lines outside any definition are taken this many at a time.
const RUN: u32 = 40;
/// A type or table of at most this many lines is one passage, with its members.
const SMALL: u32 = 30;
/// The words in a passage of ordinary length.
const ORDINARY: f32 = 120.0;

#[derive(Debug, Clone)]
pub(crate) struct Passage {
    /// The definition that it is, or else the one that it lies in.
    pub(crate) definition: Option<DefId>,
    pub(crate) lines: Lines,
    /// The line that matches best, for when not all can be shown.
    pub(crate) focus: u32,
    /// Comparable across files; at most 1.
    pub(crate) score: f32,
    pub(super) evidence: Evidence,
}

impl Passage {
    /// Up to 1: how surely a stack frame of the question lies in it, at `focus`.
    pub(crate) fn frame(&self) -> f32 {
        self.evidence.frame
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Evidence {
    /// BM25 with the snapshot's rarities.
    pub(super) words: f32,
    /// The same, with each word discounted by how many of the file's passages hold it.
    distinct: f32,
    /// The worth of the question's words in the definition's name.
    name: f32,
    /// Up to 1: pairs of words in the question's order.
    pub(super) phrase: f32,
    /// The question spells its name.
    named: f32,
    /// The question spells its type's name.
    pub(super) owner: f32,
    /// A stack frame lies in it.
    frame: f32,
    callable: bool,
    test: bool,
}

/// The passages that match at all, in source order.
pub(super) fn of(
    document: &Document,
    question: &Question,
    survey: &Survey,
    file: FileId,
) -> Vec<Passage> {
    let (Some(text), Some(facts)) = (document.content.text(), &document.facts) else {
        return Vec::new();
    };
    let cuts = cut(facts, text);
    let tallies: Vec<_> =
        cuts.iter().map(|&(_, lines)| PassageWords::of(text, lines, question, survey)).collect();
    let holders = |term: usize| tallies.iter().filter(|tally| tally.counts[term] > 0).count();
    let local: Vec<_> =
        (0..survey.worth.len()).map(|term| rarity(holders(term), cuts.len())).collect();
    let defines = |name: &str| {
        let mut passages = cuts.iter().filter_map(|cut| cut.0);
        passages.any(|id| facts.name(facts.definition(id).name) == name)
    };
    let mut passages = Vec::new();
    for (&(definition, lines), tally) in cuts.iter().zip(tallies) {
        let mut passage = Passage {
            definition,
            lines,
            focus: tally.focus,
            score: 0.0,
            evidence: Evidence::default(),
        };
        let evidence = &mut passage.evidence;
        let saturation = 1.2 * (0.4 + 0.6 * tally.length as f32 / ORDINARY);
        for (term, &count) in tally.counts.iter().enumerate() {
            let score = survey.worth[term] * f32::from(count) / (f32::from(count) + saturation);
            evidence.words += score;
            evidence.distinct += score * local[term];
        }
        evidence.phrase = tally.phrase / (tally.phrase + 20.0);
        if let Some(id) = definition {
            weigh_name(evidence, facts, id, question, survey);
        }
        let name = definition.map(|id| facts.name(facts.definition(id).name));
        for pointer in survey.pointers.iter().filter(|pointer| pointer.file == file) {
            let Some(frame) = &pointer.frame else { continue };
            // Lines drift between the reporter's version and this one; names seldom do.
            let line = frame.line.filter(|&line| lines.contains(line));
            let is_named = frame.function.is_some() && frame.function.as_deref() == name;
            let fit = match (line.is_some(), is_named) {
                (true, _) if is_named || frame.function.is_none() => 1.0,
                (false, false) => continue,
                (true, false) if frame.function.as_deref().is_some_and(defines) => 0.1,
                _ => 0.6,
            };
            if fit * pointer.weight > evidence.frame {
                evidence.frame = fit * pointer.weight;
                passage.focus = line.unwrap_or(passage.focus);
            }
        }
        if evidence.words + evidence.named + evidence.frame > 0.0
            || survey.pointers.iter().any(|pointer| pointer.file == file)
        {
            passages.push(passage);
        }
    }
    passages
}

/// Gives each of a file's passages its share of the file's score, sharpened: the best files' lesser
/// passages prove likelier than the lesser files' best.
pub(super) fn weigh(passages: &mut [Passage], file_score: f32) {
    let best = |of: fn(&Evidence) -> f32| {
        passages.iter().map(|passage| of(&passage.evidence)).fold(f32::EPSILON, f32::max)
    };
    let (distinct, name) = (best(|evidence| evidence.distinct), best(|evidence| evidence.name));
    for passage in passages.iter_mut() {
        let evidence = &passage.evidence;
        let odds = 3.4 * evidence.distinct / distinct
            + evidence.name / name
            + 1.9 * evidence.phrase
            + 1.4 * evidence.named
            + 1.7 * evidence.owner
            + 3.2 * evidence.frame
            + 1.2 * f32::from(evidence.callable)
            - 3.0 * f32::from(evidence.test);
        passage.score = libm::expf(odds);
    }
    let sum: f32 = passages.iter().map(|passage| passage.score).sum();
    passages.iter_mut().for_each(|passage| passage.score *= file_score * file_score.sqrt() / sum);
}

fn weigh_name(
    evidence: &mut Evidence,
    facts: &Facts,
    id: DefId,
    question: &Question,
    survey: &Survey,
) {
    let definition = facts.definition(id);
    let (name, owner) = (facts.name(definition.name), super::super::symbol::owner(facts, id));
    let mut length = 0;
    words::scan(name, |word, _| {
        length += 1;
        evidence.name += question.places.get(word).map_or(0.0, |&term| survey.worth[term]);
    });
    evidence.name /= (length.max(1) as f32).sqrt();
    for (spelled, worth) in question.names.iter().zip(&survey.name_worth) {
        let worth = worth.sqrt() * if spelled.in_title { 1.0 } else { 0.6 };
        evidence.named += if spelled.text == name { worth } else { 0.0 };
        evidence.owner += if Some(&*spelled.text) == owner { worth } else { 0.0 };
    }
    (evidence.callable, evidence.test) = (definition.kind.is_callable(), definition.test);
}

/// Runs of lines that are apart and cover all but blank ones.
pub(crate) fn cut(facts: &Facts, text: &Text) -> Vec<(Option<DefId>, Lines)> {
    let mut has_members = vec![false; facts.definitions.len()];
    for parent in facts.definitions.iter().filter_map(|definition| definition.parent) {
        has_members[parent.0 as usize] = true;
    }
    let (mut cuts, mut next) = (Vec::new(), 1);
    let between = |cuts: &mut Vec<_>, from: u32, until: u32| {
        let mut filled = (from..until)
            .filter(|&line| text.line(line).contains(char::is_alphanumeric))
            .peekable();
        while let Some(start) = filled.next() {
            let end = std::iter::from_fn(|| filled.next_if(|&line| line < start + RUN))
                .last()
                .unwrap_or(start);
            cuts.push((
                facts.enclosing(start).filter(|&id| facts.definition(id).lines.contains(end)),
                Lines::new(start, end),
            ));
        }
    };
    for id in facts.definition_ids() {
        let definition = facts.definition(id);
        let is_minor =
            matches!(definition.kind, Kind::Field | Kind::Key) && definition.lines.count() < 5;
        if definition.lines.start < next || is_minor || definition.form == Form::Namespace {
            continue;
        }
        between(&mut cuts, next, definition.lines.start);
        next = definition.lines.start;
        if definition.kind.is_callable()
            || definition.lines.count() <= SMALL
            || !has_members[id.0 as usize]
        {
            cuts.push((Some(id), definition.lines));
            next = definition.lines.end + 1;
        }
    }
    between(&mut cuts, next, text.line_count() + 1);
    cuts
}

/// The question's words in one passage.
struct PassageWords {
    /// By term.
    counts: Vec<u8>,
    length: u32,
    /// The worth of the distinct pairs that the question has too.
    phrase: f32,
    focus: u32,
}

impl PassageWords {
    fn of(text: &Text, lines: Lines, question: &Question, survey: &Survey) -> Self {
        let mut tally = Self {
            counts: vec![0; survey.worth.len()],
            length: 0,
            phrase: 0.0,
            focus: lines.start,
        };
        let (mut pairs, mut last, mut hits) = (Vec::new(), None, Vec::new());
        words::scan(text.lines(lines), |word, at| {
            tally.length += 1;
            let Some(&term) = question.places.get(word) else { return };
            tally.counts[term] = tally.counts[term].saturating_add(1);
            hits.push((at, term));
            if let Some((before, position)) = last.replace((term, tally.length))
                && tally.length - position <= 2
                && question.pairs.contains(&(before, term))
                && !pairs.contains(&(before, term))
            {
                pairs.push((before, term));
                tally.phrase += survey.worth[before].min(survey.worth[term]);
            }
        });
        // The densest few hundred bytes, where a word that is all over the passage counts for little.
        let worth =
            |&(_, term): &(usize, usize)| survey.worth[term] / f32::from(tally.counts[term]).sqrt();
        let mut best = 0.0;
        for (index, &(at, _)) in hits.iter().enumerate() {
            let near = hits[index..].iter().take(32).take_while(|hit| hit.0 < at + 400);
            let sum: f32 = near.map(worth).sum();
            if sum > best {
                (best, tally.focus) = (sum, text.line_at(text.line_start(lines.start) + at));
            }
        }
        tally
    }
}

//! Scores every file from postings and paths alone. Its statistics are the snapshot's, never the
//! store's.

use bstr::ByteSlice;
use rayon::prelude::*;

use super::clues::{self, Pointer};
use super::question::Question;
use super::signals::{Signal, Signals, normalise};
use crate::error::Result;
use crate::facts::words::{self, Counts};
use crate::index::{Catalog, Summary};
use crate::source::{FileId, Role};

/// For names, docs and body: what a word there counts for, and how far length discounts it.
const FIELDS: [(f32, f32); 3] = [(4.0, 0.5), (1.0, 0.6), (1.0, 0.6)];
/// BM25's k1.
const SATURATION: f32 = 2.5;
/// A message whose words all occur in more files than this points at none of them.
const MOST_QUOTING: usize = 5;

/// What the index knows of a question.
pub(super) struct Survey {
    /// By term: its weight in the question times its rarity.
    pub(super) worth: Vec<f32>,
    /// By name: its weight, less if many files define it.
    pub(super) name_worth: Vec<f32>,
    pub(super) pointers: Vec<Pointer>,
    /// The files that define one of the question's names, but are too large to have postings.
    pub(super) large_definers: Vec<(FileId, String)>,
    code_files: usize,
    postings: Vec<Vec<(FileId, Counts)>>,
    summaries: Vec<Option<Summary>>,
    signals: Vec<Signals>,
}

/// How the snapshot's files of code use one word.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    pub(super) files: usize,
    pub(super) holders: usize,
    /// How many times it occurs in each.
    pub(super) in_code: usize,
    pub(super) in_comments: usize,
}

/// A file that defines some of the question's names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DefiningFile {
    file: FileId,
    /// Whether those names stand in the question's title.
    in_title: bool,
}

impl Survey {
    pub(super) fn of(catalog: &Catalog<'_>, question: &Question) -> Result<Self> {
        let snapshot = catalog.snapshot();
        let summaries: Vec<_> = snapshot
            .ids()
            .map(|file| catalog.summary(file).filter(|summary| !summary.binary))
            .collect();
        let postings = question.terms.iter().map(|term| catalog.word(&term.word));
        let postings: Vec<_> = postings.collect::<Result<_>>()?;
        let files = summaries.iter().flatten().count();
        let worth = question.terms.iter().zip(&postings);
        let mut survey = Self {
            worth: worth
                .map(|(term, holders)| term.weight() * rarity(holders.len(), files))
                .collect(),
            name_worth: Vec::new(),
            pointers: clues::pointers(&question.mentions, snapshot),
            large_definers: Vec::new(),
            code_files: summaries.iter().flatten().filter(|file| file.language.is_code()).count(),
            signals: vec![Signals::default(); summaries.len()],
            postings,
            summaries,
        };
        survey.score_words(question);
        survey.score_paths(catalog, question);
        survey.score_names(catalog, question)?;
        survey.score_quotes(question);
        for Pointer { file, frame, weight } in &survey.pointers {
            let signal = if frame.is_some() { Signal::Frame } else { Signal::Named };
            survey.signals[file.0 as usize].raise(signal, *weight);
        }
        Ok(survey)
    }

    /// The files that match at all, with what is known of them whatever the question.
    pub(super) fn signals(
        &self,
        catalog: &Catalog<'_>,
        ranks: &[(FileId, f32)],
        admits: impl Fn(FileId) -> bool,
    ) -> Vec<(FileId, Signals)> {
        let mut files = Vec::new();
        for (file, (signals, summary)) in
            (0..).map(FileId).zip(self.signals.iter().zip(&self.summaries))
        {
            let Some(summary) = *summary else { continue };
            if signals.is_empty() || !admits(file) {
                continue;
            }
            let mut signals = *signals;
            let is_aside =
                summary.generated || Role::of(catalog.snapshot().path(file)) != Role::Source;
            signals.add(Signal::Aside, is_aside.into());
            signals.add(Signal::Prose, (!summary.language.is_code()).into());
            signals.add(Signal::Size, libm::logf(summary.lines.clamp(1, 5000) as f32) / 8.0);
            if let Ok(place) = ranks.binary_search_by_key(&file, |rank| rank.0) {
                let times_average = ranks[place].1 * ranks.len() as f32;
                signals.add(Signal::Central, libm::log1pf(times_average.clamp(0.0, 20.0)) / 3.0);
            }
            files.push((file, signals));
        }
        normalise(&mut files, &[Signal::Words, Signal::Title, Signal::Path]);
        files
    }

    fn score_words(&mut self, question: &Question) {
        let averages = [0, 1, 2].map(|field| {
            let lengths = self
                .summaries
                .iter()
                .flatten()
                .filter(|summary| summary.parsed)
                .map(|summary| summary.words[field]);
            let (count, sum) = lengths
                .filter(|&length| length > 0)
                .fold((0u64, 0), |(count, sum), length| (count + 1, sum + u64::from(length)));
            sum.max(1) as f32 / count.max(1) as f32
        });
        let scale = |summary: &Option<Summary>| {
            [0, 1, 2].map(|field| {
                let (weight, slope) = FIELDS[field];
                let length =
                    summary.map_or(0, |summary| summary.words[field]) as f32 / averages[field];
                weight / (1.0 - slope + slope * length)
            })
        };
        let scales: Vec<_> = self.summaries.iter().map(scale).collect();
        for ((term, holders), worth) in question.terms.iter().zip(&self.postings).zip(&self.worth) {
            for &(FileId(file), Counts { names, docs, body }) in holders {
                let counts = [names, docs, body].into_iter().zip(scales[file as usize]);
                let count: f32 = counts.map(|(count, scale)| f32::from(count) * scale).sum();
                let score = worth * count / (count + SATURATION);
                self.signals[file as usize].add(Signal::Words, score);
                self.signals[file as usize]
                    .add(Signal::Title, if term.in_title { score } else { 0.0 });
            }
        }
    }

    /// A word counts by how few paths hold it, and for more the more of the file's name it is.
    fn score_paths(&mut self, catalog: &Catalog<'_>, question: &Question) {
        let snapshot = catalog.snapshot();
        let hits = |file: u32| {
            let path = snapshot.path(FileId(file)).to_str_lossy();
            let name = path.rfind('/').map_or(0, |slash| slash + 1);
            let end =
                path[name..].rfind('.').filter(|&dot| dot > 0).map_or(path.len(), |dot| name + dot);
            let (mut hits, mut name_words) = (Vec::new(), 0);
            words::scan(&path[..end], |word, at| {
                name_words += u32::from(at >= name);
                hits.extend(question.places.get(word).map(|&term| (term, at < name)));
            });
            hits.sort_unstable();
            hits.dedup_by_key(|hit| hit.0);
            let share =
                move |in_folder| if in_folder { 0.5 } else { 1.0 / (name_words as f32).sqrt() };
            hits.into_iter().map(move |(term, in_folder)| (file, term, share(in_folder)))
        };
        let hits: Vec<_> = (0..snapshot.len() as u32).into_par_iter().flat_map_iter(hits).collect();
        let mut holders = vec![0; question.terms.len()];
        hits.iter().for_each(|&(_, term, _)| holders[term] += 1);
        let rarities: Vec<_> = holders.iter().map(|&count| rarity(count, snapshot.len())).collect();
        for (file, term, share) in hits {
            let worth = (self.worth[term] * question.terms[term].weight() * rarities[term]).sqrt();
            self.signals[file as usize].add(Signal::Path, worth * share);
        }
    }

    fn score_names(&mut self, catalog: &Catalog<'_>, question: &Question) -> Result<()> {
        let mut sums = std::collections::BTreeMap::<DefiningFile, f32>::new();
        let files = self.summaries.iter().flatten().count();
        for name in &question.names {
            // A name is as rare as its rarest word, at least.
            let mut fewest = files;
            words::scan(&name.text, |word, _| {
                let holders = question.places.get(word).map(|&term| self.postings[term].len());
                fewest = fewest.min(holders.unwrap_or(files));
            });
            // Files too large for postings are parsed for a name, but not for each common word.
            let mut definers = if name.is_identifier || fewest == 0 {
                catalog.indexed_files_defining(&name.text)?
            } else {
                catalog.posted_files_defining(&name.text)?
            };
            definers.retain(|file| {
                self.summaries[file.0 as usize].is_some_and(|summary| summary.language.is_code())
            });
            let is_large =
                |file: &&FileId| self.summaries[file.0 as usize].is_some_and(|file| !file.parsed);
            let large = definers.iter().filter(is_large).map(|&file| (file, name.text.clone()));
            self.large_definers.extend(large.collect::<Vec<_>>());
            let rare = (rarity(fewest, files) / rarity(1, files)).clamp(0.25, 1.0);
            let is_source =
                |file: &&FileId| Role::of(catalog.snapshot().path(**file)) == Role::Source;
            let rivals = definers.iter().filter(is_source).count().max(1);
            let worth = name.weight * (rare / rivals as f32).sqrt();
            self.name_worth.push(worth);
            for file in definers {
                *sums.entry(DefiningFile { file, in_title: name.in_title }).or_default() += worth;
            }
        }
        for (DefiningFile { file, in_title }, sum) in sums {
            let signal = if in_title { Signal::DefinesTitle } else { Signal::Defines };
            self.signals[file.0 as usize].add(signal, 2.0 * sum / (sum + 1.0));
        }
        Ok(())
    }

    fn score_quotes(&mut self, question: &Question) {
        for quote in &question.quotes {
            // Words that no file holds were filled in when the message was printed.
            let known: Vec<_> =
                quote.iter().filter(|&&term| !self.postings[term].is_empty()).collect();
            let Some(&&rarest) = known.iter().min_by_key(|&&&term| self.postings[term].len())
            else {
                continue;
            };
            let holders = self.postings[rarest].iter().map(|posting| posting.0);
            let holders = holders.filter(|&file| known.iter().all(|&&term| self.holds(file, term)));
            let holders: Vec<_> = holders.take(MOST_QUOTING + 1).collect();
            if known.len() >= 3 && holders.len() <= MOST_QUOTING {
                let share = 1.0 / (holders.len() as f32).sqrt();
                holders
                    .iter()
                    .for_each(|file| self.signals[file.0 as usize].raise(Signal::Quote, share));
            }
        }
    }

    pub(super) fn spread(&self, term: usize) -> Spread {
        let mut spread = Spread { files: self.code_files, ..Spread::default() };
        for (file, counts) in &self.postings[term] {
            if self.summaries[file.0 as usize].is_some_and(|file| file.language.is_code()) {
                spread.holders += 1;
                spread.in_code += usize::from(counts.body);
                spread.in_comments += usize::from(counts.docs);
            }
        }
        spread
    }

    fn holds(&self, file: FileId, term: usize) -> bool {
        self.postings[term].binary_search_by_key(&file, |posting| posting.0).is_ok()
    }

    /// How much of the worth of the question's leading words lies in those that this file holds.
    pub(super) fn share_held(&self, file: FileId) -> f32 {
        let leading = || self.worth.iter().enumerate().take(8);
        let held = leading().filter(|&(term, _)| self.holds(file, term)).map(|(_, worth)| worth);
        held.sum::<f32>() / leading().map(|(_, worth)| worth).sum::<f32>().max(f32::EPSILON)
    }

    pub(super) fn unknown(&self, question: &Question) -> Vec<String> {
        let terms = question.terms.iter().zip(&self.postings);
        let mut defined = Vec::new();
        for (_, name) in &self.large_definers {
            words::scan(name, |word, _| defined.push(word.to_owned()));
            words::scan(&name.to_lowercase(), |word, _| defined.push(word.to_owned()));
        }
        let unknown =
            terms.filter(|(term, holders)| holders.is_empty() && !defined.contains(&term.word));
        let mut spellings: Vec<_> = unknown.map(|(term, _)| term.spelling.clone()).collect();
        spellings.dedup();
        spellings
    }
}

/// BM25's inverse document frequency. A word that nothing holds counts as one that one file does.
pub(super) fn rarity(holders: usize, all: usize) -> f32 {
    let holders = holders.max(1) as f32;
    libm::log1pf(((all as f32 - holders).max(0.0) + 0.5) / (holders + 0.5))
}

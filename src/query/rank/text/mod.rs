//! Ranks files, and the passages inside the best of them, against a question. Postings draw up a
//! shortlist; only those files are read.

pub(crate) mod clues;
mod passages;
mod question;
mod shortlist;
mod signals;
mod topic;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use passages::{Passage, cut};
pub(crate) use question::Question;
pub(crate) use topic::Topic;

use super::Ranker;
use crate::error::Result;
use crate::index::Document;
use crate::source::{FileId, Snapshot, display_path, folder};
use shortlist::Survey;
use signals::{Signal, Signals};

/// How many files are read and scored passage by passage.
const SHORTLIST: usize = 40;
/// How many files' signals `-v` prints.
const EXPLAINED: usize = 10;
/// The best file matches weakly if it holds less than this of the question's leading words.
const WEAK: f32 = 0.25;

pub(crate) struct TextRanking {
    /// Every file that matches at all, best first. Scores are positive, and the best is 1.
    pub(crate) files: Vec<(FileId, f32)>,
    /// The files that were read.
    pub(crate) shortlist: Vec<FileId>,
    /// Of the shortlisted files, best first.
    pub(crate) passages: Vec<(Arc<Document>, Passage)>,
    /// The question's words that no file holds, as it spells them.
    pub(crate) unknown: Vec<String>,
    /// Whether even the best file holds little of what was asked.
    pub(crate) is_weak: bool,
    pub(crate) unreadable: usize,
    pub(crate) topic: Topic,
}

struct ReadFile {
    file: FileId,
    document: Arc<Document>,
    passages: Vec<Passage>,
}

impl Ranker<'_, '_> {
    pub(crate) fn matching(
        &self,
        question: &Question,
        admits: impl Fn(FileId) -> bool,
    ) -> Result<TextRanking> {
        let (catalog, monitor) = (self.reader.catalog()?, self.reader.monitor);
        let survey = monitor.time("words", || Survey::of(catalog, question))?;
        let mut files = survey.signals(catalog, &self.overall(0)?.files, admits);
        sort(&mut files);

        let shortlist = &files[..files.len().min(SHORTLIST)];
        let read = |&(file, _): &(FileId, Signals)| {
            let document = catalog.document(file).ok()?;
            let passages = passages::of(&document, question, &survey, file);
            Some(ReadFile { file, document, passages })
        };
        let read: Vec<_> =
            monitor.time("passages", || shortlist.par_iter().filter_map(read).collect());
        monitor.check()?;
        let (listed, unreadable) = (shortlist.len(), shortlist.len() - read.len());
        for (file, signals) in &mut files[..listed] {
            let passages =
                read.iter().filter(|read| read.file == *file).flat_map(|read| &read.passages);
            for passage in passages {
                signals.raise(Signal::Passage, passage.evidence.words);
                signals.raise(Signal::Member, passage.evidence.owner);
                signals.raise(Signal::Phrase, passage.evidence.phrase);
            }
        }
        signals::normalise(&mut files[..listed], &[Signal::Passage]);
        credit_folders(&mut files[..listed], catalog.snapshot());
        sort(&mut files);
        for (file, signals) in files.iter().take(EXPLAINED) {
            monitor
                .detail(|| format!("{}: {signals}", display_path(catalog.snapshot().path(*file))));
        }

        let best = files.first().map_or(0.0, |(_, signals)| signals.score());
        let relative = |signals: &Signals| libm::expf(signals.score() - best);
        let scores: Vec<_> =
            files.iter().map(|(file, signals)| (*file, relative(signals))).collect();
        let shortlist = read.iter().map(|read| read.file).collect();
        let mut passages = Vec::new();
        for ReadFile { file, document, passages: mut found } in read {
            let score = scores.iter().find(|(id, _)| *id == file).map_or(0.0, |&(_, score)| score);
            passages::weigh(&mut found, score);
            passages.extend(found.into_iter().map(|passage| (document.clone(), passage)));
        }
        passages.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
        let unknown = survey.unknown(question);
        let is_foreign = unknown.len() * 2 > question.terms.len();
        let is_weak = files.first().is_none_or(|(file, signals)| {
            let is_named = signals.is_named() || !survey.large_definers.is_empty();
            (is_foreign || survey.share_held(*file) < WEAK) && !is_named
        });
        let topic = Topic::of(question, &survey);
        Ok(TextRanking { files: scores, shortlist, passages, unknown, is_weak, unreadable, topic })
    }
}

/// Credits each file with the share of all odds that the other files of its folder have.
fn credit_folders(files: &mut [(FileId, Signals)], snapshot: &Snapshot) {
    let folder = |file| folder(snapshot.path(file));
    let odds: Vec<_> =
        files.iter().map(|(file, signals)| (*file, libm::expf(signals.score()))).collect();
    let all: f32 = odds.iter().map(|(_, odds)| odds).sum();
    for (file, signals) in files {
        let beside =
            odds.iter().filter(|&&(other, _)| other != *file && folder(other) == folder(*file));
        signals.add(Signal::Folder, beside.map(|(_, odds)| odds).sum::<f32>() / all);
    }
}

fn sort(files: &mut [(FileId, Signals)]) {
    // Scores are finite; this order of their bits is their order as numbers.
    let descending =
        |score: f32| !(score.to_bits() ^ ((score.to_bits() as i32 >> 31) as u32 | 1 << 31));
    files.sort_by_cached_key(|(file, signals)| (descending(signals.score()), *file));
}

//! The passages that are in the running, each with what its own text says for it.

use std::sync::Arc;

use bstr::ByteSlice;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::echo::{Echo, NameEcho};
use super::odds::{Clue, Clues};
use crate::error::Result;
use crate::facts::{DefId, Facts, Form};
use crate::index::{Catalog, Document};
use crate::lang::Kind;
use crate::lang::lines::NAME_MARKS;
use crate::query::rank::text::{Passage, TextRanking, Topic, cut};
use crate::source::{FileId, Role, Text};
use crate::span::Lines;

/// The least that a file's or a passage's earlier score counts for, as a logarithm.
const FAINTEST: f32 = -8.0;
/// The most files that are opened for being called or calling, beyond those that match.
const MOST_LINKED_FILES: usize = 64;
/// A name that more files than this define names none of them.
const MOST_NAMESAKES: usize = 3;

pub(super) struct Pool<'a> {
    catalog: &'a Catalog<'a>,
    matches: &'a TextRanking,
    files: FxHashMap<FileId, OpenFile>,
    linked_files: usize,
    /// By file and first line.
    places: FxHashMap<(FileId, u32), usize>,
    pub(super) candidates: Vec<Candidate>,
}

pub(super) struct Candidate {
    pub(super) file: FileId,
    pub(super) document: Arc<Document>,
    /// The definition that it is, or else the one that it lies in.
    pub(super) definition: Option<DefId>,
    pub(super) lines: Lines,
    pub(super) role: Role,
    pub(super) echo: Echo,
    /// By term: how strongly its text, name or path has the word.
    pub(super) presence: Vec<f32>,
    /// The line that a stack frame points at.
    pub(super) frame: Option<u32>,
    pub(super) clues: Clues,
    /// Its share of the lines that the answer is expected to rest on.
    pub(super) chance: f32,
}

struct OpenFile {
    id: FileId,
    document: Arc<Document>,
    passages: Vec<(Option<DefId>, Lines)>,
    /// The logarithm of its score against the best file's.
    score: f32,
    path: NameEcho,
}

impl<'a> Pool<'a> {
    /// Starts with the passages of the files that match best.
    pub(super) fn new(catalog: &'a Catalog<'a>, matches: &'a TextRanking) -> Self {
        let mut by_file: FxHashMap<_, Vec<&Passage>> = FxHashMap::default();
        for (document, passage) in &matches.passages {
            by_file.entry(&document.path).or_default().push(passage);
        }
        let open = |&id: &FileId| {
            let file = OpenFile::new(catalog, matches, id)?;
            let matched = by_file.get(&file.document.path)?;
            let candidates = file.matching(matched, &matches.topic);
            Some((file, candidates))
        };
        let opened: Vec<_> = matches.shortlist.par_iter().filter_map(open).collect();
        let (files, places, candidates) = Default::default();
        let mut pool = Self { catalog, matches, files, linked_files: 0, places, candidates };
        for (file, candidates) in opened {
            pool.files.insert(file.id, file);
            for candidate in candidates {
                pool.push(candidate);
            }
        }
        pool
    }

    /// The place of the passage that holds this line, which joins the pool if it is new.
    pub(super) fn at(&mut self, id: FileId, line: u32) -> Option<usize> {
        if !self.files.contains_key(&id) && self.linked_files < MOST_LINKED_FILES {
            self.linked_files += 1;
            self.files.insert(id, OpenFile::new(self.catalog, self.matches, id)?);
        }
        let file = self.files.get(&id)?;
        let next = file.passages.partition_point(|(_, lines)| lines.end < line);
        let &(definition, lines) =
            file.passages.get(next).filter(|(_, lines)| lines.contains(line))?;
        if let Some(&place) = self.places.get(&(id, lines.start)) {
            return Some(place);
        }
        let candidate = file.candidate(definition, lines, &self.matches.topic)?;
        Some(self.push(candidate))
    }

    /// Adds the definitions that the question names, wherever their files rank.
    pub(super) fn add_named(&mut self, admits: impl Fn(FileId) -> bool) -> Result<()> {
        let identifiers = &self.matches.topic.identifiers;
        let spelled: Vec<_> =
            identifiers.iter().map(|identifier| spellings(&identifier.text)).collect();
        // One look-up serves them all: the catalog then knows each name's files.
        let all: Vec<&str> = spelled.iter().flatten().map(String::as_str).collect();
        self.catalog.files_defining(&all)?;
        for spellings in &spelled {
            let spellings: Vec<&str> = spellings.iter().map(String::as_str).collect();
            let mut files = self.catalog.files_defining(&spellings)?;
            files.retain(|&file| admits(file));
            if files.len() > MOST_NAMESAKES {
                continue;
            }
            for file in files {
                let Some(facts) = self.catalog.facts(file)? else { continue };
                let named = facts
                    .definitions
                    .iter()
                    .filter(|each| spellings.contains(&facts.name(each.name)));
                for definition in named.take(MOST_NAMESAKES) {
                    self.at(file, definition.line);
                }
            }
        }
        Ok(())
    }

    /// Adds the code that serves a request of the question, which counts as named and as a frame.
    pub(super) fn add_handler(&mut self, file: FileId, line: u32) {
        if let Some(place) = self.at(file, line) {
            let candidate = &mut self.candidates[place];
            candidate.clues.set(Clue::IsNamed, 1.0);
            candidate.clues.set(Clue::Frame, 1.0);
            candidate.clues.set(Clue::File, 0.0);
        }
    }

    /// The places of the candidates, likeliest first.
    pub(super) fn ranked(&self) -> Vec<usize> {
        let mut places: Vec<_> = (0..self.candidates.len()).collect();
        places.sort_by(|&a, &b| self.candidates[b].chance.total_cmp(&self.candidates[a].chance));
        places
    }

    fn push(&mut self, candidate: Candidate) -> usize {
        self.places.insert((candidate.file, candidate.lines.start), self.candidates.len());
        self.candidates.push(candidate);
        self.candidates.len() - 1
    }
}

impl Candidate {
    pub(super) fn source(&self) -> Option<(&Text, &Facts)> {
        self.document.source()
    }

    /// The definition, if these are all of its lines.
    pub(super) fn whole_definition(&self) -> Option<DefId> {
        let facts = self.document.facts.as_ref()?;
        self.definition.filter(|&id| facts.definition(id).lines == self.lines)
    }
}

impl OpenFile {
    fn new(catalog: &Catalog<'_>, matches: &TextRanking, id: FileId) -> Option<Self> {
        let document = catalog.document(id).ok()?;
        let passages = cut(document.facts.as_ref()?, document.content.text()?);
        let score = matches.files.iter().find(|(file, _)| *file == id).map_or(0.0, |file| file.1);
        let path = NameEcho::of(&document.path.to_str_lossy(), &matches.topic);
        Some(Self { id, passages, score: libm::logf(score).max(FAINTEST), path, document })
    }

    /// The passages in which the ranking of files found something, with what it found.
    fn matching(&self, matched: &[&Passage], topic: &Topic) -> Vec<Candidate> {
        let best = matched.iter().map(|passage| passage.score).fold(f32::MIN_POSITIVE, f32::max);
        let candidate = |passage: &&Passage| {
            let mut candidate = self.candidate(passage.definition, passage.lines, topic)?;
            let standing = libm::logf(passage.score / best).max(FAINTEST);
            candidate.clues.set(Clue::BestInFile, 1.0 - standing / FAINTEST);
            candidate.clues.set(Clue::Frame, passage.frame());
            candidate.frame = (passage.frame() > 0.0).then_some(passage.focus);
            Some(candidate)
        };
        let mut candidates: Vec<_> = matched.iter().filter_map(candidate).collect();
        for (term, weight) in topic.weights.iter().enumerate() {
            let holders = candidates.iter().filter(|each| each.echo.literal[term] > 0.0).count();
            let crowding = weight * holders as f32 / (self.passages.len() + 3) as f32;
            for candidate in &mut candidates {
                candidate.clues.add(Clue::Crowded, crowding * candidate.echo.literal[term]);
            }
        }
        candidates
    }

    fn candidate(
        &self,
        definition: Option<DefId>,
        lines: Lines,
        topic: &Topic,
    ) -> Option<Candidate> {
        let (text, facts) = self.document.source()?;
        let is_test = definition.is_some_and(|id| facts.definition(id).test);
        let role = Role::of(self.document.path.as_ref())
            .max(if is_test { Role::Test } else { Role::Source })
            .max(if facts.generated { Role::Generated } else { Role::Source });
        let mut candidate = Candidate {
            file: self.id,
            document: self.document.clone(),
            definition,
            lines,
            role,
            echo: Echo::of(text, lines, topic),
            presence: Vec::new(),
            frame: None,
            clues: Clues::default(),
            chance: 0.0,
        };
        self.note_words(&mut candidate, facts, topic);
        self.note_identifiers(&mut candidate, text, facts, topic);
        self.note_shape(&mut candidate, text, facts, topic);
        Some(candidate)
    }

    fn note_words(&self, candidate: &mut Candidate, facts: &Facts, topic: &Topic) {
        let own =
            candidate.whole_definition().map_or("", |id| facts.name(facts.definition(id).name));
        let qualified = candidate.definition.map(|id| facts.qualified(id)).unwrap_or_default();
        let name = NameEcho::of(own, topic);
        let owner = NameEcho::of(qualified.strip_suffix(own).unwrap_or(&qualified), topic);
        let Candidate { echo, clues, presence, .. } = candidate;
        for (term, weight) in topic.weights.iter().enumerate() {
            let in_label = name.literal[term].max(owner.literal[term]).max(self.path.literal[term]);
            let present = echo.literal[term].max(0.7 * in_label);
            presence.push(present);
            clues.add(Clue::Words, weight * present);
            clues.add(Clue::Phrase, weight * echo.in_phrase[term]);
            clues.add(Clue::Company, weight * echo.in_company[term]);
            clues.add(Clue::Name, weight * name.literal[term] / name.length.sqrt());
            clues.add(Clue::WholeName, name.literal[term] / name.length);
            clues.add(Clue::Owner, weight * owner.literal[term]);
            clues.add(Clue::Synonyms, weight * (echo.synonyms[term] - present).max(0.0));
            clues.add(Clue::NameSynonyms, weight * name.synonyms[term] / name.length.sqrt());
        }
        clues.set(Clue::Dense, echo.densest(&topic.weights));
    }

    fn note_identifiers(
        &self,
        candidate: &mut Candidate,
        text: &Text,
        facts: &Facts,
        topic: &Topic,
    ) {
        if candidate.echo.is_silent() {
            return;
        }
        let all: f32 = topic.identifiers.iter().map(|identifier| identifier.worth).sum();
        let own = candidate.whole_definition().map(|id| facts.name(facts.definition(id).name));
        for identifier in &topic.identifiers {
            let share = identifier.worth / all.max(f32::MIN_POSITIVE);
            if own.is_some_and(|own| own.trim_end_matches(NAME_MARKS) == identifier.text) {
                candidate.clues.add(Clue::IsNamed, share);
            } else if text.lines(candidate.lines).contains(&identifier.text) {
                candidate.clues.add(Clue::Spells, share);
            }
        }
    }

    fn note_shape(&self, candidate: &mut Candidate, text: &Text, facts: &Facts, topic: &Topic) {
        let definition = candidate.whole_definition().map(|id| facts.definition(id));
        let Candidate { clues, lines, role, .. } = candidate;
        let length = libm::logf(text.lines(*lines).len() as f32 / 5.0 + 10.0) / 3.0;
        clues.set(Clue::File, self.score / 4.0);
        clues.set(Clue::Siblings, libm::logf(self.passages.len() as f32) / 3.0);
        clues.set(Clue::Length, length);
        clues.set(Clue::OddLength, (length - 1.7) * (length - 1.7));
        clues.set(Clue::Branches, libm::log1pf(blocks(text, *lines) as f32) / 2.0);
        let is_asked_for =
            *role == Role::Test && (topic.has_word("test") || topic.has_word("spec"));
        clues.mark(Clue::Aside, *role != Role::Source && !is_asked_for);
        clues.mark(Clue::Prose, !facts.language.is_code());
        clues.mark(
            Clue::Imports,
            facts.imports.iter().any(|import| definition.is_none() && lines.contains(import.line)),
        );
        if let Some(definition) = definition {
            let is_value = matches!(definition.kind, Kind::Constant | Kind::Variable | Kind::Macro);
            clues.mark(Clue::Callable, definition.kind.is_callable());
            clues.mark(Clue::Value, is_value);
            clues.mark(Clue::Declaration, definition.form == Form::Declaration);
        }
    }
}

/// The names that an identifier in prose may stand for: `save`, `save!` and `save?`.
fn spellings(identifier: &str) -> Vec<String> {
    let mut names = vec![identifier.to_owned()];
    names.extend(NAME_MARKS.map(|mark| format!("{identifier}{mark}")));
    names
}

/// How many times the indentation deepens.
fn blocks(text: &Text, lines: Lines) -> usize {
    let filled = text.lines(lines).lines().filter(|line| !line.trim_ascii_start().is_empty());
    let indents: Vec<_> = filled.map(|line| line.len() - line.trim_ascii_start().len()).collect();
    indents.windows(2).filter(|pair| pair[0] < pair[1]).count()
}

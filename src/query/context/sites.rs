//! Single lines that a reader of the slice would search for next: where its functions are called,
//! where its settings get their values, and where else the question's identifiers stand.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::links::Link;
use super::pool::Candidate;
use crate::error::Result;
use crate::facts::{DefId, Usage};
use crate::index::{Catalog, Document};
use crate::lang::lines::{open_brackets, reports, sets_value};
use crate::query::rank::text::Topic;
use crate::query::slice::Excerpt;
use crate::source::{FileId, Role, Text};
use crate::span::Lines;

/// A name that more files of source than this have is not followed.
const MOST_FILES: usize = 12;
/// How many excerpts have their settings looked up, how many settings in all, and how many of the
/// question's identifiers.
const WITH_SETTINGS: usize = 6;
const MOST_SETTINGS: usize = 16;
const MOST_IDENTIFIERS: usize = 12;
/// What all the calls of a passage are worth together, as a share of its own chance.
const CALLS_PART: f32 = 0.1;
/// The calls of a passage this likely are shown with their arguments, if those end within so many lines.
const ARGUMENTS_MATTER: f32 = 0.1;
const LONGEST_CALL: u32 = 12;
/// What a setting's values are worth, as a share of the statement that reads it.
const SETTING_PART: f32 = 0.5;
/// What an identifier's lines are worth together; one that gives it a value counts several times.
const MENTIONS_WORTH: f32 = 0.015;
const VALUE_FACTOR: f32 = 6.0;

pub(crate) struct Site {
    pub(crate) document: Arc<Document>,
    /// The definition around it.
    pub(crate) within: Option<DefId>,
    /// One line, or all those of a call whose arguments matter.
    pub(crate) lines: Lines,
    /// On the scale of a statement's worth.
    pub(crate) worth: f32,
}

pub(super) struct Sites<'a> {
    catalog: &'a Catalog<'a>,
    admits: &'a dyn Fn(FileId) -> bool,
    found: FxHashMap<(FileId, u32), Site>,
}

/// A line that uses or defines a name.
struct NameLine {
    file: FileId,
    document: Arc<Document>,
    line: u32,
    sets_value: bool,
}

impl<'a> Sites<'a> {
    pub(super) fn new(catalog: &'a Catalog<'a>, admits: &'a dyn Fn(FileId) -> bool) -> Self {
        Self { catalog, admits, found: FxHashMap::default() }
    }

    pub(super) fn add_calls(&mut self, candidates: &[Candidate], links: &[Link]) {
        let calls =
            || links.iter().filter(|link| link.runs && candidates[link.from].role == Role::Source);
        let mut fan_in = vec![0.0; candidates.len()];
        calls().for_each(|link| fan_in[link.to] += 1.0);
        for link in calls() {
            let Candidate { file, document, .. } = &candidates[link.from];
            let worth = CALLS_PART * link.certainty * candidates[link.to].chance / fan_in[link.to];
            let site = self.add(*file, document, link.line, worth);
            if let Some(text) = document.content.text()
                && candidates[link.to].chance >= ARGUMENTS_MATTER
            {
                site.lines = whole_call(text, link.line);
            }
        }
    }

    /// A setting is a field that code reads, such as `config.timeout`. Its value is given elsewhere.
    pub(super) fn add_settings(&mut self, excerpts: &[Excerpt]) -> Result<()> {
        let mut settings: Vec<(&str, f32)> = Vec::new();
        for excerpt in excerpts.iter().take(WITH_SETTINGS) {
            let Some((_, facts)) = excerpt.source() else { continue };
            for statement in &excerpt.statements {
                for id in facts.references_in(statement.lines) {
                    let (read, name) = (facts.reference(id), facts.name(facts.reference(id).name));
                    // A plain word such as `size` is a field of many types.
                    let is_compound =
                        name.chars().skip(1).any(|letter| letter == '_' || letter.is_uppercase());
                    if read.usage != Usage::Type
                        && is_compound
                        && facts.member_after(id).is_none()
                        && read.arguments.is_none_or(|count| count == 0)
                    {
                        match settings.iter_mut().find(|(known, _)| *known == name) {
                            Some((_, worth)) => *worth = worth.max(statement.worth),
                            None => settings.push((name, statement.worth)),
                        }
                    }
                }
            }
        }
        settings.sort_by(|(_, worth), (_, other_worth)| other_worth.total_cmp(worth));
        for (name, worth) in settings.into_iter().take(MOST_SETTINGS) {
            let mut values = self.mentions(name)?;
            values.retain(|mention| mention.sets_value);
            for NameLine { file, document, line, .. } in &values {
                self.add(*file, document, *line, SETTING_PART * worth / values.len().pow(2) as f32);
            }
        }
        Ok(())
    }

    pub(super) fn add_identifiers(&mut self, topic: &Topic) -> Result<()> {
        for identifier in topic.identifiers.iter().take(MOST_IDENTIFIERS) {
            let mentions = self.mentions(&identifier.text)?;
            let each = MENTIONS_WORTH * identifier.worth / mentions.len().max(3) as f32;
            for NameLine { file, document, line, sets_value } in &mentions {
                self.add(
                    *file,
                    document,
                    *line,
                    if *sets_value { VALUE_FACTOR * each } else { each },
                );
            }
        }
        Ok(())
    }

    /// Worthiest first.
    pub(super) fn into_sorted(self) -> Vec<Site> {
        let mut sites: Vec<_> = self.found.into_iter().collect();
        sites.sort_by(|(place, site), (other_place, other)| {
            other.worth.total_cmp(&site.worth).then(place.cmp(other_place))
        });
        sites.into_iter().map(|(_, site)| site).collect()
    }

    fn add(&mut self, file: FileId, document: &Arc<Document>, line: u32, worth: f32) -> &mut Site {
        let site = self.found.entry((file, line)).or_insert_with(|| {
            let within = document.facts.as_ref().and_then(|facts| facts.enclosing(line));
            Site { document: document.clone(), within, lines: Lines::new(line, line), worth: 0.0 }
        });
        site.worth += worth;
        site
    }

    /// The lines of source that use or define a name. None, if it is common.
    fn mentions(&self, name: &str) -> Result<Vec<NameLine>> {
        let mut files = self.catalog.files_naming(&[name])?;
        if files.len() > 8 * MOST_FILES {
            return Ok(Vec::new());
        }
        let snapshot = self.catalog.snapshot();
        files.retain(|&file| Role::of(snapshot.path(file)) == Role::Source && (self.admits)(file));
        if files.len() > MOST_FILES {
            return Ok(Vec::new());
        }
        let mut mentions = Vec::new();
        for file in files {
            let Ok(document) = self.catalog.document(file) else { continue };
            let Some((text, facts)) = document.source() else {
                continue;
            };
            if !facts.language.is_code() || facts.generated {
                continue;
            }
            let Some(id) = facts.names.find(name) else { continue };
            let uses = facts
                .references
                .iter()
                .filter(|each| each.name == id && each.usage != Usage::Import);
            let definitions = facts.definitions.iter().filter(|each| each.name == id);
            let mut lines: Vec<_> =
                uses.map(|each| each.line).chain(definitions.map(|each| each.line)).collect();
            lines.sort_unstable();
            lines.dedup();
            for line in lines {
                let is_test = facts.enclosing(line).is_some_and(|id| facts.definition(id).test);
                if !is_test && !reports(text.line(line)) {
                    let sets_value = sets_value(text.line(line), name);
                    mentions.push(NameLine { file, document: document.clone(), line, sets_value });
                }
            }
        }
        Ok(mentions)
    }
}

/// From this line to the one that closes its brackets. The line alone, if that is far.
fn whole_call(text: &Text, first: u32) -> Lines {
    let mut open = 0;
    for line in (first..first + LONGEST_CALL).take_while(|&line| line <= text.line_count()) {
        open += open_brackets(text.line(line));
        if open <= 0 {
            return Lines::new(first, line);
        }
    }
    Lines::new(first, first)
}

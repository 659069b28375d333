//! Finds the definitions that frameworks give a part to: entry points, screens and models. The
//! marks that tell them are in each language's `Frameworks`.

use bstr::{BString, ByteSlice};
use rayon::prelude::*;

use crate::error::Result;
use crate::facts::{DefId, Extractor, Facts, Form};
use crate::index::Catalog;
use crate::lang::frameworks::{Evidence, Frameworks};
use crate::lang::vocabulary::AUXILIARY_PROGRAM_PATHS;
use crate::lang::{Kind, Language};
use crate::source::{FileId, file_name, folder};

/// The most files that are read for one kind of mark. Those nearest the root are chosen.
const MOST_FILES: usize = 400;

const MODEL_FOLDERS: [&str; 4] = ["model", "models", "entity", "entities"];

pub(crate) struct Marked {
    pub(super) file: FileId,
    pub(crate) path: BString,
    pub(crate) name: String,
    pub(super) strength: Strength,
}

/// How good the reason to pick a definition is. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Strength {
    pub(super) evidence: Evidence,
    /// The place of its mark among its language's.
    mark: usize,
}

impl Strength {
    fn of_mark(mark: usize) -> Self {
        Self { evidence: Evidence::Mark, mark }
    }
}

/// The files with a `main`, or with a class that a framework starts.
pub(super) fn entries(catalog: &Catalog<'_>, files: &[FileId]) -> Result<Vec<FileId>> {
    let holders = holders(catalog, files, |frameworks| frameworks.entry_marks.to_vec())?;
    let mut found = marked(catalog, &holders, |facts, id, head| {
        let (definition, marks) = (facts.definition(id), facts.language.frameworks.entry_marks);
        let place = match definition.kind {
            Kind::Function | Kind::Method => {
                marks.iter().position(|mark| *mark == facts.name(definition.name))
            }
            kind if kind.is_type() => first_mark(head, marks),
            _ => None,
        };
        place.map(Strength::of_mark)
    })?;
    found.retain(|entry| {
        !AUXILIARY_PROGRAM_PATHS
            .iter()
            .any(|part| [b"/", entry.path.as_bytes()].concat().contains_str(part))
    });
    found.sort_by_key(|entry| (entry.strength, entry.path.len()));
    Ok(found.into_iter().map(|entry| entry.file).collect())
}

pub(super) fn screens(catalog: &Catalog<'_>, files: &[FileId]) -> Result<Vec<Marked>> {
    let marks =
        |frameworks: &Frameworks| frameworks.screen_marks.iter().map(|(mark, _)| *mark).collect();
    marked(catalog, &holders(catalog, files, marks)?, |facts, id, head| {
        let (definition, marks) = (facts.definition(id), facts.language.frameworks.screen_marks);
        let is_screen = |(mark, ending): &(&str, &str)| {
            facts.name(definition.name).ends_with(ending) && first_mark(head, &[mark]).is_some()
        };
        if definition.private || !is_top(facts, id) {
            return None;
        }
        marks.iter().position(is_screen).map(Strength::of_mark)
    })
}

pub(super) fn models(catalog: &Catalog<'_>, files: &[FileId]) -> Result<Vec<Marked>> {
    let holders = holders(catalog, files, |frameworks| frameworks.model_marks.to_vec())?;
    let mut found = marked(catalog, &holders, |facts, id, head| {
        let (definition, marks) = (facts.definition(id), facts.language.frameworks.model_marks);
        let name = facts.name(definition.name);
        let is_base = marks.contains(&name) || first_mark(head, &["abstract"]).is_some();
        let can_be =
            matches!(definition.kind, Kind::Class | Kind::Struct | Kind::Constant) && !is_base;
        if can_be && is_top(facts, id) {
            first_mark(head, marks).map(Strength::of_mark)
        } else {
            None
        }
    })?;

    let evidence = |file: FileId| {
        let path = catalog.snapshot().path(file);
        let language = Extractor::for_path(path).language();
        let name = file_name(folder(path));
        let is_in_folder =
            MODEL_FOLDERS.iter().any(|usual| usual.as_bytes().eq_ignore_ascii_case(name));
        language
            .frameworks
            .types_are_models
            .or((is_in_folder && language.is_code()).then_some(Evidence::Folder))
    };
    let by_place =
        nearest(catalog, files.iter().copied().filter(|file| evidence(*file).is_some()).collect());
    found.extend(marked(catalog, &by_place, |facts, id, _| {
        let definition = facts.definition(id);
        let is_record = matches!(definition.kind, Kind::Class | Kind::Struct)
            && definition.form == Form::Definition;
        let evidence = facts.language.frameworks.types_are_models.unwrap_or(Evidence::Folder);
        (is_record && !definition.private && is_top(facts, id))
            .then_some(Strength { evidence, mark: 0 })
    })?);
    Ok(found)
}

/// Those of the files that name one of their own language's marks.
fn holders(
    catalog: &Catalog<'_>,
    files: &[FileId],
    marks: impl Fn(&Frameworks) -> Vec<&'static str>,
) -> Result<Vec<FileId>> {
    let all: Vec<_> =
        Language::all().iter().flat_map(|language| marks(language.frameworks)).collect();
    let mut holders = Vec::new();
    for file in
        catalog.files_naming(&all)?.into_iter().filter(|file| files.binary_search(file).is_ok())
    {
        let own = marks(Extractor::for_path(catalog.snapshot().path(file)).language().frameworks);
        if !own.is_empty() {
            holders.push((own, file));
        }
    }
    // Asking again is free, but lists the files anew, so it is done once for each language.
    holders.sort();
    let mut found = Vec::new();
    for alike in holders.chunk_by(|(one, _), (other, _)| one == other) {
        let (own_marks, _) = &alike[0];
        let naming = catalog.files_naming(own_marks)?;
        found.extend(
            alike.iter().map(|(_, file)| *file).filter(|file| naming.binary_search(file).is_ok()),
        );
    }
    Ok(nearest(catalog, found))
}

fn nearest(catalog: &Catalog<'_>, mut files: Vec<FileId>) -> Vec<FileId> {
    files.retain(|file| {
        catalog.summary(*file).is_some_and(|summary| summary.parsed && !summary.generated)
    });
    files.sort_by_cached_key(|file| (catalog.snapshot().path(*file).find_iter("/").count(), *file));
    files.truncate(MOST_FILES);
    files
}

/// The definitions that `judge` accepts, each name once in a file. It is shown a definition's text
/// from its decorators through its signature.
fn marked(
    catalog: &Catalog<'_>,
    files: &[FileId],
    judge: impl Fn(&Facts, DefId, &str) -> Option<Strength> + Sync,
) -> Result<Vec<Marked>> {
    let in_file = |&file: &FileId| {
        // A file that cannot be read is counted by the ranking.
        let document = catalog.document(file).ok()?;
        let (facts, text) = (document.facts.as_ref()?, document.content.text()?);
        let judged =
            facts.definition_ids().filter(|id| !facts.definition(*id).test).filter_map(|id| {
                let definition = facts.definition(id);
                let above = (definition.lines.start..definition.line)
                    .map(|number| text.line(number).trim_start());
                let decorators: String = above
                    .filter(|line| line.starts_with(['@', '[']) || line.starts_with("#["))
                    .collect();
                let head = format!("{decorators} {}", definition.signature.of(text.as_str()));
                let name = facts.name(definition.name).to_owned();
                Some(Marked {
                    strength: judge(facts, id, &head)?,
                    file,
                    path: document.path.clone(),
                    name,
                })
            });
        let mut found: Vec<_> = judged.collect();
        found.dedup_by(|one, other| one.name == other.name);
        Some(found)
    };
    let found: Vec<_> = files.par_iter().filter_map(in_file).flatten().collect();
    catalog.monitor().check()?;
    Ok(found)
}

/// The place of the first of the marks that stands in the text as a word.
fn first_mark(head: &str, marks: &[&str]) -> Option<usize> {
    let words = || head.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    marks.iter().position(|mark| words().any(|word| word == *mark))
}

fn is_top(facts: &Facts, id: DefId) -> bool {
    facts.lineage(id).skip(1).all(|outer| facts.definition(outer).kind == Kind::Module)
}

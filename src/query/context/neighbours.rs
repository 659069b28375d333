//! The close callers and callees of a passage: those in its file, and those elsewhere whose name
//! leaves no doubt. `trace` finds the rest.

use std::sync::Arc;

use crate::error::Result;
use crate::facts::{DefId, Facts, Form, Reference, Usage, Value};
use crate::index::{Catalog, Document};
use crate::query::rank::text::Passage;
use crate::source::{FileId, Role};

/// The most callers, and the most callees, of one passage.
const MOST: usize = 4;
/// The most names looked up for one passage.
const MOST_LOOK_UPS: usize = 12;

pub(crate) struct Neighbour {
    /// The place of its passage.
    pub(crate) of: usize,
    pub(crate) relation: Relation,
    pub(crate) document: Arc<Document>,
    pub(crate) id: DefId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Caller,
    Callee,
}

type Found = Vec<(Arc<Document>, DefId)>;

pub(super) fn of(
    catalog: &Catalog<'_>,
    place: usize,
    document: &Arc<Document>,
    passage: &Passage,
    admits: &dyn Fn(FileId) -> bool,
) -> Result<Vec<Neighbour>> {
    let (Some(facts), Some(id)) = (&document.facts, passage.definition) else {
        return Ok(Vec::new());
    };
    let search = Search { catalog, document, facts, admits };
    let found =
        [(Relation::Caller, search.callers(id)?), (Relation::Callee, search.callees(passage)?)];
    let neighbours = found.into_iter().flat_map(|(relation, found)| {
        found.into_iter().take(MOST).map(move |(document, id)| Neighbour {
            of: place,
            relation,
            document,
            id,
        })
    });
    Ok(neighbours.collect())
}

struct Search<'a> {
    catalog: &'a Catalog<'a>,
    document: &'a Arc<Document>,
    facts: &'a Facts,
    admits: &'a dyn Fn(FileId) -> bool,
}

impl Search<'_> {
    fn callers(&self, id: DefId) -> Result<Found> {
        let name = self.facts.name(self.facts.definition(id).name);
        let mut documents = vec![self.document.clone()];
        if self.sources(self.catalog.files_defining(&[name])?).len() == 1 {
            let others =
                self.sources(self.catalog.files_naming(&[name])?).into_iter().take(2 * MOST);
            let others = others.filter_map(|file| self.catalog.document(file).ok());
            documents.extend(others.filter(|other| other.path != self.document.path));
        }
        let mut found = Found::new();
        for (place, document) in documents.iter().enumerate() {
            let Some(facts) = &document.facts else { continue };
            let calls = facts
                .references
                .iter()
                .filter(|it| facts.name(it.name) == name && is_telling(facts, it));
            let mut callers: Vec<_> = calls.filter_map(|call| facts.enclosing(call.line)).collect();
            callers.dedup();
            callers.retain(|&caller| !facts.definition(caller).test && (place, caller) != (0, id));
            found.extend(callers.into_iter().map(|caller| (document.clone(), caller)));
        }
        Ok(found)
    }

    /// Those called nearest to the line that matches best.
    fn callees(&self, passage: &Passage) -> Result<Found> {
        let inside = self.facts.references.iter().filter(|it| passage.lines.contains(it.line));
        let mut calls: Vec<_> = inside.filter(|it| is_telling(self.facts, it)).collect();
        calls.sort_by_key(|call| call.line.abs_diff(passage.focus));
        let mut seen = rustc_hash::FxHashSet::default();
        calls.retain(|call| seen.insert(call.name));
        let mut found = Found::new();
        for name in calls.iter().take(MOST_LOOK_UPS).map(|call| self.facts.name(call.name)) {
            let home = if sole_definition(self.facts, name).is_some() {
                Some(self.document.clone())
            } else if let [file] = self.sources(self.catalog.files_defining(&[name])?)[..] {
                self.catalog.document(file).ok()
            } else {
                None
            };
            found.extend(home.and_then(|home| {
                Some((home.clone(), sole_definition(home.facts.as_ref()?, name)?))
            }));
            if found.len() == MOST {
                break;
            }
        }
        Ok(found)
    }

    fn sources(&self, mut files: Vec<FileId>) -> Vec<FileId> {
        files.retain(|&file| {
            let is_kin = |it: crate::index::Summary| {
                it.parsed && it.language.family() == self.facts.language.family()
            };
            self.catalog.summary(file).is_some_and(is_kin)
                && Role::of(self.catalog.snapshot().path(file)) == Role::Source
                && (self.admits)(file)
        });
        files
    }
}

/// Whether it is a call that its name identifies: a plain word after an unknown receiver is not.
fn is_telling(facts: &Facts, reference: &Reference) -> bool {
    let is_compound =
        facts.name(reference.name).chars().skip(1).any(|it| it == '_' || it.is_uppercase());
    let receiver = reference.receiver.map(|id| facts.values[id.0 as usize]);
    reference.usage == Usage::Call
        && match receiver {
            None | Some(Value::This) => true,
            Some(Value::Builtin | Value::Library(_) | Value::Super) => false,
            Some(_) => is_compound,
        }
}

fn sole_definition(facts: &Facts, name: &str) -> Option<DefId> {
    let name = facts.names.find(name)?;
    let mut ids = facts.definition_ids().filter(|&id| {
        let it = facts.definition(id);
        it.name == name && it.form == Form::Definition && !it.test
    });
    ids.next().filter(|_| ids.next().is_none())
}

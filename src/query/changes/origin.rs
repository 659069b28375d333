//! Looks for a symbol on the other side of a change, when its file there does not define it. The side
//! that has the symbol is called near, and the other far.

use std::sync::Arc;

use super::excerpt::Overloads;
use super::load::{load, load_unparsed};
use super::moves::least_likeness;
use super::shape::{CodeAndComments, Fingerprint};
use crate::error::Result;
use crate::facts::{DefId, Extractor, Form};
use crate::index::Document;
use crate::query::Reader;
use crate::source::File;

/// How alike, in percent, a definition of another name must be to count as this one renamed.
const LEAST_RENAMED: u64 = 70;

/// With fewer tokens than this, unrelated definitions look alike.
const LEAST_TOKENS: u64 = 16;

/// The symbol that is sought, as it is on the near side.
pub(crate) struct Sought<'a> {
    excerpt: &'a Overloads,
    name: String,
    qualified: String,
    id: DefId,
    fingerprint: Fingerprint,
}

/// Which definitions may be the one that is sought.
#[derive(Clone, Copy, PartialEq)]
enum EligibleNames {
    Same,
    Any,
}

struct Lookalike {
    /// In percent.
    likeness: u64,
    excerpt: Overloads,
}

impl<'a> Sought<'a> {
    pub(crate) fn new(excerpt: &'a Overloads) -> Option<Self> {
        let (facts, id) = (excerpt.document.facts.as_ref()?, excerpt.main()?);
        let name = facts.name(facts.definition(id).name).to_owned();
        let fingerprint = fingerprint(&excerpt.document, id)?;
        Some(Self { excerpt, name, qualified: facts.qualified(id), id, fingerprint })
    }

    /// In the far version of its own file: under its name, another owner or another name.
    pub(crate) fn in_own_file(&self, far: &Arc<Document>) -> Option<Overloads> {
        let is_callable = |excerpt: &Overloads| {
            Some(excerpt.document.facts.as_ref()?.definition(excerpt.main()?).kind.is_callable())
        };
        Overloads::exactly(far, &self.qualified)
            .filter(|found| is_callable(found) == is_callable(self.excerpt))
            .or_else(|| {
                self.best(far, Some(&self.excerpt.document), EligibleNames::Same)
                    .map(|best| best.excerpt)
            })
    }

    /// The same, once nothing of its name has turned up anywhere.
    pub(crate) fn renamed(&self, far: &Arc<Document>) -> Option<Overloads> {
        if self.fingerprint.weight() < LEAST_TOKENS {
            return None;
        }
        self.best(far, Some(&self.excerpt.document), EligibleNames::Any).map(|best| best.excerpt)
    }

    /// In other changed files, each given as its far and its near version. A definition that is
    /// still in its file was copied, not moved.
    pub(crate) fn elsewhere<'f>(
        &self,
        reader: &Reader<'_>,
        files: impl Iterator<Item = (&'f File, Option<&'f File>)>,
    ) -> Result<Option<Overloads>> {
        let family = |path| Extractor::for_path(path).language().family();
        let own = &self.excerpt.document.path;
        let mut best: Option<Lookalike> = None;
        for (far, near) in
            files.filter(|(far, _)| far.path() != own && family(far.path()) == family(own.as_ref()))
        {
            reader.monitor.check()?;
            let Ok(unparsed) = load_unparsed(far) else { continue };
            if !unparsed.content.text().is_some_and(|text| text.as_str().contains(&self.name)) {
                continue;
            }
            let far = load(reader, far)?;
            if self.best(&far, None, EligibleNames::Same).is_none() {
                continue;
            }
            let near = near.and_then(|near| load(reader, near).ok());
            let found = self.best(&far, near.as_deref(), EligibleNames::Same);
            if found.as_ref().map(|found| found.likeness) > best.as_ref().map(|best| best.likeness)
            {
                best = found;
            }
        }
        Ok(best.map(|best| best.excerpt))
    }

    /// The most similar of the far file's definitions that its near version lacks.
    fn best(
        &self,
        far: &Arc<Document>,
        near: Option<&Document>,
        names: EligibleNames,
    ) -> Option<Lookalike> {
        let (facts, kind) =
            (far.facts.as_ref()?, self.excerpt.document.facts.as_ref()?.definition(self.id).kind);
        let near = near.and_then(|near| near.facts.as_ref());
        let stayed: rustc_hash::FxHashSet<_> = near
            .iter()
            .flat_map(|near| {
                near.definition_ids().map(|id| (near.qualified(id), near.definition(id).form as u8))
            })
            .collect();
        let score = |id| {
            let definition = facts.definition(id);
            let fits =
                definition.kind == kind || (definition.kind.is_callable() && kind.is_callable());
            if !fits
                || definition.form == Form::Extension
                || (names == EligibleNames::Same && facts.name(definition.name) != self.name)
            {
                return None;
            }
            let qualified = facts.qualified(id);
            if stayed.contains(&(qualified.clone(), definition.form as u8)) {
                return None;
            }
            let least = match names {
                EligibleNames::Any => LEAST_RENAMED,
                EligibleNames::Same => least_likeness(qualified == self.qualified),
            };
            Some((fingerprint(far, id)?.likeness(&self.fingerprint, least)?, qualified))
        };
        let (likeness, qualified) = facts.definition_ids().filter_map(score).max()?;
        Some(Lookalike { likeness, excerpt: Overloads::exactly(far, &qualified)? })
    }
}

fn fingerprint(document: &Document, id: DefId) -> Option<Fingerprint> {
    let (text, facts) = (document.content.text()?, document.facts.as_ref()?);
    let run = super::outline::bytes(text, facts.definition(id).lines);
    Some(CodeAndComments::new(text.as_str(), &[run], &facts.comments).fingerprint())
}

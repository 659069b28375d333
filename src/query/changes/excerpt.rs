//! One symbol in one version of a file.

use std::sync::Arc;

use super::outline::Outline;
use super::symbols::Location;
use crate::facts::{DefId, Form};
use crate::index::Document;
use crate::query::target;

#[derive(Clone)]
pub(crate) struct Overloads {
    pub(crate) document: Arc<Document>,
    /// Every overload, in source order.
    pub(crate) definitions: Vec<DefId>,
}

impl Overloads {
    /// As a caller names it.
    pub(crate) fn find(document: &Arc<Document>, name: &str) -> Option<Self> {
        Self::of(document, target::named(document.facts.as_ref()?, name))
    }

    /// By its whole qualified name.
    pub(crate) fn exactly(document: &Arc<Document>, qualified: &str) -> Option<Self> {
        let facts = document.facts.as_ref()?;
        let mut found = facts.find(qualified);
        found.retain(|&id| facts.qualified(id) == qualified);
        Self::of(document, found)
    }

    /// Overload signatures stand right above their definition and belong to it. A prototype
    /// elsewhere in the file does not, nor does an assignment to a property.
    fn of(document: &Arc<Document>, mut definitions: Vec<DefId>) -> Option<Self> {
        let facts = document.facts.as_ref()?;
        let defines = |id: DefId| {
            facts.definition(id).form == Form::Definition && !facts.is_assigned_field(id)
        };
        definitions.sort_unstable();
        if definitions.iter().any(|&id| defines(id)) {
            let runs = definitions.chunk_by(|one, two| one.0 + 1 == two.0 && !defines(*one));
            definitions = runs
                .filter(|run| run.last().is_some_and(|&id| defines(id)))
                .flatten()
                .copied()
                .collect();
        }
        (!definitions.is_empty()).then(|| Self { document: Arc::clone(document), definitions })
    }

    pub(super) fn outline(&self) -> Option<Outline<'_>> {
        Outline::new(&self.document, Some(&self.definitions))
    }

    /// The one that stands for them all: the longest that is no mere declaration.
    pub(crate) fn main(&self) -> Option<DefId> {
        let facts = self.document.facts.as_ref()?;
        self.definitions.iter().copied().max_by_key(|&id| {
            let definition = facts.definition(id);
            (definition.form == Form::Definition, definition.lines.count())
        })
    }

    pub(crate) fn location(&self) -> Option<Location> {
        let (facts, id) = (self.document.facts.as_ref()?, self.main()?);
        let (path, lines) = (self.document.path.clone(), facts.definition(id).lines);
        Some(Location { path, qualified: facts.qualified(id), lines })
    }

    /// The lines of each definition.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let sides = self.document.content.text().zip(self.document.facts.as_ref());
        let text = move |&id| sides.map(|(text, facts)| text.lines(facts.definition(id).lines));
        self.definitions.iter().filter_map(text)
    }
}

//! A slice of the program: some definitions, each cut into statements that know what they are worth
//! to the reader. Which of them are shown is left to the layout, which knows what they cost.

mod statements;

use std::sync::Arc;

pub(crate) use statements::{Statement, StatementKind};

use super::Reader;
use super::constants::{Constant, Constants, Shown};
use crate::error::Result;
use crate::facts::{DefId, Facts};
use crate::index::Document;
use crate::source::Text;
use crate::span::Lines;

pub(crate) struct Slice {
    pub(crate) excerpts: Vec<Excerpt>,
    pub(crate) calls: Vec<Call>,
}

/// One excerpt calls another, or hands it on as a callback.
pub(crate) struct Call {
    /// The places of the two.
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) line: u32,
    /// The field that the call names in the function's place.
    pub(crate) through: Option<String>,
    pub(crate) certain: bool,
}

/// A definition, or a run of lines between definitions.
pub(crate) struct Excerpt {
    pub(crate) document: Arc<Document>,
    /// The definition that it is, or else the one that it lies in.
    pub(crate) definition: Option<DefId>,
    pub(crate) lines: Lines,
    /// Each after the one around it. The first is the head of the whole: a definition's signature.
    pub(crate) statements: Vec<Statement>,
    /// Those that it uses. Empty until `Slice::find_constants`.
    pub(crate) constants: Vec<Constant>,
}

impl Slice {
    pub(crate) fn find_constants(&mut self, reader: &Reader<'_>) -> Result<()> {
        let shown = self
            .excerpts
            .iter()
            .map(|excerpt| Shown::of(&excerpt.document, std::slice::from_ref(&excerpt.lines)));
        let found = Constants::new(reader).used_in(&shown.collect::<Vec<_>>())?;
        for (excerpt, constants) in self.excerpts.iter_mut().zip(found) {
            excerpt.constants = constants;
        }
        Ok(())
    }
}

impl Excerpt {
    /// With statements that are worth nothing yet. `None` for a binary file.
    pub(crate) fn new(
        document: Arc<Document>,
        definition: Option<DefId>,
        lines: Lines,
    ) -> Option<Self> {
        let (text, facts) = document.source()?;
        let whole = definition.filter(|&id| facts.definition(id).lines == lines);
        let statements = statements::of(text, facts, lines, whole);
        Some(Self { document, definition, lines, statements, constants: Vec::new() })
    }

    pub(crate) fn source(&self) -> Option<(&Text, &Facts)> {
        self.document.source()
    }

    /// The definition, if these are all of its lines.
    pub(crate) fn whole_definition(&self) -> Option<DefId> {
        let facts = self.document.facts.as_ref()?;
        self.definition.filter(|&id| facts.definition(id).lines == self.lines)
    }
}

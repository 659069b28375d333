//! The subject of a history as one commit has it.

use std::rc::Rc;

use super::TrackedLocation;
use super::line_edits::text_of;
use super::sighting::Sighting;
use crate::error::Result;
use crate::query::Reader;
use crate::query::changes::load;
use crate::source::history::{Pair, PathObject, Trail};
use crate::source::{Content, File, differs};
use crate::span::Lines;

#[derive(Clone)]
pub(super) struct Version {
    pub(super) trail: Rc<Trail>,
    /// `None` before it is committed.
    pub(super) held: Option<PathObject>,
    /// `None` for a folder.
    pub(super) file: Option<File>,
    /// At most one of these two is set. With neither, the subject is all that the path holds.
    pub(super) symbol: Option<Rc<Sighting>>,
    pub(super) stretch: Option<Stretch>,
}

/// Some lines of a file, with their text.
#[derive(Clone)]
pub(super) struct Stretch {
    pub(super) lines: Lines,
    pub(super) text: Rc<str>,
}

impl Stretch {
    /// `None` if the content has none of these lines.
    pub(super) fn new(content: &Content, lines: Lines) -> Option<Self> {
        let text = content.text()?;
        let lines = Lines::new(lines.start, lines.end.min(text.line_count()));
        (lines.count() > 0).then(|| Self { lines, text: text.lines(lines).into() })
    }
}

impl Version {
    pub(super) fn tracked_location(&self) -> TrackedLocation {
        let location = self.symbol.as_ref().and_then(|symbol| symbol.excerpt.location());
        TrackedLocation {
            path: self.trail.path.clone(),
            qualified: location.map(|location| location.qualified),
            lines: self.stretch.as_ref().map(|stretch| stretch.lines),
        }
    }

    pub(super) fn is_part_of_a_file(&self) -> bool {
        self.symbol.is_some() || self.stretch.is_some()
    }

    /// Empty for a folder.
    pub(super) fn text(&self) -> Result<String> {
        Ok(match (&self.symbol, &self.stretch, &self.file) {
            (Some(symbol), ..) => symbol.excerpt.texts().collect(),
            (_, Some(stretch), _) => stretch.text.to_string(),
            (_, _, Some(file)) => text_of(&file.read()?).to_owned(),
            _ => String::new(),
        })
    }

    /// Whether the subject has the same path and text in both.
    pub(super) fn equals(&self, other: &Self) -> bool {
        self.trail.path == other.trail.path && self.has_text_of(other)
    }

    pub(super) fn has_text_of(&self, other: &Self) -> bool {
        if let (Some(one), Some(two)) = (&self.stretch, &other.stretch) {
            return one.text == two.text;
        }
        match (&self.symbol, &other.symbol) {
            (Some(one), Some(two)) => {
                Rc::ptr_eq(one, two) || one.excerpt.texts().eq(two.excerpt.texts())
            }
            _ if self.held.is_some() && other.held.is_some() => self.held == other.held,
            _ => !differs(&Pair { old: other.file.clone(), new: self.file.clone() }),
        }
    }

    /// With its symbol as this very file defines it, so that lines and names are right.
    pub(super) fn parsed(&self, reader: &Reader<'_>) -> Result<Self> {
        let (Some(symbol), Some(file), Some(_)) = (&self.symbol, &self.file, self.held) else {
            return Ok(self.clone());
        };
        let seen_in = &symbol.excerpt.document;
        if file.blob() == Some(seen_in.content.blob()) && file.path() == seen_in.path {
            return Ok(self.clone());
        }
        let found = symbol.within(&load(reader, file)?).and_then(Sighting::new);
        Ok(Self { symbol: found.or_else(|| self.symbol.clone()), ..self.clone() })
    }
}

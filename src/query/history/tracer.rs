//! Finds where a parent commit has the subject of a history.

use std::rc::Rc;
use std::sync::Arc;

use bstr::{BStr, ByteSlice};

use super::line_edits::{self, LineEdits};
use super::sighting::Sighting;
use super::version::{Stretch, Version};
use crate::error::Result;
use crate::index::Document;
use crate::query::Reader;
use crate::query::changes::{self, Sought, load};
use crate::source::history::{Pair, Repository, Trail};
use crate::source::{CommitId, File};
use crate::span::Lines;

pub(super) struct Tracer<'a, 'r> {
    pub(super) reader: &'a Reader<'r>,
    pub(super) repository: Repository<'r>,
    pub(super) edits: LineEdits,
}

/// How far to look for a subject that is not where it was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OriginSearch {
    /// Only in the file from which the symbol's file was renamed.
    ForRenames,
    /// In other files too, and under other names.
    Everywhere,
}

impl<'r> Tracer<'_, 'r> {
    /// `changed_files` lists the files that differ from the parent; it is needed only when the subject
    /// is not where it was.
    pub(super) fn in_parent(
        &mut self,
        version: &mut Version,
        parent: CommitId,
        look: OriginSearch,
        changed_files: impl FnOnce(&mut Repository<'r>) -> Result<Vec<Pair>>,
    ) -> Result<Option<Version>> {
        let mut same_path = self.at(parent, Rc::clone(&version.trail))?;
        same_path.take_if(|found| found.file.is_some() != version.file.is_some());
        if version.file.is_none() {
            return Ok(same_path);
        }
        if let Some(found) = &same_path {
            let found = self.with_subject(version, found)?;
            if found.is_some() || look == OriginSearch::ForRenames {
                return Ok(found);
            }
        }
        let mut pairs = changed_files(&mut self.repository)?;
        let mut own_file = same_path;
        if own_file.is_none() {
            changes::join_renames(&mut pairs, |path| path == version.trail.path);
            let renamed = pairs
                .iter()
                .find(|pair| pair.path() == version.trail.path)
                .and_then(|pair| pair.old.as_ref());
            own_file = renamed.map(|old| self.at_path(parent, old.path())).transpose()?.flatten();
            if let Some(found) = &own_file
                && let Some(found) = self.with_subject(version, found)?
            {
                return Ok(Some(found));
            }
        }
        *version = version.parsed(self.reader)?;
        let sought = version.symbol.as_ref().and_then(|symbol| Sought::new(&symbol.excerpt));
        let (Some(sought), OriginSearch::Everywhere) = (sought, look) else { return Ok(None) };
        let files = pairs.iter().filter_map(|pair| Some((pair.old.as_ref()?, pair.new.as_ref())));
        let mut found = sought.elsewhere(self.reader, files)?;
        if let (None, Some(file)) = (&found, own_file.and_then(|own| own.file)) {
            found = sought.renamed(&load(self.reader, &file)?);
        }
        let Some(excerpt) = found else { return Ok(None) };
        let found = self.at_path(parent, excerpt.document.path.as_bstr())?;
        Ok(found.map(|found| Version { symbol: Sighting::new(excerpt), ..found }))
    }

    /// The parent's version of the file, with the lines that the subject's grew from.
    fn with_lines(
        &mut self,
        stretch: &Stretch,
        new: &File,
        found: &Version,
    ) -> Result<Option<Version>> {
        let Some(old) = &found.file else { return Ok(None) };
        let objects = &mut self.repository.objects;
        let edits = self.edits.between(self.reader, objects, old, new)?;
        let Some(lines) = line_edits::forerunner(&edits, stretch.lines) else { return Ok(None) };
        let Lines { start, end } = stretch.lines;
        let is_touched = edits.iter().any(|edit| edit.after.start < end && edit.after.end >= start);
        let stretch = if is_touched {
            Stretch::new(&*self.edits.read(objects, old)?, lines)
        } else {
            Some(Stretch { lines, ..stretch.clone() })
        };
        Ok(stretch.map(|stretch| Version { stretch: Some(stretch), ..found.clone() }))
    }

    /// The parent's version of the file, if it holds the subject.
    fn with_subject(&mut self, version: &mut Version, found: &Version) -> Result<Option<Version>> {
        if let (Some(stretch), Some(file)) = (&version.stretch, &version.file) {
            return self.with_lines(stretch, file, found);
        }
        let (Some(symbol), Some(file)) = (&version.symbol, &found.file) else {
            return Ok(Some(found.clone()));
        };
        let unchanged = || Ok(Some(Version { symbol: Some(Rc::clone(symbol)), ..found.clone() }));
        let key =
            file.storable_blob().map(|blob| [symbol.digest.as_bytes(), blob.as_bytes()].concat());
        if key.as_ref().is_some_and(|key| self.reader.index.derived(key).is_some()) {
            return unchanged();
        }
        let content = self.repository.objects.read(file)?;
        if content.text().is_some_and(|text| symbol.stands_in(text.as_str().as_bytes())) {
            if let Some(key) = &key {
                self.reader.index.keep_derived(key, &[1], self.reader.monitor);
            }
            return unchanged();
        }
        let facts = self.reader.index.facts(file.path(), &content, self.reader.monitor);
        let document = Arc::new(Document { path: file.path().into(), content, facts });
        if let Some(same) = symbol.within(&document).filter(|same| {
            same.location().map(|location| location.qualified)
                == version.tracked_location().qualified
        }) {
            return Ok(Some(Version { symbol: Sighting::new(same), ..found.clone() }));
        }
        *version = version.parsed(self.reader)?;
        let sought = version.symbol.as_ref().and_then(|symbol| Sought::new(&symbol.excerpt));
        let symbol =
            sought.and_then(|sought| sought.in_own_file(&document)).and_then(Sighting::new);
        Ok(symbol.map(|symbol| Version { symbol: Some(symbol), ..found.clone() }))
    }

    pub(super) fn at_path(&mut self, commit: CommitId, path: &BStr) -> Result<Option<Version>> {
        self.at(commit, Rc::new(self.repository.trail(path)?))
    }

    fn at(&mut self, commit: CommitId, trail: Rc<Trail>) -> Result<Option<Version>> {
        let Some(held) = self.repository.held(commit, &trail)? else { return Ok(None) };
        let file = self.repository.file(&trail, held);
        if !held.is_folder && file.is_none() {
            return Ok(None);
        }
        Ok(Some(Version { trail, held: Some(held), file, symbol: None, stretch: None }))
    }
}

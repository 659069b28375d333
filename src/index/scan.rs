//! Looks for names in one file that has no postings: in its text first, and then in its facts.

use std::sync::Arc;

use super::catalog::{Catalog, Holder};
use super::entry::{Key, MAX_PARSED};
use super::terms;
use super::wanted::{Hit, Wanted};
use crate::error::{Error, Result};
use crate::facts::{Extractor, Facts};
use crate::source::{FileId, MAX_WHOLE_FILE, display_path};

/// What a scan has found in one file.
pub(super) struct FileScan {
    pub(super) file: FileId,
    /// The places of the names that its text holds, if only in a comment.
    pub(super) spelled: Vec<usize>,
    /// Those of the names that its facts hold too.
    pub(super) hits: Vec<Hit>,
}

impl Catalog<'_> {
    pub(super) fn scan(&self, id: FileId, wanted: &Wanted<'_>) -> Result<FileScan> {
        self.scan_for(id, wanted, None)
    }

    /// `held` has the places of the names that the text holds, if postings have told them.
    pub(super) fn scan_for(
        &self,
        id: FileId,
        wanted: &Wanted<'_>,
        held: Option<&[usize]>,
    ) -> Result<FileScan> {
        self.monitor.check()?;
        let file = self.snapshot().file(id);
        let is_code = Extractor::for_path(file.path()).language().is_code();
        let present = |text: &[u8]| held.map_or_else(|| wanted.present(text), <[usize]>::to_vec);
        let in_code = |text: &[u8], mut places: Vec<usize>| {
            places.retain(|place| wanted.names[*place].1.is_outside_comments(text));
            places
        };
        if file.size()? > MAX_WHOLE_FILE {
            let mut is_held = false;
            if is_code && let Some(stream) = file.stream()? {
                let note =
                    |piece: &[u8]| is_held = is_held || !in_code(piece, present(piece)).is_empty();
                terms::in_pieces(stream, note).map_err(Error::new)?;
            }
            if is_held {
                return Err(self.too_large(id));
            }
            return Ok(FileScan { file: id, spelled: Vec::new(), hits: Vec::new() });
        }
        let content = file.read()?;
        let text = content.text().map_or(&[][..], |text| text.as_str().as_bytes());
        let spelled = present(text);
        let mut names = spelled.clone();
        if is_code && text.len() > MAX_PARSED {
            names = in_code(text, names);
        }
        let facts = if names.is_empty() { None } else { self.facts_of(id, &content) };
        Ok(FileScan { file: id, spelled, hits: self.confirm(id, facts, &names, wanted) })
    }

    fn too_large(&self, file: FileId) -> Error {
        let path = display_path(self.snapshot().path(file));
        Error::new(format!("{path} holds the name, but is over 16 MiB")).hint("search finds it")
    }

    /// Which of these names the facts have. Keeps them if the caller is about to hear of the file.
    fn confirm(
        &self,
        file: FileId,
        found: Option<(Key, Arc<Facts>)>,
        names: &[usize],
        wanted: &Wanted<'_>,
    ) -> Vec<Hit> {
        let Some((key, facts)) = found else { return Vec::new() };
        let hit = |place: &usize| {
            let id = facts.names.find(wanted.names[*place].0)?;
            let defines = facts.definitions.iter().any(|definition| definition.name == id);
            Some((*place, Holder { file, defines }))
        };
        let hits: Vec<_> = names.iter().filter_map(hit).collect();
        if hits.iter().any(|(_, holder)| wanted.presence.admits(holder)) {
            self.keep(file, (key, facts));
        }
        hits
    }
}

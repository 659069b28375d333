//! Answers the targets that ask for changes, history or blame, each by its own query.

use std::sync::Arc;

use super::Resolver;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Recalled;
use crate::query::changes::{self, Changes};
use crate::query::read::requests::{FileRequest, Resolved};
use crate::query::read::{Item, LoadedFile, Mode, Piece};
use crate::query::target::{self, Part, Selection, TargetPath};
use crate::query::{Reader, history};
use crate::source::{Etag, MAX_WHOLE_FILE, display_path};

impl Resolver<'_, '_> {
    pub(super) fn since_etag(&self, etag: Etag) -> Result<Resolved> {
        let Reader { workspace, index, monitor, .. } = *self.reader;
        let (TargetPath::Path(_), Selection::File(file)) = (&self.target.place, self.select()?)
        else {
            return Err(Error::new("an etag belongs to one file")
                .hint("give its path, or `@REV` for changes in many"));
        };
        let plainly = |note| {
            Ok(Resolved::Pending(FileRequest { note: Some(note), ..self.request(file.clone()) }))
        };
        if file.size()? > MAX_WHOLE_FILE {
            return plainly(format!("too large to compare with @{etag}"));
        }
        let document = index.document(&file, monitor)?;
        let old = if document.content.etag() == etag {
            document.content.bytes().to_vec()
        } else {
            match index.recall_etag(workspace, etag, document.content.bytes()) {
                Recalled::Bytes(old) => old,
                Recalled::NoCopy => {
                    return plainly(format!("was @{etag}; ignored, so no copy was kept"));
                }
                Recalled::Unknown => return plainly(format!("unknown etag {etag}")),
            }
        };
        let symbol =
            target::subjects(self.reader, self.target)?.pop().and_then(|subject| subject.symbol);
        let changes = changes::since_etag(self.reader, document, old, etag, symbol.as_deref())?;
        Ok(self.changes(changes, display_path(file.path()).into_owned(), &format!("was @{etag}")))
    }

    pub(super) fn between(&self, range: &str) -> Result<Vec<Resolved>> {
        let sides = if range.contains("..") { range.to_owned() } else { format!("was {range}") };
        let compare = |subject: target::Subject| {
            let path = subject.path.as_ref();
            let changes = changes::between(self.reader, path, subject.symbol.as_deref(), range);
            let changes = changes.map_err(|error| self.with_offers(error))?;
            Ok(self.changes(changes, display_path(path).into_owned(), &sides))
        };
        target::subjects(self.reader, self.target)?.into_iter().map(compare).collect()
    }

    fn changes(&self, changes: Changes, path: String, sides: &str) -> Resolved {
        let changes =
            if self.batch.mode == Mode::Outline { changes.without_hunks() } else { changes };
        let wants_text =
            matches!(self.batch.mode, Mode::Auto | Mode::Full) && changes.is_rewritable();
        let document = changes.document().filter(|document| document.content.text().is_some());
        let mut whole = None;
        if wants_text
            && self.target.part == Part::Whole
            && let Some(new) = document
        {
            let note = format!("{sides}; whole, as the diff is longer");
            let label = match &self.target.rev {
                Some(rev) => format!("{rev}:{path}"),
                None => path.clone(),
            };
            whole = Some(Piece::whole(Arc::new(LoadedFile::of(label, new.clone())), Some(note)));
        }
        let target = self.typed.to_string();
        Resolved::Answered(Item::Changes { target, path, changes: Box::new(changes), whole })
    }

    pub(super) fn history(&self) -> Result<Vec<Resolved>> {
        let histories = history::of(self.reader, self.target, &history::Request::default());
        let entry = |history: history::History| {
            let path = display_path(history.subject.path.as_ref()).into_owned();
            Resolved::Answered(Item::History {
                target: self.typed.to_string(),
                path,
                history: Box::new(history),
            })
        };
        Ok(histories.map_err(|error| self.with_offers(error))?.into_iter().map(entry).collect())
    }

    pub(super) fn blame(&self) -> Result<Vec<Resolved>> {
        let blames =
            history::blame(self.reader, self.target, &history::IgnoredRevisions::default())?;
        let entry = |blame: history::Blame| {
            let path = display_path(blame.subject.path.as_ref()).into_owned();
            Resolved::Answered(Item::Blame {
                target: self.typed.to_string(),
                path,
                blame: Box::new(blame),
            })
        };
        Ok(blames.into_iter().map(entry).collect())
    }

    /// When a path is in no revision, the error that offers the closest says more.
    fn with_offers(&self, error: Error) -> Error {
        let is_path =
            error.kind == ErrorKind::NotFound && self.target.place != TargetPath::Anywhere;
        if is_path { self.select().err().unwrap_or(error) } else { error }
    }
}

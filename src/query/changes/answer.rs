//! The answer to a question about changes.

use std::sync::Arc;

use bstr::BString;

use super::file::FileChange;
use super::sides::Sides;
use crate::index::Document;

pub(crate) struct Changes {
    pub(crate) sides: Sides,
    pub(crate) subject: DiffSubject,
    /// By `FileOrder`, then by path. One that was asked about alone is here even if unchanged.
    pub(crate) files: Vec<FileChange>,
    pub(crate) hunks: bool,
    /// What was not looked into.
    pub(crate) notes: Vec<String>,
    pub(super) document: Option<Arc<Document>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum DiffSubject {
    /// Files, folders or globs; none for the whole root.
    Paths(Vec<BString>),
    File,
    Symbol(String),
}

impl DiffSubject {
    pub(crate) fn is_symbol(&self) -> bool {
        matches!(self, Self::Symbol(_))
    }
}

impl Changes {
    pub(crate) fn new(sides: Sides, subject: DiffSubject, files: Vec<FileChange>) -> Self {
        Self { sides, subject, files, hunks: true, notes: Vec::new(), document: None }
    }

    /// Leaves the hunks out, as `--mode outline` asks.
    pub(crate) fn without_hunks(self) -> Self {
        Self { hunks: false, ..self }
    }

    /// Whether the new text alone says all that the changes do, should it be shorter.
    pub(crate) fn is_rewritable(&self) -> bool {
        matches!(&self.files[..], [file] if file.new.is_some() && file.old_path.is_none())
            && self.notes.is_empty()
            && self.sides.commit.is_none()
    }

    /// The new side when one file was asked about. Its etag is printed, so its bytes must be kept.
    pub(crate) fn document(&self) -> Option<&Arc<Document>> {
        self.document.as_ref()
    }
}

//! Answers to "what is here": projects, the folder tree, ranked definitions and ranked files.

mod landmarks;
mod marks;
mod projects;
mod related;
mod tree;

pub(crate) use landmarks::{Interest, Landmark, Landmarks, landmarks, overview};
pub(crate) use marks::Marked;
pub(crate) use projects::{Project, Projects};
pub(crate) use related::{Related, related};
pub(crate) use tree::{FileSummary, ItemKind, Purpose, Tree, TreeItem, measure};

use bstr::BString;

use super::rank::text::TextRanking;
use super::{Reader, target};
use crate::error::{Error, Result};
use crate::index::{Catalog, Coverage};
use crate::source::{FileId, Located, Role, display_path};

/// The part of the snapshot that a map is of.
pub(crate) struct MapScope {
    /// Empty for the root.
    folder: BString,
    /// Ascending.
    files: Vec<FileId>,
    /// False when a file or a glob picked `files` out of the folder.
    is_folder: bool,
}

impl MapScope {
    pub(crate) fn of(reader: &Reader<'_>, path: Option<&str>) -> Result<Self> {
        let snapshot = reader.catalog()?.snapshot();
        let Some(path) = path else {
            return Ok(Self {
                folder: "".into(),
                files: snapshot.ids().collect(),
                is_folder: true,
            });
        };
        if let Ok(Located::Folder(folder)) = reader.workspace.locate(reader.revision, path) {
            let files: Vec<_> = snapshot.under(folder.as_ref()).collect();
            if !files.is_empty() || folder.is_empty() {
                return Ok(Self { folder, files, is_folder: true });
            }
            if std::path::Path::new(&*display_path(folder.as_ref())).is_absolute() {
                let error = Error::new(format!("{path} is outside the root"));
                return Err(error.hint(format!("map it with -C {path}, or as `root` in MCP")));
            }
        }
        Ok(Self { folder: "".into(), files: target::file_ids(reader, path)?, is_folder: false })
    }

    fn holds(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }
}

/// Why a ranked answer may be less than it seems.
#[derive(Default)]
pub(crate) struct Caveats {
    /// Set when the answer could not wait for all files to be indexed.
    pub(crate) indexed: Option<IndexedSoFar>,
    pub(crate) unreadable: usize,
    /// The files of code that are too large to have a rank.
    pub(crate) oversized: Vec<BString>,
    /// Whether even the best file holds little of the question.
    pub(crate) is_weak: bool,
    /// Words of the question that no file holds.
    pub(crate) unknown: Vec<String>,
}

/// Counts of files.
#[derive(Debug, Clone, Copy)]
pub(crate) struct IndexedSoFar {
    pub(crate) done: u64,
    pub(crate) all: u64,
}

impl Caveats {
    pub(crate) fn of(coverage: &Coverage, matches: Option<&TextRanking>) -> Self {
        let Coverage { files, pending, .. } = *coverage;
        Self {
            indexed: (pending > 0)
                .then(|| IndexedSoFar { done: files.saturating_sub(pending), all: files }),
            unreadable: matches.map_or(0, |matches| matches.unreadable),
            oversized: Vec::new(),
            is_weak: matches.is_some_and(|matches| matches.is_weak),
            unknown: matches.map(|matches| matches.unknown.clone()).unwrap_or_default(),
        }
    }
}

/// Those of these files that are code, and were too large to parse when they were indexed.
pub(super) fn oversized(
    catalog: &Catalog<'_>,
    files: impl Iterator<Item = FileId>,
) -> Vec<BString> {
    let is_oversized = |file: &FileId| {
        catalog
            .summary(*file)
            .is_some_and(|summary| !summary.parsed && !summary.binary && summary.language.is_code())
    };
    let mut paths: Vec<_> =
        files.filter(is_oversized).map(|file| catalog.snapshot().path(file)).collect();
    paths.sort_by_key(|path| Role::of(path));
    paths.into_iter().map(BString::from).collect()
}

/// The files that these paths, folders or globs name, ascending.
fn files_named(reader: &Reader<'_>, typed: &[String]) -> Result<Vec<FileId>> {
    let mut files = reader.monitor.each(typed, |typed| target::file_ids(reader, typed))?.concat();
    files.sort_unstable();
    files.dedup();
    Ok(files)
}

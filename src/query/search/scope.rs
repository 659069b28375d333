//! Turns the paths, globs and file types of a search into the files to open. Opens none.

use std::path::Path;

use bstr::{BStr, BString, ByteSlice};
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};

use super::rgignore::Rgignore;
use crate::error::{Error, Result};
use crate::index::Required;
use crate::query::{Reader, target};
use crate::source::{File, FileId, Ignored, PathFilter, Snapshot};

/// Where to search, as typed.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    /// Files, folders, globs and `!globs`. None means the whole root.
    pub(crate) paths: Vec<String>,
    /// As ripgrep's `-g`.
    pub(crate) globs: Vec<String>,
    pub(crate) caseless_globs: Vec<String>,
    pub(crate) types: Vec<String>,
    pub(crate) excluded_types: Vec<String>,
    pub(crate) ignored: Ignored,
}

/// The files of a scope that may hold a match.
#[derive(Default)]
pub(super) struct Selection<'a> {
    /// Named outright, so never filtered. Sorted by path.
    pub(super) named: Vec<File>,
    /// Found by a walk of their own.
    listed: Vec<File>,
    indexed: Option<(&'a Snapshot, Vec<FileId>)>,
    /// Whether the scope holds any file at all, candidate or not.
    pub(super) has_files: bool,
    /// What lies in the scope but has no text.
    pub(super) absent: Vec<Unsearched>,
}

/// A file or folder that could not be searched.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unsearched {
    pub(crate) path: BString,
    pub(crate) reason: String,
}

impl<'a> Selection<'a> {
    pub(super) fn new(reader: &'a Reader<'_>, scope: &Scope, required: &Required) -> Result<Self> {
        let paths = PathFilter::new(reader.workspace, &[reader.revision], &scope.paths)?;
        let mut selection = Self { named: paths.files.clone(), ..Self::default() };
        sort_by_path(&mut selection.named);
        target::record_failures(reader, &paths);
        let area = Area { paths, globs: globs(scope)?, types: types(scope)? };
        if !area.paths.folders_to_list().is_empty() {
            selection.gather(reader, scope, &area, required)?;
        }
        selection.has_files |= selection.len() > 0;
        Ok(selection)
    }

    pub(super) fn len(&self) -> usize {
        self.named.len() + self.listed.len() + self.indexed.as_ref().map_or(0, |(_, ids)| ids.len())
    }

    /// The files are numbered from 0, named ones first.
    pub(super) fn file(&self, index: usize) -> Option<File> {
        let Some(index) = index.checked_sub(self.named.len()) else {
            return self.named.get(index).cloned();
        };
        let Some(index) = index.checked_sub(self.listed.len()) else {
            return self.listed.get(index).cloned();
        };
        let (snapshot, ids) = self.indexed.as_ref()?;
        Some(snapshot.file(*ids.get(index)?))
    }

    fn gather(
        &mut self,
        reader: &'a Reader<'_>,
        scope: &Scope,
        area: &Area,
        required: &Required,
    ) -> Result<()> {
        let catalog = reader.catalog()?;
        let snapshot: &Snapshot = catalog.snapshot();
        let folders = area.paths.folders_to_list();
        for folder in folders.iter().map(|folder| folder.as_bstr()) {
            let list = |ignored| reader.workspace.list(reader.revision, folder, ignored);
            if scope.ignored == Ignored::Included || snapshot.is_ignored(folder) {
                self.listed.extend(list(Ignored::Included)?);
            } else if !folder.is_empty() && snapshot.under(folder).next().is_none() {
                // It lies outside the root, or is ignored and was named all the same.
                let files = list(Ignored::LeftOut)?;
                self.listed.extend(if files.is_empty() { list(Ignored::Included)? } else { files });
            }
        }
        let named = &self.named;
        let rgignore = match scope.ignored {
            Ignored::Included => Rgignore::default(),
            Ignored::LeftOut => Rgignore::read(reader, snapshot),
        };
        let wanted = |path: &BStr| {
            area.admits(path)
                && !rgignore.hides(path, &folders)
                && named.binary_search_by(|file| file.path().cmp(path)).is_err()
        };
        self.listed.retain(|file| snapshot.find(file.path()).is_none() && wanted(file.path()));
        sort_by_path(&mut self.listed);

        let mut ids =
            reader.monitor.time("candidates", || catalog.candidates_with_binaries(required))?;
        ids.retain(|&id| wanted(snapshot.path(id)));
        self.has_files = !ids.is_empty() || snapshot.ids().any(|id| wanted(snapshot.path(id)));
        self.indexed = Some((snapshot, ids));
        let absent = snapshot.absent().filter(|(path, _)| area.paths.admits(path));
        self.absent.extend(
            absent.map(|(path, reason)| Unsearched {
                path: path.to_owned(),
                reason: reason.to_owned(),
            }),
        );
        Ok(())
    }
}

/// The part of a scope that is not named file by file.
struct Area {
    paths: PathFilter,
    globs: Override,
    types: Option<Types>,
}

impl Area {
    /// As in ripgrep, a glob can rule out a whole folder, and outranks a file type.
    fn admits(&self, path: &BStr) -> bool {
        if !self.paths.admits(path) {
            return false;
        }
        if self.globs.is_empty() && self.types.is_none() {
            return true;
        }
        let path = path.to_path_lossy();
        let verdict = self.globs.matched(&path, false);
        let ruled_out = |folder: &Path| {
            folder.file_name().is_some() && self.globs.matched(folder, true).is_ignore()
        };
        if verdict.is_ignore()
            || (self.globs.num_ignores() > 0 && path.ancestors().skip(1).any(ruled_out))
        {
            return false;
        }
        verdict.is_whitelist()
            || self.types.as_ref().is_none_or(|types| !types.matched(&path, false).is_ignore())
    }
}

/// Keeps one file of each path.
fn sort_by_path(files: &mut Vec<File>) {
    files.sort_by(|one, other| one.path().cmp(other.path()));
    files.dedup_by(|one, other| one.path() == other.path());
}

fn globs(scope: &Scope) -> Result<Override> {
    let invalid = |error| Error::new(error).hint(r"escape a literal bracket or brace with `\`");
    let mut builder = OverrideBuilder::new(".");
    for (globs, caseless) in [(&scope.globs, false), (&scope.caseless_globs, true)] {
        builder.case_insensitive(caseless).map_err(invalid)?;
        for glob in globs {
            builder.add(glob).map_err(invalid)?;
        }
    }
    builder.build().map_err(invalid)
}

fn types(scope: &Scope) -> Result<Option<Types>> {
    if scope.types.is_empty() && scope.excluded_types.is_empty() {
        return Ok(None);
    }
    let mut builder = TypesBuilder::new();
    builder.add_defaults();
    for name in &scope.types {
        builder.select(name);
    }
    for name in &scope.excluded_types {
        builder.negate(name);
    }
    let hint = "the types are ripgrep's, such as rust, py, go, ts and c; or pass --glob '*.EXT'";
    builder.build().map(Some).map_err(|error| Error::new(error).hint(hint))
}

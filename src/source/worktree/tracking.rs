//! What git makes of one path on disk, found without a sweep: whether it is tracked or ignored.

use std::path::Path;

use super::checkout::Checkouts;
use super::scope::{self, FolderScope};
use crate::source::bounds::Bounds;
use crate::source::patterns::PathKind;
use crate::source::{paths, repository};

/// Reads each index at most once. All paths are absolute and resolved.
#[derive(Default)]
pub(in crate::source) struct Tracking(Checkouts);

impl Tracking {
    /// Whether git's index has this file now.
    pub(in crate::source) fn is_tracked(&self, path: &Path) -> bool {
        let Some(top) = path.parent().and_then(repository::enclosing_top) else { return false };
        self.0.at(top).has(&paths::to_bytes(path.strip_prefix(top).unwrap_or(path)))
    }

    /// Whether this file is tracked, or lies in a repository or a root whose ignore files pass it.
    pub(in crate::source) fn is_listed(&self, bounds: &Bounds, path: &Path) -> bool {
        // A repository of dotfiles ignores whole projects, which says nothing about their files.
        let repository = path.parent().and_then(repository::enclosing_top);
        let repository = repository.filter(|top| !paths::holds_home(top));
        let root = bounds.projects().filter(|root| path.starts_with(root)).min();
        let leaves_out = |scope: &FolderScope, entry: &Path| {
            let (bytes, kind) = (paths::to_bytes(entry), PathKind::folder_if(entry != path));
            scope.ignores(&bytes, kind) || scope.hides(&bytes, kind)
        };
        let is_passed =
            repository.or(root).is_some_and(|top| !self.any_step(top, path, leaves_out));
        (is_passed || self.is_tracked(path))
            && !self.is_in_ignored_repository(bounds, path.parent().unwrap_or(path))
    }

    /// Whether this folder lies in a repository that the project around it ignores. That project's
    /// store would get the copies, so its word counts whatever the inner repository tracks.
    pub(in crate::source) fn is_in_ignored_repository(
        &self,
        bounds: &Bounds,
        folder: &Path,
    ) -> bool {
        let Some(inner) = repository::enclosing_top(folder) else { return false };
        let Some(root) = bounds.projects().filter(|root| inner.starts_with(root)).min() else {
            return false;
        };
        let outer = repository::enclosing_top(root).filter(|top| !paths::holds_home(top));
        let leaves_out = |scope: &FolderScope, entry: &Path| {
            let bytes = paths::to_bytes(entry);
            scope.ignores(&bytes, PathKind::Folder) || scope.hides(&bytes, PathKind::Folder)
        };
        // A linked worktree is the same repository, wherever it is kept.
        self.any_step(outer.unwrap_or(root), inner, leaves_out)
            && !bounds.linked_worktrees().iter().any(|top| top.as_path() == inner)
    }

    /// Whether the repository at `top` ignores this folder, or one above it.
    pub(in crate::source) fn ignores_folder(&self, top: &Path, folder: &Path) -> bool {
        self.any_step(top, folder, |scope, entry| {
            scope.ignores(&paths::to_bytes(entry), PathKind::Folder)
        })
    }

    /// Whether no index that was read has changed since.
    pub(in crate::source) fn is_current(&self) -> bool {
        self.0.are_current()
    }

    /// Goes from `top` down to `path`, and asks `test` of each entry with its folder's scope.
    fn any_step(
        &self,
        top: &Path,
        path: &Path,
        test: impl Fn(&FolderScope, &Path) -> bool,
    ) -> bool {
        let mut lineage: Vec<_> =
            path.ancestors().take_while(|above| above.starts_with(top)).collect();
        lineage.reverse();
        let mut outer = None;
        for &[folder, entry] in lineage.array_windows() {
            let prefix = paths::as_prefix(paths::to_bytes(folder));
            let marks = scope::find_marks(&prefix);
            let scope = FolderScope::new(outer.as_ref(), prefix, marks, &self.0);
            if test(&scope, entry) {
                return true;
            }
            outer = Some(scope);
        }
        false
    }
}

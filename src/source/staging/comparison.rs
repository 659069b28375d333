//! Makes files on disk comparable with their blobs, as `git diff` would see them.

use bstr::BString;
use gix::index::entry::{Flags, Mode, Stage};
use gix::worktree::stack::state::attributes::Source;

use super::attributes::{Attributes, Caveat, read_whole};
use super::read_index;
use crate::error::{Error, Result};
use crate::source::history::Pair;
use crate::source::{BlobId, File, Workspace};

impl Workspace {
    /// Turns the new side of each pair, a file on disk, into what git would store for it. Where
    /// that is the blob in the index, or must be taken to be, it becomes that blob.
    pub(crate) fn as_git_would_store(&self, pairs: &mut [Pair]) -> Result<Vec<(BString, Caveat)>> {
        if pairs.is_empty() || self.common_dir().is_none() {
            return Ok(Vec::new());
        }
        let git = self.repository()?;
        // The snapshot has named a damaged index already.
        let Ok(index) = read_index(&git) else { return Ok(Vec::new()) };
        let mut stack =
            git.attributes_only(&index, Source::WorktreeThenIdMapping).map_err(Error::new)?;
        let has_links = git.config_snapshot().boolean("core.symlinks") != Some(false);
        let mut caveats = Vec::new();
        for pair in pairs {
            let path = BString::from(pair.path());
            let Some(inside) = self.to_repository_path(path.as_ref()) else { continue };
            let entry = index.entry_by_path_and_stage(inside.as_ref(), Stage::Unconflicted);
            let entry = entry.filter(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD));
            let staged = entry.and_then(|entry| {
                self.committed_file(inside.as_ref(), BlobId(entry.id), &Default::default())
            });
            let flags = entry.map_or(Flags::empty(), |entry| entry.flags);
            let mode = entry.map(|entry| entry.mode);

            let mut caveat = None;
            if mode == Some(Mode::SYMLINK) {
                if !has_links && let Some(file) = pair.new.take() {
                    caveat = Some(Caveat::Link(file.read()?.bytes().into()));
                }
            } else if let Some(file) = pair.new.take_if(|file| file.is_on_disk()) {
                let attributes = Attributes::of(&git, &mut stack, inside.as_ref());
                let staged_size = entry.map(|entry| entry.stat.size);
                let stored;
                (stored, caveat) = attributes.stored(file, staged.as_ref(), staged_size);
                pair.new = Some(stored);
            }
            if staged.is_some()
                && mode != Some(Mode::SYMLINK)
                && flags.intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
            {
                let is_sparse = flags.contains(Flags::SKIP_WORKTREE)
                    && !pair.new.as_ref().is_some_and(File::is_on_disk);
                let unstaged = Pair { old: staged.clone(), new: pair.new.take() };
                caveat = (!is_sparse && differs(&unstaged)).then_some(Caveat::Hidden);
                pair.new = staged;
            }
            caveats.extend(caveat.map(|caveat| (path, caveat)));
        }
        Ok(caveats)
    }
}

/// Whether the two sides have different contents. A file that cannot be read counts as different,
/// so that the answer names it.
pub(crate) fn differs(pair: &Pair) -> bool {
    let (Some(old), Some(new)) = (&pair.old, &pair.new) else { return true };
    if let (Some(old), Some(new)) = (old.staged().or(old.blob()), new.staged().or(new.blob())) {
        return old != new;
    }
    let (Some(old), Some(new)) = (read_whole(old), read_whole(new)) else { return true };
    old.bytes() != new.bytes() && old.blob() != new.blob()
}

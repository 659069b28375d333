//! What the repository's refs and worktrees hold, and which files on disk are not its own.

use bstr::{BStr, BString, ByteSlice};
use gix::ObjectId;
use rustc_hash::FxHashSet;

use super::Repository;
use super::tree_entries::TreeEntries;
use crate::error::{Error, Result};
use crate::source::{BlobId, CommitId, Workspace, disk};

impl Workspace {
    /// Tells the name and blob of every file at the tip of a ref or a worktree, whatever the roots.
    /// Objects that the clone lacks are passed over.
    pub(crate) fn referenced_blobs(&self, each: &mut dyn FnMut(&BStr, BlobId)) -> Result<()> {
        if self.common_dir().is_none() {
            return Ok(());
        }
        let mut repository = Repository::open(self)?;
        let mut pending = repository.tips()?;
        let mut seen = FxHashSet::default();
        while let Some(tree) = pending.pop() {
            if !seen.insert(tree) {
                continue;
            }
            let bytes = repository.objects.object(tree).unwrap_or_default();
            for entry in TreeEntries::new(&bytes, tree.kind()) {
                if entry.is_folder() {
                    pending.push(entry.id());
                } else if entry.is_file() {
                    each(entry.name.as_bstr(), BlobId(entry.id()));
                }
            }
        }
        Ok(())
    }

    /// The commits that an unfinished merge is bringing in. Git lists them in a file, even where its
    /// refs are in a reftable.
    pub(crate) fn merge_heads(&self) -> Vec<CommitId> {
        let Ok(git) = self.git() else { return Vec::new() };
        let Ok((bytes, _)) = disk::read(&git.git_dir.join("MERGE_HEAD"), 0) else {
            return Vec::new();
        };
        bytes.lines().filter_map(|hex| ObjectId::from_hex(hex).ok()).map(CommitId).collect()
    }

    /// The submodule, nested clone or other root that this folder on disk lies in, if it is not the
    /// repository's own.
    pub(crate) fn foreign_folder(&self, folder: &BStr) -> Option<BString> {
        if self.to_repository_path(folder).is_none() {
            return Some(folder.into());
        }
        let ends = folder.find_iter("/").chain([folder.len()]);
        ends.map(|end| folder[..end].as_bstr()).map(BString::from).find(|above| {
            self.to_repository_path(above.as_ref()).is_some_and(|inside| !inside.is_empty())
                && above.to_path().is_ok_and(|above| self.root().join(above).join(".git").exists())
        })
    }
}

impl Repository<'_> {
    /// Their trees.
    fn tips(&self) -> Result<Vec<ObjectId>> {
        let mut tips = Vec::new();
        let references = self.git.references().map_err(Error::new)?;
        for mut reference in references.all().map_err(Error::new)?.flatten() {
            tips.extend(reference.peel_to_id().ok().map(gix::Id::detach));
        }
        for worktree in self.git.worktrees_including_main().map_err(Error::new)?.flatten() {
            tips.extend(worktree.head_id().ok().map(gix::Id::detach));
        }
        // gix lists no reftable refs, but the workspace can resolve this one.
        tips.extend(self.workspace.commit("HEAD").ok().map(|head| head.0));
        let tree = |tip| Some(self.git.find_object(tip).ok()?.peel_to_tree().ok()?.id);
        Ok(tips.into_iter().filter_map(tree).collect())
    }
}

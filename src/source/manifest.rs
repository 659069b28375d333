//! The files of a commit or of git's index. Nothing else on disk bears on them but the rules that
//! withhold files.
//!
//! One manifest is remembered for each root, and any commit's is made from it by reading only the
//! trees that differ. So the store does not grow with the number of commits.

use std::sync::{Arc, Mutex, PoisonError};

use bstr::ByteSlice;
use gix::ObjectId;

use super::bounds::Bounds;
use super::folder::RootTree;
use super::repository::Repository;
use super::snapshot::{Snapshot, SnapshotOrigin};
use super::tree_object::Tree;
use super::tree_walk::TreeWalk;
use super::{Ignored, Memo, Revision, codec, paths};
use crate::error::Result;
use crate::monitor::Monitor;

/// Enough for both sides of a diff and the commit that an agent keeps asking about.
const KEPT: usize = 3;

/// The snapshots of the commits last asked for, oldest first.
#[derive(Default)]
pub(super) struct Manifests(Mutex<Vec<Arc<Manifest>>>);

struct Manifest {
    revision: Revision,
    /// Its top tree, of which `git replace` can give a commit another.
    top: ObjectId,
    /// One for each root.
    trees: Vec<RootTree>,
    snapshot: Arc<Snapshot>,
}

impl Manifests {
    pub(super) fn snapshot(
        &self,
        repository: &Arc<Repository>,
        bounds: &Bounds,
        revision: Revision,
        memo: &dyn Memo,
        monitor: &Monitor,
    ) -> Result<Arc<Snapshot>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = lock().clone();
        let top = Tree::id_of(repository, revision)?;
        if let Some(manifest) = kept.iter().find(|manifest| manifest.revision == revision) {
            if manifest.top == top && manifest.snapshot.has_current_rules() {
                return Ok(Arc::clone(&manifest.snapshot));
            }
            lock().retain(|manifest| manifest.revision != revision);
        }
        let mut trees = Vec::new();
        for (at, root) in bounds.roots.iter().enumerate() {
            let Ok(folder) = root.strip_prefix(&repository.top).map(paths::to_bytes) else {
                trees.push(RootTree::absent("not in this repository"));
                continue;
            };
            let key = codec::key("manifest", &folder);
            let neighbour = kept.last().map(|last| last.trees[at].clone());
            let neighbour = neighbour.or_else(|| codec::decode(&memo.recall(&key)?));
            let walk = TreeWalk::new(repository, monitor, Ignored::LeftOut);
            let tree = walk.start(revision, folder.as_bstr(), neighbour.as_ref())?;
            let (read, all) = (walk.read.into_inner(), tree.folder.folder_count());
            monitor.detail(|| format!("read {read} of {all} trees"));
            if kept.is_empty() && read * 4 > all {
                memo.remember(&key, &codec::encode(&tree));
            }
            trees.push(tree);
        }
        let tops = bounds
            .roots
            .iter()
            .zip(&trees)
            .map(|(root, tree)| (bounds.name(root), tree.folder.clone()));
        let origin = SnapshotOrigin::Stored(Arc::clone(repository), revision);
        let snapshot = Arc::new(Snapshot::new(origin, bounds, &tops.collect::<Vec<_>>())?);
        // What a partial clone lacks now, it may have next time.
        if trees.iter().all(|tree| tree.folder.basis.tree.is_some() || !tree.above.is_sure()) {
            let mut kept = lock();
            if kept.len() == KEPT {
                kept.remove(0);
            }
            kept.push(Arc::new(Manifest { revision, top, trees, snapshot: Arc::clone(&snapshot) }));
        }
        Ok(snapshot)
    }
}

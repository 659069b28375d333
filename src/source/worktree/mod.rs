//! Snapshots of what is on disk. Each starts from the last one, in memory or in the stat cache, and
//! checks it: all of it by a sweep, or only the folders that a watcher has seen change.

mod checkout;
mod listing;
mod scope;
mod sweep;
#[cfg(test)]
mod tests;
mod tracking;
#[cfg(target_os = "linux")]
mod watcher;
#[cfg(not(target_os = "linux"))]
#[path = "no_watcher.rs"]
mod watcher;

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::bounds::Bounds;
use super::folder::{Folder, RootTree};
use super::snapshot::{Snapshot, SnapshotOrigin};
use super::{Ignored, Memo, codec, paths};
use crate::error::Result;
use crate::monitor::Monitor;
use checkout::Checkouts;
pub(super) use checkout::is_as_staged;
pub(super) use scope::may_have_agent_rules;
use sweep::{ChangedFolders, Counts, Sweep};
pub(super) use tracking::Tracking;
use watcher::Watcher;

/// Work is counted in bytes hashed. Writing a file's record to the stat cache costs about this much.
const SAVING_A_RECORD: u64 = 64;
/// Reading a file's entry in git's index, which listing any folder needs for all of them.
const LOADING_AN_ENTRY: u64 = 128;
const LISTING_A_FOLDER: u64 = 16 << 10;

#[derive(Default)]
pub(super) struct Worktree {
    state: Mutex<State>,
    wants_watcher: AtomicBool,
    /// What a new process would have to do again, because the stat cache lacks it.
    unsaved_work: AtomicU64,
}

#[derive(Default)]
struct State {
    /// One for each root.
    trees: Vec<Option<RootTree>>,
    snapshot: Option<Arc<Snapshot>>,
    checkouts: Checkouts,
    watcher: Option<Watcher>,
    /// Set when watching has failed in a way that would only fail again.
    unwatchable: bool,
}

impl Worktree {
    pub(super) fn watch(&self) {
        self.wants_watcher.store(true, Relaxed);
    }

    pub(super) fn sweep_early(&self) -> bool {
        self.lock().watcher.as_mut().is_some_and(Watcher::sweep_early)
    }

    pub(super) fn snapshot(
        &self,
        bounds: &Bounds,
        hash: gix::hash::Kind,
        memo: &dyn Memo,
        monitor: &Monitor,
    ) -> Result<Arc<Snapshot>> {
        let mut state = self.lock();
        let is_first = state.trees.is_empty();
        if is_first {
            let recall = |root: &Path| codec::decode(&memo.recall(&key(root))?);
            let trees = bounds.roots.iter().map(|root| recall(root));
            state.trees = monitor.time("stat cache", || trees.collect());
        }
        if self.wants_watcher.load(Relaxed) && state.watcher.is_none() && !state.unwatchable {
            state.watcher = Watcher::new();
            state.unwatchable = state.watcher.is_none();
        }
        let listed = state.update(bounds, monitor)?;
        let snapshot = match state.snapshot.take().filter(|last| last.has_current_rules()) {
            Some(last) => last,
            None => {
                let roots = bounds.roots.iter().zip(state.trees.iter().flatten());
                let tops: Vec<_> =
                    roots.map(|(root, tree)| (bounds.name(root), tree.folder.clone())).collect();
                let origin = SnapshotOrigin::Disk { root: Arc::clone(&bounds.root), hash };
                Arc::new(Snapshot::new(origin, bounds, &tops)?)
            }
        };
        state.snapshot = Some(Arc::clone(&snapshot));
        drop(state);
        let index =
            if is_first && listed > 0 { snapshot.len() as u64 * LOADING_AN_ENTRY } else { 0 };
        self.note_work(index + listed * LISTING_A_FOLDER, bounds, memo);
        Ok(snapshot)
    }

    /// Writes the stat cache once that is cheaper than doing this work again.
    pub(super) fn note_work(&self, work: u64, bounds: &Bounds, memo: &dyn Memo) {
        if work == 0 {
            return;
        }
        let unsaved = self.unsaved_work.fetch_add(work, Relaxed) + work;
        let state = self.lock();
        if state.snapshot.as_ref().is_none_or(|last| unsaved < last.len() as u64 * SAVING_A_RECORD)
        {
            return;
        }
        let trees = state.trees.clone();
        drop(state);
        self.unsaved_work.store(0, Relaxed);
        for (root, tree) in bounds.roots.iter().zip(trees.iter().flatten()) {
            memo.remember(&key(root), &codec::encode(tree));
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Brings the trees up to date, and tells how many folders had to be listed.
    fn update(&mut self, bounds: &Bounds, monitor: &Monitor) -> Result<u64> {
        let checkouts_are_current = self.checkouts.drop_stale();
        let mut changes =
            self.watcher.as_mut().and_then(|watcher| watcher.begin(checkouts_are_current));
        let mut listed = self.pass(bounds, changes.as_ref(), monitor)?;
        while let Some(watcher) = &mut self.watcher {
            match watcher.finish() {
                Ok(false) if changes.take().is_some() => {
                    watcher.begin(false);
                    listed += self.pass(bounds, None, monitor)?;
                }
                Ok(_) => break,
                Err(reason) => {
                    monitor.detail(|| format!("not watching: {reason}"));
                    (self.watcher, self.unwatchable) = (None, true);
                }
            }
        }
        Ok(listed)
    }

    fn pass(
        &mut self,
        bounds: &Bounds,
        changes: Option<&ChangedFolders>,
        monitor: &Monitor,
    ) -> Result<u64> {
        let sweep =
            Sweep::new(bounds, &self.checkouts, self.watcher.as_ref(), monitor, Ignored::LeftOut);
        for (root, tree) in bounds.roots.iter().zip(&mut self.trees) {
            let new = sweep.start(root, tree.as_ref(), changes)?;
            if !tree.as_ref().is_some_and(|old| Arc::ptr_eq(&old.folder, &new.folder)) {
                self.snapshot = None;
            }
            *tree = Some(new);
        }
        let Counts { checked, listed } = sweep.counts();
        let how = if changes.is_some() { "watcher" } else { "sweep" };
        monitor.detail(|| format!("{how}: checked {checked} folders, listed {listed}"));
        Ok(listed)
    }
}

/// The tree below one resolved folder, read afresh.
pub(super) fn list(bounds: &Bounds, folder: &Path, ignored: Ignored) -> Result<Arc<Folder>> {
    let (checkouts, monitor) = (Checkouts::default(), Monitor::default());
    Ok(Sweep::new(bounds, &checkouts, None, &monitor, ignored).start(folder, None, None)?.folder)
}

fn key(root: &Path) -> Vec<u8> {
    codec::key("worktree", &paths::to_bytes(root))
}

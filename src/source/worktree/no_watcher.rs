//! Stands in for the watcher on systems whose change notices come late. Without a fence that proves
//! every earlier write has been seen, each snapshot sweeps.

use super::sweep::ChangedFolders;

pub(super) enum Watcher {}

impl Watcher {
    pub(super) fn new() -> Option<Self> {
        None
    }

    pub(super) fn begin(&mut self, _may_patch: bool) -> Option<ChangedFolders> {
        match *self {}
    }

    pub(super) fn sweep_early(&mut self) -> bool {
        match *self {}
    }

    pub(super) fn finish(&mut self) -> Result<bool, &'static str> {
        match *self {}
    }

    pub(super) fn add(&self, _prefix: &[u8]) {
        match *self {}
    }

    pub(super) fn add_hard_link(&self, _prefix: &[u8], _inode: u64) {
        match *self {}
    }
}

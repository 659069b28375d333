//! A snapshot as the tree of files that a language's module rules may walk.

use std::sync::{Arc, Mutex, PoisonError};

use bstr::ByteSlice;

use crate::error::Error;
use crate::lang::modules::FileTree;
use crate::source::{FileId, Snapshot};

pub(super) struct SnapshotTree {
    snapshot: Arc<Snapshot>,
    /// The rules take a file that cannot be read for a missing one, so the reason is kept here.
    errors: Mutex<Vec<Error>>,
}

impl SnapshotTree {
    pub(super) fn new(snapshot: Arc<Snapshot>) -> Self {
        Self { snapshot, errors: Mutex::default() }
    }

    pub(super) fn take_errors(&self) -> Vec<Error> {
        std::mem::take(&mut self.errors.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The path as the snapshot spells it. Under several roots, paths come whole, with or without
    /// their first slash, and the snapshot leaves out the first root.
    fn own_path(&self, path: &str) -> String {
        let Some(root) = self.snapshot.first_root() else { return path.to_owned() };
        let root = root.to_str_lossy();
        let slash = if root.starts_with('/') && !path.starts_with('/') { "/" } else { "" };
        let whole = format!("{slash}{path}/");
        whole.strip_prefix(&*root).unwrap_or(&whole).trim_end_matches('/').to_owned()
    }

    fn find(&self, path: &str) -> Option<FileId> {
        self.snapshot.find(self.own_path(path).as_str().into())
    }
}

impl FileTree for SnapshotTree {
    fn is_file(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    fn is_folder(&self, path: &str) -> bool {
        self.snapshot.under(self.own_path(path).as_str().into()).next().is_some()
    }

    fn read(&self, path: &str) -> Option<String> {
        match self.snapshot.file(self.find(path)?).read() {
            Ok(content) => Some(content.text()?.as_str().to_owned()),
            Err(error) => {
                self.errors.lock().unwrap_or_else(PoisonError::into_inner).push(error);
                None
            }
        }
    }
}

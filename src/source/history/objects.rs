//! Reads one version of a tree or file after another, and compares trees. One thread's own.

use std::sync::Arc;

use bstr::{BStr, BString};
use gix::ObjectId;

use super::packs::Packs;
use super::tree_entries::{TreeEntry, unequal_entries};
use crate::error::Result;
use crate::source::content::Naming;
use crate::source::withholding::CommittedRules;
use crate::source::{BlobId, Content, File, Workspace, lies_in};

/// Each version of a tree or file is mostly a delta on the one just read. Git keeps as many bytes.
const DELTA_BASES: usize = 96 << 20;

/// The least that one of several readers keeps.
const LEAST_DELTA_BASES: usize = 24 << 20;

pub(crate) struct Objects<'a> {
    workspace: &'a Workspace,
    packs: Packs,
}

/// The top tree of a commit, or of git's index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TreeId(pub(super) ObjectId);

/// Files and folders, by their paths from the top of the repository.
pub(crate) struct PathSet(Vec<BString>);

/// A path that two trees disagree on.
pub(crate) struct Difference {
    /// As snapshots hold it.
    pub(crate) path: BString,
    pub(crate) detail: DifferenceKind,
}

pub(crate) enum DifferenceKind {
    Content(Box<Pair>),
    /// Only the file's mode changed.
    Mode {
        is_executable: bool,
    },
    /// The index has a conflict there.
    Unmerged,
    /// A link or a submodule.
    Other,
}

impl Difference {
    pub(crate) fn into_pair(self) -> Option<Pair> {
        match self.detail {
            DifferenceKind::Content(pair) => Some(*pair),
            _ => None,
        }
    }
}

/// One file on the two sides of a change.
#[derive(Clone)]
pub(crate) struct Pair {
    pub(crate) old: Option<File>,
    pub(crate) new: Option<File>,
}

impl Pair {
    /// The new path, or the old one of a removed file.
    pub(crate) fn path(&self) -> &BStr {
        self.new.as_ref().or(self.old.as_ref()).map(File::path).unwrap_or_default()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &File> {
        self.old.iter().chain(&self.new)
    }
}

impl PathSet {
    /// The whole repository.
    pub(crate) fn everything() -> Self {
        Self(vec![BString::default()])
    }

    /// These paths as snapshots hold them, less any outside the repository.
    pub(crate) fn of(workspace: &Workspace, paths: &[BString]) -> Self {
        Self(paths.iter().filter_map(|path| workspace.to_repository_path(path.as_ref())).collect())
    }

    pub(crate) fn is_everything(&self) -> bool {
        self.0.iter().any(|place| place.is_empty())
    }

    fn holds(&self, path: &BStr) -> bool {
        self.0.iter().any(|place| lies_in(path, place.as_ref()))
    }

    fn reaches_into(&self, folder: &BStr) -> bool {
        self.holds(folder) || self.0.iter().any(|place| lies_in(place.as_ref(), folder))
    }
}

impl<'a> Objects<'a> {
    /// One of this many readers, which share the memory for delta bases.
    pub(crate) fn open(workspace: &'a Workspace, readers: usize) -> Result<Self> {
        let git = workspace.repository()?;
        let store = git.objects.store_ref();
        let mut folders = store.alternate_db_paths().unwrap_or_default();
        folders.push(store.path().to_owned());
        let cache_bytes = (DELTA_BASES / readers).max(LEAST_DELTA_BASES);
        Ok(Self { workspace, packs: Packs::open(&folders, git.object_hash(), cache_bytes) })
    }

    /// As `File::read`, but quicker for one version after another.
    pub(crate) fn read(&mut self, file: &File) -> Result<Content> {
        if let Some(blob) = file.blob()
            && let Ok(bytes) = self.object(blob.0)
        {
            return file.content(Arc::unwrap_or_clone(bytes), Naming::Known(blob));
        }
        file.read()
    }

    /// What differs between two trees, by path, as far as it may be read. Equal trees are not opened.
    pub(crate) fn differences(
        &mut self,
        old: Option<TreeId>,
        new: TreeId,
        extent: &PathSet,
    ) -> Result<Vec<Difference>> {
        let mut differences = Vec::new();
        let mut pending = vec![Subtrees {
            folder: BString::default(),
            old_tree: old.map(|tree| tree.0),
            new_tree: Some(new.0),
            outer: CommittedRules::default(),
        }];
        while let Some(Subtrees { folder, old_tree, new_tree, outer }) = pending.pop() {
            let mut read =
                |tree: Option<ObjectId>| tree.map_or(Ok(Arc::default()), |id| self.object(id));
            let (new_bytes, old_bytes) = (read(new_tree)?, read(old_tree)?);
            // The rules of either side hold for both, since a diff tells of both.
            let rules = self.workspace.enter_tree(&outer, folder.as_ref(), &old_bytes)?;
            let rules = self.workspace.enter_tree(&rules, folder.as_ref(), &new_bytes)?;
            for (old, new) in unequal_entries(&old_bytes, &new_bytes, new.0.kind()) {
                let Some(entry) = new.or(old) else { continue };
                let separator: &[u8] = if folder.is_empty() { b"" } else { b"/" };
                let path = BString::from([&folder, separator, entry.name].concat());
                if entry.is_folder() {
                    if extent.reaches_into(path.as_ref()) {
                        pending.push(Subtrees {
                            folder: path,
                            old_tree: old.map(TreeEntry::id),
                            new_tree: new.map(TreeEntry::id),
                            outer: rules.clone(),
                        });
                    }
                } else if extent.holds(path.as_ref()) {
                    differences.extend(difference(self.workspace, path.as_ref(), &rules, old, new));
                }
            }
        }
        differences.sort_by(|one, two| one.path.cmp(&two.path));
        Ok(differences)
    }

    pub(super) fn object(&mut self, id: ObjectId) -> Result<Arc<Vec<u8>>> {
        if id.is_empty_tree() {
            return Ok(Arc::default());
        }
        match self.packs.read(id) {
            Some(bytes) => Ok(bytes),
            None => self
                .workspace
                .git()?
                .bytes(id, format!("object {id}").as_str().into())
                .map(Arc::new),
        }
    }
}

/// One folder on the two sides, yet to be compared.
struct Subtrees {
    folder: BString,
    old_tree: Option<ObjectId>,
    new_tree: Option<ObjectId>,
    /// The rules of the folders above it.
    outer: CommittedRules,
}

fn difference(
    workspace: &Workspace,
    repository_path: &BStr,
    rules: &CommittedRules,
    old: Option<TreeEntry<'_>>,
    new: Option<TreeEntry<'_>>,
) -> Option<Difference> {
    let file =
        |entry: TreeEntry<'_>| workspace.committed_file(repository_path, BlobId(entry.id()), rules);
    let path = file(new.or(old)?)?.path().to_owned();
    let is_unmerged = new.is_some_and(|entry| entry.id().is_null());
    let detail = match (old.filter(TreeEntry::is_file), new.filter(TreeEntry::is_file)) {
        _ if is_unmerged => DifferenceKind::Unmerged,
        (None, None) => DifferenceKind::Other,
        (Some(old), Some(new)) if old.id() == new.id() => {
            if old.is_executable() == new.is_executable() {
                return None;
            }
            DifferenceKind::Mode { is_executable: new.is_executable() }
        }
        (old, new) => DifferenceKind::Content(Box::new(Pair {
            old: old.and_then(file),
            new: new.and_then(file),
        })),
    };
    Some(Difference { path, detail })
}

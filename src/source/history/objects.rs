//! Reads one version of a tree or file after another, and compares trees. One thread's own.

use std::cmp::Ordering;

use bstr::{BStr, BString, ByteSlice};
use gix::ObjectId;
use gix::objs::Find;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;

use crate::error::{Error, Result};
use crate::source::content::Naming;
use crate::source::{BlobId, Content, File, Workspace, lies_in};

/// Each version of a tree or file is mostly a delta on the one just read. Git keeps as many bytes.
const DELTA_BASES: usize = 96 << 20;

/// The least that one of several readers keeps.
const LEAST_DELTA_BASES: usize = 24 << 20;

pub(crate) struct Objects<'a> {
    workspace: &'a Workspace,
    handle: gix::OdbHandle,
    buffer: Vec<u8>,
}

/// The top tree of a commit, or of git's index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TreeId(pub(super) ObjectId);

/// Files and folders, by their paths from the top of the repository.
pub(crate) struct Extent(Vec<BString>);

/// A path that two trees disagree on.
pub(crate) struct Difference {
    /// As snapshots hold it.
    pub(crate) path: BString,
    pub(crate) detail: Detail,
}

pub(crate) enum Detail {
    Content(Pair),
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
            Detail::Content(pair) => Some(pair),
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

impl Extent {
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
        let mut handle = workspace.repository()?.objects;
        // Facts are filed by id, which must mean the same bytes in every clone.
        handle.ignore_replacements = true;
        let bytes = (DELTA_BASES / readers).max(LEAST_DELTA_BASES);
        handle.set_pack_cache(move || Box::new(MemoryCappedHashmap::new(bytes)));
        Ok(Self { workspace, handle, buffer: Vec::new() })
    }

    /// As `File::read`, but quicker for one version after another.
    pub(crate) fn read(&mut self, file: &File) -> Result<Content> {
        match file.blob().map(|blob| (blob, self.object(blob.0))) {
            Some((blob, Ok(bytes))) => file.content(bytes.to_vec(), Naming::Known(blob)),
            _ => file.read(),
        }
    }

    /// What differs between two trees, by path, as far as it may be read. Equal trees are not opened.
    pub(crate) fn differences(
        &mut self,
        old: Option<TreeId>,
        new: TreeId,
        extent: &Extent,
    ) -> Result<Vec<Difference>> {
        let mut differences = Vec::new();
        let mut pending = vec![(BString::default(), old.map(|tree| tree.0), Some(new.0))];
        while let Some((folder, old_tree, new_tree)) = pending.pop() {
            let old_bytes = old_tree.map_or(Ok(&[][..]), |id| self.object(id))?.to_vec();
            let workspace = self.workspace;
            let new_bytes = new_tree.map_or(Ok(&[][..]), |id| self.object(id))?;
            for (old, new) in unequal_entries(&old_bytes, new_bytes, new.0.kind()) {
                let Some(entry) = new.or(old) else { continue };
                let separator: &[u8] = if folder.is_empty() { b"" } else { b"/" };
                let path = BString::from([&folder, separator, entry.name].concat());
                if entry.is_folder() {
                    if extent.reaches_into(path.as_ref()) {
                        pending.push((path, old.map(TreeEntry::id), new.map(TreeEntry::id)));
                    }
                } else if extent.holds(path.as_ref()) {
                    differences.extend(difference(workspace, path.as_ref(), old, new));
                }
            }
        }
        differences.sort_by(|one, two| one.path.cmp(&two.path));
        Ok(differences)
    }

    pub(super) fn entries(&mut self, tree: ObjectId) -> Result<TreeEntries<'_>> {
        Ok(TreeEntries { rest: self.object(tree)?, id_length: tree.kind().len_in_bytes() })
    }

    pub(super) fn object(&mut self, id: ObjectId) -> Result<&[u8]> {
        if id.is_empty_tree() {
            return Ok(&[]);
        }
        let found = self.handle.try_find(&id, &mut self.buffer).map_err(|error| {
            Error::new(format!("cannot read object {id}: {error}")).hint("run `git fsck`")
        })?;
        let Some(found) = found.map(|object| object.data.as_ptr_range()) else {
            // It may be a tree of the index, or part of a push that is being received.
            self.buffer =
                self.workspace.git()?.bytes(id, format!("object {id}").as_str().into())?;
            return Ok(&self.buffer);
        };
        // The object lies somewhere in the buffer, which serves as scratch space too.
        let start = self.buffer.as_ptr().addr();
        let range = found.start.addr().wrapping_sub(start)..found.end.addr().wrapping_sub(start);
        Ok(self.buffer.get(range).unwrap_or_default())
    }
}

fn difference(
    workspace: &Workspace,
    repository_path: &BStr,
    old: Option<TreeEntry<'_>>,
    new: Option<TreeEntry<'_>>,
) -> Option<Difference> {
    let file = |entry: TreeEntry<'_>| workspace.committed_file(repository_path, BlobId(entry.id()));
    let path = file(new.or(old)?)?.path().to_owned();
    let is_unmerged = new.is_some_and(|entry| entry.id().is_null());
    let detail = match (old.filter(TreeEntry::is_file), new.filter(TreeEntry::is_file)) {
        _ if is_unmerged => Detail::Unmerged,
        (None, None) => Detail::Other,
        (Some(old), Some(new)) if old.id == new.id => {
            if old.is_executable() == new.is_executable() {
                return None;
            }
            Detail::Mode { is_executable: new.is_executable() }
        }
        (old, new) => Detail::Content(Pair { old: old.and_then(file), new: new.and_then(file) }),
    };
    Some(Difference { path, detail })
}

/// The entries of two trees that differ, paired by name. A file and a folder never pair.
fn unequal_entries<'a>(
    old: &'a [u8],
    new: &'a [u8],
    hash: gix::hash::Kind,
) -> Vec<(Option<TreeEntry<'a>>, Option<TreeEntry<'a>>)> {
    let [mut old, mut new] =
        [old, new].map(|rest| TreeEntries { rest, id_length: hash.len_in_bytes() });
    let mut unequal = Vec::new();
    loop {
        old.skip_shared(&mut new);
        let order = match (old.clone().next(), new.clone().next()) {
            (None, None) => return unequal,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(old), Some(new)) => old.sort_key().cmp(new.sort_key()),
        };
        unequal.push(match order {
            Ordering::Less => (old.next(), None),
            Ordering::Greater => (None, new.next()),
            Ordering::Equal => (old.next(), new.next()),
        });
    }
}

/// The entries of a tree object, each of them `MODE NAME\0ID`. A walk looks at millions and needs
/// few, so they are only cut apart here.
#[derive(Clone)]
pub(super) struct TreeEntries<'a> {
    rest: &'a [u8],
    id_length: usize,
}

#[derive(Clone, Copy)]
pub(super) struct TreeEntry<'a> {
    /// In octal digits.
    mode: &'a [u8],
    pub(super) name: &'a [u8],
    id: &'a [u8],
}

impl TreeEntries<'_> {
    /// Passes over the leading entries that both have.
    fn skip_shared(&mut self, other: &mut Self) {
        while let Some(name_end) = memchr::memchr(0, self.rest)
            && let Some((entry, rest)) = self.rest.split_at_checked(name_end + 1 + self.id_length)
            && let Some(other_rest) = other.rest.strip_prefix(entry)
        {
            (self.rest, other.rest) = (rest, other_rest);
        }
    }
}

impl<'a> Iterator for TreeEntries<'a> {
    type Item = TreeEntry<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let (head, tail) = self.rest.split_at(memchr::memchr(0, self.rest)?);
        let (mode, name) = head.split_at(head.iter().position(|&byte| byte == b' ')?);
        let (id, rest) = tail[1..].split_at_checked(self.id_length)?;
        self.rest = rest;
        Some(TreeEntry { mode, name: &name[1..], id })
    }
}

impl TreeEntry<'_> {
    pub(super) fn id(self) -> ObjectId {
        ObjectId::from_bytes_or_panic(self.id)
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.mode, b"40000" | b"040000")
    }

    pub(super) fn is_file(&self) -> bool {
        self.mode.starts_with(b"100")
    }

    fn is_executable(&self) -> bool {
        self.mode.starts_with(b"1007")
    }

    /// Git sorts a folder as its name with a `/`.
    fn sort_key(&self) -> impl Iterator<Item = u8> {
        self.name.as_bytes().iter().copied().chain(self.is_folder().then_some(b'/'))
    }
}

//! Lists one folder on disk, and decides which of its entries a snapshot covers: the tracked ones and
//! the untracked ones that git does not ignore, less the hidden ones. Does not descend.

use std::io;
use std::ops::Range;

use bstr::BString;

use super::checkout::Tracked;
use super::scope::{self, FolderScope};
use crate::source::disk::{self, Directory, Kind, Stamp, Stat};
use crate::source::folder::{Folder, NonFile, Record, SPARSE, folder_order};
use crate::source::patterns::PathKind;
use crate::source::{Ignored, paths};

/// The names in a folder, sorted, before any rule is applied.
pub(super) struct Names {
    /// End to end.
    names: Vec<u8>,
    /// Where each name lies, and its kind if the listing told it.
    entries: Vec<(Range<usize>, Option<Kind>)>,
}

/// A folder that is yet to be visited.
pub(super) struct Child {
    pub(super) name: BString,
    pub(super) ignored: bool,
}

/// What decides the fate of a folder's entries.
pub(super) struct Selection<'a> {
    pub(super) scope: &'a FolderScope,
    /// Whether git ignores the folder itself.
    pub(super) ignored: bool,
    pub(super) ignored_files: Ignored,
    /// The folder as it was, whose hashes are worth keeping.
    pub(super) previous: Option<&'a Folder>,
    pub(super) stamp: &'a dyn Fn(&Stat) -> Stamp,
}

impl Names {
    pub(super) fn read(directory: &mut Directory) -> io::Result<Self> {
        let (mut names, mut entries) = (Vec::new(), Vec::new());
        directory.list(|name, kind| {
            entries.push((names.len()..names.len() + name.len(), kind));
            names.extend_from_slice(name);
        })?;
        entries.sort_unstable_by_key(|(name, _)| &names[name.clone()]);
        Ok(Self { names, entries })
    }

    pub(super) fn marks(&self) -> u8 {
        self.iter()
            .filter(|(name, _)| name.starts_with(b"."))
            .fold(0, |marks, (name, _)| marks | scope::mark(name))
    }

    fn iter(&self) -> impl Iterator<Item = (&[u8], Option<Kind>)> {
        self.entries.iter().map(|(name, kind)| (&self.names[name.clone()], *kind))
    }

    fn has(&self, name: &[u8]) -> bool {
        self.entries.binary_search_by_key(&name, |(name, _)| &self.names[name.clone()]).is_ok()
    }
}

impl Selection<'_> {
    /// The folder without its children, and the children to visit.
    pub(super) fn apply(&self, directory: &Directory, entries: &Names) -> (Folder, Vec<Child>) {
        let tracked = self.scope.tracked_in(&self.scope.prefix);
        if tracked.is_empty()
            && [&b"HEAD"[..], b"objects", b"refs"].iter().all(|name| entries.has(name))
        {
            return (Folder::absent("git directory"), Vec::new());
        }
        let (mut folder, mut children) = (Folder::default(), Vec::new());
        folder.files.reserve_exact(entries.entries.len());
        let mut path = self.scope.prefix.clone();
        for (name, kind) in entries.iter().filter(|(name, _)| paths::is_plain_name(name)) {
            path.truncate(self.scope.prefix.len());
            path.extend_from_slice(name);
            let kind =
                kind.or_else(|| Some(directory.stat_of(name).ok()?.kind)).unwrap_or(Kind::File);
            let is_folder = kind == Kind::Folder;
            let tracked = find(&tracked, name, is_folder);
            let path_kind = PathKind::folder_if(is_folder);
            let ignored = || self.ignored || self.scope.ignores(&path, path_kind);
            if self.ignored_files == Ignored::LeftOut
                && (self.scope.hides(&path, path_kind) || tracked.is_none() && ignored())
            {
                continue;
            }
            let other = match kind {
                Kind::Folder => {
                    children
                        .push(Child { name: name.into(), ignored: tracked.is_some() && ignored() });
                    Ok(None)
                }
                Kind::File => directory.stat_of(name).map(|stat| {
                    if stat.kind != Kind::File {
                        return Some(special());
                    }
                    folder.push(name, self.record(&path, name, &stat, tracked));
                    None
                }),
                Kind::Link => std::fs::read_link(paths::to_path(&path))
                    .map(|target| Some(NonFile::Symlink { target: paths::to_bytes(&target) })),
                Kind::Special => Ok(Some(special())),
            };
            let other = other.unwrap_or_else(|error| unreadable(&error).map(NonFile::absent));
            folder.others.extend(other.map(|other| (name.into(), other)));
        }
        self.add_missing(&mut folder, &tracked, entries);
        children.sort_by(|left, right| folder_order(&left.name, &right.name));
        (folder, children)
    }

    fn record(
        &self,
        path: &[u8],
        name: &[u8],
        stat: &Stat,
        tracked: Option<&Tracked<'_>>,
    ) -> Record {
        let stamp = (self.stamp)(stat);
        let staged = tracked.is_some_and(|tracked| tracked.is_clean(stat));
        let clean = staged && stamp.is_sure() && !self.scope.converts(path);
        let mut record =
            Record { clean, staged, ..Record::new(stamp, stat.size, tracked.map(Tracked::blob)) };
        if !clean
            && let Some(previous) = self.previous.and_then(|folder| folder.file(name))
            && previous.holds_for(stamp)
        {
            record.learned = previous.learned.clone();
        }
        record
    }

    /// Names what git tracks here and the disk lacks, unless it was simply deleted.
    fn add_missing(&self, folder: &mut Folder, tracked: &[Tracked<'_>], entries: &Names) {
        for tracked in
            tracked.iter().filter(|tracked| tracked.is_sparse() || tracked.is_submodule())
        {
            let path = [self.scope.prefix.as_slice(), tracked.name].concat();
            let is_missing = paths::is_plain_name(tracked.name) && !entries.has(tracked.name);
            if is_missing && !self.scope.hides(&path, PathKind::folder_if(tracked.is_folder)) {
                let reason = if tracked.is_sparse() { SPARSE } else { UNINITIALISED };
                folder.others.push((tracked.name.into(), NonFile::absent(reason)));
            }
        }
        if tracked.is_empty() && self.scope.is_uninitialised_submodule() {
            folder.others.push((BString::default(), NonFile::absent(UNINITIALISED)));
        }
        if self.scope.own_checkout().is_some_and(|checkout| checkout.index_is_damaged()) {
            let reason = "unreadable, so every file counts as untracked";
            folder.others.push((".git/index".into(), NonFile::absent(reason)));
        }
    }
}

const UNINITIALISED: &str = "submodule not checked out";

const UNREADABLE: &str = "unreadable: ";

/// Whether an entry could not be looked at, which may mend without a change to its folder.
pub(super) fn is_unreadable(other: &NonFile) -> bool {
    matches!(other, NonFile::Absent { reason } if reason.starts_with(UNREADABLE))
}

/// Why something could not be read; `None` if it is simply gone.
pub(super) fn unreadable(error: &io::Error) -> Option<String> {
    let is_gone = matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
    (!is_gone).then(|| format!("{UNREADABLE}{}", disk::reason(error)))
}

fn special() -> NonFile {
    NonFile::absent("not a regular file")
}

fn find<'a>(tracked: &'a [Tracked<'a>], name: &[u8], is_folder: bool) -> Option<&'a Tracked<'a>> {
    let named = tracked[tracked.partition_point(|tracked| tracked.name < name)..].iter();
    named
        .take_while(|tracked| tracked.name == name)
        .find(|tracked| is_folder == (tracked.is_folder || tracked.is_submodule()))
}

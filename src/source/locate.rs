//! Finds what a typed path names, on disk or in a commit, without a snapshot. Every step that could
//! lead somewhere else, such as a symlink, is followed by a check of the bounds.

use std::io::ErrorKind as IoKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use gix::objs::tree::EntryKind;

use super::bounds::ReadVia;
use super::content::Naming;
use super::disk::{self, Kind, Stamp};
use super::file::OnDisk;
use super::tree_object::Tree;
use super::withholding::CommittedRules;
use super::{BlobId, File, Revision, Workspace, paths};
use crate::error::{Error, ErrorKind, Result};

const MAX_LINKS: usize = 16;

/// What a typed path names.
pub(crate) enum Located {
    File(File),
    Folder(BString),
}

/// Where a look-up in a commit ended.
enum Step {
    Found(Located),
    /// At a symlink, which makes the path mean this one.
    Link(PathBuf),
}

impl Workspace {
    /// Finds a path as typed (`./a`, `a\b`, absolute, `file://`, git-quoted, either Unicode form), with
    /// no walk. `ErrorKind::NotFound` when absent; `Failed` when it lies outside the bounds;
    /// `Withheld` when a rule hides it. A symlink gives what it leads to, under that path.
    pub(crate) fn locate(&self, revision: Revision, typed: &str) -> Result<Located> {
        let mut outcome = Err(absent(Path::new(typed), revision));
        for reading in paths::readings(typed) {
            outcome = match revision {
                Revision::WorkingTree => self.locate_on_disk(&reading),
                Revision::Commit(_) | Revision::Staged(_) => self.locate_in(revision, &reading),
            };
            if !matches!(&outcome, Err(error) if error.kind == ErrorKind::NotFound) {
                break;
            }
        }
        outcome
    }

    /// Whether a typed path names something, be it withheld or not.
    pub(crate) fn has_path(&self, revision: Revision, typed: &str) -> bool {
        self.locate(revision, typed).err().is_none_or(|error| error.kind == ErrorKind::Withheld)
    }

    /// A typed path in the form that snapshots use, confined, whether or not it exists.
    pub(crate) fn normalize(&self, typed: &str) -> Result<BString> {
        let readings = paths::readings(typed);
        let exists = |reading: &&PathBuf| self.bounds.absolute(reading).symlink_metadata().is_ok();
        let reading = readings
            .iter()
            .find(exists)
            .or(readings.last())
            .map_or(typed.as_ref(), |reading| &**reading);
        let path = self.by_name(reading);
        let route = if self.bounds.holds(&path) { ReadVia::Commit } else { route_of(reading) };
        self.bounds.check(&path, route, reading)?;
        let respelled =
            respell(&path).filter(|other| self.bounds.check(other, route, reading).is_ok());
        Ok(self.bounds.name(&respelled.unwrap_or(path)))
    }

    /// Where a path on disk really leads, if that may be read.
    pub(super) fn confine(&self, typed: &Path) -> Result<PathBuf> {
        let mut path = paths::resolve(&self.bounds.absolute(typed));
        self.bounds.check(&path, route_of(typed), typed)?;
        if let Some(respelled) = respell(&path) {
            path = paths::resolve(&respelled);
            self.bounds.check(&path, route_of(typed), typed)?;
        }
        Ok(path)
    }

    /// An absolute path that owes nothing to the disk, unless it reaches the root through a symlink.
    fn by_name(&self, typed: &Path) -> PathBuf {
        let path = self.bounds.absolute(typed);
        if self.bounds.holds(&path) { path } else { paths::resolve(&path) }
    }

    fn locate_on_disk(&self, typed: &Path) -> Result<Located> {
        let path = self.confine(typed)?;
        let shown = paths::display_native(typed);
        if paths::is_device(&path) {
            return Err(Error::new(format!("{shown} is the name of a device on Windows"))
                .hint(format!("HEAD:{shown} reads such a file from a commit")));
        }
        // What is still a symlink after resolving leads nowhere. Nothing is asked of its target.
        if path.ancestors().any(Path::is_symlink) {
            return Err(Error::not_found(format!("{shown} is a broken symlink")));
        }
        let stat = disk::stat(&path).map_err(|error| match error.kind() {
            IoKind::NotFound
            | IoKind::NotADirectory
            | IoKind::InvalidFilename
            | IoKind::InvalidInput => absent(typed, Revision::WorkingTree),
            _ => Error::new(format!("cannot read {shown}: {}", disk::reason(&error))),
        })?;
        let name = self.bounds.name(&path);
        // A rule may name a symlink, or what it leads to.
        let (withholding, as_typed) = (self.withholding(), self.bounds.absolute(typed));
        match stat.kind {
            Kind::Folder => {
                withholding.check_folder(&as_typed)?;
                withholding.check_folder(&path)?;
                Ok(Located::Folder(name))
            }
            Kind::File => {
                withholding
                    .clear_committed(&as_typed)
                    .check(self.bounds.name(&as_typed).as_bstr())?;
                let clearance = withholding.clear_on_disk(&path);
                clearance.check(name.as_bstr())?;
                let seen = OnDisk {
                    root: Arc::clone(&self.bounds.root),
                    size: stat.size,
                    stamp: Stamp::UNSURE,
                    blob: None,
                    staged: None,
                    otherwise: Naming::Hashed(self.hash()),
                };
                Ok(Located::File(File::on_disk(name, seen, clearance, self.encoding())))
            }
            Kind::Link | Kind::Special => Err(Error::new(format!("{shown} is not a regular file"))),
        }
    }

    fn locate_in(&self, revision: Revision, typed: &Path) -> Result<Located> {
        let mut path = self.by_name(typed);
        if !path.starts_with(&self.git()?.top) && self.confine(typed).is_ok() {
            return Err(Error::new(format!(
                "{} is not in this repository",
                paths::display_native(typed)
            ))
            .hint("read it without a revision"));
        }
        for _ in 0..MAX_LINKS {
            self.bounds.check(&path, ReadVia::Commit, typed)?;
            match self.descend(revision, &path, typed)? {
                Step::Found(located) => return Ok(located),
                Step::Link(target) => path = target,
            }
        }
        Err(Error::not_found(format!("{} is a broken symlink", paths::display_native(typed))))
    }

    fn descend(&self, revision: Revision, path: &Path, typed: &Path) -> Result<Step> {
        let repository = self.git()?;
        let not_found = || absent(typed, revision);
        let mut names = path.strip_prefix(&repository.top).map_err(|_| not_found())?.iter();
        let (mut reached, mut tree) = (repository.top.clone(), Tree::of(repository, revision)?);
        let (withholding, mut rules) = (self.withholding(), CommittedRules::default());
        while let Some(name) = names.next().map(|name| name.as_encoded_bytes()) {
            rules = withholding.enter_tree(&rules, repository, &reached, tree.bytes());
            let entries = tree.entries()?;
            let entry = entries.iter().find(|entry| entry.filename == name);
            let entry =
                entry.or_else(|| paths::only_equivalent(name, &entries, |entry| entry.filename));
            let entry = entry.ok_or_else(not_found)?;
            let (id, here) = (entry.oid.to_owned(), reached.join(paths::to_path(entry.filename)));
            let shown = self.bounds.name(&here);
            match entry.mode.kind() {
                EntryKind::Tree => tree = Tree::read(repository, id, shown.as_bstr())?,
                EntryKind::Link => {
                    withholding.clear_under(&rules, &here).check(shown.as_bstr())?;
                    let target = repository.bytes(id, shown.as_bstr())?;
                    let target = reached.join(paths::to_path(&target)).join(names.as_path());
                    return Ok(Step::Link(paths::clean(&target)));
                }
                EntryKind::Commit if id.is_null() => {
                    let path = paths::display_path(shown.as_bstr());
                    return Err(Error::not_found(format!("{path} is unmerged"))
                        .hint(format!(":2:{path} is ours, and :3:{path} theirs")));
                }
                EntryKind::Commit => {
                    let shown =
                        paths::display_native(here.strip_prefix(self.root()).unwrap_or(&here));
                    return Err(Error::new(format!(
                        "{shown} is a submodule, with commits of its own"
                    ))
                    .hint(format!("ask with {shown} as the root")));
                }
                _ if names.next().is_some() => return Err(not_found()),
                _ => {
                    self.bounds.check(&here, ReadVia::Commit, typed)?;
                    let clearance = withholding.clear_under(&rules, &here);
                    clearance.check(shown.as_bstr())?;
                    let file =
                        File::committed(shown, repository, BlobId(id), clearance, self.encoding());
                    return Ok(Step::Found(Located::File(file)));
                }
            }
            reached = here;
        }
        withholding.check_folder_under(&rules, &reached)?;
        Ok(Step::Found(Located::Folder(self.bounds.name(&reached))))
    }
}

fn route_of(typed: &Path) -> ReadVia {
    if typed.is_absolute() { ReadVia::Absolute } else { ReadVia::Disk }
}

fn absent(typed: &Path, revision: Revision) -> Error {
    let typed = paths::display_native(typed);
    Error::not_found(match revision {
        Revision::WorkingTree => format!("no such file: {typed}"),
        Revision::Staged(staged) => format!("no such file in the index: {staged}:{typed}"),
        Revision::Commit(commit) => format!("no such file at {}: {typed}", commit.short()),
    })
}

/// The existing path that differs from this missing one only in Unicode form.
fn respell(path: &Path) -> Option<PathBuf> {
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    if path.as_os_str().is_ascii() || exists(path) {
        return None;
    }
    let mut found = PathBuf::new();
    for name in path {
        if exists(&found.join(name)) {
            found.push(name);
            continue;
        }
        let names = found.read_dir().ok()?.flatten().map(|entry| entry.file_name());
        found.push(paths::only_equivalent(name.as_encoded_bytes(), names, |other| {
            other.as_encoded_bytes()
        })?);
    }
    Some(found)
}

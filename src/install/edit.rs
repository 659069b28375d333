//! A planned change to one text file, applied whole or not at all, and marked blocks within one.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use crate::error::{Error, Result};

/// `None` stands for no file.
pub(super) struct Edit {
    pub(super) path: PathBuf,
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
}

impl Edit {
    pub(super) fn plan(path: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<Self> {
        let before = read(path)?;
        let mut edit = Self { path: path.to_owned(), after: before.clone(), before };
        edit.revise(change)?;
        Ok(edit)
    }

    /// `change` gets the text as planned so far, which is empty if there is no file. A file left
    /// empty is deleted.
    pub(super) fn revise(&mut self, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let whole = self.after.as_deref().unwrap_or("");
        let text = whole.trim_start_matches('\u{feff}');
        let bom = &whole[..whole.len() - text.len()];
        self.after = match change(text).map_err(|error| left_alone(&self.path, &error))? {
            same if same == text => return Ok(()),
            empty if empty.is_empty() && !self.path.is_symlink() => None,
            changed => Some(format!("{bom}{changed}")),
        };
        if let Some(link) = self.path.ancestors().find(|path| path.is_symlink() && !path.exists()) {
            return Err(Error::new(format!("{} is a link to nothing", link.display()))
                .hint("create what it names, or delete it"));
        }
        Ok(())
    }

    pub(super) fn changes_file(&self) -> bool {
        self.before != self.after
    }

    pub(super) fn apply(&self) -> Result<()> {
        match &self.after {
            _ if !self.changes_file() => Ok(()),
            Some(text) => replace(&self.path, text, 0o666),
            None => fs::remove_file(&self.path).map_err(cannot("delete", &self.path)),
        }
    }

    pub(super) fn verb(&self) -> &'static str {
        match (&self.before, &self.after) {
            (before, after) if before == after => "unchanged",
            (None, _) => "created",
            (_, None) => "deleted",
            _ => "updated",
        }
    }

    /// The lines added and removed, within the part of the file that `part` picks.
    pub(super) fn changed_lines(&self, part: impl Fn(&str) -> String) -> String {
        let [before, after] = &[&self.before, &self.after]
            .map(|text| part(text.as_deref().unwrap_or("").trim_start_matches('\u{feff}')));
        let [old, new] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
        let mut shown = String::new();
        for change in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
            if change.tag() != similar::DiffTag::Equal {
                let sides = [('-', before, change.old_range()), ('+', after, change.new_range())];
                for (sign, text, range) in sides {
                    let lines = text.lines().skip(range.start).take(range.len());
                    shown.extend(lines.map(|line| format!("{sign} {line}\n")));
                }
            }
        }
        shown
    }
}

/// `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    // A repository can hold a link to a device, which would never end.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(left_alone(path, &"it is not a file"));
    }
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(left_alone(path, &error)),
    }
}

pub(super) fn left_alone(path: &Path, cause: &dyn fmt::Display) -> Error {
    Error::new(format!("{} is left alone: {cause}", path.display()))
}

/// Writes through a link, and keeps the file's owner and permissions. A new file gets `mode`, less the umask.
pub(super) fn replace(path: &Path, text: &str, mode: u32) -> Result<()> {
    let write = || {
        let path = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
        let folder = path.parent().unwrap_or(Path::new("."));
        create_folders(folder)?;
        let mut file = temporary(mode).tempfile_in(folder)?;
        copy_owner(if path.exists() { &path } else { folder }, file.path());
        if let Ok(metadata) = fs::metadata(&path) {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(cannot("write", path))
}

/// Makes a folder and those above it, each with the owner of its parent.
pub(super) fn create_folders(folder: &Path) -> io::Result<()> {
    if !folder.is_dir()
        && let Some(parent) = folder.parent()
    {
        create_folders(parent)?;
        fs::create_dir_all(folder)?;
        copy_owner(parent, folder);
    }
    Ok(())
}

/// What root writes in a user's project must stay the user's. For anyone else this fails, harmlessly.
#[cfg(unix)]
fn copy_owner(from: &Path, to: &Path) {
    if let Ok(stat) = rustix::fs::stat(from) {
        let _ = std::os::unix::fs::chown(to, Some(stat.st_uid), Some(stat.st_gid));
    }
}

#[cfg(not(unix))]
fn copy_owner(_: &Path, _: &Path) {}

#[cfg(unix)]
fn temporary(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder
}

#[cfg(not(unix))]
fn temporary(_mode: u32) -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}

pub(super) fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error + use<> {
    let cause = format!("cannot {verb} {}", path.display());
    move |error| Error::new(format!("{cause}: {error}"))
}

/// The whole lines from the one that starts with `begin` to the next that starts with `end`.
pub(super) fn marked_block(text: &str, begin: &str, end: &str) -> Result<Option<Range<usize>>> {
    let (mut start, mut offset) = (None, 0);
    for line in text.split_inclusive('\n') {
        match start {
            None if line.starts_with(begin) => start = Some(offset),
            Some(start) if line.starts_with(end) => return Ok(Some(start..offset + line.len())),
            _ => {}
        }
        offset += line.len();
    }
    start.map_or(Ok(None), |_| {
        Err(Error::new(format!("its speedread block has lost the line `{end}`"))
            .hint("put that back, or delete the block"))
    })
}

/// New text with the line ends of the file that it goes into.
pub(super) fn with_line_ends_of(file: &str, text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    if file.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

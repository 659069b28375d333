//! The forms of a path: as typed, as printed, as bytes with `/`, and as the system wants it.
//! Decides nothing about what may be read.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use bstr::{BStr, BString, ByteSlice};
use unicode_normalization::UnicodeNormalization;

/// A path as printed: quoted as git quotes it when it is not UTF-8 or holds control characters.
/// `Workspace::locate` takes it back.
pub(crate) fn display_path(path: &BStr) -> Cow<'_, str> {
    let breaks_a_line =
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    match path.to_str() {
        Ok(text) if !text.starts_with('"') && !text.contains(breaks_a_line) => text.into(),
        _ => gix::quote::ansi_c::quote(path).to_string().into(),
    }
}

/// A system path for a message.
pub(super) fn display_native(path: &Path) -> String {
    display_path(to_bytes(path).as_bstr()).into_owned()
}

/// What a typed path may mean: first the literal reading, last the most interpreted.
pub(super) fn readings(typed: &str) -> Vec<PathBuf> {
    let mut readings = vec![PathBuf::from(typed)];
    if let Some(unquoted) = unquote(typed) {
        readings.push(to_path(&unquoted).into_owned());
    } else if let Some(path) = file_url_path(typed) {
        readings.push(path);
    } else if let Some((rest, home)) = typed.strip_prefix("~/").zip(std::env::home_dir()) {
        readings.push(home.join(rest));
    } else if typed.contains('\\') {
        readings.push(typed.replace('\\', "/").into());
    }
    readings
}

fn unquote(typed: &str) -> Option<BString> {
    let (path, length) = gix::quote::ansi_c::undo(typed.into()).ok()?;
    (typed.starts_with('"') && length == typed.len()).then(|| path.into_owned())
}

/// The path that a `file://` URL names.
pub(crate) fn file_url_path(typed: &str) -> Option<PathBuf> {
    let rest = typed.strip_prefix("file://")?;
    let rest = rest.strip_prefix("localhost").unwrap_or(rest);
    // A drive letter follows the slash that ends the host.
    let mut rest = if cfg!(windows) { rest.strip_prefix('/')? } else { rest }.as_bytes();
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut path = Vec::new();
    while let [first, after @ ..] = rest {
        let escape = after.first().and_then(digit).zip(after.get(1).and_then(digit));
        let (byte, length) = match escape {
            Some((high, low)) if *first == b'%' => ((high * 16 + low) as u8, 3),
            _ => (*first, 1),
        };
        path.push(byte);
        rest = &rest[length..];
    }
    Some(to_path(&path).into_owned())
}

/// The one name among these that is `wanted` in another Unicode form.
pub(super) fn only_equivalent<T>(
    wanted: &[u8],
    names: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &[u8],
) -> Option<T> {
    let wanted = wanted.to_str().ok().filter(|wanted| !wanted.is_ascii())?;
    let same =
        |candidate: &T| name(candidate).to_str().is_ok_and(|name| name.nfc().eq(wanted.nfc()));
    let mut matches = names.into_iter().filter(same);
    let first = matches.next();
    if matches.next().is_some() { None } else { first }
}

/// Resolves `.` and `..` in an absolute path without asking the disk.
pub(super) fn clean(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                clean.pop();
            }
            _ => clean.push(component),
        }
    }
    clean
}

/// Resolves the symlinks in as much of a clean, absolute path as exists.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let resolved = path.ancestors().filter(|above| !is_device(above)).find_map(|existing| {
        let mut real = existing.canonicalize().ok()?;
        if let Some(plain) = real.to_str().and_then(|real| real.strip_prefix(r"\\?\"))
            && !plain.starts_with("UNC")
        {
            real = plain.into();
        }
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// Whether Windows takes this absolute path for a device, as it takes `aux.c` for `AUX`.
pub(super) fn is_device(path: &Path) -> bool {
    cfg!(windows)
        && std::path::absolute(path).is_ok_and(|full| to_bytes(&full).starts_with(b"//./"))
}

/// Whether this resolved folder is the home folder, lies above it or is `/`, and so is no project.
pub(crate) fn holds_home(folder: &Path) -> bool {
    folder.parent().is_none() || home().is_some_and(|home| home.starts_with(folder))
}

/// What follows the last `/`. A plain loop, since this runs for every file of a snapshot.
pub(crate) fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}

/// The home folder, resolved.
pub(crate) fn home() -> Option<&'static Path> {
    static HOME: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| std::env::home_dir().map(|home| resolve(&home)));
    HOME.as_deref()
}

pub(super) fn to_bytes(path: &Path) -> BString {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(windows) { bytes.replace("\\", "/").into() } else { bytes.into() }
}

pub(super) fn to_path(bytes: &[u8]) -> Cow<'_, Path> {
    bytes.to_path_lossy()
}

/// The folder of a snapshot's path; empty at the top.
pub(crate) fn folder(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}

/// Whether the path is that file or folder, or lies below it.
pub(crate) fn lies_in(path: &BStr, place: &BStr) -> bool {
    let rest = path.strip_prefix(place.as_bytes());
    rest.is_some_and(|rest| place.is_empty() || rest.is_empty() || rest.starts_with(b"/"))
}

/// A folder's path as the prefix of what lies in it: empty, or ending in `/`.
pub(super) fn as_prefix(mut folder: BString) -> BString {
    if !folder.is_empty() && !folder.ends_with(b"/") {
        folder.push(b'/');
    }
    folder
}

/// Whether a name is git's own, on a filesystem that ignores case too.
pub(super) fn is_dot_git(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b".git")
}

/// Whether a name from a tree or a cache can stand in a path and mean only itself.
pub(super) fn is_plain_name(name: &[u8]) -> bool {
    let separates = |byte: &u8| matches!(byte, b'/' | 0) || cfg!(windows) && b"\\:".contains(byte);
    !matches!(name, b"" | b"." | b"..") && !is_dot_git(name) && !name.iter().any(separates)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_paths_print_as_they_are() {
        for path in ["my notes.md", "café/[id].tsx", "a\"b"] {
            assert_eq!(display_path(path.into()), path);
        }
    }

    #[test]
    fn quoted_paths_come_back() {
        assert_eq!(display_path(b"caf\xe9\n".as_bstr()), r#""caf\351\n""#);
        for path in [&b"a\nb"[..], b"\xff", b"\x1b[31m", b"\"a\"", "a\u{2028}\\".as_bytes()] {
            let printed = display_path(path.as_bstr());
            assert!(printed.bytes().all(|byte| byte.is_ascii_graphic()), "{printed}");
            assert_eq!(unquote(&printed).unwrap(), path);
        }
    }

    #[test]
    #[cfg(unix)]
    fn urls_are_decoded() {
        assert_eq!(readings("file:///a%20b/100%/%c3%a9")[1], Path::new("/a b/100%/é"));
    }
}

//! The patterns of ignore files and attribute files, matched as git matches them. Reads no file.

use bstr::ByteSlice;
use gix::attrs::StateRef;
use gix::attrs::parse::Kind;
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};

/// The files that hide a path from speedread, tracked or not. The later one has the last word.
pub(super) const HIDING_FILES: [&str; 2] = [".ignore", ".speedreadignore"];

/// What a listing does with the files that ignore files name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Ignored {
    #[default]
    LeftOut,
    Included,
}

/// What a path names. A pattern that ends with `/` matches only a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PathKind {
    File,
    Folder,
}

impl PathKind {
    pub(super) fn folder_if(is_folder: bool) -> Self {
        if is_folder { Self::Folder } else { Self::File }
    }
}

/// Patterns of one folder, in rising precedence.
#[derive(Default)]
pub(super) struct Patterns(Vec<Pattern>);

impl Patterns {
    pub(super) fn add_ignores(&mut self, file: &[u8]) {
        self.0.extend(gix::ignore::parse(file, false).map(|(pattern, ..)| pattern));
    }

    /// Adds the patterns of files that git converts in a way that changes their text. Lines that
    /// take such an attribute back are passed over: hashing a file from disk is never wrong.
    pub(super) fn add_conversions(&mut self, file: &[u8], macros: &[String]) {
        self.0.extend(converting_lines(file, macros).filter_map(|kind| match kind {
            Kind::Pattern(pattern) => Some(pattern),
            Kind::Macro(_) => None,
        }));
    }

    /// Whether the last pattern that matches names this path (`true`) or takes it back (`false`).
    /// The path is relative to the patterns' folder.
    pub(super) fn verdict(&self, path: &[u8], kind: PathKind, case: Case) -> Option<bool> {
        if self.0.is_empty() {
            return None;
        }
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let matches = |pattern: &&Pattern| {
            pattern.matches_repo_relative_path(
                path.as_bstr(),
                name_start,
                Some(kind == PathKind::Folder),
                case,
                mode,
            )
        };
        self.0.iter().rfind(matches).map(|pattern| !pattern.is_negative())
    }
}

/// The attribute macros in these files that stand for a conversion, through other macros too.
pub(super) fn converting_macros(files: &[Vec<u8>]) -> Vec<String> {
    let mut macros = Vec::new();
    loop {
        let lines = files.iter().flat_map(|file| converting_lines(file, &macros));
        let names = lines.filter_map(|kind| match kind {
            Kind::Macro(name) => Some(name.as_str().to_owned()),
            Kind::Pattern(_) => None,
        });
        let new: Vec<_> = names.filter(|name| !macros.contains(name)).collect();
        if new.is_empty() {
            return macros;
        }
        macros.extend(new);
    }
}

fn converting_lines(file: &[u8], macros: &[String]) -> impl Iterator<Item = Kind> {
    gix::attrs::parse(file).flatten().filter_map(|(kind, attributes, _)| {
        let converts = attributes.flatten().any(|attribute| {
            let name = attribute.name.as_str();
            matches!(attribute.state, StateRef::Set | StateRef::Value(_))
                && (matches!(name, "filter" | "ident" | "working-tree-encoding")
                    || macros.iter().any(|known| known == name))
        });
        converts.then_some(kind)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversions_are_found_through_macros() {
        let file =
            b"[attr]big lfs\n[attr]lfs filter=lfs\n*.bin big\n*.c ident\n*.md text -filter\n";
        let mut patterns = Patterns::default();
        patterns.add_conversions(file, &converting_macros(&[file.to_vec()]));
        let verdict =
            |path: &str| patterns.verdict(path.as_bytes(), PathKind::File, Case::Sensitive);
        assert_eq!(["a/b.bin", "a.c", "a.md"].map(verdict), [Some(true), Some(true), None]);
    }
}

//! Folders, globs and `!globs` that results must lie in. Matches paths; opens no file.

use bstr::{BStr, BString, ByteSlice};
use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Workspace, paths};
use crate::error::{Error, Result};

/// Folders, globs and `!globs` that paths must lie in. Empty lets everything through.
///
/// As in an ignore file, a glob without a `/` matches a name at any depth, and one that matches a
/// folder matches all below it.
#[derive(Default)]
pub(crate) struct PathFilter {
    wanted: Option<Places>,
    unwanted: Option<Places>,
}

struct Places {
    literals: Vec<BString>,
    globs: GlobSet,
}

impl PathFilter {
    pub(crate) fn new(workspace: &Workspace, patterns: &[String]) -> Result<Self> {
        let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(rest) if !exists(workspace, pattern) => unwanted.push(rest),
                _ => wanted.push(pattern.as_str()),
            }
        }
        Ok(Self {
            wanted: Places::new(workspace, &wanted, false)?,
            unwanted: Places::new(workspace, &unwanted, true)?,
        })
    }

    pub(crate) fn admits(&self, path: &BStr) -> bool {
        self.wanted.as_ref().is_none_or(|places| places.hold(path))
            && !self.unwanted.as_ref().is_some_and(|places| places.hold(path))
    }
}

impl Places {
    fn new(workspace: &Workspace, patterns: &[&str], names_float: bool) -> Result<Option<Self>> {
        if patterns.is_empty() {
            return Ok(None);
        }
        let bad = |error| Error::new(error).hint("write a literal `[` as `[[]`");
        let (mut literals, mut globs) = (Vec::new(), GlobSetBuilder::new());
        for &typed in patterns {
            let path = workspace.normalize(typed)?;
            let is_glob = typed.contains(['*', '?', '[', '{']) && !exists(workspace, typed);
            let floats = !typed.trim_end_matches('/').contains(['/', '\\']) && !path.is_empty();
            if is_glob || floats && names_float {
                let text = path.to_str_lossy();
                let text = if is_glob { text.into_owned() } else { globset::escape(&text) };
                let start = if floats { "**/" } else { "" };
                for glob in [format!("{start}{text}"), format!("{start}{text}/**")] {
                    let mut glob = GlobBuilder::new(&glob);
                    globs.add(
                        glob.literal_separator(true).empty_alternates(true).build().map_err(bad)?,
                    );
                }
            }
            // A commit may hold `app/[id]` though the disk does not.
            literals.push(path);
        }
        Ok(Some(Self { literals, globs: globs.build().map_err(bad)? }))
    }

    fn hold(&self, path: &BStr) -> bool {
        let lies_in = |place: &BString| match path.strip_prefix(place.as_slice()) {
            Some(_) if place.is_empty() => !paths::to_path(path).is_absolute(),
            Some(rest) => rest.is_empty() || rest.starts_with(b"/"),
            None => false,
        };
        self.literals.iter().any(lies_in)
            || !self.globs.is_empty() && self.globs.is_match_candidate(&Candidate::from_bytes(path))
    }
}

fn exists(workspace: &Workspace, typed: &str) -> bool {
    workspace.root().join(typed).symlink_metadata().is_ok()
}

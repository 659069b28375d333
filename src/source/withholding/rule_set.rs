//! Patterns that withhold paths, each with the words that name it in an answer. Reads no file.

use std::path::Path;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use gix::glob::pattern::{Case, Mode};
use gix::glob::{Pattern, wildmatch};

use crate::source::paths;
use crate::source::patterns::PathKind;

/// Why a path is withheld, in words that follow "PATH is": `withheld by *.pem in .cursorignore`.
pub(super) type Reason = Arc<str>;

/// The rule sets in force in one folder. A path is withheld if any of them says so.
#[derive(Clone, Default)]
pub(super) struct Rules(Arc<[Arc<RuleSet>]>);

/// Patterns in the syntax of `.gitignore`, from one file. The last that matches decides.
pub(super) struct RuleSet {
    /// The absolute folder that the patterns start from, ending in `/`.
    anchor: BString,
    patterns: Vec<(Pattern, Reason)>,
}

impl Rules {
    /// These rules, and some more.
    pub(super) fn with(&self, sets: Vec<RuleSet>) -> Self {
        if sets.is_empty() {
            return self.clone();
        }
        let added = sets.into_iter().filter(|set| !set.patterns.is_empty()).map(Arc::new);
        Self(self.0.iter().cloned().chain(added).collect())
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().chain(other.0.iter()).cloned().collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn judge_file(&self, path: &[u8]) -> Result<(), Reason> {
        self.0.iter().try_for_each(|set| set.judge(path, PathKind::File))
    }

    pub(super) fn judge_folder(&self, path: &[u8]) -> Result<(), Reason> {
        self.0.iter().try_for_each(|set| set.judge(path, PathKind::Folder))
    }
}

impl RuleSet {
    pub(super) fn new(anchor: &Path) -> Self {
        Self { anchor: paths::as_prefix(paths::to_bytes(anchor)), patterns: Vec::new() }
    }

    /// Adds a pattern that the user wrote as `rule` in `file`. The error says what is wrong with it.
    pub(super) fn add(
        &mut self,
        pattern: Pattern,
        rule: &str,
        file: &str,
    ) -> Result<(), &'static str> {
        // Git lets such a pattern match nothing, which here would show what was meant to be hidden.
        if !is_well_formed(&pattern.text) {
            return Err("has an unclosed `[` or ends in `\\`");
        }
        self.patterns.push((simplified(pattern), format!("withheld by {rule} in {file}").into()));
        Ok(())
    }

    /// Case is ignored, as Claude Code ignores it, and as some filesystems do.
    fn judge(&self, path: &[u8], kind: PathKind) -> Result<(), Reason> {
        let below = path.strip_prefix(self.anchor.as_slice());
        let Some(below) = below.filter(|below| !below.is_empty()) else { return Ok(()) };
        let name_start = below.rfind_byte(b'/').map(|slash| slash + 1);
        let last_match = self.patterns.iter().rfind(|(pattern, _)| {
            pattern.matches_repo_relative_path(
                below.as_bstr(),
                name_start,
                Some(kind == PathKind::Folder),
                Case::Fold,
                wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
            )
        });
        match last_match {
            Some((pattern, reason)) if !pattern.is_negative() => Err(reason.clone()),
            _ => Ok(()),
        }
    }
}

/// Turns `**/name` into `name`, which means the same and is matched many times faster.
fn simplified(pattern: Pattern) -> Pattern {
    let name = pattern.text.strip_prefix(b"**/").filter(|name| !name.contains(&b'/'));
    let Some(mut simple) = name.and_then(Pattern::from_bytes_without_negation) else {
        return pattern;
    };
    simple.mode |= pattern.mode & (Mode::NEGATIVE | Mode::MUST_BE_DIR);
    simple
}

fn is_well_formed(glob: &[u8]) -> bool {
    let mut bytes = glob.iter();
    while let Some(byte) = bytes.next() {
        let is_complete = match byte {
            b'\\' => bytes.next().is_some(),
            b'[' => bytes.any(|&later| later == b']'),
            _ => true,
        };
        if !is_complete {
            return false;
        }
    }
    true
}

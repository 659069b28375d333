//! The rules in force in one folder on disk: its own rule files, and through its parent all those
//! above. A rule file is read only when a path has to be judged by it.

use std::sync::{Arc, OnceLock};

use bstr::BString;
use gix::glob::pattern::Case;

use super::checkout::{Checkout, Checkouts, Tracked};
use crate::source::disk::{self, Stamp};
use crate::source::patterns::{HIDING_FILES, PathKind, Patterns};
use crate::source::{paths, withholding};

/// The names that bear on a listing. A folder's marks have one bit for each that it holds.
const MARKED: [&str; 5] =
    [".gitignore", ".gitattributes", HIDING_FILES[0], HIDING_FILES[1], ".git"];
const GITIGNORE: u8 = 1;
const ATTRIBUTES: u8 = 2;
const HIDING: u8 = 4 | 8;
const GIT: u8 = 16;
/// One more bit stands for all the names that may hold rules for agents.
const AGENT_RULES: u8 = 32;

pub(super) struct FolderScope {
    /// The folder's absolute path, ending in `/`.
    pub(super) prefix: BString,
    parent: Option<Arc<FolderScope>>,
    marks: u8,
    /// The innermost working tree, and the length of its top's prefix.
    checkout: Option<(Arc<Checkout>, usize)>,
    ignored: OnceLock<Patterns>,
    hidden: OnceLock<Patterns>,
    converted: OnceLock<Patterns>,
}

/// The mark for an entry of this name; zero for most.
pub(super) fn mark(name: &[u8]) -> u8 {
    match MARKED.iter().position(|marked| marked.as_bytes() == name) {
        Some(bit) => 1 << bit,
        None if withholding::is_rule_name(name) => AGENT_RULES,
        None => 0,
    }
}

/// Whether the withholding check must look for rules in a listed folder with these marks.
pub(in crate::source) fn may_have_agent_rules(marks: u8) -> bool {
    marks & (AGENT_RULES | GIT) != 0
}

/// The marks of a folder that has not been listed.
pub(super) fn find_marks(prefix: &[u8]) -> u8 {
    let folder = paths::to_path(prefix);
    let present = MARKED.iter().filter(|name| folder.join(name).symlink_metadata().is_ok());
    present.map(|name| mark(name.as_bytes())).sum()
}

impl FolderScope {
    pub(super) fn new(
        parent: Option<&Arc<Self>>,
        prefix: BString,
        marks: u8,
        checkouts: &Checkouts,
    ) -> Arc<Self> {
        let checkout = if marks & GIT == 0 {
            parent.and_then(|parent| parent.checkout.clone())
        } else {
            Some((checkouts.at(&paths::to_path(&prefix)), prefix.len()))
        };
        let (ignored, hidden, converted) = Default::default();
        Arc::new(Self {
            prefix,
            parent: parent.cloned(),
            marks,
            checkout,
            ignored,
            hidden,
            converted,
        })
    }

    /// The checkout whose top this folder is.
    pub(super) fn own_checkout(&self) -> Option<&Checkout> {
        if self.marks & GIT == 0 {
            return None;
        }
        self.checkout.as_ref().map(|(checkout, _)| &**checkout)
    }

    /// The stamp of the rules that begin in this folder, given the stamps of its files.
    pub(super) fn stamp(&self, of_file: impl Fn(&str) -> Stamp) -> Stamp {
        let start = self.own_checkout().map_or(Stamp::NOTHING, |checkout| checkout.stamp);
        self.files(!GIT).fold(start, |stamp, name| stamp.and(of_file(name)))
    }

    /// What git's index has directly in the folder with this prefix, at or below this one.
    pub(super) fn tracked_in(&self, prefix: &[u8]) -> Vec<Tracked<'_>> {
        self.checkout
            .as_ref()
            .map_or(Vec::new(), |(checkout, top)| checkout.tracked_in(&prefix[*top..]))
    }

    /// Whether git has a submodule at this folder, and the folder has no repository.
    pub(super) fn is_uninitialised_submodule(&self) -> bool {
        self.checkout.as_ref().is_some_and(|(checkout, top)| {
            self.prefix[*top..].strip_suffix(b"/").is_some_and(|path| checkout.has_submodule(path))
        })
    }

    /// Whether git's rules ignore this absolute path, were it untracked.
    pub(super) fn ignores(&self, path: &[u8], kind: PathKind) -> bool {
        let case = self.checkout.as_ref().map_or(Case::Sensitive, |(checkout, _)| checkout.case);
        let in_tree = self
            .within_repository()
            .filter(|scope| scope.marks & GITIGNORE != 0)
            .find_map(|scope| {
                let patterns =
                    scope.ignored.get_or_init(|| scope.read(GITIGNORE, Patterns::add_ignores));
                patterns.verdict(&path[scope.prefix.len()..], kind, case)
            });
        let outside = || {
            let (checkout, top) = self.checkout.as_ref()?;
            checkout.rules().ignored.verdict(&path[*top..], kind, case)
        };
        in_tree.or_else(outside) == Some(true)
    }

    /// Whether `.ignore` or `.speedreadignore` names it. These reach into nested repositories.
    pub(super) fn hides(&self, path: &[u8], kind: PathKind) -> bool {
        let verdict = self.lineage().filter(|scope| scope.marks & HIDING != 0).find_map(|scope| {
            let patterns = scope.hidden.get_or_init(|| scope.read(HIDING, Patterns::add_ignores));
            patterns.verdict(&path[scope.prefix.len()..], kind, Case::Sensitive)
        });
        verdict == Some(true)
    }

    /// Whether a clean file at this path may have another text than its blob.
    pub(super) fn converts(&self, path: &[u8]) -> bool {
        let Some((checkout, top)) = &self.checkout else { return false };
        let rules = checkout.rules();
        let add =
            |patterns: &mut Patterns, file: &[u8]| patterns.add_conversions(file, &rules.macros);
        rules.converted.verdict(&path[*top..], PathKind::File, checkout.case).is_some()
            || self
                .within_repository()
                .filter(|scope| scope.marks & (ATTRIBUTES | GIT) == ATTRIBUTES)
                .any(|scope| {
                    let patterns = scope.converted.get_or_init(|| scope.read(ATTRIBUTES, add));
                    patterns
                        .verdict(&path[scope.prefix.len()..], PathKind::File, checkout.case)
                        .is_some()
                })
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.parent.as_deref())
    }

    fn within_repository(&self) -> impl Iterator<Item = &Self> {
        let top = self.checkout.as_ref().map_or(0, |(_, top)| *top);
        self.lineage().take_while(move |scope| scope.prefix.len() >= top)
    }

    fn files(&self, marks: u8) -> impl Iterator<Item = &'static str> {
        let held = marks & self.marks;
        MARKED.into_iter().filter(move |name| held & mark(name.as_bytes()) != 0)
    }

    /// As in git, a rule file that is a symlink or cannot be read has no rules.
    fn read(&self, marks: u8, add: impl Fn(&mut Patterns, &[u8])) -> Patterns {
        let mut patterns = Patterns::default();
        for name in self.files(marks) {
            if let Ok((file, _)) = disk::read(&paths::to_path(&self.prefix).join(name), 4096) {
                add(&mut patterns, &file);
            }
        }
        patterns
    }
}

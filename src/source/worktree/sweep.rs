//! Brings a tree of folders up to date with the disk, on all cores.
//!
//! A folder is listed only if its own stamp or a rule that bears on it has changed. Otherwise it has
//! the same entries as before, untracked ones included, and its files need one `lstat` each.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bstr::BString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::checkout::Checkouts;
use super::listing::{self, Child, Names, Selection};
use super::scope::{self, FolderScope};
use super::watcher::Watcher;
use crate::error::Result;
use crate::monitor::Monitor;
use crate::source::bounds::Bounds;
use crate::source::disk::{self, Directory, Kind, Moment, Stamp, Stat};
use crate::source::folder::{Basis, Folder, MAX_DEPTH, Record, RootTree};
use crate::source::patterns::PathKind;
use crate::source::{Ignored, paths, repository};

pub(super) struct Sweep<'a> {
    bounds: &'a Bounds,
    checkouts: &'a Checkouts,
    watcher: Option<&'a Watcher>,
    monitor: &'a Monitor,
    ignored_files: Ignored,
    started: Moment,
    checked: AtomicU64,
    listed: AtomicU64,
}

/// The folders that need a look, by their absolute prefixes. All others are known to be unchanged.
pub(super) type ChangedFolders = FxHashMap<BString, FolderChange>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FolderChange {
    /// Only in some folder below it.
    Below,
    /// In its own entries.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only a watcher can tell"))]
    Here,
    /// It may be another folder altogether.
    Throughout,
}

/// How many folders were looked at, and how many of those were listed.
pub(super) struct Counts {
    pub(super) checked: u64,
    pub(super) listed: u64,
}

/// What the folders above one say of it.
struct OuterRules {
    parent: Option<Arc<FolderScope>>,
    is_ignored: bool,
    /// The stamp of everything that decides `parent` and `is_ignored`.
    stamp: Stamp,
}

/// One folder to visit.
struct Visit<'a> {
    prefix: BString,
    parent: Option<&'a Arc<FolderScope>>,
    previous: Option<&'a Arc<Folder>>,
    /// `None` when anything may have changed.
    changes: Option<&'a ChangedFolders>,
    ignored: bool,
    outer_rules_changed: bool,
    depth: usize,
}

/// A folder's own state, before its children are visited.
struct FolderState {
    scope: Arc<FolderScope>,
    /// `None` if it is as it was.
    folder: Option<Folder>,
    children: Vec<Child>,
    rules_changed: bool,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        bounds: &'a Bounds,
        checkouts: &'a Checkouts,
        watcher: Option<&'a Watcher>,
        monitor: &'a Monitor,
        ignored_files: Ignored,
    ) -> Self {
        let (checked, listed) = Default::default();
        Self {
            bounds,
            checkouts,
            watcher,
            monitor,
            ignored_files,
            started: Moment::now(),
            checked,
            listed,
        }
    }

    pub(super) fn counts(&self) -> Counts {
        Counts { checked: self.checked.load(Relaxed), listed: self.listed.load(Relaxed) }
    }

    /// The tree below a resolved folder.
    pub(super) fn start(
        &self,
        folder: &Path,
        previous: Option<&RootTree>,
        changes: Option<&ChangedFolders>,
    ) -> Result<RootTree> {
        let prefix = paths::as_prefix(paths::to_bytes(folder));
        let OuterRules { mut parent, is_ignored: mut ignored, stamp: above } = self.above(folder);
        // A folder that was asked for is listed, even if the repository around it has no use for it.
        if ignored && parent.as_ref().is_some_and(|scope| scope.tracked_in(&prefix).is_empty()) {
            (parent, ignored) = (None, false);
        }
        let outer_rules_changed = !previous.is_some_and(|tree| tree.above.vouches_for(above));
        let previous = previous.map(|tree| &tree.folder);
        let parent = parent.as_ref();
        let visit =
            Visit { prefix, parent, previous, changes, ignored, outer_rules_changed, depth: 0 };
        Ok(RootTree { above, folder: self.visit(visit)? })
    }

    fn above(&self, folder: &Path) -> OuterRules {
        let root = self.bounds.roots.iter().find(|root| folder.starts_with(root));
        let root = root.map_or(folder, |root| root);
        let top = repository::enclosing_top(root).unwrap_or(root);
        let lineage: Vec<_> =
            folder.ancestors().take_while(|above| above.starts_with(top)).collect();
        let inode = disk::stat(folder).map_or(0, |stat| stat.inode);
        let (mut scope, mut ignored, mut stamp) = (None, false, Stamp::of([inode, 0, 0, 0]));
        for &[inner, outer] in lineage.array_windows().rev() {
            let prefix = paths::as_prefix(paths::to_bytes(outer));
            let marks = scope::find_marks(&prefix);
            let above = FolderScope::new(scope.as_ref(), prefix, marks, self.checkouts);
            stamp = stamp.and(above.stamp(|name| Stamp::at(&outer.join(name), self.started)));
            ignored &= above.own_checkout().is_none();
            ignored |= above.ignores(&paths::to_bytes(inner), PathKind::Folder);
            scope = Some(above);
        }
        OuterRules { parent: scope, is_ignored: ignored, stamp }
    }

    fn visit(&self, mut visit: Visit<'_>) -> Result<Arc<Folder>> {
        let change = match (visit.changes, visit.previous) {
            (Some(changes), Some(previous)) if !visit.outer_rules_changed => {
                let Some(&change) = changes.get(&visit.prefix) else {
                    return Ok(Arc::clone(previous));
                };
                change
            }
            _ => FolderChange::Throughout,
        };
        self.monitor.check()?;
        if change == FolderChange::Throughout {
            visit.changes = None;
        }
        let look = match visit.previous {
            Some(previous) if change == FolderChange::Below => Ok(self.unchanged(&visit, previous)),
            _ if visit.depth > MAX_DEPTH => Err(io::Error::other("nested too deeply")),
            _ => self.look(&visit),
        };
        match look {
            Ok(look) => self.descend(&visit, look),
            Err(error) => {
                let folder =
                    listing::unreadable(&error).map_or_else(Folder::default, Folder::absent);
                Ok(keep_if_same(visit.previous, folder))
            }
        }
    }

    fn descend(&self, visit: &Visit<'_>, look: FolderState) -> Result<Arc<Folder>> {
        let FolderState { scope, folder, children, rules_changed } = look;
        let enter = |Child { name, ignored }| {
            let child = self.visit(Visit {
                prefix: [visit.prefix.as_slice(), &name, b"/"].concat().into(),
                parent: Some(&scope),
                previous: visit.previous.and_then(|previous| previous.child(&name)),
                changes: visit.changes,
                ignored,
                outer_rules_changed: rules_changed,
                depth: visit.depth + 1,
            })?;
            Ok((name, child))
        };
        // Following a watcher's few changes is quicker than waking the pool, or queueing on a busy one.
        let children: Vec<_> = if children.len() < 2 || visit.changes.is_some() && !rules_changed {
            children.into_iter().map(enter).collect::<Result<_>>()?
        } else {
            children.into_par_iter().map(enter).collect::<Result<_>>()?
        };
        Ok(match (folder, visit.previous) {
            (None, Some(previous)) if same_children(&previous.children, &children) => {
                previous.clone()
            }
            (None, Some(previous)) => Arc::new(Folder { children, ..Folder::clone(previous) }),
            (folder, previous) => {
                keep_if_same(previous, Folder { children, ..folder.unwrap_or_default() })
            }
        })
    }

    fn unchanged(&self, visit: &Visit<'_>, previous: &Folder) -> FolderState {
        let child = |(name, child): &(BString, Arc<Folder>)| Child {
            name: name.clone(),
            ignored: child.basis.ignored,
        };
        let children = previous.children.iter().map(child).collect();
        FolderState {
            scope: self.scope(visit, previous.basis.marks),
            folder: None,
            children,
            rules_changed: false,
        }
    }

    fn look(&self, visit: &Visit<'_>) -> io::Result<FolderState> {
        self.checked.fetch_add(1, Relaxed);
        // First the watch, then the look: a change between the two is seen twice, not never.
        if let Some(watcher) = self.watcher {
            watcher.add(&visit.prefix);
        }
        let path = visit
            .prefix
            .strip_suffix(b"/")
            .filter(|path| path.contains(&b'/'))
            .unwrap_or(&visit.prefix);
        let mut directory = Directory::open(&paths::to_path(path))?;
        let entries_stamp = directory.entries_stamp(self.started)?;
        if let Some(look) = self.recheck(visit, &directory, entries_stamp) {
            return Ok(look);
        }

        self.listed.fetch_add(1, Relaxed);
        let entries = Names::read(&mut directory)?;
        let marks = entries.marks();
        let scope = self.scope(visit, marks);
        let rules = self.rules_stamp(visit, &scope, &directory);
        let selection = Selection {
            scope: &scope,
            ignored: visit.ignored && scope.own_checkout().is_none(),
            ignored_files: self.ignored_files,
            previous: visit.previous.map(|previous| &**previous),
            stamp: &|stat| self.stamp(visit, stat),
        };
        let (mut folder, children) = selection.apply(&directory, &entries);
        folder.basis =
            Basis { tree: None, entries: entries_stamp, rules, marks, ignored: visit.ignored };
        if folder.others.iter().any(|(_, other)| listing::is_unreadable(other)) {
            folder.basis.entries = Stamp::UNSURE;
        }
        let same_rules = visit.previous.is_some_and(|previous| {
            previous.basis.rules.vouches_for(rules)
                && (previous.basis.marks, previous.basis.ignored) == (marks, visit.ignored)
        });
        let rules_changed = visit.outer_rules_changed || !same_rules;
        Ok(FolderState { scope, folder: Some(folder), children, rules_changed })
    }

    /// Checks the files of a folder whose entries and rules are as they were. `None` if they are not.
    fn recheck(
        &self,
        visit: &Visit<'_>,
        directory: &Directory,
        entries: Stamp,
    ) -> Option<FolderState> {
        let previous = visit.previous?;
        if visit.outer_rules_changed || !previous.basis.entries.vouches_for(entries) {
            return None;
        }
        let mut look = self.unchanged(visit, previous);
        if !previous.basis.rules.vouches_for(self.rules_stamp(visit, &look.scope, directory)) {
            return None;
        }
        for (at, record) in previous.files.iter().enumerate() {
            let stat =
                directory.stat_of(previous.name(at)).ok().filter(|stat| stat.kind == Kind::File)?;
            let stamp = self.stamp(visit, &stat);
            if record.staged && !record.stamp.is_sure() {
                // Too recent last time to be taken at git's word, but perhaps not now.
                return None;
            }
            if !record.holds_for(stamp) {
                let changed = Record::new(stamp, stat.size, record.listed);
                let folder = look.folder.get_or_insert_with(|| Folder::clone(previous));
                folder.files[at] = Record { name_end: record.name_end, ..changed };
            }
        }
        Some(look)
    }

    fn scope(&self, visit: &Visit<'_>, marks: u8) -> Arc<FolderScope> {
        FolderScope::new(visit.parent, visit.prefix.clone(), marks, self.checkouts)
    }

    fn rules_stamp(&self, visit: &Visit<'_>, scope: &FolderScope, directory: &Directory) -> Stamp {
        let stat = |name: &str| directory.stat_of(name.as_bytes());
        scope.stamp(|name| stat(name).map_or(Stamp::UNSURE, |stat| self.stamp(visit, &stat)))
    }

    fn stamp(&self, visit: &Visit<'_>, stat: &Stat) -> Stamp {
        if stat.links > 1
            && stat.kind == Kind::File
            && let Some(watcher) = self.watcher
        {
            watcher.add_hard_link(&visit.prefix, stat.inode);
        }
        stat.stamp(self.started)
    }
}

/// The previous folder if the new one says nothing new, so that an unchanged tree keeps its identity.
fn keep_if_same(previous: Option<&Arc<Folder>>, new: Folder) -> Arc<Folder> {
    let same_file = |(old, new): (&Record, &Record)| {
        old.holds_for(new.stamp)
            && (old.name_end, old.listed, old.clean, old.staged)
                == (new.name_end, new.listed, new.clean, new.staged)
    };
    let same = previous.filter(|old| {
        (old.basis, &old.names, &old.others) == (new.basis, &new.names, &new.others)
            && old.files.iter().zip(&new.files).all(same_file)
            && same_children(&old.children, &new.children)
    });
    same.map_or_else(|| Arc::new(new), Arc::clone)
}

fn same_children(old: &[(BString, Arc<Folder>)], new: &[(BString, Arc<Folder>)]) -> bool {
    let mut pairs = old.iter().zip(new);
    old.len() == new.len()
        && pairs
            .all(|((old_name, old), (new_name, new))| old_name == new_name && Arc::ptr_eq(old, new))
}

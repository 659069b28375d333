//! Applies the withholding check to whole trees of folders, for a snapshot.

use std::path::Path;
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::rule_set::{Reason, Rules};
use super::{Clearance, CommittedRules, Withholding, judge_file};
use crate::error::Result;
use crate::source::bounds::Bounds;
use crate::source::folder::Folder;
use crate::source::repository::Repository;
use crate::source::snapshot::SnapshotOrigin;
use crate::source::tree_object::Tree;
use crate::source::worktree::may_have_agent_rules;
use crate::source::{Revision, paths};

/// The withheld files and folders of one snapshot.
pub(in crate::source) struct Screening {
    withholding: Withholding,
    /// Sorted, by their paths as the snapshot holds them.
    places: Vec<(BString, Reason)>,
}

/// Withheld files and folders, by absolute path.
type Found = Vec<(BString, Reason)>;

impl Screening {
    /// Each tree comes with the path of its top. It fails if the first is withheld as a whole.
    pub(in crate::source) fn new(
        bounds: &Bounds,
        origin: &SnapshotOrigin,
        trees: &[(BString, Arc<Folder>)],
    ) -> Result<Self> {
        let withholding = Withholding::new(bounds);
        let stored = match origin {
            SnapshotOrigin::Disk { .. } => None,
            SnapshotOrigin::Stored(repository, revision) => Some((&**repository, *revision)),
        };
        let walk = ScreeningWalk { withholding: &withholding, stored };
        let mut found = Found::new();
        for (number, (top, tree)) in trees.iter().enumerate() {
            let top = bounds.absolute(&paths::to_path(top));
            let committed = walk.committed_rules(&top)?;
            if number == 0 {
                withholding.check_folder_under(&committed, &top)?;
            }
            let rules = withholding
                .rules_in(&top)
                .and_then(|on_disk| Ok(on_disk.and(committed.judge_folder(&top)?)));
            match rules {
                Ok(rules) => found.extend(walk.visit(&paths::to_bytes(&top), tree, &rules)),
                Err(reason) => found.push((paths::to_bytes(&top), reason)),
            }
        }
        let name = |path: BString| bounds.name(&paths::to_path(&path));
        let mut places: Vec<_> =
            found.into_iter().map(|(path, reason)| (name(path), reason)).collect();
        places.sort();
        places.dedup_by(|(later, _), (earlier, _)| later == earlier);
        Ok(Self { withholding, places })
    }

    /// The places that the snapshot must leave out, each with the reason.
    pub(in crate::source) fn left_out(&self) -> &[(BString, Reason)] {
        if self.withholding.bounds.unrestricted { &[] } else { &self.places }
    }

    pub(in crate::source) fn clearance(&self, path: &BStr) -> Clearance {
        Clearance::new(self.reason_for(path).cloned(), self.withholding.bounds.unrestricted)
    }

    /// The reason of the withheld place that is or holds this path.
    pub(in crate::source) fn reason_for(&self, path: &BStr) -> Option<&Reason> {
        if self.places.is_empty() {
            return None;
        }
        let mut ends = [0].into_iter().chain(path.find_iter("/")).chain([path.len()]);
        ends.find_map(|end| {
            let found =
                self.places.binary_search_by(|(place, _)| place.as_bstr().cmp(&path[..end]));
            found.ok().map(|index| &self.places[index].1)
        })
    }

    /// Whether the same trees would be screened with the same result now.
    pub(in crate::source) fn is_current(&self) -> bool {
        self.withholding.rule_files.are_current() && self.withholding.tracking.is_current()
    }
}

struct ScreeningWalk<'a> {
    withholding: &'a Withholding,
    /// `None` for the working tree.
    stored: Option<(&'a Repository, Revision)>,
}

impl ScreeningWalk<'_> {
    /// The rules that the commit has in this folder and above it.
    fn committed_rules(&self, folder: &Path) -> Result<CommittedRules> {
        let mut rules = CommittedRules::default();
        let Some((repository, revision)) = self.stored else { return Ok(rules) };
        let Ok(below) = folder.strip_prefix(&repository.top) else { return Ok(rules) };
        let (mut reached, mut tree) = (repository.top.clone(), Tree::of(repository, revision)?);
        for name in below {
            rules = self.withholding.enter_tree(&rules, repository, &reached, tree.bytes());
            let entry = tree
                .entries()?
                .into_iter()
                .find(|entry| entry.filename == name.as_encoded_bytes() && entry.mode.is_tree());
            let Some(id) = entry.map(|entry| entry.oid.to_owned()) else { return Ok(rules) };
            reached.push(name);
            tree = Tree::read(repository, id, name.as_encoded_bytes().as_bstr())?;
        }
        Ok(self.withholding.enter_tree(&rules, repository, &reached, tree.bytes()))
    }

    /// `rules` are those in force in the folder, its own included.
    fn visit(&self, folder_path: &[u8], folder: &Folder, rules: &Rules) -> Found {
        let prefix = paths::as_prefix(folder_path.into());
        let mut found = Found::new();
        let mut path = prefix.clone();
        for (index, record) in folder.files.iter().enumerate() {
            path.truncate(prefix.len());
            path.extend_from_slice(folder.name(index));
            let is_tracked = || match (self.stored, record.listed) {
                (None, None) => false,
                // `git add -N` lists a file with the empty blob, and only the index tells the two apart.
                (None, Some(blob)) if !blob.0.is_empty_blob() => true,
                // A stash holds untracked files, and an old commit may hold one added by mistake.
                _ => self.withholding.tracking.is_tracked(&paths::to_path(&path)),
            };
            if let Err(reason) = judge_file(rules, &path, is_tracked) {
                found.push((path.clone(), reason));
            }
        }
        let enter = |(name, child): &(BString, Arc<Folder>)| {
            let path = BString::from([prefix.as_slice(), name].concat());
            let own_rules = || self.own_rules(&paths::to_path(&path), child, rules);
            match rules.judge_folder(&path).and_then(|()| own_rules()) {
                Ok(rules) => self.visit(&path, child, &rules),
                Err(reason) => vec![(path, reason)],
            }
        };
        if folder.children.len() < 8 {
            found.extend(folder.children.iter().flat_map(enter));
        } else {
            found.par_extend(folder.children.par_iter().flat_map_iter(enter));
        }
        found
    }

    fn own_rules(&self, path: &Path, folder: &Folder, outer: &Rules) -> Result<Rules, Reason> {
        // A listing of the disk tells which folders have rule files. A commit cannot.
        let rule_files = &self.withholding.rule_files;
        if self.stored.is_none()
            && !may_have_agent_rules(folder.basis.marks)
            && rule_files.in_main_worktree(path).is_none()
        {
            return Ok(outer.clone());
        }
        let mut sets = rule_files.in_folder(path)?;
        if let Some((repository, _)) = self.stored {
            let find = |name: &[u8]| {
                let record = match name.split_once_str("/") {
                    Some((child, name)) => folder.child(child)?.file(name),
                    None => folder.file(name),
                };
                record?.listed.map(|blob| blob.0)
            };
            sets.extend(rule_files.in_commit(repository, path, &find)?);
        }
        Ok(outer.with(sets))
    }
}

//! Finds the merge that brought a commit in.

use rustc_hash::FxHashMap;

use super::{Commit, Repository};
use crate::error::Result;
use crate::source::CommitId;

/// How far before the oldest commit of interest the search goes, in case clocks were wrong.
const SKEW_SECONDS: i64 = 7 * 24 * 60 * 60;

impl Repository<'_> {
    /// For each of these ancestors of the tips, the nearest merge on its way in that names a pull
    /// request, else the nearest; `None` for a commit made on a tip's own line.
    pub(crate) fn merges(
        &mut self,
        tips: &[CommitId],
        commits: &[CommitId],
    ) -> Result<Vec<Option<Commit>>> {
        let mut horizon = i64::MAX;
        for &commit in commits {
            horizon = horizon.min(self.node(commit)?.time.saturating_sub(SKEW_SECONDS));
        }
        let bringers = self.bringers(tips, horizon)?;
        let bringer = |commit: &CommitId| bringers.get(commit).copied().flatten();
        let mut merges = Vec::new();
        for commit in commits {
            let mut best: Option<Commit> = None;
            for id in std::iter::successors(bringer(commit), bringer) {
                let merge = self.commit(id)?;
                if merge.pull_request().is_some() {
                    best = Some(merge);
                    break;
                }
                best.get_or_insert(merge);
            }
            merges.push(best);
        }
        Ok(merges)
    }

    /// Gives each commit since the horizon to the first merge that reached it. Lines of first
    /// parents are claimed whole, and then their merges are opened from the oldest on.
    fn bringers(
        &mut self,
        tips: &[CommitId],
        horizon: i64,
    ) -> Result<FxHashMap<CommitId, Option<CommitId>>> {
        let mut bringers = FxHashMap::default();
        let mut lines: Vec<_> = tips.iter().map(|&tip| (tip, None)).collect();
        while let Some((head, merge)) = lines.pop() {
            let mut next = Some(head);
            while let Some(commit) = next.filter(|commit| !bringers.contains_key(commit)) {
                let node = self.node(commit)?;
                if node.time < horizon {
                    break;
                }
                bringers.insert(commit, merge);
                lines.extend(node.parents.iter().skip(1).rev().map(|&side| (side, Some(commit))));
                next = node.parents.first().copied();
            }
        }
        Ok(bringers)
    }
}

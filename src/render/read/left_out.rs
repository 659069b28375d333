//! The closing lines of an answer: how much it left out, and as many of the targets as fit, the
//! rest summed by folder.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::meter::largest;
use crate::render::Budget;
use crate::render::text::counted;

pub(in crate::render) struct LeftOut<'a> {
    noun: &'static str,
    targets: Vec<Cow<'a, str>>,
    failed: usize,
}

impl<'a> LeftOut<'a> {
    pub(in crate::render) fn new(
        noun: &'static str,
        targets: Vec<Cow<'a, str>>,
        failed: usize,
    ) -> Self {
        Self { noun, targets, failed }
    }

    pub(in crate::render) fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.failed == 0
    }

    /// The most telling text that fits, or the counts alone.
    pub(in crate::render) fn text(&self, budget: Budget) -> String {
        if let Some(text) = self.every_name(budget) {
            return text;
        }
        // Names that are too many to list say less than how they are spread.
        let by_folder = (1..=DEEPEST).rev().map(|depth| folders(&self.targets, depth, budget));
        let mut by_folder = by_folder.flatten().filter(|folders| folders.len() > 1);
        if let Some(text) = by_folder
            .find_map(|folders| Some(self.listing(&folders, "")).filter(|text| budget.holds(text)))
        {
            return text;
        }
        let named = |count: usize| {
            self.listing(
                &self.targets[..count],
                &format!(" and {} more", self.targets.len() - count),
            )
        };
        let count = largest(self.targets.len(), |count| count == 0 || budget.holds(&named(count)));
        count.filter(|&count| count > 0).map_or_else(|| self.counts(), named)
    }

    pub(in crate::render) fn every_name(&self, budget: Budget) -> Option<String> {
        if self.targets.is_empty() {
            return Some(self.counts());
        }
        let may_fit = self.targets.len() <= budget.tokens.0;
        may_fit.then(|| self.listing(&self.targets, "")).filter(|text| budget.holds(text))
    }

    /// `497 targets not shown, 3 failed`
    pub(in crate::render) fn counts(&self) -> String {
        let hidden = format!("{} not shown", counted(self.targets.len(), self.noun));
        match (self.targets.len(), self.failed) {
            (0, 0) => String::new(),
            (_, 0) => format!("{hidden}\n"),
            (0, failed) => {
                format!("{} failed; a larger budget says why\n", counted(failed, self.noun))
            }
            (_, failed) => format!("{hidden}, {failed} failed\n"),
        }
    }

    fn listing(&self, names: &[impl AsRef<str>], more: &str) -> String {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        format!("{}: {}{more}\n", self.counts().trim_end(), names.join(", "))
    }
}

/// Folders are summed no deeper than this.
const DEEPEST: usize = 8;

/// The targets in one folder.
struct FolderTargets<'a> {
    folder: &'a str,
    first: &'a str,
    count: usize,
}

/// `src/a/ (12)` for each folder so many levels down, in order of appearance; a target that is alone
/// in its folder, or in none, stands for itself. `None` if they are sure to be too many.
fn folders(targets: &[Cow<'_, str>], depth: usize, budget: Budget) -> Option<Vec<String>> {
    let mut places = FxHashMap::default();
    let mut groups: Vec<FolderTargets<'_>> = Vec::new();
    for target in targets {
        // A quoted path cut short would not read back.
        let folder = match target.match_indices('/').take(depth).last() {
            Some((slash, _)) if !target.contains('"') => &target[..=slash],
            _ => "./",
        };
        let place = *places.entry(folder).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.count += 1,
            None if place * 4 > budget.tokens.0 => return None,
            None => groups.push(FolderTargets { folder, first: target, count: 1 }),
        }
    }
    let name = |FolderTargets { folder, first, count }: FolderTargets<'_>| match count {
        1 => first.to_owned(),
        _ => format!("{folder} ({count})"),
    };
    Some(groups.into_iter().map(name).collect())
}

//! Fits a trace to a budget: totals always, then definitions by priority, then their lines' text.

mod chains;
mod external;
mod gaps;
mod implementers;
mod lines;
mod mermaid;
mod rows;
mod tests_summed;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::search::{Count, Output, blocks_then_counts, counts, definitions_source, total};
use super::text::{counted, harmless};
use super::{Answer, Budget, Outcome, Rows};
use crate::error::{Error, ErrorKind};
use crate::query::constants::Constants;
use crate::query::search::Hits;
use crate::query::trace::{Direction, Group, Node, Trace};
use crate::source::FileId;
pub(crate) use chains::Chained;
use lines::Detail;
pub(crate) use mermaid::Diagram;
use tests_summed::SummedTests;

/// More doubtful sites than this are summed by receiver instead of listed.
const MANY_DOUBTS: usize = 25;

/// The share of the budget that is kept for counts when not every definition can be shown.
const COUNTS_PERCENT: u8 = 15;

pub(crate) struct Traced<'a, 'r> {
    pub(crate) trace: &'a Trace,
    pub(crate) output: Output,
    /// Whether uses in tests are listed however many they are.
    pub(crate) lists_tests: bool,
    pub(crate) constants: Constants<'a, 'r>,
}

impl Answer for Traced<'_, '_> {
    fn text(&self, budget: Budget) -> String {
        let laid_out = match self.output {
            Output::Matches => self.trees(budget),
            Output::Symbols | Output::Files => self.by_file(budget),
        };
        laid_out.unwrap_or_else(|| self.counts_only())
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = rows::of(self.trace);
        let filtered: usize = self.trace.groups.iter().map(|it| it.filtered).sum();
        rows.notes.extend((filtered > 0).then(|| format!("{filtered} outside --in")));
        rows.notes.extend(self.misses().lines().map(str::to_owned));
        rows.notes.extend(gaps::notes(self.trace));
        rows
    }

    fn outcome(&self) -> Outcome {
        let (groups, failures) = (&self.trace.groups, &self.trace.failures);
        // A name that nothing defines is a search without a result; a bad path is an error.
        let is_miss = |(typed, error): &(String, Error)| {
            let names_path = typed.contains('/') || typed.rfind('#').is_some_and(|at| at > 0);
            error.kind == ErrorKind::NotFound && !names_path
        };
        match groups.iter().any(has_results) {
            true if failures.is_empty() => Outcome::Answered,
            false if failures.is_empty() => Outcome::NothingFound,
            _ if groups.is_empty() && failures.iter().all(is_miss) => Outcome::NothingFound,
            _ if groups.is_empty() => Outcome::Failed,
            _ => Outcome::PartlyFailed,
        }
    }
}

fn has_results(group: &Group) -> bool {
    !group.nodes.is_empty() || !group.external.is_empty() || group.filtered > 0
}

impl Traced<'_, '_> {
    fn trees(&self, budget: Budget) -> Option<String> {
        let groups = &self.trace.groups;
        let sums: Vec<bool> = groups.iter().map(sums_doubts).collect();
        let mut order = self.trace.by_priority();
        let tests: Vec<_> = groups.iter().map(|group| self.summed_tests(group)).collect();
        let is_summed = |group: usize, node: usize| {
            tests[group].holds(node) || sums[group] && groups[group].nodes[node].is_doubt()
        };
        order.retain(|&(group, node)| !is_summed(group, node));
        // The first steps each add a definition, and the rest each add one's text.
        let layout = |headed: usize, steps: usize| {
            let mut details: Vec<_> =
                groups.iter().map(|it| vec![Detail::Hidden; it.nodes.len()]).collect();
            let detailed = steps.saturating_sub(order.len());
            for (place, &(group, node)) in order.iter().enumerate().take(steps) {
                details[group][node] = if place < detailed { Detail::Full } else { Detail::Brief };
            }
            let mut text = self.opening();
            let mut hidden = Vec::new();
            for (place, (index, group)) in
                groups.iter().enumerate().filter(|(_, it)| has_results(it)).enumerate()
            {
                let is_hidden = |&node: &usize| {
                    place >= headed
                        || (details[index][node] == Detail::Hidden && !is_summed(index, node))
                };
                let hidden_places = (0..group.nodes.len()).filter(is_hidden);
                hidden.extend(hidden_places.map(|node| &group.nodes[node]));
                if place < headed {
                    lines::push_group(&mut text, self.trace, group, &details[index], sums[index]);
                    text += &tests[index].line(&self.trace.snapshot);
                }
            }
            (text + &self.closing(), hidden)
        };
        let note = |hidden: &[&Node]| match hidden {
            [] => String::new(),
            _ => format!(
                "not shown: {}; narrow the paths (--in) or raise the budget\n",
                total(&self.files(hidden.iter().copied()), "site")
            ),
        };
        let noted = |headed, steps| {
            let (text, hidden) = layout(headed, steps);
            text + &note(&hidden)
        };
        // No definition costs under four tokens, so more than this need not be tried.
        let could_all_fit = order.len() <= budget.tokens.0 / 4;
        if could_all_fit && budget.holds(&noted(usize::MAX, order.len())) {
            return Some(
                budget.largest(order.len(), |more| noted(usize::MAX, order.len() + more))?.1,
            );
        }
        let room = budget.share(100 - COUNTS_PERCENT);
        let (mut headed, _) =
            room.share(50).largest(groups.len(), |headed| noted(headed, 0)).unwrap_or_default();
        headed = headed.max(1);
        let (steps, _) =
            room.largest(order.len().min(budget.tokens.0 / 4), |steps| noted(headed, steps))?;
        let (text, hidden) = layout(headed, steps);
        let text = text + &note(&hidden);
        let rest = counts(&self.files(hidden.into_iter()), budget.less(&text));
        Some(text + &rest)
    }

    fn by_file(&self, budget: Budget) -> Option<String> {
        let groups = || self.trace.groups.iter().filter(|it| has_results(it));
        let mut head = self.opening();
        let mut listed: Vec<(&Group, &Node)> = Vec::new();
        for group in groups() {
            let tests = self.summed_tests(group);
            head += &lines::totals(self.trace, group);
            head += &tests.line(&self.trace.snapshot);
            let nodes = group.nodes.iter().enumerate().filter(|&(place, _)| !tests.holds(place));
            listed.extend(nodes.map(|(_, node)| (group, node)));
        }
        head += &self.closing();
        let room = budget.holds(&head).then(|| budget.less(&head))?;
        let files = self.files(listed.iter().map(|&(_, node)| node));
        if self.output == Output::Files {
            return Some(head + &counts(&files, room));
        }
        let block = |place: usize, room| {
            let file = self.trace.snapshot.find(files[place].0)?;
            let own = listed.iter().filter(|(_, node)| node.file == file);
            let mut lines: Vec<u32> =
                own.flat_map(|(group, node)| lines::own_lines(group, node)).collect();
            lines.sort_unstable();
            lines.dedup();
            let mut hits = Hits::at(self.trace.documents.get(&file)?.clone(), lines);
            hits.find_constants(&self.constants).ok()?;
            definitions_source(&hits, room)
        };
        Some(head + &blocks_then_counts(&files, "site", room, block).0)
    }

    fn summed_tests(&self, group: &Group) -> SummedTests {
        if self.lists_tests || self.output == Output::Files {
            SummedTests::none(group)
        } else {
            SummedTests::of(group)
        }
    }

    /// The nodes' files in the order in which they come, source first, with their counts.
    fn files<'n>(&self, nodes: impl Iterator<Item = &'n Node>) -> Vec<Count<'_>> {
        let mut files: BTreeMap<FileId, ((bool, usize), usize)> = BTreeMap::new();
        let mut seen = FxHashSet::default();
        for (place, node) in nodes.enumerate() {
            let new = node.hits.iter().filter(|it| seen.insert((node.file, it.spot))).count();
            files.entry(node.file).or_insert(((node.is_test, place), 0)).1 += new;
        }
        let mut files: Vec<_> = files.into_iter().collect();
        files.sort_by_key(|(_, (order, _))| *order);
        files
            .into_iter()
            .map(|(file, (_, count))| (self.trace.snapshot.path(file), count))
            .collect()
    }

    /// Totals over all groups, when there are several.
    fn opening(&self) -> String {
        let found: Vec<_> = self.trace.groups.iter().filter(|it| has_results(it)).collect();
        if found.len() < 2 {
            return String::new();
        }
        format!(
            "{}: {}\n",
            counted(found.len(), "definition"),
            lines::tally(found.iter().flat_map(|it| &it.nodes))
        )
    }

    fn closing(&self) -> String {
        let gaps: String = gaps::lines(self.trace).into_iter().map(|line| line + "\n").collect();
        self.misses() + &gaps
    }

    /// The definitions without results, and the symbols that failed.
    fn misses(&self) -> String {
        let idle: Vec<_> = self.trace.groups.iter().filter(|it| !has_results(it)).collect();
        let mut text = String::new();
        if let Some(first) = idle.first() {
            let targets: Vec<_> = idle
                .iter()
                .take(8)
                .map(|it| lines::target(&self.trace.snapshot, &it.subject))
                .collect();
            let more = Some(idle.len() - targets.len()).filter(|more| *more > 0);
            let more = more.map_or(String::new(), |more| format!(" and {more} more"));
            let is_unused =
                idle.len() == self.trace.groups.len() && gaps::is_all_listed(self.trace);
            let next = if is_unused { "; no other line spells the name" } else { "" };
            let (noun, targets) = (lines::noun(first.direction), targets.join(", "));
            text = format!("no {noun} of {targets}{more}{next}\n");
        }
        text.extend(
            self.trace
                .failures
                .iter()
                .map(|(_, error)| format!("{}\n", harmless(&error.to_string()))),
        );
        text
    }

    fn counts_only(&self) -> String {
        let Trace { groups, failures, .. } = self.trace;
        match &failures[..] {
            [_] if groups.is_empty() => self.closing(),
            _ => {
                let failed = if failures.is_empty() {
                    String::new()
                } else {
                    format!(", {} failed", failures.len())
                };
                let tally = lines::tally(groups.iter().flat_map(|it| &it.nodes));
                format!(
                    "{}{failed}: {tally}; not shown, raise the budget\n",
                    counted(groups.len(), "definition")
                )
            }
        }
    }
}

fn sums_doubts(group: &Group) -> bool {
    let doubts = group
        .nodes
        .iter()
        .flat_map(|it| &it.hits)
        .filter(|it| it.is_doubt() && it.receiver.is_some());
    group.direction != Direction::Callees && doubts.count() > MANY_DOUBTS
}

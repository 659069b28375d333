//! Fits a trace to a budget: totals always, then definitions by priority, then their lines' text.

mod chains;
mod external;
mod gaps;
mod implementers;
mod lines;
mod mermaid;
mod omissions;
mod rows;
mod tests_summed;

use rustc_hash::{FxHashMap, FxHashSet};

use super::search::{Count, Output, blocks_then_counts, counts, definitions_source, total};
use super::text::counted;
use super::{Answer, Budget, Outcome, Rows};
use crate::query::resolve::Cut;
use crate::query::search::Hits;
use crate::query::trace::{Direction, Group, Node, Trace};
use crate::source::FileId;
pub(crate) use chains::Chained;
use lines::Detail;
pub(crate) use mermaid::Diagram;
use tests_summed::SummedTests;

/// More doubtful sites than this are summed by receiver instead of listed.
const MANY_DOUBTS: usize = 25;

/// The most definitions without results that are named.
const MAX_IDLE_NAMED: usize = 8;

/// The share of the budget that is kept for counts when not every definition can be shown.
const COUNTS_PERCENT: u8 = 15;

pub(crate) struct Traced<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) output: Output,
    /// Whether uses in tests are listed however many they are.
    pub(crate) lists_tests: bool,
    /// For `Output::Symbols`: the first few of `hits_by_file`, with their constants.
    pub(crate) hits: Vec<Hits>,
}

impl Answer for Traced<'_> {
    fn text(&self, budget: Budget) -> String {
        let laid_out = match self.output {
            Output::Matches => self.trees(budget),
            Output::Symbols | Output::Files => self.by_file(budget),
        };
        laid_out.unwrap_or_else(|| self.counts_only())
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = rows::of(self.trace);
        let filtered: usize = self.trace.groups.iter().map(|group| group.filtered).sum();
        if filtered > 0 {
            rows.notes.push(format!("{filtered} outside --in"));
        }
        rows.notes.extend(self.misses().lines().map(str::to_owned));
        rows.notes.extend(gaps::notes(self.trace));
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.trace.groups.iter().any(has_results) {
            Outcome::Answered
        } else {
            Outcome::NothingFound
        }
    }
}

fn has_results(group: &Group) -> bool {
    !group.nodes.is_empty() || !group.external.is_empty() || group.filtered > 0
}

impl Traced<'_> {
    fn trees(&self, budget: Budget) -> Option<String> {
        let groups = &self.trace.groups;
        let sums: Vec<bool> = groups.iter().map(sums_doubts).collect();
        let mut order = self.trace.by_priority();
        let tests: Vec<_> = groups.iter().map(|group| self.summed_tests(group)).collect();
        let is_summed = |group: usize, node: usize| {
            tests[group].holds(node) || sums[group] && groups[group].nodes[node].is_doubt()
        };
        order.retain(|&(group, node)| !is_summed(group, node));
        let (opening, closing) = (self.opening(), self.closing());
        // The first steps each add a definition, and the rest each add one's text.
        let layout = |headed: usize, steps: usize| {
            let mut details: Vec<_> =
                groups.iter().map(|group| vec![Detail::Hidden; group.nodes.len()]).collect();
            let detailed = steps.saturating_sub(order.len());
            for (place, &(group, node)) in order.iter().enumerate().take(steps) {
                details[group][node] = if place < detailed { Detail::Full } else { Detail::Brief };
            }
            let mut text = opening.clone();
            let mut hidden = Vec::new();
            for (place, (index, group)) in
                groups.iter().enumerate().filter(|(_, group)| has_results(group)).enumerate()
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
            (text + &closing, hidden)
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
        let (mut headed, _) = room
            .share(50)
            .largest(groups.len().min(budget.tokens.0 / 8), |headed| noted(headed, 0))
            .unwrap_or_default();
        headed = headed.max(1);
        let (steps, _) =
            room.largest(order.len().min(budget.tokens.0 / 4), |steps| noted(headed, steps))?;
        let (text, hidden) = layout(headed, steps);
        let text = text + &note(&hidden);
        let rest = counts(&self.files(hidden.into_iter()), budget.less(&text));
        Some(text + &rest)
    }

    fn by_file(&self, budget: Budget) -> Option<String> {
        let groups = || self.trace.groups.iter().filter(|group| has_results(group));
        let mut head = self.opening();
        for group in groups() {
            let tests = self.summed_tests(group);
            head += &lines::totals(self.trace, group);
            head += &tests.line(&self.trace.snapshot);
        }
        head += &self.closing();
        let room = budget.holds(&head).then(|| budget.less(&head))?;
        let files = self.files(self.listed_nodes().into_iter().map(|(_, node)| node));
        if self.output == Output::Files {
            return Some(head + &counts(&files, room));
        }
        let block = |place: usize, room| definitions_source(self.hits.get(place)?, room);
        Some(head + &blocks_then_counts(&files, "site", room, block).0)
    }

    /// The listed sites of each file, in the order in which files are shown. It ends at the first
    /// file whose text was not read.
    pub(crate) fn hits_by_file(&self) -> impl Iterator<Item = Hits> {
        let listed = self.listed_nodes();
        let files = self.files(listed.iter().map(|&(_, node)| node));
        files.into_iter().map_while(move |(path, _)| {
            let file = self.trace.snapshot.find(path)?;
            let own = listed.iter().filter(|(_, node)| node.file == file);
            let mut lines: Vec<u32> =
                own.flat_map(|(group, node)| lines::own_lines(group, node)).collect();
            lines.sort_unstable();
            lines.dedup();
            Some(Hits::at(self.trace.documents.get(&file)?.clone(), lines))
        })
    }

    /// Every node with its group, less those in tests that are only summed.
    fn listed_nodes(&self) -> Vec<(&Group, &Node)> {
        let mut listed = Vec::new();
        for group in self.trace.groups.iter().filter(|group| has_results(group)) {
            let tests = self.summed_tests(group);
            let nodes = group.nodes.iter().enumerate().filter(|&(place, _)| !tests.holds(place));
            listed.extend(nodes.map(|(_, node)| (group, node)));
        }
        listed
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
        struct FileTally {
            is_test: bool,
            first_place: usize,
            sites: usize,
        }
        let mut files: FxHashMap<FileId, FileTally> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for (place, node) in nodes.enumerate() {
            let new = node.hits.iter().filter(|hit| seen.insert((node.file, hit.identity))).count();
            let first = FileTally { is_test: node.is_test, first_place: place, sites: 0 };
            files.entry(node.file).or_insert(first).sites += new;
        }
        let mut files: Vec<_> = files.into_iter().collect();
        files.sort_by_key(|(_, tally)| (tally.is_test, tally.first_place));
        let snapshot = &self.trace.snapshot;
        files.into_iter().map(|(file, tally)| (snapshot.path(file), tally.sites)).collect()
    }

    /// Totals over all groups, when there are several.
    fn opening(&self) -> String {
        let found = self.trace.groups.iter().filter(|group| has_results(group)).count();
        if found < 2 {
            return String::new();
        }
        format!("{}: {}\n", counted(found, "definition"), self.grand_total())
    }

    fn grand_total(&self) -> String {
        let Trace { groups, omissions, .. } = self.trace;
        // Here each site counts once, so it does not matter under which definition it is listed.
        let is_partial = omissions.untraced + omissions.unfollowed > 0
            || omissions.shortfalls.iter().any(|shortfall| matches!(shortfall.cut, Cut::Files(_)));
        let tally = lines::tally(groups.iter().flat_map(|group| &group.nodes));
        format!("{}{tally}", lines::at_least(is_partial))
    }

    fn closing(&self) -> String {
        let gaps: String = gaps::lines(self.trace).into_iter().map(|line| line + "\n").collect();
        self.misses() + &gaps
    }

    /// The definitions without results.
    fn misses(&self) -> String {
        let Trace { groups, snapshot, omissions, .. } = self.trace;
        let idle: Vec<_> = groups.iter().filter(|group| !has_results(group)).collect();
        let mut text = String::new();
        if let Some(first) = idle.first() {
            let named = idle.iter().take(MAX_IDLE_NAMED);
            let targets: Vec<_> =
                named.map(|group| lines::target(snapshot, &group.subject)).collect();
            let is_partial = omissions.untraced > 0 || idle.iter().any(|group| group.is_partial);
            let found = if is_partial { " found" } else { "" };
            text = format!("no {}{found} of {}", lines::noun(first.direction), targets.join(", "));
            if idle.len() > targets.len() {
                text += &format!(" and {} more", idle.len() - targets.len());
            }
            if idle.len() == groups.len() && gaps::is_all_listed(self.trace) {
                text += "; no other line spells the name";
            }
            text.push('\n');
        }
        text
    }

    fn counts_only(&self) -> String {
        let definitions = counted(self.trace.groups.len(), "definition");
        format!("{definitions}: {}; not shown, raise the budget\n", self.grand_total())
    }
}

fn sums_doubts(group: &Group) -> bool {
    let hits = group.nodes.iter().flat_map(|node| &node.hits);
    let doubts = hits.filter(|hit| hit.is_doubt() && hit.receiver.is_some());
    group.direction != Direction::Callees && doubts.count() > MANY_DOUBTS
}

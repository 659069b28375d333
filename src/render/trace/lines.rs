//! The lines of one definition's tree.
//!
//! ```text
//! callers of shop/tax.py#rate [4-9]: 3 (2 source, 1 test; 2 certain, 1 possible)
//! ==> shop/cart.py
//! [31-58] Cart.total
//! 40<tab>tax = rate(self.region)
//!   shop/views.py#checkout [12-30]: 18
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::facts::Usage;
use crate::query::target::{Symbol, spelled_out};
use crate::query::trace::{Branch, Direction, Group, Hit, Node, Trace};
use crate::render::text::{counted, harmless, window};
use crate::source::{Snapshot, Text, display_path};

/// The most characters shown of a site's line, or of a signature.
pub(super) const LINE_LIMIT: usize = 200;

/// The most receivers or line numbers that one line lists.
const LIST_LIMIT: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Hidden,
    /// Names and line numbers.
    Brief,
    /// With the text of its sites, or its signature.
    Full,
}

pub(super) fn push_group(
    text: &mut String,
    trace: &Trace,
    group: &Group,
    details: &[Detail],
    sums_doubts: bool,
) {
    *text += &totals(trace, group);
    if group.direction == Direction::Impls {
        return super::implementers::push(text, trace, group, details);
    }
    let lists_sites = group.direction.lists_uses();
    // The file whose path the lines above have named.
    let mut file = if lists_sites { None } else { Some(group.subject.file) };
    let deepest = group.nodes.iter().map(|node| node.depth).max().unwrap_or(1);
    for (node, detail) in group.nodes.iter().zip(details) {
        if *detail == Detail::Hidden {
            continue;
        }
        if lists_sites && node.depth == 1 && file.replace(node.file) != Some(node.file) {
            let _ = writeln!(text, "==> {}", display_path(trace.snapshot.path(node.file)));
        }
        let is_path_known = match node.depth {
            1 => file == Some(node.file),
            _ => node.other.file == node.file && node.parent.is_some(),
        };
        let place = place(&trace.snapshot, node, is_path_known);
        let source = if *detail == Detail::Full {
            trace.documents.get(&node.file).and_then(|document| document.content.text())
        } else {
            None
        };
        let indent = "  ".repeat(usize::from(node.depth) - 1);
        let branch = match node.branch {
            Branch::Repeat => " (seen)",
            Branch::Partial => " (partly followed)",
            // Where a whole level is missing, the closing note says enough.
            Branch::Unfollowed if node.depth < deepest => " (not followed)",
            Branch::Unfollowed | Branch::Whole => "",
        };
        let hits: Vec<_> =
            node.hits.iter().filter(|hit| !(sums_doubts && hit.is_doubt())).collect();
        match source {
            _ if group.direction == Direction::Callees => {
                let rivals = hits.iter().map(|hit| hit.rivals).min().filter(|rivals| *rivals > 1);
                let rivals = rivals.map_or(String::new(), |rivals| format!(" (1 of {rivals})"));
                let signature = source.map_or(String::new(), |source| signature(node, source));
                let numbers = numbers(&hits, group);
                let _ = writeln!(text, "{indent}{numbers}\t{place}{rivals}{branch}{signature}");
            }
            Some(source) if node.depth == 1 => {
                if node.id.is_some() || group.nodes.len() > 1 {
                    let _ = writeln!(text, "{place}{branch}");
                }
                push_sites(text, &hits, group, source);
            }
            _ => {
                let _ = writeln!(text, "{indent}{place}{branch}: {}", numbers(&hits, group));
            }
        }
    }
    if sums_doubts {
        *text += &doubts_by_receiver(group);
    }
    text.push_str(&super::external::lines(group));
}

/// A definition goes without its path only under a line that has named that path.
fn place(snapshot: &Snapshot, node: &Node, is_path_known: bool) -> String {
    match node.symbol() {
        Some(symbol) if is_path_known => {
            let name = symbol.facts.qualified(symbol.id);
            format!("[{}] {}", symbol.definition().lines, harmless(&name))
        }
        Some(symbol) => format!("{} [{}]", target(snapshot, &symbol), symbol.definition().lines),
        None if is_path_known => "top level".to_owned(),
        None => display_path(snapshot.path(node.file)).into_owned(),
    }
}

fn signature(node: &Node, source: &Text) -> String {
    let Some(id) = node.id else { return String::new() };
    format!(": {}", window(&node.facts.signature(id, source.as_str()), 0, LINE_LIMIT))
}

/// Each line that holds a site, once.
fn push_sites(text: &mut String, hits: &[&Hit], group: &Group, source: &Text) {
    for on_line in hits.chunk_by(|one, next| one.line == next.line) {
        let (hit, line) = (on_line[0], source.line(on_line[0].line).trim());
        let shown = window(line, line.find(group.subject.name()).unwrap_or(0), LINE_LIMIT);
        let _ = writeln!(text, "{}{}\t{shown}{}", hit.line, mark(hit), label(hit, group));
    }
}

fn doubts_by_receiver(group: &Group) -> String {
    let mut receivers: BTreeMap<&str, usize> = BTreeMap::new();
    for hit in group.nodes.iter().flat_map(|node| &node.hits).filter(|hit| hit.is_doubt()) {
        *receivers.entry(hit.receiver.as_deref().unwrap_or("(none)")).or_default() += 1;
    }
    let listed =
        commonest(receivers.into_iter(), LIST_LIMIT, |name, count| format!("{name} {count}"));
    format!("? by receiver: {listed}; narrow the paths (--in) to list them\n")
}

pub(super) fn totals(trace: &Trace, group: &Group) -> String {
    let subject = &group.subject;
    let is_own = |node: &&Node| node.depth == 1 || group.direction == Direction::Impls;
    let mut line = format!(
        "{} of {} [{}]: {}{}",
        noun(group.direction),
        target(&trace.snapshot, subject),
        subject.definition().lines,
        at_least(group.is_partial),
        tally(group.nodes.iter().filter(is_own)),
    );
    let deeper: usize =
        group.nodes.iter().filter(|node| !is_own(node)).map(|node| node.hits.len()).sum();
    let is_partial_below = group.is_partial_below();
    if deeper > 0 {
        let _ = write!(line, ", {}{deeper} deeper", at_least(is_partial_below));
    }
    if group.filtered > 0 {
        let bound = at_least(is_partial_below || group.may_filter_more);
        let _ = write!(line, ", {bound}{} outside the paths (--in)", group.filtered);
    }
    line + "\n"
}

/// What stands before a count that may be too low.
pub(super) fn at_least(is_partial: bool) -> &'static str {
    if is_partial { "at least " } else { "" }
}

/// `3 (2 source, 1 test; 2 certain, 1 possible)`, or in the usual case `3 (all source; all certain)`.
pub(super) fn tally<'a>(nodes: impl Iterator<Item = &'a Node>) -> String {
    struct Counted {
        is_test: bool,
        certain: bool,
    }
    // A site counts once, however many definitions it may be of.
    let mut sites = FxHashMap::default();
    for node in nodes {
        for hit in &node.hits {
            let new = Counted { is_test: node.is_test, certain: false };
            sites.entry(hit.identity).or_insert(new).certain |= hit.certain;
        }
    }
    let all = sites.len();
    let tests = sites.values().filter(|site| site.is_test).count();
    let certain = sites.values().filter(|site| site.certain).count();
    let place = match tests {
        0 => "all source".to_owned(),
        _ => format!("{} source, {}", all - tests, counted(tests, "test")),
    };
    match all - certain {
        _ if all == 0 => "0".to_owned(),
        0 => format!("{all} ({place}; all certain)"),
        possible => format!("{all} ({place}; {certain} certain, {possible} possible)"),
    }
}

pub(super) fn noun(direction: Direction) -> &'static str {
    match direction {
        Direction::Callers => "callers",
        Direction::Callees => "callees",
        Direction::Refs => "references",
        Direction::Impls => "implementations",
    }
}

pub(super) fn target(snapshot: &Snapshot, symbol: &Symbol) -> String {
    format!("{}{}", display_path(snapshot.path(symbol.file)), spelled_out(&symbol.facts, symbol.id))
}

/// The lines of a node's own file that it was found for.
pub(super) fn own_lines(group: &Group, node: &Node) -> Vec<u32> {
    if group.direction == Direction::Callees
        && let Some(id) = node.id
    {
        return vec![node.facts.definition(id).line];
    }
    node.hits.iter().map(|hit| hit.line).collect()
}

/// `12,40?, 77 (as value)`: neighbours with one label share it.
fn numbers(hits: &[&Hit], group: &Group) -> String {
    #[derive(PartialEq)]
    struct Numbered {
        number: String,
        label: String,
    }
    let numbered = |hit: &&Hit| Numbered {
        number: format!("{}{}", hit.line, mark(hit)),
        label: label(hit, group),
    };
    let mut all: Vec<_> = hits.iter().map(numbered).collect();
    all.dedup();
    let more = all.len().saturating_sub(LIST_LIMIT);
    all.truncate(LIST_LIMIT);
    let mut runs = Vec::new();
    for run in all.chunk_by(|one, next| one.label == next.label) {
        let numbers: Vec<_> = run.iter().map(|site| site.number.as_str()).collect();
        runs.push(numbers.join(",") + &run[0].label);
    }
    let listed = runs.join(", ");
    if more > 0 { format!("{listed} +{more}") } else { listed }
}

fn mark(hit: &Hit) -> &'static str {
    if hit.certain { "" } else { "?" }
}

fn label(hit: &Hit, group: &Group) -> String {
    let is_passed = hit.usage == Usage::Value
        && (group.direction == Direction::Callees || group.subject.definition().kind.is_callable());
    let via =
        hit.via.as_ref().map(|base| format!(" (via {})", harmless(&base.facts.qualified(base.id))));
    format!("{}{}", via.unwrap_or_default(), if is_passed { " (as value)" } else { "" })
}

pub(super) fn commonest<'a>(
    names: impl Iterator<Item = (&'a str, usize)>,
    most: usize,
    spell: fn(&str, usize) -> String,
) -> String {
    let mut names: Vec<_> = names.collect();
    names.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let listed: Vec<_> =
        names.iter().take(most).map(|(name, count)| spell(&window(name, 0, 40), *count)).collect();
    let more = Some(names.len() - listed.len()).filter(|more| *more > 0);
    listed.join(", ") + &more.map_or(String::new(), |more| format!(" and {more} more"))
}

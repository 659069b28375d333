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
use crate::query::trace::{Direction, Group, Hit, Node, Trace};
use crate::render::text::{counted, harmless, window};
use crate::source::{Snapshot, display_path};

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
    let lists_sites = matches!(group.direction, Direction::Callers | Direction::Refs);
    let mut file = (!lists_sites).then_some(group.subject.file);
    for (node, detail) in group.nodes.iter().zip(details).filter(|(_, it)| **it != Detail::Hidden) {
        let path = trace.snapshot.path(node.file);
        if lists_sites && node.depth == 1 && file.replace(node.file) != Some(node.file) {
            let _ = writeln!(text, "==> {}", display_path(path));
        }
        // A definition goes without its path only under a line that has named that path.
        let is_below = if node.depth == 1 {
            file == Some(node.file)
        } else {
            node.other.file == node.file && node.parent.is_some()
        };
        let place = match (node.symbol(), is_below) {
            (Some(it), true) => {
                format!("[{}] {}", it.definition().lines, harmless(&it.facts.qualified(it.id)))
            }
            (Some(it), false) => {
                format!("{} [{}]", target(&trace.snapshot, &it), it.definition().lines)
            }
            (None, true) => "top level".to_owned(),
            (None, false) => display_path(path).into_owned(),
        };
        let source = trace
            .documents
            .get(&node.file)
            .and_then(|it| it.content.text())
            .filter(|_| *detail == Detail::Full);
        let signature =
            source.zip(node.id).map(|(source, id)| node.facts.signature(id, source.as_str()));
        let signature =
            signature.map_or(String::new(), |it| format!(": {}", window(&it, 0, LINE_LIMIT)));
        let (indent, repeat) =
            ("  ".repeat(usize::from(node.depth) - 1), if node.is_repeat { " (seen)" } else { "" });
        let hits: Vec<_> = node.hits.iter().filter(|it| !(sums_doubts && it.is_doubt())).collect();
        let _ = match (group.direction, source) {
            (Direction::Callees, _) => {
                let rivals = hits.iter().map(|it| it.rivals).min().filter(|rivals| *rivals > 1);
                let rivals = rivals.map_or(String::new(), |rivals| format!(" (1 of {rivals})"));
                writeln!(
                    text,
                    "{indent}{}\t{place}{rivals}{repeat}{signature}",
                    numbers(&hits, group)
                )
            }
            (_, Some(source)) if node.depth == 1 => {
                text.extend(
                    (node.id.is_some() || group.nodes.len() > 1)
                        .then(|| format!("{place}{repeat}\n")),
                );
                for same in hits.chunk_by(|a, b| a.line == b.line) {
                    let (hit, line) = (same[0], source.line(same[0].line).trim());
                    let shown =
                        window(line, line.find(group.subject.name()).unwrap_or(0), LINE_LIMIT);
                    let _ =
                        writeln!(text, "{}{}\t{shown}{}", hit.line, mark(hit), label(hit, group));
                }
                Ok(())
            }
            _ => writeln!(text, "{indent}{place}{repeat}: {}", numbers(&hits, group)),
        };
    }
    if sums_doubts {
        let mut receivers: BTreeMap<&str, usize> = BTreeMap::new();
        for hit in group.nodes.iter().flat_map(|it| &it.hits).filter(|it| it.is_doubt()) {
            *receivers.entry(hit.receiver.as_deref().unwrap_or("(none)")).or_default() += 1;
        }
        let listed =
            commonest(receivers.into_iter(), LIST_LIMIT, |name, count| format!("{name} {count}"));
        let _ = writeln!(text, "? by receiver: {listed}; narrow the paths (--in) to list them");
    }
    text.push_str(&super::external::lines(group));
}

pub(super) fn totals(trace: &Trace, group: &Group) -> String {
    let subject = &group.subject;
    let mut line = format!(
        "{} of {} [{}]: ",
        noun(group.direction),
        target(&trace.snapshot, subject),
        subject.definition().lines
    );
    let is_own = |node: &&Node| node.depth == 1 || group.direction == Direction::Impls;
    line += &tally(group.nodes.iter().filter(is_own));
    let deeper = group.nodes.iter().filter(|it| !is_own(it)).map(|it| it.hits.len()).sum::<usize>();
    for (count, what) in [(deeper, "deeper"), (group.filtered, "outside the paths (--in)")] {
        line.extend((count > 0).then(|| format!(", {count} {what}")));
    }
    line + "\n"
}

/// `3 (2 source, 1 test; 2 certain, 1 possible)`, or in the usual case `3 (all source; all certain)`.
pub(super) fn tally<'a>(nodes: impl Iterator<Item = &'a Node>) -> String {
    // A site counts once, however many definitions it may be of.
    let mut sites: FxHashMap<_, (bool, bool)> = FxHashMap::default();
    for node in nodes {
        for hit in &node.hits {
            sites.entry(hit.spot).or_insert((node.is_test, false)).1 |= hit.certain;
        }
    }
    let all = sites.len();
    let tests = sites.values().filter(|(is_test, _)| *is_test).count();
    let certain = sites.values().filter(|(_, certain)| *certain).count();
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
    match node.id.filter(|_| group.direction == Direction::Callees) {
        Some(id) => vec![node.facts.definition(id).line],
        None => node.hits.iter().map(|it| it.line).collect(),
    }
}

fn numbers(hits: &[&Hit], group: &Group) -> String {
    let mut all: Vec<_> =
        hits.iter().map(|it| (format!("{}{}", it.line, mark(it)), label(it, group))).collect();
    all.dedup();
    let more = all.len().saturating_sub(LIST_LIMIT);
    all.truncate(LIST_LIMIT);
    let alike = |run: &[(String, String)]| {
        run.iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join(",") + &run[0].1
    };
    let listed = all.chunk_by(|a, b| a.1 == b.1).map(alike).collect::<Vec<_>>().join(", ");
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

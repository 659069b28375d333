//! The list of a file's changed symbols, with the callers and tests that each puts at risk.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{pieces, words};
use crate::query::changes::{Caller, Change, FileChange, Move, Reach, SymbolChange};
use crate::render::text::{counted, window};
use crate::source::display_path;

/// Two signatures up to this long together are shown whole.
const SHORT_SIGNATURES: usize = 90;

const MOST_CALLERS: usize = 10;

const MOST_UNTESTED: usize = 3;

/// One line of the list. Members that were added, removed or moved with a symbol are part of its line.
pub(super) struct SymbolLine {
    pub(super) change: Change,
    pub(super) private: bool,
    pub(super) detailed: String,
    /// The name alone, for a list grouped by change.
    pub(super) brief: String,
    /// It says only that a body changed, as the heading of one of the file's hunks does.
    pub(super) repeats_hunk: bool,
}

/// Public symbols first, each kind in source order.
pub(super) fn of(file: &FileChange) -> Vec<SymbolLine> {
    let mut members = vec![Vec::new(); file.symbols.len()];
    for change in &file.symbols {
        let outermost = std::iter::successors(change.within, |&at| file.symbols[at].within).last();
        if let Some((outermost, symbol)) = outermost.zip(change.symbol.as_ref())
            && (symbol.kind.is_callable() || symbol.kind.is_type())
        {
            members[outermost].push(change);
        }
    }
    // Of a move within the file, the line of its arrival says all.
    let stays = |change: &SymbolChange| matches!(&change.moved, Some(Move::To(place)) if place.path == file.path);
    let heads = file
        .symbols
        .iter()
        .zip(&members)
        .filter(|(change, _)| change.within.is_none() && !stays(change));
    let headed: FxHashSet<&String> = file.hunks.iter().flat_map(pieces::headed_labels).collect();
    let mut listed: Vec<_> =
        heads.map(|(change, members)| (change, entry(file, change, members, &headed))).collect();
    listed.sort_by_key(|(change, entry)| {
        (entry.private, change.symbol.as_ref().map_or(u32::MAX, |symbol| symbol.lines.start))
    });
    listed.into_iter().map(|(_, entry)| entry).collect()
}

/// `headed` holds the names in the headings of the file's hunks.
fn entry(
    file: &FileChange,
    change: &SymbolChange,
    members: &[&SymbolChange],
    headed: &FxHashSet<&String>,
) -> SymbolLine {
    let is_plain = change.change == Change::Body
        && change.was.is_none()
        && change.moved.is_none()
        && change.callers.is_empty();
    let Some(symbol) = &change.symbol else {
        let brief = "(outside symbols)".to_owned();
        let detailed = format!("{brief}: {}\n", phrase(change.change));
        return SymbolLine {
            change: change.change,
            private: true,
            detailed,
            brief,
            repeats_hunk: is_plain,
        };
    };
    let name = name(&symbol.qualified);
    let is_gone = change.change == Change::Removed || matches!(change.moved, Some(Move::To(_)));
    let mut detailed = format!("{name} [{}{}]: ", if is_gone { "was " } else { "" }, symbol.lines);
    detailed.push_str(&what(file, change));
    if let Some(was) = &change.was {
        let _ = write!(detailed, ": {}", signatures(was, &symbol.signature));
    }
    let mut brief = name;
    let inner = members.iter().filter_map(|member| member.symbol.as_ref());
    let inner: Vec<_> = inner
        .map(|member| member.qualified.strip_prefix(&symbol.qualified).unwrap_or(&member.qualified))
        .map(|name| window(name, 0, 120))
        .collect();
    if !inner.is_empty() && !matches!(change.moved, Some(Move::To(_))) {
        let _ = write!(detailed, ", with {}", inner.join(" "));
        let _ = write!(brief, " ({})", inner.join(" "));
    }
    detailed.push('\n');
    let at_risk = [change].into_iter().chain(members.iter().copied());
    let at_risk: Vec<_> = at_risk.filter(|change| !change.callers.is_empty()).collect();
    for &member in &at_risk {
        detailed.push_str(&callers(member, change));
    }
    if !at_risk.is_empty() {
        let count = at_risk.iter().map(|change| change.callers.len()).sum();
        let _ = write!(brief, " ({})", counted(count, "untouched call"));
    }
    let repeats_hunk = is_plain && members.is_empty() && headed.contains(&symbol.qualified);
    SymbolLine { change: change.change, private: symbol.private, detailed, brief, repeats_hunk }
}

/// A heading or key could pass for a line of the answer's own framing, so it goes behind a `#`.
fn name(qualified: &str) -> String {
    let guard = if qualified.starts_with(['=', '@', '+', '-', '~', '>', '\\', '(', ' ']) {
        "#"
    } else {
        ""
    };
    format!("{guard}{}", window(qualified, 0, 200))
}

pub(super) fn phrase(change: Change) -> &'static str {
    match change {
        Change::Signature => "signature changed",
        Change::Removed => "removed",
        Change::Body => "body changed",
        Change::Added => "added",
        Change::Moved => "moved",
        Change::Doc => "doc changed",
        Change::Layout => "layout changed",
    }
}

fn what(file: &FileChange, change: &SymbolChange) -> String {
    let (direction, place) = match &change.moved {
        None if change.overload => return format!("overload {}", phrase(change.change)),
        None => return phrase(change.change).to_owned(),
        Some(Move::Reordered(line)) => ("from", format!("line {line}")),
        Some(moved @ (Move::From(place) | Move::To(place))) => {
            let renamed =
                change.symbol.as_ref().is_some_and(|symbol| symbol.qualified != place.qualified);
            let path = display_path(place.path.as_ref());
            let name = window(&place.qualified, 0, 200);
            let place = match (place.path == file.path, renamed) {
                (true, _) => name.into_owned(),
                (false, true) => format!("{path}#{name}"),
                (false, false) => path.into_owned(),
            };
            (if matches!(moved, Move::To(_)) { "to" } else { "from" }, place)
        }
    };
    match change.change {
        Change::Moved => format!("moved {direction} {place}"),
        change => format!("moved {direction} {place}, {}", phrase(change)),
    }
}

/// The first `most` items, and a count of any others.
pub(super) fn first_and_count(items: &[String], most: usize) -> Vec<String> {
    let mut shown: Vec<_> = items.iter().take(most).cloned().collect();
    if items.len() > most {
        shown.push(format!("{} more (diff --json)", items.len() - most));
    }
    shown
}

fn signatures(old: &str, new: &str) -> String {
    if old.len() + new.len() > SHORT_SIGNATURES
        && let Some(words) = words::difference(old, new, 24)
    {
        return format!("`{words}`");
    }
    format!("`{}` → `{}`", window(old, 0, 300), window(new, 0, 300))
}

/// Each caller's first call as `path:line`, which reads as the function around it.
/// They stand below the line of `listed`, so only a member of that needs naming.
fn callers(change: &SymbolChange, listed: &SymbolChange) -> String {
    let mut out = match &change.symbol {
        Some(member) if !std::ptr::eq(change, listed) => {
            format!("\tuntouched callers of {}:", name(&member.qualified))
        }
        _ => "\tuntouched callers:".to_owned(),
    };
    let groups = change.callers.chunk_by(|one, two| {
        one.symbol.is_some()
            && (&one.path, &one.symbol, one.certain) == (&two.path, &two.symbol, two.certain)
    });
    let mut rest = change.callers.len();
    for (index, calls) in groups.take(MOST_CALLERS).enumerate() {
        let Caller { path, line, symbol, certain } = &calls[0];
        let within = window(symbol.as_deref().unwrap_or("(top level)"), 0, 120);
        let comma = if index == 0 { "" } else { "," };
        let _ = write!(out, "{comma} {}:{line} {within}", display_path(path.as_ref()));
        if calls.len() > 1 {
            let _ = write!(out, " ×{}", calls.len());
        }
        out.push_str(if *certain { "" } else { " ?" });
        rest -= calls.len();
    }
    if rest > 0 {
        let _ = write!(out, ", {rest} more (diff --json)");
    }
    out + "\n"
}

/// The test files that reach any of the changes: those that call one directly first, and among
/// equals those that reach the most.
pub(super) fn tests(files: &[FileChange]) -> Vec<String> {
    let mut found = BTreeMap::<_, (Reach, usize)>::new();
    for (reach, path) in
        files.iter().flat_map(|file| &file.symbols).flat_map(|symbol| &symbol.tests)
    {
        let (best, symbols) = found.entry(path).or_insert((*reach, 0));
        (*best, *symbols) = (*reach.min(best), *symbols + 1);
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|&(_, (reach, symbols))| (reach, std::cmp::Reverse(symbols)));
    let doubt = |reach| if reach == Reach::Possibly { " ?" } else { "" };
    found
        .into_iter()
        .map(|(path, (reach, _))| format!("{}{}", display_path(path.as_ref()), doubt(reach)))
        .collect()
}

/// The line that names the changed symbols which no test reaches, and offers tests by their names.
/// It names at most `most` of each, and is empty if every symbol is reached.
pub(super) fn untested(files: &[FileChange], most: usize) -> String {
    let changes = || files.iter().flat_map(|file| &file.symbols);
    let is_any_reached = changes().any(|change| !change.tests.is_empty());
    // A test seldom calls a type or a constant, so beside tests that were found those go unsaid.
    let unreached =
        changes().filter(|change| change.is_untested).filter_map(|change| change.symbol.as_ref());
    let unreached = unreached.filter(|symbol| !is_any_reached || symbol.kind.is_callable());
    let names: Vec<_> = unreached.map(|symbol| name(&symbol.qualified)).collect();
    if names.is_empty() {
        return String::new();
    }
    let some_of = |items: &[String], separator: &str| {
        first_and_count(items, most.min(MOST_UNTESTED)).join(separator)
    };
    let subject = if is_any_reached { some_of(&names, ", ") } else { "these changes".to_owned() };
    let mut seen = std::collections::BTreeSet::new();
    let by_route: Vec<_> = files.iter().flat_map(|file| &file.routed_tests).collect();
    let by_name: Vec<_> = files.iter().flat_map(|file| &file.named_tests).collect();
    let mut offer = String::new();
    for (way, paths) in [("route", by_route), ("name", by_name)] {
        let new = paths.into_iter().filter(|path| seen.insert(*path));
        let offers: Vec<_> = new.map(|path| display_path(path.as_ref()).into_owned()).collect();
        if !offers.is_empty() {
            offer += &format!("; by {way}: {}", some_of(&offers, " "));
        }
    }
    format!("==> no test reaches {subject} within two calls{offer}\n")
}

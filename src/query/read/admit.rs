//! Chooses which of many files and definitions are worth reading, from sizes alone, so that a glob
//! over a whole tree costs no more than its answer.

use rustc_hash::FxHashSet;

use super::requests::{Entry, Request};
use super::{Mode, Priority};
use crate::query::target::{Part, spelled_out};
use crate::source::MAX_WHOLE_FILE;

// Rough token counts. Being wrong costs a wasted read or a file listed by name, never the budget.
const HEADER: usize = 24;
const BYTES_PER_TOKEN: usize = 4;
const PER_LINE: usize = 10;
/// The least that says anything of a file, and the least that is worth leaving other files out for.
const GLIMPSE: usize = 40;
const USEFUL: usize = 120;
/// A definition up to this size is better whole than two are folded.
const DEFINITION: usize = 800;

/// Drops the requests that there is no room for, and gives their targets.
pub(super) fn admit(entries: &mut Vec<Entry>, mode: Mode, room: usize) -> Vec<String> {
    drop_repeated_files(entries);
    let mut queue: Vec<(usize, &Request)> = requests(entries).collect();
    // Several globs take turns.
    queue.sort_by_key(|(at, request)| (request.priority, request.place, *at));

    let within = |allowance: usize| {
        let mut spent = 0;
        let mut admitted = FxHashSet::default();
        for &(at, request) in &queue {
            // Only reading it tells whether a named part exists.
            let is_needed =
                request.priority == Priority::Named && request.place.is_none_or(|p| p == 0);
            if !is_needed && (spent > room || request.priority == Priority::Mentioned) {
                continue;
            }
            let size = request.file.size().unwrap_or(0);
            if request.priority == Priority::Listed && size > MAX_WHOLE_FILE {
                continue;
            }
            // Unfolded, the file that crosses the limit is cut, which beats leaving room unused.
            let may_cross = admitted.is_empty() || mode == Mode::Full && spent < room - room / 5;
            spent += HEADER + least(request, size, mode, allowance);
            if is_needed || may_cross || spent <= room {
                admitted.insert(at);
            }
        }
        (admitted, spent <= room)
    };
    let (admitted, _) =
        Some(within(GLIMPSE)).filter(|(_, all)| *all).unwrap_or_else(|| within(USEFUL));

    let unread = requests(entries).filter(|(at, _)| !admitted.contains(at));
    let unread = unread.map(|(_, request)| target_of(request)).collect();
    let mut at = 0..;
    entries.retain(|entry| {
        at.next().is_some_and(|at| admitted.contains(&at)) || matches!(entry, Entry::Done(_))
    });
    unread
}

fn requests(entries: &[Entry]) -> impl Iterator<Item = (usize, &Request)> {
    entries.iter().enumerate().filter_map(|(at, entry)| match entry {
        Entry::Request(request) => Some((at, request)),
        Entry::Done(_) => None,
    })
}

/// The tokens that a request needs to be worth showing.
fn least(request: &Request, size: u64, mode: Mode, allowance: usize) -> usize {
    let file = usize::try_from(size).unwrap_or(usize::MAX) / BYTES_PER_TOKEN;
    let of_lines = |count: u32| file.min(count as usize * PER_LINE);
    let (whole, allowance) = match (&request.symbol, &request.part) {
        (Some(symbol), _) if mode == Mode::Auto => {
            (of_lines(symbol.definition().lines.count()), DEFINITION)
        }
        (Some(symbol), _) => (of_lines(symbol.definition().lines.count()), allowance),
        (None, &Part::Range { start, end: Some(end) }) => (of_lines(end - start + 1), DEFINITION),
        _ if request.priority == Priority::File => (file, GLIMPSE),
        _ => (file, allowance),
    };
    match (mode, request.priority) {
        (Mode::Full, Priority::Listed) => whole,
        (_, Priority::Named) if request.place.is_none() => whole.min(allowance).min(USEFUL),
        _ => whole.min(allowance),
    }
}

/// A file that several globs match, or that is also named outright, is wanted once.
fn drop_repeated_files(entries: &mut Vec<Entry>) {
    let key = |request: &Request| (request.revision, request.file.path().to_owned());
    let named = requests(entries).filter(|(_, request)| request.priority == Priority::File);
    let mut seen: FxHashSet<_> = named.map(|(_, request)| key(request)).collect();
    entries.retain(|entry| match entry {
        Entry::Request(request)
            if request.priority == Priority::Listed && request.part == Part::Whole =>
        {
            seen.insert(key(request))
        }
        _ => true,
    });
}

fn target_of(request: &Request) -> String {
    match &request.symbol {
        Some(symbol) => request.label() + &spelled_out(&symbol.facts, symbol.id),
        None => format!("{}{}", request.label(), request.part),
    }
}

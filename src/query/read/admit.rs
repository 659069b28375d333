//! Chooses which of many files and definitions are worth reading, from sizes alone, so that a glob
//! over a whole tree costs no more than its answer.

use rustc_hash::FxHashSet;

use super::requests::{FileRequest, Resolved};
use super::{Mode, Priority};
use crate::query::target::{Part, spelled_out};
use crate::source::MAX_WHOLE_FILE;

// Rough sizes in bytes. Being wrong costs a wasted read, or a file that is listed by name.
const HEADER: usize = 96;
const LINE: usize = 40;
/// The least that says anything of a file.
const GLIMPSE: usize = 160;
/// The least of a file that is worth leaving other files out for.
const USEFUL: usize = 480;
/// A definition up to this size is better whole than two are folded.
const DEFINITION: usize = 3200;

/// Drops the requests that would take more than `enough` bytes in all, and gives their targets.
pub(super) fn admit(entries: &mut Vec<Resolved>, mode: Mode, enough: usize) -> Vec<String> {
    drop_repeated_files(entries);
    let mut queue: Vec<(usize, &FileRequest)> = requests(entries).collect();
    // Several globs take turns.
    queue.sort_by_key(|(index, request)| (request.priority, request.place, *index));

    // If a glimpse of each is too much, fewer files get a useful share.
    let mut choice = Choice::new(&queue, mode, enough, GLIMPSE);
    if choice.bytes > enough {
        choice = Choice::new(&queue, mode, enough, USEFUL);
    }
    let mut unread = Vec::new();
    for (index, entry) in std::mem::take(entries).into_iter().enumerate() {
        match entry {
            Resolved::Pending(request) if !choice.admitted.contains(&index) => {
                unread.push(target_of(&request));
            }
            entry => entries.push(entry),
        }
    }
    unread
}

struct Choice {
    /// The places of the entries that are to be read.
    admitted: FxHashSet<usize>,
    /// What they take, with the first request that was one too many.
    bytes: usize,
}

impl Choice {
    /// Each file that a folder or glob lists counts for at most `allowance` bytes.
    fn new(queue: &[(usize, &FileRequest)], mode: Mode, enough: usize, allowance: usize) -> Self {
        let (mut admitted, mut bytes) = (FxHashSet::default(), 0usize);
        for &(index, request) in queue {
            // Only reading it tells whether a named part exists.
            let is_needed =
                request.priority == Priority::Named && request.place.is_none_or(|place| place == 0);
            if !is_needed && (bytes > enough || request.priority == Priority::Mentioned) {
                continue;
            }
            let size = request.file.size().unwrap_or(0);
            if request.priority == Priority::Listed && size > MAX_WHOLE_FILE {
                continue;
            }
            // Unfolded, the file that crosses the limit is cut, which beats leaving room unused.
            let may_cross =
                admitted.is_empty() || (mode == Mode::Full && bytes < enough - enough / 5);
            bytes += HEADER + least(request, size, mode, allowance);
            if is_needed || may_cross || bytes <= enough {
                admitted.insert(index);
            }
        }
        Self { admitted, bytes }
    }
}

fn requests(entries: &[Resolved]) -> impl Iterator<Item = (usize, &FileRequest)> {
    entries.iter().enumerate().filter_map(|(at, entry)| match entry {
        Resolved::Pending(request) => Some((at, request)),
        Resolved::Answered(_) => None,
    })
}

/// The bytes that a request needs to be worth showing.
fn least(request: &FileRequest, size: u64, mode: Mode, allowance: usize) -> usize {
    let file = usize::try_from(size).unwrap_or(usize::MAX);
    let of_lines = |count: u32| file.min(count as usize * LINE);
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
fn drop_repeated_files(entries: &mut Vec<Resolved>) {
    let key = |request: &FileRequest| (request.revision, request.file.path().to_owned());
    let named = requests(entries).filter(|(_, request)| request.priority == Priority::File);
    let mut seen: FxHashSet<_> = named.map(|(_, request)| key(request)).collect();
    entries.retain(|entry| match entry {
        Resolved::Pending(request)
            if request.priority == Priority::Listed && request.part == Part::Whole =>
        {
            seen.insert(key(request))
        }
        _ => true,
    });
}

fn target_of(request: &FileRequest) -> String {
    match &request.symbol {
        Some(symbol) => request.label() + &spelled_out(&symbol.facts, symbol.id),
        None => format!("{}{}", request.label(), request.part),
    }
}

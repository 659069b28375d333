//! Accounts for files whose hits are not shown: each with its count, then summed by folder.

use std::cmp::Reverse;

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashMap;

use crate::render::text::counted;
use crate::render::{Budget, Page, Tokens};
use crate::source::{Role, display_path};

/// The share of a budget that is kept for counts when not every file can be shown.
const COUNTS_PERCENT: u8 = 25;
/// The share of the counts' room that folders may take from single files.
const FOLDERS_PERCENT: u8 = 45;
/// Less room than this shows nothing of a file, so the file is not opened.
pub(super) const SMALLEST_BLOCK: Tokens = Tokens(8);

const HINT: &str = "; narrow to a path or raise the budget";

/// A file, and how many hits it has. In a list of files alone, each has none.
pub(crate) type Count<'a> = (&'a BStr, usize);

/// Shows files in order while `block(index, room)` gives one that fits, and accounts for the rest.
/// `noun` is what is counted. Gives the text and how many files have a block.
pub(crate) fn blocks_then_counts(
    files: &[Count<'_>],
    noun: &str,
    budget: Budget,
    mut block: impl FnMut(usize, Budget) -> Option<String>,
) -> (String, usize) {
    let shortest = format!("not shown: {}\n", total(files, noun));
    let mut page = Page::new(budget);
    let mut shown = 0;
    while shown < files.len() {
        let later = &files[shown + 1..];
        let mut room = page.remaining();
        if !later.is_empty() {
            let ceiling = room.less(&shortest);
            room = room_before_counts(room, budget, later);
            room.tokens = room.tokens.min(ceiling.tokens);
            room.bytes = room.bytes.min(ceiling.bytes);
        }
        if room.tokens < SMALLEST_BLOCK || !block(shown, room).is_some_and(|text| page.push(&text))
        {
            break;
        }
        shown += 1;
    }
    let rest = &files[shown..];
    if !rest.is_empty() {
        let heading = format!("not shown: {}", total(rest, noun));
        if page.push(&format!("{heading}{HINT}\n")) {
            let listed = counts(rest, page.remaining());
            page.push(&listed);
        } else {
            page.push(&(heading + "\n"));
        }
    }
    (page.into_text(), shown)
}

/// What is `left` of the budget for a block, beside the counts of the files after it. A guess is
/// enough: the counts fit themselves to whatever remains.
pub(super) fn room_before_counts(left: Budget, budget: Budget, later: &[Count<'_>]) -> Budget {
    if later.is_empty() {
        return left;
    }
    let most = budget.share(COUNTS_PERCENT);
    let lines = later.iter().take(budget.tokens.0).map(line_bytes).sum::<usize>();
    let bytes = "not shown: 10 matches in 10 files\n".len() + HINT.len() + lines;
    Budget {
        tokens: Tokens(left.tokens.0.saturating_sub(most.tokens.0.min(bytes / 3))),
        bytes: left.bytes.saturating_sub(most.bytes.min(bytes)),
        ..left
    }
}

/// `12 matches in 3 files`.
pub(crate) fn total(files: &[Count<'_>], noun: &str) -> String {
    let hits = files.iter().map(|&(_, count)| count).sum();
    format!("{} in {}", counted(hits, noun), counted(files.len(), "file"))
}

/// As many files as fit, in order, then the rest by folder. Empty when nothing fits.
pub(crate) fn counts(files: &[Count<'_>], budget: Budget) -> String {
    let list = |budget| {
        let mut page = Page::new(budget);
        let fits = |&&(path, count): &&Count<'_>| {
            let count = if count > 0 { format!(" ({count})") } else { String::new() };
            page.push(&format!("{}{count}\n", display_path(path)))
        };
        let listed = files.iter().take_while(fits).count();
        (page.into_text(), listed)
    };
    let (text, listed) = list(budget);
    if listed == files.len() {
        return text;
    }
    let depth = depth(&files[listed..], budget.share(FOLDERS_PERCENT));
    let reserve =
        folder_lines(&folders(&files[listed / 2..], depth), budget.share(FOLDERS_PERCENT));
    let (text, listed) = list(budget.less(&reserve));
    let summed = folder_lines(&folders(&files[listed..], depth), budget.less(&text));
    text + &summed
}

fn line_bytes(&(path, _): &Count<'_>) -> usize {
    path.len() + " (1)\n".len()
}

struct FolderCounts<'a> {
    /// Ends in a slash.
    path: &'a BStr,
    hits: usize,
    files: usize,
}

/// The deepest level at which every folder fits; failing that, the first that tells files apart.
fn depth(files: &[Count<'_>], budget: Budget) -> usize {
    let levels = |&(path, _): &Count<'_>| memchr::memchr_iter(b'/', path).count();
    let deepest = files.iter().map(levels).max().unwrap_or(0);
    let mut folders_above = 0;
    for depth in 1..=deepest {
        let folders = folders(files, depth);
        if folders.len() > budget.tokens.0 || !budget.holds(&layout(&folders, folders.len())) {
            return if folders_above > 1 { depth - 1 } else { depth };
        }
        folders_above = folders.len();
    }
    deepest
}

/// The files summed under their first `depth` folders: source first, then by count.
fn folders<'a>(files: &[Count<'a>], depth: usize) -> Vec<FolderCounts<'a>> {
    let mut sums = FxHashMap::default();
    for &(path, count) in files {
        let last_slash = memchr::memchr_iter(b'/', path).take(depth).last();
        let path = last_slash.map_or(b"./".as_bstr(), |slash| &path[..=slash]);
        let folder = sums.entry(path).or_insert(FolderCounts { path, hits: 0, files: 0 });
        folder.hits += count;
        folder.files += 1;
    }
    let mut folders: Vec<_> = sums.into_values().collect();
    folders.sort_by_cached_key(|folder| {
        (Role::of(folder.path), Reverse(folder.hits.max(folder.files)), folder.path)
    });
    folders
}

fn folder_lines(folders: &[FolderCounts<'_>], budget: Budget) -> String {
    let fitted = budget.largest(folders.len().min(budget.tokens.0), |shown| layout(folders, shown));
    fitted.map(|(_, text)| text).unwrap_or_default()
}

fn layout(folders: &[FolderCounts<'_>], shown: usize) -> String {
    let line = |name: &str, hits, files| match hits {
        0 => format!("{name} ({})\n", counted(files, "file")),
        _ => format!("{name} ({hits} in {})\n", counted(files, "file")),
    };
    let (named, rest) = folders.split_at(shown);
    let mut text: String = named
        .iter()
        .map(|folder| line(&display_path(folder.path), folder.hits, folder.files))
        .collect();
    if !rest.is_empty() {
        let hits = rest.iter().map(|folder| folder.hits).sum();
        let files = rest.iter().map(|folder| folder.files).sum();
        text += &line(&format!("+{}", counted(rest.len(), "folder")), hits, files);
    }
    text
}

//! What a report points at outright: paths, modules, stack frames and quoted messages.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::lang::stack_traces::{Frame, Mention, is_standard_library};
use crate::source::{FileId, Snapshot, file_name};

/// A path that fits more files than this equally well names none of them.
const MOST_FITS: usize = 4;

/// A file that the question points at.
pub(crate) struct Pointer {
    pub(crate) file: FileId,
    pub(crate) frame: Option<Frame>,
    /// Up to 1: less when other files fit too, and for frames further from the fault.
    pub(crate) weight: f32,
}

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a constant pattern")
}

/// The text of error messages and of quotations.
pub(super) fn quotes(text: &str) -> impl Iterator<Item = &str> {
    static QUOTE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?:[Ee]rror|ERROR|Exception|Warning|panic|fatal): ([^\n]+)|"([^"\n]+ [^"\n]+)""#)
    });
    QUOTE.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

/// The files that end in the most of each mention's parts.
pub(crate) fn pointers(mentions: &[Mention], snapshot: &Snapshot) -> Vec<Pointer> {
    if mentions.is_empty() {
        return Vec::new();
    }
    let parts = mentions.iter().flat_map(|mention| mention.path.split(['/', '.']));
    let mut by_stem: FxHashMap<&[u8], Vec<FileId>> =
        parts.map(|part| (part.as_bytes(), Vec::new())).collect();
    for file in snapshot.ids() {
        let name = file_name(snapshot.path(file));
        if let Some(files) = by_stem.get_mut(stem(name)) {
            files.push(file);
        }
    }
    let (mut pointers, mut depth) = (Vec::new(), 0);
    for Mention { path, frame } in mentions {
        let as_path: Vec<_> = path.split('/').collect();
        let as_module: Vec<_> = path.split(['/', '.']).collect();
        let mut files = best_fits(&as_path, Spelled::AsPath, &by_stem, snapshot);
        // `shop.cart.Cart.total` names `shop/cart`.
        for end in (2..=as_module.len()).rev().take(3) {
            if files.is_empty() && frame.is_none() {
                files = best_fits(&as_module[..end], Spelled::AsModule, &by_stem, snapshot);
            }
        }
        if (1..=MOST_FITS).contains(&files.len()) {
            let nearness = if frame.is_some() { 0.3 + 0.7 / (1 + depth) as f32 } else { 1.0 };
            depth += u32::from(frame.is_some());
            let weight = nearness / files.len() as f32;
            pointers.extend(files.into_iter().map(|file| Pointer {
                file,
                frame: frame.clone(),
                weight,
            }));
        }
    }
    pointers
}

/// How a question names a file.
#[derive(Clone, Copy, PartialEq)]
enum Spelled {
    /// `shop/cart.py`
    AsPath,
    /// `shop.cart`
    AsModule,
}

/// The files of that name whose folders agree furthest with the parts before it.
fn best_fits(
    parts: &[&str],
    spelled: Spelled,
    by_stem: &FxHashMap<&[u8], Vec<FileId>>,
    snapshot: &Snapshot,
) -> Vec<FileId> {
    let Some((name, folders)) = parts.split_last() else { return Vec::new() };
    let has_extension = spelled == Spelled::AsPath;
    let fit = |&file: &FileId| {
        let path = snapshot.path(file);
        let mut theirs = path.rsplit_str("/");
        let is_same = theirs.next() == Some(name.as_bytes());
        let shared =
            theirs.zip(folders.iter().rev()).take_while(|(a, b)| *a == b.as_bytes()).count();
        // A file of that name in another library's folder is not ours. Nor is one in the standard
        // library's.
        let above = folders.iter().rev().nth(shared).copied().unwrap_or_default();
        let is_ours = !is_standard_library(above)
            && (shared > 0 || has_extension && (folders.is_empty() || !path.contains(&b'/')));
        (is_ours && (is_same || !has_extension)).then_some((shared, file))
    };
    let fits: Vec<_> =
        by_stem.get(stem(name.as_bytes())).into_iter().flatten().filter_map(fit).collect();
    let best = fits.iter().map(|&(shared, _)| shared).max();
    fits.into_iter().filter(|&(shared, _)| Some(shared) == best).map(|(_, file)| file).collect()
}

fn stem(name: &[u8]) -> &[u8] {
    name.split_str(".").next().unwrap_or(name)
}

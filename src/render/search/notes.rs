//! Says what a search could not show as lines: binary, garbled and unreadable files.

use bstr::BStr;

use crate::query::search::{Binary, Garbled, Matches};
use crate::render::Budget;
use crate::render::text::{counted, harmless};
use crate::source::display_path;

/// More names than this would cost more than they tell.
const MOST_NAMED: usize = 10;

/// The notes within their room, or else one line of counts.
pub(super) fn notes(matches: &Matches, room: Budget) -> String {
    let kinds = kinds(matches);
    let layout = |most: usize| {
        let mut text = String::new();
        let mut unnamed = Vec::new();
        for NotesOfKind { lines, noun, verdict } in &kinds {
            text.extend(lines.iter().take(most).map(|line| harmless(line) + "\n"));
            if lines.len() > most {
                let more = if most > 0 { "+" } else { "" };
                unnamed.push(format!("{more}{}{verdict}", counted(lines.len() - most, noun)));
            }
        }
        if !unnamed.is_empty() {
            text += &format!("{} (--json names them)\n", unnamed.join(", "));
        }
        text
    };
    room.largest(MOST_NAMED, layout).map_or_else(|| layout(0), |(_, text)| text)
}

pub(super) fn all(matches: &Matches) -> Vec<String> {
    let lines = kinds(matches).into_iter().flat_map(|kind| kind.lines);
    lines.map(|line| harmless(&line).into_owned()).collect()
}

/// The notes of one kind.
struct NotesOfKind {
    lines: Vec<String>,
    /// The words around their count: `3 files not searched`.
    noun: &'static str,
    verdict: &'static str,
}

fn kinds(matches: &Matches) -> [NotesOfKind; 3] {
    let binaries = matches.binaries.iter().map(binary).collect();
    let garbled = matches.garbled.iter().map(garbled).collect();
    let unsearched = matches.unsearched.iter();
    let unsearched =
        unsearched.map(|place| not_searched(place.path.as_ref(), &place.reason)).collect();
    [
        NotesOfKind { lines: binaries, noun: "binary file", verdict: "" },
        NotesOfKind { lines: garbled, noun: "file", verdict: " may need --encoding" },
        NotesOfKind { lines: unsearched, noun: "file", verdict: " not searched" },
    ]
}

fn binary(file: &Binary) -> String {
    let verdict = if file.matches { "matches" } else { "has no match" };
    let size = counted(file.size as usize, "byte");
    format!("binary file {verdict}: {} ({size})", display_path(file.path.as_ref()))
}

fn garbled(file: &Garbled) -> String {
    let fault = match file.encoding {
        Some(encoding) => format!("is not valid {encoding}"),
        None => "holds \u{fffd}".to_owned(),
    };
    let path = display_path(file.path.as_ref());
    format!("{path} {fault}, which may hide a match; pass --encoding LABEL")
}

fn not_searched(path: &BStr, reason: &str) -> String {
    let path = display_path(path);
    let names_the_file =
        reason.starts_with(&format!("{path} ")) || reason.contains(&format!(" {path}:"));
    if names_the_file {
        format!("not searched: {reason}")
    } else {
        format!("not searched: {path}: {reason}")
    }
}

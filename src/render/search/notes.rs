//! Says what a search could not show as lines: bad paths, binary files and unreadable ones.

use crate::query::search::{Binary, Matches};
use crate::render::Budget;
use crate::render::text::{counted, harmless};
use crate::source::display_path;

/// More names than this would cost more than they tell.
const MOST_NAMED: usize = 10;

/// The notes within their room, or else one line of counts.
pub(super) fn notes(matches: &Matches<'_, '_>, room: Budget) -> String {
    let kinds = kinds(matches);
    let layout = |most: usize| {
        let mut text = String::new();
        let mut unnamed = Vec::new();
        for (lines, noun, verdict) in &kinds {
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

/// Every note but those on bad paths, which have rows of their own.
pub(super) fn all(matches: &Matches<'_, '_>) -> Vec<String> {
    let lines = kinds(matches).into_iter().skip(1).flat_map(|(lines, ..)| lines);
    lines.map(|line| harmless(&line).into_owned()).collect()
}

/// Each kind's lines, and the words that count them.
fn kinds(matches: &Matches<'_, '_>) -> [(Vec<String>, &'static str, &'static str); 3] {
    let failures = matches.failures.iter().map(|(_, error)| format!("error: {error}"));
    let unsearched = matches.unsearched.iter().map(|(path, reason)| {
        let path = display_path(path.as_ref());
        let is_named =
            reason.starts_with(&format!("{path} ")) || reason.contains(&format!(" {path}:"));
        let named = if is_named { String::new() } else { format!("{path}: ") };
        format!("not searched: {named}{reason}")
    });
    [
        (failures.collect(), "path", " failed"),
        (matches.binaries.iter().map(binary).collect(), "binary file", ""),
        (unsearched.collect(), "file", " not searched"),
    ]
}

fn binary(file: &Binary) -> String {
    let verdict = if file.matches { "matches" } else { "has no match" };
    let size = counted(file.size as usize, "byte");
    format!("binary file {verdict}: {} ({size})", display_path(file.path.as_ref()))
}

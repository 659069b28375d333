//! A search as JSON: one row for each matching line, match or file.

use serde::Serialize;
use serde_json::json;

use super::notes;
use crate::query::search::{Hits, Matches, Parts};
use crate::render::Rows;
use crate::render::text::harmless;
use crate::source::display_path;

#[derive(Serialize)]
struct MatchRow<'a> {
    path: &'a str,
    line: u32,
    column: usize,
    text: &'a str,
    symbol: Option<&'a str>,
}

impl Rows {
    /// What is to be said of a search beside its rows.
    pub(super) fn push_search_notes(&mut self, matches: &Matches) {
        self.notes.extend(notes::all(matches));
        for pattern in &matches.unmatched {
            self.notes.push(format!("no match for {}", harmless(pattern)));
        }
    }

    pub(super) fn push_file_counts(&mut self, matches: &Matches) {
        for matched in &matches.files {
            self.push(
                &json!({ "path": display_path(matched.file.path()), "count": matched.count }),
            );
        }
    }

    pub(crate) fn push_hits(&mut self, hits: &Hits) {
        let path = &display_path(hits.path.as_ref());
        for line in &hits.lines {
            let Some(offset) = line.offset else { continue };
            let symbol =
                hits.facts().and_then(|facts| Some(facts.qualified(facts.enclosing(line.number)?)));
            let (column, symbol) = (offset + 1, symbol.as_deref());
            self.push(&MatchRow { path, line: line.number, column, text: &line.text, symbol });
        }
    }

    pub(crate) fn push_parts(&mut self, Parts { path, parts }: &Parts) {
        let path = &display_path(path.as_ref());
        for part in parts {
            let (column, symbol) = (part.offset + 1, part.symbol.as_deref());
            self.push(&MatchRow { path, line: part.line, column, text: &part.text, symbol });
        }
    }
}

//! Lays out a search: exact totals, then hits by file for as long as they fit, then counts. The
//! caller has read the files beforehand, as a `Gauge` told it to.

mod block;
mod counts;
mod gauge;
mod notes;
mod parts;
mod rows;

use super::text::{counted, window};
use super::{Answer, Budget, Outcome, Rows};
use crate::query::search::{DistinctMatch, Hits, Matched, Matches, Request, WantedFiles};
pub(crate) use block::definitions_source;
use block::{Style, matching_lines};
pub(crate) use counts::{Count, blocks_then_counts, counts, total};
pub(crate) use gauge::Gauge;

/// How many hits each file shows before any shows more, so that no one file takes the budget.
const FAIR_SHARE: usize = 8;
const NOTES_PERCENT: u8 = 30;

pub(crate) struct SearchAnswer {
    pub(crate) matches: Matches,
    pub(crate) detail: SearchBody,
}

/// What is shown below the totals, with what was read for it.
pub(crate) enum SearchBody {
    /// The hits of the first few files, as lines.
    Lines(Vec<Hits>),
    /// The same, as the source of the definitions around them.
    Definitions(Vec<Hits>),
    /// The matched text alone.
    Tallies(Vec<DistinctMatch>),
    /// The files with their counts.
    Counts,
}

/// What is shown of the places found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Output {
    /// Each line, under its enclosing definition
    #[default]
    #[value(aliases = ["content", "lines", "sites"])]
    Matches,
    /// The source of the enclosing definitions
    #[value(aliases = ["code", "source", "definitions", "functions"])]
    Symbols,
    /// Files with counts
    #[value(aliases = ["files_with_matches", "files-with-matches", "count", "counts"])]
    Files,
}

impl Answer for SearchAnswer {
    fn text(&self, budget: Budget) -> String {
        let files = file_counts(&self.matches.files);
        if files.is_empty() {
            let opening = self.nothing_found();
            let notes = notes::notes(&self.matches, budget.less(&opening));
            return opening + &notes;
        }
        let opening = match self.matches.request.wanted {
            WantedFiles::Matching => {
                total(&files, "match") + &self.unmatched(budget.share(NOTES_PERCENT)) + "\n"
            }
            WantedFiles::Unmatching => {
                format!("{} without a match\n", counted(files.len(), "file"))
            }
            WantedFiles::All => counted(files.len(), "file") + "\n",
        };
        let notes = notes::notes(&self.matches, budget.share(NOTES_PERCENT));
        let room = budget.less(&opening).less(&notes);
        let body = match &self.detail {
            SearchBody::Lines(opened) => self.lines(opened, &files, room),
            SearchBody::Definitions(opened) => {
                let block = |index: usize, room| definitions_source(opened.get(index)?, room);
                blocks_then_counts(&files, "match", room, block).0
            }
            SearchBody::Tallies(tallies) => parts::tallied(tallies, room),
            SearchBody::Counts => counts(&files, room),
        };
        [opening, body, notes].concat()
    }

    /// The rows of hits are too many to hold beside their files, so the caller adds them batch by
    /// batch.
    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        rows.push_search_notes(&self.matches);
        if matches!(self.detail, SearchBody::Counts) {
            rows.push_file_counts(&self.matches);
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        let Matches { files, binaries, .. } = &self.matches;
        if files.is_empty() && !binaries.iter().any(|binary| binary.matches) {
            Outcome::NothingFound
        } else {
            Outcome::Answered
        }
    }
}

impl SearchAnswer {
    fn nothing_found(&self) -> String {
        let matches = &self.matches;
        if !matches.has_files {
            "no files to search; check the paths and globs, or pass --no-ignore\n".to_owned()
        } else if matches.request.wanted == WantedFiles::Unmatching {
            "every text file has a match\n".to_owned()
        } else if matches.binaries.iter().any(|binary| binary.matches) {
            "no matches in text; --text searches binary files as text\n".to_owned()
        } else if let Some(advice) = matches.advice() {
            format!("no matches; {advice}\n")
        } else {
            "no matches\n".to_owned()
        }
    }

    /// Names the patterns, or the branches of one, that matched nothing while others did.
    fn unmatched(&self, room: Budget) -> String {
        let patterns = &self.matches.unmatched;
        if patterns.is_empty() {
            return String::new();
        }
        let named: Vec<_> = patterns.iter().map(|pattern| window(pattern, 0, 40)).collect();
        let text = format!("; none for {}", named.join(" | "));
        if room.holds(&text) {
            text
        } else {
            format!("; none for {}", counted(patterns.len(), "pattern"))
        }
    }

    /// Every file gets a fair share, in order. If that leaves room, the share grows to fill it.
    fn lines(&self, opened: &[Hits], files: &[Count<'_>], budget: Budget) -> String {
        let request = &self.matches.request;
        let style = Style::of(request);
        let (text, shown) = blocks_then_counts(files, "match", budget, |index, room| {
            let hits = opened.get(index)?;
            let most = share_of(hits, FAIR_SHARE, request);
            match room.largest(most.checked_sub(1)?, |more| matching_lines(hits, more + 1, style)) {
                Some((_, text)) => Some(text),
                None if index == 0 => with_less_context(hits, style, room).map(|(_, text)| text),
                None => None,
            }
        });
        if shown < files.len() {
            return text;
        }
        let layout = |more: usize| {
            let block =
                |hits| matching_lines(hits, share_of(hits, FAIR_SHARE + more, request), style);
            opened.iter().map(block).collect()
        };
        let most = opened.iter().map(|hits| hits.lines.len()).max().unwrap_or(0);
        budget.largest(most.saturating_sub(FAIR_SHARE), layout).map_or(text, |(_, text)| text)
    }
}

fn file_counts<'a>(files: impl IntoIterator<Item = &'a Matched>) -> Vec<Count<'a>> {
    files.into_iter().map(|matched| (matched.file.path(), matched.count)).collect()
}

/// How many of a file's hits to show. One hit more costs about as much as saying that it was left out.
fn share_of(hits: &Hits, share: usize, request: &Request) -> usize {
    let share = if hits.count == share + 1 { hits.count } else { share };
    share.min(request.most_per_file())
}

/// The first hit with as much of its context as fits.
fn with_less_context(hits: &Hits, style: Style, room: Budget) -> Option<(usize, String)> {
    let most = style.before.max(style.after).checked_sub(1)?;
    room.largest(hits.lines.len().min(most as usize), |lines| {
        let (before, after) = (style.before.min(lines as u32), style.after.min(lines as u32));
        let block = matching_lines(hits, 1, Style { before, after, ..style });
        format!("{block}context cut to {}\n", counted(lines, "line"))
    })
}

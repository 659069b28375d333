//! Lays out a question's context: whole definitions, then their neighbours' signatures, then
//! further targets.

mod excerpt;

use std::fmt::Write;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::map::{brief, lines, notes};
use super::text::counted;
use super::{Answer, Budget, Outcome, Page, Rows};
use crate::query::context::{Context, Neighbour, Relation};
use crate::query::target::shortest;
use crate::source::display_path;
use excerpt::{Excerpt, suffix};

/// The hundredths of the budget that code may take; when nothing matches well, far less.
const CODE_PERCENT: u8 = 91;
const WEAK_PERCENT: u8 = 40;
/// The hundredths of what code leaves that neighbours may take.
const NEIGHBOURS_PERCENT: u8 = 55;
const MOST_TARGETS: usize = 40;
const OTHER_FILES: usize = 8;

impl Answer for Context {
    fn text(&self, budget: Budget) -> String {
        let (mut text, excerpts) = self.plan(budget);
        text.extend(excerpts.iter().map(|excerpt| excerpt.block.as_str()));
        text += &self.neighbours(&excerpts, budget.less(&text).share(NEIGHBOURS_PERCENT));
        let is_shown = |place| excerpts.iter().any(|excerpt| excerpt.place == place);
        let mut rest: Vec<_> = (0..self.passages.len()).filter(|&place| !is_shown(place)).collect();
        self.take_turns(&mut rest, &excerpts);
        let further =
            budget.less(&text).largest(rest.len().min(MOST_TARGETS), |n| self.further(&rest, n));
        text + &further.map(|(_, text)| text).unwrap_or_default()
    }

    fn rows(&self, budget: Budget) -> Rows {
        #[derive(Serialize)]
        struct Row<'a> {
            path: &'a str,
            qualified: Option<String>,
            start: u32,
            end: u32,
            score: f32,
            text: &'a str,
        }
        let mut rows = Rows { notes: self.notes(), ..Rows::default() };
        let excerpts = self.plan(budget).1;
        let runs = excerpts.iter().flat_map(|it| it.runs.iter().map(|&lines| (it.place, lines)));
        for (place, lines) in runs {
            let (document, passage) = &self.passages[place];
            rows.push(&Row {
                path: &display_path(document.path.as_ref()),
                qualified: passage
                    .definition
                    .zip(document.facts.as_ref())
                    .map(|(id, facts)| facts.qualified(id)),
                start: lines.start,
                end: lines.end,
                score: passage.score,
                text: document.content.text().map_or("", |text| text.lines(lines)),
            });
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.passages.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl Context {
    /// The notes that open the answer, and the code that follows them.
    fn plan(&self, budget: Budget) -> (String, Vec<Excerpt>) {
        let notes = lines(&self.notes());
        let percent = if self.caveats.is_weak { WEAK_PERCENT } else { CODE_PERCENT };
        let closing = self.further(&[0], 0);
        let excerpts = excerpt::choose(self, budget.less(&notes).less(&closing).share(percent));
        (notes, excerpts)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = notes(&self.caveats);
        if self.passages.is_empty() && notes.is_empty() {
            notes.push("only paths match; related --query lists them".to_owned());
        }
        notes
    }

    fn neighbours(&self, excerpts: &[Excerpt], budget: Budget) -> String {
        let is_shown = |it: &Neighbour| {
            let mut shown = excerpts.iter().map(|excerpt| &self.passages[excerpt.place]);
            shown.any(|(document, passage)| {
                document.path == it.document.path && passage.definition == Some(it.id)
            })
        };
        let (mut page, mut heading) = (Page::new(budget), None);
        for it in self.neighbours.iter().filter(|it| !is_shown(it)) {
            let (document, passage) = &self.passages[it.of];
            let Some(facts) = &it.document.facts else { continue };
            let mut entry = String::new();
            if heading != Some((it.of, it.relation)) {
                let verb = if it.relation == Relation::Caller { "is called by" } else { "calls" };
                let _ = writeln!(
                    entry,
                    "==> {}{} {verb}",
                    display_path(document.path.as_ref()),
                    suffix(document, passage)
                );
            }
            let target = shortest(it.document.path.as_ref(), facts, it.id);
            let _ = writeln!(entry, " {target}\t{}", brief(&it.document, it.id));
            if page.push(&entry) {
                heading = Some((it.of, it.relation));
            }
        }
        page.into_text()
    }

    /// If the code shown was the wrong code, more of the same files is the least help. So the best
    /// few files that have none shown each get an early place.
    fn take_turns(&self, places: &mut Vec<usize>, excerpts: &[Excerpt]) {
        let path = |place: usize| &self.passages[place].0.path;
        let mut seen: FxHashSet<_> = excerpts.iter().map(|it| path(it.place)).collect();
        let firsts = places.extract_if(.., |place| seen.insert(path(*place)));
        let firsts: Vec<_> = firsts.take(OTHER_FILES).collect();
        for (turn, place) in firsts.into_iter().enumerate() {
            places.insert(places.len().min(2 * turn), place);
        }
    }

    /// The first `listed` of these passages as targets, and a count of the others.
    fn further(&self, places: &[usize], listed: usize) -> String {
        let mut text = String::from(if listed > 0 { "==> further targets for read\n" } else { "" });
        for (document, passage) in places[..listed].iter().map(|&place| &self.passages[place]) {
            let _ = writeln!(
                text,
                " {}{}",
                display_path(document.path.as_ref()),
                suffix(document, passage)
            );
        }
        if places.len() > listed {
            let (left, files) =
                (counted(places.len() - listed, "weaker match"), counted(self.files, "file"));
            let _ = writeln!(text, "{left} not shown; related --query ranks all {files}");
        }
        text
    }
}

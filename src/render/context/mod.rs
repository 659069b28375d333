//! Lays out a question's slice: the flow of calls, the code in running order, and what else to read.

mod flow;
mod sites;

use serde::Serialize;

use super::map::{lines, notes};
use super::slice::{Cut, suffix};
use super::text::counted;
use super::{Answer, Budget, Outcome, Rows};
use crate::query::context::{Context, Rest, Site};
use crate::source::display_path;
use flow::Flow;

/// Code is shown while a whole budget of such code would hold this much of the answer. So a larger
/// budget buys weaker code, and an answer that is found early leaves most of its budget unspent.
const LEAST_YIELD: f32 = 0.25;
/// That holds when the best passage has this chance or more. The less sure it is, the more code is
/// needed to hold the answer, so the bar sinks.
const SURE: f32 = 0.3;
/// When nothing matches well, a long answer is the least help.
const WEAK_PERCENT: u8 = 40;
/// The hundredths of the budget that are kept from code, for the flow and further targets.
const FRAME_PERCENT: u8 = 6;
/// The hundredths of the room for code that single lines may take.
const SITES_PERCENT: u8 = 12;
/// The most further targets, and the least chance of one.
const MOST_TARGETS: usize = 6;
const LEAST_CHANCE: f32 = 0.008;

impl Answer for Context {
    fn text(&self, budget: Budget) -> String {
        let mut text = lines(&self.notes());
        let (cut, sites) = self.choose(budget);
        let shown: Vec<_> = cut.shown().map(|(place, ..)| place).collect();
        let flow = Flow::of(&self.slice, &shown);
        let code = cut.text_in_order(&flow.order) + &sites::text(&sites);
        let count = self.count(shown.len());
        let flow = flow.line();
        if budget.holds(&[&*text, &flow, &code, &count].concat()) {
            text += &flow;
        }
        text += &code;

        let is_worth_naming = |&place: &usize| {
            !cut.shows(place) && (place == 0 || self.chances[place] >= LEAST_CHANCE)
        };
        let further: Vec<_> =
            (0..self.chances.len()).filter(is_worth_naming).take(MOST_TARGETS).collect();
        let closing =
            |named: usize| self.targets(&further[..named]) + &self.count(shown.len() + named);
        let closing = budget.less(&text).largest(further.len(), closing);
        text + &closing.map(|(_, closing)| closing).unwrap_or_default()
    }

    fn rows(&self, budget: Budget) -> Rows {
        #[derive(Serialize)]
        struct ContextRow<'a> {
            path: &'a str,
            qualified: Option<String>,
            start: u32,
            end: u32,
            score: f32,
            text: &'a str,
        }
        let mut rows = Rows { notes: self.notes(), ..Rows::default() };
        let (cut, sites) = self.choose(budget);
        for (place, excerpt, runs) in cut.shown() {
            let Some((text, facts)) = excerpt.source() else { continue };
            for &run in runs {
                rows.push(&ContextRow {
                    path: &display_path(excerpt.document.path.as_ref()),
                    qualified: excerpt.definition.map(|id| facts.qualified(id)),
                    start: run.start,
                    end: run.end,
                    score: self.chances[place],
                    text: text.lines(run),
                });
            }
        }
        for Site { document, within, lines, worth } in sites {
            let Some((text, facts)) = document.source() else {
                continue;
            };
            rows.push(&ContextRow {
                path: &display_path(document.path.as_ref()),
                qualified: within.map(|id| facts.qualified(id)),
                start: lines.start,
                end: lines.end,
                score: worth.min(1.0),
                text: text.lines(*lines),
            });
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.chances.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl Context {
    fn choose(&self, budget: Budget) -> (Cut<'_>, Vec<&Site>) {
        let percent = if self.caveats.is_weak { WEAK_PERCENT } else { 100 - FRAME_PERCENT };
        let room = budget.less(&lines(&self.notes())).less(&self.count(0)).share(percent);
        let best = self.chances.first().copied().unwrap_or(0.0);
        let sureness = libm::powf((best / SURE).min(1.0), 0.8);
        let price = LEAST_YIELD * sureness / budget.tokens.0.max(1) as f32;
        let mut cut = Cut::of(&self.slice, room, price);
        // In a small budget nothing may be worth that price, and the best is still better than none.
        if cut.shown().next().is_none() {
            cut = Cut::of(&self.slice, room, 0.0);
        }
        let sites = sites::choose(&self.sites, &cut, price, room.share(SITES_PERCENT));
        let rest = room.less(&sites::text(&sites));
        if rest.holds(&cut.text()) {
            return (cut, sites);
        }
        let smaller = Cut::of(&self.slice, rest, price);
        if smaller.shown().next().is_some() { (smaller, sites) } else { (cut, Vec::new()) }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = notes(&self.caveats);
        if self.chances.is_empty() && notes.is_empty() {
            notes.push(
                "only paths match; related --query lists them (in MCP, map with view files)"
                    .to_owned(),
            );
        }
        notes
    }

    /// `also: shop/cart.py#total #tax shop/db.py#save`: a target with no path is in the file before.
    fn targets(&self, places: &[usize]) -> String {
        let path = |place: usize| &self.slice.excerpts[place].document.path;
        let mut grouped = places.to_vec();
        grouped.sort_by_key(|&place| places.iter().position(|&first| path(first) == path(place)));
        let mut text = String::new();
        for in_file in grouped.chunk_by(|&one, &other| path(one) == path(other)) {
            text += if text.is_empty() { "also:" } else { "" };
            for (index, &place) in in_file.iter().enumerate() {
                let suffix = suffix(&self.slice.excerpts[place]);
                text.push(' ');
                if index == 0 || !suffix.starts_with('#') {
                    text += &display_path(path(place).as_ref());
                }
                text += &suffix;
            }
        }
        if text.is_empty() { text } else { text + "\n" }
    }

    /// Accounts for what matches, beyond the `given` passages that the answer shows or names.
    fn count(&self, given: usize) -> String {
        let Rest { passages, tests, copies } = self.rest;
        let left = passages + self.chances.len() - given;
        if left == 0 {
            return String::new();
        }
        let kinds = [(tests, "test"), (copies, "copy")];
        let kinds: Vec<_> = kinds
            .iter()
            .filter(|kind| kind.0 > 0)
            .map(|&(count, noun)| counted(count, noun))
            .collect();
        let kinds =
            if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
        format!("{} not shown{kinds}; a larger budget shows more\n", counted(left, "weaker match"))
    }
}

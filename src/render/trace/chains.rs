//! Lays out call chains, a line per hop.

use std::fmt::Write;

use super::gaps::syntax_errors_in;
use super::lines::{Detail, at_least, target};
use super::rows::TraceRow;
use crate::query::slice::Slice;
use crate::query::trace::{Cause, Chains, Coverage, DeadEnd, Hop, Routes};
use crate::render::slice::Cut;
use crate::render::text::{counted, harmless, window};
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::display_path;

/// The most characters shown of a call's line.
const LINE_LIMIT: usize = 120;

/// The most definitions that are named where a search ended.
const MAX_FARTHEST: usize = 4;

/// Chains, and the code along the first of each start if that was asked for.
pub(crate) struct Chained {
    pub(crate) routes: Routes,
    pub(crate) code: Option<Slice>,
}

impl Answer for Chained {
    fn text(&self, budget: Budget) -> String {
        let mut text = self.routes.text(budget);
        if let Some(code) = &self.code {
            const NOTE: &str = "some code not shown; raise the budget\n";
            let cut = Cut::of(code, budget.less(&text).less(NOTE), 0.0);
            text += &cut.text();
            let is_short = (0..code.excerpts.len()).any(|excerpt| !cut.shows(excerpt));
            if is_short && budget.less(&text).holds(NOTE) {
                text += NOTE;
            }
        }
        text
    }

    fn rows(&self, budget: Budget) -> Rows {
        self.routes.rows(budget)
    }

    fn outcome(&self) -> Outcome {
        self.routes.outcome()
    }
}

impl Answer for Routes {
    fn text(&self, budget: Budget) -> String {
        let share = budget.share(100 / self.0.len().clamp(1, 100) as u8);
        let text: String = self.0.iter().map(|start| start.text(share)).collect();
        if self.0.len() == 1 || budget.holds(&text) {
            return text;
        }
        let starts = || self.0.iter().filter(|chains| !chains.only_certain);
        let linked = starts().filter(|start| !start.chains.is_empty()).count();
        format!(
            "chains from {linked} of {} not shown; raise the budget\n",
            counted(starts().count(), "start")
        )
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        for start in &self.0 {
            for (depth, hop) in start.chains.iter().flat_map(|chain| (1..).zip(chain)) {
                let place = (hop.from.file, hop.line);
                rows.push(&TraceRow::new(
                    &start.snapshot,
                    place,
                    Some(&hop.from),
                    &hop.to,
                    hop.certain,
                    depth,
                ));
            }
            if start.chains.is_empty() {
                rows.notes.push(start.nothing());
            }
            rows.notes.extend(start.syntax_errors());
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.0.iter().all(|start| start.chains.is_empty()) {
            Outcome::NothingFound
        } else {
            Outcome::Answered
        }
    }
}

impl Chains {
    fn text(&self, budget: Budget) -> String {
        let note = self
            .syntax_errors()
            .map(|note| note + "\n")
            .filter(|note| budget.share(50).holds(note));
        let note = note.unwrap_or_default();
        self.fitted(budget.less(&note)) + &note
    }

    /// Those in the files that the chains, or the search for one, went through.
    fn syntax_errors(&self) -> Option<String> {
        let along = self.chains.iter().flatten().flat_map(|hop| [&hop.from, &hop.to]);
        let symbols = along.chain(self.dead_end.iter().flat_map(|end| &end.damaged));
        syntax_errors_in(&self.snapshot, symbols.map(|symbol| (symbol.file, &symbol.facts)))
    }

    fn fitted(&self, budget: Budget) -> String {
        let Some(first) = self.chains.first() else { return self.nothing() + "\n" };
        let fitted = [Detail::Full, Detail::Brief].into_iter().find_map(|detail| {
            budget.largest(self.chains.len() - 1, |more| self.layout(more + 1, detail))
        });
        let too_long = || {
            format!(
                "{}{} of {} not shown; raise the budget\n",
                at_least(self.coverage != Coverage::Whole),
                counted(self.total as usize, "chain"),
                counted(first.len(), "hop")
            )
        };
        fitted.map_or_else(too_long, |(_, text)| text)
    }

    pub(super) fn nothing(&self) -> String {
        let (from, to) = (harmless(&self.from), harmless(&self.to));
        let head = format!("no call chain from {from} to {to}");
        let Some(DeadEnd { cause, reached, farthest, .. }) = &self.dead_end else { return head };
        let reached = counted(*reached, "definition");
        let mut last: Vec<_> = farthest
            .iter()
            .take(MAX_FARTHEST)
            .map(|symbol| target(&self.snapshot, symbol))
            .collect();
        if farthest.len() > MAX_FARTHEST {
            last.push(format!("and {} more", farthest.len() - MAX_FARTHEST));
        }
        let last = match last.join(" ") {
            names if names.is_empty() => names,
            names => format!(", the farthest being {names}"),
        };
        match cause {
            Cause::NoMoreCallees => format!("{head}; it reaches {reached}{last}"),
            Cause::NoMoreCallers => format!("{head}; {to} is reached only from {reached}{last}"),
            Cause::Filter => {
                format!("{head} within the given paths (--in), which calls leave; widen them")
            }
            Cause::Limit => {
                format!(
                    "{head} was found before the search stopped, after {reached}{last}; \
                     narrow the paths (--in) or raise the budget"
                )
            }
        }
    }

    /// `2 shortest chains of 3 hops`
    pub(super) fn heading(&self) -> String {
        let sort = match self.coverage {
            _ if self.only_certain => "certain chain",
            Coverage::SomeWays => "chain",
            Coverage::Whole | Coverage::ShorterWays => "shortest chain",
        };
        let bound = at_least(self.coverage != Coverage::Whole);
        let hops = counted(self.chains[0].len(), "hop");
        format!("{bound}{} of {hops}", counted(self.total as usize, sort))
    }

    fn layout(&self, shown: usize, detail: Detail) -> String {
        let mut text = self.heading();
        if self.total > shown as u64 {
            let _ = write!(text, ", {shown} shown");
        }
        if self.coverage == Coverage::SomeWays {
            text +=
                "; the search was cut short, so another may be shorter; narrow the paths (--in)";
        }
        text.push('\n');
        let shown = &self.chains[..shown];
        let end_of = |place: usize| Some(&shown.get(place)?.last()?.to);
        for (place, chain) in shown.iter().enumerate() {
            if place > 0 {
                text += "or\n";
            }
            chain.iter().for_each(|hop| self.push_hop(&mut text, hop, detail));
            // Chains that end in one definition name it once.
            if let Some(end) = end_of(place).filter(|end| Some(*end) != end_of(place + 1)) {
                let (name, lines) = (target(&self.snapshot, end), end.definition().lines);
                let _ = writeln!(text, "==> {name} [{lines}]");
            }
        }
        text
    }

    fn push_hop(&self, text: &mut String, hop: &Hop, detail: Detail) {
        let [from, to] =
            [&hop.from, &hop.to].map(|end| harmless(&end.facts.qualified(end.id)).into_owned());
        let (path, mark) =
            (display_path(self.snapshot.path(hop.from.file)), if hop.certain { "" } else { "?" });
        let _ = write!(text, "{path}:{} {from} →{mark} {to}", hop.line);
        // A sure call reads as its name does; a guess needs its line to be judged.
        if detail == Detail::Full
            && !hop.certain
            && let Some(document) = self.documents.get(&hop.from.file)
            && let Some(source) = document.content.text()
        {
            let _ = write!(text, "\t{}", window(source.line(hop.line).trim(), 0, LINE_LIMIT));
        }
        text.push('\n');
    }
}

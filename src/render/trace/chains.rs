//! Lays out call chains, a line per hop.

use std::fmt::Write;

use super::lines::target;
use super::rows::Row;
use crate::query::slice::Slice;
use crate::query::trace::{Chains, Hop, Routes};
use crate::render::slice::Cut;
use crate::render::text::{counted, harmless, window};
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::display_path;

/// The most characters shown of a call's line.
const LINE_LIMIT: usize = 120;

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
        let text: String = self.0.iter().map(|it| it.text(share)).collect();
        if self.0.len() == 1 || budget.holds(&text) {
            return text;
        }
        let linked = self.0.iter().filter(|it| !it.chains.is_empty()).count();
        format!(
            "chains from {linked} of {} not shown; raise the budget\n",
            counted(self.0.len(), "start")
        )
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        for it in &self.0 {
            for (depth, hop) in it.chains.iter().flat_map(|chain| (1..).zip(chain)) {
                let place = (hop.from.file, hop.line);
                rows.push(&Row::new(
                    &it.snapshot,
                    place,
                    Some(&hop.from),
                    &hop.to,
                    hop.certain,
                    depth,
                ));
            }
            rows.notes.extend(it.chains.is_empty().then(|| it.nothing()));
        }
        rows
    }

    fn outcome(&self) -> Outcome {
        match self.0.iter().all(|it| it.chains.is_empty()) {
            true => Outcome::NothingFound,
            false => Outcome::Answered,
        }
    }
}

impl Chains {
    fn text(&self, budget: Budget) -> String {
        let Some(first) = self.chains.first() else { return self.nothing() + "\n" };
        let fitted = [true, false].into_iter().find_map(|with_text| {
            budget.largest(self.chains.len() - 1, |more| self.layout(more + 1, with_text))
        });
        let too_long = || {
            format!(
                "{} of {} not shown; raise the budget\n",
                counted(self.total as usize, "chain"),
                counted(first.len(), "hop")
            )
        };
        fitted.map_or_else(too_long, |(_, text)| text)
    }

    fn nothing(&self) -> String {
        let ends = format!("no call chain from {} to {}", harmless(&self.from), harmless(&self.to));
        match self.gave_up {
            true => format!(
                "{ends} among the {} nearest definitions; narrow the paths (--in)",
                self.visited
            ),
            false if self.was_fenced => {
                format!("{ends} within the given paths (--in), which calls leave; widen them")
            }
            false => format!(
                "{ends}; it reaches {}",
                counted(self.visited.saturating_sub(1), "definition")
            ),
        }
    }

    fn layout(&self, shown: usize, with_text: bool) -> String {
        let hops = counted(self.chains[0].len(), "hop");
        let mut text = format!("{} of {hops}", counted(self.total as usize, "shortest chain"));
        text.extend((self.total > shown as u64).then(|| format!(", {shown} shown")));
        text.push('\n');
        for (place, chain) in self.chains[..shown].iter().enumerate() {
            text.extend((place > 0).then_some("or\n"));
            chain.iter().for_each(|hop| self.push_hop(&mut text, hop, with_text));
        }
        let end = self.chains[0].last().map(|hop| &hop.to);
        text.extend(
            end.map(|it| {
                format!("==> {} [{}]\n", target(&self.snapshot, it), it.definition().lines)
            }),
        );
        text
    }

    fn push_hop(&self, text: &mut String, hop: &Hop, with_text: bool) {
        let [from, to] =
            [&hop.from, &hop.to].map(|it| harmless(&it.facts.qualified(it.id)).into_owned());
        let (path, mark) =
            (display_path(self.snapshot.path(hop.from.file)), if hop.certain { "" } else { "?" });
        let _ = write!(text, "{path}:{} {from} →{mark} {to}", hop.line);
        // A sure call reads as its name does; a guess needs its line to be judged.
        let source = self
            .documents
            .get(&hop.from.file)
            .and_then(|it| it.content.text())
            .filter(|_| with_text && !hop.certain);
        text.extend(
            source
                .map(|source| format!("\t{}", window(source.line(hop.line).trim(), 0, LINE_LIMIT))),
        );
        text.push('\n');
    }
}

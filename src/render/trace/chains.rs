//! Lays out call chains, a line per hop.

use std::fmt::Write;

use super::lines::target;
use super::rows::Row;
use crate::query::trace::{Chains, Hop};
use crate::render::text::{counted, harmless, window};
use crate::render::{Answer, Budget, Outcome, Rows};
use crate::source::display_path;

/// The most characters shown of a call's line.
const LINE_LIMIT: usize = 120;

impl Answer for Chains {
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

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        for (depth, hop) in self.chains.iter().flat_map(|chain| (1..).zip(chain)) {
            rows.push(&Row::new(
                &self.snapshot,
                (hop.from.file, hop.line),
                Some(&hop.from),
                &hop.to,
                hop.certain,
                depth,
            ));
        }
        rows.notes.extend(self.chains.is_empty().then(|| self.nothing()));
        rows
    }

    fn outcome(&self) -> Outcome {
        if self.chains.is_empty() { Outcome::NothingFound } else { Outcome::Answered }
    }
}

impl Chains {
    fn nothing(&self) -> String {
        let ends = format!("no call chain from {} to {}", harmless(&self.from), harmless(&self.to));
        match self.gave_up {
            true => format!(
                "{ends} among the {} nearest definitions; narrow the search with --in",
                self.visited
            ),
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

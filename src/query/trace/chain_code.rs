//! The code along a chain of calls: each function around the call that leads on, then the last whole.

use rustc_hash::FxHashSet;

use super::{Routes, documents};
use crate::error::Result;
use crate::query::Reader;
use crate::query::slice::{Excerpt, Slice, StatementKind};
use crate::query::target::Symbol;

/// A function of at most this many lines is shown whole if there is room.
const SHORT: u32 = 30;
/// How many lines before and after a call are shown with it.
const LEAD_UP: u32 = 15;
const AFTERMATH: u32 = 4;
/// What the call is worth beside any other line, so that it is the last to go.
const CALL_WORTH: f32 = 1000.0;

impl Routes {
    /// Follows the first chain of each start.
    pub(crate) fn code(&self, reader: &Reader<'_>) -> Result<Slice> {
        let mut steps: Vec<(&Symbol, Option<u32>)> = Vec::new();
        for chain in self.0.iter().filter_map(|chains| chains.chains.first()) {
            steps.extend(chain.iter().map(|hop| (&hop.from, Some(hop.line))));
            steps.extend(chain.last().map(|hop| (&hop.to, None)));
        }
        let mut seen = FxHashSet::default();
        steps.retain(|&step| seen.insert(step));
        let documents = documents(reader, steps.iter().map(|(symbol, _)| symbol.file))?;
        let excerpt = |(symbol, call): (&Symbol, Option<u32>)| {
            let document = documents.get(&symbol.file)?.clone();
            let mut excerpt = Excerpt::new(document, Some(symbol.id), symbol.definition().lines)?;
            weigh(&mut excerpt, call);
            Some(excerpt)
        };
        let mut slice =
            Slice { excerpts: steps.into_iter().filter_map(excerpt).collect(), calls: Vec::new() };
        slice.find_constants(reader)?;
        Ok(slice)
    }
}

/// Lines are worth less the further they are from the call, or without one from the start.
fn weigh(excerpt: &mut Excerpt, call: Option<u32>) {
    let focus = call.unwrap_or(excerpt.statements[0].lines.start);
    let is_whole = call.is_none() || excerpt.lines.count() <= SHORT;
    for statement in &mut excerpt.statements {
        let lines = statement.lines;
        let is_near = lines.end + LEAD_UP >= focus && lines.start <= focus + AFTERMATH;
        statement.worth = if lines.contains(focus) {
            CALL_WORTH
        } else if is_whole || is_near && statement.kind == StatementKind::Code {
            lines.count() as f32 / (1 + lines.start.abs_diff(focus)) as f32
        } else {
            0.0
        };
    }
}

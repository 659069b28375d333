//! Finds what a definition calls.

use std::sync::Arc;

use super::verdicts::Judge;
use crate::error::Result;
use crate::facts::{Facts, RefId, Usage, Value};
use crate::lang::Kind;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{Meaning, symbols};
use crate::query::resolve::twins::are_twins;
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;
use crate::source::FileId;

pub(crate) struct Call {
    pub(crate) id: RefId,
    pub(crate) line: u32,
    pub(crate) name: String,
    pub(crate) usage: Usage,
    pub(crate) callee: Callee,
}

pub(crate) enum Callee {
    /// Overloads, or variants of one definition.
    Certain(Vec<Symbol>),
    /// Any of these, or none.
    Possible(Vec<Symbol>),
    External,
}

/// Whether reading a variable counts as a call, since it may be a table of functions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tables {
    Followed,
    Ignored,
}

impl Resolver<'_> {
    /// The calls in each definition, in source order.
    pub(crate) fn callees(&self, symbols: &[Symbol], tables: Tables) -> Result<Vec<Vec<Call>>> {
        self.callees_named(symbols, tables, &|_| true)
    }

    /// Those of them that spell a wanted name. No other is resolved.
    pub(crate) fn callees_named(
        &self,
        symbols: &[Symbol],
        tables: Tables,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Vec<Call>>> {
        self.settle(|| symbols.iter().map(|symbol| self.calls(symbol, tables, is_wanted)).collect())
    }

    /// The definitions that each of a file's references resolves to; none where it does not resolve.
    pub(crate) fn meanings(
        &self,
        file: FileId,
        facts: &Arc<Facts>,
        references: &[RefId],
    ) -> Result<Vec<Vec<Symbol>>> {
        let file = ParsedFile { id: file, facts: facts.clone() };
        let meaning = |id: &RefId| symbols(&self.reference(&file, *id)).cloned().collect();
        self.settle(|| references.iter().map(meaning).collect())
    }

    fn calls(
        &self,
        caller: &Symbol,
        tables: Tables,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Call> {
        let file = &ParsedFile::of(caller);
        let mut calls = Vec::new();
        for id in references_in(caller).take_while(|_| !self.is_cancelled()) {
            let reference = file.facts.reference(id);
            if !is_wanted(file.facts.name(reference.name)) {
                continue;
            }
            let mut usage = self.usage(file, id);
            let callee = match usage {
                Usage::Call => Some(self.callee(file, id)),
                Usage::Value => self.function_read(file, id, tables),
                Usage::Type | Usage::Import => None,
            };
            let Some(callee) = callee else { continue };
            if matches!(&callee, Callee::Certain(all) if all[0].definition().property) {
                usage = Usage::Call;
            }
            let name = file.facts.name(reference.name).to_owned();
            calls.push(Call { id, line: reference.line, name, usage, callee });
        }
        calls
    }

    /// The function, property or table that a read names, if it names one.
    fn function_read(&self, file: &ParsedFile, id: RefId, tables: Tables) -> Option<Callee> {
        let follows_tables = tables == Tables::Followed;
        let (facts, reference) = (&file.facts, file.facts.reference(id));
        let is_plain_field = facts.language.types.plain_fields
            && reference.receiver.is_some_and(|value| facts.value(value) != Value::This);
        // Constants in capitals are many and never functions, so only a search for tables looks them up.
        let is_constant = !facts.name(reference.name).contains(char::is_lowercase);
        if is_plain_field || (is_constant && !follows_tables) {
            return None;
        }
        let meanings = self.reference(file, id);
        let named: Vec<_> = symbols(&meanings).cloned().collect();
        let is_wanted = |symbol: &Symbol| {
            symbol.definition().kind.is_callable() || (follows_tables && is_table(symbol))
        };
        if named.is_empty() || !named.iter().all(is_wanted) {
            return None;
        }
        let is_sure = !reference.quoted && !meanings.iter().any(is_guess);
        Some(if is_sure { Callee::Certain(named) } else { Callee::Possible(named) })
    }

    fn callee(&self, file: &ParsedFile, id: RefId) -> Callee {
        let (reference, judge) = (file.facts.reference(id), Judge::new(self, file, id));
        let mut found: Vec<_> = symbols(&judge.meanings).cloned().collect();
        // An alias, or an object that is called, leads on to the function that runs.
        if judge.meanings.iter().any(Meaning::is_callable) {
            found.retain(|symbol| !is_table(symbol) && symbol.definition().kind != Kind::Field);
        }
        if let Some(first) = found.first() {
            let is_variant = |other: &Symbol| {
                other.file == first.file
                    && other.definition().parent == first.definition().parent
                    && !are_twins(other, first)
            };
            let is_one = found.len() == 1
                || (found.iter().all(is_variant) && !file.facts.language.types.overloads);
            let is_sure = is_one && !reference.quoted && !judge.meanings.iter().any(is_guess);
            return if is_sure { Callee::Certain(found) } else { Callee::Possible(found) };
        }
        let Some(open) = judge.meanings.iter().find(|meaning| meaning.is_open()) else {
            return Callee::External;
        };
        let namesakes = self.files.namesakes(file.facts.name(reference.name), &file.facts);
        self.allowance().spend(namesakes.len());
        let fitting = namesakes.iter().filter(|symbol| judge.may_mean(open, symbol)).cloned();
        let fitting = UseKind::of(reference, &file.facts).pick(fitting);
        if fitting.is_empty() { Callee::External } else { Callee::Possible(fitting) }
    }
}

/// The references in a definition and in those inside it.
pub(super) fn references_in(symbol: &Symbol) -> impl Iterator<Item = RefId> {
    let (facts, lines) = (&symbol.facts, symbol.definition().lines);
    facts.references_in(lines).filter(|id| {
        let within = facts.reference(*id).within;
        within.is_some_and(|inner| facts.lineage(inner).any(|outer| outer == symbol.id))
    })
}

/// Whether its value may put functions in fields.
pub(super) fn is_table(symbol: &Symbol) -> bool {
    matches!(symbol.definition().kind, Kind::Variable | Kind::Constant)
}

fn is_guess(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Defined(found) if found.is_guess)
}

//! Finds what a call may run in place of the member that it names: overrides, constructors, and the
//! functions in tables.

use std::collections::{BTreeMap, BTreeSet};

use super::callees::{is_table, references_in};
use super::spellings::Spelling;
use super::{Site, Uses};
use crate::error::Result;
use crate::facts::{RefId, Usage};
use crate::lang::Kind;
use crate::query::resolve::Resolver;
use crate::query::resolve::constructors::is_constructor;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{Meanings, symbols};
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a call of each member may run instead: a method's overrides, a type's constructors, or
    /// the functions that are put in a field.
    pub(crate) fn dispatched(&self, members: &[Symbol]) -> Result<Vec<Vec<Symbol>>> {
        let if_field = |member: &Symbol| match member.definition().kind {
            Kind::Field => vec![member.clone()],
            _ => Vec::new(),
        };
        let uses = self.uses(&members.iter().map(if_field).collect::<Vec<_>>(), Uses::All)?;
        let instead = |(member, sites): (&Symbol, &Vec<Site>)| match member.definition().kind {
            Kind::Method if !is_constructor(member) => self.overriders(member),
            Kind::Field => {
                let stored = sites.iter().flat_map(|site| self.stored_at(site));
                stored.chain(self.stored_by_position(member)).collect()
            }
            kind if kind.is_type() => self.constructors(member, UseKind::Any).concat(),
            _ => Vec::new(),
        };
        self.settle(|| members.iter().zip(&uses).map(instead).collect())
    }

    /// The reverse, for fields: the calls of each field that a function is put in at these sites.
    pub(crate) fn calls_through_fields(
        &self,
        functions: &[Symbol],
        sites: &[Vec<Site>],
    ) -> Result<Vec<Vec<Site>>> {
        let fields: Vec<_> = self.settle(|| {
            let near = sites.iter().flatten().flat_map(|site| self.fields_near(site));
            near.collect::<BTreeSet<_>>().into_iter().collect()
        })?;
        let places: BTreeMap<_, _> = functions.iter().zip(0usize..).collect();
        let mut found = vec![Vec::new(); functions.len()];
        for (held, sites) in self.dispatched(&fields)?.iter().zip(self.callers(&fields)?) {
            let calls = || sites.iter().filter(|site| site.usage == Usage::Call);
            for place in held.iter().filter_map(|function| places.get(function)) {
                found[*place].extend(calls().map(|call| Site { certain: false, ..call.clone() }));
            }
        }
        Ok(found)
    }

    /// The fields that a function which is read here may be put in: those named before it on its
    /// line, and those of the table around it.
    fn fields_near(&self, site: &Site) -> Vec<Symbol> {
        let Some(read) = site.id.filter(|_| site.usage == Usage::Value) else { return Vec::new() };
        let file = ParsedFile { id: site.file, facts: site.facts.clone() };
        let earlier = (0..read.0).rev().map(RefId);
        let on_line = earlier.take_while(|id| file.facts.reference(*id).line == site.line);
        let named: Meanings = on_line.flat_map(|id| self.reference(&file, id)).collect();
        let is_field = |symbol: &Symbol| symbol.definition().kind == Kind::Field;
        let mut fields: Vec<_> = symbols(&named).filter(|one| is_field(one)).cloned().collect();
        let table = site.within.map(|id| file.symbol(id)).filter(is_table);
        if let Some(table) = table.filter(|_| fields.is_empty()) {
            for holder in symbols(&self.held(&table, None)) {
                let is_member = |symbol: &Symbol| symbol.definition().parent == Some(holder.id);
                fields.extend(ParsedFile::of(holder).symbols().filter(is_member));
            }
        }
        fields.retain(is_field);
        fields
    }

    /// The functions that are read after a field on its line, up to the next field.
    fn stored_at(&self, site: &Site) -> Vec<Symbol> {
        let Some(field) = site.id.filter(|_| site.usage == Usage::Value) else { return Vec::new() };
        let (file, facts) = (ParsedFile { id: site.file, facts: site.facts.clone() }, &site.facts);
        let is_next_field = |id: RefId| {
            let reference = facts.reference(id);
            reference.receiver.is_some()
                && reference.usage == Usage::Value
                && facts.member_after(id).is_none()
                && self.functions_read(&file, id).is_empty()
        };
        let later = (field.0 + 1..facts.references.len() as u32).map(RefId);
        later
            .take_while(|id| facts.reference(*id).line == site.line && !is_next_field(*id))
            .flat_map(|id| self.functions_read(&file, id))
            .collect()
    }

    /// The functions that variables of a field's type may put in it without naming it: those in its
    /// slot, and those whose slot cannot be told.
    fn stored_by_position(&self, field: &Symbol) -> Vec<Symbol> {
        let holders = self.holders(field);
        let Some(holder) = symbols(&holders).next() else { return Vec::new() };
        let earlier = field.facts.definitions[..field.id.0 as usize].iter();
        let slot = earlier
            .filter(|other| other.kind == Kind::Field && other.parent == Some(holder.id))
            .count();
        let is_of_type = |table: &Symbol| {
            is_table(table) && symbols(&self.held(table, None)).any(|held| held == holder)
        };
        let mut functions = Vec::new();
        for Spelling { file, .. } in self.spellings(std::slice::from_ref(holder)) {
            for table in file.symbols().filter(is_of_type) {
                let reference = |id: RefId| file.facts.reference(id);
                let names_fields = references_in(&table).any(|id| reference(id).receiver.is_some());
                let fitting = references_in(&table).filter(|id| {
                    reference(*id).slot.map_or(!names_fields, |own| usize::from(own) == slot)
                });
                functions.extend(fitting.flat_map(|id| self.functions_read(&file, id)));
            }
        }
        functions
    }

    fn functions_read(&self, file: &ParsedFile, id: RefId) -> Vec<Symbol> {
        if file.facts.reference(id).usage != Usage::Value {
            return Vec::new();
        }
        let named = self.reference(file, id);
        symbols(&named).filter(|symbol| symbol.definition().kind.is_callable()).cloned().collect()
    }
}

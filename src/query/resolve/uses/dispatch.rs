//! Finds what a call may run in place of the member that it names: overrides, constructors, and the
//! functions in tables. A table is a variable or constant whose value puts functions in fields:
//!
//! ```text
//! struct ops file_ops = { .open = my_open };    // so `ops->open()` may run `my_open`
//! ```

use std::collections::BTreeSet;

use super::callees::{is_table, references_in};
use super::spellings::FileSpellings;
use super::{Site, Uses};
use crate::error::Result;
use crate::facts::{RefId, Usage};
use crate::lang::Kind;
use crate::query::resolve::Resolver;
use crate::query::resolve::allowance::Cut;
use crate::query::resolve::constructors::is_constructor;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::symbols;
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a call of each member may run instead: a method's overrides, a type's constructors, or
    /// the functions that are put in a field.
    pub(crate) fn dispatched(&self, members: &[Symbol]) -> Result<Vec<Vec<Symbol>>> {
        let is_field = |member: &Symbol| member.definition().kind == Kind::Field;
        let sought = |member: &Symbol| {
            let is_sought = is_field(member) && !self.is_too_common(member);
            if is_sought { vec![member.clone()] } else { Vec::new() }
        };
        let uses =
            self.uses(&self.settle(|| members.iter().map(sought).collect::<Vec<_>>())?, Uses::All)?;
        let instead = |(member, sites): (&Symbol, &Vec<Site>)| match member.definition().kind {
            _ if self.is_cancelled() => Vec::new(),
            Kind::Method if !is_constructor(member) => self.overriders(member),
            Kind::Field => {
                let reads = sites.iter().filter(|site| site.usage == Usage::Value);
                let stored = reads.flat_map(|site| {
                    site.id.map_or(Vec::new(), |id| self.stored_after(&file_of(site), id))
                });
                stored.chain(self.stored_by_position(member)).collect()
            }
            kind if kind.is_type() => self.constructors(member, UseKind::Any).concat(),
            _ => Vec::new(),
        };
        self.settle(|| members.iter().zip(&uses).map(instead).collect())
    }

    /// Whether so many files hold a field's or a table's name that an arbitrary few of its functions
    /// would use up the allowance. They are found from their own side instead, by `fields_holding`.
    fn is_too_common(&self, symbol: &Symbol) -> bool {
        if !self.allowance().is_limited() {
            return false;
        }
        let (name, family) = (symbol.name(), symbol.facts.language.family());
        let files = self.files.of_family(&self.files.naming(name), family).len();
        let is_too_common = files > self.allowance().effort.rows();
        if is_too_common {
            self.allowance().fall_short(name, Cut::Files(files));
        }
        is_too_common
    }

    /// The reverse, for fields: given the sites of some functions, the fields that each is put in.
    pub(crate) fn fields_holding(&self, sites: &[Vec<Site>]) -> Result<Vec<BTreeSet<Symbol>>> {
        let of_function =
            |sites: &Vec<Site>| sites.iter().flat_map(|site| self.fields_at(site)).collect();
        self.settle(|| sites.iter().map(of_function).collect())
    }

    /// The fields that a function which is read here is put in: the one named before it on its
    /// line, or else those of the table around it that its position allows.
    fn fields_at(&self, site: &Site) -> Vec<Symbol> {
        if site.usage != Usage::Value {
            return Vec::new();
        }
        let Some(read) = site.id else { return Vec::new() };
        let file = file_of(site);
        let is_field = |symbol: &Symbol| symbol.definition().kind == Kind::Field;
        let mut fields = Vec::new();
        for id in (0..read.0).rev().map(RefId) {
            let reference = file.facts.reference(id);
            if reference.line != site.line {
                break;
            }
            if reference.usage == Usage::Value {
                fields.extend(
                    symbols(&self.reference(&file, id)).filter(|one| is_field(one)).cloned(),
                );
            }
            if self.is_next_field(&file, id) {
                break;
            }
        }
        let table = site.within.map(|id| file.symbol(id)).filter(is_table);
        if fields.is_empty()
            && let Some(table) = table
        {
            let (own_slot, names_fields) = (file.facts.reference(read).slot, names_fields(&table));
            for holder in symbols(&self.held(&table, None)) {
                let holder_file = ParsedFile::of(holder);
                let members = holder_file.symbols().filter(|member| {
                    member.definition().parent == Some(holder.id) && is_field(member)
                });
                let fitting =
                    members.enumerate().filter(|(slot, _)| may_fill(own_slot, *slot, names_fields));
                fields.extend(fitting.map(|(_, field)| field));
            }
        }
        fields
    }

    /// The functions that are read after a field on its line, up to the next field.
    fn stored_after(&self, file: &ParsedFile, field: RefId) -> Vec<Symbol> {
        let facts = &file.facts;
        let line = facts.reference(field).line;
        let later = (field.0 + 1..facts.references.len() as u32).map(RefId);
        later
            .take_while(|id| facts.reference(*id).line == line && !self.is_next_field(file, *id))
            .flat_map(|id| self.functions_passed(file, id))
            .collect()
    }

    /// Whether a reference names a field that what follows it may be put in.
    fn is_next_field(&self, file: &ParsedFile, id: RefId) -> bool {
        let reference = file.facts.reference(id);
        reference.receiver.is_some()
            && reference.usage == Usage::Value
            && file.facts.member_after(id).is_none()
            && self.functions_passed(file, id).is_empty()
    }

    /// The functions that variables of a field's type may put in it without naming it: those in its
    /// slot, and those whose slot cannot be told.
    fn stored_by_position(&self, field: &Symbol) -> Vec<Symbol> {
        let holders = self.holders(field);
        let Some(holder) = symbols(&holders).next() else { return Vec::new() };
        if self.is_too_common(holder) {
            return Vec::new();
        }
        let earlier = field.facts.definitions[..field.id.0 as usize].iter();
        let slot = earlier
            .filter(|other| other.kind == Kind::Field && other.parent == Some(holder.id))
            .count();
        let is_of_type = |table: &Symbol| {
            is_table(table) && symbols(&self.held(table, None)).any(|held| held == holder)
        };
        let mut functions = Vec::new();
        for FileSpellings { file, .. } in self.spellings(std::slice::from_ref(holder)) {
            for table in file.symbols().filter(is_of_type) {
                let names_fields = names_fields(&table);
                let fitting = references_in(&table)
                    .filter(|id| may_fill(file.facts.reference(*id).slot, slot, names_fields));
                functions.extend(fitting.flat_map(|id| self.functions_passed(&file, id)));
            }
        }
        functions
    }

    /// The functions that a reference hands on without calling them, as in `.open = my_open`.
    fn functions_passed(&self, file: &ParsedFile, id: RefId) -> Vec<Symbol> {
        if file.facts.reference(id).usage != Usage::Value {
            return Vec::new();
        }
        let named = self.reference(file, id);
        symbols(&named).filter(|symbol| symbol.definition().kind.is_callable()).cloned().collect()
    }
}

fn file_of(site: &Site) -> ParsedFile {
    ParsedFile { id: site.file, facts: site.facts.clone() }
}

fn names_fields(table: &Symbol) -> bool {
    references_in(table).any(|id| table.facts.reference(id).receiver.is_some())
}

/// An entry whose own slot cannot be told may fill any, unless its table names the fields.
fn may_fill(own_slot: Option<u8>, slot: usize, table_names_fields: bool) -> bool {
    own_slot.map_or(!table_names_fields, |own| usize::from(own) == slot)
}

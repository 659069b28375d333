//! Finds what a call may run in place of the member that it names: overrides, constructors, and the
//! functions in tables.

use super::callees::is_table;
use super::thing::{Ask, Thing};
use super::{Resolver, Site, Unit, Uses};
use crate::error::Result;
use crate::facts::{RefId, Usage};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a call of each member may run instead: a method's overrides, or the functions that are
    /// put in a field.
    pub(crate) fn dispatched(&self, members: &[Symbol]) -> Result<Vec<Vec<Symbol>>> {
        let fields: Vec<_> = members
            .iter()
            .map(|it| Vec::from_iter((it.definition().kind == Kind::Field).then(|| it.clone())))
            .collect();
        let uses = self.uses(&fields, Uses::All)?;
        self.settle(|| {
            let each = |(member, sites): (&Symbol, &Vec<Site>)| match member.definition().kind {
                Kind::Method if !self.is_constructor(member) => {
                    self.overriders(member).into_iter().map(|(it, _)| it).collect()
                }
                Kind::Field => sites
                    .iter()
                    .filter(|it| it.usage == Usage::Value)
                    .flat_map(|it| self.stored(it))
                    .chain(self.tabled(member))
                    .collect(),
                kind if kind.is_type() => {
                    self.constructors(member, Ask::Any).iter().flat_map(|it| it.to_vec()).collect()
                }
                _ => Vec::new(),
            };
            members.iter().zip(&uses).map(each).collect()
        })
    }

    /// The functions that are read after a field on its line, up to the next field.
    fn stored(&self, site: &Site) -> Vec<Symbol> {
        let (unit, facts) = (Unit { file: site.file, facts: site.facts.clone() }, &site.facts);
        let is_next_field = |id: RefId| {
            facts.reference(id).receiver.is_some()
                && facts.member_after(id).is_none()
                && self.functions_read(&unit, id).is_empty()
                && facts.reference(id).usage == Usage::Value
        };
        let later = (site.id.0 + 1..facts.references.len() as u32).map(RefId);
        later
            .take_while(|id| facts.reference(*id).line == site.line && !is_next_field(*id))
            .flat_map(|id| self.functions_read(&unit, id))
            .collect()
    }

    /// The functions that variables of a field's type may put in it without naming it: those in its
    /// slot, and those whose slot cannot be told.
    fn tabled(&self, field: &Symbol) -> Vec<Symbol> {
        let holders: Vec<_> =
            self.holders(field).iter().flat_map(Thing::symbols).cloned().collect();
        let Some(holder) = holders.first() else { return Vec::new() };
        let earlier = field.facts.definitions[..field.id.0 as usize].iter();
        let slot =
            earlier.filter(|it| it.kind == Kind::Field && it.parent == Some(holder.id)).count();
        let mut functions = Vec::new();
        for (unit, _) in self.spellings(&holders, holder.name()) {
            let tables = unit.facts.definition_ids().map(|id| unit.symbol(id)).filter(|it| {
                is_table(it)
                    && it.definition().value.is_some()
                    && self.held(it, None).iter().any(|held| held.symbols().contains(holder))
            });
            for table in tables {
                let all = (0..).map(RefId).zip(&unit.facts.references);
                let inside: Vec<_> = all.filter(|(_, it)| it.within == Some(table.id)).collect();
                let names_fields = inside.iter().any(|(_, it)| it.receiver.is_some());
                let fitting = inside.iter().filter(|(_, it)| {
                    it.slot.map_or(!names_fields, |own| usize::from(own) == slot)
                });
                functions.extend(fitting.flat_map(|(id, _)| self.functions_read(&unit, *id)));
            }
        }
        functions
    }

    fn functions_read(&self, unit: &Unit, id: RefId) -> Vec<Symbol> {
        if unit.facts.reference(id).usage != Usage::Value {
            return Vec::new();
        }
        let named = self.reference(unit, id);
        let all = named.iter().flat_map(Thing::symbols);
        all.filter(|it| it.definition().kind.is_callable()).cloned().collect()
    }
}

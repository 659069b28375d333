//! Finds a member of a type: in its body, declared outside it, or inherited.

use super::names::{dotted, full_name, has_packages, package_at};
use super::thing::{Ask, Defined, OrElse, Thing, Things, union};
use super::{Listing, Resolver, Unit};
use crate::facts::Form;
use crate::lang::{Kind, Reach};
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What `receiver.name` names, as used in `beside`.
    pub(super) fn members(
        &self,
        receivers: &[Thing],
        name: &str,
        ask: Ask,
        beside: &Unit,
    ) -> Things {
        let rules = beside.facts.language.names;
        let member = |receiver: &Thing| match receiver {
            Thing::Unknown | Thing::Absent(_) => vec![Thing::Unknown],
            Thing::Module(module) => self.deeper(|| self.module_member(module, name, ask, beside)),
            Thing::External { name: outer, argument } => {
                let may_be_package =
                    has_packages(&beside.facts) && !outer.is_empty() && argument.is_empty();
                let in_package = if may_be_package {
                    let (outer, here) = (dotted(outer), package_at(&beside.facts, None));
                    let relative =
                        || self.in_package(&beside.facts, &format!("{here}.{outer}"), name, ask);
                    self.in_package(&beside.facts, &outer, name, ask).or_else(relative)
                } else if rules.wrapped_modules && ask == Ask::Type {
                    self.located(beside, &format!("{outer}.{name}"))
                } else {
                    Things::new()
                };
                in_package.or_else(|| {
                    vec![Thing::External {
                        name: format!("{outer}.{name}").into(),
                        argument: argument.clone(),
                    }]
                })
            }
            Thing::Defined(types) => {
                let found = types.candidates.iter().flat_map(|holder| {
                    let mut found = self.member(holder, name, ask);
                    let is_own = found.iter().any(|it| matches!(it, Thing::Defined(_)));
                    if found.is_empty() || (rules.narrows && !is_own) {
                        found.push(Thing::Absent(holder.clone()));
                    }
                    found.into_iter().map(|it| match it {
                        Thing::Defined(it) => Thing::Defined(Defined {
                            receiver: Some(holder.clone()),
                            argument: types.argument.clone(),
                            ..it
                        }),
                        Thing::External { name, argument }
                            if !types.argument.is_empty() || argument.is_empty() =>
                        {
                            Thing::External { name, argument: types.argument.clone() }
                        }
                        other => other,
                    })
                });
                merge_doubts(union(found), types.candidates.len())
            }
        };
        union(receivers.iter().flat_map(member))
    }

    /// Empty when the type does not have it; external when a supertype outside the snapshot may.
    pub(super) fn member(&self, holder: &Symbol, name: &str, ask: Ask) -> Things {
        self.memo(&self.memos.members, (holder.clone(), name.to_owned(), ask), || {
            let (it, unit, rules) =
                (holder.definition(), Unit::of(holder), holder.facts.language.names);
            if it.kind == Kind::Module && rules.module_paths.is_some() {
                return self.exported(&unit, Some(holder.id), name, ask);
            }
            if it.form == Form::Namespace && has_packages(&holder.facts) {
                return self.in_package(
                    &holder.facts,
                    &package_at(&holder.facts, Some(holder.id)),
                    name,
                    ask,
                );
            }
            let own = self.own_members(holder, name, ask);
            Thing::any_of(own).or_else(|| self.inherited(holder, name, ask)).or_else(|| {
                match it.value {
                    Some(_) if it.kind == Kind::Type => {
                        self.members(&self.held(holder, None), name, ask, &unit)
                    }
                    _ => Things::new(),
                }
            })
        })
    }

    pub(super) fn own_members(&self, holder: &Symbol, name: &str, ask: Ask) -> Vec<Symbol> {
        let (unit, rules) = (Unit::of(holder), holder.facts.language.names);
        let is_inside = |it: &Symbol| {
            // The members of an unnamed struct or union are those of the type around it.
            let mut around =
                std::iter::successors(it.facts.container(it.id), |id| it.facts.container(*id));
            let is_field = |id: &_| {
                it.facts.definition(*id).kind == Kind::Field
                    && *id != holder.id
                    && !rules.headers.is_empty()
            };
            around.find(|id| !is_field(id)) == Some(holder.id)
        };
        let inside = ask.pick(unit.named(name).filter(is_inside));
        let is_complete = |it: &Symbol| {
            let is_called = it.definition().kind.is_callable();
            it.definition().form != Form::Declaration
                && (is_called || !matches!(ask, Ask::Call(_)) || !rules.headers.is_empty())
        };
        if !inside.is_empty() && inside.iter().all(is_complete) {
            return inside;
        }
        let files = match rules.declares_outside {
            true => {
                let (defining, naming) = (
                    self.listed(Listing::Defining, name),
                    self.listed(Listing::Naming, holder.name()),
                );
                defining.iter().copied().filter(|file| naming.binary_search(file).is_ok()).collect()
            }
            false => vec![holder.file],
        };
        let units = self.units(&files);
        let mentions_holder = |it: &Symbol| {
            let outer = it
                .definition()
                .owner
                .or_else(|| Some(it.facts.definition(it.facts.container(it.id)?).name));
            outer.is_some_and(|outer| {
                it.facts.name(outer).rsplit(['.', ':']).next()
                    == holder.name().rsplit(['.', ':']).next()
            })
        };
        let is_held = |it: &Symbol| {
            self.holders(it).iter().flat_map(Thing::symbols).any(|other| same_type(other, holder))
        };
        let outside = units
            .iter()
            .flat_map(|unit| unit.named(name))
            .filter(|it| !inside.contains(it) && mentions_holder(it) && is_held(it));
        let all: Vec<_> = outside.chain(inside.iter().cloned()).collect();
        // A type's own method hides one that it has by implementing something.
        let implements = |it: &Symbol| {
            it.definition().parent.is_some_and(|id| {
                let block = it.facts.definition(id);
                block.form == Form::Extension && !block.supertypes.is_empty() && !rules.overloads
            })
        };
        let picked = ask.pick(all);
        picked.iter().filter(|it| !implements(it)).cloned().collect::<Vec<_>>().or_else(|| picked)
    }

    fn inherited(&self, holder: &Symbol, name: &str, ask: Ask) -> Things {
        let (supertypes, rules) = (self.supertypes(holder), holder.facts.language.names);
        if rules.structural {
            let is_named = |it: &&Thing| match it {
                Thing::External { name: path, .. } => path.rsplit('.').next() == Some(name),
                _ => it.symbols().iter().any(|it| it.name() == name),
            };
            if let Some(embedded) = supertypes.iter().find(is_named) {
                return vec![embedded.clone()];
            }
        }
        let found: Things = supertypes
            .iter()
            .flat_map(Thing::symbols)
            .flat_map(|base| self.member(base, name, ask))
            .collect();
        let defined: Vec<_> = found.iter().filter(|it| matches!(it, Thing::Defined(_))).collect();
        // In a diamond, an override in a later base comes before what the first base inherits.
        let is_overridden = |it: &Thing| {
            defined
                .iter()
                .any(|other| *other != it && self.overrides(&other.symbols()[0], &it.symbols()[0]))
        };
        if let Some(first) = defined.iter().find(|it| !is_overridden(it)) {
            return vec![(*first).clone()];
        }
        let outside = supertypes.iter().filter_map(|it| match it {
            Thing::Defined(_) => None,
            Thing::External { name: base, argument } => Some(Thing::External {
                name: format!("{base}.{name}").into(),
                argument: argument.clone(),
            }),
            _ => Some(Thing::Unknown),
        });
        found.into_iter().chain(outside).take(1).collect()
    }

    /// The types that a definition is a member of.
    pub(super) fn holders(&self, symbol: &Symbol) -> Things {
        self.memo(&self.memos.holders, symbol.clone(), || {
            let (unit, it) = (Unit::of(symbol), symbol.definition());
            if let Some(owner) = it.owner {
                let path = dotted(symbol.facts.name(owner));
                let mut steps = path.split('.');
                let ask = if symbol.facts.language.names.dynamic { Ask::Value } else { Ask::Type };
                let first =
                    self.name_at(&unit, it.parent, it.line, steps.next().unwrap_or(""), ask);
                return steps.fold(first, |outer, step| self.members(&outer, step, ask, &unit));
            }
            let container = symbol.facts.container(symbol.id).map(|id| unit.symbol(id));
            container
                .filter(|it| !it.definition().kind.is_callable())
                .map_or(Things::new(), |it| self.extended(&it))
        })
    }

    /// The type that a block adds members to; for any other definition, itself.
    pub(super) fn extended(&self, block: &Symbol) -> Things {
        let it = block.definition();
        match it.value.filter(|_| it.form == Form::Extension) {
            Some(value) => self.value(&Unit::of(block), it.parent, value, None),
            None => vec![Thing::one(block.clone())],
        }
    }
}

/// When the receiver was one of several types, its members are doubts too, not cases of a union.
fn merge_doubts(found: Things, receivers: usize) -> Things {
    let Some(Thing::Defined(first)) =
        found.iter().find(|it| matches!(it, Thing::Defined(_))).filter(|_| receivers > 1)
    else {
        return found;
    };
    let mut all: Vec<_> = found.iter().flat_map(Thing::symbols).cloned().collect();
    all.sort();
    all.dedup();
    vec![Thing::Defined(Defined { candidates: all.into(), ..first.clone() })]
}

/// Whether two definitions are of one type, which some languages let several files share.
pub(super) fn same_type(one: &Symbol, other: &Symbol) -> bool {
    let rules = one.facts.language.names;
    let can_be_split = rules.declares_outside
        && one.definition().kind != Kind::Variable
        && matches!(rules.reach, Reach::Package | Reach::Everywhere)
        && (rules.headers.is_empty()
            || one.definition().kind == Kind::Module
            || [one, other].iter().any(|it| it.definition().form == Form::Declaration));
    one == other
        || (can_be_split && full_name(&one.facts, one.id) == full_name(&other.facts, other.id))
}

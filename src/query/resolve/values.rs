//! Gives expressions their types: what a reference names, and what that returns or holds.

use std::rc::Rc;

use super::constructors::is_constructing;
use super::thing::{Ask, Defined, Module, OrElse, Thing, Things, union};
use super::{Resolver, Unit};
use crate::facts::{DefId, Form, RefId, Usage, Value, ValueId};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What a reference names.
    pub(super) fn reference(&self, unit: &Unit, id: RefId) -> Things {
        self.memo(&self.memos.references, (unit.file, id), || {
            let (facts, it) = (&unit.facts, unit.facts.reference(id));
            let (name, ask) = (called_name(unit, id), Ask::of(it, facts));
            let named = match it.receiver {
                _ if is_constructing(unit, id) => self.constructed(unit, id),
                None if it.usage == Usage::Import => {
                    let place = facts.imports.iter().position(|import| {
                        import.line == it.line && import.member == Some(it.name)
                    });
                    place.map_or(Things::new(), |place| self.import(unit, place, ask))
                }
                None => self.name_at(unit, it.within, it.line, name, ask),
                Some(receiver) => {
                    let mut found =
                        self.members(&self.receiver(unit, it.within, receiver), name, ask, unit);
                    if facts.value(receiver) == Value::Super {
                        found.truncate(
                            found
                                .iter()
                                .position(|it| matches!(it, Thing::Defined(_)))
                                .map_or(usize::MAX, |first| first + 1),
                        );
                        for thing in &mut found {
                            if let Thing::Defined(defined) = thing {
                                defined.receiver = None;
                            }
                        }
                    }
                    found
                }
            };
            let named = if it.usage == Usage::Call { self.dealiased(named) } else { named };
            let named = named.into_iter().map(|it| self.among_twins(unit, id, it));
            let used = named.flat_map(|it| match &it {
                Thing::Module(module) if matches!(ask, Ask::Call(_) | Ask::Type) => {
                    self.default_export(module, ask).or_else(|| vec![it.clone()])
                }
                Thing::Defined(found) if found.candidates.len() > 1 => {
                    let candidates = self.overloads(unit, id, &found.candidates);
                    vec![Thing::Defined(Defined { candidates, ..found.clone() })]
                }
                _ => vec![it],
            });
            used.collect()
        })
    }

    /// These, each followed by the function that it is another name for.
    pub(super) fn dealiased(&self, mut named: Things) -> Things {
        let is_function =
            |it: &Thing| it.symbols().iter().any(|it| it.definition().kind.is_callable());
        let aliases = named.iter().flat_map(Thing::symbols);
        let reads =
            aliases.filter_map(|it| it.facts.alias_of(it.id).map(|read| (Unit::of(it), read)));
        // One branch only, so that constants which name each other cost no more than a chain.
        let reads = reads.take(1);
        let meant = reads
            .flat_map(|(unit, read)| self.deeper(|| self.dealiased(self.reference(&unit, read))));
        let meant: Things = meant.filter(is_function).collect();
        named.extend(meant);
        named
    }

    pub(super) fn receiver(&self, unit: &Unit, within: Option<DefId>, value: ValueId) -> Things {
        let found = match unit.facts.value(value) {
            // Before a path's separator, a name is a module or a type, whatever else shares it.
            Value::Reference(id)
                if unit.facts.language.names.module_paths.is_some()
                    && unit.facts.reference(id).receiver.is_none() =>
            {
                let name = unit.facts.name(unit.facts.reference(id).name);
                let is_function =
                    |it: &Thing| it.symbols().iter().any(|it| it.definition().kind.is_callable());
                match unit.facts.reference(id).usage == Usage::Value
                    && self.reference(unit, id).iter().any(is_function)
                {
                    true => self.valued(self.name(unit, within, name, Ask::Type), false),
                    false => self.value(unit, within, value, None),
                }
            }
            _ => self.value(unit, within, value, None),
        };
        found.or_else(|| vec![Thing::Unknown])
    }

    /// `seen` is the use that this value is wanted for, whose receiver stands in for `this`.
    pub(super) fn value(
        &self,
        unit: &Unit,
        within: Option<DefId>,
        id: ValueId,
        seen: Option<&Defined>,
    ) -> Things {
        let key =
            (unit.file, within, id, seen.map(|it| (it.receiver.clone(), it.argument.clone())));
        // Functions that return one another's results would otherwise take exponential time.
        self.memo(&self.memos.values, key, || self.evaluate(unit, within, id, seen))
    }

    fn evaluate(
        &self,
        unit: &Unit,
        within: Option<DefId>,
        id: ValueId,
        seen: Option<&Defined>,
    ) -> Things {
        let inner = |id| self.value(unit, within, id, seen);
        match unit.facts.value(id) {
            Value::Unknown => vec![Thing::Unknown],
            Value::Builtin => vec![Thing::external("")],
            Value::Library(name) => vec![Thing::external(unit.facts.name(name))],
            Value::This => match seen {
                Some(Defined { receiver: Some(receiver), argument, .. }) => {
                    with_argument(vec![Thing::one(receiver.clone())], argument)
                }
                _ => self.this(unit, within),
            },
            Value::Super => {
                let types = self.this(unit, within);
                union(types.iter().flat_map(Thing::symbols).flat_map(|it| self.supertypes(it)))
                    .or_else(|| vec![Thing::external("")])
            }
            Value::Local(name, held) => {
                // A capitalised local is a type parameter, which the receiver's argument fills.
                let is_parameter = unit.facts.name(name).starts_with(char::is_uppercase);
                let mut filled =
                    seen.filter(|_| is_parameter).map_or(Things::new(), |it| it.argument.to_vec());
                filled.retain(|it| *it != Thing::Unknown);
                filled.or_else(|| inner(held))
            }
            Value::Either(one, other) => union(inner(one).into_iter().chain(inner(other))),
            Value::Of(generic, argument) => {
                let pointers = unit.facts.language.names.pointers;
                let is_pointer = |it: &Thing| match it {
                    Thing::External { name, .. } => pointers.contains(&last_part(name)),
                    _ => false,
                };
                let generic = inner(generic);
                if generic.iter().any(is_pointer) {
                    inner(argument)
                } else {
                    with_argument(generic, &Rc::new(inner(argument)))
                }
            }
            Value::Element(container) => {
                union(inner(container).iter().flat_map(|it| self.element(it)))
            }
            Value::Reference(id) => {
                self.memo(&self.memos.results, (unit.file, id), || self.result(unit, id))
            }
        }
    }

    /// The value of a use: for a call, what it returns.
    fn result(&self, unit: &Unit, id: RefId) -> Things {
        let (it, rules) = (unit.facts.reference(id), unit.facts.language.names);
        let (name, called) = (unit.facts.name(it.name), it.usage == Usage::Call);
        let receiver = || {
            it.receiver.map_or(vec![Thing::Unknown], |value| self.receiver(unit, it.within, value))
        };
        let results = self.reference(unit, id).into_iter().flat_map(|thing| match &thing {
            Thing::External { .. } if rules.opaque.contains(&name) => vec![Thing::Unknown],
            Thing::External { .. } | Thing::Absent(_)
                if called && rules.preserving.contains(&name) =>
            {
                receiver()
            }
            Thing::External { argument, .. } if called && rules.unwrapping.contains(&name) => {
                argument.to_vec().or_else(|| vec![Thing::Unknown])
            }
            // A library's function can return the snapshot's types, unless it is a constructor.
            Thing::External { name: path, .. } if called => {
                match path.rsplit('.').take(2).find(|it| it.starts_with(char::is_uppercase)) {
                    _ if rules.capitalised_methods && it.receiver.is_some() => vec![Thing::Unknown],
                    Some(made) if made == name || name.starts_with("new") || rules.structural => {
                        vec![Thing::external(made)]
                    }
                    _ if rules.structural => vec![Thing::external("")],
                    _ => vec![Thing::Unknown],
                }
            }
            Thing::External { name: path, argument }
                if !argument.is_empty() && !path.is_empty() && it.receiver.is_some() =>
            {
                vec![Thing::Unknown]
            }
            _ => self.valued(vec![thing], called),
        });
        union(results)
    }

    /// From what was named to the types that stand for its value.
    pub(super) fn valued(&self, named: Things, called: bool) -> Things {
        let value = |symbol: &Symbol, seen: &Defined| {
            let it = symbol.definition();
            let outer = it.parent.map(|id| Unit::of(symbol).symbol(id));
            match it.kind {
                Kind::Module if it.form == Form::Declaration => self.declared_module(symbol),
                kind if kind.is_type() || kind == Kind::Module => vec![Thing::one(symbol.clone())],
                // A variant is of its enumeration's type, and holds its payload.
                Kind::Constant
                    if outer.as_ref().is_some_and(|it| it.definition().kind == Kind::Enum) =>
                {
                    let variant = has_members(symbol).then(|| symbol.clone());
                    with_argument(
                        variant.into_iter().chain(outer).map(Thing::one).collect(),
                        &Rc::new(self.held(symbol, None)),
                    )
                }
                kind if kind.is_callable() && called != it.property => {
                    self.held(symbol, Some(seen))
                }
                kind if kind.is_callable() || called => vec![Thing::Unknown],
                _ if has_members(symbol) && it.value.is_none() => vec![Thing::one(symbol.clone())],
                _ => self.held(symbol, Some(seen)),
            }
        };
        let values = named.into_iter().flat_map(|thing| match &thing {
            Thing::Defined(it) if it.candidates.iter().all(is_scope) => {
                vec![Thing::Defined(Defined { receiver: None, ..it.clone() })]
            }
            Thing::Defined(it) => {
                // A getter and its setter, or overloads: those that tell their type speak for the rest.
                let each = it.candidates.iter().map(|symbol| value(symbol, it));
                union(each.filter(|it| *it != [Thing::Unknown]).flatten())
                    .or_else(|| vec![Thing::Unknown])
            }
            Thing::Absent(_) => vec![Thing::Unknown],
            _ => vec![thing],
        });
        union(values)
    }

    /// What a definition returns, holds or stands for.
    pub(super) fn held(&self, symbol: &Symbol, seen: Option<&Defined>) -> Things {
        let value = symbol
            .definition()
            .value
            .map(|id| self.value(&Unit::of(symbol), Some(symbol.id), id, seen));
        value.unwrap_or_default().or_else(|| vec![Thing::Unknown])
    }

    fn element(&self, container: &Thing) -> Things {
        let found = match container {
            Thing::External { argument, .. } => argument.to_vec(),
            Thing::Defined(it) => it.argument.to_vec().or_else(|| {
                let wrappers = it.candidates.iter().filter(|it| it.definition().value.is_some());
                let inside = wrappers.flat_map(|wrapper| match wrapper.definition().kind {
                    Kind::Type => self.deeper(|| {
                        self.held(wrapper, None).iter().flat_map(|it| self.element(it)).collect()
                    }),
                    _ => self.held(wrapper, None),
                });
                inside.collect()
            }),
            _ => Things::new(),
        };
        found.or_else(|| vec![Thing::Unknown])
    }

    pub(super) fn this(&self, unit: &Unit, within: Option<DefId>) -> Things {
        let around =
            within.into_iter().flat_map(|id| unit.facts.lineage(id)).map(|id| unit.symbol(id));
        let mut found = around.map(|it| match it.definition().kind {
            kind if kind.is_type() => self.extended(&it),
            Kind::Method => self.holders(&it).or_else(|| vec![Thing::Unknown]),
            Kind::Module if it.facts.language.names.implicit_this => self.extended(&it),
            _ => Things::new(),
        });
        found.find(|it| !it.is_empty()).unwrap_or_else(|| {
            let file = Module { files: vec![unit.file], name: String::new(), from: unit.file };
            let is_type = unit.facts.language.names.files_are_types;
            vec![if is_type { Thing::Module(Rc::new(file)) } else { Thing::Unknown }]
        })
    }
}

/// The name that a reference seeks, which a bare `super` takes from the method around it.
fn called_name(unit: &Unit, id: RefId) -> &str {
    let (facts, it) = (&unit.facts, unit.facts.reference(id));
    let name = facts.name(it.name);
    let within = it.within.filter(|_| facts.language.names.same_method == Some(name));
    let mut around =
        within.into_iter().flat_map(|id| facts.lineage(id)).map(|id| facts.definition(id));
    around.find(|it| it.kind.is_callable()).map_or(name, |method| facts.name(method.name))
}

fn is_scope(symbol: &Symbol) -> bool {
    let it = symbol.definition();
    it.kind.is_type() || (it.kind == Kind::Module && it.form != Form::Declaration)
}

/// Whether a value has definitions of its own, as an object literal or a table does.
fn has_members(symbol: &Symbol) -> bool {
    let (facts, it) = (&symbol.facts, symbol.definition());
    let next = facts.definitions.get(symbol.id.0 as usize + 1);
    next.is_some_and(|next| next.parent == Some(symbol.id))
        || (it.parent.is_none()
            && facts.definitions.iter().any(|other| other.owner == Some(it.name)))
}

fn with_argument(mut generics: Things, given: &Rc<Things>) -> Things {
    for generic in &mut generics {
        if let Thing::External { argument, .. } | Thing::Defined(Defined { argument, .. }) = generic
        {
            argument.clone_from(given);
        }
    }
    generics
}

pub(super) fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

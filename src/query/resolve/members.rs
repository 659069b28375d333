//! Finds a member of a type: in its body, declared outside it, or inherited.

use std::rc::Rc;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{
    Defined, IfEmpty, Meaning, Meanings, dotted, last_part, symbols, union, unknown,
};
use super::memo::MemberName;
use super::scoping::{NameUse, strategy};
use super::use_kind::UseKind;
use crate::facts::{DefId, Form};
use crate::lang::Kind;
use crate::query::target::Symbol;

impl Resolver<'_> {
    /// What `receiver.name` names, as used in `beside`.
    pub(super) fn members(
        &self,
        receivers: &[Meaning],
        name: &str,
        kind: UseKind,
        beside: &ParsedFile,
    ) -> Meanings {
        // A path that is not known yet may still lead into the snapshot, as `com.shop` does.
        let along = |outer: &str| {
            let used = NameUse { file: beside, within: None, name, kind };
            strategy(&beside.facts).path_member(self, outer, used)
        };
        let member = |receiver: &Meaning| match receiver {
            Meaning::Unknown | Meaning::Absent(_) => unknown(),
            Meaning::Defined(types) => self.members_of_types(types, name, kind, beside),
            Meaning::Module(module) => {
                self.memos.deeper(|| self.module_member(module, name, kind, beside))
            }
            Meaning::Unresolved(outer) => along(outer).if_empty(|| {
                let path = beside.facts.language.submodule(outer, name);
                vec![Meaning::Unresolved(path.unwrap_or_else(|| format!("{outer}.{name}")).into())]
            }),
            Meaning::External { name: outer, argument } => {
                let may_be_path = !outer.is_empty() && argument.is_empty();
                let found = if may_be_path { along(outer) } else { Meanings::new() };
                found.if_empty(|| vec![external_member(outer, name, argument)])
            }
        };
        union(receivers.iter().flat_map(member))
    }

    fn members_of_types(
        &self,
        types: &Defined,
        name: &str,
        kind: UseKind,
        beside: &ParsedFile,
    ) -> Meanings {
        let mut all = Meanings::new();
        for holder in types.candidates.iter() {
            let mut found = self.member(holder, name, kind);
            let may_be_narrowed =
                beside.facts.language.types.narrows && !found.iter().any(Meaning::is_defined);
            if found.is_empty() || may_be_narrowed {
                found.push(Meaning::Absent(holder.clone()));
            }
            for member in &mut found {
                match member {
                    Meaning::Defined(member) => {
                        member.receiver = Some(holder.clone());
                        member.argument = types.argument.clone();
                        member.is_guess |= types.is_guess;
                    }
                    Meaning::External { argument, .. } if !types.argument.is_empty() => {
                        *argument = types.argument.clone();
                    }
                    _ => {}
                }
            }
            all.extend(found);
        }
        if types.candidates.len() > 1 { as_one_doubt(all) } else { union(all) }
    }

    /// Empty when the type does not have it; external when a supertype outside the snapshot may.
    pub(super) fn member(&self, holder: &Symbol, name: &str, kind: UseKind) -> Meanings {
        let key = MemberName { holder: holder.clone(), name: name.to_owned(), kind };
        self.memos.get(&self.memos.members, key, || {
            let file = &ParsedFile::of(holder);
            let used = NameUse { file, within: Some(holder.id), name, kind };
            if let Some(found) = strategy(&holder.facts).scope_member(self, used) {
                return found;
            }
            let found = Meaning::any_of(self.own_members(holder, name, kind))
                .if_empty(|| self.inherited(holder, name, kind));
            if found.is_empty() && is_alias(holder) {
                return self.members(&self.held(holder, None), name, kind, file);
            }
            found
        })
    }

    pub(super) fn own_members(&self, holder: &Symbol, name: &str, kind: UseKind) -> Vec<Symbol> {
        let rules = holder.facts.language.types;
        let named = self.files.named(&ParsedFile::of(holder), name);
        let inside = kind.pick(named.into_iter().filter(|symbol| is_in_body(symbol, holder)));
        // A declaration has its definition elsewhere, and a method there may share a field's name.
        let is_complete = |symbol: &Symbol| {
            let definition = symbol.definition();
            let suits = definition.kind.is_callable()
                || !matches!(kind, UseKind::Call(_))
                || rules.plain_fields;
            definition.form != Form::Declaration && suits
        };
        if !inside.is_empty() && inside.iter().all(is_complete) {
            return inside;
        }
        let mut all = self.members_outside_body(holder, name);
        all.retain(|symbol| !inside.contains(symbol));
        all.extend(inside);
        let picked = kind.pick(all);
        // A type's own method hides one that it has by implementing something.
        let is_own = |symbol: &&Symbol| rules.overloads || !is_in_implementing_block(symbol);
        picked.iter().filter(is_own).cloned().collect::<Vec<_>>().if_empty(|| picked)
    }

    fn members_outside_body(&self, holder: &Symbol, name: &str) -> Vec<Symbol> {
        let mut files = vec![holder.file];
        if holder.facts.language.types.declares_outside {
            let (defining, naming) = (self.files.defining(name), self.files.naming(holder.name()));
            let (few, many) =
                if defining.len() < naming.len() { (defining, naming) } else { (naming, defining) };
            files = few.iter().copied().filter(|file| many.binary_search(file).is_ok()).collect();
        }
        let is_held = |symbol: &Symbol| {
            holder_name(symbol) == Some(short_name(holder.name()))
                && symbols(&self.holders(symbol)).any(|other| self.is_same_type(other, holder))
        };
        let files = self.files.all_parsed(&files);
        files.iter().flat_map(|file| self.files.named(file, name)).filter(is_held).collect()
    }

    fn inherited(&self, holder: &Symbol, name: &str, kind: UseKind) -> Meanings {
        let supertypes = self.supertypes(holder);
        // An embedded type is also a field of its own name.
        if holder.facts.language.types.structural {
            let is_named = |supertype: &&Meaning| match supertype {
                Meaning::External { name: path, .. } => last_part(path) == name,
                _ => supertype.symbols().iter().any(|symbol| symbol.name() == name),
            };
            if let Some(embedded) = supertypes.iter().find(is_named) {
                return vec![embedded.clone()];
            }
        }
        let found: Meanings =
            symbols(&supertypes).flat_map(|base| self.member(base, name, kind)).collect();
        // In a diamond, an override in a later base comes before what the first base inherits.
        let is_overridden = |member: &Meaning| {
            let mut others = found.iter().filter(|other| other.is_defined() && *other != member);
            others.any(|other| self.overrides(&other.symbols()[0], &member.symbols()[0]))
        };
        if let Some(first) = found.iter().find(|one| one.is_defined() && !is_overridden(one)) {
            return vec![first.clone()];
        }
        let outside = supertypes.iter().filter_map(|supertype| match supertype {
            Meaning::Defined(_) => None,
            Meaning::External { name: base, argument } => {
                Some(external_member(base, name, argument))
            }
            _ => Some(Meaning::Unknown),
        });
        found.iter().cloned().chain(outside).take(1).collect()
    }

    /// The types that a definition is a member of.
    pub(super) fn holders(&self, symbol: &Symbol) -> Meanings {
        self.memos.get(&self.memos.holders, symbol.clone(), || {
            let (file, definition) = (&ParsedFile::of(symbol), symbol.definition());
            if let Some(owner) = definition.owner {
                let path = dotted(file.facts.name(owner));
                let mut steps = path.split('.');
                let (name, kind) = (steps.next().unwrap_or(""), kind_of_type_name(symbol));
                let first = NameUse { file, within: definition.parent, name, kind };
                let first = self.name_on_line(first, definition.line);
                return steps.fold(first, |outer, step| self.members(&outer, step, kind, file));
            }
            match file.facts.container(symbol.id).map(|id| file.symbol(id)) {
                Some(outer) if !outer.definition().kind.is_callable() => self.extended(&outer),
                _ => Meanings::new(),
            }
        })
    }

    /// The type that a block adds members to; for any other definition, itself.
    pub(super) fn extended(&self, block: &Symbol) -> Meanings {
        let definition = block.definition();
        match definition.value {
            Some(value) if definition.form == Form::Extension => {
                self.value(&ParsedFile::of(block), definition.parent, value, None)
            }
            _ => vec![Meaning::one(block.clone())],
        }
    }

    /// Whether two definitions are of one type, which some languages let several files share.
    pub(super) fn is_same_type(&self, one: &Symbol, other: &Symbol) -> bool {
        let may_be_split =
            one.facts.language.types.declares_outside && one.definition().kind != Kind::Variable;
        one == other || (may_be_split && strategy(&one.facts).are_one_type(self, one, other))
    }
}

/// How a type is named in this definition's language. Where types are values, any value may be one.
pub(super) fn kind_of_type_name(symbol: &Symbol) -> UseKind {
    if symbol.facts.language.types.dynamic { UseKind::Value } else { UseKind::Type }
}

/// Whether it stands in one type and belongs to another.
pub(super) fn is_extension_method(symbol: &Symbol) -> bool {
    let definition = symbol.definition();
    let outer = definition.parent.map(|id| symbol.facts.definition(id));
    definition.owner.is_some() && outer.is_some_and(|outer| outer.kind.is_type())
}

pub(super) fn is_alias(symbol: &Symbol) -> bool {
    symbol.definition().kind == Kind::Type && symbol.definition().value.is_some()
}

/// The name of the type that a member is written in or for, as far as its own file tells.
pub(super) fn holder_name(member: &Symbol) -> Option<&str> {
    let facts = &member.facts;
    let container = || Some(facts.definition(facts.container(member.id)?).name);
    Some(short_name(facts.name(member.definition().owner.or_else(container)?)))
}

pub(super) fn short_name(path: &str) -> &str {
    path.rsplit(['.', ':']).next().unwrap_or(path)
}

fn external_member(outer: &str, name: &str, argument: &Rc<Meanings>) -> Meaning {
    Meaning::External { name: format!("{outer}.{name}").into(), argument: argument.clone() }
}

/// For a member in the holder's own file.
fn is_in_body(member: &Symbol, holder: &Symbol) -> bool {
    let facts = &member.facts;
    // The members of an unnamed struct or union are those of the type around it.
    let is_unnamed = |id: &DefId| {
        facts.language.types.plain_fields
            && facts.definition(*id).kind == Kind::Field
            && *id != holder.id
    };
    let mut around = std::iter::successors(facts.container(member.id), |id| facts.container(*id));
    around.find(|id| !is_unnamed(id)) == Some(holder.id)
}

fn is_in_implementing_block(member: &Symbol) -> bool {
    let block = member.definition().parent.map(|id| member.facts.definition(id));
    block.is_some_and(|block| block.form == Form::Extension && !block.supertypes.is_empty())
}

/// When the receiver was one of several types, its members are doubts too, not cases of a union.
fn as_one_doubt(members: Meanings) -> Meanings {
    let Some(Meaning::Defined(first)) = members.iter().find(|member| member.is_defined()) else {
        return union(members);
    };
    let mut candidates: Vec<_> = symbols(&members).cloned().collect();
    candidates.sort();
    candidates.dedup();
    vec![Meaning::Defined(Defined { candidates: candidates.into(), ..first.clone() })]
}

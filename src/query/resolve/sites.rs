//! Finds the places that use a definition, and judges how sure each is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::members::same_type;
use super::names::{full_name, is_top_level};
use super::thing::{Ask, Thing};
use super::values::last_part;
use super::{Listing, Resolver, Unit};
use crate::error::Result;
use crate::facts::{DefId, Extractor, Facts, Form, RefId, Usage, Value};
use crate::index::Required;
use crate::lang::{Kind, Reach};
use crate::query::modules::folder;
use crate::query::target::Symbol;
use crate::source::FileId;

/// One use of a definition.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) file: FileId,
    pub(crate) facts: Arc<Facts>,
    pub(crate) line: u32,
    pub(crate) within: Option<DefId>,
    /// Reading a property is a call.
    pub(crate) usage: Usage,
    pub(crate) certain: bool,
    /// The interface or base method that the site names, when it reaches the definition through that.
    pub(crate) via: Option<Symbol>,
    /// What stands before the dot, in a word.
    pub(crate) receiver: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Uses {
    /// Calls, and a function's uses as a value; for a field or a variable, its reads and writes.
    Calls,
    All,
}

enum Verdict {
    Certain,
    Possible,
    Via(Symbol),
}

impl Resolver<'_> {
    /// The callers of each definition, by file and line.
    pub(crate) fn callers(&self, symbols: &[Symbol]) -> Result<Vec<Vec<Site>>> {
        self.uses(&symbols.iter().map(|it| vec![it.clone()]).collect::<Vec<_>>(), Uses::Calls)
    }

    /// The uses of each subject: a definition, or several of one name that count as one.
    pub(crate) fn uses(&self, subjects: &[Vec<Symbol>], uses: Uses) -> Result<Vec<Vec<Site>>> {
        self.settle(|| {
            subjects.iter().map(|subject| self.sites(&self.whole(subject), uses)).collect()
        })
    }

    /// Sorts namesakes into subjects, keeping their order.
    pub(crate) fn subjects(&self, mut symbols: Vec<Symbol>) -> Result<Vec<Vec<Symbol>>> {
        let types: Vec<_> = symbols
            .iter()
            .filter(|it| it.definition().kind.is_type())
            .map(|it| it.name().to_owned())
            .collect();
        symbols
            .retain(|it| !(self.is_constructor(it) && types.iter().any(|name| name == it.name())));
        self.settle(|| {
            let (mut subjects, mut seen) = (Vec::<Vec<Symbol>>::new(), BTreeSet::new());
            for symbol in &symbols {
                if seen.contains(symbol) {
                    continue;
                }
                let is_overload = |it: &&Symbol| {
                    it.file == symbol.file
                        && it.definition().parent == symbol.definition().parent
                        && it.facts.qualified(it.id) == symbol.facts.qualified(symbol.id)
                };
                let mut subject =
                    self.whole(&symbols.iter().filter(is_overload).cloned().collect::<Vec<_>>());
                subject.sort_by_key(|it| it.definition().form == Form::Declaration);
                seen.extend(subject.iter().cloned());
                subjects.push(subject);
            }
            subjects
        })
    }

    /// These definitions with their declarations, and their variants for other platforms.
    fn whole(&self, subject: &[Symbol]) -> Vec<Symbol> {
        let mut whole = subject.to_vec();
        for symbol in subject {
            let (it, rules) = (symbol.definition(), symbol.facts.language.names);
            let name = full_name(&symbol.facts, symbol.id);
            let is_same = |other: &Symbol| {
                let theirs = other.definition();
                let is_declared = it.form == Form::Declaration || theirs.form == Form::Declaration;
                let is_near = match rules.reach {
                    _ if other.file == symbol.file => {
                        theirs.parent == it.parent || theirs.owner != it.owner
                    }
                    Reach::Folder => {
                        folder(self.path(other.file)) == folder(self.path(symbol.file))
                    }
                    Reach::Everywhere if it.kind.is_type() => same_type(symbol, other),
                    Reach::Everywhere => {
                        is_declared && (it.kind == Kind::Method || (!it.private && !theirs.private))
                    }
                    _ => it.kind.is_type() && same_type(symbol, other),
                };
                let is_overload = rules.overloads
                    && !(is_declared
                        && it.form != theirs.form
                        && theirs.parent.is_none()
                            | it.parent.is_none()
                            | (theirs.owner != it.owner)
                        && it.arity.map(|it| it.max) == theirs.arity.map(|it| it.max));
                is_near
                    && theirs.kind.is_type() == it.kind.is_type()
                    && (rules.dynamic
                        || theirs.kind.is_callable() == it.kind.is_callable()
                        || theirs.kind == Kind::Macro
                        || it.kind == Kind::Macro)
                    && !(is_overload && it.kind.is_callable())
                    && full_name(&other.facts, other.id) == name
            };
            let others: Vec<_> = self
                .namesakes(symbol.name(), &symbol.facts)
                .into_iter()
                .filter(|other| !whole.contains(other) && is_same(other))
                .collect();
            whole.extend(others);
        }
        whole
    }

    fn sites(&self, subject: &[Symbol], uses: Uses) -> Vec<Site> {
        let Some(first) = subject.first() else { return Vec::new() };
        let (kind, is_constructor) = (first.definition().kind, self.is_constructor(first));
        let mut files = self.spellings(subject, first.name());
        if is_constructor {
            let types: Vec<_> =
                self.holders(first).iter().flat_map(Thing::symbols).cloned().collect();
            files.extend(types.iter().flat_map(|it| self.spellings(&types, it.name())));
        }
        let mut sites = BTreeMap::new();
        for (unit, names) in &files {
            let names: Vec<_> =
                names.iter().filter_map(|name| unit.facts.names.find(name)).collect();
            for (id, it) in (0..)
                .map(RefId)
                .zip(&unit.facts.references)
                .filter(|(_, it)| names.contains(&it.name))
            {
                let usage = if it.usage == Usage::Value && first.definition().property {
                    Usage::Call
                } else {
                    it.usage
                };
                let is_wanted = uses == Uses::All
                    || usage == Usage::Call
                    || (usage == Usage::Value && !kind.is_type());
                let Some(verdict) = is_wanted.then(|| self.judge(unit, id, subject)).flatten()
                else {
                    continue;
                };
                let site = Site {
                    file: unit.file,
                    facts: unit.facts.clone(),
                    line: it.line,
                    within: it.within,
                    usage,
                    certain: matches!(verdict, Verdict::Certain),
                    via: if let Verdict::Via(base) = verdict { Some(base) } else { None },
                    receiver: it
                        .receiver
                        .map(|value| receiver_word(&unit.facts, unit.facts.value(value))),
                };
                sites.insert((unit.file, id), site);
            }
        }
        sites.into_values().collect()
    }

    /// The files that may use these definitions, each with the names that it may know them by.
    pub(super) fn spellings(&self, subject: &[Symbol], name: &str) -> Vec<(Unit, Vec<String>)> {
        let language = subject[0].facts.language;
        let is_kin = |file: &FileId| {
            let named = Extractor::for_path(self.path(*file)).language();
            named.family() == language.family() || named.refine.is_some()
        };
        let mut files: BTreeMap<FileId, (Unit, Vec<String>)> = BTreeMap::new();
        let (mut seen, mut open) = (BTreeSet::from([name.to_owned()]), vec![name.to_owned()]);
        let is_ours = |things: Vec<Thing>| {
            things.iter().flat_map(Thing::symbols).any(|it| subject.contains(it))
        };
        while let Some(name) = open.pop() {
            let named: Vec<_> =
                self.listed(Listing::Naming, &name).iter().copied().filter(is_kin).collect();
            for unit in self
                .units(&named)
                .into_iter()
                .filter(|it| it.facts.language.family() == language.family())
            {
                let facts = unit.facts.clone();
                let renaming = facts.imports.iter().enumerate().filter(|(_, it)| {
                    it.member == facts.names.find(&name) && it.alias != it.member
                });
                for (_, import) in
                    renaming.filter(|(place, _)| is_ours(self.import(&unit, *place, Ask::Any)))
                {
                    let Some(alias) = import.alias.map(|id| facts.name(id)) else { continue };
                    if language.names.default_exports.contains(&alias) {
                        for (importer, alias) in self.default_importers(unit.file) {
                            files
                                .entry(importer.file)
                                .or_insert((importer, Vec::new()))
                                .1
                                .push(alias);
                        }
                        files.entry(unit.file).or_insert((unit.clone(), Vec::new()));
                    }
                    open.extend(seen.insert(alias.to_owned()).then(|| alias.to_owned()));
                }
                files.entry(unit.file).or_insert((unit, Vec::new())).1.push(name.clone());
            }
        }
        files.into_values().collect()
    }

    /// The files that import this one whole, and under which names.
    fn default_importers(&self, module: FileId) -> Vec<(Unit, String)> {
        let path = self.path(module);
        let family = Extractor::for_path(path).language().family();
        let mut parts = path.rsplit_str("/").map(|part| part.split_str(".").next().unwrap_or(part));
        let stem = parts.find(|part| *part != b"index").unwrap_or_default();
        let snapshot = self.catalog.snapshot();
        let holds_stem = |file: &FileId| {
            Extractor::for_path(snapshot.path(*file)).language().family() == family
                && snapshot.file(*file).read().is_ok_and(|it| {
                    it.text().is_some_and(|text| text.as_str().as_bytes().contains_str(stem))
                })
        };
        let files = self.memo(&self.memos.importers, module, || {
            let candidates =
                self.catalog.candidates(&Required::Text(stem.to_vec())).unwrap_or_default();
            candidates.into_par_iter().filter(holds_stem).collect::<Vec<_>>().into()
        });
        let mut found = Vec::new();
        for unit in self.units(&files) {
            let whole = unit.facts.imports.iter().filter(|it| {
                it.member.is_none() && self.modules.imported(unit.file, &unit.facts, it) == [module]
            });
            found.extend(
                whole.filter_map(|it| Some((unit.clone(), unit.facts.name(it.alias?).to_owned()))),
            );
        }
        found
    }

    fn judge(&self, unit: &Unit, id: RefId, subject: &[Symbol]) -> Option<Verdict> {
        let (reference, first) = (unit.facts.reference(id), &subject[0]);
        let (ask, rules) = (Ask::of(reference, &unit.facts), unit.facts.language.names);
        let is_member = !is_top_level(first);
        // Without modules or classes, what follows a dot is a field: no need to know whose.
        if reference.receiver.is_some()
            && !is_member
            && !rules.headers.is_empty()
            && !rules.overloads
        {
            return None;
        }
        let mut best = None;
        for thing in self.reference(unit, id) {
            let thing = match &thing {
                Thing::Module(module) => self.default_export(module, ask).pop().unwrap_or(thing),
                _ => thing,
            };
            let mut lists = vec![thing.symbols().into()];
            if matches!(ask, Ask::Call(_)) && self.is_constructor(first) {
                lists.extend(
                    thing
                        .symbols()
                        .iter()
                        .filter(|it| it.definition().kind.is_type())
                        .flat_map(|it| self.constructors(it, ask)),
                );
            }
            if let Some(list) = lists
                .iter()
                .find(|list: &&std::rc::Rc<[Symbol]>| list.iter().any(|it| subject.contains(it)))
            {
                if list.iter().all(|it| subject.contains(it)) {
                    return Some(Verdict::Certain);
                }
                best = Some(Verdict::Possible);
                continue;
            }
            let fits = unit.facts.name(reference.name) == first.name()
                && subject.iter().any(|it| self.may_mean(unit, id, it));
            let verdict = match &thing {
                Thing::Defined(found) if is_member && !self.is_constructor(first) => {
                    let reaches = |receiver: &Symbol| {
                        let holders = self.holders(first);
                        let types: Vec<_> = holders.iter().flat_map(Thing::symbols).collect();
                        types.is_empty() || types.iter().any(|it| self.is_subtype(it, receiver))
                    };
                    let base = found
                        .candidates
                        .iter()
                        .find(|base| subject.iter().any(|it| self.overrides(it, base)));
                    base.filter(|_| found.receiver.as_ref().is_some_and(reaches))
                        .cloned()
                        .map(Verdict::Via)
                }
                _ if !fits => None,
                Thing::Unknown
                    if reference.receiver.is_some() && self.is_only_meaning(subject, ask) =>
                {
                    Some(Verdict::Certain)
                }
                Thing::Unknown => Some(Verdict::Possible),
                Thing::Absent(receiver) => {
                    let is_below = || {
                        self.holders(first)
                            .iter()
                            .flat_map(Thing::symbols)
                            .any(|it| self.is_subtype(it, receiver))
                    };
                    (is_member
                        && (is_below() || !rules.structural && self.may_be_lent(receiver, first)))
                    .then_some(Verdict::Possible)
                }
                Thing::External { name, .. } if reference.receiver.is_some() => {
                    self.extends_library(first, name)
                }
                _ => None,
            };
            match verdict {
                Some(Verdict::Certain) => return verdict,
                Some(_) => best = best.or(verdict),
                None => {}
            }
        }
        best
    }

    /// Whether a type may have a member that it does not declare: as a mixin, or from a blanket implementation.
    fn may_be_lent(&self, receiver: &Symbol, member: &Symbol) -> bool {
        let holders = self.holders(member);
        let is_contract =
            |it: &Symbol| matches!(it.definition().kind, Kind::Trait | Kind::Interface);
        let is_mixin = receiver.facts.language.names.dynamic
            && receiver.definition().supertypes.is_empty()
            && self.constructors(receiver, Ask::Any).is_empty();
        is_mixin || holders.iter().all(|it| it.symbols().iter().all(is_contract))
    }

    /// A member added to a library's type is the snapshot's, though its receiver is not.
    fn extends_library(&self, member: &Symbol, path: &str) -> Option<Verdict> {
        let receiver = path.rsplit_once('.').map_or("", |(outer, _)| last_part(outer));
        let rules = member.facts.language.names;
        self.holders(member).iter().find_map(|holder| match holder {
            Thing::External { name, .. } if last_part(name) == receiver && !receiver.is_empty() => {
                Some(Verdict::Certain)
            }
            // Where libraries' types are extended, the receiver may be a subtype of the holder.
            Thing::External { name, .. }
                if name.is_empty() || receiver.is_empty() || rules.implicit_this =>
            {
                Some(Verdict::Possible)
            }
            _ => None,
        })
    }

    /// Whether a use whose receiver is not known could be of this definition, by its shape alone.
    pub(super) fn may_mean(&self, unit: &Unit, id: RefId, symbol: &Symbol) -> bool {
        let (reference, it, rules) =
            (unit.facts.reference(id), symbol.definition(), unit.facts.language.names);
        let ask = Ask::of(reference, &unit.facts);
        let is_nested = symbol
            .facts
            .container(symbol.id)
            .is_some_and(|id| symbol.facts.definition(id).kind.is_callable())
            && it.kind != Kind::Method;
        let takes =
            |count: u8| it.arity.is_none_or(|arity| (arity.min..=arity.max).contains(&count));
        let is_reachable = match reference.receiver {
            None => is_top_level(symbol) || (rules.implicit_this && !is_nested),
            // A module is a value only where anything is.
            Some(_) => !is_nested && (!is_top_level(symbol) || rules.dynamic),
        };
        let is_field_read = ask == Ask::Value
            && it.kind.is_callable()
            && !it.property
            && !rules.dynamic
            && self
                .namesakes(symbol.name(), &symbol.facts)
                .iter()
                .any(|it| it.definition().kind == Kind::Field);
        let is_hidden = it.private
            && !rules.dynamic
            && rules.reach == Reach::Folder
            && folder(self.path(unit.file)) != folder(self.path(symbol.file));
        is_reachable
            && ask.admits(symbol)
            && !is_field_read
            && !is_hidden
            && (rules.dynamic
                || reference
                    .arguments
                    .is_none_or(|count| takes(count) || count == 1 && rules.structural))
    }

    /// Whether nothing else, here or in a library, is likely to have this member's name.
    pub(super) fn is_only_meaning(&self, subject: &[Symbol], ask: Ask) -> bool {
        let first = &subject[0];
        let others = self.namesakes(first.name(), &first.facts);
        let is_rival = |it: &Symbol| {
            !subject.contains(it)
                && ask.admits(it)
                && !is_top_level(it)
                && !self.overrides(it, first)
        };
        !is_top_level(first) && is_distinctive(first) && !others.iter().any(is_rival)
    }
}

/// Libraries name their methods with common words, or with a few well-known phrases.
fn is_distinctive(symbol: &Symbol) -> bool {
    let name = symbol.name();
    let inner = name.trim_matches('_');
    let is_phrase = name.starts_with(['_', '#'])
        || inner.contains('_')
        || inner.chars().skip(1).any(char::is_uppercase);
    is_phrase
        && !name.ends_with("__")
        && !symbol.facts.language.names.library_members.split_whitespace().any(|it| it == name)
}

fn receiver_word(facts: &Facts, receiver: Value) -> String {
    match receiver {
        Value::Local(name, _) => facts.name(name).to_owned(),
        Value::Reference(id) if facts.reference(id).usage == Usage::Call => {
            format!("{}()", facts.name(facts.reference(id).name))
        }
        Value::Reference(id) => facts.name(facts.reference(id).name).to_owned(),
        Value::This => "self".to_owned(),
        _ => "(expression)".to_owned(),
    }
}

//! Finds the places that use a definition.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::thing::Thing;
use super::verdicts::Verdict;
use super::{Resolver, Unit};
use crate::error::Result;
use crate::facts::{DefId, Facts, NameId, RefId, Usage, Value};
use crate::query::target::Symbol;
use crate::source::FileId;

/// One use of a definition.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) file: FileId,
    pub(crate) facts: Arc<Facts>,
    pub(crate) id: RefId,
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

/// By name in one file: the places of the subjects that it may mean.
type Sought = FxHashMap<NameId, Vec<usize>>;

impl Resolver<'_> {
    /// The callers of each definition, by file and line.
    pub(crate) fn callers(&self, symbols: &[Symbol]) -> Result<Vec<Vec<Site>>> {
        self.uses(&symbols.iter().map(|it| vec![it.clone()]).collect::<Vec<_>>(), Uses::Calls)
    }

    /// The uses of each subject: a definition, or several of one name that count as one.
    pub(crate) fn uses(&self, subjects: &[Vec<Symbol>], uses: Uses) -> Result<Vec<Vec<Site>>> {
        let subjects: Vec<_> =
            self.settle(|| subjects.iter().map(|it| self.whole(it)).collect())?;
        let files = self.settle(|| self.files_to_read(&subjects))?;
        self.settle(|| {
            let mut sites = vec![Vec::new(); subjects.len()];
            for (unit, sought) in files.values() {
                for (id, it) in (0..).map(RefId).zip(&unit.facts.references) {
                    for &place in sought.get(&it.name).into_iter().flatten() {
                        sites[place].extend(self.site(unit, id, &subjects[place], uses));
                    }
                }
            }
            sites
        })
    }

    /// One pass over each file serves all the subjects.
    fn files_to_read(&self, subjects: &[Vec<Symbol>]) -> BTreeMap<FileId, (Unit, Sought)> {
        let mut files = BTreeMap::new();
        for (place, subject) in subjects.iter().enumerate() {
            let Some(first) = subject.first() else { continue };
            let mut add = |spellings: Vec<(Unit, Vec<String>)>, words: &[&str]| {
                for (unit, names) in spellings {
                    let (unit, sought) =
                        files.entry(unit.file).or_insert((unit, Sought::default()));
                    let names = names.iter().map(String::as_str).chain(words.iter().copied());
                    for name in names.filter_map(|name| unit.facts.names.find(name)) {
                        let places = sought.entry(name).or_default();
                        places.extend((places.last() != Some(&place)).then_some(place));
                    }
                }
            };
            // A file that has such a word for the subject also spells its name, or its type's.
            let (rules, is_type) = (first.facts.language.names, first.definition().kind.is_type());
            let words = if is_type { rules.constructing } else { rules.same_method.as_slice() };
            add(self.spellings(subject, first.name()), words);
            if self.is_constructor(first) {
                let types = self.made_by(first);
                types
                    .iter()
                    .for_each(|it| add(self.spellings(&types, it.name()), rules.constructing));
            }
        }
        files
    }

    /// `None` if the reference is no such use of the subject.
    fn site(&self, unit: &Unit, id: RefId, subject: &[Symbol], uses: Uses) -> Option<Site> {
        let (it, first) = (unit.facts.reference(id), subject[0].definition());
        let reads_property = it.usage == Usage::Value && first.property && !it.quoted;
        let usage = if reads_property { Usage::Call } else { self.usage(unit, id) };
        let is_wanted = uses == Uses::All
            || usage == Usage::Call
            || (usage == Usage::Value && !first.kind.is_type());
        if !is_wanted || self.means_module(unit, id) {
            return None;
        }
        let verdict = self.judge(unit, id, subject)?;
        Some(Site {
            file: unit.file,
            facts: unit.facts.clone(),
            id,
            line: it.line,
            within: it.within,
            usage,
            certain: matches!(verdict, Verdict::Certain),
            via: if let Verdict::Via(base) = verdict { Some(base) } else { None },
            receiver: it.receiver.map(|value| receiver_word(&unit.facts, unit.facts.value(value))),
        })
    }

    /// Whether a read is only the way to a module's other exports, as in `exports.version = 1` or
    /// `express.Router()`, and so no use of its default export.
    fn means_module(&self, unit: &Unit, id: RefId) -> bool {
        let (facts, it) = (&unit.facts, unit.facts.reference(id));
        let defaults = facts.language.names.default_exports;
        if defaults.is_empty() || it.usage != Usage::Value || it.receiver.is_some() {
            return false;
        }
        defaults.contains(&facts.name(it.name))
            || facts.member_after(id).is_some_and(|next| {
                self.reference(unit, id).iter().any(|it| matches!(it, Thing::Module(_)))
                    && self.reference(unit, next).iter().any(|it| *it != Thing::Unknown)
            })
    }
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

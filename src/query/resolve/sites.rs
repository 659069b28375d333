//! Finds the places that use a definition.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::thing::Thing;
use super::verdicts::Verdict;
use super::{Resolver, Unit};
use crate::error::Result;
use crate::facts::{DefId, Facts, RefId, Usage, Value};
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

    fn sites(&self, subject: &[Symbol], uses: Uses) -> Vec<Site> {
        let Some(first) = subject.first() else { return Vec::new() };
        let (kind, is_constructor) = (first.definition().kind, self.is_constructor(first));
        let rules = first.facts.language.names;
        let with_words = |mut files: Vec<(Unit, Vec<String>)>, words: &[&str]| {
            for (_, names) in &mut files {
                names.extend(words.iter().map(|word| (*word).to_owned()));
            }
            files
        };
        // A file that has such a word for the subject also spells its name, or its type's.
        let words = if kind.is_type() { rules.constructing } else { rules.same_method.as_slice() };
        let mut files = with_words(self.spellings(subject, first.name()), words);
        if is_constructor {
            let types = self.made_by(first);
            let naming = types.iter().flat_map(|it| self.spellings(&types, it.name()));
            files.extend(with_words(naming.collect(), rules.constructing));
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
                let usage = if it.usage == Usage::Value && first.definition().property && !it.quoted
                {
                    Usage::Call
                } else {
                    self.usage(unit, id)
                };
                let is_wanted = uses == Uses::All
                    || usage == Usage::Call
                    || (usage == Usage::Value && !kind.is_type());
                let is_wanted = is_wanted && !self.means_module(unit, id);
                let Some(verdict) = is_wanted.then(|| self.judge(unit, id, subject)).flatten()
                else {
                    continue;
                };
                let site = Site {
                    file: unit.file,
                    facts: unit.facts.clone(),
                    id,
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

    /// Whether a read is only the way to a module's other exports, as in `exports.version = 1` or
    /// `express.Router()`, and so no use of its default export.
    fn means_module(&self, unit: &Unit, id: RefId) -> bool {
        let (facts, it) = (&unit.facts, unit.facts.reference(id));
        let defaults = facts.language.names.default_exports;
        if defaults.is_empty() || it.usage != Usage::Value || it.receiver.is_some() {
            return false;
        }
        let next = RefId(id.0 + 1);
        let receiver = facts.references.get(next.0 as usize).and_then(|it| it.receiver);
        defaults.contains(&facts.name(it.name))
            || (receiver.is_some_and(|value| facts.value(value) == Value::Reference(id))
                && self.reference(unit, id).iter().any(|it| matches!(it, Thing::Module(_)))
                && self.reference(unit, next).iter().any(|it| *it != Thing::Unknown))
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

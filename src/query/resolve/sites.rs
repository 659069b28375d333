//! Finds the places that use a definition.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Resolver;
use super::thing::Thing;
use super::verdicts::Verdict;
use crate::error::Result;
use crate::facts::{DefId, Facts, RefId, Usage, Value};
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

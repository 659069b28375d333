//! Finds the references that use a definition.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::shortlist::Shortlist;
use super::spellings::FileSpellings;
use super::verdicts::{Judge, Verdict};
use crate::error::Result;
use crate::facts::{DefId, Facts, NameId, RefId, Usage, Value};
use crate::query::resolve::Resolver;
use crate::query::resolve::accessors::is_seen_as;
use crate::query::resolve::allowance::Cut;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::Meaning;
use crate::query::target::Symbol;
use crate::source::FileId;

/// One use of a definition.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) file: FileId,
    pub(crate) facts: Arc<Facts>,
    /// `None` for a name in text that was not parsed.
    pub(crate) id: Option<RefId>,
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

impl Uses {
    pub(crate) fn includes(self, usage: Usage, of: &Symbol) -> bool {
        self == Self::All
            || usage == Usage::Call
            || (usage == Usage::Value && !of.definition().kind.is_type())
    }
}

/// A file to read, with the groups of subjects that each of its names may mean.
struct Reading {
    file: ParsedFile,
    groups: FxHashMap<NameId, Vec<usize>>,
}

/// The sites of each subject so far, and what finding them has cost.
#[derive(Default)]
struct FoundSites {
    sites: Vec<Vec<Site>>,
    verdicts: usize,
    /// How many doubtful sites repeat a reference that another subject has.
    copies: usize,
}

impl FoundSites {
    /// Records one verdict, and tells whether it gave a site.
    fn add(&mut self, place: usize, site: Option<Site>) -> bool {
        let is_site = site.is_some();
        self.verdicts += 1;
        self.sites[place].extend(site);
        is_site
    }
}

impl Resolver<'_> {
    /// The callers of each definition, by file and line.
    pub(crate) fn callers(&self, symbols: &[Symbol]) -> Result<Vec<Vec<Site>>> {
        let subjects: Vec<_> = symbols.iter().map(|symbol| vec![symbol.clone()]).collect();
        self.uses(&subjects, Uses::Calls)
    }

    /// The uses of each subject: a definition, or several of one name that count as one. They are
    /// those that parsing found; `account` adds the rest.
    pub(crate) fn uses(&self, subjects: &[Vec<Symbol>], uses: Uses) -> Result<Vec<Vec<Site>>> {
        let subjects: Vec<_> =
            self.settle(|| subjects.iter().map(|subject| self.whole(subject)).collect())?;
        // Subjects of one name share the search for it, and each reference is resolved once.
        let mut by_name: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, subject) in subjects.iter().enumerate() {
            if let Some(first) = subject.first() {
                by_name
                    .entry((first.name(), first.facts.language.family()))
                    .or_default()
                    .push(place);
            }
        }
        let (groups, readings) = self.settle(|| {
            let groups: Vec<_> =
                by_name.values().map(|places| Shortlist::new(self, &subjects, places)).collect();
            let readings = self.readings(&groups);
            (groups, readings)
        })?;
        self.settle(|| {
            let mut found =
                FoundSites { sites: vec![Vec::new(); subjects.len()], ..FoundSites::default() };
            for Reading { file, groups: sought } in readings.values() {
                for (id, reference) in (0..).map(RefId).zip(&file.facts.references) {
                    for group in sought.get(&reference.name).into_iter().flatten() {
                        self.add_sites(file, id, &groups[*group], uses, &mut found);
                    }
                }
            }
            self.allowance().count_steps(found.verdicts);
            found.sites
        })
    }

    /// One pass over each file serves all the subjects.
    fn readings(&self, groups: &[Shortlist<'_>]) -> BTreeMap<FileId, Reading> {
        // Rare names go first, so that a common one cannot take their share of the allowance.
        let mut rarest_first: Vec<_> = groups.iter().enumerate().collect();
        rarest_first.sort_by_cached_key(|(_, group)| self.files.naming(group.name()).len());
        let mut readings = BTreeMap::new();
        for (place, group) in rarest_first {
            for FileSpellings { file, names } in self.all_spellings(&group.symbols()) {
                let new = Reading { file: file.clone(), groups: FxHashMap::default() };
                let reading: &mut Reading = readings.entry(file.id).or_insert(new);
                for name in names.iter().filter_map(|name| file.facts.names.find(name)) {
                    let places = reading.groups.entry(name).or_default();
                    if places.last() != Some(&place) {
                        places.push(place);
                    }
                }
            }
        }
        readings
    }

    /// Adds a reference to the sites of each subject in the group that it uses. Thousands of doubtful
    /// calls of as many namesakes would make millions of sites, so past a limit only the first
    /// subject gets each.
    fn add_sites(
        &self,
        file: &ParsedFile,
        id: RefId,
        group: &Shortlist<'_>,
        uses: Uses,
        found: &mut FoundSites,
    ) {
        if self.is_cancelled() {
            return;
        }
        let (allowance, usage) = (self.allowance(), self.usage(file, id));
        let is_never_wanted = uses == Uses::Calls && matches!(usage, Usage::Type | Usage::Import);
        if is_never_wanted || group.cannot_mean_any(file, id) || self.means_module(file, id) {
            return;
        }
        if found.verdicts > allowance.effort.verdicts() {
            let holders = self.files.naming(group.name()).len();
            return allowance.fall_short(group.name(), Cut::Files(holders));
        }
        let judge = Judge::new(self, file, id);
        let candidates = group.for_meanings(&judge.meanings);
        let site_for = |place| site_of(file, id, usage, &judge, group.subject(place), uses);
        let mut is_listed = false;
        for &place in &candidates.named {
            is_listed |= found.add(place, site_for(place));
        }
        for place in candidates.doubtful() {
            if is_listed && found.copies >= allowance.effort.copies {
                return allowance.fall_short(group.name(), Cut::Doubts);
            }
            let is_site = found.add(place, site_for(place));
            found.copies += usize::from(is_site && is_listed);
            is_listed |= is_site;
        }
    }

    /// Whether a read is only the way to a module's other exports, as in `exports.version = 1` or
    /// `express.Router()`, and so no use of its default export.
    fn means_module(&self, file: &ParsedFile, id: RefId) -> bool {
        let (facts, reference) = (&file.facts, file.facts.reference(id));
        let defaults = facts.language.default_exports;
        if defaults.is_empty() || reference.usage != Usage::Value || reference.receiver.is_some() {
            return false;
        }
        let is_module = |meaning: &Meaning| matches!(meaning, Meaning::Module(_));
        defaults.contains(&facts.name(reference.name))
            || facts.member_after(id).is_some_and(|next| {
                self.reference(file, id).iter().any(is_module)
                    && !self.reference(file, next).iter().all(Meaning::is_open)
            })
    }
}

/// The site that a reference is of a subject, if it is a use that is wanted.
fn site_of(
    file: &ParsedFile,
    id: RefId,
    usage: Usage,
    judge: &Judge<'_, '_>,
    subject: &[Symbol],
    uses: Uses,
) -> Option<Site> {
    let (reference, first) = (file.facts.reference(id), &subject[0]);
    let is_property = || {
        first.definition().property
            || (first.definition().kind.is_callable()
                && file.facts.name(reference.name) != first.name()
                && is_seen_as(first, &file.facts))
    };
    let reads_property = usage == Usage::Value && !reference.quoted && is_property();
    let usage = if reads_property { Usage::Call } else { usage };
    if !uses.includes(usage, first) {
        return None;
    }
    let verdict = judge.verdict(subject)?;
    Some(Site {
        file: file.id,
        facts: file.facts.clone(),
        id: Some(id),
        line: reference.line,
        within: reference.within,
        usage,
        certain: verdict == Verdict::Certain,
        via: if let Verdict::Via(base) = verdict { Some(base) } else { None },
        receiver: reference.receiver.map(|id| in_a_word(&file.facts, file.facts.value(id))),
    })
}

fn in_a_word(facts: &Facts, receiver: Value) -> String {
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

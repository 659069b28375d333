//! Finds the project's constants that some lines use, and their values. Code says `POLL_MS`, and the
//! question was how often.

mod value;

use std::cell::OnceCell;

use bstr::{BStr, BString};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::resolve::Resolver;
use crate::error::Result;
use crate::facts::{DefId, Facts, NameId, RefId, Reference, Usage, Value};
use crate::index::Document;
use crate::source::Text;
use crate::span::Lines;
use value::{is_in_capitals, value_of};

/// A name that more files than this use is the project's vocabulary, as `OK` is, and no setting.
/// Leaving those out also bounds what a store without postings has to parse.
const MOST_FILES: usize = 40;
/// The most names that one request looks up in other files.
const MOST_NAMES: usize = 400;
/// The most constants that are found for one piece of code: far more than any answer gives.
const MOST_FOUND: usize = 200;

#[derive(Debug, Clone)]
pub(crate) struct Constant {
    pub(crate) name: String,
    /// As it is written, on one line.
    pub(crate) value: String,
    pub(crate) path: BString,
    pub(crate) line: u32,
    /// The lines that use it, in the code that was asked about.
    pub(crate) uses: Vec<u32>,
}

/// Lines of one file that an answer may show.
pub(crate) struct Shown<'a> {
    pub(crate) path: &'a BStr,
    /// `None` unless it is parsed text.
    pub(crate) source: Option<(&'a Text, &'a Facts)>,
    pub(crate) runs: &'a [Lines],
}

impl<'a> Shown<'a> {
    pub(crate) fn of(document: &'a Document, runs: &'a [Lines]) -> Self {
        let source = document.source();
        Self { path: document.path.as_ref(), source, runs }
    }
}

pub(crate) struct Constants<'a, 'r> {
    reader: &'a Reader<'r>,
}

/// A read of a name that its own file does not define.
struct Foreign<'a> {
    /// The place of the code that holds it.
    place: usize,
    id: RefId,
    name: &'a str,
}

impl<'a, 'r> Constants<'a, 'r> {
    pub(crate) fn new(reader: &'a Reader<'r>) -> Self {
        Self { reader }
    }

    /// The constants of each piece of code. Other files are looked at only for a name that could
    /// be a constant of theirs.
    pub(crate) fn used_in(&self, shown: &[Shown<'_>]) -> Result<Vec<Vec<Constant>>> {
        let mut found = vec![Vec::new(); shown.len()];
        let mut foreign = Vec::new();
        for (place, code) in shown.iter().enumerate() {
            let Some((text, facts)) = code.source else { continue };
            let local = Local::new(code.path, text, facts);
            for id in code.runs.iter().flat_map(|&run| reads(facts, run)) {
                let (read, meant) = (facts.reference(id), local.meanings(id));
                if meant.is_empty() && may_be_foreign(facts, id) {
                    foreign.push(Foreign { place, id, name: facts.name(read.name) });
                }
                for definition in meant {
                    local.add(definition, read.line, &mut found[place]);
                }
            }
        }
        if !foreign.is_empty() {
            self.add_foreign(shown, foreign, &mut found)?;
        }
        Ok(found)
    }

    fn add_foreign(
        &self,
        shown: &[Shown<'_>],
        mut foreign: Vec<Foreign<'_>>,
        found: &mut [Vec<Constant>],
    ) -> Result<()> {
        let catalog = self.reader.catalog()?;
        let mut seen = FxHashSet::default();
        let names = foreign.iter().map(|read| read.name).filter(|name| seen.insert(*name));
        let rare = catalog.rare_names(&names.take(MOST_NAMES).collect::<Vec<_>>(), MOST_FILES)?;
        foreign.retain(|read| rare.contains(&read.name));
        let resolver = Resolver::new(catalog);
        for reads in foreign.chunk_by(|one, other| one.place == other.place) {
            let (place, code) = (reads[0].place, &shown[reads[0].place]);
            let Some(file) = catalog.snapshot().find(code.path) else { continue };
            // The file may have changed since it was read.
            let is_same = |facts: &Facts| {
                code.source.is_some_and(|(_, read)| std::ptr::eq(read, facts) || read == facts)
            };
            let Some(facts) = catalog.facts(file)?.filter(|facts| is_same(facts)) else { continue };
            let ids: Vec<_> = reads.iter().map(|read| read.id).collect();
            for (id, meant) in ids.iter().zip(resolver.meanings(file, &facts, &ids)?) {
                for symbol in
                    meant.iter().filter(|symbol| value::may_have(&symbol.facts, symbol.id))
                {
                    let Ok(document) = catalog.document(symbol.file) else { continue };
                    if let Some(text) = document.content.text()
                        && document.has_facts(&symbol.facts)
                    {
                        let home = Local::new(document.path.as_ref(), text, &symbol.facts);
                        home.add(symbol.id, facts.reference(*id).line, &mut found[place]);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The names that these lines read, write or pass.
fn reads(facts: &Facts, lines: Lines) -> impl Iterator<Item = RefId> {
    let is_read = |read: &Reference| read.usage == Usage::Value && !read.quoted;
    facts.references_in(lines).filter(move |&id| is_read(facts.reference(id)))
}

/// `MAX_SIZE` anywhere; `maxSize` and `limits.MaxSize`, but not the field in `order.maxSize`.
fn may_be_foreign(facts: &Facts, id: RefId) -> bool {
    let read = facts.reference(id);
    let name = facts.name(read.name);
    if is_in_capitals(name) {
        return true;
    }
    let follows_name = read.receiver.is_none_or(|value| match facts.value(value) {
        Value::Reference(before) => {
            facts.reference(before).usage != Usage::Call
                && facts.reference(before).receiver.is_none()
        }
        _ => false,
    });
    follows_name && facts.member_after(id).is_none() && name.chars().skip(1).any(char::is_uppercase)
}

/// What one file tells by itself.
struct Local<'a> {
    path: &'a BStr,
    text: &'a Text,
    facts: &'a Facts,
    by_name: OnceCell<FxHashMap<NameId, Vec<DefId>>>,
}

impl<'a> Local<'a> {
    fn new(path: &'a BStr, text: &'a Text, facts: &'a Facts) -> Self {
        Self { path, text, facts, by_name: OnceCell::new() }
    }

    /// The file's definitions that a read names: the innermost in scope, and their variants for
    /// other platforms.
    fn meanings(&self, id: RefId) -> Vec<DefId> {
        let (facts, read) = (self.facts, self.facts.reference(id));
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<NameId, Vec<DefId>> = FxHashMap::default();
            for id in facts.definition_ids() {
                by_name.entry(facts.definition(id).name).or_default().push(id);
            }
            by_name
        });
        let named =
            by_name.get(&read.name).into_iter().flatten().copied().filter(|&id| {
                facts.definition(id).block.is_none_or(|block| block.contains(read.line))
            });
        let named: Vec<_> = named.collect();
        let members_of = |container: Option<DefId>| -> Vec<DefId> {
            named.iter().copied().filter(|&id| facts.container(id) == container).collect()
        };
        let around = read.within.into_iter().flat_map(|within| facts.lineage(within)).map(Some);
        let scopes: Vec<_> = match read.receiver.map(|value| facts.value(value)) {
            None => around.chain([None]).collect(),
            Some(Value::This) => around.collect(),
            Some(Value::Reference(before)) => {
                let is_named =
                    |&id: &DefId| facts.definition(id).name == facts.reference(before).name;
                named
                    .iter()
                    .filter_map(|&id| facts.container(id))
                    .filter(is_named)
                    .map(Some)
                    .collect()
            }
            Some(_) => Vec::new(),
        };
        scopes.into_iter().map(members_of).find(|members| !members.is_empty()).unwrap_or_default()
    }

    /// Adds the definition if it is a constant, with those of this file that its value is made of.
    fn add(&self, id: DefId, used_at: u32, found: &mut Vec<Constant>) {
        if self.add_one(id, used_at, found) {
            for part in reads(self.facts, self.facts.definition(id).lines) {
                for definition in self.meanings(part) {
                    self.add_one(definition, used_at, found);
                }
            }
        }
    }

    fn add_one(&self, id: DefId, used_at: u32, found: &mut Vec<Constant>) -> bool {
        let definition = self.facts.definition(id);
        let (name, line) = (self.facts.name(definition.name), definition.line);
        let is_it = |known: &&mut Constant| {
            known.line == line && known.name == name && known.path == self.path
        };
        if let Some(known) = found.iter_mut().find(is_it) {
            known.uses.push(used_at);
            return true;
        }
        if found.len() == MOST_FOUND {
            return false;
        }
        let Some(value) = value_of(self.text, self.facts, id) else { return false };
        let (name, path) = (name.to_owned(), self.path.to_owned());
        found.push(Constant { name, value, path, line, uses: vec![used_at] });
        true
    }
}

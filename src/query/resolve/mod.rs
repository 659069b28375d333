//! Works out what a reference refers to, from per-blob facts alone: no build, no symbol table.
//! docs/trace.md describes the rules and how well they do.

mod callees;
mod constructors;
mod dispatch;
mod exports;
mod hierarchy;
mod imports;
mod members;
mod method_sets;
mod names;
mod overloads;
mod sites;
mod spellings;
mod subjects;
mod thing;
mod twins;
mod values;
mod verdicts;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use bstr::BStr;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use callees::{Call, Callee};
pub(crate) use hierarchy::Implementer;
pub(crate) use sites::{Site, Uses};
use thing::{Ask, Things};

use super::modules::Modules;
use super::target::Symbol;
use crate::error::Result;
use crate::facts::{DefId, Facts, Form, RefId, ValueId};
use crate::index::Catalog;
use crate::source::FileId;

/// How many look-ups may wait on one another.
const MAX_DEPTH: u32 = 96;

pub(crate) struct Resolver<'a> {
    catalog: &'a Catalog<'a>,
    modules: Modules<'a>,
    files: Memo<(Listing, String), Rc<[FileId]>>,
    /// The lists that were asked for since the last round, and are not in `files`.
    missing: RefCell<BTreeSet<(Listing, String)>>,
    memos: Memos,
    depth: Cell<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Listing {
    Defining,
    Naming,
}

type Memo<K, V> = RefCell<FxHashMap<K, V>>;

/// The type that a member was looked up in, and its generic argument.
type Receiver = (Option<Symbol>, Rc<Things>);

#[derive(Default)]
struct Memos {
    references: Memo<(FileId, RefId), Things>,
    results: Memo<(FileId, RefId), Things>,
    values: Memo<(FileId, Option<DefId>, ValueId, Option<Receiver>), Things>,
    names: Memo<(FileId, Option<DefId>, String, Ask), Things>,
    exports: Memo<(FileId, Option<DefId>, String, Ask), Things>,
    members: Memo<(Symbol, String, Ask), Things>,
    imports: Memo<(FileId, usize), Things>,
    holders: Memo<Symbol, Things>,
    supertypes: Memo<Symbol, Things>,
    includes: Memo<FileId, Rc<[FileId]>>,
    included: Memo<FileId, Rc<[FileId]>>,
    importers: Memo<FileId, Rc<[FileId]>>,
    namesakes: Memo<String, Rc<[Symbol]>>,
}

/// A file with its facts.
#[derive(Clone)]
struct Unit {
    file: FileId,
    facts: Arc<Facts>,
}

impl Unit {
    fn of(symbol: &Symbol) -> Self {
        Self { file: symbol.file, facts: symbol.facts.clone() }
    }

    fn symbol(&self, id: DefId) -> Symbol {
        Symbol { file: self.file, facts: self.facts.clone(), id }
    }

    /// Its definitions of this name, extensions too.
    fn named(&self, name: &str) -> impl Iterator<Item = Symbol> {
        let name = self.facts.names.find(name);
        let ids = self.facts.definition_ids().take(if name.is_some() { usize::MAX } else { 0 });
        ids.filter(move |id| Some(self.facts.definition(*id).name) == name)
            .map(|id| self.symbol(id))
    }
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'a>) -> Self {
        Self {
            catalog,
            modules: Modules::new(catalog),
            files: RefCell::default(),
            missing: RefCell::default(),
            memos: Memos::default(),
            depth: Cell::new(0),
        }
    }

    /// Runs `work` until it has asked for no new name. Finding a name's files can mean reading the
    /// whole tree, so the names of one round are found together, and the work is done again.
    fn settle<T>(&self, work: impl Fn() -> T) -> Result<T> {
        loop {
            let result = work();
            let missing = self.missing.take();
            if missing.is_empty() {
                return Ok(result);
            }
            self.fetch(missing)?;
            self.memos.clear();
        }
    }

    fn fetch(&self, lists: BTreeSet<(Listing, String)>) -> Result<()> {
        for listing in [Listing::Naming, Listing::Defining] {
            let find = |names: &[&str]| match listing {
                Listing::Defining => self.catalog.files_defining(names),
                Listing::Naming => self.catalog.files_naming(names),
            };
            let names: Vec<_> =
                lists.iter().filter(|it| it.0 == listing).map(|it| it.1.as_str()).collect();
            if names.len() > 1 {
                find(&names)?;
            }
            for name in names {
                self.files.borrow_mut().insert((listing, name.to_owned()), find(&[name])?.into());
            }
        }
        Ok(())
    }

    /// Empty until the next round, when the name is new.
    fn listed(&self, listing: Listing, name: &str) -> Rc<[FileId]> {
        let key = (listing, name.to_owned());
        let known = self.files.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            self.missing.borrow_mut().insert(key);
            Rc::default()
        })
    }

    fn unit(&self, file: FileId) -> Option<Unit> {
        Some(Unit { file, facts: self.catalog.facts(file).ok()?? })
    }

    fn units(&self, files: &[FileId]) -> Vec<Unit> {
        let catalog = self.catalog;
        let load = |&file: &FileId| Some(Unit { file, facts: catalog.facts(file).ok()?? });
        files.par_iter().with_min_len(4).filter_map(load).collect()
    }

    fn path(&self, file: FileId) -> &BStr {
        self.catalog.snapshot().path(file)
    }

    /// Every definition of this name in code of the same family, extensions aside.
    fn namesakes(&self, name: &str, beside: &Facts) -> Vec<Symbol> {
        let all = self.memo(&self.memos.namesakes, name.to_owned(), || {
            let units = self.units(&self.listed(Listing::Defining, name));
            units
                .iter()
                .flat_map(|unit| unit.named(name))
                .filter(|it| it.definition().form != Form::Extension)
                .collect()
        });
        all.iter()
            .filter(|it| it.facts.language.family() == beside.language.family())
            .cloned()
            .collect()
    }

    /// Remembers what `work` gives. A look-up that needs its own result finds nothing.
    fn memo<K: Hash + Eq + Clone, V: Clone + Default>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        work: impl FnOnce() -> V,
    ) -> V {
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        memo.borrow_mut().insert(key.clone(), V::default());
        let value = self.deeper(work);
        memo.borrow_mut().insert(key, value.clone());
        value
    }

    fn deeper<V: Default>(&self, work: impl FnOnce() -> V) -> V {
        let depth = self.depth.replace(self.depth.get() + 1);
        let value = if depth < MAX_DEPTH { work() } else { V::default() };
        self.depth.set(depth);
        value
    }
}

impl Memos {
    fn clear(&self) {
        let Self {
            references,
            results,
            values,
            names,
            exports,
            members,
            imports,
            holders,
            supertypes,
            includes: _,
            included: _,
            importers: _,
            namesakes,
        } = self;
        references.take();
        results.take();
        values.take();
        names.take();
        exports.take();
        members.take();
        imports.take();
        holders.take();
        supertypes.take();
        namesakes.borrow_mut().retain(|_, found| !found.is_empty());
    }
}

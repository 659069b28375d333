//! Works out where each router's paths start, by following mounts from file to file.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::holders::RouterHolder;
use super::mentions;
use crate::error::Result;
use crate::facts::Facts;
use crate::index::Catalog;
use crate::lang::frameworks::{
    Mention, Mount, RouterRef, Routing, Standing, UNKNOWN, joined, with_tokens,
};
use crate::query::modules::{Modules, shared_folders};
use crate::query::resolve::Resolver;
use crate::source::{FileId, Role};

/// A router that is mounted in more places than this shows the rest as one unknown prefix.
const MAX_PREFIXES: usize = 16;
/// A longer prefix is unknown, so that a long chain of routers costs no more than its length.
const MAX_PREFIX_BYTES: usize = 1024;
/// How many mounts lie above a router at most, and how many names lead to one.
const MAX_MOUNTS: u8 = 32;
const MAX_NAMES: u8 = 4;
/// How many names in paths are looked up. Any others stay unknown.
const MAX_CONSTANTS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RouterNode {
    Root,
    Router(FileId, u32),
}

pub(super) struct Prefixes<'a> {
    catalog: &'a Catalog<'a>,
    files: &'a BTreeMap<FileId, Arc<Facts>>,
    resolver: Resolver<'a>,
    modules: Modules<'a>,
    /// What mounts each router, and in which file.
    mounts: FxHashMap<RouterNode, Vec<(FileId, &'a Mount)>>,
    /// The files with a function of each name that takes a router.
    takers: FxHashMap<&'a str, Vec<FileId>>,
    /// The families of languages in which something mounts a router that could not be found.
    with_lost_mounts: FxHashSet<&'static str>,
    known: RefCell<FxHashMap<RouterNode, Vec<String>>>,
    constants: RefCell<FxHashMap<(FileId, String), Option<String>>>,
}

impl<'a> Prefixes<'a> {
    pub(super) fn new(
        catalog: &'a Catalog<'a>,
        files: &'a BTreeMap<FileId, Arc<Facts>>,
    ) -> Result<Self> {
        let (mounts, with_lost_mounts, known, constants) = Default::default();
        let (resolver, modules) = (Resolver::new(catalog), Modules::new(catalog));
        let mut takers = FxHashMap::<_, Vec<_>>::default();
        for (file, facts) in files {
            for (name, _) in facts.routing.iter().flat_map(|routing| &routing.parameters) {
                takers.entry(name.as_str()).or_default().push(*file);
            }
        }
        let mut prefixes = Self {
            catalog,
            files,
            resolver,
            modules,
            mounts,
            takers,
            with_lost_mounts,
            known,
            constants,
        };
        let all = || {
            files.iter().flat_map(|(file, facts)| {
                facts
                    .routing
                    .iter()
                    .flat_map(|routing| &routing.mounts)
                    .map(move |mount| (*file, facts, mount))
            })
        };
        // Without postings each look-up reads the tree, so the names are found together.
        let children = all().filter_map(|(_, _, mount)| match &mount.child {
            RouterRef::Value(mention) | RouterRef::Parameter(mention, _) => {
                Some(mention.name.as_str())
            }
            _ => None,
        });
        let routings = || files.values().filter_map(|facts| facts.routing.as_deref());
        let paths = routings().flat_map(|routing| &routing.routes).map(|route| &route.path);
        let paths = paths.chain(all().map(|(_, _, mount)| &mount.prefix));
        let expressions = paths.flat_map(|path| {
            path.split(&UNKNOWN[..2]).skip(1).filter_map(|part| part.split('}').next())
        });
        let constants = expressions
            .flat_map(|expression| expression.split(['.', ':']))
            .filter(|name| !name.is_empty());
        catalog.files_defining(&children.chain(constants).collect::<Vec<_>>())?;

        let role = |file| Role::of(catalog.snapshot().path(file));
        for (file, facts, mount) in all() {
            let children = prefixes.nodes(file, &mount.child, MAX_NAMES)?;
            if children.is_empty() && mount.is_sure && role(file) == Role::Source {
                prefixes.with_lost_mounts.insert(facts.language.family());
            }
            for child in children {
                // Where a test or an example mounts the application's router says nothing of it.
                let is_aside = matches!(role(file), Role::Test | Role::Example | Role::Benchmark);
                if !matches!(child, RouterNode::Router(other, _) if is_aside && role(other) == Role::Source)
                {
                    prefixes.mounts.entry(child).or_default().push((file, mount));
                }
            }
        }
        Ok(prefixes)
    }

    /// Every prefix of a router that a file refers to. Never empty.
    pub(super) fn of(&self, file: FileId, router: &RouterRef) -> Result<Vec<String>> {
        let found = self.below(file, router, MAX_MOUNTS)?;
        Ok(if found.is_empty() { vec![UNKNOWN.to_owned()] } else { found })
    }

    /// Empty only in a circle of mounts.
    fn below(&self, file: FileId, router: &RouterRef, depth: u8) -> Result<Vec<String>> {
        let nodes = self.nodes(file, router, MAX_NAMES)?;
        if nodes.is_empty()
            && let RouterRef::Inherited(inherited) = router
        {
            return Ok(vec![inherited.otherwise.clone()]);
        }
        if nodes.is_empty() || depth == 0 {
            return Ok(vec![UNKNOWN.to_owned()]);
        }
        let mut all = Vec::new();
        for node in nodes {
            all.extend(self.of_node(node, depth - 1)?);
        }
        if let RouterRef::Inherited(inherited) = router {
            all = all.iter().map(|prefix| with_tokens(prefix, &inherited.tokens)).collect();
        }
        Ok(distinct(all))
    }

    fn of_node(&self, node: RouterNode, depth: u8) -> Result<Vec<String>> {
        let RouterNode::Router(file, place) = node else { return Ok(vec![String::new()]) };
        let Some(router) =
            self.routing(file).and_then(|routing| routing.routers.get(place as usize))
        else {
            return Ok(Vec::new());
        };
        if let Some(known) = self.known.borrow().get(&node) {
            return Ok(known.clone());
        }
        self.known.borrow_mut().insert(node, Vec::new());
        let own = self.with_constants(file, &router.prefix, router.line)?;
        let mut all = Vec::new();
        for (from, mount) in self.mounts.get(&node).into_iter().flatten() {
            let step = self.with_constants(*from, &mount.prefix, mount.line)?;
            let step = if mount.replaces { step } else { joined(&step, &own) };
            let above = self.below(*from, &mount.parent, depth)?;
            all.extend(above.iter().map(|prefix| joined(prefix, &step)));
        }
        if all.is_empty() {
            all.push(joined(
                if self.stands_at_root(file, router.standing) { "" } else { UNKNOWN },
                &own,
            ));
        }
        let all = distinct(all);
        self.known.borrow_mut().insert(node, all.clone());
        Ok(all)
    }

    fn stands_at_root(&self, file: FileId, standing: Standing) -> bool {
        match standing {
            Standing::Application => true,
            Standing::Part => false,
            // It may be the router that was not found, unless its file is one that mounts others.
            Standing::Either => {
                let mounts_others =
                    |routing: &Routing| routing.mounts.iter().any(|mount| mount.is_sure);
                !self.with_lost_mounts.contains(self.files[&file].language.family())
                    || self.routing(file).is_some_and(mounts_others)
            }
        }
    }

    /// The path with each `{?NAME}` replaced by the string that the name is defined as.
    pub(super) fn with_constants(&self, file: FileId, path: &str, line: u32) -> Result<String> {
        let mut parts = path.split(&UNKNOWN[..2]);
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (expression, rest) = part.split_once('}').unwrap_or(("", part));
            let key = (file, expression.to_owned());
            if !self.constants.borrow().contains_key(&key)
                && self.constants.borrow().len() < MAX_CONSTANTS
            {
                let user = (file, &self.files[&file]);
                let value =
                    mentions::constant(self.catalog, &self.resolver, user, expression, line)?;
                self.constants.borrow_mut().insert(key.clone(), value);
            }
            filled += &self
                .constants
                .borrow()
                .get(&key)
                .cloned()
                .flatten()
                .unwrap_or_else(|| format!("{{?{expression}}}"));
            filled += rest;
        }
        Ok(filled)
    }

    fn routing(&self, file: FileId) -> Option<&'a Routing> {
        self.files.get(&file)?.routing.as_deref()
    }

    /// The routers that a reference in a file stands for.
    fn nodes(&self, file: FileId, router: &RouterRef, names_left: u8) -> Result<Vec<RouterNode>> {
        let holders: Vec<RouterHolder> = match router {
            RouterRef::Root => return Ok(vec![RouterNode::Root]),
            RouterRef::Own(place) => return Ok(vec![RouterNode::Router(file, *place)]),
            _ if names_left == 0 => return Ok(Vec::new()),
            RouterRef::Inherited(inherited) => {
                for base in &inherited.bases {
                    let nodes = self.nodes(file, &RouterRef::Value(base.clone()), names_left)?;
                    if !nodes.is_empty() {
                        return Ok(nodes);
                    }
                }
                return Ok(Vec::new());
            }
            RouterRef::Value(mention) => self.definitions(file, mention)?,
            RouterRef::Parameter(mention, _) => {
                let found = self.definitions(file, mention)?;
                if found.is_empty() {
                    Vec::from_iter(self.taker(file, &mention.name))
                } else {
                    found
                }
            }
            RouterRef::Module(module) => {
                let files = self.modules.locate(file, self.files[&file].language, module);
                files.into_iter().map(RouterHolder::whole_file).collect()
            }
            RouterRef::File(ending) => {
                Vec::from_iter(self.nearest(file, ending).map(RouterHolder::whole_file))
            }
        };
        let mut nodes = Vec::new();
        for holder in holders {
            let Some(routing) = self.routing(holder.file) else { continue };
            let held = match router {
                RouterRef::Parameter(_, place) => {
                    let taken = holder.routers(routing, &routing.parameters);
                    Vec::from_iter(taken.get(*place as usize).copied())
                }
                _ => holder.routers(routing, &routing.values),
            };
            for router in held.into_iter().take(MAX_PREFIXES) {
                nodes.extend(self.nodes(holder.file, router, names_left - 1)?);
            }
        }
        Ok(nodes)
    }

    /// The definitions that a mention may mean.
    fn definitions(&self, file: FileId, mention: &Mention) -> Result<Vec<RouterHolder>> {
        let facts = &self.files[&file];
        let mut symbols = mentions::meant(&self.resolver, file, facts, mention)?;
        symbols.retain(|symbol| !facts.language.default_exports.contains(&symbol.name()));
        if !symbols.is_empty() {
            return Ok(symbols.iter().map(RouterHolder::of).collect());
        }
        // A module that is imported whole, or whose export has no name.
        let alias = facts.names.find(&mention.name);
        let imports =
            facts.imports.iter().filter(|import| alias.is_some() && import.alias == alias);
        let imported = imports.flat_map(|import| self.modules.imported(file, facts, import));
        Ok(imported.map(RouterHolder::whole_file).collect())
    }

    /// The nearest function of this name that takes a router. It serves where the receiver's type
    /// is a library's, as that of an extension method is.
    fn taker(&self, from: FileId, name: &str) -> Option<RouterHolder> {
        let path = |file: FileId| self.catalog.snapshot().path(file);
        let takers = self.takers.get(name)?.iter().copied();
        let takers = takers.filter(|file| {
            self.files[file].language.family() == self.files[&from].language.family()
        });
        let file = takers.max_by_key(|file| shared_folders(path(from), path(*file)))?;
        Some(RouterHolder { file, name: name.to_owned(), lines: None })
    }

    fn nearest(&self, from: FileId, ending: &str) -> Option<FileId> {
        let path = |file: FileId| self.catalog.snapshot().path(file);
        let ends_so = |file: &FileId| {
            let above = path(*file).strip_suffix(ending.as_bytes());
            above.is_some_and(|above| above.is_empty() || above.ends_with_str("/"))
        };
        self.files
            .keys()
            .copied()
            .filter(ends_so)
            .max_by_key(|file| shared_folders(path(from), path(*file)))
    }
}

/// Each once, and no more than the limit.
fn distinct(mut prefixes: Vec<String>) -> Vec<String> {
    for prefix in prefixes.iter_mut().filter(|prefix| prefix.len() > MAX_PREFIX_BYTES) {
        *prefix = UNKNOWN.to_owned();
    }
    prefixes.sort_unstable();
    prefixes.dedup();
    if prefixes.len() > MAX_PREFIXES {
        prefixes.truncate(MAX_PREFIXES - 1);
        prefixes.push(UNKNOWN.to_owned());
    }
    prefixes
}

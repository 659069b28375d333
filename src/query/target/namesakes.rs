//! Finds a name's definitions anywhere in a snapshot, from the files that define it and no others.

use std::cell::LazyCell;
use std::sync::Arc;

use bstr::{BStr, ByteSlice};
use rayon::prelude::*;

use super::Symbol;
use super::definitions::private;
use crate::error::Result;
use crate::facts::{DefId, Facts, Form};
use crate::lang::Kind;
use crate::lang::vocabulary::OWN_ROOT_MODULE;
use crate::query::Reader;
use crate::query::routes::{self, HttpRequest};
use crate::source::{FileId, Role, Snapshot};

/// Every definition of this name, best first by `Symbol::order`. The name may start with its
/// module, as `gin.New` does.
pub(crate) fn everywhere(reader: &Reader<'_>, name: &str) -> Result<Vec<Symbol>> {
    Ok(Namesakes::new(reader, &[name])?.of(name))
}

/// The files that define any of several names, found in one pass.
pub(crate) struct Namesakes {
    snapshot: Arc<Snapshot>,
    files: Vec<(FileId, Arc<Facts>)>,
    /// What serves each of the names that is a request, such as `GET /items/7`.
    served: Vec<(String, Vec<Symbol>)>,
}

impl Namesakes {
    pub(crate) fn new(reader: &Reader<'_>, names: &[&str]) -> Result<Self> {
        let catalog = reader.catalog()?;
        let spellings: Vec<String> = names.iter().flat_map(|name| spellings(name)).collect();
        let own_names: Vec<&str> = spellings.iter().flat_map(|name| tails(name)).collect();
        let with_facts = |file| Some((file, catalog.facts(file).ok()??));
        let files =
            catalog.files_defining(&own_names)?.into_par_iter().filter_map(with_facts).collect();
        reader.monitor.check()?;
        Ok(Self { snapshot: catalog.snapshot().clone(), files, served: served(reader, names)? })
    }

    /// What `everywhere` gives for one of the names.
    pub(crate) fn of(&self, name: &str) -> Vec<Symbol> {
        if let Some((_, symbols)) = self.served.iter().find(|(typed, _)| typed == name) {
            return symbols.clone();
        }
        let spellings = spellings(name);
        let in_file = |(file, facts): &(FileId, Arc<Facts>)| {
            let symbol = |(fit, id)| (fit, Symbol { file: *file, facts: facts.clone(), id });
            let fitting = fitting(name, &spellings, self.snapshot.path(*file), facts);
            fitting.into_iter().map(symbol).collect::<Vec<_>>()
        };
        let mut found: Vec<_> = self.files.iter().flat_map(in_file).collect();
        if found.iter().any(|(fit, _)| *fit != NameFit::InModule) {
            found.retain(|(fit, _)| *fit != NameFit::InModule);
        }
        let is_extension = |symbol: &Symbol| symbol.definition().form == Form::Extension;
        if !found.iter().all(|(_, symbol)| is_extension(symbol)) {
            found.retain(|(_, symbol)| !is_extension(symbol));
        }
        found.sort_by_cached_key(|(fit, symbol)| {
            let kind = symbol.definition().kind;
            let is_minor = matches!(kind, Kind::Field | Kind::Variable | Kind::Module);
            let path = self.snapshot.path(symbol.file);
            let order = if kind.is_data() { in_numeric_order(path) } else { Vec::new() };
            (symbol.order(&self.snapshot), is_minor, *fit, order, symbol.file, symbol.id)
        });
        found.into_iter().map(|(_, symbol)| symbol).collect()
    }
}

/// A key that sorts the migration `V2__add.sql` before `V10__drop.sql`.
fn in_numeric_order(path: &BStr) -> Vec<u8> {
    let mut key = Vec::new();
    for run in path.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 20usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

/// One file's definitions that a name may stand for.
fn fitting(name: &str, spellings: &[String], path: &BStr, facts: &Facts) -> Vec<(NameFit, DefId)> {
    let own_names = spellings.iter().flat_map(|name| tails(name));
    let ids: Vec<_> = own_names.filter_map(|name| facts.names.find(name)).collect();
    if ids.is_empty() {
        return Vec::new();
    }
    let is_namespaced = facts.definitions.iter().any(|other| other.form == Form::Namespace);
    let found_by_file = LazyCell::new(|| facts.find(name));
    let mut found = Vec::new();
    for id in facts.definition_ids().filter(|&id| ids.contains(&facts.definition(id).name)) {
        let qualified = facts.qualified(id);
        let has_other_names = is_namespaced || facts.definition(id).owner.is_some();
        match spellings.iter().filter_map(|name| fit(name, &qualified, path, facts)).min() {
            Some(best) => found.push((best, id)),
            None if has_other_names && found_by_file.binary_search(&id).is_ok() => {
                found.push((NameFit::Tail, id));
            }
            None => {}
        }
    }
    found
}

/// A request that no route serves is left out, since it may still be a key or a heading.
fn served(reader: &Reader<'_>, names: &[&str]) -> Result<Vec<(String, Vec<Symbol>)>> {
    let requests: Vec<_> =
        names.iter().filter_map(|name| Some((*name, HttpRequest::parse(name)?))).collect();
    let mut served = Vec::new();
    if !requests.is_empty() {
        let all = routes::all(reader, |role| role != Role::Vendored)?;
        for (name, request) in requests {
            served.push((name.to_owned(), routes::serving(reader, &all, &request)?));
        }
    }
    served.retain(|(_, symbols)| !symbols.is_empty());
    Ok(served)
}

/// The name with `.` between its parts; the same as a private member; and as typed, since a shell
/// function's name may hold `::`, but for the `=` that a setter's name goes without.
fn spellings(name: &str) -> [String; 3] {
    let typed = name.strip_suffix("()").unwrap_or(name);
    let setter = typed.strip_suffix('=').filter(|stem| stem.ends_with(char::is_alphanumeric));
    let dotted = typed.replace("::", ".");
    [private(&dotted), dotted, setter.map_or(typed.to_owned(), |stem| stem.replace("::", "."))]
}

/// How a typed name relates to a qualified one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameFit {
    Whole,
    Tail,
    /// It goes on to name the file's module.
    InModule,
}

fn fit(name: &str, qualified: &str, path: &BStr, facts: &Facts) -> Option<NameFit> {
    if name == qualified {
        return Some(NameFit::Whole);
    }
    if qualified.strip_suffix(name).is_some_and(|rest| rest.ends_with('.')) {
        return Some(NameFit::Tail);
    }
    let module = name.strip_suffix(qualified)?.strip_suffix('.')?;
    let package = facts.package.map_or("", |package| facts.name(package));
    let path = path.to_str_lossy().replace('-', "_");
    let known = || path.split(['/', '.']).chain(package.split('.')).chain([OWN_ROOT_MODULE]);
    module.split('.').all(|part| known().any(|known| known == part)).then_some(NameFit::InModule)
}

/// `a.b.c`, `b.c`, `c`. A heading or key may hold dots, so a definition's own name is any of these.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    let after_dots = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
    std::iter::once(name).chain(after_dots).filter(|tail| !tail.is_empty())
}

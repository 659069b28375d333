//! Chooses among definitions in other files, for the strategies under which a name needs no import.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::NameUse;
use crate::facts::Form;
use crate::index::MAX_PARSED;
use crate::lang::Kind;
use crate::query::modules::shared_folders;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::names::full_name;
use crate::query::target::Symbol;
use crate::source::FileId;

/// How far includes of includes are followed, to choose among namesakes.
const INCLUDE_DEPTH: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    SharedFolders(usize),
    Included,
}

/// Of definitions in several files: those that this file includes, or else the nearest by path.
pub(super) fn nearest(
    resolver: &Resolver<'_>,
    file: &ParsedFile,
    mut candidates: Vec<Symbol>,
) -> Vec<Symbol> {
    // The parts of one module or class do not compete.
    let may_be_part = |symbol: &Symbol| {
        let kind = symbol.definition().kind;
        kind == Kind::Module || (symbol.facts.language.types.dynamic && kind.is_type())
    };
    if candidates.iter().all(|symbol| symbol.file == candidates[0].file)
        || candidates.iter().any(may_be_part)
    {
        return candidates;
    }
    let are_overloads = file.facts.language.types.overloads
        && candidates.iter().all(|symbol| symbol.definition().kind.is_callable());
    let included = included(resolver, file);
    let closeness = |symbol: &Symbol| {
        if !are_overloads && included.binary_search(&symbol.file).is_ok() {
            return Closeness::Included;
        }
        let [ours, theirs] = [file.id, symbol.file].map(|id| resolver.files.path(id));
        Closeness::SharedFolders(shared_folders(ours, theirs))
    };
    let best = candidates.iter().map(closeness).max();
    candidates.retain(|symbol| Some(closeness(symbol)) == best);
    candidates
}

/// Whether a definition is in a namespace or a type that the use is in too.
pub(super) fn is_around(symbol: &Symbol, used: NameUse<'_>) -> bool {
    let here = || used.within.map_or(String::new(), |id| full_name(&used.file.facts, id) + ".");
    let full = full_name(&symbol.facts, symbol.id);
    full.strip_suffix(used.name).is_some_and(|scope| scope.is_empty() || here().starts_with(scope))
}

/// Whether other files may hold its definition, or more overloads of it.
pub(super) fn may_have_parts_elsewhere(symbol: &Symbol) -> bool {
    let definition = symbol.definition();
    let may_be_overloaded = symbol.facts.language.types.overloads && definition.kind.is_callable();
    definition.form == Form::Declaration || (may_be_overloaded && !definition.private)
}

/// Whether namesakes in two files are parts of a type, or a declaration and what it declares.
pub(super) fn may_be_declared_apart(resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
    let (ours, theirs) = (one.definition(), other.definition());
    if ours.kind.is_type() {
        return resolver.is_same_type(one, other);
    }
    let is_linked = ours.kind == Kind::Method || !(ours.private || theirs.private);
    is_linked
        && [ours.form, theirs.form].contains(&Form::Declaration)
        && ![ours.kind, theirs.kind].contains(&Kind::Macro)
}

/// The files that this one imports whole.
pub(super) fn includes(resolver: &Resolver<'_>, file: FileId) -> Rc<[FileId]> {
    resolver.files.includes.get(file, || {
        resolver.files.parsed(file).map_or(Rc::default(), |file| find_includes(resolver, &file))
    })
}

fn find_includes(resolver: &Resolver<'_>, file: &ParsedFile) -> Rc<[FileId]> {
    let whole = file.facts.imports.iter().filter(|import| import.member.is_none());
    whole.flat_map(|import| resolver.modules.imported(file.id, &file.facts, import)).collect()
}

/// A file with its includes, and theirs in turn; sorted.
pub(super) fn included(resolver: &Resolver<'_>, file: &ParsedFile) -> Rc<[FileId]> {
    let (files, snapshot) = (&resolver.files, resolver.files.catalog.snapshot());
    // A header that indexing leaves unparsed is a generated table, and would take seconds.
    let is_followed = |id: &FileId| {
        let size = || snapshot.file(*id).size().unwrap_or(0);
        *id == file.id || files.is_short.get(*id, || size() <= MAX_PARSED as u64)
    };
    files.included.get(file.id, || {
        let (mut seen, mut level) = (FxHashSet::from_iter([file.id]), vec![file.id]);
        for _ in 0..INCLUDE_DEPTH {
            level.retain(is_followed);
            // Loading the new files of a level together is parallel.
            let new: Vec<_> = level.iter().copied().filter(|id| !files.includes.has(id)).collect();
            for header in files.all_parsed_once(&new) {
                files.includes.get(header.id, || find_includes(resolver, &header));
            }
            for id in std::mem::take(&mut level) {
                level.extend(includes(resolver, id).iter().filter(|next| seen.insert(**next)));
            }
        }
        let mut all: Vec<_> = seen.into_iter().collect();
        all.sort_unstable();
        all.into()
    })
}

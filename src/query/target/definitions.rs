//! Finds the definitions that a name or a position stands for.

use bstr::BStr;

use super::namesakes::everywhere;
use super::near::{no_such_name, no_such_name_in};
use super::paths::file_ids_of;
use super::symbol::Symbol;
use super::syntax::{Part, TargetPath};
use crate::error::{Error, Result};
use crate::facts::{DefId, Definition, Facts, Form};
use crate::lang::Kind;
use crate::query::Reader;
use crate::query::routes::HttpRequest;
use crate::source::{FileId, display_path};
use crate::span::Lines;

/// What `name`, `#name`, `Type.member`, `path#name` or `path:line` stands for, best first. Never
/// empty: a miss is an error that offers the closest.
pub(crate) fn definitions(reader: &Reader<'_>, typed: &str) -> Result<Vec<Symbol>> {
    // A request's `:id` or `?page=2` is no position in a file.
    let is_request = typed.contains(' ') && HttpRequest::parse(typed).is_some();
    let target =
        super::parse(reader, &if is_request { format!("#{typed}") } else { typed.to_owned() })?;
    let names_revision = target.rev.is_some() || target.since.is_some();
    // `core::fmt` is a name even beside a folder called `core`, and a key may look like anything.
    if names_revision || typed.contains("::") && !typed.contains(['/', '.', '#']) {
        let found = everywhere(reader, typed)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    if names_revision {
        return Err(Error::new(format!("`{typed}` names a revision"))
            .hint("give `path#name`, and the revision with --rev"));
    }
    let name = match (&target.place, &target.part) {
        (TargetPath::Anywhere, Part::Name(name)) => name.as_str(),
        (_, Part::Whole) => typed.trim(),
        _ => return in_files(reader, &file_ids_of(reader, &target)?, &target.part),
    };
    let found = everywhere(reader, name)?;
    if !found.is_empty() {
        return Ok(found);
    }
    if target.part == Part::Whole && reader.workspace.locate(reader.revision, name).is_ok() {
        return Err(Error::new(format!("`{name}` is a path, not a symbol"))
            .hint(format!("name one in it, as {name}#NAME or {name}:LINE")));
    }
    Err(no_such_name(reader, name))
}

fn in_files(reader: &Reader<'_>, files: &[FileId], part: &Part) -> Result<Vec<Symbol>> {
    let catalog = reader.catalog()?;
    match (files, part) {
        (&[file], _) => {
            let path = catalog.snapshot().path(file);
            let facts = catalog.facts(file)?.ok_or_else(|| {
                Error::not_found(format!("{} is binary or too large to parse", display_path(path)))
            })?;
            let ids = in_file(reader, path, &facts, part)?;
            Ok(ids.into_iter().map(|id| Symbol { file, facts: facts.clone(), id }).collect())
        }
        (_, Part::Name(name)) => {
            let mut found = everywhere(reader, name)?;
            found.retain(|symbol| files.binary_search(&symbol.file).is_ok());
            if found.is_empty() { Err(no_such_name(reader, name)) } else { Ok(found) }
        }
        _ => Err(Error::new("a line needs a single file").hint("give `path:LINE`")),
    }
}

/// The definitions that a name, a line or a range stands for in one file. Never empty.
pub(super) fn in_file(
    reader: &Reader<'_>,
    path: &BStr,
    facts: &Facts,
    part: &Part,
) -> Result<Vec<DefId>> {
    let found = match *part {
        Part::Name(ref name) => {
            let found = named(facts, name);
            if found.is_empty() {
                return Err(no_such_name_in(reader, path, facts, name));
            }
            return Ok(found);
        }
        Part::Around { line, .. } => at_line(facts, line),
        Part::Range { start, end } => {
            let lines = Lines::new(start, end.unwrap_or(facts.line_count));
            let size = |&id: &DefId| facts.definition(id).lines.count();
            let holding = |&id: &DefId| facts.definition(id).lines.encloses(lines);
            facts.definition_ids().filter(holding).min_by_key(size)
        }
        Part::Whole => None,
    };
    let path = display_path(path);
    found.map(|id| vec![id]).ok_or_else(|| {
        Error::not_found(format!("no definition at {path}{part}"))
            .hint(format!("`symbols {path}` lists them"))
    })
}

/// The definitions of this name in one file, definitions before declarations. A private `#name`
/// answers to `name`, and a heading to the anchor that links to it.
pub(crate) fn named(facts: &Facts, name: &str) -> Vec<DefId> {
    let mut found = facts.find(name);
    if found.is_empty() {
        found = facts.find(&private(name));
    }
    if found.is_empty() {
        found = name
            .strip_suffix("()")
            .or(name.strip_suffix('='))
            .map(|name| facts.find(name))
            .unwrap_or_default();
    }
    if found.is_empty() {
        found = HttpRequest::parse(name).map(|request| request.within(facts)).unwrap_or_default();
    }
    if found.is_empty() {
        let wanted = slug(name);
        let is_linked = |&id: &DefId| {
            let definition = facts.definition(id);
            definition.kind == Kind::Section && slug(facts.name(definition.name)) == wanted
        };
        if !wanted.is_empty() {
            found.extend(facts.definition_ids().filter(is_linked));
        }
    }
    found.sort_by_key(|&id| facts.definition(id).form == Form::Declaration);
    found
}

/// `Type.#name` for `Type.name`.
pub(super) fn private(name: &str) -> String {
    let own = name.rfind(['.', ':']).map_or(0, |separator| separator + 1);
    format!("{}#{}", &name[..own], &name[own..])
}

/// The anchor that code hosts give a heading.
fn slug(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect()
}

/// The function, type or section around a line. A field or a one-line key says too little alone, so
/// it gives way to what holds it.
pub(crate) fn around(facts: &Facts, line: u32) -> Option<DefId> {
    let innermost = facts.enclosing(line)?;
    let stands_alone = |&id: &DefId| {
        let Definition { kind, lines, .. } = *facts.definition(id);
        kind.is_callable() || kind.is_type() || kind != Kind::Field && lines.count() > 1
    };
    facts.lineage(innermost).find(stands_alone).or(Some(innermost))
}

/// The definition whose name is on this line, or else the one around it.
pub(super) fn at_line(facts: &Facts, line: u32) -> Option<DefId> {
    let is_here = |&id: &DefId| facts.definition(id).line == line && !facts.is_assigned_field(id);
    facts.definition_ids().find(is_here).or_else(|| around(facts, line))
}

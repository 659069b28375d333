//! What a question about changes or history is about. The file or symbol may be gone by now.

use bstr::BString;

use super::definitions::{at_line, in_file, named};
use super::namesakes::everywhere;
use super::near::no_such_name;
use super::paths::{Selection, select};
use super::syntax::{Part, Target, TargetPath};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Reader;
use crate::source::{Located, display_path};
use crate::span::Lines;

/// More definitions of one name than this are a question to narrow, not to answer.
const MOST_SUBJECTS: usize = 8;

#[derive(PartialEq)]
pub(crate) struct Subject {
    /// A normalized file, folder or glob.
    pub(crate) path: BString,
    pub(crate) symbol: Option<String>,
}

/// One subject, or for `#name` each of the best definitions. The reader is at the target's revision.
pub(crate) fn subjects(reader: &Reader<'_>, target: &Target) -> Result<Vec<Subject>> {
    let name = match &target.part {
        Part::Name(name) => Some(name.clone()),
        _ => None,
    };
    let (TargetPath::Path(typed) | TargetPath::Glob(typed)) = &target.place else {
        return anywhere(reader, &name.unwrap_or_default());
    };
    let file = match reader.workspace.locate_in_any(&[reader.revision], typed) {
        Ok(Located::File(file)) => file,
        Err(error) if error.kind != ErrorKind::NotFound => return Err(error),
        _ if name.is_none() && target.part != Part::Whole => {
            return Err(Error::new(format!("{typed} is not a file")).hint("a line needs one"));
        }
        Ok(Located::Folder(path)) => return Ok(vec![Subject { path, symbol: name }]),
        Err(_) => {
            return Ok(vec![Subject { path: reader.workspace.normalize(typed)?, symbol: name }]);
        }
    };
    let path = file.path().to_owned();
    if target.part == Part::Whole {
        return Ok(vec![Subject { path, symbol: None }]);
    }
    let document = reader.index.document(&file, reader.monitor)?;
    let facts = document.facts.as_ref().ok_or_else(|| {
        Error::new(format!("{} is binary", display_path(file.path()))).hint("give its path alone")
    })?;
    let id = match &name {
        Some(name) if facts.find(name).is_empty() => named(facts, name).first().copied(),
        Some(_) => None,
        None => in_file(reader, file.path(), facts, &target.part)?.first().copied(),
    };
    Ok(vec![Subject { path, symbol: id.map(|id| facts.qualified(id)).or(name) }])
}

/// A glob as one target for each file that it matches, or with `#name` each that defines the name.
/// Any other target stands for itself.
pub(crate) fn for_each_file(reader: &Reader<'_>, target: &Target) -> Result<Vec<Target>> {
    let TargetPath::Glob(glob) = &target.place else { return Ok(vec![target.clone()]) };
    let mut files = match select(reader, target)? {
        Selection::File(file) => vec![file],
        Selection::Many { files, .. } => files,
    };
    if let Part::Name(name) = &target.part {
        let (snapshot, found) = (reader.catalog()?.snapshot(), everywhere(reader, name)?);
        files.retain(|file| found.iter().any(|symbol| snapshot.path(symbol.file) == file.path()));
        if files.is_empty() {
            return Err(Error::not_found(format!("no definition of `{name}` in {glob}"))
                .hint(format!("`sym {name}` looks everywhere")));
        }
    }
    if !(1..=MOST_SUBJECTS).contains(&files.len()) {
        return Err(Error::new(format!("{glob} matches {} files", files.len()))
            .hint("name one, or `log` the glob for the commits of all"));
    }
    let places = files.iter().map(|file| TargetPath::Path(display_path(file.path()).into_owned()));
    Ok(places.map(|place| Target { place, ..target.clone() }).collect())
}

/// The file and the lines that a target names, if it is a range or a line that no definition holds.
pub(crate) fn bare_lines(reader: &Reader<'_>, target: &Target) -> Result<Option<(BString, Lines)>> {
    let (TargetPath::Path(typed), Part::Range { start, .. } | Part::Around { line: start, .. }) =
        (&target.place, &target.part)
    else {
        return Ok(None);
    };
    let Located::File(file) = super::locate(reader, typed)? else { return Ok(None) };
    let document = reader.index.document(&file, reader.monitor)?;
    let (Some(text), Some(facts)) = (document.content.text(), &document.facts) else {
        return Ok(None);
    };
    let last = text.line_count();
    if *start > last {
        let path = display_path(file.path());
        return Err(Error::not_found(format!("{path} has no line {start}"))
            .hint(format!("it ends at line {last}")));
    }
    let end = match target.part {
        Part::Range { end, .. } => end.unwrap_or(last).min(last),
        _ if at_line(facts, *start).is_some() => return Ok(None),
        _ => *start,
    };
    Ok(Some((file.path().to_owned(), Lines::new(*start, end))))
}

fn anywhere(reader: &Reader<'_>, name: &str) -> Result<Vec<Subject>> {
    let snapshot = reader.catalog()?.snapshot();
    let found = everywhere(reader, name)?;
    let best = found.first().ok_or_else(|| no_such_name(reader, name))?;
    let peers = found.iter().take_while(|other| other.order(snapshot) == best.order(snapshot));
    let mut subjects: Vec<_> = peers
        .map(|symbol| Subject {
            path: snapshot.path(symbol.file).to_owned(),
            symbol: Some(symbol.facts.qualified(symbol.id)),
        })
        .collect();
    subjects.dedup();
    if subjects.len() > MOST_SUBJECTS {
        return Err(Error::new(format!("`{name}` has {} definitions", subjects.len()))
            .hint(format!("`sym {name}` lists a target for each")));
    }
    Ok(subjects)
}

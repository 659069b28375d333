//! What changed in the one file, symbol or folder that a target names.

use std::sync::Arc;

use bstr::BStr;

use super::answer::{Changes, DiffSubject};
use super::excerpt::Overloads;
use super::file::FileChange;
use super::folder::{Depth, in_paths};
use super::listing::ChangedPaths;
use super::load::load;
use super::lookup::{self, as_git_compares};
use super::origin::Sought;
use super::sides::{Side, Sides};
use super::{moves, remarks, renames};
use crate::error::{Error, Result};
use crate::index::Document;
use crate::query::{Reader, target};
use crate::source::history::Pair;
use crate::source::{Content, Etag, File, Located, differs, display_path};

/// What changed in a file, or in one symbol of it, since it held the bytes that had this etag.
pub(crate) fn since_etag(
    reader: &Reader<'_>,
    new: Arc<Document>,
    old: Vec<u8>,
    etag: Etag,
    symbol: Option<&str>,
) -> Result<Changes> {
    let content = Content::from_bytes(new.path.as_ref(), old, reader.workspace.encoding());
    let facts = if content.etag() == new.content.etag() {
        new.facts.clone()
    } else {
        reader.index.facts(new.path.as_ref(), &content, reader.monitor)
    };
    let old = Arc::new(Document { path: new.path.clone(), content, facts });
    let sides = Sides::new(Side::Etag(etag), Side::of(reader));
    of_documents(reader, sides, [Some(old), Some(new)], symbol, || Ok(Vec::new()))
}

/// What changed over a range of revisions. `path` is a normalized file, folder or glob, and need
/// not exist on both sides.
pub(crate) fn between(
    reader: &Reader<'_>,
    path: &BStr,
    symbol: Option<&str>,
    range: &str,
) -> Result<Changes> {
    let sides = Sides::parse(reader, range)?;
    let locate = |side: &Side| lookup::located(reader, side.revision(), path);
    let file = |located| match located {
        Some(Located::File(file)) => Some(file),
        _ => None,
    };
    let located = [locate(&sides.old)?, locate(&sides.new)?];
    let is_folder = located.iter().flatten().any(|side| matches!(side, Located::Folder(_)));
    let [old, new] = located.map(file);
    if is_folder || (old.is_none() && new.is_none()) {
        if let Some(name) = symbol {
            let shown = display_path(path);
            return Err(Error::not_found(format!("{shown} is not a file on either side"))
                .hint(format!("`#{name}@{range}` looks for the symbol everywhere")));
        }
        let typed = if path.is_empty() { ".".into() } else { display_path(path).into_owned() };
        return in_paths(reader, sides, &[typed], Depth { is_unlimited: false, impact: true });
    }
    let mut pair = Pair { old, new };
    let everything = || Ok(ChangedPaths::new(reader, &sides, &[path.into()])?.pairs);
    let mut notes = Vec::new();
    if pair.old.is_none() || pair.new.is_none() {
        let mut pairs: Vec<Pair> = everything()?;
        renames::join(&mut pairs, |other| other == path);
        let has_path = |pair: &Pair| pair.files().any(|file| file.path() == path);
        // Missing from the listing, it is outside a sparse checkout and as it was.
        let unchanged = Pair { new: pair.new.or(pair.old.clone()), old: pair.old };
        pair = pairs.into_iter().find(has_path).unwrap_or(unchanged);
    } else {
        let (stored, caveats) = as_git_compares(reader, pair.clone())?;
        notes = remarks::on_caveats(caveats.iter());
        pair =
            if differs(&stored) { stored } else { Pair { old: pair.new.clone(), new: pair.new } };
    }
    let read = |file: &Option<_>| file.as_ref().map(|file| load(reader, file)).transpose();
    let documents = [read(&pair.old)?, read(&pair.new)?];
    Ok(Changes { notes, ..of_documents(reader, sides.clone(), documents, symbol, everything)? })
}

/// `others` lists the other changed files, in case the symbol came from or went to one.
fn of_documents(
    reader: &Reader<'_>,
    sides: Sides,
    [old, mut new]: [Option<Arc<Document>>; 2],
    symbol: Option<&str>,
    others: impl Fn() -> Result<Vec<Pair>>,
) -> Result<Changes> {
    let Some(name) = symbol else {
        let mut files = vec![FileChange::of_files(old.as_ref(), new.as_ref())];
        moves::join(&mut files);
        return Ok(Changes { document: new, ..Changes::new(sides, DiffSubject::File, files) });
    };
    let [mut before, mut after] = [&old, &new].map(|side| Overloads::find(side.as_ref()?, name));
    // The symbol on the far side, where its file has none of that name. `far_and_near` tells the two
    // sides of another file apart.
    type Sorter = fn(&Pair) -> (&Option<File>, &Option<File>);
    let counterpart = |near: &Overloads, far: &Option<Arc<Document>>, far_and_near: Sorter| {
        let Some(sought) = Sought::new(near) else { return Ok(None) };
        if let Some(found) = far.as_ref().and_then(|far| sought.in_own_file(far)) {
            return Ok(Some(found));
        }
        let pairs = others()?;
        let files = pairs.iter().filter_map(|pair| {
            let (far, near) = far_and_near(pair);
            Some((far.as_ref()?, near.as_ref()))
        });
        sought.elsewhere(reader, files)
    };
    match (&before, &after) {
        (None, Some(near)) => before = counterpart(near, &old, |pair| (&pair.old, &pair.new))?,
        (Some(near), None) => after = counterpart(near, &new, |pair| (&pair.new, &pair.old))?,
        (None, None) => return Err(no_such_symbol(reader, new.or(old).as_deref(), name)),
        _ => {}
    }
    let file = FileChange::of_symbols(before.as_ref(), after.as_ref());
    new = after.map(|after| after.document).or(new);
    Ok(Changes {
        document: new,
        ..Changes::new(sides, DiffSubject::Symbol(name.to_owned()), vec![file])
    })
}

/// The error for a name that a file does not define, with the closest that it does.
pub(crate) fn no_such_symbol(
    reader: &Reader<'_>,
    document: Option<&Document>,
    name: &str,
) -> Error {
    match document.and_then(|document| Some((&document.path, document.facts.as_ref()?))) {
        Some((path, facts)) => target::no_such_name_in(reader, path.as_ref(), facts, name),
        None => {
            Error::not_found(format!("no `{name}`: the file is binary")).hint("give its path alone")
        }
    }
}

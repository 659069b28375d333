//! Turns a target's path, folder or glob into files. A named file is found without a snapshot.

use bstr::{BStr, ByteSlice};

use super::near::closest_paths;
use super::syntax::{Part, Target, TargetPath};
use crate::error::{Error, ErrorKind, Failure, Result};
use crate::query::Reader;
use crate::source::{
    File, FileId, Glob, Ignored, Located, NonFile, PathFilter, Revision, Role, Snapshot, UNMERGED,
    display_path, lies_in,
};

pub(crate) enum Selection {
    File(File),
    /// A folder's or a glob's files, source first.
    Many {
        files: Vec<File>,
        /// Links and absent things among them, each as a few words.
        others: Vec<String>,
        /// The glob that was taken in place of one that matched nothing at the top.
        widened: Option<String>,
    },
}

/// What a target's place holds. A miss is an error that offers the closest paths.
pub(crate) fn select(reader: &Reader<'_>, target: &Target) -> Result<Selection> {
    reader.workspace.check_readable(reader.revision)?;
    match &target.place {
        TargetPath::Anywhere => below(reader, "".into(), |_| true),
        TargetPath::Glob(glob) => matching(reader, glob, target),
        TargetPath::Path(path) => match reader.workspace.locate(reader.revision, path) {
            Ok(Located::File(file)) => Ok(Selection::File(file)),
            Ok(Located::Folder(folder)) => below(reader, folder.as_ref(), |_| true),
            Err(error) => Err(with_closest(reader, error, path, |path| target.with_path(path))),
        },
    }
}

/// The filter of `--in`. One that no file passes is a slip, and would read as "no results".
pub(crate) fn within(reader: &Reader<'_>, patterns: &[String]) -> Result<PathFilter> {
    let filter = PathFilter::new(reader.workspace, &[reader.revision], patterns)?;
    let mut errors = filter.failures.iter().map(|failure| &failure.error);
    if let Some(error) = errors.find(|error| error.kind == ErrorKind::Failed) {
        return Err(error.clone());
    }
    if !patterns.is_empty() {
        let snapshot = reader.catalog()?.snapshot();
        if !snapshot.ids().any(|file| filter.admits(snapshot.path(file))) {
            let error = Error::new(format!("no file lies in `{}`", patterns.join("`, `")));
            return Err(error.hint("give a folder or glob from the root, as `map` shows them"));
        }
    }
    record_failures(reader, &filter);
    Ok(filter)
}

/// Has the answer end with the filter's paths that failed. Fails if every one did.
pub(crate) fn check_paths(reader: &Reader<'_>, filter: &PathFilter) -> Result<()> {
    // The error of a lone path is the caller's to report, since the path may be one of its targets.
    if filter.failures.len() > 1 || !filter.has_only_failures() {
        record_failures(reader, filter);
    }
    match filter.failures.first() {
        Some(first) if filter.has_only_failures() => Err(explain_failure(reader, first)),
        _ => Ok(()),
    }
}

/// Has the answer end with the filter's paths that failed.
pub(crate) fn record_failures(reader: &Reader<'_>, filter: &PathFilter) {
    for failure in &filter.failures {
        reader.monitor.fail(&failure.target, explain_failure(reader, failure));
    }
}

/// Why a path of a filter failed, with the closest paths if it is missing.
fn explain_failure(reader: &Reader<'_>, Failure { target, error }: &Failure) -> Error {
    match error.kind {
        ErrorKind::NotFound => locate(reader, target).err().unwrap_or(error.clone()),
        _ => error.clone(),
    }
}

/// `Workspace::locate`, with the closest paths offered on a miss.
pub(crate) fn locate(reader: &Reader<'_>, path: &str) -> Result<Located> {
    reader.workspace.check_readable(reader.revision)?;
    let located = reader.workspace.locate(reader.revision, path);
    located.map_err(|error| with_closest(reader, error, path, str::to_owned))
}

/// Whether an argument that could be a revision is a path in one of these, or else a glob.
pub(crate) fn is_path(reader: &Reader<'_>, revisions: &[Revision], typed: &str) -> bool {
    let has_revision_syntax =
        typed.contains("@{") || typed.contains("^{") || typed.starts_with(":/");
    typed.starts_with('!')
        || (Glob::is_one(typed) && !has_revision_syntax)
        || !matches!(reader.workspace.locate_in_any(revisions, typed), Err(error) if error.kind == ErrorKind::NotFound)
}

/// The snapshot's files that any target names or lies in, ascending. Never empty.
pub(crate) fn file_ids(reader: &Reader<'_>, typed: &str) -> Result<Vec<FileId>> {
    let target = super::parse(reader, typed)?;
    if target.place != TargetPath::Anywhere {
        return file_ids_of(reader, &target);
    }
    let mut ids: Vec<_> =
        super::definitions(reader, typed)?.iter().map(|symbol| symbol.file).collect();
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

pub(super) fn file_ids_of(reader: &Reader<'_>, target: &Target) -> Result<Vec<FileId>> {
    if let Some(file) = super::framed(reader, target)? {
        return Ok(vec![file]);
    }
    let files = match select(reader, target)? {
        Selection::File(file) => vec![file],
        Selection::Many { files, .. } => files,
    };
    let snapshot = reader.catalog()?.snapshot();
    let mut ids: Vec<_> = files.iter().filter_map(|file| snapshot.find(file.path())).collect();
    ids.sort_unstable();
    match files.first() {
        None => Err(Error::not_found("that folder holds no files")),
        Some(file) if ids.is_empty() => {
            let path = display_path(file.path());
            Err(Error::not_found(format!("{path} is ignored, or outside the root"))
                .hint("`read` and `search` take it"))
        }
        Some(_) => Ok(ids),
    }
}

/// The wanted files below a folder. A folder that is ignored as a whole was named outright, so its
/// files count.
fn below(
    reader: &Reader<'_>,
    folder: &BStr,
    is_wanted: impl Fn(&BStr) -> bool,
) -> Result<Selection> {
    let snapshot = reader.catalog()?.snapshot();
    let is_ignored = snapshot.is_ignored(folder);
    let mut files: Vec<File> = if !is_ignored && snapshot.under(folder).next().is_some() {
        let ids = snapshot.under(folder).filter(|&id| is_wanted(snapshot.path(id)));
        ids.map(|id| snapshot.file(id)).collect()
    } else {
        let ignored = if is_ignored { Ignored::Included } else { Ignored::LeftOut };
        let mut files = reader.workspace.list(reader.revision, folder, ignored)?;
        if files.is_empty() && !folder.is_empty() {
            files = reader.workspace.list(reader.revision, folder, Ignored::Included)?;
        }
        files.retain(|file| is_wanted(file.path()));
        files
    };
    files.sort_by_cached_key(|file| Role::of(file.path()));
    let others = snapshot.others().iter().filter(|(path, _)| {
        path == folder || (lies_in(path.as_ref(), folder) && is_wanted(path.as_ref()))
    });
    let others = others.map(|(path, other)| {
        let path = display_path(path.as_ref());
        match other {
            NonFile::Symlink { target } => format!("{path} → {}", display_path(target.as_ref())),
            NonFile::Absent { reason } => format!("{path} ({reason})"),
        }
    });
    Ok(Selection::Many { files, others: others.collect(), widened: None })
}

/// A glob as a shell reads it, unless it has no folder and matches nothing at the top.
fn matching(reader: &Reader<'_>, typed: &str, target: &Target) -> Result<Selection> {
    let compile = |typed: &str| Glob::new(reader.workspace, &[reader.revision], typed);
    let select = |glob: &Glob| -> Result<Option<Selection>> {
        Ok(match below(reader, glob.folder(), |path| glob.matches(path))? {
            Selection::Many { files, others, .. } if files.is_empty() && others.is_empty() => None,
            selection => Some(selection),
        })
    };
    let glob = compile(typed)?;
    if let Some(selection) = select(&glob)? {
        return Ok(selection);
    }
    let error = Error::not_found(format!("no file matches {typed}"));
    let folder = &typed[..typed.len() - glob.rest().len()];
    let deeper = format!("{folder}**/{}", glob.rest());
    if !glob.rest().starts_with("**")
        && let Some(Selection::Many { files, others, .. }) = select(&compile(&deeper)?)?
    {
        if typed.contains(['/', '\\']) {
            return Err(error.hint(format!("closest: {}", target.with_path(&deeper))));
        }
        return Ok(Selection::Many { files, others, widened: Some(deeper) });
    }
    if typed.contains('*') {
        return Err(error.hint("`map --tree` lists the files"));
    }
    Err(with_closest(reader, error, typed, |path| target.with_path(path)))
}

fn with_closest(
    reader: &Reader<'_>,
    error: Error,
    typed: &str,
    as_target: impl Fn(&str) -> String,
) -> Error {
    let (ErrorKind::NotFound, Ok(catalog)) = (error.kind, reader.catalog()) else { return error };
    let path = reader.workspace.normalize(typed).unwrap_or_else(|_| typed.into());
    let holds = |place: &BStr| {
        path.strip_prefix(place.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    };
    if let Some((place, reason)) = catalog.snapshot().absent().find(|(place, _)| holds(place)) {
        if reason == UNMERGED {
            return error;
        }
        let is_sparse = catalog.snapshot().is_sparse(path.as_ref());
        let next =
            is_sparse.then(|| format!("; HEAD:{} reads what is committed", as_target(typed)));
        return error.hint(format!(
            "{}: {reason}{}",
            display_path(place),
            next.unwrap_or_default()
        ));
    }
    let mut closest: Vec<String> = closest_paths(catalog.snapshot(), path.as_ref())
        .iter()
        .map(|path| as_target(path))
        .collect();
    if may_be_name(typed, catalog.snapshot())
        && super::everywhere(reader, typed).is_ok_and(|found| !found.is_empty())
    {
        closest.insert(0, Part::Name(typed.to_owned()).to_string());
    }
    if closest.is_empty() { error } else { error.hint(format!("closest: {}", closest.join(" "))) }
}

/// Whether a missing path may be a name without its `#`: `Cart.total` may, but not `cart.py`.
fn may_be_name(typed: &str, snapshot: &Snapshot) -> bool {
    let is_extension =
        |dot: usize| snapshot.ids().any(|id| snapshot.path(id).ends_with_str(&typed[dot..]));
    typed.chars().all(|c| c.is_alphanumeric() || "_.:".contains(c))
        && !typed.rfind('.').is_some_and(is_extension)
}

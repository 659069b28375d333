//! Finds the file that a stack frame from a container or another machine means.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::syntax::{Part, Target, TargetPath};
use crate::error::{ErrorKind, Result};
use crate::query::Reader;
use crate::source::{FileId, Role};

/// Where toolchains keep standard libraries and installed packages.
static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    let folders = [
        r"/(dist-packages|pkg/mod|\.cargo/registry|lib/ruby|gems/[\w.-]+\d)/",
        r"/lib(64)?/(python|pypy)\d[\d.]*/",
        r"/Python\d+/Lib/",
        r"^/(usr/(local/|lib/)?(go[\d.-]*|golang|include)|rustc)/",
    ];
    Regex::new(&folders.join("|")).expect("a constant pattern")
});

/// The one file whose path ends as a frame's does, if the frame's own path cannot be read.
///
/// One of the two paths must be the whole end of the other, or the two must share a folder as well
/// as a name. A name alone would take a library's `models.py` for the project's.
pub(crate) fn framed(reader: &Reader<'_>, target: &Target) -> Result<Option<FileId>> {
    let (TargetPath::Path(typed) | TargetPath::Glob(typed), Part::Around { .. }) =
        (&target.place, &target.part)
    else {
        return Ok(None);
    };
    match reader.workspace.locate(reader.revision, typed) {
        Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Failed) => {}
        _ => return Ok(None),
    }
    let path = typed.replace('\\', "/");
    let is_foreign = path.starts_with('/') || path.contains(":/");
    if Role::of(path.as_str().into()) == Role::Vendored || LIBRARY.is_match(&path) {
        return Ok(None);
    }
    let parts: Vec<_> = path.rsplit('/').filter(|part| !part.is_empty()).collect();
    let snapshot = reader.catalog()?.snapshot();
    let sharing = snapshot.ids().filter_map(|file| {
        let own = || snapshot.path(file).rsplit_str("/");
        let shared = own().zip(&parts).take_while(|(own, part)| *own == part.as_bytes()).count();
        let fits = shared == parts.len()
            || is_foreign
                && (shared >= 2 || shared == 1 && (own().count() == 1 || parts.len() == 2));
        (shared > 0 && fits).then_some((shared, file))
    });
    let sharing: Vec<_> = sharing.collect();
    let most = sharing.iter().map(|(shared, _)| *shared).max();
    let mut best = sharing.into_iter().filter(|(shared, _)| Some(*shared) == most);
    match (best.next(), best.next()) {
        (Some((_, only)), None) => Ok(Some(only)),
        _ => Ok(None),
    }
}

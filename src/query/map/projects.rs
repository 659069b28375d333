//! The projects of a snapshot, each with what a newcomer looks for first: where it starts, what it
//! serves and what it stores.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use bstr::{BString, ByteSlice};
use rayon::prelude::*;

use super::MapScope;
use super::marks::{self, Marked};
use crate::error::Result;
use crate::facts::Extractor;
use crate::lang::Language;
use crate::query::Reader;
use crate::query::routes::{self, Route};
use crate::source::{FileId, Role, Snapshot, file_name, folder};

/// Code with fewer routes and screens than this is taken for a library or a tool.
const LEAST_SERVED: usize = 3;

#[derive(Default)]
pub(crate) struct Projects {
    /// Those with most to show first.
    pub(crate) all: Vec<Project>,
    /// Whether the code serves routes or screens. Only then are models looked for.
    pub(crate) is_application: bool,
}

#[derive(Default)]
pub(crate) struct Project {
    pub(crate) folder: BString,
    /// Empty for the files that lie in no project.
    pub(crate) manifests: Vec<BString>,
    /// Best first, as are the screens and models.
    pub(crate) entries: Vec<BString>,
    pub(crate) routes: Vec<Route>,
    pub(crate) screens: Vec<Marked>,
    pub(crate) models: Vec<Marked>,
}

/// `ranks` has each file's share of the graph's rank, ascending by file.
pub(crate) fn projects(
    reader: &Reader<'_>,
    scope: &MapScope,
    ranks: &[(FileId, f32)],
) -> Result<Projects> {
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    let rank = |file| {
        ranks.binary_search_by_key(&file, |(file, _)| *file).map_or(0.0, |place| ranks[place].1)
    };
    let is_source = |file: &FileId| {
        Role::of(snapshot.path(*file)) == Role::Source && !snapshot.path(*file).starts_with(b".")
    };
    let files: Vec<_> = scope.files.par_iter().copied().filter(is_source).collect();
    let mut folders = ProjectFolders::new(snapshot, &files);

    let mut served = routes::all(reader, |role| role == Role::Source)?;
    served.retain(|route| scope.holds(route.file));
    let mut screens = marks::screens(catalog, &files)?;
    screens.sort_by(|one, other| rank(other.file).total_cmp(&rank(one.file)));
    let is_application = served.len() + screens.len() >= LEAST_SERVED;
    for route in served {
        folders.around(route.file).routes.push(route);
    }
    for screen in screens {
        folders.around(screen.file).screens.push(screen);
    }
    if is_application {
        let mut models = marks::models(catalog, &files)?;
        models.sort_by(|one, other| {
            one.strength.cmp(&other.strength).then(rank(other.file).total_cmp(&rank(one.file)))
        });
        for model in models {
            let known = &mut folders.around(model.file).models;
            // A schema and the migrations that build it name the same things.
            if known.first().is_none_or(|best| best.strength.evidence == model.strength.evidence) {
                known.push(model);
            }
        }
    }
    let mut entries = folders.entry_files(&files);
    entries.extend(marks::entries(catalog, &files)?);
    for file in entries {
        let (known, path) = (&mut folders.around(file).entries, BString::from(snapshot.path(file)));
        if !known.contains(&path) {
            known.push(path);
        }
    }

    let mut all: Vec<_> = folders.by_folder.into_values().collect();
    all.retain(|project| !project.manifests.is_empty() || project.interest() > 0);
    all.sort_by_key(|project| (Reverse(project.interest()), project.folder.len()));
    Ok(Projects { all, is_application })
}

impl Project {
    /// How much it has to show. Zero when it has only a manifest.
    pub(crate) fn interest(&self) -> usize {
        3 * self.entries.len().min(1)
            + self.routes.len().min(12)
            + 3 * self.screens.len().min(4)
            + self.models.len().min(6)
    }
}

/// Whether a file makes its folder a project.
pub(super) fn is_manifest(path: &[u8]) -> bool {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut names: Vec<_> = Language::all()
            .iter()
            .flat_map(|language| language.frameworks.manifests)
            .copied()
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    });
    // This is asked of every file, and the last letter rules out most.
    static LAST_LETTERS: LazyLock<Vec<u8>> =
        LazyLock::new(|| NAMES.iter().filter_map(|name| name.bytes().last()).collect());
    if path.last().is_none_or(|last| !LAST_LETTERS.contains(last)) {
        return false;
    }
    let name = file_name(path);
    NAMES.iter().any(|known| match known.strip_prefix('*') {
        Some(ending) => name.ends_with_str(ending),
        None => name == known.as_bytes(),
    })
}

struct ProjectFolders<'a> {
    snapshot: &'a Snapshot,
    by_folder: BTreeMap<&'a [u8], Project>,
}

impl<'a> ProjectFolders<'a> {
    fn new(snapshot: &'a Snapshot, files: &[FileId]) -> Self {
        let mut by_folder = BTreeMap::<&[u8], Project>::new();
        for path in files.iter().map(|file| snapshot.path(*file)).filter(|path| is_manifest(path)) {
            let project = by_folder.entry(folder(path)).or_default();
            project.folder = folder(path).into();
            project.manifests.push(path.into());
        }
        Self { snapshot, by_folder }
    }

    /// The folder of the nearest project above a file, or the root.
    fn folder_around(&self, file: FileId) -> &'a [u8] {
        let mut above = folder(self.snapshot.path(file));
        while !above.is_empty() && !self.by_folder.contains_key(above) {
            above = folder(above);
        }
        above
    }

    fn around(&mut self, file: FileId) -> &mut Project {
        self.by_folder.entry(self.folder_around(file)).or_default()
    }

    /// The files that lie where their language's programs start, best first.
    fn entry_files(&self, files: &[FileId]) -> Vec<FileId> {
        let place = |file: &FileId| {
            let path = self.snapshot.path(*file);
            let usual = Extractor::for_path(path).language().frameworks.entry_files;
            if usual.is_empty() {
                return None;
            }
            let below =
                path[self.folder_around(*file).len()..].to_str().ok()?.trim_start_matches('/');
            let stem = below.rsplit_once('.').map_or(below, |(stem, _)| stem);
            let fits = |pattern: &&str| {
                let mut parts = pattern.split('/').zip(stem.split('/'));
                *pattern == below
                    || pattern.matches('/').count() == stem.matches('/').count()
                        && parts.all(|(wanted, part)| {
                            wanted
                                .strip_prefix('*')
                                .map_or(wanted == part, |end| part.ends_with(end))
                        })
            };
            Some((usual.iter().position(fits)?, *file))
        };
        let mut found: Vec<_> = files.par_iter().filter_map(place).collect();
        found.sort_unstable();
        found.into_iter().map(|(_, file)| file).collect()
    }
}

//! The folder tree, in the order in which a newcomer would open it. It is drawn from paths alone;
//! files are read only once a layout has chosen them.

use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::MapScope;
use super::projects::is_manifest;
use crate::error::{Error, ErrorKind, Result};
use crate::facts::{Extractor, Facts, Form};
use crate::query::Reader;
use crate::source::{
    File, FileId, MAX_WHOLE_FILE, NonFile, Role, Snapshot, display_path, file_name,
};

/// This many entries of the top folder come before anything deeper.
const TOP_ENTRIES: usize = 24;

pub(crate) struct Tree {
    /// In the order that they are disclosed: the top folder, and each entry after its folder.
    pub(crate) entries: Vec<TreeItem>,
    /// How many of the top folder's count are places with nothing to read.
    pub(crate) absent: usize,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// A part of an overview, in which files wait longer for their turn than folders.
    Overview,
    Files,
    /// The files, each with the names that it defines.
    Symbols,
}

pub(crate) struct TreeItem {
    pub(crate) path: BString,
    /// The place of its folder in `entries`.
    pub(crate) folder: usize,
    /// How many files it stands for.
    pub(crate) files: usize,
    pub(crate) kind: ItemKind,
}

pub(crate) enum ItemKind {
    Folder,
    /// A file has no summary until it is read.
    File(FileId, Option<FileSummary>),
    Symlink(String),
    Absent(String),
}

/// What the tree says of one file.
pub(crate) enum FileSummary {
    Text { lines: u32, names: Vec<String> },
    Binary,
    PrivateKey,
    Unreadable,
}

/// An entry before it has its place.
struct DraftEntry<'a> {
    path: &'a BStr,
    folder: usize,
    files: usize,
    worth: f32,
    kind: Option<ItemKind>,
}

impl DraftEntry<'_> {
    fn add_file(&mut self, worth: f32) {
        self.files += 1;
        self.worth += worth;
    }
}

impl Tree {
    /// The first `most` entries.
    pub(crate) fn of(snapshot: &Snapshot, scope: &MapScope, most: usize, purpose: Purpose) -> Self {
        let mut drafts = drafts(snapshot, scope);
        let is_absent = |draft: &&DraftEntry<'_>| matches!(draft.kind, Some(ItemKind::Absent(_)));
        let absent = drafts.iter().filter(is_absent).count();
        let urgency = urgencies(&drafts, purpose);
        // A folder is drafted before its entries and is at least as urgent, so it stays before them.
        let mut order: Vec<usize> = (0..drafts.len()).collect();
        order.sort_by(|&one, &other| urgency[other].total_cmp(&urgency[one]));
        order.truncate(most.max(1));
        let places: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
        let entry = |&place: &usize| {
            let DraftEntry { path, folder, files, kind, .. } = &mut drafts[place];
            Some(TreeItem {
                path: (*path).into(),
                folder: places[folder],
                files: *files,
                kind: kind.take()?,
            })
        };
        Self { entries: order.iter().filter_map(entry).collect(), absent, purpose }
    }

    /// Keeps the first `count` entries and reads their files. Only for symbols are they parsed.
    pub(crate) fn read(&mut self, reader: &Reader<'_>, count: usize) -> Result<()> {
        let catalog = reader.catalog()?;
        let snapshot: &Arc<Snapshot> = catalog.snapshot();
        self.entries.truncate(count.max(1));
        self.entries.par_iter_mut().try_for_each(|entry| {
            if let ItemKind::File(file, detail) = &mut entry.kind {
                let mut found = measure(&snapshot.file(*file), |_| ());
                if self.purpose == Purpose::Symbols
                    && let FileSummary::Text { names, .. } = &mut found
                {
                    let facts = catalog.facts_once(*file).ok().flatten();
                    *names = facts.map(|facts| defined(&facts)).unwrap_or_default();
                }
                *detail = Some(found);
            }
            reader.monitor.check()
        })
    }
}

/// How soon each draft should be shown: by its worth, less with depth, and never before its folder.
fn urgencies(drafts: &[DraftEntry<'_>], purpose: Purpose) -> Vec<f32> {
    let mut top: Vec<usize> =
        (1..drafts.len()).filter(|&place| drafts[place].folder == 0).collect();
    top.sort_by(|&one, &other| drafts[other].worth.total_cmp(&drafts[one].worth));
    top.truncate(TOP_ENTRIES);
    let (mut urgencies, mut depths) = (vec![f32::MAX], vec![0u32]);
    for (place, draft) in drafts.iter().enumerate().skip(1) {
        // An only child is no deeper than its folder, since one line shows both.
        let has_siblings = draft.files != drafts[draft.folder].files;
        let depth = depths[draft.folder] + u32::from(has_siblings);
        let waits = purpose == Purpose::Overview && !matches!(draft.kind, Some(ItemKind::Folder));
        let weight = if waits {
            0.5
        } else if top.contains(&place) && !draft.path.starts_with(b".") {
            1e6
        } else {
            1.0
        };
        let own = weight * draft.worth / depth.max(1).pow(2) as f32;
        urgencies.push(urgencies[draft.folder].min(own));
        depths.push(depth);
    }
    urgencies
}

/// Counts a file's lines, showing its text to `each` in pieces that end at line ends.
pub(crate) fn measure(file: &File, each: impl FnMut(&str)) -> FileSummary {
    match count_lines(file, each) {
        Ok(Some(lines)) => FileSummary::Text { lines, names: Vec::new() },
        Ok(None) => FileSummary::Binary,
        Err(error) if error.kind == ErrorKind::Withheld => FileSummary::PrivateKey,
        Err(_) => FileSummary::Unreadable,
    }
}

/// `None` for a binary file.
fn count_lines(file: &File, mut each: impl FnMut(&str)) -> Result<Option<u32>> {
    if file.size()? <= MAX_WHOLE_FILE {
        let content = file.read()?;
        let Some(text) = content.text() else { return Ok(None) };
        each(text.as_str());
        return Ok(Some(text.line_count()));
    }
    let Some(stream) = file.stream()? else { return Ok(None) };
    let mut count = 0u32;
    let note_line = |line: &[u8]| {
        count = count.saturating_add(1);
        each(&line.to_str_lossy());
        Ok(true)
    };
    let mut stream = std::io::BufReader::new(stream);
    bstr::io::BufReadExt::for_byte_line_with_terminator(&mut stream, note_line)
        .map_err(Error::new)?;
    Ok(Some(count))
}

fn drafts<'a>(snapshot: &'a Snapshot, scope: &'a MapScope) -> Vec<DraftEntry<'a>> {
    let folder = |path, folder| DraftEntry {
        path,
        folder,
        files: 0,
        worth: 0.0,
        kind: Some(ItemKind::Folder),
    };
    let top = scope.folder.as_bstr();
    let skip = if top.is_empty() { 0 } else { top.len() + 1 };
    let file =
        |&id: &FileId| (snapshot.path(id), worth(snapshot.path(id)), ItemKind::File(id, None));
    let files: Vec<_> = scope.files.par_iter().map(file).collect();
    let is_below =
        |path: &BStr| top.is_empty() || path.starts_with(top) && path.get(top.len()) == Some(&b'/');
    let others =
        snapshot.others().iter().filter(|(path, _)| scope.is_folder && is_below(path.as_ref()));
    let others = others.map(|(path, other)| {
        let kind = match other {
            NonFile::Symlink { target } => {
                ItemKind::Symlink(display_path(target.as_ref()).into_owned())
            }
            NonFile::Absent { reason } => ItemKind::Absent(reason.clone()),
        };
        (path.as_bstr(), worth(path.as_ref()), kind)
    });
    let (mut drafts, mut folders) = (vec![folder(top, 0)], FxHashMap::default());
    // The drafts of the folders around the last path, outermost first. The next often has the same.
    let (mut last_parent, mut lineage) = (None, Vec::new());
    for (path, worth, kind) in files.into_iter().chain(others) {
        let parent = Some(&path[..path.len() - file_name(path).len()]);
        if parent != last_parent {
            (last_parent, lineage) = (parent, vec![0]);
            for slash in memchr::memchr_iter(b'/', path).filter(|&slash| slash > skip) {
                let place = *folders.entry(&path[..slash]).or_insert_with(|| {
                    drafts.push(folder(&path[..slash], lineage[lineage.len() - 1]));
                    drafts.len() - 1
                });
                lineage.push(place);
            }
        }
        lineage.iter().for_each(|&place| drafts[place].add_file(worth));
        let around = lineage[lineage.len() - 1];
        drafts.push(DraftEntry { path, folder: around, files: 1, worth, kind: Some(kind) });
    }
    drafts
}

/// Source code, manifests and the README count most; then other code; then the rest, hidden folders last.
fn worth(path: &BStr) -> f32 {
    let role = match Role::of(path) {
        _ if path.starts_with(b".") => 0.02,
        Role::Source => 1.0,
        Role::Test | Role::Example | Role::Benchmark => 0.1,
        Role::Vendored | Role::Generated => 0.02,
    };
    let is_read = Extractor::for_path(path).language().is_code()
        || path.starts_with(b"README")
        || is_manifest(path);
    role * if is_read { 1.0 } else { 0.05 }
}

/// The names at a file's top level: public before private, types before functions before values.
fn defined(facts: &Facts) -> Vec<String> {
    let is_namespace = |id| facts.definition(id).form == Form::Namespace;
    let mut top: Vec<_> = facts
        .definitions
        .iter()
        .filter(|definition| definition.parent.is_none_or(is_namespace))
        .filter(|definition| matches!(definition.form, Form::Definition | Form::Declaration))
        .collect();
    top.sort_by_key(|definition| {
        (
            definition.test,
            definition.private,
            !definition.kind.is_type(),
            !definition.kind.is_callable(),
        )
    });
    let mut seen = rustc_hash::FxHashSet::default();
    top.retain(|definition| seen.insert(definition.name));
    top.iter().map(|definition| facts.name(definition.name).to_owned()).collect()
}

//! Compares two versions of one file, or of one symbol in it.

use std::sync::Arc;

use bstr::BString;

use super::excerpt::Overloads;
use super::hunks::{self, Edit, Hunk, HunkSide, LineRun};
use super::load::{load, load_unparsed};
use super::outline::Outline;
use super::pairing;
use super::symbols::{self, Change, ChangedSymbol, Location, Move, SymbolChange};
use crate::error::{ErrorKind, Result};
use crate::index::Document;
use crate::query::Reader;
use crate::source::history::Pair;
use crate::source::{File, LfsPointer, Text};
use crate::span::Lines;

#[derive(Clone)]
pub(crate) struct FileChange {
    pub(crate) path: BString,
    /// The old path of a renamed file.
    pub(crate) old_path: Option<BString>,
    pub(crate) status: Status,
    /// What lines cannot tell: that the file is binary, say, or could not be read.
    pub(crate) remark: Option<String>,
    pub(crate) added: u32,
    pub(crate) removed: u32,
    pub(crate) symbols: Vec<SymbolChange>,
    pub(crate) hunks: Vec<Hunk>,
    /// The new side, if it may be shown in place of the hunks.
    pub(crate) new: Option<Arc<Document>>,
    /// The test files named after it, if it has a changed symbol that no test reaches.
    pub(crate) named_tests: Vec<BString>,
    /// The test files that request a route which such a symbol serves.
    pub(crate) routed_tests: Vec<BString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Added,
    Removed,
    Edited,
    /// The old text is the start of the new.
    Appended,
    /// The same bytes, perhaps under another path.
    Same,
    /// One side could not be read.
    Unread,
}

/// How closely two versions of a file are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Granularity {
    Symbols,
    LineCounts,
}

impl FileChange {
    pub(super) fn new(path: BString, status: Status, remark: Option<String>) -> Self {
        Self {
            path,
            old_path: None,
            status,
            remark,
            added: 0,
            removed: 0,
            symbols: Vec::new(),
            hunks: Vec::new(),
            new: None,
            named_tests: Vec::new(),
            routed_tests: Vec::new(),
        }
    }

    /// Reads both sides. A file that cannot be read becomes a remark.
    pub(crate) fn read(reader: &Reader<'_>, pair: &Pair, detail: Granularity) -> Result<Self> {
        reader.monitor.check()?;
        let load = |file: &File| match detail {
            Granularity::Symbols => load(reader, file),
            Granularity::LineCounts => load_unparsed(file),
        };
        let read = |file: &Option<File>| file.as_ref().map(load).transpose();
        match read(&pair.old).and_then(|old| Ok((old, read(&pair.new)?))) {
            Ok((old, new)) if detail == Granularity::Symbols => {
                Ok(Self::of_files(old.as_ref(), new.as_ref()))
            }
            Ok((old, new)) => Ok(Self {
                hunks: Vec::new(),
                new: None,
                ..Self::of_files(old.as_ref(), new.as_ref())
            }),
            Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
            Err(error) => {
                let status = match (&pair.old, &pair.new) {
                    (None, _) => Status::Added,
                    (_, None) => Status::Removed,
                    _ => Status::Unread,
                };
                let old_path = pair.old.as_ref().map(File::path).filter(|&old| old != pair.path());
                let unread = Self::new(pair.path().into(), status, Some(error.to_string()));
                Ok(Self { old_path: old_path.map(Into::into), ..unread })
            }
        }
    }

    pub(crate) fn of_files(old: Option<&Arc<Document>>, new: Option<&Arc<Document>>) -> Self {
        let mut file = Self::between(old, new);
        let bytes = [old, new].map(|side| side.map(|side| side.content.bytes()));
        let [old_text, new_text] = [old, new].map(|side| side.and_then(|side| side.content.text()));
        if bytes[0] == bytes[1] {
            return Self { status: Status::Same, ..file };
        }
        if let Some(remark) = remark_on_sizes(old, new) {
            return Self { remark: Some(remark), ..file };
        }
        let compared = [old, new].map(|side| side.map(|side| side.content.text_to_compare()));
        let [before, after] = compared.each_ref().map(|text| text.as_deref().unwrap_or(""));
        if file.status == Status::Edited && before == after {
            let notebook = new_text.is_some_and(Text::is_notebook);
            let what = if notebook { "outputs or metadata" } else { "line ends or encoding" };
            return Self { remark: Some(format!("only its {what} changed")), ..file };
        }
        if file.status == Status::Edited && after.starts_with(before) {
            file.status = Status::Appended;
        }
        let edits = hunks::edits(before, after);
        let outlines = [old, new].map(|side| Outline::new(side?, None));
        let [old_outline, new_outline] = [outlines[0].as_ref(), outlines[1].as_ref()];
        let partners = partners(old_outline, new_outline);
        file.symbols = symbols::compare(old_outline, new_outline, &partners, &edits);
        if let (Some(old), Some(new)) = (old_outline, new_outline) {
            let outside_symbols = match Change::between(&old.sketch(None), &new.sketch(None)) {
                None if file.symbols.is_empty() => Some(Change::Layout),
                // Of a text with no symbols, the hunks say that much.
                Some(Change::Body) if old.items.is_empty() && new.items.is_empty() => None,
                change => change,
            };
            file.symbols.extend(outside_symbols.map(|change| SymbolChange::new(change, None)));
        }
        file.count(&edits);
        if new.is_some() {
            let (before, after) =
                (HunkSide::new(old_text, old_outline), HunkSide::new(new_text, new_outline));
            file.hunks = if file.status == Status::Edited {
                hunks::with_context(&before, &after, &edits)
            } else {
                hunks::bare(&before, &after, &edits)
            };
        }
        if file.status == Status::Edited {
            file.new = new.cloned();
        }
        file
    }

    /// Each definition is compared with its partner alone, wherever the two stand.
    pub(crate) fn of_symbols(old: Option<&Overloads>, new: Option<&Overloads>) -> Self {
        let mut file = Self::between(old.map(|old| &old.document), new.map(|new| &new.document));
        let outlines = [old, new].map(|side| side?.outline());
        let [old_outline, new_outline] = [outlines[0].as_ref(), outlines[1].as_ref()];
        let partners = partners(old_outline, new_outline);
        let edits = root_edits(old_outline, new_outline, &partners);
        file.symbols = symbols::compare(old_outline, new_outline, &partners, &[]);
        file.count(&edits);
        let [before, after] = [old_outline, new_outline]
            .map(|outline| HunkSide::new(outline.map(|outline| outline.text), outline));
        file.hunks = hunks::with_context(&before, &after, &edits);
        if let (Some(from), Some(to)) =
            (old.and_then(Overloads::location), new.and_then(Overloads::location))
            && (from.path != to.path || from.qualified != to.qualified)
            && let Some(outline) = new_outline
        {
            file.mark_move(from, ChangedSymbol::of(outline, 0));
        } else if edits.is_empty() && file.symbols.is_empty() {
            file.status = Status::Same;
        }
        file
    }

    /// Some lines of each side are compared, and the rest of the file is not.
    pub(crate) fn of_lines(
        old: Option<(Arc<Document>, Lines)>,
        new: Option<(Arc<Document>, Lines)>,
    ) -> Self {
        let documents = [&old, &new].map(|side| side.as_ref().map(|(document, _)| document));
        let mut file = Self::between(documents[0], documents[1]);
        let [before, after] = [&old, &new].map(|side| {
            let (document, lines) = side.as_ref()?;
            Some(LineRun::of(document.content.text()?, *lines))
        });
        let edits = hunks::edits_of_runs(before, after);
        file.count(&edits);
        let outlines = documents.map(|side| Outline::new(side?, None));
        let [before, after] = outlines.each_ref().map(|outline| {
            HunkSide::new(outline.as_ref().map(|outline| outline.text), outline.as_ref())
        });
        file.hunks = hunks::with_context(&before, &after, &edits);
        file
    }

    fn mark_move(&mut self, from: Location, root: ChangedSymbol) {
        let is_root = |change: &SymbolChange| {
            change.change != Change::Removed
                && change.symbol.as_ref().is_some_and(|symbol| symbol.id == root.id)
        };
        let index = self.symbols.iter().position(is_root).unwrap_or(self.symbols.len());
        if index == self.symbols.len() {
            self.symbols.push(SymbolChange::new(Change::Moved, Some(root)));
        }
        let root = &mut self.symbols[index];
        (root.change, root.moved) = (root.change.min(Change::Moved), Some(Move::From(from)));
    }

    fn between(old: Option<&Arc<Document>>, new: Option<&Arc<Document>>) -> Self {
        let status = match (old, new) {
            (None, _) => Status::Added,
            (_, None) => Status::Removed,
            _ => Status::Edited,
        };
        let path = new.or(old).map(|side| side.path.clone()).unwrap_or_default();
        let old_path = old.map(|old| old.path.clone()).filter(|old| *old != path);
        let limited = [old, new]
            .into_iter()
            .any(|side| side.and_then(|side| side.facts.as_ref()?.limit).is_some());
        let remark = limited.then(|| "too large or complex to outline".to_owned());
        let warning = |side: Option<&Arc<Document>>| side?.content.text()?.warning();
        let remark = remark.or_else(|| warning(new)).or_else(|| warning(old));
        let remark = remark.or_else(|| new?.facts.as_ref()?.syntax_note());
        Self { old_path, ..Self::new(path, status, remark) }
    }

    fn count(&mut self, edits: &[Edit]) {
        self.added = edits.iter().map(|edit| edit.after.len() as u32).sum();
        self.removed = edits.iter().map(|edit| edit.before.len() as u32).sum();
    }

    pub(crate) fn is_unchanged(&self) -> bool {
        self.status == Status::Same && self.old_path.is_none()
    }

    /// The change of the whole, in one word.
    pub(crate) fn change(&self) -> Change {
        let inner = |symbol: &SymbolChange| match symbol.change {
            Change::Moved if matches!(symbol.moved, Some(Move::From(_))) => Change::Moved,
            Change::Added | Change::Removed | Change::Moved => Change::Body,
            change => change,
        };
        let change = match self.status {
            Status::Added => return Change::Added,
            Status::Removed => return Change::Removed,
            Status::Same => Change::Moved,
            _ => self.symbols.iter().map(inner).min().unwrap_or(Change::Body),
        };
        if self.old_path.is_some() { change.min(Change::Moved) } else { change }
    }
}

/// What is said of a file in LFS or a binary one, whose lines mean nothing.
fn remark_on_sizes(old: Option<&Arc<Document>>, new: Option<&Arc<Document>>) -> Option<String> {
    let contents = || old.into_iter().chain(new).map(|side| &side.content);
    let is_in_lfs = LfsPointer::parse(new.or(old)?.content.bytes()).is_some();
    if !is_in_lfs && contents().all(|content| content.text().is_some()) {
        return None;
    }
    let size = |bytes: &[u8]| match LfsPointer::parse(bytes) {
        Some(pointer) if is_in_lfs => pointer.size.to_string(),
        _ => bytes.len().to_string(),
    };
    let sizes: Vec<_> = contents().map(|content| size(content.bytes())).collect();
    Some(format!("{}, {} bytes", if is_in_lfs { "in LFS" } else { "binary" }, sizes.join(" → ")))
}

fn partners(old: Option<&Outline<'_>>, new: Option<&Outline<'_>>) -> Vec<Option<usize>> {
    match (old, new) {
        (Some(old), Some(new)) => pairing::partners(old, new),
        _ => vec![None; new.map_or(0, |new| new.items.len())],
    }
}

/// The edits inside the outermost definitions. One without a partner is placed by its own line.
fn root_edits(
    old: Option<&Outline<'_>>,
    new: Option<&Outline<'_>>,
    partners: &[Option<usize>],
) -> Vec<Edit> {
    fn run<'a>(side: Option<&Outline<'a>>, item: Option<usize>) -> Option<LineRun<'a>> {
        Some(LineRun::of(side?.text, side?.definition(item?).lines))
    }
    let roots = new.iter().flat_map(|new| &new.roots).map(|&root| (partners[root], Some(root)));
    let gone = old.iter().flat_map(|old| {
        pairing::unpaired(old, partners)
            .into_iter()
            .filter(|&item| old.items[item].parent.is_none())
    });
    let mut edits = Vec::new();
    for (was, root) in roots.chain(gone.map(|item| (Some(item), None))) {
        edits.extend(hunks::edits_of_runs(run(old, was), run(new, root)));
    }
    edits.sort_by_key(|edit| edit.after.start);
    edits
}

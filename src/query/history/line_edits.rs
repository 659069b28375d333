//! Which lines differ between two versions of a file, as git finds them. The store keeps the result
//! under the two blobs, so following any lines of that file again reads neither.

use std::collections::VecDeque;
use std::rc::Rc;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::error::Result;
use crate::facts::Extractor;
use crate::query::Reader;
use crate::query::changes::Edit;
use crate::source::history::Objects;
use crate::source::{BlobId, Content, File, Text};
use crate::span::Lines;

/// Part of every key. Raise it when the same two texts come to give other edits.
const VERSION: u8 = 1;

/// How much of the two texts' shared start and end is compared, so that a hunk has room to slide.
const MARGIN_BYTES: usize = 4096;

/// Enough for the versions that a few branches have reached.
const RECENT_VERSIONS: usize = 6;

/// Compares one version of a file after another. Each is the old side of one comparison and the new
/// side of the next, so the last few are kept.
#[derive(Default)]
pub(super) struct LineEdits {
    recent: VecDeque<(BlobId, Rc<Content>)>,
}

impl LineEdits {
    pub(super) fn between(
        &mut self,
        reader: &Reader<'_>,
        objects: &mut Objects<'_>,
        old: &File,
        new: &File,
    ) -> Result<Vec<Edit>> {
        let key = key(old, new);
        let kept = key.as_ref().and_then(|key| reader.index.derived(key));
        if let Some(edits) = kept.and_then(|bytes| decode(&bytes)) {
            return Ok(edits);
        }
        let (new, old) = (self.read(objects, new)?, self.read(objects, old)?);
        let edits = edits(text_of(&old), text_of(&new));
        if let Some(key) = key {
            reader.index.keep_derived(&key, &encode(&edits));
        }
        Ok(edits)
    }

    pub(super) fn read(&mut self, objects: &mut Objects<'_>, file: &File) -> Result<Rc<Content>> {
        let Some(blob) = file.storable_blob() else { return objects.read(file).map(Rc::new) };
        if let Some((_, content)) = self.recent.iter().find(|(known, _)| *known == blob) {
            return Ok(Rc::clone(content));
        }
        let content = Rc::new(objects.read(file)?);
        self.recent.push_front((blob, Rc::clone(&content)));
        self.recent.truncate(RECENT_VERSIONS);
        Ok(content)
    }
}

/// Empty for a binary file.
pub(super) fn text_of(content: &Content) -> &str {
    content.text().map_or("", Text::as_str)
}

/// By git's default method, which decides what commit a line belongs to. Answers that show a diff
/// use another, whose hunks read better.
pub(super) fn edits(old: &str, new: &str) -> Vec<Edit> {
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let start =
        shared_length(old.chunks_exact(64).zip(new.chunks_exact(64))).saturating_sub(MARGIN_BYTES);
    let start = memchr::memrchr(b'\n', &old[..start]).map_or(0, |line_end| line_end + 1);
    let skipped = memchr::memchr_iter(b'\n', &old[..start]).count() as u32;
    let (old, new) = (&old[start..], &new[start..]);
    let tail = shared_length(old.rchunks_exact(64).zip(new.rchunks_exact(64)))
        .saturating_sub(2 * MARGIN_BYTES);
    let tail =
        memchr::memchr(b'\n', &old[old.len() - tail..]).map_or(0, |line_end| tail - line_end - 1);

    let input = InternedInput::new(&old[..old.len() - tail], &new[..new.len() - tail]);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let shifted = |edit: Edit| Edit {
        before: edit.before.start + skipped..edit.before.end + skipped,
        after: edit.after.start + skipped..edit.after.end + skipped,
    };
    diff.hunks().map(shifted).collect()
}

fn shared_length<'a>(chunks: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    chunks.take_while(|(old, new)| old == new).map(|(old, _)| old.len()).sum()
}

/// Where a line of the new side comes from. Lines are counted from 0.
pub(super) enum Provenance<'a> {
    /// It is this line of the old side.
    Kept(u32),
    Written(&'a Edit),
}

pub(super) fn provenance(edits: &[Edit], line: u32) -> Provenance<'_> {
    let begun = edits.partition_point(|edit| edit.after.start <= line);
    match edits[..begun].last() {
        Some(edit) if line < edit.after.end => Provenance::Written(edit),
        Some(edit) => Provenance::Kept((line - edit.after.end).saturating_add(edit.before.end)),
        None => Provenance::Kept(line),
    }
}

/// The old lines that these new ones grew from, with all that an edit at either end replaced.
/// `None` if they were added.
pub(super) fn forerunner(edits: &[Edit], lines: Lines) -> Option<Lines> {
    let start = match provenance(edits, lines.start - 1) {
        Provenance::Kept(line) => line,
        Provenance::Written(edit) => edit.before.start,
    };
    let end = match provenance(edits, lines.end - 1) {
        Provenance::Kept(line) => line.saturating_add(1),
        Provenance::Written(edit) => edit.before.end,
    };
    (start < end).then(|| Lines::new(start + 1, end))
}

/// The extractor is part of it because a notebook's lines are not those of its bytes.
fn key(old: &File, new: &File) -> Option<Vec<u8>> {
    let mut key = [b"line edits".as_slice(), &[VERSION]].concat();
    for file in [old, new] {
        key.extend_from_slice(file.storable_blob()?.as_bytes());
        key.extend_from_slice(Extractor::for_path(file.path()).id().to_string().as_bytes());
    }
    Some(key)
}

/// Four little-endian `u32` for each edit: the start and end of its old lines, then of its new.
fn encode(edits: &[Edit]) -> Vec<u8> {
    let numbers =
        |edit: &Edit| [edit.before.start, edit.before.end, edit.after.start, edit.after.end];
    edits.iter().flat_map(numbers).flat_map(u32::to_le_bytes).collect()
}

fn decode(bytes: &[u8]) -> Option<Vec<Edit>> {
    let numbers: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let edit = |&[old_start, old_end, new_start, new_end]: &[u32; 4]| {
        let is_sound = old_start <= old_end && new_start <= new_end;
        is_sound.then_some(Edit { before: old_start..old_end, after: new_start..new_end })
    };
    numbers.as_chunks().0.iter().map(edit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passing_over_the_shared_ends_moves_no_edit() {
        let line = |number: usize| format!("line number {number}\n");
        let old: String = (0..3000).map(line).collect();
        for at in [0, 1, 300, 1500, 2700, 2999] {
            let new = old.replace(&line(at), "one\ntwo\n");
            let at = at as u32;
            assert_eq!(edits(&old, &new), [Edit { before: at..at + 1, after: at..at + 2 }]);
        }
        let same = "x\n".repeat(20_000);
        let grown = edits(&same, &format!("{same}x\n"));
        assert!(matches!(&grown[..], [edit] if edit.before.is_empty() && edit.after.len() == 1));
        assert_eq!(edits(&same, &same), []);
    }
}

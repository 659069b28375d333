//! Adds artifacts' entries to the store, once every one of the files has been checked through.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use speedread_store::{Batch, Tier};

use super::file::{Artifact, Item, Refusal};
use crate::error::{Error, Result};
use crate::index::area::Area;
use crate::index::catalog::Catalog;
use crate::index::entry::Key;
use crate::index::holdings::{Draft, Holdings, Origin, Use};
use crate::index::segment::{self, Compression, Segment};
use crate::index::upkeep::{Merge, PATIENCE};
use crate::source::FileId;

/// How many frames are in memory at once.
const AT_ONCE: usize = 2;

#[derive(Default)]
pub(crate) struct Imported {
    pub(crate) entries: u64,
    /// Those that the store lacked.
    pub(crate) added: u64,
    /// The snapshot's files, and those of them that are still not indexed.
    pub(crate) files: u64,
    pub(crate) missing: u64,
    /// Those of the missing that an artifact describes by other rules.
    pub(crate) outdated: u64,
}

impl Catalog<'_> {
    pub(crate) fn import(&self, paths: &[PathBuf]) -> Result<Imported> {
        let keys = self.mapped()?.mapping.keys.clone();
        self.release();
        let wanted: FxHashSet<Key> = keys.iter().flatten().copied().collect();
        // Unrelated repositories have the empty file in common.
        let is_empty =
            |file: &FileId| self.snapshot().blob(*file).is_some_and(|blob| blob.is_of_nothing());
        let empty = self.snapshot().ids().find(is_empty).and_then(|file| keys[file.0 as usize]);
        let tells = |content: u64| empty.is_none_or(|empty| empty.content() != content);
        let mut telling = false;
        let contents: FxHashSet<u64> = wanted.iter().map(|key| key.content()).collect();
        let (mut artifacts, mut imported) = (Vec::new(), Imported::default());
        let mut described = FxHashSet::default();
        for path in paths {
            let artifact = open(path).map_err(|refusal| refuse(path, &refusal))?;
            let (mut is_ours, mut serves) = (false, false);
            let note = |key: Key| {
                telling |= tells(key.content());
                if contents.contains(&key.content()) {
                    described.insert(key.content());
                    is_ours = true;
                    serves |= wanted.contains(&key);
                }
            };
            let checked = self.monitor.time("check", || check(&artifact, note));
            imported.entries += checked.map_err(|refusal| refuse(path, &refusal))?;
            // One whose rules have all changed would only take up room.
            if serves || !is_ours {
                artifacts.push((path, artifact));
            }
        }
        if telling && !described.iter().copied().any(tells) && !wanted.is_empty() {
            let cause = "nothing imported: the index describes none of the files here";
            return Err(Error::new(cause)
                .hint("it is of another repository, or of another commit, which --rev can name"));
        }
        let mut done = 0;
        for (path, artifact) in &artifacts {
            for number in 0..artifact.items() {
                self.monitor.check()?;
                match artifact.item(number).map_err(|refusal| refuse(path, &refusal))? {
                    Item::Segment(bytes, segment) => {
                        imported.added += self.add_segment(bytes, &segment).map_err(unwritable)?;
                        done += u64::from(segment.entries());
                        self.monitor.progress(done, imported.entries);
                    }
                    Item::Derived { key, value } => {
                        let value = Arc::new(value);
                        self.commit(|batch| batch.cache(&Area::Derived.key(&key), value.clone()))
                            .map_err(unwritable)?;
                    }
                }
            }
        }
        self.index.merge(Merge::Due);
        let mapping = self.remap()?.mapping;
        let keys = mapping.missing.iter().filter_map(|file| mapping.key(*file));
        Ok(Imported {
            files: self.snapshot().len() as u64,
            missing: mapping.missing.len() as u64,
            outdated: keys.filter(|key| described.contains(&key.content())).count() as u64,
            ..imported
        })
    }

    /// Adds the entries that the store lacks, and counts them.
    fn add_segment(&self, bytes: Arc<Vec<u8>>, segment: &Segment) -> speedread_store::Result<u64> {
        let holdings = Holdings::open(self.index);
        let (keys, rows) = (segment.keys()?, segment.rows()?);
        let is_new = |(key, entry): &(Key, u32)| {
            rows.summary(*entry).is_some() && holdings.find(*key).is_none()
        };
        let picks: Vec<_> =
            keys.iter().zip(0..).filter(is_new).map(|(_, entry)| (0, entry)).collect();
        drop(holdings);
        if !picks.is_empty() {
            let is_whole = picks.len() == segment.entries() as usize;
            let bytes = if is_whole {
                bytes
            } else {
                segment::rewrite(&[segment], &picks, Compression::Quick)?.into()
            };
            let draft = Draft::new(bytes, vec![Use::now(Origin::Imported); picks.len()]);
            self.commit(|batch| draft.put(batch))?;
        }
        Ok(picks.len() as u64)
    }

    fn commit(&self, plan: impl Fn(&mut Batch)) -> speedread_store::Result<()> {
        self.monitor.time("commit", || self.index.store.index.change(Tier::Disk, PATIENCE, &plan))
    }
}

fn open(path: &Path) -> Result<Artifact<File>, Refusal> {
    // Opening a FIFO would block, and it could not be read twice.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file").into());
    }
    Artifact::open(File::open(path)?)
}

/// Decodes everything, and counts the entries. `each` sees every key.
pub(super) fn check(
    artifact: &Artifact<impl Read + Seek + Send>,
    mut each: impl FnMut(Key),
) -> Result<u64, Refusal> {
    let check_one = |number: &usize| -> Result<Vec<Key>, Refusal> {
        let Item::Segment(_, segment) = artifact.item(*number)? else { return Ok(Vec::new()) };
        let keys = segment.check().and_then(|()| segment.keys()).map_err(|_| Refusal::Malformed)?;
        Ok(keys.iter().collect())
    };
    let mut entries = 0;
    for numbers in (0..artifact.items()).collect::<Vec<_>>().chunks(AT_ONCE) {
        for keys in numbers.par_iter().map(check_one).collect::<Result<Vec<_>, Refusal>>()? {
            entries += keys.len() as u64;
            keys.into_iter().for_each(&mut each);
        }
    }
    Ok(entries)
}

fn refuse(path: &Path, refusal: &Refusal) -> Error {
    let error = Error::new(format!("cannot import {}: {refusal}", path.display()));
    match refusal {
        Refusal::TooNew(_) => error.hint("upgrade speedread, or run `speedread index` instead"),
        Refusal::Foreign | Refusal::Unreadable(_) => error.hint("check the path"),
        _ => error.hint("fetch it again, or run `speedread index` instead"),
    }
}

fn unwritable(error: speedread_store::Error) -> Error {
    let hint = "import needs a store on disk; SPEEDREAD_STORE can name a folder for it";
    Error::new(format!("cannot write to the store: {error}")).hint(hint)
}

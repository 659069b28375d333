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
use crate::index::cache::Area;
use crate::index::catalog::Catalog;
use crate::index::entry::Key;
use crate::index::segment::{self, Effort, Segment};
use crate::index::shelf::{Draft, Shelf, Use};
use crate::index::upkeep::{Merge, PATIENCE};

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
}

impl Catalog<'_> {
    pub(crate) fn import(&self, paths: &[PathBuf]) -> Result<Imported> {
        let wanted: FxHashSet<Key> =
            self.mapped()?.mapping.keys.iter().flatten().copied().collect();
        self.release();
        let (mut artifacts, mut imported, mut serves) = (Vec::new(), Imported::default(), false);
        for path in paths {
            let artifact = open(path).map_err(|refusal| refuse(path, &refusal))?;
            let checked = self.monitor.time("check", || check(&artifact, &wanted));
            let (entries, serving) = checked.map_err(|refusal| refuse(path, &refusal))?;
            imported.entries += entries;
            serves |= serving > 0;
            artifacts.push((path, artifact));
        }
        if imported.entries > 0 && !wanted.is_empty() && !serves {
            let cause = "nothing imported: the index describes none of the files here";
            return Err(Error::new(cause).hint(
                "it is of another repository, another version of speedread, or another commit, which --rev can name",
            ));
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
        let missing = self.remap()?.mapping.missing.len() as u64;
        Ok(Imported { files: self.snapshot().len() as u64, missing, ..imported })
    }

    /// Adds the entries that the store lacks, and counts them.
    fn add_segment(&self, bytes: Arc<Vec<u8>>, segment: &Segment) -> speedread_store::Result<u64> {
        let shelf = Shelf::open(self.index);
        let (keys, rows) = (segment.keys()?, segment.rows()?);
        let is_new = |(key, entry): &(Key, u32)| {
            rows.summary(*entry).is_some() && shelf.find(*key).is_none()
        };
        let picks: Vec<_> =
            keys.iter().zip(0..).filter(is_new).map(|(_, entry)| (0, entry)).collect();
        drop(shelf);
        if !picks.is_empty() {
            let is_whole = picks.len() == segment.entries() as usize;
            let bytes = if is_whole {
                bytes
            } else {
                segment::rewrite(&[segment], &picks, Effort::Quick)?.into()
            };
            let draft = Draft::new(bytes, vec![Use::now(true); picks.len()]);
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

/// Decodes everything. Counts the entries, and those of them that are wanted.
pub(super) fn check(
    artifact: &Artifact<impl Read + Seek + Send>,
    wanted: &FxHashSet<Key>,
) -> Result<(u64, u64), Refusal> {
    let check_one = |number: &usize| {
        let Item::Segment(_, segment) = artifact.item(*number)? else { return Ok((0, 0)) };
        let keys = segment.check().and_then(|()| segment.keys()).map_err(|_| Refusal::Malformed)?;
        Ok((
            segment.entries().into(),
            keys.iter().filter(|key| wanted.contains(key)).count() as u64,
        ))
    };
    let sum = |a: (u64, u64), b: (u64, u64)| Ok::<_, Refusal>((a.0 + b.0, a.1 + b.1));
    let numbers: Vec<_> = (0..artifact.items()).collect();
    numbers.chunks(AT_ONCE).try_fold((0, 0), |total, numbers| {
        sum(total, numbers.par_iter().map(check_one).try_reduce(|| (0, 0), sum)?)
    })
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

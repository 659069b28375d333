//! Writes a snapshot's entries in path order, cut by weight, whatever segments they came from.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tempfile::NamedTempFile;

use super::file::{ArtifactWriter, MAGIC, Packed};
use crate::error::{Error, Result};
use crate::index::catalog::{Catalog, Mapped};
use crate::index::segment::{self, Compression};
use crate::index::{Shard, holdings::EntryAddress};
use crate::source::display_path;

/// An importer keeps each segment as it is, so they are about as large as merges make them.
const SEGMENT_WEIGHT: u64 = 80 << 20;
/// How many segments are in memory at once.
const AT_ONCE: usize = 2;

pub(crate) struct Exported {
    pub(crate) files: u64,
    pub(crate) entries: u64,
    pub(crate) bytes: u64,
    pub(crate) checksum: blake3::Hash,
}

impl Catalog<'_> {
    /// Writes the shard's entries, and the values that `derive` stores once they are all there.
    /// The file appears whole or not at all.
    pub(crate) fn export(
        &self,
        path: &Path,
        shard: Shard,
        derive: impl Fn() -> Result<Vec<Vec<u8>>>,
    ) -> Result<Exported> {
        let unwritable =
            |error: io::Error| Error::new(format!("cannot write {}: {error}", path.display()));
        let mut output = temporary_beside(path).map_err(unwritable)?;
        // Reading every entry may be what finds damage, and the next round makes up for it.
        for _ in 0..3 {
            let files = self.complete_shard(shard)?.files;
            let derived = derive()?;
            let mapped = self.mapped()?;
            let runs = self.runs(&mapped, shard)?;
            if let Some((bytes, checksum)) =
                self.write(&mut output, &mapped, &runs, derived).map_err(unwritable)?
            {
                output.as_file().sync_all().map_err(unwritable)?;
                output.persist(path).map_err(|error| unwritable(error.error))?;
                let entries = runs.iter().map(|run| run.len() as u64).sum();
                return Ok(Exported { files, entries, bytes, checksum });
            }
            output = temporary_beside(path).map_err(unwritable)?;
            self.release();
        }
        Err(Error::new("the store cannot be read")
            .hint("run `speedread verify`, or use --no-store"))
    }

    /// The entries of each segment to write.
    fn runs(&self, mapped: &Mapped, shard: Shard) -> Result<Vec<Vec<(usize, u32)>>> {
        let snapshot = self.snapshot();
        let (mut runs, mut weight, mut seen) = (Vec::<Vec<_>>::new(), 0, FxHashSet::default());
        for file in snapshot.ids().filter(|file| shard.holds(snapshot.blob(*file))) {
            let Some(address @ EntryAddress { segment, entry }) = mapped.mapping.address(file)
            else {
                let path = display_path(snapshot.path(file));
                let unindexed = || Error::new(format!("{path} is not indexed")).hint("try again");
                return Err(snapshot.file(file).read().err().unwrap_or_else(unindexed));
            };
            if !seen.insert(mapped.mapping.key(file)) {
                continue;
            }
            match runs.last_mut() {
                Some(run) if weight < SEGMENT_WEIGHT => run.push((segment as usize, entry)),
                _ => {
                    runs.push(vec![(segment as usize, entry)]);
                    weight = 0;
                }
            }
            weight += mapped
                .holdings
                .segment(address)
                .rows()
                .map_or(0, |rows| u64::from(rows.weight(entry)));
        }
        Ok(runs)
    }

    /// `None` if the store could not be read.
    fn write(
        &self,
        output: &mut NamedTempFile,
        mapped: &Mapped,
        runs: &[Vec<(usize, u32)>],
        mut derived: Vec<Vec<u8>>,
    ) -> io::Result<Option<(u64, blake3::Hash)>> {
        let sources: Vec<_> = mapped.holdings.segments.iter().collect();
        let pack = |run: &Vec<_>| {
            Some(Packed::segment(&segment::rewrite(&sources, run, Compression::Canonical).ok()?))
        };
        let mut writer = ArtifactWriter::new(output)?;
        let (mut done, total) = (0, runs.iter().map(|run| run.len() as u64).sum());
        for runs in runs.chunks(AT_ONCE) {
            let Some(frames) = runs.par_iter().map(pack).collect::<Option<Vec<_>>>() else {
                return Ok(None);
            };
            frames.iter().try_for_each(|frame| writer.push(frame))?;
            done += runs.iter().map(|run| run.len() as u64).sum::<u64>();
            self.monitor.progress(done, total);
        }
        derived.sort();
        derived.dedup();
        for key in derived {
            let Some(value) = self.index.derived(&key) else { return Ok(None) };
            Packed::derived(&key, &value).iter().try_for_each(|frame| writer.push(frame))?;
        }
        writer.finish().map(Some)
    }
}

/// Fails rather than replace anything but an earlier export.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        metadata => {
            let mut start = Vec::new();
            let is_file = metadata?.is_file();
            if is_file {
                File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
            }
            if !is_file || !MAGIC.starts_with(&start) {
                return Err(io::Error::other(
                    "it exists and is no index; name another file, or remove it",
                ));
            }
        }
    }
    let folder = std::path::absolute(path)?.parent().unwrap_or(path).to_owned();
    if !folder.is_dir() {
        return Err(io::Error::other("its folder does not exist; create it first"));
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(".speedread-export").tempfile_in(folder)
}

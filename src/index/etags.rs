//! Etag snapshots: the bytes of each file that was shown, and who may see them again.
//!
//! ```text
//! etag (big-endian)  →  count of paths · each absolute path · copy
//! copy = the bytes, as one zstd frame  |  a zero byte · their length, as a varint
//! ```
//!
//! The second form is for a file whose text may not be kept on disk. With the etag, which is a hash,
//! its length tells whether the file has only grown.

use std::time::Duration;

use bstr::{BStr, ByteSlice};
use speedread_store::{Batch, Tier, View};

use super::area::Area;
use super::gc::unless_discarded;
use super::{Index, wire};
use crate::error::Result;
use crate::monitor::notice;
use crate::source::{Content, Etag, MAX_WHOLE_FILE, Workspace};
use crate::varint;

pub(super) const LIMIT: u64 = 256 << 20;
const PATIENCE: Duration = Duration::from_secs(8);
/// Reading the same file again within this time writes nothing.
const USE_GRAIN: Duration = Duration::from_secs(60);
/// An empty file has one etag everywhere. The paths read longest ago give way.
const MAX_PATHS: usize = 1024;

/// What is known of the bytes that had an etag.
pub(crate) enum Recalled {
    Bytes(Vec<u8>),
    /// Only their length was kept, and the file no longer starts with them.
    NoCopy,
    Unknown,
}

impl Index {
    /// Durably keeps these files' bytes under their etags, with the paths they were read from.
    /// The bytes of an ignored file stay in this process's memory.
    pub(crate) fn keep_etags(&self, workspace: &Workspace, files: &[(&BStr, &Content)]) {
        let (mut durable, mut transient) = (Vec::new(), Vec::new());
        let views = self.etag_views();
        for (path, content) in files {
            let (etag, place) = (content.etag(), place_of(workspace, path));
            let length = content.bytes().len() as u64;
            let is_held = |view| {
                Record::read(view, etag).is_some_and(|(record, idle)| {
                    idle < USE_GRAIN && record.places.contains(&place) && record.has_bytes()
                })
            };
            if length > MAX_WHOLE_FILE || views.iter().any(is_held) {
                continue;
            }
            let frame = || Saved::Frame(wire::compress(content.bytes(), 1));
            if content.may_store() {
                add(&mut durable, etag, place, frame);
            } else {
                add(&mut durable, etag, place.clone(), || Saved::Length(length));
                add(&mut transient, etag, place, frame);
            }
        }
        drop(views);
        if durable.is_empty() {
            return;
        }
        let etags = &self.store.etags;
        let written = etags.write_anywhere(PATIENCE, |view, batch| write(&durable, view, batch));
        if written.is_err_and(|error| error.is_held()) {
            notice(
                "another process is holding the store; these etags last only as long as this one",
            );
        }
        // Memory takes every write.
        let _ = etags.write(Tier::Memory, PATIENCE, |view, batch| write(&transient, view, batch));
    }

    /// The bytes that had this etag, if the file still starts with them, or if they are held and
    /// may be shown under one of their paths. `current` is what the file holds now.
    pub(crate) fn recall_etag(
        &self,
        workspace: &Workspace,
        etag: Etag,
        current: &[u8],
    ) -> Recalled {
        let views = self.etag_views().into_iter();
        let records: Vec<_> = views.filter_map(|view| Record::read(&view, etag)).collect();
        if records.iter().any(|(_, idle)| *idle > USE_GRAIN) {
            // Only the order of eviction is at stake.
            let _ = self.store.etags.write_anywhere(Duration::ZERO, |_, batch| {
                batch.touch(&etag.0.to_be_bytes());
                Ok(())
            });
        }
        if let Some(bytes) = records.iter().find_map(|(old, _)| old.bytes(workspace, etag, current))
        {
            Recalled::Bytes(bytes)
        } else if records.iter().any(|(record, _)| !record.has_bytes()) {
            Recalled::NoCopy
        } else {
            Recalled::Unknown
        }
    }

    /// Deletes every etag snapshot, and the facts of files that were read but never indexed.
    pub(super) fn drop_etags(&self) -> Result<()> {
        unless_discarded(self.store.etags.erase(PATIENCE))?;
        unless_discarded(self.forget(&[Area::Facts], Duration::ZERO))
    }

    fn etag_views(&self) -> Vec<View> {
        Tier::ALL.into_iter().filter_map(|tier| self.store.etags.read(tier)).collect()
    }
}

struct Record {
    /// Absolute paths, the latest first.
    places: Vec<Vec<u8>>,
    saved: Saved,
}

enum Saved {
    Frame(Vec<u8>),
    Length(u64),
}

impl Record {
    /// With how long it has lain unused.
    fn read(view: &View, etag: Etag) -> Option<(Self, Duration)> {
        let value = view.get(&etag.0.to_be_bytes()).ok()??;
        let bytes = value.bytes().ok()?;
        let mut rest = &bytes[..];
        let count = varint::take(&mut rest)?;
        let places = (0..count).map(|_| Some(varint::take_sized(&mut rest)?.to_vec()));
        let places = places.collect::<Option<_>>()?;
        let saved = match rest.strip_prefix(&[0]) {
            Some(mut length) => Saved::Length(varint::take(&mut length)?),
            None => Saved::Frame(rest.to_vec()),
        };
        Some((Self { places, saved }, value.idle()?))
    }

    fn has_bytes(&self) -> bool {
        matches!(self.saved, Saved::Frame(_))
    }

    fn bytes(&self, workspace: &Workspace, etag: Etag, current: &[u8]) -> Option<Vec<u8>> {
        match &self.saved {
            Saved::Frame(frame) => {
                let bytes = wire::decompress(frame, MAX_WHOLE_FILE as usize)?;
                let may_show = |place: &Vec<u8>| workspace.may_show(&place.to_path_lossy(), &bytes);
                self.places.iter().any(may_show).then_some(bytes)
            }
            Saved::Length(length) => {
                let start = current.get(..usize::try_from(*length).ok()?)?;
                (Etag::of(start) == etag).then(|| start.to_vec())
            }
        }
    }

    /// This record, with the paths of an older one, and with its bytes if it has them.
    fn encode(&self, older: Option<&Self>) -> Vec<u8> {
        let older_places = older.iter().flat_map(|older| &older.places);
        let older_places = older_places.filter(|place| !self.places.contains(place));
        let places: Vec<_> = self.places.iter().chain(older_places).take(MAX_PATHS).collect();
        let mut out = Vec::new();
        varint::put(&mut out, places.len() as u64);
        for place in places {
            varint::put_sized(&mut out, place);
        }
        match &older.filter(|older| older.has_bytes()).unwrap_or(self).saved {
            Saved::Frame(frame) => out.extend_from_slice(frame),
            Saved::Length(length) => {
                out.push(0);
                varint::put(&mut out, *length);
            }
        }
        out
    }
}

/// Notes that a file had this etag. Files with the same bytes share one record.
fn add(records: &mut Vec<(Etag, Record)>, etag: Etag, place: Vec<u8>, saved: impl Fn() -> Saved) {
    match records.iter_mut().find(|(known, _)| *known == etag) {
        Some((_, record)) => {
            record.places.push(place);
            if !record.has_bytes() {
                record.saved = saved();
            }
        }
        None => records.push((etag, Record { places: vec![place], saved: saved() })),
    }
}

fn write(
    records: &[(Etag, Record)],
    view: &View,
    batch: &mut Batch,
) -> speedread_store::Result<()> {
    for (etag, record) in records {
        let older = Record::read(view, *etag).map(|(older, _)| older);
        batch.cache(&etag.0.to_be_bytes(), record.encode(older.as_ref()));
    }
    Ok(())
}

/// Where the bytes really came from: a store serves many roots, and a link may be pointed elsewhere.
fn place_of(workspace: &Workspace, path: &BStr) -> Vec<u8> {
    let joined = workspace.root().join(path.to_path_lossy());
    joined.canonicalize().unwrap_or(joined).into_os_string().into_encoded_bytes()
}

//! Etag snapshots: the bytes of each file that was shown, and who may see them again.
//!
//! ```text
//! etag (big-endian)  →  count of paths · each absolute path · the bytes, as one zstd frame
//! ```

use std::path::Path;
use std::time::Duration;

use bstr::{BStr, ByteSlice};
use speedread_store::{Error, Tier, View};

use super::{Index, wire};
use crate::monitor::notice;
use crate::source::{Content, Etag, MAX_WHOLE_FILE, Workspace, display_path};

pub(super) const LIMIT: u64 = 256 << 20;
const PATIENCE: Duration = Duration::from_secs(8);
/// Reading the same file again within this time writes nothing.
const USE_GRAIN: Duration = Duration::from_secs(60);
/// An empty file has one etag everywhere. The paths read longest ago give way.
const MAX_PATHS: usize = 1024;

impl Index {
    /// Durably keeps these files' bytes under their etags, with the paths they were read from.
    pub(crate) fn keep_etags(&self, workspace: &Workspace, files: &[(&BStr, &Content)]) {
        let views = self.etag_views();
        let mut fresh: Vec<(Etag, Record)> = Vec::new();
        for (path, content) in files {
            let (etag, place) = (content.etag(), place_of(workspace, path));
            let is_held = |view| {
                Record::read(view, etag).is_some_and(|(record, idle)| {
                    idle < USE_GRAIN && record.places.contains(&place)
                })
            };
            if content.bytes().len() as u64 > MAX_WHOLE_FILE || views.iter().any(is_held) {
                continue;
            }
            match fresh.iter_mut().find(|(known, _)| *known == etag) {
                Some((_, record)) => record.places.push(place),
                None => {
                    let frame = wire::compress(content.bytes(), 1);
                    fresh.push((etag, Record { places: vec![place], frame }));
                }
            }
        }
        drop(views);
        if fresh.is_empty() {
            return;
        }
        let written = self.store.etags.write_anywhere(PATIENCE, |view, batch| {
            for (etag, record) in &fresh {
                let older = Record::read(view, *etag).map(|(older, _)| older.places);
                batch.cache(&etag.0.to_be_bytes(), record.encode(&older.unwrap_or_default()));
            }
            Ok(())
        });
        if written == Err(Error::Busy) {
            notice(
                "another process is holding the store; these etags last only as long as this one",
            );
        }
    }

    /// The bytes that had this etag, if they are held and one of their paths is readable now.
    pub(crate) fn recall_etag(&self, workspace: &Workspace, etag: Etag) -> Option<Vec<u8>> {
        let mut records =
            self.etag_views().into_iter().filter_map(|view| Record::read(&view, etag));
        let (record, idle) = records
            .find(|(record, _)| record.places.iter().any(|place| is_readable(workspace, place)))?;
        drop(records);
        if idle > USE_GRAIN {
            // Only the order of eviction is at stake.
            let _ = self.store.etags.write_anywhere(Duration::ZERO, |_, batch| {
                batch.touch(&etag.0.to_be_bytes());
                Ok(())
            });
        }
        wire::decompress(&record.frame, MAX_WHOLE_FILE as usize)
    }

    fn etag_views(&self) -> Vec<View> {
        Tier::ALL.into_iter().filter_map(|tier| self.store.etags.read(tier)).collect()
    }
}

struct Record {
    places: Vec<Vec<u8>>,
    frame: Vec<u8>,
}

impl Record {
    /// With how long it has lain unused.
    fn read(view: &View, etag: Etag) -> Option<(Self, Duration)> {
        let value = view.get(&etag.0.to_be_bytes()).ok()??;
        let bytes = value.bytes().ok()?;
        let mut rest = &bytes[..];
        let count = wire::take_varint(&mut rest)?;
        let places = (0..count).map(|_| Some(wire::take_sized(&mut rest)?.to_vec()));
        Some((Self { places: places.collect::<Option<_>>()?, frame: rest.to_vec() }, value.idle()?))
    }

    fn encode(&self, older: &[Vec<u8>]) -> Vec<u8> {
        let older = older.iter().filter(|place| !self.places.contains(place));
        let places: Vec<_> = self.places.iter().chain(older).take(MAX_PATHS).collect();
        let mut out = Vec::new();
        wire::put_varint(&mut out, places.len() as u64);
        places.iter().for_each(|place| wire::put_sized(&mut out, place));
        out.extend_from_slice(&self.frame);
        out
    }
}

/// Where the bytes really came from: a store serves many roots, and a link may be pointed elsewhere.
fn place_of(workspace: &Workspace, path: &BStr) -> Vec<u8> {
    let joined = workspace.root().join(path.to_path_lossy());
    joined.canonicalize().unwrap_or(joined).into_os_string().into_encoded_bytes()
}

fn is_readable(workspace: &Workspace, place: &[u8]) -> bool {
    let place = place.to_path_lossy();
    let path: &Path = place.strip_prefix(workspace.root()).unwrap_or(&place);
    workspace.normalize(&display_path(path.as_os_str().as_encoded_bytes().as_bstr())).is_ok()
}

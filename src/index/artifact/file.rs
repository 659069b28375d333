//! The artifact's framing. Reading trusts nothing, and holds one frame in memory at a time.
//!
//! ```text
//! "speedread index\n" · format (u32, little-endian)
//! frames   kind (1 segment, 2 derived value after its key) · length (u32) · one zstd frame
//! end      kind 0 · the blake3 of every byte before it
//! ```

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use crate::index::segment::Segment;
use crate::index::{lock, wire};
use crate::varint;

pub(super) const MAGIC: &[u8; 16] = b"speedread index\n";
const FORMAT: u32 = 1;
const END: u8 = 0;
const SEGMENT: u8 = 1;
const DERIVED: u8 = 2;
/// Of a frame, compressed or not.
const MAX_FRAME: usize = 256 << 20;
const MAX_FRAMES: usize = 1 << 16;
const MAX_KEY: usize = 1 << 10;
const LEVEL: i32 = 3;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("it is not an index that `speedread export` wrote")]
    Foreign,
    #[error("it is in format {0}, and this version reads format {FORMAT}")]
    TooNew(u32),
    #[error("it is truncated")]
    Truncated,
    #[error("it has been altered: its checksum does not match")]
    Altered,
    #[error("it is malformed")]
    Malformed,
    #[error("{0}")]
    Unreadable(io::Error),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::UnexpectedEof {
            Self::Truncated
        } else {
            Self::Unreadable(error)
        }
    }
}

pub(super) enum Item {
    Segment(Arc<Vec<u8>>, Segment),
    Derived { key: Vec<u8>, value: Vec<u8> },
}

/// A file whose framing and checksum are sound.
pub(super) struct Artifact<R> {
    file: Mutex<R>,
    frames: Vec<Frame>,
}

struct Frame {
    kind: u8,
    start: u64,
    length: u32,
    /// Shows whether the file changed after it was checked.
    hash: blake3::Hash,
}

impl<R: Read + Seek> Artifact<R> {
    pub(super) fn open(mut file: R) -> Result<Self, Refusal> {
        let mut magic = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        if !MAGIC.starts_with(&magic) {
            return Err(Refusal::Foreign);
        }
        let mut whole = blake3::Hasher::new();
        whole.update(&magic);
        match u32::from_le_bytes(take(&mut file, &mut whole)?) {
            FORMAT => {}
            0 => return Err(Refusal::Foreign),
            newer => return Err(Refusal::TooNew(newer)),
        }
        let (mut frames, mut buffer) = (Vec::new(), vec![0; 1 << 18]);
        while let [kind] = take(&mut file, &mut whole)?
            && kind != END
        {
            let length = u32::from_le_bytes(take(&mut file, &mut whole)?);
            if length as usize > MAX_FRAME || frames.len() == MAX_FRAMES {
                return Err(Refusal::Malformed);
            }
            let (start, mut hasher) = (whole.count(), blake3::Hasher::new());
            while let left @ 1.. = length as usize - hasher.count() as usize {
                let piece = &mut buffer[..left.min(1 << 18)];
                file.read_exact(piece)?;
                whole.update(piece);
                hasher.update(piece);
            }
            frames.push(Frame { kind, start, length, hash: hasher.finalize() });
        }
        let mut checksum = [0; 32];
        file.read_exact(&mut checksum)?;
        if whole.finalize() != checksum || file.read(&mut [0])? != 0 {
            return Err(Refusal::Altered);
        }
        Ok(Self { file: Mutex::new(file), frames })
    }

    pub(super) fn items(&self) -> usize {
        self.frames.len()
    }

    pub(super) fn item(&self, number: usize) -> Result<Item, Refusal> {
        let frame = &self.frames[number];
        let mut bytes = vec![0; frame.length as usize];
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(frame.start))?;
        file.read_exact(&mut bytes)?;
        drop(file);
        if blake3::hash(&bytes) != frame.hash {
            return Err(Refusal::Altered);
        }
        bytes = wire::decompress(&bytes, MAX_FRAME).ok_or(Refusal::Malformed)?;
        match frame.kind {
            SEGMENT => {
                let bytes = Arc::new(bytes);
                let segment = Segment::of_bytes(bytes.clone()).map_err(|_| Refusal::Malformed)?;
                Ok(Item::Segment(bytes, segment))
            }
            DERIVED => {
                let mut rest = &bytes[..];
                let key = varint::take_sized(&mut rest).filter(|key| key.len() <= MAX_KEY);
                let key = key.ok_or(Refusal::Malformed)?.to_vec();
                bytes.drain(..bytes.len() - rest.len());
                Ok(Item::Derived { key, value: bytes })
            }
            _ => Err(Refusal::Malformed),
        }
    }
}

fn take<const N: usize>(file: &mut impl Read, hasher: &mut blake3::Hasher) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    hasher.update(&bytes);
    Ok(bytes)
}

/// A frame that is ready to write. Making one is the costly part.
pub(super) struct Packed {
    kind: u8,
    frame: Vec<u8>,
}

impl Packed {
    pub(super) fn segment(bytes: &[u8]) -> Self {
        Self { kind: SEGMENT, frame: wire::compress(bytes, LEVEL) }
    }

    /// `None` for one that readers would refuse. They compute it themselves.
    pub(super) fn derived(key: &[u8], value: &[u8]) -> Option<Self> {
        let mut bytes = Vec::new();
        varint::put_sized(&mut bytes, key);
        bytes.extend_from_slice(value);
        let fits = key.len() <= MAX_KEY && bytes.len() < MAX_FRAME - MAX_FRAME / 64;
        fits.then(|| Self { kind: DERIVED, frame: wire::compress(&bytes, LEVEL) })
    }
}

pub(super) struct ArtifactWriter<W> {
    file: W,
    hasher: blake3::Hasher,
}

impl<W: Write> ArtifactWriter<W> {
    pub(super) fn new(file: W) -> io::Result<Self> {
        let mut writer = Self { file, hasher: blake3::Hasher::new() };
        writer.put(MAGIC)?;
        writer.put(&FORMAT.to_le_bytes())?;
        Ok(writer)
    }

    pub(super) fn push(&mut self, packed: &Packed) -> io::Result<()> {
        self.put(&[packed.kind])?;
        self.put(&(packed.frame.len() as u32).to_le_bytes())?;
        self.put(&packed.frame)
    }

    /// Gives the file's size and checksum.
    pub(super) fn finish(mut self) -> io::Result<(u64, blake3::Hash)> {
        self.put(&[END])?;
        let checksum = self.hasher.finalize();
        self.put(checksum.as_bytes())?;
        Ok((self.hasher.count(), checksum))
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.file.write_all(bytes)
    }
}

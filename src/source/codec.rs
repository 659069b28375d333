//! A tree of folders as bytes, for manifests and stat caches. Whatever bytes it is given, decoding
//! yields no path that leaves the tree.
//!
//! ```text
//! tree   = stamp(above) folder
//! folder = id(tree) stamp(entries) stamp(rules) marks:u8 ignored:u8
//!          n × (text(name) flags:u8 [stamp size:varint] id(listed) [id(learned)])
//!          n × (text(name) kind:u8 text(target or reason))
//!          n × (text(name) folder)
//! flags = 1 clean | 2 stamped | 4 staged | 8 learned     kind = 0 symlink, 1 absent
//! n = varint     text = n bytes     id = text, empty for none     stamp = u64, little-endian
//! ```

use std::sync::Arc;

use bstr::ByteSlice;

use super::disk::Stamp;
use super::folder::{Basis, Folder, Learned, MAX_DEPTH, NonFile, Record, RootTree};
use super::{BlobId, paths};
use crate::varint;

/// Part of every key, so that another layout or other listing rules never meet these bytes.
const VERSION: u8 = 2;
const CLEAN: u8 = 1;
const STAMPED: u8 = 2;
const STAGED: u8 = 4;
const LEARNED: u8 = 8;

/// The key of a tree of this kind, made for this folder.
pub(super) fn key(kind: &str, folder: &[u8]) -> Vec<u8> {
    [kind.as_bytes(), &[VERSION], folder].concat()
}

pub(super) fn encode(RootTree { above, folder }: &RootTree) -> Vec<u8> {
    let mut encoder = Encoder(Vec::with_capacity(folder.file_count() * 56));
    encoder.stamp(*above);
    encoder.folder(folder);
    encoder.0
}

pub(super) fn decode(bytes: &[u8]) -> Option<RootTree> {
    let mut decoder = Decoder(bytes);
    let tree = RootTree { above: decoder.stamp()?, folder: decoder.folder(0)? };
    decoder.0.is_empty().then_some(tree)
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn folder(&mut self, folder: &Folder) {
        let basis = &folder.basis;
        self.text(basis.tree.as_ref().map_or(&[], |tree| tree.as_bytes()));
        self.stamp(basis.entries);
        self.stamp(basis.rules);
        self.0.extend([basis.marks, u8::from(basis.ignored)]);
        self.number(folder.files.len() as u64);
        for (at, record) in folder.files.iter().enumerate() {
            self.text(folder.name(at));
            self.record(record);
        }
        self.number(folder.others.len() as u64);
        for (name, other) in &folder.others {
            let (kind, detail) = match other {
                NonFile::Symlink { target } => (0, target.as_slice()),
                NonFile::Absent { reason } => (1, reason.as_bytes()),
            };
            self.text(name);
            self.0.push(kind);
            self.text(detail);
        }
        self.number(folder.children.len() as u64);
        for (name, child) in &folder.children {
            self.text(name);
            self.folder(child);
        }
    }

    fn record(&mut self, record: &Record) {
        let learned = if record.clean { None } else { record.proven_blob() };
        let stamped = record.stamp.is_sure() || record.size > 0;
        let flag = |flag: u8, is_set: bool| if is_set { flag } else { 0 };
        let state = flag(CLEAN, record.clean) | flag(STAGED, record.staged);
        self.0.push(state | flag(STAMPED, stamped) | flag(LEARNED, learned.is_some()));
        if stamped {
            self.stamp(record.stamp);
            self.number(record.size);
        }
        self.text(record.listed.as_ref().map_or(&[], BlobId::as_bytes));
        if let Some(learned) = learned {
            self.text(learned.as_bytes());
        }
    }

    fn stamp(&mut self, stamp: Stamp) {
        self.0.extend(stamp.0.to_le_bytes());
    }

    fn text(&mut self, bytes: &[u8]) {
        varint::put_sized(&mut self.0, bytes);
    }

    fn number(&mut self, number: u64) {
        varint::put(&mut self.0, number);
    }
}

struct Decoder<'a>(&'a [u8]);

impl<'a> Decoder<'a> {
    fn folder(&mut self, depth: usize) -> Option<Arc<Folder>> {
        if depth > MAX_DEPTH + 1 {
            return None;
        }
        let basis = Basis {
            tree: BlobId::from_bytes(self.text()?).map(|id| id.0),
            entries: self.stamp()?,
            rules: self.stamp()?,
            marks: self.byte()?,
            ignored: self.byte()? != 0,
        };
        let files = self.length()?;
        let mut folder = Folder { basis, ..Folder::default() };
        folder.files.reserve_exact(files);
        folder.names.reserve(files * 16);
        for _ in 0..files {
            let name = self.name()?;
            folder.push(name, self.record()?);
        }
        for _ in 0..self.length()? {
            let name = self.text()?;
            let other = match (self.byte()?, self.text()?) {
                (0, target) => NonFile::Symlink { target: target.into() },
                (_, reason) => NonFile::absent(reason.to_str().ok()?),
            };
            folder.others.push((name.into(), other));
        }
        for _ in 0..self.length()? {
            folder.children.push((self.name()?.into(), self.folder(depth + 1)?));
        }
        Some(Arc::new(folder))
    }

    fn record(&mut self) -> Option<Record> {
        let flags = self.byte()?;
        let (stamp, size) =
            if flags & STAMPED == 0 { (Stamp::UNSURE, 0) } else { (self.stamp()?, self.number()?) };
        let listed = BlobId::from_bytes(self.text()?);
        let mut record = Record::new(stamp, size, listed);
        record.clean = flags & CLEAN != 0 && listed.is_some();
        record.staged = flags & STAGED != 0;
        if flags & LEARNED != 0 {
            record.learned =
                Box::new(Learned { blob: BlobId::from_bytes(self.text()?)?, is_as_listed: true })
                    .into();
        }
        Some(record)
    }

    fn name(&mut self) -> Option<&'a [u8]> {
        self.text().filter(|name| paths::is_plain_name(name))
    }

    fn stamp(&mut self) -> Option<Stamp> {
        Some(Stamp(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?)))
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        varint::take_sized(&mut self.0)
    }

    /// A count of things that take at least a byte each.
    fn length(&mut self) -> Option<usize> {
        usize::try_from(self.number()?).ok().filter(|&length| length <= self.0.len())
    }

    fn number(&mut self) -> Option<u64> {
        varint::take(&mut self.0)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(child: &str) -> Vec<u8> {
        let mut folder = Folder::default();
        folder.push(b"a.rs", Record::clean(Stamp(7), 300, BlobId::from_bytes(&[1; 20]).unwrap()));
        folder.push(b"b.rs", Record::new(Stamp::UNSURE, 0, None));
        folder.others.push(("link".into(), NonFile::Symlink { target: "a.rs".into() }));
        folder.children.push((child.into(), Arc::new(Folder::absent("unreadable"))));
        encode(&RootTree { above: Stamp(9), folder: Arc::new(folder) })
    }

    #[test]
    fn a_tree_comes_back() {
        let tree = decode(&sample("sub")).unwrap();
        assert_eq!(tree.folder.file(b"a.rs").unwrap().blob(), BlobId::from_bytes(&[1; 20]));
        assert_eq!(encode(&tree), sample("sub"));
    }

    #[test]
    fn damage_is_refused_or_harmless() {
        for name in ["..", ".git", "a/b", ""] {
            assert!(decode(&sample(name)).is_none(), "{name}");
        }
        let bytes = sample("sub");
        for at in 0..bytes.len() {
            assert!(decode(&bytes[..at]).is_none());
            let mut damaged = bytes.clone();
            damaged[at] ^= 0xff;
            assert!(decode(&damaged).is_none_or(|tree| tree.folder.file_count() <= 2));
        }
    }
}

//! The files that take part in the reference graph, and the fingerprint of all that it depends on.

use bstr::ByteSlice;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::symbol::hash;
use crate::facts::words;
use crate::index::Catalog;
use crate::source::{FileId, Role, file_name, folder};

/// Raise it when anything changes the graph or the ranks of the same facts.
const VERSION: u32 = 4;

/// Parsed files of code, in the order of their paths.
pub(super) struct Nodes {
    pub(super) all: Vec<FileNode>,
    pub(super) fingerprint: [u8; 32],
}

pub(super) struct FileNode {
    pub(super) file: FileId,
    /// Covers its path, family and role: all that other files' edges know of it but its symbols.
    pub(super) identity: u64,
    pub(super) digest: u64,
    pub(super) role: Role,
    pub(super) family: u32,
    /// Hashes of its folder's path, its folder's name, and its own name up to the first dot.
    pub(super) place: u32,
    pub(super) folder: u32,
    pub(super) stem: u32,
}

impl Nodes {
    pub(super) fn of(catalog: &Catalog<'_>) -> Self {
        let snapshot = catalog.snapshot();
        let summaries: Vec<_> =
            snapshot.ids().filter_map(|file| Some((file, catalog.summary(file)?))).collect();
        let all: Vec<FileNode> = summaries
            .into_par_iter()
            .filter(|(_, summary)| summary.parsed && !summary.binary && summary.language.is_code())
            .map(|(file, summary)| {
                let path = snapshot.path(file);
                let role = if summary.generated { Role::Generated } else { Role::of(path) };
                let family = hash(summary.language.family());
                let (place, name) = (folder(path), file_name(path));
                FileNode {
                    file,
                    identity: xxh3_64_with_seed(path, u64::from(family) << 8 | role as u64),
                    digest: summary.digest,
                    role,
                    family,
                    place: hash(place),
                    folder: hash(file_name(place)),
                    stem: hash(name.split_str(".").next().unwrap_or(name)),
                }
            })
            .collect();
        let mut bytes = [VERSION, words::VERSION].map(u32::to_le_bytes).concat();
        for node in &all {
            bytes.extend(node.identity.to_le_bytes());
            bytes.extend(node.digest.to_le_bytes());
        }
        Self { all, fingerprint: blake3::hash(&bytes).into() }
    }

    pub(super) fn find(&self, file: FileId) -> Option<usize> {
        self.all.binary_search_by_key(&file, |node| node.file).ok()
    }

    /// How many edges a file keeps, which bounds the graph of a very large tree.
    pub(super) fn most_edges(&self) -> usize {
        if self.all.len() > 16_000 { 128 } else { 2048 }
    }

    /// Where a graph to patch is kept. It is named by the least of the files' identities, which two
    /// snapshots share about as often as they share any one file: so branches and worktrees meet in
    /// one slot, and unrelated roots do not.
    pub(super) fn slot(&self) -> String {
        let least = self.all.iter().map(|node| node.identity).min().unwrap_or(0);
        let name = format!("{VERSION} {} {} {least}", words::VERSION, self.most_edges());
        format!("graph/{:016x}", xxh3_64(name.as_bytes()))
    }
}

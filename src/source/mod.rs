//! Snapshots, blobs, text decoding and path confinement: all of gix, and all reading of users' files.
//! Knows nothing of parsers, the store or budgets.

mod bounds;
mod ciphers;
mod codec;
mod content;
mod decode;
mod dependencies;
mod disk;
mod file;
mod filter;
mod folder;
mod glob;
pub(crate) mod history;
mod ids;
mod lfs;
mod locate;
mod manifest;
mod paths;
mod patterns;
mod range_form;
mod repository;
mod revisions;
mod role;
mod snapshot;
mod staging;
mod text;
mod tree_object;
mod tree_walk;
mod withholding;
mod workspace;
mod worktree;

pub(crate) use content::Content;
pub(crate) use decode::{DECODER_VERSION, Encoding, TextStream};
pub(crate) use dependencies::{Cache, caches};
pub(crate) use disk::Series;
pub(crate) use file::{File, MAX_WHOLE_FILE};
pub(crate) use filter::PathFilter;
pub(crate) use folder::NonFile;
pub(crate) use glob::Glob;
pub(crate) use ids::{BlobId, CommitId, Etag, FileId, Revision, Staged};
pub(crate) use lfs::LfsPointer;
pub(crate) use locate::Located;
pub(crate) use paths::{
    display_path, file_name, file_url_path, folder, holds_home, home, lies_in,
    resolve as resolve_path,
};
pub(crate) use patterns::Ignored;
pub(crate) use range_form::RangeForm;
pub(crate) use role::{Role, is_lockfile};
pub(crate) use snapshot::Snapshot;
pub(crate) use staging::{Caveat, UNMERGED, differs};
pub(crate) use text::{LINE_LIMIT, Text};
pub(crate) use withholding::withholding_reason;
pub(crate) use workspace::{Access, Workspace};

/// Somewhere to keep manifests and stat caches between runs. It may forget anything.
pub(crate) trait Memo: Sync {
    fn recall(&self, key: &[u8]) -> Option<Vec<u8>>;
    fn remember(&self, key: &[u8], value: &[u8]);
}

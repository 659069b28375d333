//! Decides which folders the server reads: `--root`, else `CLAUDE_PROJECT_DIR`, else the client's
//! roots, else the current folder.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rmcp::{Peer, RoleServer};
use tokio::sync::Mutex;

use crate::source::{Access, file_url_path};

/// How long a client that offers roots gets to list them.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Roots {
    given: Access,
    /// Held while the client is asked, so that calls meanwhile wait for the one reply.
    settled: Mutex<Option<Access>>,
    discovered: AtomicBool,
}

impl Roots {
    pub(super) fn new(given: Access) -> Self {
        Self { given, settled: Mutex::default(), discovered: AtomicBool::new(false) }
    }

    pub(super) async fn access(&self, peer: &Peer<RoleServer>) -> Access {
        let mut settled = self.settled.lock().await;
        match &*settled {
            Some(access) => access.clone(),
            None => settled.insert(self.settle(peer).await).clone(),
        }
    }

    /// The revision that opens with `server/discover` has no roots to ask for.
    pub(super) fn note_discovery(&self) {
        self.discovered.store(true, Relaxed);
    }

    pub(super) async fn forget(&self) {
        *self.settled.lock().await = None;
    }

    async fn settle(&self, peer: &Peer<RoleServer>) -> Access {
        let mut access = self.given.clone();
        if !access.roots.is_empty() {
            return access;
        }
        let project = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
        let folders = match project {
            Some(folder) => vec![access.current.join(folder)],
            None if self.discovered.load(Relaxed) => Vec::new(),
            None => offered(peer).await,
        };
        if let Some(first) = folders.first() {
            access.current = first.clone();
        }
        if folders.len() > 1 {
            access.roots = folders;
        }
        access
    }
}

#[expect(deprecated, reason = "clients of the revisions that have roots are in wide use")]
async fn offered(peer: &Peer<RoleServer>) -> Vec<PathBuf> {
    if peer.peer_info().is_none_or(|client| client.capabilities.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(reply)) = tokio::time::timeout(PATIENCE, peer.list_roots()).await else {
        return Vec::new();
    };
    let folders = reply.roots.iter().filter_map(|root| file_url_path(&root.uri));
    folders.filter(|folder| folder.is_dir()).collect()
}

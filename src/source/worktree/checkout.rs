//! What git knows of one working tree: its index, and the rules kept outside the tree. All of it is
//! read on first use, which a sweep that finds no changed folder never comes to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::index::entry::{Flags, Mode, Stage, stat::Time};
use gix::index::{Entry, State};
use rustc_hash::FxHashMap;

use crate::source::BlobId;
use crate::source::disk::{self, Moment, Stamp, Stat};
use crate::source::patterns::{self, Patterns};
use crate::source::{paths, repository};

pub(super) struct Checkout {
    /// One stamp for all the files in `inputs`.
    pub(super) stamp: Stamp,
    pub(super) case: Case,
    top: PathBuf,
    hash: gix::hash::Kind,
    inputs: Inputs,
    index: OnceLock<Option<Index>>,
    rules: OnceLock<Rules>,
}

/// The files outside the tree that bear on its listing. They need not exist.
#[derive(Default)]
struct Inputs {
    index: Option<PathBuf>,
    excludes: Vec<PathBuf>,
    attributes: Vec<PathBuf>,
    settings: Vec<PathBuf>,
}

struct Index {
    state: State,
    written: Moment,
}

#[derive(Default)]
pub(super) struct Rules {
    pub(super) ignored: Patterns,
    pub(super) converted: Patterns,
    pub(super) macros: Vec<String>,
}

/// A name that git's index has in some folder.
pub(super) struct Tracked<'a> {
    pub(super) name: &'a [u8],
    pub(super) is_folder: bool,
    /// The file's entries, or all those below the folder.
    entries: &'a [Entry],
    written: Moment,
}

/// The checkouts met so far, by their top folders.
#[derive(Default)]
pub(super) struct Checkouts(Mutex<FxHashMap<PathBuf, Arc<Checkout>>>);

impl Checkouts {
    pub(super) fn at(&self, top: &Path) -> Arc<Checkout> {
        let known = self.lock().get(top).cloned();
        known.unwrap_or_else(|| {
            let checkout = Arc::new(Checkout::open(top));
            self.lock().insert(top.to_owned(), Arc::clone(&checkout));
            checkout
        })
    }

    /// Forgets those whose inputs may have changed, and tells whether all were current.
    pub(super) fn drop_stale(&self) -> bool {
        let mut checkouts = self.lock();
        let (before, now) = (checkouts.len(), Moment::now());
        checkouts.retain(|_, checkout| checkout.is_current(now));
        checkouts.len() == before
    }

    pub(super) fn are_current(&self) -> bool {
        let now = Moment::now();
        self.lock().values().all(|checkout| checkout.is_current(now))
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Arc<Checkout>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Checkout {
    /// A `.git` that is broken, or still being made, tracks nothing until it changes.
    fn open(top: &Path) -> Self {
        let (now, dot_git) = (Moment::now(), top.join(".git"));
        let git = repository::open(&dot_git).ok().map(|git| git.to_thread_local());
        let mut inputs = git.as_ref().map(|git| Inputs::of(git, top)).unwrap_or_default();
        // A `.git` folder changes with every command, whereas a `.git` file only says where to look.
        if git.is_none() || dot_git.is_file() {
            inputs.settings.push(dot_git);
        }
        let folds = git.as_ref().is_some_and(|git| {
            matches!(git.config_snapshot().boolean("core.ignoreCase"), Some(true))
        });
        Self {
            stamp: inputs.stamp(now),
            case: if folds { Case::Fold } else { Case::Sensitive },
            top: top.to_owned(),
            hash: git.map_or(gix::hash::Kind::Sha1, |git| git.object_hash()),
            inputs,
            index: OnceLock::new(),
            rules: OnceLock::new(),
        }
    }

    fn is_current(&self, now: Moment) -> bool {
        self.stamp.vouches_for(self.inputs.stamp(now))
    }

    pub(super) fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| {
            let read =
                |path: &PathBuf| disk::read(&paths::resolve(path), 0).ok().map(|(bytes, _)| bytes);
            let mut attributes: Vec<_> = self.inputs.attributes.iter().filter_map(read).collect();
            attributes
                .extend(disk::read(&self.top.join(".gitattributes"), 0).map(|(bytes, _)| bytes));
            let mut rules =
                Rules { macros: patterns::converting_macros(&attributes), ..Rules::default() };
            for file in &attributes {
                rules.converted.add_conversions(file, &rules.macros);
            }
            for file in self.inputs.excludes.iter().filter_map(read) {
                rules.ignored.add_ignores(&file);
            }
            rules
        })
    }

    /// Whether there is an index that cannot be read.
    pub(super) fn index_is_damaged(&self) -> bool {
        self.index().is_none() && self.inputs.index.as_ref().is_some_and(|path| path.exists())
    }

    /// Whether the index holds this file's text, which it does not after `git add -N`.
    pub(super) fn has(&self, path: &[u8]) -> bool {
        let Some(Index { state, .. }) = self.index() else { return false };
        let entries = &state.entries()[state.entry_range(path.as_bstr()).unwrap_or_default()];
        entries.iter().any(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD))
    }

    pub(super) fn has_submodule(&self, path: &[u8]) -> bool {
        let entry = self.index().and_then(|index| index.state.entry_by_path(path.as_bstr()));
        entry.is_some_and(|entry| entry.mode == Mode::COMMIT)
    }

    /// What the index has directly in a folder, by name. `prefix` is empty or ends in `/`.
    pub(super) fn tracked_in(&self, prefix: &[u8]) -> Vec<Tracked<'_>> {
        let Some(Index { state, written }) = self.index() else { return Vec::new() };
        let path = |entry: &Entry| entry.path(state).as_bytes();
        let all = state.entries();
        let mut rest = &all[all.partition_point(|entry| path(entry) < prefix)..];
        let mut tracked = Vec::new();
        while let Some(first) = rest.first().map(path).filter(|first| first.starts_with(prefix)) {
            let below = &first[prefix.len()..];
            let slash = below.find_byte(b'/');
            let count = match slash {
                Some(at) => rest
                    .partition_point(|entry| path(entry).starts_with(&first[..=prefix.len() + at])),
                None => rest.iter().take_while(|entry| path(entry) == first).count(),
            };
            let entries;
            (entries, rest) = rest.split_at(count.max(1));
            let name = &below[..slash.unwrap_or(below.len())];
            tracked.push(Tracked { name, is_folder: slash.is_some(), entries, written: *written });
        }
        tracked.sort_by_key(|tracked| tracked.name);
        tracked
    }

    fn index(&self) -> Option<&Index> {
        let load = || {
            let path = self.inputs.index.as_ref()?;
            // Taken first: should the index be replaced meanwhile, an earlier time trusts less.
            let written =
                disk::stat(path).ok().filter(|stat| stat.kind == disk::Kind::File)?.modified;
            let read = || gix::index::File::at(path, self.hash, true, Default::default()).ok();
            let file = std::panic::catch_unwind(read).ok()??;
            Some(Index { state: file.into(), written })
        };
        self.index.get_or_init(load).as_ref()
    }
}

impl Inputs {
    fn of(git: &gix::Repository, top: &Path) -> Self {
        let (git_dir, common_dir) = (top.join(git.git_dir()), top.join(git.common_dir()));
        let home = std::env::home_dir();
        let xdg = std::env::var_os("XDG_CONFIG_HOME")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from);
        let xdg =
            xdg.or_else(|| Some(home.as_ref()?.join(".config"))).map(|config| config.join("git"));
        let in_xdg = |name| xdg.as_ref().map(|folder| folder.join(name));
        let rule_files = |key, global, local| {
            let global = repository::configured_path(git, key).or_else(|| in_xdg(global));
            global.map(|file| top.join(file)).into_iter().chain([common_dir.join(local)]).collect()
        };
        let config = git.config_snapshot();
        let loaded = config.plumbing().sections().filter_map(|section| section.meta().path.clone());
        let mut settings: Vec<_> = loaded.chain([common_dir.join("config")]).collect();
        settings
            .extend(in_xdg("config").into_iter().chain(home.map(|home| home.join(".gitconfig"))));
        settings.sort();
        settings.dedup();
        Self {
            index: Some(git_dir.join("index")),
            excludes: rule_files("core.excludesFile", "ignore", "info/exclude"),
            attributes: rule_files("core.attributesFile", "attributes", "info/attributes"),
            settings,
        }
    }

    fn stamp(&self, now: Moment) -> Stamp {
        let all =
            self.index.iter().chain(&self.excludes).chain(&self.attributes).chain(&self.settings);
        all.fold(Stamp::NOTHING, |stamp, path| stamp.and(Stamp::at(path, now)))
    }
}

impl Tracked<'_> {
    pub(super) fn is_submodule(&self) -> bool {
        !self.is_folder && self.entries[0].mode == Mode::COMMIT
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.entries.iter().all(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
    }

    pub(super) fn blob(&self) -> BlobId {
        BlobId(self.entries[0].id)
    }

    pub(super) fn is_clean(&self, stat: &Stat) -> bool {
        is_as_staged(&self.entries[0], stat, self.written)
    }
}

/// Whether the file is the very one that git hashed for this entry of the index. Stricter than git,
/// which may overlook nanoseconds and the change time.
pub(in crate::source) fn is_as_staged(entry: &Entry, stat: &Stat, index_written: Moment) -> bool {
    let moment = |time: Time| Moment::from_parts(time.secs.into(), time.nsecs.into());
    let same_inode =
        moment(entry.stat.ctime) == stat.changed && entry.stat.ino == stat.inode as u32;
    entry.stage() == Stage::Unconflicted
        && !entry.flags.contains(Flags::INTENT_TO_ADD)
        && entry.stat.size == stat.size as u32
        // Git marks an entry that it has come to doubt by a size of zero.
        && (entry.stat.size > 0 || entry.id.is_empty_blob())
        && moment(entry.stat.mtime) == stat.modified
        && (same_inode || cfg!(not(unix)))
        && stat.changed < index_written
}

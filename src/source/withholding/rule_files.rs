//! Finds and reads the files in which users hide paths from agents. Judges no path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs};

use bstr::ByteSlice;
use gix::ObjectId;
use rayon::prelude::*;

use super::claude::DenyRules;
use super::rule_set::{Reason, RuleSet, Rules};
use crate::source::bounds::Bounds;
use crate::source::disk::{self, Kind, Moment, Stamp};
use crate::source::paths;
use crate::source::repository::Repository;

// The files that give a folder rules of its own, by their paths from it.
const IGNORE_FILES: [&str; 3] = [".cursorignore", ".geminiignore", ".aiexclude"];
const SETTINGS_FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];
const LARGEST_FILE: u64 = 4 << 20;

const MANAGED_FOLDER: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

/// Gives the text of the rule file at an absolute path, if there is one.
type ReadText<'a> = &'a dyn Fn(&Path) -> Result<Option<String>, Reason>;

/// Whether a folder with an entry of this name may have rules of its own.
pub(in crate::source) fn is_rule_name(name: &[u8]) -> bool {
    let mut files = IGNORE_FILES.iter().chain(&SETTINGS_FILES);
    name.starts_with(b".") && files.any(|&file| paths::lies_in(file.into(), name.into()))
}

/// A file that cannot be read or parsed withholds all that it could bear on, with that as the reason.
pub(super) struct RuleFiles {
    bounds: Bounds,
    /// The roots and every folder above them. Their rules may name any path.
    around_roots: BTreeSet<PathBuf>,
    linked_worktrees: OnceLock<Vec<PathBuf>>,
    personal: OnceLock<Result<Vec<Personal>, Reason>>,
    everywhere: OnceLock<Result<Rules, Reason>>,
    /// Every path that was looked for, with its stamp from before it was read.
    consulted: Mutex<Vec<(PathBuf, Stamp)>>,
}

/// Settings of the user or of an administrator, which hold in every project.
struct Personal {
    folder: PathBuf,
    rules: DenyRules,
}

impl RuleFiles {
    pub(super) fn new(bounds: &Bounds) -> Self {
        let around_roots = bounds.projects().flat_map(Path::ancestors).map(Path::to_owned);
        Self {
            bounds: bounds.clone(),
            around_roots: around_roots.collect(),
            linked_worktrees: OnceLock::new(),
            personal: OnceLock::new(),
            everywhere: OnceLock::new(),
            consulted: Mutex::default(),
        }
    }

    /// The rules that every path is judged by.
    pub(super) fn everywhere(&self) -> Result<Rules, Reason> {
        let read = || {
            let mut sets = Vec::new();
            for Personal { folder, rules } in self.personal()? {
                sets.extend(rules.anchored(folder).map_err(|cause| broken(&rules.file, &cause))?);
            }
            for folder in &self.around_roots {
                sets.extend(self.read_folder(folder)?);
            }
            Ok(Rules::default().with(sets))
        };
        self.everywhere.get_or_init(read).clone()
    }

    /// The rules that begin in this folder, unless `everywhere` has them.
    pub(super) fn in_folder(&self, folder: &Path) -> Result<Vec<RuleSet>, Reason> {
        if self.around_roots.contains(folder) { Ok(Vec::new()) } else { self.read_folder(folder) }
    }

    /// The rules that a commit has in this folder, in files that are not on disk. `find` gives the
    /// blob at a path below the folder.
    pub(super) fn in_commit(
        &self,
        repository: &Repository,
        folder: &Path,
        find: &dyn Fn(&[u8]) -> Option<ObjectId>,
    ) -> Result<Vec<RuleSet>, Reason> {
        // Nearly every folder has none, which is quicker to tell than to spell out their paths.
        if IGNORE_FILES.iter().chain(&SETTINGS_FILES).all(|name| find(name.as_bytes()).is_none()) {
            return Ok(Vec::new());
        }
        let read = |path: &Path| -> Result<Option<String>, Reason> {
            let name = paths::to_bytes(path.strip_prefix(folder).unwrap_or(path));
            let Some(blob) = find(name.as_slice()) else { return Ok(None) };
            if path.is_file() {
                return Ok(None);
            }
            match repository.bytes(blob, name.as_bstr()) {
                Ok(bytes) if bytes.len() as u64 > LARGEST_FILE => {
                    Err(broken(&self.label(path), "it is over 4 MiB"))
                }
                Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
                Err(_) => Err(broken(&self.label(path), "the commit's copy cannot be read")),
            }
        };
        self.project_rules(folder, folder, &read)
    }

    /// For a folder below the top of a linked worktree, the same folder in the main one.
    pub(super) fn in_main_worktree(&self, folder: &Path) -> Option<PathBuf> {
        let tops = self.linked_worktrees.get_or_init(|| self.bounds.linked_worktrees());
        let top =
            tops.iter().filter(|top| folder.starts_with(top) && top.as_path() != folder).max()?;
        Some(self.bounds.main_worktree()?.join(folder.strip_prefix(top).ok()?))
    }

    /// Whether reading the rules again would find what it found.
    pub(super) fn are_current(&self) -> bool {
        let now = Moment::now();
        let is_current = |(path, stamp): &(PathBuf, Stamp)| stamp.vouches_for(Stamp::at(path, now));
        // No lock is held while the pool works: its threads may be asking the same for another call.
        let consulted = self.consulted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if consulted.len() < 1000 {
            consulted.iter().all(is_current)
        } else {
            consulted.par_iter().all(is_current)
        }
    }

    fn read_folder(&self, folder: &Path) -> Result<Vec<RuleSet>, Reason> {
        let mut sets = self.read_project_rules(folder, folder)?;
        // A repository of dotfiles is no project.
        if paths::holds_home(folder) {
            return Ok(sets);
        }
        let dot_git = disk::stat(&folder.join(".git")).ok().map(|stat| stat.kind);
        // A linked worktree has the same secrets as the main one, but not its untracked or newer rules.
        if let (Some(Kind::File), Some(main)) = (dot_git, self.bounds.main_worktree()) {
            sets.extend(self.read_project_rules(main, folder)?);
        }
        if let Some(twin) = self.in_main_worktree(folder) {
            sets.extend(self.read_project_rules(&twin, folder)?);
        }
        // An agent may have been started in any of these.
        if dot_git.is_some() || self.bounds.projects().any(|project| project == folder) {
            for Personal { rules, .. } in self.personal()? {
                sets.extend(rules.relative(folder).map_err(|cause| broken(&rules.file, &cause))?);
            }
        }
        Ok(sets)
    }

    /// The rules in the files of one folder, with their patterns starting from `anchor`.
    fn read_project_rules(&self, folder: &Path, anchor: &Path) -> Result<Vec<RuleSet>, Reason> {
        self.project_rules(folder, anchor, &|path: &Path| self.read(path))
    }

    fn project_rules(
        &self,
        folder: &Path,
        anchor: &Path,
        read: ReadText<'_>,
    ) -> Result<Vec<RuleSet>, Reason> {
        let mut sets = Vec::new();
        for name in IGNORE_FILES {
            sets.extend(self.read_ignore_file(&folder.join(name), anchor, read)?);
        }
        // What lies in `~/.claude` is personal.
        if paths::holds_home(folder) {
            return Ok(sets);
        }
        for name in SETTINGS_FILES {
            if let Some(rules) = self.read_settings(&folder.join(name), read)? {
                sets.extend(rules.anchored(anchor).map_err(|cause| broken(&rules.file, &cause))?);
                sets.extend(rules.relative(anchor).map_err(|cause| broken(&rules.file, &cause))?);
            }
        }
        Ok(sets)
    }

    fn personal(&self) -> Result<&[Personal], Reason> {
        let read = || {
            let mut personal = Vec::new();
            for file in self.personal_files() {
                if let Some(rules) = self.read_settings(&file, &|path: &Path| self.read(path))? {
                    let folder = file.parent().unwrap_or(&file).to_owned();
                    personal.push(Personal { folder, rules });
                }
            }
            Ok(personal)
        };
        self.personal.get_or_init(read).as_deref().map_err(Reason::clone)
    }

    fn personal_files(&self) -> Vec<PathBuf> {
        // Unit tests run in the developer's own environment.
        if cfg!(test) {
            return Vec::new();
        }
        let configured = env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
        let usual = env::home_dir().map(|home| home.join(".claude"));
        let folders = configured.into_iter().chain(usual).filter(|folder| folder.is_absolute());
        let mut files: Vec<_> = folders.map(|folder| folder.join("settings.json")).collect();
        files.push(Path::new(MANAGED_FOLDER).join("managed-settings.json"));
        let drop_ins = Path::new(MANAGED_FOLDER).join("managed-settings.d");
        self.consult(&drop_ins);
        let entries = fs::read_dir(drop_ins).into_iter().flatten().flatten();
        let drop_ins: BTreeSet<_> = entries.map(|entry| entry.path()).collect();
        files.extend(drop_ins.into_iter().filter(|file| file.extension() == Some("json".as_ref())));
        files
    }

    fn read_settings(&self, path: &Path, read: ReadText<'_>) -> Result<Option<DenyRules>, Reason> {
        let Some(text) = read(path)? else { return Ok(None) };
        let file = self.label(path);
        DenyRules::parse(file.clone(), &text).map(Some).map_err(|cause| broken(&file, &cause))
    }

    fn read_ignore_file(
        &self,
        path: &Path,
        anchor: &Path,
        read: ReadText<'_>,
    ) -> Result<Option<RuleSet>, Reason> {
        let Some(text) = read(path)? else { return Ok(None) };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // Gemini Code Assist takes an empty file to hide the whole folder.
        let text = if path.ends_with(".aiexclude") && text.trim().is_empty() { "*" } else { &text };
        let (mut set, file) = (RuleSet::new(anchor), self.label(path));
        for (pattern, line, _) in gix::ignore::parse(text.as_bytes(), false) {
            let rule = pattern.to_string();
            // The line is not quoted, since the file may be a link to one that is itself secret.
            set.add(pattern, &rule, &file)
                .map_err(|fault| broken(&file, &format!("line {line} {fault}")))?;
        }
        Ok(Some(set))
    }

    /// Follows symlinks, since dotfiles are often kept that way.
    fn read(&self, path: &Path) -> Result<Option<String>, Reason> {
        if self.consult(path) == Stamp::NOTHING {
            return Ok(None);
        }
        let size = match disk::stat(path) {
            Ok(stat) if stat.kind == Kind::File => stat.size,
            _ => return Ok(None),
        };
        if size > LARGEST_FILE {
            return Err(broken(&self.label(path), "it is over 4 MiB"));
        }
        match disk::read(&paths::resolve(path), size) {
            Ok((bytes, _)) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
            Err(error) => Err(broken(&self.label(path), &disk::reason(&error))),
        }
    }

    fn consult(&self, path: &Path) -> Stamp {
        let stamp = Stamp::at(path, Moment::now());
        self.consulted.lock().unwrap_or_else(PoisonError::into_inner).push((path.into(), stamp));
        stamp
    }

    fn label(&self, path: &Path) -> String {
        paths::display_native(path.strip_prefix(&self.bounds.root).unwrap_or(path))
    }
}

fn broken(file: &str, cause: &str) -> Reason {
    format!("withheld until the rules in {file} are mended ({cause})").into()
}

//! What a language is told of an import, and how it says where that may lead. Paths use `/` and
//! start at the root.

pub(crate) struct ImportSite<'a> {
    /// The importing file.
    pub(crate) from: &'a str,
    pub(crate) module: &'a str,
    /// The snapshot's files that are named in `Language::module_files`, by path.
    pub(crate) module_files: &'a [ModuleFile],
}

pub(crate) struct ModuleFile {
    pub(crate) path: String,
    pub(crate) text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Candidate {
    File(String),
    /// The files directly in this folder.
    Folder(String),
    /// The file whose path ends so, at a `/`; of several, the nearest.
    FileEnding(String),
    /// The same, unless the folder above that ending holds a file of the second name.
    FileEndingOutside(String, &'static str),
    /// The files directly in every folder whose path ends so.
    FolderEnding(String),
}

impl ImportSite<'_> {
    pub(crate) fn folder(&self) -> &str {
        folder_of(self.from)
    }

    /// The file's name, up to its first dot.
    pub(crate) fn stem(&self) -> &str {
        self.from.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
    }

    /// The last part of `folder`.
    pub(crate) fn folder_name(&self) -> &str {
        self.folder().rsplit('/').next().unwrap_or_default()
    }

    /// The module files in the importing file's folder and above it, nearest first.
    pub(crate) fn module_files_above(&self) -> Vec<&ModuleFile> {
        let is_above = |file: &&ModuleFile| match file.folder() {
            "" => true,
            folder => self.from.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')),
        };
        let mut above: Vec<_> = self.module_files.iter().filter(is_above).collect();
        above.sort_by_key(|file| std::cmp::Reverse(file.folder().len()));
        above
    }
}

impl ModuleFile {
    pub(crate) fn folder(&self) -> &str {
        folder_of(&self.path)
    }
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The path that `relative` names from `folder`, with `.` and `..` worked out.
pub(crate) fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> =
        if folder.is_empty() { Vec::new() } else { folder.split('/').collect() };
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// For languages whose folders repeat their packages: `a.b.C` is `a/b/C.EXTENSION`, or a folder.
pub(super) fn by_package_folders(site: &ImportSite<'_>, extension: &str) -> Vec<Candidate> {
    let path = site.module.replace(['.', '\\'], "/");
    vec![Candidate::FileEnding(format!("{path}.{extension}")), Candidate::FolderEnding(path)]
}

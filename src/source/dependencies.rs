//! Where package managers and toolchains keep the source of dependencies. Each place is as narrow as
//! it can be, since credentials often lie one folder up.

use std::env;
use std::path::{Path, PathBuf};

use super::paths;

const IN_HOME: &[&str] = &[
    ".cargo/registry/src",
    ".cargo/git/checkouts",
    ".rustup/toolchains",
    "go/pkg/mod",
    ".m2/repository",
    ".gradle/caches/modules-2",
    ".cache/org.swift.swiftpm",
    "Library/Caches/org.swift.swiftpm",
];

const BY_VARIABLE: &[(&str, &str)] = &[
    ("CARGO_HOME", "registry/src"),
    ("CARGO_HOME", "git/checkouts"),
    ("RUSTUP_HOME", "toolchains"),
    ("GOMODCACHE", ""),
    ("GOPATH", "pkg/mod"),
    ("GOROOT", "src"),
    ("GRADLE_USER_HOME", "caches/modules-2"),
];

const SYSTEM: &[&str] = &[
    "/usr/include",
    "/usr/local/include",
    "/usr/lib/gcc",
    "/usr/local/go/src",
    "/Library/Developer/CommandLineTools/SDKs",
    "/Applications/Xcode.app/Contents/Developer/Platforms",
];

/// These lie wherever an environment or a build folder does.
const ANYWHERE: &[&str] = &["site-packages", "dist-packages", "SourcePackages/checkouts"];

/// The dependency cache that holds this resolved path.
pub(super) fn cache_of(path: &Path) -> Option<PathBuf> {
    let by_name = path.ancestors().find(|folder| ANYWHERE.iter().any(|end| folder.ends_with(end)));
    let home = env::home_dir();
    let in_home = home.iter().flat_map(|home| IN_HOME.iter().map(move |below| home.join(below)));
    let by_variable = BY_VARIABLE.iter().flat_map(|(variable, below)| {
        let value = env::var_os(variable).unwrap_or_default();
        env::split_paths(&value).map(|folder| folder.join(below)).collect::<Vec<_>>()
    });
    by_name.map(Path::to_owned).or_else(|| {
        in_home
            .chain(by_variable)
            .chain(SYSTEM.iter().map(PathBuf::from))
            .filter(|cache| cache.is_absolute())
            .map(|cache| paths::resolve(&cache))
            .find(|cache| path.starts_with(cache))
    })
}

/// A package manager's store of source, with a folder for each version of each package.
#[derive(Clone, Copy)]
pub(crate) enum Cache {
    Cargo,
    Go,
}

/// The folders that hold a cache's packages, as its own tool would choose them.
pub(crate) fn caches(cache: Cache) -> Vec<PathBuf> {
    let named =
        |variable| env::split_paths(&env::var_os(variable)?).find(|path| path.is_absolute());
    let in_home = |below| Some(env::home_dir()?.join(below));
    match cache {
        Cache::Go => {
            let in_go_path = || Some(named("GOPATH").or_else(|| in_home("go"))?.join("pkg/mod"));
            Vec::from_iter(named("GOMODCACHE").or_else(in_go_path))
        }
        Cache::Cargo => {
            let home = named("CARGO_HOME").or_else(|| in_home(".cargo"));
            let registries = home.and_then(|home| home.join("registry/src").read_dir().ok());
            let mut folders: Vec<_> =
                registries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            folders.sort();
            folders
        }
    }
}

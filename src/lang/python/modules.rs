//! Maps an import to its file, and tells a library by the standard list and the declared dependencies.

use std::collections::BTreeSet;

use toml_edit::{DocumentMut, Item};

use crate::lang::descriptor::lists;
use crate::lang::modules::{Candidate, ImportSite, Manifest, Manifests, join};

const ENDINGS: [&str; 6] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx", ".pxd"];

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let dotted = site.module.trim_start_matches('.');
    let (dots, path) = (site.module.len() - dotted.len(), dotted.replace('.', "/"));
    let beside = |relative: &str| {
        let stem = join(site.folder(), relative);
        // At the root, a package has no name to put before its `__init__.py`.
        let file = |ending: &str| match ending.strip_prefix('/') {
            Some(name) => join(&stem, name),
            None => format!("{stem}{ending}"),
        };
        ENDINGS.map(file).map(Candidate::File)
    };
    if dots > 0 {
        return beside(&format!("{}{path}", "../".repeat(dots - 1))).into();
    }
    // A root is any folder that is no package, as `src` is. So `import json` never means the
    // json.py inside a package.
    let below_a_root =
        |ending| Candidate::FileEndingOutside(format!("{path}{ending}"), "__init__.py");
    let mut candidates = Vec::from(ENDINGS.map(below_a_root));
    // A script's own folder is a root too, even if it is a package.
    if !is_library(site) {
        candidates.extend(beside(&path));
    }
    candidates
}

pub(super) fn is_library(site: &ImportSite<'_>) -> bool {
    let package = site.module.split('.').next().unwrap_or_default();
    lists(STANDARD, package) || site.manifests.parsed(parse).contains(&package.to_lowercase())
}

/// The names under which the declared dependencies are likely to be imported.
fn parse(manifests: &Manifests) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for requirement in manifests.files.iter().flat_map(requirements) {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let name = requirement.trim().split(|c| !is_in_name(c)).next().unwrap_or_default();
        let name = name.to_lowercase().replace(['-', '.'], "_");
        // `python-dotenv` is `dotenv`, and `PyYAML` is `yaml`.
        let short = name.strip_prefix("python_").or(name.strip_prefix("py")).map(str::to_owned);
        names.extend(short.into_iter().chain([name]).filter(|name| !name.is_empty()));
    }
    names
}

fn requirements(file: &Manifest) -> Vec<String> {
    if file.path.ends_with(".txt") {
        return file.text.lines().map(str::to_owned).collect();
    }
    let mut found = Vec::new();
    if let Ok(document) = file.text.parse::<DocumentMut>() {
        gather(document.as_item(), false, &mut found);
    }
    found
}

/// Dependencies are a list of requirements, lists of them by group, or a table by name.
fn gather(item: &Item, in_dependencies: bool, found: &mut Vec<String>) {
    if in_dependencies && let Some(list) = item.as_array() {
        found.extend(list.iter().filter_map(|entry| entry.as_str()).map(str::to_owned));
    }
    for (key, inner) in item.as_table_like().into_iter().flat_map(|table| table.iter()) {
        if in_dependencies && !inner.is_array() {
            found.push(key.to_owned());
        } else {
            let is_pipfile_table = key.ends_with("packages") && inner.is_table();
            gather(inner, in_dependencies || key.contains("dependenc") || is_pipfile_table, found);
        }
    }
}

const STANDARD: &str = "__future__ _thread abc aifc annotationlib antigravity argparse array ast asynchat \
    asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2 cProfile \
    calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall \
    compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes \
    curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings \
    ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib \
    functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq \
    hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json \
    keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes \
    mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path \
    numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes \
    pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd \
    py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib \
    resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal \
    site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys \
    sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading \
    time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle \
    turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref \
    webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib \
    zoneinfo";

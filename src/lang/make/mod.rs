//! Makefiles.

mod scan;

use super::Language;

pub(super) static MAKE: Language = Language {
    name: "make",
    extensions: &["mk", "mak", "make"],
    file_names: &["Makefile", "makefile", "GNUmakefile", "Kbuild", "Makefile.*"],
    interpreters: &["make"],
    scanner: Some(scan::scan),
    ..Language::PLAIN
};

//! reStructuredText.

mod scan;

use super::Language;

pub(super) static RST: Language =
    Language { name: "rst", extensions: &["rst"], scanner: Some(scan::scan), ..Language::PLAIN };

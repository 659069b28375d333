//! Markdown.

mod scan;

use super::Language;

pub(super) static MARKDOWN: Language = Language {
    name: "markdown",
    extensions: &["md", "markdown", "mdx", "mdc"],
    scanner: Some(scan::scan),
    ..Language::PLAIN
};

//! CSS, SCSS and Less.

mod scan;

use super::Language;
use scan::Dialect;

pub(super) static CSS: Language = Language {
    name: "css",
    extensions: &["css", "pcss"],
    scanner: Some(|text| scan::scan(text, Dialect::Plain)),
    ..Language::PLAIN
};

pub(super) static SCSS: Language = Language {
    name: "scss",
    extensions: &["scss", "less"],
    scanner: Some(|text| scan::scan(text, Dialect::Preprocessed)),
    ..Language::PLAIN
};

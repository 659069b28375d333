//! HTML. A page with the tags of Jinja or Django is read as that template.

mod scan;

use super::Language;
use super::jinja::JINJA;

pub(super) static HTML: Language = Language {
    name: "html",
    extensions: &["html", "htm", "xhtml"],
    scanner: Some(scan::scan),
    refine: Some(|text| if text.contains("{%") && text.contains("%}") { &JINJA } else { &HTML }),
    dialects: &[&JINJA],
    ..Language::PLAIN
};

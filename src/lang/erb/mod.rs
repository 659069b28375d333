//! ERB, whose tags together are one Ruby program.

use super::Language;
use super::ruby::RUBY;
use super::scanning::{find, is_at, skip};
use super::template::Program;

pub(super) static ERB: Language = Language {
    name: "erb",
    extensions: &["erb", "rhtml"],
    file_names: &[],
    interpreters: &[],
    family: "ruby",
    template: Some(write),
    ..RUBY
};

fn write(program: &mut Program<'_>) {
    let text = program.text;
    let mut at = find(text, 0, "<%");
    while at < text.len() {
        let mut end = find(text, at + 2, "%>");
        if is_at(text, at, "<%%") {
            end = at + 1;
        } else if is_at(text, at, "<%#") {
            program.stand_in(at..end + 2, "#").glue("\n");
        } else {
            let start = skip(text, at + 2, |byte| matches!(byte, b'=' | b'-'));
            program.code(start..end - usize::from(text[..end].ends_with('-'))).glue("\n");
        }
        at = find(text, end + 2, "<%");
    }
    program.leave_browser_code_unread();
}

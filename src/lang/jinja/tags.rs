//! Finds `{{ … }}`, `{% … %}` and `{# … #}`, and writes blocks and macros as definitions.

use std::ops::Range;

use super::expressions;
use crate::lang::descriptor::lists;
use crate::lang::scanning::{after, find, skip, word_end};
use crate::lang::template::Program;

/// The tags that the engines bring. Any other is a function of the application's.
const BUILT_IN: &str = "apply autoescape blocktrans blocktranslate break call continue csrf_token cycle \
    debug do elif else elseif embed empty extends filter firstof for if ifchanged include now plural \
    pluralize regroup set spaceless static templatetag trans translate url use widthratio with";

/// How deep blocks and macros are listed.
const MAX_DEPTH: usize = 64;

pub(super) fn write(program: &mut Program<'_>) {
    let text = program.text;
    let mut writer = JinjaWriter { program, ends: Vec::new() };
    let mut at = find(text, 0, "{");
    while at < text.len() {
        let end = match text.as_bytes().get(at + 1) {
            Some(b'{') => {
                let end = find(text, at + 2, "}}");
                expressions::write(writer.program, at + 2..end);
                end
            }
            Some(b'%') => writer.tag(at..after(text, at + 2, "%}")),
            Some(b'#') => writer.comment(at..after(text, at + 2, "#}")),
            _ => at + 1,
        };
        at = find(text, end, "{");
    }
    while !writer.ends.is_empty() {
        writer.close(0..0);
    }
    writer.program.leave_browser_code_unread();
}

struct JinjaWriter<'p, 't> {
    program: &'p mut Program<'t>,
    /// What ends each open block or macro.
    ends: Vec<&'static str>,
}

impl JinjaWriter<'_, '_> {
    /// Writes a tag, and gives the place from which to read on.
    fn tag(&mut self, tag: Range<usize>) -> usize {
        let text = self.program.text;
        let is_padding = |byte: u8| byte.is_ascii_whitespace() || b"-+~".contains(&byte);
        let start = skip(text, tag.start + 2, is_padding);
        let word = start..word_end(text, start);
        let rest = word.end..tag.end;
        match &text[word.clone()] {
            "block" => self.open(tag.clone(), rest, ["class", " extends x", "{static{\n", "}}"]),
            "macro" => self.open(tag.clone(), rest, ["function", "()", "{\n", "}"]),
            "endblock" | "endmacro" => self.close(tag.clone()),
            "comment" => {
                return self
                    .comment(tag.start..after(text, find(text, tag.end, "endcomment"), "%}"));
            }
            "raw" => return find(text, tag.end, "endraw"),
            "verbatim" => return find(text, tag.end, "endverbatim"),
            "" | "load" | "import" | "from" => {}
            name if name.starts_with("end") => {}
            name => {
                if !lists(BUILT_IN, name) {
                    self.program.stand_in(word, "x").glue("();\n");
                }
                expressions::write(self.program, rest);
            }
        }
        tag.end
    }

    fn open(
        &mut self,
        tag: Range<usize>,
        rest: Range<usize>,
        [keyword, header, body, end]: [&'static str; 4],
    ) {
        if self.ends.len() >= MAX_DEPTH {
            return self.ends.push("");
        }
        let text = self.program.text;
        let start = skip(text, rest.start, |byte| byte.is_ascii_whitespace());
        let name =
            start..skip(text, start, |byte| !byte.is_ascii_whitespace() && !b"(%".contains(&byte));
        self.program.stand_in(tag.start..start, keyword).glue(" ").stand_in(name.clone(), "x");
        self.program.stand_in(name.end..tag.end, header).glue(body);
        self.ends.push(end);
    }

    fn close(&mut self, tag: Range<usize>) {
        if let Some(end) = self.ends.pop() {
            self.program.stand_in(tag, end).glue("\n");
        }
    }

    fn comment(&mut self, range: Range<usize>) -> usize {
        self.program.stand_in(range.clone(), "/**/");
        range.end
    }
}

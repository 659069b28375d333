//! Tells whether a symbol stands unchanged in another version of its file, without parsing that.

use std::rc::Rc;
use std::sync::Arc;

use memchr::memmem;

use crate::facts::Extractor;
use crate::index::Document;
use crate::query::changes::{self, Overloads};
use crate::span::Lines;

/// A symbol as it was last parsed, which may have been in a later version of the file.
pub(super) struct Sighting {
    pub(super) excerpt: Overloads,
    name: String,
    mentions: usize,
    /// While these stand, no edit elsewhere changes the symbol's text.
    windows: Vec<Window>,
    /// Of all that `stands_in` looks for. The store remembers its verdicts under this.
    pub(super) digest: blake3::Hash,
}

/// One definition with the nearest code on either side.
#[derive(Debug)]
struct Window {
    text: String,
    starts_the_file: bool,
    ends_the_file: bool,
}

impl Sighting {
    pub(super) fn new(excerpt: Overloads) -> Option<Rc<Self>> {
        let (text, facts) = (excerpt.document.content.text()?, excerpt.document.facts.as_ref()?);
        let is_code = |&line: &u32| {
            let run = changes::bytes(text, Lines::new(line, line));
            let first = run.end - text.as_str()[run.clone()].trim_start().len();
            let comment = facts.comments.partition_point(|comment| comment.end as usize <= first);
            first < run.end
                && facts.comments.get(comment).is_none_or(|comment| comment.start as usize > first)
        };
        let window = |&id| {
            let Lines { start, end } = facts.definition(id).lines;
            let (above, below) =
                ((1..start).rev().find(is_code), (end + 1..=text.line_count()).find(is_code));
            let lines = Lines::new(above.unwrap_or(1), below.unwrap_or(text.line_count()));
            Window {
                text: text.lines(lines).to_owned(),
                starts_the_file: above.is_none(),
                ends_the_file: below.is_none(),
            }
        };
        let windows: Vec<_> = excerpt.definitions.iter().map(window).collect();
        let name = facts.name(facts.definition(excerpt.main()?).name).to_owned();
        let mentions = memmem::find_iter(text.as_str().as_bytes(), &name).count();
        let mut digest = blake3::Hasher::new_derive_key("speedread: a symbol stands in a blob, 1");
        let extractor = Extractor::for_path(excerpt.document.path.as_ref()).id();
        digest.update(format!("{extractor} {name:?} {mentions} {windows:?}").as_bytes());
        Some(Rc::new(Self { excerpt, name, mentions, windows, digest: digest.finalize() }))
    }

    /// Whether this text holds the symbol unchanged, as far as that shows without parsing. Counting
    /// its name tells that no overload came or went.
    pub(super) fn stands_in(&self, text: &[u8]) -> bool {
        let stands = |window: &Window| {
            memmem::find(text, window.text.as_bytes()).is_some_and(|at| {
                (at == 0 || (!window.starts_the_file && text[at - 1] == b'\n'))
                    && (!window.ends_the_file || at + window.text.len() == text.len())
            })
        };
        self.windows.iter().all(stands)
            && memmem::find_iter(text, &self.name).count() == self.mentions
    }

    /// The symbol in a version of the file that it stands in. Its owner may have another name there.
    pub(super) fn within(&self, document: &Arc<Document>) -> Option<Overloads> {
        let facts = document.facts.as_ref()?;
        let namesakes =
            facts.definition_ids().filter(|&id| facts.name(facts.definition(id).name) == self.name);
        let names = self.excerpt.location().map(|location| location.qualified).into_iter();
        let mut found = names
            .chain(namesakes.map(|id| facts.qualified(id)))
            .filter_map(|name| Overloads::exactly(document, &name));
        found.find(|excerpt| excerpt.texts().eq(self.excerpt.texts()))
    }
}

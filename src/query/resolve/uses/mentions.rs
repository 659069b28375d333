//! Finds where a snapshot's text spells some names as whole words, whatever was parsed.

use std::collections::BTreeMap;

use rayon::prelude::*;
use regex::bytes::RegexBuilder;

use crate::error::{Error, Result};
use crate::facts::Extractor;
use crate::index::{Catalog, MAX_PARSED, is_on_comment_line};
use crate::lang::syntax::is_word_byte;
use crate::query::resolve::files::reported;
use crate::source::{FileId, MAX_WHOLE_FILE};

/// The most files in which one name is sought. It bounds the cost of a very common name.
pub(super) const MAX_FILES: usize = 2000;

/// How many files are read before it is checked whether any name still wants more.
const FILES_AT_ONCE: usize = 1024;

/// A plain word that is quoted more often than this is a key or a label, and names no method.
const MAX_QUOTED_WORDS: usize = 20;

#[derive(Default)]
pub(super) struct Mentions {
    /// In order of path.
    pub(super) files: Vec<(FileId, Vec<Mention>)>,
    /// Whether more files spell it than were kept.
    pub(super) is_partial: bool,
}

pub(super) struct Mention {
    pub(super) offset: u32,
    pub(super) line: u32,
    /// The word before it in a path, as `cart` is in `cart.total`, `cart#total` or `cart::total`.
    pub(super) qualifier: Option<String>,
    /// Whether it follows `</`.
    pub(super) closes_tag: bool,
    /// Whether a quoted text is just the name, or a dotted path to it, and is no title of a test; or
    /// whether it stands in a template's tag, as in `"{{ url | shorten }}"`.
    pub(super) is_quoted: bool,
    /// Whether it is in code too long to be worth parsing, on a line that is plainly a comment.
    pub(super) is_remark: bool,
}

/// The mentions of each name in the wanted files. Each file is read once.
pub(super) fn find(
    catalog: &Catalog<'_>,
    names: &[&str],
    is_wanted: impl Fn(FileId) -> bool,
) -> Result<Vec<Mentions>> {
    let mut all: Vec<_> = names.iter().map(|_| Mentions::default()).collect();
    if names.is_empty() {
        return Ok(all);
    }
    let finder = Finder::new(names)?;
    let mut candidates = catalog.candidates_spelling(names)?;
    candidates.retain(|file| is_wanted(*file));
    catalog.monitor().detail(|| format!("files read for mentions: {}", candidates.len()));
    for files in candidates.chunks(FILES_AT_ONCE) {
        catalog.monitor().check()?;
        let in_file = |file: &FileId| reported(catalog, finder.in_file(catalog, *file));
        let found: Vec<_> = files.par_iter().map(in_file).collect();
        for (file, by_name) in files.iter().zip(found) {
            for (place, mentions) in by_name.into_iter().flatten() {
                let of_name = &mut all[place];
                of_name.is_partial |= of_name.files.len() == MAX_FILES;
                if !of_name.is_partial {
                    of_name.files.push((*file, mentions));
                }
            }
        }
        if all.iter().all(|mentions| mentions.is_partial) {
            break;
        }
    }
    for (name, mentions) in names.iter().zip(&mut all) {
        if is_plain_word(name) {
            mentions.unquote_if_common();
        }
    }
    Ok(all)
}

impl Mentions {
    fn unquote_if_common(&mut self) {
        let all = self.files.iter_mut().flat_map(|(_, mentions)| mentions);
        let quoted: Vec<_> = all.filter(|mention| mention.is_quoted).collect();
        if quoted.len() > MAX_QUOTED_WORDS {
            quoted.into_iter().for_each(|mention| mention.is_quoted = false);
        }
    }
}

/// Whether a name could as well be a word of English, as `title` or `Close` could.
pub(super) fn is_plain_word(name: &str) -> bool {
    name.chars().skip(1).all(char::is_lowercase)
}

/// The first word of a name such as `#count` or `valid?`, and where that starts in it.
pub(super) fn first_word(name: &str) -> Option<(usize, &str)> {
    let start = name.bytes().position(is_word_byte)?;
    let length = name.bytes().skip(start).take_while(|byte| is_word_byte(*byte)).count();
    Some((start, &name[start..start + length]))
}

struct Finder<'a> {
    names: &'a [&'a str],
    /// Matches any name's first word.
    words: regex::bytes::Regex,
    /// The places of the names that have each first word, with where it starts in them.
    by_word: BTreeMap<&'a [u8], Vec<(usize, usize)>>,
}

impl<'a> Finder<'a> {
    fn new(names: &'a [&'a str]) -> Result<Self> {
        let (mut by_word, mut words) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (place, name) in names.iter().enumerate() {
            if let Some((start, word)) = first_word(name) {
                by_word.entry(word.as_bytes()).or_default().push((place, start));
                words.push(regex::escape(word));
            }
        }
        // The longest word must win where one starts with another.
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let words = RegexBuilder::new(&words.join("|")).build().map_err(Error::new)?;
        Ok(Self { names, words, by_word })
    }

    /// By the name's place.
    fn in_file(&self, catalog: &Catalog<'_>, id: FileId) -> Result<BTreeMap<usize, Vec<Mention>>> {
        let (file, mut found) = (catalog.snapshot().file(id), BTreeMap::<_, Vec<_>>::new());
        catalog.monitor().check()?;
        // Code of that size is reported by the search for references. Anything else is a dump.
        if file.size()? > MAX_WHOLE_FILE {
            return Ok(found);
        }
        let content = file.read()?;
        let Some(text) = content.text() else { return Ok(found) };
        let bytes = text.as_str().as_bytes();
        let is_long_code =
            bytes.len() > MAX_PARSED && Extractor::for_path(file.path()).language().is_code();
        for word in self.words.find_iter(bytes) {
            if touches_word(text.as_str(), word.range()) {
                continue;
            }
            for (place, start) in self.by_word.get(word.as_bytes()).into_iter().flatten() {
                let Some(offset) = word.start().checked_sub(*start) else { continue };
                if bytes[offset..].starts_with(self.names[*place].as_bytes()) {
                    let (line, qualifier) = (text.line_at(offset), qualifier(&bytes[..offset]));
                    let closes_tag = bytes[..offset].ends_with(b"</");
                    let after = &bytes[offset + self.names[*place].len()..];
                    let is_quoted = is_quoted(&bytes[..offset], after);
                    let is_remark = is_long_code && is_on_comment_line(bytes, offset);
                    let offset = offset as u32;
                    let mention =
                        Mention { offset, line, qualifier, closes_tag, is_quoted, is_remark };
                    found.entry(*place).or_default().push(mention);
                }
            }
        }
        Ok(found)
    }
}

/// Whether a letter, a digit or `_` stands right before or after this part of the text.
fn touches_word(text: &str, part: std::ops::Range<usize>) -> bool {
    let neighbours = [text[..part.start].chars().next_back(), text[part.end..].chars().next()];
    neighbours.into_iter().flatten().any(|next| next.is_alphanumeric() || next == '_')
}

fn is_quoted(before: &[u8], after: &[u8]) -> bool {
    is_whole_string(before, after) || is_in_template_tag(before)
}

fn is_whole_string(before: &[u8], after: &[u8]) -> bool {
    const TITLES: [&[u8]; 5] = [b"describe(", b"describe ", b"context ", b" it(", b" test("];
    let path =
        before.iter().rev().take_while(|byte| is_word_byte(**byte) || **byte == b'.').count();
    let Some((quote, outside)) = before[..before.len() - path].split_last() else { return false };
    matches!(quote, b'"' | b'\'')
        && after.first() == Some(quote)
        && !TITLES.iter().any(|title| outside.ends_with(title))
}

fn is_in_template_tag(before: &[u8]) -> bool {
    const MAX_TAG_BYTES: usize = 120;
    let near = &before[before.len().saturating_sub(MAX_TAG_BYTES)..];
    let mut pairs =
        near.windows(2).rev().take_while(|pair| !pair.contains(&b'\n') && pair[1] != b'}');
    pairs.any(|pair| matches!(pair, b"{{" | b"{%"))
}

fn qualifier(before: &[u8]) -> Option<String> {
    let separators = [&b"::"[..], b"->", b".", b"#", b":", b"@"];
    let before = separators.into_iter().find_map(|separator| before.strip_suffix(separator))?;
    let length = before.iter().rev().take_while(|byte| is_word_byte(**byte)).count();
    Some(String::from_utf8_lossy(&before[before.len() - length..]).into_owned())
}

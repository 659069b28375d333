//! The grammar of targets. Pure: the caller says which paths and commits exist.
//!
//! Any of `:#@([*` may be part of a file's name, so text alone cannot say where a path ends. The
//! longest path that exists wins, and only when none does is the split guessed.

use crate::error::{Error, Result};
use crate::source::{Etag, Glob, RangeForm};

/// No path is longer, and each separator in a target costs a look-up.
const MAX_BYTES: usize = 4096;

/// `[REV:]PLACE[PART][@SINCE]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) rev: Option<String>,
    pub(crate) place: TargetPath,
    pub(crate) part: Part,
    pub(crate) since: Option<Since>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum TargetPath {
    /// `#name` alone.
    Anywhere,
    /// A file or folder as typed. It may not exist.
    Path(String),
    Glob(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    /// Without an end, it runs to the end of the file.
    Range {
        start: u32,
        end: Option<u32>,
    },
    /// What lies around a position.
    Around {
        line: u32,
        column: Option<u32>,
    },
    Name(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Since {
    Etag(Etag),
    /// A revision or a range, as typed.
    Revisions(String),
}

/// Says which paths and revisions exist, which decides how an ambiguous target is read.
pub(super) trait PathsAndRevisions {
    fn has_path(&self, rev: Option<&str>, path: &str) -> bool;
    fn has_revision(&self, name: &str) -> bool;
}

pub(super) fn parse(typed: &str, known: &dyn PathsAndRevisions) -> Result<Target> {
    if typed.len() > MAX_BYTES {
        return Err(Error::new(format!("a target is limited to {MAX_BYTES} bytes"))
            .hint("pass each path as its own target"));
    }
    let trimmed = typed.trim();
    if trimmed.is_empty() || trimmed == "#" {
        return Err(Error::new("empty target").hint("name a path, `path#name` or `#name`"));
    }
    let target = (trimmed != typed)
        .then(|| existing(None, typed, known))
        .flatten()
        .or_else(|| existing(None, trimmed, known))
        .or_else(|| at_commit(trimmed, known))
        .or_else(|| in_the_index(trimmed, known))
        .or_else(|| name_after_colon(trimmed, known))
        .unwrap_or_else(|| guess(None, trimmed, known));
    match target.part {
        Part::Range { start, end: Some(end) } if end < start => {
            Err(Error::new(format!("the range {start}-{end} ends before it starts"))
                .hint(format!("write the first line first: {}-{start}", end.max(1))))
        }
        _ => Ok(target),
    }
}

/// The reading with the longest path that exists.
fn existing(rev: Option<&str>, text: &str, known: &dyn PathsAndRevisions) -> Option<Target> {
    let target = |place, (part, since)| Target { rev: rev.map(str::to_owned), place, part, since };
    if known.has_path(rev, text) {
        return Some(target(TargetPath::Path(text.to_owned()), (Part::Whole, None)));
    }
    splits(text).rev().find_map(|(path, rest)| {
        let place = match path {
            "" if rest.starts_with('#') => TargetPath::Anywhere,
            "" => return None,
            _ if known.has_path(rev, path) => TargetPath::Path(path.to_owned()),
            _ => return None,
        };
        Some(target(place, suffix(rest, known)?))
    })
}

/// `REV:path`. A revision that does not exist counts when the path does, so that the error is about it.
fn at_commit(text: &str, known: &dyn PathsAndRevisions) -> Option<Target> {
    let splits = || {
        let all = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
        all.filter(|(rev, rest)| !rev.is_empty() && !rev.ends_with(':') && !rest.starts_with(':'))
    };
    if let Some((rev, rest)) = splits().find(|(rev, _)| known.has_revision(rev)) {
        let rest = if rest.is_empty() { "." } else { rest };
        return existing(Some(rev), rest, known).or_else(|| Some(guess(Some(rev), rest, known)));
    }
    let (rev, rest) = splits().next().filter(|(_, rest)| !rest.starts_with(['/', '\\']))?;
    if rest.is_empty() {
        return None;
    }
    let target = existing(None, rest, known)?;
    (!known.has_path(None, rev)).then(|| Target { rev: Some(rev.to_owned()), ..target })
}

/// `:path`, which is git's short form of `:0:path`.
fn in_the_index(text: &str, known: &dyn PathsAndRevisions) -> Option<Target> {
    let is_short_form = text.strip_prefix(':').is_some_and(|path| !path.starts_with([':', '/']));
    if is_short_form { at_commit(&format!(":0{text}"), known) } else { None }
}

/// `path:name`, as Python's entry points are written.
fn name_after_colon(text: &str, known: &dyn PathsAndRevisions) -> Option<Target> {
    let (path, name) = text.rsplit_once(':')?;
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    (is_name && known.has_path(None, path)).then(|| Target {
        rev: None,
        place: TargetPath::Path(path.to_owned()),
        part: Part::Name(name.to_owned()),
        since: None,
    })
}

/// The likeliest reading when no path exists: a glob, a deleted file's changes, or a mistake.
fn guess(rev: Option<&str>, text: &str, known: &dyn PathsAndRevisions) -> Target {
    let split = splits(text).find_map(|(path, rest)| {
        let plausible = match rest.strip_prefix('@') {
            Some(since) => is_since(since, known),
            // A bare `Type::member` is no path with a suffix.
            None if rest.starts_with("::") => path.contains(['/', '.']),
            None => !path.is_empty() && !rest.starts_with("#/"),
        };
        if !plausible {
            return None;
        }
        Some((path, suffix(rest, known)?))
    });
    let (path, (mut part, since)) = split.unwrap_or((text, (Part::Whole, None)));
    let place = match &mut part {
        _ if path.is_empty() => TargetPath::Path(".".to_owned()),
        _ if Glob::is_one(path) => TargetPath::Glob(path.to_owned()),
        // `Type.#private`
        Part::Name(name) if path.ends_with('.') && !path.contains('/') => {
            *name = format!("{path}#{name}");
            TargetPath::Anywhere
        }
        _ => TargetPath::Path(path.to_owned()),
    };
    Target { rev: rev.map(str::to_owned), place, part, since }
}

/// Each way to cut the text into a path and what may be a suffix, shortest path first.
fn splits(text: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    text.match_indices([':', '#', '@', '(']).map(|(at, _)| text.split_at(at))
}

fn suffix(text: &str, known: &dyn PathsAndRevisions) -> Option<(Part, Option<Since>)> {
    if let Some(rest) = text.strip_prefix('@') {
        return (!rest.is_empty()).then(|| (Part::Whole, Some(since(rest))));
    }
    // Keys such as `lodash@4` hold an `@` of their own, so it is syntax only before a real revision.
    let changed = text.match_indices('@').find_map(|(at, _)| {
        let rest = &text[at + 1..];
        let part = part(&text[..at])?;
        is_since(rest, known).then(|| (part, Some(since(rest))))
    });
    changed.or_else(|| Some((part(text)?, None)))
}

fn since(text: &str) -> Since {
    Etag::parse(text).map_or_else(|| Since::Revisions(text.to_owned()), Since::Etag)
}

fn is_since(text: &str, known: &dyn PathsAndRevisions) -> bool {
    Etag::parse(text).is_some() || RangeForm::of(text).names().any(|name| known.has_revision(name))
}

fn part(text: &str) -> Option<Part> {
    if let Some(name) = text.strip_prefix("::") {
        // pytest's ids, which end in the test's parameters.
        let name = name.split_once('[').map_or(name, |(name, _)| name);
        return (!name.is_empty()).then(|| Part::Name(name.to_owned()));
    }
    let (marker, rest) = text.split_at_checked(1)?;
    match marker {
        "#" => anchor(rest).or_else(|| (!rest.is_empty()).then(|| Part::Name(rest.to_owned()))),
        // .NET's frames end in `Cart.cs:line 28`.
        ":" => position(rest.strip_prefix("line ").unwrap_or(rest)).or_else(|| anchor(rest)),
        "(" => {
            let inside = rest.strip_suffix(':').unwrap_or(rest).strip_suffix(')')?;
            match inside.split_once(',') {
                Some((line, column)) => Some(around(number(line)?, Some(number(column.trim())?))),
                None => Some(around(number(inside)?, None)),
            }
        }
        _ => None,
    }
}

/// `40-80`, `40-`, `40,80`, `40`, `40:7`, and whatever a compiler or grep prints after one more colon.
fn position(text: &str) -> Option<Part> {
    let (first, rest) = text.split_once(':').unwrap_or((text, ""));
    if let Some((start, end)) = first.split_once(['-', '–', ',']) {
        let end = if end.is_empty() { None } else { Some(number(end)?) };
        return rest.is_empty().then_some(Part::Range { start: number(start)?.max(1), end });
    }
    Some(around(number(first)?, rest.split(':').next().and_then(number)))
}

/// `L40`, `L40-L80`, `L40-80` and `L40C2-L41C9`, as code hosts link to lines.
fn anchor(text: &str) -> Option<Part> {
    let point = |text: &str| match text.split_once('C') {
        Some((line, column)) => Some((number(line)?, Some(number(column)?))),
        None => Some((number(text)?, None)),
    };
    let text = text.strip_prefix('L')?;
    let Some((start, end)) = text.split_once('-') else {
        return point(text).map(|(line, column)| around(line, column));
    };
    let end = if end.is_empty() { None } else { Some(point(end.trim_start_matches('L'))?.0) };
    Some(Part::Range { start: point(start)?.0.max(1), end })
}

/// Whether `#name` would be read as lines.
pub(super) fn is_anchor(name: &str) -> bool {
    anchor(name).is_some()
}

fn around(line: u32, column: Option<u32>) -> Part {
    Part::Around { line: line.max(1), column }
}

fn number(text: &str) -> Option<u32> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(u32::MAX))
}

/// The suffix that reads back as this part.
impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole => Ok(()),
            Self::Range { start, end: Some(end) } => write!(f, ":{start}-{end}"),
            Self::Range { start, end: None } => write!(f, ":{start}-"),
            Self::Around { line, column: Some(column) } => write!(f, ":{line}:{column}"),
            Self::Around { line, column: None } => write!(f, ":{line}"),
            Self::Name(name) => write!(f, "#{name}"),
        }
    }
}

impl Target {
    /// This target with another path in place of its own.
    pub(crate) fn with_path(&self, path: &str) -> String {
        let rev = self.rev.as_ref().map_or(String::new(), |rev| format!("{rev}:"));
        let since = match &self.since {
            Some(Since::Etag(etag)) => format!("@{etag}"),
            Some(Since::Revisions(range)) => format!("@{range}"),
            None => String::new(),
        };
        format!("{rev}{path}{}{since}", self.part)
    }
}

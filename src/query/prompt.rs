//! The code that a user's prompt names outright: stack frames, definitions and files.
//!
//! Nobody asked for this answer, so it ranks nothing and guesses nothing. An ordinary word is not
//! taken for a name, though a function may bear it.

use std::sync::LazyLock;

use regex::Regex;

use super::Reader;
use super::rank::text::clues;
use super::target::{Namesakes, Symbol, around, named, shortest};
use crate::error::Result;
use crate::lang::stack_traces::{self, Frame};
use crate::lang::vocabulary::is_own_receiver;
use crate::source::{FileId, Role, Snapshot, display_path};

/// A longer prompt is a pasted log. Its start and its end hold the request.
const MOST_BYTES: usize = 64 << 10;
const MOST_NAMES: usize = 40;
const MOST_FRAMES: usize = 4;
const MOST_TARGETS: usize = 10;
/// A name with more definitions than this does not say which is meant.
const MOST_NAMESAKES: usize = 3;
/// With more files than this left to index, names are sought in the indexed ones alone.
const MOST_SCANNED: usize = 2000;

/// The targets to read: frames from the innermost out, then definitions, then files.
pub(crate) fn targets_in(reader: &Reader<'_>, prompt: &str) -> Result<Vec<String>> {
    let prompt = without_links(&without_attachments(&both_ends(prompt)));
    let mentions = stack_traces::mentions(&prompt);
    // Most prompts end here, before any file is looked at.
    if mentions.is_empty() && names_in(&prompt).is_empty() {
        return Ok(Vec::new());
    }
    let snapshot = reader.catalog()?.snapshot();
    let (mut symbols, mut lines, mut files) = (Vec::new(), Vec::new(), Vec::new());
    for pointer in clues::pointers(&mentions, snapshot) {
        let Some(frame) = &pointer.frame else {
            files.push(pointer.file);
            continue;
        };
        if symbols.len() + lines.len() >= MOST_FRAMES {
            continue;
        }
        match (definition_at(reader, pointer.file, frame)?, frame.line) {
            (Some(symbol), _) if symbols.contains(&symbol) => {}
            (Some(symbol), _) => symbols.push(symbol),
            (None, Some(line)) => lines.push((pointer.file, line)),
            (None, None) => files.push(pointer.file),
        }
    }

    // A stack trace quotes its libraries' code too, indented, and those names are not ours.
    let has_frames = !symbols.is_empty() || !lines.is_empty();
    let is_quoted = |line: &&str| has_frames && line.starts_with([' ', '\t']);
    let own_words: Vec<&str> = prompt.lines().filter(|line| !is_quoted(line)).collect();
    let defined = definitions(reader, &names_in(&own_words.join("\n")), &files, &symbols)?;
    symbols.extend(defined);

    // `total in cart.py` asks for the function, and the file only says where it is.
    files.retain(|file| symbols.iter().all(|symbol| symbol.file != *file));
    let path = |file: FileId| display_path(snapshot.path(file));
    // `README.md` is the one at the top, if there is one, and not each in a folder.
    let spelled_out: Vec<_> =
        files.iter().map(|&file| path(file)).filter(|path| prompt.contains(&**path)).collect();
    files.retain(|&file| {
        let path = path(file);
        spelled_out.contains(&path)
            || !spelled_out.iter().any(|end| path.ends_with(&format!("/{end}")))
    });
    let of_symbols =
        symbols.iter().map(|symbol| shortest(snapshot.path(symbol.file), &symbol.facts, symbol.id));
    let of_lines = lines.iter().map(|&(file, line)| format!("{}:{line}", path(file)));
    let of_files = files.iter().map(|&file| path(file).into_owned());
    let mut targets = Vec::new();
    for target in of_symbols.chain(of_lines).chain(of_files) {
        if targets.len() < MOST_TARGETS && !targets.contains(&target) {
            targets.push(target);
        }
    }
    Ok(targets)
}

fn both_ends(prompt: &str) -> String {
    if prompt.len() <= MOST_BYTES {
        return prompt.to_owned();
    }
    let start = &prompt[..prompt.floor_char_boundary(MOST_BYTES / 2)];
    let end = &prompt[prompt.ceil_char_boundary(prompt.len() - MOST_BYTES / 2)..];
    format!("{start}\n{end}")
}

/// Clients attach the file of an `@path` themselves.
fn without_attachments(prompt: &str) -> String {
    static ATTACHMENT: LazyLock<Regex> = LazyLock::new(|| clues::pattern(r"(^|\s)@\S*[./]\w\S*"));
    ATTACHMENT.replace_all(prompt, "$1").into_owned()
}

/// A web address names no file here, unless it has a line, as a frame in a browser's trace does.
fn without_links(prompt: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| clues::pattern(r"\b(?:https?://|www\.)\S+"));
    static FRAME: LazyLock<Regex> = LazyLock::new(|| clues::pattern(r":[0-9]+:[0-9]+\)?$"));
    let frame_or_nothing = |link: &regex::Captures<'_>| {
        if FRAME.is_match(&link[0]) { link[0].to_owned() } else { String::new() }
    };
    LINK.replace_all(prompt, frame_or_nothing).into_owned()
}

/// A trace may be older than the code, so the function that it names counts before its line.
fn definition_at(reader: &Reader<'_>, file: FileId, frame: &Frame) -> Result<Option<Symbol>> {
    let Some(facts) = reader.catalog()?.facts(file)? else { return Ok(None) };
    let by_name = frame.function.as_deref().map(|name| named(&facts, name)).unwrap_or_default();
    let by_line = frame.line.and_then(|line| around(&facts, line));
    let is_as_named = by_line.is_some_and(|id| facts.lineage(id).any(|id| by_name.contains(&id)));
    let id = if is_as_named { by_line } else { by_name.first().copied().or(by_line) };
    Ok(id.map(|id| Symbol { file, facts, id }))
}

/// A word that may name a definition.
#[derive(PartialEq)]
struct Name {
    text: String,
    /// It is merely capitalised, as in `the Cart class`, so only a type counts.
    is_proper_noun: bool,
}

fn names_in(prompt: &str) -> Vec<Name> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| clues::pattern(r"[\p{L}_][\p{L}0-9_]*(?:(?:\.|::)[\p{L}_][\p{L}0-9_]*)*"));
    let mut names = Vec::new();
    for word in WORD.find_iter(prompt) {
        let (before, text, after) = (&prompt[..word.start()], word.as_str(), &prompt[word.end()..]);
        let is_in_path = before.ends_with(['/', '\\']) || after.starts_with(['/', '\\']);
        if is_in_path || text.chars().count() < 2 {
            continue;
        }
        let is_marked = before.ends_with(['`', '#']) && !after.starts_with(' ')
            || after.starts_with('(') && !after.starts_with("(s)");
        let is_code = is_marked || text.contains(['.', ':']) || is_compound(text);
        let mut found = Vec::new();
        if is_code || is_proper_noun(before, text, after) {
            found.push(Name { text: text.to_owned(), is_proper_noun: !is_code });
        }
        // In `order.apply_coupon`, the receiver is a variable. In `os.path.join`, the rest is too
        // common a word to stand alone.
        if let Some((receiver, member)) = text.rsplit_once('.')
            && (is_compound(member) || is_own_receiver(receiver))
        {
            found.push(Name { text: member.to_owned(), is_proper_noun: false });
        }
        found.retain(|name| !names.contains(name));
        names.extend(found);
        if names.len() >= MOST_NAMES {
            break;
        }
    }
    names
}

/// `apply_coupon` and `applyCoupon` are, and `Coupon` and `HTTP` are not.
fn is_compound(word: &str) -> bool {
    let has_hump =
        word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
    has_hump || word.contains('_')
}

/// Capitalised within a sentence, and no part of a title such as `Pull Request`.
fn is_proper_noun(before: &str, word: &str, after: &str) -> bool {
    let is_capitalised = |text: &str| text.starts_with(char::is_uppercase);
    let Some(before) = before.strip_suffix(' ') else { return false };
    let (earlier, previous) = before.rsplit_once(char::is_whitespace).unwrap_or(("", before));
    let opens_sentence = earlier.is_empty() || earlier.ends_with(['.', '?', '!']);
    is_capitalised(word)
        && previous.ends_with(|last: char| last.is_alphabetic() || last == ',')
        && (opens_sentence || !is_capitalised(previous))
        && !after.strip_prefix(' ').is_some_and(is_capitalised)
}

fn definitions(
    reader: &Reader<'_>,
    names: &[Name],
    mentioned: &[FileId],
    frames: &[Symbol],
) -> Result<Vec<Symbol>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    if snapshot.len() > MOST_SCANNED && catalog.unindexed()? > MOST_SCANNED {
        catalog.keep_to_postings();
    }
    let texts: Vec<&str> = names.iter().map(|name| name.text.as_str()).collect();
    let namesakes = Namesakes::new(reader, &texts)?;
    let project = reader.workspace.root().file_name().unwrap_or_default();
    let mut found: Vec<Symbol> = Vec::new();
    // The types of which a frame or `Cart.total` has picked the part that matters.
    let mut owners: Vec<&str> = Vec::new();
    for Symbol { facts, id, .. } in frames {
        owners.extend(facts.lineage(*id).skip(1).map(|id| facts.name(facts.definition(id).name)));
    }
    for name in names {
        // `How does Flask do this?` speaks of the project, not of its class.
        if name.is_proper_noun && project.eq_ignore_ascii_case(&name.text) {
            continue;
        }
        // `Cart.apply_coupon` has said which `apply_coupon` is meant.
        if found.iter().all(|symbol| symbol.name() != name.text) {
            let symbols = meant(name, namesakes.of(&name.text), mentioned, snapshot);
            if symbols.iter().any(|symbol| symbol.definition().kind.is_callable()) {
                owners.extend(name.text.rsplit(['.', ':']).filter(|part| !part.is_empty()).nth(1));
            }
            found.extend(symbols);
        }
    }
    found.retain(|symbol| !(symbol.definition().kind.is_type() && owners.contains(&symbol.name())));
    Ok(found)
}

/// Which of a name's definitions, best first, the prompt means. None, if that is open.
fn meant(
    name: &Name,
    mut candidates: Vec<Symbol>,
    mentioned: &[FileId],
    snapshot: &Snapshot,
) -> Vec<Symbol> {
    candidates.retain(|symbol| {
        let (kind, role) = (symbol.definition().kind, symbol.role(snapshot));
        if name.is_proper_noun {
            kind.is_type() && role == Role::Source
        } else {
            !kind.is_data() && role != Role::Vendored
        }
    });
    if candidates.iter().any(|symbol| mentioned.contains(&symbol.file)) {
        candidates.retain(|symbol| mentioned.contains(&symbol.file));
    }
    let best = candidates.first().map(|symbol| symbol.order(snapshot));
    candidates.retain(|symbol| Some(symbol.order(snapshot)) == best);
    if candidates.len() > MOST_NAMESAKES {
        candidates.clear();
    }
    candidates
}

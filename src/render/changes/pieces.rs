//! A file's hunks as text, each with the target that stands for it when it is left out.

use std::fmt::Write;

use super::words;
use crate::query::changes::{Change, Changes, DiffSubject, FileChange, Hunk};
use crate::query::target::lines_target;
use crate::render::Tokenizer;
use crate::render::text::{LINE_LIMIT, counted, harmless, push_line, window};
use crate::source::display_path;
use crate::span::Lines;

/// A changed line longer than this is shown by its changed words.
const LONG_LINE: usize = 500;

/// What a diff may cost beyond the file, for showing the old lines too.
const ALLOWANCE: usize = 48;

const MOST_LABELS: usize = 3;

pub(super) struct HunkText {
    pub(super) text: String,
    pub(super) target: String,
    /// The change of the symbol in it that matters most.
    pub(super) change: Change,
    pub(super) private: bool,
}

pub(super) fn of(file: &FileChange, changes: &Changes) -> Vec<HunkText> {
    let symbols = file.symbols.iter().rev();
    let by_name: rustc_hash::FxHashMap<_, _> = symbols
        .map(|change| (change.symbol.as_ref().map(|symbol| &symbol.qualified), change))
        .collect();
    let piece = |hunk: &Hunk| {
        let names = hunk.labels.iter().map(Some).chain(hunk.strays.then_some(None));
        let changed = names.filter_map(|name| by_name.get(&name));
        let weights = changed.map(|changed| {
            (changed.change, changed.symbol.as_ref().is_none_or(|symbol| symbol.private))
        });
        let (change, private) = weights.min().unwrap_or((Change::Body, true));
        let change = if hunk.code { change } else { Change::Doc };
        HunkText { text: text(hunk), target: target(hunk, file, changes), change, private }
    };
    file.hunks.iter().map(piece).collect()
}

/// The new text, if it costs less than these hunks do.
pub(super) fn whole_file(
    file: &FileChange,
    changes: &Changes,
    hunks: &[HunkText],
    tokenizer: Tokenizer,
) -> Option<HunkText> {
    let text = file.new.as_ref()?.content.text()?;
    let diff: String = hunks.iter().map(|hunk| hunk.text.as_str()).collect();
    if text.as_str().len() >= diff.len() * 2 {
        return None;
    }
    let mut shown = "@@ the new text, which is shorter than the diff\n".to_owned();
    for line in 1..=text.line_count() {
        // A cut line would hide what changed in it.
        if text.line(line).len() > LINE_LIMIT {
            return None;
        }
        push_line(&mut shown, line, text.line(line));
    }
    let target = format!("{}{}", changes.sides.new.prefix()?, display_path(file.path.as_ref()));
    let cheaper = tokenizer.count(&shown).0 + ALLOWANCE < tokenizer.count(&diff).0;
    cheaper.then_some(HunkText { text: shown, target, change: Change::Body, private: false })
}

/// The symbols that a hunk's heading has room to name.
pub(super) fn headed_labels(hunk: &Hunk) -> &[String] {
    &hunk.labels[..hunk.labels.len().min(MOST_LABELS)]
}

fn text(hunk: &Hunk) -> String {
    let mut out = format!("@@ -{} +{}", hunk.old.start, hunk.new.start);
    for (index, label) in headed_labels(hunk).iter().enumerate() {
        out.extend([if index == 0 { " " } else { ", " }, &window(label, 0, 120)]);
    }
    if hunk.labels.len() > MOST_LABELS {
        let _ = write!(out, " and {} more", hunk.labels.len() - MOST_LABELS);
    }
    out.push('\n');
    let lines: Vec<&str> = hunk.lines.split_terminator('\n').collect();
    for run in lines.chunk_by(|one, two| !one.starts_with(' ') && !two.starts_with(' ')) {
        push_run(&mut out, run);
    }
    out
}

/// Where each removed line has an added one, a long pair becomes one `~` line of changed words.
fn push_run(out: &mut String, run: &[&str]) {
    let side =
        |mark| run.iter().filter_map(move |line| line.strip_prefix(mark)).collect::<Vec<_>>();
    let (old, new) = (side('-'), side('+'));
    let long = |(old, new): (&&str, &&str)| {
        (old.len().min(new.len()) > LONG_LINE && old != new)
            .then(|| words::difference(old, new, 40))?
    };
    let shortened: Vec<_> = old.iter().zip(&new).map(long).collect();
    let mut push = |mark: &str, line: &str| out.extend([mark, &window(line, 0, LINE_LIMIT), "\n"]);
    if old.len() != new.len() || shortened.iter().all(Option::is_none) {
        return run.iter().for_each(|line| push(&line[..1], &line[1..]));
    }
    for ((old, new), words) in old.iter().zip(&new).zip(shortened) {
        match words {
            Some(words) => push("~", &words),
            None => [("-", old), ("+", new)].into_iter().for_each(|(mark, line)| push(mark, line)),
        }
    }
}

/// Its symbol's changes; or its lines, if that symbol was asked for already or there is not just one.
fn target(hunk: &Hunk, file: &FileChange, changes: &Changes) -> String {
    let (path, sides) = (display_path(file.path.as_ref()), &changes.sides);
    if let [label] = &hunk.labels[..]
        && !hunk.strays
        && !matches!(&changes.subject, DiffSubject::Symbol(name) if label.ends_with(name.as_str()))
        && harmless(label) == label.as_str()
    {
        return format!("{path}#{label}@{}", sides.range);
    }
    let old_path = display_path(file.old_path.as_ref().unwrap_or(&file.path).as_ref());
    let lines = |prefix: Option<String>, path: &str, lines: Lines| {
        if lines.count() == 0 {
            return None;
        }
        Some(lines_target(&(prefix? + path), lines))
    };
    lines(sides.new.prefix(), &path, hunk.new)
        .or_else(|| lines(sides.old.prefix(), &old_path, hunk.old))
        .unwrap_or_else(|| format!("{path}@{}", sides.range))
}

impl HunkText {
    /// Its first lines, and a note of the rest.
    pub(super) fn cut(&self, lines: usize) -> String {
        let kept: String = self.text.split_inclusive('\n').take(lines).collect();
        let rest = counted(self.text.lines().count().saturating_sub(lines), "more line");
        format!("{kept}@@ {rest} not shown: {}\n", self.target)
    }
}

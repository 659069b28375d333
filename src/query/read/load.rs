//! Reads the admitted files, and finds the lines that each request stands for.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::piece::{Focus, Piece, PieceKind, nearby};
use super::requests::{FileRequest, Misses, Resolved};
use super::{Item, LoadedFile, Mode, Quota, Source};
use crate::error::{Error, Failure, Result};
use crate::facts::{DefId, Facts, Form};
use crate::query::Reader;
use crate::query::target::{self, Part};
use crate::span::Lines;

pub(super) fn load(
    reader: &Reader<'_>,
    entries: Vec<Resolved>,
    mode: Mode,
    quota: Quota,
    misses: &Misses,
    unread: &mut Vec<String>,
) -> Result<Vec<Item>> {
    let key = |request: &FileRequest| (request.revision, request.file.path().to_owned());
    let mut by_file: FxHashMap<_, Vec<&FileRequest>> = FxHashMap::default();
    for entry in &entries {
        if let Resolved::Pending(request) = entry {
            by_file.entry(key(request)).or_default().push(request);
        }
    }
    let read = |(key, requests): (_, Vec<_>)| {
        (key, LoadedFile::read(reader, &requests, quota.most_bytes).map(Arc::new))
    };
    let files: FxHashMap<_, _> = by_file.into_par_iter().map(read).collect();
    reader.monitor.check()?;

    let mut items = Vec::new();
    for entry in entries {
        match entry {
            Resolved::Answered(item) => items.push(item),
            Resolved::Pending(request) => {
                let file = files[&key(&request)].clone();
                match file.and_then(|file| pieces(reader, &request, file, mode, misses)) {
                    Ok(mut pieces) => {
                        // A lockfile has thousands of keys of one name.
                        let shown = pieces.len().min(quota.pieces);
                        unread.extend(pieces.drain(shown..).map(|piece| piece.target()));
                        items.extend(pieces.into_iter().map(Item::Piece));
                    }
                    Err(error) if request.place.is_some() => items.push(Item::Note {
                        target: request.label(),
                        text: format!("not read: {error}"),
                    }),
                    Err(error) => items
                        .push(Item::Failure(Failure { target: request.typed.to_string(), error })),
                }
            }
        }
    }
    Ok(items)
}

fn pieces(
    reader: &Reader<'_>,
    request: &FileRequest,
    file: Arc<LoadedFile>,
    mode: Mode,
    misses: &Misses,
) -> Result<Vec<Piece>> {
    let base =
        || Piece { priority: request.priority, ..Piece::whole(file.clone(), request.note.clone()) };
    let count = file.line_count();
    let past_end = |line: u32| {
        let last = target::lines_target(&file.label, nearby(count, count));
        Error::not_found(format!("no line {line}, as the file ends at {count}"))
            .hint(format!("its end is {last}"))
    };
    match request.part {
        Part::Name(ref name) => {
            let facts = outline(&file)?;
            let ids = match &request.symbol {
                Some(symbol) if *symbol.facts == *facts => vec![symbol.id],
                _ => target::named(facts, name),
            };
            if ids.is_empty() {
                let plain = Error::not_found(format!("no `{name}` in {}", file.label));
                let reader = reader.at(request.revision, request.rev.clone());
                let offers = || target::no_such_name_in(&reader, file.path.as_ref(), facts, name);
                return Err(misses.explain(plain, offers));
            }
            let found = |id| {
                let mut pieces = with_methods(base, facts, id, mode);
                pieces[0].found_by = Some((request.typed.clone(), id));
                pieces
            };
            Ok(ids.into_iter().flat_map(found).collect())
        }
        _ if count == 0 => Ok(vec![base()]),
        Part::Whole => Ok(vec![base()]),
        Part::Range { start: line, .. } | Part::Around { line, .. } if line > count => {
            Err(past_end(line))
        }
        Part::Range { start, end } => {
            Ok(vec![base().range(Lines::new(start, end.unwrap_or(count).min(count)))])
        }
        Part::Around { line, column } => {
            let focus = Some(Focus { line, byte: column.unwrap_or(1).saturating_sub(1) as usize });
            let piece =
                match file.facts().and_then(|facts| Some((facts, target::around(facts, line)?))) {
                    // Minified code has many definitions on one line, and the column says which matters.
                    _ if file.is_long(line) => base().range(Lines::new(line, line)),
                    Some((facts, id)) => {
                        Piece { kind: PieceKind::Around, ..base().definition(facts, id) }
                    }
                    None => base().range(nearby(line, count)),
                };
            Ok(vec![Piece { focus, ..piece }])
        }
    }
}

/// The facts that a name can be looked up in.
fn outline(file: &LoadedFile) -> Result<&Facts> {
    let ranges = "`search` finds its line, and a range reads it";
    match (&file.source, file.facts()) {
        (Source::Binary { size }, _) => {
            Err(Error::new(format!("a binary file of {size} bytes defines nothing")))
        }
        (_, Some(facts)) if facts.limit.is_none() => Ok(facts),
        (Source::Streamed(_), _) => {
            Err(Error::new("files over 16 MiB are not parsed").hint(ranges))
        }
        _ => Err(Error::new("the file is past the parser's limit").hint(ranges)),
    }
}

/// A definition, and its methods in languages that put them outside their type: views that fold show
/// them, and the others say where they are.
fn with_methods(base: impl Fn() -> Piece, facts: &Facts, id: DefId, mode: Mode) -> Vec<Piece> {
    let mut piece = base().definition(facts, id);
    let runs = method_runs(facts, id);
    if matches!(mode, Mode::Skeleton | Mode::Outline) {
        let methods = runs
            .into_iter()
            .map(|lines| Piece { kind: PieceKind::Definition, ..base().range(lines) });
        return [piece].into_iter().chain(methods).collect();
    }
    if let (None, Some(first), Some(last)) = (&piece.note, runs.first(), runs.last()) {
        let lines = Lines::new(first.start, last.end);
        piece.note = Some(format!("methods in {}", target::lines_target(&piece.file.label, lines)));
    }
    vec![piece]
}

/// The runs of definitions beside a type that add methods to it.
fn method_runs(facts: &Facts, id: DefId) -> Vec<Lines> {
    let own = facts.definition(id);
    if !own.kind.is_type() {
        return Vec::new();
    }
    let siblings = facts.definitions.iter().filter(|other| other.parent == own.parent);
    let mut runs: Vec<Lines> = Vec::new();
    let mut continues = false;
    for other in siblings {
        let extends = other.form == Form::Extension && other.name == own.name;
        let adds = other.lines != own.lines && (extends || other.owner == Some(own.name));
        match runs.last_mut() {
            Some(run) if adds && continues => run.end = other.lines.end,
            _ if adds => runs.push(other.lines),
            _ => {}
        }
        continues = adds;
    }
    runs
}

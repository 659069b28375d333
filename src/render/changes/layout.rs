//! Steps a diff down until it fits: hunks give way first, then the symbols' details, then symbols,
//! then files. Whatever goes is counted, with a target.

use std::collections::BTreeMap;
use std::fmt::Write;

use bstr::ByteSlice;

use super::headings;
use super::pieces::{self, HunkText};
use super::symbols::{self, SymbolLine};
use crate::query::changes::{Changes, DiffSubject, FileChange, FileOrder};
use crate::render::text::{counted, harmless};
use crate::render::{Budget, Tokenizer};
use crate::source::{Role, display_path};

/// How many test files are named. They are sorted by how directly they reach the changes.
const MOST_TESTS: usize = 6;

pub(crate) struct Layout<'a> {
    changes: &'a Changes,
    heading: String,
    blocks: Vec<FileBlock<'a>>,
    tests: Vec<String>,
}

/// One file. Each symbol and piece has a rank; a plan shows those below a count.
struct FileBlock<'a> {
    file: &'a FileChange,
    order: FileOrder,
    heading: String,
    /// Its own changes; empty when the file was asked about alone.
    target: String,
    symbols: Vec<(usize, SymbolLine)>,
    pieces: Vec<(usize, HunkText)>,
    /// Whether the pieces are its hunks, and not the new text in their place.
    has_hunks: bool,
}

#[derive(Clone, Copy)]
struct Plan {
    files: usize,
    /// How many folders the other files are summed by.
    folders: usize,
    symbols: usize,
    /// How many files list their symbols one to a line.
    detailed: usize,
    pieces: usize,
    /// How many lines of the next piece are shown.
    cut: usize,
    marks: Marks,
    tests: usize,
}

/// Where the hunks that are left out leave a target.
#[derive(Clone, Copy, PartialEq)]
enum Marks {
    EachHunk,
    EachFile,
    AtTheEnd,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(changes: &'a Changes, heading: String, tokenizer: Tokenizer) -> Self {
        let mut blocks: Vec<_> =
            changes.files.iter().map(|file| FileBlock::new(file, changes, tokenizer)).collect();
        rank(
            &mut blocks,
            |block| &mut block.symbols,
            |order, symbol| (order, symbol.private, symbol.change),
        );
        // Small hunks go first among equals, and large ones after all others, so as not to shut those out.
        rank(
            &mut blocks,
            |block| &mut block.pieces,
            |order, piece| {
                (piece.text.len() > 4000, order, piece.change, piece.private, piece.text.len())
            },
        );
        Self { changes, heading, blocks, tests: symbols::tests(&changes.files) }
    }

    /// Everything, whatever it costs.
    pub(crate) fn whole(&self) -> String {
        self.text(self.everything())
    }

    fn everything(&self) -> Plan {
        let sum = |count: fn(&FileBlock<'_>) -> usize| self.blocks.iter().map(count).sum();
        let files = self.blocks.len();
        let (symbols, pieces) = (sum(|block| block.symbols.len()), sum(|block| block.pieces.len()));
        Plan {
            files,
            folders: 12,
            symbols,
            detailed: files,
            pieces,
            cut: 0,
            marks: Marks::AtTheEnd,
            tests: MOST_TESTS,
        }
    }

    /// The richest text that fits; `None` if not even the heading and the counts do.
    pub(crate) fn within(&self, budget: Budget) -> Option<String> {
        let all = self.everything();
        let whole = self.text(all);
        if budget.holds(&whole) {
            return Some(whole);
        }
        let mut plan =
            Plan { pieces: 0, tests: (budget.tokens.0 / 200).clamp(2, all.tests), ..all };
        // The keys of a lockfile must not push out the hunks of the code.
        let written = self.blocks.iter().filter(|block| block.order.role < Role::Vendored);
        let written: usize = written.map(|block| block.symbols.len()).sum();
        if written > 0 && !budget.share(50).holds(&self.text(plan)) {
            plan.symbols = written;
        }
        if budget.holds(&self.text(plan)) {
            return self.with_hunks(budget, plan, all.pieces);
        }
        let largest = |most, plan: &dyn Fn(usize) -> Plan| {
            Some(budget.largest(most, |n| self.text(plan(n)))?.1)
        };
        let bare = Plan { detailed: 0, symbols: 0, ..plan };
        largest(all.files, &|detailed| Plan { detailed, ..plan })
            .or_else(|| largest(plan.symbols, &|symbols| Plan { symbols, ..bare }))
            .or_else(|| largest(all.files, &|files| Plan { files, ..bare }))
            .or_else(|| {
                largest(all.folders, &|folders| Plan { files: 0, folders, tests: 0, ..bare })
            })
    }

    /// Takes the most exact marks that leave most of the room to the hunks themselves.
    fn with_hunks(&self, budget: Budget, plan: Plan, pieces: usize) -> Option<String> {
        let spare = budget.less(&self.text(plan)).tokens.0;
        [Marks::EachHunk, Marks::EachFile, Marks::AtTheEnd].into_iter().find_map(|marks| {
            let (pieces, text) =
                budget.largest(pieces, |pieces| self.text(Plan { pieces, marks, ..plan }))?;
            let cost = |text: &str| budget.tokenizer.count(text).0;
            if cost(&text).saturating_sub(cost(&self.text(Plan { pieces, ..plan })))
                > (spare / 3).max(60)
            {
                return None;
            }
            let next = self
                .blocks
                .iter()
                .flat_map(|block| &block.pieces)
                .find(|(rank, _)| *rank == pieces);
            let lines = next.map_or(0, |(_, piece)| piece.text.lines().count().saturating_sub(1));
            let cut = budget.largest(lines, |cut| self.text(Plan { pieces, marks, cut, ..plan }));
            // A few lines of a hunk mislead more than they tell.
            Some(cut.filter(|(lines, _)| *lines >= 8).map_or(text, |(_, text)| text))
        })
    }

    fn text(&self, plan: Plan) -> String {
        let mut out = self.heading.clone();
        let (shown, summed) = self.blocks.split_at(plan.files.min(self.blocks.len()));
        let (mut symbols, mut hunks) = (0, 0);
        for (index, block) in shown.iter().enumerate() {
            out.push_str(&block.heading);
            symbols += block.push_symbols(&mut out, plan, index < plan.detailed);
            hunks += block.push_pieces(&mut out, plan);
        }
        self.push_folders(&mut out, summed, plan.folders);
        let counts =
            [(symbols, "symbol"), (hunks, "hunk")].into_iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
        if !counts.is_empty() {
            let _ =
                writeln!(out, "[{} not shown: {}]", counts.join(" and "), self.next_step(symbols));
        }
        if !self.tests.is_empty() {
            let named = symbols::first_and_count(&self.tests, plan.tests);
            let _ = writeln!(out, "==> tests that reach these changes: {}", named.join(" "));
        }
        out.push_str(&symbols::untested(&self.changes.files, plan.tests));
        for note in &self.changes.notes {
            let _ = writeln!(out, "[{}]", harmless(note));
        }
        out
    }

    /// What to ask for, to see what was left out.
    fn next_step(&self, symbols_left_out: usize) -> String {
        let range = &self.changes.sides.range;
        match (&self.changes.subject, &self.blocks[..]) {
            (DiffSubject::Symbol(name), [block]) => {
                format!(
                    "{}#{}@{range} with a larger budget",
                    display_path(block.file.path.as_ref()),
                    harmless(name)
                )
            }
            (DiffSubject::File, [block]) if symbols_left_out > 0 => {
                format!("{}@{range} with a larger budget", display_path(block.file.path.as_ref()))
            }
            (DiffSubject::File, [block]) => {
                format!("read {}#SYMBOL@{range}", display_path(block.file.path.as_ref()))
            }
            _ => format!("read PATH@{range} or PATH#SYMBOL@{range}"),
        }
    }

    /// Sums files by the deepest folders that give no more than `most` lines.
    fn push_folders(&self, out: &mut String, blocks: &[FileBlock<'_>], most: usize) {
        let range = &self.changes.sides.range;
        if blocks.is_empty() {
            return;
        }
        let grouped = |depth: usize| {
            let mut folders = BTreeMap::<&[u8], Vec<&FileChange>>::new();
            for FileBlock { file, .. } in blocks {
                let end = file.path.find_iter("/").take(depth).last().map_or(0, |slash| slash + 1);
                folders.entry(&file.path[..end]).or_default().push(file);
            }
            folders
        };
        let deepest = (1..=4).map(grouped).take_while(|folders| folders.len() <= most).last();
        let mut folders: Vec<_> = deepest.unwrap_or_else(|| grouped(1)).into_iter().collect();
        folders.sort_by_key(|(_, files)| std::cmp::Reverse(files.len()));
        let is_many = matches!(self.changes.subject, DiffSubject::Paths(_));
        let (named, rest) = folders.split_at(if is_many { most.min(folders.len()) } else { 0 });
        for (folder, files) in named {
            let folder =
                if folder.is_empty() { "*".into() } else { display_path(folder.as_bstr()) };
            let _ = writeln!(
                out,
                "[{folder}@{range} not shown: {}]",
                headings::totals(files.iter().copied())
            );
        }
        if !rest.is_empty() {
            let files = rest.iter().flat_map(|(_, files)| files).copied();
            let _ = writeln!(out, "[not shown: {}; raise the budget]", headings::totals(files));
        }
    }
}

/// Numbers the items of all blocks in the order of their keys, and else of their places.
fn rank<'a, T, K: Ord>(
    blocks: &mut [FileBlock<'a>],
    items: impl for<'b> Fn(&'b mut FileBlock<'a>) -> &'b mut Vec<(usize, T)>,
    key: impl Fn(FileOrder, &T) -> K,
) {
    let mut all = Vec::new();
    for block in blocks {
        let order = block.order;
        all.extend(items(block).iter_mut().map(|(rank, item)| (key(order, item), rank)));
    }
    all.sort_by(|one, two| one.0.cmp(&two.0));
    all.into_iter().enumerate().for_each(|(index, (_, rank))| *rank = index);
}

impl<'a> FileBlock<'a> {
    fn new(file: &'a FileChange, changes: &Changes, tokenizer: Tokenizer) -> Self {
        let alone = !matches!(changes.subject, DiffSubject::Paths(_));
        let symbols = symbols::of(file);
        let mut pieces = if changes.hunks { pieces::of(file, changes) } else { Vec::new() };
        let mut has_hunks = !pieces.is_empty();
        // For a file alone, `read` has better views to put in place of a long diff.
        if !alone && let Some(whole) = pieces::whole_file(file, changes, &pieces, tokenizer) {
            pieces = vec![whole];
            has_hunks = false;
        }
        let (mut heading, mut target) = (String::new(), String::new());
        if !alone {
            heading = headings::of_file(file, &changes.sides);
            target = format!("{}@{}", display_path(file.path.as_ref()), changes.sides.range);
        }
        let (symbols, pieces) =
            (symbols.into_iter().enumerate().collect(), pieces.into_iter().enumerate().collect());
        Self {
            file,
            order: FileOrder::of(file.path.as_ref()),
            heading,
            target,
            symbols,
            pieces,
            has_hunks,
        }
    }

    /// Returns how many were left out.
    fn push_symbols(&self, out: &mut String, plan: Plan, detailed: bool) -> usize {
        let shown: Vec<_> = self
            .symbols
            .iter()
            .filter(|(rank, _)| *rank < plan.symbols)
            .map(|(_, symbol)| symbol)
            .collect();
        if detailed {
            let shows_hunks =
                self.has_hunks && self.pieces.iter().all(|(rank, _)| *rank < plan.pieces);
            let telling = shown.iter().filter(|symbol| !(shows_hunks && symbol.repeats_hunk));
            out.extend(telling.map(|symbol| symbol.detailed.as_str()));
        } else {
            let mut groups = BTreeMap::<_, Vec<&str>>::new();
            shown
                .iter()
                .for_each(|symbol| groups.entry(symbol.change).or_default().push(&symbol.brief));
            for (change, mut names) in groups {
                names.dedup();
                let _ = writeln!(out, "{}: {}", symbols::phrase(change), names.join(", "));
            }
        }
        let rest = self.symbols.len() - shown.len();
        if rest > 0 && !shown.is_empty() && !self.target.is_empty() {
            let _ = writeln!(out, "and {rest} more");
        }
        rest
    }

    /// Returns how many were left out without a mark.
    fn push_pieces(&self, out: &mut String, plan: Plan) -> usize {
        let mut hidden: Vec<&str> = Vec::new();
        for (rank, piece) in &self.pieces {
            if *rank < plan.pieces {
                out.push_str(&piece.text);
            } else if *rank == plan.pieces && plan.cut > 0 {
                out.push_str(&piece.cut(plan.cut));
            } else {
                hidden.push(&piece.target);
            }
        }
        let groups: Vec<(usize, &str)> = match plan.marks {
            Marks::EachHunk => {
                hidden.chunk_by(|one, two| one == two).map(|run| (run.len(), run[0])).collect()
            }
            Marks::EachFile if !hidden.is_empty() && !self.target.is_empty() => {
                vec![(hidden.len(), &self.target)]
            }
            _ => return hidden.len(),
        };
        for (count, target) in groups {
            let _ = writeln!(out, "@@ {} not shown: {target}", counted(count, "hunk"));
        }
        0
    }
}

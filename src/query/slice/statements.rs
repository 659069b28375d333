//! Cuts code into nested statements, by its indentation and brackets. That needs no second parse,
//! and serves every language alike.

use crate::facts::{DefId, Facts};
use crate::lang::lines::{
    closes_block, is_line_comment, open_brackets, opens_block, runs_on, starts_clause,
};
use crate::source::Text;
use crate::span::Lines;

/// A statement of at most this many lines is never opened: folding a part would save nothing.
const SHORT: u32 = 4;
/// A call or a list of more lines than this is treated as a block of its items.
const LONGEST_HEAD: u32 = 24;
/// The most lines of decorators that stay with a signature.
const MOST_DECORATORS: u32 = 3;
/// Below this depth, each line is taken by itself.
const DEEPEST: usize = 24;

/// Lines that are shown or folded together, and only if the statement around them is shown.
#[derive(Debug, Clone)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    /// All of a simple statement, or the head of a block. Empty for the head of a run of lines.
    pub(crate) lines: Lines,
    /// The line that ends its block.
    pub(crate) closer: Option<u32>,
    /// The place of the block around it. An `else` lies in its `if`.
    pub(crate) parent: Option<usize>,
    /// How many of the lines that the reader needs it is expected to hold.
    pub(crate) worth: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StatementKind {
    Signature,
    Code,
    Comment,
}

/// The statements of these lines, which are all of the definition if one is given.
pub(super) fn of(text: &Text, facts: &Facts, lines: Lines, whole: Option<DefId>) -> Vec<Statement> {
    let mut cutter = Cutter { rows: rows(text, facts, lines), lines, statements: Vec::new() };
    let Some(definition) = whole.map(|id| facts.definition(id)) else {
        cutter.push(StatementKind::Signature, Lines::new(lines.start, lines.start - 1), None);
        cutter.block(lines, 0, 0);
        return cutter.statements;
    };
    let line_at = |offset: u32| text.line_at(offset as usize).clamp(lines.start, lines.end);
    let first = line_at(definition.signature.start);
    let last = line_at(definition.signature.end.saturating_sub(1)).max(first);
    let mut head = Lines::new(first, last.min(first + LONGEST_HEAD));
    let decorators = (lines.start..first).rev().take_while(|&line| cutter.row(line).is_code());
    if let count @ ..=MOST_DECORATORS = decorators.count() as u32 {
        head.start -= count;
    }
    if head.end < lines.end && cutter.row(head.end + 1).code == "{" {
        head.end += 1;
    }
    cutter.push(StatementKind::Signature, head, None);
    cutter.block(Lines::new(lines.start, head.start - 1), 0, 0);

    let mut body = Lines::new(head.end + 1, lines.end);
    let (margin, last) = (cutter.row(first).indent, cutter.row(body.end));
    if body.count() > 0 && last.indent <= margin && closes_block(last.code) {
        cutter.statements[0].closer = Some(body.end);
        body.end -= 1;
    }
    // A directive, a label or a line of a long string stands left of the body, yet ends no block.
    for line in body.start..=body.end {
        let row = &mut cutter.rows[(line - lines.start) as usize];
        if row.indent <= margin {
            row.indent = usize::MAX;
        }
    }
    cutter.block(body, 0, 0);
    cutter.statements
}

struct SourceLine<'a> {
    indent: usize,
    /// Without its indentation or a comment at its end.
    code: &'a str,
    /// The same, but with the comment at its end.
    whole: &'a str,
    is_blank: bool,
}

impl SourceLine<'_> {
    fn is_code(&self) -> bool {
        !self.code.is_empty()
    }
}

fn rows<'a>(text: &'a Text, facts: &Facts, lines: Lines) -> Vec<SourceLine<'a>> {
    let row = |number: u32| {
        let line = text.line(number).trim_end();
        let margin = line.len() - line.trim_start().len();
        let (start, end) = (text.line_start(number), text.line_start(number) + line.len());
        let next = facts.comments.partition_point(|comment| (comment.end as usize) < end);
        let comment = facts.comments.get(next).map_or(end, |comment| comment.start as usize);
        let code = line.get(..comment.clamp(start, end) - start).unwrap_or(line).trim();
        let indent = line[..margin].bytes().map(|byte| if byte == b'\t' { 8 } else { 1 }).sum();
        SourceLine { indent, code, whole: line.trim_start(), is_blank: line.is_empty() }
    };
    (lines.start..=lines.end).map(row).collect()
}

struct Cutter<'a> {
    rows: Vec<SourceLine<'a>>,
    lines: Lines,
    statements: Vec<Statement>,
}

impl<'a> Cutter<'a> {
    fn row(&self, line: u32) -> &SourceLine<'a> {
        &self.rows[(line - self.lines.start) as usize]
    }

    fn push(&mut self, kind: StatementKind, lines: Lines, parent: Option<usize>) -> usize {
        self.statements.push(Statement { kind, lines, closer: None, parent, worth: 0.0 });
        self.statements.len() - 1
    }

    fn block(&mut self, lines: Lines, parent: usize, depth: usize) {
        let mut line = lines.start;
        let mut previous = None;
        while line <= lines.end {
            let row = self.row(line);
            let last = if row.is_blank {
                line
            } else if row.is_code() {
                let owner =
                    if starts_clause(row.code) { previous.unwrap_or(parent) } else { parent };
                previous = Some(self.statements.len());
                self.statement(Lines::new(line, lines.end), owner, depth)
            } else {
                let last = self.comment_end(Lines::new(line, lines.end));
                self.push(StatementKind::Comment, Lines::new(line, last), Some(parent));
                last
            };
            line = last + 1;
        }
    }

    /// The last line of the comment that `rest` starts with. A run of line comments ends with its
    /// paragraph; a comment with an end mark must stay whole.
    fn comment_end(&self, rest: Lines) -> u32 {
        let is_comment = |&line: &u32| !self.row(line).is_blank && !self.row(line).is_code();
        let comment = (rest.start..=rest.end).take_while(is_comment);
        let is_by_line = is_line_comment(self.row(rest.start).whole);
        let is_break = |&line: &u32| {
            is_by_line && line > rest.start && !self.row(line).whole.contains(char::is_alphanumeric)
        };
        match comment.clone().find(is_break) {
            Some(line) => line - 1,
            None => comment.last().unwrap_or(rest.start),
        }
    }

    /// Takes the statement that `rest` starts with, and gives its last line.
    fn statement(&mut self, rest: Lines, parent: usize, depth: usize) -> u32 {
        let head = Lines::new(rest.start, self.head_end(rest));
        let indent = self.row(rest.start).indent;
        let mut body = Lines::new(head.end + 1, head.end);
        for line in head.end + 1..=rest.end {
            let row = self.row(line);
            if depth >= DEEPEST || (row.is_code() && row.indent <= indent) {
                break;
            }
            if !row.is_blank && row.indent > indent {
                body.end = line;
            }
        }
        let next = (body.end + 1..=rest.end).find(|&line| !self.row(line).is_blank);
        let closer = next
            .filter(|&line| self.row(line).indent == indent && closes_block(self.row(line).code));
        let whole = Lines::new(head.start, closer.unwrap_or(body.end));
        if whole.count() <= SHORT {
            self.push(StatementKind::Code, whole, Some(parent));
        } else {
            let place = self.push(StatementKind::Code, head, Some(parent));
            self.statements[place].closer = closer;
            self.block(body, place, depth + 1);
        }
        whole.end
    }

    /// The line at which a block opens, or the statement's brackets are closed and it runs no further.
    fn head_end(&self, rest: Lines) -> u32 {
        let mut open = 0;
        for line in rest.start..=rest.end.min(rest.start + LONGEST_HEAD) {
            let code = self.row(line).code;
            open = (open + open_brackets(code)).max(0);
            let continues = line < rest.end && (open > 0 || runs_on(code, self.row(line + 1).code));
            if opens_block(code) || !continues {
                return line;
            }
        }
        rest.start
    }
}

//! Lists what SQL's statements create, alter and drop, with their columns, and named queries.

use std::iter::Peekable;
use std::ops::Range;
use std::vec::IntoIter;

use super::statements::{SqlObject, simple_length};
use super::tokens::{self, Class, Token};
use crate::lang::scanning::{Entries, word_end};
use crate::lang::{Kind, Scan};

/// The words that start a part of a table which is no column.
const CONSTRAINTS: &str = "CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK EXCLUDE LIKE";

pub(super) fn scan(text: &str) -> Scan {
    let (tokens, comments) = tokens::split(text);
    let comments = comments.into_iter().peekable();
    let mut scanner = Scanner { text, entries: Entries::new(text), comments };
    let mut at = 0;
    while at < tokens.len() {
        at += scanner.statement(&tokens[at..], at > 0 && tokens[at - 1].is_any("GRANT REVOKE ,"));
    }
    scanner.comments_before(text.len());
    scanner.entries.finish()
}

struct Scanner<'t> {
    text: &'t str,
    entries: Entries<'t>,
    /// Those that `entries` has not been told of.
    comments: Peekable<IntoIter<Range<usize>>>,
}

impl<'t> Scanner<'t> {
    /// Reads a statement that names something, or else one token. Gives how many tokens that took.
    fn statement(&mut self, tokens: &[Token<'t>], is_privilege: bool) -> usize {
        let query = self.comments_before(tokens[0].start);
        let object = if is_privilege { None } else { SqlObject::of(tokens) };
        let Some(object) = object else {
            let Some(name) = query else {
                self.entries.reach(tokens[0].end());
                return 1;
            };
            return self.query(name, tokens);
        };
        let tokens = &tokens[..object.length(self.text, tokens)];
        let rest = &tokens[object.rest..];
        let parameters = if object.kind == Kind::Function { signature_length(rest) } else { 0 };
        let head = tokens[0].start..tokens[object.rest + parameters - 1].end();
        if let Some(entry) = self.entries.open(object.kind, object.name, head) {
            entry.owner = object.schema.map(str::to_owned);
        }
        match (object.is_table, object.kind, rest) {
            (true, Kind::Struct, [open, inside @ ..]) if open.is("(") => {
                list(inside).for_each(|part| self.column(Kind::Field, part, 0));
            }
            (true, Kind::Section, _) => list(rest).for_each(|change| self.change(change)),
            (_, Kind::Type, [_, open, inside @ ..]) if open.is("(") => {
                list(inside).for_each(|part| self.column(Kind::Field, part, 0));
            }
            (_, Kind::Type, [_, object, _, inside @ ..]) if object.is("OBJECT") => {
                list(inside).for_each(|part| self.column(Kind::Field, part, 0));
            }
            (_, Kind::Module, _) => self.package(rest),
            _ => {}
        }
        self.close(tokens)
    }

    fn query(&mut self, QueryName { name, comment }: QueryName<'t>, tokens: &[Token<'t>]) -> usize {
        self.entries.open(Kind::Function, name, comment);
        self.close(&tokens[..simple_length(self.text, tokens, 1)])
    }

    /// Ends the open statement, which has these tokens, and gives their number.
    fn close(&mut self, tokens: &[Token<'t>]) -> usize {
        let end = tokens[tokens.len() - 1].end();
        self.comments_before(end);
        self.entries.close_before(end);
        tokens.len()
    }

    /// Lists a package's routines. Each lasts until the next, or until the package's own `END`.
    fn package(&mut self, tokens: &[Token<'t>]) {
        let end = tokens.iter().rposition(|token| token.is("END")).unwrap_or(tokens.len());
        for routine in tokens[..end].chunk_by(|_, next| !next.is_any("FUNCTION PROCEDURE")) {
            if let [keyword, name, rest @ ..] = routine
                && keyword.is_any("FUNCTION PROCEDURE")
                && let Some(name) = name.name()
            {
                self.comments_before(keyword.start);
                let head = keyword.start..routine[1 + signature_length(rest)].end();
                self.entries.open(Kind::Function, name, head);
                self.entries.close_before(routine[routine.len() - 1].end());
            }
        }
    }

    /// One action of an `ALTER TABLE`. A column that it adds or renames is defined here.
    fn change(&mut self, action: &[Token<'t>]) {
        let Some(verb) = action.first() else { return };
        let is_filler = |token: &&Token<'_>| token.is_any("COLUMN IF NOT EXISTS");
        let name = 1 + action[1..].iter().take_while(is_filler).count();
        if verb.is("ADD") {
            self.column(Kind::Field, action, name);
        } else if verb.is("RENAME") && action.get(name + 1).is_some_and(|word| word.is("TO")) {
            self.column(Kind::Field, action, name + 2);
        } else if verb.is_any("ALTER DROP MODIFY CHANGE") {
            self.column(Kind::Key, action, name);
        }
    }

    /// Lists these tokens under the name at this place among them, unless they are a constraint.
    fn column(&mut self, kind: Kind, tokens: &[Token<'t>], place: usize) {
        let (Some(first), Some(last), Some(token)) =
            (tokens.first(), tokens.last(), tokens.get(place))
        else {
            return;
        };
        let is_column = place > 0 && tokens[place - 1].is("COLUMN");
        if !is_column && is_constraint(&tokens[place..], kind) {
            return;
        }
        if let Some(name) = token.name() {
            self.comments_before(first.start);
            self.entries.open(kind, name, first.start..last.end());
            self.entries.close();
        }
    }

    /// Passes on the comments up to this offset. Gives the last of them that names a query.
    fn comments_before(&mut self, offset: usize) -> Option<QueryName<'t>> {
        let mut query = None;
        while let Some(comment) = self.comments.next_if(|comment| comment.start < offset) {
            // sqlc and its like write `-- name: ListCarts :many`.
            if let Some(rest) = self.text[comment.clone()].strip_prefix("-- name:") {
                let name = rest.trim_start();
                let name = &name[..word_end(name, 0)];
                query = (!name.is_empty()).then_some(QueryName { name, comment });
            } else {
                self.entries.comment(comment);
            }
        }
        query
    }
}

struct QueryName<'t> {
    name: &'t str,
    comment: Range<usize>,
}

/// `KEY by_name (name)` is an index, and `key VARCHAR(9)` a column.
fn is_constraint(tokens: &[Token<'_>], kind: Kind) -> bool {
    let is_name =
        |token: &Token<'_>| token.name().is_some_and(|name| !name.starts_with(char::is_numeric));
    let lists_names = tokens.windows(2).take(4).any(|pair| pair[0].is("(") && is_name(&pair[1]));
    tokens[0].is_any(CONSTRAINTS)
        || (tokens[0].is_any("KEY INDEX FULLTEXT SPATIAL") && (lists_names || kind == Kind::Key))
}

/// How many tokens of a routine stand between its name and its body.
fn signature_length(rest: &[Token<'_>]) -> usize {
    let starts_body = |token: &Token<'_>| {
        token.class == Class::Body || token.is_any("AS IS BEGIN LANGUAGE DECLARE RETURN ;")
    };
    rest.iter().position(starts_body).unwrap_or(rest.len())
}

/// The parts between commas, up to the bracket or semicolon that ends the list.
fn list<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let mut end = tokens.len();
    for (place, token) in tokens.iter().enumerate() {
        match token.text {
            ")" | ";" if depth == 0 => {
                end = place;
                break;
            }
            "(" => depth += 1,
            ")" => depth -= 1,
            "," if depth == 0 => {
                parts.push(&tokens[start..place]);
                start = place + 1;
            }
            _ => {}
        }
    }
    parts.into_iter().chain([&tokens[start..end]])
}

#[cfg(test)]
mod tests {
    use super::scan;
    use crate::lang::scanning::checks::{outline, survives_damage};

    #[test]
    fn each_dialect_ends_a_routine_in_its_own_way() {
        let after = "CREATE TABLE t (a int);\n";
        let routines = [
            "DELIMITER $$\nCREATE DEFINER=`a`@`b` PROCEDURE p()\nBEGIN a; b;\nEND$$\nDELIMITER ;\n",
            "\nCREATE PROC [p] AS\nDROP TABLE x; SELECT 1;\nSELECT 2;\nGO\n",
            "\nCREATE PROCEDURE p IS n NUMBER;\nBEGIN a;\nEND;\n/\n",
            "\nCREATE TRIGGER p AFTER INSERT ON t\nBEGIN SELECT CASE a WHEN 1 THEN 2 END;\nEND;\n\n",
        ];
        for routine in routines {
            let found = outline(scan, &format!("{routine}{after}"));
            assert_eq!(found, ["p 2-4", "t 6-6", "t.a 6-6"], "{routine}");
        }
    }

    #[test]
    fn any_text_gives_a_sound_scan() {
        let pieces = &[
            "CREATE ",
            "PACKAGE ",
            "TYPE ",
            "ALTER ",
            "TABLE ",
            "FUNCTION ",
            "ADD ",
            "a ",
            "(",
            ")",
            ",",
            ";",
            ".",
            "'",
            "\"",
            "[",
            "`",
            "\\",
            "$$",
            "DO ",
            "\n",
            "GO\n",
            "BEGIN ",
            "END ",
            "--",
            "/*",
            "*/",
            "é",
            "DELIMITER //\n",
            "//",
            "-- name: q\n",
        ];
        survives_damage(scan, include_str!("fixture.sql"), pieces);
    }
}

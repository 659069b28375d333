//! Tells what a statement defines or changes, and where it ends.

use super::tokens::{Class, Token};
use crate::lang::Kind;

/// How many words may stand between `CREATE` and the sort of thing that it makes.
const MAX_MODIFIERS: usize = 16;

/// What can be created, by the kind that it is listed as.
const SORTS: [(&str, Kind); 5] = [
    ("TABLE VIEW", Kind::Struct),
    ("FUNCTION PROCEDURE PROC TRIGGER AGGREGATE MACRO EVENT", Kind::Function),
    ("TYPE DOMAIN", Kind::Type),
    ("INDEX SEQUENCE POLICY RULE", Kind::Key),
    ("SCHEMA PACKAGE", Kind::Module),
];

/// The start of a statement that names what it makes, alters or drops.
pub(super) struct SqlObject<'t> {
    /// A statement that alters or drops is a section, so that it ranks below the definition.
    pub(super) kind: Kind,
    pub(super) is_table: bool,
    /// Whether semicolons may stand inside it.
    is_routine: bool,
    pub(super) name: &'t str,
    pub(super) schema: Option<&'t str>,
    /// The place of the first token after the name.
    pub(super) rest: usize,
}

impl<'t> SqlObject<'t> {
    pub(super) fn of(tokens: &[Token<'t>]) -> Option<Self> {
        let verb = tokens
            .first()
            .filter(|verb| verb.is("CREATE") || verb.is("ALTER") || verb.is("DROP"))?;
        let reach = if verb.is("CREATE") { MAX_MODIFIERS } else { 2 };
        let head = tokens.iter().take(reach).take_while(|token| !token.is_any("; AS ON"));
        let (place, kind) = head.enumerate().find_map(|(place, token)| {
            SORTS.iter().find(|(words, _)| token.is_any(words)).map(|(_, kind)| (place, *kind))
        })?;
        if !verb.is("CREATE") && !tokens[place].is_any("TABLE VIEW TYPE FUNCTION PROCEDURE PROC") {
            return None;
        }
        let is_filler =
            |token: &&Token<'_>| token.is_any("IF NOT EXISTS ONLY CONCURRENTLY BODY TRIGGER");
        let mut at = place + 1 + tokens[place + 1..].iter().take_while(is_filler).count();
        let (mut name, mut schema) = (tokens.get(at).filter(|name| !name.is("ON"))?.name()?, None);
        while let Some([dot, part]) = tokens.get(at + 1..at + 3)
            && dot.is(".")
            && let Some(part) = part.name()
        {
            (name, schema, at) = (part, Some(name), at + 2);
        }
        let is_routine =
            !verb.is("DROP") && (kind == Kind::Function || tokens[place].is("PACKAGE"));
        let kind = if verb.is("CREATE") { kind } else { Kind::Section };
        Some(Self {
            kind,
            is_table: tokens[place].is("TABLE"),
            is_routine,
            name,
            schema,
            rest: at + 1,
        })
    }

    /// How many tokens the statement has.
    pub(super) fn length(&self, text: &str, tokens: &[Token<'_>]) -> usize {
        if !self.is_routine {
            return simple_length(text, tokens, self.rest);
        }
        // Where a terminator follows, it alone tells the end: declarations may precede `BEGIN`.
        let mut ahead = tokens.iter().enumerate().skip(self.rest);
        let stop = ahead.find(|(place, token)| {
            matches!(token.class, Class::Terminator | Class::Body)
                || SqlObject::of(&tokens[*place..]).is_some_and(|next| next.is_routine)
        });
        match stop {
            Some((place, token)) if token.class == Class::Body => {
                simple_length(text, tokens, place)
            }
            Some((place, token))
                if token.class == Class::Terminator && !token.text.contains(' ') =>
            {
                place
            }
            _ => block_length(&tokens[..stop.map_or(tokens.len(), |(place, _)| place)], self.rest),
        }
    }
}

/// The length of a statement that ends at its first semicolon, or where the next one plainly starts.
pub(super) fn simple_length(text: &str, tokens: &[Token<'_>], from: usize) -> usize {
    for (place, token) in tokens.iter().enumerate().skip(from) {
        let is_next = starts_statement(text, token) && SqlObject::of(&tokens[place..]).is_some();
        if token.class == Class::Terminator || is_next {
            return place;
        }
        if token.is(";") {
            return place + 1;
        }
    }
    tokens.len()
}

/// The length of a statement that ends at its first semicolon outside `BEGIN … END`.
fn block_length(tokens: &[Token<'_>], from: usize) -> usize {
    let mut depth = 0usize;
    for (place, token) in tokens.iter().enumerate().skip(from) {
        let next_is = |words: &str| tokens.get(place + 1).is_some_and(|next| next.is_any(words));
        if token.is("END") && !next_is("IF LOOP WHILE REPEAT FOR") {
            depth = depth.saturating_sub(1);
        } else if (token.is("BEGIN") && !next_is("TRAN TRANSACTION ;"))
            || (token.is("CASE") && !tokens[place - 1].is("END"))
        {
            depth += 1;
        } else if token.is(";") && depth == 0 {
            return place + 1;
        }
    }
    tokens.len()
}

fn starts_statement(text: &str, token: &Token<'_>) -> bool {
    text[..token.start].ends_with('\n') && token.is_any("CREATE ALTER DROP")
}

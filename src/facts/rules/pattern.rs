//! Reads the text of rules into patterns. docs/adding-a-language.md has the syntax.

use super::Capture;

pub(super) struct Pattern {
    pub(super) shape: Shape,
    pub(super) captures: Vec<Capture>,
}

pub(super) enum Shape {
    /// `_`: a token will do too.
    Anything,
    /// With no kinds, any named node.
    Node {
        kinds: Vec<u16>,
        texts: Vec<TextTest>,
        children: Vec<Child>,
    },
    OneOf(Vec<Pattern>),
    /// The pattern itself, or inside any number of nodes of these kinds.
    Through(Vec<u16>, Box<Pattern>),
}

pub(super) struct TextTest {
    /// In a glob, `*` stands for any run, `^` for an upper-case letter and `%` for a lower-case one.
    pub(super) choices: Vec<String>,
    pub(super) is_glob: bool,
    pub(super) negated: bool,
}

pub(super) struct Child {
    /// Zero for any field or none.
    pub(super) field: u16,
    pub(super) pattern: Pattern,
    pub(super) adjacency: Adjacency,
    pub(super) is_last: bool,
    pub(super) count: Count,
}

/// Where a child must stand among its siblings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adjacency {
    Anywhere,
    /// The next named node after the child before it; the first, if there is none before.
    NextNamed,
    /// The very next node, token or not.
    Next,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    /// Each node that fits makes a match of its own.
    Each,
    /// The first that fits: with nothing captured, another would only repeat the match.
    First,
    Optional,
    None,
}

impl Pattern {
    /// The kinds of node that it can match, unless it matches any.
    pub(super) fn kinds(&self) -> Option<Vec<u16>> {
        match &self.shape {
            Shape::Node { kinds, .. } if !kinds.is_empty() => Some(kinds.clone()),
            Shape::OneOf(choices) => {
                Some(choices.iter().map(Self::kinds).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    fn captures_anything(&self) -> bool {
        !self.captures.is_empty()
            || match &self.shape {
                Shape::Anything => false,
                Shape::Node { children, .. } => {
                    children.iter().any(|child| child.pattern.captures_anything())
                }
                Shape::OneOf(choices) => choices.iter().any(Self::captures_anything),
                Shape::Through(_, inner) => inner.captures_anything(),
            }
    }
}

pub(super) fn parse(source: &str, grammar: &tree_sitter::Language) -> Result<Vec<Pattern>, String> {
    let mut parser = Parser { rest: source, grammar };
    let mut patterns = Vec::new();
    while parser.peek().is_some() {
        patterns.push(parser.pattern().map_err(|error| {
            let line = source[..source.len() - parser.rest.len()].matches('\n').count() + 1;
            format!("line {line}: {error}")
        })?);
    }
    Ok(patterns)
}

struct Parser<'a> {
    rest: &'a str,
    grammar: &'a tree_sitter::Language,
}

impl<'a> Parser<'a> {
    fn pattern(&mut self) -> Result<Pattern, String> {
        let shape = if self.eat("(") {
            self.node()?
        } else if self.eat("[") {
            let mut choices = Vec::new();
            while !self.eat("]") {
                choices.push(self.pattern()?);
            }
            Shape::OneOf(choices)
        } else if self.eat("{") {
            let kinds = self.kinds()?;
            if !self.eat("}") {
                return Err("expected `}`".into());
            }
            Shape::Through(kinds, Box::new(self.pattern()?))
        } else if self.eat("_") {
            Shape::Anything
        } else {
            let token = self.string().ok_or("expected a pattern")?;
            match self.grammar.id_for_node_kind(&token, false) {
                0 => return Err(format!("no token {token:?}")),
                kind => Shape::Node { kinds: vec![kind], texts: Vec::new(), children: Vec::new() },
            }
        };
        Ok(Pattern { shape, captures: self.captures()? })
    }

    fn captures(&mut self) -> Result<Vec<Capture>, String> {
        let mut captures = Vec::new();
        while self.eat("@") {
            let name = self.word(|c| c == '.');
            captures.push(Capture::named(name).ok_or_else(|| format!("no capture @{name}"))?);
        }
        Ok(captures)
    }

    fn node(&mut self) -> Result<Shape, String> {
        let kinds = self.kinds()?;
        let (mut texts, mut children) = (Vec::new(), Vec::<Child>::new());
        while let Some(operator) =
            ["=", "!=", "~", "!~"].into_iter().find(|operator| self.eat(operator))
        {
            let choices = std::iter::from_fn(|| self.string()).collect();
            texts.push(TextTest {
                choices,
                is_glob: operator.ends_with('~'),
                negated: operator.starts_with('!'),
            });
        }
        loop {
            let adjacency = if self.eat(".") {
                Adjacency::NextNamed
            } else if self.eat(",") {
                Adjacency::Next
            } else {
                Adjacency::Anywhere
            };
            if self.eat(")") {
                if let Some(last) = children.last_mut() {
                    last.is_last = adjacency != Adjacency::Anywhere;
                }
                return Ok(Shape::Node { kinds, texts, children });
            }
            children.push(self.child(adjacency)?);
        }
    }

    fn child(&mut self, adjacency: Adjacency) -> Result<Child, String> {
        let negated = self.eat("!");
        let mut field = 0;
        if self.peek().is_some_and(|c| c.is_ascii_alphabetic()) {
            let name = self.word(|_| false);
            field = self.grammar.field_id_for_name(name).map_or(u16::MAX, |id| id.get());
        }
        let mut pattern = if field == 0 || self.eat(":") {
            self.pattern()?
        } else {
            Pattern { shape: Shape::Anything, captures: Vec::new() }
        };
        let count = if negated {
            Count::None
        } else if self.eat("?") {
            pattern.captures.extend(self.captures()?);
            Count::Optional
        } else if pattern.captures_anything() || self.peek().is_some_and(|c| c == '.' || c == ',') {
            Count::Each
        } else {
            Count::First
        };
        // Dialects share rules, so an optional field need not exist.
        if field == u16::MAX && count != Count::Optional {
            return Err("no such field".into());
        }
        Ok(Child { field, pattern, adjacency, is_last: false, count })
    }

    /// `a|b|c`. Dialects share rules, so one known kind is enough.
    fn kinds(&mut self) -> Result<Vec<u16>, String> {
        let mut names = vec![self.word(|_| false)];
        while self.eat("|") {
            names.push(self.word(|_| false));
        }
        let ids = names.iter().map(|name| self.grammar.id_for_node_kind(name, true));
        let kinds: Vec<u16> = ids.filter(|kind| *kind != 0).collect();
        if names == ["_"] {
            return Ok(Vec::new());
        }
        if kinds.is_empty() || names.contains(&"") {
            return Err(format!("no kind of node `{}`", names.join("|")));
        }
        Ok(kinds)
    }

    fn string(&mut self) -> Option<String> {
        if !self.eat("\"") {
            return None;
        }
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        loop {
            match chars.next()? {
                '"' => break,
                '\\' => text.push(chars.next()?),
                other => text.push(other),
            }
        }
        self.rest = chars.as_str();
        Some(text)
    }

    fn word(&mut self, also: fn(char) -> bool) -> &'a str {
        self.peek();
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && !also(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Passes over blanks and comments.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        self.rest.chars().next()
    }
}

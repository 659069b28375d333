//! Collects what the rules say of a tree. The first rule to give a name a meaning keeps it.

use rustc_hash::FxHashMap;

use crate::facts::Usage;
use crate::facts::rules::{Capture, Mark, Match};
use crate::lang::syntax::{Class, Tree};
use crate::lang::{Imported, Kind, Language, Node};
use crate::span::Span;

pub(super) struct Marks<'a> {
    pub(super) language: &'static Language,
    bits: Vec<u32>,
    /// The nodes that have a mark which is looked up by mark rather than by node.
    listed: Vec<(Mark, Node<'a>)>,
    pub(super) definitions: Vec<Defined<'a>>,
    pub(super) locals: Vec<Local<'a>>,
    pub(super) uses: Vec<Use<'a>>,
    pub(super) imports: Vec<(Node<'a>, Imported<'a>)>,
    pub(super) shapes: FxHashMap<u32, Shape<'a>>,
    pub(super) package: Option<Node<'a>>,
    /// The offset of the first `@error`.
    pub(super) error: Option<u32>,
    pub(super) unparsed: Vec<Span>,
    pub(super) blocks_on_objects: Vec<BlockOnObject<'a>>,
}

/// A block with a `this` of its own, as that of `cart.apply { … }` is `cart`.
#[derive(Clone, Copy)]
pub(super) struct BlockOnObject<'a> {
    pub(super) span: Span,
    pub(super) object: Node<'a>,
}

pub(super) struct Defined<'a> {
    pub(super) node: Node<'a>,
    pub(super) kind: Kind,
    pub(super) name: Node<'a>,
    /// Where the name ends, which may be in a later node.
    pub(super) name_end: u32,
    pub(super) owner: Option<String>,
    pub(super) body: Option<Node<'a>>,
    /// Without a body, the last node of its signature.
    pub(super) header: Option<Node<'a>>,
    pub(super) doc: Option<Node<'a>>,
    /// Its own node, or a later one that holds its body.
    pub(super) last: Node<'a>,
    pub(super) parameters: Option<Node<'a>>,
    pub(super) object: Option<Node<'a>>,
    pub(super) holds: Holds<'a>,
}

/// What tells the type of a variable or of a function's result, best first.
#[derive(Clone, Copy)]
pub(super) struct Holds<'a> {
    pub(super) declared: Option<Node<'a>>,
    pub(super) value: Option<Node<'a>>,
    pub(super) elements: Option<Node<'a>>,
}

pub(super) struct Local<'a> {
    pub(super) name: Node<'a>,
    pub(super) holds: Holds<'a>,
    pub(super) is_type: bool,
    /// It is not in force before this node ends.
    pub(super) after: Option<Node<'a>>,
}

pub(super) struct Use<'a> {
    pub(super) name: Span,
    pub(super) usage: Usage,
    pub(super) may_be_local: bool,
    pub(super) object: Object<'a>,
    pub(super) arguments: Option<Node<'a>>,
    /// The nodes whose value this use gives: the name, and the rule's root.
    pub(super) nodes: Option<[Node<'a>; 2]>,
}

impl<'a> Use<'a> {
    /// One that no rule captured as a use.
    pub(super) fn unmatched(name: Span, usage: Usage, object: Object<'a>) -> Self {
        Self { name, usage, may_be_local: false, object, arguments: None, nodes: None }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Object<'a> {
    None,
    Unknown,
    Node(Node<'a>),
}

/// How a node's value follows from others'.
#[derive(Clone, Copy)]
pub(super) enum Shape<'a> {
    Same(Node<'a>),
    Of(Option<Node<'a>>, Node<'a>),
    Element(Node<'a>),
    Either(Node<'a>, Node<'a>),
}

/// Whether a local variable of the same name can stand for a use.
#[derive(Clone, Copy, PartialEq)]
enum Shadowing {
    ByLocals,
    Never,
}

impl<'a> Marks<'a> {
    pub(super) fn new(language: &'static Language, tree: &Tree<'_>) -> Self {
        Self {
            language,
            bits: vec![0; tree.slots.len()],
            listed: Vec::new(),
            definitions: Vec::new(),
            locals: Vec::new(),
            uses: Vec::with_capacity(tree.slots.len() / 4),
            imports: Vec::new(),
            shapes: FxHashMap::default(),
            package: None,
            error: None,
            unparsed: Vec::new(),
            blocks_on_objects: Vec::new(),
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.bits.len()
    }

    pub(super) fn bits(&self, node: Node<'_>) -> u32 {
        self.bits[node.id as usize]
    }

    pub(super) fn has(&self, node: Node<'_>, mark: Mark) -> bool {
        self.bits(node) & mark.bit() != 0
    }

    pub(super) fn with(&self, wanted: Mark) -> impl Iterator<Item = Node<'a>> {
        self.listed.iter().filter(move |(mark, _)| *mark == wanted).map(|(_, node)| *node)
    }

    /// The name that a node spells: of a dotted one, the last part.
    pub(super) fn name_span(&self, node: Node<'_>) -> Span {
        if !self.has(node, Mark::Dotted) {
            return node.span();
        }
        let text = node.text();
        let after = |separator: &str| text.rfind(separator).map(|at| at + separator.len());
        let start =
            after(".").or_else(|| after("::")).unwrap_or(usize::from(text.starts_with('$')));
        Span { start: node.span().start + start as u32, ..node.span() }
    }

    pub(super) fn comments(&self, tree: &Tree<'_>) -> Vec<Span> {
        let comments = tree.slots.iter().filter(|slot| slot.class == Class::Comment);
        comments.map(|slot| slot.span).chain(self.with(Mark::Comment).map(Node::span)).collect()
    }

    pub(super) fn note(&mut self, found: Match<'_, 'a>) {
        // One rule may give a name two meanings, as a destructuring does, so look before claiming.
        let is_taken = |(capture, node): &(Capture, Node<'a>)| {
            use Capture::{Invoke, Local, Name, Reference, TypeParameter};
            matches!(capture, Name | Local | TypeParameter | Reference(_) | Invoke)
                && (self.has(*node, Mark::Claimed) || node.span().start == node.span().end)
        };
        if found.captures.iter().any(is_taken) {
            return;
        }
        let mut names_something = false;
        for &(capture, node) in found.captures {
            match capture {
                Capture::Definition(kind) => self.define(found, node, kind),
                Capture::Local | Capture::TypeParameter => {
                    self.mark(node, Mark::Claimed);
                    let is_type = capture == Capture::TypeParameter;
                    self.locals.push(Local {
                        name: node,
                        holds: Holds::of(found),
                        is_type,
                        after: found.get(Capture::End),
                    });
                    names_something = true;
                }
                Capture::Reference(usage) => self.refer(found, node, usage, Shadowing::ByLocals),
                Capture::Invoke => self.refer(found, node, Usage::Call, Shadowing::Never),
                Capture::Import => self.import(found, node),
                Capture::Package => {
                    self.package.get_or_insert(node);
                    self.mark(node, Mark::Skip);
                }
                Capture::RunsOn => {
                    let block = |object| BlockOnObject { span: node.span(), object };
                    self.blocks_on_objects.extend(found.get(Capture::Object).map(block));
                }
                Capture::Unparsed => self.unparsed.push(node.span()),
                Capture::Error => _ = self.error.get_or_insert(node.span().start),
                Capture::Doc => {
                    [Mark::Comment, Mark::Skip].into_iter().for_each(|mark| self.mark(node, mark))
                }
                Capture::Mark(mark) => self.mark(node, mark),
                Capture::Name => names_something = true,
                _ => {}
            }
        }
        if !names_something && let Some(shape) = Shape::of(found) {
            self.shapes.entry(found.result().id).or_insert(shape);
        }
    }

    fn mark(&mut self, node: Node<'a>, mark: Mark) {
        use Mark::*;
        if self.has(node, mark) {
            return;
        }
        self.bits[node.id as usize] |= mark.bit();
        match mark {
            Decorator | Comment | Scope | Block | Fold | Supertype | Tokens | Returned | Slots => {
                self.listed.push((mark, node))
            }
            This | Super | Builtin if node.is_leaf() => self.mark(node, Claimed),
            Skip => self.bits[node.id as usize..node.slot().after as usize]
                .iter_mut()
                .for_each(|bits| *bits |= Claimed.bit() | Skip.bit()),
            _ => {}
        }
    }

    fn define(&mut self, found: Match<'_, 'a>, node: Node<'a>, kind: Kind) {
        let Some(name) = found.get(Capture::Name) else { return };
        if found.get(Capture::Mark(Mark::Extension)).is_none() {
            self.mark(name, Mark::Claimed);
        } else if self.has(node, Mark::Extension) {
            // The name of an extension stays a use of its type, so the block is what is claimed.
            return;
        }
        let owners: Vec<_> =
            found.all(Capture::Owner).map(|owner| owner_name(owner.text())).collect();
        self.definitions.push(Defined {
            node,
            kind,
            name,
            name_end: found.all(Capture::Name).fold(0, |end, part| end.max(part.span().end)),
            owner: (!owners.is_empty()).then(|| owners.join(".")),
            body: found.get(Capture::Body),
            header: found.get(Capture::Header),
            doc: found.get(Capture::Doc),
            last: found
                .all(Capture::End)
                .last()
                .or_else(|| (self.language.last_node)(node))
                .unwrap_or(node),
            parameters: found.get(Capture::Parameters),
            object: if kind.is_callable() { None } else { found.get(Capture::Object) },
            holds: Holds::of(found),
        });
    }

    fn refer(&mut self, found: Match<'_, 'a>, name: Node<'a>, usage: Usage, shadowing: Shadowing) {
        self.mark(name, Mark::Claimed);
        let object = found.get(Capture::Object).map_or(Object::None, Object::Node);
        self.uses.push(Use {
            name: self.name_span(name),
            usage,
            may_be_local: shadowing == Shadowing::ByLocals,
            object,
            arguments: found.get(Capture::Arguments),
            nodes: Some([name, found.result()]),
        });
    }

    fn import(&mut self, found: Match<'_, 'a>, node: Node<'a>) {
        let imported = match self.language.imports {
            Some(read) if found.get(Capture::Module).is_none() => read(node),
            _ => vec![captured_import(found)],
        };
        for import in imported {
            // What a file exports may be a definition, whose own rule is still to come.
            if let Some(member) = import.member
                && !import.module.is_empty()
            {
                self.mark(member, Mark::Claimed);
            }
            self.imports.push((node, import));
        }
        // The name that a whole import is given stands for the module's default export.
        if let Some(alias) = found.get(Capture::Alias)
            && found.get(Capture::Module).is_some()
            && found.get(Capture::Member).is_none()
            && !self.language.default_exports.is_empty()
            && !self.language.default_exports.contains(&alias.text())
        {
            self.uses.push(Use::unmatched(alias.span(), Usage::Import, Object::None));
        }
        let named = found.all(Capture::Module).chain(found.all(Capture::Alias));
        named.for_each(|part| self.mark(part, Mark::Skip));
        if found.captures.len() == 1 {
            self.mark(node, Mark::Skip);
        }
    }
}

fn captured_import<'a>(found: Match<'_, 'a>) -> Imported<'a> {
    let module = found.get(Capture::Module).map_or("", |node| unquoted(node.text()));
    let member = found.get(Capture::Member);
    let last_part = || module.rsplit(['/', '.', '\\', ':']).next().unwrap_or(module);
    let alias =
        found.get(Capture::Alias).or(member).map_or_else(last_part, |node| unquoted(node.text()));
    Imported {
        module: module.to_owned(),
        member,
        alias: found.get(Capture::Glob).is_none().then_some(alias),
    }
}

impl<'a> Holds<'a> {
    fn of(found: Match<'_, 'a>) -> Self {
        Self {
            declared: found.get(Capture::Type),
            value: found.get(Capture::Value),
            elements: found.get(Capture::Elements),
        }
    }
}

impl<'a> Shape<'a> {
    fn of(found: Match<'_, 'a>) -> Option<Self> {
        found.captures.iter().find_map(|&(capture, node)| match capture {
            Capture::Same => Some(Self::Same(node)),
            Capture::Argument => Some(Self::Of(found.get(Capture::Generic), node)),
            Capture::Elements => Some(Self::Element(node)),
            Capture::Either => Some(Self::Either(node, found.all(Capture::Either).last()?)),
            _ => None,
        })
    }
}

/// `Outer::Inner<T>` as `Outer.Inner`.
pub(super) fn owner_name(text: &str) -> String {
    let mut depth = 0u32;
    let outside_brackets = |c: &char| {
        let before = depth;
        match c {
            '<' | '[' => depth += 1,
            '>' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0 && !c.is_whitespace() && *c != '?'
    };
    let bare: String = text.chars().filter(outside_brackets).collect();
    bare.replace("::", ".").trim_matches('.').to_owned()
}

/// A name without the quotes or angle brackets around it, or a symbol's colon.
pub(super) fn unquoted(text: &str) -> &str {
    let text = text.trim();
    if let Some(word) = text.strip_prefix(':').or_else(|| text.strip_suffix(':'))
        && word.starts_with(|c: char| c.is_alphabetic() || "_<[".contains(c))
    {
        return word;
    }
    let pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('<', '>')];
    let inner =
        pairs.iter().find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close));
    // Operators such as `<=>` and `<*>` are names as they stand.
    inner
        .filter(|inner| inner.contains(char::is_alphanumeric) || inner.starts_with('.'))
        .unwrap_or(text)
}

/// A definition's name, on one line.
pub(super) fn one_line(text: &str) -> &str {
    let name = unquoted(text);
    name.lines().next().unwrap_or(name).trim_end()
}

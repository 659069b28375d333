//! Turns uses of names into references, and works out what the file tells of their receivers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Interner;
use super::definitions::{Outline, names_in};
use super::layout::{Layout, Nest};
use super::marks::{Holds, Marks, Object, Shape, Use, unquoted};
use super::scopes::Bindings;
use crate::facts::rules::Mark;
use crate::facts::{DefId, Facts, Import, RefId, Reference, Usage, Value, ValueId};
use crate::lang::{Kind, Node};
use crate::span::Span;

/// How many steps are followed from an expression to what tells its type.
const MAX_STEPS: u8 = 24;

/// How many of a function's `return`s tell its result.
const MAX_RESULTS: u8 = 3;

/// Fills in the definitions, references, values and imports.
pub(super) fn resolve<'a>(
    facts: &mut Facts,
    marks: &Marks<'a>,
    mut outline: Outline<'a>,
    layout: &Layout<'a>,
    names: &mut Interner<'a>,
) {
    let mut extra: Vec<_> =
        marks.with(Mark::Tokens).flat_map(|node| bare_tokens(node.span(), layout.text)).collect();
    let mut exports = FxHashSet::default();
    for (node, import) in &marks.imports {
        let within = outline.within(node.span().start);
        let exported = import.member.filter(|_| import.module.is_empty()).map(Node::text);
        if let Some(name) = exported {
            exports.insert(name);
        } else if let Some(member) = import.member {
            extra.push(Use {
                name: marks.name_span(member),
                usage: Usage::Import,
                may_be_local: false,
                object: Object::None,
                arguments: None,
                nodes: None,
            });
        }
        facts.imports.push(Import {
            line: layout.line(import.member.unwrap_or(*node).span().start),
            module: names.id(import.module.clone()),
            member: import
                .member
                .map(|member| names.id(unquoted(marks.name_span(member).of(layout.text)))),
            alias: import.alias.map(|alias| names.id(alias)),
            within,
        });
    }
    let mut uses: Vec<&Use<'a>> = marks.uses.iter().chain(&extra).collect();
    uses.sort_by_key(|it| it.name.start);

    let bindings = Bindings::new(marks, &outline.scopes);
    let mut values = Values::new(marks, names);
    let mut referring = Vec::new();
    for it in uses {
        let (name, offset) = (it.name.of(layout.text), it.name.start);
        let is_bare = it.may_be_local && matches!(it.object, Object::None);
        let local = is_bare.then(|| bindings.find(name, offset, it.usage == Usage::Type)).flatten();
        let meaning = match local {
            Some((local, before)) => {
                Meaning::Local { local, before, offset, called: it.usage == Usage::Call }
            }
            None => {
                referring.push(it);
                facts.references.push(Reference {
                    name: values.names.id(unquoted(name)),
                    usage: it.usage,
                    line: layout.line(offset),
                    within: outline.within(offset),
                    receiver: None,
                    arguments: it.arguments.and_then(|list| count_arguments(list, marks)),
                });
                Meaning::Reference(RefId(facts.references.len() as u32 - 1))
            }
        };
        it.nodes.into_iter().flatten().for_each(|node| values.mean(node, meaning));
    }

    for (reference, it) in facts.references.iter_mut().zip(&referring) {
        reference.receiver = match it.object {
            Object::None => None,
            Object::Unknown => Some(values.add(Value::Unknown)),
            Object::Node(node) => Some(values.of(node, MAX_STEPS)),
        };
    }
    for (definition, source) in outline.definitions.iter_mut().zip(&outline.sources) {
        definition.private &= definition.parent.is_some() || !exports.contains(source.name);
        let declared = source.holds.iter().find(|holds| holds.declared.is_some());
        let all = declared.map_or(&source.holds[..], std::slice::from_ref).iter().take(4);
        let all: Vec<_> = all.filter_map(|holds| values.held(*holds, MAX_STEPS)).collect();
        let value = all.into_iter().reduce(|one, other| values.either(one, other));
        definition.value = value.filter(|value| values.table[value.0 as usize] != Value::Unknown);
    }
    infer_results(&mut outline, &mut values);
    for node in marks.with(Mark::Supertype) {
        let mut around = outline.nest.around(node.span().start).map(|id| id as usize);
        if let Some(id) = around.find(|id| outline.definitions[*id].kind != Kind::Field) {
            outline.definitions[id].supertypes.push(values.of(node, MAX_STEPS));
        }
    }
    let rules = marks.language.names;
    if !rules.conversions.is_empty() {
        for (id, it) in (0..).map(RefId).zip(referring) {
            let passed = counted(it.arguments, marks).map(|node| (id, values.of(node, MAX_STEPS)));
            facts.arguments.extend(passed);
        }
    }
    if !rules.conversions.is_empty() || rules.structural {
        for (id, it) in (0..).map(DefId).zip(&outline.sources) {
            for node in counted(it.parameters, marks) {
                let value = values.of(node.field("type").unwrap_or(node), MAX_STEPS);
                facts.parameters.extend((0..names_in(node, marks)).map(|_| (id, value)));
            }
        }
    }
    facts.values = values.table;
    facts.definitions = outline.definitions;
}

/// A function that declares no result has what it returns, or what an override does, which is unknown.
fn infer_results<'a>(outline: &mut Outline<'a>, values: &mut Values<'_, 'a>) {
    let mut counts = vec![0; outline.sources.len()];
    for node in values.marks.with(Mark::Returned) {
        let Some(DefId(id)) = outline.within(node.span().start) else { continue };
        let (definition, count) = (&mut outline.definitions[id as usize], &mut counts[id as usize]);
        let is_declared = outline.sources[id as usize].holds[0].declared.is_some();
        if is_declared || !definition.kind.is_callable() || *count == MAX_RESULTS {
            continue;
        }
        let value = values.of(node, MAX_STEPS);
        if !matches!(values.table[value.0 as usize], Value::Unknown | Value::Builtin) {
            let others = definition.value.unwrap_or_else(|| values.add(Value::Unknown));
            definition.value = Some(values.either(value, others));
            *count += 1;
        }
    }
}

fn count_arguments<'a>(list: Node<'a>, marks: &Marks<'a>) -> Option<u8> {
    let add = |count: u8, it| count.checked_add(1).filter(|_| !marks.has(it, Mark::Rest));
    counted(Some(list), marks).try_fold(0, add)
}

/// The arguments or parameters in a list.
fn counted<'a>(list: Option<Node<'a>>, marks: &Marks<'a>) -> impl Iterator<Item = Node<'a>> {
    list.into_iter().flat_map(Node::named_children).filter(|it| !marks.has(*it, Mark::Uncounted))
}

/// The names in text that the grammar does not parse, such as the body of a C macro.
fn bare_tokens<'a>(span: Span, text: &str) -> Vec<Use<'a>> {
    let code = span.of(text).as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
    let (mut uses, mut at) = (Vec::new(), 0);
    while let Some(&byte) = code.get(at) {
        let (start, rest) = (at, &code[at + 1..]);
        at += 1;
        if byte == b'"' || byte == b'\'' {
            while code.get(at).is_some_and(|inside| *inside != byte) {
                at += 1 + usize::from(code[at] == b'\\');
            }
            at += 1;
        } else if byte == b'/' && rest.starts_with(b"/") {
            break;
        } else if byte == b'/' && rest.starts_with(b"*") {
            at += memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
        } else if is_word(byte) {
            at += rest.iter().take_while(|byte| is_word(**byte)).count();
            let (before, after) = (code[..start].trim_ascii_end(), code[at..].trim_ascii_start());
            if byte.is_ascii_digit()
                || before.ends_with(b"#")
                || after.starts_with(b"##")
                || KEYWORDS.contains(&&code[start..at])
            {
                continue;
            }
            uses.push(Use {
                name: Span { start: span.start + start as u32, end: span.start + at as u32 },
                usage: if after.starts_with(b"(") { Usage::Call } else { Usage::Value },
                may_be_local: true,
                object: if before.ends_with(b".") || before.ends_with(b"->") {
                    Object::Unknown
                } else {
                    Object::None
                },
                arguments: None,
                nodes: None,
            });
        }
    }
    uses
}

/// Words that look like calls among bare tokens.
const KEYWORDS: [&[u8]; 9] =
    [b"if", b"while", b"for", b"switch", b"return", b"sizeof", b"typeof", b"do", b"else"];

#[derive(Clone, Copy)]
enum Meaning {
    Reference(RefId),
    Local { local: u32, before: Option<u32>, offset: u32, called: bool },
}

struct Values<'m, 'a> {
    marks: &'m Marks<'a>,
    names: &'m mut Interner<'a>,
    blocks: Nest,
    /// By node, a place in `meanings` plus one.
    places: Vec<u32>,
    meanings: Vec<Meaning>,
    locals: Vec<Option<ValueId>>,
    table: Vec<Value>,
    ids: FxHashMap<Value, ValueId>,
}

impl<'m, 'a> Values<'m, 'a> {
    fn new(marks: &'m Marks<'a>, names: &'m mut Interner<'a>) -> Self {
        let mut spans: Vec<_> = marks.with(Mark::Block).map(Node::span).collect();
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        let mut blocks = Nest::default();
        spans.into_iter().for_each(|span| blocks.push(span));
        let (places, locals) = (vec![0; marks.node_count()], vec![None; marks.locals.len()]);
        Self {
            marks,
            names,
            blocks,
            places,
            meanings: Vec::new(),
            locals,
            table: Vec::new(),
            ids: FxHashMap::default(),
        }
    }

    fn mean(&mut self, node: u32, meaning: Meaning) {
        self.meanings.push(meaning);
        self.places[node as usize] = self.meanings.len() as u32;
    }

    fn add(&mut self, value: Value) -> ValueId {
        *self.ids.entry(value).or_insert_with(|| {
            self.table.push(value);
            ValueId(self.table.len() as u32 - 1)
        })
    }

    fn either(&mut self, one: ValueId, other: ValueId) -> ValueId {
        if one == other { one } else { self.add(Value::Either(one, other)) }
    }

    fn of(&mut self, node: Node<'a>, steps: u8) -> ValueId {
        let Some(steps) = steps.checked_sub(1) else { return self.add(Value::Unknown) };
        let meaning =
            self.places[node.id as usize].checked_sub(1).map(|place| self.meanings[place as usize]);
        let value = match (self.marks.shapes.get(&node.id).copied(), meaning) {
            _ if self.marks.has(node, Mark::This) => Value::This,
            _ if self.marks.has(node, Mark::Super) => Value::Super,
            (Some(Shape::Same(inner)), _) if inner.id != node.id => return self.of(inner, steps),
            (Some(Shape::Of(generic, argument)), _) => {
                let generic = match generic {
                    Some(generic) => self.of(generic, steps),
                    None => self.add(Value::Builtin),
                };
                Value::Of(generic, self.of(argument, steps))
            }
            (Some(Shape::Element(container)), _) => Value::Element(self.of(container, steps)),
            (Some(Shape::Either(one, other)), _) => {
                let (one, other) = (self.of(one, steps), self.of(other, steps));
                return self.either(one, other);
            }
            _ if self.marks.has(node, Mark::Builtin) => {
                let name = (self.marks.language.builtin_type)(node);
                name.map_or(Value::Builtin, |name| Value::Library(self.names.id(name)))
            }
            (_, Some(Meaning::Reference(id))) => Value::Reference(id),
            (_, Some(Meaning::Local { local, before, offset, called })) => {
                let name = self.marks.locals[local as usize].name;
                let mut held = self.local(local, steps);
                // An assignment in a branch that has ended may not have run.
                let block = self.blocks.around(name.span().start).next();
                if let Some(before) =
                    before.filter(|_| block.is_some_and(|it| self.blocks.span(it).end <= offset))
                {
                    let earlier = self.local(before, steps);
                    held = self.either(held, earlier);
                }
                match self.table[held.0 as usize] {
                    Value::This => Value::This,
                    _ if called => Value::Unknown,
                    _ => Value::Local(self.names.id(name.text()), held),
                }
            }
            _ => Value::Unknown,
        };
        self.add(value)
    }

    fn local(&mut self, place: u32, steps: u8) -> ValueId {
        if let Some(known) = self.locals[place as usize] {
            return known;
        }
        // Stands in while the value is worked out, for a variable that is made from itself.
        let unknown = self.add(Value::Unknown);
        self.locals[place as usize] = Some(unknown);
        let local = &self.marks.locals[place as usize];
        let value = match self.marks.has(local.name, Mark::This) {
            true => self.add(Value::This),
            false => self.held(local.holds, steps).unwrap_or(unknown),
        };
        self.locals[place as usize] = Some(value);
        value
    }

    fn held(&mut self, holds: Holds<'a>, steps: u8) -> Option<ValueId> {
        // A word such as `var` or `auto` stands where a type would, and tells nothing.
        let declared = holds.declared.filter(|node| !self.marks.has(*node, Mark::Skip));
        if let Some(node) = declared.or(holds.value) {
            return Some(self.of(node, steps));
        }
        let container = self.of(holds.elements?, steps);
        Some(self.add(Value::Element(container)))
    }
}

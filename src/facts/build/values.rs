//! Works out what one file tells of each expression's value.

use rustc_hash::FxHashMap;

use super::Interner;
use super::layout::Nest;
use super::marks::{Holds, Marks, Shape};
use super::scopes::InForce;
use crate::facts::rules::Mark;
use crate::facts::{RefId, Value, ValueId};
use crate::lang::Node;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Reference(RefId),
    Local { binding: InForce, offset: u32, called: bool },
}

pub(super) struct Values<'m, 'a> {
    pub(super) marks: &'m Marks<'a>,
    pub(super) names: &'m mut Interner<'a>,
    blocks: Nest,
    /// The blocks that have a `this` of their own, and what that is in each.
    blocks_on_objects: Nest,
    objects: Vec<Node<'a>>,
    /// By node, a place in `meanings` plus one.
    places: Vec<u32>,
    meanings: Vec<Meaning>,
    locals: Vec<Option<ValueId>>,
    pub(super) table: Vec<Value>,
    ids: FxHashMap<Value, ValueId>,
}

impl<'m, 'a> Values<'m, 'a> {
    pub(super) fn new(marks: &'m Marks<'a>, names: &'m mut Interner<'a>) -> Self {
        let mut spans: Vec<_> = marks.with(Mark::Block).map(Node::span).collect();
        spans.sort_unstable_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        let mut blocks = Nest::default();
        spans.into_iter().for_each(|span| blocks.push(span));
        let mut on_objects = marks.blocks_on_objects.clone();
        on_objects.sort_unstable_by_key(|block| block.span.start);
        let mut blocks_on_objects = Nest::default();
        on_objects.iter().for_each(|block| blocks_on_objects.push(block.span));
        let (places, locals) = (vec![0; marks.node_count()], vec![None; marks.locals.len()]);
        Self {
            marks,
            names,
            blocks,
            blocks_on_objects,
            objects: on_objects.iter().map(|block| block.object).collect(),
            places,
            meanings: Vec::new(),
            locals,
            table: Vec::new(),
            ids: FxHashMap::default(),
        }
    }

    /// What the innermost block with a `this` of its own around this offset runs on.
    pub(super) fn other_this(&self, offset: u32) -> Option<Node<'a>> {
        self.blocks_on_objects.around(offset).next().map(|place| self.objects[place as usize])
    }

    pub(super) fn mean(&mut self, node: u32, meaning: Meaning) {
        self.meanings.push(meaning);
        self.places[node as usize] = self.meanings.len() as u32;
    }

    pub(super) fn add(&mut self, value: Value) -> ValueId {
        *self.ids.entry(value).or_insert_with(|| {
            self.table.push(value);
            ValueId(self.table.len() as u32 - 1)
        })
    }

    pub(super) fn named(&mut self, name: String) -> ValueId {
        let name = self.names.id(name);
        self.add(Value::Library(name))
    }

    pub(super) fn either(&mut self, one: ValueId, other: ValueId) -> ValueId {
        if one == other { one } else { self.add(Value::Either(one, other)) }
    }

    pub(super) fn of(&mut self, node: Node<'a>, steps: u8) -> ValueId {
        let Some(steps) = steps.checked_sub(1) else { return self.add(Value::Unknown) };
        let meaning =
            self.places[node.id as usize].checked_sub(1).map(|place| self.meanings[place as usize]);
        let value = match (self.marks.shapes.get(&node.id).copied(), meaning) {
            _ if self.marks.has(node, Mark::This) => {
                // A label, as in `this@Screen`, leads out of such blocks.
                let has_label = node.named_children().next().is_some();
                match self.other_this(node.span().start) {
                    Some(object) if !has_label => return self.of(object, steps),
                    _ => Value::This,
                }
            }
            // `super(Base, self)` starts above `Base`, and so not among this class's own bases.
            (Some(Shape::Same(start)), _)
                if self.marks.has(node, Mark::Super) && !lies_in(node, start.text()) =>
            {
                Value::Unknown
            }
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
            (_, Some(Meaning::Local { binding, offset, called })) => {
                let name = self.marks.locals[binding.local as usize].name;
                let held = self.held_at(binding, offset, steps);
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

    /// What a variable holds at this offset, where its last assignments may not have run.
    fn held_at(&mut self, binding: InForce, offset: u32, steps: u8) -> ValueId {
        let last = self.local(binding.local, steps);
        let Some(before) = binding.before else { return last };
        if !self.is_in_past_branch(binding.local, offset) {
            return last;
        }
        let mut earlier = self.local(before, steps);
        if binding.has_earlier && self.is_in_past_branch(before, offset) {
            let unknown = self.add(Value::Unknown);
            earlier = self.either(earlier, unknown);
        }
        self.either(last, earlier)
    }

    /// Whether a local is assigned in a branch that has ended by this offset.
    fn is_in_past_branch(&self, local: u32, offset: u32) -> bool {
        let assigned_at = self.marks.locals[local as usize].name.span().start;
        self.blocks
            .around(assigned_at)
            .next()
            .is_some_and(|block| self.blocks.span(block).end <= offset)
    }

    fn local(&mut self, place: u32, steps: u8) -> ValueId {
        if let Some(known) = self.locals[place as usize] {
            return known;
        }
        // Stands in while the value is worked out, for a variable that is made from itself.
        let unknown = self.add(Value::Unknown);
        self.locals[place as usize] = Some(unknown);
        let local = &self.marks.locals[place as usize];
        let value = if self.marks.has(local.name, Mark::This) {
            self.add(Value::This)
        } else {
            self.held(local.holds, steps).unwrap_or(unknown)
        };
        self.locals[place as usize] = Some(value);
        value
    }

    pub(super) fn held(&mut self, holds: Holds<'a>, steps: u8) -> Option<ValueId> {
        // A word such as `var` or `auto` stands where a type would, and tells nothing.
        let declared = holds.declared.filter(|node| !self.marks.has(*node, Mark::Skip));
        if let Some(node) = declared.or(holds.value) {
            return Some(self.of(node, steps));
        }
        let container = self.of(holds.elements?, steps);
        Some(self.add(Value::Element(container)))
    }
}

/// Whether a node lies in a definition of this name, no deeper than real code nests.
fn lies_in(node: Node<'_>, name: &str) -> bool {
    let mut around = std::iter::successors(node.parent(), |inner| inner.parent()).take(64);
    around.any(|outer| outer.field("name").is_some_and(|own| own.text() == name))
}

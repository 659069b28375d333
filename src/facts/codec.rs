//! Facts as bytes. Every number is a LEB128 varint; an optional id is stored plus one.
//!
//! ```text
//! language  line count  flags  line of the syntax error
//! names        count, then each: bytes shared with the one before, length of the rest, the rest
//! counts       of definitions, references and values
//! package
//! definitions  each whole, lines and offsets as differences
//! references   column by column, which compresses better
//! values       a tag and operands each
//! parameters  arguments    count, then pairs of ids as differences
//! imports  folds
//! comments  strings  unparsed    count, then the gap before each span and its length
//! routing      length, then JSON; empty in nearly every file
//! ```

use super::*;
use crate::lang::{Kind, Language};
use crate::span::{Lines, Span};
use crate::varint;

const FORMS: [Form; 4] = [Form::Definition, Form::Declaration, Form::Extension, Form::Namespace];
const USAGES: [Usage; 4] = [Usage::Call, Usage::Value, Usage::Type, Usage::Import];
const FOLDS: [FoldKind; 3] = [FoldKind::Body, FoldKind::Comment, FoldKind::Imports];
const LIMITS: [Option<Limit>; 3] = [None, Some(Limit::Size), Some(Limit::Work)];

/// No definition has more around it than this, so that walking up is always cheap.
pub(super) const MAX_DEPTH: usize = 64;

impl Facts {
    /// Compact and uncompressed. Equal facts give equal bytes.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out =
            Encoder(Vec::with_capacity(self.references.len() * 8 + self.names.len() * 16));
        out.bytes(self.language.name.as_bytes());
        out.put(self.line_count);
        out.put(u32::from(self.generated) | self.limit.map_or(0, |limit| limit as u32 + 1) << 1);
        out.put(self.syntax_error.unwrap_or(0));
        out.put(self.names.len() as u32);
        let mut before: &[u8] = &[];
        for (_, name) in self.names.iter() {
            let shared = name.bytes().zip(before).take(255).take_while(|(a, b)| a == *b).count();
            out.put(shared as u32);
            out.bytes(&name.as_bytes()[shared..]);
            before = name.as_bytes();
        }
        for count in [self.definitions.len(), self.references.len(), self.values.len()] {
            out.put(count as u32);
        }
        out.optional(self.package.map(|id| id.0));
        let (mut line, mut offset) = (0, 0);
        for (id, definition) in self.definitions.iter().enumerate() {
            out.definition(id as u32, definition, &mut line, &mut offset);
        }
        out.references(&self.references);
        let mut last_reference = 0;
        for (id, value) in self.values.iter().enumerate() {
            out.value(id as u32, *value, &mut last_reference);
        }
        out.pairs(self.parameters.iter().map(|(id, value)| (id.0, *value)));
        out.pairs(self.arguments.iter().map(|(id, value)| (id.0, *value)));
        out.put(self.imports.len() as u32);
        for import in &self.imports {
            out.put(import.line);
            out.put(import.module.0);
            out.optional(import.member.map(|id| id.0));
            out.optional(import.alias.map(|id| id.0));
            out.optional(import.within.map(|id| id.0));
        }
        out.put(self.folds.len() as u32);
        line = 0;
        for fold in &self.folds {
            out.step(&mut line, fold.lines.start);
            out.put((fold.lines.end - fold.lines.start) << 2 | fold.kind as u32);
        }
        for spans in [&self.comments, &self.strings, &self.unparsed] {
            out.spans(spans);
        }
        let routing = self.routing.as_ref().and_then(|routing| serde_json::to_vec(routing).ok());
        out.bytes(&routing.unwrap_or_default());
        out.0
    }

    /// `None` unless the bytes are well formed and every id and line in them is in range.
    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut from = Decoder { rest: bytes, ..Decoder::default() };
        let language = Language::named(std::str::from_utf8(from.bytes()?).ok()?)?;
        let line_count = from.below(u32::MAX - 1)?;
        let flags = from.get()?;
        let syntax_error = Some(from.below(line_count + 1)?).filter(|line| *line > 0);
        let names = from.names()?;
        (from.lines, from.names) = (line_count, names.len() as u32);
        (from.definitions, from.references, from.values) =
            (from.count()?, from.count()?, from.count()?);
        let facts = Self {
            language,
            line_count,
            generated: flags & 1 != 0,
            limit: *LIMITS.get(flags as usize >> 1)?,
            syntax_error,
            package: from.optional(from.names)?.map(NameId),
            names,
            definitions: from.definitions()?,
            references: from.references()?,
            values: from.values()?,
            parameters: from.pairs(from.definitions, DefId)?,
            arguments: from.pairs(from.references, RefId)?,
            imports: (0..from.count()?).map(|_| from.import()).collect::<Option<_>>()?,
            folds: from.folds()?,
            comments: from.spans()?,
            strings: from.spans()?,
            unparsed: from.spans()?,
            routing: match from.bytes()? {
                [] => None,
                json => Some(serde_json::from_slice(json).ok()?),
            },
        };
        from.rest.is_empty().then_some(facts)
    }
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn put(&mut self, number: u32) {
        varint::put(&mut self.0, number.into());
    }

    fn optional(&mut self, id: Option<u32>) {
        self.put(id.map_or(0, |id| id + 1));
    }

    /// The signed difference from the number before, zigzagged.
    fn step(&mut self, before: &mut u32, number: u32) {
        let difference = number.wrapping_sub(*before) as i32;
        self.put(((difference << 1) ^ (difference >> 31)) as u32);
        *before = number;
    }

    fn bytes(&mut self, bytes: &[u8]) {
        varint::put_sized(&mut self.0, bytes);
    }

    fn definition(&mut self, id: u32, definition: &Definition, line: &mut u32, offset: &mut u32) {
        let present = [
            definition.private,
            definition.arity.is_some(),
            definition.value.is_some(),
            definition.owner.is_some(),
            !definition.supertypes.is_empty(),
            definition.test,
            definition.property,
            definition.block.is_some(),
            definition.is_static,
        ];
        self.put(definition.name.0);
        self.put(definition.kind as u32 | (definition.form as u32) << 5);
        self.put(present.iter().rev().fold(0, |bits, bit| bits << 1 | u32::from(*bit)));
        self.put(definition.parent.map_or(0, |parent| id - parent.0));
        self.step(line, definition.lines.start);
        self.put(definition.line - definition.lines.start);
        self.put(definition.lines.end - definition.line);
        self.step(offset, definition.signature.start);
        self.put(definition.signature.end - definition.signature.start);
        *offset = definition.signature.end;
        self.0.extend(definition.arity.iter().flat_map(|arity| [arity.min, arity.max]));
        definition.value.iter().for_each(|value| self.put(value.0));
        definition.owner.iter().for_each(|owner| self.put(owner.0));
        definition
            .block
            .iter()
            .flat_map(|block| [block.start, block.end])
            .for_each(|line| self.put(line));
        if !definition.supertypes.is_empty() {
            self.put(definition.supertypes.len() as u32);
            definition.supertypes.iter().for_each(|supertype| self.put(supertype.0));
        }
    }

    fn references(&mut self, references: &[Reference]) {
        references.iter().for_each(|reference| self.put(reference.name.0));
        for reference in references {
            let arguments = reference.arguments.map_or(0, |count| u32::from(count) + 1);
            let slot = reference.slot.map_or(0, |slot| u32::from(slot) + 1);
            let rare = u32::from(reference.quoted) << 12
                | u32::from(reference.has_other_this) << 13
                | slot << 14;
            self.put(
                reference.usage as u32
                    | u32::from(reference.receiver.is_some()) << 2
                    | arguments << 3
                    | rare,
            );
        }
        let (mut line, mut within, mut receiver) = (0, 0, 0);
        references.iter().for_each(|reference| self.step(&mut line, reference.line));
        references.iter().for_each(|reference| {
            self.step(&mut within, reference.within.map_or(0, |id| id.0 + 1))
        });
        references
            .iter()
            .filter_map(|reference| reference.receiver)
            .for_each(|id| self.step(&mut receiver, id.0));
    }

    fn spans(&mut self, spans: &[Span]) {
        self.put(spans.len() as u32);
        let mut end = 0;
        for span in spans {
            self.put(span.start - end);
            self.put(span.end - span.start);
            end = span.end;
        }
    }

    fn pairs(&mut self, pairs: impl ExactSizeIterator<Item = (u32, ValueId)>) {
        self.put(pairs.len() as u32);
        let (mut owner, mut value) = (0, 0);
        for (next_owner, next_value) in pairs {
            self.step(&mut owner, next_owner);
            self.step(&mut value, next_value.0);
        }
    }

    fn value(&mut self, id: u32, value: Value, last_reference: &mut u32) {
        let back = |earlier: ValueId| id - earlier.0;
        let (tag, operands) = match value {
            Value::Unknown => (0, [None, None]),
            Value::Builtin => (1, [None, None]),
            Value::This => (2, [None, None]),
            Value::Super => (3, [None, None]),
            Value::Reference(reference) => {
                self.put(4);
                return self.step(last_reference, reference.0);
            }
            Value::Local(name, held) => (5, [Some(name.0), Some(back(held))]),
            Value::Of(generic, argument) => (6, [Some(back(generic)), Some(back(argument))]),
            Value::Element(container) => (7, [Some(back(container)), None]),
            Value::Either(one, other) => (8, [Some(back(one)), Some(back(other))]),
            Value::Library(name) => (9, [Some(name.0), None]),
        };
        self.put(tag);
        operands.into_iter().flatten().for_each(|operand| self.put(operand));
    }
}

/// Takes only the room that the items need. `collect` would grow the list by doubling.
fn exact_list<T>(items: impl ExactSizeIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut list = Vec::with_capacity(items.len());
    for item in items {
        list.push(item?);
    }
    Some(list)
}

/// The bytes left, and the sizes that ids must stay below.
#[derive(Default)]
struct Decoder<'a> {
    rest: &'a [u8],
    lines: u32,
    names: u32,
    definitions: u32,
    references: u32,
    values: u32,
}

impl<'a> Decoder<'a> {
    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    #[inline]
    fn get(&mut self) -> Option<u32> {
        varint::take(&mut self.rest)?.try_into().ok()
    }

    fn below(&mut self, limit: u32) -> Option<u32> {
        self.get().filter(|number| *number < limit)
    }

    /// A count of things that each take a byte at least, so that a false one cannot allocate much.
    fn count(&mut self) -> Option<u32> {
        self.get().filter(|count| *count as usize <= self.rest.len())
    }

    fn optional(&mut self, limit: u32) -> Option<Option<u32>> {
        Some(self.below(limit + 1)?.checked_sub(1))
    }

    fn step(&mut self, before: &mut u32) -> Option<u32> {
        let zigzag = self.get()?;
        *before = before.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
        Some(*before)
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        varint::take_sized(&mut self.rest)
    }

    fn line(&self, line: u32) -> Option<u32> {
        (1..=self.lines).contains(&line).then_some(line)
    }

    fn block(&mut self) -> Option<Lines> {
        let (start, end) = (self.get()?, self.get()?);
        if start > end {
            return None;
        }
        Some(Lines::new(self.line(start)?, self.line(end)?))
    }

    fn names(&mut self) -> Option<Names> {
        let (mut names, mut name) = (Names::default(), Vec::new());
        for id in 0..self.count()? {
            let (shared, rest) = (self.below(256)? as usize, self.bytes()?);
            if name.get(shared..)? >= rest && id > 0 {
                return None;
            }
            name.truncate(shared);
            name.extend_from_slice(rest);
            names.push(std::str::from_utf8(&name).ok()?);
        }
        // A request may keep thousands of these, and a copy has no spare room.
        Some(names.clone())
    }

    fn definitions(&mut self) -> Option<Vec<Definition>> {
        let mut all = Vec::with_capacity(self.definitions as usize);
        let mut depths: Vec<usize> = Vec::with_capacity(self.definitions as usize);
        let (mut start, mut offset) = (0, 0);
        for id in 0..self.definitions {
            let (name, sort, present) = (self.below(self.names)?, self.get()?, self.get()?);
            let has = |bit: u32| present >> bit & 1 != 0;
            let parent = Some(self.below(id + 1)?).filter(|back| *back > 0).map(|back| id - back);
            depths.push(
                Some(parent.map_or(0, |parent| depths[parent as usize] + 1))
                    .filter(|depth| *depth <= MAX_DEPTH)?,
            );
            let line = self.step(&mut start)?.checked_add(self.get()?)?;
            let end = line.checked_add(self.get()?)?;
            let from = self.step(&mut offset)?;
            offset = from.checked_add(self.get()?)?;
            all.push(Definition {
                name: NameId(name),
                kind: Kind::ALL.get(sort as usize & 31)?.0,
                form: *FORMS.get(sort as usize >> 5)?,
                parent: parent.map(DefId),
                lines: Lines::new(self.line(start)?, self.line(end)?),
                line,
                signature: Span { start: from, end: offset },
                private: has(0),
                test: has(5),
                property: has(6),
                is_static: has(8),
                arity: if has(1) {
                    Some(Arity { min: self.byte()?, max: self.byte()? })
                } else {
                    None
                },
                value: if has(2) { Some(ValueId(self.below(self.values)?)) } else { None },
                owner: if has(3) { Some(NameId(self.below(self.names)?)) } else { None },
                block: if has(7) { Some(self.block()?) } else { None },
                supertypes: (0..if has(4) { self.count()? } else { 0 })
                    .map(|_| self.below(self.values).map(ValueId))
                    .collect::<Option<_>>()?,
            });
        }
        Some(all)
    }

    fn references(&mut self) -> Option<Vec<Reference>> {
        let mut all = Vec::with_capacity(self.references as usize);
        for _ in 0..self.references {
            let name = NameId(self.below(self.names)?);
            all.push(Reference {
                name,
                usage: Usage::Call,
                line: 0,
                within: None,
                receiver: None,
                arguments: None,
                slot: None,
                quoted: false,
                has_other_this: false,
            });
        }
        for reference in &mut all {
            let bits = self.below(257 << 14)?;
            reference.usage = USAGES[bits as usize & 3];
            reference.receiver = (bits & 4 != 0).then_some(ValueId(0));
            reference.arguments = (bits >> 3 & 0x1ff).checked_sub(1).map(|count| count as u8);
            reference.quoted = bits >> 12 & 1 != 0;
            reference.has_other_this = bits >> 13 & 1 != 0;
            reference.slot = (bits >> 14).checked_sub(1).map(|slot| slot as u8);
        }
        let (mut line, mut within, mut receiver) = (0, 0, 0);
        for reference in &mut all {
            self.step(&mut line)?;
            reference.line = self.line(line)?;
        }
        for reference in &mut all {
            let id = self.step(&mut within).filter(|id| *id <= self.definitions)?;
            reference.within = id.checked_sub(1).map(DefId);
        }
        for id in all.iter_mut().filter_map(|reference| reference.receiver.as_mut()) {
            id.0 = self.step(&mut receiver).filter(|id| *id < self.values)?;
        }
        Some(all)
    }

    fn values(&mut self) -> Option<Vec<Value>> {
        let (count, mut last) = (self.values, 0);
        let value = |id: u32| {
            let earlier =
                |from: &mut Self| Some(ValueId(id - from.below(id + 1).filter(|back| *back > 0)?));
            Some(match self.get()? {
                0 => Value::Unknown,
                1 => Value::Builtin,
                2 => Value::This,
                3 => Value::Super,
                4 => Value::Reference(RefId(
                    self.step(&mut last).filter(|reference| *reference < self.references)?,
                )),
                5 => Value::Local(NameId(self.below(self.names)?), earlier(self)?),
                6 => Value::Of(earlier(self)?, earlier(self)?),
                7 => Value::Element(earlier(self)?),
                8 => Value::Either(earlier(self)?, earlier(self)?),
                9 => Value::Library(NameId(self.below(self.names)?)),
                _ => return None,
            })
        };
        exact_list((0..count).map(value))
    }

    fn pairs<T>(&mut self, owners: u32, id: fn(u32) -> T) -> Option<Vec<(T, ValueId)>> {
        let (count, mut owner, mut value) = (self.count()?, 0, 0);
        let pair = |_| {
            let owner = self.step(&mut owner).filter(|id| *id < owners)?;
            Some((id(owner), ValueId(self.step(&mut value).filter(|id| *id < self.values)?)))
        };
        exact_list((0..count).map(pair))
    }

    fn import(&mut self) -> Option<Import> {
        Some(Import {
            line: self.get().and_then(|line| self.line(line))?,
            module: NameId(self.below(self.names)?),
            member: self.optional(self.names)?.map(NameId),
            alias: self.optional(self.names)?.map(NameId),
            within: self.optional(self.definitions)?.map(DefId),
        })
    }

    fn folds(&mut self) -> Option<Vec<Fold>> {
        let (count, mut start) = (self.count()?, 0);
        let fold = |_| {
            let (start, bits) = (self.step(&mut start)?, self.get()?);
            let lines = Lines::new(self.line(start)?, self.line(start.checked_add(bits >> 2)?)?);
            Some(Fold { lines, kind: *FOLDS.get(bits as usize & 3)? })
        };
        exact_list((0..count).map(fold))
    }

    fn spans(&mut self) -> Option<Vec<Span>> {
        let (count, mut end) = (self.count()?, 0u32);
        let span = |_| {
            let start = end.checked_add(self.get()?)?;
            end = start.checked_add(self.get()?)?;
            Some(Span { start, end })
        };
        exact_list((0..count).map(span))
    }
}

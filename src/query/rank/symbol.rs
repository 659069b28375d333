//! The definitions that a file offers to the graph, known by hashes of their names. Two names that
//! share a hash are ranked as one, the same way on every machine.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::facts::{DefId, Facts, Form};
use crate::lang::Kind;

/// A file with more macros than this is a table of registers or codes, and offers none of them.
const MOST_MACROS: usize = 1000;

/// Sorts by name, then by file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GraphSymbol {
    pub(super) name: u32,
    /// Its node in the upper 24 bits, its traits in the lower 8.
    pub(super) home: u32,
    /// The name of the type that it is a member of, or 0.
    pub(super) owner: u32,
}

impl GraphSymbol {
    pub(super) const TYPE: u32 = 1;
    pub(super) const CALLABLE: u32 = 2;
    const MACRO: u32 = 4;
    pub(super) const PRIVATE: u32 = 8;
    pub(super) const DECLARATION: u32 = 16;
    const HEFT_SHIFT: u32 = 5;

    pub(super) fn node(self) -> usize {
        (self.home >> 8) as usize
    }

    pub(super) fn moved_to(self, node: u32) -> Self {
        Self { home: node << 8 | self.home & 0xff, ..self }
    }

    pub(super) fn is(self, traits: u32) -> bool {
        self.home & traits != 0
    }

    /// From 0 to 3: how much code it holds, a type's members included.
    pub(super) fn heft(self) -> usize {
        (self.home >> Self::HEFT_SHIFT & 3) as usize
    }

    pub(super) fn key(self) -> u32 {
        self.name ^ self.owner.rotate_left(13)
    }
}

pub(super) fn hash(name: impl AsRef<[u8]>) -> u32 {
    (xxh3_64(name.as_ref()) as u32).max(1)
}

pub(super) fn symbols(facts: &Facts, node: u32) -> Vec<GraphSymbol> {
    // Counted in references, since lines are no part of a file's digest.
    let mut sizes = vec![0; facts.definitions.len()];
    for id in facts.references.iter().filter_map(|reference| reference.within) {
        sizes[id.0 as usize] += 1;
    }
    for (place, definition) in facts.definitions.iter().enumerate().rev() {
        if let Some(parent) = definition.parent {
            sizes[parent.0 as usize] += sizes[place];
        }
    }
    let mut members = FxHashMap::<u32, usize>::default();
    for (id, size) in facts.definition_ids().zip(&sizes) {
        if let Some(owner) = owner(facts, id) {
            *members.entry(hash(owner)).or_default() += 3 + size;
        }
    }
    let weighed = |(symbol, id): (GraphSymbol, DefId)| {
        let (size, steps) = match members.get(&symbol.name) {
            Some(&size) if symbol.is(GraphSymbol::TYPE) => (size, [8, 60, 200]),
            _ => (sizes[id.0 as usize], [4, 10, 20]),
        };
        let heft = steps.iter().filter(|&&step| size >= step).count() as u32;
        GraphSymbol { home: symbol.home | heft << GraphSymbol::HEFT_SHIFT, ..symbol }.moved_to(node)
    };
    offered(facts).into_values().map(weighed).collect()
}

/// The definition that each of a file's keys stands for. Overloads share a key; the first has it.
pub(crate) fn definitions_by_key(facts: &Facts) -> FxHashMap<u32, DefId> {
    offered(facts).into_iter().map(|(key, (_, id))| (key, id)).collect()
}

fn offered(facts: &Facts) -> FxHashMap<u32, (GraphSymbol, DefId)> {
    let macros =
        facts.definitions.iter().filter(|definition| definition.kind == Kind::Macro).count();
    let mut offered = FxHashMap::default();
    for id in facts.definition_ids().filter(|&id| is_offered(facts, id)) {
        let definition = facts.definition(id);
        let kind = match definition.kind {
            Kind::Macro if macros > MOST_MACROS => continue,
            Kind::Macro => GraphSymbol::MACRO,
            kind if kind.is_type() || kind == Kind::Module => GraphSymbol::TYPE,
            kind if kind.is_callable() => GraphSymbol::CALLABLE,
            _ => 0,
        };
        let private = if definition.private { GraphSymbol::PRIVATE } else { 0 };
        let declaration =
            if definition.form == Form::Declaration { GraphSymbol::DECLARATION } else { 0 };
        let symbol = GraphSymbol {
            name: hash(facts.name(definition.name)),
            home: kind | private | declaration,
            owner: owner(facts, id).map_or(0, hash),
        };
        let first: &mut (GraphSymbol, DefId) = offered.entry(symbol.key()).or_insert((symbol, id));
        if first.0.is(GraphSymbol::DECLARATION) && declaration == 0 {
            *first = (symbol, id);
        }
    }
    offered
}

/// Tests, fields, variants and what functions define for themselves are no landmarks. Nor is a
/// member of a block that implements a trait: its uses belong to the trait.
fn is_offered(facts: &Facts, id: DefId) -> bool {
    let definition = facts.definition(id);
    let mut around = facts.lineage(id).skip(1).map(|outer| facts.definition(outer));
    !definition.test
        && matches!(definition.form, Form::Definition | Form::Declaration)
        && definition.kind != Kind::Field
        && !definition.kind.is_data()
        && (definition.kind != Kind::Module || definition.form == Form::Definition)
        && around.all(|outer| {
            (outer.kind.is_type() || outer.kind == Kind::Module || outer.form == Form::Extension)
                && (outer.form != Form::Extension || outer.supertypes.is_empty())
                && (outer.kind != Kind::Enum || definition.kind != Kind::Constant)
        })
}

/// The name of the type that a definition is a direct member of.
pub(super) fn owner(facts: &Facts, id: DefId) -> Option<&str> {
    let definition = facts.definition(id);
    if let Some(owner) = definition.owner {
        return facts.name(owner).rsplit('.').next();
    }
    let parent = facts.definition(definition.parent?);
    (parent.form != Form::Namespace && !parent.kind.is_callable()).then(|| facts.name(parent.name))
}

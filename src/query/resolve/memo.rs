//! Remembers look-ups, in such a way that no result depends on what was asked before it.
//!
//! Look-ups wait on one another, and may do so in a cycle. The one that closes the cycle finds
//! nothing, so the results depend on where the cycle was entered. Only the result at that entry is
//! kept, and it is not used while a look-up of the same cycle is running. Cycles are found as
//! Tarjan finds a graph's strongly connected components.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::meaning::Meanings;
use super::use_kind::UseKind;
use crate::facts::{DefId, RefId, ValueId};
use crate::query::target::Symbol;
use crate::source::FileId;

/// How many look-ups may wait on one another.
const MAX_DEPTH: u32 = 96;

/// A name in a scope of a file, or at its top.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ScopedName {
    pub(super) file: FileId,
    pub(super) within: Option<DefId>,
    pub(super) name: String,
    pub(super) kind: UseKind,
}

/// An expression in a scope of a file, or at its top.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ScopedValue {
    pub(super) file: FileId,
    pub(super) within: Option<DefId>,
    pub(super) id: ValueId,
    pub(super) receiver: Option<Receiver>,
}

/// A name among the members of a definition.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct MemberName {
    pub(super) holder: Symbol,
    pub(super) name: String,
    pub(super) kind: UseKind,
}

/// The type that a member was looked up in, and its generic argument.
type Receiver = (Option<Symbol>, Rc<Meanings>);

#[derive(Default)]
pub(super) struct Memos {
    pub(super) references: Memo<(FileId, RefId)>,
    pub(super) results: Memo<(FileId, RefId)>,
    pub(super) values: Memo<ScopedValue>,
    pub(super) names: Memo<ScopedName>,
    pub(super) exports: Memo<ScopedName>,
    pub(super) members: Memo<MemberName>,
    /// By the import's place in its file.
    pub(super) imports: Memo<(FileId, usize)>,
    pub(super) holders: Memo<Symbol>,
    pub(super) supertypes: Memo<Symbol>,
    progress: RefCell<Progress>,
    count: Cell<usize>,
}

pub(super) struct Memo<K>(RefCell<FxHashMap<K, Rc<RefCell<LookUp>>>>);

/// Identifies one cycle of look-ups that depend on each other.
type CycleId = usize;

/// What is known of one look-up.
#[derive(Default)]
struct LookUp {
    kept: Option<(Meanings, Trail)>,
    /// Its result so far and its place in `Progress::open`, while it is there.
    open: Option<(Meanings, usize)>,
    /// The cycles that it has been part of.
    cycles: Vec<CycleId>,
}

/// What a result rests on.
#[derive(Clone, Default)]
struct Trail {
    /// How many look-ups had to wait on one another.
    depth: u32,
    /// Whether that was too many, so that the last was cut short.
    was_cut: bool,
    /// The first place in `Progress::open` whose result it used.
    first_open: Option<usize>,
    cycles: Vec<CycleId>,
}

#[derive(Default)]
struct Progress {
    /// How many look-ups are running.
    depth: u32,
    /// Of the innermost.
    trail: Trail,
    /// The look-ups that are running, and those whose cycle is not closed yet.
    open: Vec<Rc<RefCell<LookUp>>>,
    /// The cycles that the running look-ups have been part of.
    entered: Vec<CycleId>,
    cycle_count: usize,
}

impl Memos {
    /// What `work` gives, which runs only if the result is not known.
    pub(super) fn get<K: Hash + Eq>(
        &self,
        memo: &Memo<K>,
        key: K,
        work: impl FnOnce() -> Meanings,
    ) -> Meanings {
        self.count.set(self.count.get() + 1);
        let look_up = memo.0.borrow_mut().entry(key).or_default().clone();
        if let Some(known) = self.progress.borrow_mut().recall(&look_up.borrow()) {
            return known;
        }
        let entered = self.progress.borrow().entered.len();
        let place = self.progress.borrow_mut().begin(&look_up);
        let (result, trail) = self.with_trail(work);

        let mut progress = self.progress.borrow_mut();
        progress.entered.truncate(entered);
        progress.finish(place, &result, trail);
        result
    }

    /// How many look-ups have been asked for.
    pub(super) fn count(&self) -> usize {
        self.count.get()
    }

    /// Runs one step of a recursion, unless too many are waiting.
    pub(super) fn deeper<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let (result, trail) = self.with_trail(work);
        let mut progress = self.progress.borrow_mut();
        if progress.depth == 0 {
            progress.close_from(0, None);
        } else {
            progress.trail.add(&trail);
        }
        result
    }

    fn with_trail<T: Default>(&self, work: impl FnOnce() -> T) -> (T, Trail) {
        let outer = {
            let mut progress = self.progress.borrow_mut();
            if progress.depth == MAX_DEPTH {
                return (T::default(), Trail { was_cut: true, ..Trail::default() });
            }
            progress.depth += 1;
            std::mem::take(&mut progress.trail)
        };
        let result = work();
        let mut progress = self.progress.borrow_mut();
        progress.depth -= 1;
        let inner = std::mem::replace(&mut progress.trail, outer);
        (result, Trail { depth: inner.depth + 1, ..inner })
    }

    pub(super) fn clear(&self) {
        self.references.0.take();
        self.results.0.take();
        self.values.0.take();
        self.names.0.take();
        self.exports.0.take();
        self.members.0.take();
        self.imports.0.take();
        self.holders.0.take();
        self.supertypes.0.take();
    }
}

impl Progress {
    /// The result that a look-up would give if it ran now, if that is known.
    fn recall(&mut self, look_up: &LookUp) -> Option<Meanings> {
        if let Some((result, place)) = &look_up.open {
            self.trail.add(&Trail { first_open: Some(*place), ..Trail::default() });
            return Some(result.clone());
        }
        let (result, trail) = look_up.kept.as_ref()?;
        let has_room = self.depth == 0 || (!trail.was_cut && self.depth + trail.depth <= MAX_DEPTH);
        if !has_room || trail.cycles.iter().any(|cycle| self.entered.contains(cycle)) {
            return None;
        }
        if self.depth > 0 {
            self.trail.add(trail);
        }
        Some(result.clone())
    }

    /// Gives the look-up's place in `open`.
    fn begin(&mut self, look_up: &Rc<RefCell<LookUp>>) -> usize {
        let place = self.open.len();
        look_up.borrow_mut().open = Some((Meanings::new(), place));
        self.entered.extend(&look_up.borrow().cycles);
        self.open.push(look_up.clone());
        place
    }

    fn finish(&mut self, place: usize, result: &Meanings, mut trail: Trail) {
        let look_up = self.open[place].clone();
        // A result that was cut short holds only for the question that it was part of.
        let stays_open = trail.first_open.is_some_and(|first| first < place)
            || (trail.was_cut && self.depth > 0);
        if stays_open {
            look_up.borrow_mut().open = Some((result.clone(), place));
        } else {
            let mut cycle = None;
            if trail.first_open.take().is_some() {
                cycle = Some(self.cycle_count);
                trail.cycles.push(self.cycle_count);
                self.cycle_count += 1;
            }
            self.close_from(place, cycle);
            look_up.borrow_mut().kept = Some((result.clone(), trail.clone()));
        }
        if self.depth > 0 {
            self.trail.add(&trail);
        }
    }

    fn close_from(&mut self, place: usize, cycle: Option<CycleId>) {
        for look_up in self.open.drain(place..) {
            let mut look_up = look_up.borrow_mut();
            look_up.open = None;
            look_up.cycles.extend(cycle);
        }
    }
}

impl Trail {
    fn add(&mut self, inner: &Self) {
        self.depth = self.depth.max(inner.depth);
        self.was_cut |= inner.was_cut;
        self.first_open = self.first_open.into_iter().chain(inner.first_open).min();
        for cycle in &inner.cycles {
            if !self.cycles.contains(cycle) {
                self.cycles.push(*cycle);
            }
        }
    }
}

impl<K> Default for Memo<K> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::query::resolve::meaning::Meaning;

    /// A look-up in a graph, whose result spells out all that it saw.
    fn walk(memos: &Memos, memo: &Memo<usize>, edges: &[Vec<usize>], node: usize) -> Meanings {
        memos.get(memo, node, || {
            let mut seen = node.to_string();
            for inner in edges[node].iter().flat_map(|next| walk(memos, memo, edges, *next)) {
                if let Meaning::Unresolved(text) = inner {
                    seen += &format!("({text})");
                }
            }
            vec![Meaning::Unresolved(seen.into())]
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn earlier_questions_change_no_result(
            edges in prop::collection::vec(prop::collection::vec(0..7usize, 0..3), 7),
            questions in prop::collection::vec(0..7usize, 8),
        ) {
            let (memos, memo) = Default::default();
            for node in questions {
                let fresh = walk(&Memos::default(), &Memo::default(), &edges, node);
                prop_assert!(walk(&memos, &memo, &edges, node) == fresh);
            }
        }
    }
}

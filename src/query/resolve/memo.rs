//! Remembers look-ups, in such a way that no result depends on what was asked before it.
//!
//! Look-ups wait on one another, and may do so in a circle or in a very long chain. The innermost
//! one is then cut short and finds nothing. Which one that is depends on where the question
//! started, so whatever rests on a cut is kept only for that question.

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
type ScopedName = (FileId, Option<DefId>, String, UseKind);

/// The type that a member was looked up in, and its generic argument.
type Receiver = (Option<Symbol>, Rc<Meanings>);

#[derive(Default)]
pub(super) struct Memos {
    pub(super) references: Memo<(FileId, RefId)>,
    pub(super) results: Memo<(FileId, RefId)>,
    pub(super) values: Memo<(FileId, Option<DefId>, ValueId, Option<Receiver>)>,
    pub(super) names: Memo<ScopedName>,
    pub(super) exports: Memo<ScopedName>,
    pub(super) members: Memo<(Symbol, String, UseKind)>,
    /// By the import's place in its file.
    pub(super) imports: Memo<(FileId, usize)>,
    pub(super) holders: Memo<Symbol>,
    pub(super) supertypes: Memo<Symbol>,

    /// How many look-ups are waiting.
    depth: Cell<u32>,
    /// The greatest depth that the current look-up has reached.
    deepest: Cell<u32>,
    /// Whether the current look-up rests on one that was cut short.
    was_cut: Cell<bool>,
    /// Numbers the questions: the look-ups that no other waits on.
    question: Cell<u64>,
}

pub(super) struct Memo<K>(RefCell<FxHashMap<K, Remembered>>);

#[derive(Default)]
struct Remembered {
    /// A result that rests on no cut, with the depth that it took.
    whole: Option<(Meanings, u32)>,
    /// One that does, or nothing while the look-up runs, with the question that it holds for.
    provisional: Option<(Meanings, u64)>,
    /// One that does, from when this look-up was itself the question.
    as_question: Option<Meanings>,
}

impl Memos {
    /// What `work` gives, which runs only if the result is not known.
    pub(super) fn get<K: Hash + Eq + Clone>(
        &self,
        memo: &Memo<K>,
        key: K,
        work: impl FnOnce() -> Meanings,
    ) -> Meanings {
        if let Some(known) = memo.0.borrow().get(&key).and_then(|known| self.usable(known)) {
            return known;
        }
        let (depth, question) = (self.depth.get(), self.question.get());
        memo.0.borrow_mut().entry(key.clone()).or_default().provisional =
            Some((Meanings::new(), question));
        let (outer_cut, outer_deepest) = (self.was_cut.replace(false), self.deepest.replace(depth));

        let result = self.deeper(work);

        let mut table = memo.0.borrow_mut();
        let known = table.entry(key).or_default();
        known.provisional = None;
        match self.was_cut.get() {
            false => known.whole = Some((result.clone(), self.deepest.get() - depth)),
            true if depth == 0 => known.as_question = Some(result.clone()),
            true => known.provisional = Some((result.clone(), question)),
        }
        self.was_cut.set(self.was_cut.get() || outer_cut);
        self.deepest.set(self.deepest.get().max(outer_deepest));
        result
    }

    fn usable(&self, known: &Remembered) -> Option<Meanings> {
        let depth = self.depth.get();
        if let Some((result, question)) = &known.provisional
            && *question == self.question.get()
        {
            self.was_cut.set(true);
            return Some(result.clone());
        }
        if let Some((result, needed)) = &known.whole
            && depth + needed <= MAX_DEPTH
        {
            self.deepest.set(self.deepest.get().max(depth + needed));
            return Some(result.clone());
        }
        known.as_question.as_ref().filter(|_| depth == 0).cloned()
    }

    /// Runs one step of a recursion, unless too many are waiting.
    pub(super) fn deeper<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            self.was_cut.set(true);
            return T::default();
        }
        self.depth.set(depth + 1);
        self.deepest.set(self.deepest.get().max(depth + 1));
        let result = work();
        self.depth.set(depth);
        if depth == 0 {
            self.question.set(self.question.get() + 1);
        }
        result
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

impl<K> Default for Memo<K> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// Remembers results that wait on no look-up, and so need none of the care above.
pub(super) struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = work();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }

    pub(super) fn has(&self, key: &K) -> bool {
        self.0.borrow().contains_key(key)
    }

    pub(super) fn retain(&self, is_kept: impl Fn(&V) -> bool) {
        self.0.borrow_mut().retain(|_, value| is_kept(value));
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

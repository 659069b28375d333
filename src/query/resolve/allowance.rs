//! Bounds the work of one question, and records where that cut a search short.
//!
//! Work is counted, never timed, and the count depends only on the files' facts. So a question stops
//! at the same place on every machine and with any store. A unit is about one stored fact.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use crate::facts::Facts;

/// What it costs to load a file, beyond its facts.
const PER_FILE: usize = 300;
/// How much of a file that is not yet loaded is expected to make one unit.
const BYTES_PER_UNIT: usize = 20;
const FEW_FILES: usize = 64;
/// What it costs to find the files that hold a name.
pub(super) const PER_NAME: usize = 150;
/// What it costs to resolve a reference.
pub(super) const PER_REFERENCE: usize = 20;

/// What has been loaded stays in memory, so all grants together aim at this share of the effort's work.
const CEILING_PERCENT: usize = 180;

/// How many definitions a trace with the usual budget can list.
const USUAL_ROWS: usize = 500;

/// How much an answer can show, and so how much work it is worth.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Effort {
    rows: usize,
    /// How often doubtful sites may be listed again under further definitions.
    pub(super) copies: usize,
}

impl Effort {
    /// For an answer that has no budget.
    pub(crate) const UNLIMITED: Self = Self { rows: usize::MAX, copies: usize::MAX };

    /// For an answer that counts each definition's sites, and so needs every doubtful one under each.
    pub(crate) const FOR_COUNTS: Self = Self { rows: USUAL_ROWS, copies: usize::MAX };

    /// A small budget gets the effort of the usual one, so that it has the same totals.
    pub(crate) fn for_rows(rows: usize) -> Self {
        let rows = rows.max(USUAL_ROWS);
        Self { rows, copies: rows.saturating_mul(40) }
    }

    /// The most definitions that the answer can list.
    pub(crate) fn rows(self) -> usize {
        self.rows
    }

    /// With the usual budget, this is about the facts of 60 MB of C.
    pub(crate) fn work(self) -> usize {
        self.rows.saturating_mul(2000).saturating_add(2_000_000)
    }

    /// How often one search may hold a reference against a definition.
    pub(super) fn verdicts(self) -> usize {
        self.rows.saturating_mul(6000)
    }
}

/// A name whose uses were not all found.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shortfall {
    pub(crate) name: String,
    pub(crate) cut: Cut,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cut {
    /// This many files hold the name, and not all were searched.
    Files(usize),
    /// All files within the question's paths were searched, but not all others.
    FilesOutside,
    /// Some sites that may be of several definitions were given only to the first.
    Doubts,
}

pub(crate) struct Allowance {
    pub(super) effort: Effort,
    spent: Cell<usize>,
    limit: Cell<usize>,
    /// The size of the latest grant.
    granted: Cell<usize>,
    /// Work that the limit does not cover, since other bounds hold it.
    steps: Cell<usize>,
    shortfalls: RefCell<BTreeSet<Shortfall>>,
}

impl Allowance {
    pub(super) fn new(effort: Effort) -> Self {
        let (spent, steps, shortfalls) = Default::default();
        let (limit, granted) = (Cell::new(usize::MAX), Cell::new(0));
        Self { effort, spent, limit, granted, steps, shortfalls }
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.effort != Effort::UNLIMITED
    }

    /// Allows this many hundredths of the effort's work from now on, in place of what was left.
    /// Near the ceiling it allows less, but never under a quarter of that.
    pub(crate) fn grant(&self, percent: usize) {
        if self.is_limited() {
            let hundredth = self.effort.work() / 100;
            let below_ceiling = (hundredth * CEILING_PERCENT).saturating_sub(self.spent.get());
            let wanted = hundredth * percent;
            self.granted.set(below_ceiling.clamp(wanted / 4, wanted));
            self.limit.set(self.spent.get() + self.granted.get());
        }
    }

    /// Runs `work` with only half of what is left.
    pub(crate) fn with_half<T>(&self, work: impl FnOnce() -> T) -> T {
        let limit = self.limit.replace(self.limit.get() - self.left() / 2);
        let result = work();
        self.limit.set(limit);
        result
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.left() == 0
    }

    /// Whether more than half of the latest grant is left.
    pub(super) fn has_plenty(&self) -> bool {
        self.left() > self.granted.get() / 2
    }

    /// Whether files of these sizes are few, or would take under a quarter of what is left.
    pub(super) fn can_spare(&self, sizes: impl ExactSizeIterator<Item = usize>) -> bool {
        let (files, spare) = (sizes.len(), self.left() / 4);
        let for_facts = spare.checked_sub(files * PER_FILE);
        files <= FEW_FILES
            || for_facts.is_some_and(|room| sizes.sum::<usize>() / BYTES_PER_UNIT <= room)
    }

    fn left(&self) -> usize {
        self.limit.get().saturating_sub(self.spent.get())
    }

    pub(crate) fn spend(&self, work: usize) {
        self.spent.set(self.spent.get() + work);
    }

    pub(super) fn count_steps(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    pub(super) fn total(&self) -> usize {
        self.spent.get() + self.steps.get()
    }

    pub(super) fn fall_short(&self, name: &str, cut: Cut) {
        self.shortfalls.borrow_mut().insert(Shortfall { name: name.to_owned(), cut });
    }

    /// The gravest way in which the search for a name has been cut since `take_shortfalls`.
    pub(super) fn cut_of(&self, name: &str) -> Option<Cut> {
        let shortfalls = self.shortfalls.borrow();
        shortfalls.iter().find(|shortfall| shortfall.name == name).map(|shortfall| shortfall.cut)
    }

    /// Where searches were cut short since this was last asked.
    pub(crate) fn take_shortfalls(&self) -> BTreeSet<Shortfall> {
        self.shortfalls.take()
    }
}

/// What it costs to load and keep a file's facts. A definition takes three times a reference's room.
pub(super) fn cost_of(facts: &Facts) -> usize {
    PER_FILE + facts.references.len() + 3 * facts.definitions.len() + facts.values.len() / 2
}

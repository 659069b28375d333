//! Any item of a reading, as the planner sees it: something with costs, that can fill a share.

use std::cell::OnceCell;

use super::Section;
use super::meter::Meter;
use super::views::Views;
use crate::error::Failure;
use crate::query::read::{Item, Mode, Priority};
use crate::render::Answer;
use crate::render::faults::TARGET_LIMIT;
use crate::render::text::{harmless, window};

/// What a section needs beyond its header to be worth printing.
const WORTHWHILE: usize = 20;

/// About what the one line costs that changes or history can shrink to.
const ONE_LINE: usize = 48;

/// What it is worth to be told which symbols changed, over and above a small file's own cost.
const SYMBOLS_WORTH: usize = 48;

/// The most characters shown of a target's error.
const ERROR_LIMIT: usize = 1000;

pub(super) struct Block<'a> {
    item: &'a Item,
    meter: Meter,
    /// A piece's views, or those of the file that may stand in for its changes.
    pub(super) views: Option<Views<'a>>,
    /// The cost of the richest text that is not a piece's.
    whole: OnceCell<usize>,
    stand_in: OnceCell<Option<usize>>,
}

impl<'a> Block<'a> {
    pub(super) fn new(item: &'a Item, mode: Mode, meter: Meter) -> Self {
        let views = match item {
            Item::Piece(piece) => Some(Views::new(piece, mode, meter)),
            Item::Changes { whole: Some(piece), .. } => Some(Views::new(piece, Mode::Full, meter)),
            _ => None,
        };
        Self { item, meter, views, whole: OnceCell::new(), stand_in: OnceCell::new() }
    }

    /// `None` for a note or a failure, which is printed whole or not at all.
    pub(super) fn priority(&self) -> Option<Priority> {
        match self.item {
            Item::Piece(piece) => Some(piece.priority),
            Item::Changes { .. } | Item::History { .. } | Item::Blame { .. } => {
                Some(Priority::Named)
            }
            Item::Note { .. } | Item::Failure(_) => None,
        }
    }

    pub(super) fn as_piece(&self) -> Option<&Views<'a>> {
        if matches!(self.item, Item::Piece(_)) { self.views.as_ref() } else { None }
    }

    /// What each of its forms costs, richest first; `None` for one that costs more than `limit`.
    pub(super) fn costs(&self, limit: usize) -> Box<dyn Iterator<Item = Option<usize>> + '_> {
        if let Some(views) = self.as_piece() {
            return Box::new(views.costs(limit));
        }
        let whole = self.stand_in().unwrap_or(self.whole());
        Box::new([(whole <= limit).then_some(whole)].into_iter())
    }

    /// The cost of the richest form, unless that is more than `limit`.
    pub(super) fn richest(&self, limit: usize) -> Option<usize> {
        self.costs(limit).next().flatten()
    }

    /// The least that it can be printed in.
    pub(super) fn least(&self) -> usize {
        let least = match (self.as_piece(), self.priority()) {
            (Some(views), _) => views.least(),
            (None, Some(_)) => ONE_LINE,
            (None, None) => usize::MAX,
        };
        self.richest(least).unwrap_or(least)
    }

    /// The least that it is worth leaving another item out for.
    pub(super) fn worthwhile(&self) -> usize {
        let enough = self.least() + WORTHWHILE;
        self.richest(enough).unwrap_or(enough)
    }

    pub(super) fn fill(&self, share: usize) -> Section {
        let stands_in = || self.stand_in().is_some_and(|cost| cost <= share);
        match &self.views {
            Some(views) if self.as_piece().is_some() || stands_in() => views.fill(share),
            _ if share >= self.whole() => self.own(self.meter.whole.tokens.0).completed(),
            _ => self.own(share),
        }
    }

    fn whole(&self) -> usize {
        *self.whole.get_or_init(|| self.meter.cost(&self.own(self.meter.whole.tokens.0).body))
    }

    /// What the file costs, if its changes cost more.
    fn stand_in(&self) -> Option<usize> {
        let (Item::Changes { changes, .. }, Some(views)) = (self.item, &self.views) else {
            return None;
        };
        *self.stand_in.get_or_init(|| {
            let file = views.costs(self.meter.whole.tokens.0).next().flatten()?;
            // Changes that step down to fit may look cheap, so they are given room to spare.
            (self.meter.cost(&changes.text(self.meter.budget(4 * file + 256)))
                > file + SYMBOLS_WORTH)
                .then_some(file)
        })
    }

    /// The item's own text, where no view of a file stands for it.
    fn own(&self, share: usize) -> Section {
        let budget = self.meter.budget(share);
        let line = |target: &str, text: &str| {
            format!("==> {}: {}\n", window(target, 0, TARGET_LIMIT), window(text, 0, ERROR_LIMIT))
        };
        let (body, view) = match self.item {
            Item::Changes { changes, .. } => (changes.text(budget), "changes"),
            Item::History { history, .. } => (history.text(budget), "history"),
            Item::Blame { blame, .. } => (blame.text(budget), "blame"),
            Item::Note { target, text } => (line(target, text), ""),
            Item::Failure(Failure { target, error }) => {
                (line(target, &format!("error: {error}")), "")
            }
            Item::Piece(_) => (String::new(), ""),
        };
        Section { header: String::new(), body, view, complete: false }
    }

    /// The target to list when there is no room for it.
    pub(super) fn target(&self) -> Option<String> {
        match self.item {
            Item::Piece(piece) => Some(piece.target()),
            Item::Changes { target, .. }
            | Item::History { target, .. }
            | Item::Blame { target, .. }
            | Item::Note { target, .. } => Some(harmless(target).into_owned()),
            Item::Failure(_) => None,
        }
    }
}

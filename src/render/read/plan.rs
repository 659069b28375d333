//! Shares one budget among a reading's items.
//!
//! Named definitions and lines are served before whole files. Within each group, a ceiling is
//! lowered until the group fits, which steps the largest items down first. What the steps leave
//! over buys richer views, and then unfolding.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Section;
use super::block::Block;
use super::left_out::LeftOut;
use super::meter::{Meter, Numbering, largest};
use super::views::Views;
use crate::query::read::{Item, PieceKind, Priority, Reading};
use crate::render::Budget;

/// The part of the budget that may go to naming what is left out.
const LEFT_OUT_PERCENT: usize = 12;

/// The part that whole files keep when named definitions could use it all.
const FILES_PERCENT: usize = 20;

pub(super) struct ReadLayout {
    /// One for each item; `None` where it is left out, or shown within another.
    pub(super) sections: Vec<Option<Section>>,
    pub(super) closing: String,
    complete: bool,
}

impl ReadLayout {
    pub(super) fn text(&self) -> String {
        let sections = self.sections.iter().flatten();
        let parts = sections.flat_map(|section| [&*section.header, &*section.body]);
        parts.chain([&*self.closing]).collect()
    }
}

pub(super) fn lay_out(reading: &Reading, budget: Budget, numbering: Numbering) -> ReadLayout {
    let planner = Planner::new(reading, Meter { whole: budget, numbering });
    let limit = budget.tokens.0;
    // An estimating tokenizer rounds every row up, so the sum of the rows can be well above the
    // count of the whole. The room is corrected by what the whole turns out to cost.
    let mut room = limit;
    let mut best: Option<(usize, ReadLayout)> = None;
    for _ in 0..4 {
        let layout = planner.within(room);
        let cost = planner.meter.cost(&layout.text()).max(1);
        let is_done = cost <= limit && (layout.complete || cost >= limit - limit / 25);
        let corrected = (room as u128 * (limit - limit / 100) as u128 / cost as u128) as usize;
        room = if cost > limit {
            corrected.min(room.saturating_sub(1))
        } else {
            corrected.min(room + room / 4)
        };
        let is_better = |&(best, _): &(usize, _)| {
            if best > limit { cost < best } else { best < cost && cost <= limit }
        };
        if is_done || best.as_ref().is_none_or(is_better) {
            best = Some((cost, layout));
        }
        if is_done {
            break;
        }
    }
    best.map_or_else(|| planner.within(limit), |(_, layout)| layout)
}

pub(super) fn fits_whole(reading: &Reading, budget: Budget) -> bool {
    // The dearer numbering decides, since the same reading may be laid out with either.
    let planner = Planner::new(reading, Meter { whole: budget, numbering: Numbering::EveryLine });
    planner.mark_followers(&vec![true; planner.blocks.len()]);
    reading.unread.is_empty() && richest(planner.blocks.iter(), budget.tokens.0).is_some()
}

/// What these blocks cost at their richest, unless that is more than `limit`.
fn richest<'a>(mut blocks: impl Iterator<Item = &'a Block<'a>>, limit: usize) -> Option<usize> {
    blocks.try_fold(0, |sum, block| Some(sum + block.richest(limit - sum)?))
}

struct Planner<'a> {
    reading: &'a Reading,
    meter: Meter,
    blocks: Vec<Block<'a>>,
    failed: usize,
}

impl<'a> Planner<'a> {
    fn new(reading: &'a Reading, meter: Meter) -> Self {
        let blocks = reading.items.iter().map(|item| Block::new(item, reading.mode, meter));
        let failed = reading.items.iter().filter(|item| matches!(item, Item::Failure(_)));
        Self { reading, meter, blocks: blocks.collect(), failed: failed.count() }
    }

    fn within(&self, room: usize) -> ReadLayout {
        let Admission { kept, floors } = self.keep(room);
        let left_out = self.left_out(&kept);
        let reserve = self.reserve(&left_out, room);
        let group = |wanted: fn(Option<Priority>) -> bool| -> Vec<usize> {
            (0..kept.len()).filter(|&at| kept[at] && wanted(self.blocks[at].priority())).collect()
        };
        let notes = group(|priority| priority.is_none());
        let named = group(|priority| priority == Some(Priority::Named));
        let files = group(|priority| priority > Some(Priority::Named));
        let floor = |group: &[usize]| group.iter().map(|&at| floors[at]).sum::<usize>();
        let blocks =
            |group: &'_ [usize]| group.iter().map(|&at| &self.blocks[at]).collect::<Vec<_>>();

        let mut sections: Vec<Option<Section>> = kept.iter().map(|_| None).collect();
        let mut left = room.saturating_sub(reserve);
        left = left.saturating_sub(self.share(&notes, &floors, left, &mut sections));
        let mut for_named = left.saturating_sub(floor(&files));
        if richest(blocks(&named).into_iter(), for_named).is_none() {
            let part = left * FILES_PERCENT / 100;
            let for_files = richest(blocks(&files).into_iter(), part).unwrap_or(part);
            for_named = for_named.min((left - for_files).max(floor(&named)));
        }
        left = left.saturating_sub(self.share(&named, &floors, for_named, &mut sections));
        left = left.saturating_sub(self.share(&files, &floors, left, &mut sections));

        self.absorb(&mut sections);
        let complete =
            left_out.is_empty() && sections.iter().flatten().all(|section| section.complete);
        ReadLayout { sections, closing: left_out.text(self.meter.budget(left + reserve)), complete }
    }

    /// Decides which blocks there is room for.
    fn keep(&self, room: usize) -> Admission {
        let all = vec![true; self.blocks.len()];
        self.mark_followers(&all);
        let mut floors: Vec<usize> = self.blocks.iter().map(Block::worthwhile).collect();
        if floors.iter().sum::<usize>() + self.reserve(&self.left_out(&all), room) <= room {
            return Admission { kept: all, floors };
        }
        let mut kept = vec![false; all.len()];
        let is_alone = all.len() == 1 && self.reading.unread.is_empty();
        let reserve = if is_alone { 0 } else { self.reserve(&self.left_out(&kept), room) };
        let mut left = room.saturating_sub(reserve);
        let mut for_notes = if self.blocks.iter().any(|block| block.priority().is_some()) {
            left / 2
        } else {
            left
        };
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by_key(|&at| self.blocks[at].priority());
        let mut is_first = true;
        for at in order {
            let block = &self.blocks[at];
            if block.priority().is_none() {
                // A lone failure is cut rather than counted.
                kept[at] = floors[at] <= for_notes || is_alone;
                if kept[at] {
                    for_notes = for_notes.saturating_sub(floors[at]);
                }
            } else {
                if std::mem::take(&mut is_first) && floors[at] > left {
                    floors[at] = block.least().max(left);
                }
                kept[at] = floors[at] <= left;
            }
            if kept[at] {
                left = left.saturating_sub(floors[at]);
            }
        }
        self.mark_followers(&kept);
        Admission { kept, floors }
    }

    /// Only the first section of a file gives its etag and length.
    fn mark_followers(&self, kept: &[bool]) {
        let mut seen = rustc_hash::FxHashSet::default();
        let blocks = self.blocks.iter().zip(kept).filter(|(_, kept)| **kept);
        for views in blocks.filter_map(|(block, _)| block.as_piece()) {
            let is_first = seen.insert(Arc::as_ptr(&views.piece.file));
            views.follows.set(!is_first && views.piece.kind != PieceKind::Whole);
        }
    }

    fn left_out(&self, kept: &[bool]) -> LeftOut<'a> {
        let dropped = self.blocks.iter().zip(kept).filter(|(_, kept)| !**kept);
        let dropped: Vec<_> = dropped.map(|(block, _)| block.target()).collect();
        let failed = if dropped.is_empty() { 0 } else { self.failed };
        let targets = dropped.into_iter().flatten().map(Into::into);
        let unread = self.reading.unread.iter().map(Into::into);
        LeftOut::new("target", targets.chain(unread).collect(), failed)
    }

    fn reserve(&self, left_out: &LeftOut<'_>, room: usize) -> usize {
        let part = room * LEFT_OUT_PERCENT / 100;
        let wanted = left_out
            .every_name(self.meter.budget(part))
            .map_or(part, |text| self.meter.cost(&text));
        wanted.max(self.meter.cost(&left_out.counts()))
    }

    /// Lays a group out within `room`, and gives what that cost.
    fn share(
        &self,
        group: &[usize],
        floors: &[usize],
        room: usize,
        sections: &mut [Option<Section>],
    ) -> usize {
        let under = |at: usize, ceiling: usize| {
            let ceiling = ceiling.max(floors[at]);
            let block = &self.blocks[at];
            let richest_that_fits = if block.as_piece().is_some_and(Views::is_elastic) {
                block.richest(ceiling)
            } else {
                block.costs(ceiling).flatten().next()
            };
            richest_that_fits.unwrap_or(ceiling)
        };
        let total = |ceiling| group.iter().map(|&at| under(at, ceiling)).sum::<usize>();
        let ceiling = largest(room, |ceiling| total(ceiling) <= room).unwrap_or(0);
        let mut shares: Vec<_> = group.iter().map(|&at| (under(at, ceiling), at)).collect();
        let mut spare = room.saturating_sub(shares.iter().map(|(share, _)| share).sum());

        shares.sort_unstable();
        for (share, at) in &mut shares {
            let costs = self.blocks[*at].costs(*share + spare);
            let richer =
                costs.take_while(|cost| cost.is_none_or(|cost| cost > *share)).flatten().last();
            if let Some(cost) = richer {
                (spare, *share) = (spare - (cost - *share), cost);
            }
        }
        // Those that want no more go first, so that all they leave reaches the others.
        let wants_more = |&(share, at): &(usize, usize)| self.blocks[at].richest(share).is_none();
        shares.sort_by_cached_key(wants_more);
        let (mut spent, mut waiting) = (0, shares.len());
        for (share, at) in shares {
            let section = self.blocks[at].fill(share + spare / waiting);
            let cost = self.meter.cost(&section.header) + self.meter.cost(&section.body);
            sections[at] = Some(section);
            spent += cost;
            spare = (spare + share).saturating_sub(cost);
            waiting -= 1;
        }
        spent
    }

    /// A piece that is shown in full takes back the lines that it left to pieces inside it.
    fn absorb(&self, sections: &mut [Option<Section>]) {
        let mut outer: Vec<_> = self
            .blocks
            .iter()
            .enumerate()
            .filter_map(|(at, block)| Some((at, block.as_piece()?)))
            .collect();
        outer.retain(|(_, views)| !views.piece.overlaps.is_empty());
        outer.sort_by_key(|(_, views)| Reverse(views.piece.lines.count()));
        for (at, views) in outer {
            let is_complete =
                |at: usize| sections[at].as_ref().is_some_and(|section| section.complete);
            let inner = || {
                views.piece.overlaps.iter().filter_map(|overlap| {
                    Some((overlap.item, self.blocks[overlap.item].as_piece()?))
                })
            };
            if is_complete(at)
                && inner().all(|(at, other)| {
                    is_complete(at) && views.piece.lines.encloses(other.piece.lines)
                })
            {
                let followed = views.follows.get();
                views.follows.set(followed && inner().all(|(_, other)| other.follows.get()));
                if let Some(section) = views.undivided() {
                    sections[at] = Some(section);
                    for (at, _) in inner() {
                        sections[at] = None;
                    }
                }
                views.follows.set(followed);
            }
        }
    }
}

/// Which blocks go into the answer. Both lists are by block.
struct Admission {
    kept: Vec<bool>,
    /// The least share of the budget that it is given.
    floors: Vec<usize>,
}

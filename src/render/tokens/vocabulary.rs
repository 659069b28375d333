//! Byte-pair encoding of one piece of text, against a vocabulary laid out at build time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{EMPTY, RANK_MASK, place};

pub(super) struct Vocabulary {
    slots: &'static [[u8; 4]],
    offsets: &'static [[u8; 4]],
    bytes: &'static [u8],
}

macro_rules! vocabulary {
    ($name:literal) => {
        Vocabulary {
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")).as_chunks().0,
            offsets: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".offsets")).as_chunks().0,
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bytes")),
        }
    };
}

pub(super) static O200K: Vocabulary = vocabulary!("o200k");
pub(super) static CL100K: Vocabulary = vocabulary!("cl100k");
pub(super) static P50K: Vocabulary = vocabulary!("p50k");

/// Up to this length, rescanning a piece after each merge is quicker than keeping a heap.
const SHORT_PIECE: usize = 48;

impl Vocabulary {
    /// How many tokens the piece is encoded as.
    pub(super) fn count(&self, piece: &[u8]) -> usize {
        match piece.len() {
            length @ 0..=1 => length,
            _ if self.rank(piece).is_some() => 1,
            2..=SHORT_PIECE => self.merge_by_scanning(piece),
            _ => self.merge_by_heap(piece),
        }
    }

    fn rank(&self, token: &[u8]) -> Option<u32> {
        let (mut slot, tag) = place(token, self.slots.len());
        loop {
            let entry = u32::from_le_bytes(self.slots[slot]);
            if entry == EMPTY {
                return None;
            }
            let rank = entry & RANK_MASK;
            if entry ^ rank == tag && self.token(rank) == token {
                return Some(rank);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn token(&self, rank: u32) -> &[u8] {
        let offset = |rank: u32| u32::from_le_bytes(self.offsets[rank as usize]) as usize;
        &self.bytes[offset(rank)..offset(rank + 1)]
    }

    /// The rank of `piece[start..end]`, or `EMPTY` if that is no token or runs past the end.
    fn rank_within(&self, piece: &[u8], start: usize, end: usize) -> u32 {
        piece.get(start..end).and_then(|token| self.rank(token)).unwrap_or(EMPTY)
    }

    fn merge_by_scanning(&self, piece: &[u8]) -> usize {
        // Each part's start, and the rank of the token that it would form with the next part.
        let mut parts = [(piece.len(), EMPTY); SHORT_PIECE + 2];
        let mut count = piece.len();
        for (start, part) in parts[..count].iter_mut().enumerate() {
            *part = (start, self.rank_within(piece, start, start + 2));
        }
        while let Some(at) = (0..count).min_by_key(|&at| parts[at].1) {
            if parts[at].1 == EMPTY {
                break;
            }
            parts.copy_within(at + 2..=count, at + 1);
            count -= 1;
            for at in at.saturating_sub(1)..=at {
                let end = if at + 1 < count { parts[at + 2].0 } else { usize::MAX };
                parts[at].1 = self.rank_within(piece, parts[at].0, end);
            }
        }
        count
    }

    fn merge_by_heap(&self, piece: &[u8]) -> usize {
        struct MergedToken {
            previous: Option<usize>,
            end: usize,
            rank: u32,
        }
        let part = |start: usize| MergedToken {
            previous: start.checked_sub(1),
            end: start + 1,
            rank: self.rank_within(piece, start, start + 2),
        };
        let mut parts: Vec<_> = (0..piece.len()).map(part).collect();
        let mut merges: BinaryHeap<_> =
            parts.iter().enumerate().map(|(start, part)| Reverse((part.rank, start))).collect();
        let mut count = piece.len();
        while let Some(Reverse((rank, start))) = merges.pop() {
            if rank == EMPTY {
                break;
            }
            if parts[start].rank != rank {
                continue;
            }
            let absorbed = parts[start].end;
            let end = parts[absorbed].end;
            parts[absorbed].rank = EMPTY;
            parts[start].end = end;
            if let Some(next) = parts.get_mut(end) {
                next.previous = Some(start);
            }
            count -= 1;
            for at in parts[start].previous.into_iter().chain([start]) {
                let end = parts.get(parts[at].end).map_or(usize::MAX, |next| next.end);
                parts[at].rank = self.rank_within(piece, at, end);
                merges.push(Reverse((parts[at].rank, at)));
            }
        }
        count
    }
}

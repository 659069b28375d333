//! The names that one look-up seeks, and which of them a text holds. Opens no file and no store.

use rustc_hash::FxHashMap;

use super::catalog::Holder;
use super::terms::{self, Needle};

/// With more names than this, one pass over a text's tokens beats one search for each.
const MAX_SEARCHES: usize = 24;

/// A name's place in `Wanted::names`, and a file that holds it.
pub(super) type Hit = (usize, Holder);

/// How a file must hold a name to be of interest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Defined,
    Named,
}

impl Presence {
    pub(super) fn admits(self, holder: &Holder) -> bool {
        holder.defines || self == Self::Named
    }
}

pub(super) struct Wanted<'a> {
    pub(super) names: Vec<(&'a str, Needle<'a>)>,
    by_token: FxHashMap<&'a [u8], Vec<usize>>,
    pub(super) presence: Presence,
    /// Files without postings are passed over, and not scanned.
    pub(super) only_indexed: bool,
}

impl<'a> Wanted<'a> {
    pub(super) fn new(names: &[&'a str], presence: Presence) -> Self {
        let names: Vec<_> = names.iter().map(|name| (*name, Needle::of(name))).collect();
        let mut by_token = FxHashMap::<_, Vec<_>>::default();
        for (place, (_, needle)) in names.iter().enumerate() {
            if let Needle::Token(token) = needle {
                by_token.entry(*token).or_default().push(place);
            }
        }
        Self { names, by_token, presence, only_indexed: false }
    }

    /// The definitions of one name, in the files that are indexed.
    pub(super) fn indexed_definitions(name: &'a str) -> Self {
        Self { only_indexed: true, ..Self::new(&[name], Presence::Defined) }
    }

    /// The places of the names whose needles the text holds.
    pub(super) fn present(&self, text: &[u8]) -> Vec<usize> {
        let is_many = self.by_token.len() > MAX_SEARCHES;
        let is_found = |needle: Needle<'_>| {
            !(is_many && matches!(needle, Needle::Token(_))) && needle.is_in(text)
        };
        let mut places: Vec<_> =
            (0..self.names.len()).filter(|place| is_found(self.names[*place].1)).collect();
        if is_many {
            places
                .extend(terms::tokens(text).filter_map(|token| self.by_token.get(token)).flatten());
            places.sort_unstable();
            places.dedup();
        }
        places
    }
}

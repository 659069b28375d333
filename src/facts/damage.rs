//! Random edits to encoded bytes, for the tests of whatever decodes them.

use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Debug, Clone)]
pub(crate) struct Edit {
    place: Index,
    /// How many bytes give way.
    length: usize,
    bytes: Vec<u8>,
}

/// A few edits: mostly of one byte, which leaves the rest in step, and some of extreme numbers.
pub(crate) fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let change = prop_oneof![
        4 => any::<u8>().prop_map(|byte| (1usize, vec![byte])),
        4 => (0..8u8).prop_map(|byte| (1usize, vec![byte])),
        1 => Just((1usize, vec![0xff, 0xff, 0xff, 0xff, 0x0f])),
        1 => (1..10usize).prop_map(|length| (length, vec![0xff; length])),
        1 => (0..6usize, prop::collection::vec(any::<u8>(), 0..6)),
    ];
    let edit = (any::<Index>(), change);
    let edit = edit.prop_map(|(place, (length, bytes))| Edit { place, length, bytes });
    prop::collection::vec(edit, 1..4)
}

/// The bytes, with each edit made somewhere in the first `reach` of them.
pub(crate) fn edited(bytes: &[u8], reach: usize, edits: &[Edit]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for edit in edits {
        let start = edit.place.index(reach.min(bytes.len()) + 1);
        bytes.splice(start..bytes.len().min(start + edit.length), edit.bytes.iter().copied());
    }
    bytes
}

//! The tables that build.rs writes and the counter reads. Compiled into both.
//!
//! ```text
//! NAME.slots      u32 LE each: 14 bits of hash, 18 bits of rank. Linear probing, at most half full.
//! NAME.offsets    u32 LE each: token r is NAME.bytes[offsets[r]..offsets[r + 1]]
//! classes.blocks  u8 per 256 code points: which block of classes.flags describes them
//! classes.flags   u8 per code point: the flags below
//! ```

pub(super) const EMPTY: u32 = u32::MAX;
pub(super) const RANK_MASK: u32 = (1 << 18) - 1;
pub(super) const LONGEST_TOKEN: usize = 128;

pub(super) const BLOCK: usize = 256;
/// May stand in the capitals that open a word.
pub(super) const HEAD: u8 = 1;
/// May stand in the rest of a word.
pub(super) const TAIL: u8 = 2;
pub(super) const NUMBER: u8 = 4;
pub(super) const SPACE: u8 = 8;
/// May be joined to the word after it.
pub(super) const LEADER: u8 = 16;
/// No letter, number or space.
pub(super) const SYMBOL: u8 = 32;

/// The first slot to try among `slots`, a power of two, and the hash bits of the token's entry.
pub(super) fn place(token: &[u8], slots: usize) -> (usize, u32) {
    let mut hash = token.len() as u64;
    for &byte in token {
        hash = (hash.rotate_left(8) ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    ((hash >> 40) as usize & (slots - 1), (hash >> 8) as u32 & !RANK_MASK)
}

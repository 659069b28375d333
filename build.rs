//! Lays out the token vocabularies and the Unicode classes that counting needs, so that a run maps
//! them from the binary instead of loading them. `layout.rs` describes the bytes.

#[path = "src/render/tokens/layout.rs"]
mod layout;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use regex_syntax::hir::{Class, HirKind};
use tiktoken_rs::CoreBPE;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src/render/tokens/layout.rs");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    write_vocabulary(&out, "o200k", &tiktoken_rs::o200k_base()?)?;
    write_vocabulary(&out, "cl100k", &tiktoken_rs::cl100k_base()?)?;
    write_vocabulary(&out, "p50k", &tiktoken_rs::p50k_base()?)?;
    write_classes(&out)
}

fn write_vocabulary(out: &Path, name: &str, encoding: &CoreBPE) -> Result<()> {
    // Ordinary tokens have consecutive ranks; special tokens come after a gap.
    let tokens: Vec<_> = (0..).map_while(|rank| encoding.decode_bytes(&[rank]).ok()).collect();
    let mut slots = vec![layout::EMPTY; (tokens.len() * 2).next_power_of_two()];
    let mut offsets = vec![0];
    let mut end = 0;
    for (rank, token) in (0..).zip(&tokens) {
        assert!(token.len() <= layout::LONGEST_TOKEN && rank < layout::RANK_MASK);
        let (mut slot, tag) = layout::place(token, slots.len());
        while slots[slot] != layout::EMPTY {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = tag | rank;
        end += u32::try_from(token.len())?;
        offsets.push(end);
    }
    for (part, words) in [("slots", slots), ("offsets", offsets)] {
        let bytes: Vec<_> = words.into_iter().map(u32::to_le_bytes).collect();
        fs::write(out.join(format!("{name}.{part}")), bytes.as_flattened())?;
    }
    Ok(fs::write(out.join(format!("{name}.bytes")), tokens.concat())?)
}

fn write_classes(out: &Path) -> Result<()> {
    let mut classes = vec![0; char::MAX as usize + 1];
    for (flag, pattern) in [
        (layout::HEAD, r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"),
        (layout::TAIL, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"),
        (layout::NUMBER, r"\p{N}"),
        (layout::SPACE, r"\s"),
        (layout::LEADER, r"[^\r\n\p{L}\p{N}]"),
        (layout::SYMBOL, r"[^\s\p{L}\p{N}]"),
    ] {
        let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(pattern)?.into_kind()
        else {
            return Err(format!("{pattern} is not a class").into());
        };
        for range in class.ranges() {
            for entry in &mut classes[range.start() as usize..=range.end() as usize] {
                *entry |= flag;
            }
        }
    }
    let mut distinct: Vec<&[u8]> = Vec::new();
    let mut blocks = Vec::new();
    for block in classes.chunks(layout::BLOCK) {
        let known = distinct.iter().position(|&other| other == block);
        blocks.push(u8::try_from(known.unwrap_or(distinct.len()))?);
        distinct.extend(known.is_none().then_some(block));
    }
    fs::write(out.join("classes.blocks"), blocks)?;
    Ok(fs::write(out.join("classes.flags"), distinct.concat())?)
}

//! The floor under a cold index: reads and parses the files of a NUL-separated list on all cores,
//! with the allocator that speedread uses, and does nothing else.

use std::error::Error;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use rayon::prelude::*;
use tree_sitter::{Allocator, Parser};
use tree_sitter_language::LanguageFn;

/// The largest file that `index` parses.
const MAX_SIZE: u64 = 1 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    let list = std::fs::read_to_string(std::env::args().nth(1).ok_or("give a list of files")?)?;
    let allocator =
        Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: no parser exists yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    let paths: Vec<&str> = list.split('\0').collect();
    let parsed = paths.par_iter().map_init(Parser::new, |parser, path| {
        parser.set_language(&grammar(path)?.into()).ok()?;
        std::fs::symlink_metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_SIZE)?;
        parser.parse(std::fs::read(path).ok()?, None).map(drop)
    });
    println!("{} files parsed", parsed.flatten().count());
    Ok(())
}

/// The languages that Linux has more than a few files of.
fn grammar(path: &str) -> Option<LanguageFn> {
    match path.rsplit_once('.')?.1 {
        "c" | "h" => Some(tree_sitter_c::LANGUAGE),
        "py" => Some(tree_sitter_python::LANGUAGE),
        "rs" => Some(tree_sitter_rust::LANGUAGE),
        "sh" => Some(tree_sitter_bash::LANGUAGE),
        _ => None,
    }
}

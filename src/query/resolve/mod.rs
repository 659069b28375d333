//! Works out what a reference refers to, from per-blob facts alone: no build, no symbol table.
//! docs/trace.md describes the rules.
//!
//! There are three parts:
//!
//! - The engine, in this folder, is the same for every language. It gives a reference its
//!   [`meaning`]: through `names` and `imports` for a bare name, through `values`, `members` and
//!   `hierarchy` for one after a dot.
//! - [`scoping`] has a strategy for each way in which languages bring names into scope. The engine
//!   asks the strategy of a file's language, and no strategy calls another.
//! - [`uses`] answers the questions: who uses a definition, and what does it call?

mod accessors;
mod cache;
mod constructors;
mod exports;
mod files;
mod hierarchy;
mod imports;
mod meaning;
mod members;
mod memo;
mod method_sets;
mod names;
mod overloads;
mod references;
mod scoping;
mod twins;
mod use_kind;
mod uses;
mod values;

use files::Files;
use memo::Memos;
pub(crate) use uses::{Call, Callee, Implementer, Reason, Site, Unlisted, Uses};

use super::modules::Modules;
use crate::error::Result;
use crate::index::Catalog;

/// Resolves names in one snapshot, and remembers what it has found.
pub(crate) struct Resolver<'a> {
    files: Files<'a>,
    modules: Modules<'a>,
    memos: Memos,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'a>) -> Self {
        Self { files: Files::new(catalog), modules: Modules::new(catalog), memos: Memos::default() }
    }

    /// Runs `work` until it has asked for no new name. Finding a name's files can mean reading the
    /// whole tree, so the names of one round are found together, and the work is done again.
    fn settle<T>(&self, work: impl Fn() -> T) -> Result<T> {
        loop {
            let result = work();
            for error in self.modules.take_errors() {
                self.files.catalog.monitor().passed_over(&error);
            }
            if !self.files.find_missing_names()? {
                return Ok(result);
            }
            self.memos.clear();
        }
    }
}

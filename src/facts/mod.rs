//! Text in; definitions, references, imports and folds out. Pure: no path, no I/O, and no syntax
//! node gets out.

mod build;
mod codec;
#[cfg(test)]
pub(crate) mod damage;
mod errors;
mod extractor;
mod grammar_version;
mod lookup;
mod model;
mod names;
mod parse;
mod repair;
mod rules;
mod template;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod words;

pub(crate) use extractor::Extractor;
pub(crate) use model::*;
pub(crate) use names::Names;

//! A commit's index as one portable file. The same tree gives the same bytes.

mod export;
mod file;
mod import;
#[cfg(test)]
mod tests;

pub(crate) use export::Exported;
pub(crate) use import::Imported;

//! Registers speedread with agents and with git, and checks that. The only code that edits files
//! that users own.

mod clients;
mod config;
pub(crate) mod doctor;
mod edit;
pub(crate) mod guidance;
pub(crate) mod hooks;
mod launch;
mod options;
mod parts;
mod program;
pub(crate) mod setup;
mod trust;

pub(crate) use options::SharedOptions;

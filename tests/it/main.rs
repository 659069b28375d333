//! Tests of the real binary, on small generated repositories.

mod artifacts;
mod changes;
mod cli;
mod client;
mod context;
mod damage;
mod equivalence;
mod formats;
mod git;
mod history;
mod hooks;
mod languages;
mod layers;
mod map;
mod mcp;
mod processes;
mod read;
mod repo;
mod resolution;
mod search;
mod setup;
mod snapshots;
mod store;
mod trace;
mod watch;

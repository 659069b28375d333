//! Lists definitions: all of some files', or all of one name's.

mod find;
mod list;

pub(crate) use find::{Found, Match, find};
pub(crate) use list::{Listing, list};

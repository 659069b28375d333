//! The map query.

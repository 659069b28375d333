//! The changes query.

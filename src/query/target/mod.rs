//! The target query.

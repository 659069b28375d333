//! The trace query.

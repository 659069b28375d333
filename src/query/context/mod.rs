//! The context query.

//! The stats query.

//! The search query.

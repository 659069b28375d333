//! The symbols query.

//! The read query.

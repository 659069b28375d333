//! The rank query.

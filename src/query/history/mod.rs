//! The history query.

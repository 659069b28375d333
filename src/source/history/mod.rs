//! Commits, their parents and what they changed.
